#include "core/model/gltf.h"

#include <ctype.h>
#include <endian.h>
#include <stdlib.h>

#define member cJSON_GetObjectItemCaseSensitive

static size_t read_length(const uint8_t *bytes) {
    uint32_t length;
    memcpy(&length, bytes, sizeof length);
    return le32toh(length);
}

// A GLB file starts with its magic, version and length, then the JSON chunk's length and type.
static bool find_json_chunk(const Bytes *file, const char **text, size_t *size, Error *error) {
    enum { FILE_LENGTH = 8, CHUNK_LENGTH = 12, CHUNK_DATA = 20 };
    if (file->count < CHUNK_DATA || read_length(file->items + FILE_LENGTH) > file->count ||
        read_length(file->items + CHUNK_LENGTH) > file->count - CHUNK_DATA)
        return fail_input(error, "is cut off: it is shorter than its header says");
    *text = (const char *)file->items + CHUNK_DATA;
    *size = read_length(file->items + CHUNK_LENGTH);
    return true;
}

static bool list_items(const cJSON *array, GltfItems *items, Error *error) {
    const cJSON *item;
    cJSON_ArrayForEach (item, array)
        if (!list_append(items, item, error))
            return false;
    return true;
}

static const cJSON *numbered(const GltfItems *items, const cJSON *number) {
    return cJSON_IsNumber(number) && (size_t)number->valueint < items->count
               ? items->items[number->valueint]
               : NULL;
}

// ---- What assimp would misread without a word

static bool check_extensions(const cJSON *root, Error *error) {
    const cJSON *name;
    cJSON_ArrayForEach (name, member(root, "extensionsUsed"))
        if (cJSON_IsString(name) && strcmp(name->valuestring, "EXT_mesh_gpu_instancing") == 0)
            return fail_input(error,
                              "uses %s, which cannot be read; export it without GPU instances",
                              name->valuestring);
    cJSON_ArrayForEach (name, member(root, "extensionsRequired"))
        if (cJSON_IsString(name) && strstr(name->valuestring, "_meshopt_compression"))
            return fail_input(error, "needs %s, which cannot be read; export it uncompressed",
                              name->valuestring);
    return true;
}

static bool check_node(const cJSON *node, Error *error) {
    static const struct {
        const char *key;
        int count;
    } lists[] = {{"matrix", 16}, {"translation", 3}, {"rotation", 4}, {"scale", 3}};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        const cJSON *list = member(node, lists[i].key);
        if (list && cJSON_GetArraySize(list) != lists[i].count)
            return fail_input(error, "is damaged: a node's %s is not %d numbers", lists[i].key,
                              lists[i].count);
    }
    return true;
}

static bool check_attributes(const Gltf *gltf, const cJSON *attributes, Error *error) {
    enum { FLOAT_COMPONENTS = 5126 };
    static const char *const keys[] = {"POSITION", "NORMAL", "TEXCOORD_0", "TEXCOORD_1"};
    const cJSON *positions = numbered(&gltf->accessors, member(attributes, keys[0]));
    for (size_t i = 0; positions && i < COUNT_OF(keys); i++) {
        const cJSON *accessor = numbered(&gltf->accessors, member(attributes, keys[i]));
        if (!accessor)
            continue;
        if (cJSON_GetNumberValue(member(accessor, "componentType")) != FLOAT_COMPONENTS)
            return fail_input(
                error,
                "stores %s as integers, which cannot be read; export it without quantisation",
                keys[i]);
        if (!cJSON_Compare(member(accessor, "count"), member(positions, "count"), true))
            return fail_input(error, "is damaged: its %s and POSITION differ in count", keys[i]);
    }
    return true;
}

static bool check_contents(const Gltf *gltf, const cJSON *root, Error *error) {
    if (!check_extensions(root, error))
        return false;
    for (size_t i = 0; i < gltf->nodes.count; i++)
        if (!check_node(gltf->nodes.items[i], error))
            return false;
    const cJSON *mesh, *primitive;
    cJSON_ArrayForEach (mesh, member(root, "meshes"))
        cJSON_ArrayForEach (primitive, member(mesh, "primitives"))
            if (!check_attributes(gltf, member(primitive, "attributes"), error))
                return false;
    return true;
}

// ---- The document and its nodes

bool gltf_parse(Gltf *gltf, const Bytes *file, Error *error) {
    const char *text = (const char *)file->items;
    size_t size = file->count;
    *gltf = (Gltf){.binary = strncmp(text, "glTF", 4) == 0};
    if (gltf->binary && !find_json_chunk(file, &text, &size, error))
        return false;
    if (text[strspn(text, " \t\r\n")] != '{')
        return fail_input(error, "is not a glTF file: it is neither GLB nor JSON in UTF-8");
    const cJSON *root = cJSON_ParseWithLength(text, size);
    if (!root)
        return fail_input(error, "is damaged or cut off: its JSON is not valid");
    const char *version = cJSON_GetStringValue(member(member(root, "asset"), "version"));
    if (!version || version[0] != '2')
        return fail_input(error, "is not a glTF 2 file: its asset.version is not \"2.0\"");
    const cJSON *scene = member(root, "scene");
    gltf->roots =
        member(cJSON_GetArrayItem(member(root, "scenes"), scene ? scene->valueint : 0), "nodes");
    return list_items(member(root, "nodes"), &gltf->nodes, error) &&
           list_items(member(root, "accessors"), &gltf->accessors, error) &&
           check_contents(gltf, root, error);
}

const cJSON *gltf_node(const Gltf *gltf, const cJSON *number) {
    return gltf ? numbered(&gltf->nodes, number) : NULL;
}

const cJSON *gltf_children(const cJSON *node) {
    return member(node, "children");
}

// Leaves `values` alone unless the member is a list of that many.
static bool read_numbers(const cJSON *node, const char *key, double *values, int count) {
    const cJSON *list = member(node, key), *item;
    if (cJSON_GetArraySize(list) != count)
        return false;
    cJSON_ArrayForEach (item, list)
        *values++ = cJSON_GetNumberValue(item);
    return true;
}

// By the unit quaternion with the vector part `axis` and the scalar part `w`.
static Vec3 rotate(Vec3 v, Vec3 axis, double w) {
    const Vec3 twice = vec3_scale(vec3_cross(axis, v), 2);
    return vec3_add(v, vec3_add(vec3_scale(twice, w), vec3_cross(axis, twice)));
}

Affine gltf_transform(const cJSON *node) {
    double m[16], t[3] = {0, 0, 0}, q[4] = {0, 0, 0, 1}, s[3] = {1, 1, 1};
    if (read_numbers(node, "matrix", m, 16))
        return (Affine){
            {m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
    read_numbers(node, "translation", t, 3);
    read_numbers(node, "rotation", q, 4);
    read_numbers(node, "scale", s, 3);
    const Vec3 axis = {q[0], q[1], q[2]};
    return (Affine){rotate((Vec3){s[0], 0, 0}, axis, q[3]),
                    rotate((Vec3){0, s[1], 0}, axis, q[3]),
                    rotate((Vec3){0, 0, s[2]}, axis, q[3]),
                    {t[0], t[1], t[2]}};
}

char *gltf_decode_uri(Arena *arena, const char *uri, Error *error) {
    char *name = arena_new(arena, strlen(uri) + 1, 1, error);
    for (char *end = name; name && *uri; uri++) {
        if (uri[0] == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2])) {
            *end++ = (char)strtol((char[]){uri[1], uri[2], 0}, NULL, 16);
            uri += 2;
        } else {
            *end++ = *uri;
        }
    }
    return name;
}
