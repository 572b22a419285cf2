// sonarfx sheet: a flipbook for a game engine, and its description.
#include "core/sequence/sheet.h"

#include <stdio.h>
#include <stdlib.h>

#include "cmd/command.h"
#include "cmd/output_options.h"
#include "cmd/progress.h"
#include "cmd/scene_options.h"
#include "core/base/limits.h"
#include "core/os/file.h"
#include "core/output/contents.h"
#include "core/output/sheet_description.h"

static const Option option_cell = {
    "cell", "WxH", "a cell's size in pixels, with its padding (256x256); --size does the same", 0};
static const Option option_pad = {"pad", "N", "clear pixels on each side of a picture (0)", 0};

static bool read_layout(const Arguments *arguments, SheetLayout *layout, Error *error) {
    int cell[2] = {256, 256};
    *layout = (SheetLayout){0};
    if (option_given(arguments, &option_size) && option_given(arguments, &option_cell))
        return fail_input(error, "--size and --cell both set the size of a cell; give one");
    if (!output_options_grid(arguments, layout, error) ||
        !option_pair(arguments, &option_size, 'x', 1, LIMIT_SIDE, cell, error) ||
        !option_pair(arguments, &option_cell, 'x', 1, LIMIT_SIDE, cell, error) ||
        !option_integer(arguments, &option_pad, 0, LIMIT_SIDE, &layout->pad, error))
        return false;
    layout->cell_width = cell[0];
    layout->cell_height = cell[1];
    return sheet_check_layout(*layout, error);
}

static bool read_files(const Arguments *arguments, SheetFiles *files,
                       char description_path[PATH_MAX], Error *error) {
    *files = (SheetFiles){.image_path = option_value(arguments, &option_output),
                          .description_path = description_path,
                          .force = option_given(arguments, &option_force)};
    if (files->image_path && path_is_exr(files->image_path))
        return fail_input(error, "a sheet is a PNG file; only render writes EXR files");
    if (!files->image_path || !path_has_extension(files->image_path, ".png"))
        return fail_input(error, "sheet needs -o with a name that ends in .png");
    return sheet_description_path(files->image_path, description_path, error) &&
           output_options_small(arguments, &files->small, error);
}

static void describe_picture(cJSON *pictures, const Sheet *sheet, int cell) {
    const Area area = sheet_picture_area(sheet->layout, cell);
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "x", area.x);
    cJSON_AddNumberToObject(json, "y", area.y);
    cJSON_AddNumberToObject(json, "width", area.width);
    cJSON_AddNumberToObject(json, "height", area.height);
    cJSON_AddNumberToObject(json, "time", sheet_picture_time(sheet, cell));
    if (!sheet->evenly && !selection_is_at_time(sheet->selection))
        cJSON_AddNumberToObject(json, "frame", sheet->selection->frames.items[cell]);
    cJSON_AddItemToArray(pictures, json);
}

static cJSON *describe(const Sheet *sheet, const char *image_path) {
    const Scene *scene = sheet->selection->scene;
    const SheetLayout layout = sheet->layout;
    const int count = sheet_picture_count(sheet);
    const double rate = sheet_playback_rate(sheet), duration = count / rate;
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "format", SHEET_DESCRIPTION_FORMAT);
    cJSON_AddStringToObject(json, "image", path_file_name(image_path));
    cJSON_AddNumberToObject(json, "width", layout.columns * layout.cell_width);
    cJSON_AddNumberToObject(json, "height", layout.rows * layout.cell_height);
    cJSON_AddNumberToObject(json, "columns", layout.columns);
    cJSON_AddNumberToObject(json, "rows", layout.rows);
    cJSON_AddNumberToObject(json, "cell_width", layout.cell_width);
    cJSON_AddNumberToObject(json, "cell_height", layout.cell_height);
    cJSON_AddNumberToObject(json, "pad", layout.pad);
    cJSON_AddNumberToObject(json, "count", count);
    cJSON_AddNumberToObject(json, "fps", rate);
    cJSON_AddNumberToObject(json, "duration", duration);
    cJSON_AddBoolToObject(json, "loop",
                          scene->loop != LOOP_NONE &&
                              fabs(duration / scene_duration(scene) - 1) < 1e-9);
    cJSON_AddStringToObject(json, "alpha",
                            scene->alpha == ALPHA_STRAIGHT ? "straight" : "premultiplied");
    cJSON_AddStringToObject(json, "pass", aov_set_names(scene->aovs).text);
    cJSON *pictures = cJSON_AddArrayToObject(json, "frames");
    for (int cell = 0; pictures && cell < count; cell++)
        describe_picture(pictures, sheet, cell);
    return json;
}

static bool write_files(const Arguments *arguments, const Sheet *sheet, SheetFiles files,
                        Error *error) {
    const int count = sheet_picture_count(sheet);
    char *description = json_finish(describe(sheet, files.image_path), error);
    if (!description)
        return false;
    files.description = description;
    Progress progress;
    const bool ok =
        sheet_write(sheet, &files, progress_start(&progress, arguments, "rendering", count), error);
    progress_finish(&progress);
    free(description);
    if (ok)
        print_status(arguments, "rendered %d picture%s to %s, described in %s", count,
                     plural(count), files.image_path, files.description_path);
    return ok;
}

static cJSON *describe_nothing(void) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "count", 0);
    cJSON_AddArrayToObject(json, "frames");
    return json;
}

static bool make_sheet(const Arguments *arguments, Selection *selection, ExitCode *code,
                       Error *error) {
    (void)code;
    Sheet sheet = {.selection = selection, .evenly = scene_options_select_all(arguments)};
    SheetFiles files;
    char description_path[PATH_MAX];
    if (!selection_check_one_pass(selection, "a sheet", error) ||
        !read_layout(arguments, &sheet.layout, error) ||
        !read_files(arguments, &files, description_path, error))
        return false;
    const int count = sheet_picture_count(&sheet), cells = sheet.layout.columns * sheet.layout.rows;
    if (count > cells)
        return fail_input(error, "%d frames do not fit the %d cells of --grid %dx%d", count, cells,
                          sheet.layout.columns, sheet.layout.rows);
    // An empty shard writes nothing.
    if (count > 0 && !write_files(arguments, &sheet, files, error))
        return false;
    return !option_given(arguments, &option_json) ||
           print_json_result(count > 0 ? describe(&sheet, files.image_path) : describe_nothing(),
                             error);
}

static ExitCode run(const Arguments *arguments) {
    Error error;
    SheetLayout layout;
    if (!read_layout(arguments, &layout, &error))
        return print_error(&error);
    const Area picture = sheet_picture_area(layout, 0);
    char size[48];
    snprintf(size, sizeof size, "size=[%d,%d]", picture.width, picture.height);
    const SceneSource source = {.path = arguments->operands[0],
                                .override_count = 1,
                                .overrides = (const char *const[]){size}};
    return scene_options_run(arguments, source, make_sheet);
}

const Command command_sheet = {
    .name = "sheet",
    .operands = "SCENE -o SHEET.png",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "draw a flipbook for a game engine",
    .details = "Draws a grid of pictures to SHEET.png, row by row from the top left, and describes "
               "it in SHEET.sheet.json. The cells are spread evenly over the scene's duration, or "
               "with --frames each holds one frame.",
    .example = "sonarfx sheet shock-wave.json -o wave.png --grid 4x4 --cell 128x128 --pad 2",
    .options = OPTIONS(&option_output, &option_grid, &option_cell, &option_pad, &option_force,
                       &option_png, SCENE_OPTIONS),
    .run = run,
};
