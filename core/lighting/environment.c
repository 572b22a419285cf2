#include "core/lighting/environment.h"

#include "core/lighting/panorama.h"
#include "core/math/exact_math.h"
#include "core/os/parallel.h"
#include "core/pipeline/fragments.h"
#include "core/simd/block.h"
#include "core/simd/gather.h"
#include "core/simd/lanes.h"

// The sharp level is drawn, and its mipmaps serve as the next level and as the source of the
// others.
enum { SHARP_WIDTH = 512, GLOSSY_MIPMAP = 2, SOURCE_MIPMAP = 3, BLURRED_WIDTH = 32 };
enum {
    SOURCE_WIDTH = SHARP_WIDTH >> SOURCE_MIPMAP,
    SOURCE_TEXELS = SOURCE_WIDTH * SOURCE_WIDTH / 2
};
enum { FIRST_BLURRED = 2, BLURRED_LEVELS = ENVIRONMENT_LEVELS - FIRST_BLURRED };

// A texel of the source.
typedef struct {
    float direction[3], solid_angle, color[3];
} Patch;

typedef struct {
    Environment *environment;
    const Backdrop *backdrop;
    Patch patches[SOURCE_TEXELS];
} Work;

// ---- The sharp level

// A background that reads the screen is spread over the whole panorama.
static bool draw_rows(void *context, int index, Error *error) {
    (void)error;
    const Work *work = context;
    const Backdrop *backdrop = work->backdrop;
    const Texture *texture = work->environment->levels;
    enum { BATCH = 8 };
    Fragments fragments[BATCH];
    const Ints rows = SHARP_WIDTH / 2 - 1 - index * BLOCK_HEIGHT - BLOCK_Y;
    for (int left = 0; left < SHARP_WIDTH; left += BATCH * BLOCK_WIDTH) {
        for (int i = 0; i < BATCH; i++) {
            const Floats2 at = {(to_floats(left + i * BLOCK_WIDTH + BLOCK_X) + 0.5f) /
                                    (float)SHARP_WIDTH,
                                (to_floats(rows) + 0.5f) / (0.5f * SHARP_WIDTH)};
            fragments[i].view = scale3(panorama_direction(at), splat(-1));
            fragments[i].screen =
                (Floats2){at.x * backdrop->size[0], (1 - at.y) * backdrop->size[1]};
            fragments[i].covered = ALL_LANES;
        }
        backdrop->fragment(backdrop->uniforms, fragments, BATCH);
        for (int i = 0; i < BATCH; i++) {
            for (int c = 0; c < 3; c++) {
                const Floats value = lanes_clamp(fragments[i].color[c], 0, backdrop->max_color);
                for (int lane = 0; lane < LANES; lane++)
                    texture_float_row(
                        texture, 0,
                        rows[lane])[4 * (left + i * BLOCK_WIDTH + LANE_COLUMN(lane)) + c] =
                        value[lane];
            }
        }
    }
    return true;
}

// ---- Blurring

static void list_patches(Work *work) {
    const int height = SOURCE_WIDTH / 2;
    for (int y = 0; y < height; y++) {
        const double latitude = ((y + 0.5) / height - 0.5) / 2, radius = exact_cos(latitude);
        const double band =
            exact_sin(latitude + 0.25 / height) - exact_sin(latitude - 0.25 / height);
        const float *texels = texture_float_row(work->environment->levels, SOURCE_MIPMAP, y);
        for (int x = 0; x < SOURCE_WIDTH; x++, texels += 4) {
            const double longitude = (x + 0.5) / SOURCE_WIDTH - 0.5;
            work->patches[y * SOURCE_WIDTH + x] = (Patch){
                {radius * exact_sin(longitude), exact_sin(latitude), radius * exact_cos(longitude)},
                band * TAU / SOURCE_WIDTH,
                {texels[0], texels[1], texels[2]}};
        }
    }
}

