// Triangles cover a cell if one of them touches it and no edge of their outline does: then every
// way out of a triangle within the cell leads into another. An edge is part of the outline unless
// some triangle has it in reverse. This is decided in the rasteriser's own subpixels, and so is
// exact.
#include "core/raster/coarse_depth.h"

#include <stdlib.h>

#include "core/base/limits.h"
#include "core/math/random.h"

enum { CELL = CELL_SIDE * SUBPIXELS, BAND_CELL_ROWS = BAND_ROWS / CELL_SIDE };

// In subpixels. All zeros is no edge, as a binned triangle has an area.
typedef struct ScreenEdge {
    int32_t from_x, from_y, to_x, to_y;
} ScreenEdge;

// A function of the cell in column x and row y, a * x + b * y + c.
typedef struct {
    double a, b, c;
} Linear;

// Edge functions are positive inside. They are whole numbers below 2^53, and so exact.
typedef struct {
    Linear least[3], most[3]; // of each edge's function in a cell
    bool on_outline[3];
    Linear depth;                 // the least in a cell
    double farthest;              // of the whole triangle
    int left, top, right, bottom; // cells, inclusive
} CellTriangle;

bool coarse_depth_create(CoarseDepth *coarse, const View *view, Error *error) {
    *coarse = (CoarseDepth){.columns = divide_up(view->width, CELL_SIDE),
                            .rows = divide_up(view->height, CELL_SIDE)};
    coarse->depths = memory_aligned(coarse->rows, coarse->columns * sizeof(float), error);
    for (int i = 0; coarse->depths && i < coarse->columns * coarse->rows; i++)
        coarse->depths[i] = -INFINITY;
    return coarse->depths != NULL;
}

void coarse_depth_free(CoarseDepth *coarse) {
    free(coarse->depths);
    free(coarse->edges.items);
}

bool coarse_depth_hides(const CoarseDepth *coarse, Footprint footprint) {
    for (int y = footprint.top; y < footprint.bottom; y++)
        for (int x = footprint.left; x < footprint.right; x++)
            if (!(footprint.nearest < coarse->depths[y * coarse->columns + x]))
                return false;
    return true;
}

// ---- The outline

static const Vertex *corner_of(const BinnedGeometry *geometry, const BinnedTriangle *triangle,
                               int corner) {
    return geometry_vertex(geometry, triangle->corners[corner % 3]);
}

