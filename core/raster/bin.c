// Culls triangles a vector at a time, and appends the others to the bins of the bands.
#include "core/raster/bin.h"

#include "core/raster/clip.h"
#include "core/raster/screen_triangles.h"
#include "core/simd/gather.h"
#include "core/simd/lanes.h"

typedef struct {
    BinnedGeometry *geometry;
    const Draw *draw;
    bool mirrored; // the draw's fronts are anticlockwise on the screen
    Bin *bins;
    Error *error;
} Binner;

// What became of a vector of triangles. Bit i of the masks is lane i.
typedef struct {
    unsigned visible, to_clip;
    Ints first_band, last_band;
    BinnedTriangle triangles[LANES];
} CulledTriangles;

// ---- Small triangles

LANES_INLINE Ints pack_halves(Ints low, Ints high) {
    return (Ints)(((Uints)low & 0xffff) | (Uints)high << 16);
}

LANES_INLINE Ints least_of(const Ints at[3]) {
    return ints_min(ints_min(at[0], at[1]), at[2]);
}

// Of the `candidates`, those less than two pixels wide and high that have no sample within them or
// on their edges. Each sample of the pattern comes at most twice across such a one, and twice down.
LANES_INLINE Mask between_samples(const ScreenTriangles *t, Mask clockwise, Mask candidates,
                                  const SamplePattern *pattern) {
    const Ints left = least_of(t->x), top = least_of(t->y);
    Ints x[3], y[3], extents = {0};
    UNROLLED for (int k = 0; k < 3; k++) {
        x[k] = t->x[k] - left;
        y[k] = t->y[k] - top;
        extents |= x[k] | y[k];
    }
    const Mask small = candidates & ints_less(extents, splat_int(2 * SUBPIXELS));
    if (!any(small))
        return small;

    // Edge k's function is slopes . (x, y) - offset, and is negative outside.
    Ints slopes[3];
    Uints offsets[3], across[3], down[3];
    UNROLLED for (int k = 0; k < 3; k++) {
        const Ints a = y[k] - y[(k + 1) % 3], b = x[(k + 1) % 3] - x[k];
        const Ints per_x = select_ints(clockwise, a, -a), per_y = select_ints(clockwise, b, -b);
        slopes[k] = pack_halves(per_x, per_y);
        offsets[k] = (Uints)multiply_add_halves(slopes[k], pack_halves(x[k], y[k]));
        across[k] = (Uints)per_x * SUBPIXELS;
        down[k] = (Uints)per_y * SUBPIXELS;
    }
    Uints all_outside = ~(Uints){0};
    for (int s = 0; s < pattern->rounds * pattern->samples_per_round; s++) {
        const Ints first = pack_halves((pattern->x[s] - left) & (SUBPIXELS - 1),
                                       (pattern->y[s] - top) & (SUBPIXELS - 1));
        Uints outside[4] = {{0}};
        UNROLLED for (int k = 0; k < 3; k++) {
            const Uints value = (Uints)multiply_add_halves(slopes[k], first) - offsets[k];
            outside[0] |= value;
            outside[1] |= value + across[k];
            outside[2] |= value + down[k];
            outside[3] |= value + across[k] + down[k];
        }
        all_outside &= outside[0] & outside[1] & outside[2] & outside[3];
    }
    return small & is_negative((Ints)all_outside);
}

// ---- Culling and binning

LANES_INLINE void cull(const Binner *binner, const Ints slots[3], int count,
                       CulledTriangles *culled) {
    ScreenTriangles t;
    load_screen_triangles(&t, binner->geometry, slots);
    const Ints none = {0};
    const Mask present = ints_less(LANE_NUMBERS, splat_int(count));
    const Mask inside = ints_equal(t.outside[0] | t.outside[1] | t.outside[2], none);
    const Mask may_cross = ints_equal(t.outside[0] & t.outside[1] & t.outside[2], none);

    const Floats area = triangle_areas(&t);
    const Mask clockwise = less(splat(0), area), anticlockwise = less(area, splat(0));
    const Mask front = binner->mirrored ? anticlockwise : clockwise;
    const Mask back = binner->mirrored ? clockwise : anticlockwise;
    const Draw *draw = binner->draw;
    const Mask facing = draw->faces == FRONT_FACES  ? front
                        : draw->faces == BACK_FACES ? back
                                                    : front | back;
    const PixelBounds box = triangle_bounds(&t, &binner->geometry->view);
    const Mask misses = ints_less(box.right, box.left) | ints_less(box.bottom, box.top);

    const Mask visible = present & inside & facing & ~misses;
    culled->visible = mask_bits(
        visible & ~between_samples(&t, clockwise, visible, binner->geometry->view.samples));
    culled->to_clip = mask_bits(present & ~inside & may_cross);
    culled->first_band = (Ints)((Uints)box.top / BAND_ROWS);
    culled->last_band = (Ints)((Uints)box.bottom / BAND_ROWS);
    const Ints first =
        draw->key & KEY_FACING ? select_ints(back, slots[0] | BACK_FACE_BIT, slots[0]) : slots[0];
    const Ints words[4] = {first, select_ints(clockwise, slots[1], slots[2]),
                           select_ints(clockwise, slots[2], slots[1]), splat_int(draw->key)};
    scatter_rows((Row *)culled->triangles, 1, words);
}

