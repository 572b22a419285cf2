#include "core/texture/texture.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "core/math/exact_math.h"
#include "core/os/parallel.h"
#include "core/texture/ramp.h"

enum { TEXELS_A_STEP = 64 * 1024, BYTES_A_STEP = 2 << 20 }; // of a parallel loop

typedef int16_t Shorts4 __attribute__((vector_size(8), aligned(2), may_alias));
typedef uint16_t Samples16 __attribute__((vector_size(8), aligned(2), may_alias));
typedef uint8_t Samples8 __attribute__((vector_size(4), aligned(1), may_alias));
typedef int32_t Ints4 __attribute__((vector_size(16)));
typedef float Floats4 __attribute__((vector_size(16)));

static size_t texel_bytes(const Texture *texture) {
    return texture->format == TEXTURE_RGBA_16 ? sizeof(Texel)
                                              : texture_channels(texture) * sizeof(float);
}

// All levels lie in one block, which the first starts. Returns its size in bytes, or 0 on failure.
static size_t allocate_levels(Texture *texture, int width, int height, Error *error) {
    const int border = texture->format == TEXTURE_RGBA_16 ? 2 : 0;
    size_t starts[TEXTURE_MAX_LEVELS] = {0}, used = 0;
    for (bool more = true; more; width = int_max(1, width / 2), height = int_max(1, height / 2)) {
        assert(texture->level_count < TEXTURE_MAX_LEVELS);
        texture->levels[texture->level_count] =
            (TextureLevel){.width = width, .height = height, .stride = width + border};
        starts[texture->level_count++] = used;
        used += (size_t)(width + border) * (height + border) * texel_bytes(texture);
        more = texture->filter == FILTER_TRILINEAR && (width > 1 || height > 1);
    }
    used += sizeof(float[4]); // the sampler reads 16 bytes from any texel on
    char *block = memory_aligned(used, 1, error);
    for (int i = 0; block && i < texture->level_count; i++)
        texture->levels[i].texels = (Texel *)(block + starts[i]);
    return block ? used : 0;
}

typedef struct {
    char *start;
    size_t size;
} Block;

// Most of this is the kernel's work of providing new pages, which threads can share.
static bool clear_step(void *context, int step, Error *error) {
    (void)error;
    const Block *block = context;
    const size_t first = (size_t)step * BYTES_A_STEP, left = block->size - first;
    memset(block->start + first, 0, left < BYTES_A_STEP ? left : BYTES_A_STEP);
    return true;
}

bool texture_reserve(Texture *texture, TextureFormat format, int width, int height,
                     TextureFilter filter, Error *error) {
    if (texture->levels->width == width && texture->levels->height == height &&
        texture->format == format && texture->filter == filter)
        return true;
    texture_free(texture);
    Texture made = {.format = format, .wrap = WRAP_CLAMP, .filter = filter};
    const size_t size = allocate_levels(&made, width, height, error);
    if (size == 0)
        return false;
    *texture = made;
    return parallel_for((int)((size + BYTES_A_STEP - 1) / BYTES_A_STEP), clear_step,
                        &(Block){(char *)made.levels->texels, size}, error);
}

static void find_ramp(Texture *texture) {
    free(texture->ramp);
    texture->ramp = texture->solid ? NULL : ramp_create(texture->levels, texture->level_count);
}

void texture_flip(Texture *texture) {
    for (const TextureLevel *level = texture->levels;
         level < texture->levels + texture->level_count; level++) {
        for (int low = -1, high = level->height; low < high; low++, high--) {
            Texel *a = texture_row(level, low), *b = texture_row(level, high);
            for (int x = -1; x <= level->width; x++) {
                const Texel kept = a[x];
                a[x] = b[x];
                b[x] = kept;
            }
        }
    }
    find_ramp(texture);
}

void texture_free(Texture *texture) {
    for (int i = 0; texture->faces && i < CUBE_FACES; i++)
        texture_free(&texture->faces[i]);
    free(texture->faces);
    free(texture->ramp);
    free(texture->levels[0].texels);
    *texture = (Texture){0};
}

static void fill_border(const TextureLevel *level, TextureWrap wrap) {
    const bool repeat = wrap == WRAP_REPEAT;
    const int right = level->width - 1, top = level->height - 1;
    for (int y = 0; y <= top; y++) {
        Texel *row = texture_row(level, y);
        row[-1] = row[repeat ? right : 0];
        row[right + 1] = row[repeat ? 0 : right];
    }
    const size_t bytes = (level->width + 2) * sizeof(Texel);
    memcpy(texture_row(level, -1) - 1, texture_row(level, repeat ? top : 0) - 1, bytes);
    memcpy(texture_row(level, top + 1) - 1, texture_row(level, repeat ? 0 : top) - 1, bytes);
}

