// Stores a finished tile in the pass's attachments.
#include "core/pass/tile.h"
#include "core/simd/gather.h"
#include "core/simd/lanes.h"
#include "core/simd/wide_block.h"

typedef struct {
    _Alignas(Floats) float rows[TILE_SIDE][TILE_SIDE];
} TileChannel;

LANES_INLINE void set_block(TileChannel *channel, int block, Floats values) {
    store_block(
        &channel->rows[block / TILE_COLUMNS * BLOCK_HEIGHT][block % TILE_COLUMNS * BLOCK_WIDTH],
        sizeof channel->rows[0], (Ints)values);
}

// ---- The picture

LANES_INLINE void store_blocks(const Colors *colors, int depth, bool has_alpha, uint8_t *corner,
                               size_t stride) {
    for (int y = 0; y < TILE_SIDE; y += BLOCK_HEIGHT) {
        for (int x = 0; x < TILE_SIDE; x += BLOCK_WIDTH) {
            const PackedPixels pixels = pack_pixels(colors++, depth, has_alpha);
            if (depth == 8) {
                store_block(corner + y * stride + 4 * x, stride, pixels.low);
                continue;
            }
            uint8_t wide[BLOCK_HEIGHT][8 * BLOCK_WIDTH];
            store_pixels((uint8_t *)wide,
                         (PackedPixels){REORDERED(pixels.low, ROW_BY_ROW),
                                        REORDERED(pixels.high, ROW_BY_ROW)},
                         16);
            UNROLLED for (int row = 0; row < BLOCK_HEIGHT; row++) {
                memcpy(corner + (y + row) * stride + 8 * x, wide[row], sizeof wide[row]);
            }
        }
    }
}

static void store_planes(ImageFormat format, const Colors *colors, uint8_t *corner, size_t stride) {
    for (int c = 0; c < 3 + format.has_alpha; c++, corner += plane_bytes(format)) {
        const Colors *block = colors;
        for (int y = 0; y < TILE_SIDE; y += BLOCK_HEIGHT)
            for (int x = 0; x < TILE_SIDE; x += BLOCK_WIDTH, block++)
                store_block(corner + y * stride + x * sizeof(float), stride,
                            (Ints)block->channel[c]);
    }
}

static void store_picture(const ToneMap *tone_map, Colors *colors, int left, int top, uint8_t *rows,
                          size_t stride) {
    const PixelGrid grid = {left + BLOCK_X, top + BLOCK_Y, TILE_COLUMNS,
                            TILE_ROWS,      BLOCK_WIDTH,   BLOCK_HEIGHT};
    LANES_NAME(tone_map_colors)(tone_map, &grid, colors);
    uint8_t *corner = rows + left * image_pixel_bytes(tone_map->format);
    if (tone_map->format.depth == FLOAT_DEPTH)
        store_planes(tone_map->format, colors, rows + left * sizeof(float), stride);
    else if (tone_map->format.depth == 8)
        store_blocks(colors, 8, tone_map->format.has_alpha, corner, stride);
    else
        store_blocks(colors, 16, tone_map->format.has_alpha, corner, stride);
}

// ---- The framebuffer

static void store_framebuffer(const Attachments *to, const Colors *colors, int left, int top) {
    for (int c = 0; c < to->framebuffer->channels; c++) {
        TileChannel channel;
        for (int block = 0; block < TILE_BLOCKS; block++)
            set_block(&channel, block, colors[block].channel[c] * to->weight);
        for (int y = 0; y < TILE_SIDE; y++) {
            float *row = grid_row(&to->framebuffer->grids[c], top + y) + left;
            UNROLLED for (int x = 0; x < TILE_SIDE; x += LANES) {
                const Floats light = load_floats(&channel.rows[y][x]);
                store_floats(row + x, to->accumulates ? load_floats(row + x) + light : light);
            }
        }
    }
}

// ---- Textures

