// sonar: bands of light sweep over all geometry, as endless waves or as single pings.
#include "core/animation/animation.h"
#include "core/effects/built_in.h"
#include "core/math/exact_math.h"
#include "core/simd/lanes.h"

enum { DIRECTIONAL, SPHERICAL };
enum { SURFACE, VERTEX };

typedef struct {
    double time;
    Vec3 origin;
    Color color;
} Ping;

enum { PING_TIME, PING_ORIGIN, PING_COLOR, MAX_PINGS = 1000 };

static const Param ping_params[] = {
    [PING_TIME] = {PARAM(Ping, time, PARAM_NUMBER, "0"), .help = "the second at which it leaves"},
    [PING_ORIGIN] = {PARAM(Ping, origin, PARAM_VEC3, NULL),
                     .help = "where it starts; left out, the effect's origin"},
    [PING_COLOR] = {PARAM(Ping, color, PARAM_COLOR, NULL), .help = "left out, wave_color"},
};
static const ParamTable ping_table = PARAM_TABLE(Ping, ping_params);

typedef struct {
    int mode, shading;
    Vec3 direction, origin;
    Color base_color, wave_color, add_color;
    double amplitude, exponent, interval, speed;
    ItemList pings;
    double width, reach;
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
    {PARAM(Settings, pings, PARAM_OBJECTS, NULL), .flags = PARAM_ADDED, .section = &ping_table,
     .max = MAX_PINGS, .form = "a ping",
     .help = "single spherical fronts in place of the endless waves, each with a time, an origin "
             "and a color"},
    {PARAM(Settings, width, PARAM_NUMBER, "2"), .flags = PARAM_POSITIVE | PARAM_ADDED,
     .help = "units from a ping's front to the end of its trail"},
    {PARAM(Settings, reach, PARAM_NUMBER, NULL), .flags = PARAM_POSITIVE | PARAM_ADDED,
     .help = "the radius at which a ping has died out; left out, it never does"},
};

// ---- Distances

// A source may be a million units away, where a float could not tell one pixel's distance from the
// next one's. So distances are measured from `offset` on, which is that of the view's origin.
typedef struct {
    float position[3]; // like the fragments'
    double offset;     // 0 while the view's origin is the world's
} PointSource;

LANES_INLINE PointSource point_source(Vec3 position, Vec3 origin) {
    const Vec3 local = vec3_sub(position, origin);
    PointSource source = {.offset = vec3_length(origin) > 0 ? vec3_length(local) : 0};
    set_vector(source.position, local);
    return source;
}

// The distance less source->offset.
LANES_INLINE Floats distance_from(const PointSource *source, Floats3 p) {
    const float *s = source->position;
    const Floats distance = length3((Floats3){p.x - s[0], p.y - s[1], p.z - s[2]});
    if (source->offset == 0)
        return distance;
    const Floats difference_of_squares =
        p.x * (p.x - 2 * s[0]) + p.y * (p.y - 2 * s[1]) + p.z * (p.z - 2 * s[2]);
    return difference_of_squares / (distance + (float)source->offset);
}

// ---- Once a pass

// A ping that is under way.
typedef struct {
    PointSource source;
    float radius; // less source.offset
    float color[4];
} Front;

typedef struct {
    bool spherical;
    float direction[3];
    PointSource source;
    float waves_per_unit, phase;
    float exponent;
    float tail_start, front_end; // the phases between which both powers are negligible
    float base[4], wave[4], steady[3];

    const Front *fronts;
    int front_count;
    float per_width;
} Sonar;

static void prepare_waves(Sonar *sonar, const Settings *s, const PipelineContext *context) {
    // In clip space, positions do not depend on the view's origin.
    const Vec3 origin = s->shading == SURFACE ? context->view->origin : (Vec3){0, 0, 0};
    const Vec3 direction = vec3_unit(s->direction);
    sonar->spherical = s->mode == SPHERICAL;
    set_vector(sonar->direction, direction);
    sonar->source = point_source(s->origin, origin);
    const double offset = sonar->spherical ? sonar->source.offset : vec3_dot(origin, direction);
    sonar->waves_per_unit = 1 / s->interval;
    sonar->phase = scalar_fract((s->speed - offset) / s->interval);
    sonar->exponent = s->exponent;

    set_color(sonar->wave, s->wave_color, s->amplitude / 2);
    float brightest = 1;
    for (int c = 0; c < 3; c++)
        brightest = fmaxf(brightest, fabsf(sonar->wave[c]));
    // Under half a 16-bit step where the sRGB curve is steepest, and then after 16 stops of
    // exposure.
    const double negligible = (context->hdr ? 0x1p-37 : 0x1p-21) / brightest;
    sonar->tail_start = exact_pow(negligible, 1 / s->exponent);
    sonar->front_end = 1 - exact_pow(negligible, 0.25 / s->exponent);
}

static bool prepare_pings(Sonar *sonar, const Settings *s, const PipelineContext *context) {
    const size_t count = s->pings.count;
    Ping *pings = arena_new(context->arena, count + 1, sizeof *pings, context->error);
    Front *fronts = arena_new(context->arena, count + 1, sizeof *fronts, context->error);
    if (!pings || !fronts)
        return false;
    memcpy(pings, s->pings.items, count * sizeof *pings);
    animation_apply(s->pings.animation, context->time, pings);
    sonar->fronts = fronts;
    sonar->per_width = 1 / s->width;
    for (size_t i = 0; i < count; i++) {
        const double radius = s->speed - animation_travel(context->animation,
                                                          offsetof(Settings, speed), pings[i].time);
        const double spent = s->reach > 0 ? radius / s->reach : 0;
        if (context->time < pings[i].time || radius <= 0 || spent >= 1)
            continue;
        const unsigned given = s->pings.given[i];
        Front *front = &fronts[sonar->front_count++];
        front->source = point_source(given & 1 << PING_ORIGIN ? pings[i].origin : s->origin,
                                     context->view->origin);
        front->radius = radius - front->source.offset;
        set_color(front->color, given & 1 << PING_COLOR ? pings[i].color : s->wave_color,
                  s->amplitude / 2 * (1 - spent * spent));
    }
    return true;
}

