#include "core/loader/camera.h"

#include <string.h>

#include "core/base/limits.h"
#include "core/loader/copies.h"
#include "core/loader/model_names.h"
#include "core/loader/read_numbers.h"
#include "core/loader/references.h"
#include "core/scene/framing.h"

// The far plane of a model's camera that has none.
#define UNBOUNDED_FAR ((double)LIMIT_NUMBER)

// An optional number may also be left out as "none".
static bool has_number(const Node *camera, const char *key) {
    return node_has(camera, key) && !json_is_none(node_member(camera, key).json);
}

bool camera_needs_objects(const Node *root) {
    const Node camera = node_member(root, "camera");
    return node_has(&camera, "parent") || node_has(&camera, "from") || node_has(&camera, "frame") ||
           has_number(&camera, "rotation") || names_object(node_member(&camera, "look_at").json);
}

static bool refuse_conflicts(Loader *loader, const Node *camera) {
    bool ok = true;
    for (const KeyPair *pair = camera_exclusions; pair->key; pair++)
        if (has_number(camera, pair->key) && has_number(camera, pair->other))
            ok = node_fail(loader, camera, "give \"%s\" or \"%s\", not both", pair->key,
                           pair->other);
    return ok;
}

static bool check_single(Loader *loader, const Node *node, const ListedObject *object) {
    return !object || object->copies <= 1 ||
           node_fail(loader, node, "\"%s\" has %.0f copies, and this needs an object with one",
                     object->name, object->copies);
}

static bool read_single(Loader *loader, const Node *node, const ObjectList *list,
                        Reference *reference) {
    return reference_read(loader, node, list, reference) &&
           check_single(loader, node, reference->object);
}

// By its node's name or index, or by its own name. Without any it is the model's first.
static const ModelCamera *find_model_camera(Loader *loader, const Node *from, const Node *name,
                                            const Model *model) {
    const ModelList cameras = MODEL_LIST(model, cameras, "camera");
    const char *text = cJSON_GetStringValue(name->json);
    const double node = text ? model_list_search(MODEL_LIST(model, nodes, "node"), text)
                             : cJSON_GetNumberValue(name->json);
    for (size_t i = 0; i < model->cameras.count; i++)
        if (!name->json || model->cameras.items[i].node == node)
            return &model->cameras.items[i];
    if (!text && cameras.count > 0) {
        node_reject(loader, name, "the name or index of a node that has a camera", NULL);
        return NULL;
    }
    const int index = model_list_find(loader, text ? name : from, cameras);
    return index >= 0 ? &model->cameras.items[index] : NULL;
}

static bool read_from(Loader *loader, const Node *from, const ObjectList *list,
                      CameraLinks *links) {
    Node name;
    ListedObject *object = reference_read_object(loader, from, list, &name);
    const Model *model = object ? object_model(loader, from, object) : NULL;
    links->model_camera = model ? find_model_camera(loader, from, &name, model) : NULL;
    if (!links->model_camera)
        return false;
    links->parent = (Reference){object, links->model_camera->node};
    return check_single(loader, from, object);
}

static bool read_frame(Loader *loader, const Node *frame, const ObjectList *list,
                       CameraLinks *links) {
    const char *name = cJSON_GetStringValue(frame->json);
    links->frames = true;
    return (name && strcasecmp(name, "all") == 0) ||
           (links->framed = object_named(loader, frame, list)) != NULL;
}

static bool read_light_parents(Loader *loader, const Node *lights, const ObjectList *list,
                               CameraLinks *links) {
    bool ok = true;
    if (cJSON_IsArray(lights->json))
        NODE_FOR_EACH (light, lights) {
            const Node parent = node_member(&light, "parent");
            if (light.index < MAX_LIGHTS)
                ok &= read_single(loader, &parent, list, &links->light_parents[light.index]);
        }
    return ok;
}

bool camera_links_read(Loader *loader, const Node *root, const SceneKeys *keys,
                       const ObjectList *list, CameraLinks *links) {
    *links = (CameraLinks){.node = node_member(root, "camera")};
    const Node *camera = &links->node;
    const CameraKeys *written = &keys->frame_state.camera;
    const Node look_at = node_member(camera, "look_at");
    bool ok = refuse_conflicts(loader, camera);
    ok &= read_single(loader, &(Node){written->parent, camera, 0}, list, &links->parent);
    ok &= !names_object(look_at.json) || read_single(loader, &look_at, list, &links->target);
    ok &= !written->from || read_from(loader, &(Node){written->from, camera, 0}, list, links);
    ok &= !written->frame || read_frame(loader, &(Node){written->frame, camera, 0}, list, links);
    return read_light_parents(loader, &(Node){keys->lights, root, 0}, list, links) && ok;
}

