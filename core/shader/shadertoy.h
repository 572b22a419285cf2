// Shadertoy's JSON, as its API gives it or as the site exports it.
#pragma once

#include <cJSON.h>

#include "core/os/sources.h"
#include "core/pipeline/context.h"
#include "core/shader/glsl/glsl.h"

typedef struct {
    SourceText code;        // its text is NULL if there is no such pass
    cJSON *channels;        // {"iChannel0": ...}, as a scene in the file's folder would give them
    unsigned cube_channels; // bit i: iChannel<i> is a cube map
    const char *missing[SHADERTOY_CHANNELS]; // the file of a texture that was not found, or NULL
} ShadertoyPass;

// All zeros is an empty one.
typedef struct {
    const char *title; // or NULL
    SourceText common;
    ShadertoyPass image, buffers[MAX_BUFFERS];
} Shadertoy;

// The object that has "renderpass", or NULL if this JSON is not Shadertoy's.
const cJSON *shadertoy_find(const cJSON *json);

// Takes what shadertoy_find gave for the file at `path`. The result refers to the JSON and to the
// arena. Release it with shadertoy_free, after a failure too.
bool shadertoy_read(Shadertoy *toy, const cJSON *shader, const char *path, Arena *arena,
                    Error *error);
void shadertoy_free(Shadertoy *toy);
