// The eroded map, in which one look-up proves a fragment lit.
//
// It has for each texel the greatest distance at which even the widest cone (shadow_filter.h) holds
// no texel. Between texels that distance is the least of some planes, so interpolating never makes
// it greater. Nearly every fragment reads it, so it is kept small: a distance is a 16-bit code, and
// a word has those of an even row and of the row below.
#include "core/lighting/shadow_receivers.h"
#include "core/os/parallel.h"
#include "core/simd/lanes.h"
#include "core/simd/matrix.h"
#include "core/simd/window.h"

// ---- Codes

// So many to a texel's width, or in perspective up to twice that. The map's far end has the last.
enum { CODES_A_TEXEL = 4, FIRST_CODE = INT16_MIN, LAST_CODE = INT16_MAX };

// Whatever is nearer than FIRST_CODE gets that. A cone that meets it says nothing, and rises by no
// more than this within a texel.
enum { LEAST_TRUE_CODE = FIRST_CODE + 2 * 2 * CODES_A_TEXEL * SHADOW_LEAST_SLOPE };

// A little less than the least bias of a cone, which leaves room for the rounding of coordinates.
#define CODE_BIAS (0.9f * 2 * SHADOW_SLOPE_BIAS * SHADOW_LEAST_SLOPE * CODES_A_TEXEL)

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

// Positions are in fixed point, so that the weights for interpolating fit in 16 bits too.
enum { FRACTION_BITS = 7, ONE = 1 << FRACTION_BITS, WHOLE_WEIGHT = ONE * ONE };

// A vector of fragments in the map.
typedef struct {
    Ints u, v;         // texels * ONE
    Ints code;         // times WHOLE_WEIGHT
    Ints upper, lower; // the places, in a window, of the words with the rows on either side
} Probe;

// Of the word that has a point's row.
LANES_INLINE Ints word_places(Ints u, Ints v) {
    return u >> FRACTION_BITS | (v << (15 - FRACTION_BITS) & ~0xffff);
}

// What lies outside is moved to the margin. Nothing shadows it, so either answer will do.
LANES_INLINE VectorSet locate(const ShadowMap *map, bool perspective, const Receivers *receivers,
                              VectorSet set, Probe *probes, int32_t *corners) {
    const TextureLevel level = *map->distances.levels;
    const float margin = shadow_map_margin(map), far = map->far, zoom = map->zoom;
    const float last_u = level.width - 1 - margin, last_v = level.height - 1 - margin;
    const uint32_t *eroded = map->eroded;
    Matrix to_fixed = map->to_texels;
    for (int i = 0; i < 4; i++) {
        to_fixed.rows[0][i] *= ONE;
        to_fixed.rows[1][i] *= ONE;
    }
    VectorSet compact = 0;
    FOR_EACH_VECTOR (i, set) {
        const Floats3 at = matrix_apply(&to_fixed, *receivers->positions[i]);
        const Floats per_z = perspective ? 1 / at.z : splat(1);
        const Ints u = round_to_ints(lanes_clamp(at.x * per_z, margin * ONE, last_u * ONE));
        const Ints v = round_to_ints(lanes_clamp(at.y * per_z, margin * ONE, last_v * ONE));
        Probe *probe = &probes[i];
        probe->u = u;
        probe->v = v;
        const Floats code = codes_beyond(at.z, far, zoom * WHOLE_WEIGHT, perspective) +
                            (LAST_CODE - CODE_BIAS) * WHOLE_WEIGHT;
        probe->code = round_to_ints(
            lanes_clamp(code, LEAST_TRUE_CODE * WHOLE_WEIGHT, 2 * LAST_CODE * WHOLE_WEIGHT));
        if (!HAS_WINDOWS)
            continue;
        const Ints upper = word_places(u, v), corner = top_left_of(upper, receivers->wanted[i]);
        probe->upper = upper - corner;
        probe->lower = word_places(u, v + ONE) - corner;
        compact |= (VectorSet)fit_in_window(probe->lower, receivers->wanted[i], 2) << i;
        corners[i] = index_of_places(corner, level.stride)[0];
        prefetch_rows(eroded + corners[i] + WINDOW_WIDTH / 2, level.stride, WINDOW_ROWS);
    }
    return compact;
}

// Of each column's two words, the lower has the even row and the upper the odd one. `rows` and
// `right` hold the weights of those in the same halves.
LANES_INLINE Mask may_be_shadowed(const Probe *probe, const Ints upper[2], const Ints lower[2]) {
    const Ints from_odd_row = (probe->v & (2 * ONE - 1)) - ONE;
    const Ints even = ints_max(from_odd_row, -from_odd_row);
    const Ints rows = even | (ONE - even) << 16, right = rows * (probe->u & (ONE - 1));
    Ints sum = {0};
    UNROLLED for (int x = 0; x < 2; x++) {
        sum += multiply_add_halves(join_halves(lower[x], upper[x]), x ? right : rows * ONE - right);
    }
    return ints_less(sum, probe->code);
}

LANES_INLINE VectorSet settle(const ShadowMap *map, bool perspective, Receivers *receivers,
                              VectorSet set) {
    Probe probes[MAX_VECTORS];
    int32_t corners[MAX_VECTORS];
    const VectorSet compact = locate(map, perspective, receivers, set, probes, corners);
    const uint32_t *eroded = map->eroded;
    const int stride = map->distances.levels->stride;
    VectorSet left = 0;
    UNROLLED for (int in_window = 0; in_window < 2; in_window++) {
        FOR_EACH_VECTOR (i, in_window ? compact : set & ~compact) {
            const Probe *probe = &probes[i];
            Ints words[2][4];
            UNROLLED for (int row = 0; row < 2; row++) {
                if (in_window) {
                    const Ints offsets = row ? probe->lower : probe->upper;
                    gather_from_window(eroded + corners[i], stride,
                                       index_of_places(offsets, WINDOW_WIDTH), 2, words[row]);
                } else {
                    const Ints own = word_places(probe->u, probe->v + row * ONE);
                    RowPlaces places;
                    place_rows(&places, index_of_places(own, stride), sizeof *eroded);
                    gather_rows(eroded, &places, 1, words[row]);
                }
            }
            const Mask wanted = receivers->wanted[i] & may_be_shadowed(probe, words[0], words[1]);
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
