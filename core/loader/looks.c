#include "core/loader/looks.h"

#include "core/os/file.h"
#include "core/scene/decals.h"
#include "core/scene/store.h"

static bool has_bright_mirror(const Scene *scene) {
    for (int i = 0; scene->store->frame_state->post.hdr && i < scene->object_count; i++)
        if (material_pipeline(&scene->materials[scene->objects[i].material], 0).is_mirror)
            return true;
    return false;
}

// What 1.0 made of glTF and FBX depended on assimp's version, so none of its frames can be trusted.
static bool has_gltf_or_fbx(const Scene *scene) {
    for (size_t i = 0; i < scene->store->models.count; i++)
        if (!path_has_extension(scene->store->models.items[i]->model.path, ".obj"))
            return true;
    return false;
}

// What the scene's surfaces have between them.
typedef struct {
    bool auto_shore, positions;
    int waters, blended; // objects
} Surfaces;

static Surfaces survey_surfaces(const Scene *scene) {
    Surfaces found = {0};
    Pipeline pipeline = {0};
    for (int i = 0; i < scene->object_count; i++) {
        const SceneObject *object = &scene->objects[i];
        if (i == 0 || object->material != object[-1].material)
            pipeline = material_pipeline(&scene->materials[object->material], 0);
        found.auto_shore |= pipeline.shore_width > 0;
        found.positions |= pipeline.inputs & INPUT_POSITION && !pipeline.shades_vertices;
        found.waters +=
            pipeline.uses & USES_PLANE && object->blend == BLEND_ALPHA && object->mesh->flat;
        found.blended += object->blend != BLEND_OPAQUE;
    }
    return found;
}

// Times from the first frame's to the last's; `count` is at least 2.
static double trial_time(const Scene *scene, int trial, int count) {
    const long long frame = (long long)(scene->frame_count - 1) * trial / (count - 1);
    return scene_frame_time(scene, scene->first_frame + (int)frame);
}

static bool leaves_origin(const Scene *scene) {
    enum { TRIALS = 256 };
    for (int i = 0; i < (scene->camera_moves ? TRIALS : 1); i++) {
        FrameState state;
        Error ignored;
        if (scene_frame_state(scene, trial_time(scene, i, TRIALS), &state, &ignored) &&
            vec3_length(origin_near(state.viewpoint.eye)) > 0)
            return true;
    }
    return false;
}

// A large scene is tried at fewer times.
static bool find_seen_decal(ScenePoses *poses, Decals *decals, bool *seen, Error *error) {
    const Scene *scene = poses->scene;
    const int trials = (int)scalar_clamp(20000.0 / (scene->object_count + 1), 2, 64);
    for (int i = 0; i < trials && !*seen; i++) {
        const double time = trial_time(scene, i, trials);
        if (!decals->is_final &&
            !(scene_poses_update(poses, time, error) && decals_update(decals, poses, error)))
            return false;
        FrameState state;
        Error ignored;
        if (decals->found.count == 0 || !scene_frame_state(scene, time, &state, &ignored))
            continue;
        const Viewpoint *camera = &state.viewpoint;
        for (size_t k = 0; k < decals->found.count; k++)
            *seen |= faces_camera(decals->found.items[k].plane, camera->orthographic, camera->eye,
                                  camera->forward);
    }
    return true;
}

static bool add_decals(Digest *digest, const Scene *scene, Error *error) {
    ScenePoses poses;
    Decals decals = {0};
    bool seen = false;
    const bool ok = scene_poses_create(&poses, scene, error) &&
                    find_seen_decal(&poses, &decals, &seen, error) &&
                    decals_store(&decals, scene, error);
    scene_poses_free(&poses);
    decals_free(&decals);
    if (seen)
        digest_add_text(digest, "faces in one plane");
    return ok;
}

bool digest_add_looks(Digest *digest, const Scene *scene, Error *error) {
    const Surfaces surfaces = survey_surfaces(scene);
    if (surfaces.auto_shore)
        digest_add_text(digest, "real depth and surf");
    if (surfaces.waters > 0 && surfaces.blended > 1)
        digest_add_text(digest, "sorted around water");
    if (surfaces.positions && leaves_origin(scene))
        digest_add_text(digest, "far from the origin");
    if (has_gltf_or_fbx(scene))
        digest_add_text(digest, "posed models");
    if (has_bright_mirror(scene))
        digest_add_text(digest, "mirrors in floats");
    return scene->object_count < 2 || add_decals(digest, scene, error);
}
