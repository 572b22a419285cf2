#include "core/mesh/facets.h"

// A triangle's least share of the mesh's cross-section, for it to begin a facet.
static const double LEAST_AREA = 1e-4;

static Facet facet_around(const Box *box, Plane plane) {
    Vec3 axes[2];
    plane_axes(plane, axes);
    Facet facet = {.normal = plane.normal, .centre = vec3_scale(plane.normal, -plane.offset)};
    for (int i = 0; i < 2; i++) {
        const Vec2 extent = box_extent(box, &AFFINE_IDENTITY, axes[i]);
        facet.centre = vec3_add(facet.centre, vec3_scale(axes[i], (extent.x + extent.y) / 2));
        facet.halves[i] = vec3_scale(axes[i], (extent.y - extent.x) / 2);
    }
    return facet;
}

static bool is_along_axes(const Mesh *mesh, int triangle) {
    const int a = mesh->corner[0][triangle], b = mesh->corner[1][triangle];
    for (int axis = 0; axis < 3; axis++) {
        const float *p = mesh->position[axis];
        if (p[a] == p[b] && p[a] == p[mesh->corner[2][triangle]])
            return true;
    }
    return false;
}

static bool same_plane(Plane a, Plane b) {
    return a.offset == b.offset && vec3_dot(a.normal, b.normal) > 0.5;
}

static int find_along_axes(const Mesh *mesh, Plane planes[MAX_FACETS], Box boxes[MAX_FACETS]) {
    const Vec3 size = vec3_sub(mesh->bounds.max, mesh->bounds.min);
    const Vec3 sections = {size.y * size.z, size.z * size.x, size.x * size.y};
    int count = 0;
    for (int triangle = 0; triangle < mesh->triangle_count; triangle++) {
        if (!is_along_axes(mesh, triangle))
            continue;
        Vec3 p[3];
        for (int i = 0; i < 3; i++) {
            const int v = mesh->corner[i][triangle];
            p[i] = (Vec3){mesh->position[0][v], mesh->position[1][v], mesh->position[2][v]};
        }
        const Vec3 doubled = vec3_cross(vec3_sub(p[1], p[0]), vec3_sub(p[2], p[0]));
        const Vec3 normal = vec3_unit(doubled);
        const Plane plane = {normal, -vec3_dot(normal, p[0])};
        int known = 0;
        while (known < count && !same_plane(planes[known], plane))
            known++;
        const double least = 2 * LEAST_AREA * fabs(vec3_dot(normal, sections));
        if (known == count && (count == MAX_FACETS || vec3_length(doubled) <= least))
            continue;
        if (known == count) {
            planes[count] = plane;
            boxes[count++] = (Box){p[0], p[0]};
        }
        for (int i = 0; i < 3; i++)
            boxes[known] = box_union(boxes[known], (Box){p[i], p[i]});
    }
    return count;
}

int mesh_find_facets(const Mesh *mesh, Facet facets[MAX_FACETS]) {
    Plane planes[MAX_FACETS] = {mesh->plane};
    Box boxes[MAX_FACETS] = {mesh->bounds};
    const int count = mesh->flat ? 1 : find_along_axes(mesh, planes, boxes);
    for (int i = 0; i < count; i++)
        facets[i] = facet_around(&boxes[i], planes[i]);
    return count;
}

Facet facet_transformed(const Facet *facet, const Affine *map) {
    const Affine for_normals = affine_for_normals(map);
    return (Facet){
        vec3_unit(affine_direction(&for_normals, facet->normal)),
        affine_point(map, facet->centre),
        {affine_direction(map, facet->halves[0]), affine_direction(map, facet->halves[1])}};
}

static double reach_along(const Facet *facet, Vec3 axis) {
    return fabs(vec3_dot(facet->halves[0], axis)) + fabs(vec3_dot(facet->halves[1], axis));
}

// By the theorem of the separating axis.
bool facets_overlap(const Facet *a, const Facet *b) {
    const Vec3 apart = vec3_sub(b->centre, a->centre);
    for (int i = 0; i < 4; i++) {
        const Vec3 axis = vec3_cross(a->normal, (i < 2 ? a : b)->halves[i % 2]);
        const double reaches[2] = {reach_along(a, axis), reach_along(b, axis)};
        if (fabs(vec3_dot(apart, axis)) >=
            reaches[0] + reaches[1] - 1e-5 * fmin(reaches[0], reaches[1]))
            return false;
    }
    return true;
}
