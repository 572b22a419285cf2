// Cuts triangles to the view's guarded planes. Few need it, so it works on one at a time, and in
// double precision, which places even an enormous triangle well.
#include "core/raster/clip.h"

#include <string.h>

typedef struct {
    Vec3 eye; // with w, in homogeneous eye space
    double w;
    int32_t slot; // of the Vertex if it is inside all planes, else -1
    double varyings[MAX_INTERPOLATED];
} Corner;

// A polygon's corners are pointers, since a corner with all its varyings is too large to copy.
typedef struct {
    int count;
    const Corner *corners[MAX_CLIPPED_CORNERS];
} Polygon;

typedef struct {
    int varyings, used;
    Corner
        corners[3 + VIEW_MAX_PLANES * 4]; // a plane cuts two edges, or four if rounding is unkind
} CornerPool;

static bool read_corner(const BinnedGeometry *geometry, const Draw *draw, int index,
                        Corner *corner) {
    const int32_t slot = draw_vertex_slot(draw, index);
    Vertex *vertex = geometry_vertex(geometry, slot);
    float *const *mesh = draw->mesh->position;
    const float *p = draw->computed_positions
                         ? vertex_computed_position(vertex, draw->key)
                         : (const float[]){mesh[0][index], mesh[1][index], mesh[2][index], 1};
    if (draw->key & KEY_CLIP_SPACE) {
        const ClipToEye map = view_from_clip(&geometry->view);
        // Held a hair inside, so that rounding never cuts a sky that lies in the far plane.
        const double beyond_far = p[2] == p[3] ? -1e-12 * p[3] : (double)p[2] - p[3];
        corner->eye = (Vec3){p[0] * map.x, p[1] * map.y, beyond_far * map.z.x + p[3] * map.z.y};
        corner->w = beyond_far * map.w.x + p[3] * map.w.y;
    } else {
        const Vec3 world = affine_point(draw->to_world, (Vec3){p[0], p[1], p[2]});
        corner->eye = affine_point(&geometry->view.to_eye, world);
        corner->w = 1;
    }
    corner->slot = vertex->outside ? -1 : slot;
    for (int i = 0; i < key_varyings(draw->key); i++)
        corner->varyings[i] = vertex->varyings[i];
    return isfinite(corner->eye.x + corner->eye.y + corner->eye.z + corner->w);
}

// A vertex that single precision found inside stays so, as its unclipped neighbours have it.
static double height_above(Plane plane, const Corner *corner) {
    const double height = vec3_dot(plane.normal, corner->eye) + plane.offset * corner->w;
    return corner->slot >= 0 && height < 0 ? 0 : height;
}

// Always measured from the inner end, so that two triangles cut a shared edge at the same point.
static const Corner *crossing(CornerPool *pool, Plane plane, const Corner *inner,
                              const Corner *outer) {
    const double above = height_above(plane, inner);
    const double t = above / (above - height_above(plane, outer));
    Corner *cut = &pool->corners[pool->used++];
    cut->eye = vec3_add(inner->eye, vec3_scale(vec3_sub(outer->eye, inner->eye), t));
    cut->w = scalar_mix(inner->w, outer->w, t);
    cut->slot = -1;
    for (int i = 0; i < pool->varyings; i++)
        cut->varyings[i] = scalar_mix(inner->varyings[i], outer->varyings[i], t);
    return cut;
}

static void cut_polygon(CornerPool *pool, const Polygon *whole, Plane plane, Polygon *kept) {
    kept->count = 0;
    for (int i = 0; i < whole->count && kept->count + 2 <= MAX_CLIPPED_CORNERS; i++) {
        const Corner *from = whole->corners[i], *to = whole->corners[(i + 1) % whole->count];
        const bool from_inside = height_above(plane, from) >= 0;
        if (from_inside)
            kept->corners[kept->count++] = from;
        if (from_inside != (height_above(plane, to) >= 0) &&
            pool->used < (int)COUNT_OF(pool->corners))
            kept->corners[kept->count++] =
                from_inside ? crossing(pool, plane, from, to) : crossing(pool, plane, to, from);
    }
}

static int32_t snap(double pixels_from_centre, int side) {
    const double pixels = pixels_from_centre + side / 2.0;
    return (int32_t)round(SUBPIXELS * scalar_clamp(pixels, -GUARD_BAND, side + GUARD_BAND));
}

// Returns the new vertex's slot, or -1 if there is no room yet.
static int32_t add_vertex(BinnedGeometry *geometry, const Draw *draw, const Corner *corner) {
    const size_t size = draw_vertex_slots(draw);
    const size_t slot = atomic_fetch_add(&geometry->slots_used, size);
    if (slot + size > geometry->vertices.capacity)
        return -1;
    const View *view = &geometry->view;
    const double z = scalar_clamp(corner->eye.z, view->near * corner->w, view->far * corner->w);
    const double clip_w = view->orthographic ? corner->w : z, scale = 1 / clip_w;
    Vertex *vertex = memset(geometry_vertex(geometry, slot), 0, size * sizeof(Slot));
    vertex->x = snap(corner->eye.x * scale * view->zoom.x, view->width);
    vertex->y = snap(corner->eye.y * scale * -view->zoom.y, view->height);
    vertex->depth = (view->orthographic ? -z : corner->w) * scale;
    for (int i = 0; i < key_varyings(draw->key); i++)
        vertex->varyings[i] = corner->varyings[i];
    if (draw->key & KEY_CLIP_SPACE)
        vertex_computed_position(vertex, draw->key)[3] = clip_w;
    return (int32_t)slot;
}

int clip_triangle(BinnedGeometry *geometry, const Draw *draw, int triangle,
                  int32_t corners[MAX_CLIPPED_CORNERS]) {
    CornerPool pool;
    Polygon polygons[2];
    polygons[1].count = 0;
    pool.varyings = key_varyings(draw->key);
    pool.used = polygons[0].count = 3;
    for (int i = 0; i < 3; i++) {
        if (!read_corner(geometry, draw, draw->mesh->corner[i][triangle], &pool.corners[i]))
            return 0;
        polygons[0].corners[i] = &pool.corners[i];
    }
    const int cuts = geometry->view.plane_count;
    for (int i = 0; i < cuts; i++)
        cut_polygon(&pool, &polygons[i % 2], geometry->view.guarded[i], &polygons[(i + 1) % 2]);

    const Polygon *left = &polygons[cuts % 2];
    bool stored = true;
    for (int i = 0; i < left->count; i++) {
        const Corner *corner = left->corners[i];
        corners[i] = corner->slot >= 0 ? corner->slot : add_vertex(geometry, draw, corner);
        stored &= corners[i] >= 0;
    }
    return stored ? left->count : 0;
}
