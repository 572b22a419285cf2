#include "core/loader/object_mesh.h"

#include "core/loader/clips.h"
#include "core/loader/library.h"
#include "core/loader/materials.h"
#include "core/loader/model_names.h"

// An object's keys while they are read.
typedef struct {
    const Node *node;
    const ObjectKeys *keys;
    const Effect *effect; // NULL after an error
    const Effect *camera_effect;
    const Effect **overrides; // NULL, or for each of the model's materials: its own effect, or NULL
} MeshReading;

static bool hide_pattern(Loader *loader, const Node *pattern, const Model *model, bool *hidden) {
    if (!cJSON_IsString(pattern->json))
        return node_reject(loader, pattern, "the name of a node, or a list of them", NULL);
    return model_list_match(loader, pattern, pattern->json->valuestring,
                            MODEL_LIST(model, nodes, "node"), hidden);
}

static bool read_hidden(Loader *loader, const Node *hide, const Model *model,
                        PartOptions *options) {
    bool *hidden = loader_scratch(loader, model->nodes.count, sizeof(bool));
    options->hidden = hidden;
    if (!hidden || !cJSON_IsArray(hide->json))
        return hidden && hide_pattern(loader, hide, model, hidden);
    bool ok = true;
    NODE_FOR_EACH (pattern, hide)
        ok &= !loader->stopped && hide_pattern(loader, &pattern, model, hidden);
    return ok;
}

// Where two names match one material, the later holds.
static bool read_overrides(Loader *loader, MeshReading *reading, const Model *model,
                           PartOptions *options) {
    const Node materials = {reading->keys->materials, reading->node, 0};
    if (!cJSON_IsObject(materials.json))
        return node_reject(loader, &materials, "an object with an effect for each name", NULL);
    const size_t count = model->materials.count;
    bool *separate = loader_scratch(loader, count, sizeof(bool));
    bool *matched = loader_scratch(loader, count, sizeof(bool));
    reading->overrides = loader_scratch(loader, count, sizeof(const Effect *));
    options->separate = separate;
    bool ok = true;
    NODE_FOR_EACH (member, &materials) {
        if (loader->stopped || json_is_comment(member.json))
            continue;
        const Effect *effect = effect_read_material(loader, &member, reading->effect);
        ok &= model_list_match(loader, &member, member.json->string,
                               MODEL_LIST(model, materials, "material"), matched) &&
              effect;
        for (size_t i = 0; i < count; i++) {
            reading->overrides[i] = matched[i] ? effect : reading->overrides[i];
            separate[i] |= matched[i];
            matched[i] = false;
        }
    }
    return ok && !loader->stopped;
}

// Objects with the same parts and the same clips share an instance, and so are posed only once.
static const ModelInstance *find_instance(Loader *loader, const MeshAsset *asset, Playback playback,
                                          Digest clips) {
    Digest key = cache_address_key("instance", asset);
    digest_add(&key, &clips, sizeof clips);
    bool is_new;
    ModelInstance **known = loader_cached(loader, key, sizeof(ModelInstance *), &is_new);
    if (!known || !is_new || !(*known = loader_lasting(loader, 1, sizeof(ModelInstance))))
        return known ? *known : NULL;
    **known = (ModelInstance){playback, &asset->model_parts, (int)loader->store->playing.count};
    return !instance_plays(*known) || loader_append(loader, &loader->store->playing, *known)
               ? *known
               : NULL;
}

static bool needs_tangents(const MeshReading *reading, size_t material_count) {
    const Effect *effect = reading->camera_effect ? reading->camera_effect : reading->effect;
    bool needs = effect && effect->type->needs_tangents;
    for (size_t i = 0; reading->overrides && i < material_count; i++)
        needs |= reading->overrides[i] && reading->overrides[i]->type->needs_tangents;
    return needs;
}

static bool read_model(Loader *loader, MeshReading *reading, const StoredModel *file,
                       ListedObject *object) {
    const ObjectKeys *keys = reading->keys;
    const Model *model = &file->model;
    Playback playback = {.model = model};
    Digest clips = {0};
    int played[MAX_BLENDED_CLIPS];
    // lambert, which an object has unless it says otherwise, needs no tangents.
    PartOptions options = {.clips = played,
                           .tangents =
                               keys->effect || keys->materials || loader->scene->has_camera_effect};
    bool ok = !keys->animation ||
              clips_read(loader, &(Node){keys->animation, reading->node, 0}, &playback, &clips);
    ok &=
        !keys->hide || read_hidden(loader, &(Node){keys->hide, reading->node, 0}, model, &options);
    ok &= !keys->materials || (reading->effect && read_overrides(loader, reading, model, &options));
    if (!ok)
        return false;
    options.all_tangents = needs_tangents(reading, model->materials.count);
    options.clip_count = playback.player_count;
    for (int i = 0; playback.players && i < playback.player_count; i++)
        played[i] = playback.players[i].clip;
    if (playback.player_count > 0)
        digest_add(&object->digest, &clips, sizeof clips);
    const MeshAsset *asset =
        library_model_parts(loader, &(Node){keys->mesh, reading->node, 0}, file, &options);
    object->instance = asset ? find_instance(loader, asset, playback, clips) : NULL;
    object->asset = object->instance ? asset : NULL;
    return object->asset != NULL;
}

