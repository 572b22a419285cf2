// Runs a pipeline's per-pixel stages apart from its fragments. They see the pixel's centre on the
// lane's triangle, so the packets of a block's samples can share one result.
#include "core/pass/tile.h"
#include "core/simd/lanes.h"

LANES_INLINE void begin_batch(Batch *batch, const LinkedPipeline *pipeline) {
    batch->pipeline = pipeline;
    batch->count = 0;
    batch->full = batch->mixed = 0;
}

// Adds a packet with the triangles of the tile's packet i, at `offset` from each pixel's top left.
LANES_INLINE int add_packet_like(const Tile *tile, int i, PixelPoint offset, Mask lanes,
                                 Batch *batch) {
    const Packet *packet = &tile->batch.packets[i];
    const int k = batch->count++;
    const PixelPoint at = packet->point.first;
    batch->packets[k].point =
        (ShadingPoint){(PixelPoint){(int)at[0], (int)at[1]} + offset, packet->point.block, 0};
    batch->packets[k].triangle = packet->triangle;
    batch->packets[k].coverage[0] = lanes;
    if (tile->batch.mixed >> i & 1) {
        batch->mixed |= (VectorSet)1 << k;
        batch->lane_triangles[k] = tile->batch.lane_triangles[i];
    }
    return k;
}

LANES_INLINE void run_on(Tile *tile, const Batch *batch) {
    const LinkedPipeline *pipeline = batch->pipeline;
    LANES_NAME(interpolate)
    (tile, batch, pipeline->pixel_inputs, key_varyings(pipeline->key), tile->pixel_fragments);
    stage_list_run(&pipeline->per_pixel, tile->pixel_fragments, batch->count);
}

// ---- For a batch that is shaded at each sample

LANES_INLINE bool has_same_triangles(const Batch *a, int i, const Batch *b, int k) {
    const bool mixed = a->mixed >> i & 1;
    if (mixed != (b->mixed >> k & 1))
        return false;
    return mixed ? all(ints_equal(load_ints(a->lane_triangles[i].steps),
                                  load_ints(b->lane_triangles[k].steps)))
                 : a->packets[i].triangle == b->packets[k].triangle;
}

// The packet of `pixels` that serves the tile's packet i. A block's packets follow each other.
LANES_INLINE int pixel_packet_for(const Tile *tile, int i, Batch *pixels) {
    const Packet *packet = &tile->batch.packets[i];
    for (int k = pixels->count - 1; k >= 0 && pixels->packets[k].point.block == packet->point.block;
         k--) {
        if (has_same_triangles(&tile->batch, i, pixels, k)) {
            pixels->packets[k].coverage[0] |= packet->coverage[0];
            return k;
        }
    }
    return add_packet_like(tile, i, (PixelPoint){0.5f, 0.5f}, packet->coverage[0], pixels);
}

void LANES_NAME(run_pixel_stages)(Tile *tile) {
    const LinkedPipeline *pipeline = tile->batch.pipeline;
    Batch pixels;
    begin_batch(&pixels, pipeline);
    const int count = tile->batch.count;
    uint8_t sources[MAX_VECTORS];
    for (int i = 0; i < count; i++)
        sources[i] = pixel_packet_for(tile, i, &pixels);
    run_on(tile, &pixels);
    for (int k = 0; k < pipeline->pixel_result_count; k++) {
        const int field = pipeline->pixel_results[k];
        for (int i = 0; i < count; i++)
            tile->fragments[i].fields[field] = tile->pixel_fragments[sources[i]].fields[field];
    }
}

// ---- Triangles that are seen edge-on
//
// One may have samples in a pixel whose centre lies far out on its plane, and in other light: a
// bright speck in a shadow. There the stages run again at a sample that it covers, as in a GPU's
// centroid sampling.

// The pixels of a block that no triangle has to itself.
LANES_INLINE Mask shared_pixels(const VisibleLayer *seen, int block) {
    const VisibleSamples *own = &seen->samples[block * ROUND_SAMPLES];
    return ~ints_equal((own[0].id ^ own[1].id) | (own[0].id ^ own[2].id) | (own[0].id ^ own[3].id),
                       splat_int(0));
}

// Those of the lanes that packet i has at a sample.
LANES_INLINE Mask lanes_at_sample(const Packet *packet, int sample, Mask lanes) {
    if (packet->point.sample == EVERY_SAMPLE)
        return lanes & packet->coverage[sample];
    return packet->point.sample == sample ? lanes & packet->coverage[0] : (Mask){0};
}

void LANES_NAME(redo_edge_on_pixels)(Tile *tile) {
    const LinkedPipeline *pipeline = tile->batch.pipeline;
    VectorSet set = 0;
    FOR_EACH_VECTOR (i, all_vectors(tile->batch.count) & ~tile->batch.full) {
        set |= vector_if_any(tile->fragments[i].edge_on, i);
    }
    Mask left[MAX_VECTORS];
    FOR_EACH_VECTOR (i, set) {
        left[i] = tile->fragments[i].edge_on &
                  shared_pixels(layer_of(tile, pipeline), tile->batch.packets[i].point.block);
    }
    for (int s = 0; set && s < ROUND_SAMPLES; s++) {
        const float *offset = tile->visibility.sample_offsets[s];
        Batch again;
        begin_batch(&again, pipeline);
        uint8_t targets[MAX_VECTORS];
        FOR_EACH_VECTOR (i, set) {
            const Mask lanes = lanes_at_sample(&tile->batch.packets[i], s, left[i]);
            left[i] &= ~lanes;
            if (any(lanes))
                targets[add_packet_like(tile, i, (PixelPoint){offset[0], offset[1]}, lanes,
                                        &again)] = i;
        }
        if (again.count > 0)
            run_on(tile, &again);
        for (int k = 0; k < again.count; k++) {
            for (int r = 0; r < pipeline->pixel_result_count; r++) {
                const int field = pipeline->pixel_results[r];
                put(&tile->fragments[targets[k]].fields[field], again.packets[k].coverage[0],
                    tile->pixel_fragments[k].fields[field]);
            }
        }
    }
}
