// Fits a vector of triangles to one tile: exact integer edge tests with the top-left rule, and the
// blocks that are worth testing. Pixels count from the tile's top left here.
#pragma once

#include "core/raster/edge_product.h"
#include "core/raster/visibility_buffer.h"
#include "core/simd/gather.h"
#include "core/simd/lanes_math.h"

// At pixel (x, y), sample s is inside if a * x + b * y > limit[s]. a and b are below 2^22.4 (see
// GUARD_BAND) and x and y at most 32, so that sum stays within 2^29.
typedef struct {
    Ints a, b, limit[ROUND_SAMPLES];
} Edge;

LANES_INLINE Ints edge_sum(const Edge *edge, Ints x, Ints y) {
    return edge_product(edge->a, x) + edge_product(edge->b, y);
}

// Either a triangle in each lane, or the same one in all. The edges' slopes are factors.
typedef struct {
    Ints id;
    Edge edges[3];
    DepthPlane depth;
} TileTriangle;

typedef struct {
    TileTriangle lanes;
    Ints key;
    Ints left, right, top, bottom; // blocks, inclusive
    Mask touches;                  // whether there are any
} TileTriangles;

LANES_INLINE TileTriangle triangle_in_lane(const TileTriangles *fitted, unsigned lane,
                                           int samples) {
    const TileTriangle *from = &fitted->lanes;
    TileTriangle t = {.id = splat_int(from->id[lane]),
                      .depth = {.origin_x = splat(from->depth.origin_x[lane]),
                                .origin_y = splat(from->depth.origin_y[lane]),
                                .dx = splat(from->depth.dx[lane]),
                                .dy = splat(from->depth.dy[lane])}};
    UNROLLED for (int e = 0; e < 3; e++) {
        t.edges[e].a = splat_int(from->edges[e].a[lane]);
        t.edges[e].b = splat_int(from->edges[e].b[lane]);
    }
    UNROLLED for (int s = 0; s < samples; s++) {
        t.depth.samples[s] = splat(from->depth.samples[s][lane]);
        UNROLLED for (int e = 0; e < 3; e++) {
            t.edges[e].limit[s] = splat_int(from->edges[e].limit[s][lane]);
        }
    }
    return t;
}

LANES_INLINE BlockBox box_in_lane(const TileTriangles *fitted, unsigned lane) {
    return (BlockBox){fitted->left[lane], fitted->right[lane], fitted->top[lane],
                      fitted->bottom[lane]};
}

// They mean nothing where a triangle does not touch the tile.
LANES_INLINE Ints regions_of(const TileTriangles *fitted) {
    return (Ints)BLOCK_REGION((Uints)fitted->left & 15, (Uints)fitted->right & 15,
                              (Uints)fitted->top & 15, (Uints)fitted->bottom & 15);
}

// The edge from one corner to the next, in subpixels from the centre of the tile's first pixel.
LANES_INLINE Edge edge_between(const VisibilityBuffer *tile, Ints x, Ints y, Ints next_x,
                               Ints next_y, int samples) {
    enum { HALF = SUBPIXELS / 2 };
    Edge edge = {y - next_y, next_x - x, {{0}}};
    // The limit is (a * x + b * y) / 256, which needs 38 bits, so x and y are split into pixels and
    // a rest of at most 128. The rests' products fit 32 bits. For the pixels', floats tell whether
    // the edge is so far away that any large limit will do; if not, wrapping integers are exact.
    const Ints pixels_x = (x + HALF) >> SUBPIXEL_BITS, pixels_y = (y + HALF) >> SUBPIXEL_BITS;
    const Ints rests = edge.a * (x - pixels_x * SUBPIXELS) + edge.b * (y - pixels_y * SUBPIXELS);
    const Floats estimate =
        to_floats(edge.a) * to_floats(pixels_x) + to_floats(edge.b) * to_floats(pixels_y);
    const Ints exact = (Ints)((Uints)edge.a * (Uints)pixels_x + (Uints)edge.b * (Uints)pixels_y);
    const Ints far =
        select_ints(less(estimate, splat(0)), splat_int(-(1 << 30)), splat_int(1 << 30));
    const Ints whole = select_ints(less(lanes_abs(estimate), splat(0x1p30f)), exact, far) +
                       (rests >> SUBPIXEL_BITS);

    // A sample exactly on an edge belongs to the triangle whose left or top edge that is.
    const Mask owns_ties =
        ints_less(splat_int(0), select_ints(ints_equal(edge.a, splat_int(0)), edge.b, edge.a));
    const Ints left_over = rests & (SUBPIXELS - 1),
               rest = select_ints(owns_ties, left_over - 1, left_over);
    UNROLLED for (int s = 0; s < samples; s++) {
        const int sample_x = samples == 1 ? 0 : tile->sample_x[s] - HALF;
        const int sample_y = samples == 1 ? 0 : tile->sample_y[s] - HALF;
        edge.limit[s] = whole + ((rest - edge.a * sample_x - edge.b * sample_y) >> SUBPIXEL_BITS);
    }
    return edge;
}

