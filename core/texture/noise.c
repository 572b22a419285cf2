#include "core/texture/noise.h"

#include "core/math/exact_math.h"
#include "core/math/vector.h"
#include "core/os/parallel.h"

enum { HIGHEST = 32, MASK = NOISE_SIDE - 1, LANES = 4, MAX_CELLS = 16 };

typedef float Floats __attribute__((vector_size(LANES * sizeof(float)), aligned(4), may_alias));

// Row 2k is cos(k u) and row 2k + 1 is sin(k u), along a side of the tile.
typedef struct {
    float row[2 * HIGHEST][NOISE_SIDE];
} Waves;

static void make_waves(Waves *waves, int frequencies) {
    float sine[NOISE_SIDE];
    for (int i = 0; i < NOISE_SIDE; i++)
        sine[i] = (float)exact_sin((double)i / NOISE_SIDE);
    for (int k = 0; k < frequencies; k++)
        for (int i = 0; i < NOISE_SIDE; i++) {
            waves->row[2 * k][i] = sine[(k * i + NOISE_SIDE / 4) & MASK];
            waves->row[2 * k + 1][i] = sine[k * i & MASK];
        }
}

// The first `count` waves, each times its weight, added up. Four sums at once hide their latency.
static void add_waves(float sum[NOISE_SIDE], const Waves *waves, const float *weights, int stride,
                      int count) {
    for (int x = 0; x < NOISE_SIDE; x += 4 * LANES) {
        Floats a = {0}, b = {0}, c = {0}, d = {0};
        for (int k = 0; k < count; k++) {
            const Floats *wave = (const Floats *)&waves->row[k][x];
            const float weight = weights[k * stride];
            a += weight * wave[0];
            b += weight * wave[1];
            c += weight * wave[2];
            d += weight * wave[3];
        }
        memcpy(sum + x, (Floats[]){a, b, c, d}, 4 * sizeof a);
    }
}

static double amplitude(Spectrum spectrum, int along_u, int along_v) {
    const double u = along_u * spectrum.stretch, frequency = sqrt(u * u + along_v * along_v);
    if (frequency >= spectrum.high)
        return 0;
    const double x = frequency / spectrum.low, share = frequency / spectrum.high;
    return x * x / (1 + x * x * x * x) * (1 - share * share);
}

// Products of a wave along u and one along v span all plane waves, and let the sum be taken one
// axis at a time.
void noise_fill(NoiseField *field, Spectrum spectrum, Random *random) {
    const int count_v = 2 * (int)ceil(spectrum.high),
              count_u = 2 * (int)ceil(spectrum.high / spectrum.stretch);
    float weights[2 * HIGHEST][2 * HIGHEST];
    double variance = 0;
    for (int i = 0; i < count_u; i++)
        for (int j = 0; j < count_v; j++) {
            // The mean square of the product: sin(0 u) is nothing, and cos(0 u) is 1 throughout.
            const double power = (i > 1 ? 0.5 : i == 0) * (j > 1 ? 0.5 : j == 0);
            const double size = amplitude(spectrum, i / 2, j / 2) * random_between(random, -1, 1);
            weights[i][j] = power > 0 ? (float)(size / sqrt(power)) : 0;
            variance += power > 0 ? size * size : 0;
        }
    Waves waves, profiles; // how strong each wave along u is at each v
    make_waves(&waves, int_max(count_u, count_v) / 2);
    for (int i = 0; i < count_u; i++) {
        for (int j = 0; j < count_v; j++)
            weights[i][j] /= (float)sqrt(variance);
        add_waves(profiles.row[i], &waves, weights[i], 1, count_v);
    }
    for (int y = 0; y < NOISE_SIDE; y++)
        add_waves(field->at[y], &waves, (const float *)&profiles + y, NOISE_SIDE, count_u);
}

// The sites of a cell and of its eight neighbours, from the cell's corner.
typedef struct {
    float x[9], y[9];
} Sites;

// Half the difference between the distances to the two nearest sites.
static float wall_distance(const Sites *sites, float x, float y) {
    float nearest = INFINITY, second = INFINITY;
    for (int i = 0; i < 9; i++) {
        const float dx = sites->x[i] - x, dy = sites->y[i] - y, square = dx * dx + dy * dy;
        const float farther = square > nearest ? square : nearest;
        second = farther < second ? farther : second;
        nearest = square < nearest ? square : nearest;
    }
    return (sqrtf(second) - sqrtf(nearest)) / 2;
}

typedef struct {
    NoiseField *field;
    int cells;
    const NoiseField *warp;
    float bend;
    Sites sites[MAX_CELLS][MAX_CELLS];
} CellFill;

static bool fill_cell_row(void *context, int y, Error *error) {
    (void)error;
    const CellFill *fill = context;
    const int cells = fill->cells;
    const float step = (float)cells / NOISE_SIDE;
    for (int x = 0; x < NOISE_SIDE; x++) {
        // A whole tile is added, so that truncating rounds down.
        const float u = (float)(x + NOISE_SIDE) * step + fill->bend * fill->warp[0].at[y][x];
        const float v = (float)(y + NOISE_SIDE) * step + fill->bend * fill->warp[1].at[y][x];
        const int column = (int)u, row = (int)v;
        fill->field->at[y][x] = wall_distance(&fill->sites[row % cells][column % cells],
                                              u - (float)column, v - (float)row);
    }
    return true;
}

void noise_fill_cells(NoiseField *field, int cells, const NoiseField warp[2], float bend,
                      Random *random) {
    CellFill fill = {field, cells, warp, .bend = bend};
    for (int cell = 0; cell < cells * cells; cell++) {
        const float x = (float)random_between(random, 0.05, 0.95),
                    y = (float)random_between(random, 0.05, 0.95);
        for (int i = 0; i < 9; i++) {
            const int right = i % 3 - 1, up = i / 3 - 1;
            Sites *seen_from =
                &fill.sites[(cell / cells - up + cells) % cells][(cell - right + cells) % cells];
            seen_from->x[i] = x + (float)right;
            seen_from->y[i] = y + (float)up;
        }
    }
    Error never;
    parallel_for(NOISE_SIDE, fill_cell_row, &fill, &never);
}
