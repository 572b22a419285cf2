#include "core/lighting/shadow_filter.h"

#include "core/simd/lanes.h"
#include "core/simd/matrix.h"

// The cone's slope, in depth for each unit across the map.
enum { LEAST_SLOPE = 2, STEEPEST_SLOPE = 32 };

// A receiver in the map.
typedef struct {
    Floats u, v;             // texels from the map's top left, with the whole filter inside it
    Floats distance;         // from the light, less what rounding may have added
    Floats slope_u, slope_v; // of the cone, for each texel
    Floats radius;           // of the filter, in texels
    RowPlaces cells;
    Mask wanted;
} Footprint;

// Nothing casts beyond the map, so what lies there is not wanted.
LANES_INLINE void locate(const Shadow *shadow, const ShadowMap *map, bool perspective,
                         const Receiver *receivers, VectorSet set, Footprint *footprints) {
    Matrix to_light;
    memcpy(to_light.rows, map->to_light, sizeof to_light.rows);
    const float width = map->distances.levels->width, height = map->distances.levels->height;
    const float map_zoom = map->zoom, per_texel = 1 / map_zoom, most = map->radius,
                margin = most + 1;
    const float half_softness = shadow->half_softness, columns = map->cell_columns,
                rounding = map->rounding;
    FOR_EACH_VECTOR (i, set) {
        const Floats3 at = matrix_apply(&to_light, receivers[i].position);
        const Floats3 normal = matrix_apply_to_direction(&to_light, receivers[i].face_normal);
        const Floats zoom = perspective ? map_zoom / at.z : splat(map_zoom);
        const Floats texel = perspective ? at.z * per_texel : splat(per_texel);
        const Floats steepness = perspective ? 1.05f * at.z / dot3(normal, at) : 1.05f / normal.z;
        const Floats u = 0.5f * width + at.x * zoom, v = 0.5f * height - at.y * zoom;
        Footprint *f = &footprints[i];
        f->u = lanes_clamp(u, margin, width - margin);
        f->v = lanes_clamp(v, margin, height - margin);
        f->wanted = less(splat(0), receivers[i].weight) & ints_equal((Ints)u, (Ints)f->u) &
                    ints_equal((Ints)v, (Ints)f->v);
        f->slope_u =
            texel * lanes_clamp(lanes_abs(normal.x * steepness), LEAST_SLOPE, STEEPEST_SLOPE);
        f->slope_v =
            texel * lanes_clamp(lanes_abs(normal.y * steepness), LEAST_SLOPE, STEEPEST_SLOPE);
        f->radius = lanes_clamp(half_softness * zoom, SHADOW_LEAST_RADIUS, most);
        f->distance =
            at.z - (0.1f * (f->slope_u + f->slope_v) + (0x1p-19f * lanes_abs(at.z) + rounding));
        place_rows(&f->cells,
                   round_to_ints(lanes_floor(f->v * (1.0f / SHADOW_CELL)) * columns +
                                 lanes_floor(f->u * (1.0f / SHADOW_CELL))),
                   sizeof *map->cells);
    }
}

LANES_INLINE Floats within_cell(Floats texels) {
    return texels - SHADOW_CELL * lanes_floor(texels * (1.0f / SHADOW_CELL));
}

// Most fragments are far from any shadow's edge, and their cells settle them. Returns the vectors
// that have lanes left.
static VectorSet settle_by_cells(const ShadowMap *map, Receiver *receivers, VectorSet set,
                                 Footprint *footprints) {
    const void *cells = map->cells;
    VectorSet unsettled = 0;
    FOR_EACH_VECTOR (i, set) {
        Footprint *f = &footprints[i];
        union {
            Ints words[4];
            struct {
                Floats least, slope_u, slope_v, most;
            };
        } cell;
        gather_rows(cells, &f->cells, 1, cell.words);
        // The plane comes nearest to the cone at its tip, or at its rim if the plane is steeper.
        const Floats least =
            cell.least + (cell.slope_u * within_cell(f->u) + cell.slope_v * within_cell(f->v));
        const Floats steeper = positive(lanes_abs(cell.slope_u) - f->slope_u) +
                               positive(lanes_abs(cell.slope_v) - f->slope_v);
        const Mask shaded = f->wanted & less(least - steeper * f->radius, f->distance);
        const Mask dark = less(cell.most, f->distance - (f->slope_u + f->slope_v) * f->radius);
        put(&receivers[i].visible, shaded & dark, receivers[i].visible - receivers[i].weight);
        f->wanted = shaded & ~dark;
        unsettled |= vector_if_any(f->wanted, i);
    }
    return unsettled;
}

