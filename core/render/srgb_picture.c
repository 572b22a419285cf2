#include "core/render/srgb_picture.h"

#include "core/simd/lanes.h"
#include "core/simd/lanes_math.h"
#include "core/texture/texture.h"

LANES_INLINE Floats encode(Floats channels) {
    const Mask is_alpha = ints_equal(LANE_NUMBERS % 4, splat_int(3));
    return lanes_select(is_alpha, channels, lanes_srgb_encode(channels));
}

bool LANES_NAME(encode_picture_row)(void *context, int y, Error *error) {
    (void)error;
    const Texture *picture = context;
    float *row = texture_float_row(picture, 0, y);
    int left = 4 * picture->levels[0].width;
    for (; left >= LANES; left -= LANES, row += LANES)
        store_floats(row, encode(load_floats(row)));
    float rest[LANES] = {0};
    memcpy(rest, row, left * sizeof(float));
    store_floats(rest, encode(load_floats(rest)));
    memcpy(row, rest, left * sizeof(float));
    return true;
}