// What the scene gives itself is kept.
static void set_depth_range(const Node *camera, double near, double far, CameraKeys *keys) {
    keys->near = node_has(camera, "near") ? keys->near : near;
    keys->far = node_has(camera, "far") ? keys->far : far;
}

// The model's lengths are in its own units, so they take the scale that its object starts with.
static void take_model_camera(const Loader *loader, const CameraLinks *links, CameraKeys *keys,
                              CameraRig *rig) {
    const ModelCamera *own = links->model_camera;
    const double scale =
        vec3_length(node_pose(rig->parent.node, loader->scene->start_time).transform.z);
    keys->position = (Vec3){0, 0, 0};
    keys->look_at = own->forward;
    keys->up = own->up;
    set_depth_range(&links->node, own->near * scale,
                    own->far > 0 ? own->far * scale : UNBOUNDED_FAR, keys);
    if (node_has(&links->node, "fov") || has_number(&links->node, "ortho_size"))
        return;
    if (own->orthographic)
        keys->ortho_size = own->half_height * scale;
    else
        rig->half_height = own->half_height;
}

static bool is_within(const ListedObject *object, const ListedObject *ancestor) {
    while (object && object != ancestor)
        object = object->parent.object;
    return object != NULL;
}

// A flag for each of the scene's objects, or NULL.
static const bool *choose_framed(Loader *loader, const Node *frame, const ListedObject *chosen,
                                 const ObjectList *list) {
    bool *framed = loader_scratch(loader, loader->scene->object_count, sizeof(bool));
    size_t total = 0;
    for (const ListedObject *object = list->items; framed && object < list->items + list->count;
         object++) {
        if (chosen && !is_within(object, chosen))
            continue;
        const size_t count = (size_t)object->copies * listed_part_count(object);
        memset(framed + object->first_object, true, count);
        total += count;
    }
    if (framed && total == 0)
        node_fail(loader, frame, "there is nothing to frame: no mesh is drawn");
    return total > 0 ? framed : NULL;
}

static bool frame_objects(Loader *loader, const CameraLinks *links, const ObjectList *list,
                          CameraKeys *keys, CameraRig *rig) {
    const Node frame = node_member(&links->node, "frame");
    const bool *framed = choose_framed(loader, &frame, links->framed, list);
    if (!framed)
        return false;
    // Any valid range will do until the right one is known.
    set_depth_range(&links->node, PARAM_LEAST_POSITIVE, UNBOUNDED_FAR, keys);
    Framing framing;
    if (!scene_fit_camera(loader->scene, framed, &framing, &loader->error))
        return loader_raise(loader, node_place(loader, &frame).text);
    set_depth_range(&links->node, framing.near, framing.far, keys);
    if (keys->ortho_size > 0)
        keys->ortho_size = framing.ortho_size;
    rig->framed_point = framing.target;
    rig->framed_distance = framing.distance;
    return true;
}

static bool attach_lights(Loader *loader, const CameraLinks *links, const ObjectList *list,
                          Digest *digest) {
    for (int i = 0; i < MAX_LIGHTS; i++) {
        if (!links->light_parents[i].object)
            continue;
        if (!copies_attachment(loader, links->light_parents[i], &loader->store->light_parents[i]))
            return false;
        DIGEST_ADD_NUMBERS(digest, i);
        reference_digest(digest, "light's parent", links->light_parents[i], list);
    }
    return true;
}

bool camera_links_apply(Loader *loader, const CameraLinks *links, const ObjectList *list,
                        Digest *digest) {
    CameraKeys *keys = &loader->store->frame_state->camera;
    CameraRig *rig = &loader->store->camera_rig;
    if (!attach_lights(loader, links, list, digest) ||
        !copies_attachment(loader, links->parent, &rig->parent) ||
        !copies_attachment(loader, links->target, &rig->target))
        return false;
    rig->by_rotation = has_number(&links->node, "rotation");
    loader->scene->camera_moves |= attachment_moves(rig->parent) || attachment_moves(rig->target);
    if (links->model_camera)
        take_model_camera(loader, links, keys, rig);
    if (links->frames && !frame_objects(loader, links, list, keys, rig))
        return false;

    reference_digest(digest, links->model_camera ? "from" : "parent", links->parent, list);
    reference_digest(digest, "look_at", links->target, list);
    if (rig->by_rotation)
        digest_add_text(digest, "rotation");
    if (links->model_camera || links->frames)
        DIGEST_ADD_NUMBERS(digest, keys->near, keys->far, keys->ortho_size, rig->half_height,
                           rig->framed_point.x, rig->framed_point.y, rig->framed_point.z,
                           rig->framed_distance);
    return true;
}
