#include "core/effects/ocean/waves.h"

#include "core/math/exact_math.h"
#include "core/simd/lanes.h"

// The layers' scales have no common multiple and their turns differ, so their sum never repeats.
// The first is the long swell, which also bends the others.
static const struct {
    double scale, turns, weight;
    int flow[2]; // lengths of the texture in 200 of water_speed's travel; whole, so that loops
                 // close
} layer_forms[WAVE_LAYERS] = {
    {0.137, 0.03, 0.35, {0, 1}},
    {0.61, -0.065, 0.7, {1, 6}},
    {1.53, 0.085, 0.8, {-3, 7}},
    {4.7, -0.02, 0.75, {11, -17}},
};

// ---- Once a pass

static WaveLayer prepare_layer(const OceanSettings *s, const WaterPlane *plane, int index) {
    const double scale = layer_forms[index].scale, weight = layer_forms[index].weight;
    const double cosine = exact_cos(layer_forms[index].turns);
    const double sine = exact_sin(layer_forms[index].turns);
    const Vec2 tiling = s->bump.tiling;
    const double rows[2][3] = {
        {scale * tiling.x * cosine, scale * tiling.x * sine, s->bump.offset.x},
        {scale * tiling.y * -sine, scale * tiling.y * cosine, s->bump.offset.y}};
    WaveLayer layer = {.back = {2 * weight * cosine, 2 * weight * sine}};
    for (int i = 0; i < 2; i++) {
        const double at_origin =
            (rows[i][0] * plane->origin.x + rows[i][1] * plane->origin.y) * plane->uv_per_unit;
        const double flow = layer_forms[index].flow[i] * s->water_speed / 200;
        layer.rows[i][0] = rows[i][0];
        layer.rows[i][1] = rows[i][1];
        layer.rows[i][2] = texture_reduce(s->bump.texture, rows[i][2] + at_origin + flow);
    }
    return layer;
}

Waves waves_prepare(const OceanSettings *s, const WaterPlane *plane, const Daylight *daylight,
                    const PipelineContext *context) {
    Waves waves = {.plane = *plane};
    for (int i = 0; i < WAVE_LAYERS; i++)
        waves.layers[i] = prepare_layer(s, plane, i);
    const double along[2] = {0.28 * s->swell_frequency / TAU, 0.96 * s->swell_frequency / TAU};
    const double at_origin =
        (along[0] * plane->origin.x + along[1] * plane->origin.y) * plane->uv_per_unit;
    set_vector(waves.swell,
               (Vec3){along[0], along[1], scalar_fract(at_origin + s->swell_speed / TAU)});

    waves.shadowed_sun = -1;
    if (daylight->sun < 0)
        return waves;
    const Lamp *sun = &context->lighting->lamps[daylight->sun];
    waves.shadowed_sun = sun->shadow ? daylight->sun : -1;
    for (int c = 0; c < 3; c++) {
        const float *axis = c < 2 ? plane->axes[c] : plane->normal, *to = sun->toward;
        waves.toward_sun[c] = axis[0] * to[0] + axis[1] * to[1] + axis[2] * to[2];
        waves.sun_color[c] = s->glint * sun->color[c];
    }
    return waves;
}

// ---- Shading

LANES_INLINE Floats affine_row(const float row[3], Floats2 uv) {
    return uv.x * row[0] + uv.y * row[1] + row[2];
}

static void add_layer(WaveLayer layer, const Texture *bump, int count, Work *work) {
    for (int i = 0; i < count; i++)
        work->at[i] = (Floats2){affine_row(layer.rows[0], work->uv[i]) + work->shifts[i].x,
                                affine_row(layer.rows[1], work->uv[i]) + work->shifts[i].y};
    sample_at(bump, work->at, all_vectors(count), RED_GREEN, work->first);
    for (int i = 0; i < count; i++) {
        const Floats x = work->first[i].channel[0] - 0.5f, y = work->first[i].channel[1] - 0.5f;
        work->normals[i].x += x * layer.back[0] - y * layer.back[1];
        work->normals[i].y += x * layer.back[1] + y * layer.back[0];
    }
}

// Each layer is shifted by the normals so far, which leans and sharpens the crests. `swells` are
// the first layer's normals.
static void find_normals(const Waves *waves, const Water *water, int count, Work *work,
                         Floats2 *swells) {
    for (int i = 0; i < count; i++)
        work->normals[i] = work->shifts[i] = (Floats2){0};
    for (int layer = 0; layer < WAVE_LAYERS; layer++) {
        add_layer(waves->layers[layer], water->bump.texture, count, work);
        const float bend = water->refract * (layer == 0 ? 12 : layer + 1 < WAVE_LAYERS ? 4 : 1);
        for (int i = 0; i < count; i++)
            work->shifts[i] = (Floats2){bend * work->normals[i].x, bend * work->normals[i].y};
        if (layer == 0)
            memcpy(swells, work->normals, count * sizeof *swells);
    }
}

