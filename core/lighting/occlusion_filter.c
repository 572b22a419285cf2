// Enlarges the occlusion map for fragments, from those of its texels that lie on the same surface.
#include "core/lighting/lighting.h"
#include "core/pipeline/fragments.h"
#include "core/simd/lanes.h"
#include "core/simd/window.h"

// A fragment's place among four texels.
typedef struct {
    RowPlaces places; // of the lower right ones
    Ints in_window;   // the same, in a window at the first lane's
    Floats across, down, per_depth;
} Footprint;

// No weight is quite 0, so that the one texel on a thin thing still counts.
LANES_INLINE void locate(const OcclusionMap *map, const Fragments *f, bool compact,
                         Footprint *footprint) {
    const Floats x = lanes_min(f->screen.x * map->scale[0] + 0.5f, splat(map->width + 0.5f));
    const Floats y = lanes_min(f->screen.y * map->scale[1] + 0.5f, splat(map->height + 0.5f));
    const Floats left = lanes_floor(x), top = lanes_floor(y);
    place_rows(&footprint->places, round_to_ints(top * (float)map->stride + left),
               sizeof(OcclusionTexel));
    if (compact) {
        const Ints index = round_to_ints(top * WINDOW_WIDTH + (left + left));
        footprint->in_window = index - index[0];
        // The next tile will read these.
        prefetch_rows((const float *)(map->texels + 2 * WINDOW_WIDTH) + footprint->places.steps[0],
                      2 * map->stride, 2);
    }
    footprint->across = 0.02f + 0.96f * (x - left);
    footprint->down = 0.02f + 0.96f * (y - top);
    footprint->per_depth = 1 / (map->tolerance[0] + map->tolerance[1] * lanes_abs(f->eye_depth));
}

// The words of each lane's two texels in a row, which is 0 for the upper and 1 for the lower.
LANES_INLINE void load_pair(const OcclusionMap *map, const Footprint *at, bool compact, int row,
                            Ints pair[4]) {
    const OcclusionTexel *first = map->texels + (row - 1) * (ptrdiff_t)map->stride - 1;
    if (compact)
        gather_from_window((const float *)first + at->places.steps[0], 2 * map->stride,
                           at->in_window, 4, pair);
    else
        gather_rows(first, &at->places, 1, pair);
}

LANES_INLINE Floats occlusion_of(const OcclusionMap *map, const Footprint *at, bool compact,
                                 Floats depth) {
    Floats sum = {0}, total = splat(1e-5f); // a surface that is in no texel gets none
    UNROLLED for (int row = 0; row < 2; row++) {
        Ints pair[4];
        load_pair(map, at, compact, row, pair);
        const Floats down = row ? at->down : 1 - at->down;
        UNROLLED for (int column = 0; column < 2; column++) {
            const Floats gap = lanes_abs((Floats)pair[2 * column + 1] - depth);
            const Floats weight =
                (column ? at->across : 1 - at->across) * down * positive(1 - gap * at->per_depth);
            sum += weight * (Floats)pair[2 * column];
            total += weight;
        }
    }
    return sum / total;
}

LANES_INLINE void enlarge(OcclusionMap map, bool compact, Fragments *fragments, int count) {
    Footprint footprints[MAX_VECTORS];
    for (int i = 0; i < count; i++)
        locate(&map, &fragments[i], compact, &footprints[i]);
    for (int i = 0; i < count; i++)
        fragments[i].occlusion =
            occlusion_of(&map, &footprints[i], compact, fragments[i].eye_depth);
}

void LANES_NAME(find_occlusion)(const void *uniforms, Fragments *fragments, int count) {
    const OcclusionMap *map = ((const Lighting *)uniforms)->occlusion;
    // A block's lanes are then at most two texels apart, or one in a block of two rows.
    if (HAS_WINDOWS && map->scale[0] < 0.6f && map->scale[1] < 0.6f)
        enlarge(*map, true, fragments, count);
    else
        enlarge(*map, false, fragments, count);
}
