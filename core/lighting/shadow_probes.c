// Probes the eroded map, to settle the receivers that are surely lit.
#include "core/lighting/shadow_erosion.h"
#include "core/lighting/shadow_receivers.h"
#include "core/simd/gather.h"
#include "core/simd/lanes.h"
#include "core/simd/matrix.h"
#include "core/simd/window.h"

enum { WHOLE_WEIGHT = SUBTEXELS * SUBTEXELS };

LANES_INLINE Floats probe_code(Floats distance, float far, float zoom, bool perspective) {
    return codes_beyond(distance, far, zoom * WHOLE_WEIGHT, perspective) +
           (LAST_CODE - CODE_BIAS) * WHOLE_WEIGHT;
}

// As `to_texels`, but in subtexels. Without perspective, it gives the probe's code in place of z.
LANES_INLINE Matrix to_probes(const ShadowMap *map, bool perspective) {
    Matrix matrix = map->to_texels;
    UNROLLED for (int i = 0; i < 4; i++) {
        matrix.rows[0][i] *= SUBTEXELS;
        matrix.rows[1][i] *= SUBTEXELS;
    }
    float *z = matrix.rows[2];
    UNROLLED for (int i = 0; i < 4 && !perspective; i++) {
        z[i] = i < 3 ? codes_beyond(splat(z[i]), 0, map->zoom * WHOLE_WEIGHT, false)[0]
                     : probe_code(splat(z[i]), map->far, map->zoom, false)[0];
    }
    return matrix;
}

typedef struct {
    const uint32_t *words;
    int stride;
    ptrdiff_t next_tile; // words from a window to the middle of the next tile's
} ErodedMap;

LANES_INLINE ErodedMap eroded_map(const ShadowMap *map, const Shadow *shadow) {
    const int stride = map->distances.levels->stride;
    return (ErodedMap){map->eroded, stride,
                       shadow->next_tile[1] / 2 * stride + shadow->next_tile[0] + WINDOW_WIDTH / 2};
}

typedef struct {
    int32_t u, v; // subtexels, of its first texel
    const uint32_t *words;
} Window;

// The window whose middle is at the first of the lanes. The map's margin has room for it.
LANES_INLINE Window window_around(ErodedMap eroded, const Receivers *receivers, unsigned i,
                                  Mask lanes) {
    const int lane = first_lane(lanes);
    const int u = (receivers->u[i][lane] - (WINDOW_WIDTH / 2 - 1) * SUBTEXELS) & -SUBTEXELS;
    const int v =
        (receivers->v[i][lane] - (2 * HALVES_WINDOW_ROWS - 3) * SUBTEXELS / 2) & -(2 * SUBTEXELS);
    const int index = (v >> (SUBTEXEL_BITS + 1)) * eroded.stride + (u >> SUBTEXEL_BITS);
    return (Window){u, v, eroded.words + index};
}

// What a batch looks for, and where.
typedef struct {
    Ints codes[MAX_VECTORS]; // times WHOLE_WEIGHT
    Window windows[MAX_VECTORS];
} Probes;

LANES_INLINE void project(const ShadowMap *map, bool perspective, ErodedMap eroded,
                          Receivers *receivers, VectorSet set, Probes *probes) {
    const Matrix matrix = to_probes(map, perspective);
    const SubtexelBounds bounds = subtexel_bounds(map);
    const float far = map->far, zoom = map->zoom;
    FOR_EACH_VECTOR (i, set) {
        const Floats3 at = matrix_apply(&matrix, *receivers->positions[i]);
        const Floats per_z = perspective ? 1 / at.z : splat(1);
        receivers->u[i] = round_to_ints(lanes_clamp(at.x * per_z, bounds.first, bounds.last_u));
        receivers->v[i] = round_to_ints(lanes_clamp(at.y * per_z, bounds.first, bounds.last_v));
        probes->codes[i] = round_to_ints(
            lanes_clamp(perspective ? probe_code(at.z, far, zoom, true) : at.z,
                        LEAST_TRUE_CODE * WHOLE_WEIGHT, 2 * LAST_CODE * WHOLE_WEIGHT));
        if (HAS_WINDOWS) {
            probes->windows[i] = window_around(eroded, receivers, i, receivers->wanted[i]);
            prefetch_rows(probes->windows[i].words + eroded.next_tile, eroded.stride,
                          HALVES_WINDOW_ROWS);
        }
    }
}

