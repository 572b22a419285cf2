// The rasteriser's inner loops: edge tests and the depth test, a block at a time.
#include "core/raster/visibility.h"

#include "core/raster/coarse_raster.h"
#include "core/simd/lanes.h"

// Small triangles skip the coarse rasteriser if a tile has enough of them to pay for making it
// dense.
enum { SMALL_BLOCKS = 32, DENSE_TRIANGLES = 24 };

// The depths of a block's samples, and which of them are inside the triangle.
LANES_INLINE void cover_block(const VisibilityBuffer *tile, const TileTriangle *t, size_t block,
                              int samples, Mask *inside, Floats *depths) {
    const BlockPixels *x = &tile->columns[block % TILE_COLUMNS];
    const BlockPixels *y = &tile->rows[block / TILE_COLUMNS];
    const Floats at_pixel = pixel_depth(&t->depth, x->floats, y->floats);
    Ints sums[3];
    UNROLLED for (int e = 0; e < 3; e++) {
        sums[e] = edge_sum(&t->edges[e], x->factors, y->factors);
    }
    UNROLLED for (int s = 0; s < samples; s++) {
        depths[s] = at_pixel + t->depth.samples[s];
        inside[s] = ints_less(t->edges[0].limit[s], sums[0]) &
                    ints_less(t->edges[1].limit[s], sums[1]) &
                    ints_less(t->edges[2].limit[s], sums[2]);
    }
}

LANES_INLINE void add_to_opaque(VisibilityBuffer *tile, const TileTriangle *t, size_t block,
                                int samples) {
    Mask inside[ROUND_SAMPLES];
    Floats depths[ROUND_SAMPLES];
    cover_block(tile, t, block, samples, inside, depths);
    VisibleSamples *opaque = &tile->opaque.samples[block * samples];
    UNROLLED for (int s = 0; s < samples; s++) {
        const Mask seen = inside[s] & at_most(opaque[s].depth, depths[s]);
        put_ints(&opaque[s].id, seen, t->id);
        put(&opaque[s].depth, seen, depths[s]);
    }
}

// Returns false, with the block unchanged, if the triangle overlaps an earlier one of its run.
LANES_INLINE bool add_to_layer(VisibilityBuffer *tile, const TileTriangle *t, size_t block,
                               int samples, Mask untested) {
    Mask seen[ROUND_SAMPLES], overlap = {0};
    Floats depths[ROUND_SAMPLES];
    cover_block(tile, t, block, samples, seen, depths);
    const VisibleSamples *opaque = &tile->opaque.samples[block * samples];
    VisibleSamples *layer = &tile->layer.samples[block * samples];
    UNROLLED for (int s = 0; s < samples; s++) {
        seen[s] &= at_most(opaque[s].depth, depths[s]) | untested;
        overlap |= seen[s] & ~is_negative(layer[s].id);
    }
    if (any(overlap))
        return false;
    UNROLLED for (int s = 0; s < samples; s++) {
        put_ints(&layer[s].id, seen[s], t->id);
        put(&layer[s].depth, seen[s], depths[s]);
    }
    return true;
}

// Returns false at an overlap in a layer; the triangle can then be drawn again, in a new run.
LANES_INLINE bool draw_triangle(VisibilityBuffer *tile, const TileTriangles *fitted, int lane,
                                int samples, bool layered, Mask untested) {
    const TileTriangle t = triangle_in_lane(fitted, lane, samples);
    const CoarseResult coarse =
        rasterize_coarsely(tile, &t, box_in_lane(fitted, lane), samples, layered, untested);
    if (!block_set_is_empty(coarse.compressed_opaque))
        LANES_NAME(visibility_expand)(tile, &tile->opaque, coarse.compressed_opaque);
    if (layered && !block_set_is_empty(coarse.compressed_layer))
        LANES_NAME(visibility_expand)(tile, &tile->layer, coarse.compressed_layer);
    FOR_EACH_BLOCK(block, coarse.tested) {
        if (!layered)
            add_to_opaque(tile, &t, block, samples);
        else if (!add_to_layer(tile, &t, block, samples, untested))
            return false;
    }
    return true;
}

// Without the coarse rasteriser, in a dense tile. It is one loop rather than two, since a loop's
// end is a branch that the CPU guesses wrong.
LANES_INLINE void draw_small(VisibilityBuffer *tile, const TileTriangles *fitted, int lane,
                             int samples) {
    const TileTriangle t = triangle_in_lane(fitted, lane, samples);
    const BlockBox box = box_in_lane(fitted, lane);
    const size_t last = box.bottom * TILE_COLUMNS + box.right,
                 skip = TILE_COLUMNS - (box.right - box.left);
    for (size_t block = box.top * TILE_COLUMNS + box.left; block <= last;
         block += block % TILE_COLUMNS == box.right ? skip : 1)
        add_to_opaque(tile, &t, block, samples);
}

// Unsigned, since a triangle that misses the tile may have any box.
LANES_INLINE unsigned small_lanes(const TileTriangles *fitted) {
    const Uints columns = (Uints)(fitted->right - fitted->left) + 1;
    const Uints rows = (Uints)(fitted->bottom - fitted->top) + 1;
    const Ints sizes = multiply_add_halves((Ints)columns, (Ints)rows);
    return mask_bits(ints_less(sizes, splat_int(SMALL_BLOCKS + 1)));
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
    if (lane + 1 < count)
        draw_triangle(tile, &fitted, lane, samples, false, ~ALL_LANES);
    return lane + 1;
}

LANES_INLINE int draw_run(VisibilityBuffer *tile, const int32_t *ids, int count,
                          TriangleRun *result, int samples, bool layered, bool depth_tested) {
    const Mask untested = depth_tested ? ~ALL_LANES : ALL_LANES;
    const PipelineKey key = band_triangle(tile->triangles, ids[0])->key;
    Ints regions = {0};
    int drawn = 0, length;
    do {
        TileTriangles fitted;
        length = fit_run(&fitted, tile, ids + drawn, count - drawn, key, samples);
        unsigned lanes = lanes_touching(&fitted, length);
        regions |= select_ints(mask_from_bits(lanes), regions_of(&fitted), splat_int(0));
        const unsigned small = layered ? 0 : lanes & small_lanes(&fitted);
        if (!tile->dense && small == lanes && small && count - drawn >= DENSE_TRIANGLES)
            LANES_NAME(visibility_make_dense)(tile);
        for (const unsigned direct = tile->dense ? small : 0; lanes; lanes &= lanes - 1) {
            const int lane = __builtin_ctz(lanes);
            if (direct >> lane & 1) {
                draw_small(tile, &fitted, lane, samples);
            } else if (!draw_triangle(tile, &fitted, lane, samples, layered, untested)) {
                length = lane;
                break;
            }
        }
        drawn += length;
    } while (length == LANES && drawn < count);
    *result = (TriangleRun){key, ids[0], ids[drawn - 1], 0};
    for (int lane = 0; lane < LANES; lane++)
        result->region |= regions[lane];
    return drawn;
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

int LANES_NAME(visibility_draw_layer)(VisibilityBuffer *tile, const int32_t *ids, int count,
                                      bool depth_tested, TriangleRun *run) {
    for (int strip = 0; strip < TILE_STRIPS; strip++)
        tile->layer.strip_owners[strip] = splat_int(NO_TRIANGLE);
    return tile->samples == 1 ? draw_run(tile, ids, count, run, 1, true, depth_tested)
                              : draw_run(tile, ids, count, run, ROUND_SAMPLES, true, depth_tested);
}
