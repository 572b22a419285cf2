// A Unity shader, compiled for one set of keywords and one scene's lights.
#pragma once

#include "core/lighting/light.h"
#include "core/shader/shader.h"
#include "core/unity/draw/wiring.h"
#include "core/unity/hlsl/compile.h"
#include "core/unity/hlsl/surface.h"

enum { UNITY_GEOMETRY_QUEUE = 2000, LIGHT_TYPES = LIGHT_SPOT + 1 };

// What a shader's settings begin with.
typedef struct {
    const void *keywords; // read by the loader, which chooses the shader by them
    int queue;
    int pass; // -1 for all
} UnitySettings;

typedef struct {
    HlslStages stages;
    Wiring wiring;
} Variant;

typedef enum {
    PASS_PROGRAM, // a vertex and a fragment function
    PASS_SURFACE,
    PASS_BARE, // the mesh as it is, with no colour: only depth, the stencil or a shadow
} PassKind;

// Each is one pipeline. So a ForwardAdd pass is here once for each light that it adds.
typedef struct {
    PassKind kind;
    const char *file;
    int line;
    int number; // among its SubShader's passes, or -1
    LabState state;
    SurfaceOptions surface;

    bool is_seen, casts_shadow;
    int added_light; // which of the lights beside the main one it draws, or -1

    // The first is for the main light, and the others by the type of an added one. Those that the
    // scene has no use for are NULL.
    const Variant *variants[1 + LIGHT_TYPES];

    // The GrabPass that it reads: its texture's name, or NULL, and its place among the passes.
    const char *grab_texture;
    int grab_number;
    bool grabs_for_each_object;
} UnityPass;

typedef struct UnityShader {
    ShaderLab lab;
    UnityPass *passes;
    int pass_count;
    int numbered_passes;         // how many its SubShader has
    const char *const *keywords; // all that it declares; ends with NULL
    const char *const *chosen;   // those that are on, whether it declares them or not
    const char *const *notes;    // for the user; ends with NULL
} UnityShader;

// The `index`th of the stages of a pass, or NULL after the last. One may be there twice, or have no
// program.
static inline const Stage *pass_stage(const UnityPass *pass, int index) {
    static const Stage none;
    const Variant *variant = index < 2 * (1 + LIGHT_TYPES) ? pass->variants[index / 2] : NULL;
    return index >= 2 * (1 + LIGHT_TYPES) ? NULL
           : !variant                     ? &none
           : index % 2                    ? &variant->stages.fragment
                                          : &variant->stages.vertex;
}

static inline bool pass_uses(const UnityPass *pass, const char *name) {
    const Stage *stage;
    for (int i = 0; (stage = pass_stage(pass, i)); i++)
        if (stage_uses(stage, name))
            return true;
    return false;
}

// Whether it draws colour with these settings.
static inline bool pass_is_chosen(const UnityPass *pass, const UnitySettings *settings) {
    return pass->is_seen && (settings->pass < 0 || settings->pass == pass->number);
}
