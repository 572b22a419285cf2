#include "core/render/shadow_views.h"

#include "core/math/exact_math.h"
#include "core/raster/frustum.h"
#include "core/render/mirror.h"

// A cascade's edges move in steps, so that it can serve for many frames.
enum { CASCADE_STEP = 128, CASCADE_MARGIN = 16 }; // texels
enum { MAX_VIEWERS = 9 };                         // the camera, and mirrors

// A footprint is some pixels wide: a large picture has no more texels than one of so many rows.
#define FOOTPRINT_ROWS 720.0
#define FINEST_FOOTPRINT 0.35

// Across a tile of a large picture, in the mean, whichever cascade it takes.
enum { TEXELS_A_TILE = 14 };

// Looking along `forward`, which has a length of 1.
static Affine axes_along(Vec3 forward) {
    const Vec3 helper = fabs(forward.y) < 0.999 ? (Vec3){0, 1, 0} : (Vec3){0, 0, 1};
    const Vec3 right = vec3_unit(vec3_cross(helper, forward));
    return (Affine){.x = right, .y = vec3_cross(forward, right), .z = forward};
}

static int even_radius(double texels) {
    return 2 * (int)ceil(scalar_clamp(texels, SHADOW_LEAST_RADIUS, SHADOW_MAX_RADIUS) / 2);
}

// ---- Cascades

// The views whose fragments will look shadows up.
typedef struct {
    int count;
    View views[MAX_VIEWERS];
} Viewers;

static Viewers find_viewers(const Snapshot *snapshot) {
    const View *camera = &snapshot->view;
    Viewers viewers = {1, {*camera}};
    for (size_t i = 0; i < snapshot->instances.count && viewers.count < MAX_VIEWERS; i++)
        if (mirror_is_seen(snapshot, &snapshot->instances.items[i]))
            viewers.views[viewers.count++] = view_reflected(
                camera, snapshot->instances.items[i].plane, camera->width, camera->height);
    return viewers;
}

// The least and the greatest eye depth at which there may be anything to see.
static Vec2 depth_range(const Viewers *viewers, const Casters *casters, int object_count) {
    Vec2 range = {INFINITY, -INFINITY};
    for (const View *view = viewers->views; view < viewers->views + viewers->count; view++) {
        const Frustum whole = frustum_of(view, view->near, view->far);
        range.y = fmax(range.y, frustum_overlap(&whole, &casters->scene, &view->to_eye).max.z);
        for (int i = 0; i < object_count; i++) {
            const Box *box = &casters->bounds[i];
            if (box_extent(box, &view->to_eye, (Vec3){0, 0, 1}).x < range.x &&
                view_may_see(view, box, &AFFINE_IDENTITY))
                range.x = fmin(range.x, frustum_overlap(&whole, box, &view->to_eye).min.z);
        }
    }
    return range;
}

// The exponent of the least power of two that is above a size.
static int exponent_above(double size) {
    int exponent;
    frexp(scalar_clamp(size, 1e-12, 1e12), &exponent);
    return exponent;
}

// The whole steps that hold a stretch and its margin, at most so many about its middle.
static Vec2 snap_outward(double low, double high, double texel) {
    Vec2 steps = {floor((low / texel - CASCADE_MARGIN) / CASCADE_STEP),
                  ceil((high / texel + CASCADE_MARGIN) / CASCADE_STEP)};
    const double excess = fmax(0, steps.y - steps.x - (double)SHADOW_MAX_SIDE / CASCADE_STEP);
    steps = (Vec2){steps.x + floor(excess / 2), steps.y - ceil(excess / 2)};
    return (Vec2){steps.x * CASCADE_STEP, steps.y * CASCADE_STEP};
}

// `seen` and `cast` are in the light's space. Distances count from near what is seen, to be
// precise.
static View cascade_view(Box seen, const Box *cast, const Affine *axes, double texel, Vec3 origin) {
    const double blur = SHADOW_MAX_RADIUS * texel;
    const Vec2 low = {fmax(seen.min.x, cast->min.x - blur), fmax(seen.min.y, cast->min.y - blur)};
    const Vec2 high = {fmin(seen.max.x, cast->max.x + blur), fmin(seen.max.y, cast->max.y + blur)};
    if (!(low.x <= high.x && low.y <= high.y && cast->min.z <= seen.max.z))
        return (View){0};
    const Vec2 x = snap_outward(low.x, high.x, texel), y = snap_outward(low.y, high.y, texel);
    const double stride = texel * SHADOW_MAX_SIDE, z = round(seen.max.z / stride) * stride;
    // It begins before all casters, and near enough for a position in clip space to be precise.
    View view = {.width = (int)(x.y - x.x),
                 .height = (int)(y.y - y.x),
                 .samples = &one_sample,
                 .orthographic = true,
                 .near = fmin(floor((cast->min.z - z) / stride), 0) * stride - stride,
                 .far = stride,
                 .zoom = {1 / texel, 1 / texel},
                 .to_world = *axes,
                 .origin = origin};
    view.to_world.origin =
        affine_direction(axes, (Vec3){(x.x + x.y) / 2 * texel, (y.x + y.y) / 2 * texel, z});
    view_complete(&view);
    return view;
}

