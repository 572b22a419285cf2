#include "core/mesh/mesh_builder.h"

#include <assert.h>
#include <float.h>
#include <stdlib.h>

bool mesh_allocate_triangles(Mesh *mesh, int count, Error *error) {
    int32_t *block = memory_aligned(mesh_padded(count), 3 * sizeof *block, error);
    if (!block)
        return false;
    mesh->triangle_count = count;
    for (int k = 0; k < 3; k++)
        mesh->corner[k] = block + k * mesh_padded(count);
    return true;
}

// The attributes lie one after another in one block, which position[0] starts.
static int array_count(bool colors, bool uv2, bool tangents) {
    return 3 + 3 + 2 + 4 * colors + 2 * uv2 + 4 * tangents;
}

static float *lay_out(float **arrays, int count, float *start, size_t length) {
    for (int k = 0; k < count; k++)
        arrays[k] = start + k * length;
    return start + count * length;
}

bool mesh_allocate_vertices(Mesh *mesh, int count, unsigned extras, Error *error) {
    const size_t length = mesh_padded(count);
    const int arrays = array_count(extras & MESH_COLORS, extras & MESH_UV2, extras & MESH_TANGENTS);
    float *next = memory_aligned(length, arrays * sizeof *next, error);
    if (!next)
        return false;
    mesh->vertex_count = count;
    next = lay_out(mesh->position, 3, next, length);
    next = lay_out(mesh->normal, 3, next, length);
    next = lay_out(mesh->uv, 2, next, length);
    next = lay_out(mesh->color, extras & MESH_COLORS ? 4 : 0, next, length);
    next = lay_out(mesh->uv2, extras & MESH_UV2 ? 2 : 0, next, length);
    lay_out(mesh->tangent, extras & MESH_TANGENTS ? 4 : 0, next, length);
    return true;
}

void mesh_free(Mesh *mesh) {
    free(mesh->position[0]);
    free(mesh->corner[0]);
    *mesh = (Mesh){0};
}

static void pad(Mesh *mesh) {
    const size_t length = mesh_padded(mesh->vertex_count);
    for (int k = 0; k < array_count(mesh->color[0], mesh->uv2[0], mesh->tangent[0]); k++) {
        float *attribute = mesh->position[0] + k * length;
        for (size_t i = mesh->vertex_count; i < length; i++)
            attribute[i] = attribute[i - 1];
    }
    for (int k = 0; k < 3; k++)
        for (size_t i = mesh->triangle_count; i < mesh_padded(mesh->triangle_count); i++)
            mesh->corner[k][i] = mesh->corner[k][i - 1];
}

static void find_range(const float *values, int count, double *min, double *max) {
    float low = values[0], high = low;
    for (int i = 1; i < count; i++) {
        low = values[i] < low ? values[i] : low;
        high = values[i] > high ? values[i] : high;
    }
    *min = low;
    *max = high;
}

static bool is_faceted(const Mesh *mesh) {
    for (int i = 0; i < mesh->triangle_count; i++)
        for (int axis = 0; axis < 3; axis++) {
            const float *normal = mesh->normal[axis], first = normal[mesh->corner[0][i]];
            if (normal[mesh->corner[1][i]] != first || normal[mesh->corner[2][i]] != first)
                return false;
        }
    return true;
}

// The mean direction of the triangles by area. Those that face against the rest count reversed, so
// that the two sides of a sheet do not cancel.
static Vec3 mean_normal(const Mesh *mesh) {
    Vec3 sum = {0, 0, 0};
    for (int i = 0; i < mesh->triangle_count; i++) {
        const Vec3 normal = triangle_normal(mesh_vector(mesh->position, mesh->corner[0][i]),
                                            mesh_vector(mesh->position, mesh->corner[1][i]),
                                            mesh_vector(mesh->position, mesh->corner[2][i]));
        sum = vec3_dot(sum, normal) < 0 ? vec3_sub(sum, normal) : vec3_add(sum, normal);
    }
    return vec3_unit(sum);
}

static void find_plane(Mesh *mesh) {
    const Vec3 normal = mean_normal(mesh), first = mesh_vector(mesh->position, 0);
    const Plane plane = {normal, -vec3_dot(normal, first)};
    // Allows for coordinates that were written with four or five digits, then rounded to float.
    const double size = vec3_length(vec3_sub(mesh->bounds.max, mesh->bounds.min));
    const double tolerance = 1e-4 * size + 2 * FLT_EPSILON * vec3_length(first);
    mesh->flat = vec3_dot(normal, normal) > 0;
    for (int i = 1; mesh->flat && i < mesh->vertex_count; i++)
        mesh->flat = fabs(plane_height(plane, mesh_vector(mesh->position, i))) <= tolerance;
    if (mesh->flat)
        mesh->plane = plane;
}

void mesh_finish(Mesh *mesh) {
    assert(mesh->vertex_count >= 3 && mesh->triangle_count >= 1);
    pad(mesh);
    Box *bounds = &mesh->bounds;
    find_range(mesh->position[0], mesh->vertex_count, &bounds->min.x, &bounds->max.x);
    find_range(mesh->position[1], mesh->vertex_count, &bounds->min.y, &bounds->max.y);
    find_range(mesh->position[2], mesh->vertex_count, &bounds->min.z, &bounds->max.z);
    mesh->faceted = is_faceted(mesh);
    find_plane(mesh);
}
