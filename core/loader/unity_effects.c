#include "core/loader/unity_effects.h"

#include <stdlib.h>
#include <strings.h>

#include "core/effects/registry.h"
#include "core/loader/read.h"
#include "core/os/file.h"
#include "core/unity/material_file.h"
#include "core/unity/unity.h"

// What an Effect keeps of the material that it came from.
typedef struct UnityMaterialUse {
    const char *path;
    size_t lost_count;
    LostTexture lost[];
} UnityMaterialUse;

// ---- Shaders

// The lights are read before any effect. An effect that is loaded alone has none.
static UnityScene describe_scene(const Loader *loader) {
    UnityScene scene = {.is_linear = loader->scene->color_space == COLOR_SPACE_LINEAR};
    const FrameStateKeys *keys = loader->store->frame_state;
    for (int i = 0; keys && i < keys->light_count; i++) {
        scene.lights[keys->lights[i].light.type]++;
        scene.has_shadows |= keys->lights[i].light.shadows;
    }
    return scene;
}

static const Effect *compile(Loader *loader, const Node *named_at, const UnityRequest *request) {
    Sources sources = {0};
    const Shader *shader = unity_shader_add(&loader->store->shaders, request,
                                            &loader->unity_projects, &sources, &loader->error);
    bool ok = shader || loader_raise(loader, NULL);
    ok &= loader_add_sources(loader, &sources);
    sources_free(&sources);
    return ok ? effect_create(loader, named_at, &shader->type, NULL) : NULL;
}

// The order of the keywords means nothing.
static const Effect *variant(Loader *loader, const Node *named_at, const char *path,
                             const Keywords *keywords) {
    Digest key = cache_file_key(keywords ? "variant" : "default variant", path);
    for (size_t i = 0; keywords && i < keywords->count; i++)
        key.low += cache_key("keyword", keywords->items[i], strlen(keywords->items[i])).low;
    bool is_new;
    const Effect **effect = loader_cached(loader, key, sizeof(const Effect *), &is_new);
    if (effect && is_new)
        *effect =
            compile(loader, named_at, &(UnityRequest){path, keywords, describe_scene(loader)});
    return effect ? *effect : NULL;
}

// ---- Materials

// A name without a slash leaves the paths within the tree as they are.
static cJSON *new_parameters(Loader *loader, const MaterialFile *file) {
    Origin *origin = loader_scratch(loader, 1, sizeof *origin);
    if (origin)
        *origin = (Origin){ORIGIN_EFFECT_FILE, path_file_name(file->path)};
    return origin ? document_adopt(loader, cJSON_CreateObject(), origin) : NULL;
}

static bool keep_lost(Loader *loader, const MaterialFile *file, Effect *effect) {
    UnityMaterialUse *use =
        loader_scratch(loader, 1, sizeof *use + file->lost.count * sizeof(LostTexture));
    if (!use)
        return false;
    *use = (UnityMaterialUse){file->path, file->lost.count};
    for (size_t i = 0; i < file->lost.count; i++)
        use->lost[i] = file->lost.items[i];
    effect->unity_material = use;
    return true;
}

static const Effect *on_shader(Loader *loader, const Node *named_at, MaterialFile *file) {
    const Effect *base = variant(loader, named_at, file->shader_path, &file->keywords);
    cJSON *json = base ? new_parameters(loader, file) : NULL;
    Effect *effect = json ? effect_create(loader, named_at, base->type, base) : NULL;
    if (!effect)
        return NULL;
    const Shader *shader = shader_of(base->type);
    if (!material_file_parameters(file, &shader->unity->lab, json)) {
        loader_raise(loader, NULL);
        return NULL;
    }
    const Node root = {.json = json}, uniforms = node_member(&root, "uniforms");
    return read_members(loader, &root, &shader->table.all, file->path, shader_own_keys,
                        effect->builder) &&
                   read_members(loader, &uniforms, &shader->table.uniforms, file->path, NULL,
                                effect->builder) &&
                   keep_lost(loader, file, effect)
               ? effect
               : NULL;
}

