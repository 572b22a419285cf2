#include "core/texture/shore_map.h"

#include <stdlib.h>

#include "core/os/parallel.h"

// No tile is smaller than this share of the shore's width, or of the water's extent.
static const double LEAST_OF_WIDTH = 0.125, LEAST_OF_EXTENT = 0x1p-40;

// Of all that decides a tile's samples.
typedef struct TileKey {
    Digest digest;
    int32_t tile;
} TileKey;

// A tile that is filled in once the tree is whole.
typedef struct NewTile {
    int32_t tile;
    Square square;
    double limit;
    size_t first_segment, segment_count; // among ShoreMap.new_segments
} NewTile;

static _Thread_local Scratch tile_scratch;

typedef struct {
    ShoreMap *map;
    const ShoreSource *source;
    double least_side;
    Error *error;
} TreeBuilder;

// A square's place, in its own sides from the plane's origin. Neighbours of any size thus agree on
// their edges to the last bit.
typedef struct {
    int64_t x, y;
    double side;
} GridSquare;

static Square square_of(GridSquare place) {
    return (Square){{(double)place.x * place.side, (double)place.y * place.side}, place.side};
}

static int compare_keys(const void *a, const void *b) {
    return memcmp(a, b, sizeof(Digest));
}

// A coarse tile must see several samples beyond the waterline, however narrow the shore is.
static double distance_limit(const TreeBuilder *builder, double side) {
    return fmax(builder->source->width, side / 8);
}

static double distance_to(const ShoreSegment *segment, Vec2 p) {
    const double dx = segment->to.x - segment->from.x, dy = segment->to.y - segment->from.y;
    const double x = p.x - segment->from.x, y = p.y - segment->from.y;
    const double t = scalar_clamp((x * dx + y * dy) / (dx * dx + dy * dy), 0, 1);
    return sqrt((x - t * dx) * (x - t * dx) + (y - t * dy) * (y - t * dy));
}

// Pushes those of the stack's segments from `first` on that may be the nearest to a point of the
// square, in their order. It pushes none if all of the square is deep water.
static bool push_nearest(const TreeBuilder *builder, Square square, size_t first) {
    ShoreMap *map = builder->map;
    const size_t end = map->stack.count;
    const Vec2 centre = {square.corner.x + square.side / 2, square.corner.y + square.side / 2};
    const double radius = square.side * M_SQRT1_2;
    double nearest = INFINITY;
    for (size_t i = first; i < end; i++)
        nearest = fmin(nearest, distance_to(&map->stack.items[i], centre));
    if (nearest >= builder->source->width + radius)
        return true;
    if (!list_reserve(&map->stack, 2 * end - first, builder->error))
        return false;
    const double reach = fmin(nearest + radius, distance_limit(builder, square.side)) + radius;
    for (size_t i = first; i < end; i++)
        if (distance_to(&map->stack.items[i], centre) <= reach)
            map->stack.items[map->stack.count++] = map->stack.items[i];
    return true;
}

// From the stack's segments from `first` on.
static bool add_tile(const TreeBuilder *builder, int32_t node, Square square, size_t first) {
    ShoreMap *map = builder->map;
    const ShoreSegment *segments = map->stack.items + first;
    const size_t count = map->stack.count - first;
    const double limit = distance_limit(builder, square.side);
    TileKey key = {.tile = (int32_t)map->tiles.items.count};
    DIGEST_ADD_NUMBERS(&key.digest, square.corner.x, square.corner.y, square.side, limit);
    digest_add(&key.digest, segments, count * sizeof *segments);
    if (!list_reserve(&map->tiles.items, key.tile + 2, builder->error) ||
        !list_append(&map->tiles.keys, key, builder->error))
        return false;
    map->nodes.items[node].tile = key.tile;
    ShoreTile *tile = &map->tiles.items.items[map->tiles.items.count++];
    const ShoreTiles *earlier = &map->earlier_tiles;
    const TileKey *same =
        earlier->keys.count > 0
            ? bsearch(&key, earlier->keys.items, earlier->keys.count, sizeof key, compare_keys)
            : NULL;
    if (same)
        *tile = earlier->items.items[same->tile];
    const NewTile new_tile = {key.tile, square, limit, map->new_segments.count, count};
    return same || (list_append(&map->new_tiles, new_tile, builder->error) &&
                    list_extend(&map->new_segments, segments, count, builder->error));
}

