#include "core/render/ambient.h"

#include <stdlib.h>
#include <string.h>

// ---- The environment

static bool is_reflected(const Snapshot *snapshot) {
    for (size_t i = 0; i < snapshot->instances.count; i++)
        if (snapshot->instances.items[i].pipeline.uses & USES_ENVIRONMENT)
            return true;
    return false;
}

// A sky has its sun at the first light.
static Digest environment_digest(const Snapshot *snapshot) {
    Digest digest = {0};
    const bool animated = instance_is_animated(&snapshot->instances.items[snapshot->background]);
    DIGEST_ADD_NUMBERS(&digest, animated ? snapshot->time : 0);
    digest_add(&digest, snapshot->state.lights, snapshot->state.light_count * sizeof(Light));
    return digest;
}

static bool build_environment(AmbientPasses *ambient, Snapshot *snapshot, Error *error) {
    const Digest digest = environment_digest(snapshot);
    if (digests_equal(digest, ambient->environment_drawn_for))
        return true;
    ambient->environment_drawn_for = (Digest){0};
    Backdrop backdrop;
    if (!link_backdrop(snapshot, &snapshot->view, BACKDROP_LIGHT, &backdrop, error) ||
        !ISA_SELECT(environment_build)(&ambient->environment, &backdrop, error) ||
        !failure_check(&snapshot->failure, error))
        return false;
    ambient->environment_drawn_for = digest;
    return true;
}

bool environment_draw(AmbientPasses *ambient, Snapshot *snapshot, Error *error) {
    const bool lights_scene = snapshot->state.ambient_from_background;
    if (snapshot->background < 0 || !(lights_scene || is_reflected(snapshot)))
        return true;
    if (!build_environment(ambient, snapshot, error))
        return false;
    Lighting *lighting = &snapshot->lighting;
    lighting->environment = &ambient->environment;
    if (lights_scene) {
        lighting->ambient_source = &ambient->environment;
        memcpy(lighting->ambient, ambient->environment.irradiance[0], sizeof lighting->ambient);
    }
    return true;
}

// ---- Occlusion

static bool occlusion_is_unchanged(const AmbientPasses *ambient, const Snapshot *snapshot) {
    if (ambient->occlusion_drawn_at < snapshot->still_since)
        return false;
    for (size_t i = 0; i < snapshot->instances.count; i++)
        if (instance_changes_shape(&snapshot->instances.items[i]))
            return false;
    return true;
}

// Occlusion is soft, so a picture of any size gets a map of about this height at most.
static View reduced_view(const View *camera) {
    enum { ROWS = 360 };
    const int factor = divide_up(camera->height, ROWS);
    return view_resized(camera, divide_up(camera->width, factor),
                        divide_up(camera->height, factor));
}

bool occlusion_draw(AmbientPasses *ambient, Snapshot *snapshot, Error *error) {
    const AmbientOcclusion settings = snapshot->state.ambient_occlusion;
    if (settings.radius == 0)
        return true;
    if (!occlusion_is_unchanged(ambient, snapshot)) {
        const View view = reduced_view(&snapshot->view);
        const ScenePass pass = {.view = &view,
                                .filter.opaque_only = true,
                                .attachments = {.depth = &ambient->depth, .top_down = true}};
        ambient->occlusion_drawn_at = 0;
        if (!texture_reserve(&ambient->depth, TEXTURE_R_FLOAT, view.width, view.height,
                             FILTER_NEAREST, error) ||
            !scene_pass_draw(&pass, snapshot, &ambient->memory, error) ||
            !ISA_SELECT(occlusion_compute)(&ambient->occlusion, &ambient->depth, &view,
                                           &snapshot->view, settings, error))
            return false;
        ambient->occlusion_drawn_at = snapshot->number;
    }
    snapshot->lighting.occlusion = &ambient->occlusion;
    return true;
}

void ambient_free(AmbientPasses *ambient) {
    environment_free(&ambient->environment);
    scene_pass_memory_free(&ambient->memory);
    texture_free(&ambient->depth);
    free(ambient->occlusion.memory.block);
}
