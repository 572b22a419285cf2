// ocean: a stylised sea with flowing normals, glints, and surf along its shores.
#include <stdlib.h>

#include "core/effects/built_in.h"
#include "core/effects/uv_sampler.h"
#include "core/math/exact_math.h"
#include "core/simd/lanes.h"

enum { DEPTH_AUTO, DEPTH_NONE };

typedef struct {
    TextureUse light, dark, map, bump, wave, noise, depth;
    double shore_width;
    CellList shore_cells;
    double water_speed, refract, strength, alpha, pure;
    Color pure_color;
    Vec2 pure_distance;
    double swell_frequency, swell_speed, glint;
    Vec2 map_flow;
    double foam_depth, wave_range, wave_speed, wave_delta, noise_range;
} Settings;

#define TILED(pattern, times) "{\"pattern\": \"" pattern "\", \"tiling\": [" #times ", " #times "]}"

static const Param params[] = {
    {PARAM(Settings, light, PARAM_TEXTURE, TILED("sea_light", 3)),
     .help = "the water where the map's ripples are low", .unity = "_MainTex"},
    {PARAM(Settings, dark, PARAM_TEXTURE, TILED("sea_dark", 2)),
     .help = "the water where they are high", .unity = "_MainTex1"},
    {PARAM(Settings, map, PARAM_TEXTURE, TILED("sea_map", 7)), .flags = PARAM_DATA,
     .help = "red and green: two phases of ripples; blue and alpha: two of glints", .unity = "Map"},
    {PARAM(Settings, bump, PARAM_TEXTURE, TILED("sea_bump", 5)), .flags = PARAM_DATA,
     .help = "a normal map, flowing in two layers", .unity = "_BumpTex"},
    {PARAM(Settings, wave, PARAM_TEXTURE, "{\"pattern\": \"foam\"}"),
     .help = "the foam's profile, from deep water to the shore along u", .unity = "_WaveTex"},
    {PARAM(Settings, noise, PARAM_TEXTURE, TILED("clouds", 5)), .flags = PARAM_DATA,
     .help = "red: varies the surf along the shore; \"white\" for even surf"},
    {PARAM(Settings, depth, PARAM_TEXTURE, "\"auto\""), PARAM_CHOICES("auto", "none"),
     .flags = PARAM_DATA | PARAM_UNWRAPPED,
     .help = "alpha: 0 at the waterline, 1 in deep water (without alpha, white is shallow); "
             "\"auto\" makes it from the opaque objects that break the surface",
     .unity = "_DepthTex"},
    {PARAM(Settings, shore_width, PARAM_NUMBER, "4"), .flags = PARAM_POSITIVE,
     .help = "units from the waterline to deep water, for \"auto\""},
    {PARAM(Settings, shore_cells, PARAM_CELLS, "\"all\""),
     .help = "the tiles [i, j] of a depth texture that have a shore", .unity = "_Points[5i + j]"},
    {PARAM(Settings, water_speed, PARAM_NUMBER, "1"), .flags = PARAM_RATE,
     .help = "how fast the normals flow", .unity = "_WaterSpeed"},
    {PARAM(Settings, refract, PARAM_NUMBER, "0.03"), .min = 0, .max = 0.1,
     .help = "how much the normals distort themselves and the foam", .unity = "_Refract"},
    {PARAM(Settings, strength, PARAM_NUMBER, "0.5"), .help = "how much the normals brighten",
     .unity = "strength"},
    {PARAM(Settings, alpha, PARAM_NUMBER, "1"), .min = 0, .max = 1, .help = "opacity",
     .unity = "_Alpha"},
    {PARAM(Settings, pure, PARAM_NUMBER, "0"), .min = 0, .max = 1,
     .help = "the share of pure_color in place of light and dark", .unity = "_Pure"},
    {PARAM(Settings, pure_color, PARAM_COLOR, "[0.13, 0.38, 0.62]"),
     .help = "the sea as seen from afar", .unity = "_PureColor"},
    {PARAM(Settings, pure_distance, PARAM_VEC2, NULL), .flags = PARAM_RISING,
     .help = "[near, far]: the camera's heights above the water between which pure rises to 1"},
    {PARAM(Settings, swell_frequency, PARAM_NUMBER, "75"),
     .help = "radians for each unit of uv, of the swell that swaps the map's phases",
     .unity = "the vertex stage"},
    {PARAM(Settings, swell_speed, PARAM_NUMBER, "1"), .flags = PARAM_RATE,
     .help = "radians a second", .unity = "the vertex stage"},
    {PARAM(Settings, glint, PARAM_NUMBER, "1.5"), .help = "the glints' strength",
     .unity = "the vertex stage"},
    {PARAM(Settings, map_flow, PARAM_VEC2, "[-0.0075, 0.0116]"), .flags = PARAM_RATE,
     .help = "lengths of the map a second", .unity = "the vertex stage"},
    {PARAM(Settings, foam_depth, PARAM_NUMBER, "0.37"), .flags = PARAM_POSITIVE,
     .help = "the depth at which foam begins", .unity = "_Range.z"},
    {PARAM(Settings, wave_range, PARAM_NUMBER, "0.3"), .help = "how far the foam runs in and out",
     .unity = "_WaveRange"},
    {PARAM(Settings, wave_speed, PARAM_NUMBER, "-12.64"), .flags = PARAM_RATE,
     .help = "radians in 20 seconds", .unity = "_WaveSpeed"},
    {PARAM(Settings, wave_delta, PARAM_NUMBER, "2.43"),
     .help = "radians from the first foam wave to the second", .unity = "_WaveDelta"},
    {PARAM(Settings, noise_range, PARAM_NUMBER, "6.43"),
     .help = "radians by which the noise delays the foam", .unity = "_NoiseRange"},
};

