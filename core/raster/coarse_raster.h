// Coarse rasterisation: sorts the blocks of a triangle's box, a strip at a time, into those that it
// cannot be seen in, those that it takes whole, and those whose samples have to be tested.
#pragma once

#include "core/raster/edges.h"

// A triangle over a strip. An edge's value is negative where any, or all, samples are inside it.
// Rounding is monotonic, so a block's extreme depths are exactly those at two of its corners.
typedef struct {
    Ints any_inside[3], all_inside[3];
    Floats nearest_x, nearest_y, farthest_x, farthest_y; // pixels
    Ints rows;
} CoarseStrip;

// What it takes to move down from one strip to the next.
enum { STRIP_ROWS = (LANES + TILE_COLUMNS - 1) / TILE_COLUMNS };

typedef struct {
    BlockSet tested;
    BlockSet compressed_opaque, compressed_layer; // of those
} CoarseResult;

LANES_INLINE CoarseStrip coarse_strip(const TileTriangle *t, unsigned strip, int samples) {
    const Uints blocks = strip * LANES + (Uints)LANE_NUMBERS;
    const Ints rows = (Ints)(blocks / TILE_COLUMNS);
    const Ints x = (Ints)(blocks % TILE_COLUMNS) * BLOCK_WIDTH, y = rows * BLOCK_HEIGHT;
    const Ints zero = {0}, width = zero + (BLOCK_WIDTH - 1), height = zero + (BLOCK_HEIGHT - 1);
    const Mask nearer_right = less(splat(0), t->depth.dx),
               nearer_down = less(splat(0), t->depth.dy);
    CoarseStrip at = {.nearest_x = to_floats(x + select_ints(nearer_right, width, zero)),
                      .nearest_y = to_floats(y + select_ints(nearer_down, height, zero)),
                      .farthest_x = to_floats(x + select_ints(nearer_right, zero, width)),
                      .farthest_y = to_floats(y + select_ints(nearer_down, zero, height)),
                      .rows = rows};
    UNROLLED for (int e = 0; e < 3; e++) {
        const Edge *edge = &t->edges[e];
        const Ints across = edge_product(edge->a, pixel_factor(width));
        const Ints down = edge_product(edge->b, pixel_factor(height));
        const Ints corner = edge_sum(edge, pixel_factor(x), pixel_factor(y));
        Ints least = edge->limit[0], most = least;
        UNROLLED for (int s = 1; s < samples; s++) {
            least = ints_min(least, edge->limit[s]);
            most = ints_max(most, edge->limit[s]);
        }
        at.any_inside[e] = least - corner - ints_max(across, zero) - ints_max(down, zero);
        at.all_inside[e] = most - corner - ints_min(across, zero) - ints_min(down, zero);
    }
    return at;
}

LANES_INLINE void move_down(CoarseStrip *at, const TileTriangle *t) {
    enum { PIXELS = STRIP_ROWS * BLOCK_HEIGHT };
    UNROLLED for (int e = 0; e < 3; e++) {
        const Ints step = edge_product(t->edges[e].b, pixel_factor(splat_int(PIXELS)));
        at->any_inside[e] -= step;
        at->all_inside[e] -= step;
    }
    at->nearest_y += (float)PIXELS;
    at->farthest_y += (float)PIXELS;
    at->rows += STRIP_ROWS;
}

// What a triangle may do in the blocks of a strip.
typedef struct {
    Mask touches, fills;
    Floats nearest, farthest;
} CoarseCoverage;

LANES_INLINE Mask take_opaque(VisibilityBuffer *tile, unsigned strip, CoarseCoverage own, Ints id,
                              Mask compresses) {
    const Mask seen = own.touches & at_most(tile->farthest[strip], own.nearest);
    const Mask taken = own.fills & compresses & less(tile->nearest[strip], own.farthest);
    put_ints(&tile->opaque.strip_owners[strip], taken, id);
    put(&tile->nearest[strip], seen, lanes_max(own.nearest, tile->nearest[strip]));
    put(&tile->farthest[strip], own.fills, lanes_max(own.farthest, tile->farthest[strip]));
    return seen & ~taken;
}

LANES_INLINE Mask take_layer(VisibilityBuffer *tile, unsigned strip, CoarseCoverage own, Ints id,
                             Mask compresses, Mask untested) {
    Ints *owners = &tile->layer.strip_owners[strip];
    const Mask seen = own.touches & (at_most(tile->farthest[strip], own.nearest) | untested);
    const Mask taken = own.fills & compresses & ints_equal(*owners, splat_int(NO_TRIANGLE)) &
                       (less(tile->nearest[strip], own.farthest) | untested);
    put_ints(owners, taken, id);
    return seen & ~taken;
}

// `box` is in blocks. A biased triangle takes no block whole: its plane would not give its depths.
LANES_INLINE CoarseResult rasterize_coarsely(VisibilityBuffer *tile, const TileTriangle *t,
                                             BlockBox box, int samples, bool layered,
                                             Mask untested) {
    enum { ROW_STRIPS = (TILE_COLUMNS + LANES - 1) / LANES };
    const Mask compresses = tile->bias_slope == 0 && tile->bias == 0 ? ALL_LANES : ~ALL_LANES;
    Floats nearest_sample = t->depth.samples[0], farthest_sample = nearest_sample;
    UNROLLED for (int s = 1; s < samples; s++) {
        nearest_sample = lanes_max(nearest_sample, t->depth.samples[s]);
        farthest_sample = lanes_min(farthest_sample, t->depth.samples[s]);
    }
    CoarseResult result = {0};
    const unsigned end = (box.bottom * TILE_COLUMNS + box.right) / LANES + 1;
    for (unsigned part = box.left / LANES; part <= box.right / LANES; part++) {
        const unsigned first = box.top * TILE_COLUMNS / LANES + part;
        const Mask in_columns = strip_in_region(part, BLOCK_REGION(box.left, box.right, 0, 1U));
        CoarseStrip at = coarse_strip(t, first, samples);
        for (unsigned strip = first; strip < end; strip += ROW_STRIPS, move_down(&at, t)) {
            Mask in_box = in_columns;
            if (STRIP_ROWS > 1)
                in_box &=
                    uints_less((Uints)at.rows - box.top, (Uints){0} + box.bottom - box.top + 1);
            const CoarseCoverage own = {
                in_box & is_negative(at.any_inside[0] & at.any_inside[1] & at.any_inside[2]),
                in_box & is_negative(at.all_inside[0] & at.all_inside[1] & at.all_inside[2]),
                pixel_depth(&t->depth, at.nearest_x, at.nearest_y) + nearest_sample,
                pixel_depth(&t->depth, at.farthest_x, at.farthest_y) + farthest_sample};
            const Mask tested = layered ? take_layer(tile, strip, own, t->id, compresses, untested)
                                        : take_opaque(tile, strip, own, t->id, compresses);
            add_strip(&result.tested, strip, tested);
            add_strip(&result.compressed_opaque, strip,
                      tested & is_compressed(&tile->opaque, strip));
            if (layered)
                add_strip(&result.compressed_layer, strip,
                          tested & is_compressed(&tile->layer, strip));
        }
    }
    return result;
}
