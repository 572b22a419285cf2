// The rasteriser's inner loop: edge tests and the depth test, a block at a time.
#include "core/raster/visibility.h"

#include "core/raster/edges.h"
#include "core/simd/lanes.h"

// One triangle's, from TileTriangles.
typedef struct {
    float origin_x, origin_y, dx, dy, samples[ROUND_SAMPLES];
} DepthPlane;

LANES_INLINE DepthPlane depth_plane(const TileTriangles *fitted, int lane, int samples) {
    DepthPlane plane = {fitted->origin_x[lane],
                        fitted->origin_y[lane],
                        fitted->depth_dx[lane],
                        fitted->depth_dy[lane],
                        {0}};
    UNROLLED for (int s = 0; s < samples; s++) {
        plane.samples[s] = fitted->depth[s][lane];
    }
    return plane;
}

// The part of the depth that a pixel's samples job.
LANES_INLINE Floats pixel_depth(const DepthPlane *plane, Ints x, Ints y) {
    return plane->dx * (to_floats(x) - plane->origin_x) +
           plane->dy * (to_floats(y) - plane->origin_y);
}

// Returns false, with the block unchanged, if the triangle overlaps an earlier one of its run.
LANES_INLINE bool add_to_layer(VisibleSamples *layer, const Mask *seen, const Floats *depth,
                               int32_t id, int32_t first_id, int samples) {
    Mask overlap = {0};
    UNROLLED for (int s = 0; s < samples; s++) {
        overlap |=
            seen[s] & uints_less((Uints)(layer[s].id - first_id), (Uints)splat_int(id - first_id));
    }
    if (any(overlap))
        return false;
    UNROLLED for (int s = 0; s < samples; s++) {
        put_ints(&layer[s].id, seen[s], splat_int(id));
        put(&layer[s].depth, seen[s], depth[s]);
    }
    return true;
}

// Draws one lane's triangle. Returns false at an overlap in a layer; the triangle can then be drawn
// again, in a new run.
LANES_INLINE bool draw_triangle(VisibilityBuffer *tile, const TileTriangles *fitted, int lane,
                                int32_t id, TriangleRun *run, int samples, bool layered,
                                Mask untested) {
    const int left = fitted->left[lane], right = fitted->right[lane];
    const int top = fitted->top[lane], bottom = fitted->bottom[lane];
    run->left = int_min(run->left, left);
    run->right = int_max(run->right, right);
    run->top = int_min(run->top, top);
    run->bottom = int_max(run->bottom, bottom);

    Ints a[3], b[3], limits[3][ROUND_SAMPLES];
    UNROLLED for (int e = 0; e < 3; e++) {
        a[e] = splat_int(fitted->edges[e].a[lane]);
        b[e] = splat_int(fitted->edges[e].b[lane]);
        UNROLLED for (int s = 0; s < samples; s++) {
            limits[e][s] = splat_int(fitted->edges[e].limit[s][lane]);
        }
    }
    const DepthPlane plane = depth_plane(fitted, lane, samples);

    // One loop rather than two: a loop's end is a branch that the CPU guesses wrong.
    for (int column = left, row = top; row <= bottom;) {
        const Ints x = tile->block_x[column], y = tile->block_y[row];
        const int first = (row * TILE_COLUMNS + column) * samples;
        VisibleSamples *opaque = &tile->opaque[first];
        const Floats at_pixel = pixel_depth(&plane, x, y);
        const Ints sums[3] = {a[0] * x + b[0] * y, a[1] * x + b[1] * y, a[2] * x + b[2] * y};
        Floats depth[ROUND_SAMPLES];
        Mask seen[ROUND_SAMPLES];
        UNROLLED for (int s = 0; s < samples; s++) {
            depth[s] = at_pixel + plane.samples[s];
            const Ints signs =
                (limits[0][s] - sums[0]) & (limits[1][s] - sums[1]) & (limits[2][s] - sums[2]);
            const Mask nearest = at_most(opaque[s].depth, depth[s]);
            seen[s] = is_negative(signs) & (layered ? nearest | untested : nearest);
            if (!layered) {
                put_ints(&opaque[s].id, seen[s], splat_int(id));
                put(&opaque[s].depth, seen[s], depth[s]);
            }
        }
        if (layered && !add_to_layer(&tile->layer[first], seen, depth, id, run->first_id, samples))
            return false;
        const int wraps = column == right;
        row += wraps;
        column += 1 + (-wraps & (left - right - 1));
    }
    return true;
}

