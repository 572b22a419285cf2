// Gathers the samples that see a run into packets of fragments, and sends those through the stages.
//
// Each lane takes the lowest triangle that its pixel still has to shade, so one vector serves many
// small triangles. A pipeline that takes derivatives takes the lowest of each quad.
#include "core/pass/tile.h"
#include "core/simd/gather.h"
#include "core/simd/lanes.h"

enum { DONE = INT32_MAX };

static void run_batch(Tile *tile) {
    const Batch *batch = &tile->batch;
    if (failure_is_raised(tile->pass->failure))
        return;
    const LinkedPipeline *pipeline = batch->pipeline;
    if (pipeline->per_pixel.count > 0 && batch->packets->point.sample != EVERY_SAMPLE) {
        LANES_NAME(interpolate)
        (tile, batch, pipeline->fragment_inputs, pipeline->sample_varyings, tile->fragments);
        LANES_NAME(run_pixel_stages)(tile);
    } else {
        const unsigned inputs = pipeline->fragment_inputs | pipeline->pixel_inputs;
        LANES_NAME(interpolate)(tile, batch, inputs, key_varyings(pipeline->key), tile->fragments);
        stage_list_run(&pipeline->per_pixel, tile->fragments, batch->count);
    }
    if (pipeline->fragment_inputs & INPUT_EDGE_ON && tile->visibility.samples > 1)
        LANES_NAME(redo_edge_on_pixels)(tile);
    stage_list_run(&pipeline->per_fragment, tile->fragments, batch->count);
    const VectorSet set = pipeline_is_layered(pipeline) ? LANES_NAME(test_fragments)(tile)
                                                        : all_vectors(batch->count);
    if (attachments_have_color(&tile->pass->attachments))
        LANES_NAME(blend_fragments)(tile, set);
}

// Where a run's packets are being queued. It is kept apart from the tile so as to stay in
// registers.
typedef struct {
    Tile *tile;
    Ints first_id;
    Uints id_count;
    int count;
    VectorSet full, mixed;
} Queue;

LANES_INLINE void flush(Queue *queue) {
    queue->tile->batch.count = queue->count;
    queue->tile->batch.mixed = queue->mixed;
    queue->tile->batch.full = queue->full;
    run_batch(queue->tile);
    queue->count = 0;
    queue->full = queue->mixed = 0;
}

// The caller fills in the coverage.
LANES_INLINE Packet *add_packet(Queue *queue, ShadingPoint point, int32_t triangle) {
    Packet *packet = &queue->tile->batch.packets[queue->count++];
    packet->point = point;
    packet->triangle = triangle;
    packet->whole_pixels = point.sample == EVERY_SAMPLE;
    return packet;
}

LANES_INLINE Mask is_in_run(const Queue *queue, Ints ids) {
    return uints_less((Uints)(ids - queue->first_id), queue->id_count);
}

// Whether one triangle of the run has all four samples of all of a block's pixels.
LANES_INLINE bool is_interior(const Queue *queue, const VisibleSamples *seen) {
    const Ints id = splat_int(seen->id[0]);
    const Ints strays =
        (seen[0].id ^ id) | (seen[1].id ^ id) | (seen[2].id ^ id) | (seen[3].id ^ id);
    return all(ints_equal(strays, splat_int(0)) & is_in_run(queue, id));
}

// Where the tile's first pixel is shaded.
typedef struct {
    PixelPoint offsets[ROUND_SAMPLES];
} Points;

LANES_INLINE ShadingPoint shading_point(const Points *points, unsigned block, int sample,
                                        bool each_sample) {
    const PixelPoint in_tile = {(int)(block % TILE_COLUMNS * BLOCK_WIDTH),
                                (int)(block / TILE_COLUMNS * BLOCK_HEIGHT)};
    return (ShadingPoint){in_tile + points->offsets[sample], block,
                          each_sample ? sample : EVERY_SAMPLE};
}

// The short way to what queue_packets gives for a block that one triangle has to itself.
LANES_INLINE void queue_full(Queue *queue, const Points *points, unsigned block, int32_t triangle,
                             int samples, bool each_sample) {
    const int packets = each_sample ? samples : 1;
    if (queue->count + packets > MAX_VECTORS)
        flush(queue);
    queue->full |= all_vectors(packets) << queue->count;
    UNROLLED for (int i = 0; i < packets; i++) {
        Packet *packet = add_packet(queue, shading_point(points, block, i, each_sample), triangle);
        UNROLLED for (int s = 0; s < samples / packets; s++) {
            packet->coverage[s] = ALL_LANES;
        }
    }
}

