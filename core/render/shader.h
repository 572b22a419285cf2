// A shader is an effect as one frame draws it, on one kind of mesh and with one way of blending.
#pragma once

#include "core/effects/needs.h"
#include "core/scene/scene.h"

typedef struct {
    const Material *material;
    const void *settings; // at the frame's time
    const void *prepared;
    EffectNeeds needs;
    Blend blend;
    bool tinted; // by vertex colours
    bool quads;  // it has a mipmapped texture, so all lanes of a quad must share a triangle

    // The kernel runs on the vertices, and its colour is what is interpolated: either the effect
    // asks for that, or the colour is the same all over each triangle.
    bool baked;

    // Normals are interpolated, and lit at each sample. Otherwise the vertices are lit.
    bool smooth;

    int first_varying; // in Fragments.varyings; the style says how many
    int32_t style;

    // Of the objects that wear it, for an effect with `on_plane`.
    Plane plane;
    Box bounds;
    bool flat;
    int earlier; // the shader before it that differs only in its plane, or -1

    bool visible; // if not, no pass draws it
} Shader;

// Whether its triangles must be shaded before later ones are drawn over them.
static inline bool shader_is_layered(const Shader *shader) {
    return shader->blend != BLEND_OPAQUE || shader->needs.discards;
}

static inline bool shows_in_mirrors(const SceneObject *object, const Shader *shader) {
    return object->reflect && !shader->material->type->kernel->is_mirror;
}

// The lamps, in single precision.
typedef struct {
    int count;
    float toward[MAX_LIGHTS][3], color[MAX_LIGHTS][3];
} Lighting;
