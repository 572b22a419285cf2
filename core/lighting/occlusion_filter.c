// Enlarges the occlusion map for fragments, from those of its texels that lie on the same surface.
#include "core/lighting/lighting.h"
#include "core/pipeline/fragments.h"
#include "core/simd/lanes.h"

// A fragment's place among four texels.
typedef struct {
    RowPlaces places;
    Floats across, down, per_depth;
} Footprint;

// No weight is quite 0, so that the one texel on a thin thing still counts.
LANES_INLINE void locate(const OcclusionMap *map, const Fragments *f, Footprint *footprint) {
    const Floats x = lanes_min(f->screen.x * map->scale[0] + 0.5f, splat(map->width + 0.5f));
    const Floats y = lanes_min(f->screen.y * map->scale[1] + 0.5f, splat(map->height + 0.5f));
    const Floats left = lanes_floor(x), top = lanes_floor(y);
    place_rows(&footprint->places, round_to_ints(top * (float)map->stride + left),
               sizeof(OcclusionTexel));
    footprint->across = 0.02f + 0.96f * (x - left);
    footprint->down = 0.02f + 0.96f * (y - top);
    footprint->per_depth = 1 / (map->tolerance[0] + map->tolerance[1] * lanes_abs(f->eye_depth));
}

LANES_INLINE Floats occlusion_of(const OcclusionMap *map, const Footprint *at, Floats depth) {
    Floats sum = {0}, total = splat(1e-5f); // a surface that is in no texel gets none
    UNROLLED for (int row = 0; row < 2; row++) {
        Ints pair[4];
        gather_rows(map->texels + (row - 1) * (ptrdiff_t)map->stride - 1, &at->places, 1, pair);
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

void LANES_NAME(find_occlusion)(const void *uniforms, Fragments *fragments, int count) {
    const OcclusionMap map = *((const Lighting *)uniforms)->occlusion;
    Footprint footprints[MAX_VECTORS];
    for (int i = 0; i < count; i++)
        locate(&map, &fragments[i], &footprints[i]);
    for (int i = 0; i < count; i++)
        fragments[i].occlusion = occlusion_of(&map, &footprints[i], fragments[i].eye_depth);
}
