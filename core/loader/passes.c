#include "core/loader/passes.h"

#define NAMES "\"color\", \"depth\", \"normal\", \"id\" or \"motion\""

static bool add_pass(Loader *loader, const Node *node, AovSet *set) {
    const char *name = cJSON_GetStringValue(node->json);
    const int aov = name ? param_find_word(aov_names, name) : -1;
    if (aov < 0)
        return node_reject(loader, node, NAMES, aov_names);
    *set |= 1U << aov;
    return true;
}

// Only normals have no value of their own for the background, so only they keep an alpha.
static void choose_data_format(Scene *scene, Aov aov) {
    ImageFormat *format = &scene->format;
    scene->alpha = ALPHA_STRAIGHT;
    format->content = aov == AOV_DEPTH ? IMAGE_GREY_DATA : IMAGE_DATA;
    if (aov == AOV_NORMAL)
        return;
    format->depth = aov == AOV_ID ? 8 : 16;
    format->has_alpha = false;
}

bool passes_read(Loader *loader, const Node *passes) {
    Scene *scene = loader->scene;
    scene->aovs = COLOR_ONLY;
    scene->motion_interval = 1 / ratio_value(scene->fps);
    AovSet set = 0;
    bool ok = true;
    if (cJSON_IsString(passes->json)) {
        ok = add_pass(loader, passes, &set);
    } else if (cJSON_IsArray(passes->json) && passes->json->child) {
        NODE_FOR_EACH (pass, passes)
            ok &= !loader->stopped && add_pass(loader, &pass, &set);
    } else {
        ok = node_reject(loader, passes, "a list of one or more of " NAMES, NULL);
    }
    if (!ok)
        return false;
    scene->aovs = set;
    if (set != COLOR_ONLY && aov_set_is_single(set))
        choose_data_format(scene, aov_set_first(set));
    return true;
}

void passes_digest(const Scene *scene, Digest *digest) {
    if (scene->aovs != COLOR_ONLY)
        digest_add_text(digest, aov_set_names(scene->aovs).text);
}
