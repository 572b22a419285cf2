#include "core/loader/pictures.h"

#include "core/loader/effects.h"
#include "core/loader/materials.h"
#include "core/loader/read.h"

static int read_picture(Loader *loader, const Node *node, PipelineRole role) {
    const Effect *effect = effect_read_picture(loader, node, role);
    return effect ? material_for(loader, effect, &(PartUse){0}) : -1;
}

// Where the scene has no list, --set post.effects[0]=... makes a patch whose keys are the indices.
static bool is_list(const Loader *loader, const Node *node) {
    if (!is_patch(loader, node->json))
        return cJSON_IsArray(node->json);
    NODE_FOR_EACH (item, node) {
        Phrase index = {""};
        phrase_add(&index, "%d", item.index);
        if (strcmp(item.json->string, index.text) != 0)
            return false;
    }
    return true;
}

static bool read_post_effects(Loader *loader, const Node *list, PictureEffects *pictures) {
    if (!list->json || json_is_none(list->json))
        return true;
    if (!is_list(loader, list))
        return node_reject(loader, list, "a list of effects in [ ]", NULL);
    bool ok = true;
    NODE_FOR_EACH (item, list) {
        if (item.index == LIMIT_POST_EFFECTS)
            return node_fail(loader, &item, "over the limit of %d effects", LIMIT_POST_EFFECTS);
        const int material = loader->stopped ? -1 : read_picture(loader, &item, ROLE_POST_EFFECT);
        pictures->post_effects[pictures->post_effect_count++] = material;
        ok &= material >= 0;
    }
    return ok;
}

static bool read_overlay(Loader *loader, const Node *root, PictureEffects *pictures) {
    const Node camera = node_member(root, "camera"), overlay = node_member(&camera, "overlay");
    const Effect *effect = NULL;
    pictures->overlay = -1;
    return effect_read_camera(loader, &overlay, &effect) &&
           (!effect || (pictures->overlay = material_for(loader, effect, &(PartUse){0})) >= 0);
}

// It is shaded on other effects' triangles, so it can have no vertices or passes of its own.
static bool check_overlay(Loader *loader, const Material *material) {
    const Pipeline pipeline = material_pipeline(material, 0);
    if (pipeline.fragment && pipeline.varying_count == 0 &&
        pipeline.placement != VERTICES_IN_CLIP && !(pipeline.uses & USES_PLANE) &&
        effect_pipeline_count(material->type) == 1 &&
        !(shader_of(material->type) && shader_of(material->type)->unity))
        return true;
    return loader_fail(loader, "camera.overlay",
                       "%s cannot be laid over other effects; use sonar, ripple, a plain surface "
                       "or a GLSL surface shader",
                       material->type->name);
}

bool pictures_read(Loader *loader, const Node *root, const cJSON *post_effects,
                   PictureEffects *pictures) {
    const Node background = node_member(root, "background"), post = node_member(root, "post");
    const bool has_background = background.json && node_is_effect(loader, &background);
    *pictures = (PictureEffects){
        .background = has_background ? read_picture(loader, &background, ROLE_BACKGROUND) : -1};
    const bool ok =
        read_overlay(loader, root, pictures) && (!has_background || pictures->background >= 0);
    return read_post_effects(loader, &(Node){post_effects, &post, 0}, pictures) && ok;
}

static const Material *take_material(const Loader *loader, int index, const char *role,
                                     Digest *digest) {
    const Digest own = material_digest(loader, index);
    digest_add_text(digest, role);
    digest_add(digest, &own, sizeof own);
    return &loader->scene->materials[index];
}

// Files have alpha if what was last drawn over the whole picture may leave any. Unity's image
// effects are written for a screen, which ignores it, so they leave the scene as it was.
static void settle_alpha(Scene *scene, const Material *material, PipelineRole role) {
    if (role == ROLE_POST_EFFECT && shader_of(material->type) && shader_of(material->type)->unity)
        return;
    Pipeline pipeline = {.state.blend = role == ROLE_BACKGROUND ? BLEND_OPAQUE : BLEND_REPLACE};
    const PipelineTarget target = {.effect_data = material->type->data, .role = role};
    material->type->describe(material->settings, &target, &pipeline);
    scene->format.has_alpha = pipeline.state.blend != BLEND_OPAQUE;
}

bool pictures_finish(Loader *loader, const PictureEffects *pictures, Digest *digest) {
    Scene *scene = loader->scene;
    const Material **post_effects =
        loader_lasting(loader, pictures->post_effect_count, sizeof(const Material *));
    if (!post_effects)
        return false;
    if (pictures->background >= 0) {
        scene->background = take_material(loader, pictures->background, "background", digest);
        settle_alpha(scene, scene->background, ROLE_BACKGROUND);
    }
    if (pictures->overlay >= 0) {
        scene->overlay = take_material(loader, pictures->overlay, "overlay", digest);
        if (!check_overlay(loader, scene->overlay))
            return false;
    }
    for (int i = 0; i < pictures->post_effect_count; i++) {
        post_effects[i] = take_material(loader, pictures->post_effects[i], "post effect", digest);
        settle_alpha(scene, post_effects[i], ROLE_POST_EFFECT);
    }
    scene->post_effects = post_effects;
    scene->post_effect_count = pictures->post_effect_count;
    return true;
}
