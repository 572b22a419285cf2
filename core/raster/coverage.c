// The rasteriser's inner loop: exact integer edge tests with the top-left rule, and the depth test.
#include "core/raster/coverage.h"

#include "core/base/lanes.h"

// At pixel (x, y) from the first block's corner, sample s is inside if a * x + b * y > limit[s].
// a and b are below 2^23 and x and y below 32, so that sum stays within 2^29.
typedef struct {
    int32_t a, b, limit[ROUND_SAMPLES];
} Edge;

typedef struct {
    int left, right, top, bottom; // blocks, inclusive
} Blocks;

LANES_INLINE Edge edge_from(const Coverage *tile, const Triangle *triangle, int from, int left,
                            int top, int samples) {
    const int to = (from + 1) % 3;
    Edge edge = {triangle->y[from] - triangle->y[to], triangle->x[to] - triangle->x[from], {0}};
    // A sample exactly on an edge belongs to the triangle whose left or top edge that is.
    const bool owns_ties = edge.a > 0 || (edge.a == 0 && edge.b > 0);
    int64_t corner = (int64_t)edge.a * (left * SUBPIXELS - triangle->x[from]) +
                     (int64_t)edge.b * (top * SUBPIXELS - triangle->y[from]) + owns_ties;
    // Beyond 2^38 the whole tile is on one side, and the limit fits 32 bits when it is no more.
    const int64_t far = (int64_t)1 << 38;
    corner = corner > far ? far : corner < -far ? -far : corner;
    UNROLLED for (int s = 0; s < samples; s++) {
        const int64_t at_sample =
            corner + (int64_t)edge.a * tile->sample_x[s] + (int64_t)edge.b * tile->sample_y[s];
        edge.limit[s] = (int32_t)(-at_sample >> SUBPIXEL_BITS);
    }
    return edge;
}

// Whether no sample of a rectangle, `width` by `height` pixels, is inside the edge.
LANES_INLINE bool edge_excludes(const Edge *edge, int width, int height, int samples) {
    const int32_t most = int_max(edge->a, 0) * (width - 1) + int_max(edge->b, 0) * (height - 1);
    bool excludes = true;
    UNROLLED for (int s = 0; s < samples; s++) {
        excludes &= most <= edge->limit[s];
    }
    return excludes;
}

LANES_INLINE Blocks blocks_touched(const Coverage *tile, const Triangle *triangle) {
    return (Blocks){(unsigned)int_max(triangle->left - tile->left, 0) / BLOCK_WIDTH,
                    (unsigned)int_min(triangle->right - tile->left, TILE_SIDE - 1) / BLOCK_WIDTH,
                    (unsigned)int_max(triangle->top - tile->top, 0) / BLOCK_HEIGHT,
                    (unsigned)int_min(triangle->bottom - tile->top, TILE_SIDE - 1) / BLOCK_HEIGHT};
}