// Pixels along one axis, inclusive.
typedef struct {
    Ints first, last;
} Span;

// Narrows a span to where `slope` times it can exceed the limit, helped at most by the other axis.
LANES_INLINE Span narrowed(Span span, Ints slope, Ints limit, Ints other_slope, Span other) {
    const Ints help = ints_max(other_slope * other.first, other_slope * other.last);
    const Floats crossing = to_floats(limit - help) / to_floats(slope);
    // Rounded to the nearest pixel, it errs on the safe side by half of one.
    const Ints pixel = round_to_ints(lanes_clamp(crossing, -1, TILE_SIDE));
    return (Span){
        select_ints(ints_less(splat_int(0), slope), ints_max(span.first, pixel), span.first),
        select_ints(ints_less(slope, splat_int(0)), ints_min(span.last, pixel), span.last)};
}

// `bounds` has the first pixel in its low half and the last in its high half.
LANES_INLINE Span span_in_tile(Ints bounds, int tile_start) {
    return (Span){ints_max((bounds & 0xffff) - tile_start, splat_int(0)),
                  ints_min((bounds >> 16) - tile_start, splat_int(TILE_SIDE - 1))};
}

LANES_INLINE void fit_to_tile(TileTriangles *fitted, const VisibilityBuffer *tile, Ints ids,
                              int samples) {
    RowPlaces places;
    Ints words[16];
    place_rows(&places, ids, sizeof(Slot));
    gather_rows(tile->triangles, &places, 4, words);
    const Ints *x = words + TRIANGLE_WORD(x), *y = words + TRIANGLE_WORD(y);
    const int centre_x = tile->left * SUBPIXELS + SUBPIXELS / 2;
    const int centre_y = tile->top * SUBPIXELS + SUBPIXELS / 2;
    const Span box_x = span_in_tile(words[TRIANGLE_WORD(left)], tile->left);
    const Span box_y = span_in_tile(words[TRIANGLE_WORD(top)], tile->top);
    Span across = box_x, down = box_y;
    UNROLLED for (int e = 0; e < 3; e++) {
        const int next = (e + 1) % 3;
        const Edge edge = edge_between(tile, x[e] - centre_x, y[e] - centre_y, x[next] - centre_x,
                                       y[next] - centre_y, samples);
        Ints least = edge.limit[0];
        fitted->lanes.edges[e].a = slope_factor(edge.a);
        fitted->lanes.edges[e].b = slope_factor(edge.b);
        UNROLLED for (int s = 0; s < samples; s++) {
            fitted->lanes.edges[e].limit[s] = edge.limit[s];
            least = ints_min(least, edge.limit[s]);
        }
        across = narrowed(across, edge.a, least, edge.b, box_y);
        down = narrowed(down, edge.b, least, edge.a, box_x);
    }
    fitted->key = words[TRIANGLE_WORD(key)];
    fitted->touches = ~(ints_less(across.last, across.first) | ints_less(down.last, down.first));
    fitted->left = (Ints)((Uints)across.first / BLOCK_WIDTH);
    fitted->right = (Ints)((Uints)across.last / BLOCK_WIDTH);
    fitted->top = (Ints)((Uints)down.first / BLOCK_HEIGHT);
    fitted->bottom = (Ints)((Uints)down.last / BLOCK_HEIGHT);

    Floats planes[PLANES_VARYINGS];
    UNROLLED for (int i = 0; i < PLANES_VARYINGS; i++) {
        planes[i] = (Floats)words[TRIANGLE_WORD(planes) + i];
    }
    if (tile->bias_slope != 0 || tile->bias != 0) {
        const Floats steepest =
            lanes_max(lanes_abs(planes[PLANES_DEPTH_DX]), lanes_abs(planes[PLANES_DEPTH_DY]));
        planes[PLANES_DEPTH] -=
            tile->bias_slope * steepest + tile->bias * 0x1p-20f * lanes_abs(planes[PLANES_DEPTH]);
    }
    fitted->lanes.id = ids;
    set_depth_plane(&fitted->lanes.depth, tile, planes, samples);
}

// The triangles that cover every sample of the tile.
LANES_INLINE Mask fills_tile(const TileTriangles *fitted, int samples) {
    Mask fills = ALL_LANES;
    UNROLLED for (int e = 0; e < 3; e++) {
        const Edge *edge = &fitted->lanes.edges[e];
        const Ints last = pixel_factor(splat_int(TILE_SIDE - 1));
        const Ints least = ints_min(edge_product(edge->a, last), splat_int(0)) +
                           ints_min(edge_product(edge->b, last), splat_int(0));
        UNROLLED for (int s = 0; s < samples; s++) {
            fills &= ints_less(edge->limit[s], least);
        }
    }
    return fills;
}