static bool shades_vertices(const Settings *s) {
    return s->shading == VERTEX && !s->pings.items;
}

static const void *prepare(const void *settings, const PipelineContext *context) {
    const Settings *s = settings;
    Sonar *sonar = NEW_UNIFORMS(Sonar, context);
    if (!sonar || (s->pings.items && !prepare_pings(sonar, s, context)))
        return NULL;
    prepare_waves(sonar, s, context);
    const bool surface = !shades_vertices(s);
    float ambient[4], add[4];
    set_color(sonar->base, surface ? s->base_color : (Color){1, 1, 1, 1}, 1);
    set_color(ambient, context->ambient, surface);
    set_color(add, s->add_color, 1);
    for (int c = 0; c < 3; c++)
        sonar->steady[c] = sonar->base[c] * ambient[c] + add[c];
    return sonar;
}

// ---- Shading

LANES_INLINE Floats without_waves(const Sonar *sonar, const Fragments *f, int channel) {
    return sonar->base[channel] * f->diffuse[channel] + sonar->steady[channel];
}

static void shade_waves(const void *uniforms, Fragments *fragments, int count) {
    const Sonar sonar = *(const Sonar *)uniforms;
    Floats phases[MAX_VECTORS], waves[MAX_VECTORS];
    VectorSet in_tail = 0, in_front = 0;
    for (int i = 0; i < count; i++) {
        const Floats3 p = fragments[i].position;
        const Floats distance =
            sonar.spherical ? distance_from(&sonar.source, p) : dot_uniform(p, sonar.direction);
        phases[i] = fract(distance * sonar.waves_per_unit - sonar.phase);
        waves[i] = splat(0);
        in_tail |= vector_if_any(less(splat(sonar.tail_start), phases[i]), i);
        in_front |= vector_if_any(at_most(phases[i], splat(sonar.front_end)), i);
    }
    // Each power is two loops, which overlap better than one.
    Floats logarithms[MAX_VECTORS];
    FOR_EACH_VECTOR (i, in_tail) {
        logarithms[i] = lanes_log2(phases[i]) * sonar.exponent;
    }
    FOR_EACH_VECTOR (i, in_tail) {
        waves[i] = lanes_keep(less(splat(sonar.tail_start), phases[i]), lanes_exp2(logarithms[i]));
    }
    FOR_EACH_VECTOR (i, in_front) {
        logarithms[i] = lanes_log2(1 - phases[i]) * (4 * sonar.exponent);
    }
    FOR_EACH_VECTOR (i, in_front) {
        waves[i] +=
            lanes_keep(at_most(phases[i], splat(sonar.front_end)), lanes_exp2(logarithms[i]));
    }
    for (int i = 0; i < count; i++) {
        Fragments *f = &fragments[i];
        UNROLLED for (int c = 0; c < 3; c++) {
            f->color[c] = without_waves(&sonar, f, c) + sonar.wave[c] * waves[i];
        }
        f->color[3] = splat(sonar.base[3]);
    }
}

// The light rises over the last sixteenth of a width before the front, and falls off behind it.
static void add_front(Front front, float per_width, Fragments *fragments, int count) {
    for (Fragments *f = fragments; f < fragments + count; f++) {
        const Floats behind =
            (front.radius - distance_from(&front.source, f->position)) * per_width;
        const Floats near = positive(lanes_min(1 - behind, 1 + 16 * behind));
        UNROLLED for (int c = 0; c < 3; c++) {
            f->color[c] += front.color[c] * (near * near * near);
        }
    }
}

static void shade_pings(const void *uniforms, Fragments *fragments, int count) {
    const Sonar sonar = *(const Sonar *)uniforms;
    for (Fragments *f = fragments; f < fragments + count; f++) {
        UNROLLED for (int c = 0; c < 3; c++) {
            f->color[c] = without_waves(&sonar, f, c);
        }
        f->color[3] = splat(sonar.base[3]);
    }
    for (int i = 0; i < sonar.front_count; i++)
        add_front(sonar.fronts[i], sonar.per_width, fragments, count);
}

static void describe(const void *settings, const PipelineTarget *target, Pipeline *pipeline) {
    (void)target;
    const Settings *s = settings;
    pipeline->prepare = prepare;
    pipeline->fragment = s->pings.items ? shade_pings : shade_waves;
    pipeline->inputs = INPUT_POSITION | INPUT_DIFFUSE;
    pipeline->shades_vertices = shades_vertices(s);
    pipeline->uses = s->pings.items ? USES_TIME : 0;
}

static double period(const void *settings, const Param *rate, int part, const char **why_not) {
    (void)rate, (void)part;
    const Settings *s = settings;
    *why_not = "a ping happens only once";
    return s->pings.items ? 0 : s->interval;
}

EFFECT(sonar) = {
    .name = "sonar",
    .summary = "a band of light that sweeps over all geometry",
    .params = PARAM_TABLE(Settings, params),
    .period = period,
    .describe = describe,
};
