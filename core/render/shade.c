// Turns the samples that see a run into vectors of fragments, and sends those through the
// stages.
//
// Each lane takes the lowest triangle that its pixel still has to shade, so one vector serves many
// small triangles. An effect that differences texture coordinates takes the lowest of each quad.
#include "core/render/tile.h"
#include "core/simd/lanes.h"

enum { DONE = INT32_MAX };

// ---- Batches

static void run_batch(Tile *tile) {
    const Shader *shader = &tile->pass.shaders[tile->batch.shader];
    LANES_NAME(interpolate)(tile, shader);
    if (!shader->baked)
        shader->material->type->kernel->shade(shader->prepared, tile->fragments, tile->batch.count);
    LANES_NAME(composite)(tile, shader);
}

static void record_batch(const Tile *tile) {
    const Batch *batch = &tile->batch;
    if (tile->record->state != RECORD_WRITING)
        return;
    record_write(tile->record, batch, offsetof(Batch, jobs) + batch->count * sizeof(Job));
    FOR_EACH_VECTOR (i, batch->mixed) {
        record_write(tile->record, &tile->lane_triangles[i], sizeof(RowPlaces));
    }
}

void LANES_NAME(end_batches)(Tile *tile) {
    tile->batch.count = 0;
    tile->batch.mixed = 0;
    record_batch(tile);
}

void LANES_NAME(play_batches)(Tile *tile) {
    Batch *batch = &tile->batch;
    for (;;) {
        record_read(tile->record, batch, offsetof(Batch, jobs));
        if (batch->count == 0)
            return;
        record_read(tile->record, batch->jobs, batch->count * sizeof(Job));
        FOR_EACH_VECTOR (i, batch->mixed) {
            record_read(tile->record, &tile->lane_triangles[i], sizeof(RowPlaces));
        }
        run_batch(tile);
    }
}

// ---- Jobs

// Where a run's jobs are being queued. It is kept apart from the tile so as to stay in registers.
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
    record_batch(queue->tile);
    run_batch(queue->tile);
    queue->count = 0;
    queue->mixed = 0;
}

LANES_INLINE void add_job(Queue *queue, Place place, const unsigned covers[ROUND_SAMPLES],
                          int32_t triangle, bool even) {
    Job *job = &queue->tile->batch.jobs[queue->count];
    job->place = place;
    UNROLLED for (int s = 0; s < ROUND_SAMPLES; s++) {
        job->covers[s] = covers[s];
    }
    job->triangle = triangle;
    job->whole_pixels = place.sample == EVERY_SAMPLE && even;
    if (++queue->count == MAX_VECTORS)
        flush(queue);
}

// Whether one triangle of the run has all four samples of all of a block's pixels.
LANES_INLINE bool is_interior(const Queue *queue, const Hits *hits) {
    const Ints id = splat_int(hits->id[0]);
    const Ints strays =
        (hits[0].id ^ id) | (hits[1].id ^ id) | (hits[2].id ^ id) | (hits[3].id ^ id);
    return all(ints_equal(strays, splat_int(0)) &
               uints_less((Uints)(id - queue->first_id), queue->id_count));
}

// The short way to what queue_jobs gives for such a block.
LANES_INLINE void queue_interior(Queue *queue, const Hits *hits, Place place) {
    const unsigned every = mask_bits(ALL_LANES);
    add_job(queue, place, (unsigned[]){every, every, every, every}, hits->id[0], true);
}

// Queues the jobs for `samples` hits that are shaded together at one place.
LANES_INLINE void queue_jobs(Queue *queue, const Hits *hits, int samples, Place place) {
    Ints pending[ROUND_SAMPLES], id = splat_int(DONE);
    UNROLLED for (int s = 0; s < samples; s++) {
        const Mask in_run = uints_less((Uints)(hits[s].id - queue->first_id), queue->id_count);
        pending[s] = select_ints(in_run, hits[s].id, splat_int(DONE));
        id = s == 0 ? pending[0] : ints_min(id, pending[s]);
    }
    while (any(ints_less(id, splat_int(DONE)))) {
        if (queue->quads)
            id = quad_min(id);
        const Mask busy = ints_less(id, splat_int(DONE));
        const Ints first = (Ints)lanes_choose((Floats)id, splat_int(first_lane(busy)));
        place_rows(&queue->tile->lane_triangles[queue->count], select_ints(busy, id, first),
                   sizeof(Slot));
        queue->mixed |= vector_if_any(busy & ~ints_equal(id, first), queue->count);

        unsigned covers[ROUND_SAMPLES] = {0}, uneven = 0;
        Ints next = splat_int(DONE);
        UNROLLED for (int s = 0; s < samples; s++) {
            const Mask covered = busy & ints_equal(pending[s], id);
            covers[s] = mask_bits(covered);
            uneven |= covers[s] ^ covers[0];
            pending[s] = select_ints(covered, splat_int(DONE), pending[s]);
            next = s == 0 ? pending[0] : ints_min(next, pending[s]);
        }
        id = samples == 1 && !queue->quads ? splat_int(DONE) : next;
        add_job(queue, place, covers, first[0], !uneven);
    }
}

LANES_INLINE void shade_blocks(Tile *tile, const Shader *shader, Run run, int samples,
                               bool each_sample) {
    const Coverage *coverage = &tile->coverage;
    const Hits *hits = shader_is_layered(shader) ? coverage->layer : coverage->opaque;
    Queue queue = {.tile = tile,
                   .first_id = splat_int(run.first_id),
                   .id_count = (Uints)splat_int(run.last_id - run.first_id + 1),
                   .quads = shader->quads};
    float offsets[ROUND_SAMPLES][2];
    for (int s = 0; s < samples; s++) {
        offsets[s][0] = (float)coverage->sample_x[s] / SUBPIXELS;
        offsets[s][1] = (float)coverage->sample_y[s] / SUBPIXELS;
    }
    for (int row = run.top; row <= run.bottom; row++) {
        const int top = coverage->top + row * BLOCK_HEIGHT;
        const float y = top;
        for (int column = run.left; column <= run.right; column++) {
            const int block = row * TILE_COLUMNS + column;
            const float x = coverage->left + column * BLOCK_WIDTH;
            const Hits *own = &hits[block * samples];
            const bool interior = samples == ROUND_SAMPLES && is_interior(&queue, own);
            for (int s = 0; s < (each_sample ? samples : 1); s++) {
                const Place place = each_sample
                                        ? (Place){x + offsets[s][0], y + offsets[s][1], block, s}
                                        : (Place){x + 0.5f, y + 0.5f, block, EVERY_SAMPLE};
                if (interior)
                    queue_interior(&queue, own, place);
                else
                    queue_jobs(&queue, own + s, each_sample ? 1 : samples, place);
            }
        }
    }
    if (queue.count > 0)
        flush(&queue);
}

void LANES_NAME(shade_run)(Tile *tile, const Run *run) {
    tile->batch.shader = style_shader(run->style);
    const Shader *shader = &tile->pass.shaders[tile->batch.shader];
    // Where a triangle has one colour, the pixel's centre gives what each sample would.
    if (tile->coverage.samples == 1)
        shade_blocks(tile, shader, *run, 1, false);
    else if (tile->pass.every_sample && !is_plain(shader, &tile->pass))
        shade_blocks(tile, shader, *run, ROUND_SAMPLES, true);
    else
        shade_blocks(tile, shader, *run, ROUND_SAMPLES, false);
}
