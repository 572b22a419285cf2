// Draco has no C interface, so assimp decodes it. It is given a small GLB of our own making, with
// nothing but the compressed primitives. There every attribute other than the position poses as a
// set of colours, which assimp passes through as it is. A set of uvs holds each vertex's number,
// since newer versions reorder the vertices and morph targets refer to the original order.
#include "core/gltf/draco.h"

#include <stdarg.h>
#include <stdlib.h>

#include "core/assimp/child.h"
#include "core/gltf/accessor.h"
#include "core/gltf/buffer.h"

#define DRACO "KHR_draco_mesh_compression"

enum { MAX_ATTRIBUTES = 1 + AI_MAX_NUMBER_OF_COLOR_SETS, MAX_VERTICES = 1 << 24 };

typedef struct {
    ByteSpan packed;
    GltfItem *indices;
    int vertex_count, index_count, attribute_count;
    struct {
        GltfItem *accessor;
        int id;                   // Draco's
        Float4 *values;           // once decoded
    } attributes[MAX_ATTRIBUTES]; // the first is the position
    uint32_t *index_values;
} Compressed;

typedef struct {
    Gltf *gltf;
    LIST(Compressed) primitives;
    Bytes glb;
} Draco;

// ---- Finding the primitives

static void add_attribute(Gltf *gltf, const GltfItem *mesh, const cJSON *primitive,
                          const cJSON *ids, const char *name, Compressed *found) {
    if (found->attribute_count == MAX_ATTRIBUTES) {
        GLTF_TRY(gltf, fail_input(gltf->error, "a Draco mesh is over the limit of %d attributes",
                                  MAX_ATTRIBUTES));
        return;
    }
    found->attributes[found->attribute_count].accessor =
        gltf_required(gltf, mesh, gltf_member(primitive, "attributes"), name, GLTF_ACCESSORS);
    found->attributes[found->attribute_count++].id = gltf_integer(gltf, mesh, ids, name, 0);
}

static void add_primitive(Draco *draco, const GltfItem *mesh, const cJSON *primitive) {
    Gltf *gltf = draco->gltf;
    const cJSON *json = gltf_extension(primitive, DRACO), *ids = gltf_member(json, "attributes"),
                *id;
    if (!gltf_member(ids, "POSITION") || !gltf_member(primitive, "indices"))
        return;
    Compressed found = {0};
    found.packed =
        gltf_view_bytes(gltf, gltf_required(gltf, mesh, json, "bufferView", GLTF_BUFFER_VIEWS));
    found.indices = gltf_required(gltf, mesh, primitive, "indices", GLTF_ACCESSORS);
    add_attribute(gltf, mesh, primitive, ids, "POSITION", &found);
    cJSON_ArrayForEach (id, ids)
        if (id->string[0] != '_' && strcmp(id->string, "POSITION") != 0)
            add_attribute(gltf, mesh, primitive, ids, id->string, &found);
    if (!gltf_ok(gltf))
        return;
    const GltfItem *positions = found.attributes[0].accessor;
    found.vertex_count = gltf_integer(gltf, positions, positions->json, "count", 0);
    found.index_count = gltf_integer(gltf, found.indices, found.indices->json, "count", 0);
    if (found.vertex_count == 0 || found.vertex_count > MAX_VERTICES || found.index_count % 3)
        gltf_fail(gltf, mesh, "a Draco mesh must have 1 to %d vertices, and whole triangles",
                  MAX_VERTICES);
    gltf_charge(gltf, found.packed.size, 1);
    gltf_charge(gltf, found.vertex_count, found.attribute_count * sizeof(Float4));
    gltf_charge(gltf, found.index_count, sizeof(uint32_t));
    GLTF_TRY(gltf, list_append(&draco->primitives, found, gltf->error));
}

// ---- The GLB for assimp

__attribute__((format(printf, 2, 3))) static void write_text(Draco *draco, const char *format,
                                                             ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    GLTF_TRY(draco->gltf, bytes_append(&draco->glb, text, length, draco->gltf->error));
}

static void write_bytes(Draco *draco, const void *bytes, size_t size) {
    GLTF_TRY(draco->gltf, bytes_append(&draco->glb, bytes, size, draco->gltf->error));
}

// The last item of a list has a comma after it, which the closing bracket replaces.
static void close_list(Draco *draco, const char *closing) {
    draco->glb.count -= gltf_ok(draco->gltf);
    write_text(draco, "%s", closing);
}