// Times WHOLE_WEIGHT. `rows` and `right` have the even row's weight in the low half, like the
// codes.
LANES_INLINE Ints interpolate_codes(Ints u, Ints v, const Ints codes[2]) {
    const Ints from_odd_row = (v & (2 * SUBTEXELS - 1)) - SUBTEXELS;
    const Ints even = ints_max(from_odd_row, -from_odd_row);
    const Ints rows = even | (SUBTEXELS - even) << 16, right = rows * (u & (SUBTEXELS - 1));
    return multiply_add_halves(codes[0], rows * SUBTEXELS - right) +
           multiply_add_halves(codes[1], right);
}

// Settles those of vector i's lanes that lie in the window, and returns the others.
LANES_INLINE Mask settle_in_window(Window window, int stride, Ints probe, Receivers *receivers,
                                   unsigned i, Mask lanes) {
    enum {
        WIDTH = (WINDOW_WIDTH - 1) * SUBTEXELS,
        HEIGHT = (2 * HALVES_WINDOW_ROWS - 1) * SUBTEXELS
    };
    const Ints u = receivers->u[i] - window.u, v = receivers->v[i] - window.v;
    const Mask inside = uints_less((Uints)u, (Uints)splat_int(WIDTH)) &
                        uints_less((Uints)v, (Uints)splat_int(HEIGHT));
    Ints codes[2];
    gather_squares_from_window(window.words, stride, u >> SUBTEXEL_BITS, v >> SUBTEXEL_BITS, codes);
    receivers->wanted[i] &= ~inside | ints_less(interpolate_codes(u, v, codes), probe);
    return lanes & ~inside;
}

// The same for all its lanes, wherever they lie. Of a column's two words, the lower has the even
// row and the upper the odd one.
LANES_INLINE void settle_anywhere(ErodedMap eroded, Ints probe, Receivers *receivers, unsigned i) {
    const Ints u = receivers->u[i], v = receivers->v[i];
    Ints words[2][4];
    UNROLLED for (int row = 0; row < 2; row++) {
        const Ints word_places =
            join_halves(u >> SUBTEXEL_BITS, (v + row * SUBTEXELS) << (15 - SUBTEXEL_BITS));
        RowPlaces places;
        place_rows(&places, index_of_places(word_places, eroded.stride), sizeof *eroded.words);
        gather_rows(eroded.words, &places, 1, words[row]);
    }
    const Ints codes[2] = {join_halves(words[1][0], words[0][0]),
                           join_halves(words[1][1], words[0][1])};
    receivers->wanted[i] &= ints_less(interpolate_codes(u, v, codes), probe);
}

// One window serves most vectors, and one more those on an outline, with a surface to either side.
LANES_INLINE VectorSet settle(const ShadowMap *map, bool perspective, Receivers *receivers,
                              VectorSet set) {
    enum { WINDOW_ROUNDS = HAS_WINDOWS ? 2 : 0 };
    const ErodedMap eroded = eroded_map(map, receivers->shadow);
    Probes probes;
    project(map, perspective, eroded, receivers, set, &probes);
    VectorSet left = 0;
    Mask untried[MAX_VECTORS];
    UNROLLED for (int round = 0; round < WINDOW_ROUNDS; round++) {
        VectorSet spread = 0;
        FOR_EACH_VECTOR (i, set) {
            const Mask lanes = round == 0 ? receivers->wanted[i] : untried[i];
            const Window window =
                round == 0 ? probes.windows[i] : window_around(eroded, receivers, i, lanes);
            untried[i] =
                settle_in_window(window, eroded.stride, probes.codes[i], receivers, i, lanes);
            spread |= vector_if_any(untried[i], i);
            left |= vector_if_any(receivers->wanted[i], i);
        }
        left &= ~spread;
        set = spread;
    }
    FOR_EACH_VECTOR (i, set) {
        settle_anywhere(eroded, probes.codes[i], receivers, i);
        left |= vector_if_any(receivers->wanted[i], i);
    }
    return left;
}

VectorSet LANES_NAME(settle_lit_receivers)(const ShadowMap *map, Receivers *receivers,
                                           VectorSet set) {
    return map->perspective ? settle(map, true, receivers, set)
                            : settle(map, false, receivers, set);
}
