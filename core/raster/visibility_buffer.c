#include "core/raster/visibility_buffer.h"

#include "core/raster/edge_product.h"
#include "core/simd/lanes.h"

LANES_INLINE BlockPixels block_pixels(Ints pixels) {
    return (BlockPixels){to_floats(pixels), pixel_factor(pixels)};
}

void LANES_NAME(visibility_clear)(VisibilityBuffer *tile) {
    assert(tile->samples == 1 || tile->samples == ROUND_SAMPLES);
    assert(tile->left % TILE_SIDE == 0 && tile->top % TILE_SIDE == 0);
    for (int strip = 0; strip < TILE_STRIPS; strip++) {
        tile->opaque.strip_owners[strip] = splat_int(NO_TRIANGLE);
        tile->nearest[strip] = tile->farthest[strip] = splat(-INFINITY);
    }
    tile->dense = false;
    tile->bias_slope = tile->bias = 0;
    for (int s = 0; s < tile->samples; s++) {
        tile->sample_offsets[s][0] = (float)tile->sample_x[s] / SUBPIXELS;
        tile->sample_offsets[s][1] = (float)tile->sample_y[s] / SUBPIXELS;
    }
    for (int column = 0; column < TILE_COLUMNS; column++)
        tile->columns[column] = block_pixels(column * BLOCK_WIDTH + BLOCK_X);
    for (int row = 0; row < TILE_ROWS; row++)
        tile->rows[row] = block_pixels(row * BLOCK_HEIGHT + BLOCK_Y);
}

LANES_INLINE void set_owner_plane(DepthPlane *plane, const VisibilityBuffer *tile, int32_t owner,
                                  int samples) {
    static const float nothing[PLANES_VARYINGS] = {[PLANES_DEPTH] = -INFINITY};
    assert(owner != EXPANDED);
    const float *own =
        owner == NO_TRIANGLE ? nothing : band_triangle(tile->triangles, owner)->planes;
    Floats words[PLANES_VARYINGS];
    UNROLLED for (int i = 0; i < PLANES_VARYINGS; i++) {
        words[i] = splat(own[i]);
    }
    set_depth_plane(plane, tile, words, samples);
}

LANES_INLINE void write_samples(const VisibilityBuffer *tile, VisibleLayer *layer, BlockSet blocks,
                                int samples, bool keeps_owners) {
    int32_t owner = EXPANDED;
    DepthPlane plane = {0};
    FOR_EACH_BLOCK(block, blocks) {
        if (layer->owners[block] != owner) {
            owner = layer->owners[block];
            set_owner_plane(&plane, tile, owner, samples);
        }
        const Floats at_pixel = pixel_depth(&plane, tile->columns[block % TILE_COLUMNS].floats,
                                            tile->rows[block / TILE_COLUMNS].floats);
        UNROLLED for (int s = 0; s < samples; s++) {
            layer->samples[block * samples + s] =
                (VisibleSamples){splat_int(owner), at_pixel + plane.samples[s]};
        }
        layer->owners[block] = keeps_owners ? owner : EXPANDED;
    }
}

void LANES_NAME(visibility_expand)(VisibilityBuffer *tile, VisibleLayer *layer, BlockSet blocks) {
    if (tile->samples == 1)
        write_samples(tile, layer, blocks, 1, false);
    else
        write_samples(tile, layer, blocks, ROUND_SAMPLES, false);
}

void LANES_NAME(visibility_make_dense)(VisibilityBuffer *tile) {
    BlockSet compressed = {0};
    for (int strip = 0; strip < TILE_STRIPS; strip++) {
        add_strip(&compressed, strip, is_compressed(&tile->opaque, strip));
        tile->nearest[strip] = splat(INFINITY);
    }
    LANES_NAME(visibility_expand)(tile, &tile->opaque, compressed);
    tile->dense = true;
}

void LANES_NAME(visibility_expose_depths)(VisibilityBuffer *tile, bool will_change) {
    BlockSet in_layer = {0}, in_opaque = {0};
    for (int strip = 0; strip < TILE_STRIPS; strip++) {
        const Mask used = ~ints_equal(tile->layer.strip_owners[strip], splat_int(NO_TRIANGLE));
        add_strip(&in_layer, strip, used & is_compressed(&tile->layer, strip));
        add_strip(&in_opaque, strip, used & is_compressed(&tile->opaque, strip));
        if (will_change) {
            put(&tile->nearest[strip], used, splat(INFINITY));
            put(&tile->farthest[strip], used, splat(-INFINITY));
        }
    }
    LANES_NAME(visibility_expand)(tile, &tile->opaque, in_opaque);
    if (tile->samples == 1)
        write_samples(tile, &tile->layer, in_layer, 1, true);
    else
        write_samples(tile, &tile->layer, in_layer, ROUND_SAMPLES, true);
}
