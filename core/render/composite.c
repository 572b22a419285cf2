// Lays shaded fragments on a tile's samples: fog, clamping, discarding and blending.
#include "core/render/tile.h"
#include "core/simd/lanes.h"

// Added light fades away in fog; to fade toward the fog's colour would add that colour twice.
static void apply_fog(Tile *tile, Blend blend) {
    const PassConstants pass = tile->pass;
    for (Fragments *f = tile->fragments; f < tile->fragments + tile->batch.count; f++) {
        const Floats thickness = pass.fog_density * f->eye_depth;
        const Floats visibility = lanes_exp2(-1.44269504f * thickness * thickness);
        UNROLLED for (int c = 0; c < 3; c++) {
            const float fog = blend == BLEND_ADDITIVE ? 0 : pass.fog_color[c];
            f->color[c] = mix(splat(fog), f->color[c], visibility);
        }
    }
}

// Narrows each job to the samples that were kept. An opaque effect's then hide what is behind.
// Returns the jobs that may have some left.
static VectorSet apply_discards(Tile *tile, Blend blend) {
    VectorSet kept = 0;
    for (int i = 0; i < tile->batch.count; i++)
        kept |= vector_if_any(tile->fragments[i].kept, i);
    Coverage *coverage = &tile->coverage;
    FOR_EACH_VECTOR (i, kept) {
        Job *job = &tile->batch.jobs[i];
        const bool single = job->place.sample != EVERY_SAMPLE;
        const int first = job->place.block * coverage->samples + (single ? job->place.sample : 0);
        for (int s = 0; s < (single ? 1 : coverage->samples); s++) {
            job->covers[s] &= mask_bits(tile->fragments[i].kept);
            if (blend != BLEND_OPAQUE)
                continue;
            Hits *hits = &coverage->opaque[first + s];
            put(&hits->depth, mask_from_bits(job->covers[s]), coverage->layer[first + s].depth);
            put_ints(&hits->id, mask_from_bits(job->covers[s]), splat_int(NO_TRIANGLE));
        }
    }
    return kept;
}

// A fragment's clamped colour, and what it writes to the alpha channel: 1, or a mirror's fade.
LANES_INLINE Colors source_colors(const PassConstants *pass, const Fragments *f, int channels) {
    Colors source;
    UNROLLED for (int c = 0; c < 3; c++) {
        source.channel[c] = lanes_clamp(f->color[c], 0, pass->ceiling);
    }
    source.channel[3] = splat(1);
    if (channels == 4 && pass->in_mirror)
        source.channel[3] = saturate(dot_uniform(f->position, pass->fade) + pass->fade[3]);
    return source;
}

LANES_INLINE void blend_into(Colors *target, unsigned covers, const Colors *source, Floats alpha,
                             const PassConstants *pass, Blend blend, int channels) {
    const Mask mask = mask_from_bits(covers);
    UNROLLED for (int c = 0; c < channels; c++) {
        Floats result = source->channel[c];
        if (blend == BLEND_ALPHA)
            result = result * alpha + target->channel[c] * (1 - alpha);
        if (blend == BLEND_ADDITIVE && c == 3 && !pass->in_mirror)
            continue; // light covers nothing
        if (blend == BLEND_ADDITIVE)
            result =
                lanes_min(target->channel[c] + result * alpha, splat(c < 3 ? pass->ceiling : 1));
        put(&target->channel[c], mask, result);
    }
}

LANES_INLINE void split_block(Tile *tile, int block, int channels) {
    tile->split[block] = true;
    UNROLLED for (int c = 0; c < channels; c++) {
        const Floats first = tile->colors[0][block].channel[c];
        UNROLLED for (int s = 1; s < ROUND_SAMPLES; s++) {
            tile->colors[s][block].channel[c] = first;
        }
    }
}

LANES_INLINE void blend_jobs(Tile *tile, VectorSet set, bool holdout, Blend blend, int channels) {
    const PassConstants pass = tile->pass;
    FOR_EACH_VECTOR (i, set) {
        const Job *job = &tile->batch.jobs[i];
        const int block = job->place.block;
        const Floats alpha =
            blend == BLEND_OPAQUE ? splat(1) : saturate(tile->fragments[i].color[3]);
        Colors source = source_colors(&pass, &tile->fragments[i], channels);
        UNROLLED for (int c = 0; c < 4; c++) {
            if (holdout)
                source.channel[c] = splat(pass.background[c]);
        }
        if (job->whole_pixels && !tile->split[block]) {
            blend_into(&tile->colors[0][block], job->covers[0], &source, alpha, &pass, blend,
                       channels);
            continue;
        }
        if (!tile->split[block])
            split_block(tile, block, channels);
        if (job->place.sample != EVERY_SAMPLE) {
            blend_into(&tile->colors[job->place.sample][block], job->covers[0], &source, alpha,
                       &pass, blend, channels);
            continue;
        }
        UNROLLED for (int s = 0; s < ROUND_SAMPLES; s++) {
            blend_into(&tile->colors[s][block], job->covers[s], &source, alpha, &pass, blend,
                       channels);
        }
    }
}

LANES_INLINE void blend_channels(Tile *tile, VectorSet set, const Shader *shader, int channels) {
    if (shader->needs.holdout)
        blend_jobs(tile, set, true, BLEND_OPAQUE, channels);
    else if (shader->blend == BLEND_OPAQUE)
        blend_jobs(tile, set, false, BLEND_OPAQUE, channels);
    else if (shader->blend == BLEND_ALPHA)
        blend_jobs(tile, set, false, BLEND_ALPHA, channels);
    else
        blend_jobs(tile, set, false, BLEND_ADDITIVE, channels);
}

void LANES_NAME(composite)(Tile *tile, const Shader *shader) {
    if (tile->pass.fog_density > 0)
        apply_fog(tile, shader->blend);
    const VectorSet set = shader->needs.discards ? apply_discards(tile, shader->blend)
                                                 : all_vectors(tile->batch.count);
    if (tile->pass.has_alpha)
        blend_channels(tile, set, shader, 4);
    else
        blend_channels(tile, set, shader, 3);
}
