// Works out the plane equations of a band's triangles, a vector of triangles at a time.
#include "core/simd/gather.h"
#include "core/simd/lanes.h"

#include "core/raster/screen_triangles.h"
#include "core/raster/setup.h"

enum { HEADER_WORDS = TRIANGLE_WORD(planes) };

// Turns a value's changes from corner 0 to corners 1 and 2 into its slopes for each pixel.
typedef struct {
    Floats x[2], y[2];
} SlopeWeights;

LANES_INLINE SlopeWeights slope_weights(const ScreenTriangles *t) {
    const Floats scale = (float)SUBPIXELS / triangle_areas(t);
    return (SlopeWeights){
        {to_floats(t->y[2] - t->y[0]) * scale, to_floats(t->y[0] - t->y[1]) * scale},
        {to_floats(t->x[0] - t->x[2]) * scale, to_floats(t->x[1] - t->x[0]) * scale}};
}

LANES_INLINE Ints slope(const Floats weights[2], Floats to_first, Floats to_second) {
    return (Ints)(weights[0] * to_first + weights[1] * to_second);
}

// `inverse_w` is that of each corner.
LANES_INLINE void set_up_group(Ints *words, const Slot *slots, const ScreenTriangles *t,
                               const SlopeWeights *weights, const Floats inverse_w[3], int count) {
    Ints values[3][VARYING_GROUP];
    UNROLLED for (int corner = 0; corner < 3; corner++) {
        gather_rows(slots, &t->places[corner], 1, values[corner]);
    }
    UNROLLED for (int i = 0; i < count; i++) {
        const Floats origin = (Floats)values[0][i];
        const Floats first = ((Floats)values[1][i] - origin) * inverse_w[1];
        const Floats second = ((Floats)values[2][i] - origin) * inverse_w[2];
        words[i] = values[0][i];
        words[count + i] = slope(weights->x, first, second);
        words[2 * count + i] = slope(weights->y, first, second);
    }
}

// Fills in the words from PLANES_VARYINGS on, and returns how many the planes have in all.
LANES_INLINE int set_up_varyings(Ints *planes, const BinnedGeometry *geometry, PipelineKey key,
                                 const ScreenTriangles *t, const SlopeWeights *weights, Mask back) {
    const Slot *groups = geometry->vertices.items + 1;
    Floats inverse_w[3];
    UNROLLED for (int corner = 0; corner < 3; corner++) {
        inverse_w[corner] = geometry->view.orthographic ? splat(1) : t->depth[corner];
    }
    for (int corner = 0; key & KEY_CLIP_SPACE && corner < 3; corner++) {
        Ints clip[4];
        gather_rows(groups + key_groups(key), &t->places[corner], 1, clip);
        inverse_w[corner] = 1 / (Floats)clip[3];
    }
    for (int group = 0; group < key_groups(key); group++) {
        Ints *words = planes + planes_group_start(group);
#define SET_UP_GROUP(count) set_up_group(words, groups + group, t, weights, inverse_w, count)
        if (key & KEY_FLAT)
            gather_rows(groups, &t->places[0], 1, words);
        else
            WITH_GROUP_SIZE(key, group, SET_UP_GROUP)
    }
    if (!planes_have_extra(key))
        return planes_extra_start(key);

    Ints *extra = planes + planes_extra_start(key);
    const Floats to_first = inverse_w[1] - inverse_w[0], to_second = inverse_w[2] - inverse_w[0];
    extra[EXTRA_INVERSE_W] = (Ints)inverse_w[0];
    extra[EXTRA_INVERSE_W_DX] = slope(weights->x, to_first, to_second);
    extra[EXTRA_INVERSE_W_DY] = slope(weights->y, to_first, to_second);
    extra[EXTRA_FACING] = (Ints)lanes_select(back, splat(-1), splat(1));
    return planes_extra_start(key) + EXTRA_WORDS;
}

// Narrows the bounds to the columns that the triangles have within a band, so that a long slanting
// one costs its length and not the area of its box. Floats err by far less than the margin.
LANES_INLINE void narrow_to_band(PixelBounds *box, const ScreenTriangles *t, int band) {
    const float top = band * BAND_ROWS * SUBPIXELS, bottom = top + BAND_ROWS * SUBPIXELS;
    Floats least = splat(0x1p30f), most = -least;
    UNROLLED for (int from = 0; from < 3; from++) {
        const int to = (from + 1) % 3;
        const Floats y = to_floats(t->y[from]), next_y = to_floats(t->y[to]);
        const Floats enters = lanes_max(lanes_min(y, next_y), splat(top));
        const Floats leaves = lanes_min(lanes_max(y, next_y), splat(bottom));
        const Mask crosses = less(enters, leaves);
        const Floats slant = to_floats(t->x[to] - t->x[from]) / (next_y - y);
        const Floats a = to_floats(t->x[from]) + slant * (enters - y),
                     b = to_floats(t->x[from]) + slant * (leaves - y);
        least = lanes_select(crosses, lanes_min(least, lanes_min(a, b)), least);
        most = lanes_select(crosses, lanes_max(most, lanes_max(a, b)), most);
    }
    box->left = ints_max(box->left, (round_to_ints(least) >> SUBPIXEL_BITS) - 1);
    box->right = ints_min(box->right, (round_to_ints(most) >> SUBPIXEL_BITS) + 1);
}