// ---- The filter

// Its rows or its columns.
typedef struct {
    Ints first;
    Floats weights[2 * SHADOW_MAX_RADIUS], biases[2 * SHADOW_MAX_RADIUS]; // the weights add up to 1
} Taps;

// The sharpest filter is the cubic B-spline. A wider one is a bell that reaches 0 at the radius.
LANES_INLINE void lay_taps(Taps *taps, Floats centre, Floats slope, Floats own_radius, int radius) {
    const Floats before = lanes_floor(centre - 0.5f), t = centre - 0.5f - before;
    taps->first = round_to_ints(before) + 1 - radius;
    Floats sum = {0};
    const Floats inverse_radius = radius == SHADOW_LEAST_RADIUS ? sum : 1 / own_radius;
    UNROLLED for (int i = 0; i < 2 * radius; i++) {
        const Floats offset =
            i < radius ? t + (float)(radius - 1 - i) : (float)(i + 1 - radius) - t;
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

LANES_INLINE void filter(const ShadowMap *map, int radius, Receiver *receivers, VectorSet set,
                         const Footprint *footprints) {
    const TextureLevel level = *map->distances.levels;
    struct {
        Taps across, down;
        RowPlaces places;
    } kernels[MAX_VECTORS];
    FOR_EACH_VECTOR (i, set) {
        const Footprint *f = &footprints[i];
        lay_taps(&kernels[i].across, f->u, f->slope_u, f->radius, radius);
        lay_taps(&kernels[i].down, f->v, f->slope_v, f->radius, radius);
        place_rows(&kernels[i].places,
                   multiply_add_halves(kernels[i].down.first, splat_int(level.stride)) +
                       kernels[i].across.first,
                   sizeof(float));
    }
    FOR_EACH_VECTOR (i, set) {
        const Taps *across = &kernels[i].across, *down = &kernels[i].down;
        Floats blocked = {0};
        _Pragma("GCC unroll 4") for (int y = 0; y < 2 * radius; y++) {
            const Floats limit = footprints[i].distance - down->biases[y];
            Ints distances[2 * SHADOW_MAX_RADIUS];
            gather_rows(level.floats + y * level.stride, &kernels[i].places, radius / 2, distances);
            Floats sum = {0};
            UNROLLED for (int x = 0; x < 2 * radius; x++) {
                const Floats weight = lanes_keep(
                    less((Floats)distances[x] + across->biases[x], limit), across->weights[x]);
                sum = x == 0 ? weight : sum + weight;
            }
            blocked += down->weights[y] * sum;
        }
        receivers[i].visible -= lanes_keep(footprints[i].wanted, receivers[i].weight * blocked);
    }
}

void LANES_NAME(filter_shadow_map)(const Shadow *shadow, const ShadowMap *map, Receiver *receivers,
                                   VectorSet set) {
    Footprint footprints[MAX_VECTORS];
    if (shadow->layout == SHADOW_CASCADES)
        locate(shadow, map, false, receivers, set, footprints);
    else
        locate(shadow, map, true, receivers, set, footprints);
    set = settle_by_cells(map, receivers, set, footprints);
    if (map->radius == SHADOW_LEAST_RADIUS)
        filter(map, SHADOW_LEAST_RADIUS, receivers, set, footprints);
    else if (map->radius == SHADOW_MAX_RADIUS)
        filter(map, SHADOW_MAX_RADIUS, receivers, set, footprints);
    else
        filter(map, (SHADOW_LEAST_RADIUS + SHADOW_MAX_RADIUS) / 2, receivers, set, footprints);
}
