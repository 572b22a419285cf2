// A pipeline is what an effect gives the renderer: a vertex function, a fragment function, the
// varyings between them, fixed-function state, and a list of what they use.
#pragma once

#include "core/pipeline/capture.h"
#include "core/pipeline/context.h"
#include "core/pipeline/state.h"

// One vector of vertices, and of fragments: see fragments.h.
typedef struct Vertices Vertices;
typedef struct Fragments Fragments;

// Each takes a batch of vectors, and what the pipeline's `prepare` returned. No lane's result may
// depend on any other lane, except through differences within a fragment's quad.
typedef void VertexFunction(const void *uniforms, Vertices *vertices, int count);
typedef void FragmentFunction(const void *uniforms, Fragments *fragments, int count);

enum { MAX_VARYINGS = 64, MAX_LIGHTS = 16 };

// The fields of Fragments that a fragment function reads. The others are not computed. A picture
// (a background, a post effect or a buffer) has only the PICTURE_INPUTS.
typedef enum {
    INPUT_DIFFUSE = 1 << 0,
    INPUT_NORMAL = 1 << 1,
    INPUT_UV = 1 << 2,
    INPUT_UV2 = 1 << 3,
    INPUT_VERTEX_COLOR = 1 << 4,
    INPUT_TANGENT = 1 << 5,
    INPUT_LOCAL = 1 << 6,
    INPUT_POSITION = 1 << 7,
    INPUT_EYE_DEPTH = 1 << 8,
    INPUT_FACING = 1 << 9,
    INPUT_SCREEN = 1 << 10,
    INPUT_VIEW = 1 << 11,
    INPUT_COVERED = 1 << 12,   // and `needed`
    INPUT_DRAW_DATA = 1 << 20, // for a pass's own stages
    INPUT_LIGHTING = 1 << 16,  // with INPUT_NORMAL: whatever else lighting.h's functions read
    INPUT_FACE_NORMAL = 1 << 17,
    INPUT_PLANE_OFFSET = 1 << 18,
    INPUT_EDGE_ON = 1 << 19,
    INPUT_GAPS = 1 << 21, // the function then fills in Fragments.opacities
    PICTURE_INPUTS = INPUT_SCREEN | INPUT_VIEW | INPUT_COVERED,
} FragmentInput;

typedef enum {
    USES_DERIVATIVES = 1 << 0, // quads must be whole; implied by a parameter with mipmaps
    USES_DISCARD = 1 << 1,     // the fragment function fills in Fragments.kept
    USES_TIME = 1 << 2,        // it changes with time, even if no parameter is animated

    // These ask for the fields of PipelineContext that have their names.
    USES_OBJECT = 1 << 3,
    USES_PLANE = 1 << 4,
    USES_SCENE_DEPTH = 1 << 5,
    USES_SCENE_COLOR = 1 << 6,
    USES_SCENE_NORMALS = 1 << 8,
    USES_EARLIER_COLOR = 1 << 9,

    USES_SRGB_PICTURE = 1 << 7, // a post effect's picture is encoded, in a linear scene too
    USES_ENVIRONMENT = 1 << 10, // Lighting.environment
} PipelineUse;

// Where a vertex function leaves the vertices.
typedef enum {
    VERTICES_IN_PLACE,
    VERTICES_MOVED,   // at Vertices.position, in the mesh's space
    VERTICES_IN_CLIP, // at Vertices.clip
} VertexPlacement;

// A reflection of the scene in the object's plane.
typedef struct {
    double scale; // of the picture's size; 0 for none
    double fade;  // lost for each unit of height above the plane
    double reach; // how far from a pixel its fade is looked up, as a fraction of the screen
} MirrorRequest;

// Water below the object's plane, through which blended objects fade as opaque ones do. At a depth
// d, the share that shows is 1 - alpha * (1 - SURFACE_TRANSMITTANCE * (1 - d / clarity)^3).
typedef struct {
    double clarity; // 0 for none
    double alpha;
} WaterBody;

#define SURFACE_TRANSMITTANCE 0.8f

typedef struct {
    // Works out what is the same for a whole pass, in context->arena, and returns NULL on failure.
    // It may be left out if there is nothing to work out.
    const void *(*prepare)(const void *settings, const PipelineContext *context);

    // Or NULL. A post effect that has one is drawn on a quad whose x, y and uv go from 0 to 1.
    VertexFunction *vertex;
    VertexPlacement placement;
    int varying_count; // of Vertices.varyings, which arrive interpolated in Fragments.varyings

    FragmentFunction *fragment; // NULL for a holdout, which shows the background
    unsigned inputs;            // FragmentInput
    bool shades_vertices;       // `fragment` runs on vertices, whose `position` is in clip space
    bool shades_per_pixel;      // it has no detail that a pixel's samples would tell apart
    bool flips_back_normals;    // a back face has the opposite normal, and is lit by it
    bool ignores_fog;
    bool takes_shadows; // where any lamp casts shadows, it has INPUT_LIGHTING too

    RenderState state;
    bool is_hidden; // no view shows it, though it may cast a shadow
    bool casts_no_shadow;

    unsigned uses;        // PipelineUse
    Capture capture;      // with USES_EARLIER_COLOR
    bool is_mirror;       // mirrors never show it
    MirrorRequest mirror; // needs USES_PLANE
    double shore_width;   // needs USES_PLANE; above 0 for a map of where objects break the plane
    WaterBody water;      // needs USES_PLANE
    unsigned buffers_read, buffers_mipmapped; // bit i is PipelineContext.buffers[i]
} Pipeline;
