#include "core/post/bloom.h"

#include "core/math/exact_math.h"
#include "core/os/parallel.h"
#include "core/post/upsample.h"
#include "core/post/workspace.h"
#include "core/simd/lanes.h"

enum { REACH = 10 }; // cells: over three times the widest deviation on any level

// One step on one level, done in bands of its rows.
typedef struct Step Step;
typedef void RowStep(const Step *step, int y, float *scratch);

struct Step {
    RowStep *do_row;
    const Framebuffer *from;
    const Framebuffer *coarser; // for blur_down: the glow so far, or NULL
    Framebuffer *to;
    int shift; // the levels from `from` to `to`, or from `to` to `coarser`
    float threshold;
    float weights[REACH + 1];
};

// ---- Rows

// Sums `side` rows of what exceeds the threshold. Scaling all three channels keeps the hue.
LANES_INLINE void sum_bright_rows(const Step *step, int top, int side, float *sums, size_t stride) {
    const Grid *grids = step->from->grids;
    const int bottom = int_min(top + side, grids->height);
    for (int x = 0; x < grids->width; x += LANES) {
        Floats sum[3] = {0};
        for (int y = top; y < bottom; y++) {
            Floats light[3];
            UNROLLED for (int c = 0; c < 3; c++) {
                light[c] = load_floats(grid_row(&grids[c], y) + x);
            }
            const Floats brightest = lanes_max(lanes_max(light[0], light[1]), light[2]);
            const Floats weight = positive(1 - step->threshold / brightest);
            UNROLLED for (int c = 0; c < 3; c++) {
                sum[c] += light[c] * weight;
            }
        }
        UNROLLED for (int c = 0; c < 3; c++) {
            store_floats(sums + c * stride + x, sum[c]);
        }
    }
}

// The mean over each cell, with darkness beyond the picture.
static void downsample(const Step *step, int y, float *scratch) {
    const int side = 1 << step->shift, width = step->from->grids->width;
    const size_t stride = step->from->grids->stride;
    sum_bright_rows(step, y * side, side, scratch, stride);
    const float per_area = 1 / ((float)side * side);
    for (int c = 0; c < 3; c++) {
        float *sums = scratch + c * stride, *row = grid_row(&step->to->grids[c], y);
        int count = width;
        for (int i = 0; i < step->shift; i++, count = (count + 1) / 2) {
#define EVEN_LANES(i) (2 * (i))
#define ODD_LANES(i) (2 * (i) + 1)
            sums[count] = 0;
            for (int x = 0; 2 * x < count; x += LANES) {
                const Ints a = load_ints(sums + 2 * x), b = load_ints(sums + 2 * x + LANES);
                store_floats(sums + x, (Floats)LANES_SHUFFLE(a, b, EVEN_LANES) +
                                           (Floats)LANES_SHUFFLE(a, b, ODD_LANES));
            }
        }
        for (int x = 0; x < count; x++)
            row[x] = sums[x] * per_area;
    }
}

static void blur_across(const Step *step, int y, float *scratch) {
    (void)scratch;
    for (int c = 0; c < 3; c++) {
        const float *from = grid_row(&step->from->grids[c], y);
        for (int x = 0; x < step->to->grids->width; x += LANES) {
            Floats sum = step->weights[0] * load_floats(from + x);
            UNROLLED for (int i = 1; i <= REACH; i++) {
                sum += step->weights[i] * (load_floats(from + x - i) + load_floats(from + x + i));
            }
            store_floats(grid_row(&step->to->grids[c], y) + x, sum);
        }
    }
}

static void blur_down(const Step *step, int y, float *scratch) {
    for (int c = 0; c < 3; c++) {
        const Grid *from = &step->from->grids[c];
        const float *so_far =
            step->coarser ? upsample_row(&step->coarser->grids[c], y, step->shift, scratch) : NULL;
        for (int x = 0; x < from->width; x += LANES) {
            Floats sum = so_far ? upsample_columns(so_far, x, step->shift) : splat(0);
            for (int i = int_max(-REACH, -y); i <= int_min(REACH, from->height - 1 - y); i++)
                sum += step->weights[i < 0 ? -i : i] * load_floats(grid_row(from, y + i) + x);
            store_floats(grid_row(&step->to->grids[c], y) + x, sum);
        }
    }
}

// ---- Levels

enum { ROWS_AT_ONCE = 8 };

static bool do_rows(void *context, int index, Error *error) {
    const Step *step = context;
    float *scratch = workspace_scratch(3 * step->from->grids->stride * sizeof(float), error);
    const int end = int_min((index + 1) * ROWS_AT_ONCE, step->to->grids->height);
    for (int y = index * ROWS_AT_ONCE; scratch && y < end; y++)
        step->do_row(step, y, scratch);
    return scratch != NULL;
}

static bool take_step(Step step, int level, const Framebuffer *picture, Error *error) {
    const int width = divide_up(picture->grids->width, 1 << level);
    const int height = divide_up(picture->grids->height, 1 << level);
    return (step.to->channels > 0 || framebuffer_create(step.to, width, height, 3, error)) &&
           parallel_for(divide_up(height, ROWS_AT_ONCE), do_rows, &step, error);
}

static void set_weights(Step *step, double deviation, int level, double total) {
    // A pixel is a square, which adds a variance of 1/12 as the light leaves and as it lands.
    // Shrinking and enlarging already blur by 1/12 and 1/6 of a cell squared.
    const double cell = 1 << level;
    const double variance = (deviation * deviation + 1.0 / 6) / (cell * cell) - (level ? 0.25 : 0);
    double weights[REACH + 1], sum = 0;
    for (int i = 0; i <= REACH; i++) {
        const double exponent = -0.5 * i * i / variance * 1.4426950408889634;
        weights[i] = exponent > -30 ? exact_exp2(exponent) : 0;
        sum += i ? 2 * weights[i] : weights[i];
    }
    for (int i = 0; i <= REACH; i++)
        step->weights[i] = weights[i] / sum * total;
}

bool LANES_NAME(bloom_compute)(BloomMemory *memory, const Framebuffer *framebuffer, Bloom bloom,
                               Glow *glow, Error *error) {
    double deviations[BLOOM_GAUSSIANS];
    for (int i = 0; i < BLOOM_GAUSSIANS; i++)
        deviations[i] = bloom_deviation(bloom, framebuffer->grids->height, i);

    Step step = {.do_row = downsample, .from = framebuffer, .threshold = bloom.threshold};
    for (int i = 0, level = 0; i < BLOOM_GAUSSIANS; i++) {
        step.shift = bloom_level(deviations[i]) - level;
        if (i > 0 && step.shift == 0)
            continue;
        level += step.shift;
        step.to = &memory->light[level];
        if (!take_step(step, level, framebuffer, error))
            return false;
        step = (Step){.do_row = downsample, .from = step.to};
    }

    *glow = (Glow){0};
    for (int i = BLOOM_GAUSSIANS - 1; i >= 0; i--) {
        const int level = bloom_level(deviations[i]);
        Step across = {
            .do_row = blur_across, .from = &memory->light[level], .to = &memory->across[level]};
        Step down = {.do_row = blur_down,
                     .from = across.to,
                     .coarser = glow->cells,
                     .to = &memory->glow[level],
                     .shift = glow->shift - level};
        set_weights(&across, deviations[i], level, 1);
        set_weights(&down, deviations[i], level, bloom.intensity / BLOOM_GAUSSIANS);
        if (!take_step(across, level, framebuffer, error) ||
            !take_step(down, level, framebuffer, error))
            return false;
        *glow = (Glow){down.to, level};
    }
    return true;
}
