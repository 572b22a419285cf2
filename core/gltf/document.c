#include "core/gltf/document.h"

#include <dlfcn.h>
#include <endian.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/json/json.h"
#include "core/os/file.h"

// What a file may expand to: a base, and so much for each byte of it and of its buffers.
enum { BASE_MEMORY = 256 << 20, MEMORY_A_BYTE = 200 };

static const char *const list_names[GLTF_LIST_COUNT] = {
    "accessors", "animations", "buffers",  "bufferViews", "cameras", "images",   "materials",
    "meshes",    "nodes",      "samplers", "scenes",      "skins",   "textures",
};

bool gltf_fail(Gltf *gltf, const GltfItem *item, const char *format, ...) {
    if (gltf->failed)
        return false;
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    gltf->failed = true;
    return item ? fail_input(gltf->error, "is damaged: %s[%d]: %s", list_names[item->list],
                             item->number, cause)
                : fail_input(gltf->error, "is damaged: %s", cause);
}

bool gltf_charge(Gltf *gltf, size_t count, size_t size) {
    if (size > 0 && count > gltf->memory_left / size)
        return gltf_fail(gltf, NULL, "reading it takes far more memory than its size allows");
    gltf->memory_left -= count * size;
    return gltf_ok(gltf);
}

void *gltf_allocate(Gltf *gltf, Arena *arena, size_t count, size_t size) {
    void *block =
        gltf_charge(gltf, count, size) ? arena_new(arena, count, size, gltf->error) : NULL;
    gltf->failed |= !block;
    return block;
}

// ---- JSON

bool gltf_text_is(const cJSON *json, const char *key, const char *text) {
    const char *given = cJSON_GetStringValue(gltf_member(json, key));
    return given && strcmp(given, text) == 0;
}

const char *gltf_name(Gltf *gltf, const GltfItem *item) {
    const char *name = cJSON_GetStringValue(gltf_member(item->json, "name"));
    char *copy = name ? gltf_allocate(gltf, &gltf->model->arena, strlen(name) + 1, 1) : NULL;
    return copy ? memcpy(copy, name, strlen(name) + 1) : "";
}

static bool is_whole(const cJSON *number, double limit) {
    const double value = cJSON_GetNumberValue(number); // NaN unless it is a number
    return value >= 0 && value < limit && value == floor(value);
}

int gltf_integer(Gltf *gltf, const GltfItem *item, const cJSON *json, const char *key, int absent) {
    const cJSON *number = gltf_member(json, key);
    if (!number)
        return absent;
    if (is_whole(number, INT32_MAX))
        return (int)number->valuedouble;
    gltf_fail(gltf, item, "%s is not a whole number from 0 to %d", key, INT32_MAX - 1);
    return absent;
}

// Up to the largest float, as products of such numbers still fit a double.
static bool is_finite(const cJSON *number) {
    return fabs(cJSON_GetNumberValue(number)) <= 3.5e38;
}

double gltf_number(Gltf *gltf, const GltfItem *item, const cJSON *json, const char *key,
                   double absent) {
    const cJSON *number = gltf_member(json, key);
    if (number && !is_finite(number))
        gltf_fail(gltf, item, "%s is not a finite number", key);
    return is_finite(number) ? cJSON_GetNumberValue(number) : absent;
}

bool gltf_numbers(Gltf *gltf, const GltfItem *item, const cJSON *json, const char *key,
                  double *values, int count) {
    const cJSON *list = gltf_member(json, key), *number;
    if (!list)
        return false;
    bool sound = cJSON_IsArray(list) && cJSON_GetArraySize(list) == count;
    cJSON_ArrayForEach (number, list)
        sound &= is_finite(number);
    if (!sound)
        return gltf_fail(gltf, item, "%s is not %d numbers", key, count);
    cJSON_ArrayForEach (number, list)
        *values++ = number->valuedouble;
    return true;
}

GltfItem *gltf_item(Gltf *gltf, const GltfItem *item, const cJSON *number, GltfList list) {
    if (number && !cJSON_IsNumber(number))
        gltf_fail(gltf, item, "it refers to one of the %s by something that is no number",
                  list_names[list]);
    else if (number && !is_whole(number, gltf->lists[list].count))
        gltf_fail(gltf, item, "it refers to %s[%.10g], but the file has %d", list_names[list],
                  cJSON_GetNumberValue(number), gltf->lists[list].count);
    return number && gltf_ok(gltf) ? &gltf->lists[list].items[(int)number->valuedouble] : NULL;
}

GltfItem *gltf_required(Gltf *gltf, const GltfItem *item, const cJSON *json, const char *key,
                        GltfList list) {
    const cJSON *number = gltf_member(json, key);
    if (!number)
        gltf_fail(gltf, item, "%s is missing", key);
    return gltf_item(gltf, item, number, list);
}

