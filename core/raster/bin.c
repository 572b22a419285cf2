// Culls triangles a vector at a time, and appends the others to the bins of the bands.
#include "core/raster/bin.h"

#include "core/raster/clip.h"
#include "core/raster/screen_triangles.h"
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

    culled->visible = mask_bits(present & inside & facing & ~misses);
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

bool LANES_NAME(bin_triangles)(BinnedGeometry *geometry, const Draw *draw, int first, int end,
                               Bin *bins, Error *error) {
    assert(first % MESH_PADDING == 0 && end <= draw->mesh->triangle_count);
    const bool mirrored = affine_mirrors(draw->to_world) != affine_mirrors(&geometry->view.to_eye);
    const Binner binner = {geometry, draw, mirrored, bins, error};
    const int vertex_slots = draw_vertex_slots(draw);
    for (int i = first; i < end; i += LANES) {
        Ints slots[3];
        UNROLLED for (int k = 0; k < 3; k++) {
            slots[k] = draw->first_slot + load_ints(draw->mesh->corner[k] + i) * vertex_slots;
        }
        CulledTriangles culled;
        cull(&binner, slots, end - i, &culled);
        for (unsigned left = culled.visible | culled.to_clip; left; left &= left - 1) {
            const int lane = __builtin_ctz(left);
            if (!(culled.to_clip >> lane & 1 ? bin_clipped(&binner, i + lane)
                                             : append_to_bins(&binner, &culled, lane)))
                return false;
        }
    }
    return true;
}
