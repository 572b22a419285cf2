// Runs a pipeline's per-pixel stages for a batch that is shaded at each sample. They see the
// pixel's centre on the lane's triangle, so the packets of a block's samples can share one result.
#include "core/pass/tile.h"
#include "core/simd/lanes.h"

LANES_INLINE bool has_same_triangles(const Batch *a, int i, const Batch *b, int k) {
    const bool mixed = a->mixed >> i & 1;
    if (mixed != (b->mixed >> k & 1))
        return false;
    return mixed ? all(ints_equal(load_ints(a->lane_triangles[i].steps),
                                  load_ints(b->lane_triangles[k].steps)))
                 : a->packets[i].triangle == b->packets[k].triangle;
}

// The packet of `pixels` that serves packet i of `samples`. A block's packets follow each other.
LANES_INLINE int pixel_packet_for(const Batch *samples, int i, Batch *pixels) {
    const Packet *packet = &samples->packets[i];
    for (int k = pixels->count - 1; k >= 0 && pixels->packets[k].point.block == packet->point.block;
         k--) {
        if (has_same_triangles(samples, i, pixels, k)) {
            pixels->packets[k].coverage[0] |= packet->coverage[0];
            return k;
        }
    }
    const int k = pixels->count++;
    const PixelPoint at = packet->point.first;
    pixels->packets[k].point = packet->point;
    pixels->packets[k].triangle = packet->triangle;
    pixels->packets[k].coverage[0] = packet->coverage[0];
    pixels->packets[k].point.first = (PixelPoint){(int)at[0] + 0.5f, (int)at[1] + 0.5f};
    if (samples->mixed >> i & 1) {
        pixels->mixed |= (VectorSet)1 << k;
        pixels->lane_triangles[k] = samples->lane_triangles[i];
    }
    return k;
}

void LANES_NAME(run_pixel_stages)(Tile *tile) {
    const Batch *samples = &tile->batch;
    const LinkedPipeline *pipeline = samples->pipeline;
    Batch pixels;
    pixels.pipeline = pipeline;
    pixels.count = 0;
    pixels.mixed = 0;
    const int count = samples->count;
    uint8_t sources[MAX_VECTORS];
    for (int i = 0; i < count; i++)
        sources[i] = pixel_packet_for(samples, i, &pixels);

    LANES_NAME(interpolate)
    (tile, &pixels, pipeline->pixel_inputs, key_varyings(pipeline->key), tile->pixel_fragments);
    stage_list_run(&pipeline->per_pixel, tile->pixel_fragments, pixels.count);
    for (int k = 0; k < pipeline->pixel_result_count; k++) {
        const int field = pipeline->pixel_results[k];
        for (int i = 0; i < count; i++)
            tile->fragments[i].fields[field] = tile->pixel_fragments[sources[i]].fields[field];
    }
}
