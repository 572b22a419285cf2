#include "core/mesh/deform.h"

#include <assert.h>

#include "core/mesh/deform_kernel.h"
#include "core/mesh/mesh_builder.h"

size_t deformed_mesh_size(const Mesh *mesh) {
    return mesh_padded(mesh->vertex_count) * sizeof(float) * (mesh->tangent[0] ? 9 : 6);
}

Mesh deformed_mesh(const Mesh *mesh, void *memory) {
    assert((uintptr_t)memory % CACHE_LINE == 0);
    const size_t length = mesh_padded(mesh->vertex_count);
    float *arrays = memory;
    Mesh posed = *mesh;
    posed.flat = posed.faceted = false;
    posed.clusters = NULL;
    for (int k = 0; k < 3; k++) {
        posed.position[k] = arrays + k * length;
        posed.normal[k] = arrays + (3 + k) * length;
        posed.tangent[k] = mesh->tangent[0] ? arrays + (6 + k) * length : NULL;
    }
    return posed;
}

// A triangle without area keeps the normals that it was given.
static void shade_flat(const Mesh *posed, int first_triangle, int end_triangle) {
    for (int i = first_triangle; i < end_triangle; i++) {
        const Vec3 normal =
            vec3_unit(triangle_normal(mesh_vector(posed->position, posed->corner[0][i]),
                                      mesh_vector(posed->position, posed->corner[1][i]),
                                      mesh_vector(posed->position, posed->corner[2][i])));
        for (int k = 0; k < 3 && vec3_dot(normal, normal) > 0; k++) {
            posed->normal[0][3 * i + k] = (float)normal.x;
            posed->normal[1][3 * i + k] = (float)normal.y;
            posed->normal[2][3 * i + k] = (float)normal.z;
        }
    }
}

Box mesh_deform(const Mesh *mesh, const Deformer *deformer, const Deformation *deformation,
                int range, const Mesh *posed) {
    assert(range >= 0 && range < deform_range_count(mesh));
    assert(!deformer->flat_shaded || mesh->vertex_count == 3 * mesh->triangle_count);
    const int first = range * DEFORM_RANGE, end = int_min(first + DEFORM_RANGE, mesh->vertex_count);
    const Box bounds = ISA_SELECT(deform_blocks)(mesh, deformer, deformation, first / MESH_PADDING,
                                                 divide_up(end, MESH_PADDING), posed);
    if (deformer->flat_shaded)
        shade_flat(posed, first / 3, end / 3);
    return bounds;
}
