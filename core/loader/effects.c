// Resolves names, files and `extends` into a builder of an effect's settings.
#include "core/loader/effects.h"

#include <string.h>

#include "core/base/limits.h"
#include "core/effects/registry.h"
#include "core/loader/library.h"
#include "core/params/spelling.h"

// A named effect or a file. It is read once, when it is first needed.
typedef struct {
    Node node;
    enum { UNREAD, READING, READ } state;
    const Effect *effect; // NULL if it has errors
} Definition;

// Suggesting one of the scene's own names looks at them all, so only the first errors do it.
enum { ERRORS_WITH_SUGGESTIONS = 10 };

static const char object_default[] = "lambert";

static Digest name_key(const char *name) {
    return cache_key("effect's name", name, strlen(name));
}

static const Effect *create(Loader *loader, const Node *node, const EffectType *type,
                            const Effect *base) {
    Effect *effect = loader_scratch(loader, 1, sizeof *effect);
    if (!effect || !(base ? builder_clone(loader, &type->params, base->builder, &effect->builder)
                          : builder_with_defaults(loader, &type->params, &effect->builder)))
        return NULL;
    effect->type = type;
    effect->depth = base ? base->depth + 1 : 0;
    effect->place = node ? node_keep_place(loader, node) : type->name;
    return effect->place ? effect : NULL;
}

static void reject_name(Loader *loader, const Node *node, const char *expected, bool with_names) {
    const char *word = cJSON_GetStringValue(node->json);
    Spelling spelling = {.word = word};
    Phrase allowed = {""};
    phrase_add(&allowed, "%s (", expected);
    for (int i = 0; i < effect_count(loader->source->effects); i++) {
        phrase_add(&allowed, "%s%s", effect_at(loader->source->effects, i)->name,
                   i + 1 < effect_count(loader->source->effects) ? ", " : ")");
        if (word)
            spelling_offer(&spelling, effect_at(loader->source->effects, i)->name);
    }
    if (word && with_names && loader->named_effects &&
        loader->error_count < ERRORS_WITH_SUGGESTIONS)
        NODE_FOR_EACH (named, loader->named_effects)
            spelling_offer(&spelling, named.json->string);
    node_reject(loader, node, allowed.text, (const char *[]){spelling.nearest, NULL});
}

static const Effect *resolve(Loader *loader, const Node *node, const EffectType *otherwise,
                             int depth);

static const Effect *read_definition(Loader *loader, Definition *definition, const Node *named_at,
                                     int depth) {
    if (definition->state == READING) {
        node_fail(loader, named_at, "\"%s\" extends itself, in a circle",
                  named_at->json->valuestring);
    } else if (definition->state == UNREAD && definition->node.json) {
        definition->state = READING;
        definition->effect = resolve(loader, &definition->node, NULL, depth);
        definition->state = READ;
    }
    return definition->effect;
}

static const Effect *resolve_file(Loader *loader, const Node *node, int depth) {
    const char *path = node_path(loader, node);
    if (!path)
        return NULL;
    bool is_new;
    Definition *file = loader_cached(loader, cache_file_key("effect", path), sizeof *file, &is_new);
    if (!file)
        return NULL;
    if (is_new)
        file->node.json = document_read_effect(loader, path, node);
    return read_definition(loader, file, node, depth);
}

static const Effect *plain_effect(Loader *loader, const Node *node, const EffectType *type) {
    bool is_new;
    const Effect **effect =
        loader_cached(loader, cache_address_key("type", type), sizeof(const Effect *), &is_new);
    if (effect && is_new)
        *effect = create(loader, node, type, NULL);
    return effect ? *effect : NULL;
}

// An effect file means the same in every scene, so it cannot see a scene's names.
static const Effect *resolve_string(Loader *loader, const Node *node, int depth) {
    const char *name = node->json->valuestring;
    const bool sees_names = node_origin(loader, node)->kind != ORIGIN_EFFECT_FILE;
    Definition *named = sees_names ? digest_map_get(&loader->cache, name_key(name)) : NULL;
    const EffectType *type = effect_named(loader->source->effects, name);
    if (named && !(type && named->state == READING))
        return read_definition(loader, named, node, depth);
    if (type)
        return plain_effect(loader, node, type);
    if (strpbrk(name, "./"))
        return resolve_file(loader, node, depth);
    reject_name(loader, node,
                sees_names ? "a name from \"effects\", an effect's file, or a type"
                           : "an effect's file or a type",
                sees_names);
    return NULL;
}

