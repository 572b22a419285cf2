// Effects as a scene gives them: in place, by name or by file, each perhaps extending another.
#pragma once

#include "core/loader/builder.h"

typedef struct {
    const EffectType *type;
    Builder builder; // of the type's settings
    const char *place;
    int depth; // how many others it extends
} Effect;

// Makes the scene's `effects` known by name, and reads them all.
bool effects_read_named(Loader *loader, const Node *effects);

// The camera's or an object's effect. An object without one has lambert, and the camera has NULL.
bool effect_read_camera(Loader *loader, const Node *node, const Effect **effect);
const Effect *effect_read_object(Loader *loader, const Node *node);