// Angles are in turns.
typedef struct {
    Sampler light, dark, map, bump, wave, noise;
    float flow[2]; // of the two layers of normals
    float refract, strength, alpha, pure, pure_color[4];
    float swell_frequency, swell_phase;
    float glint_gain[2];

    Sampler depth;         // a painted map, if it has a texture
    CellList cells;        // sorted
    const ShoreMap *shore; // else this, if there is a shore at all
    float shore_axes[2][3];
    float foam_depth, wave_range, wave_phase[2], noise_range;
} Ocean;

// ---- Once a pass

static bool has_auto_shore(const Settings *s) {
    return !s->depth.texture && s->depth.word == DEPTH_AUTO;
}

static int compare_cells(const void *first, const void *second) {
    const Cell *a = first, *b = second;
    return a->i != b->i ? (a->i > b->i) - (a->i < b->i) : (a->j > b->j) - (a->j < b->j);
}

static bool prepare_shore(Ocean *ocean, const Settings *s, const PipelineContext *context) {
    ocean->foam_depth = s->foam_depth;
    ocean->wave_range = s->wave_range;
    ocean->wave_phase[0] = scalar_fract(s->wave_speed / 20 / TAU);
    ocean->wave_phase[1] = scalar_fract((s->wave_speed / 20 + s->wave_delta) / TAU);
    ocean->noise_range = s->noise_range / TAU;
    if (context->inputs.shore) {
        const ShoreMap *map = ocean->shore = &context->inputs.shore->map;
        set_vector(ocean->shore_axes[0], vec3_scale(context->inputs.shore->axes[0], map->scale.x));
        set_vector(ocean->shore_axes[1], vec3_scale(context->inputs.shore->axes[1], map->scale.y));
    }
    // Its offset keeps its whole part, by which the cells are numbered.
    const TextureUse *depth = &s->depth;
    ocean->depth = (Sampler){
        depth->texture, {depth->tiling.x, depth->tiling.y}, {depth->offset.x, depth->offset.y}};
    ocean->cells = s->shore_cells;
    if (ocean->cells.count == 0)
        return true;
    Cell *sorted = arena_new(context->arena, ocean->cells.count, sizeof *sorted, context->error);
    if (!sorted)
        return false;
    memcpy(sorted, ocean->cells.cells, ocean->cells.count * sizeof *sorted);
    qsort(sorted, ocean->cells.count, sizeof *sorted, compare_cells);
    ocean->cells.cells = sorted;
    return true;
}