// Its accessors are the indices, the vertices' numbers and then the attributes.
static void write_mesh(Draco *draco, const Compressed *primitive, size_t index,
                       int first_accessor) {
    write_text(draco,
               "{\"primitives\":[{\"indices\":%d,\"attributes\":{\"TEXCOORD_0\":%d,\"POSITION\":%d",
               first_accessor, first_accessor + 1, first_accessor + 2);
    for (int i = 1; i < primitive->attribute_count; i++)
        write_text(draco, ",\"COLOR_%d\":%d", i - 1, first_accessor + 2 + i);
    write_text(draco,
               "},\"extensions\":{\"" DRACO
               "\":{\"bufferView\":%zu,\"attributes\":{\"POSITION\":%d",
               1 + index, primitive->attributes[0].id);
    for (int i = 1; i < primitive->attribute_count; i++)
        write_text(draco, ",\"COLOR_%d\":%d", i - 1, primitive->attributes[i].id);
    write_text(draco, "}}}}]},");
}

static void write_accessors(Draco *draco, const Compressed *primitive) {
    // assimp 5.2 loses 32-bit indices, so they are asked for only where 16 bits will not do.
    write_text(draco, "{\"componentType\":%d,\"type\":\"SCALAR\",\"count\":%d},",
               primitive->vertex_count <= UINT16_MAX + 1 ? 5123 : 5125, primitive->index_count);
    write_text(draco, "{\"componentType\":5126,\"type\":\"VEC2\",\"count\":%d,\"bufferView\":0},",
               primitive->vertex_count);
    for (int i = 0; i < primitive->attribute_count; i++) {
        const cJSON *json = primitive->attributes[i].accessor->json;
        const int width = gltf_text_is(json, "type", "VEC2")   ? 2
                          : gltf_text_is(json, "type", "VEC3") ? 3
                                                               : 4;
        write_text(draco, "{\"componentType\":5126,\"type\":\"VEC%d\",\"count\":%d},", width,
                   primitive->vertex_count);
    }
}

// Returns the size of the binary chunk, which has the numbers and then the compressed data.
static size_t write_json(Draco *draco, int most_vertices) {
    const Compressed *primitives = draco->primitives.items;
    const size_t count = draco->primitives.count;
    write_text(draco,
               "{\"asset\":{\"version\":\"2.0\"},\"extensionsUsed\":[\"" DRACO "\"],"
               "\"extensionsRequired\":[\"" DRACO "\"],\"scene\":0,\"scenes\":[{\"nodes\":[");
    for (size_t i = 0; i < count; i++)
        write_text(draco, "%zu,", i);
    close_list(draco, "]}],\"nodes\":[");
    for (size_t i = 0; i < count; i++)
        write_text(draco, "{\"mesh\":%zu},", i);
    close_list(draco, "],\"meshes\":[");
    for (size_t i = 0, first = 0; i < count; first += 2 + primitives[i++].attribute_count)
        write_mesh(draco, &primitives[i], i, (int)first);
    close_list(draco, "],\"accessors\":[");
    for (size_t i = 0; i < count; i++)
        write_accessors(draco, &primitives[i]);
    size_t size = most_vertices * sizeof(Float2);
    close_list(draco, "],\"bufferViews\":[");
    write_text(draco, "{\"buffer\":0,\"byteLength\":%zu}", size);
    for (size_t i = 0; i < count; size += primitives[i++].packed.size)
        write_text(draco, ",{\"buffer\":0,\"byteOffset\":%zu,\"byteLength\":%zu}", size,
                   primitives[i].packed.size);
    write_text(draco, "],\"buffers\":[{\"byteLength\":%zu}]}", size);
    write_bytes(draco, "   ", -draco->glb.count % 4);
    return size;
}

static void write_glb(Draco *draco) {
    enum { GLTF_MAGIC = 0x46546c67, JSON_MAGIC = 0x4e4f534a, BIN_MAGIC = 0x4e4942 };
    int most_vertices = 0;
    for (size_t i = 0; i < draco->primitives.count; i++)
        most_vertices = int_max(most_vertices, draco->primitives.items[i].vertex_count);
    uint32_t header[] = {GLTF_MAGIC, 2, 0, 0, JSON_MAGIC};
    write_bytes(draco, header, sizeof header);
    const size_t binary_size = write_json(draco, most_vertices);
    header[3] = (uint32_t)(draco->glb.count - sizeof header);
    write_bytes(draco, (uint32_t[]){(uint32_t)binary_size, BIN_MAGIC}, 2 * sizeof(uint32_t));
    for (int i = 0; i < most_vertices; i++)
        write_bytes(draco, &(Float2){(float)i, 0}, sizeof(Float2));
    for (size_t i = 0; i < draco->primitives.count; i++)
        write_bytes(draco, draco->primitives.items[i].packed.bytes,
                    draco->primitives.items[i].packed.size);
    header[2] = (uint32_t)draco->glb.count;
    if (gltf_ok(draco->gltf))
        memcpy(draco->glb.items, header, sizeof header);
}

