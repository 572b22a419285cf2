// A picture's geometry: projected vertices, and for each band the triangles that may touch it.
#pragma once

#include <stdatomic.h>

#include "core/mesh/mesh.h"
#include "core/raster/view.h"

// Vertices and triangles are stored in slots of 16 bytes, which vectors load and transpose.
typedef struct {
    int32_t words[4];
} Slot;

// Varyings are the values that are interpolated across a triangle. Only the renderer knows what
// they mean.
enum { MAX_VARYINGS = 9 };

typedef struct {
    int32_t x, y; // subpixels; these and the depth mean nothing unless `outside` is 0
    float depth;
    int32_t outside; // bit i: the vertex is behind the view's guarded plane i
    float varyings[];
} Vertex;

enum { LAYOUT_BITS = 5, LAYOUT_CONSTANT = 16 };

// How many varyings a triangle has, and whether they are the same at all its corners. There are
// only these few, so that the loops over varyings can be compiled for each.
typedef enum {
    LAYOUT_2 = 2,
    LAYOUT_3 = 3,
    LAYOUT_5 = 5,
    LAYOUT_9 = MAX_VARYINGS,
    LAYOUT_3_CONSTANT = LAYOUT_CONSTANT + 3,
    LAYOUT_4_CONSTANT = LAYOUT_CONSTANT + 4,
} Layout;

// The smallest that will do.
static inline Layout layout_for(int varyings, bool constant) {
    if (constant && varyings <= 4)
        return varyings <= 3 ? LAYOUT_3_CONSTANT : LAYOUT_4_CONSTANT;
    return varyings <= 2   ? LAYOUT_2
           : varyings == 3 ? LAYOUT_3
           : varyings <= 5 ? LAYOUT_5
                           : LAYOUT_9;
}

// Expands CALL with the style's layout as a constant.
#define WITH_LAYOUT(style, CALL)                                                                   \
    switch ((style) % (1 << LAYOUT_BITS)) {                                                        \
    case LAYOUT_2:                                                                                 \
        CALL(LAYOUT_2);                                                                            \
        break;                                                                                     \
    case LAYOUT_3:                                                                                 \
        CALL(LAYOUT_3);                                                                            \
        break;                                                                                     \
    case LAYOUT_5:                                                                                 \
        CALL(LAYOUT_5);                                                                            \
        break;                                                                                     \
    case LAYOUT_3_CONSTANT:                                                                        \
        CALL(LAYOUT_3_CONSTANT);                                                                   \
        break;                                                                                     \
    case LAYOUT_4_CONSTANT:                                                                        \
        CALL(LAYOUT_4_CONSTANT);                                                                   \
        break;                                                                                     \
    default:                                                                                       \
        CALL(LAYOUT_9);                                                                            \
    }

// A triangle's style is its layout and who shades it, in one word. A layout is a style too.
static inline int32_t style_make(int shader, Layout layout) {
    return shader << LAYOUT_BITS | (int)layout;
}

static inline int style_shader(int32_t style) {
    return style >> LAYOUT_BITS;
}

static inline int style_varyings(int32_t style) {
    return style & (LAYOUT_CONSTANT - 1);
}

static inline bool style_is_constant(int32_t style) {
    return style & LAYOUT_CONSTANT;
}

static inline int style_vertex_slots(int32_t style) {
    return 1 + divide_up(style_varyings(style), 4);
}

// One object as the rasteriser sees it.
typedef struct {
    const Mesh *mesh;
    const Affine *to_world;
    int32_t style;
    bool two_sided;
    int32_t first_slot; // of its vertices
} Draw;

typedef struct {
    int32_t corners[3]; // the vertices' slots, clockwise on the screen
    int32_t style;
} BinnedTriangle;

typedef LIST(BinnedTriangle) Bin;

// The triangles are cut into shares that threads bin on their own. A band reads its bin of each
// share in turn, which gives back the order of drawing.
enum { MAX_SHARES = 64 };

// All zeros is an empty one. Its memory is reused from frame to frame.
typedef struct {
    View view;
    LIST(Slot) vertices;      // the draws' vertices, then room for those that clipping makes
    atomic_size_t slots_used; // may pass the capacity, and binning must then be repeated
    int share_count, band_count;
    LIST(Bin) bins; // [share][band]
} Geometry;

static inline Vertex *geometry_vertex(const Geometry *geometry, size_t slot) {
    return (Vertex *)&geometry->vertices.items[slot];
}

// Computes the varyings of the vertices from `first` to before `end`, and stores them with
// store_varyings (project.h). Both numbers are multiples of MESH_PADDING.
typedef void VertexShader(const void *context, const Geometry *geometry, const Draw *draw,
                          int first, int end);

// Projects, clips and bins the draws, in their order, for geometry->view.
bool geometry_build(Geometry *geometry, Draw *draws, int count, VertexShader *vertex_shader,
                    const void *context, Error *error);
void geometry_free(Geometry *geometry);
