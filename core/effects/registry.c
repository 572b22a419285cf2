#include "core/effects/registry.h"

#include <assert.h>
#include <stdlib.h>
#include <strings.h>

#include "core/simd/isa.h"

#define LISTED(name) ISA_DECLARE(const EffectType, name##_effect);
#include "core/effects/effects.def"
#undef LISTED

enum {
#define LISTED(name) INDEX_OF_##name,
#include "core/effects/effects.def"
#undef LISTED
    BUILT_IN_COUNT
};

bool effect_registry_add(EffectRegistry *registry, const EffectType *type, Error *error) {
    return list_append(&registry->added, type, error);
}

void effect_registry_free(EffectRegistry *registry) {
    free(registry->added.items);
    *registry = (EffectRegistry){0};
}

int effect_count(const EffectRegistry *registry) {
    return BUILT_IN_COUNT + (registry ? (int)registry->added.count : 0);
}

const EffectType *effect_at(const EffectRegistry *registry, int index) {
    assert(index >= 0 && index < effect_count(registry));
    switch (index) {
#define LISTED(name)                                                                               \
    case INDEX_OF_##name:                                                                          \
        return ISA_SELECT(name##_effect);
#include "core/effects/effects.def"
#undef LISTED
    default:
        return registry ? registry->added.items[index - BUILT_IN_COUNT] : NULL;
    }
}

const EffectType *effect_named(const EffectRegistry *registry, const char *name) {
    for (int i = 0; i < effect_count(registry); i++)
        if (strcasecmp(effect_at(registry, i)->name, name) == 0)
            return effect_at(registry, i);
    return NULL;
}
