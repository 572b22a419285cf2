// Patterns are painted at 16 bits, since effects magnify them and cut them at thresholds.
#include "core/texture/patterns.h"

#include <stdlib.h>

#include "core/math/exact_math.h"
#include "core/math/vector.h"
#include "core/texture/noise.h"

const char *const pattern_names[PATTERN_COUNT + 1] = {
    "bands",    "clouds",  "noise",    "checker", "grid",   "sea_light",
    "sea_dark", "sea_map", "sea_bump", "foam",    "random", NULL};

const char *const plain_texture_names[] = {"black", "gray", "white", NULL};

enum { SIDE = NOISE_SIDE, STRIP = 4, FIELDS = 4 };
enum { RED, GREEN, BLUE, ALPHA };

typedef struct {
    Image *image;
    Random random;
    NoiseField *fields; // FIELDS of them, to work in
} Canvas;

static inline float saturate(float x) {
    const float positive = x > 0 ? x : 0;
    return positive < 1 ? positive : 1;
}

static inline float smooth_step(float from, float to, float x) {
    const float t = saturate((x - from) * (1 / (to - from)));
    return t * t * (3 - 2 * t);
}

// From -1 to 1, with a slope of 1 at 0.
static inline float soft_limit(float x) {
    return x / sqrtf(1 + x * x);
}

// y = 0 is the bottom row.
static inline uint16_t *pixel(const Canvas *canvas, int x, int y) {
    const ImageFormat format = canvas->image->format;
    return (uint16_t *)canvas->image->pixels + 4 * ((format.height - 1 - y) * format.width + x);
}

static inline uint16_t sample(float value) {
    return (uint16_t)(saturate(value) * UINT16_MAX + 0.5f);
}

static inline void paint(const Canvas *canvas, int x, int y, float red, float green, float blue) {
    memcpy(pixel(canvas, x, y), (uint16_t[]){sample(red), sample(green), sample(blue), UINT16_MAX},
           4 * sizeof(uint16_t));
}

