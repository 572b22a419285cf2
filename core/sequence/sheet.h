// Flipbooks: pictures in a grid, row by row from the top left.
#pragma once

#include "core/sequence/frame_loop.h"
#include "core/sequence/touch_up.h"

typedef struct {
    int columns, rows;
    int cell_width, cell_height; // pixels, with the padding
    int pad;                     // clear pixels on each side of a picture
} SheetLayout;

typedef struct {
    SheetLayout layout;
    const Selection *selection; // its scene's size is that of a picture
    bool evenly;                // all cells, spread over the duration, in place of its frames
} Sheet;

// Fails if the padding leaves no picture, or the sheet would be too large.
bool sheet_check_layout(SheetLayout layout, Error *error);
Area sheet_picture_area(SheetLayout layout, int cell);

int sheet_picture_count(const Sheet *sheet);
double sheet_picture_time(const Sheet *sheet, int cell);

// Creates the image. Spare cells are clear. Release it with image_free(), after a failure too.
bool sheet_draw(const Sheet *sheet, Image *image, Ticker ticker, Error *error);
