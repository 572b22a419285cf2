// What happens to a layer's fragments between shading and blending: discarding, the stencil test,
// any depth test that could not be made earlier, and the writing of depth.
#include "core/pass/tile.h"
#include "core/simd/lanes.h"

LANES_INLINE Mask compare(Compare function, Mask is_less, Mask is_equal) {
    switch (function) {
    case COMPARE_LESS_EQUAL:
        return is_less | is_equal;
    case COMPARE_LESS:
        return is_less;
    case COMPARE_EQUAL:
        return is_equal;
    case COMPARE_NOT_EQUAL:
        return ~is_equal;
    case COMPARE_GREATER:
        return ~(is_less | is_equal);
    case COMPARE_GREATER_EQUAL:
        return ~is_less;
    case COMPARE_ALWAYS:
        return ALL_LANES;
    default:
        return ~ALL_LANES;
    }
}

LANES_INLINE Ints stencil_result(StencilOp op, Ints stored, int reference) {
    switch (op) {
    case STENCIL_ZERO:
        return splat_int(0);
    case STENCIL_REPLACE:
        return splat_int(reference);
    case STENCIL_INCREMENT:
        return ints_min(stored + 1, splat_int(UINT8_MAX));
    case STENCIL_DECREMENT:
        return ints_max(stored - 1, splat_int(0));
    case STENCIL_INVERT:
        return ~stored;
    case STENCIL_INCREMENT_WRAP:
        return stored + 1;
    case STENCIL_DECREMENT_WRAP:
        return stored - 1;
    default:
        return stored;
    }
}

// Returns the lanes that pass it.
static Mask test_stencil(const StencilState *state, Ints *stored, Mask covered, Mask depth_passes) {
    const Ints reference = splat_int(state->reference & state->read_mask);
    const Ints masked = *stored & state->read_mask;
    const Mask passes =
        compare(state->compare, ints_less(reference, masked), ints_equal(reference, masked));
    const Ints if_passed =
        select_ints(depth_passes, stencil_result(state->on_pass, *stored, state->reference),
                    stencil_result(state->on_depth_fail, *stored, state->reference));
    const Ints result =
        select_ints(passes, if_passed, stencil_result(state->on_fail, *stored, state->reference));
    put_ints(stored, covered, (result & state->write_mask) | (*stored & ~state->write_mask));
    return passes;
}

// For the samples at `index` in the visibility buffer. Greater depths are nearer.
static Mask test_late(Tile *tile, const RenderState *state, int index, Mask covered) {
    const Floats depth = tile->visibility.layer.samples[index].depth;
    const Floats stored = tile->visibility.opaque.samples[index].depth;
    const Mask nearer = less(stored, depth);
    Mask passes = compare(state->depth_compare, nearer, at_most(stored, depth) & ~nearer);
    if (state->stencil.enabled)
        passes &= test_stencil(&state->stencil, &tile->stencil[index], covered, passes);
    return covered & passes;
}

VectorSet LANES_NAME(test_fragments)(Tile *tile) {
    const LinkedPipeline *pipeline = tile->batch.pipeline;
    const RenderState *state = &pipeline->state;
    const bool discards = pipeline->discards, late = !tests_depth_early(state);
    const bool writes_depth = tile->writes_depth;
    if (state->stencil.enabled && !tile->has_stencil) {
        memset(tile->stencil, 0, sizeof tile->stencil);
        tile->has_stencil = true;
    }
    VectorSet set = discards ? 0 : all_vectors(tile->batch.count);
    for (int i = 0; discards && i < tile->batch.count; i++)
        set |= vector_if_any(tile->fragments[i].kept, i);

    if (discards || late)
        tile->batch.full = 0;

    VisibilityBuffer *visibility = &tile->visibility;
    FOR_EACH_VECTOR (i, discards || late || writes_depth ? set : 0) {
        Packet *packet = &tile->batch.packets[i];
        const int first =
            packet->point.block * visibility->samples + int_max(0, packet->point.sample);
        const Mask kept = discards ? tile->fragments[i].kept : ALL_LANES;
        for (int s = 0; s < packet_samples(tile, packet); s++) {
            packet->coverage[s] &= kept;
            if (late) {
                packet->coverage[s] = test_late(tile, state, first + s, packet->coverage[s]);
                packet->whole_pixels &= !any(packet->coverage[s] ^ packet->coverage[0]);
            }
            if (writes_depth)
                put(&visibility->opaque.samples[first + s].depth, packet->coverage[s],
                    visibility->layer.samples[first + s].depth);
        }
    }
    return set;
}
