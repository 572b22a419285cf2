#include "core/loader/clips.h"

#include "core/loader/bindings.h"
#include "core/loader/fingerprint.h"
#include "core/loader/model_names.h"
#include "core/loader/read.h"

// A clip that has no weight when the scene starts, and so when it ends, closes at any speed.
static double clip_period(const void *settings, const Param *rate, int component,
                          const char **why_not) {
    (void)rate, (void)component;
    const ClipKeys *keys = settings;
    *why_not = "this clip does not repeat";
    return keys->weight == 0 || keys->duration == 0 ? INFINITY : keys->repeat ? keys->duration : 0;
}

// The node that names the clip: the value itself, its "clip", or what a patch displaced.
static Node clip_name(const Loader *loader, const Node *node, const ClipKeys *keys) {
    if (!cJSON_IsObject(node->json))
        return *node;
    const cJSON *base = node_has(node, "clip") ? NULL : patch_base(loader, node->json);
    return (Node){base ? base : keys->clip, node, 0};
}

static bool read_player(Loader *loader, const Node *node, const Model *model, ClipPlayer *player,
                        Digest *digest) {
    Builder builder;
    if (!builder_with_defaults(loader, &clip_keys, &builder) ||
        (cJSON_IsObject(node->json) &&
         !read_members(loader, node, &clip_keys, "an animation", NULL, builder)))
        return false;
    ClipKeys *keys = (ClipKeys *)builder.fields;
    const Node name = clip_name(loader, node, keys);
    player->clip = model_list_find(loader, &name, MODEL_LIST(model, clips, "clip"));
    const char *place = player->clip >= 0 ? node_keep_place(loader, node) : NULL;
    if (!place || !builder_add_rates(loader, &clip_keys, place, builder))
        return false;
    DIGEST_ADD_NUMBERS(digest, player->clip);
    builder_digest(loader, digest, &clip_keys, builder);
    keys->duration = model->clips.items[player->clip].duration;
    keys->clip = NULL;
    player->keys = *keys;
    return builder_animate(loader, builder, sizeof *keys, clip_period, &player->keys,
                           &player->animation);
}

bool clips_read(Loader *loader, const Node *animation, Playback *playback, Digest *digest) {
    const Model *model = playback->model;
    const char *name = cJSON_GetStringValue(animation->json);
    if (json_is_none(animation->json) &&
        !(name && model_list_search(MODEL_LIST(model, clips, "clip"), name) >= 0))
        return true;
    const bool is_list = cJSON_IsArray(animation->json);
    const int count = is_list ? cJSON_GetArraySize(animation->json) : 1;
    if (count > MAX_BLENDED_CLIPS)
        return node_fail(loader, animation, "over the limit of %d clips", MAX_BLENDED_CLIPS);
    ClipPlayer *players = loader_lasting(loader, count, sizeof *players);
    bool ok = players && (is_list || read_player(loader, animation, model, players, digest));
    if (players && is_list)
        NODE_FOR_EACH (item, animation)
            ok &=
                !loader->stopped && read_player(loader, &item, model, &players[item.index], digest);
    if (ok)
        *playback = (Playback){model, players, count};
    return ok;
}
