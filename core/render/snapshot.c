#include "core/render/snapshot.h"

#include <stdlib.h>
#include <string.h>

bool snapshot_create(Snapshot *snapshot, const Scene *scene, Error *error) {
    *snapshot =
        (Snapshot){.scene = scene,
                   .object_instances = memory_new(scene->object_count, sizeof(int), error),
                   .materials = memory_new(scene->material_count, sizeof(MaterialState), error)};
    return snapshot->object_instances && snapshot->materials &&
           scene_poses_create(&snapshot->poses, scene, error);
}

void snapshot_free(Snapshot *snapshot) {
    arena_free(&snapshot->arena);
    free(snapshot->shared.entries);
    free(snapshot->instances.items);
    free(snapshot->object_instances);
    decals_free(&snapshot->decals);
    scene_poses_free(&snapshot->poses);
    free(snapshot->materials);
}

static View main_view(const Scene *scene, const Viewpoint *camera) {
    static const SamplePattern *const patterns[] = {[ANTIALIAS_NONE] = &one_sample,
                                                    [ANTIALIAS_EDGES] = &four_samples,
                                                    [ANTIALIAS_FULL] = &four_samples,
                                                    [ANTIALIAS_BEST] = &sixteen_samples};
    const double zoom = scene->format.height / (2 * camera->half_height);
    View view = {.width = scene->format.width,
                 .height = scene->format.height,
                 .samples = patterns[scene->antialias],
                 .orthographic = camera->orthographic,
                 .near = camera->near,
                 .far = camera->far,
                 .zoom = {zoom, zoom},
                 .to_world = {camera->right, camera->up, camera->forward, camera->eye},
                 .origin = origin_near(camera->eye)};
    view_complete(&view);
    return view;
}

static bool same_bits(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

static bool same_surroundings(const FrameState *a, const FrameState *b) {
    return same_bits(&a->background, &b->background, sizeof(Color)) &&
           same_bits(&a->ambient, &b->ambient, sizeof(Color)) &&
           same_bits(&a->ambient_occlusion, &b->ambient_occlusion, sizeof(AmbientOcclusion)) &&
           same_bits(&a->fog, &b->fog, sizeof(Fog)) &&
           same_bits(a->lights, b->lights, a->light_count * sizeof(Light));
}

bool snapshot_take(Snapshot *snapshot, double time, Error *error) {
    const Scene *scene = snapshot->scene;
    FrameState state;
    if (!scene_frame_state(scene, time, &state, error))
        return false;
    snapshot->number++;
    if (snapshot->number == 1 || snapshot->poses.any_moves || scene->camera_moves ||
        !same_surroundings(&state, &snapshot->state))
        snapshot->still_since = snapshot->number;
    snapshot->time = time;
    snapshot->failure.claimed = snapshot->failure.raised = false;
    snapshot->state = state;
    snapshot->state.post.hdr |= snapshot->forces_hdr;
    snapshot->view = main_view(scene, &snapshot->state.viewpoint);
    snapshot->lighting = lighting_make(state.lights, state.light_count, state.ambient,
                                       state.background, snapshot->view.origin);

    arena_free(&snapshot->arena);
    free(snapshot->shared.entries);
    snapshot->shared = (DigestMap){0};
    return scene_poses_update(&snapshot->poses, time, error) &&
           decals_update(&snapshot->decals, &snapshot->poses, error) &&
           snapshot_choose_instances(snapshot, error);
}
