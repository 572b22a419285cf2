// Every sample holds its exact distance. The tile is cut into ever smaller squares, each keeping
// only the segments that may be the nearest to one of its samples; the smallest try all that are
// left.
#include "core/texture/shore_tile.h"

enum { LANES = 4, LEAF = 8 };

typedef float Floats __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t Ints __attribute__((vector_size(LANES * sizeof(int32_t))));

// A segment in texels, where the centre of texel (x, y) is the point (x, y).
typedef struct {
    float x, y, along_x, along_y;
    float inverse_square;           // of its length; 0 for a point
    float away_x, away_y, distance; // from it to the centre of the square in hand
} Edge;

typedef struct {
    ShoreTile *tile;
    Edge *edges;
    float limit; // in texels
    float texel; // in units
} Mapper;

// Narrows `kept`, the range of a segment's parameter, to where a coordinate lies from low to high.
static void clip_range(double from, double to, double low, double high, Vec2 *kept) {
    if (from == to) {
        kept->y = from >= low && from <= high ? kept->y : -1;
        return;
    }
    const double a = (low - from) / (to - from), b = (high - from) / (to - from);
    *kept = (Vec2){fmax(kept->x, fmin(a, b)), fmin(kept->y, fmax(a, b))};
}

static bool clip(ShoreSegment *segment, Square square, double margin) {
    const Vec2 a = segment->from, b = segment->to;
    Vec2 kept = {0, 1};
    clip_range(a.x, b.x, square.corner.x - margin, square.corner.x + square.side + margin, &kept);
    clip_range(a.y, b.y, square.corner.y - margin, square.corner.y + square.side + margin, &kept);
    *segment = (ShoreSegment){{scalar_mix(a.x, b.x, kept.x), scalar_mix(a.y, b.y, kept.x)},
                              {scalar_mix(a.x, b.x, kept.y), scalar_mix(a.y, b.y, kept.y)}};
    return kept.x <= kept.y && isfinite(a.x + a.y + b.x + b.y);
}

static Edge make_edge(ShoreSegment s, Vec2 origin, double texel) {
    Edge edge = {(float)((s.from.x - origin.x) / texel), (float)((s.from.y - origin.y) / texel),
                 (float)((s.to.x - s.from.x) / texel),
                 .along_y = (float)((s.to.y - s.from.y) / texel)};
    const float square = edge.along_x * edge.along_x + edge.along_y * edge.along_y;
    edge.inverse_square = square > 1e-12f ? 1 / square : 0;
    return edge;
}

static void measure_edge(Edge *edge, float x, float y) {
    const float dx = x - edge->x, dy = y - edge->y;
    float t = (dx * edge->along_x + dy * edge->along_y) * edge->inverse_square;
    t = t > 0 ? t : 0;
    t = t < 1 ? t : 1;
    edge->away_x = dx - t * edge->along_x;
    edge->away_y = dy - t * edge->along_y;
    edge->distance = sqrtf(edge->away_x * edge->away_x + edge->away_y * edge->away_y);
}

// Whether `edge` may be nearer than `best` within `half` of the centre on each axis. Distance to a
// segment is convex, so it lies above its tangent plane; and the best one's lies below the distance
// to its nearest point, which rises above that plane by at most half^2 / distance.
static bool may_be_nearer(const Edge *edge, const Edge *best, float half) {
    const float lead = edge->distance - best->distance, both = edge->distance * best->distance;
    const float tilt = fabsf(edge->away_x * best->distance - best->away_x * edge->distance) +
                       fabsf(edge->away_y * best->distance - best->away_y * edge->distance);
    return lead <= 2 * (float)M_SQRT2 * half &&
           lead * both <= half * (tilt + half * edge->distance);
}

// Moves the edges that matter to a square to the front of the first `count`, and counts them.
static size_t narrow(const Mapper *mapper, size_t count, int x, int y, int side) {
    const float half = (float)(side - 1) / 2, reach = mapper->limit + (float)M_SQRT2 * half;
    Edge *edges = mapper->edges, best = {.distance = INFINITY};
    for (size_t i = 0; i < count; i++) {
        measure_edge(&edges[i], (float)x + half, (float)y + half);
        if (edges[i].distance < best.distance)
            best = edges[i];
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (edges[i].distance < reach && may_be_nearer(&edges[i], &best, half)) {
            const Edge edge = edges[i];
            edges[i] = edges[kept];
            edges[kept++] = edge;
        }
    return kept;
}

static Floats lesser(Floats a, Floats b) {
    const Ints is_a = a < b;
    return (Floats)((is_a & (Ints)a) | (~is_a & (Ints)b));
}

static void fill_exactly(const Mapper *mapper, size_t count, int x, int y, int side) {
    const Floats zero = {0}, columns = (Floats){0, 1, 2, 3} + (float)x;
    for (int row = y; row < y + side; row++)
        for (int column = 0; column < side; column += LANES) {
            Floats nearest = zero + mapper->limit * mapper->limit;
            for (const Edge *edge = mapper->edges; edge < mapper->edges + count; edge++) {
                const Floats dx = columns + (float)column - edge->x;
                const float dy = (float)row - edge->y;
                Floats t = (dx * edge->along_x + dy * edge->along_y) * edge->inverse_square;
                t = lesser((Floats)((t > 0) & (Ints)t), zero + 1);
                const Floats away_x = dx - t * edge->along_x, away_y = dy - t * edge->along_y;
                nearest = lesser(away_x * away_x + away_y * away_y, nearest);
            }
            for (int i = 0; i < LANES; i++)
                mapper->tile->distances[row][x + column + i] = sqrtf(nearest[i]) * mapper->texel;
        }
}

static void fill_square(const Mapper *mapper, size_t count, int x, int y, int side) {
    enum { FEW_EDGES = 12 };
    count = narrow(mapper, count, x, y, side);
    if (count <= 1 || side == LANES || (side == LEAF && count <= FEW_EDGES))
        fill_exactly(mapper, count, x, y, side);
    else
        for (int i = 0, half = side / 2; i < 4; i++)
            fill_square(mapper, count, x + i % 2 * half, y + i / 2 * half, half);
}

bool shore_tile_fill(ShoreTile *tile, Square square, const ShoreSegment *segments, size_t count,
                     double limit, Scratch *scratch, Error *error) {
    Edge *edges = scratch_reserve(scratch, count * sizeof *edges, error);
    if (!edges)
        return false;
    const double texel = square.side / (SHORE_TILE_SIDE - 1);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        ShoreSegment segment = segments[i]; // cut short, so that floats place it well
        if (clip(&segment, square, limit))
            edges[kept++] = make_edge(segment, square.corner, texel);
    }
    fill_square(&(Mapper){tile, edges, (float)(limit / texel), (float)texel}, kept, 0, 0,
                SHORE_TILE_SIDE);
    return true;
}
