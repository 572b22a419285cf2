#include "core/post/framebuffer.h"

#include <stdlib.h>
#include <string.h>

#include "core/math/vector.h"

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

bool framebuffer_create(Framebuffer *framebuffer, int width, int height, int channels,
                        Error *error) {
    *framebuffer = (Framebuffer){.channels = channels};
    for (int c = 0; c < channels; c++) {
        if (!grid_create(&framebuffer->grids[c], width, height, error)) {
            framebuffer_free(framebuffer);
            return false;
        }
    }
    return true;
}

void framebuffer_free(Framebuffer *framebuffer) {
    for (int c = 0; c < framebuffer->channels; c++)
        free(framebuffer->grids[c].values);
    *framebuffer = (Framebuffer){0};
}
