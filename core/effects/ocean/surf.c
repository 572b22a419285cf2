#include "core/effects/ocean/surf.h"

#include "core/math/exact_math.h"
#include "core/simd/lanes.h"
#include "core/simd/matrix.h"
#include "core/texture/shore_sampler.h"

enum { CELL_PERIOD = 4096 }; // the bubbles repeat after this many cells

// ---- Once a pass

Surf surf_prepare(const OceanSettings *s, const WaterPlane *plane, const Daylight *daylight,
                  const PipelineContext *context) {
    const double surf_width = s->shore_width * fmin(1, sqrt(s->foam_depth));
    const double phase = s->wave_speed / 20 / TAU;
    Surf surf = {.plane = *plane,
                 .map = context->inputs.shore,
                 .has_bed = context->inputs.to_bed,
                 .width = s->shore_width,
                 .wave = sampler_for(&s->wave),
                 .noise = water_sampler(plane, &s->noise, (Vec2){0, 0}),
                 .per_surf_width = 1 / surf_width,
                 .line_width = s->foam_width,
                 .phase = texture_reduce(s->wave.texture, phase),
                 .swash_phase = scalar_fract(3 * phase + s->wave_delta / TAU),
                 .swash_range = s->wave_range,
                 .noise_range = s->noise_range / TAU,
                 .cells_per_unit = 6 / surf_width,
                 .per_clarity = 1 / s->clarity};
    const double origin[2] = {plane->origin.x, plane->origin.y};
    for (int i = 0; i < 2; i++)
        surf.cell_offset[i] = fmod(origin[i] * surf.cells_per_unit, CELL_PERIOD);
    if (surf.has_bed)
        surf.to_bed = matrix_from(context->inputs.to_bed);
    set_vector(surf.forward, context->view->to_world.z);
    memcpy(surf.foam_color, daylight->foam_color, sizeof surf.foam_color);
    return surf;
}

// ---- Depth

// How far the ray runs for each unit of the distance before the camera.
LANES_INLINE Floats ray_length(const Surf *surf, const Fragments *f) {
    return -1 / dot_uniform(f->view, surf->forward);
}

// Little daylight reaches a wall under water. Sets how many times faster than a level bed what lies
// below fades, by how steeply it has fallen from the waterline. A wall fades no further than the
// bed that it stands on, or it would be a dark patch in the shallows.
static void find_walls(const Surf *surf, const Fragments *fragments, VectorSet set, Work *work,
                       Floats *factors) {
    Floats depths[MAX_VECTORS], distances[MAX_VECTORS];
    FOR_EACH_VECTOR (i, set) {
        const Fragments *f = &fragments[i];
        const Floats3 view = in_water_space(&surf->plane, f->view);
        const Floats gap =
            lanes_min(lanes_min(f->gaps[0], f->gaps[1]), lanes_min(f->gaps[2], f->gaps[3]));
        const Floats length = lanes_min(gap * ray_length(surf, f), splat(2 / surf->per_clarity));
        work->at[i] =
            (Floats2){work->points[i].x - view.x * length, work->points[i].y - view.y * length};
        depths[i] = lanes_abs(view.z) * length;
    }
    sample_shore(surf->map, surf->width, work->at, set, distances);
    FOR_EACH_VECTOR (i, set) {
        const Floats on_map = saturate(2 - distances[i] * (2 / surf->width));
        const Floats steepness = positive(1 - 1.5f * distances[i] / depths[i]) * on_map;
        factors[i] = 1 + 11 * steepness;
    }
    FOR_EACH_VECTOR (i, surf->has_bed ? set : 0) {
        const Floats3 bed =
            matrix_apply(&surf->to_bed, (Floats3){work->at[i].x, work->at[i].y, splat(0)});
        const Mask is_over = less(lanes_max(lanes_abs(bed.x), lanes_abs(bed.y)), splat(1));
        put(&factors[i], is_over, lanes_min(lanes_max(bed.z / depths[i], splat(1)), factors[i]));
    }
}

