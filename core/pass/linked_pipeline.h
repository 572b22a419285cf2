// A pipeline as one pass runs it: prepared, joined with the stages that come before and after its
// fragment function, and with its varyings laid out.
#pragma once

#include "core/pipeline/fields.h"
#include "core/raster/geometry.h"

typedef struct {
    FragmentFunction *run;
    const void *uniforms;
} Stage;

enum { MAX_STAGES = 12 };

typedef struct {
    int count;
    Stage stages[MAX_STAGES];
} StageList;

static inline void stage_list_add(StageList *list, FragmentFunction *run, const void *uniforms) {
    assert(list->count < MAX_STAGES);
    list->stages[list->count++] = (Stage){run, uniforms};
}

static inline void stage_list_run(const StageList *list, Fragments *fragments, int count) {
    for (int i = 0; i < list->count; i++)
        list->stages[i].run(list->stages[i].uniforms, fragments, count);
}

typedef struct {
    VertexFunction *function; // or NULL
    const void *uniforms;
    VertexPlacement placement;
    bool decodes_colors; // the mesh's, from sRGB
} VertexProgram;

// Fills in the vertices' Fragments.draw_data, for what differs between the draws of one pipeline.
struct DrawBatch;
typedef void DrawFunction(const void *uniforms, const struct DrawBatch *batch,
                          Fragments *fragments);

typedef struct {
    DrawFunction *run; // NULL without INPUT_DRAW_DATA
    const void *uniforms;
} DrawStage;

typedef struct {
    PipelineKey key;
    RenderState state;
    bool derivatives; // all lanes of a quad must share a triangle
    bool discards;
    bool shades_per_pixel, flips_back_normals; // see Pipeline

    // The vertex program's results become Fragments with the fields `vertex_inputs`. Stages that
    // give the same all over a triangle, or that ask to, run there. Then `varying_fields` are
    // interpolated, `fragment_inputs` are worked out, and the other stages run.
    VertexProgram vertex;
    DrawStage draw_stage;
    unsigned vertex_inputs, fragment_inputs; // FragmentInput
    int varying_count;                       // of the vertex function's own
    bool normalizes;                         // the normals, after the stages on the vertices
    bool vertices_in_world; // their `position` there; otherwise it is in clip space
    StageList per_vertex, per_fragment;
    uint8_t varying_fields[MAX_INTERPOLATED + 1];

    // Stages that run before `per_fragment`, at the pixel's centre even where each sample is
    // shaded. The samples then get the fields `pixel_results`, and need only the first varyings.
    // With INPUT_EDGE_ON they run at a sample where that centre is far from the triangle.
    StageList per_pixel;
    unsigned pixel_inputs;
    int sample_varyings, pixel_result_count;
    uint8_t pixel_results[MAX_LIGHTS + 4];
} LinkedPipeline;

// Whether the depth test can be made while visibility is found, before any shading.
static inline bool tests_depth_early(const RenderState *state) {
    return state->depth_compare == COMPARE_LESS_EQUAL && !state->stencil.enabled;
}

// Whether a fragment that is kept takes the place of the colour and the depth that were there.
static inline bool replaces_samples(const RenderState *state) {
    return !state->keeps_depth && !state->kept_channels && tests_depth_early(state) &&
           (state->blend == BLEND_OPAQUE || state->blend == BLEND_REPLACE);
}

// Whether its triangles must be shaded before later ones are drawn over them.
static inline bool pipeline_is_layered(const LinkedPipeline *pipeline) {
    return pipeline->discards || !replaces_samples(&pipeline->state);
}

typedef struct {
    Occlusion own, allows; // the most for its own draws, and for them and all later ones
} OcclusionRole;

static inline OcclusionRole pipeline_occlusion_role(const LinkedPipeline *pipeline) {
    const RenderState *state = &pipeline->state;
    const bool biased = state->depth_bias != 0 || state->depth_bias_slope != 0;
    return (OcclusionRole){biased               ? OCCLUSION_NONE
                           : pipeline->discards ? OCCLUSION_HIDDEN
                                                : OCCLUSION_HIDES,
                           replaces_samples(state)    ? OCCLUSION_HIDES
                           : tests_depth_early(state) ? OCCLUSION_HIDDEN
                                                      : OCCLUSION_NONE};
}

// Whether each of its triangles has one colour all over, which is in its varyings.
static inline bool pipeline_is_plain(const LinkedPipeline *pipeline) {
    return pipeline->key & KEY_FLAT && pipeline->per_fragment.count == 0;
}
