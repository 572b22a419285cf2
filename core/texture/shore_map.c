// Every texel holds its exact distance. The map is cut into ever smaller squares, each keeping only
// the segments that may be the nearest to one of its texels; the smallest try all that are left.
#include "core/texture/shore_map.h"

#include <stdlib.h>

#include "core/base/limits.h"

// A shore gets 128 texels across its width while the map stays under the first size, and half as
// many each time the map is over the next.
enum { FINEST = 128 };
static const double texel_budgets[] = {1 << 17, 1 << 19, 1 << 20, 1 << 21, 1 << 22};

enum { LANES = 4, LEAF = 8 }; // a map's sides are multiples of LEAF texels

typedef float Floats __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t Ints __attribute__((vector_size(LANES * sizeof(int32_t))));

typedef struct {
    Vec2 min, max;
} Rectangle;

// A segment in texels, where the centre of texel (x, y) is the point (x, y).
typedef struct {
    float x, y, along_x, along_y;
    float inverse_square;           // of its length; 0 for a point
    float away_x, away_y, distance; // from it to the centre of the square in hand
} Edge;

typedef struct {
    const TextureLevel *level;
    Edge *edges;
    float width; // of the shore, in texels
} Mapper;

static Rectangle grown(Rectangle r, double margin) {
    return (Rectangle){{r.min.x - margin, r.min.y - margin}, {r.max.x + margin, r.max.y + margin}};
}

// Narrows `kept`, the range of a segment's parameter, to where a coordinate lies from low to high.
static void clip_range(double from, double to, double low, double high, Vec2 *kept) {
    if (from == to) {
        kept->y = from >= low && from <= high ? kept->y : -1;
        return;
    }
    const double a = (low - from) / (to - from), b = (high - from) / (to - from);
    *kept = (Vec2){fmax(kept->x, fmin(a, b)), fmin(kept->y, fmax(a, b))};
}

static bool clip(ShoreSegment *segment, Rectangle r) {
    const Vec2 a = segment->from, b = segment->to;
    Vec2 kept = {0, 1};
    clip_range(a.x, b.x, r.min.x, r.max.x, &kept);
    clip_range(a.y, b.y, r.min.y, r.max.y, &kept);
    *segment = (ShoreSegment){{scalar_mix(a.x, b.x, kept.x), scalar_mix(a.y, b.y, kept.x)},
                              {scalar_mix(a.x, b.x, kept.y), scalar_mix(a.y, b.y, kept.y)}};
    return kept.x <= kept.y && isfinite(a.x + a.y + b.x + b.y);
}

// The water that lies within `width` of a segment. It is inside out if there is none.
static Rectangle shallows(const ShoreSegment *segments, size_t count, double width,
                          Rectangle water) {
    Rectangle r = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (size_t i = 0; i < count; i++) {
        ShoreSegment s = segments[i];
        if (clip(&s, grown(water, width)))
            r = (Rectangle){
                {fmin(r.min.x, fmin(s.from.x, s.to.x)), fmin(r.min.y, fmin(s.from.y, s.to.y))},
                {fmax(r.max.x, fmax(s.from.x, s.to.x)), fmax(r.max.y, fmax(s.from.y, s.to.y))}};
    }
    r = grown(r, width);
    return (Rectangle){{fmax(r.min.x, water.min.x), fmax(r.min.y, water.min.y)},
                       {fmin(r.max.x, water.max.x), fmin(r.max.y, water.max.y)}};
}

