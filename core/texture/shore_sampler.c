#include "core/texture/shore_sampler.h"

#include "core/simd/gather.h"
#include "core/simd/lanes.h"

LANES_INLINE Mask lies_in(const ShoreNode *node, Floats2 p) {
    return at_most(splat(node->min[0]), p.x) & less(p.x, splat(node->max[0])) &
           at_most(splat(node->min[1]), p.y) & less(p.y, splat(node->max[1]));
}

// In samples from the tile's first, and short of its last.
LANES_INLINE Floats place_in_tile(const ShoreNode *leaf, int axis, Floats coordinate) {
    const float scale = (SHORE_TILE_SIDE - 1) / (leaf->max[axis] - leaf->min[axis]);
    return lanes_clamp((coordinate - leaf->min[axis]) * scale, 0, SHORE_TILE_SIDE - 1.0001f);
}

LANES_INLINE Floats interpolate_tiles(const ShoreTile *tiles, Ints tile, Floats2 at) {
    const Floats x = lanes_floor(at.x), y = lanes_floor(at.y);
    const Ints row = tile * SHORE_TILE_SIDE + round_to_ints(y);
    RowPlaces places;
    Ints lower[4], upper[4];
    place_rows(&places, row * SHORE_TILE_SIDE + round_to_ints(x), sizeof(float));
    gather_rows(tiles->distances[0], &places, 1, lower);
    gather_rows(tiles->distances[1], &places, 1, upper);
    return mix(mix((Floats)lower[0], (Floats)lower[1], at.x - x),
               mix((Floats)upper[0], (Floats)upper[1], at.x - x), at.y - y);
}

// Most vectors lie within one leaf, and often the one before's.
VectorSet sample_shore(const ShoreMap *map, float width, const Floats2 *at, VectorSet set,
                       Floats *distances) {
    const float extent = 0.75f * map->nodes.items->max[0];
    const ShoreNode *leaf = shore_map_leaf(map, 0, 0);
    VectorSet near = 0;
    FOR_EACH_VECTOR (i, set) {
        const Floats2 p = {lanes_clamp(at[i].x, -extent, extent),
                           lanes_clamp(at[i].y, -extent, extent)};
        Floats2 within = {0};
        Ints tile = {0};
        Mask has_tile = {0};
        for (Mask pending = ALL_LANES; any(pending);) {
            if (!any(pending & lies_in(leaf, p)))
                leaf = shore_map_leaf(map, p.x[first_lane(pending)], p.y[first_lane(pending)]);
            const Mask here = lies_in(leaf, p);
            pending &= ~here;
            if (leaf->tile == NO_SHORE_TILE)
                continue;
            has_tile |= here;
            tile = select_ints(here, splat_int(leaf->tile), tile);
            within.x = lanes_select(here, place_in_tile(leaf, 0, p.x), within.x);
            within.y = lanes_select(here, place_in_tile(leaf, 1, p.y), within.y);
        }
        distances[i] = splat(width);
        if (!any(has_tile))
            continue;
        const Floats distance = interpolate_tiles(map->tiles.items.items, tile, within);
        const Mask is_near = has_tile & less(distance, splat(width));
        put(&distances[i], is_near, distance);
        near |= vector_if_any(is_near, i);
    }
    return near;
}
