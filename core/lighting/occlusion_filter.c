// Enlarges the occlusion map for fragments, from those of its texels that lie on the same surface.
#include "core/lighting/lighting.h"
#include "core/pipeline/fragments.h"
#include "core/simd/gather.h"
#include "core/simd/lanes.h"
#include "core/simd/window.h"

// Rounded down, it is the lower right of the four texels around a fragment.
LANES_INLINE Floats2 map_position(const OcclusionMap *map, const Fragments *f) {
    return (Floats2){lanes_min(f->screen.x * map->scale[0] + 0.5f, splat(map->width + 0.5f)),
                     lanes_min(f->screen.y * map->scale[1] + 0.5f, splat(map->height + 0.5f))};
}

// For an index of 0, the words of the upper texels (row 0) or of the lower (row 1).
LANES_INLINE const float *row_of(const OcclusionMap *map, int row) {
    return (const float *)(map->texels + (row - 1) * (ptrdiff_t)map->stride - 1);
}

// Finds where each vector's window is, and returns those that have any occlusion in it. Most of a
// picture has none.
LANES_INLINE VectorSet place_windows(const OcclusionMap *map, Fragments *fragments, int count,
                                     int32_t *corners) {
    enum { HALVES = LANES == 16 ? 2 : 3 }; // of windows: the four rows or three that a block meets
    const ptrdiff_t stride = 2 * map->stride;
    const Ints occlusion_words = (LANE_NUMBERS & 1) - 1;
    for (int i = 0; i < count; i++) {
        const Floats2 at = map_position(map, &fragments[i]);
        corners[i] = (int)at.y[0] * (int)stride + 2 * (int)at.x[0];
        fragments[i].occlusion = splat(0);
        // The next tile will read these.
        prefetch_rows(row_of(map, 1) + corners[i] + 4 * WINDOW_WIDTH, stride, 2);
    }
    VectorSet occluded = 0;
    for (int i = 0; i < count; i++) {
        Ints words = {0};
        UNROLLED for (int half = 0; half < HALVES; half++) {
            words |= (Ints)load_window_half(row_of(map, 0) + corners[i], stride, half);
        }
        occluded |= vector_if_any(~ints_equal(words & occlusion_words, splat_int(0)), i);
    }
    return occluded;
}

// A fragment's place among four texels.
typedef struct {
    RowPlaces places;
    Ints in_window; // the same, in a window at the first lane's
    Floats across, down;
} Footprint;

// No weight is quite 0, so that the one texel on a thin thing still counts.
LANES_INLINE void locate(const OcclusionMap *map, const Fragments *f, bool compact,
                         Footprint *footprint) {
    const Floats2 at = map_position(map, f);
    const Floats left = lanes_floor(at.x), top = lanes_floor(at.y);
    if (compact) {
        const Ints index = round_to_ints(top * WINDOW_WIDTH + (left + left));
        footprint->in_window = index - index[0];
    } else {
        place_rows(&footprint->places, round_to_ints(top * (float)map->stride + left),
                   sizeof(OcclusionTexel));
    }
    footprint->across = 0.02f + 0.96f * (at.x - left);
    footprint->down = 0.02f + 0.96f * (at.y - top);
}

LANES_INLINE Floats occlusion_of(const OcclusionMap *map, const Footprint *at, bool compact,
                                 int32_t corner, Floats depth) {
    const Floats tolerance = map->tolerance[0] + map->tolerance[1] * lanes_abs(depth);
    Floats sum = {0}, total = 1e-5f * tolerance; // a surface that is in no texel gets none
    UNROLLED for (int row = 0; row < 2; row++) {
        Ints pair[4];
        if (compact)
            gather_from_window(row_of(map, row) + corner, 2 * map->stride, at->in_window, 4, pair);
        else
            gather_rows(row_of(map, row), &at->places, 1, pair);
        const Floats left =
            (1 - at->across) * positive(tolerance - lanes_abs((Floats)pair[1] - depth));
        const Floats right = at->across * positive(tolerance - lanes_abs((Floats)pair[3] - depth));
        const Floats down = row ? at->down : 1 - at->down;
        sum += down * (left * (Floats)pair[0] + right * (Floats)pair[2]);
        total += down * (left + right);
    }
    return sum / total;
}

LANES_INLINE void enlarge(OcclusionMap map, bool compact, Fragments *fragments, int count) {
    int32_t corners[MAX_VECTORS];
    const VectorSet set =
        compact ? place_windows(&map, fragments, count, corners) : all_vectors(count);
    Footprint footprints[MAX_VECTORS];
    FOR_EACH_VECTOR (i, set) {
        locate(&map, &fragments[i], compact, &footprints[i]);
    }
    FOR_EACH_VECTOR (i, set) {
        fragments[i].occlusion = occlusion_of(&map, &footprints[i], compact,
                                              compact ? corners[i] : 0, fragments[i].eye_depth);
    }
}

void LANES_NAME(find_occlusion)(const void *uniforms, Fragments *fragments, int count) {
    const OcclusionMap *map = ((const Lighting *)uniforms)->occlusion;
    // A block's lanes are then at most two texels apart, or one in a block of two rows.
    if (HAS_WINDOWS && map->scale[0] < 0.6f && map->scale[1] < 0.6f)
        enlarge(*map, true, fragments, count);
    else
        enlarge(*map, false, fragments, count);
}