static const Effect *read_material(Loader *loader, const Node *named_at, MaterialFile *file) {
    cJSON *json = new_parameters(loader, file);
    bool is_plain;
    if (!json)
        return NULL;
    if (!material_file_open(file) ||
        !material_file_plain_parameters(file, describe_scene(loader).is_linear, json, &is_plain)) {
        loader_raise(loader, NULL);
        return NULL;
    }
    if (!is_plain)
        return on_shader(loader, named_at, file);
    Effect *effect =
        effect_create(loader, named_at, effect_named(NULL, file->built_in->effect), NULL);
    return effect && read_members(loader, &(Node){.json = json}, &effect->type->params, file->path,
                                  NULL, effect->builder)
               ? effect
               : NULL;
}

const Effect *unity_effect(Loader *loader, const Node *named_at, const char *path) {
    if (!path_has_extension(path, ".mat"))
        return variant(loader, named_at, path, NULL);
    Sources sources = {0};
    MaterialFile file = {path, &loader->unity_projects, &loader->scratch, &sources,
                         .error = &loader->error};
    const Effect *effect = read_material(loader, named_at, &file);
    const bool has_sources = loader_add_sources(loader, &sources);
    material_file_free(&file);
    sources_free(&sources);
    return has_sources ? effect : NULL;
}

// ---- Variants

static bool read_keywords(Loader *loader, const Node *list, const UnityShader *unity,
                          Keywords *keywords) {
    if (!cJSON_IsArray(list->json))
        return node_reject(loader, list, "a list of keywords in [ ]", NULL);
    NODE_FOR_EACH (word, list) {
        const char *text = cJSON_GetStringValue(word.json);
        const char *const *known = unity->keywords;
        while (text && *known && strcmp(*known, text) != 0)
            known++;
        const int alike = text && !*known ? param_find_word(unity->keywords, text) : -1;
        if (!text || (!*known && alike < 0)) {
            Phrase allowed = {"one of the shader's keywords ("};
            for (known = unity->keywords; *known; known++)
                phrase_add(&allowed, "%s%s", *known, known[1] ? ", " : "");
            phrase_add(&allowed, "%s)", *unity->keywords ? "" : "it has none");
            return node_reject(loader, &word, allowed.text, unity->keywords);
        }
        if (!keywords_set(keywords, *known ? *known : unity->keywords[alike], true, &loader->error))
            return loader_raise(loader, NULL);
    }
    return true;
}

// `*is_changed` is set if the object says anything about keywords.
static bool gather_keywords(Loader *loader, const Node *node, const UnityShader *unity,
                            Keywords *keywords, bool *is_changed) {
    const Node list = node_member(node, "keywords");
    const bool has_list = *is_changed = node_has(node, "keywords");
    bool ok = true;
    for (const char *const *word = unity->chosen; ok && *word; word++)
        ok = (has_list && **word != DISABLED_PASS) || list_append(keywords, *word, &loader->error);
    if (ok && has_list)
        return read_keywords(loader, &list, unity, keywords);
    for (const LabProperty *each = unity->lab.properties; ok && each; each = each->next) {
        const cJSON *value = each->drawer ? node_member(node, each->name).json : NULL;
        *is_changed |= cJSON_IsNumber(value);
        ok = !cJSON_IsNumber(value) || keywords_follow(keywords, each, cJSON_GetNumberValue(value),
                                                       &loader->scratch, &loader->error);
    }
    return ok || loader_raise(loader, NULL);
}

static size_t field_size(const Param *row) {
    return row->kind == PARAM_TEXTURE   ? sizeof(TextureUse)
           : row->kind == PARAM_SECTION ? row->section->struct_size
                                        : param_components(row) * sizeof(double);
}