// Returns false, with the block unchanged, if the triangle overlaps an earlier one of its run.
LANES_INLINE bool add_to_layer(Hits *layer, const Mask *seen, const Floats *depth, int32_t id,
                               int32_t first_id, int samples) {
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

// Returns false at an overlap in a layer. The triangle can then be drawn again, in a new run.
LANES_INLINE bool draw_triangle(Coverage *tile, int32_t id, Run *run, int samples, bool layered) {
    const Triangle *triangle = band_triangle(tile->triangles, id);
    const Blocks box = blocks_touched(tile, triangle);
    const int left = tile->left + box.left * BLOCK_WIDTH, top = tile->top + box.top * BLOCK_HEIGHT;
    const int width = (box.right - box.left + 1) * BLOCK_WIDTH;
    const int height = (box.bottom - box.top + 1) * BLOCK_HEIGHT;

    Edge edges[3];
    Ints row_sums[3];
    UNROLLED for (int e = 0; e < 3; e++) {
        edges[e] = edge_from(tile, triangle, e, left, top, samples);
        row_sums[e] = edges[e].a * BLOCK_X + edges[e].b * BLOCK_Y;
    }
    if (width * height >= 256 && (edge_excludes(&edges[0], width, height, samples) ||
                                  edge_excludes(&edges[1], width, height, samples) ||
                                  edge_excludes(&edges[2], width, height, samples)))
        return true;
    run->left = int_min(run->left, box.left);
    run->right = int_max(run->right, box.right);
    run->top = int_min(run->top, box.top);
    run->bottom = int_max(run->bottom, box.bottom);

    // Offsets from the origin are exact in floats, so a depth does not depend on the block's shape.
    const float *surface = triangle->surface;
    const float depth_dx = surface[SURFACE_DEPTH_DX], depth_dy = surface[SURFACE_DEPTH_DY];
    float sample_depths[ROUND_SAMPLES];
    UNROLLED for (int s = 0; s < samples; s++) {
        sample_depths[s] = surface[SURFACE_DEPTH] + depth_dx * (tile->sample_x[s] / 256.0f) +
                           depth_dy * (tile->sample_y[s] / 256.0f);
    }
    const Floats row_dx = to_floats(left + BLOCK_X) - surface[SURFACE_ORIGIN_X];
    Floats dy = to_floats(top + BLOCK_Y) - surface[SURFACE_ORIGIN_Y];

    for (int row = box.top; row <= box.bottom; row++, dy += (float)BLOCK_HEIGHT) {
        Ints sums[3] = {row_sums[0], row_sums[1], row_sums[2]};
        Floats dx = row_dx;
        for (int column = box.left; column <= box.right; column++, dx += (float)BLOCK_WIDTH) {
            const int first = (row * TILE_COLUMNS + column) * samples;
            Hits *opaque = &tile->opaque[first];
            const Floats pixel_depth = depth_dx * dx + depth_dy * dy;
            Floats depth[ROUND_SAMPLES];
            Mask seen[ROUND_SAMPLES];
            UNROLLED for (int s = 0; s < samples; s++) {
                depth[s] = pixel_depth + sample_depths[s];
                seen[s] = ints_less(splat_int(edges[0].limit[s]), sums[0]) &
                          ints_less(splat_int(edges[1].limit[s]), sums[1]) &
                          ints_less(splat_int(edges[2].limit[s]), sums[2]) &
                          at_most(opaque[s].depth, depth[s]);
                if (!layered) {
                    put_ints(&opaque[s].id, seen[s], splat_int(id));
                    put(&opaque[s].depth, seen[s], depth[s]);
                }
            }
            if (layered &&
                !add_to_layer(&tile->layer[first], seen, depth, id, run->first_id, samples))
                return false;
            UNROLLED for (int e = 0; e < 3; e++) {
                sums[e] += edges[e].a * BLOCK_WIDTH;
            }
        }
        UNROLLED for (int e = 0; e < 3; e++) {
            row_sums[e] += edges[e].b * BLOCK_HEIGHT;
        }
    }
    return true;
}

LANES_INLINE int draw_run(Coverage *tile, const int32_t *ids, int count, Run *result, int samples,
                          bool layered) {
    Run run = {
        band_triangle(tile->triangles, ids[0])->style, ids[0], 0, TILE_SIDE, -1, TILE_SIDE, -1};
    int drawn = 0;
    while (drawn < count && band_triangle(tile->triangles, ids[drawn])->style == run.style &&
           draw_triangle(tile, ids[drawn], &run, samples, layered))
        drawn++;
    run.last_id = ids[drawn - 1];
    *result = run;
    return drawn;
}

void LANES_NAME(coverage_clear)(Coverage *tile) {
    for (int i = 0, count = TILE_BLOCKS * tile->samples; i < count; i++)
        tile->opaque[i] = (Hits){splat_int(NO_TRIANGLE), splat(-INFINITY)};
    tile->has_layer = false;
}

int LANES_NAME(coverage_draw_opaque)(Coverage *tile, const int32_t *ids, int count, Run *run) {
    return tile->samples == 1 ? draw_run(tile, ids, count, run, 1, false)
                              : draw_run(tile, ids, count, run, ROUND_SAMPLES, false);
}

// Earlier runs need no clearing away: their ids are lower.
int LANES_NAME(coverage_draw_layer)(Coverage *tile, const int32_t *ids, int count, Run *run) {
    for (int i = 0; !tile->has_layer && i < TILE_BLOCKS * tile->samples; i++)
        tile->layer[i].id = splat_int(NO_TRIANGLE);
    tile->has_layer = true;
    return tile->samples == 1 ? draw_run(tile, ids, count, run, 1, true)
                              : draw_run(tile, ids, count, run, ROUND_SAMPLES, true);
}
