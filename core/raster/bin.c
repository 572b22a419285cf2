// Culls triangles a vector at a time, and files the survivors under the bands that they span.
#include "core/raster/outline.h"
#include "core/raster/stages.h"
#include "core/simd/lanes.h"

typedef struct {
    Geometry *geometry;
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
} Verdicts;

LANES_INLINE void judge(const Binner *binner, const Ints slots[3], int count, Verdicts *verdicts) {
    Outlines o;
    load_outlines(&o, binner->geometry, slots);
    const Ints none = {0};
    const Mask present = ints_less(LANE_NUMBERS, splat_int(count));
    const Mask inside = ints_equal(o.outside[0] | o.outside[1] | o.outside[2], none);
    const Mask may_cross = ints_equal(o.outside[0] & o.outside[1] & o.outside[2], none);

    const Floats area = outline_areas(&o);
    const Mask clockwise = less(splat(0), area), anticlockwise = less(area, splat(0));
    const Mask facing = binner->draw->two_sided ? clockwise | anticlockwise
                        : binner->mirrored      ? anticlockwise
                                                : clockwise;
    const PixelBounds box = outline_bounds(&o, &binner->geometry->view);
    const Mask misses = ints_less(box.right, box.left) | ints_less(box.bottom, box.top);

    verdicts->visible = mask_bits(present & inside & facing & ~misses);
    verdicts->to_clip = mask_bits(present & ~inside & may_cross);
    verdicts->first_band = (Ints)((Uints)box.top / BAND_ROWS);
    verdicts->last_band = (Ints)((Uints)box.bottom / BAND_ROWS);
    const Ints words[4] = {slots[0], select_ints(clockwise, slots[1], slots[2]),
                           select_ints(clockwise, slots[2], slots[1]),
                           splat_int(binner->draw->style)};
    scatter_rows((Row *)verdicts->triangles, 1, words);
}

LANES_INLINE bool file_triangle(const Binner *binner, const Verdicts *verdicts, int lane) {
    const BinnedTriangle triangle = verdicts->triangles[lane];
    APPEND_TO_LISTS(binner->bins, verdicts->first_band[lane], verdicts->last_band[lane], triangle,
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
        Verdicts verdicts;
        judge(binner, fan, count - 1 - first, &verdicts);
        for (unsigned left = verdicts.visible; left; left &= left - 1)
            if (!file_triangle(binner, &verdicts, __builtin_ctz(left)))
                return false;
    }
    return true;
}

bool LANES_NAME(bin_triangles)(Geometry *geometry, const Draw *draw, int first, int end, Bin *bins,
                               Error *error) {
    const bool mirrored = affine_mirrors(draw->to_world) != affine_mirrors(&geometry->view.to_eye);
    const Binner binner = {geometry, draw, mirrored, bins, error};
    const int vertex_slots = style_vertex_slots(draw->style);
    for (int i = first; i < end; i += LANES) {
        Ints slots[3];
        UNROLLED for (int k = 0; k < 3; k++) {
            slots[k] = draw->first_slot + load_ints(draw->mesh->corner[k] + i) * vertex_slots;
        }
        Verdicts verdicts;
        judge(&binner, slots, end - i, &verdicts);
        for (unsigned left = verdicts.visible | verdicts.to_clip; left; left &= left - 1) {
            const int lane = __builtin_ctz(left);
            if (!(verdicts.to_clip >> lane & 1 ? bin_clipped(&binner, i + lane)
                                               : file_triangle(&binner, &verdicts, lane)))
                return false;
        }
    }
    return true;
}
