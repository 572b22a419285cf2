// Clamps shaded fragments, and blends them into a tile's samples.
#include "core/pass/tile.h"
#include "core/simd/lanes.h"

// A batch's constants, apart from the tile so that they stay in registers.
typedef struct {
    const RenderState *state;
    float min_color, max_color, max_alpha;
    bool alpha_is_data;
} Blender;

// A fragment, as blending takes it.
typedef struct {
    Colors colors; // the fourth is what goes into the target's fourth channel
    Floats alpha;  // the opacity
} Source;

LANES_INLINE Source source_of(const Blender *blender, const Fragments *f, Blend blend,
                              int channels) {
    Source source = {.alpha = blend == BLEND_OPAQUE ? splat(1) : saturate(f->color[3])};
    UNROLLED for (int c = 0; c < 3; c++) {
        source.colors.channel[c] = lanes_clamp(f->color[c], blender->min_color, blender->max_color);
    }
    Floats *fourth = &source.colors.channel[3];
    if (channels == 4 && blender->alpha_is_data)
        *fourth = f->data_alpha;
    else if (blend == BLEND_REPLACE || blend == BLEND_EQUATION)
        *fourth = lanes_clamp(f->color[3], blender->min_color, blender->max_alpha);
    else
        *fourth = splat(1);
    return source;
}

// ---- Any equation

// One channel of the two sides, with their alphas.
typedef struct {
    Floats source, source_alpha, target, target_alpha;
    bool is_alpha;
} Operands;

LANES_INLINE Floats factor(BlendFactor which, const Operands *o) {
    switch (which) {
    case FACTOR_ZERO:
        return splat(0);
    case FACTOR_SOURCE_COLOR:
        return o->source;
    case FACTOR_ONE_MINUS_SOURCE_COLOR:
        return 1 - o->source;
    case FACTOR_SOURCE_ALPHA:
        return o->source_alpha;
    case FACTOR_ONE_MINUS_SOURCE_ALPHA:
        return 1 - o->source_alpha;
    case FACTOR_TARGET_COLOR:
        return o->target;
    case FACTOR_ONE_MINUS_TARGET_COLOR:
        return 1 - o->target;
    case FACTOR_TARGET_ALPHA:
        return o->target_alpha;
    case FACTOR_ONE_MINUS_TARGET_ALPHA:
        return 1 - o->target_alpha;
    case FACTOR_SOURCE_ALPHA_SATURATE:
        return o->is_alpha ? splat(1) : lanes_min(o->source_alpha, 1 - o->target_alpha);
    default:
        return splat(1);
    }
}

static Floats solve(BlendEquation equation, const Operands *o) {
    if (equation.op == BLEND_MIN || equation.op == BLEND_MAX)
        return equation.op == BLEND_MIN ? lanes_min(o->source, o->target)
                                        : lanes_max(o->source, o->target);
    const Floats source = o->source * factor(equation.source, o);
    const Floats target = o->target * factor(equation.target, o);
    return equation.op == BLEND_ADD        ? source + target
           : equation.op == BLEND_SUBTRACT ? source - target
                                           : target - source;
}

// The named blends as equations, for when some channels are kept.
static BlendEquation equation_of(const RenderState *state, bool is_alpha) {
    switch (state->blend) {
    case BLEND_EQUATION:
        return is_alpha ? state->alpha_blend : state->color_blend;
    case BLEND_ALPHA:
        return (BlendEquation){FACTOR_SOURCE_ALPHA, FACTOR_ONE_MINUS_SOURCE_ALPHA, BLEND_ADD};
    case BLEND_ADDITIVE:
        return (BlendEquation){is_alpha ? FACTOR_ZERO : FACTOR_SOURCE_ALPHA, FACTOR_ONE, BLEND_ADD};
    default:
        return (BlendEquation){FACTOR_ONE, FACTOR_ZERO, BLEND_ADD};
    }
}

static void blend_by_equation(const Blender *blender, Colors *target, Mask mask,
                              const Source *source, int channels) {
    const bool has_coverage = channels == 4 && !blender->alpha_is_data;
    Operands operands = {.source_alpha = source->alpha,
                         .target_alpha = has_coverage ? target->channel[3] : splat(1)};
    for (int c = 0; c < channels; c++) {
        // Data is kept only together with all of the colour.
        const unsigned bits = c == 3 && !has_coverage ? 7 : 1 << c;
        if ((blender->state->kept_channels & bits) == bits)
            continue;
        operands.source = source->colors.channel[c];
        operands.target = target->channel[c];
        operands.is_alpha = c == 3 && has_coverage;
        const Floats result = solve(equation_of(blender->state, operands.is_alpha), &operands);
        put(&target->channel[c], mask,
            lanes_clamp(result, blender->min_color,
                        c < 3 ? blender->max_color : blender->max_alpha));
    }
}

// ---- Samples

