#include "core/mesh/mesh_builder.h"

#include <assert.h>
#include <float.h>
#include <stdlib.h>

#include "core/os/parallel.h"

enum { CLUSTERS_A_STEP = 256 }; // of a parallel loop

// The corners and the clusters share one block, which corner[0] starts.
bool mesh_allocate_triangles(Mesh *mesh, int count, Error *error) {
    const size_t length = mesh_padded(count), clusters = divide_up(count, CLUSTER_TRIANGLES);
    int32_t *block =
        memory_aligned(3 * length * sizeof *block + clusters * sizeof(ClusterBounds), 1, error);
    if (!block)
        return false;
    mesh->triangle_count = count;
    for (int k = 0; k < 3; k++)
        mesh->corner[k] = block + k * length;
    mesh->clusters = (ClusterBounds *)(block + 3 * length);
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

static inline float lesser(float a, float b) {
    return a < b ? a : b;
}

static inline float greater(float a, float b) {
    return a > b ? a : b;
}

static void find_range(const float *values, int count, double *min, double *max) {
    float low = values[0], high = low;
    for (int i = 1; i < count; i++) {
        low = lesser(values[i], low);
        high = greater(values[i], high);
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

static void measure_whole(Mesh *mesh) {
    Box *bounds = &mesh->bounds;
    find_range(mesh->position[0], mesh->vertex_count, &bounds->min.x, &bounds->max.x);
    find_range(mesh->position[1], mesh->vertex_count, &bounds->min.y, &bounds->max.y);
    find_range(mesh->position[2], mesh->vertex_count, &bounds->min.z, &bounds->max.z);
    mesh->faceted = is_faceted(mesh);
    find_plane(mesh);
}

static void bound_cluster(const Mesh *mesh, int cluster) {
    const int first = cluster * CLUSTER_TRIANGLES;
    const int end = int_min(first + CLUSTER_TRIANGLES, mesh->triangle_count);
    for (int axis = 0; axis < 3; axis++) {
        const float *values = mesh->position[axis];
        float low = INFINITY, high = -INFINITY;
        for (int i = first; i < end; i++) {
            const float a = values[mesh->corner[0][i]], b = values[mesh->corner[1][i]];
            const float c = values[mesh->corner[2][i]];
            low = lesser(low, lesser(lesser(a, b), c));
            high = greater(high, greater(greater(a, b), c));
        }
        mesh->clusters[cluster].min[axis] = low;
        mesh->clusters[cluster].max[axis] = high;
    }
}

// Step 0 measures the whole mesh while the others bound its clusters.
static bool finish_step(void *context, int step, Error *error) {
    (void)error;
    Mesh *mesh = context;
    if (step == 0)
        measure_whole(mesh);
    const int end = int_min(step * CLUSTERS_A_STEP, mesh_cluster_count(mesh));
    for (int cluster = (step - 1) * CLUSTERS_A_STEP; step > 0 && cluster < end; cluster++)
        bound_cluster(mesh, cluster);
    return true;
}

void mesh_finish(Mesh *mesh) {
    assert(mesh->vertex_count >= 3 && mesh->triangle_count >= 1);
    pad(mesh);
    Error never;
    const int steps = 1 + divide_up(mesh_cluster_count(mesh), CLUSTERS_A_STEP);
    if (steps > 2) {
        parallel_for(steps, finish_step, mesh, &never);
        return;
    }
    for (int step = 0; step < steps; step++)
        finish_step(mesh, step, &never);
}
