// sky: a background. A gradient with a sun and clouds, or a panorama.
#include "core/effects/uv_sampler.h"
#include "core/lighting/incident.h"
#include "core/lighting/panorama.h"
#include "core/math/exact_math.h"
#include "core/simd/lanes.h"

typedef struct {
    Color zenith, horizon, ground;
    double haze, sun_size, sun_brightness, sun_glow;
    double clouds;
    Color cloud_color, cloud_shade;
    TextureUse cloud_map;
    Vec2 wind;
    TextureUse panorama;
    double rotation, brightness;
} Settings;

#define NOT_NEGATIVE .min = 0, .max = 1e9

static const Param params[] = {
    {PARAM(Settings, zenith, PARAM_COLOR, "[0.22, 0.47, 0.85]"), .help = "the sky straight above"},
    {PARAM(Settings, horizon, PARAM_COLOR, "[0.76, 0.86, 0.95]"), .help = "the sky at the horizon"},
    {PARAM(Settings, ground, PARAM_COLOR, "[0.45, 0.46, 0.47]"), .help = "what lies below it"},
    {PARAM(Settings, haze, PARAM_NUMBER, "0.2"), .flags = PARAM_POSITIVE,
     .help = "how high the horizon's colour reaches"},
    {PARAM(Settings, sun_size, PARAM_NUMBER, "2"), .min = 0, .max = 90,
     .help = "degrees across the sun's disc; 0 for none", .unity = "_SunSize"},
    {PARAM(Settings, sun_brightness, PARAM_NUMBER, "8"), NOT_NEGATIVE,
     .help = "the disc's colour is the first light's times this"},
    {PARAM(Settings, sun_glow, PARAM_NUMBER, "1"), NOT_NEGATIVE, .help = "the light around it"},
    {PARAM(Settings, clouds, PARAM_NUMBER, "0"), .min = 0, .max = 1,
     .help = "how much of the sky they cover"},
    {PARAM(Settings, cloud_color, PARAM_COLOR, "[1, 1, 1]"), .help = "their side toward the sun"},
    {PARAM(Settings, cloud_shade, PARAM_COLOR, "[0.66, 0.72, 0.83]"), .help = "their other side"},
    {PARAM(Settings, cloud_map, PARAM_TEXTURE, "{\"pattern\": \"clouds\"}"), .flags = PARAM_DATA,
     .help = "red: dark parts are thick cloud"},
    {PARAM(Settings, wind, PARAM_VEC2, "[0.004, 0]"), .flags = PARAM_RATE,
     .help = "lengths of that map a second, along x and z"},
    {PARAM(Settings, panorama, PARAM_TEXTURE, "\"none\""), PARAM_CHOICES("none"),
     .help = "an equirectangular picture, in place of all the above", .unity = "_MainTex"},
    {PARAM(Settings, rotation, PARAM_NUMBER, "0"), .flags = PARAM_ANGLE,
     .help = "degrees by which the panorama is turned, clockwise as seen from above",
     .unity = "_Rotation"},
    {PARAM(Settings, brightness, PARAM_NUMBER, "1"), NOT_NEGATIVE, .help = "multiplies it all",
     .unity = "_Exposure"},
};

typedef struct {
    float zenith[4], horizon[4], ground[4], haze;
    float sun[3], glow[3], disc[3];
    float disc_radius, per_pixel; // as chords of the unit sphere

    Sampler clouds; // has no texture in a clear sky
    float cloud_threshold, cloud_color[4], cloud_shade[4];

    Texture panorama; // one level of it
    Sampler panorama_place;
    float turn, brightness;
} Sky;

// ---- Once a pass

static void prepare_sun(Sky *sky, const Settings *s, const PipelineContext *context) {
    sky->sun[1] = 1;
    if (context->lighting->count == 0)
        return;
    const Lamp *lamp = &context->lighting->lamps[0];
    memcpy(sky->sun, lamp->toward, sizeof sky->sun);
    sky->disc_radius = 2 * exact_sin(s->sun_size / 1440);
    sky->per_pixel = context->view->orthographic ? 1e6 : context->view->zoom.y;
    for (int c = 0; lamp->type == LIGHT_DIRECTIONAL && c < 3; c++) {
        sky->glow[c] = lamp->color[c] * s->sun_glow * s->brightness;
        // As a source of light, the sun is the lamp's business.
        const bool has_disc = s->sun_size > 0 && context->backdrop_resolution == 0;
        sky->disc[c] = has_disc ? lamp->color[c] * s->sun_brightness * s->brightness : 0;
    }
}