static void copy_values(Effect *to, const Effect *from) {
    const ParamTable *table = &shader_of(from->type)->table.uniforms;
    builder_copy(to->builder, from->builder, sizeof(UnitySettings));
    PARAM_FOR_EACH (row, &shader_of(to->type)->table.uniforms) {
        const Param *twin = param_find(table, row->name);
        if (twin && twin->kind == row->kind && field_size(twin) == field_size(row))
            builder_copy(builder_at(to->builder, row->offset),
                         builder_at(from->builder, twin->offset), field_size(row));
    }
    to->depth = from->depth;
    to->unity_material = from->unity_material;
}

const Effect *unity_choose_variant(Loader *loader, const Node *node, const Effect *effect) {
    const UnityShader *unity = shader_of(effect->type)->unity;
    Keywords keywords = {0};
    bool is_changed;
    const Effect *chosen = !gather_keywords(loader, node, unity, &keywords, &is_changed) ? NULL
                           : is_changed ? variant(loader, node, unity->lab.path, &keywords)
                                        : effect;
    free(keywords.items);
    if (!chosen || chosen->type == effect->type)
        return chosen ? effect : NULL;
    Effect *copy = effect_create(loader, node, chosen->type, chosen);
    if (copy)
        copy_values(copy, effect);
    return copy;
}

// ---- Using one

static bool is_left_unset(const Effect *effect, const char *name, PipelineRole role) {
    const Shader *shader = shader_of(effect->type);
    const Uniform *uniform = stage_inputs_find(&shader->inputs, name);
    return uniform && !builder_at(effect->builder, uniform->offset).info->given &&
           unity_shader_uses(shader, effect->builder.fields, name) &&
           !(role == ROLE_POST_EFFECT && strcmp(name, "_MainTex") == 0);
}

static bool check_lost_textures(Loader *loader, const Node *node, const Effect *effect,
                                PipelineRole role) {
    const UnityMaterialUse *use = effect->unity_material;
    bool ok = true;
    for (size_t i = 0; use && i < use->lost_count; i++)
        if (is_left_unset(effect, use->lost[i].property, role))
            ok = node_fail(loader, node,
                           "%s: its texture %s cannot be used: %s; give another with --set "
                           "'%s.%s=FILE', or =white",
                           use->path, use->lost[i].property, use->lost[i].reason,
                           node_steps(loader, node).text, use->lost[i].property);
    return ok;
}

static bool note_script_uniforms(Loader *loader, const Effect *effect, PipelineRole role) {
    const Shader *shader = shader_of(effect->type);
    Phrase names = {""};
    for (size_t i = 0; i < shader->inputs.uniform_names.list.count; i++) {
        const Uniform *uniform = &shader->inputs.uniforms[i];
        if (!shaderlab_property(&shader->unity->lab, uniform->name) &&
            is_left_unset(effect, uniform->name, role))
            phrase_add(&names, "%s%s (%s)", *names.text ? ", " : "", uniform->name,
                       !uniform->variable               ? "grey"
                       : uniform->variable->columns > 1 ? "the identity"
                                                        : "zero");
    }
    return !*names.text ||
           loader_note(loader, "%s reads what a script would set, and the scene does not: %s",
                       effect->type->name, names.text);
}

bool unity_check_use(Loader *loader, const Node *node, const Effect *effect, PipelineRole role) {
    const Shader *shader = shader_of(effect->type);
    if (!unity_shader_check(shader, effect->builder.fields, role, &loader->error))
        return loader_raise(loader, NULL);
    const int passes = unity_chosen_passes(shader, effect->builder.fields);
    bool ok =
        check_lost_textures(loader, node, effect, role) &&
        note_script_uniforms(loader, effect, role) &&
        (role != ROLE_POST_EFFECT || passes == 1 ||
         loader_note(
             loader,
             "%s: its %d passes run in order, each on the result of the one before; where its "
             "script does otherwise, list it once for each \"pass\"",
             effect->type->name, passes));
    for (const char *const *note = shader->unity->notes; ok && *note; note++)
        ok = loader_note(loader, "%s", *note);
    return ok;
}
