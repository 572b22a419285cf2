// Resolves names, files and `extends` into a builder of an effect's settings.
#include "core/loader/effects.h"

#include <string.h>

#include "core/base/limits.h"
#include "core/effects/registry.h"
#include "core/loader/library.h"
#include "core/loader/shader_checks.h"
#include "core/loader/shaders.h"
#include "core/loader/unity_effects.h"
#include "core/params/spelling.h"
#include "core/shader/shader_file.h"
#include "core/unity/unity_file.h"

// A named effect or a file. It is read once, when it is first needed.
typedef struct {
    Node node;
    bool is_shader;
    enum { UNREAD, READING, READ } state;
    const Effect *effect; // NULL if it has errors
} Definition;

// What an effect is read within.
typedef struct {
    int depth;               // how many effects are waiting for this one
    const char *common;      // the GLSL to put before a shader's file, or NULL
    const Effect *otherwise; // what an object without "type" or "extends" changes, or NULL
} Scope;

static const char object_default[] = "lambert";

static const Effect *resolve(Loader *loader, const Node *node, Scope scope);

// ---- Names and files

static Digest name_key(const char *name) {
    return cache_key("effect's name", name, strlen(name));
}

static void reject_name(Loader *loader, const Node *node, const char *expected, bool with_names) {
    const EffectRegistry *registry = loader->source->effects;
    const char *word = cJSON_GetStringValue(node->json);
    Spelling spelling = {.word = word};
    Phrase allowed = {""};
    phrase_add(&allowed, "%s (", expected);
    for (int i = 0; i < effect_count(registry); i++) {
        phrase_add(&allowed, "%s%s", effect_at(registry, i)->name,
                   i + 1 < effect_count(registry) ? ", " : ")");
        if (word)
            spelling_offer(&spelling, effect_at(registry, i)->name);
    }
    if (word && with_names && loader->named_effects &&
        loader->error_count < ERRORS_WITH_SUGGESTIONS)
        NODE_FOR_EACH (named, loader->named_effects)
            spelling_offer(&spelling, named.json->string);
    node_reject(loader, node, allowed.text, (const char *[]){spelling.nearest, NULL});
}

static const Effect *read_definition(Loader *loader, Definition *definition, const Node *named_at,
                                     int depth) {
    if (definition->state == READING) {
        node_fail(loader, named_at, "\"%s\" extends itself, in a circle",
                  named_at->json->valuestring);
    } else if (definition->state == UNREAD && definition->node.json) {
        definition->state = READING;
        definition->effect = resolve(loader, &definition->node, (Scope){.depth = depth});
        definition->state = READ;
    }
    return definition->effect;
}

static const Effect *resolve_file(Loader *loader, const Node *node, Scope scope, bool is_type) {
    const char *path = node_path(loader, node);
    bool is_new;
    Definition *file =
        path ? loader_cached(loader, cache_file_key("effect", path), sizeof *file, &is_new) : NULL;
    if (!file)
        return NULL;
    if (is_new && !(file->is_shader = unity_file_is_effect(path) || shader_file_is_shader(path)))
        file->node.json = document_read_effect(loader, path, node);
    if (file->is_shader)
        return shader_effect(loader, node, path, scope.common);
    if (is_type && file->node.json)
        node_fail(loader, node, "%s is no shader; an effect's file goes in \"extends\"", path);
    return is_type ? NULL : read_definition(loader, file, node, scope.depth);
}

static const Effect *plain_effect(Loader *loader, const Node *node, const EffectType *type) {
    bool is_new;
    const Effect **effect =
        loader_cached(loader, cache_address_key("type", type), sizeof(const Effect *), &is_new);
    if (effect && is_new)
        *effect = effect_create(loader, node, type, NULL);
    return effect ? *effect : NULL;
}

// An effect file means the same in every scene, so it cannot see a scene's names.
static const Effect *resolve_string(Loader *loader, const Node *node, Scope scope) {
    const char *name = node->json->valuestring;
    const bool sees_names = node_origin(loader, node)->kind != ORIGIN_EFFECT_FILE;
    Definition *named = sees_names ? digest_map_get(&loader->cache, name_key(name)) : NULL;
    const EffectType *type = effect_named(loader->source->effects, name);
    if (named && !(type && named->state == READING))
        return read_definition(loader, named, node, scope.depth);
    if (type)
        return plain_effect(loader, node, type);
    if (strpbrk(name, "./"))
        return resolve_file(loader, node, scope, false);
    reject_name(loader, node,
                sees_names ? "a name from \"effects\", an effect's file, or a type"
                           : "an effect's file or a type",
                sees_names);
    return NULL;
}

