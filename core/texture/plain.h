// Textures of one colour.
#pragma once

#include "core/texture/texture.h"

enum { PLAIN_TEXELS = 3 * 3 }; // one, and its border

// Gives the texture one level, in `texels`. It keeps its wrap and filter. The colour's components
// are from 0 to 1.
void texture_set_plain(Texture *texture, Color color, bool decode_srgb, Texel texels[PLAIN_TEXELS]);