// Queues the packets for `samples` samples that are shaded together at one point.
LANES_INLINE void queue_packets(Queue *queue, const VisibleSamples *seen, int samples, bool quads,
                                ShadingPoint point) {
    Ints pending[ROUND_SAMPLES], id = splat_int(DONE);
    UNROLLED for (int s = 0; s < samples; s++) {
        pending[s] = select_ints(is_in_run(queue, seen[s].id), seen[s].id, splat_int(DONE));
        id = s == 0 ? pending[0] : ints_min(id, pending[s]);
    }
    while (!all(ints_equal(id, splat_int(DONE)))) {
        if (queue->count == MAX_VECTORS)
            flush(queue);
        const Ints lowest = block_min(id);
        id = quads ? quad_min(id) : id;
        const Ints triangles = select_ints(ints_equal(id, splat_int(DONE)), lowest, id);
        place_rows(&queue->tile->batch.lane_triangles[queue->count], triangles, sizeof(Slot));
        queue->mixed |= vector_if_any(ints_less(lowest, triangles), queue->count);

        Packet *packet = add_packet(queue, point, lowest[0]);
        Mask covered[ROUND_SAMPLES], uneven = {0};
        UNROLLED for (int s = 0; s < samples; s++) {
            packet->coverage[s] = covered[s] = ints_equal(pending[s], triangles);
            uneven |= covered[s] ^ covered[0];
            pending[s] = select_ints(covered[s], splat_int(DONE), pending[s]);
            id = s == 0 ? pending[0] : ints_min(id, pending[s]);
        }
        if (samples > 1)
            packet->whole_pixels = !any(uneven);
        else if (!quads)
            break;
    }
}

LANES_INLINE void shade_blocks(Tile *tile, const LinkedPipeline *pipeline, TriangleRun run,
                               int samples, bool each_sample) {
    const VisibilityBuffer *visibility = &tile->visibility;
    const VisibleLayer *seen = layer_of(tile, pipeline);
    Queue queue = {.tile = tile,
                   .first_id = splat_int(run.first_id),
                   .id_count = (Uints)splat_int(run.last_id - run.first_id + 1)};
    const bool quads = pipeline->derivatives;
    Points points;
    for (int s = 0; s < samples; s++) {
        const float *offset = visibility->sample_offsets[s];
        points.offsets[s] =
            (PixelPoint){visibility->left, visibility->top} +
            (each_sample ? (PixelPoint){offset[0], offset[1]} : (PixelPoint){0.5f, 0.5f});
    }
    BlockSet full = {0}, expanded = {0};
    UNROLLED for (int strip = 0; strip < TILE_STRIPS; strip++) {
        const Mask within = strip_in_region(strip, run.region);
        add_strip(&full, strip, within & is_in_run(&queue, seen->strip_owners[strip]));
        add_strip(&expanded, strip, within & ~is_compressed(seen, strip));
    }
    // Two columns at a time, so that successive vectors lie close together. A shader runs several
    // side by side, and they then take the same branches more often.
    for (unsigned left = 0; left < TILE_COLUMNS; left += 2) {
        const BlockSet columns = blocks_in_columns(full, 3U << left);
        FOR_EACH_BLOCK(block, columns) {
            queue_full(&queue, &points, block, seen->owners[block], samples, each_sample);
        }
    }
    const int points_a_pixel = each_sample ? samples : 1;
    FOR_EACH_BLOCK(block, expanded) {
        const VisibleSamples *own = &seen->samples[block * samples];
        if (samples == ROUND_SAMPLES && is_interior(&queue, own)) {
            queue_full(&queue, &points, block, own->id[0], samples, each_sample);
            continue;
        }
        UNROLLED for (int s = 0; s < points_a_pixel; s++) {
            queue_packets(&queue, own + s, samples / points_a_pixel, quads,
                          shading_point(&points, block, s, each_sample));
        }
    }
    if (queue.count > 0)
        flush(&queue);
}

void LANES_NAME(shade_run)(Tile *tile, const LinkedPipeline *pipeline, const TriangleRun *run) {
    tile->batch.pipeline = pipeline;
    // Where a triangle has one colour, the pixel's centre gives what each sample would.
    if (tile->visibility.samples == 1)
        shade_blocks(tile, pipeline, *run, 1, false);
    else if (tile->pass->shades_each_sample && !pipeline->shades_per_pixel &&
             !pipeline_is_plain(pipeline))
        shade_blocks(tile, pipeline, *run, ROUND_SAMPLES, true);
    else
        shade_blocks(tile, pipeline, *run, ROUND_SAMPLES, false);
}