static double purity(const Settings *s, const PipelineContext *context) {
    const double near = s->pure_distance.x, far = s->pure_distance.y;
    if (near >= far)
        return s->pure;
    const double distance = fabs(plane_height(context->plane, context->camera->to_world.origin));
    return scalar_mix(s->pure, 1, scalar_clamp((distance - near) / (far - near), 0, 1));
}

static const void *prepare(const void *settings, const PipelineContext *context) {
    const Settings *s = settings;
    Ocean *ocean = NEW_UNIFORMS(Ocean, context);
    if (!ocean || !prepare_shore(ocean, s, context))
        return NULL;
    ocean->light = sampler_for(&s->light);
    ocean->dark = sampler_for(&s->dark);
    ocean->map = sampler_scrolled(&s->map, s->map_flow);
    ocean->bump = sampler_for(&s->bump);
    ocean->wave = sampler_for(&s->wave);
    ocean->noise = sampler_for(&s->noise);
    ocean->flow[0] = texture_reduce(s->bump.texture, 0.5 * s->water_speed / 20);
    ocean->flow[1] = texture_reduce(s->bump.texture, 0.3 * s->water_speed / 20);
    ocean->refract = s->refract;
    ocean->strength = s->strength;
    ocean->alpha = s->alpha;
    ocean->swell_frequency = s->swell_frequency / TAU;
    ocean->swell_phase = scalar_fract(s->swell_speed / TAU);

    const double pure = purity(s, context), shine = scalar_mix(s->glint, 1, pure);
    ocean->pure = pure;
    set_color(ocean->pure_color, s->pure_color, 1);
    ocean->glint_gain[0] = (1 - 0.8 * pure) * shine;
    ocean->glint_gain[1] = 0.8 * s->glint * shine;
    return ocean;
}

// ---- Open water

// What the steps of shading hand on to each other, for each vector.
typedef struct {
    Floats2 shifts[MAX_VECTORS]; // by which the normals refract look-ups
    Floats lights[MAX_VECTORS];
    Floats2 at[MAX_VECTORS];
    Texels first[MAX_VECTORS], second[MAX_VECTORS], third[MAX_VECTORS]; // any step's look-ups
} Work;

// Two layers of the normal map, the second turned a quarter, into work->first and work->second.
LANES_INLINE void sample_normals(const Ocean *ocean, const Fragments *fragments, int count,
                                 bool shifted, Channels channels, Work *work) {
    Floats2 turned[MAX_VECTORS];
    for (int i = 0; i < count; i++) {
        const Floats2 at = sampler_place(&ocean->bump, fragments[i].uv);
        work->at[i] = (Floats2){at.x + ocean->flow[0], at.y};
        turned[i] = (Floats2){1 - at.y + ocean->flow[1], at.x};
        if (shifted) {
            work->at[i] = add2(work->at[i], work->shifts[i]);
            turned[i] = add2(turned[i], work->shifts[i]);
        }
    }
    sample_at(ocean->bump.texture, work->at, all_vectors(count), channels, work->first);
    sample_at(ocean->bump.texture, turned, all_vectors(count), channels, work->second);
}

LANES_INLINE Floats normal_part(const Work *work, int i, int part) {
    return work->first[i].channel[part] + work->second[i].channel[part] - 1;
}

static void light_water(const Ocean *restrict ocean, const Fragments *fragments, int count,
                        Work *work) {
    sample_normals(ocean, fragments, count, false, RED_GREEN, work);
    for (int i = 0; i < count; i++)
        work->shifts[i] = (Floats2){ocean->refract * normal_part(work, i, 0),
                                    ocean->refract * normal_part(work, i, 1)};
    sample_normals(ocean, fragments, count, true, RGB, work);
    for (int i = 0; i < count; i++) {
        const Floats sum =
            normal_part(work, i, 0) + normal_part(work, i, 1) + normal_part(work, i, 2);
        work->lights[i] = positive(sum * 0.57735027f);
    }
}

