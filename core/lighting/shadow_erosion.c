// The eroded map, in which one look-up proves a fragment lit.
//
// It has for each texel the greatest distance at which even the widest cone (shadow_filter.h) holds
// no texel. Between texels that distance is the least of some planes, so interpolating never makes
// it greater. Nearly every fragment reads it, so it is kept small: a distance is a 16-bit code, and
// a word has those of an even row and of the row below.
#include "core/lighting/shadow_receivers.h"
#include "core/os/parallel.h"
#include "core/simd/gather.h"
#include "core/simd/lanes.h"
#include "core/simd/matrix.h"
#include "core/simd/window.h"

// ---- Codes

// So many to a texel's width, or in perspective up to twice that. The map's far end has the last.
enum { CODES_A_TEXEL = 4, FIRST_CODE = INT16_MIN, LAST_CODE = INT16_MAX };

// Whatever is nearer than FIRST_CODE gets that. A cone that meets it says nothing, and rises by no
// more than this within a texel.
enum { LEAST_TRUE_CODE = FIRST_CODE + 2 * 2 * CODES_A_TEXEL * SHADOW_LEAST_SLOPE };

// The least bias of a cone. Codes are rounded down, by less than this.
#define CODE_BIAS (2 * SHADOW_SLOPE_BIAS * SHADOW_LEAST_SLOPE * CODES_A_TEXEL)

// How many codes a distance lies beyond the far end. In perspective that follows a float's bits,
// which rise ever more slowly, so that interpolating codes is as safe as interpolating distances.
LANES_INLINE Floats codes_beyond(Floats distance, float far, float zoom, bool perspective) {
    const float scale = CODES_A_TEXEL * zoom;
    if (!perspective)
        return (distance - far) * scale;
    return to_floats((Ints)positive(distance) - (Ints)splat(far)) * (0x1p-23f * scale);
}

// ---- Eroding

enum { ROWS_AT_ONCE = 32 };

// The least of the distances up to `radius` steps to either side, each raised by the cone. One
// step adds `rise`, which in perspective is a share of the distance.
LANES_INLINE Floats erode(const float *at, ptrdiff_t step, int radius, float rise,
                          bool perspective) {
    Floats least = load_floats(at);
    UNROLLED for (int i = 1; i <= radius; i++) {
        const Floats nearer = lanes_min(load_floats(at - i * step), load_floats(at + i * step));
        least = lanes_min(least, perspective ? nearer * (1 + i * rise) : nearer + i * rise);
    }
    return least;
}

// Nothing is looked up near the edges, so the rows there are left out and the columns are wrong.
LANES_INLINE void erode_rows(const ShadowMap *map, int top, int radius, bool perspective) {
    const TextureLevel level = *map->distances.levels;
    const float far = map->far, zoom = map->zoom, rise = SHADOW_LEAST_SLOPE / zoom;
    enum { PADDING = 16 };
    _Alignas(Floats) float down[2][PADDING + SHADOW_MAX_SIDE + PADDING];
    UNROLLED for (int row = 0; row < 2; row++) {
        memset(down[row], 0, PADDING * sizeof(float));
        memset(down[row] + PADDING + level.width, 0, PADDING * sizeof(float));
    }
    const int end = int_min(top + ROWS_AT_ONCE, level.height - radius);
    for (int y = int_max(top, radius); y < end; y += 2) {
        for (int x = 0; x < level.width; x += LANES) {
            UNROLLED for (int row = 0; row < 2; row++) {
                const float *at = level.floats + (ptrdiff_t)(y + row) * level.stride + x;
                store_floats(down[row] + PADDING + x,
                             erode(at, level.stride, radius, rise, perspective));
            }
        }
        uint32_t *words = map->eroded + (ptrdiff_t)y / 2 * level.stride;
        for (int x = 0; x < level.width; x += LANES) {
            Uints codes[2];
            UNROLLED for (int row = 0; row < 2; row++) {
                const Floats least = erode(down[row] + PADDING + x, 1, radius, rise, perspective);
                const Floats beyond = lanes_clamp(codes_beyond(least, far, zoom, perspective),
                                                  FIRST_CODE - LAST_CODE, 0);
                codes[row] = (Uints)(round_to_ints(lanes_floor(beyond)) + LAST_CODE);
            }
            store_ints(words + x, (Ints)((codes[0] & 0xffff) | codes[1] << 16));
        }
    }
}

static bool erode_band(void *context, int band, Error *error) {
    (void)error;
    const ShadowMap *map = context;
    if (map->radius == SHADOW_LEAST_RADIUS && !map->perspective)
        erode_rows(map, band * ROWS_AT_ONCE, SHADOW_LEAST_RADIUS, false);
    else
        erode_rows(map, band * ROWS_AT_ONCE, map->radius, map->perspective);
    return true;
}

bool LANES_NAME(shadow_map_erode)(ShadowMap *map, Error *error) {
    return parallel_for(map->distances.levels->height / ROWS_AT_ONCE, erode_band, map, error);
}

