// Draws what a planar mirror shows, into a texture for its effect.
#pragma once

#include "core/render/pass.h"

// All zeros is an empty one.
typedef struct {
    Reflection reflection;
    uint8_t *faded_squares; // for each square of the texture, whether any fade in it is above 0
    atomic_bool saturated;  // some colour reached the top of the range

    int64_t drawn_at; // the snapshot's number, and the shader and needs that it was drawn for
    int32_t drawn_style;
    MirrorNeeds drawn_needs;
} Mirror;

// Whether the camera can see a reflection in the shader's objects.
bool mirror_is_seen(const Snapshot *snapshot, const Shader *shader);

// The shaders of what it shows must have been prepared.
bool mirror_draw(Mirror *mirror, const Snapshot *snapshot, const Shader *shader, PassMemory *memory,
                 Error *error);
void mirror_free(Mirror *mirror);
