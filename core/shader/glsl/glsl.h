// A user's GLSL: which of the three forms it has, and what it and our prelude declare.
#pragma once

#include "core/shader/text/declarations.h"

typedef enum {
    GLSL_SURFACE,   // surface, vertex or both
    GLSL_SHADERTOY, // mainImage
    GLSL_MAIN,      // main, as in glslViewer
} GlslForm;

enum { SHADERTOY_CHANNELS = 4 };
extern const char *const shadertoy_channel_names[SHADERTOY_CHANNELS];

// Fill in the first three fields, and call glsl_analyse.
typedef struct {
    const char *name;       // for messages that have no line
    Source source;          // the user's text
    unsigned cube_channels; // bit i: iChannel<i> is a cube map; compiling may find more

    GlslForm form;
    bool has_surface, has_vertex;
    Declarations declarations;

    Source prelude; // our code that goes before the user's
    Declarations offered;
} Glsl;

// The first step of glsl_analyse. Code with nothing to run has GLSL_SURFACE and neither function.
bool glsl_find_form(Glsl *glsl, Error *error);

// Runs no tool.
bool glsl_analyse(Glsl *glsl, Error *error);

void glsl_free(Glsl *glsl);
