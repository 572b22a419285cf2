// A ramp is an image that varies along one axis only, as gradients and foam profiles do. A look-up
// in it needs just two texels, so it also gets a table of each texel together with the next.
#pragma once

#include <stdbool.h>

#include "core/texture/texture_level.h"

enum { RAMP_PADDING = 16 }; // entries before and after the table, for lanes_look_up

typedef struct Ramp {
    bool along_v;
    int starts[TEXTURE_MAX_LEVELS], channel_stride;
    int32_t pairs[]; // the first texel in the low half, counting from the border's
} Ramp;

static inline const int32_t *ramp_pairs(const Ramp *ramp, int level, int channel) {
    return ramp->pairs + channel * ramp->channel_stride + ramp->starts[level];
}

// For a 16-bit texture's present texels; the caller frees it. Returns NULL if they are no ramp, and
// also if there is no memory, since the table only saves time.
Ramp *ramp_create(const TextureLevel *levels, int level_count);
