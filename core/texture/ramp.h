// A ramp is an image that varies along one axis only, as gradients and foam profiles do. A look-up
// in it needs just two texels, so it also gets a table of each texel together with the next.
#pragma once

#include "core/texture/texture.h"

enum { RAMP_PADDING = 16 }; // entries before and after the table, for lanes_look_up

typedef struct Ramp {
    bool along_v;
    int starts[TEXTURE_MAX_LEVELS], channel_stride;
    int32_t pairs[]; // the first texel in the low half, counting from the border's
} Ramp;

static inline const int32_t *ramp_pairs(const Ramp *ramp, int level, int channel) {
    return ramp->pairs + channel * ramp->channel_stride + ramp->starts[level];
}

// Sets texture->ramp for a 16-bit texture's present texels, to NULL if it is no ramp. The table
// only saves time, so it is also left out if there is no memory for it.
void texture_find_ramp(Texture *texture);