// ---- The file

ByteSpan gltf_read_file(Gltf *gltf, const char *path) {
    if (!GLTF_TRY(gltf, list_append(&gltf->files, (Bytes){0}, gltf->error)))
        return (ByteSpan){0};
    Bytes *file = &gltf->files.items[gltf->files.count - 1];
    if (!GLTF_TRY(gltf,
                  sources_read(&gltf->model->sources, path, LIMIT_MESH_BYTES, file, gltf->error)))
        return (ByteSpan){0};
    gltf->memory_left += MEMORY_A_BYTE * file->count;
    return (ByteSpan){file->items, file->count};
}

static size_t read_word(const uint8_t *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return le32toh(word);
}

// A GLB file has a magic word, a version and a length, then chunks: a length, a type and the data.
// The first chunk is the JSON.
static bool split_glb(Gltf *gltf, ByteSpan file, ByteSpan *json) {
    enum { HEADER = 12, CHUNK_HEADER = 8 };
    const char *cut_off = "is cut off: it is shorter than its header says";
    if (file.size < HEADER + CHUNK_HEADER || read_word(file.bytes + 8) > file.size)
        return fail_input(gltf->error, "%s", cut_off);
    if (read_word(file.bytes + 4) != 2)
        return fail_input(gltf->error, "is not a glTF 2 file: its header has the version %zu",
                          read_word(file.bytes + 4));
    for (size_t at = HEADER; at + CHUNK_HEADER <= file.size && !gltf->binary_chunk.bytes;) {
        const ByteSpan chunk = {file.bytes + at + CHUNK_HEADER, read_word(file.bytes + at)};
        if (chunk.size > file.size - at - CHUNK_HEADER)
            return at >= read_word(file.bytes + 8) || fail_input(gltf->error, "%s", cut_off);
        if (at == HEADER)
            *json = chunk;
        else if (memcmp(chunk.bytes - 4, "BIN", 4) == 0)
            gltf->binary_chunk = chunk;
        at += CHUNK_HEADER + chunk.size;
    }
    return true;
}

static bool parse(Gltf *gltf, ByteSpan file) {
    Error *error = gltf->error;
    const char *text = (const char *)file.bytes;
    if (!check_not_lfs_pointer(file.bytes, file.size, error))
        return false;
    if (strncmp(text, "glTF", 4) == 0) {
        ByteSpan json = {0};
        // The copy ends at the NULs with which some writers pad the chunk.
        text = split_glb(gltf, file, &json) && json.bytes
                   ? arena_format(&gltf->arena, error, "%.*s", (int)json.size, json.bytes)
                   : NULL;
        if (!text)
            return false;
    }
    const char *start = text + text_byte_order_mark_size(text, strnlen(text, 3));
    if (start[strspn(start, " \t\r\n")] != '{')
        return fail_input(error, "is not a glTF file: it is neither GLB nor JSON in UTF-8");
    gltf->root =
        json_parse(text, strlen(text), "JSON", &(JsonRules){.ignored_key = "extras"}, error);
    if (!gltf->root)
        return error->kind == ERROR_INPUT && fail_within(error, "is damaged or cut off");
    const char *version =
        cJSON_GetStringValue(gltf_member(gltf_member(gltf->root, "asset"), "version"));
    return (version && version[0] == '2') ||
           fail_input(error, "is not a glTF 2 file: its asset.version is not \"2.0\"");
}

static void index_lists(Gltf *gltf) {
    for (GltfList list = 0; list < GLTF_LIST_COUNT; list++) {
        const cJSON *array = gltf_member(gltf->root, list_names[list]), *json;
        GltfItem *items =
            gltf_allocate(gltf, &gltf->arena, cJSON_GetArraySize(array), sizeof *items);
        if (!items)
            return;
        int count = 0;
        cJSON_ArrayForEach (json, array) {
            items[count] = (GltfItem){json, list, count, .index = MODEL_NONE};
            count++;
        }
        gltf->lists[list].items = items;
        gltf->lists[list].count = count;
    }
}

bool gltf_open(Gltf *gltf, Model *model, Error *error) {
    *gltf = (Gltf){model, error, .memory_left = BASE_MEMORY, .default_material = MODEL_NONE};
    const ByteSpan file = gltf_read_file(gltf, model->path);
    if (!gltf_ok(gltf))
        return false;
    if (GLTF_TRY(gltf, parse(gltf, file)))
        index_lists(gltf);
    return gltf_ok(gltf) || fail_within(error, "%s", model->path);
}

void gltf_close(Gltf *gltf) {
    cJSON_Delete(gltf->root);
    for (size_t i = 0; i < gltf->files.count; i++)
        free(gltf->files.items[i].items);
    free(gltf->files.items);
    if (gltf->meshopt)
        dlclose(gltf->meshopt);
    arena_free(&gltf->arena);
}
