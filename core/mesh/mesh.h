// Triangle meshes, in the scene's left-handed space with clockwise fronts.
#pragma once

#include "core/texture/texture.h"

// Each attribute is an array of its own, so that vertices load straight into lanes. Every array,
// the corners too, is padded to a multiple of MESH_PADDING by repeating its last entry.
enum { MESH_PADDING = 16 };

// Consecutive triangles are bounded, and culled, in clusters of this many.
enum { CLUSTER_TRIANGLES = 8 * MESH_PADDING };

typedef struct {
    float min[3], max[3];
} ClusterBounds;

typedef struct {
    int vertex_count, triangle_count; // at least 3 and 1
    float *position[3];               // finite, and within LIMIT_NUMBER
    float *normal[3];                 // of length 1
    float *uv[2];                     // zeros where the source has none
    float *uv2[2];                    // a second set, or NULL
    float *tangent[4];                // or NULL; the bitangent, along +v, is cross(normal, xyz) * w
    float *color[4];                  // NULL without vertex colours; sRGB-encoded, alpha straight
    int32_t *corner[3];               // triangle i joins the vertices corner[0..2][i]
    Box bounds;
    ClusterBounds *clusters; // NULL if the positions have been deformed
    bool faceted;            // the three normals of each triangle are equal, bit for bit
    bool flat;               // all vertices lie in `plane`, whose normal faces the front
    Plane plane;
} Mesh;

// How many groups of MESH_PADDING hold `count` vertices or triangles.
static inline int mesh_groups(int count) {
    return divide_up(count, MESH_PADDING);
}

static inline int mesh_cluster_count(const Mesh *mesh) {
    return divide_up(mesh->triangle_count, CLUSTER_TRIANGLES);
}

// The length of an array of `count` entries, with its padding.
static inline size_t mesh_padded(int count) {
    return (size_t)mesh_groups(count) * MESH_PADDING;
}

// All zeros is safe to free.
void mesh_free(Mesh *mesh);
