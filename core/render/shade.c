// Turns the samples that see a run into vectors of fragments, and sends those through the stages.
//
// Each lane takes the lowest triangle that its pixel still has to shade, so one vector serves many
// small triangles. An effect that differences texture coordinates takes the lowest of each quad.
#include "core/base/lanes.h"
#include "core/render/tile.h"

enum { DONE = INT32_MAX };

static void run_batch(Tile *tile, const Shader *shader) {
    LANES_NAME(interpolate)(tile, shader);
    if (!shader->baked)
        shader->material->type->kernel->shade(shader->prepared, tile->fragments, tile->job_count);
    LANES_NAME(composite)(tile, shader);
    tile->job_count = 0;
}

// Queues the jobs for `samples` hits that are shaded together.
LANES_INLINE void queue_jobs(Tile *tile, const Run *run, const Hits *hits, int samples, int block,
                             int sample, bool quads) {
    const Uints run_length = (Uints)splat_int(run->last_id - run->first_id + 1);
    Ints pending[ROUND_SAMPLES];
    UNROLLED for (int s = 0; s < samples; s++) {
        const Mask in_run = uints_less((Uints)(hits[s].id - run->first_id), run_length);
        pending[s] = pick_ints(in_run, hits[s].id, splat_int(DONE));
    }
    for (;;) {
        Ints id = pending[0];
        UNROLLED for (int s = 1; s < samples; s++) {
            id = ints_min(id, pending[s]);
        }
        if (quads)
            id = quad_min(id);
        const Mask busy = ints_less(id, splat_int(DONE));
        if (!any(busy))
            return;

        Job *job = &tile->jobs[tile->job_count++];
        job->id = id;
        const Ints first = splat_int(job->id[first_lane(busy)]);
        job->one_triangle = !any(busy & ~ints_equal(id, first));
        job->id = pick_ints(busy, id, first);
        job->block = block;
        job->sample = sample;
        Mask uneven = {0};
        UNROLLED for (int s = 0; s < samples; s++) {
            const Mask covers = busy & ints_equal(pending[s], id);
            pending[s] = pick_ints(covers, splat_int(DONE), pending[s]);
            job->covers[s] = covers;
            uneven |= covers ^ job->covers[0];
        }
        job->whole_pixels = sample == EVERY_SAMPLE && !any(uneven);
        if (samples == 1 && !quads)
            return;
    }
}

LANES_INLINE void shade_blocks(Tile *tile, const Shader *shader, const Run *run, int samples,
                               bool each_sample) {
    const Hits *hits = shader_is_layered(shader) ? tile->coverage.layer : tile->coverage.opaque;
    const bool quads = shader->needs.quads;
    const Run bounds = *run;
    for (int row = bounds.top; row <= bounds.bottom; row++) {
        for (int column = bounds.left; column <= bounds.right; column++) {
            const int block = row * TILE_COLUMNS + column;
            if (each_sample) {
                for (int s = 0; s < samples; s++)
                    queue_jobs(tile, &bounds, &hits[block * samples + s], 1, block, s, quads);
            } else {
                queue_jobs(tile, &bounds, &hits[block * samples], samples, block, EVERY_SAMPLE,
                           quads);
            }
            if (tile->job_count >= BATCH)
                run_batch(tile, shader);
        }
    }
    if (tile->job_count > 0)
        run_batch(tile, shader);
}

void LANES_NAME(shade_run)(Tile *tile, const Shader *shader, const Run *run) {
    // Where a triangle has one colour, the pixel's centre gives what each sample would.
    const bool plain =
        shader->baked && style_is_constant(shader->style) && tile->pass.fog_density == 0;
    if (tile->coverage.samples == 1)
        shade_blocks(tile, shader, run, 1, false);
    else if (tile->pass.every_sample && !plain)
        shade_blocks(tile, shader, run, ROUND_SAMPLES, true);
    else
        shade_blocks(tile, shader, run, ROUND_SAMPLES, false);
}
