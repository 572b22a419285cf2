// The distance from the waterline, in the water's own plane. It is a quadtree with tiles only near
// a shore, each as fine as its place needs, so that no shore's detail depends on any other shore.
#pragma once

#include "core/base/digest.h"
#include "core/texture/shore_tile.h"

enum { NO_SHORE_TILE = -1 };

typedef struct {
    float min[2], max[2]; // it holds the points from `min` up to, but not including, `max`
    int32_t children;     // the first of four, with x changing first; 0 in a leaf
    int32_t tile;         // of a leaf; it has none if all of it is a width or more from the shore
} ShoreNode;

typedef struct {
    LIST(ShoreTile) items; // a row of four floats may be read from any sample on
    LIST(struct TileKey) keys;
} ShoreTiles;

// All zeros is an empty one. Building it again reuses the tiles that have not changed.
typedef struct {
    LIST(ShoreNode) nodes; // the root is the first
    ShoreTiles tiles, earlier_tiles;
    LIST(ShoreSegment) stack, new_segments;
    LIST(struct NewTile) new_tiles;
} ShoreMap;

// The greatest distance between samples that will do in a square, or 0 if it will not be looked at.
typedef double SampleSpacing(const void *context, Square square);

typedef struct {
    const ShoreSegment *segments;
    size_t segment_count;
    double width;  // distances are right up to this, and elsewhere at least this
    double extent; // no coordinate of the water is greater in size
    SampleSpacing *spacing;
    const void *spacing_context;
} ShoreSource;

bool shore_map_build(ShoreMap *map, const ShoreSource *source, Error *error);
void shore_map_free(ShoreMap *map);

// The leaf that holds a point within the root.
static inline const ShoreNode *shore_map_leaf(const ShoreMap *map, float x, float y) {
    const ShoreNode *node = map->nodes.items;
    while (node->children) {
        const ShoreNode *first = &map->nodes.items[node->children];
        node = first + (x >= first->max[0]) + 2 * (y >= first->max[1]);
    }
    return node;
}
