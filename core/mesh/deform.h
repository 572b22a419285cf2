// Morphing and then skinning a mesh, on lanes.
//
//     Mesh posed = deformed_mesh(mesh, memory);
//     for each range below deform_range_count(mesh), on any thread:
//         bounds[range] = mesh_deform(mesh, deformer, &deformation, range, &posed);
//     posed.bounds = the union of those;
#pragma once

#include "core/mesh/mesh.h"

// A block is MESH_PADDING vertices. It lists only the joints and targets that move it, each with a
// value for every vertex, so that the kernel loads vectors and never gathers.
typedef struct {
    int32_t *first;   // block b has the entries from first[b] up to first[b + 1]; NULL for none
    int32_t *sources; // each entry's joint or target, rising within a block
    float *values;    // each entry's rows of MESH_PADDING floats
} BlockTable;

// How a mesh's vertices follow joints and morph targets.
typedef struct {
    int joint_count;  // at least 1: without a skin, all vertices follow joint 0
    int target_count; // may be 0
    BlockTable skin;  // an entry is one row of weights; a vertex's add up to 1
    BlockTable morph; // an entry is `morph_rows` rows of offsets
    int morph_rows;   // 3 for positions, 6 with normals, 9 with tangents too
    bool flat_shaded; // triangle i has the vertices from 3 i on, which are given its normal
} Deformer;

typedef struct {
    float column[4][3]; // the images of x, y, z and the origin
} JointMatrix;

// A deformer's inputs at one time.
typedef struct {
    const JointMatrix *joints;
    const float *weights; // of the morph targets
} Deformation;

static inline size_t deformation_size(const Deformer *deformer) {
    return deformer->joint_count * sizeof(JointMatrix) + deformer->target_count * sizeof(float);
}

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