static void color_water(const Ocean *restrict ocean, Fragments *fragments, int count, Work *work) {
    Floats swells[MAX_VECTORS];
    for (int i = 0; i < count; i++) {
        const Floats reach = length2(fragments[i].uv.x, fragments[i].uv.y);
        swells[i] = 0.5f + 0.5f * lanes_sin(ocean->swell_frequency * reach - ocean->swell_phase);
    }
    Texels *maps = work->first, *light = work->second, *dark = work->third;
    sample_uv(&ocean->map, fragments, all_vectors(count), RGBA, maps);
    sample_uv(&ocean->light, fragments, all_vectors(count), RGBA, light);
    sample_uv(&ocean->dark, fragments, all_vectors(count), RGBA, dark);
    for (int i = 0; i < count; i++) {
        const Floats *map = maps[i].channel, swell = swells[i];
        const Floats darkness = mix(map[1], map[0], swell);
        const Floats glint =
            positive(ocean->glint_gain[0] * map[2] * swell +
                     ocean->glint_gain[1] * map[3] * (1 - swell * (1 - ocean->pure)));
        const Floats squared = glint * glint;
        const Floats sparkle = lanes_min(squared * squared * glint, splat(0.2f));
        const Floats brightness = 1 + ocean->strength * work->lights[i];
        UNROLLED for (int c = 0; c < 4; c++) {
            const Floats textured = mix(light[i].channel[c], dark[i].channel[c], darkness);
            const Floats water = mix(textured, splat(ocean->pure_color[c]), splat(ocean->pure));
            fragments[i].color[c] =
                c < 3 ? (1.2f * water + sparkle) * brightness : (water + sparkle) * ocean->alpha;
        }
    }
}

// ---- The shore

static Mask in_shore_cells(const Ocean *ocean, Floats2 at) {
    const Ints i = round_to_ints(lanes_clamp(lanes_floor(at.x), -2e9f, 2e9f));
    const Ints j = round_to_ints(lanes_clamp(lanes_floor(at.y), -2e9f, 2e9f));
    Mask listed = {0};
    for (Mask pending = ALL_LANES; ocean->cells.count > 0 && any(pending);) {
        const Cell cell = {i[first_lane(pending)], j[first_lane(pending)]};
        const Mask same = ints_equal(i, splat_int(cell.i)) & ints_equal(j, splat_int(cell.j));
        if (bsearch(&cell, ocean->cells.cells, ocean->cells.count, sizeof cell, compare_cells))
            listed |= same;
        pending &= ~same;
    }
    return listed;
}

// From 0 at the waterline to 1, into the alpha of work->first.
static void sample_depths(const Ocean *restrict ocean, const Fragments *fragments, int count,
                          Work *work) {
    const ShoreMap *shore = ocean->shore;
    for (int i = 0; i < count; i++) {
        const Fragments *f = &fragments[i];
        work->at[i] =
            shore
                ? (Floats2){dot_uniform(f->position, ocean->shore_axes[0]) + (float)shore->offset.x,
                            dot_uniform(f->position, ocean->shore_axes[1]) + (float)shore->offset.y}
                : sampler_place(&ocean->depth, f->uv);
    }
    const Texture *texture = shore ? &shore->texture : ocean->depth.texture;
    const bool white_is_shallow = !shore && texture->opaque;
    sample_at(texture, work->at, all_vectors(count), white_is_shallow ? RED : ALPHA, work->first);
    for (int i = 0; white_is_shallow && i < count; i++)
        work->first[i].channel[3] = 1 - work->first[i].channel[0];
}

