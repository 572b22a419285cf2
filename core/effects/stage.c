// stage: a dance floor of spinning arcs, a pulse through a hexagon grid, and a glassy mirror.
#include "core/effects/built_in.h"
#include "core/effects/uv_sampler.h"
#include "core/math/exact_math.h"
#include "core/simd/gather.h"
#include "core/simd/lanes.h"

typedef struct {
    Vec3 center;
    Vec4 spectra;
    double ring_stride, ring_drift, ring_thickness_min, ring_thickness_max;
    double ring_speed_min, ring_speed_max, ring_emission;
    Color grid_color;
    double grid_emission, grid_scale;
    double pulse_speed, pulse_inner, pulse_outer;
    double reflection_strength, reflection_fade, reflection_blur, reflection_scale, bevel;
} Settings;

static const Param params[] = {
    {PARAM(Settings, center, PARAM_VEC3, "[0, 0, 0]"),
     .help = "where the rings and the pulse start, in the world's x and z", .unity = "_Center"},
    {PARAM(Settings, spectra, PARAM_VEC4, "[0.3, 0.15, 0.5, 0.3]"), .flags = PARAM_BANDS,
     .help = "three parts colour the arcs, and the length of all four thickens them",
     .unity = "_Spectra"},
    {PARAM(Settings, ring_stride, PARAM_NUMBER, "0.2"), .flags = PARAM_POSITIVE,
     .help = "units from one ring to the next", .unity = "_RingSrtide"},
    {PARAM(Settings, ring_drift, PARAM_NUMBER, "0.1"), .flags = PARAM_RATE,
     .help = "units a second that the rings move outward"},
    {PARAM(Settings, ring_thickness_min, PARAM_NUMBER, "0.1"),
     .help = "an arc's share of the stride in silence", .unity = "_RingThicknessMin"},
    {PARAM(Settings, ring_thickness_max, PARAM_NUMBER, "0.5"),
     .help = "an arc's share of the stride at full level", .unity = "_RingThicknessMax"},
    {PARAM(Settings, ring_speed_min, PARAM_NUMBER, "0.2"), .flags = PARAM_RATE,
     .help = "turns a second of the slowest arc", .unity = "_RingSpeedMin"},
    {PARAM(Settings, ring_speed_max, PARAM_NUMBER, "0.5"), .flags = PARAM_RATE,
     .help = "turns a second of the fastest arc", .unity = "_RingSpeedMax"},
    {PARAM(Settings, ring_emission, PARAM_NUMBER, "10"),
     .help = "how brightly the spectra colour the arcs", .unity = "_RingEmission"},
    {PARAM(Settings, grid_color, PARAM_COLOR, "[0.2, 0.3, 0.5]"), .flags = PARAM_DATA,
     .help = "the lines between hexagons", .unity = "_GridColor"},
    {PARAM(Settings, grid_emission, PARAM_NUMBER, "8"), .help = "the pulse's brightness",
     .unity = "_GridEmission"},
    {PARAM(Settings, grid_scale, PARAM_NUMBER, "1.2"), .flags = PARAM_POSITIVE,
     .help = "the hexagons' size"},
    {PARAM(Settings, pulse_speed, PARAM_NUMBER, "1.5"), .flags = PARAM_RATE,
     .help = "units a second"},
    {PARAM(Settings, pulse_inner, PARAM_NUMBER, "4"), .help = "units of darkness between pulses"},
    {PARAM(Settings, pulse_outer, PARAM_NUMBER, "5"), .flags = PARAM_POSITIVE,
     .help = "units from one pulse to the next"},
    {PARAM(Settings, reflection_strength, PARAM_NUMBER, "0.2"),
     .help = "the mirror's brightness; 0 turns it off", .unity = "_ReflectionStrength"},
    {PARAM(Settings, reflection_fade, PARAM_NUMBER, "0.3"), .min = 0, .max = 1e9,
     .help = "the share of a reflection lost for each unit of height"},
    {PARAM(Settings, reflection_blur, PARAM_NUMBER, "0.005"), .min = 0, .max = 1,
     .help = "the blur's radius, as a share of the screen"},
    {PARAM(Settings, reflection_scale, PARAM_NUMBER, "0.5"), .flags = PARAM_FIXED | PARAM_POSITIVE,
     .min = 0, .max = 4, .help = "the mirror's resolution, as a share of the picture's"},
    {PARAM(Settings, bevel, PARAM_NUMBER, "0.02"),
     .help = "how far each hexagon's rim displaces the reflection"},
};

