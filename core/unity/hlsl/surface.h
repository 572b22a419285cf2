// Completes a surface shader. Surface.cginc has its two stages, with holes where they depend on the
// user's structs and functions.
#pragma once

#include "core/unity/hlsl/outline.h"
#include "core/unity/hlsl/pragmas.h"

#define SURFACE_VERTEX_ENTRY "sfx_surface_vertex"
#define SURFACE_FRAGMENT_ENTRY "sfx_surface_fragment"

// The standard models are not HLSL: the program leaves a material, which core/lighting lights.
typedef enum { MODEL_OWN_FUNCTION, MODEL_STANDARD, MODEL_STANDARD_SPECULAR } LightingModel;

LightingModel surface_model(const SurfaceOptions *options);

// With SURFACE_ALPHA_AUTO settled.
SurfaceAlpha surface_alpha(const SurfaceOptions *options);

// Adds the macros that tell Surface.cginc the options.
bool surface_define(const SurfaceOptions *options, Listing *listing, Error *error);

// `outline` is that of the user's code, and `frame` the preprocessed Surface.cginc. Appends that to
// `program`, with its holes filled.
bool surface_complete(Outline *outline, const Pragmas *pragmas, TokenSpan frame, Tokens *program);
