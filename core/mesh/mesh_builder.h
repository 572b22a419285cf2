// How every mesh is made: allocate it, fill in its arrays, then finish it.
#pragma once

#include "core/mesh/mesh.h"

// The mesh starts as all zeros. The new arrays are uninitialised.
bool mesh_allocate_triangles(Mesh *mesh, int count, Error *error);

// Every mesh has positions, normals and uvs. `extras` is a set of these:
enum { MESH_COLORS = 1, MESH_UV2 = 2, MESH_TANGENTS = 4 };
bool mesh_allocate_vertices(Mesh *mesh, int count, unsigned extras, Error *error);

// `normal` is finite and may have any length; zero is taken for straight up.
static inline Vec3 unit_or_up(Vec3 normal) {
    return vec3_dot(normal, normal) > 0 ? vec3_unit(normal) : (Vec3){0, 1, 0};
}

static inline void mesh_set_vertex(Mesh *mesh, int vertex, Vec3 position, Vec3 unit_normal,
                                   Vec2 uv) {
    // Adding 0 turns -0 into 0, so that equal values have equal bits.
    mesh->position[0][vertex] = (float)position.x + 0.0f;
    mesh->position[1][vertex] = (float)position.y + 0.0f;
    mesh->position[2][vertex] = (float)position.z + 0.0f;
    mesh->normal[0][vertex] = (float)unit_normal.x + 0.0f;
    mesh->normal[1][vertex] = (float)unit_normal.y + 0.0f;
    mesh->normal[2][vertex] = (float)unit_normal.z + 0.0f;
    mesh->uv[0][vertex] = (float)uv.x;
    mesh->uv[1][vertex] = (float)uv.y;
}

// `tangent` is finite and not zero. `flipped` makes the bitangent -cross(normal, tangent).
static inline void mesh_set_tangent(Mesh *mesh, int vertex, Vec3 tangent, bool flipped) {
    const Vec3 unit = vec3_unit(tangent);
    mesh->tangent[0][vertex] = (float)unit.x;
    mesh->tangent[1][vertex] = (float)unit.y;
    mesh->tangent[2][vertex] = (float)unit.z;
    mesh->tangent[3][vertex] = flipped ? -1 : 1;
}

static inline Vec3 mesh_vector(float *const attribute[3], int vertex) {
    return (Vec3){attribute[0][vertex], attribute[1][vertex], attribute[2][vertex]};
}

// Points out of the front of the triangle, and is twice as long as its area.
static inline Vec3 triangle_normal(Vec3 a, Vec3 b, Vec3 c) {
    return vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
}

// Gives tangents to a finished mesh that has none.
bool mesh_add_tangents(Mesh *mesh, Error *error);

// Sets the tangents from the positions, the normals and the coordinates `uv_map` * (u, v, 0).
bool mesh_generate_tangents(Mesh *mesh, float *const uv[2], const Affine *uv_map, Error *error);

// Pads the arrays and works out `bounds`, `clusters`, `faceted`, `flat` and `plane`.
void mesh_finish(Mesh *mesh);
