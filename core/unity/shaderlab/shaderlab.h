// A .shader file as it is written. What sonarfx cannot draw is recorded, not refused, since it may
// lie in a SubShader or a Pass that is never used.
#pragma once

#include "core/base/memory.h"

enum { LAB_MAX_PROPERTIES = 1024, LAB_MAX_PASSES = 64, LAB_MAX_CHOICES = 9 };

// ---- Properties

typedef enum {
    LAB_NUMBER,
    LAB_COLOR,
    LAB_VECTOR,
    LAB_TEXTURE,
    LAB_CUBE,
    LAB_OTHER_TEXTURE, // a volume or an array
} LabType;

// How Unity's inspector turns a number into keywords.
typedef enum { DRAWER_NONE, DRAWER_TOGGLE, DRAWER_TOGGLE_OFF, DRAWER_KEYWORD_ENUM } LabDrawer;

typedef struct LabProperty {
    const char *name, *label;
    int line;
    LabType type;
    double value[4];
    const char *picture; // a texture's default, such as "white"
    bool has_range;
    double range[2];
    bool is_hdr, is_gamma, is_normal_map;
    LabDrawer drawer;
    const char *choices[LAB_MAX_CHOICES]; // the drawer's arguments
    int choice_count;
    struct LabProperty *next;
} LabProperty;

// ---- Render state

typedef enum {
    LAB_CULL,
    LAB_Z_WRITE,
    LAB_Z_TEST,
    LAB_SOURCE,
    LAB_TARGET,
    LAB_SOURCE_ALPHA,
    LAB_TARGET_ALPHA,
    LAB_BLEND_OP,
    LAB_BLEND_OP_ALPHA,
    LAB_COLOR_MASK,
    LAB_OFFSET_FACTOR,
    LAB_OFFSET_UNITS,
    LAB_STENCIL_REF,
    LAB_STENCIL_READ_MASK,
    LAB_STENCIL_WRITE_MASK,
    LAB_STENCIL_COMP,
    LAB_STENCIL_PASS,
    LAB_STENCIL_FAIL,
    LAB_STENCIL_Z_FAIL,
    LAB_ALPHA_TO_MASK,
    LAB_CONSERVATIVE,
    LAB_Z_CLIP,
    LAB_SETTING_COUNT,
} LabSetting;

// A word is stored as its number in the matching enum of UnityEngine.Rendering, which is also how a
// property gives it.
typedef struct {
    int line; // 0 if it is not set
    double number;
    const char *property; // in place of the number, or NULL
} LabValue;

// A thing that cannot be drawn.
typedef struct {
    const char *what; // NULL for none
    int line;
} LabRefusal;

// What a block says, with what it inherits from those around it. A tag that is not given is NULL.
typedef struct {
    LabValue values[LAB_SETTING_COUNT];
    const char *queue, *light_mode, *render_pipeline, *preview_type, *no_shadow_casting;
    int tags_line;
    LabRefusal refusal;
} LabState;

// ---- Passes

typedef struct LabCode {
    const char *text; // NULL for none
    int line;
    bool is_hlsl; // HLSLPROGRAM or HLSLINCLUDE, as opposed to CG
    struct LabCode *next;
} LabCode;

typedef enum { LAB_PASS, LAB_SURFACE, LAB_GRAB_PASS, LAB_USE_PASS } LabPassKind;

typedef struct LabPass {
    LabPassKind kind;
    int line;
    const char *name;   // or NULL
    const char *target; // a GrabPass's texture, or NULL; what a UsePass names
    LabState state;
    LabCode program;
    struct LabPass *next;
} LabPass;

typedef struct LabSubShader {
    int line;
    LabState state;
    LabPass *passes;
    struct LabSubShader *next;
} LabSubShader;

typedef struct {
    const char *path; // for messages and includes
    const char *name;
    LabProperty *properties;
    LabSubShader *subshaders;
    LabCode *includes;    // each goes before every program of its language
    const char *fallback; // or NULL
    int fallback_line;
} ShaderLab;

// NULL if there is none.
static inline const LabProperty *shaderlab_property(const ShaderLab *lab, const char *name) {
    const LabProperty *property = lab->properties;
    while (property && strcmp(property->name, name) != 0)
        property = property->next;
    return property;
}
