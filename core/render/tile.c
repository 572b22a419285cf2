// The order of work in one tile: visibility, shading, and the mean of each pixel's samples.
#include "core/render/tile.h"

#include "core/simd/lanes.h"

// Opaque runs that have been drawn but not yet shaded.
typedef struct {
    int count;
    Run runs[256];
} Waiting;

static const Shader *shader_of(const Tile *tile, int32_t id) {
    return &tile->pass.shaders[style_shader(band_triangle(tile->coverage.triangles, id)->style)];
}

static void shade_waiting(Tile *tile, Waiting *waiting) {
    for (int i = 0; i < waiting->count; i++)
        LANES_NAME(shade_run)(tile, &waiting->runs[i]);
    waiting->count = 0;
}

// Opaque triangles are shaded as late as can be, when most of those that are hidden are known.
static void draw_triangles(Tile *tile, const int32_t *ids, int count) {
    Waiting waiting;
    waiting.count = 0;
    for (int done = 0; done < count;) {
        const Shader *shader = shader_of(tile, ids[done]);
        if (shader_is_layered(shader) || waiting.count == COUNT_OF(waiting.runs))
            shade_waiting(tile, &waiting);
        if (!shader_is_layered(shader)) {
            done += LANES_NAME(coverage_draw_opaque)(&tile->coverage, ids + done, count - done,
                                                     &waiting.runs[waiting.count++]);
            continue;
        }
        Run run;
        done += LANES_NAME(coverage_draw_layer)(&tile->coverage, ids + done, count - done, &run);
        LANES_NAME(shade_run)(tile, &run);
        // What later triangles cover depends on this one's discards, which change with time.
        if (shader->blend == BLEND_OPAQUE && done < count && tile->record->state == RECORD_WRITING)
            record_give_up(tile->record);
    }
    shade_waiting(tile, &waiting);
}

// Sets the colour that the tile starts with, and returns how many triangles that has dealt with. A
// floor or wall of one colour that fills the tile is no more work than the background.
static int draw_backdrop(Tile *tile, const TriangleIds *list, float color[4]) {
    memcpy(color, tile->pass.background, sizeof tile->pass.background);
    if (list->count == 0)
        return 0;
    LANES_NAME(coverage_clear)(&tile->coverage);
    const Shader *shader = shader_of(tile, list->items[0]);
    if (!is_plain(shader, &tile->pass) || shader_is_layered(shader) || shader->needs.holdout)
        return 0;
    const int drawn =
        LANES_NAME(coverage_draw_backdrop)(&tile->coverage, list->items, (int)list->count);
    for (int c = 0; drawn > 0 && c < 4; c++) {
        const Triangle *triangle = band_triangle(tile->coverage.triangles, list->items[drawn - 1]);
        color[c] =
            c < 3 ? scalar_clamp(triangle->surface[SURFACE_VARYINGS + c], 0, tile->pass.ceiling)
                  : 1;
    }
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
    for (int block = 0; tile->coverage.samples > 1 && block < TILE_BLOCKS; block++) {
        if (!tile->split[block])
            continue;
#define SAMPLE(s) tile->colors[s][block].channel[c]
        UNROLLED for (int c = 0; c < channels; c++) {
            SAMPLE(0) = ((SAMPLE(0) + SAMPLE(1)) + (SAMPLE(2) + SAMPLE(3))) * 0.25f;
        }
    }
}

LANES_INLINE void draw_round(Tile *tile, const TriangleIds *list, int channels) {
    float backdrop[4];
    if (tile->record->state == RECORD_READY) {
        record_read(tile->record, backdrop, sizeof backdrop);
        fill(tile, backdrop, channels);
        LANES_NAME(play_batches)(tile);
    } else {
        const size_t drawn = draw_backdrop(tile, list, backdrop);
        record_write(tile->record, backdrop, sizeof backdrop);
        fill(tile, backdrop, channels);
        if (drawn < list->count)
            draw_triangles(tile, list->items + drawn, (int)(list->count - drawn));
        LANES_NAME(end_batches)(tile);
    }
    resolve(tile, channels);
}

LANES_INLINE Colors *draw_rounds(Tile *tile, const SamplePattern *pattern, const TriangleIds *list,
                                 int channels) {
    tile->coverage.samples = pattern->samples_per_round;
    for (int round = 0; round < pattern->rounds; round++) {
        tile->coverage.sample_x = pattern->x + round * ROUND_SAMPLES;
        tile->coverage.sample_y = pattern->y + round * ROUND_SAMPLES;
        draw_round(tile, list, channels);
        if (pattern->rounds == 1)
            return tile->colors[0];
        for (int block = 0; block < TILE_BLOCKS; block++) {
            UNROLLED for (int c = 0; c < channels; c++) {
                const Floats share = tile->colors[0][block].channel[c] * (1.0f / pattern->rounds);
                tile->sums[block].channel[c] = round ? tile->sums[block].channel[c] + share : share;
            }
        }
    }
    return tile->sums;
}

Colors *LANES_NAME(draw_tile)(Tile *tile, const SamplePattern *pattern, const TriangleIds *list) {
    return tile->pass.has_alpha ? draw_rounds(tile, pattern, list, 4)
                                : draw_rounds(tile, pattern, list, 3);
}