LANES_INLINE bool list_in_tiles(BandTriangles *triangles, const PixelBounds *box, int count,
                                int size, Error *error) {
    const Mask missed = ints_less(box->right, box->left);
    const Uints first = (Uints)select_ints(missed, splat_int(TILE_SIDE), box->left) / TILE_SIDE;
    const Uints last = (Uints)select_ints(missed, splat_int(0), box->right) / TILE_SIDE;
    const Ints ids = (int32_t)triangles->slots.count + LANE_NUMBERS * size;
    triangles->slots.count += (size_t)count * size;
    if (all(ints_equal((Ints)((first ^ first[0]) | (last ^ first[0])), splat_int(0)))) {
        TriangleIds *list = &triangles->tiles[first[0]];
        if (!list_reserve(list, list->count + 2 * LANES, error))
            return false;
        store_ints(list->items + list->count, ids);
        list->count += count;
        return true;
    }
    for (int lane = 0; lane < count; lane++)
        APPEND_TO_LISTS(&triangles->tiles[0], first[lane], last[lane], ids[lane], error)
    return true;
}

// Sets up the first of `available` triangles and those after it of the same key, up to a vector
// of them. Returns how many, or 0 on failure.
LANES_INLINE int set_up_some(BandTriangles *triangles, const BinnedGeometry *geometry,
                             const BinnedTriangle *binned, size_t available, int band,
                             Error *error) {
    RowPlaces places;
    Ints corners[4];
    const Ints lanes = ints_min(LANE_NUMBERS, splat_int(available < LANES ? available - 1 : LANES));
    place_rows(&places, lanes, sizeof *binned);
    gather_rows(binned, &places, 1, corners);
    const PipelineKey key = binned->key;
    const Mask alike = ints_equal(corners[3], splat_int(key));
    const int count = __builtin_ctz(~mask_bits(alike & ints_equal(lanes, LANE_NUMBERS)));
    UNROLLED for (int i = 0; i < 3; i++) {
        corners[i] = select_ints(alike, corners[i], splat_int(binned->corners[i]));
    }

    const Mask back = ints_less(splat_int(BACK_FACE_BIT - 1), corners[0]);
    corners[0] &= BACK_FACE_BIT - 1;

    ScreenTriangles t;
    load_screen_triangles(&t, geometry, corners);
    PixelBounds box = triangle_bounds(&t, &geometry->view);
    const SlopeWeights weights = slope_weights(&t);
    const Floats to_first = t.depth[1] - t.depth[0], to_second = t.depth[2] - t.depth[0];

    Ints words[HEADER_WORDS + PLANES_MAX_WORDS + 3], *planes = words + HEADER_WORDS;
    UNROLLED for (int i = 0; i < 3; i++) {
        words[TRIANGLE_WORD(x) + i] = t.x[i];
        words[TRIANGLE_WORD(y) + i] = t.y[i];
    }
    words[TRIANGLE_WORD(left)] = box.left | box.right << 16;
    words[TRIANGLE_WORD(top)] = box.top | box.bottom << 16;
    words[TRIANGLE_WORD(key)] = splat_int(key);
    planes[PLANES_ORIGIN_X] = (Ints)(to_floats(t.x[0]) / (float)SUBPIXELS);
    planes[PLANES_ORIGIN_Y] = (Ints)(to_floats(t.y[0]) / (float)SUBPIXELS);
    planes[PLANES_DEPTH] = (Ints)t.depth[0];
    planes[PLANES_DEPTH_DX] = slope(weights.x, to_first, to_second);
    planes[PLANES_DEPTH_DY] = slope(weights.y, to_first, to_second);
    const int used = HEADER_WORDS + set_up_varyings(planes, geometry, key, &t, &weights, back);

    // One slot more lets the last triangle's planes be read in whole slots.
    const int size = divide_up(used, 4);
    words[used] = words[used + 1] = words[used + 2] = splat_int(0);
    const size_t total = triangles->slots.count + (size_t)LANES * size + 1;
    if (total > INT32_MAX / 2)
        return fail_system(error, "out of memory: too many triangles job a row of pixels");
    if (!list_reserve(&triangles->slots, total, error))
        return 0;
    Row *records = (Row *)&triangles->slots.items[triangles->slots.count];
    for (int slot = 0; slot < size; slot++)
        scatter_rows(records + slot, size, words + 4 * slot);
    if (any(ints_less(box.left + 2 * TILE_SIDE, box.right)))
        narrow_to_band(&box, &t, band);
    return list_in_tiles(triangles, &box, count, size, error) ? count : 0;
}

bool LANES_NAME(set_up_band)(BandTriangles *triangles, const BinnedGeometry *geometry, int band,
                             Error *error) {
    triangles->slots.count = 0;
    for (int column = 0; column < divide_up(geometry->view.width, TILE_SIDE); column++)
        triangles->tiles[column].count = 0;
    for (int job = 0; job < geometry->job_count; job++) {
        const Bin *bin = &geometry->bins.items[job * geometry->band_count + band];
        for (size_t done = 0, more; done < bin->count; done += more) {
            more =
                set_up_some(triangles, geometry, bin->items + done, bin->count - done, band, error);
            if (more == 0)
                return false;
        }
    }
    return true;
}
