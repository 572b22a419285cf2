// The light of one time, in single precision, and the stages that light fragments with it. Every
// effect is lit here.
//
// An effect with INPUT_DIFFUSE finds the result in Fragments.diffuse. One that changes the normal,
// or has highlights, asks for INPUT_LIGHTING and calls light_diffusely or light_standard itself.
#pragma once

#include "core/lighting/environment.h"
#include "core/lighting/light.h"
#include "core/lighting/occlusion.h"
#include "core/lighting/shadow.h"
#include "core/pipeline/pipeline.h"
#include "core/simd/isa.h"

typedef struct {
    LightType type;
    float color[3];
    float toward[3];   // of length 1, against the direction of travel
    float position[3]; // less View.origin, like a fragment's
    float inverse_range_squared;
    float cone_scale, cone_offset; // a spot is full where cosine * scale + offset reaches 1
    const Shadow *shadow;          // if not NULL, Fragments.shadows has this lamp's
} Lamp;

// The eye of the pass that is being lit, for which shadows choose their sharpness. An orthographic
// view's is very far behind it.
typedef struct {
    float position[3]; // less View.origin
    float depth;       // of everything before an orthographic eye, and otherwise 1
} Eye;

typedef struct Lighting {
    int count;
    Lamp lamps[MAX_LIGHTS];
    bool has_positions; // some lamp is not directional
    Eye eye;

    // The ambient light: its mean, which is PipelineContext.ambient, and with "sky" its source.
    float ambient[3];
    const Environment *ambient_source;
    const OcclusionMap *occlusion; // if not NULL, Fragments.occlusion has been read from it

    // What surfaces reflect: the background's effect, or else a colour.
    const Environment *environment;
    float surroundings[3];
} Lighting;

// With no shadows, occlusion or environment yet.
Lighting lighting_make(const Light *lights, int count, Color ambient, Color background,
                       Vec3 origin);

// The same lamps and mean ambient, without anything that passes have drawn.
Lighting lighting_of_lamps_only(Lighting lighting);

bool lighting_has_shadows(const Lighting *lighting);

// Whether the light on a surface depends on more than its normal.
static inline bool lighting_is_local(const Lighting *lighting) {
    return lighting->has_positions || lighting->occlusion || lighting_has_shadows(lighting);
}

// The uniforms of these are a Lighting.

// Sets `diffuse` from `normal`, which may have any length; none at all gives no light. It includes
// what the ambient light has more or less than its mean, so the mean plus `diffuse` is all there
// is.
ISA_DECLARE(FragmentFunction, light_diffusely);
ISA_DECLARE(FragmentFunction, light_unit_normals); // the same, where they have a length of 1

// Sets `shadows` from `position`, `eye_depth`, `normal` and `needed`, and on a smooth mesh from
// `face_normal` and `plane_offset`.
ISA_DECLARE(FragmentFunction, find_shadows);
ISA_DECLARE(FragmentFunction, find_shadows_on_flat_faces);

// Sets `occlusion` from `screen` and `eye_depth`.
ISA_DECLARE(FragmentFunction, find_occlusion);

// Sets `plane_offset` at vertices. It has no uniforms.
ISA_DECLARE(FragmentFunction, find_plane_offsets);