typedef struct {
    float center[2];

    float rings_per_unit;
    float ring_shift;        // at radius r, the ring's index is floor(r * rings_per_unit + this)
    float last_ring;         // the highest index
    const float *ring_turns; // by index: how far that ring has turned
    float gap, per_gap;
    float ring_color[3];

    float cell[2], per_cell[2], hexagon_size;
    float pulses_per_unit, pulse_phase, pulse_inner, pulse_outer, grid_emission;
    float grid_color[4], ambient[4];

    const Reflection *reflection;
    float per_pixel[2]; // the share of the screen
    float strength, blur;
    float bevel[2][2]; // the shift on the screen, y down, for a normal along x and along z
} Stage;

// Offsets on the screen, y up, in units of the blur.
enum { TAPS = 9 };
static const float taps[TAPS][2] = {{0, 0},
                                    {0.108f, -0.955f},
                                    {-0.475f, -0.842f},
                                    {0.724f, -0.657f},
                                    {-0.023f, 0.796f},
                                    {-0.831f, -0.702f},
                                    {0.324f, 0.258f},
                                    {0.319f, -0.222f},
                                    {-0.363f, -0.731f}};

// ---- Once a pass

// fract(43758.5453 * sin(radians)). The hash magnifies any error in the angle, and the angle can be
// huge, so it is reduced to turns in 128-bit fixed point.
static double ring_hash(unsigned __int128 radians) {
    const unsigned __int128 turns_per_radian =
        (unsigned __int128)0x28be60db9391054a << 64 | 0x7f09d5f47d4d3770;
    const uint64_t turns = (radians * turns_per_radian) >> 64;
    return scalar_fract(43758.5453 * exact_sin((double)turns * 0x1p-64));
}

static bool prepare_rings(Stage *stage, const Settings *s, const PipelineContext *context) {
    enum { MAX_RINGS = 1 << 17 }; // beyond, a float no longer places a pixel within its ring
    const Box box = context->bounds;
    const Vec3 farthest = {fmax(box.max.x - s->center.x, s->center.x - box.min.x), 0,
                           fmax(box.max.z - s->center.z, s->center.z - box.min.z)};
    const int count = (int)scalar_clamp(vec3_length(farthest) / s->ring_stride, 0, MAX_RINGS) + 3;
    float *padded = arena_new(context->arena, count + 2 * LANES, sizeof(float), context->error);
    if (!padded)
        return false;

    const double drifted = scalar_clamp(s->ring_drift / s->ring_stride, -0x1p52, 0x1p52);
    for (int index = 0; index < count; index++) {
        // Rings inside the drifted radius count inward, the others outward.
        const int64_t outward = index - 1 - (int64_t)floor(drifted);
        const unsigned __int128 k = outward < 0 ? -1 - outward : outward;
        const double spun = scalar_mix(s->ring_speed_min, s->ring_speed_max, ring_hash(k * k));
        padded[LANES + index] = scalar_fract(0.5 + ring_hash(k) + scalar_fract(spun));
    }
    stage->ring_turns = padded + LANES;
    stage->last_ring = count - 1;
    stage->rings_per_unit = 1 / s->ring_stride;
    stage->ring_shift = 1 - scalar_fract(drifted);

    const Vec3 bands = {s->spectra.x, s->spectra.y, s->spectra.z};
    const double level = sqrt(vec3_dot(bands, bands) + s->spectra.w * s->spectra.w);
    stage->gap = fmax(0.01, 1 - scalar_mix(s->ring_thickness_min, s->ring_thickness_max, level));
    stage->per_gap = 1 / stage->gap;
    set_vector(stage->ring_color,
               vec3_add((Vec3){0.5, 0.5, 0.5}, vec3_scale(bands, s->ring_emission)));
    return true;
}

