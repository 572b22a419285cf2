// The effects that can be named: the built-in ones, compiled for the instruction set in use, and
// then those that were added at run time.
#pragma once

#include "core/effects/effect.h"

// All zeros, or a NULL pointer, holds the built-in effects alone.
typedef struct EffectRegistry {
    LIST(const EffectType *) added;
} EffectRegistry;

// The type must outlive the registry.
bool effect_registry_add(EffectRegistry *registry, const EffectType *type, Error *error);
void effect_registry_free(EffectRegistry *registry);

int effect_count(const EffectRegistry *registry);
const EffectType *effect_at(const EffectRegistry *registry, int index);

// The first with this name, in any letter case, or NULL.
const EffectType *effect_named(const EffectRegistry *registry, const char *name);
