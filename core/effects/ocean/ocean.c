// ocean: a stylised sea with flowing waves, glints, reflections, and surf along its shores.
#include "core/effects/ocean/painted_shore.h"
#include "core/effects/ocean/reflection.h"
#include "core/effects/ocean/surf.h"
#include "core/effects/ocean/waves.h"
#include "core/math/exact_math.h"
#include "core/simd/lanes.h"

typedef OceanSettings Settings;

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
    {PARAM(Settings, clarity, PARAM_NUMBER, "1.5"), .flags = PARAM_POSITIVE | PARAM_ADDED,
     .help = "the depth in units at which nothing can be seen any more, for \"auto\""},
    {PARAM(Settings, foam_width, PARAM_NUMBER, "0.1"), .flags = PARAM_ADDED, .min = 0, .max = 1e9,
     .help = "units of solid foam along the waterline, for \"auto\""},
    {PARAM(Settings, wave_size, PARAM_NUMBER, NULL), .flags = PARAM_POSITIVE | PARAM_ADDED,
     .help = "units from one wave to the next; left out, the textures follow the mesh's uv"},
    {PARAM(Settings, reflection_strength, PARAM_NUMBER, "0"), .flags = PARAM_ADDED, .min = 0,
     .max = 1, .help = "the share of the scene and the sky that is mirrored at a grazing angle"},
    {PARAM(Settings, reflection_scale, PARAM_NUMBER, "0.5"),
     .flags = PARAM_FIXED | PARAM_POSITIVE | PARAM_ADDED, .min = 0, .max = 4,
     .help = "the mirror's resolution, as a share of the picture's"},
};

typedef struct {
    WaterPlane plane;
    Daylight daylight;
    Water water;
    Waves waves; // if the plane has a uv of its own
    WaterMirror mirror;
    PaintedShore painted; // if its depth has a texture
    bool has_auto_shore;
    Surf surf; // if it has a map
} Ocean;

static const void *prepare(const void *settings, const PipelineContext *context) {
    const Settings *s = settings;
    Ocean *ocean = NEW_UNIFORMS(Ocean, context);
    if (!ocean)
        return NULL;
    ocean->plane = water_plane(s, context);
    ocean->daylight = daylight_prepare(context);
    ocean->water = water_prepare(s, &ocean->plane, context);
    ocean->waves = waves_prepare(s, &ocean->plane, &ocean->daylight, context);
    ocean->mirror = water_mirror_prepare(s, &ocean->plane, context);
    ocean->has_auto_shore = has_auto_shore(s);
    ocean->surf = surf_prepare(s, &ocean->plane, &ocean->daylight, context);
    return painted_shore_prepare(&ocean->painted, s, &ocean->plane, context) ? ocean : NULL;
}

static void place_fragments(const Ocean *ocean, const Fragments *fragments, int count, Work *work) {
    const WaterPlane plane = ocean->plane;
    for (int i = 0; (ocean->surf.map || plane.uv_per_unit > 0) && i < count; i++) {
        const Floats3 point = in_water_space(&plane, fragments[i].position);
        work->points[i] = (Floats2){point.x, point.y};
        work->uv[i] = (Floats2){point.x * plane.uv_per_unit, point.y * plane.uv_per_unit};
        work->foam[i] = splat(0);
    }
    memset(work->mirrored, 0, count * sizeof(Floats));
    for (int i = 0; plane.uv_per_unit == 0 && i < count; i++)
        work->uv[i] = fragments[i].uv;
}

static void shade(const void *uniforms, Fragments *fragments, int count) {
    const Ocean *ocean = uniforms;
    const bool has_waves = ocean->plane.uv_per_unit > 0;
    Work work;
    place_fragments(ocean, fragments, count, &work);
    if (has_waves)
        waves_shade(&ocean->waves, &ocean->water, fragments, count, &work);
    else
        water_shade(&ocean->water, fragments, count, &work);
    if (ocean->has_auto_shore)
        surf_clear_shallows(&ocean->surf, fragments, count, &work);
    if (ocean->mirror.texture)
        water_mirror_add(&ocean->mirror, fragments, count, &work);
    if (ocean->surf.map)
        surf_add_foam(&ocean->surf, fragments, count, &work);
    if (ocean->painted.depth.texture)
        painted_shore_add(&ocean->painted, fragments, count, &work);
    daylight_add_shadows(&ocean->daylight, fragments, count, &work);
    if (has_waves)
        waves_glitter(&ocean->waves, fragments, count, &work);
}

static void describe(const void *settings, const PipelineTarget *target, Pipeline *pipeline) {
    (void)target;
    const Settings *s = settings;
    pipeline->prepare = prepare;
    pipeline->fragment = shade;
    pipeline->inputs = s->wave_size == 0 || s->depth.texture ? INPUT_UV : 0;
    pipeline->takes_shadows = true;
    pipeline->uses = USES_PLANE;
    // These filter their own detail, and the shore knows each sample's depth.
    pipeline->shades_per_pixel = s->wave_size > 0 || has_auto_shore(s);
    if (s->wave_size > 0) {
        pipeline->inputs |= INPUT_POSITION | INPUT_VIEW;
        pipeline->uses |= USES_DERIVATIVES;
    }
    if (has_auto_shore(s)) {
        pipeline->inputs |= INPUT_POSITION | INPUT_VIEW | INPUT_GAPS;
        pipeline->uses |= USES_DERIVATIVES;
        pipeline->shore_width = s->shore_width;
        pipeline->water = (WaterBody){s->clarity, s->alpha};
    }
    if (s->reflection_strength > 0) {
        pipeline->inputs |= INPUT_VIEW | INPUT_SCREEN;
        pipeline->is_mirror = true;
        pipeline->mirror.scale = s->reflection_scale;
    }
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
        return 20 * TAU * (has_auto_shore(s) ? texture_period(s->wave.texture) : 1);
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
