// The cascades of a directional light. Each holds a slice of what the viewers see.
#include "core/raster/frustum.h"
#include "core/render/shadow_views.h"

enum { MAX_SUN_CASCADES = 20, CASCADE_STEP = 128 }; // the step is in texels

// Across a tile of a large picture, in the mean, whichever cascade it takes.
enum { TEXELS_A_TILE = 14 };

// `seen` and `cast` are in the light's space. Distances count from near what is seen, to be
// precise.
static View cascade_view(Box seen, const Box *cast, const Affine *axes, double texel, int margin,
                         Vec3 origin) {
    const double blur = SHADOW_MAX_RADIUS * texel;
    const Vec2 low = {fmax(seen.min.x, cast->min.x - blur), fmax(seen.min.y, cast->min.y - blur)};
    const Vec2 high = {fmin(seen.max.x, cast->max.x + blur), fmin(seen.max.y, cast->max.y + blur)};
    if (!(low.x <= high.x && low.y <= high.y && cast->min.z <= seen.max.z))
        return (View){0};
    const Vec2 x = snap_outward(low.x / texel, high.x / texel, margin, CASCADE_STEP);
    const Vec2 y = snap_outward(low.y / texel, high.y / texel, margin, CASCADE_STEP);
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

void sun_views_fit(Shadow *shadow, ShadowView views[MAX_SHADOW_MAPS], const Light *light,
                   const Casters *casters, const Snapshot *snapshot) {
    const View *camera = &snapshot->view;
    const Viewers viewers = viewers_find(casters, snapshot);
    const Affine axes = axes_along(vec3_unit(light->direction)), to_light = affine_inverse(&axes);
    Box cast = BOX_EMPTY;
    for (int i = 0; i < snapshot->scene->object_count; i++)
        if (casters->casts[i])
            cast = box_union(cast, box_transformed(&casters->bounds[i], &to_light));

    const double footprint = viewers.footprint;
    const bool flat = camera->orthographic;
    const Vec2 depths = viewers.depths;
    const int softest = exponent_above(shadow->half_softness / SHADOW_MAX_RADIUS);
    const int last = int_max(softest, exponent_above(depths.y * footprint / CASCADE_FADE_START));
    const int first = int_max(int_max(softest, last + 1 - MAX_SUN_CASCADES),
                              int_min(last, exponent_above(0.99 * depths.x * footprint)));
    shadow->layout = SHADOW_PARALLEL;
    shadow->count = shadow->cascades = last + 1 - first;
    *(flat ? &shadow->footprint_base : &shadow->footprint_slope) = ldexp(footprint, -first);
    shadow->first_texel = ldexp(1, first);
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
        const View view = cascade_view(seen, &cast, &axes, texel, viewers.margin, camera->origin);
        views[i] = (ShadowView){view, view.to_eye, filter_radius(shadow->half_softness / texel)};
    }
}
