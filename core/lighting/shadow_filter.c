#include "core/lighting/shadow_filter.h"

#include "core/simd/gather.h"
#include "core/simd/lanes.h"

// Texels, for soft_row. A ramp is one step up the cone, but a long one would let light through.
enum { LONGEST_RAMP = 8 };

// The filter's rows or its columns.
typedef struct {
    Floats weights[2 * SHADOW_MAX_RADIUS], biases[2 * SHADOW_MAX_RADIUS]; // the weights add up to 1
} Taps;

// The sharpest filter is the cubic B-spline. A wider one is a bell that reaches 0 at the radius.
LANES_INLINE void lay_taps(Taps *taps, Floats t, Floats slope, Floats own_radius, int radius) {
    Floats sum = {0};
    const Floats inverse_radius = radius == SHADOW_LEAST_RADIUS ? sum : 1 / own_radius;
    UNROLLED for (int i = 0; i < 2 * radius; i++) {
        const Floats offset = i == radius - 1 ? t
                              : i < radius    ? t + (float)(radius - 1 - i)
                                              : (float)(i + 1 - radius) - t;
        const Floats bell = positive(1 - offset * offset * (inverse_radius * inverse_radius));
        taps->biases[i] = offset * slope;
        taps->weights[i] = bell * bell;
        sum += taps->weights[i];
    }
    if (radius == SHADOW_LEAST_RADIUS) {
        const Floats s = 1 - t, t2 = t * t, s2 = s * s;
        taps->weights[0] = s2 * s * (1.0f / 6);
        taps->weights[3] = t2 * t * (1.0f / 6);
        taps->weights[1] = (2.0f / 3 - t2) + 3 * taps->weights[3];
        taps->weights[2] = (2.0f / 3 - s2) + 3 * taps->weights[0];
        return;
    }
    UNROLLED for (int i = 0; i < 2 * radius; i++) {
        taps->weights[i] *= 1 / sum;
    }
}

LANES_INLINE void choose_taps(const float *row, int stride, int radius, Ints in_window,
                              Ints *distances) {
    UNROLLED for (int first = 0; first < 2 * radius; first += TAPS_AT_ONCE) {
        gather_from_window(row + first, stride, in_window, TAPS_AT_ONCE, distances + first);
    }
}

// The weight of a row's taps that lie in the cone, which reaches to `limit` in this row.
LANES_INLINE Floats sharp_row(const Ints *distances, const Taps *across, Floats limit) {
    Floats sum = {0};
    UNROLLED for (int x = 0; x < 2 * SHADOW_LEAST_RADIUS; x++) {
        const Mask blocks = less((Floats)distances[x] + across->biases[x], limit);
        sum = x == 0 ? lanes_keep(blocks, across->weights[x])
                     : add_where(blocks, sum, across->weights[x]);
    }
    return sum;
}

// The same, times `ramp`. A soft shadow's texels are many pixels wide, and each would draw a line
// where it enters the cone, so it comes in gradually over that distance.
LANES_INLINE Floats soft_row(const Ints *distances, const Taps *across, int radius, Floats limit,
                             Floats ramp) {
    Floats sum = {0};
    UNROLLED for (int x = 0; x < 2 * radius; x++) {
        const Floats within = limit - ((Floats)distances[x] + across->biases[x]);
        sum += across->weights[x] * lanes_min(positive(within), ramp);
    }
    return sum;
}

// `first` is the first tap of the texel at (0, 0).
LANES_INLINE Floats blocked_share(const float *first, int stride, int radius, Floats own_radius,
                                  Floats ramp, const Cones *c, bool compact) {
    Taps across, down;
    lay_taps(&across, c->fraction.x, c->slope.x, own_radius, radius);
    lay_taps(&down, c->fraction.y, c->slope.y, own_radius, radius);
    RowPlaces places;
    if (compact)
        first += c->corner;
    else
        place_rows(&places, index_of_places(c->texel, stride), sizeof(float));
    Floats blocked = {0};
    _Pragma("GCC unroll 4") for (int y = 0; y < 2 * radius; y++) {
        const float *row = first + (ptrdiff_t)y * stride;
        Ints distances[2 * SHADOW_MAX_RADIUS];
        if (compact)
            choose_taps(row, stride, radius, c->in_window, distances);
        else
            gather_rows(row, &places, radius / 2, distances);
        const Floats limit = c->distance - down.biases[y];
        blocked += down.weights[y] * (radius == SHADOW_LEAST_RADIUS
                                          ? sharp_row(distances, &across, limit)
                                          : soft_row(distances, &across, radius, limit, ramp));
    }
    return radius == SHADOW_LEAST_RADIUS ? blocked : blocked / ramp;
}

LANES_INLINE void filter(const ShadowMap *map, float half_softness, int radius, const Cones *cones,
                         ConeSets sets) {
    const int stride = map->distances.levels->stride;
    const float *first = first_tap(map);
    const float softness = half_softness * map->zoom, longest_ramp = LONGEST_RAMP / map->zoom;
    const bool perspective = map->perspective;
    UNROLLED for (int compact = 0; compact < 2; compact++) {
        FOR_EACH_VECTOR (i, compact ? sets.compact : sets.spread) {
            const Cones *c = &cones[i];
            const Floats own_radius =
                lanes_clamp(perspective ? softness / c->distance : splat(softness),
                            SHADOW_LEAST_RADIUS, radius);
            const Floats ramp =
                lanes_min(0.5f * (c->slope.x + c->slope.y),
                          perspective ? longest_ramp * c->distance : splat(longest_ramp));
            const Floats blocked =
                blocked_share(first, stride, radius, own_radius, ramp, c, compact);
            // What is left after rounding, in a shadow that is whole, is no light.
            const Floats left = *c->visible - c->weight * blocked;
            *c->visible = lanes_keep(less(splat(1e-6f), left), left);
        }
    }
}

void LANES_NAME(filter_shadow_map)(const ShadowMap *map, float half_softness, const Cones *cones,
                                   ConeSets sets) {
    const int radius = map->radius;
    if (radius == SHADOW_LEAST_RADIUS)
        filter(map, half_softness, SHADOW_LEAST_RADIUS, cones, sets);
    else if (radius == SHADOW_MAX_RADIUS)
        filter(map, half_softness, SHADOW_MAX_RADIUS, cones, sets);
    else
        filter(map, half_softness, (SHADOW_LEAST_RADIUS + SHADOW_MAX_RADIUS) / 2, cones, sets);
}
