#include "core/render/canvas.h"

#include <stdlib.h>
#include <string.h>

static bool grid_create(Grid *grid, int width, int height, Error *error) {
    const size_t stride = divide_up(width, BAND_ROWS) * BAND_ROWS + 2 * GRID_MARGIN;
    const size_t rows = divide_up(height, BAND_ROWS) * BAND_ROWS;
    *grid = (Grid){width, height, stride, memory_aligned(stride * rows, sizeof(float), error)};
    if (!grid->values)
        return false;
    for (size_t y = 0; y < rows; y++) {
        float *row = grid_row(grid, (int)y);
        memset(row - GRID_MARGIN, 0, GRID_MARGIN * sizeof *row);
        memset(row + width, 0, (stride - GRID_MARGIN - width) * sizeof *row);
    }
    return true;
}

bool canvas_create(Canvas *canvas, int width, int height, int channels, Error *error) {
    *canvas = (Canvas){.channels = channels};
    for (int c = 0; c < channels; c++) {
        if (!grid_create(&canvas->grids[c], width, height, error)) {
            canvas_free(canvas);
            return false;
        }
    }
    return true;
}

void canvas_free(Canvas *canvas) {
    for (int c = 0; c < canvas->channels; c++)
        free(canvas->grids[c].values);
    *canvas = (Canvas){0};
}
