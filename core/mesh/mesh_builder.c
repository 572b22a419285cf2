#include "core/mesh/mesh_builder.h"

#include <float.h>
#include <stdlib.h>

static size_t padded(int count) {
    return (size_t)divide_up(count, MESH_PADDING) * MESH_PADDING;
}

bool mesh_allocate_triangles(Mesh *mesh, int count, Error *error) {
    int32_t *block = memory_aligned(padded(count), 3 * sizeof *block, error);
    if (!block)
        return false;
    mesh->triangle_count = count;
    for (int k = 0; k < 3; k++)
        mesh->corner[k] = block + k * padded(count);
    return true;
}

// The attributes lie one after another in one block, which position[0] starts.
static int attribute_count(bool colored) {
    return 3 + 3 + 2 + (colored ? 4 : 0);
}

bool mesh_allocate_vertices(Mesh *mesh, int count, bool colored, Error *error) {
    const size_t length = padded(count);
    float *block = memory_aligned(length, attribute_count(colored) * sizeof *block, error);
    if (!block)
        return false;
    mesh->vertex_count = count;
    for (int k = 0; k < 3; k++) {
        mesh->position[k] = block + k * length;
        mesh->normal[k] = block + (3 + k) * length;
    }
    for (int k = 0; k < 2; k++)
        mesh->uv[k] = block + (6 + k) * length;
    for (int k = 0; colored && k < 4; k++)
        mesh->color[k] = block + (8 + k) * length;
    return true;
}

void mesh_free(Mesh *mesh) {
    free(mesh->position[0]);
    free(mesh->corner[0]);
    *mesh = (Mesh){0};
}

static void pad(Mesh *mesh) {
    const size_t length = padded(mesh->vertex_count);
    for (int k = 0; k < attribute_count(mesh->color[0]); k++) {
        float *attribute = mesh->position[0] + k * length;
        for (size_t i = mesh->vertex_count; i < length; i++)
            attribute[i] = attribute[i - 1];
    }
    for (int k = 0; k < 3; k++)
        for (size_t i = mesh->triangle_count; i < padded(mesh->triangle_count); i++)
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
    pad(mesh);
    Box *bounds = &mesh->bounds;
    find_range(mesh->position[0], mesh->vertex_count, &bounds->min.x, &bounds->max.x);
    find_range(mesh->position[1], mesh->vertex_count, &bounds->min.y, &bounds->max.y);
    find_range(mesh->position[2], mesh->vertex_count, &bounds->min.z, &bounds->max.z);
    mesh->faceted = is_faceted(mesh);
    find_plane(mesh);
}
