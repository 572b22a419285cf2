// Laying out and drawing a flipbook.
#include "core/sequence/sheet.h"

#include <string.h>

#include "core/base/limits.h"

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
    if (!sheet->evenly)
        return selection_time(sheet->selection, sheet->selection->frames.items[cell]);
    // A cell that falls on a frame gets that frame's time to the last bit.
    const long long share = (long long)cell * scene->frame_count,
                    count = sheet_picture_count(sheet);
    return scene_frame_time(scene, scene->first_frame + (int)(share / count)) +
           (double)(share % count) / (double)count / ratio_value(scene->fps);
}

static bool draw_cell(void *context, int cell, FrameWorker *worker, Error *error) {
    const Drawing *drawing = context;
    const Sheet *sheet = drawing->sheet;
    const Image *picture = frame_worker_draw_image(worker, sheet_picture_time(sheet, cell), error);
    if (!picture)
        return false;
    const Area area = sheet_picture_area(sheet->layout, cell);
    touch_up_paste(drawing->image, picture, area.x, area.y);
    return !drawing->image->format.has_alpha || sheet->selection->scene->alpha != ALPHA_STRAIGHT ||
           touch_up_spread(drawing->image, cell_area(sheet->layout, cell), error);
}

bool sheet_draw(const Sheet *sheet, Image *image, Ticker ticker, Error *error) {
    const Scene *scene = sheet->selection->scene;
    const SheetLayout layout = sheet->layout;
    const int count = sheet_picture_count(sheet);
    const ImageFormat format = {
        layout.columns * layout.cell_width, layout.rows * layout.cell_height, scene->format.depth,
        scene->format.has_alpha || layout.pad > 0 || count < layout.columns * layout.rows};
    if (!image_create(image, format, error))
        return false;
    memset(image->pixels, 0, image_bytes(format));
    Drawing drawing = {sheet, image};
    return frame_loop(scene, count, 2, draw_cell, &drawing, ticker, error);
}