// Weighs the patches by GGX's distribution, as if each direction were also the normal and the view.
static bool blur_row(void *context, int index, Error *error) {
    (void)error;
    const Work *work = context;
    const int level = FIRST_BLURRED + index % BLURRED_LEVELS, y = index / BLURRED_LEVELS;
    const float roughness = (float)level / (ENVIRONMENT_LEVELS - 1), alpha = roughness * roughness;
    for (int x = 0; x < BLURRED_WIDTH; x += LANES) {
        const Floats3 direction = panorama_direction(
            (Floats2){(to_floats(x + LANE_NUMBERS) + 0.5f) / (float)BLURRED_WIDTH,
                      splat((y + 0.5f) / (0.5f * BLURRED_WIDTH))});
        Floats sum[3] = {0}, total = {0};
        for (const Patch *patch = work->patches; patch < work->patches + SOURCE_TEXELS; patch++) {
            const Floats cosine = dot_uniform(direction, patch->direction);
            const Floats spread = (0.5f + 0.5f * cosine) * (alpha * alpha - 1) + 1;
            const Floats weight = positive(cosine) * patch->solid_angle / (spread * spread);
            total += weight;
            UNROLLED for (int c = 0; c < 3; c++) {
                sum[c] += weight * patch->color[c];
            }
        }
        scatter_rows(
            (Row *)texture_float_row(&work->environment->levels[level], 0, y) + x, 1,
            (Ints[]){(Ints)(sum[0] / total), (Ints)(sum[1] / total), (Ints)(sum[2] / total), {0}});
    }
    return true;
}

// Ramamoorthi and Hanrahan's nine spherical harmonics. Each factor is the harmonic's squared
// normalisation times the cosine lobe's weight for its band, over pi.
static void project_irradiance(const Work *work) {
    static const double factors[HARMONICS] = {1. / 4,   1. / 2,   1. / 2,   1. / 2, 15. / 16,
                                              15. / 16, 15. / 16, 15. / 64, 5. / 64};
    double sums[HARMONICS][3] = {0};
    for (const Patch *patch = work->patches; patch < work->patches + SOURCE_TEXELS; patch++) {
        const double x = patch->direction[0], y = patch->direction[1], z = patch->direction[2];
        const double basis[HARMONICS] = {
            1, x, y, z, x * y, y * z, z * x, x * x - z * z, 3 * y * y - 1};
        for (int i = 0; i < HARMONICS; i++)
            for (int c = 0; c < 3; c++)
                sums[i][c] += basis[i] * patch->solid_angle * patch->color[c];
    }
    for (int i = 0; i < HARMONICS; i++)
        for (int c = 0; c < 3; c++)
            work->environment->irradiance[i][c] = sums[i][c] * factors[i] / (TAU / 2);
}

static bool reserve_levels(Environment *environment, Error *error) {
    for (int i = 0; i < ENVIRONMENT_LEVELS; i++) {
        const int width = i == 0   ? SHARP_WIDTH
                          : i == 1 ? SHARP_WIDTH >> GLOSSY_MIPMAP
                                   : BLURRED_WIDTH;
        if (!texture_reserve(&environment->levels[i], TEXTURE_RGBA_FLOAT, width, width / 2,
                             i == 0 ? FILTER_TRILINEAR : FILTER_BILINEAR, error))
            return false;
        environment->levels[i].wrap = WRAP_REPEAT;
    }
    return true;
}

bool LANES_NAME(environment_build)(Environment *environment, const Backdrop *backdrop,
                                   Error *error) {
    Work work = {.environment = environment, .backdrop = backdrop};
    if (!reserve_levels(environment, error) ||
        !parallel_for(SHARP_WIDTH / 2 / BLOCK_HEIGHT, draw_rows, &work, error) ||
        !texture_update(environment->levels, error))
        return false;
    const TextureLevel *glossy = environment->levels[1].levels;
    memcpy(glossy->floats, environment->levels->levels[GLOSSY_MIPMAP].floats,
           sizeof(float[4]) * glossy->width * glossy->height);
    list_patches(&work);
    project_irradiance(&work);
    return parallel_for(BLURRED_LEVELS * BLURRED_WIDTH / 2, blur_row, &work, error);
}