static void prepare_grid(Stage *stage, const Settings *s, const PipelineContext *context) {
    const double cell[2] = {0.692 * s->grid_scale, 0.4 * s->grid_scale};
    for (int axis = 0; axis < 2; axis++) {
        stage->cell[axis] = cell[axis];
        stage->per_cell[axis] = 1 / cell[axis];
    }
    stage->hexagon_size = 0.22 * s->grid_scale;
    stage->pulses_per_unit = 1 / s->pulse_outer;
    stage->pulse_phase = scalar_fract(s->pulse_speed / s->pulse_outer);
    stage->pulse_inner = s->pulse_inner;
    stage->pulse_outer = s->pulse_outer;
    stage->grid_emission = s->grid_emission;
    set_color(stage->grid_color, s->grid_color, 1);
    set_color(stage->ambient, context->ambient, 1);
}

static void prepare_mirror(Stage *stage, const Settings *s, const PipelineContext *context) {
    const View *view = context->view;
    const Affine to_clip = view_to_clip(view);
    // How clip space's x and z change along a direction in the world.
    const Vec3 clip_x = vec3_scale(view->to_world.x, to_clip.x.x);
    const Vec3 clip_z = vec3_scale(view->to_world.z, to_clip.z.z);
    stage->reflection = context->inputs.reflection;
    stage->per_pixel[0] = 1.0 / view->width;
    stage->per_pixel[1] = 1.0 / view->height;
    stage->strength = s->reflection_strength / TAPS;
    stage->blur = s->reflection_blur;
    stage->bevel[0][0] = s->bevel * clip_x.x;
    stage->bevel[0][1] = s->bevel * -clip_z.x;
    stage->bevel[1][0] = s->bevel * clip_x.z;
    stage->bevel[1][1] = s->bevel * -clip_z.z;
}

static const void *prepare(const void *settings, const PipelineContext *context) {
    const Settings *s = settings;
    Stage *stage = NEW_UNIFORMS(Stage, context);
    if (!stage || !prepare_rings(stage, s, context))
        return NULL;
    stage->center[0] = s->center.x - context->view->origin.x;
    stage->center[1] = s->center.z - context->view->origin.z;
    prepare_grid(stage, s, context);
    prepare_mirror(stage, s, context);
    return stage;
}

// ---- The floor

// The world's x and z.
LANES_INLINE Floats2 from_center(const Stage *stage, const Fragments *f) {
    return (Floats2){f->position.x - stage->center[0], f->position.z - stage->center[1]};
}

LANES_INLINE Floats ring_place(const Stage *stage, Floats radius) {
    return radius * stage->rings_per_unit + stage->ring_shift;
}

LANES_INLINE Floats across_ring(const Stage *stage, Floats radius) {
    const Floats peak = 1 - lanes_abs(2 * fract(ring_place(stage, radius)) - 1);
    return positive((peak - stage->gap) * stage->per_gap);
}

LANES_INLINE Floats along_ring(const Stage *stage, Floats2 p, Floats radius) {
    const Ints ring =
        round_to_ints(lanes_clamp(lanes_floor(ring_place(stage, radius)), 0, stage->last_ring));
    const Floats turn =
        lanes_atan2(p.y, p.x) * (1 / 6.28318f) + lanes_look_up(stage->ring_turns, ring);
    return positive(0.3f - fract(turn));
}

LANES_INLINE Floats hexagon_radius(Floats x, Floats z) {
    return lanes_max(x + 0.57735f * z, 1.1547f * z);
}

