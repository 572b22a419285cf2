#include "core/texture/plain.h"

#include <assert.h>

#include "core/math/exact_math.h"

static int to_16_bits(double value) {
    assert(value >= 0 && value <= 1);
    return (int)(value * UINT16_MAX + 0.5);
}

// A colour is rounded before it is decoded, like one that was read from a 16-bit image.
void texture_set_plain(Texture *texture, Color color, bool decode_srgb,
                       Texel texels[PLAIN_TEXELS]) {
    const double components[] = {color.r, color.g, color.b, color.a};
    for (int c = 0; c < 4; c++) {
        int value = to_16_bits(components[c]);
        if (decode_srgb && c < 3)
            value = to_16_bits(srgb_decode((double)value / UINT16_MAX));
        for (int i = 0; i < PLAIN_TEXELS; i++)
            texels[i].channel[c] = (int16_t)(value - TEXEL_BIAS);
    }
    texture->opaque = texels->channel[3] == INT16_MAX;
    texture->solid = true;
    texture->level_count = 1;
    texture->levels[0] = (TextureLevel){.width = 1, .height = 1, .stride = 3, .texels = texels};
}
