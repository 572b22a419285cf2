// Turns a band of the framebuffer into pixels, adding bloom's glow on the way.
#include "core/post/post_process.h"

#include "core/post/tone_map.h"
#include "core/post/upsample.h"
#include "core/post/workspace.h"
#include "core/simd/lanes.h"

enum { STRETCH = 32 }; // vectors at a time

// `glow_rows` is NULL without bloom.
LANES_INLINE void load_light(const PostProcess *post, const float *const *glow_rows, int x, int y,
                             int count, Colors *colors) {
    const int shift = post->glow.shift;
    for (int c = 0; c < post->framebuffer->channels; c++) {
        const float *row = grid_row(&post->framebuffer->grids[c], y) + x;
        const float *glow = glow_rows && c < 3 ? glow_rows[c] : NULL;
        for (int i = 0; i < count; i++) {
            const Floats light = load_floats(row + i * LANES);
            colors[i].channel[c] =
                glow ? light + upsample_columns(glow, x + i * LANES, shift) : light;
        }
    }
}

static void store_planes(ImageFormat format, const Colors *colors, int count, uint8_t *row, int x) {
    for (int c = 0; c < 3 + format.has_alpha; c++)
        for (int i = 0; i < count; i++)
            store_floats((float *)(row + c * plane_bytes(format)) + x + i * LANES,
                         colors[i].channel[c]);
}

static void process_row(const PostProcess *post, int y, float *scratch, uint8_t *pixels) {
    const Glow glow = post->glow;
    const ImageFormat format = post->output->tone_map.format;
    const float *glow_rows[3] = {0};
    for (int c = 0; glow.cells && c < 3; c++)
        glow_rows[c] = upsample_row(&glow.cells->grids[c], y, glow.shift,
                                    scratch + c * post->framebuffer->grids[0].stride);
    for (int x = 0; x < format.width; x += STRETCH * LANES) {
        Colors colors[STRETCH];
        const int count = int_min(STRETCH, divide_up(format.width - x, LANES));
        const PixelGrid grid = {x + LANE_NUMBERS, splat_int(y), count, 1, LANES, 1};
        load_light(post, glow.cells ? glow_rows : NULL, x, y, count, colors);
        LANES_NAME(tone_map_colors)(&post->output->tone_map, &grid, colors);
        if (format.depth == FLOAT_DEPTH) {
            store_planes(format, colors, count, pixels, x);
            continue;
        }
        for (int i = 0; i < count; i++, pixels += LANES * image_pixel_bytes(format))
            store_pixels(pixels, pack_pixels(&colors[i], format.depth, format.has_alpha),
                         format.depth);
    }
}

bool LANES_NAME(post_process_band)(void *context, int index, Error *error) {
    const PostProcess *post = context;
    Band band;
    uint8_t *rows = workspace_band(post->output->tone_map.format, index, &band, error);
    float *scratch =
        workspace_scratch(3 * post->framebuffer->grids[0].stride * sizeof(float), error);
    if (!rows || !scratch)
        return false;
    for (int row = 0; row < band.rows; row++)
        process_row(post, band.top + row, scratch, rows + row * band.stride);
    return post->output->sink(post->output->sink_context, &band, error);
}