// Below 0 inside a hexagon, above 0 on the lines between them.
LANES_INLINE Floats honeycomb(const Stage *stage, Floats x, Floats z) {
    // A cell has one hexagon at its centre and a quarter of one at each corner.
    const Floats from_centre_x = lanes_abs(fract(x * stage->per_cell[0]) - 0.5f) * stage->cell[0];
    const Floats from_centre_z = lanes_abs(fract(z * stage->per_cell[1]) - 0.5f) * stage->cell[1];
    const Floats from_corner = hexagon_radius(0.5f * stage->cell[0] - from_centre_x,
                                              0.5f * stage->cell[1] - from_centre_z);
    return lanes_min(hexagon_radius(from_centre_x, from_centre_z), from_corner) -
           stage->hexagon_size;
}

LANES_INLINE Floats2 bevelled(const Stage *stage, Floats2 at, Floats x, Floats z, Mask on_rim) {
    const Floats slope_x = honeycomb(stage, x + 0.01f, z) - honeycomb(stage, x - 0.01f, z);
    const Floats slope_z = honeycomb(stage, x, z + 0.01f) - honeycomb(stage, x, z - 0.01f);
    const Floats steepness = length2(slope_x, slope_z);
    const Floats unit = lanes_select(on_rim & less(splat(0), steepness), 1 / steepness, splat(0));
    return (Floats2){at.x + unit * (slope_x * stage->bevel[0][0] + slope_z * stage->bevel[1][0]),
                     at.y + unit * (slope_x * stage->bevel[0][1] + slope_z * stage->bevel[1][1])};
}

// ---- The mirror

LANES_INLINE bool near_reflection(const Reflection *reflection, const Fragments *f) {
    const unsigned column = (unsigned)f->screen.x[0] / MIRROR_CELL;
    const unsigned row = (unsigned)f->screen.y[0] / MIRROR_CELL;
    return reflection->cell_fades[row * reflection->cell_columns + column];
}

// For each vector: the taps' centre on the screen, how far they spread, and the largest fade.
typedef struct {
    Floats2 centres[MAX_VECTORS];
    Floats spreads[MAX_VECTORS], fades[MAX_VECTORS];
} BlurTaps;

static void read_tap(const Texture *texture, const BlurTaps *blur, int tap, VectorSet set,
                     Channels channels, Texels *texels) {
    Floats2 at[MAX_VECTORS];
    const float right = taps[tap][0], down = -taps[tap][1];
    FOR_EACH_VECTOR (i, set) {
        at[i] =
            add2(blur->centres[i], (Floats2){right * blur->spreads[i], down * blur->spreads[i]});
    }
    sample_at(texture, at, set, channels, texels);
}

// Returns the vectors in which any fade is above 0.
static VectorSet find_fades(const Stage *restrict stage, const Fragments *fragments, VectorSet set,
                            BlurTaps *blur) {
    Texels texels[MAX_VECTORS];
    FOR_EACH_VECTOR (i, set) {
        blur->centres[i] = (Floats2){fragments[i].screen.x * stage->per_pixel[0],
                                     fragments[i].screen.y * stage->per_pixel[1]};
        blur->spreads[i] = splat(stage->blur);
        blur->fades[i] = splat(0);
    }
    for (int tap = 0; tap < TAPS; tap++) {
        read_tap(&stage->reflection->texture, blur, tap, set, ALPHA, texels);
        FOR_EACH_VECTOR (i, set) {
            blur->fades[i] = lanes_max(blur->fades[i], texels[i].channel[3]);
        }
    }
    VectorSet faded = 0;
    FOR_EACH_VECTOR (i, set) {
        faded |= vector_if_any(less(splat(0), blur->fades[i]), i);
    }
    return faded;
}

