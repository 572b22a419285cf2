// sonarfx sheet: a flipbook for a game engine, and its description.
#include "core/sequence/sheet.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cmd/command.h"
#include "cmd/output_options.h"
#include "cmd/progress.h"
#include "cmd/scene_options.h"
#include "core/base/limits.h"
#include "core/os/file.h"
#include "core/os/output_file.h"
#include "core/sequence/old_file.h"

#define DESCRIPTION_FORMAT "sonarfx sheet v1"
enum { MAX_GRID = 256 };

static const Option option_grid = {"grid", "CxR", "columns and rows (8x8)", 0};
static const Option option_cell = {
    "cell", "WxH", "a cell's size in pixels, with its padding (256x256); --size does the same", 0};
static const Option option_pad = {"pad", "N", "clear pixels on each side of a picture (0)", 0};

typedef struct {
    const char *image;
    char description[PATH_MAX];
    bool small;
} SheetFiles;

static bool read_layout(const Arguments *arguments, SheetLayout *layout, Error *error) {
    int grid[2] = {8, 8}, cell[2] = {256, 256}, pad = 0;
    if (option_given(arguments, &option_size) && option_given(arguments, &option_cell))
        return fail_input(error, "--size and --cell both set the size of a cell; give one");
    if (!option_pair(arguments, &option_grid, 'x', 1, MAX_GRID, grid, error) ||
        !option_pair(arguments, &option_size, 'x', 1, LIMIT_SIDE, cell, error) ||
        !option_pair(arguments, &option_cell, 'x', 1, LIMIT_SIDE, cell, error) ||
        !option_integer(arguments, &option_pad, 0, LIMIT_SIDE, &pad, error))
        return false;
    *layout = (SheetLayout){grid[0], grid[1], cell[0], cell[1], pad};
    return sheet_check_layout(*layout, error);
}

static bool read_names(const Arguments *arguments, SheetFiles *files, Error *error) {
    files->image = option_value(arguments, &option_output);
    if (!files->image || !path_has_extension(files->image, ".png"))
        return fail_input(error, "sheet needs -o with a name that ends in .png");
    const int stem = (int)(strlen(files->image) - strlen(".png"));
    return snprintf(files->description, PATH_MAX, "%.*s.sheet.json", stem, files->image) <
               PATH_MAX ||
           fail_input(error, "the name of the sheet is too long");
}

static bool check_old_files(const Scene *scene, const SheetFiles *files, bool force, Error *error) {
    InputFiles inputs;
    Bytes scratch = {0};
    OldImage old;
    int description = -1;
    bool ok = input_files_find(scene, &inputs, error) &&
              old_image_read(files->image, &inputs, false, &scratch, &old, error) &&
              old_file_open(files->description, &inputs, &description, NULL, error);
    if (ok && !force && old.scan.is_image && !*old.scan.stamp.text)
        ok = old_file_refuse(files->image, "an image", error);
    if (ok && !force && description >= 0 && !old_file_has_mark(description, DESCRIPTION_FORMAT))
        ok = old_file_refuse(files->description, "a file", error);
    if (description >= 0)
        close(description);
    free(scratch.items);
    free(inputs.items);
    return ok;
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

// Pictures a second, for playing them at the scene's speed.
static double playback_rate(const Sheet *sheet) {
    const Scene *scene = sheet->selection->scene;
    const int count = sheet_picture_count(sheet), *frames = sheet->selection->frames.items;
    if (sheet->evenly)
        return ratio_value(scene->fps) * count / scene->frame_count;
    return ratio_value(scene->fps) * int_max(count - 1, 1) /
           int_max(frames[count - 1] - frames[0], 1);
}

static char *describe(const Sheet *sheet, const char *image_path, Error *error) {
    const Scene *scene = sheet->selection->scene;
    const SheetLayout layout = sheet->layout;
    const int count = sheet_picture_count(sheet);
    const double rate = playback_rate(sheet), duration = count / rate;
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "format", DESCRIPTION_FORMAT);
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
    cJSON *pictures = cJSON_AddArrayToObject(json, "frames");
    for (int cell = 0; pictures && cell < count; cell++)
        describe_picture(pictures, sheet, cell);
    return json_finish(json, error);
}

static bool write_image(const Arguments *arguments, const Sheet *sheet, bool small,
                        OutputFile *file, Error *error) {
    const Stamp stamp = stamp_for_sheet(sheet->selection->scene);
    Image image = {0};
    Progress progress;
    const Ticker ticker =
        progress_start(&progress, arguments, "rendering", sheet_picture_count(sheet));
    const bool ok = sheet_draw(sheet, &image, ticker, error) &&
                    (small ? png_encode_small : png_encode_fast)(&image, stamp_chunk(&stamp),
                                                                 output_file_write, file, error);
    progress_finish(&progress);
    image_free(&image);
    return ok;
}

static bool write_files(const Arguments *arguments, const Sheet *sheet, const SheetFiles *files,
                        const char *description, Error *error) {
    OutputFile image, text;
    if (!output_file_prepare(files->image, error) ||
        !output_file_open(&text, files->description, error))
        return false;
    const bool ok =
        output_file_write(&text, description, strlen(description), error) &&
        output_file_write(&text, "\n", 1, error) && output_file_open(&image, files->image, error) &&
        output_file_close(&image, write_image(arguments, sheet, files->small, &image, error),
                          error);
    return output_file_close(&text, ok, error);
}

static bool make_sheet(const Arguments *arguments, Selection *selection, ExitCode *code,
                       Error *error) {
    (void)code;
    Sheet sheet = {.selection = selection,
                   .evenly = !option_given(arguments, &option_frames) &&
                             !option_given(arguments, &option_shard) &&
                             !option_given(arguments, &option_time)};
    SheetFiles files;
    if (!read_layout(arguments, &sheet.layout, error) || !read_names(arguments, &files, error) ||
        !output_options_small(arguments, &files.small, error))
        return false;
    const int count = sheet_picture_count(&sheet), cells = sheet.layout.columns * sheet.layout.rows;
    if (count > cells)
        return fail_input(error, "%d frames do not fit the %d cells of --grid %dx%d", count, cells,
                          sheet.layout.columns, sheet.layout.rows);
    if (count == 0) { // an empty shard writes nothing
        if (option_given(arguments, &option_json))
            print_json_text("{\"count\": 0, \"frames\": []}");
        return true;
    }
    char *description = describe(&sheet, files.image, error);
    const bool ok =
        description &&
        check_old_files(selection->scene, &files, option_given(arguments, &option_force), error) &&
        write_files(arguments, &sheet, &files, description, error);
    if (ok)
        print_note(arguments, "rendered %d picture%s to %s, described in %s", count, plural(count),
                   files.image, files.description);
    if (ok && option_given(arguments, &option_json))
        print_json_text(description);
    free(description);
    return ok;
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