// `shallows` runs from 0 where foam begins to 1 at the waterline.
static void add_foam(const Ocean *restrict ocean, Fragments *fragments, VectorSet set,
                     const Floats *shallows, const Mask *has_shore, Work *work) {
    Texels *noises = work->first, *foam = work->second;
    sample_uv(&ocean->noise, fragments, set, RED, noises);
    for (int wave = 0; wave < 2; wave++) {
        Floats gains[MAX_VECTORS];
        FOR_EACH_VECTOR (i, set) {
            const Floats noise = noises[i].channel[0];
            const Floats surge = lanes_sin(ocean->wave_phase[wave] + noise * ocean->noise_range);
            const Floats2 at = {shallows[i] + ocean->wave_range * surge, splat(1)};
            work->at[i] = sampler_place(&ocean->wave, add2(at, work->shifts[i]));
            gains[i] =
                lanes_select(has_shore[i], shallows[i] * noise * (0.5f - 0.5f * surge), splat(0));
        }
        sample_at(ocean->wave.texture, work->at, set, RGB, foam);
        FOR_EACH_VECTOR (i, set) {
            UNROLLED for (int c = 0; c < 3; c++) {
                fragments[i].color[c] += gains[i] * foam[i].channel[c];
            }
        }
    }
}

static void add_shore(const Ocean *restrict ocean, Fragments *fragments, int count, Work *work) {
    Floats shallows[MAX_VECTORS];
    Mask has_shore[MAX_VECTORS];
    VectorSet foaming = 0;
    sample_depths(ocean, fragments, count, work);
    for (int i = 0; i < count; i++) {
        const Floats depth = work->first[i].channel[3];
        has_shore[i] =
            ocean->shore || ocean->cells.all ? ALL_LANES : in_shore_cells(ocean, work->at[i]);
        const Floats brighter =
            lanes_select(has_shore[i], 1 + work->lights[i] * positive(1 - 2 * depth), splat(1));
        UNROLLED for (int c = 0; c < 3; c++) {
            fragments[i].color[c] *= brighter;
        }
        put(&fragments[i].color[3], has_shore[i], lanes_min(1.5f * depth, splat(1)) * ocean->alpha);
        shallows[i] = positive(1 - depth / ocean->foam_depth);
        foaming |= vector_if_any(has_shore[i] & less(splat(0), shallows[i]), i);
    }
    if (foaming)
        add_foam(ocean, fragments, foaming, shallows, has_shore, work);
}

static void shade(const void *uniforms, Fragments *fragments, int count) {
    const Ocean *ocean = uniforms;
    Work work;
    work.at[0] = (Floats2){0}; // the compiler cannot tell that `count` is never 0
    light_water(ocean, fragments, count, &work);
    color_water(ocean, fragments, count, &work);
    if (ocean->shore || ocean->depth.texture)
        add_shore(ocean, fragments, count, &work);
}

static void describe(const void *settings, const PipelineTarget *target, Pipeline *pipeline) {
    (void)target;
    const Settings *s = settings;
    pipeline->prepare = prepare;
    pipeline->fragment = shade;
    pipeline->inputs = INPUT_UV | (has_auto_shore(s) ? INPUT_POSITION : 0);
    pipeline->uses = USES_PLANE;
    pipeline->shore_width = has_auto_shore(s) ? s->shore_width : 0;
}

static double period(const void *settings, const Param *rate, int part, const char **why_not) {
    (void)part;
    const Settings *s = settings;
    *why_not = "a clamped texture never repeats";
    switch (rate->offset) {
    case offsetof(Settings, water_speed): // the layers then have moved 5 and 3 periods
        return 200 * texture_period(s->bump.texture);
    case offsetof(Settings, map_flow):
        return texture_period(s->map.texture);
    case offsetof(Settings, wave_speed):
        return 20 * TAU;
    default:
        return TAU;
    }
}

EFFECT(ocean) = {
    .name = "ocean",
    .summary = "a stylised sea with glints, and surf around islands",
    .params = PARAM_TABLE(Settings, params),
    .translucent = true,
    .period = period,
    .describe = describe,
};
