// Unity's view space looks along -z, and its "camera" space along +z, as the renderer's eye space.
#include "core/unity/draw/variables.h"

#include "core/math/exact_math.h"
#include "core/unity/draw/textures.h"

// ---- The lamp

static Lamp lamp_of(const Supply *s) {
    return s->lamp >= 0 ? s->context->lighting->lamps[s->lamp] : (Lamp){.toward = {0, 0, 1}};
}

static Vec3 vector_of(const float parts[3]) {
    return (Vec3){parts[0], parts[1], parts[2]};
}

static Vec3 lamp_position(const Supply *s) {
    return vec3_add(vector_of(lamp_of(s).position), s->context->view->origin);
}

// ---- Matrices

static Numbers four(Vec3 v, double w) {
    return (Numbers){{v.x, v.y, v.z, w}};
}

static Numbers matrix_of(Affine m) {
    return (Numbers){{m.x.x, m.y.x, m.z.x, m.origin.x, m.x.y, m.y.y, m.z.y, m.origin.y, m.x.z,
                      m.y.z, m.z.z, m.origin.z, 0, 0, 0, 1}};
}

static Numbers product(Numbers a, Numbers b) {
    Numbers result = {0};
    for (int i = 0; i < 16; i++)
        for (int k = 0; k < 4; k++)
            result.at[i] += a.at[i / 4 * 4 + k] * b.at[k * 4 + i % 4];
    return result;
}

static Numbers transposed(Numbers m) {
    Numbers result;
    for (int i = 0; i < 16; i++)
        result.at[i] = m.at[i % 4 * 4 + i / 4];
    return result;
}

static Affine inverse(Affine map) {
    return affine_inverse(&map);
}

// A shadow is drawn through a light's view, but a shader still asks where the camera is.
static const View *camera_of(const Supply *s) {
    return s->pass->is_seen ? s->context->view : s->context->camera;
}

static bool is_image_effect(const Supply *s) {
    return s->context->target.role == ROLE_POST_EFFECT;
}

static Affine to_world(const Supply *s) {
    Affine map = AFFINE_IDENTITY;
    if (s->context->target.role == ROLE_BACKGROUND)
        map.origin = s->context->view->to_world.origin;
    return s->context->object ? *s->context->object : map;
}

static Affine to_view(const Supply *s) {
    const Affine turn = {.x.x = 1, .y.y = 1, .z.z = -1};
    return is_image_effect(s) ? AFFINE_IDENTITY : affine_compose(&turn, &s->context->view->to_eye);
}

static Affine object_to_view(const Supply *s) {
    const Affine view = to_view(s), world = to_world(s);
    return affine_compose(&view, &world);
}

static Numbers projection_of(const View *view) {
    const Affine m = view_to_clip(view);
    const double flat = view->orthographic;
    return (Numbers){
        {m.x.x, 0, 0, 0, 0, m.y.y, 0, 0, 0, 0, -m.z.z, m.origin.z, 0, 0, flat - 1, flat}};
}

// ---- The variables

#define VARIABLE(name, ...)                                                                        \
    static Numbers name(const Supply *s) {                                                         \
        return __VA_ARGS__;                                                                        \
    }

// An image effect's quad goes from 0 to 1.
static Numbers projection(const Supply *s) {
    return is_image_effect(s) ? (Numbers){{2, 0, 0, -1, 0, 2, 0, -1, 0, 0, -0.02, 0, 0, 0, 0, 1}}
                              : projection_of(s->context->view);
}

static Numbers inverse_camera_projection(const Supply *s) {
    const Numbers p = projection_of(camera_of(s));
    const double x = 1 / p.at[0], y = 1 / p.at[5], scale = p.at[10], shift = p.at[11];
    return camera_of(s)->orthographic
               ? (Numbers){{x, 0, 0, 0, 0, y, 0, 0, 0, 0, 1 / scale, -shift / scale, 0, 0, 0, 1}}
               : (Numbers){{x, 0, 0, 0, 0, y, 0, 0, 0, 0, 0, -1, 0, 0, 1 / shift, scale / shift}};
}

VARIABLE(model, matrix_of(to_world(s)))
VARIABLE(inverse_model, matrix_of(inverse(to_world(s))))
VARIABLE(view_matrix, matrix_of(to_view(s)))
VARIABLE(inverse_view, matrix_of(inverse(to_view(s))))
VARIABLE(view_projection, product(projection(s), view_matrix(s)))
VARIABLE(model_view, matrix_of(object_to_view(s)))
VARIABLE(model_view_projection, product(projection(s), model_view(s)))
VARIABLE(transposed_model_view, transposed(model_view(s)))
VARIABLE(normal_matrix, transposed(matrix_of(inverse(object_to_view(s)))))
VARIABLE(handedness,
         four((Vec3){0}, s->context->object &&affine_mirrors(s->context->object) ? -1 : 1))
