// A program's #pragma lines. As in Unity, they count even within an #if.
#pragma once

#include "core/shader/text/source.h"

typedef enum {
    SURFACE_OPAQUE,
    SURFACE_ALPHA_AUTO, // premultiplied for the standard models, and else faded
    SURFACE_ALPHA_FADE,
    SURFACE_ALPHA_PREMULTIPLIED,
    SURFACE_DECAL_BLEND,
    SURFACE_DECAL_ADD,
} SurfaceAlpha;

// Each name is NULL if it is not given.
typedef struct {
    const char *function, *lighting, *vertex, *final_color, *alpha_test;
    SurfaceAlpha alpha;
    bool adds_shadow, keeps_alpha, half_as_view, no_ambient, no_fog, no_shadow;
    bool places_in_clip; // no option, but the same arithmetic as the programs of other passes have
} SurfaceOptions;

// One multi_compile or shader_feature line. At most one of its words is defined.
typedef struct {
    const char **words;    // ends with NULL
    const char *otherwise; // the word that is defined if none is chosen, or NULL
} KeywordSet;

// All zeros is an empty one.
typedef struct {
    const char *vertex, *fragment;
    SurfaceOptions surface;
    const SourceLine *vertex_line, *fragment_line; // the second is also that of #pragma surface
    LIST(KeywordSet) keyword_sets;
    int target; // ten times the shader model, or 0
    bool has_fog;
} Pragmas;

// Takes any line of code. It fails for a stage that cannot be drawn. Words are kept in the arena.
bool pragmas_read_line(Pragmas *pragmas, const SourceLine *line, Arena *arena, Error *error);
void pragmas_free(Pragmas *pragmas);