// Fits up to a vector of the triangles, and returns how many at their start have the key.
LANES_INLINE int fit_run(TileTriangles *fitted, const VisibilityBuffer *tile, const int32_t *ids,
                         int count, PipelineKey key, int samples) {
    const Mask present = ints_less(LANE_NUMBERS, splat_int(count));
    fit_to_tile(fitted, tile, select_ints(present, load_ints(ids), splat_int(ids[0])), samples);
    return __builtin_ctz(~mask_bits(present & ints_equal(fitted->key, splat_int(key))));
}

LANES_INLINE unsigned lanes_touching(const TileTriangles *fitted, int length) {
    return mask_bits(fitted->touches) & ((1U << length) - 1);
}

LANES_INLINE int draw_backdrop(VisibilityBuffer *tile, const int32_t *ids, int count, int samples) {
    TileTriangles fitted;
    const PipelineKey key = band_triangle(tile->triangles, ids[0])->key;
    const unsigned lanes =
        lanes_touching(&fitted, fit_run(&fitted, tile, ids, count, key, samples));
    if (!(lanes & -lanes & mask_bits(fills_tile(&fitted, samples))))
        return 0;
    const int lane = __builtin_ctz(lanes);
    const DepthPlane plane = depth_plane(&fitted, lane, samples);
    for (int block = 0; lane + 1 < count && block < TILE_BLOCKS; block++) {
        const Floats depth = pixel_depth(&plane, tile->block_x[block % TILE_COLUMNS],
                                         tile->block_y[block / TILE_COLUMNS]);
        UNROLLED for (int s = 0; s < samples; s++) {
            tile->opaque[block * samples + s].depth = depth + plane.samples[s];
        }
    }
    return lane + 1;
}

LANES_INLINE int draw_run(VisibilityBuffer *tile, const int32_t *ids, int count,
                          TriangleRun *result, int samples, bool layered, bool depth_tested) {
    const Mask untested = depth_tested ? ~ALL_LANES : ALL_LANES;
    TriangleRun run = {.key = band_triangle(tile->triangles, ids[0])->key,
                       .first_id = ids[0],
                       .left = TILE_COLUMNS,
                       .right = -1,
                       .top = TILE_ROWS,
                       .bottom = -1};
    int drawn = 0, length;
    do {
        TileTriangles fitted;
        length = fit_run(&fitted, tile, ids + drawn, count - drawn, run.key, samples);
        for (unsigned lanes = lanes_touching(&fitted, length); lanes; lanes &= lanes - 1) {
            const int lane = __builtin_ctz(lanes);
            if (!draw_triangle(tile, &fitted, lane, ids[drawn + lane], &run, samples, layered,
                               untested)) {
                length = lane;
                break;
            }
        }
        drawn += length;
    } while (length == LANES && drawn < count);
    run.last_id = ids[drawn - 1];
    *result = run;
    return drawn;
}

void LANES_NAME(visibility_clear)(VisibilityBuffer *tile) {
    assert(tile->samples == 1 || tile->samples == ROUND_SAMPLES);
    assert(tile->left % TILE_SIDE == 0 && tile->top % TILE_SIDE == 0);
    for (int i = 0, count = TILE_BLOCKS * tile->samples; i < count; i++)
        tile->opaque[i] = (VisibleSamples){splat_int(NO_TRIANGLE), splat(-INFINITY)};
    tile->has_layer = false;
    tile->bias_slope = tile->bias = 0;
    for (int column = 0; column < TILE_COLUMNS; column++)
        tile->block_x[column] = column * BLOCK_WIDTH + BLOCK_X;
    for (int row = 0; row < TILE_ROWS; row++)
        tile->block_y[row] = row * BLOCK_HEIGHT + BLOCK_Y;
}

int LANES_NAME(visibility_draw_backdrop)(VisibilityBuffer *tile, const int32_t *ids, int count) {
    return tile->samples == 1 ? draw_backdrop(tile, ids, count, 1)
                              : draw_backdrop(tile, ids, count, ROUND_SAMPLES);
}

int LANES_NAME(visibility_draw_opaque)(VisibilityBuffer *tile, const int32_t *ids, int count,
                                       TriangleRun *run) {
    return tile->samples == 1 ? draw_run(tile, ids, count, run, 1, false, true)
                              : draw_run(tile, ids, count, run, ROUND_SAMPLES, false, true);
}

// Earlier runs need no clearing away: their ids are lower.
int LANES_NAME(visibility_draw_layer)(VisibilityBuffer *tile, const int32_t *ids, int count,
                                      bool depth_tested, TriangleRun *run) {
    for (int i = 0; !tile->has_layer && i < TILE_BLOCKS * tile->samples; i++)
        tile->layer[i].id = splat_int(NO_TRIANGLE);
    tile->has_layer = true;
    return tile->samples == 1 ? draw_run(tile, ids, count, run, 1, true, depth_tested)
                              : draw_run(tile, ids, count, run, ROUND_SAMPLES, true, depth_tested);
}