static bool same_edge(ScreenEdge a, ScreenEdge b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

// The edge's place in the set, or the empty one that it would take.
static ScreenEdge *find_edge(const CoarseDepth *coarse, ScreenEdge edge) {
    uint64_t ends[2];
    memcpy(ends, &edge, sizeof ends);
    for (uint64_t hash = random_hash(3 * ends[0] + ends[1]);; hash++) {
        ScreenEdge *place = &coarse->edges.items[hash & (coarse->edges.count - 1)];
        if (same_edge(*place, edge) || same_edge(*place, (ScreenEdge){0}))
            return place;
    }
}

static bool collect_edges(CoarseDepth *coarse, const BinnedGeometry *geometry, const Bin *bin,
                          Error *error) {
    size_t size = 16;
    while (size < 6 * bin->count)
        size *= 2;
    if (!list_reserve(&coarse->edges, size, error))
        return false;
    coarse->edges.count = size;
    memset(coarse->edges.items, 0, size * sizeof(ScreenEdge));
    for (size_t i = 0; i < bin->count; i++)
        for (int k = 0; k < 3; k++) {
            const Vertex *from = corner_of(geometry, &bin->items[i], k);
            const Vertex *to = corner_of(geometry, &bin->items[i], k + 1);
            const ScreenEdge edge = {from->x, from->y, to->x, to->y};
            *find_edge(coarse, edge) = edge;
        }
    return true;
}

// ---- One triangle

static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

static inline double linear_at(Linear f, int x, int y) {
    return f.a * x + f.b * y + f.c;
}

// The least that a plane takes in each cell. It has these slopes, and `value` at the vertex.
static Linear least_in_cell(double dx, double dy, const Vertex *vertex, double value) {
    return (Linear){dx * CELL, dy * CELL,
                    value - dx * vertex->x - dy * vertex->y +
                        (lesser(dx, 0) + lesser(dy, 0)) * CELL};
}

// The rasteriser interpolates in floats, whose error grows with the triangle's thinness.
static void set_depth(CellTriangle *triangle, const Vertex *const v[3]) {
    const double ax = v[1]->x - v[0]->x, ay = v[1]->y - v[0]->y;
    const double bx = v[2]->x - v[0]->x, by = v[2]->y - v[0]->y, area = ax * by - bx * ay;
    const double first = (double)v[1]->depth - v[0]->depth;
    const double second = (double)v[2]->depth - v[0]->depth;
    const double size = fabs(ax) + fabs(ay) + fabs(bx) + fabs(by) + 2 * SUBPIXELS;
    const double rounding =
        0x1p-20 * (fabs((double)v[0]->depth) + (fabs(first) + fabs(second)) * size * size / area);
    triangle->depth =
        least_in_cell((by * first - ay * second) / area, (ax * second - bx * first) / area, v[0],
                      v[0]->depth - rounding);
    triangle->farthest = lesser(lesser(v[0]->depth, v[1]->depth), v[2]->depth) - rounding;
}

static int cell_at(int32_t subpixel) {
    return subpixel < 0 ? -1 : subpixel / CELL;
}

static CellTriangle cell_triangle(const CoarseDepth *coarse, const Vertex *const v[3]) {
    CellTriangle triangle = {.left = INT32_MAX, .top = INT32_MAX, .right = -1, .bottom = -1};
    for (int k = 0; k < 3; k++) {
        const Vertex *from = v[k], *to = v[(k + 1) % 3];
        const double dx = from->y - to->y, dy = to->x - from->x;
        triangle.least[k] = triangle.most[k] = least_in_cell(dx, dy, from, 0);
        triangle.most[k].c += (fabs(dx) + fabs(dy)) * CELL;
        const ScreenEdge reverse = {to->x, to->y, from->x, from->y};
        triangle.on_outline[k] = !same_edge(*find_edge(coarse, reverse), reverse);
        triangle.left = int_min(triangle.left, cell_at(from->x));
        triangle.right = int_max(triangle.right, cell_at(from->x));
        triangle.top = int_min(triangle.top, cell_at(from->y));
        triangle.bottom = int_max(triangle.bottom, cell_at(from->y));
    }
    set_depth(&triangle, v);
    return triangle;
}

static void draw_row(CoarseDepth *coarse, const CellTriangle *triangle, int y, float *row) {
    float *sure = coarse->depths + y * coarse->columns;
    const int right = int_min(triangle->right, coarse->columns - 1);
    for (int x = int_max(triangle->left, 0); x <= right; x++) {
        bool touches = true, covers = true, outlines = false;
        for (int k = 0; k < 3; k++) {
            const bool crosses = linear_at(triangle->least[k], x, y) <= 0;
            touches &= linear_at(triangle->most[k], x, y) >= 0;
            covers &= !crosses;
            outlines |= crosses && triangle->on_outline[k];
        }
        if (!touches)
            continue;
        const float depth = (float)greater(linear_at(triangle->depth, x, y), triangle->farthest);
        row[x] = outlines ? -INFINITY : (float)lesser(row[x], depth);
        if (covers)
            sure[x] = (float)greater(depth, sure[x]);
    }
}

// ---- One occluder

static void draw_band(CoarseDepth *coarse, const BinnedGeometry *geometry, const Bin *bin,
                      int band) {
    // The least of the triangles that touch each cell: INFINITY for none, -INFINITY on the outline.
    float depths[BAND_CELL_ROWS][LIMIT_SIDE / CELL_SIDE];
    const int top = band * BAND_CELL_ROWS, end = int_min(top + BAND_CELL_ROWS, coarse->rows);
    for (int y = top; y < end; y++)
        for (int x = 0; x < coarse->columns; x++)
            depths[y - top][x] = INFINITY;
    for (const BinnedTriangle *binned = bin->items; binned < bin->items + bin->count; binned++) {
        const Vertex *const corners[3] = {corner_of(geometry, binned, 0),
                                          corner_of(geometry, binned, 1),
                                          corner_of(geometry, binned, 2)};
        const CellTriangle triangle = cell_triangle(coarse, corners);
        for (int y = int_max(top, triangle.top); y < int_min(end, triangle.bottom + 1); y++)
            draw_row(coarse, &triangle, y, depths[y - top]);
    }
    for (int y = top; y < end; y++) {
        float *sure = coarse->depths + y * coarse->columns;
        for (int x = 0; x < coarse->columns; x++)
            if (depths[y - top][x] < INFINITY)
                sure[x] = (float)greater(depths[y - top][x], sure[x]);
    }
}

bool coarse_depth_add(CoarseDepth *coarse, const BinnedGeometry *occluder, Error *error) {
    for (int i = 0; i < occluder->job_count * occluder->band_count; i++) {
        const Bin *bin = &occluder->bins.items[i];
        if (bin->count == 0)
            continue;
        if (!collect_edges(coarse, occluder, bin, error))
            return false;
        draw_band(coarse, occluder, bin, i % occluder->band_count);
    }
    return true;
}