// `before` may be the target itself.
LANES_INLINE void blend_into(const Blender *blender, Colors *target, const Colors *before,
                             Mask mask, const Source *source, Blend blend, int channels) {
    if (blend == BLEND_EQUATION) {
        *target = *before;
        blend_by_equation(blender, target, mask, source, channels);
        return;
    }
    const Floats alpha = source->alpha;
    UNROLLED for (int c = 0; c < channels; c++) {
        const Floats old = before->channel[c];
        Floats result = source->colors.channel[c];
        if (blend == BLEND_ALPHA)
            result = result * alpha + old * (1 - alpha);
        if (blend == BLEND_ADDITIVE && c == 3 && !blender->alpha_is_data)
            result = old;
        else if (blend == BLEND_ADDITIVE)
            result = lanes_min(old + result * alpha,
                               splat(c < 3 ? blender->max_color : blender->max_alpha));
        target->channel[c] = lanes_select(mask, result, old);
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

LANES_INLINE void blend_packets(Tile *tile, VectorSet set, Blend blend, int channels) {
    const Pass *pass = tile->pass;
    const Blender blender = {&tile->batch.pipeline->state, pass->min_color, pass->max_color,
                             pass->max_alpha, pass->alpha == ALPHA_IS_DATA};
    const bool replaces = blend == BLEND_OPAQUE || blend == BLEND_REPLACE;
    const VectorSet full = replaces ? set & tile->batch.full : 0;
    FOR_EACH_VECTOR (i, full) {
        const ShadingPoint *point = &tile->batch.packets[i].point;
        const Source source = source_of(&blender, &tile->fragments[i], blend, channels);
        UNROLLED for (int c = 0; c < channels; c++) {
            tile->colors[int_max(0, point->sample)][point->block].channel[c] =
                source.colors.channel[c];
        }
        tile->split[point->block] = point->sample != EVERY_SAMPLE;
    }
    FOR_EACH_VECTOR (i, set & ~full) {
        const Packet *packet = &tile->batch.packets[i];
        const int block = packet->point.block, sample = (int)packet->point.sample;
        const Source source =
            source_of(&blender, &tile->fragments[i],
                      blend == BLEND_EQUATION ? blender.state->blend : blend, channels);
        const bool is_split = tile->split[block];
        if (sample == EVERY_SAMPLE && (is_split | !packet->whole_pixels)) {
            // This splits the block on the way, by reading the first sample, which changes last.
            UNROLLED for (int s = ROUND_SAMPLES - 1; s >= 0; s--) {
                blend_into(&blender, &tile->colors[s][block], &tile->colors[s * is_split][block],
                           packet->coverage[s], &source, blend, channels);
            }
            tile->split[block] = true;
            continue;
        }
        if (sample != EVERY_SAMPLE && !is_split)
            split_block(tile, block, channels);
        Colors *target = &tile->colors[int_max(0, sample)][block];
        blend_into(&blender, target, target, packet->coverage[0], &source, blend, channels);
    }
}

LANES_INLINE void blend_channels(Tile *tile, VectorSet set, int channels) {
    const RenderState *state = &tile->batch.pipeline->state;
    if (state->blend == BLEND_EQUATION || state->kept_channels)
        blend_packets(tile, set, BLEND_EQUATION, channels);
    else if (state->blend == BLEND_ALPHA)
        blend_packets(tile, set, BLEND_ALPHA, channels);
    else if (state->blend == BLEND_ADDITIVE)
        blend_packets(tile, set, BLEND_ADDITIVE, channels);
    else if (state->blend == BLEND_REPLACE && channels == 4)
        blend_packets(tile, set, BLEND_REPLACE, channels);
    else
        blend_packets(tile, set, BLEND_OPAQUE, channels);
}

static void blend_set(Tile *tile, VectorSet set) {
    if (tile->pass->alpha == ALPHA_IS_ABSENT)
        blend_channels(tile, set, 3);
    else
        blend_channels(tile, set, 4);
}

// ---- Fragments with an opacity for each sample

LANES_INLINE bool has_even_opacity(const Fragments *f) {
    const Ints *bits = (const Ints *)f->opacities;
    return all(
        ints_equal((bits[0] ^ bits[1]) | (bits[0] ^ bits[2]) | (bits[0] ^ bits[3]), splat_int(0)));
}

// Each sample of the uneven packets is blended as if it had been shaded alone.
static void blend_with_opacities(Tile *tile, VectorSet set) {
    Floats alphas[MAX_VECTORS];
    VectorSet uneven = 0;
    FOR_EACH_VECTOR (i, set) {
        Fragments *f = &tile->fragments[i];
        alphas[i] = f->color[3];
        f->color[3] *= f->opacities[0];
        uneven |= (VectorSet)!has_even_opacity(f) << i;
    }
    tile->batch.full &= ~uneven;
    blend_set(tile, set & ~uneven);
    for (int s = 0; uneven && s < ROUND_SAMPLES; s++) {
        FOR_EACH_VECTOR (i, uneven) {
            Packet *packet = &tile->batch.packets[i];
            packet->point.sample = (int8_t)s;
            packet->coverage[0] = packet->coverage[s];
            packet->whole_pixels = false;
            tile->fragments[i].color[3] = alphas[i] * tile->fragments[i].opacities[s];
        }
        blend_set(tile, uneven);
    }
}

void LANES_NAME(blend_fragments)(Tile *tile, VectorSet set) {
    (tile->batch.pipeline->fragment_inputs & INPUT_GAPS ? blend_with_opacities : blend_set)(tile,
                                                                                            set);
}