// The defaults of the type that "type" names.
static const Effect *resolve_type(Loader *loader, const Node *node, Scope scope) {
    const char *name = cJSON_GetStringValue(node->json);
    const EffectType *type = name ? effect_named(loader->source->effects, name) : NULL;
    if (type)
        return plain_effect(loader, node->parent, type);
    if (name && strpbrk(name, "./"))
        return resolve_file(loader, node, scope, true);
    reject_name(loader, node, "a shader's file or a type of effect", false);
    return NULL;
}

// ---- A shader's own keys

static bool is_unity(const EffectType *type) {
    return shader_of(type) && shader_of(type)->unity;
}

static bool read_buffer(Loader *loader, const Node *node, Scope scope, const Effect **buffer) {
    scope.otherwise = *buffer;
    *buffer = NULL;
    if (json_is_none(node->json))
        return true;
    const Effect *effect = *buffer = resolve(loader, node, scope);
    if (effect &&
        (!shader_of(effect->type) || is_unity(effect->type) || !effect->type->draws_pictures))
        return node_fail(loader, node, "%s cannot draw a buffer, as it has no mainImage or main",
                         effect->type->name);
    for (int i = 0; effect && i < MAX_BUFFERS; i++)
        if (effect->buffers[i])
            return node_fail(loader, node, "a buffer cannot have buffers of its own");
    return effect != NULL;
}

static bool read_buffers(Loader *loader, const Node *node, int depth, Effect *effect) {
    static const char *const letters[] = {"A", "B", "C", "D", NULL};
    if (!node->json || !cJSON_IsObject(node->json))
        return node_reject(loader, node, "an object with effects under \"A\" to \"D\"", NULL);
    const Scope scope = {.depth = depth, .common = effect->common};
    bool ok = true;
    NODE_FOR_EACH (buffer, node) {
        const int index = param_find_word(letters, buffer.json->string);
        if (loader->stopped || json_is_comment(buffer.json))
            continue;
        ok &= index >= 0 ? read_buffer(loader, &buffer, scope, &effect->buffers[index])
                         : node_fail(loader, &buffer, "the buffers are \"A\" to \"D\"");
    }
    return ok && !loader->stopped;
}

static bool is_same_file(const char *path, const char *other) {
    const Digest keys[] = {cache_file_key("", path), cache_file_key("", other)};
    return memcmp(&keys[0], &keys[1], sizeof(Digest)) == 0;
}

static bool read_shader_members(Loader *loader, const Node *node, Scope scope, Effect *effect) {
    const ShaderTable *table = &shader_of(effect->type)->table;
    const char *name = effect->type->name;
    const Node common = node_member(node, "common"), uniforms = node_member(node, "uniforms");
    const Node buffers = node_member(node, "buffers");
    if (is_unity(effect->type) && (common.json || buffers.json))
        return node_fail(loader, common.json ? &common : &buffers, "this is only for GLSL shaders");
    if (node_has(node, "common") && !(effect->common && is_same_file(effect->common, scope.common)))
        return node_fail(loader, &common, "must stand beside the name of the shader's file");
    bool ok = read_members(loader, node, &table->all, name, shader_own_keys, effect->builder);
    if (node_has(node, "uniforms"))
        ok &= read_members(loader, &uniforms, &table->uniforms, name, (const char *[]){NULL},
                           effect->builder);
    return (!node_has(node, "buffers") || read_buffers(loader, &buffers, scope.depth, effect)) &&
           ok;
}

// ---- Effects

// An effect's files are read even if it is never drawn, so that a scene stays valid when it is.
static const Effect *with_files_checked(Loader *loader, const Effect *effect) {
    if (!effect)
        return NULL;
    for (ParamWalk walk = param_walk(&effect->type->params); param_next_leaf(&walk);) {
        const FieldInfo *info = builder_at(effect->builder, walk.offset).info;
        if (walk.row->kind == PARAM_TEXTURE && info->texture &&
            !library_check_texture(loader, info->texture))
            return NULL;
    }
    return effect;
}

static const Effect *fail_too_deep(Loader *loader, const Node *node) {
    node_fail(loader, node, "effects extend each other deeper than the limit of %d", LIMIT_NESTING);
    return NULL;
}