static void fit_cascades(Shadow *shadow, ShadowView *views, const Light *light,
                         const Casters *casters, const Snapshot *snapshot) {
    const View *camera = &snapshot->view;
    const Viewers viewers = find_viewers(snapshot);
    const Affine axes = axes_along(vec3_unit(light->direction)), to_light = affine_inverse(&axes);
    Box cast = BOX_EMPTY;
    for (int i = 0; i < snapshot->scene->object_count; i++)
        if (casters->casts[i])
            cast = box_union(cast, box_transformed(&casters->bounds[i], &to_light));

    const double footprint =
        fmax(FINEST_FOOTPRINT, camera->height / FOOTPRINT_ROWS) / camera->zoom.y;
    const bool flat = camera->orthographic;
    const Vec2 depths =
        flat ? (Vec2){1, 1} : depth_range(&viewers, casters, snapshot->scene->object_count);
    const int softest = exponent_above(shadow->half_softness / SHADOW_MAX_RADIUS);
    const int last = int_max(softest, exponent_above(depths.y * footprint / CASCADE_FADE_START));
    const int first = int_max(int_max(softest, last + 1 - MAX_SHADOW_MAPS),
                              int_min(last, exponent_above(0.99 * depths.x * footprint)));
    shadow->count = last + 1 - first;
    *(flat ? &shadow->footprint_base : &shadow->footprint_slope) = ldexp(footprint, -first);
    const Vec3 right = affine_direction(&to_light, camera->to_world.x);
    shadow->next_tile[0] = (int)(TEXELS_A_TILE * right.x);
    shadow->next_tile[1] = (int)(TEXELS_A_TILE * -right.y);

    for (int i = 0; i < shadow->count; i++) {
        const double texel = ldexp(1, first + i), end = texel / footprint;
        const double near =
            i == 0 || flat
                ? camera->near
                : fmax(camera->near, end * CASCADE_FADE_START / 2 / MAX_FOOTPRINT_STRETCH);
        const double far = first + i == last || flat ? camera->far : fmin(camera->far, end);
        Box seen = BOX_EMPTY;
        for (int k = 0; k < viewers.count && near < far; k++) {
            const Frustum slice = frustum_of(&viewers.views[k], near, far);
            seen = box_union(seen, frustum_overlap(&slice, &casters->scene, &to_light));
        }
        views[i] = (ShadowView){cascade_view(seen, &cast, &axes, texel, camera->origin),
                                even_radius(shadow->half_softness / texel)};
    }
}

// ---- Lights that have a position

static bool has_one_map(const Light *light) {
    enum { WIDEST_CONE = 110 }; // degrees; a wider one is drawn as a cube
    return light->type == LIGHT_SPOT && light->angle <= WIDEST_CONE;
}

// Of each of its maps, in texels, for a picture of so many rows.
static int side_of_maps(const Light *light, int rows) {
    const double side =
        (light->softness > 0 ? 0.5 : 1) * (rows * (has_one_map(light) ? 1 : 0.75) + 256);
    return (int)scalar_clamp(side / 64, 4, 32) * 64;
}

// `tangent` is that of half the angle which must be covered.
static ShadowView perspective_view(const Light *light, Vec3 forward, double tangent,
                                   const Casters *casters, const Snapshot *snapshot) {
    const Box *scene = &casters->scene;
    const Vec3 middle = vec3_scale(vec3_add(scene->min, scene->max), 0.5);
    const double size = vec3_length(vec3_sub(scene->max, scene->min));
    const double reach = vec3_length(vec3_sub(middle, light->position)) + size;
    const int texels = side_of_maps(light, snapshot->view.height);
    const double zoom = (texels / 2.0 - 2 * SHADOW_MAX_RADIUS) / tangent;
    // Powers of two, so that the view stays the same while things move about.
    const double far = light->range > 0 ? light->range : ldexp(1, exponent_above(reach));
    ShadowView result = {{.width = texels,
                          .height = texels,
                          .samples = &one_sample,
                          .near = far * 0x1p-20,
                          .far = far,
                          .zoom = {zoom, zoom},
                          .to_world = axes_along(forward),
                          .origin = snapshot->view.origin},
                         light->softness > 0 ? SHADOW_MAX_RADIUS : SHADOW_LEAST_RADIUS};
    result.view.to_world.origin = light->position;
    view_complete(&result.view);
    bool sees_any = false;
    for (int i = 0; !sees_any && i < snapshot->scene->object_count; i++)
        sees_any =
            casters->casts[i] && view_may_see(&result.view, &casters->bounds[i], &AFFINE_IDENTITY);
    return sees_any ? result : (ShadowView){0};
}

void shadow_views_fit(Shadow *shadow, ShadowView views[MAX_SHADOW_MAPS], const Light *light,
                      const Casters *casters, const Snapshot *snapshot) {
    static const Vec3 cube_faces[] = {{1, 0, 0},  {-1, 0, 0}, {0, 1, 0},
                                      {0, -1, 0}, {0, 0, 1},  {0, 0, -1}};
    *shadow = (Shadow){.half_softness = light->softness / 2};
    if (light->type == LIGHT_DIRECTIONAL) {
        shadow->layout = SHADOW_CASCADES;
        fit_cascades(shadow, views, light, casters, snapshot);
    } else if (has_one_map(light)) {
        shadow->layout = SHADOW_CONE;
        shadow->count = 1;
        const double tangent = exact_sin(light->angle / 720) / exact_cos(light->angle / 720);
        views[0] = perspective_view(light, vec3_unit(light->direction), tangent, casters, snapshot);
    } else {
        shadow->layout = SHADOW_CUBE;
        shadow->count = COUNT_OF(cube_faces);
        for (int i = 0; i < shadow->count; i++)
            views[i] = perspective_view(light, cube_faces[i], 1, casters, snapshot);
    }
}

double shadow_views_guess_texels(const Light *light, int rows) {
    if (light->type == LIGHT_DIRECTIONAL) { // a view that reaches far has about this many
        const double sharpness = fmin(1, rows / (FINEST_FOOTPRINT * FOOTPRINT_ROWS));
        return 5e6 * sharpness * sharpness;
    }
    const double side = side_of_maps(light, rows);
    return (has_one_map(light) ? 1 : CUBE_FACES) * side * side;
}