// The width over a power of two. With the texels on its multiples, a still shore keeps its values
// while another one moves, until the map passes a budget.
static double choose_texel_size(Rectangle area, double width) {
    const double x = area.max.x - area.min.x, y = area.max.y - area.min.y;
    double size = fmax(width, 1e-30) / FINEST;
    for (size_t step = 0;
         x / size * (y / size) > texel_budgets[step] || fmax(x, y) / size > LIMIT_SIDE / 2.0;
         size *= 2)
        step += step + 1 < COUNT_OF(texel_budgets);
    return size;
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
    const float half = (float)(side - 1) / 2, reach = mapper->width + (float)M_SQRT2 * half;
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
    const float to_alpha = UINT16_MAX / mapper->width;
    for (int row = y; row < y + side; row++)
        for (int column = 0; column < side; column += LANES) {
            Floats nearest = zero + mapper->width * mapper->width;
            for (const Edge *edge = mapper->edges; edge < mapper->edges + count; edge++) {
                const Floats dx = columns + (float)column - edge->x;
                const float dy = (float)row - edge->y;
                Floats t = (dx * edge->along_x + dy * edge->along_y) * edge->inverse_square;
                t = lesser((Floats)((t > 0) & (Ints)t), zero + 1);
                const Floats away_x = dx - t * edge->along_x, away_y = dy - t * edge->along_y;
                nearest = lesser(away_x * away_x + away_y * away_y, nearest);
            }
            for (int i = 0; i < LANES; i++)
                nearest[i] = sqrtf(nearest[i]);
            const Ints alpha =
                __builtin_convertvector(nearest * to_alpha + 0.5f, Ints) - TEXEL_BIAS;
            Texel *texels = texture_row(mapper->level, row) + x + column;
            for (int i = 0; i < LANES; i++)
                texels[i].channel[3] = (int16_t)alpha[i];
        }
}

static void fill_deep(const TextureLevel *level, int x, int y, int side) {
    const int end = int_min(x + side, level->width);
    for (int row = y; row < int_min(y + side, level->height); row++) {
        Texel *texels = texture_row(level, row);
        for (int column = x; column < end; column++)
            texels[column].channel[3] = INT16_MAX;
    }
}

static void fill_square(const Mapper *mapper, size_t count, int x, int y, int side) {
    enum { FEW_EDGES = 12 };
    if (x >= mapper->level->width || y >= mapper->level->height)
        return;
    count = narrow(mapper, count, x, y, side);
    if (count == 0)
        fill_deep(mapper->level, x, y, side);
    else if (side == LANES || (side == LEAF && count <= FEW_EDGES))
        fill_exactly(mapper, count, x, y, side);
    else
        for (int i = 0, half = side / 2; i < 4; i++)
            fill_square(mapper, count, x + i % 2 * half, y + i / 2 * half, half);
}

// Sides come in coarse steps, so that a moving island seldom needs new memory.
static int side_for(double length_in_texels) {
    enum { STEP = 4 * LEAF, MARGINS = 4 };
    return divide_up((int)length_in_texels + MARGINS + 1, STEP) * STEP;
}

bool shore_map_build(ShoreMap *map, const ShoreSegment *segments, size_t count, double width,
                     Vec2 water_min, Vec2 water_max, Error *error) {
    const Rectangle water = {water_min, water_max};
    Rectangle area = shallows(segments, count, width, water);
    if (!(area.min.x <= area.max.x && area.min.y <= area.max.y)) {
        area = (Rectangle){{0, 0}, {0, 0}};
        count = 0;
    }
    const double texel = choose_texel_size(area, width);
    const Vec2 origin = {(floor(area.min.x / texel) - 1) * texel,
                         (floor(area.min.y / texel) - 1) * texel};
    const int columns = side_for((area.max.x - area.min.x) / texel),
              rows = side_for((area.max.y - area.min.y) / texel);
    Edge *edges = memory_aligned(count, sizeof *edges, error);
    if (!edges ||
        !texture_reserve(&map->texture, TEXTURE_RGBA_16, columns, rows, FILTER_BILINEAR, error)) {
        free(edges);
        return false;
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        ShoreSegment segment = segments[i];
        if (clip(&segment, grown(water, width + 2 * texel)))
            edges[kept++] = make_edge(segment, origin, texel);
    }
    int side = LEAF;
    while (side < columns || side < rows)
        side *= 2;
    const Mapper mapper = {&map->texture.levels[0], edges, (float)fmax(width / texel, 1e-6)};
    fill_square(&mapper, kept, 0, 0, side);
    free(edges);
    map->scale = (Vec2){1 / (texel * columns), 1 / (texel * rows)};
    map->offset = (Vec2){(0.5 - origin.x / texel) / columns, (0.5 - origin.y / texel) / rows};
    return texture_update(&map->texture, error);
}
