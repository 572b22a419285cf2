// Morphing and then skinning a mesh, on lanes.
//
//     Mesh posed = deformed_mesh(mesh, memory);
//     for each range below deform_range_count(mesh), on any thread:
//         bounds[range] = mesh_deform(mesh, deformer, &deformation, range, &posed);
//     posed.bounds = the union of those;
#pragma once

#include "core/mesh/deformer.h"

// A copy of `mesh` whose positions, normals and tangents are in `memory`, and not yet set. It is
// never flat, and is not freed. `memory` has deformed_mesh_size bytes and starts on a cache line.
size_t deformed_mesh_size(const Mesh *mesh); // a multiple of CACHE_LINE
Mesh deformed_mesh(const Mesh *mesh, void *memory);

enum { DEFORM_RANGE = 3 * 1024 }; // vertices: whole blocks, and whole flat-shaded triangles

static inline int deform_range_count(const Mesh *mesh) {
    return divide_up(mesh->vertex_count, DEFORM_RANGE);
}

// Sets one range of the vertices of `posed`, and returns their exact bounds.
Box mesh_deform(const Mesh *mesh, const Deformer *deformer, const Deformation *deformation,
                int range, const Mesh *posed);