void surf_clear_shallows(const Surf *surf, Fragments *fragments, int count, Work *work) {
    Floats ways[MAX_VECTORS], factors[MAX_VECTORS];
    VectorSet clear = 0;
    for (int i = 0; i < count; i++) {
        Fragments *f = &fragments[i];
        // Light goes down to what lies below and comes back along the ray: this is the mean of the
        // two ways, in clarities for each unit of a gap.
        ways[i] = (1 + lanes_abs(dot_uniform(f->view, surf->plane.normal))) * ray_length(surf, f) *
                  (0.5f * surf->per_clarity);
        factors[i] = splat(1);
        UNROLLED for (int s = 0; s < ROUND_SAMPLES; s++) {
            clear |= vector_if_any(less(f->gaps[s] * ways[i], splat(1)), i);
            f->opacities[s] = splat(1);
        }
    }
    if (surf->map)
        find_walls(surf, fragments, clear, work, factors);
    FOR_EACH_VECTOR (i, clear) {
        Fragments *f = &fragments[i];
        Floats shallow = {0};
        UNROLLED for (int s = 0; s < ROUND_SAMPLES; s++) {
            const Floats left = saturate(1 - f->gaps[s] * ways[i] * factors[i]);
            f->opacities[s] = 1 - SURFACE_TRANSMITTANCE * left * left * left;
            shallow += left * (1.0f / ROUND_SAMPLES);
        }
        // Shallow water has not yet absorbed the green.
        const Floats tint = smooth_step(1.1f * shallow), blue = f->color[2];
        f->color[1] = mix(f->color[1], lanes_max(f->color[1], 1.12f * blue), tint);
        f->color[2] = mix(blue, 1.1f * blue, tint);
    }
}

// ---- Foam

LANES_INLINE Uints hash_cell(Ints x, Ints y) {
    Uints bits =
        (Uints)(x & (CELL_PERIOD - 1)) * 0x9e3779b1U + (Uints)(y & (CELL_PERIOD - 1)) * 0x85ebca77U;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
    return bits ^ bits >> 13;
}

// Worley's noise: 0 at the middle of a bubble, and 1 on the walls between bubbles. Each cell has
// one, which keeps so near the cell's corner that four cells are enough to look at.
LANES_INLINE Floats bubbles(Floats2 p) {
    const Floats x = lanes_floor(lanes_clamp(p.x, -1e9f, 1e9f));
    const Floats y = lanes_floor(lanes_clamp(p.y, -1e9f, 1e9f));
    Floats nearest = splat(9), second = nearest;
    UNROLLED for (int corner = 0; corner < 4; corner++) {
        const int i = corner % 2, j = corner / 2;
        const Ints bits = (Ints)hash_cell(round_to_ints(x) + i, round_to_ints(y) + j);
        const Floats dx =
            p.x - x - (float)i + to_floats((bits & 0xffff) - 0x8000) * (0.3f / 0x8000);
        const Floats dy = p.y - y - (float)j + to_floats(bits >> 16) * (0.3f / 0x8000);
        const Floats square = dx * dx + dy * dy;
        second = lanes_min(second, lanes_max(nearest, square));
        nearest = lanes_min(nearest, square);
    }
    return lanes_sqrt(nearest / second);
}

// The share of a pixel that lies within `half_width` of the waterline.
LANES_INLINE Floats line_coverage(Floats distance, Floats half_width, Floats pixel) {
    const Floats from = lanes_max(distance - 0.5f * pixel, -half_width);
    return positive(lanes_min(distance + 0.5f * pixel, half_width) - from) / pixel;
}

