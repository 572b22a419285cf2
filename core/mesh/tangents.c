// Tangents for normal maps, where a file gives none. At each vertex, the directions in which u and
// v grow on the triangles about it are averaged, weighted by the triangles' angles there.
#include <assert.h>
#include <stdlib.h>

#include "core/mesh/mesh_builder.h"

typedef struct {
    Vec3 along_u, along_v;
} Gradients;

static void add_triangle(const Mesh *mesh, float *const uv[2], const Affine *uv_map, int triangle,
                         Gradients *sums) {
    Vec3 points[3], coordinates[3];
    for (int k = 0; k < 3; k++) {
        const int vertex = mesh->corner[k][triangle];
        points[k] = mesh_vector(mesh->position, vertex);
        coordinates[k] = affine_point(uv_map, (Vec3){uv[0][vertex], uv[1][vertex], 0});
    }
    const Vec3 a = vec3_sub(points[1], points[0]), b = vec3_sub(points[2], points[0]);
    const Vec3 s = vec3_sub(coordinates[1], coordinates[0]);
    const Vec3 t = vec3_sub(coordinates[2], coordinates[0]);
    const double area = s.x * t.y - s.y * t.x, sign = (area > 0) - (area < 0);
    const Vec3 along_u = vec3_unit(vec3_sub(vec3_scale(a, t.y), vec3_scale(b, s.y)));
    const Vec3 along_v = vec3_unit(vec3_sub(vec3_scale(b, s.x), vec3_scale(a, t.x)));
    for (int k = 0; k < 3; k++) {
        const double chord =
            vec3_length(vec3_sub(vec3_unit(vec3_sub(points[(k + 1) % 3], points[k])),
                                 vec3_unit(vec3_sub(points[(k + 2) % 3], points[k]))));
        Gradients *sum = &sums[mesh->corner[k][triangle]];
        sum->along_u = vec3_add(sum->along_u, vec3_scale(along_u, sign * chord));
        sum->along_v = vec3_add(sum->along_v, vec3_scale(along_v, sign * chord));
    }
}

bool mesh_generate_tangents(Mesh *mesh, float *const uv[2], const Affine *uv_map, Error *error) {
    assert(mesh->tangent[0] && uv[0]);
    Gradients *sums = memory_new(mesh->vertex_count, sizeof *sums, error);
    if (!sums)
        return false;
    for (int i = 0; i < mesh->triangle_count; i++)
        add_triangle(mesh, uv, uv_map, i, sums);
    for (int i = 0; i < mesh->vertex_count; i++) {
        const Vec3 normal = mesh_vector(mesh->normal, i);
        Vec3 bitangent = vec3_cross(normal, sums[i].along_u);
        if (!(vec3_dot(bitangent, bitangent) > 0)) // the uvs give no direction, so any will do
            bitangent =
                vec3_cross(normal, fabs(normal.x) < 0.5 ? (Vec3){1, 0, 0} : (Vec3){0, 0, 1});
        mesh_set_tangent(mesh, i, vec3_cross(bitangent, normal),
                         vec3_dot(bitangent, sums[i].along_v) < 0);
    }
    free(sums);
    return true;
}

// Tangents come last in the block of attributes.
bool mesh_add_tangents(Mesh *mesh, Error *error) {
    assert(!mesh->tangent[0]);
    const Mesh old = *mesh;
    const unsigned extras = (old.color[0] ? MESH_COLORS : 0) | (old.uv2[0] ? MESH_UV2 : 0);
    if (!mesh_allocate_vertices(mesh, old.vertex_count, extras | MESH_TANGENTS, error))
        return false;
    memcpy(mesh->position[0], old.position[0],
           (mesh->tangent[0] - mesh->position[0]) * sizeof(float));
    free(old.position[0]);
    if (!mesh_generate_tangents(mesh, mesh->uv, &AFFINE_IDENTITY, error))
        return false;
    mesh_finish(mesh);
    return true;
}
