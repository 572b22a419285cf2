// Effects as a scene gives them: in place, by name or by file, each perhaps extending another.
#pragma once

#include "core/loader/effect.h"

// Makes the scene's `effects` known by name, and reads them all.
bool effects_read_named(Loader *loader, const Node *effects);

// The camera's or an object's effect. An object without one has lambert, and the camera has NULL.
bool effect_read_camera(Loader *loader, const Node *node, const Effect **effect);
const Effect *effect_read_object(Loader *loader, const Node *node);

// The background's, or one of post.effects.
const Effect *effect_read_picture(Loader *loader, const Node *node, PipelineRole role);

// One that has no place in a scene yet.
const Effect *effect_read_alone(Loader *loader, const Node *node);

// The effect for one of a model's materials. Parameters alone extend the effect of its object.
const Effect *effect_read_material(Loader *loader, const Node *node, const Effect *of_object);
