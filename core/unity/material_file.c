#include "core/unity/material_file.h"

#include <stdlib.h>
#include <unistd.h>

#include "core/base/limits.h"
#include "core/math/exact_math.h"
#include "core/math/vector.h"
#include "core/os/file.h"
#include "core/texture/image_file.h"
#include "core/unity/project/texture_import.h"

// ---- Opening it

static bool read_one(MaterialFile *file, const char *path, UnityMaterial *material) {
    Bytes text = {0};
    const bool ok = sources_read(file->sources, path, LIMIT_SHADER_BYTES, &text, file->error) &&
                    unity_material_parse(material, (const char *)text.items, text.count, path,
                                         file->arena, file->error);
    free(text.items);
    return ok;
}

static bool find_required(MaterialFile *file, const AssetReference *asset, const char *what,
                          const char **path) {
    if (!project_find_asset(file->projects, file->path, asset->guid, path, file->error))
        return false;
    const char *folder = *path ? "" : project_folder(file->path, file->arena, file->error);
    return *path ||
           (folder &&
            fail_input(file->error,
                       "%s: its %s has the GUID \"%s\", which no .meta file under %s/ has%s",
                       file->path, what, asset->guid, folder,
                       unity_material_value(&file->material, "_BaseColor", MAT_VECTOR)
                           ? "; it seems to be for URP or HDRP, which are not supported"
                           : ""));
}

// A material variant holds only what it changes.
static bool inherit(MaterialFile *file) {
    UnityMaterial *own = &file->material;
    for (int depth = 0; own->parent.file_id; depth++) {
        if (depth == LIMIT_NESTING)
            return fail_input(file->error, "%s: its parents are nested deeper than the limit of %d",
                              file->path, LIMIT_NESTING);
        const char *path;
        UnityMaterial parent = {0};
        const bool ok =
            find_required(file, &own->parent, "parent", &path) && read_one(file, path, &parent) &&
            list_extend(&own->values, parent.values.items, parent.values.count, file->error);
        own->parent = parent.parent;
        own->shader = parent.shader;
        own->queue = own->queue >= 0 ? own->queue : parent.queue;
        unity_material_free(&parent);
        if (!ok)
            return false;
    }
    return true;
}

static bool find_shader(MaterialFile *file) {
    const AssetReference *shader = &file->material.shader;
    if (!shader->file_id)
        return fail_input(file->error, "%s: the material has no shader", file->path);
    if (!asset_is_built_in(shader))
        return find_required(file, shader, "shader", &file->shader_path);
    if (!(file->built_in = built_in_shader(shader->file_id)))
        return fail_input(file->error,
                          "%s: its shader is Unity's own number %lld, which is not supported; "
                          "sonarfx-unity(7) lists those that are",
                          file->path, shader->file_id);
    file->shader_path = file->built_in->stand_in;
    return true;
}

// A material keeps the keywords of shaders that it had before. Only those of Unity's shaders whose
// state comes from the material have any of their own.
static bool choose_keywords(MaterialFile *file) {
    static const char *const lacking[] = {"_COLOROVERLAY_ON", "_COLORCOLOR_ON",
                                          "_COLORADDSUBDIFF_ON", "EFFECT_BUMP", "_FADING_ON"};
    const BuiltInShader *built_in = file->built_in;
    const MatWords *own = &file->material.keywords;
    const bool has_own = !built_in || (!built_in->state && !strstr(built_in->stand_in, "Legacy"));
    bool ok = true;
    for (size_t i = 0; ok && has_own && i < own->count; i++)
        ok = keywords_set(&file->keywords, own->items[i], true, file->error);
    for (size_t i = 0; ok && built_in && i < COUNT_OF(built_in->keywords) && built_in->keywords[i];
         i++)
        ok = keywords_set(&file->keywords, built_in->keywords[i], true, file->error);
    for (size_t i = 0; ok && built_in && i < COUNT_OF(lacking); i++)
        ok = !keywords_have(&file->keywords, lacking[i]) ||
             fail_input(file->error,
                        "%s: the keyword %s of Unity's particle shader is not supported",
                        file->path, lacking[i]);
    return ok;
}

static bool disable_passes(MaterialFile *file) {
    const MatWords *modes = &file->material.disabled_passes;
    for (size_t i = 0; i < modes->count; i++) {
        const char *word =
            arena_format(file->arena, file->error, "%c%s", DISABLED_PASS, modes->items[i]);
        if (!word || !keywords_set(&file->keywords, word, true, file->error))
            return false;
    }
    return true;
}

bool material_file_open(MaterialFile *file) {
    return read_one(file, file->path, &file->material) && inherit(file) && find_shader(file) &&
           choose_keywords(file) && disable_passes(file);
}

void material_file_free(MaterialFile *file) {
    unity_material_free(&file->material);
    free(file->keywords.items);
    free(file->lost.items);
}

// ---- Textures

static bool add_member(const MaterialFile *file, cJSON *object, const char *key, cJSON *value) {
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    if (value && cJSON_AddItemToObject(object, key, value))
        return true;
    cJSON_Delete(value);
    return fail_memory(file->error);
}

// Unity tells a cube map's layout by its shape.
static bool check_panorama(MaterialFile *file, const char *path) {
    Image image = {0};
    const bool ok = image_file_load(&image, path, true, file->sources, file->error) &&
                    (image.format.width == 2 * image.format.height ||
                     fail_input(file->error,
                                "%s is not twice as wide as high, and of a cube map's layouts only "
                                "a panorama is supported",
                                path));
    image_free(&image);
    return ok;
}