// The level whose texels are about a pixel wide. Choosing by quads would draw a seam at the back.
static void prepare_panorama(Sky *sky, const Settings *s, const PipelineContext *context) {
    const Texture *whole = s->panorama.texture;
    const double pixels = TAU * (context->backdrop_resolution > 0 ? context->backdrop_resolution
                                 : context->view->orthographic    ? INFINITY
                                                                  : context->view->zoom.y);
    int level = 0;
    while (level + 1 < whole->level_count &&
           whole->levels[level + 1].width * fabs(s->panorama.tiling.x) >= 0.75 * pixels)
        level++;
    sky->panorama = *whole;
    sky->panorama.levels[0] = whole->levels[level];
    sky->panorama.level_count = 1;
    sky->panorama_place = sampler_for(&s->panorama);
    sky->turn = scalar_fract(-s->rotation / 360);
    sky->brightness = s->brightness;
}

static const void *prepare(const void *settings, const PipelineContext *context) {
    const Settings *s = settings;
    Sky *sky = NEW_UNIFORMS(Sky, context);
    if (!sky)
        return NULL;
    if (s->panorama.texture) {
        prepare_panorama(sky, s, context);
        return sky;
    }
    set_color(sky->zenith, s->zenith, s->brightness);
    set_color(sky->horizon, s->horizon, s->brightness);
    set_color(sky->ground, s->ground, s->brightness);
    sky->haze = s->haze;
    prepare_sun(sky, s, context);
    if (s->clouds > 0 && !context->is_fog) // in fog, they would show through walls and hills
        sky->clouds = sampler_scrolled(&s->cloud_map, (Vec2){-s->wind.x, -s->wind.y});
    sky->cloud_threshold = 1.05 - 1.25 * s->clouds;
    set_color(sky->cloud_color, s->cloud_color, s->brightness);
    set_color(sky->cloud_shade, s->cloud_shade, s->brightness);
    return sky;
}

// ---- Fragments

// The square of the chord from a fragment's direction to the sun's.
LANES_INLINE Floats from_sun(const Sky *sky, const Fragments *f) {
    const Floats3 chord = add3(f->view, splat3(sky->sun));
    return dot3(chord, chord);
}

static void draw_air(const Sky *restrict sky, Fragments *fragments, int count) {
    for (Fragments *f = fragments; f < fragments + count; f++) {
        const Floats height = lanes_abs(f->view.y), chord = from_sun(sky, f);
        const Mask below = less(splat(0), f->view.y);
        const Floats haze = lanes_select(below, splat(0.05f), splat(sky->haze));
        const Floats clear = height * (1 + haze) / (height + haze);
        // A wide glow that lies in the haze, and a tight one.
        const Floats wide = 1 + 5 * chord, tight = 1 + 160 * chord;
        const Floats reach = lanes_select(below, 1 - clear, splat(1));
        const Floats glow =
            reach * ((0.16f - 0.11f * clear) * tight + 0.4f * wide) / (wide * tight);
        Floats disc = {0};
        const float edge = sky->disc_radius + 1 / sky->per_pixel;
        if (any(less(chord, splat(edge * edge))))
            disc = lanes_select(
                less(chord, splat(edge * edge)),
                saturate((sky->disc_radius - lanes_sqrt(chord)) * sky->per_pixel + 0.5f) *
                    saturate(0.5f - f->view.y * sky->per_pixel),
                disc);
        UNROLLED for (int c = 0; c < 3; c++) {
            const Floats far = lanes_select(below, splat(sky->ground[c]), splat(sky->zenith[c]));
            f->color[c] =
                mix(splat(sky->horizon[c]), far, clear) + glow * sky->glow[c] + disc * sky->disc[c];
        }
    }
}

// From about 0 to 1, with a half in the middle for the usual pattern.
LANES_INLINE Floats cloud_density(const Texels *texels) {
    return 1.5f * lanes_sqrt(positive(1 - texels->channel[0]));
}

LANES_INLINE Floats2 finer(Floats2 at) {
    return (Floats2){3 * at.x + at.y, 3 * at.y - at.x};
}