// ---- Looking up

enum { WHOLE_WEIGHT = SUBTEXELS * SUBTEXELS };

// What a vector of fragments looks for, and where.
typedef struct {
    Ints code;         // times WHOLE_WEIGHT
    Ints upper, lower; // the places, in a window, of the words with the rows on either side
} Probe;

// Of the word that has a point's row.
LANES_INLINE Ints word_places(Ints u, Ints v) {
    return join_halves(u >> SUBTEXEL_BITS, v << (15 - SUBTEXEL_BITS));
}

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

LANES_INLINE void project(const ShadowMap *map, bool perspective, Receivers *receivers,
                          VectorSet set, Probe *probes) {
    const Matrix matrix = to_probes(map, perspective);
    const SubtexelBounds bounds = subtexel_bounds(map);
    const float far = map->far, zoom = map->zoom;
    FOR_EACH_VECTOR (i, set) {
        const Floats3 at = matrix_apply(&matrix, *receivers->positions[i]);
        const Floats per_z = perspective ? 1 / at.z : splat(1);
        const Ints u = round_to_ints(lanes_clamp(at.x * per_z, bounds.first, bounds.last_u));
        const Ints v = round_to_ints(lanes_clamp(at.y * per_z, bounds.first, bounds.last_v));
        receivers->u[i] = u;
        receivers->v[i] = v;
        Probe *probe = &probes[i];
        probe->code = round_to_ints(
            lanes_clamp(perspective ? probe_code(at.z, far, zoom, true) : at.z,
                        LEAST_TRUE_CODE * WHOLE_WEIGHT, 2 * LAST_CODE * WHOLE_WEIGHT));
    }
}

// Returns the vectors that one window serves.
LANES_INLINE VectorSet place_windows(const ShadowMap *map, const Receivers *receivers,
                                     VectorSet set, Probe *probes, int32_t *corners) {
    const uint32_t *eroded = map->eroded;
    const int stride = map->distances.levels->stride;
    FOR_EACH_VECTOR (i, set) {
        const Ints u = receivers->u[i], v = receivers->v[i];
        const Ints upper = word_places(u, v), corner = top_left_of(upper, receivers->wanted[i]);
        probes[i].upper = upper - corner;
        probes[i].lower = word_places(u, v + SUBTEXELS) - corner;
        corners[i] = index_of_places(corner, stride)[0];
    }
    VectorSet compact = 0;
    FOR_EACH_VECTOR (i, set) {
        compact |= (VectorSet)fit_in_window(probes[i].lower, receivers->wanted[i], 2) << i;
        prefetch_rows(eroded + corners[i] + WINDOW_WIDTH / 2, stride, WINDOW_ROWS);
    }
    return compact;
}

// The codes around each lane, for its left and its right column. Of a column's two words, the lower
// has the even row and the upper the odd one.
LANES_INLINE void gather_codes(const uint32_t *eroded, int stride, Ints u, Ints v, Ints codes[2]) {
    Ints words[2][4];
    UNROLLED for (int row = 0; row < 2; row++) {
        RowPlaces places;
        place_rows(&places, index_of_places(word_places(u, v + row * SUBTEXELS), stride),
                   sizeof *eroded);
        gather_rows(eroded, &places, 1, words[row]);
    }
    codes[0] = join_halves(words[1][0], words[0][0]);
    codes[1] = join_halves(words[1][1], words[0][1]);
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

LANES_INLINE VectorSet settle(const ShadowMap *map, bool perspective, Receivers *receivers,
                              VectorSet set) {
    Probe probes[MAX_VECTORS];
    int32_t corners[MAX_VECTORS];
    project(map, perspective, receivers, set, probes);
    const VectorSet compact = HAS_WINDOWS ? place_windows(map, receivers, set, probes, corners) : 0;
    const uint32_t *eroded = map->eroded;
    const int stride = map->distances.levels->stride;
    VectorSet left = 0;
    UNROLLED for (int in_window = 0; in_window < 2; in_window++) {
        FOR_EACH_VECTOR (i, in_window ? compact : set & ~compact) {
            const Ints u = receivers->u[i], v = receivers->v[i];
            Ints codes[2];
            if (in_window)
                gather_halves_from_window(eroded + corners[i], stride,
                                          index_of_places(probes[i].lower, WINDOW_WIDTH),
                                          index_of_places(probes[i].upper, WINDOW_WIDTH), 2, codes);
            else
                gather_codes(eroded, stride, u, v, codes);
            const Mask wanted =
                receivers->wanted[i] & ints_less(interpolate_codes(u, v, codes), probes[i].code);
            receivers->wanted[i] = wanted;
            left |= vector_if_any(wanted, i);
        }
    }
    return left;
}

VectorSet LANES_NAME(settle_lit_receivers)(const ShadowMap *map, Receivers *receivers,
                                           VectorSet set) {
    return map->perspective ? settle(map, true, receivers, set)
                            : settle(map, false, receivers, set);
}
