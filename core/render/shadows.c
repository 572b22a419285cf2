#include "core/render/shadows.h"

#include <stdlib.h>

#include "core/render/shadow_views.h"

typedef struct LightShadow {
    Shadow shadow;
    CachedMap *held[MAX_SHADOW_MAPS];
} LightShadow;

static Digest digest_of(const ShadowView *fitted, const Casters *casters,
                        const Snapshot *snapshot) {
    const View *view = &fitted->view;
    Digest digest = casters_digest(casters, snapshot, view);
    digest_add(&digest, &view->to_world, sizeof view->to_world);
    DIGEST_ADD_NUMBERS(&digest, view->width, view->height, view->zoom.x, view->near, view->far,
                       view->origin.x, view->origin.y, view->origin.z, fitted->radius);
    return digest;
}

static void describe_map(ShadowMap *map, const ShadowView *fitted) {
    const View *view = &fitted->view;
    Affine to_light = fitted->to_light, to_eye = view->to_eye;
    const Vec3 shift = to_light.origin = affine_point(&fitted->to_light, view->origin);
    to_eye.origin = affine_point(&view->to_eye, view->origin);
    Affine projection = {.x = {view->zoom.x, 0, 0}, .y = {0, -view->zoom.x, 0}, .z = {0, 0, 1}};
    Vec3 *centre = view->orthographic ? &projection.origin : &projection.z;
    centre->x = (view->width - 1) / 2.0;
    centre->y = (view->height - 1) / 2.0;
    const Affine to_texels = affine_compose(&projection, &to_eye);
    map->to_light = matrix_from(&to_light);
    map->to_texels = matrix_from(&to_texels);
    const double reach = view->orthographic ? (view->width + view->height) / view->zoom.x : 0;
    map->rounding = 0x1p-19 * (vec3_length(shift) + reach);
    map->far = view->far;
    map->zoom = view->zoom.x;
    map->perspective = !view->orthographic;
    map->radius = fitted->radius;
}

static bool draw_map(ShadowMap *map, const ShadowView *fitted, ShadowPasses *shadows,
                     Snapshot *snapshot, Error *error) {
    if (!shadow_map_reserve(map, fitted->view.width, fitted->view.height, error))
        return false;
    describe_map(map, fitted);
    const ScenePass pass = {.view = &fitted->view,
                            .filter = {.opaque_only = true,
                                       .objects = shadows->casters.casts,
                                       .sheets_have_two_sides = true,
                                       .for_shadows = true},
                            .attachments = {.depth = &map->distances, .top_down = true}};
    return scene_pass_draw(&pass, snapshot, &shadows->memory, error) &&
           ISA_SELECT(shadow_map_erode)(map, error);
}

// `lock` is pthread_mutex_lock, or pthread_mutex_trylock to pass over what another frame is
// drawing.
static bool draw_missing_maps(LightShadow *own, const ShadowView *views,
                              int (*lock)(pthread_mutex_t *), ShadowPasses *shadows,
                              Snapshot *snapshot, Error *error) {
    bool ok = true;
    for (int i = 0; ok && i < own->shadow.count; i++) {
        CachedMap *cached = own->held[i];
        if (!cached || lock(&cached->drawing) != 0)
            continue;
        ok = cached->is_drawn || draw_map(&cached->map, &views[i], shadows, snapshot, error);
        cached->is_drawn = ok;
        pthread_mutex_unlock(&cached->drawing);
        own->shadow.maps[i] = &cached->map;
    }
    return ok;
}

static bool draw_light(ShadowPasses *shadows, Snapshot *snapshot, int index, Error *error) {
    const Light *light = &snapshot->state.lights[index];
    if (!shadows->lights[index] &&
        !(shadows->lights[index] = memory_new(1, sizeof(LightShadow), error)))
        return false;
    LightShadow *own = shadows->lights[index];
    ShadowView views[MAX_SHADOW_MAPS];
    casters_choose(&shadows->casters, snapshot, light);
    own->shadow = (Shadow){.half_softness = light->softness / 2};
    (light->type == LIGHT_DIRECTIONAL ? sun_views_fit : lamp_views_fit)(
        &own->shadow, views, light, &shadows->casters, snapshot);
    MapRequest requests[MAX_SHADOW_MAPS] = {0};
    for (int i = 0; i < own->shadow.count; i++)
        if (views[i].view.width > 0)
            requests[i] = (MapRequest){digest_of(&views[i], &shadows->casters, snapshot),
                                       (size_t)views[i].view.width * views[i].view.height};
    snapshot->lighting.lamps[index].shadow = &own->shadow;
    return shadow_cache_exchange(shadows->cache, own->held, requests, error) &&
           draw_missing_maps(own, views, pthread_mutex_trylock, shadows, snapshot, error) &&
           draw_missing_maps(own, views, pthread_mutex_lock, shadows, snapshot, error);
}

bool shadows_draw(ShadowPasses *shadows, Snapshot *snapshot, Error *error) {
    bool measured = false;
    for (int i = 0; i < snapshot->state.light_count && snapshot->scene->object_count > 0; i++) {
        if (!snapshot->state.lights[i].shadows)
            continue;
        if (!measured && !casters_measure(&shadows->casters, snapshot, error))
            return false;
        measured = true;
        if (!draw_light(shadows, snapshot, i, error))
            return false;
    }
    return true;
}

void shadows_free(ShadowPasses *shadows) {
    for (int i = 0; i < MAX_LIGHTS; i++)
        free(shadows->lights[i]);
    casters_free(&shadows->casters);
    scene_pass_memory_free(&shadows->memory);
}
