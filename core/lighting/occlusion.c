// Each texel looks at a spiral of others within the radius, and counts how far they rise above its
// tangent plane. The spirals of each 4x4 texels interleave, and a blur of just that size joins
// them. Nothing is random, so that the result changes only as the depths do.
#include "core/lighting/occlusion.h"

#include "core/math/exact_math.h"
#include "core/os/parallel.h"
#include "core/simd/gather.h"
#include "core/simd/lanes.h"
#include "core/simd/lanes_math.h"

enum { PATTERN = 4, TAPS = 8, ROWS_AT_ONCE = 16 };
enum { BORDER = 16 }; // floats or texels, on every side of each plane

// One float for each texel.
typedef struct {
    float *values; // (0, 0)
    size_t stride;
} Channel;

typedef struct {
    OcclusionMap *map;
    const Texture *source;
    bool orthographic;
    float far, radius, strength;
    float zoom[2], max_reach;               // texels
    float spirals[PATTERN][TAPS][2][LANES]; // for each row of the pattern, within the unit disc
    Channel depth, raw, across;
} Work;

LANES_INLINE float *row_of(Channel channel, int y) {
    return channel.values + (ptrdiff_t)y * (ptrdiff_t)channel.stride;
}

static void fill_spirals(Work *work) {
    static const int order[PATTERN][PATTERN] = {
        {0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
    for (int y = 0; y < PATTERN; y++) {
        for (int tap = 0; tap < TAPS; tap++) {
            for (int x = 0; x < PATTERN; x++) {
                const int index = tap * PATTERN * PATTERN + order[y][x];
                const double turns = tap * 0.375 + order[y][x] * 0.6180339887498949;
                const double t = (index + 1.0) / (TAPS * PATTERN * PATTERN),
                             reach = sqrt(t * sqrt(t));
                for (int lane = x; lane < LANES; lane += PATTERN) {
                    work->spirals[y][tap][0][lane] = reach * exact_cos(turns);
                    work->spirals[y][tap][1][lane] = reach * exact_sin(turns);
                }
            }
        }
    }
}

// ---- Steps, each for one row

// Gives the depths a border of background.
static void copy_depth(const Work *work, int y) {
    const int width = work->map->width;
    float *row = row_of(work->depth, y);
    memcpy(row, texture_float_row(work->source, 0, y), width * sizeof *row);
    for (int x = 1; x <= BORDER; x++)
        row[-x] = row[width - 1 + x] = work->far;
    for (int x = -BORDER; y == 0 && x < width + BORDER; x++)
        for (int i = 1; i <= PATTERN / 2; i++)
            row_of(work->depth, -i)[x] = row_of(work->depth, work->map->height - 1 + i)[x] =
                work->far;
}

// In eye space, but with y down.
LANES_INLINE Floats3 point_at(const Work *work, Floats x, Floats y, Floats depth) {
    const Floats spread = work->orthographic ? splat(1) : depth;
    return (Floats3){(x - 0.5f * (work->map->width - 1)) * (1 / work->zoom[0]) * spread,
                     (y - 0.5f * (work->map->height - 1)) * (1 / work->zoom[1]) * spread, depth};
}

// Toward whichever neighbour is more likely of the same face: the one whose own slope leads here.
LANES_INLINE Floats3 tangent(const Work *work, const float *at, Floats x, Floats y, Floats3 centre,
                             int step_x, int step_y) {
    const ptrdiff_t step = step_x + step_y * (ptrdiff_t)work->depth.stride;
    const Floats before = load_floats(at - step), after = load_floats(at + step);
    const Floats miss_before = lanes_abs(2 * before - load_floats(at - 2 * step) - centre.z);
    const Floats miss_after = lanes_abs(2 * after - load_floats(at + 2 * step) - centre.z);
    const Mask forward = less(miss_after + 0.1f * lanes_abs(after - centre.z),
                              miss_before + 0.1f * lanes_abs(before - centre.z));
    const Floats sign = lanes_select(forward, splat(1), splat(-1));
    const Floats3 other = point_at(work, x + sign * (float)step_x, y + sign * (float)step_y,
                                   lanes_select(forward, after, before));
    return scale3(sub3(other, centre), sign);
}

// What each lane sees on its spiral of `reach` texels. Short loops overlap better than one.
LANES_INLINE void find_taps(const Work *work, Floats x, int row, Floats reach, Floats3 taps[TAPS]) {
    RowPlaces places[TAPS];
    for (int tap = 0; tap < TAPS; tap++) {
        const float(*spiral)[LANES] = work->spirals[row % PATTERN][tap];
        const Ints tap_x =
            round_to_ints(lanes_clamp(x + reach * load_floats(spiral[0]), 0, work->map->width - 1));
        const Ints tap_y = round_to_ints(
            lanes_clamp((float)row + reach * load_floats(spiral[1]), 0, work->map->height - 1));
        taps[tap].x = to_floats(tap_x);
        taps[tap].y = to_floats(tap_y);
        place_rows(&places[tap], tap_y * (int)work->depth.stride + tap_x, sizeof(float));
    }
    for (int tap = 0; tap < TAPS; tap++)
        taps[tap] = point_at(work, taps[tap].x, taps[tap].y,
                             gather_placed_floats(row_of(work->depth, 0), &places[tap]));
}

LANES_INLINE Floats occlusion_at(const Work *work, int first, int row) {
    const float *at = row_of(work->depth, row) + first;
    const Floats x = to_floats(first + LANE_NUMBERS), y = splat(row), depth = load_floats(at);
    const Mask solid = less(depth, splat(work->far));
    if (!any(solid))
        return splat(0);
    const Floats3 centre = point_at(work, x, y, depth);
    const Floats3 normal = normalize3(
        cross3(tangent(work, at, x, y, centre, 0, 1), tangent(work, at, x, y, centre, 1, 0)));
    const Floats wanted = work->radius * work->zoom[1] / (work->orthographic ? splat(1) : depth);
    const Floats reach = lanes_min(wanted, splat(work->max_reach));
    const Floats radius = work->radius * reach / wanted, falloff = 1 / (radius * radius);
    Floats3 taps[TAPS];
    find_taps(work, x, row, reach, taps);
    Floats sum = {0};
    for (int tap = 0; tap < TAPS; tap++) {
        const Floats3 offset = sub3(taps[tap], centre);
        const Floats squared = dot3(offset, offset), rise = positive(dot3(offset, normal));
        const Floats away = squared * falloff;
        // The square of the elevation's sine, less a little for rounding and for gentle curves.
        sum += positive(rise * rise / squared - 0.02f) * positive(1 - away * away);
    }
    return lanes_select(solid, sum, splat(0));
}

static void estimate(const Work *work, int y) {
    for (int x = 0; x < work->map->width; x += LANES)
        store_floats(row_of(work->raw, y) + x, occlusion_at(work, x, y));
}

// Five taps with half weights at the ends take each place of the pattern once.
LANES_INLINE Floats blur(const Work *work, const float *values, const float *depths,
                         ptrdiff_t step) {
    const Floats depth = load_floats(depths);
    const Floats tolerance = work->map->tolerance[0] + work->map->tolerance[1] * lanes_abs(depth);
    Floats sum = load_floats(values), total = splat(1);
    UNROLLED for (int i = -PATTERN / 2; i <= PATTERN / 2; i++) {
        if (i == 0)
            continue;
        const Floats other = load_floats(depths + i * step);
        const Mask same = less(lanes_abs(other - depth), tolerance) & less(other, splat(work->far));
        const float weight = i % 2 ? 1 : 0.5f;
        sum += lanes_select(same, weight * load_floats(values + i * step), splat(0));
        total += lanes_select(same, splat(weight), splat(0));
    }
    return sum / total;
}

static void blur_across(const Work *work, int y) {
    estimate(work, y);
    for (int x = 0; x < work->map->width; x += LANES)
        store_floats(row_of(work->across, y) + x,
                     blur(work, row_of(work->raw, y) + x, row_of(work->depth, y) + x, 1));
}

static void blur_down(const Work *work, int y) {
    // With this gain, the foot of a wall loses about the half of the sky that the wall hides.
    const float gain = 4.5f / TAPS * work->strength;
    // The faintest occlusion counts as none, so that open surfaces are even, and quick to draw.
    const float toe = 1 + fminf(work->strength, 1) / 64;
    const OcclusionMap *map = work->map;
    OcclusionTexel *texels = map->texels + y * map->stride;
    for (int x = 0; x < map->width; x += LANES) {
        const float *depths = row_of(work->depth, y) + x;
        const Floats mean = blur(work, row_of(work->across, y) + x, depths, work->depth.stride);
        const Ints amount = (Ints)positive(1 - toe * lanes_exp2(-1.44269504f * gain * mean));
        const Ints depth = load_ints(depths);
        store_ints(texels + x, LANES_SHUFFLE(amount, depth, FIRST_HALVES));
        store_ints(texels + x + LANES / 2, LANES_SHUFFLE(amount, depth, SECOND_HALVES));
    }
    texels[-1] = texels[0];
    texels[map->width] = texels[map->width - 1];
    const size_t bytes = (map->width + 2) * sizeof *texels;
    if (y == 0)
        memcpy(texels - map->stride - 1, texels - 1, bytes);
    if (y == map->height - 1)
        memcpy(texels + map->stride - 1, texels - 1, bytes);
}

// ---- The whole

typedef struct {
    const Work *work;
    void (*do_row)(const Work *work, int y);
} Step;

static bool do_rows(void *context, int index, Error *error) {
    (void)error;
    const Step *step = context;
    for (int y = index * ROWS_AT_ONCE;
         y < int_min((index + 1) * ROWS_AT_ONCE, step->work->map->height); y++)
        step->do_row(step->work, y);
    return true;
}

bool LANES_NAME(occlusion_compute)(OcclusionMap *map, const Texture *depth, const View *view,
                                   const View *picture, AmbientOcclusion settings, Error *error) {
    const size_t stride = divide_up(view->width, BORDER) * BORDER + 2 * BORDER;
    const size_t size = stride * (view->height + PATTERN), corner = stride * PATTERN / 2 + BORDER;
    const size_t overhang = 4 * stride * sizeof(OcclusionTexel); // of a window at the last row
    float *memory = scratch_reserve(&map->memory, 5 * size * sizeof(float) + overhang, error);
    if (!memory)
        return false;
    // A surface that is seen at a slant changes its depth by some texels' widths from one to the
    // next.
    const float slant = 12 / view->zoom.y;
    *map = (OcclusionMap){
        view->width,
        view->height,
        stride,
        (OcclusionTexel *)(memory + 3 * size) + corner,
        {(double)view->width / picture->width, (double)view->height / picture->height},
        {view->orthographic ? slant : 0, view->orthographic ? 0 : slant},
        map->memory};
    Work work = {.map = map,
                 .source = depth,
                 .orthographic = view->orthographic,
                 .far = view->far,
                 .radius = settings.radius,
                 .strength = settings.strength,
                 .zoom = {view->zoom.x, view->zoom.y},
                 .max_reach = 0.25f * view->height,
                 .depth = {memory + corner, stride},
                 .raw = {memory + size + corner, stride},
                 .across = {memory + 2 * size + corner, stride}};
    fill_spirals(&work);
    const int count = divide_up(view->height, ROWS_AT_ONCE);
    return parallel_for(count, do_rows, &(Step){&work, copy_depth}, error) &&
           parallel_for(count, do_rows, &(Step){&work, blur_across}, error) &&
           parallel_for(count, do_rows, &(Step){&work, blur_down}, error);
}
