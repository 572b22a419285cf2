#include "core/post/framebuffer.h"

#include <stdlib.h>
#include <string.h>

#include "core/math/vector.h"
#include "core/os/parallel.h"

// Clearing the margins touches every page, so threads share it, about a huge page at a time.
enum { FLOATS_A_STEP = 512 * 1024 };

static int padded_rows(const Grid *grid) {
    return divide_up(grid->height, BAND_ROWS) * BAND_ROWS;
}

static int rows_a_step(const Grid *grid) {
    return divide_up(FLOATS_A_STEP, (int)grid->stride);
}

static bool clear_margins(void *context, int step, Error *error) {
    (void)error;
    const Grid *grid = context;
    const int rows = rows_a_step(grid);
    for (int y = step * rows; y < int_min((step + 1) * rows, padded_rows(grid)); y++) {
        float *row = grid_row(grid, y);
        memset(row - GRID_MARGIN, 0, GRID_MARGIN * sizeof *row);
        memset(row + grid->width, 0, (grid->stride - GRID_MARGIN - grid->width) * sizeof *row);
    }
    return true;
}

static bool grid_create(Grid *grid, int width, int height, Error *error) {
    *grid = (Grid){width, height, divide_up(width, BAND_ROWS) * BAND_ROWS + 2 * GRID_MARGIN, NULL};
    grid->values = memory_aligned(padded_rows(grid), grid->stride * sizeof(float), error);
    return grid->values && parallel_for(divide_up(padded_rows(grid), rows_a_step(grid)),
                                        clear_margins, grid, error);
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
