// Laying out and drawing a flipbook.
#include "core/sequence/sheet.h"

#include <assert.h>
#include <string.h>

#include "core/base/limits.h"
#include "core/image/blit.h"
#include "core/image/png_encoder.h"
#include "core/output/overwrite.h"
#include "core/scene/exposure.h"

typedef struct {
    const Sheet *sheet;
    Image *image;
} Drawing;

bool sheet_check_layout(SheetLayout layout, Error *error) {
    const int width = layout.columns * layout.cell_width, height = layout.rows * layout.cell_height;
    if (2 * layout.pad >= int_min(layout.cell_width, layout.cell_height))
        return fail_input(error, "a padding of %d on each side leaves nothing of a %dx%d cell",
                          layout.pad, layout.cell_width, layout.cell_height);
    if (int_max(width, height) > LIMIT_SIDE)
        return fail_input(error, "the sheet would be %dx%d, and the limit is %d pixels a side",
                          width, height, LIMIT_SIDE);
    return true;
}

static Area cell_area(SheetLayout layout, int cell) {
    return (Area){cell % layout.columns * layout.cell_width,
                  cell / layout.columns * layout.cell_height, layout.cell_width,
                  layout.cell_height};
}

Area sheet_picture_area(SheetLayout layout, int cell) {
    const Area area = cell_area(layout, cell);
    return (Area){area.x + layout.pad, area.y + layout.pad, area.width - 2 * layout.pad,
                  area.height - 2 * layout.pad};
}

int sheet_picture_count(const Sheet *sheet) {
    return sheet->evenly ? sheet->layout.columns * sheet->layout.rows
                         : (int)sheet->selection->frames.count;
}

double sheet_picture_time(const Sheet *sheet, int cell) {
    const Scene *scene = sheet->selection->scene;
    assert(cell >= 0 && cell < sheet_picture_count(sheet));
    if (!sheet->evenly)
        return selection_time(sheet->selection, sheet->selection->frames.items[cell]);
    // A cell that falls on a frame gets that frame's time to the last bit.
    const long long numerator = (long long)cell * scene->frame_count,
                    count = sheet_picture_count(sheet);
    return scene_frame_time(scene, scene->first_frame + (int)(numerator / count)) +
           (double)(numerator % count) / (double)count / ratio_value(scene->fps);
}

double sheet_playback_rate(const Sheet *sheet) {
    const Scene *scene = sheet->selection->scene;
    const int count = sheet_picture_count(sheet), *frames = sheet->selection->frames.items;
    if (sheet->evenly)
        return ratio_value(scene->fps) * count / scene->frame_count;
    return ratio_value(scene->fps) * int_max(count - 1, 1) /
           int_max(frames[count - 1] - frames[0], 1);
}

// A copy that borrows all of the scene, and in which motion leads to the next cell.
static Scene scene_as_played(const Sheet *sheet) {
    Scene scene = *sheet->selection->scene;
    scene.motion_interval = 1 / sheet_playback_rate(sheet);
    return scene;
}

bool sheet_check_times(const Sheet *sheet, Error *error) {
    const Scene scene = scene_as_played(sheet);
    for (int cell = 0; cell < sheet_picture_count(sheet); cell++)
        if (!exposure_check(&scene, sheet_picture_time(sheet, cell), error))
            return fail_within(error, "cell %d of a %dx%d sheet", cell, sheet->layout.columns,
                               sheet->layout.rows);
    return true;
}

static bool draw_cell(void *context, int cell, FrameWorker *worker, Error *error) {
    const Drawing *drawing = context;
    const Sheet *sheet = drawing->sheet;
    const Image *picture = frame_worker_draw_image(worker, sheet_picture_time(sheet, cell), error);
    if (!picture)
        return false;
    const Area area = sheet_picture_area(sheet->layout, cell);
    image_blit(drawing->image, picture, area.x, area.y);
    return !drawing->image->format.has_alpha || sheet->selection->scene->alpha != ALPHA_STRAIGHT ||
           alpha_bleed(drawing->image, cell_area(sheet->layout, cell), error);
}