static bool refuse_keys(Loader *loader, const Node *node, const char *const *keys,
                        const char *message) {
    bool ok = true;
    for (; *keys; keys++) {
        const Node member = node_member(node, *keys);
        if (node_has(node, *keys))
            ok = node_fail(loader, &member, "%s", message);
    }
    return ok;
}

static bool shows_model_colors(const EffectType *type) {
    for (ParamWalk walk = param_walk(&type->params); param_next_leaf(&walk);)
        if (walk.row->flags & PARAM_MODEL)
            return true;
    return false;
}

// What the object leaves out is decided by the part's effect, and then by its model's material.
static bool choose_style(Loader *loader, const MeshReading *reading, const MeshAsset *asset,
                         size_t part, PartStyle *style) {
    const int index = asset->parts[part].material;
    const ModelMaterial *own = asset->file ? &asset->file->model.materials.items[index] : NULL;
    const Effect *effect = reading->camera_effect ? reading->camera_effect
                           : reading->overrides && reading->overrides[index]
                               ? reading->overrides[index]
                               : reading->effect;
    const ObjectKeys *keys = reading->keys;
    const bool translucent = effect->type->translucent;
    const bool blends = translucent || (own && own->alpha_mode == MATERIAL_BLEND &&
                                        shows_model_colors(effect->type));
    *style = (PartStyle){
        .blend = node_has(reading->node, "blend") ? keys->blend
                 : blends                         ? BLEND_ALPHA
                                                  : BLEND_OPAQUE,
        .cull =
            own && own->double_sided && !node_has(reading->node, "cull") ? CULL_NONE : keys->cull,
        .casts_shadows = keys->cast_shadows,
        .reflect = node_has(reading->node, "reflect") ? keys->reflect : !translucent};
    style->material = material_for(
        loader, effect,
        &(PartUse){asset, part, style->blend, style->cull, node_has(reading->node, "blend")});
    return style->material >= 0;
}

// The object's keys are in its digest, so a style is added only where it differs from them.
static bool choose_styles(Loader *loader, const MeshReading *reading, ListedObject *object) {
    const ObjectKeys *keys = reading->keys;
    object->styles = loader_scratch(loader, object->asset->part_count, sizeof(PartStyle));
    for (size_t part = 0; object->styles && part < object->asset->part_count; part++) {
        PartStyle *style = &object->styles[part];
        if (!choose_style(loader, reading, object->asset, part, style))
            return false;
        if (style->blend != keys->blend || style->cull != keys->cull ||
            style->reflect != keys->reflect)
            DIGEST_ADD_NUMBERS(&object->digest, part, style->blend, style->cull, style->reflect);
    }
    return object->styles != NULL;
}

static bool read_asset(Loader *loader, MeshReading *reading, ListedObject *object) {
    const Node mesh = {reading->keys->mesh, reading->node, 0};
    if (library_names_model(&mesh)) {
        const StoredModel *file = library_model(loader, &mesh);
        return file && read_model(loader, reading, file, object);
    }
    MeshAsset *shape = library_shape(loader, &mesh);
    if (shape)
        shape->shape_needs_tangents |= needs_tangents(reading, 0);
    object->asset = shape;
    return object->asset && refuse_keys(loader, reading->node,
                                        (const char *[]){"animation", "hide", "materials", NULL},
                                        "this needs a model as the \"mesh\"");
}

bool object_mesh_read(Loader *loader, ObjectKeys *keys, const Effect *camera_effect,
                      ListedObject *object) {
    static const char *const mesh_keys[] = {"effect",  "blend",        "cull",
                                            "reflect", "cast_shadows", "animation",
                                            "hide",    "materials",    NULL};
    const Node *node = &object->node;
    object->is_group = !keys->mesh;
    if (object->is_group)
        return refuse_keys(loader, node, mesh_keys,
                           "this needs a \"mesh\"; an object without one is a group");
    MeshReading reading = {node, keys, effect_read_object(loader, &(Node){keys->effect, node, 0}),
                           .camera_effect = camera_effect};
    if (loader->stopped || !read_asset(loader, &reading, object) || !reading.effect)
        return false;
    const bool translucent = (camera_effect ? camera_effect : reading.effect)->type->translucent;
    if (!node_has(node, "blend"))
        keys->blend = translucent ? BLEND_ALPHA : BLEND_OPAQUE;
    if (!node_has(node, "reflect"))
        keys->reflect = !translucent;
    return choose_styles(loader, &reading, object);
}