VARIABLE(camera_projection, projection_of(camera_of(s)))
VARIABLE(world_to_camera, matrix_of(camera_of(s)->to_eye))
VARIABLE(camera_to_world, matrix_of(camera_of(s)->to_world))
VARIABLE(camera_position, four(camera_of(s)->to_world.origin, 1))
VARIABLE(origin, four(s->context->view->origin, 0))
VARIABLE(is_base_pass, (Numbers){{!s->is_added}})
VARIABLE(is_lit, (Numbers){{s->is_lit}})

static Numbers projection_parameters(const Supply *s) {
    const View *view = camera_of(s);
    return (Numbers){{1, view->near, view->far, 1 / view->far}};
}

static Numbers screen_parameters(const Supply *s) {
    const double width = camera_of(s)->width, height = camera_of(s)->height;
    return (Numbers){{width, height, 1 + 1 / width, 1 + 1 / height}};
}

static Numbers depth_parameters(const Supply *s) {
    const double far = camera_of(s)->far, ratio = far / camera_of(s)->near;
    return (Numbers){{1 - ratio, ratio, (1 - ratio) / far, ratio / far}};
}

// Unity's sizes are half the view's.
static Numbers orthographic_parameters(const Supply *s) {
    const View *view = camera_of(s);
    return (Numbers){{view->width / (2 * view->zoom.x), view->height / (2 * view->zoom.y), 0,
                      view->orthographic}};
}

static Numbers times(const Supply *s) {
    const double t = s->context->time;
    return (Numbers){{t / 20, t, 2 * t, 3 * t}};
}

static Numbers waves(const Supply *s, double (*wave)(double)) {
    const double turns = s->context->time / TAU;
    return (Numbers){{wave(turns / 8), wave(turns / 4), wave(turns / 2), wave(turns)}};
}

VARIABLE(sines, waves(s, exact_sin))
VARIABLE(cosines, waves(s, exact_cos))

static Numbers frame_duration(const Supply *s) {
    const double step = s->context->frame_duration;
    return (Numbers){{step, 1 / step, step, 1 / step}};
}

VARIABLE(light_color, four(vector_of(lamp_of(s).color), 1))
VARIABLE(light_position, lamp_of(s).type == LIGHT_DIRECTIONAL
                             ? four(vector_of(lamp_of(s).toward), 0)
                             : four(lamp_position(s), 1))

static Numbers light_range(const Supply *s) {
    const Lamp lamp = lamp_of(s);
    return four(lamp_position(s), 1 / lamp_reach(&lamp));
}

// Distances are in reaches. For a spot, xy / w is 1/2 at the edge of its cone.
static Numbers world_to_light(const Supply *s) {
    const Lamp lamp = lamp_of(s);
    const double reach = lamp_reach(&lamp);
    const Vec3 z =
        lamp.type == LIGHT_SPOT ? vec3_scale(vector_of(lamp.toward), -1) : (Vec3){0, 0, 1};
    const Vec3 x = vec3_unit(vec3_cross(fabs(z.y) < 0.9 ? (Vec3){0, 1, 0} : (Vec3){0, 0, 1}, z));
    Numbers m =
        matrix_of(inverse((Affine){vec3_scale(x, reach), vec3_scale(vec3_cross(z, x), reach),
                                   vec3_scale(z, reach), lamp_position(s)}));
    for (int i = 0; lamp.type == LIGHT_SPOT && i < 4; i++)
        m.at[12 + i] = 2 * spot_tangent(&lamp) * m.at[8 + i];
    return m;
}

// The renderer's polynomial has x^2 - z^2 and 3y^2 - 1 where Unity's has z^2 and x^2 - y^2.
static Numbers harmonics(const Supply *s, int c) {
    const Lighting *lighting = s->context->lighting;
    double h[HARMONICS] = {s->is_added ? 0 : lighting->ambient[c]};
    for (int i = 1; i < HARMONICS && lighting->ambient_source && !s->is_added; i++)
        h[i] = lighting->ambient_source->irradiance[i][c];
    return (Numbers){{h[1], h[2], h[3], h[0] + (h[7] + h[8]) / 2, h[4], h[5], -1.5 * (h[7] + h[8]),
                      h[6], h[7] / 2 - 1.5 * h[8]}};
}

static Numbers quadratic(const Supply *s, int c) {
    const Numbers h = harmonics(s, c);
    return (Numbers){{h.at[4], h.at[5], h.at[6], h.at[7]}};
}