static bool add_picture(MaterialFile *file, const AssetReference *asset, bool is_cube,
                        cJSON *texture) {
    static const char *const assets[] = {".renderTexture", ".cubemap", ".asset", ".sbsar"};
    const char *path;
    if (asset_is_built_in(asset))
        return fail_input(file->error, "it is one of Unity's own pictures, number %lld",
                          asset->file_id);
    if (!project_find_asset(file->projects, file->path, asset->guid, &path, file->error))
        return false;
    if (!path)
        return fail_input(file->error, "no .meta file of the project has its GUID, %s",
                          asset->guid);
    for (size_t i = 0; i < COUNT_OF(assets); i++)
        if (path_has_extension(path, assets[i]))
            return fail_input(file->error, "%s is not supported, as it is no picture file", path);
    return (access(path, R_OK) == 0 || file_fail_to_read(path, file->error)) &&
           texture_import_read(texture, path, is_cube, file->sources, file->error) &&
           (!is_cube || check_panorama(file, path)) &&
           add_member(file, texture, "file", cJSON_CreateString(path));
}

// A texture that is lost is an error only if it is drawn, and the scene gives no other.
static bool add_texture(MaterialFile *file, const MatValue *value, const double *tiling,
                        bool is_cube, cJSON *parameters, const char *key) {
    cJSON *texture = cJSON_CreateObject();
    if (!add_member(file, parameters, key, texture))
        return false;
    if (value->texture.file_id && !add_picture(file, &value->texture, is_cube, texture)) {
        if (file->error->kind != ERROR_INPUT)
            return false;
        const Error cause = *file->error;
        const LostTexture lost = {value->name,
                                  arena_format(file->arena, file->error, "%s", cause.message)};
        if (!lost.reason || !list_append(&file->lost, lost, file->error) ||
            !add_member(file, parameters, key, texture = cJSON_CreateObject()))
            return false;
    }
    return add_member(file, texture, "tiling", cJSON_CreateDoubleArray(tiling, 2)) &&
           add_member(file, texture, "offset", cJSON_CreateDoubleArray(tiling + 2, 2));
}

// ---- Parameters

static cJSON *numbers_of(const MatValue *value) {
    return value->kind == MAT_NUMBER ? cJSON_CreateNumber(value->value[0])
                                     : cJSON_CreateDoubleArray(value->value, 4);
}

static bool add_property(MaterialFile *file, const LabProperty *property, cJSON *uniforms) {
    const MatKind kind = property->type == LAB_NUMBER   ? MAT_NUMBER
                         : property->type < LAB_TEXTURE ? MAT_VECTOR
                                                        : MAT_TEXTURE;
    const MatValue *value = unity_material_value(&file->material, property->name, kind);
    if (!value || property->type == LAB_OTHER_TEXTURE)
        return true;
    return kind == MAT_TEXTURE ? add_texture(file, value, value->value, property->type == LAB_CUBE,
                                             uniforms, property->name)
                               : add_member(file, uniforms, property->name, numbers_of(value));
}

static bool add_state(MaterialFile *file, const char *json, cJSON *uniforms) {
    cJSON *state = cJSON_Parse(json);
    bool ok = state || fail_memory(file->error);
    for (const cJSON *value = state ? state->child : NULL; ok && value; value = value->next)
        ok = add_member(file, uniforms, value->string, cJSON_CreateNumber(value->valuedouble));
    cJSON_Delete(state);
    return ok;
}

bool material_file_parameters(MaterialFile *file, const ShaderLab *lab, cJSON *parameters) {
    const BuiltInShader *built_in = file->built_in;
    const int queue = file->material.queue >= 0     ? file->material.queue
                      : built_in && built_in->queue ? built_in->queue
                                                    : -1;
    cJSON *uniforms = cJSON_CreateObject();
    bool ok = add_member(file, parameters, "uniforms", uniforms);
    file->lost.count = 0;
    for (const LabProperty *property = lab->properties; ok && property; property = property->next)
        ok = add_property(file, property, uniforms);
    return ok && (!built_in || !built_in->state || add_state(file, built_in->state, uniforms)) &&
           (queue < 0 || add_member(file, parameters, "queue", cJSON_CreateNumber(queue)));
}

static double standard_number(const PlainValue *plain, double value, bool is_linear) {
    if (strcmp(plain->parameter, "roughness") == 0)
        return 1 - scalar_clamp(value, 0, 1);
    if (strcmp(plain->parameter, "metallic") == 0)
        return is_linear ? srgb_decode(scalar_clamp(value, 0, 1)) : scalar_clamp(value, 0, 1);
    return value;
}

// Unity's Standard shader tiles all its maps as it does _MainTex.
bool material_file_plain_parameters(MaterialFile *file, bool is_linear, cJSON *parameters,
                                    bool *is_plain) {
    PlainValue values[MAX_PLAIN_VALUES];
    const int count = file->built_in ? built_in_plain_values(file->built_in, &file->material,
                                                             &file->keywords, values)
                                     : 0;
    const MatValue *main = unity_material_value(&file->material, "_MainTex", MAT_TEXTURE);
    bool ok = true;
    for (const PlainValue *plain = values; ok && plain < values + count; plain++) {
        const MatValue *value = unity_material_value(&file->material, plain->property, plain->kind);
        if (value && plain->kind == MAT_TEXTURE)
            ok = !value->texture.file_id || add_texture(file, value, (main ? main : value)->value,
                                                        false, parameters, plain->parameter);
        else if (value)
            ok = add_member(file, parameters, plain->parameter,
                            plain->kind == MAT_NUMBER ? cJSON_CreateNumber(standard_number(
                                                            plain, value->value[0], is_linear))
                                                      : numbers_of(value));
    }
    *is_plain = count > 0 && file->lost.count == 0;
    return ok;
}
