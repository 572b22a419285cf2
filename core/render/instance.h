// An instance is one of a material's pipelines as one frame draws it: at that time, on one kind of
// mesh and with one way of blending.
#pragma once

#include "core/scene/scene.h"

typedef struct {
    const Material *material;
    double time;
    const void *settings; // at that time
    PipelineTarget target;
    Pipeline pipeline;
    bool faceted; // its meshes are

    bool ignores_overlay;
    bool is_overlay; // it is prepared without light, which leaves its glow

    const Affine *object; // with USES_OBJECT

    // With USES_PLANE, of the objects that wear it.
    Plane plane;
    Box bounds;
    bool flat;
    bool visible; // to the camera, or perhaps in a mirror
    int earlier;  // the instance before it that differs only in its plane, or -1

    PassInputs inputs; // what earlier passes have drawn for it
} Instance;

// `blend` is the object's, or what the role stands for.
Instance instance_describe(const Material *material, double time, const void *settings,
                           PipelineTarget target, Blend blend);

static inline bool instance_is_animated(const Instance *instance) {
    const Pipeline *pipeline = &instance->pipeline;
    return instance->material->animation || pipeline->uses & USES_TIME || pipeline->buffers_read;
}

// Whether what it covers may be different at another time, though its object stands still.
static inline bool instance_changes_shape(const Instance *instance) {
    const Pipeline *pipeline = &instance->pipeline;
    return pipeline->placement != VERTICES_IN_PLACE ||
           (pipeline->uses & USES_DISCARD && instance_is_animated(instance));
}

// Whether it is part of the opaque scene, cut-outs included.
static inline bool instance_has_flat_faces(const Instance *instance) {
    return instance->faceted && !instance->pipeline.vertex;
}

static inline bool instance_is_opaque(const Instance *instance) {
    const RenderState *state = &instance->pipeline.state;
    return state->queue <= QUEUE_LAST_OPAQUE && !state->keeps_depth;
}

static inline bool shows_in_mirrors(const SceneObject *object, const Instance *instance) {
    return object->reflect && !instance->pipeline.is_mirror;
}
