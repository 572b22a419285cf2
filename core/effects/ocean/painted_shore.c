#include "core/effects/ocean/painted_shore.h"

#include <stdlib.h>

#include "core/math/exact_math.h"
#include "core/simd/lanes.h"

// ---- Once a pass

static int compare_cells(const void *first, const void *second) {
    const Cell *a = first, *b = second;
    return a->i != b->i ? (a->i > b->i) - (a->i < b->i) : (a->j > b->j) - (a->j < b->j);
}

bool painted_shore_prepare(PaintedShore *shore, const OceanSettings *s, const WaterPlane *plane,
                           const PipelineContext *context) {
    shore->foam_depth = s->foam_depth;
    shore->wave_range = s->wave_range;
    shore->wave_phase[0] = scalar_fract(s->wave_speed / 20 / TAU);
    shore->wave_phase[1] = scalar_fract((s->wave_speed / 20 + s->wave_delta) / TAU);
    shore->noise_range = s->noise_range / TAU;
    shore->alpha = s->alpha;
    shore->wave = sampler_for(&s->wave);
    shore->noise = water_sampler(plane, &s->noise, (Vec2){0, 0});
    // Its offset keeps its whole part, by which the cells are numbered.
    const TextureUse *depth = &s->depth;
    shore->depth = (Sampler){
        depth->texture, {depth->tiling.x, depth->tiling.y}, {depth->offset.x, depth->offset.y}};
    shore->cells = s->shore_cells;
    if (shore->cells.count == 0)
        return true;
    Cell *sorted = arena_new(context->arena, shore->cells.count, sizeof *sorted, context->error);
    if (!sorted)
        return false;
    memcpy(sorted, shore->cells.cells, shore->cells.count * sizeof *sorted);
    qsort(sorted, shore->cells.count, sizeof *sorted, compare_cells);
    shore->cells.cells = sorted;
    return true;
}

// ---- Shading

static Mask in_shore_cells(const PaintedShore *shore, Floats2 at) {
    const Ints i = round_to_ints(lanes_clamp(lanes_floor(at.x), -2e9f, 2e9f));
    const Ints j = round_to_ints(lanes_clamp(lanes_floor(at.y), -2e9f, 2e9f));
    Mask listed = {0};
    for (Mask pending = ALL_LANES; shore->cells.count > 0 && any(pending);) {
        const Cell cell = {i[first_lane(pending)], j[first_lane(pending)]};
        const Mask same = ints_equal(i, splat_int(cell.i)) & ints_equal(j, splat_int(cell.j));
        if (bsearch(&cell, shore->cells.cells, shore->cells.count, sizeof cell, compare_cells))
            listed |= same;
        pending &= ~same;
    }
    return listed;
}

// From 0 at the waterline to 1, into the alpha of work->first.
static void sample_depths(const PaintedShore *restrict shore, const Fragments *fragments, int count,
                          Work *work) {
    for (int i = 0; i < count; i++)
        work->at[i] = sampler_place(&shore->depth, fragments[i].uv);
    const Texture *texture = shore->depth.texture;
    const bool white_is_shallow = texture->opaque;
    sample_at(texture, work->at, all_vectors(count), white_is_shallow ? RED : ALPHA, work->first);
    for (int i = 0; white_is_shallow && i < count; i++)
        work->first[i].channel[3] = 1 - work->first[i].channel[0];
}

// `shallows` runs from 0 where foam begins to 1 at the waterline.
static void add_foam(const PaintedShore *restrict shore, Fragments *fragments, VectorSet set,
                     const Floats *shallows, const Mask *has_shore, Work *work) {
    Texels *noises = work->first, *foam = work->second;
    sample_water(&shore->noise, work, set, RED, noises);
    for (int wave = 0; wave < 2; wave++) {
        Floats gains[MAX_VECTORS];
        FOR_EACH_VECTOR (i, set) {
            const Floats noise = noises[i].channel[0];
            const Floats surge = lanes_sin(shore->wave_phase[wave] + noise * shore->noise_range);
            const Floats2 at = {shallows[i] + shore->wave_range * surge, splat(1)};
            work->at[i] = sampler_place(&shore->wave, add2(at, work->shifts[i]));
            gains[i] =
                lanes_select(has_shore[i], shallows[i] * noise * (0.5f - 0.5f * surge), splat(0));
        }
        sample_at(shore->wave.texture, work->at, set, RGB, foam);
        FOR_EACH_VECTOR (i, set) {
            UNROLLED for (int c = 0; c < 3; c++) {
                fragments[i].color[c] += gains[i] * foam[i].channel[c];
            }
        }
    }
}

void painted_shore_add(const PaintedShore *restrict shore, Fragments *fragments, int count,
                       Work *work) {
    Floats shallows[MAX_VECTORS];
    Mask has_shore[MAX_VECTORS];
    VectorSet foaming = 0;
    sample_depths(shore, fragments, count, work);
    for (int i = 0; i < count; i++) {
        const Floats depth = work->first[i].channel[3];
        has_shore[i] = shore->cells.all ? ALL_LANES : in_shore_cells(shore, work->at[i]);
        const Floats brighter =
            lanes_select(has_shore[i], 1 + work->lights[i] * positive(1 - 2 * depth), splat(1));
        UNROLLED for (int c = 0; c < 3; c++) {
            fragments[i].color[c] *= brighter;
        }
        put(&fragments[i].color[3], has_shore[i], lanes_min(1.5f * depth, splat(1)) * shore->alpha);
        shallows[i] = positive(1 - depth / shore->foam_depth);
        foaming |= vector_if_any(has_shore[i] & less(splat(0), shallows[i]), i);
    }
    if (foaming)
        add_foam(shore, fragments, foaming, shallows, has_shore, work);
}
