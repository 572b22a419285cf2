// Flipbooks: pictures in a grid, row by row from the top left.
#pragma once

#include "core/image/alpha.h"
#include "core/sequence/frame_loop.h"

typedef struct {
    int columns, rows;
    int cell_width, cell_height; // pixels, with the padding
    int pad;                     // clear pixels on each side of a picture
} SheetLayout;

typedef struct {
    SheetLayout layout;
    const Selection *selection; // its scene's size is that of a picture
    bool evenly;                // every cell has a picture, spread over the scene's duration
} Sheet;

// Fails if the padding leaves no picture, or the sheet would be too large.
bool sheet_check_layout(SheetLayout layout, Error *error);
Area sheet_picture_area(SheetLayout layout, int cell);

int sheet_picture_count(const Sheet *sheet);
double sheet_picture_time(const Sheet *sheet, int cell);

// The cells a second that play the sheet at the scene's speed.
double sheet_playback_rate(const Sheet *sheet);

// Fails as drawing would, if the camera is impossible in one of the pictures.
bool sheet_check_times(const Sheet *sheet, Error *error);

typedef struct {
    const char *image_path, *description_path;
    const char *description; // JSON
    bool small, force;       // as the options of those names
} SheetFiles;

// Draws the sheet, with any spare cells clear, and writes both files.
bool sheet_write(const Sheet *sheet, const SheetFiles *files, Ticker ticker, Error *error);