// What an object's members are read over. `base` is what it extends, or NULL.
static const Effect *choose_start(Loader *loader, const Node *node, const Effect *base,
                                  Scope scope) {
    const Node written = node_member(node, "type");
    if (!written.json) {
        if (!base && !scope.otherwise)
            node_fail(loader, node, "an effect needs a \"type\", or another that it \"extends\"%s",
                      is_patch(loader, node->json) ? "; the scene has no such effect to change"
                                                   : "");
        return base ? base : scope.otherwise;
    }
    if (base && !scope.common)
        scope.common = base->common;
    const Effect *typed = resolve_type(loader, &written, scope);
    if (!typed || !base || base->type == typed->type)
        return typed && base ? base : typed;
    node_fail(loader, &written, "%s cannot extend an effect whose type is %s", typed->type->name,
              base->type->name);
    return NULL;
}

static const Effect *resolve_object(Loader *loader, const Node *node, Scope scope) {
    static const char *const own_keys[] = {"type", "extends", NULL};
    const Node extends = node_member(node, "extends"), common = node_member(node, "common");
    if (node_has(node, "common") && !(scope.common = node_path(loader, &common)))
        return NULL;
    const Effect *base = NULL;
    if (extends.json &&
        !(base = resolve(loader, &extends, (Scope){scope.depth, scope.common, NULL})))
        return NULL;
    if (base && base->depth >= LIMIT_NESTING)
        return fail_too_deep(loader, &extends);
    const Effect *start = choose_start(loader, node, base, scope);
    if (start && is_unity(start->type))
        start = unity_choose_variant(loader, node, start);
    Effect *effect = start ? effect_create(loader, node, start->type, start) : NULL;
    if (!effect)
        return NULL;
    effect->depth += base != NULL;
    const EffectType *type = effect->type;
    if (shader_of(type)
            ? read_shader_members(loader, node, scope, effect)
            : read_members(loader, node, &type->params, type->name, own_keys, effect->builder))
        return effect;
    with_files_checked(loader, effect);
    return NULL;
}

static const Effect *resolve(Loader *loader, const Node *node, Scope scope) {
    if (scope.depth++ > 2 * (LIMIT_NESTING + 1)) // each step is a name and an object
        return fail_too_deep(loader, node);
    if (cJSON_IsString(node->json))
        return resolve_string(loader, node, scope);
    if (cJSON_IsObject(node->json))
        return resolve_object(loader, node, scope);
    node_reject(loader, node, "an effect: an object with a \"type\", a name or a file", NULL);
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

// ---- Where they are used

static const Effect *read_for(Loader *loader, const Node *node, const Effect *otherwise,
                              PipelineRole role) {
    const Effect *effect =
        with_files_checked(loader, resolve(loader, node, (Scope){.otherwise = otherwise}));
    if (effect && role != ROLE_SURFACE && !effect->type->draws_pictures) {
        node_fail(loader, node, "%s draws surfaces, and so goes on an object or on the camera",
                  effect->type->name);
        return NULL;
    }
    return effect && shader_check_use(loader, node, effect, role) ? effect : NULL;
}

static bool is_left_out(const Loader *loader, const Node *node) {
    const char *name = cJSON_GetStringValue(node->json);
    return !node->json ||
           (json_is_none(node->json) && !(name && digest_map_get(&loader->cache, name_key(name))));
}

bool effect_read_camera(Loader *loader, const Node *node, const Effect **effect) {
    *effect = NULL;
    return is_left_out(loader, node) || (*effect = read_for(loader, node, NULL, ROLE_SURFACE));
}

const Effect *effect_read_object(Loader *loader, const Node *node) {
    const Effect *otherwise =
        plain_effect(loader, NULL, effect_named(loader->source->effects, object_default));
    if (!otherwise || is_left_out(loader, node))
        return otherwise;
    return read_for(loader, node, is_patch(loader, node->json) ? otherwise : NULL, ROLE_SURFACE);
}

const Effect *effect_read_picture(Loader *loader, const Node *node, PipelineRole role) {
    return read_for(loader, node, NULL, role);
}

const Effect *effect_read_alone(Loader *loader, const Node *node) {
    return with_files_checked(loader, resolve(loader, node, (Scope){0}));
}

const Effect *effect_read_material(Loader *loader, const Node *node, const Effect *of_object) {
    return read_for(loader, node, of_object, ROLE_SURFACE);
}