static const EffectType *choose_type(Loader *loader, const Node *node, const Effect *base,
                                     const EffectType *otherwise) {
    const Node written = node_member(node, "type");
    if (!written.json) {
        if (!base && !otherwise)
            node_fail(loader, node, "an effect needs a \"type\", or another that it \"extends\"%s",
                      is_patch(loader, node->json) ? "; the scene has no such effect to change"
                                                   : "");
        return base ? base->type : otherwise;
    }
    const char *name = cJSON_GetStringValue(written.json);
    const EffectType *type = name ? effect_named(loader->source->effects, name) : NULL;
    if (!type) {
        reject_name(loader, &written, "a type of effect", false);
    } else if (base && base->type != type) {
        node_fail(loader, &written, "%s cannot extend an effect whose type is %s", type->name,
                  base->type->name);
        return NULL;
    }
    return type;
}

// An effect's files are read even if it is never drawn, so that a scene stays valid when it is.
static const Effect *with_files_checked(Loader *loader, const Effect *effect) {
    if (!effect)
        return NULL;
    const ParamTable *table = &effect->type->params;
    for (ParamWalk walk = param_walk(table); param_next_leaf(&walk);) {
        const Param *row = walk.row;
        const FieldInfo *info = builder_at(effect->builder, walk.offset).info;
        if (row->kind == PARAM_TEXTURE && info->texture &&
            !library_check_texture(loader, info->texture))
            return NULL;
    }
    return effect;
}

static const Effect *fail_too_deep(Loader *loader, const Node *node) {
    node_fail(loader, node, "effects extend each other deeper than the limit of %d", LIMIT_NESTING);
    return NULL;
}

// `depth` counts the effects that are waiting for this one.
static const Effect *resolve(Loader *loader, const Node *node, const EffectType *otherwise,
                             int depth) {
    static const char *const own_keys[] = {"type", "extends", NULL};
    if (depth > 2 * (LIMIT_NESTING + 1)) // each step is a name and an object
        return fail_too_deep(loader, node);
    if (cJSON_IsString(node->json))
        return resolve_string(loader, node, depth + 1);
    if (!cJSON_IsObject(node->json)) {
        node_reject(loader, node, "an effect: an object with a \"type\", a name or a file", NULL);
        return NULL;
    }
    const Node extends = node_member(node, "extends");
    const Effect *base = NULL;
    if (extends.json && !(base = resolve(loader, &extends, NULL, depth + 1)))
        return NULL;
    if (base && base->depth >= LIMIT_NESTING)
        return fail_too_deep(loader, &extends);
    const EffectType *type = choose_type(loader, node, base, otherwise);
    const Effect *effect = type ? create(loader, node, type, base) : NULL;
    if (!effect || read_members(loader, node, &type->params, type->name, own_keys, effect->builder))
        return effect;
    with_files_checked(loader, effect);
    return NULL;
}

bool effects_read_named(Loader *loader, const Node *effects) {
    if (!cJSON_IsObject(effects->json))
        return node_reject(loader, effects, "an object of named effects", NULL);
    loader->named_effects = effects;
    NODE_FOR_EACH (named, effects) {
        bool is_new;
        if (json_is_comment(named.json))
            continue;
        Definition *definition =
            loader_cached(loader, name_key(named.json->string), sizeof *definition, &is_new);
        if (!definition)
            return false;
        definition->node = named;
    }
    bool ok = true;
    NODE_FOR_EACH (named, effects) {
        Definition *definition = digest_map_get(&loader->cache, name_key(named.json->string));
        if (definition && !loader->stopped)
            ok &=
                with_files_checked(loader, read_definition(loader, definition, &named, 1)) != NULL;
    }
    return ok;
}

static bool is_left_out(const Loader *loader, const Node *node) {
    const char *name = cJSON_GetStringValue(node->json);
    return !node->json ||
           (json_is_none(node->json) && !(name && digest_map_get(&loader->cache, name_key(name))));
}

bool effect_read_camera(Loader *loader, const Node *node, const Effect **effect) {
    *effect = NULL;
    if (is_left_out(loader, node))
        return true;
    *effect = with_files_checked(loader, resolve(loader, node, NULL, 0));
    return *effect != NULL;
}

const Effect *effect_read_object(Loader *loader, const Node *node) {
    const EffectType *otherwise = effect_named(loader->source->effects, object_default);
    if (is_left_out(loader, node))
        return plain_effect(loader, NULL, otherwise);
    const Effect *effect =
        resolve(loader, node, is_patch(loader, node->json) ? otherwise : NULL, 0);
    return with_files_checked(loader, effect);
}