LANES_INLINE bool append_to_bins(const Binner *binner, const CulledTriangles *culled, int lane) {
    const BinnedTriangle triangle = culled->triangles[lane];
    APPEND_TO_LISTS(binner->bins, culled->first_band[lane], culled->last_band[lane], triangle,
                    binner->error)
    return true;
}

// Neighbours in a mesh mostly lie within the same band.
LANES_INLINE bool share_one_band(const CulledTriangles *culled, int band) {
    const Ints differences = (culled->first_band ^ band) | (culled->last_band ^ band);
    return !(culled->visible & ~mask_bits(ints_equal(differences, splat_int(0))));
}

// Writing every lane, and keeping only the visible, spares the branches.
LANES_INLINE bool append_all(Bin *bin, const CulledTriangles *culled, Error *error) {
    if (!list_reserve(bin, bin->count + 2 * LANES, error))
        return false;
    BinnedTriangle *next = bin->items + bin->count;
    const unsigned visible = culled->visible;
    UNROLLED for (int lane = 0; lane < LANES; lane++) {
        *next = culled->triangles[lane];
        next += visible >> lane & 1;
    }
    bin->count = next - bin->items;
    return true;
}

static bool bin_clipped(const Binner *binner, int triangle) {
    int32_t corners[MAX_CLIPPED_CORNERS + LANES];
    const int count = clip_triangle(binner->geometry, binner->draw, triangle, corners);
    for (int i = count; count > 0 && i < count + LANES; i++)
        corners[i] = corners[0];
    for (int first = 1; first + 1 < count; first += LANES) {
        const Ints fan[3] = {splat_int(corners[0]), load_ints(corners + first),
                             load_ints(corners + first + 1)};
        CulledTriangles culled;
        cull(binner, fan, count - 1 - first, &culled);
        for (unsigned left = culled.visible; left; left &= left - 1)
            if (!append_to_bins(binner, &culled, __builtin_ctz(left)))
                return false;
    }
    return true;
}

LANES_INLINE bool append_culled(const Binner *binner, const CulledTriangles *culled, int first) {
    if (culled->visible && !culled->to_clip) {
        const int band = culled->first_band[__builtin_ctz(culled->visible)];
        if (share_one_band(culled, band))
            return append_all(&binner->bins[band], culled, binner->error);
    }
    for (unsigned left = culled->visible | culled->to_clip; left; left &= left - 1) {
        const int lane = __builtin_ctz(left);
        if (!(culled->to_clip >> lane & 1 ? bin_clipped(binner, first + lane)
                                          : append_to_bins(binner, culled, lane)))
            return false;
    }
    return true;
}

// draw_vertex_slot, for each lane.
LANES_INLINE Ints vertex_slots(const Draw *draw, Ints vertices) {
    const int size = draw_vertex_slots(draw);
    if (!draw->group_slots)
        return draw->first_slot + vertices * size;
    RowPlaces groups;
    place_rows(&groups, (Ints)((Uints)vertices / MESH_PADDING), sizeof(int32_t));
#define GROUP_SLOT(lane) draw->group_slots[groups.steps[lane]]
    return (Ints){EACH_LANE(GROUP_SLOT)} + (vertices & (MESH_PADDING - 1)) * size;
}

bool LANES_NAME(bin_triangles)(BinnedGeometry *geometry, const Draw *draw, int first, int end,
                               Bin *bins, Error *error) {
    assert(first % MESH_PADDING == 0 && end <= draw->mesh->triangle_count);
    const bool mirrored = affine_mirrors(draw->to_world) != affine_mirrors(&geometry->view.to_eye);
    const Binner binner = {geometry, draw, mirrored, bins, error};
    for (int i = first; i < end; i += LANES) {
        Ints slots[3];
        UNROLLED for (int k = 0; k < 3; k++) {
            slots[k] = vertex_slots(draw, load_ints(draw->mesh->corner[k] + i));
        }
        CulledTriangles culled;
        cull(&binner, slots, end - i, &culled);
        if (!append_culled(&binner, &culled, i))
            return false;
    }
    return true;
}