// The swell bends a look-up by several of the texture's features, which hides that it repeats.
static void sample_bent(const Sampler *sampler, const Floats2 *swells, float bend, int count,
                        Work *work, Channels channels, Texels *texels) {
    for (int i = 0; !sampler->texture->solid && i < count; i++) {
        const Floats2 at = sampler_place(sampler, work->uv[i]);
        work->at[i] = (Floats2){at.x + bend * swells[i].x + 3 * work->shifts[i].x,
                                at.y + bend * swells[i].y + 3 * work->shifts[i].y};
    }
    sample_at(sampler->texture, work->at, all_vectors(count), channels, texels);
}

// In the world, on the viewer's side, for the normal pass.
LANES_INLINE Floats3 wave_normal(const WaterPlane *plane, Floats2 lean, Floats height_of_view) {
    const Floats3 upward =
        add3(splat3(plane->normal),
             add3(scale3(splat3(plane->axes[0]), lean.x), scale3(splat3(plane->axes[1]), lean.y)));
    return scale3(upward, lanes_select(less(height_of_view, splat(0)), splat(-1), splat(1)));
}

void waves_shade(const Waves *waves, const Water *water, Fragments *fragments, int count,
                 Work *work) {
    Floats2 swells[MAX_VECTORS];
    find_normals(waves, water, count, work, swells);
    Texels *maps = work->first, *light = work->second, *dark = work->third;
    sample_bent(&water->map, swells, 1.5f, count, work, RED_GREEN, maps);
    sample_bent(&water->light, swells, 5, count, work, RGBA, light);
    sample_bent(&water->dark, swells, 5, count, work, RGBA, dark);
    for (int i = 0; i < count; i++) {
        const Floats3 view = in_water_space(&waves->plane, fragments[i].view);
        const Floats2 normal = work->normals[i];
        fragments[i].normal = wave_normal(&waves->plane, normal, view.z);
        const Floats swell = lanes_sin(affine_row(waves->swell, work->uv[i]) + 8 * swells[i].y);
        const Floats ripples = mix(maps[i].channel[1], maps[i].channel[0], 0.5f + 0.5f * swell);
        // A slope that faces the viewer shows the deep, and one that faces away shows the sky.
        const Floats facing = normal.x * (view.x + 0.2f) + normal.y * (view.y - 0.4f);
        const Floats grazing = 1 - lanes_abs(view.z);
        const Floats slope = 0.2f * grazing * grazing - facing;
        const Floats edge = 0.05f + 2 * lanes_sqrt(squared_step(normal));
        const Floats sheen = 0.6f * smooth_step(0.3f + 1.1f * slope) +
                             0.2f * smooth_step(0.5f + (slope - 0.2f) / edge);
        const Floats darkness = (0.7f + 0.3f * ripples) * (1 - sheen);
        work->lights[i] = 0.2f + 0.6f * sheen;
        const Floats brightness = 1.2f + 1.2f * water->strength * work->lights[i];
        UNROLLED for (int c = 0; c < 4; c++) {
            fragments[i].color[c] = water_color(water, &light[i], &dark[i], darkness, c) *
                                    (c < 3 ? brightness : splat(water->alpha));
        }
    }
}

// A facet glints where its normal lies halfway between the sun and the viewer. Waves too small to
// see scatter that light: with distance the glints widen and dim into one path, and never flicker.
void waves_glitter(const Waves *waves, Fragments *fragments, int count, const Work *work) {
    const float *sun = waves->toward_sun;
    const float sharpest = 0.0005f, all_waves = 0.02f; // variances of the normal
    for (int i = 0; sun[2] > 0 && i < count; i++) {
        const Floats3 view = in_water_space(&waves->plane, fragments[i].view);
        const Floats per_height = 1 / (lanes_abs(view.z) + sun[2]);
        const Floats x = (view.x + sun[0]) * per_height - work->normals[i].x;
        const Floats y = (view.y + sun[1]) * per_height - work->normals[i].y;
        const Floats pixel = squared_step(work->uv[i]) * (WAVES_PER_UV * WAVES_PER_UV);
        const Floats variance =
            sharpest + 0.5f * squared_step(work->normals[i]) + all_waves * pixel / (pixel + 0.5f);
        const Floats per_variance = 1 / variance;
        const Floats glitter = lanes_exp2(-0.72f * (x * x + y * y) * per_variance) *
                               lanes_sqrt(sharpest * per_variance) * (1.6f - 1.6f * work->foam[i]);
        const Floats lit =
            waves->shadowed_sun < 0 ? splat(1) : fragments[i].shadows[waves->shadowed_sun];
        UNROLLED for (int c = 0; c < 3; c++) {
            fragments[i].color[c] += waves->sun_color[c] * (glitter * lit);
        }
    }
}