// Release the image after a failure too.
static bool draw(const Sheet *sheet, Image *image, Ticker ticker, Error *error) {
    const Scene scene = scene_as_played(sheet);
    const SheetLayout layout = sheet->layout;
    const int count = sheet_picture_count(sheet);
    ImageFormat format = scene.format;
    format.width = layout.columns * layout.cell_width;
    format.height = layout.rows * layout.cell_height;
    format.has_alpha |= layout.pad > 0 || count < layout.columns * layout.rows;
    if (format.has_alpha && format.content == IMAGE_GREY_DATA)
        format.content = IMAGE_DATA;
    if (!image_create(image, format, error))
        return false;
    memset(image->pixels, 0, image_bytes(format));
    Drawing drawing = {sheet, image};
    return frame_loop(&scene, count, 2, draw_cell, &drawing, ticker, error);
}

// A sheet that is spread evenly counts as covering every frame of the scene.
static Contents contents_of_sheet(const Sheet *sheet) {
    const Selection *selection = sheet->selection;
    const SheetLayout layout = sheet->layout;
    assert(!sheet->evenly || selection_is_whole(selection));
    return (Contents){.kind = OUTPUT_SHEET,
                      .width = layout.columns * layout.cell_width,
                      .height = layout.rows * layout.cell_height,
                      .depth = selection->scene->format.depth,
                      .aovs = selection->scene->aovs,
                      .frame = FRAME_AT_TIME,
                      .cell_width = layout.cell_width,
                      .cell_height = layout.cell_height,
                      .pictures = sheet_picture_count(sheet),
                      .frames =
                          selection_is_at_time(selection) ? (FrameList){0} : selection->frames};
}

static bool write_image(const Sheet *sheet, const Contents *contents, bool small, OutputFile *file,
                        Ticker ticker, Error *error) {
    Arena arena = {0};
    Image image = {0};
    const PngText text = {
        STAMP_KEY, stamp_for_sheet_or_video(sheet->selection->scene, contents, &arena, error)};
    const bool ok =
        text.text && draw(sheet, &image, ticker, error) &&
        (small ? png_encode_small : png_encode_fast)(&image, text, output_file_write, file, error);
    image_free(&image);
    arena_free(&arena);
    return ok;
}

// The description is renamed last, so its lock covers both files.
static bool write_files(const Sheet *sheet, const SheetFiles *files, const OverwriteCheck *check,
                        Ticker ticker, Error *error) {
    const Contents contents = contents_of_sheet(sheet);
    FileVersion approved = 0;
    OutputFile image, text;
    if (!overwrite_check(check, files->description_path,
                         &(Contents){.kind = OUTPUT_SHEET_DESCRIPTION}, NULL, error) ||
        !overwrite_check(check, files->image_path, &contents, &approved, error) ||
        !output_file_prepare(files->image_path, error) ||
        !output_file_open(&text, files->description_path, error))
        return false;
    if (!output_file_write(&text, files->description, strlen(files->description), error) ||
        !output_file_write(&text, "\n", 1, error) ||
        !output_file_open(&image, files->image_path, error))
        return output_file_close(&text, false, error);
    bool ok = write_image(sheet, &contents, files->small, &image, ticker, error);
    output_file_lock_name(&text);
    ok = ok && overwrite_check(check, files->image_path, &contents, &approved, error);
    return output_file_close(&text, output_file_close(&image, ok, error), error);
}

bool sheet_write(const Sheet *sheet, const SheetFiles *files, Ticker ticker, Error *error) {
    assert(sheet_picture_count(sheet) <= sheet->layout.columns * sheet->layout.rows);
    OverwriteCheck check;
    const bool ok = overwrite_check_create(&check, sheet->selection->scene, files->force, error) &&
                    sheet_check_times(sheet, error) &&
                    write_files(sheet, files, &check, ticker, error);
    overwrite_check_free(&check);
    return ok;
}