static Numbers ambient_at_height(const Supply *s, double y) {
    Supply base = *s;
    base.is_added = false;
    Numbers color = {{0, 0, 0, 1}};
    for (int c = 0; c < 3; c++) {
        const Numbers h = harmonics(&base, c);
        color.at[c] =
            h.at[3] + h.at[1] * y + (h.at[6] + h.at[8]) * (1 - y * y) / 2 - h.at[8] * y * y;
    }
    return color;
}

VARIABLE(linear_red, harmonics(s, 0))
VARIABLE(linear_green, harmonics(s, 1))
VARIABLE(linear_blue, harmonics(s, 2))
VARIABLE(quadratic_red, quadratic(s, 0))
VARIABLE(quadratic_green, quadratic(s, 1))
VARIABLE(quadratic_blue, quadratic(s, 2))
VARIABLE(last_harmonic,
         (Numbers){{harmonics(s, 0).at[8], harmonics(s, 1).at[8], harmonics(s, 2).at[8], 1}})
VARIABLE(ambient, four(vector_of(s->context->lighting->ambient), 1))
VARIABLE(ambient_sky, ambient_at_height(s, 1))
VARIABLE(ambient_equator, ambient_at_height(s, 0))
VARIABLE(ambient_ground, ambient_at_height(s, -1))

static Numbers fog_color(const Supply *s) {
    const Color color = s->context->fog_color;
    return (Numbers){{color.r, color.g, color.b, 1}};
}

static Numbers fog_parameters(const Supply *s) {
    const double ln_2 = 0.6931471805599453, density = s->context->fog_density;
    return (Numbers){{density / sqrt(ln_2), density / ln_2, 0, 1}};
}

typedef struct {
    const char *name;
    Numbers (*value)(const Supply *supply);
    unsigned uses;
} Variable;

static const Variable variables[] = {
    {"unity_ObjectToWorld", model, USES_OBJECT},
    {"unity_WorldToObject", inverse_model, USES_OBJECT},
    {"unity_MatrixMV", model_view, USES_OBJECT},
    {"unity_MatrixMVP", model_view_projection, USES_OBJECT},
    {"unity_MatrixTMV", transposed_model_view, USES_OBJECT},
    {"unity_MatrixITMV", normal_matrix, USES_OBJECT},
    {"unity_WorldTransformParams", handedness, USES_OBJECT},
    {"unity_MatrixV", view_matrix, 0},
    {"unity_MatrixInvV", inverse_view, 0},
    {"unity_MatrixVP", view_projection, 0},
    {"glstate_matrix_projection", projection, 0},
    {"unity_CameraProjection", camera_projection, 0},
    {"unity_CameraInvProjection", inverse_camera_projection, 0},
    {"unity_WorldToCamera", world_to_camera, 0},
    {"unity_CameraToWorld", camera_to_world, 0},
    {"_WorldSpaceCameraPos", camera_position, 0},
    {"_ProjectionParams", projection_parameters, 0},
    {"_ScreenParams", screen_parameters, 0},
    {"_ZBufferParams", depth_parameters, 0},
    {"unity_OrthoParams", orthographic_parameters, 0},
    {"_Time", times, USES_TIME},
    {"_SinTime", sines, USES_TIME},
    {"_CosTime", cosines, USES_TIME},
    {"unity_DeltaTime", frame_duration, 0},
    {"_LightColor0", light_color, 0},
    {"_WorldSpaceLightPos0", light_position, 0},
    {"_LightPositionRange", light_range, 0},
    {"unity_WorldToLight", world_to_light, 0},
    {"unity_SHAr", linear_red, 0},
    {"unity_SHAg", linear_green, 0},
    {"unity_SHAb", linear_blue, 0},
    {"unity_SHBr", quadratic_red, 0},
    {"unity_SHBg", quadratic_green, 0},
    {"unity_SHBb", quadratic_blue, 0},
    {"unity_SHC", last_harmonic, 0},
    {"unity_AmbientSky", ambient_sky, 0},
    {"unity_AmbientEquator", ambient_equator, 0},
    {"unity_AmbientGround", ambient_ground, 0},
    {"unity_FogColor", fog_color, 0},
    {"unity_FogParams", fog_parameters, 0},
    {"sfx_mean_ambient", ambient, 0},
    {"sfx_origin", origin, 0},
    {"sfx_is_base_pass", is_base_pass, 0},
    {"sfx_is_lit", is_lit, 0},
};

static const Variable *find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        if (strcmp(variables[i].name, name) == 0)
            return &variables[i];
    return NULL;
}

bool variable_is_supplied(const char *name) {
    return find(name) || describes_texture(name);
}

unsigned variable_uses(const char *name) {
    return find(name) ? find(name)->uses : 0;
}

Numbers variable_value(const char *name, const Supply *supply) {
    return find(name) ? find(name)->value(supply) : texture_description(name, supply);
}
