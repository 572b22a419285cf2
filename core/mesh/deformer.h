// The data with which a mesh is morphed and skinned.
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
