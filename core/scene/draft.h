// A struct while it is being read: its fields as written, and what plain fields cannot hold.
#pragma once

#include "core/scene/json.h"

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
} Draft;

// The part that begins at `offset`.
static inline Draft draft_at(Draft draft, size_t offset) {
    return (Draft){draft.fields + offset, draft.slots + offset / sizeof(double)};
}

// A draft in scratch memory that holds the table's defaults, or else a copy of `original`.
bool draft_create(Loader *loader, const ParamTable *table, const Draft *original, Draft *draft);

// Back to the defaults.
bool draft_reset(Loader *loader, const ParamTable *table, Draft draft);

void draft_copy(Draft to, Draft from, size_t size);

// Adds all that can decide a pixel. Text, paths and PARAM_JSON rows are left out.
void draft_digest(Digest *digest, const ParamTable *table, Draft draft);

// The table's colours, in sections too, from sRGB to the scene's colour space.
void draft_decode_colors(const Loader *loader, const ParamTable *table, void *fields);

// Makes the Animation of a draft's first `size` bytes, or NULL if they have none, and sets `fields`
// to their values at the scene's start. This checks that tracks stay in range, and closes an exact
// loop. `effect` is the effect whose settings these are, if any.
bool draft_animate(Loader *loader, Draft draft, size_t size, const EffectType *effect, void *fields,
                   const Animation **animation);
