// Turns a band of the canvas into pixels, adding bloom's glow on the way.
#include "core/base/lanes.h"
#include "core/render/finish.h"
#include "core/render/upsample.h"
#include "core/render/workspace.h"

bool LANES_NAME(develop_band)(void *context, int index, Error *error) {
    const Development *development = context;
    const Canvas *canvas = development->canvas;
    const Glow glow = development->glow;
    const Finish finish = development->finish;
    Band band;
    uint8_t *rows = workspace_band(finish.format, index, &band, error);
    float *glow_rows = workspace_tile(3 * canvas->grids[0].stride * sizeof(float), error);
    if (!rows || !glow_rows)
        return false;

    for (int y = band.top; y < band.top + band.rows; y++, rows += band.stride) {
        const float *between[3] = {0};
        for (int c = 0; glow.cells && c < 3; c++)
            between[c] = upsample_row(&glow.cells->grids[c], y, glow.shift,
                                      glow_rows + c * canvas->grids[0].stride);
        for (int x = 0; x < finish.format.width; x += LANES) {
            Colors light = {0};
            UNROLLED for (int c = 0; c < 4; c++) {
                if (c < canvas->channels)
                    light.channel[c] = load_floats(grid_row(&canvas->grids[c], y) + x);
                if (c < 3 && glow.cells)
                    light.channel[c] += upsample_columns(between[c], x, glow.shift);
            }
            store_pixels(rows + x * image_pixel_bytes(finish.format),
                         finish_pixels(&finish, &light, x + LANE_NUMBERS, splat_int(y)),
                         finish.format.depth);
        }
    }
    return development->sink(development->sink_context, &band, error);
}