static bool fill_tile(void *context, int index, Error *error) {
    const ShoreMap *map = context;
    const NewTile *tile = &map->new_tiles.items[index];
    return shore_tile_fill(&map->tiles.items.items[tile->tile], tile->square,
                           map->new_segments.items + tile->first_segment, tile->segment_count,
                           tile->limit, &tile_scratch, error);
}

static bool build_node(const TreeBuilder *builder, int32_t node, GridSquare place, size_t first);

// `corner` is the first child's place.
static bool add_children(const TreeBuilder *builder, int32_t node, GridSquare corner,
                         size_t first) {
    ShoreMap *map = builder->map;
    const int32_t children = (int32_t)map->nodes.count;
    if (!list_reserve(&map->nodes, children + 4, builder->error))
        return false;
    map->nodes.count += 4;
    map->nodes.items[node].children = children;
    for (int i = 0; i < 4; i++)
        if (!build_node(builder, children + i,
                        (GridSquare){corner.x + i % 2, corner.y + i / 2, corner.side}, first))
            return false;
    return true;
}

// The parent's segments are the stack's from `first` on.
static bool build_node(const TreeBuilder *builder, int32_t node, GridSquare place, size_t first) {
    ShoreMap *map = builder->map;
    const Square square = square_of(place);
    const Vec2 end = square_of((GridSquare){place.x + 1, place.y + 1, place.side}).corner;
    map->nodes.items[node] =
        (ShoreNode){{square.corner.x, square.corner.y}, {end.x, end.y}, .tile = NO_SHORE_TILE};
    const size_t own = map->stack.count;
    const double spacing = builder->source->spacing(builder->source->spacing_context, square);
    if (spacing > 0 && !push_nearest(builder, square, first))
        return false;
    if (map->stack.count == own)
        return true;
    const bool ok = place.side <= fmax(builder->least_side, spacing * (SHORE_TILE_SIDE - 1))
                        ? add_tile(builder, node, square, own)
                        : add_children(builder, node,
                                       (GridSquare){2 * place.x, 2 * place.y, place.side / 2}, own);
    map->stack.count = own;
    return ok;
}

bool shore_map_build(ShoreMap *map, const ShoreSource *source, Error *error) {
    const ShoreTiles spare = map->earlier_tiles;
    map->earlier_tiles = map->tiles;
    map->tiles = spare;
    map->tiles.items.count = map->tiles.keys.count = map->stack.count = map->nodes.count = 0;
    map->new_tiles.count = map->new_segments.count = 0;

    const double least = fmax(source->width * LEAST_OF_WIDTH, source->extent * LEAST_OF_EXTENT);
    float half = (float)least;
    const TreeBuilder builder = {map, source, half, error};
    while (half < 2 * source->extent)
        half *= 2;
    const ShoreNode root = {{-half, -half}, {half, half}, .tile = NO_SHORE_TILE};
    if (!list_append(&map->nodes, root, error) ||
        !list_extend(&map->stack, source->segments, source->segment_count, error) ||
        !add_children(&builder, 0, (GridSquare){-1, -1, half}, 0) ||
        !parallel_for((int)map->new_tiles.count, fill_tile, map, error)) {
        map->tiles.keys.count = 0;
        return false;
    }
    if (map->tiles.keys.count > 0)
        qsort(map->tiles.keys.items, map->tiles.keys.count, sizeof(TileKey), compare_keys);
    return true;
}

void shore_map_free(ShoreMap *map) {
    free(map->nodes.items);
    free(map->tiles.items.items);
    free(map->tiles.keys.items);
    free(map->earlier_tiles.items.items);
    free(map->earlier_tiles.keys.items);
    free(map->stack.items);
    free(map->new_tiles.items);
    free(map->new_segments.items);
    *map = (ShoreMap){0};
}