// Copies the part of a tile's texels that lies within the texture.
static void copy_to_texture(const Texture *texture, bool top_down, const void *texels,
                            size_t texel_bytes, int left, int top) {
    const TextureLevel *level = texture->levels;
    const size_t bytes = int_min(TILE_SIDE, level->width - left) * texel_bytes;
    for (int i = 0; i < int_min(TILE_SIDE, level->height - top); i++) {
        const int y = top_down ? top + i : level->height - 1 - top - i;
        char *row = texture->format == TEXTURE_RGBA_16 ? (char *)texture_row(level, y)
                                                       : (char *)texture_float_row(texture, 0, y);
        memcpy(row + left * texel_bytes, (const char *)texels + i * TILE_SIDE * texel_bytes, bytes);
    }
}

static void store_16_bits(const Attachments *to, const Colors *colors, bool has_alpha, int left,
                          int top) {
    enum { BYTES = TILE_SIDE * TILE_SIDE * sizeof(Texel) };
    _Alignas(Ints) uint8_t texels[BYTES];
    store_blocks(colors, 16, has_alpha, texels, TILE_SIDE * sizeof(Texel));
    for (size_t i = 0; i < BYTES; i += sizeof(Ints))
        store_ints(texels + i, load_ints(texels + i) ^ (int32_t)(TEXEL_BIAS * 0x10001U));
    copy_to_texture(to->color, to->top_down, texels, sizeof(Texel), left, top);
}

// Straight into the texture, since a float tile is large. Its last tiles may reach beyond it.
static void store_floats_rgba(const Attachments *to, const Colors *colors, bool has_alpha, int left,
                              int top) {
    const TextureLevel level = *to->color->levels;
    const ptrdiff_t down = to->top_down ? level.stride : -level.stride;
    Row *corner =
        (Row *)texture_float_row(to->color, 0, to->top_down ? top : level.height - 1 - top) + left;
    const int width = level.width - left, height = level.height - top;
    for (int y = 0; y < TILE_SIDE; y += BLOCK_HEIGHT) {
        for (int x = 0; x < TILE_SIDE; x += BLOCK_WIDTH, colors++) {
            const Floats *channel = colors->channel;
            const Ints words[4] = {(Ints)channel[0], (Ints)channel[1], (Ints)channel[2],
                                   (Ints)(has_alpha ? channel[3] : splat(1))};
            if (x + BLOCK_WIDTH <= width && y + BLOCK_HEIGHT <= height) {
                store_wide_block((WideBlock){corner + y * down + x, down}, words);
                continue;
            }
            for (int i = 0; i < LANES; i++)
                if (x + LANE_COLUMN(i) < width && y + LANE_ROW(i) < height)
                    corner[(y + LANE_ROW(i)) * down + x + LANE_COLUMN(i)] =
                        (Row){words[0][i], words[1][i], words[2][i], words[3][i]};
        }
    }
}

static void store_depth(const Attachments *to, const VisibilityBuffer *visibility,
                        const View *view) {
    const float far = view->far;
    TileChannel distances;
    for (int block = 0; block < TILE_BLOCKS; block++) {
        const Floats depth = visibility->opaque.samples[block].depth;
        set_block(&distances, block,
                  lanes_select(less(splat(-INFINITY), depth),
                               view->orthographic ? -depth : 1 / depth, splat(far)));
    }
    copy_to_texture(to->depth, to->top_down, distances.rows, sizeof(float), visibility->left,
                    visibility->top);
}

void LANES_NAME(store_tile)(const Tile *tile, const View *view, Colors *colors, uint8_t *rows,
                            size_t stride) {
    const Attachments *to = &tile->pass->attachments;
    const int left = tile->visibility.left, top = tile->visibility.top;
    const bool has_alpha = tile->pass->alpha != ALPHA_IS_ABSENT;
    assert(!to->color || to->color->format != TEXTURE_R_FLOAT);
    assert(!to->depth || to->depth->format == TEXTURE_R_FLOAT);
    if (to->depth)
        store_depth(to, &tile->visibility, view);
    if (to->color)
        (to->color->format == TEXTURE_RGBA_16 ? store_16_bits : store_floats_rgba)(
            to, colors, has_alpha, left, top);
    if (to->framebuffer)
        store_framebuffer(to, colors, left, top);
    if (to->picture)
        store_picture(&to->picture->tone_map, colors, left, top, rows, stride);
}