// ---- The results

static bool take_mesh(const struct aiMesh *mesh, Compressed *primitive, Arena *arena,
                      Error *error) {
    const struct aiVector3D *numbers = mesh->mTextureCoords[0];
    primitive->index_values = arena_new(arena, primitive->index_count, sizeof(uint32_t), error);
    if (!primitive->index_values)
        return false;
    bool sound = numbers && 3 * (size_t)mesh->mNumFaces == (size_t)primitive->index_count;
    for (int i = 0; sound && i < primitive->index_count; i++)
        primitive->index_values[i] = (uint32_t)numbers[mesh->mFaces[i / 3].mIndices[i % 3]].x;
    for (int i = 0; sound && i < primitive->attribute_count; i++) {
        Float4 *values = arena_new(arena, primitive->vertex_count, sizeof *values, error);
        if (!values)
            return false;
        sound = i == 0 || mesh->mColors[i - 1];
        for (unsigned k = 0; sound && k < mesh->mNumVertices; k++)
            memcpy(&values[(int)numbers[k].x],
                   i == 0 ? (const void *)&mesh->mVertices[k] : &mesh->mColors[i - 1][k],
                   i == 0 ? sizeof(Float3) : sizeof(Float4));
        primitive->attributes[i].values = values;
    }
    return sound || fail_input(error, "is damaged: its Draco data does not match its accessors");
}

static bool take_meshes(void *context, const struct aiScene *scene, Error *error) {
    Draco *draco = context;
    if (scene->mNumMeshes != draco->primitives.count)
        return fail_input(error, "is damaged: its Draco data cannot be decoded");
    for (unsigned i = 0; i < scene->mNumMeshes; i++)
        if (!take_mesh(scene->mMeshes[i], &draco->primitives.items[i], &draco->gltf->arena, error))
            return false;
    return true;
}

static bool transfer_values(Channel *channel, Arena *arena, void *pointer, size_t count,
                            size_t size) {
    return channel_transfer(channel, pointer, sizeof(void *)) &&
           channel_transfer_array(channel, arena, pointer, count, size);
}

static bool transfer_meshes(void *context, Channel *channel) {
    Draco *draco = context;
    Arena *arena = &draco->gltf->arena;
    bool ok = true;
    for (size_t i = 0; ok && i < draco->primitives.count; i++) {
        Compressed *primitive = &draco->primitives.items[i];
        ok = transfer_values(channel, arena, &primitive->index_values, primitive->index_count,
                             sizeof(uint32_t));
        for (int k = 0; ok && k < primitive->attribute_count; k++)
            ok = transfer_values(channel, arena, &primitive->attributes[k].values,
                                 primitive->vertex_count, sizeof(Float4));
    }
    return ok;
}

void gltf_decode_draco(Gltf *gltf) {
    Draco draco = {.gltf = gltf};
    for (int i = 0; gltf_ok(gltf) && i < gltf->lists[GLTF_MESHES].count; i++) {
        const GltfItem *mesh = &gltf->lists[GLTF_MESHES].items[i];
        const cJSON *primitive;
        cJSON_ArrayForEach (primitive, gltf_member(mesh->json, "primitives"))
            add_primitive(&draco, mesh, primitive);
    }
    if (draco.primitives.count > 0) {
        write_glb(&draco);
        const AssimpJob job = {"draco.glb", draco.glb.items,        draco.glb.count,
                               &draco,      .convert = take_meshes, .transfer = transfer_meshes};
        GLTF_TRY(gltf, assimp_run(&job, gltf->error));
    }
    for (size_t i = 0; gltf_ok(gltf) && i < draco.primitives.count; i++) {
        const Compressed *primitive = &draco.primitives.items[i];
        gltf_substitute_indices(gltf, primitive->indices, primitive->index_values,
                                primitive->index_count);
        for (int k = 0; k < primitive->attribute_count; k++)
            gltf_substitute_values(gltf, primitive->attributes[k].accessor,
                                   primitive->attributes[k].values, primitive->vertex_count);
    }
    free(draco.primitives.items);
    free(draco.glb.items);
}
