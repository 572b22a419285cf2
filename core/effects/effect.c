#include "core/effects/effect.h"

#include <strings.h>

#include "core/simd/isa.h"

#define LISTED(name) ISA_DECLARE(const EffectType, name##_effect);
#include "core/effects/effects.def"
#undef LISTED

enum {
#define LISTED(name) INDEX_OF_##name,
#include "core/effects/effects.def"
#undef LISTED
    EFFECT_COUNT
};

int effect_count(void) {
    return EFFECT_COUNT;
}

const EffectType *effect_at(int index) {
    switch (index) {
#define LISTED(name)                                                                               \
    case INDEX_OF_##name:                                                                          \
        return ISA_SELECT(name##_effect);
#include "core/effects/effects.def"
#undef LISTED
    default:
        return NULL;
    }
}

const EffectType *effect_named(const char *name) {
    for (int i = 0; i < EFFECT_COUNT; i++)
        if (strcasecmp(effect_at(i)->name, name) == 0)
            return effect_at(i);
    return NULL;
}
