// A struct while it is being read: its fields as written, and what plain fields cannot hold.
#pragma once

#include "core/loader/json.h"

typedef struct {
    Track track;
    const Param *param;
    const cJSON *json; // what it was read from
    const char *place;
    double cycle; // this much more is the same value; 0 if no amount is
} Animated;

// There is one for every 8 bytes of the struct, so a field's offset leads to its slot.
typedef struct {
    const Animated *animated;
    const struct TextureChoice *texture;
    bool given; // the scene chose this number, colour or picture; it is not the default
} Slot;

typedef struct {
    char *fields;
    Slot *slots;
} Builder;

// The part that begins at `offset`.
static inline Builder builder_at(Builder draft, size_t offset) {
    return (Builder){draft.fields + offset, draft.slots + offset / sizeof(double)};
}

// A draft in scratch memory that holds the table's defaults, or else a copy of `original`.
bool builder_create(Loader *loader, const ParamTable *table, const Builder *original,
                    Builder *draft);

// Back to the defaults.
bool builder_reset(Loader *loader, const ParamTable *table, Builder draft);

void builder_copy(Builder to, Builder from, size_t size);

// Adds all that can decide a pixel. Text, paths and PARAM_JSON rows are left out.
void builder_digest(Digest *digest, const ParamTable *table, Builder draft);

// The table's colours, in sections too, from sRGB to the scene's colour space.
void builder_decode_colors(const Loader *loader, const ParamTable *table, void *fields);

// Makes the Animation of a draft's first `size` bytes, or NULL if they have none, and sets `fields`
// to their values at the scene's start. This checks that tracks stay in range, and closes an exact
// loop. `effect` is the effect whose settings these are, if any.
bool builder_animate(Loader *loader, Builder draft, size_t size, const EffectType *effect,
                     void *fields, const Animation **animation);
