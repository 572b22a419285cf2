// The order of loading: text, --set, keys, times, effects, objects, assets, and the fingerprint.
#include "core/loader/load.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/loader/camera.h"
#include "core/loader/captures.h"
#include "core/loader/copies.h"
#include "core/loader/fingerprint.h"
#include "core/loader/frame_state.h"
#include "core/loader/library.h"
#include "core/loader/looks.h"
#include "core/loader/loop.h"
#include "core/loader/materials.h"
#include "core/loader/objects.h"
#include "core/loader/overrides.h"
#include "core/loader/passes.h"
#include "core/loader/pictures.h"
#include "core/loader/shaders.h"
#include "core/loader/timing.h"
#include "core/os/file.h"

// Raising this makes all old frames stale. A change that touches only some scenes goes in looks.c.
enum { LOOK_VERSION = 1 };

static bool name_scene(Loader *loader) {
    const char *path = loader->source->path;
    const bool is_stream = strcmp(path, "-") == 0;
    const char *name = is_stream ? "scene" : path_file_name(path), *dot = strrchr(name, '.');
    const int length = (int)(dot && dot != name ? (size_t)(dot - name) : strlen(name));
    loader->scene->name = loader_format(loader, &loader->store->arena, "%.*s", length, name);
    return loader->scene->name != NULL;
}

// A newer format's keys would all be errors, so the version is looked at before any of them.
static bool check_kind_of_file(Loader *loader, const Node *root) {
    if (!cJSON_IsObject(root->json))
        return node_reject(loader, root, "a scene, which is an object in { }", NULL);
    const Node version = node_member(root, "version");
    if (cJSON_IsNumber(version.json) && version.json->valuedouble > SCENE_VERSION)
        return node_fail(loader, &version, "%.10g is newer than this sonarfx, which reads %d",
                         version.json->valuedouble, SCENE_VERSION);
    return true;
}

static bool is_effect_file(const Node *root) {
    return (node_has(root, "type") || node_has(root, "extends")) && !node_has(root, "objects");
}

static void take_plain_keys(Loader *loader, const SceneKeys *keys) {
    Scene *scene = loader->scene;
    scene->format =
        (ImageFormat){(int)keys->size.x, (int)keys->size.y, keys->depth, false, IMAGE_COLOR};
    scene->alpha = keys->alpha;
    scene->antialias = keys->antialias;
    scene->color_space = keys->color_space;
    scene->motion_blur = keys->motion_blur;
    if (keys->motion_blur.samples <= 1 || keys->motion_blur.shutter == 0)
        scene->motion_blur = (MotionBlur){0, 1};
    scene->loop = keys->loop;
    if (keys->output)
        scene->output = loader_format(loader, &loader->store->arena, "%s", keys->output);
}

// The scene's length changes pixels only in a loop, and audio only through the tracks that follow
// it, so both are otherwise left out.
static Digest digest_of_keys(const Loader *loader, Builder builder) {
    const Scene *scene = loader->scene;
    SceneKeys *keys = (SceneKeys *)builder.fields;
    keys->frames = scene->loop == LOOP_NONE ? 0 : scene->frame_count;
    keys->duration = 0;
    keys->audio = (AudioKeys){0};
    keys->motion_blur = scene->motion_blur;
    Digest digest = {0};
    DIGEST_ADD_NUMBERS(&digest, LOOK_VERSION, scene->fps.numerator, scene->fps.denominator,
                       keys->frame_state.light_count);
    builder_digest(loader, &digest, &scene_keys, builder);
    const FrameStateKeys *state = loader->store->frame_state;
    if (state->ambient_is_sky || state->fog_is_sky)
        DIGEST_ADD_NUMBERS(&digest, state->ambient_is_sky, state->fog_is_sky);
    for (int i = 0; i < keys->frame_state.light_count; i++)
        builder_digest(loader, &digest, &light_keys, frame_state_light(builder, i));
    return digest;
}

// Built-in meshes and copies can be large, so they are made only for a scene without errors.
static bool finish(Loader *loader, const Node *root, Builder builder, ObjectList *objects,
                   const CameraLinks *links, const PictureEffects *pictures) {
    if (!loader->stopped)
        library_build_textures(loader);
    if (!loader->stopped && materials_finish(loader))
        loop_check_slowest(loader);
    if (loader->error_count > 0 || !library_build_shapes(loader) || !shaders_load_audio(loader))
        return false;
    Scene *scene = loader->scene;
    Digest digest = digest_of_keys(loader, builder);
    if (!copies_make(loader, objects, &digest) || !pictures_finish(loader, pictures, &digest) ||
        !captures_check(loader) || !camera_links_apply(loader, links, objects, &digest) ||
        (camera_needs_objects(root) && !frame_state_try_camera(loader, root)))
        return false;
    if (!digest_add_looks(&digest, scene, &loader->error))
        return loader_raise(loader, NULL);
    passes_digest(scene, &digest);
    snprintf(scene->fingerprint, sizeof scene->fingerprint, "%016" PRIx64 "%016" PRIx64,
             digest.high, digest.low);
    return true;
}

