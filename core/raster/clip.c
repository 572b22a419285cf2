// Cuts triangles to the view's guarded planes. Few need it, so it works on one at a time, and in
// double precision, which places even an enormous triangle well.
#include <string.h>

#include "core/raster/stages.h"

typedef struct {
    Vec3 eye;
    int32_t slot; // of the Vertex if it is inside all planes, else -1
    double varyings[MAX_VARYINGS];
} Corner;

typedef struct {
    int count;
    Corner corners[MAX_CLIPPED_CORNERS];
} Polygon;

static Corner mesh_corner(const Geometry *geometry, const Draw *draw, int index) {
    float *const *position = draw->mesh->position;
    const Vec3 local = {position[0][index], position[1][index], position[2][index]};
    const int32_t slot = draw->first_slot + index * style_vertex_slots(draw->style);
    const Vertex *vertex = geometry_vertex(geometry, slot);
    Corner corner = {affine_point(&geometry->view.to_eye, affine_point(draw->to_world, local)),
                     vertex->outside ? -1 : slot,
                     {0}};
    for (int i = 0; i < style_varyings(draw->style); i++)
        corner.varyings[i] = vertex->varyings[i];
    return corner;
}

// A vertex that single precision found inside stays so, as its unclipped neighbours have it.
static double height_above(Plane plane, const Corner *corner) {
    const double height = plane_height(plane, corner->eye);
    return corner->slot >= 0 && height < 0 ? 0 : height;
}

// Always measured from the inner end, so that two triangles cut a shared edge at the same point.
static Corner crossing(Plane plane, const Corner *inner, const Corner *outer) {
    const double above = height_above(plane, inner);
    const double share = above / (above - height_above(plane, outer));
    Corner cut = {
        vec3_add(inner->eye, vec3_scale(vec3_sub(outer->eye, inner->eye), share)), -1, {0}};
    for (int i = 0; i < MAX_VARYINGS; i++)
        cut.varyings[i] = scalar_mix(inner->varyings[i], outer->varyings[i], share);
    return cut;
}

static void cut_polygon(const Polygon *whole, Plane plane, Polygon *kept) {
    kept->count = 0;
    for (int i = 0; i < whole->count && kept->count + 2 <= MAX_CLIPPED_CORNERS; i++) {
        const Corner *from = &whole->corners[i], *to = &whole->corners[(i + 1) % whole->count];
        const bool from_inside = height_above(plane, from) >= 0;
        if (from_inside)
            kept->corners[kept->count++] = *from;
        if (from_inside != (height_above(plane, to) >= 0))
            kept->corners[kept->count++] =
                from_inside ? crossing(plane, from, to) : crossing(plane, to, from);
    }
}

static int32_t snap(double pixels_from_centre, int side) {
    const double pixels = pixels_from_centre + side / 2.0;
    return (int32_t)round(SUBPIXELS * scalar_clamp(pixels, -GUARD_BAND, side + GUARD_BAND));
}

// Returns the new vertex's slot, or -1 if there is no room yet.
static int32_t add_vertex(Geometry *geometry, int32_t style, const Corner *corner) {
    const size_t size = style_vertex_slots(style);
    const size_t slot = atomic_fetch_add(&geometry->slots_used, size);
    if (slot + size > geometry->vertices.capacity)
        return -1;
    const View *view = &geometry->view;
    const double z = scalar_clamp(corner->eye.z, view->near, view->far);
    const double shrink = view->orthographic ? 1 : 1 / z;
    Vertex *vertex = memset(geometry_vertex(geometry, slot), 0, size * sizeof(Slot));
    vertex->x = snap(corner->eye.x * shrink * view->zoom.x, view->width);
    vertex->y = snap(corner->eye.y * shrink * -view->zoom.y, view->height);
    vertex->depth = view->orthographic ? -z : shrink;
    for (int i = 0; i < style_varyings(style); i++)
        vertex->varyings[i] = corner->varyings[i];
    return (int32_t)slot;
}

int clip_triangle(Geometry *geometry, const Draw *draw, int triangle,
                  int32_t corners[MAX_CLIPPED_CORNERS]) {
    Polygon polygons[2];
    polygons[0].count = 3;
    for (int i = 0; i < 3; i++)
        polygons[0].corners[i] = mesh_corner(geometry, draw, draw->mesh->corner[i][triangle]);
    const int cuts = geometry->view.plane_count;
    for (int i = 0; i < cuts; i++)
        cut_polygon(&polygons[i % 2], geometry->view.guarded[i], &polygons[(i + 1) % 2]);

    const Polygon *left = &polygons[cuts % 2];
    bool stored = true;
    for (int i = 0; i < left->count; i++) {
        const Corner *corner = &left->corners[i];
        corners[i] = corner->slot >= 0 ? corner->slot : add_vertex(geometry, draw->style, corner);
        stored &= corners[i] >= 0;
    }
    return stored ? left->count : 0;
}