// Foam of a density from 0 to 1: a sheet that opens into a net and then breaks up. Where its holes
// are too small to see, it is their mean.
LANES_INLINE Floats lace(const Surf *surf, Floats2 point, Floats2 normal, Floats density) {
    const Floats2 cell = {point.x * surf->cells_per_unit + surf->cell_offset[0] + 1.7f * normal.x,
                          point.y * surf->cells_per_unit + surf->cell_offset[1] + 1.7f * normal.y};
    const Floats2 turned = {2 * cell.x + cell.y, 2 * cell.y - cell.x};
    const Floats walls = 0.62f * bubbles(cell) + 0.38f * bubbles(turned);
    const Floats pixel = lanes_sqrt(squared_step(cell));
    const Floats crisp =
        saturate(0.5f + (walls + 0.72f * density - 0.92f) / (0.06f + 1.6f * pixel));
    return mix(crisp * saturate(0.3f + 1.1f * density) * saturate(10 * density),
               smooth_step(density), saturate(3 * pixel - 0.4f));
}

// Fronts of foam roll in from the edge of the surf, and each leaves a thinning trail.
static void sample_breakers(const Surf *surf, const Floats *distances, VectorSet set, Work *work) {
    sample_water(&surf->noise, work, set, RED, work->first);
    FOR_EACH_VECTOR (i, set) {
        const Floats delay = work->first[i].channel[0] * surf->noise_range;
        const Floats outward = distances[i] * surf->per_surf_width;
        const Floats u = surf->phase + 0.4f * delay - 0.7f * lanes_sqrt(outward + 0.1f);
        work->at[i] = sampler_place(&surf->wave, (Floats2){u + 2 * work->shifts[i].x, splat(1)});
    }
    sample_at(surf->wave.texture, work->at, set, RED, work->second);
}

// The water's colour is not lit, so in a dim scene foam needs this much more to be no darker.
LANES_INLINE Floats foam_lift(const Surf *surf, const Floats water[3]) {
    const float *foam = surf->foam_color;
    const Floats brightest = lanes_max(lanes_max(water[0], water[1]), water[2]);
    return positive(saturate(brightest) - fmaxf(fmaxf(foam[0], foam[1]), foam[2]));
}

void surf_add_foam(const Surf *surf, Fragments *fragments, int count, Work *work) {
    Floats distances[MAX_VECTORS];
    const VectorSet near =
        sample_shore(surf->map, surf->width, work->points, all_vectors(count), distances);
    sample_breakers(surf, distances, near, work);
    FOR_EACH_VECTOR (i, near) {
        Fragments *f = &fragments[i];
        const Floats distance = distances[i], noise = work->first[i].channel[0];
        const Floats inward = positive(1 - distance * surf->per_surf_width);
        const Floats swash =
            1 + surf->swash_range * lanes_sin(surf->swash_phase + 1.5f * noise * surf->noise_range);
        const Floats line_width = surf->line_width * positive(swash);
        const Floats profile = work->second[i].channel[0];
        const Floats breakers =
            profile * (0.3f + 0.55f * profile * profile) * smooth_step(1.6f * inward) * noise;
        const Floats wash = positive(1 - distance / (6 * line_width)) * saturate(4 * inward);
        const Floats pixel = lanes_sqrt(squared_step((Floats2){distance, splat(0)})) + 1e-9f;
        const Floats foam = lanes_select(
            less(distance, splat(surf->width)),
            lanes_max(line_coverage(distance, line_width, pixel),
                      lace(surf, work->points[i], work->normals[i], lanes_max(breakers, wash))),
            splat(0));
        work->foam[i] = foam;
        work->mirrored[i] *= 1 - foam;

        // The foam lies over the water, which lies over what is below.
        Floats mean = {0};
        UNROLLED for (int s = 0; s < ROUND_SAMPLES; s++) {
            f->opacities[s] = mix(f->opacities[s], splat(1), foam);
            mean += f->opacities[s] * (1.0f / ROUND_SAMPLES);
        }
        const Floats lift = foam_lift(surf, f->color);
        UNROLLED for (int c = 0; c < 3; c++) {
            f->color[c] = mix(f->color[c], surf->foam_color[c] + lift, foam / mean);
        }
    }
}
