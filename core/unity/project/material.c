#include "core/unity/project/material.h"

#include <ctype.h>
#include <stdlib.h>

#include "core/base/text.h"
#include "core/math/vector.h"
#include "core/os/file.h"
#include "core/unity/project/yaml.h"

typedef struct {
    UnityMaterial *material;
    const char *path;
    Arena *arena;
    Error *error;
} MatReader;

// ---- Values

static AssetReference read_reference(const cJSON *tree) {
    AssetReference asset = {.file_id = strtoll(yaml_text(tree, "fileID"), NULL, 10)};
    const char *guid = yaml_text(tree, "guid");
    for (int i = 0; i < GUID_LENGTH && isxdigit((unsigned char)guid[i]); i++)
        asset.guid[i] = (char)tolower(guid[i]);
    return asset;
}

static bool read_numbers(const cJSON *tree, MatValue *value) {
    static const char *const paths[][4] = {
        [MAT_VECTOR] = {"r", "g", "b", "a"},
        [MAT_TEXTURE] = {"m_Scale.x", "m_Scale.y", "m_Offset.x", "m_Offset.y"}};
    if (value->kind == MAT_NUMBER)
        return yaml_to_number(tree, value->value);
    for (int i = 0; i < 4; i++)
        if (!yaml_to_number(yaml_find(tree, paths[value->kind][i]), &value->value[i]))
            return false;
    return true;
}

// An entry is {first: {name: NAME}, second: VALUE} up to Unity 5.5, and {NAME: VALUE} after it.
static bool read_entry(MatReader *reader, const cJSON *entry, MatKind kind) {
    const cJSON *second = yaml_find(entry, "second");
    const cJSON *tree = second ? second : cJSON_IsObject(entry) ? entry->child : NULL;
    if (!tree)
        return fail_input(reader->error, "%s: a saved property has no name", reader->path);
    if (reader->material->values.count == MAT_MAX_ENTRIES)
        return fail_input(reader->error, "%s: over the limit of %d properties", reader->path,
                          MAT_MAX_ENTRIES);
    const char *name = !second                          ? tree->string
                       : yaml_find(entry, "first.name") ? yaml_text(entry, "first.name")
                                                        : yaml_text(entry, "first");
    MatValue value = {arena_format(reader->arena, reader->error, "%s", name), kind,
                      .texture = read_reference(yaml_find(tree, "m_Texture"))};
    if (!read_numbers(tree, &value))
        return fail_input(reader->error, "%s: the value of %.100s is not made of numbers",
                          reader->path, name);
    return value.name && list_append(&reader->material->values, value, reader->error);
}

// The entries are a list, or up to Unity 5.4 a mapping in which every key is "data".
static bool read_entries(MatReader *reader, const cJSON *saved, const char *key, MatKind kind) {
    const cJSON *entries = yaml_find(saved, key);
    for (const cJSON *entry = entries ? entries->child : NULL; entry; entry = entry->next)
        if (!read_entry(reader, entry, kind))
            return false;
    return true;
}

// They are a list, or one text with spaces between them.
static bool read_words(MatReader *reader, const cJSON *tree, MatWords *words) {
    for (const cJSON *item = tree ? tree->child : NULL; item; item = item->next)
        if (!read_words(reader, item, words))
            return false;
    const char *text = tree && cJSON_IsString(tree) ? tree->valuestring : "";
    for (int length; *(text += strspn(text, " ")); text += length) {
        length = (int)strcspn(text, " ");
        const char *word = arena_format(reader->arena, reader->error, "%.*s", length, text);
        if (words->count == MAT_MAX_ENTRIES)
            return fail_input(reader->error, "%s: over the limit of %d keywords", reader->path,
                              MAT_MAX_ENTRIES);
        if (!word || !list_append(words, word, reader->error))
            return false;
    }
    return true;
}

// A keyword that was invalid when the material was saved counts once its shader declares it.
static bool read_material(MatReader *reader, const cJSON *tree) {
    UnityMaterial *material = reader->material;
    const cJSON *saved = yaml_find(tree, "m_SavedProperties");
    if (!yaml_find(tree, "m_Shader") || !saved)
        return fail_input(reader->error, "%s: the material has no %s; is the file cut short?",
                          reader->path, saved ? "m_Shader" : "m_SavedProperties");
    material->shader = read_reference(yaml_find(tree, "m_Shader"));
    material->parent = read_reference(yaml_find(tree, "m_Parent"));
    material->queue = (int)scalar_clamp(yaml_number(tree, "m_CustomRenderQueue", -1), -1, 5000);
    return read_words(reader, yaml_find(tree, "m_ShaderKeywords"), &material->keywords) &&
           read_words(reader, yaml_find(tree, "m_ValidKeywords"), &material->keywords) &&
           read_words(reader, yaml_find(tree, "m_InvalidKeywords"), &material->keywords) &&
           read_words(reader, yaml_find(tree, "disabledShaderPasses"),
                      &material->disabled_passes) &&
           read_entries(reader, saved, "m_TexEnvs", MAT_TEXTURE) &&
           read_entries(reader, saved, "m_Ints", MAT_NUMBER) &&
           read_entries(reader, saved, "m_Floats", MAT_NUMBER) &&
           read_entries(reader, saved, "m_Colors", MAT_VECTOR);
}

// ---- Documents

static const char *next_line(const char *line) {
    line += strcspn(line, "\r\n");
    return line + (line[0] == '\r' && line[1] == '\n') + (line[0] != 0);
}

// YAML wants a tag's handle declared again for each document, and Unity does so only for the first.
// So the material's is parsed alone, without its heading.
bool unity_material_parse(UnityMaterial *material, const char *text, size_t size, const char *path,
                          Arena *arena, Error *error) {
    if (!check_not_lfs_pointer(text, size, error))
        return fail_within(error, "%s", path);
    if (strlen(text) < size)
        return fail_input(
            error,
            "%s: is a binary material, or not UTF-8; in Unity, set Project Settings > "
            "Editor > Asset Serialization to Force Text",
            path);
    const char *start = text + text_byte_order_mark_size(text, size);
    int line = 1;
    for (; *start && !text_starts_with(start, "Material:"); line++)
        start = next_line(start);
    if (!*start)
        return fail_input(error, "%s: holds no Unity material", path);
    const char *end = start;
    while (*end && !text_starts_with(end, "---"))
        end = next_line(end);
    cJSON *tree = yaml_parse(start, end - start, path, line, error);
    const bool ok = tree && read_material(&(MatReader){material, path, arena, error},
                                          yaml_find(tree, "Material"));
    cJSON_Delete(tree);
    return ok;
}

void unity_material_free(UnityMaterial *material) {
    free(material->keywords.items);
    free(material->disabled_passes.items);
    free(material->values.items);
}

const MatValue *unity_material_value(const UnityMaterial *material, const char *name,
                                     MatKind kind) {
    for (size_t i = 0; i < material->values.count; i++)
        if (material->values.items[i].kind == kind &&
            strcmp(material->values.items[i].name, name) == 0)
            return &material->values.items[i];
    return NULL;
}
