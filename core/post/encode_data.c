// The AOVs that hold data, as the values from 0 to 1 that a picture stores.
#include "core/post/tone_map.h"
#include "core/simd/lanes.h"

static void encode_depth(const ToneMap *map, Colors *colors, int count) {
    const float near = map->near, span = map->far - near;
    for (int i = 0; i < count; i++) {
        Floats *channel = colors[i].channel;
        channel[0] = channel[1] = channel[2] = (channel[0] - near) / span;
    }
}

// With alpha, the background has not counted toward the mean.
static void encode_normal(const ToneMap *map, Colors *colors, int count) {
    for (int i = 0; i < count; i++) {
        Floats *channel = colors[i].channel;
        const Floats coverage =
            map->format.has_alpha ? lanes_max(channel[3], splat(1e-9f)) : splat(1);
        UNROLLED for (int c = 0; c < 3; c++) {
            channel[c] = channel[c] / coverage * 0.5f + 0.5f;
        }
    }
}

static void encode_id(Colors *colors, int count) {
    for (int i = 0; i < count; i++) {
        Floats *channel = colors[i].channel;
        const Ints id = round_to_ints(lanes_clamp(channel[0], 0, 0xffffff));
        UNROLLED for (int c = 0; c < 3; c++) {
            channel[c] = to_floats(id >> (16 - 8 * c) & 0xff) / 255;
        }
    }
}

static void encode_motion(const ToneMap *map, Colors *colors, int count) {
    const float width = map->format.width, height = map->format.height;
    for (int i = 0; i < count; i++) {
        Floats *channel = colors[i].channel;
        channel[0] = 0.5f + channel[0] / width;
        channel[1] = 0.5f + channel[1] / height;
        channel[2] = splat(0);
    }
}

void LANES_NAME(encode_data)(const ToneMap *map, Colors *colors, int count) {
    if (map->aov == AOV_DEPTH)
        encode_depth(map, colors, count);
    else if (map->aov == AOV_NORMAL)
        encode_normal(map, colors, count);
    else if (map->aov == AOV_ID)
        encode_id(colors, count);
    else
        encode_motion(map, colors, count);
}
