// Works out the planes of a band's triangles, a vector of triangles at a time.
#include "core/simd/lanes.h"

#include "core/raster/outline.h"
#include "core/raster/setup.h"

enum { HEADER_WORDS = TRIANGLE_WORD(surface) };

// Turns a value's changes from corner 0 to corners 1 and 2 into its slopes for each pixel.
typedef struct {
    Floats x[2], y[2];
} SlopeWeights;

LANES_INLINE SlopeWeights slope_weights(const Outlines *o) {
    const Floats scale = (float)SUBPIXELS / outline_areas(o);
    return (SlopeWeights){
        {to_floats(o->y[2] - o->y[0]) * scale, to_floats(o->y[0] - o->y[1]) * scale},
        {to_floats(o->x[0] - o->x[2]) * scale, to_floats(o->x[1] - o->x[0]) * scale}};
}

LANES_INLINE Ints slope(const Floats weights[2], Floats to_first, Floats to_second) {
    return (Ints)(weights[0] * to_first + weights[1] * to_second);
}

LANES_INLINE void set_up_varyings(Ints *words, const Geometry *geometry, const Outlines *o,
                                  const SlopeWeights *weights, Layout layout) {
    const int count = style_varyings(layout), corners = style_is_constant(layout) ? 1 : 3;
    Ints values[3][MAX_VARYINGS + 3];
    UNROLLED for (int corner = 0; corner < corners; corner++) {
        gather_rows(geometry->vertices.items + 1, &o->places[corner], divide_up(count, 4),
                    values[corner]);
    }

    const bool perspective = !geometry->view.orthographic;
    UNROLLED for (int i = 0; i < count; i++) {
        words[i] = values[0][i];
        if (corners == 1)
            continue;
        const Floats origin = (Floats)values[0][i];
        const Floats first =
            ((Floats)values[1][i] - origin) * (perspective ? o->depth[1] : splat(1));
        const Floats second =
            ((Floats)values[2][i] - origin) * (perspective ? o->depth[2] : splat(1));
        words[count + i] = slope(weights->x, first, second);
        words[2 * count + i] = slope(weights->y, first, second);
    }
}

// Narrows the bounds to the columns that the triangles have within a band, so that a long slanting
// one costs its length and not the area of its box. Floats err by far less than the margin.
LANES_INLINE void narrow_to_band(PixelBounds *box, const Outlines *o, int band) {
    const float top = band * BAND_ROWS * SUBPIXELS, bottom = top + BAND_ROWS * SUBPIXELS;
    Floats least = splat(0x1p30f), most = -least;
    UNROLLED for (int from = 0; from < 3; from++) {
        const int to = (from + 1) % 3;
        const Floats y = to_floats(o->y[from]), next_y = to_floats(o->y[to]);
        const Floats enters = lanes_max(lanes_min(y, next_y), splat(top));
        const Floats leaves = lanes_min(lanes_max(y, next_y), splat(bottom));
        const Mask crosses = less(enters, leaves);
        const Floats slant = to_floats(o->x[to] - o->x[from]) / (next_y - y);
        const Floats a = to_floats(o->x[from]) + slant * (enters - y),
                     b = to_floats(o->x[from]) + slant * (leaves - y);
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
    for (int lane = 0; lane < count; lane++) {
        const int32_t id = (int32_t)triangles->slots.count + lane * size;
        APPEND_TO_LISTS(&triangles->tiles[0], first[lane], last[lane], id, error)
    }
    triangles->slots.count += (size_t)count * size;
    return true;
}

// Sets up the first of `available` triangles and those after it of the same style, up to a vector
// of them. Returns how many, or 0 on failure.
LANES_INLINE int set_up_some(BandTriangles *triangles, const Geometry *geometry,
                             const BinnedTriangle *binned, size_t available, int band,
                             Layout layout, Error *error) {
    RowPlaces places;
    Ints corners[4];
    const Ints lanes = ints_min(LANE_NUMBERS, splat_int(available < LANES ? available - 1 : LANES));
    place_rows(&places, lanes, sizeof *binned);
    gather_rows(binned, &places, 1, corners);
    const int32_t style = binned->style;
    const Mask alike = ints_equal(corners[3], splat_int(style));
    const int count = __builtin_ctz(~mask_bits(alike & ints_equal(lanes, LANE_NUMBERS)));
    UNROLLED for (int i = 0; i < 3; i++) {
        corners[i] = select_ints(alike, corners[i], splat_int(binned->corners[i]));
    }

    Outlines o;
    load_outlines(&o, geometry, corners);
    PixelBounds box = outline_bounds(&o, &geometry->view);
    const SlopeWeights weights = slope_weights(&o);
    const Floats to_first = o.depth[1] - o.depth[0], to_second = o.depth[2] - o.depth[0];

    Ints words[HEADER_WORDS + SURFACE_MAX_WORDS + 3], *surface = words + HEADER_WORDS;
    UNROLLED for (int i = 0; i < 3; i++) {
        words[TRIANGLE_WORD(x) + i] = o.x[i];
        words[TRIANGLE_WORD(y) + i] = o.y[i];
    }
    words[TRIANGLE_WORD(left)] = box.left | box.right << 16;
    words[TRIANGLE_WORD(top)] = box.top | box.bottom << 16;
    words[TRIANGLE_WORD(style)] = splat_int(style);
    surface[SURFACE_ORIGIN_X] = (Ints)(to_floats(o.x[0]) / (float)SUBPIXELS);
    surface[SURFACE_ORIGIN_Y] = (Ints)(to_floats(o.y[0]) / (float)SUBPIXELS);
    surface[SURFACE_DEPTH] = (Ints)o.depth[0];
    surface[SURFACE_DEPTH_DX] = slope(weights.x, to_first, to_second);
    surface[SURFACE_DEPTH_DY] = slope(weights.y, to_first, to_second);
    set_up_varyings(surface + SURFACE_VARYINGS, geometry, &o, &weights, layout);

    // One slot more lets the last surface be read in whole slots.
    const int used = HEADER_WORDS + style_surface_words(layout), size = divide_up(used, 4);
    words[used] = words[used + 1] = words[used + 2] = splat_int(0);
    const size_t total = triangles->slots.count + (size_t)LANES * size + 1;
    if (total > INT32_MAX / 2)
        return fail_system(error, "out of memory: too many triangles share a row of pixels");
    if (!list_reserve(&triangles->slots, total, error))
        return 0;
    Row *records = (Row *)&triangles->slots.items[triangles->slots.count];
    UNROLLED for (int slot = 0; slot < size; slot++) {
        scatter_rows(records + slot, size, words + 4 * slot);
    }
    if (any(ints_less(box.left + 2 * TILE_SIDE, box.right)))
        narrow_to_band(&box, &o, band);
    return list_in_tiles(triangles, &box, count, size, error) ? count : 0;
}

bool LANES_NAME(set_up_band)(BandTriangles *triangles, const Geometry *geometry, int band,
                             Error *error) {
    triangles->slots.count = 0;
    for (int column = 0; column < divide_up(geometry->view.width, TILE_SIDE); column++)
        triangles->tiles[column].count = 0;
    for (int share = 0; share < geometry->share_count; share++) {
        const Bin *bin = &geometry->bins.items[share * geometry->band_count + band];
        for (size_t done = 0, more; done < bin->count; done += more) {
            const int32_t style = bin->items[done].style;
#define SET_UP(layout)                                                                             \
    more = set_up_some(triangles, geometry, bin->items + done, bin->count - done, band, layout,    \
                       error)
            WITH_LAYOUT(style, SET_UP);
            if (more == 0)
                return false;
        }
    }
    return true;
}
