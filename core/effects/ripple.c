// ripple: a flat colour, cut out of a disc by two scrolling textures.
#include "core/effects/built_in.h"
#include "core/effects/uv_sampler.h"
#include "core/simd/lanes.h"

typedef struct {
    Color color;
    double threshold;
    Vec2 speed;
    TextureUse gradient, noise;
    bool edge_fade;
    double softness;
} Settings;

static const Param params[] = {
    {PARAM(Settings, color, PARAM_COLOR, "[1, 1, 1]"), .help = "the rings' colour",
     .unity = "_Color"},
    {PARAM(Settings, threshold, PARAM_NUMBER, "0.08"), .min = 0, .max = 1.1,
     .help = "higher makes the rings thinner and shorter-lived", .unity = "_Thres"},
    {PARAM(Settings, speed, PARAM_VEC2, "[0, -1]"), .flags = PARAM_RATE,
     .help = "texture lengths a second: x turns the pattern, a negative y spreads it",
     .unity = "_Speed"},
    {PARAM(Settings, gradient, PARAM_TEXTURE, "{\"pattern\": \"bands\"}"),
     .flags = PARAM_DATA | PARAM_UNWRAPPED, .help = "red: a ring for each band along v",
     .unity = "_MainTex"},
    {PARAM(Settings, noise, PARAM_TEXTURE, "{\"pattern\": \"clouds\", \"tiling\": [2, 1]}"),
     .flags = PARAM_DATA, .help = "red: dark parts break the rings up; \"white\" for none",
     .unity = "_NoiseMap"},
    {PARAM(Settings, edge_fade, PARAM_BOOL, "true"), .help = "rings thin out toward the rim"},
    {PARAM(Settings, softness, PARAM_NUMBER, "0"), .flags = PARAM_ADDED, .min = 0, .max = 1,
     .help = "how far above threshold a ring becomes fully opaque; 0 is a hard cut"},
};

typedef struct {
    Sampler gradient, noise;
    float fade_at_centre, fade_per_v;
    float threshold, per_softness; // the second is 0 for a hard cut
    float color[4];
} Ripple;

static const void *prepare(const void *settings, const PipelineContext *context) {
    const Settings *s = settings;
    Ripple *ripple = NEW_UNIFORMS(Ripple, context);
    if (!ripple)
        return NULL;
    ripple->gradient = sampler_scrolled(&s->gradient, s->speed);
    ripple->noise = sampler_scrolled(&s->noise, s->speed);
    ripple->fade_at_centre = s->edge_fade ? 1 - s->gradient.offset.y : 1;
    ripple->fade_per_v = s->edge_fade ? s->gradient.tiling.y : 0;
    ripple->threshold = s->threshold;
    ripple->per_softness = s->softness > 0 ? 1 / fmax(s->softness, PARAM_LEAST_POSITIVE) : 0;
    set_color(ripple->color, s->color, 1);
    return ripple;
}

static void shade(const void *uniforms, Fragments *fragments, int count) {
    const Ripple ripple = *(const Ripple *)uniforms;
    Texels gradient[MAX_VECTORS], noise[MAX_VECTORS];
    Floats rings[MAX_VECTORS];
    VectorSet on_ring = 0; // noise only takes away, so it is not needed elsewhere
    sample_uv(&ripple.gradient, fragments, all_vectors(count), RED, gradient);
    for (int i = 0; i < count; i++) {
        const Floats fade = ripple.fade_at_centre - ripple.fade_per_v * fragments[i].uv.y;
        rings[i] = gradient[i].channel[0] * fade;
        fragments[i].kept = at_most(splat(ripple.threshold), rings[i]);
        on_ring |= vector_if_any(fragments[i].kept, i);
    }
    sample_uv(&ripple.noise, fragments, on_ring, RED, noise);
    FOR_EACH_VECTOR (i, on_ring) {
        const Floats ring = rings[i] - (1 - noise[i].channel[0]);
        fragments[i].kept = at_most(splat(ripple.threshold), ring);
        UNROLLED for (int c = 0; c < 4; c++) {
            fragments[i].color[c] = splat(ripple.color[c]);
        }
        if (ripple.per_softness > 0)
            fragments[i].color[3] *= smooth_step((ring - ripple.threshold) * ripple.per_softness);
    }
}

static void describe(const void *settings, const PipelineTarget *target, Pipeline *pipeline) {
    (void)target;
    // A feathered edge needs blending, so it is blended even on an opaque object.
    if (((const Settings *)settings)->softness > 0 && pipeline->state.blend == BLEND_OPAQUE)
        pipeline->state = render_state_for(BLEND_ALPHA);
    pipeline->prepare = prepare;
    pipeline->fragment = shade;
    pipeline->inputs = INPUT_UV;
    pipeline->uses = USES_DISCARD;
}

static double period(const void *settings, const Param *rate, int part, const char **why_not) {
    (void)rate, (void)part;
    const Settings *s = settings;
    const double gradient = texture_period(s->gradient.texture);
    const double noise = texture_period(s->noise.texture);
    *why_not = "a clamped texture never repeats";
    return gradient > 0 && noise > 0 ? fmax(gradient, noise) : 0;
}

EFFECT(ripple) = {
    .name = "ripple",
    .summary = "cartoon water rings or a shock wave, on a disc",
    .params = PARAM_TABLE(Settings, params),
    .period = period,
    .describe = describe,
};
