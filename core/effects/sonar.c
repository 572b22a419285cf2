// sonar: a band of light sweeps over all geometry.
#include "core/effects/built_in.h"
#include "core/math/exact_math.h"
#include "core/simd/lanes.h"

enum { DIRECTIONAL, SPHERICAL };
enum { SURFACE, VERTEX };

typedef struct {
    int mode, shading;
    Vec3 direction, origin;
    Color base_color, wave_color, add_color;
    double amplitude, exponent, interval, speed;
} Settings;

static const Param params[] = {
    {PARAM(Settings, mode, PARAM_CHOICE, "\"directional\""),
     PARAM_CHOICES("directional", "spherical"),
     .help = "flat waves along direction, or shells around origin", .unity = "SONAR_SPHERICAL"},
    {PARAM(Settings, shading, PARAM_CHOICE, "\"surface\""), PARAM_CHOICES("surface", "vertex"),
     .help = "at each sample in the world, or at each vertex in clip space",
     .unity = "the surface or the vertex/fragment shader"},
    {PARAM(Settings, direction, PARAM_VEC3, "[0, 0, 1]"), .flags = PARAM_NONZERO,
     .help = "where directional waves travel", .unity = "_SonarWaveVector, _direction"},
    {PARAM(Settings, origin, PARAM_VEC3, "[0, 0, 0]"), .help = "where spherical waves start",
     .unity = "_SonarWaveVector, _origin"},
    {PARAM(Settings, base_color, PARAM_COLOR, "[0.2, 0.2, 0.2]"),
     .help = "the lit surface between waves", .unity = "_SonarBaseColor"},
    {PARAM(Settings, wave_color, PARAM_COLOR, "[1, 0.2, 0.2]"), .help = "the wave's light",
     .unity = "_SonarWaveColor"},
    {PARAM(Settings, add_color, PARAM_COLOR, "[0, 0, 0]"), .help = "light added everywhere",
     .unity = "_SonarAddColor"},
    {PARAM(Settings, amplitude, PARAM_NUMBER, "2"), .help = "twice the brightness of the crest",
     .unity = "_SonarWaveParams.x, _waveAmplitude"},
    {PARAM(Settings, exponent, PARAM_NUMBER, "22"), .flags = PARAM_POSITIVE,
     .help = "higher makes the band narrower", .unity = "_SonarWaveParams.y, _waveExponent"},
    {PARAM(Settings, interval, PARAM_NUMBER, "20"), .flags = PARAM_POSITIVE,
     .help = "units from one wave to the next", .unity = "_SonarWaveParams.z, _waveInterval"},
    {PARAM(Settings, speed, PARAM_NUMBER, "10"), .flags = PARAM_RATE, .help = "units a second",
     .unity = "_SonarWaveParams.w, _waveSpeed"},
};

typedef struct {
    bool spherical;
    float direction[3], origin[3];
    float waves_per_unit, phase;
    float exponent;
    float tail_start, front_end; // the phases between which both powers are negligible
    float base[4], wave[4], steady[3];
} Sonar;

static const void *prepare(const void *settings, const PipelineContext *context) {
    const Settings *s = settings;
    Sonar *sonar = NEW_UNIFORMS(Sonar, context);
    if (!sonar)
        return NULL;
    sonar->spherical = s->mode == SPHERICAL;
    set_vector(sonar->direction, vec3_unit(s->direction));
    set_vector(sonar->origin, s->origin);
    sonar->waves_per_unit = 1 / s->interval;
    sonar->phase = scalar_fract(s->speed / s->interval);
    sonar->exponent = s->exponent;

    const bool surface = s->shading == SURFACE;
    float ambient[4], add[4], brightest = 1;
    set_color(sonar->base, surface ? s->base_color : (Color){1, 1, 1, 1}, 1);
    set_color(sonar->wave, s->wave_color, s->amplitude / 2);
    set_color(ambient, context->ambient, surface);
    set_color(add, s->add_color, 1);
    for (int c = 0; c < 3; c++) {
        sonar->steady[c] = sonar->base[c] * ambient[c] + add[c];
        brightest = fmaxf(brightest, fabsf(sonar->wave[c]));
    }
    // Under half a 16-bit step where the sRGB curve is steepest, and then after 16 stops of
    // exposure.
    const double negligible = (context->hdr ? 0x1p-37 : 0x1p-21) / brightest;
    sonar->tail_start = exact_pow(negligible, 1 / s->exponent);
    sonar->front_end = 1 - exact_pow(negligible, 0.25 / s->exponent);
    return sonar;
}

static void shade(const void *uniforms, Fragments *fragments, int count) {
    const Sonar sonar = *(const Sonar *)uniforms;
    Floats phases[MAX_VECTORS], waves[MAX_VECTORS];
    VectorSet in_tail = 0, in_front = 0;
    for (int i = 0; i < count; i++) {
        const Floats3 p = fragments[i].position;
        const Floats distance =
            sonar.spherical ? length3((Floats3){p.x - sonar.origin[0], p.y - sonar.origin[1],
                                                p.z - sonar.origin[2]})
                            : dot_uniform(p, sonar.direction);
        phases[i] = fract(distance * sonar.waves_per_unit - sonar.phase);
        waves[i] = splat(0);
        in_tail |= vector_if_any(less(splat(sonar.tail_start), phases[i]), i);
        in_front |= vector_if_any(at_most(phases[i], splat(sonar.front_end)), i);
    }
    FOR_EACH_VECTOR (i, in_tail) {
        waves[i] = lanes_select(less(splat(sonar.tail_start), phases[i]),
                                lanes_pow(phases[i], sonar.exponent), splat(0));
    }
    FOR_EACH_VECTOR (i, in_front) {
        waves[i] += lanes_select(at_most(phases[i], splat(sonar.front_end)),
                                 lanes_pow(1 - phases[i], 4 * sonar.exponent), splat(0));
    }
    for (int i = 0; i < count; i++) {
        Fragments *f = &fragments[i];
        UNROLLED for (int c = 0; c < 3; c++) {
            f->color[c] =
                sonar.base[c] * f->diffuse[c] + sonar.steady[c] + sonar.wave[c] * waves[i];
        }
        f->color[3] = splat(sonar.base[3]);
    }
}

static void describe(const void *settings, const PipelineTarget *target, Pipeline *pipeline) {
    (void)target;
    pipeline->prepare = prepare;
    pipeline->fragment = shade;
    pipeline->inputs = INPUT_POSITION | INPUT_DIFFUSE;
    pipeline->shades_vertices = ((const Settings *)settings)->shading == VERTEX;
}

static double period(const void *settings, const Param *rate, int part, const char **why_not) {
    (void)rate, (void)part, (void)why_not;
    return ((const Settings *)settings)->interval;
}

EFFECT(sonar) = {
    .name = "sonar",
    .summary = "a band of light that sweeps over all geometry",
    .params = PARAM_TABLE(Settings, params),
    .period = period,
    .describe = describe,
};
