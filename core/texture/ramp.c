#include "core/texture/ramp.h"

#include <stdlib.h>
#include <string.h>

// Rounding may break the pattern in a smaller level, so each is looked at.
static bool varies_only_along(const TextureLevel *levels, int level_count, bool along_v) {
    for (int i = 0; i < level_count; i++) {
        const TextureLevel *level = &levels[i];
        for (int y = 0; y < level->height; y++) {
            const Texel *row = texture_row(level, y);
            if (memcmp(row, row + (along_v ? 1 : level->stride), level->width * sizeof *row) != 0)
                return false;
        }
    }
    return true;
}

static int pair_count(const TextureLevel *level, bool along_v) {
    return (along_v ? level->height : level->width) + 1;
}

static void fill_level(Ramp *ramp, const TextureLevel *level, int start) {
    const size_t step = ramp->along_v ? level->stride : 1;
    for (int i = 0; i < pair_count(level, ramp->along_v); i++) {
        const Texel *texel = level->texels + i * step;
        for (int c = 0; c < 4; c++)
            ramp->pairs[c * ramp->channel_stride + start + i] =
                (uint16_t)texel->channel[c] + texel[step].channel[c] * 65536;
    }
}

Ramp *ramp_create(const TextureLevel *levels, int level_count) {
    const bool along_v = varies_only_along(levels, level_count, true);
    if (!along_v && !varies_only_along(levels, level_count, false))
        return NULL;
    Ramp header = {.along_v = along_v};
    for (int i = 0; i < level_count; i++) {
        header.starts[i] = RAMP_PADDING + header.channel_stride;
        header.channel_stride += pair_count(&levels[i], along_v);
    }
    Ramp *ramp =
        calloc(1, sizeof *ramp + (4 * header.channel_stride + 2 * RAMP_PADDING) * sizeof(int32_t));
    if (!ramp)
        return NULL;
    *ramp = header;
    for (int i = 0; i < level_count; i++)
        fill_level(ramp, &levels[i], header.starts[i]);
    return ramp;
}
