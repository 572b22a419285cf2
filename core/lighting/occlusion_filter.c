// Enlarges the occlusion map for fragments, from those of its texels that lie on the same surface.
#include "core/lighting/lighting.h"
#include "core/pipeline/fragments.h"
#include "core/simd/lanes.h"

LANES_INLINE Floats occlusion_of(const OcclusionMap *map, const Fragments *f) {
    const Floats x = lanes_clamp(f->screen.x * map->scale[0] + 0.5f, 0, map->width + 0.5f);
    const Floats y = lanes_clamp(f->screen.y * map->scale[1] + 0.5f, 0, map->height + 0.5f);
    const Floats left = lanes_floor(x), top = lanes_floor(y);
    RowPlaces places;
    place_rows(&places, round_to_ints(top) * (int)map->stride + round_to_ints(left),
               sizeof(OcclusionTexel));
    const Floats per_depth = 1 / (map->tolerance[0] + map->tolerance[1] * lanes_abs(f->eye_depth));
    Floats sum = {0}, total = splat(1e-4f); // a surface that is in no texel gets none
    UNROLLED for (int row = 0; row < 2; row++) {
        Ints pair[4];
        gather_rows(map->texels + (row - 1) * (ptrdiff_t)map->stride - 1, &places, 1, pair);
        const Floats down = row ? y - top : 1 - (y - top);
        UNROLLED for (int column = 0; column < 2; column++) {
            const Floats gap = lanes_abs((Floats)pair[2 * column + 1] - f->eye_depth);
            const Floats across = column ? x - left : 1 - (x - left);
            const Floats weight = (across * down + 0.01f) * positive(1 - gap * per_depth);
            sum += weight * (Floats)pair[2 * column];
            total += weight;
        }
    }
    return sum / total;
}

void LANES_NAME(find_occlusion)(const void *uniforms, Fragments *fragments, int count) {
    const OcclusionMap map = *((const Lighting *)uniforms)->occlusion;
    for (Fragments *f = fragments; f < fragments + count; f++)
        f->occlusion = occlusion_of(&map, f);
}