static void add_reflections(const Stage *restrict stage, Fragments *fragments, VectorSet near) {
    BlurTaps blur;
    Floats gains[MAX_VECTORS];
    const VectorSet set = find_fades(stage, fragments, near, &blur);
    FOR_EACH_VECTOR (i, set) {
        const Floats2 p = from_center(stage, &fragments[i]);
        const Floats edge = honeycomb(stage, p.x, p.y), fade = blur.fades[i];
        const Mask on_rim = less(splat(-0.02f), edge) & less(edge, splat(0));
        if (any(on_rim))
            blur.centres[i] = bevelled(stage, blur.centres[i], p.x, p.y, on_rim);
        blur.spreads[i] *= 1 - 0.75f * fade;
        gains[i] =
            stage->strength * fade * lanes_select(less(splat(0), edge), splat(0.1f), splat(1));
    }
    for (int tap = 0; set && tap < TAPS; tap++) {
        Texels texels[MAX_VECTORS];
        read_tap(&stage->reflection->texture, &blur, tap, set, RGB, texels);
        FOR_EACH_VECTOR (i, set) {
            UNROLLED for (int c = 0; c < 3; c++) {
                fragments[i].color[c] += gains[i] * texels[i].channel[c];
            }
        }
    }
}

static void shade(const void *uniforms, Fragments *fragments, int count) {
    const Stage stage = *(const Stage *)uniforms;
    Floats radii[MAX_VECTORS], trails[MAX_VECTORS];
    VectorSet on_ring = 0, reflecting = 0;
    for (int i = 0; i < count; i++) {
        const Floats2 p = from_center(&stage, &fragments[i]);
        radii[i] = length2(p.x, p.y);
        trails[i] = across_ring(&stage, radii[i]);
        on_ring |= vector_if_any(less(splat(0), trails[i]), i);
        reflecting |=
            (VectorSet)(stage.reflection && near_reflection(stage.reflection, &fragments[i])) << i;
    }
    FOR_EACH_VECTOR (i, on_ring) {
        trails[i] *= along_ring(&stage, from_center(&stage, &fragments[i]), radii[i]);
    }
    for (int i = 0; i < count; i++) {
        Fragments *f = &fragments[i];
        const Floats2 p = from_center(&stage, f);
        const Mask on_line = less(splat(0), honeycomb(&stage, p.x, p.y));
        const Floats behind = fract(radii[i] * stage.pulses_per_unit - stage.pulse_phase);
        const Floats pulse = positive(behind * stage.pulse_outer - stage.pulse_inner);
        UNROLLED for (int c = 0; c < 3; c++) {
            const Floats light =
                0.1f * (stage.ambient[c] + f->diffuse[c]) + pulse * stage.grid_emission;
            f->color[c] = trails[i] * stage.ring_color[c] +
                          lanes_select(on_line, stage.grid_color[c] * light, splat(0));
        }
        f->color[3] = splat(1);
    }
    if (reflecting)
        add_reflections(uniforms, fragments, reflecting);
}

static void describe(const void *settings, const PipelineTarget *target, Pipeline *pipeline) {
    (void)target;
    const Settings *s = settings;
    pipeline->prepare = prepare;
    pipeline->fragment = shade;
    pipeline->inputs = INPUT_POSITION | INPUT_DIFFUSE | INPUT_SCREEN;
    pipeline->uses = USES_PLANE;
    pipeline->is_mirror = true;
    pipeline->mirror = (MirrorRequest){s->reflection_strength != 0 ? s->reflection_scale : 0,
                                       s->reflection_fade, s->reflection_blur};
}

static double period(const void *settings, const Param *rate, int part, const char **why_not) {
    (void)part;
    *why_not = "each of the stage's rings has a random place and speed";
    const bool pulse = rate->offset == offsetof(Settings, pulse_speed);
    return pulse ? ((const Settings *)settings)->pulse_outer : 0;
}

EFFECT(stage) = {
    .name = "stage",
    .summary = "a mirror dance floor whose arcs follow music",
    .params = PARAM_TABLE(Settings, params),
    .period = period,
    .describe = describe,
};