// A layer that bends down to the horizon. A second look, toward the sun and the zenith, tells the
// lit side of a cloud.
static void draw_clouds(const Sky *restrict sky, Fragments *fragments, int count) {
    Floats2 at[3][MAX_VECTORS], sunward[MAX_VECTORS];
    at[0][0] = (Floats2){0}; // the compiler cannot tell that `count` is never 0
    VectorSet set = 0;
    for (int i = 0; i < count; i++) {
        const Floats3 view = fragments[i].view;
        const Floats scale = -0.5f / (positive(-view.y) + 0.3f);
        at[0][i] = sampler_place(&sky->clouds, (Floats2){view.x * scale, view.z * scale});
        set |= vector_if_any(less(view.y, splat(0)), i);
    }
    Texels octaves[3][MAX_VECTORS], ahead[MAX_VECTORS];
    sample_at(sky->clouds.texture, at[0], set, RED, octaves[0]);
    FOR_EACH_VECTOR (i, set) {
        const Floats3 view = fragments[i].view;
        const Floats most = cloud_density(&octaves[0][i]) + 0.38f; // with all that detail can add
        set ^= (VectorSet)!any(less(splat(sky->cloud_threshold), most)) << i;
        at[1][i] = finer(at[0][i]);
        at[2][i] = finer(at[1][i]);
        sunward[i] = add2(at[0][i], (Floats2){0.012f * sky->sun[0] + 0.022f * view.x,
                                              0.012f * sky->sun[2] + 0.022f * view.z});
    }
    sample_at(sky->clouds.texture, at[1], set, RED, octaves[1]);
    sample_at(sky->clouds.texture, at[2], set, RED, octaves[2]);
    sample_at(sky->clouds.texture, sunward, set, RED, ahead);
    FOR_EACH_VECTOR (i, set) {
        Fragments *f = &fragments[i];
        const Floats body = cloud_density(&octaves[0][i]);
        const Floats detail = 0.26f * (cloud_density(&octaves[1][i]) - 0.5f) +
                              0.11f * (cloud_density(&octaves[2][i]) - 0.5f);
        const Floats thickness = body + detail - sky->cloud_threshold,
                     edge = saturate(thickness * 4);
        const Floats cover = edge * edge * (3 - 2 * edge) * saturate(f->view.y * -7);
        const Floats lit = saturate(0.95f + 1.6f * (body - cloud_density(&ahead[i])) +
                                    1.2f * detail - 0.9f * thickness);
        const Floats lining = (1 - 0.8f * edge) * 0.7f / (1 + 14 * from_sun(sky, f));
        UNROLLED for (int c = 0; c < 3; c++) {
            const Floats cloud = mix(splat(sky->cloud_shade[c]), splat(sky->cloud_color[c]), lit) +
                                 lining * sky->glow[c];
            put(&f->color[c], less(splat(0), cover), mix(f->color[c], cloud, cover));
        }
    }
}

static void shade_gradient(const void *uniforms, Fragments *fragments, int count) {
    const Sky *sky = uniforms;
    draw_air(sky, fragments, count);
    if (sky->clouds.texture)
        draw_clouds(sky, fragments, count);
}

static void shade_panorama(const void *uniforms, Fragments *fragments, int count) {
    const Sky *sky = uniforms;
    Floats2 at[MAX_VECTORS];
    Texels texels[MAX_VECTORS];
    at[0] = (Floats2){0}; // the compiler cannot tell that `count` is never 0
    for (int i = 0; i < count; i++) {
        at[i] = within_poles(panorama_coordinates(scale3(fragments[i].view, splat(-1))),
                             sky->panorama.levels->height);
        at[i] = sampler_place(&sky->panorama_place, (Floats2){fract(at[i].x + sky->turn), at[i].y});
    }
    sample_at(&sky->panorama, at, all_vectors(count), RGB, texels);
    for (int i = 0; i < count; i++) {
        UNROLLED for (int c = 0; c < 3; c++) {
            fragments[i].color[c] = texels[i].channel[c] * sky->brightness;
        }
    }
}

static void describe(const void *settings, const PipelineTarget *target, Pipeline *pipeline) {
    pipeline->prepare = prepare;
    pipeline->fragment =
        ((const Settings *)settings)->panorama.texture ? shade_panorama : shade_gradient;
    pipeline->inputs = INPUT_VIEW;
    pipeline->state =
        render_state_for(target->role == ROLE_POST_EFFECT ? BLEND_REPLACE : BLEND_OPAQUE);
    pipeline->shades_per_pixel = true;
    pipeline->ignores_fog = true;
}

static double period(const void *settings, const Param *rate, int part, const char **why_not) {
    (void)rate, (void)part;
    const Settings *s = settings;
    if (s->clouds == 0 || s->panorama.texture)
        return 1e-12; // nothing shows the wind, so any travel closes a loop
    *why_not = "a clamped texture never repeats";
    return texture_period(s->cloud_map.texture);
}

EFFECT(sky) = {
    .name = "sky",
    .summary = "a background: a gradient with a sun and clouds, or a panorama",
    .params = PARAM_TABLE(Settings, params),
    .draws_pictures = true,
    .period = period,
    .describe = describe,
};