// Fills one level, from the image or from the level before.
typedef struct LevelFill {
    void (*fill_row)(const struct LevelFill *fill, int y);
    const Texture *texture;
    const TextureLevel *level;
    const Image *image;
    const uint16_t *decoded; // the linear value of each stored one, or NULL to keep them
} LevelFill;

static void convert_row(const LevelFill *fill, int y) {
    const ImageFormat format = fill->image->format;
    const uint8_t *source = fill->image->pixels + (format.height - 1 - y) * image_row_bytes(format);
    Shorts4 *row = (Shorts4 *)texture_row(fill->level, y);
    const uint16_t *decoded = fill->decoded;
    for (int x = 0; x < format.width; x++) {
        Samples16 value;
        if (format.depth == 16)
            value = ((const Samples16 *)source)[x];
        else
            value = __builtin_convertvector(((const Samples8 *)source)[x], Samples16) * 257;
        if (decoded)
            value = (Samples16){decoded[value[0]], decoded[value[1]], decoded[value[2]], value[3]};
        row[x] = (Shorts4)(value ^ TEXEL_BIAS);
    }
}

static Ints4 widen(const Texel *texel) {
    return __builtin_convertvector(*(const Shorts4 *)texel, Ints4);
}

static void halve_even_row(const LevelFill *fill, int y) {
    const Texel *below = texture_row(fill->level - 1, 2 * y);
    const Texel *above = texture_row(fill->level - 1, 2 * y + 1);
    Shorts4 *row = (Shorts4 *)texture_row(fill->level, y);
    for (int x = 0; x < fill->level->width; x++, below += 2, above += 2) {
        const Ints4 sum = widen(below) + widen(below + 1) + widen(above) + widen(above + 1);
        row[x] = __builtin_convertvector((sum + 2) >> 2, Shorts4);
    }
}

// The shares that texels 2i, 2i + 1 and 2i + 2 of a line of `size` have in texel i of its half. A
// texel beyond the line's end has none.
static Floats4 box_weights(int size, int i) {
    if (size == 1)
        return (Floats4){1, 0, 0};
    if (size % 2 == 0)
        return (Floats4){0.5f, 0.5f, 0};
    const int half = size / 2;
    return (Floats4){half - i, half, i + 1} / (float)size;
}

static void halve_any_row(const LevelFill *fill, int y) {
    const TextureLevel *source = fill->level - 1;
    const Floats4 up = box_weights(source->height, y);
    Shorts4 *row = (Shorts4 *)texture_row(fill->level, y);
    for (int x = 0; x < fill->level->width; x++) {
        const Floats4 across = box_weights(source->width, x);
        Floats4 sum = {0};
        for (int j = 0; j < 3 && up[j] > 0; j++) {
            const Texel *texels = texture_row(source, 2 * y + j) + 2 * x;
            for (int i = 0; i < 3 && across[i] > 0; i++)
                sum += __builtin_convertvector(widen(texels + i), Floats4) * (up[j] * across[i]);
        }
        const Ints4 rounded = __builtin_convertvector(sum + (TEXEL_BIAS + 0.5f), Ints4);
        row[x] = __builtin_convertvector(rounded - TEXEL_BIAS, Shorts4);
    }
}

static void halve_float_row(const LevelFill *fill, int y) {
    const Texture *texture = fill->texture;
    const TextureLevel *source = fill->level - 1;
    const int level = (int)(fill->level - texture->levels), channels = texture_channels(texture);
    const Floats4 up = box_weights(source->height, y);
    float *row = texture_float_row(texture, level, y);
    for (int x = 0; x < fill->level->width; x++) {
        const Floats4 across = box_weights(source->width, x);
        Floats4 sum = {0}, texel = {0};
        for (int j = 0; j < 3 && up[j] > 0; j++) {
            const float *texels = texture_float_row(texture, level - 1, 2 * y + j);
            for (int i = 0; i < 3 && across[i] > 0; i++) {
                memcpy(&texel, texels + (2 * x + i) * channels, channels * sizeof(float));
                sum += texel * (up[j] * across[i]);
            }
        }
        memcpy(row + x * channels, &sum, channels * sizeof(float));
    }
}

static int rows_a_step(const TextureLevel *level) {
    return divide_up(TEXELS_A_STEP, level->width);
}

static bool fill_rows(void *context, int index, Error *error) {
    (void)error;
    const LevelFill *fill = context;
    const int rows = rows_a_step(fill->level);
    for (int y = index * rows; y < int_min((index + 1) * rows, fill->level->height); y++)
        fill->fill_row(fill, y);
    return true;
}