// A step that fails leaves default values, so that later steps can still report their own errors.
static bool read_scene(Loader *loader, const Node *root) {
    Builder builder;
    if (!builder_with_defaults(loader, &scene_keys, &builder))
        return false;
    const SceneKeys *keys = (const SceneKeys *)builder.fields;
    loader->has_audio = node_has(root, "audio") && !json_is_none(node_member(root, "audio").json);
    read_members(loader, root, &scene_keys, "a scene", NULL, builder);
    take_plain_keys(loader, keys);
    if (!loader->stopped && !timing_read(loader, root, keys))
        loader->scene->frame_count = 0;
    if (!loader->stopped)
        frame_state_read(loader, root, builder);

    if (!loader->stopped)
        passes_read(loader, &(Node){keys->passes, root, 0});

    const Node effects = {keys->effects, root, 0}, camera = node_member(root, "camera");
    const Effect *camera_effect = NULL;
    const Node listed = {keys->objects, root, 0};
    ObjectList objects = {0};
    PictureEffects pictures = {0};
    CameraLinks links;
    if (!loader->stopped)
        effects_read_named(loader, &effects);
    if (!loader->stopped)
        effect_read_camera(loader, &(Node){keys->frame_state.camera.effect, &camera, 0},
                           &camera_effect);
    if (!loader->stopped)
        objects_read(loader, &listed, camera_effect, &objects);
    if (!loader->stopped)
        camera_links_read(loader, root, keys, &objects, &links);
    if (!loader->stopped)
        pictures_read(loader, root, keys->frame_state.post.effects, &pictures);
    library_release_models(loader);
    loader->named_effects = NULL;
    loader->scene->has_camera_effect = camera_effect != NULL;
    return finish(loader, root, builder, &objects, &links, &pictures);
}

// The file is taken to have audio, since only a scene can say whether it has.
static bool check_effect_file(Loader *loader, const Node *root) {
    if (!loader->source->may_be_effect)
        return node_fail(loader, root,
                         "this is an effect parameter file, not a scene; name it as an "
                         "\"effect\" in one");
    loader->has_audio = true;
    const Effect *effect = effect_read_alone(loader, root);
    loader->scene->lone_effect = effect ? effect->type : NULL;
    return !loader->stopped && library_build_textures(loader);
}

static bool load(Loader *loader) {
    cJSON *json = name_scene(loader) ? document_read_scene(loader) : NULL;
    const Node root = {.json = json};
    if (!json || !check_kind_of_file(loader, &root) || !overrides_apply(loader, json))
        return false;
    return (is_effect_file(&root) ? check_effect_file(loader, &root) : read_scene(loader, &root)) &&
           loader_end_notes(loader) && loader->error_count == 0;
}

static void loader_free(Loader *loader) {
    for (size_t i = 0; i < loader->documents.count; i++)
        cJSON_Delete(loader->documents.items[i]);
    free(loader->documents.items);
    free(loader->origins.entries);
    free(loader->texture_sources.items);
    free(loader->materials.items);
    unity_projects_free(&loader->unity_projects);
    free(loader->cache.entries);
    arena_free(&loader->scratch);
}

Scene *scene_load(const SceneSource *source, Error *error) {
    Loader loader = {.source = source, .first_error = error};
    struct {
        Scene scene;
        SceneStore store;
    } *both = loader_checked(&loader, memory_new(1, sizeof *both, error));
    if (!both) {
        loader_free(&loader);
        return NULL;
    }
    Scene *scene = loader.scene = &both->scene;
    const SceneStore *store = loader.store = scene->store = &both->store;
    const bool ok = load(&loader);
    loader_free(&loader);
    if (!ok) {
        scene_free(scene);
        return NULL;
    }
    scene->inputs = store->inputs.items;
    scene->input_count = (int)store->inputs.count;
    scene->notes = store->notes.items;
    scene->note_count = (int)store->notes.count;
    return scene;
}

void scene_free(Scene *scene) {
    if (!scene)
        return;
    SceneStore *store = scene->store;
    for (MeshAsset *asset = store->meshes; asset; asset = asset->next) {
        model_parts_free(&asset->model_parts);
        mesh_free(&asset->shape_mesh);
    }
    for (size_t i = 0; i < store->models.count; i++)
        model_free(&store->models.items[i]->model);
    for (size_t i = 0; i < store->textures.count; i++)
        texture_free(&store->textures.items[i]->texture);
    shader_set_free(&store->shaders);
    audio_free(&store->soundtrack.audio);
    free(store->models.items);
    free(store->playing.items);
    free(store->moving_nodes.items);
    free(store->textures.items);
    free(store->inputs.items);
    free(store->notes.items);
    arena_free(&store->arena);
    free(scene);
}
