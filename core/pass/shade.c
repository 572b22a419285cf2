// Gathers the samples that see a run into packets of fragments, and sends those through the stages.
//
// Each lane takes the lowest triangle that its pixel still has to shade, so one vector serves many
// small triangles. A pipeline that takes derivatives takes the lowest of each quad.
#include "core/pass/tile.h"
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
    bool quads;
    int count;
    VectorSet mixed;
} Queue;

LANES_INLINE void flush(Queue *queue) {
    queue->tile->batch.count = queue->count;
    queue->tile->batch.mixed = queue->mixed;
    run_batch(queue->tile);
    queue->count = 0;
    queue->mixed = 0;
}

LANES_INLINE void add_packet(Queue *queue, ShadingPoint point,
                             const unsigned coverage[ROUND_SAMPLES], int32_t triangle, bool even) {
    Packet *packet = &queue->tile->batch.packets[queue->count];
    packet->point = point;
    UNROLLED for (int s = 0; s < ROUND_SAMPLES; s++) {
        packet->coverage[s] = coverage[s];
    }
    packet->triangle = triangle;
    packet->whole_pixels = point.sample == EVERY_SAMPLE && even;
    if (++queue->count == MAX_VECTORS)
        flush(queue);
}

// Whether one triangle of the run has all four samples of all of a block's pixels.
LANES_INLINE bool is_interior(const Queue *queue, const VisibleSamples *seen) {
    const Ints id = splat_int(seen->id[0]);
    const Ints strays =
        (seen[0].id ^ id) | (seen[1].id ^ id) | (seen[2].id ^ id) | (seen[3].id ^ id);
    return all(ints_equal(strays, splat_int(0)) &
               uints_less((Uints)(id - queue->first_id), queue->id_count));
}

// The short way to what queue_packets gives for such a block.
LANES_INLINE void queue_interior(Queue *queue, const VisibleSamples *seen, ShadingPoint point) {
    const unsigned every = mask_bits(ALL_LANES);
    add_packet(queue, point, (unsigned[]){every, every, every, every}, seen->id[0], true);
}

// Queues the packets for `samples` samples that are shaded together at one point.
LANES_INLINE void queue_packets(Queue *queue, const VisibleSamples *seen, int samples,
                                ShadingPoint point) {
    Ints pending[ROUND_SAMPLES], id = splat_int(DONE);
    UNROLLED for (int s = 0; s < samples; s++) {
        const Mask in_run = uints_less((Uints)(seen[s].id - queue->first_id), queue->id_count);
        pending[s] = select_ints(in_run, seen[s].id, splat_int(DONE));
        id = s == 0 ? pending[0] : ints_min(id, pending[s]);
    }
    while (any(ints_less(id, splat_int(DONE)))) {
        if (queue->quads)
            id = quad_min(id);
        const Mask busy = ints_less(id, splat_int(DONE));
        const Ints first = (Ints)lanes_choose((Floats)id, splat_int(first_lane(busy)));
        place_rows(&queue->tile->batch.lane_triangles[queue->count], select_ints(busy, id, first),
                   sizeof(Slot));
        queue->mixed |= vector_if_any(busy & ~ints_equal(id, first), queue->count);

        unsigned coverage[ROUND_SAMPLES] = {0}, uneven = 0;
        Ints next = splat_int(DONE);
        UNROLLED for (int s = 0; s < samples; s++) {
            const Mask covered = busy & ints_equal(pending[s], id);
            coverage[s] = mask_bits(covered);
            uneven |= coverage[s] ^ coverage[0];
            pending[s] = select_ints(covered, splat_int(DONE), pending[s]);
            next = s == 0 ? pending[0] : ints_min(next, pending[s]);
        }
        id = samples == 1 && !queue->quads ? splat_int(DONE) : next;
        add_packet(queue, point, coverage, first[0], !uneven);
    }
}

LANES_INLINE void shade_blocks(Tile *tile, const LinkedPipeline *pipeline, TriangleRun run,
                               int samples, bool each_sample) {
    const VisibilityBuffer *visibility = &tile->visibility;
    const VisibleSamples *seen =
        pipeline_is_layered(pipeline) ? visibility->layer : visibility->opaque;
    Queue queue = {.tile = tile,
                   .first_id = splat_int(run.first_id),
                   .id_count = (Uints)splat_int(run.last_id - run.first_id + 1),
                   .quads = pipeline->derivatives};
    float offsets[ROUND_SAMPLES][2];
    for (int s = 0; s < samples; s++) {
        offsets[s][0] = (float)visibility->sample_x[s] / SUBPIXELS;
        offsets[s][1] = (float)visibility->sample_y[s] / SUBPIXELS;
    }
    for (int row = run.top; row <= run.bottom; row++) {
        const int top = visibility->top + row * BLOCK_HEIGHT;
        const float y = top;
        for (int column = run.left; column <= run.right; column++) {
            const int block = row * TILE_COLUMNS + column;
            const float x = visibility->left + column * BLOCK_WIDTH;
            const VisibleSamples *own = &seen[block * samples];
            const bool interior = samples == ROUND_SAMPLES && is_interior(&queue, own);
            for (int s = 0; s < (each_sample ? samples : 1); s++) {
                const ShadingPoint point =
                    each_sample ? (ShadingPoint){x + offsets[s][0], y + offsets[s][1], block, s}
                                : (ShadingPoint){x + 0.5f, y + 0.5f, block, EVERY_SAMPLE};
                if (interior)
                    queue_interior(&queue, own, point);
                else
                    queue_packets(&queue, own + s, each_sample ? 1 : samples, point);
            }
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