static bool fill_level(LevelFill *fill, Error *error) {
    return parallel_for(divide_up(fill->level->height, rows_a_step(fill->level)), fill_rows, fill,
                        error);
}

bool texture_update(Texture *texture, Error *error) {
    const bool is_float = texture->format != TEXTURE_RGBA_16;
    for (int i = 0; i < texture->level_count; i++) {
        const TextureLevel *level = &texture->levels[i];
        if (i > 0) {
            const bool odd = level[-1].width % 2 || level[-1].height % 2;
            LevelFill fill = {is_float ? halve_float_row
                              : odd    ? halve_any_row
                                       : halve_even_row,
                              .texture = texture, .level = level};
            if (!fill_level(&fill, error))
                return false;
        }
        if (!is_float)
            fill_border(level, texture->wrap);
    }
    return true;
}

static uint16_t decoded_value(int value) {
    return (uint16_t)(srgb_decode((double)value / UINT16_MAX) * UINT16_MAX + 0.5);
}

// Indexed by a 16-bit value. Only those that the image can hold are filled in, or for a small image
// those that it does hold.
static uint16_t *decoding_table(const Image *image, Error *error) {
    uint16_t *table = memory_aligned(UINT16_MAX + 1, sizeof *table, error);
    const bool is_deep = image->format.depth == 16;
    const size_t samples = image_bytes(image->format) / (is_deep ? 2 : 1);
    const size_t levels = (size_t)1 << image->format.depth;
    for (size_t i = 0; table && i < (samples < levels ? samples : levels); i++) {
        const int stored = samples >= levels ? (int)i
                           : is_deep         ? ((const uint16_t *)image->pixels)[i]
                                             : image->pixels[i];
        const int value = is_deep ? stored : stored * 257;
        table[value] = decoded_value(value);
    }
    return table;
}

static bool is_opaque(const TextureLevel *level) {
    for (size_t i = 0; i < (size_t)level->stride * (level->height + 2); i++)
        if (level->texels[i].channel[3] != INT16_MAX)
            return false;
    return true;
}

bool texture_from_image(Texture *texture, const Image *image, TextureWrap wrap,
                        TextureFilter filter, bool decode_srgb, Error *error) {
    const ImageFormat format = image->format;
    *texture = (Texture){.wrap = wrap, .filter = filter};
    uint16_t *decoded = decode_srgb ? decoding_table(image, error) : NULL;
    const bool ok =
        (decoded || !decode_srgb) && allocate_levels(texture, format.width, format.height, error) &&
        fill_level(&(LevelFill){convert_row, texture, texture->levels, image, decoded}, error) &&
        texture_update(texture, error);
    free(decoded);
    if (!ok) {
        texture_free(texture);
        return false;
    }
    const size_t pixel = image_pixel_bytes(format);
    texture->solid = memcmp(image->pixels, image->pixels + pixel, image_bytes(format) - pixel) == 0;
    texture->opaque = !format.has_alpha || is_opaque(&texture->levels[0]);
    find_ramp(texture);
    return true;
}

static bool color_and_alpha_vary(const TextureLevel *level) {
    const Texel *first = texture_row(level, 0);
    bool color = false, alpha = false;
    for (int y = 0; y < level->height && !(color && alpha); y++)
        for (const Texel *row = texture_row(level, y), *at = row; at < row + level->width; at++) {
            color |= memcmp(at->channel, first->channel, 3 * sizeof *at->channel) != 0;
            alpha |= at->channel[3] != first->channel[3];
        }
    return color && alpha;
}

static void premultiply_row(const LevelFill *fill, int y) {
    for (Texel *row = texture_row(fill->level, y), *at = row; at < row + fill->level->width; at++)
        for (int c = 0; c < 3; c++) {
            const uint32_t product =
                (uint32_t)(at->channel[c] + TEXEL_BIAS) * (at->channel[3] + TEXEL_BIAS);
            at->channel[c] = (int16_t)((int)((product + UINT16_MAX / 2) / UINT16_MAX) - TEXEL_BIAS);
        }
}

bool texture_premultiply(Texture *texture, Error *error) {
    assert(texture->format == TEXTURE_RGBA_16 && !texture->premultiplied);
    if (texture->opaque || texture->filter == FILTER_NEAREST ||
        !color_and_alpha_vary(texture->levels))
        return true;
    texture->premultiplied = true;
    const bool ok =
        fill_level(&(LevelFill){premultiply_row, texture, .level = texture->levels}, error) &&
        texture_update(texture, error);
    find_ramp(texture);
    return ok;
}
