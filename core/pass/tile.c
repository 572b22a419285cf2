// The order of work in one tile: visibility, shading, and the mean of each pixel's samples.
#include "core/pass/tile.h"

#include "core/simd/lanes.h"

// Opaque runs that have been drawn but not yet shaded.
typedef struct {
    bool background; // that too
    int count;
    TriangleRun runs[256];
} Deferred;

static const LinkedPipeline *pipeline_for(const Tile *tile, PipelineKey key) {
    return &tile->pass->pipelines[key_index(key)];
}

static const LinkedPipeline *pipeline_of(const Tile *tile, int32_t id) {
    return pipeline_for(tile, band_triangle(tile->visibility.triangles, id)->key);
}

// The samples that see no triangle, in the blocks that lie within the picture.
static void shade_background(Tile *tile) {
    const int width = (int)tile->view.width - tile->visibility.left;
    const int height = (int)tile->view.height - tile->visibility.top;
    const TriangleRun run = {.first_id = NO_TRIANGLE,
                             .last_id = NO_TRIANGLE,
                             .region =
                                 BLOCK_REGION(0, (int_min(width, TILE_SIDE) - 1) / BLOCK_WIDTH, 0,
                                              (int_min(height, TILE_SIDE) - 1) / BLOCK_HEIGHT)};
    LANES_NAME(shade_run)(tile, tile->pass->background, &run);
}

static void shade_deferred(Tile *tile, Deferred *deferred) {
    if (deferred->background)
        shade_background(tile);
    const bool has_color = attachments_have_color(&tile->pass->attachments);
    for (int i = 0; has_color && i < deferred->count; i++)
        LANES_NAME(shade_run)(tile, pipeline_for(tile, deferred->runs[i].key), &deferred->runs[i]);
    deferred->background = false;
    deferred->count = 0;
}

// Opaque triangles are shaded as late as can be, when most of those that are hidden are known.
static void draw_triangles(Tile *tile, const TriangleIds *list, int done) {
    VisibilityBuffer *visibility = &tile->visibility;
    Deferred deferred;
    deferred.background = tile->pass->background != NULL;
    deferred.count = 0;
    while (done < (int)list->count) {
        const int32_t *ids = list->items + done;
        const int count = (int)list->count - done;
        const LinkedPipeline *pipeline = pipeline_of(tile, ids[0]);
        const bool layered = pipeline_is_layered(pipeline);
        if (layered || deferred.count == COUNT_OF(deferred.runs))
            shade_deferred(tile, &deferred);
        visibility->bias_slope = pipeline->state.depth_bias_slope;
        visibility->bias = pipeline->state.depth_bias;
        if (layered) {
            TriangleRun run;
            done += LANES_NAME(visibility_draw_layer)(visibility, ids, count,
                                                      tests_depth_early(&pipeline->state), &run);
            const bool is_last = done == (int)list->count && !tile->pass->attachments.depth;
            tile->writes_depth = !pipeline->state.keeps_depth && !is_last;
            if (tile->writes_depth || !tests_depth_early(&pipeline->state) ||
                pipeline->fragment_inputs & INPUT_GAPS)
                LANES_NAME(visibility_expose_depths)(visibility, tile->writes_depth);
            LANES_NAME(shade_run)(tile, pipeline, &run);
        } else {
            done += LANES_NAME(visibility_draw_opaque)(visibility, ids, count,
                                                       &deferred.runs[deferred.count++]);
        }
    }
    shade_deferred(tile, &deferred);
}

// A floor or wall of one colour that fills the tile is no more work than the clear colour. This
// sets the colour that the tile starts with, and returns how many triangles that has dealt with.
static int draw_backdrop(Tile *tile, const TriangleIds *list, float color[4]) {
    const Pass *pass = tile->pass;
    memcpy(color, pass->clear_color, sizeof pass->clear_color);
    if (list->count == 0 || pass->background || pass->attachments.depth)
        return 0;
    const LinkedPipeline *pipeline = pipeline_of(tile, list->items[0]);
    const RenderState *state = &pipeline->state;
    if (!pipeline_is_plain(pipeline) || pipeline_is_layered(pipeline) ||
        state->blend != BLEND_OPAQUE || state->depth_bias_slope != 0 || state->depth_bias != 0)
        return 0;
    const int drawn =
        LANES_NAME(visibility_draw_backdrop)(&tile->visibility, list->items, (int)list->count);
    if (drawn == 0)
        return 0;
    const Triangle *triangle = band_triangle(tile->visibility.triangles, list->items[drawn - 1]);
    for (int c = 0; c < 3; c++)
        color[c] =
            scalar_clamp(triangle->planes[PLANES_VARYINGS + c], pass->min_color, pass->max_color);
    color[3] = 1;
    return drawn;
}

LANES_INLINE void fill(Tile *tile, const float color[4], int channels) {
    memset(tile->split, 0, sizeof tile->split);
    UNROLLED for (int c = 0; c < channels; c++) {
        const Floats value = splat(color[c]);
        for (int block = 0; block < TILE_BLOCKS; block++)
            tile->colors[0][block].channel[c] = value;
    }
}

// Leaves each pixel's mean in its first sample. Four equal samples give just that value, so it does
// not matter which blocks were split.
LANES_INLINE void resolve(Tile *tile, int channels) {
    for (int block = 0; tile->visibility.samples > 1 && block < TILE_BLOCKS; block++) {
        if (!tile->split[block])
            continue;
#define SAMPLE(s) tile->colors[s][block].channel[c]
        UNROLLED for (int c = 0; c < channels; c++) {
            SAMPLE(0) = ((SAMPLE(0) + SAMPLE(1)) + (SAMPLE(2) + SAMPLE(3))) * 0.25f;
        }
    }
}

LANES_INLINE void draw_round(Tile *tile, const TriangleIds *list, int channels) {
    const Pass *pass = tile->pass;
    if (list->count > 0 || pass->background || pass->attachments.depth)
        LANES_NAME(visibility_clear)(&tile->visibility);
    tile->has_stencil = false;
    float backdrop[4];
    const int drawn = draw_backdrop(tile, list, backdrop);
    fill(tile, backdrop, channels);
    draw_triangles(tile, list, drawn);
    resolve(tile, channels);
    if (pass->attachments.depth)
        LANES_NAME(visibility_make_dense)(&tile->visibility);
}

LANES_INLINE Colors *draw_rounds(Tile *tile, const SamplePattern *pattern, const TriangleIds *list,
                                 int channels) {
    tile->visibility.samples = pattern->samples_per_round;
    for (int round = 0; round < pattern->rounds; round++) {
        tile->visibility.sample_x = pattern->x + round * ROUND_SAMPLES;
        tile->visibility.sample_y = pattern->y + round * ROUND_SAMPLES;
        draw_round(tile, list, channels);
        if (pattern->rounds == 1)
            return tile->colors[0];
        for (int block = 0; block < TILE_BLOCKS; block++) {
            UNROLLED for (int c = 0; c < channels; c++) {
                const Floats part = tile->colors[0][block].channel[c] * (1.0f / pattern->rounds);
                tile->sums[block].channel[c] = round ? tile->sums[block].channel[c] + part : part;
            }
        }
    }
    return tile->sums;
}

Colors *LANES_NAME(draw_tile)(Tile *tile, const SamplePattern *pattern, const TriangleIds *list) {
    if (!attachments_have_color(&tile->pass->attachments))
        return draw_rounds(tile, pattern, list, 0);
    return tile->pass->alpha == ALPHA_IS_ABSENT ? draw_rounds(tile, pattern, list, 3)
                                                : draw_rounds(tile, pattern, list, 4);
}
