// A pass's geometry: projected vertices, and for each band the triangles that may touch it.
#pragma once

#include <stdatomic.h>

#include "core/mesh/mesh.h"
#include "core/raster/pipeline_key.h"
#include "core/raster/view.h"

// Vertices and triangles are stored in slots of 16 bytes, which vectors load and transpose.
typedef struct {
    int32_t words[4];
} Slot;

// A slot of its own, one for each group of varyings, and one for a position that was computed.
typedef struct {
    int32_t x, y; // subpixels; these and the depth mean nothing unless `outside` is 0
    float depth;
    int32_t outside; // bit i: the vertex is behind the view's guarded plane i
    float varyings[];
} Vertex;

typedef enum { FRONT_FACES = 1, BACK_FACES = 2 } Faces;

// What a draw's part in occlusion culling may be.
typedef enum {
    OCCLUSION_NONE,
    OCCLUSION_HIDDEN, // it changes nothing where it fails the usual depth test
    OCCLUSION_HIDES,  // that, and nothing that is farther leaves a trace where it is drawn
} Occlusion;

// One mesh, drawn with one pipeline.
typedef struct {
    const Mesh *mesh;
    const Affine *to_world;
    PipelineKey key;
    uint8_t faces;           // the Faces that are drawn
    bool computed_positions; // not the mesh's: other ones in its space, or with KEY_CLIP_SPACE xyzw
    uint8_t occlusion;       // an Occlusion
    int32_t object;          // its owner's number for it

    // Set while the geometry is built. If only some groups of MESH_PADDING vertices are made,
    // `group_slots` has the first slot of each of those. Otherwise it is NULL.
    int32_t first_slot;
    int32_t *group_slots;
} Draw;

static inline int draw_vertex_slots(const Draw *draw) {
    return 1 + key_groups(draw->key) + draw->computed_positions;
}

static inline int32_t draw_vertex_slot(const Draw *draw, unsigned vertex) {
    return draw->group_slots ? draw->group_slots[vertex / MESH_PADDING] +
                                   (int)(vertex % MESH_PADDING) * draw_vertex_slots(draw)
                             : draw->first_slot + (int)vertex * draw_vertex_slots(draw);
}

static inline float *vertex_computed_position(Vertex *vertex, PipelineKey key) {
    return vertex->varyings + key_groups(key) * VARYING_GROUP;
}

// Slots are numbered below this bit, which a back face has in its first corner if KEY_FACING asks.
enum { BACK_FACE_BIT = 1 << 30 };

typedef struct {
    int32_t corners[3]; // the vertices' slots, clockwise on the screen
    PipelineKey key;
} BinnedTriangle;

typedef LIST(BinnedTriangle) Bin;

// The triangles are cut into jobs that threads bin on their own. A band reads its bin of each job
// in turn, which gives back the order of drawing.
enum { MAX_BIN_JOBS = 64 };

// All zeros is an empty one. Its memory is reused from frame to frame.
typedef struct {
    View view;
    LIST(Slot) vertices;      // the draws' vertices, then room for those that clipping makes
    atomic_size_t slots_used; // may pass the capacity, and binning must then be repeated
    int job_count, band_count;
    LIST(Bin) bins; // [job][band]
} BinnedGeometry;

static inline Vertex *geometry_vertex(const BinnedGeometry *geometry, size_t slot) {
    assert(slot < geometry->vertices.capacity);
    return (Vertex *)&geometry->vertices.items[slot];
}