static inline void paint_grey(const Canvas *canvas, int x, int y, float value) {
    paint(canvas, x, y, value, value, value);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define EACH_PIXEL(x, y)                                                                           \
    for (int y = 0; y < SIDE; y++)                                                                 \
        for (int x = 0; x < SIDE; x++)
// NOLINTEND(bugprone-macro-parentheses)

static const NoiseField *noise(Canvas *canvas, int field, Spectrum spectrum) {
    noise_fill(&canvas->fields[field], spectrum, &canvas->random);
    return &canvas->fields[field];
}

// ---- General patterns

// Three bands of differing widths, with black between them.
static void draw_bands(Canvas *canvas) {
    enum { BANDS = 3 };
    float reach[BANDS];
    for (int band = 0; band < BANDS; band++)
        reach[band] = (float)random_between(&canvas->random, 0.2, 0.29);
    for (int y = 0; y < SIDE; y++) {
        const float place = ((float)y + 0.5f) * BANDS / SIDE;
        const int band = (int)place;
        const float value = smooth_step(reach[band], 0, fabsf(place - (float)band - 0.5f));
        for (int x = 0; x < STRIP; x++)
            paint_grey(canvas, x, y, value);
    }
}

// Mostly bright, with dark holes.
static void draw_clouds(Canvas *canvas) {
    const NoiseField *field = noise(canvas, 0, (Spectrum){2.6, 6.5, 1});
    EACH_PIXEL (x, y) {
        const float shade = 0.5f + 0.5f * soft_limit(0.7f * field->at[y][x]);
        paint_grey(canvas, x, y, 1 - 0.76f * shade * shade * shade);
    }
}

static void draw_noise(Canvas *canvas) {
    const NoiseField *field = noise(canvas, 0, (Spectrum){3, 32, 1});
    float low = 0, high = 0;
    EACH_PIXEL (x, y) {
        low = field->at[y][x] < low ? field->at[y][x] : low;
        high = field->at[y][x] > high ? field->at[y][x] : high;
    }
    EACH_PIXEL (x, y)
        paint_grey(canvas, x, y, (field->at[y][x] - low) / (high - low));
}

// Two squares by two, black at the origin.
static void draw_checker(Canvas *canvas) {
    EACH_PIXEL (x, y)
        paint_grey(canvas, x, y, (x < SIDE / 2) != (y < SIDE / 2));
}

// White lines along the tile's edges, 1/32 of it wide when tiled.
static void draw_grid(Canvas *canvas) {
    enum { LINE = SIDE / 32 };
    EACH_PIXEL (x, y)
        paint_grey(canvas, x, y, (x + LINE / 2) % SIDE < LINE || (y + LINE / 2) % SIDE < LINE);
}

// Every texel's four bytes are independent. As in Shadertoy's noise, on which shaders count to get
// two layers of a volume from one look-up, green and alpha are red and blue, moved by (37, 17).
static void draw_random(Canvas *canvas) {
    EACH_PIXEL (x, y) {
        const uint64_t bits = random_bits(&canvas->random);
        uint16_t *here = pixel(canvas, x, y),
                 *moved = pixel(canvas, (x + 37) % SIDE, (y + 17) % SIDE);
        here[RED] = moved[GREEN] = (bits & 0xff) * 257;
        here[BLUE] = moved[ALPHA] = (bits >> 8 & 0xff) * 257;
    }
}

// ---- The sea

// `middle` and `spread` are of 255.
static void draw_mottled(Canvas *canvas, Vec3 middle, Vec3 spread) {
    const NoiseField *field = noise(canvas, 0, (Spectrum){2.5, 8, 1});
    const float base[] = {middle.x / 255, middle.y / 255, middle.z / 255};
    const float change[] = {spread.x / 255, spread.y / 255, spread.z / 255};
    EACH_PIXEL (x, y) {
        const float n = field->at[y][x];
        paint(canvas, x, y, base[0] + change[0] * n, base[1] + change[1] * n,
              base[2] + change[2] * n);
    }
}

static void draw_sea_light(Canvas *canvas) {
    draw_mottled(canvas, (Vec3){55, 151, 239}, (Vec3){2, 8, 2});
}

static void draw_sea_dark(Canvas *canvas) {
    draw_mottled(canvas, (Vec3){38, 70, 118}, (Vec3){0.5, 2, 2.5});
}

// A web of light crests, which swell and fade along their length, over dark water.
static void draw_ripples(Canvas *canvas, int channel, int cells) {
    const NoiseField *warp = canvas->fields, *swell = &warp[channel];
    NoiseField *walls = &canvas->fields[2];
    noise_fill_cells(walls, cells, warp, 0.1f, &canvas->random);
    EACH_PIXEL (x, y) {
        const float wall = walls->at[y][x], glow = 1 - saturate(wall * 2.4f);
        const float strength = smooth_step(-1.2f, 1.6f,
                                           canvas->fields[3].at[(y + 97 * channel) % SIDE][x] +
                                               0.4f * swell->at[y][x]);
        const float crest = smooth_step(0.075f, 0, wall);
        pixel(canvas, x, y)[channel] =
            sample(0.895f - 0.13f * glow * glow - strength * (0.26f * crest + 0.06f * glow));
    }
}

// Short dashes, on a level that the ocean's fifth power turns to nothing.
static void draw_glints(Canvas *canvas, int channel) {
    enum { GLINTS = 90, REACH = 7 };
    const float calm = 0.175f;
    EACH_PIXEL (x, y)
        pixel(canvas, x, y)[channel] = sample(calm);
    for (int i = 0; i < GLINTS; i++) {
        const float u = (float)random_between(&canvas->random, SIDE, 2 * SIDE);
        const float v = (float)random_between(&canvas->random, SIDE, 2 * SIDE);
        const float length = (float)random_between(&canvas->random, 2, REACH);
        const float peak = (float)random_between(&canvas->random, 0.4, 0.75);
        for (int y = (int)v - REACH; y <= (int)v + REACH; y++)
            for (int x = (int)u - REACH; x <= (int)u + REACH; x++) {
                const float across = ((float)x - u) / length, up = ((float)y - v) / 1.5f;
                const uint16_t value = sample(
                    calm + (peak - calm) * smooth_step(1, 0, sqrtf(across * across + up * up)));
                uint16_t *there = &pixel(canvas, x % SIDE, y % SIDE)[channel];
                *there = value > *there ? value : *there;
            }
    }
}

static void draw_sea_map(Canvas *canvas) {
    noise(canvas, 0, (Spectrum){6, 16, 1});
    noise(canvas, 1, (Spectrum){6, 16, 1});
    noise(canvas, 3, (Spectrum){4, 10, 1});
    draw_ripples(canvas, RED, 8);
    draw_ripples(canvas, GREEN, 9);
    draw_glints(canvas, BLUE);
    draw_glints(canvas, ALPHA);
}

static void draw_sea_bump(Canvas *canvas) {
    const NoiseField *height = noise(canvas, 0, (Spectrum){5, 24, 1.5});
    const float steepness = 0.3f;
    EACH_PIXEL (x, y) {
        const float east =
            steepness * (height->at[y][(x + 1) % SIDE] - height->at[y][(x + SIDE - 1) % SIDE]);
        const float north =
            steepness * (height->at[(y + 1) % SIDE][x] - height->at[(y + SIDE - 1) % SIDE][x]);
        const float half = 0.5f / sqrtf(1 + east * east + north * north);
        paint(canvas, x, y, 0.5f - east * half, 0.5f - north * half, 0.5f + half);
    }
}

// Three teeth along u: each a trail that thickens toward the shore, and ends in a bright front.
static void draw_foam(Canvas *canvas) {
    enum { TEETH = 3 };
    float start[TEETH];
    for (int tooth = 0; tooth < TEETH; tooth++)
        start[tooth] = (float)random_between(&canvas->random, 0.05, 0.25);
    for (int x = 0; x < SIDE; x++) {
        const float place = ((float)x + 0.5f) * TEETH / SIDE, along = place - floorf(place);
        const float value =
            smooth_step(start[(int)place], 0.8f, along) * smooth_step(1, 0.94f, along);
        for (int y = 0; y < STRIP; y++)
            paint_grey(canvas, x, y, value);
    }
}

static const struct {
    void (*draw)(Canvas *canvas);
    int width, height;
} painters[PATTERN_COUNT] = {
    [PATTERN_BANDS] = {draw_bands, STRIP, SIDE},
    [PATTERN_CLOUDS] = {draw_clouds, SIDE, SIDE},
    [PATTERN_NOISE] = {draw_noise, SIDE, SIDE},
    [PATTERN_CHECKER] = {draw_checker, SIDE, SIDE},
    [PATTERN_GRID] = {draw_grid, SIDE, SIDE},
    [PATTERN_SEA_LIGHT] = {draw_sea_light, SIDE, SIDE},
    [PATTERN_SEA_DARK] = {draw_sea_dark, SIDE, SIDE},
    [PATTERN_SEA_MAP] = {draw_sea_map, SIDE, SIDE},
    [PATTERN_SEA_BUMP] = {draw_sea_bump, SIDE, SIDE},
    [PATTERN_FOAM] = {draw_foam, SIDE, STRIP},
    [PATTERN_RANDOM] = {draw_random, SIDE, SIDE},
};

bool pattern_draw(Image *image, Pattern pattern, uint32_t seed, Error *error) {
    const ImageFormat format = {painters[pattern].width, painters[pattern].height, 16,
                                pattern == PATTERN_SEA_MAP || pattern == PATTERN_RANDOM,
                                IMAGE_COLOR};
    Canvas canvas = {image, random_stream(seed, pattern),
                     memory_aligned(FIELDS, sizeof(NoiseField), error)};
    const bool ok = canvas.fields && image_create(image, format, error);
    if (ok)
        painters[pattern].draw(&canvas);
    free(canvas.fields);
    return ok;
}
