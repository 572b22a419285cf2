#include <stdio.h>

#include "core/gltf/accessor.h"
#include "core/gltf/items.h"

// The values of a primitive's mode. Those before these are points and lines, which are not drawn.
enum { MODE_TRIANGLES = 4, MODE_STRIP, MODE_FAN };

typedef struct {
    Gltf *gltf;
    const GltfItem *mesh;
    Primitive primitive;
} PrimitiveReader;

static const void *attribute(PrimitiveReader *reader, const cJSON *attributes, const char *name,
                             AccessorUse use) {
    Gltf *gltf = reader->gltf;
    const Elements elements = gltf_accessor(
        gltf, gltf_item(gltf, reader->mesh, gltf_member(attributes, name), GLTF_ACCESSORS), use);
    if (reader->primitive.vertex_count == 0)
        reader->primitive.vertex_count = elements.count;
    if (elements.data && elements.count != reader->primitive.vertex_count)
        gltf_fail(gltf, reader->mesh, "its %s and POSITION differ in count", name);
    return gltf_ok(gltf) ? elements.data : NULL;
}

static const void *attribute_set(PrimitiveReader *reader, const cJSON *attributes, const char *stem,
                                 int set, AccessorUse use) {
    char name[32];
    snprintf(name, sizeof name, "%s_%d", stem, set);
    return attribute(reader, attributes, name, use);
}

// Which of a strip's or fan's entries is corner k of triangle i.
static int entry_of(int mode, int i, int k) {
    if (mode == MODE_TRIANGLES)
        return 3 * i + k;
    if (mode == MODE_FAN)
        return k == 0 ? 0 : i + k;
    return i + (i % 2 && k < 2 ? 1 - k : k);
}

static void read_triangles(PrimitiveReader *reader, const cJSON *json, int mode) {
    Gltf *gltf = reader->gltf;
    Primitive *primitive = &reader->primitive;
    const Elements given = gltf_accessor(
        gltf, gltf_item(gltf, reader->mesh, gltf_member(json, "indices"), GLTF_ACCESSORS),
        USE_INDICES);
    const int32_t *entries = given.data;
    const int count = entries ? given.count : primitive->vertex_count;
    if (mode == MODE_TRIANGLES && count % 3)
        gltf_fail(gltf, reader->mesh, "its last triangle lacks a corner");
    primitive->triangle_count = mode == MODE_TRIANGLES ? count / 3 : int_max(count - 2, 0);
    // Primitives may share their indices, so checking them is charged too.
    if (!GLTF_TRY(gltf, check_triangle_count(primitive->triangle_count, gltf->error)) ||
        !gltf_charge(gltf, count, 1))
        return;
    int32_t largest = 0;
    for (int i = 0; entries && i < count; i++)
        largest = entries[i] > largest ? entries[i] : largest;
    if (largest >= primitive->vertex_count)
        gltf_fail(gltf, reader->mesh, "the vertex index %d is out of range", largest);
    primitive->indices = entries;
    if (entries && mode == MODE_TRIANGLES)
        return;
    int32_t *indices =
        gltf_allocate(gltf, &gltf->model->geometry, primitive->triangle_count, 3 * sizeof *indices);
    for (int i = 0; indices && i < 3 * primitive->triangle_count; i++)
        indices[i] = entries ? entries[entry_of(mode, i / 3, i % 3)] : entry_of(mode, i / 3, i % 3);
    primitive->indices = indices;
}

static void read_joints(PrimitiveReader *reader, const cJSON *attributes) {
    Primitive *primitive = &reader->primitive;
    for (int set = 0; set < MAX_JOINT_SETS; set++) {
        const Float4 *joints = attribute_set(reader, attributes, "JOINTS", set, USE_FOURS);
        const Float4 *weights = attribute_set(reader, attributes, "WEIGHTS", set, USE_FOURS);
        if (!joints || !weights || !gltf_charge(reader->gltf, primitive->vertex_count, 1))
            return;
        primitive->joints[set] = joints;
        primitive->weights[set] = weights;
        for (int i = 0; i < primitive->vertex_count; i++)
            for (int k = 0; k < 4; k++) {
                const float joint = weights[i].part[k] > 0 ? joints[i].part[k] : 0;
                if (joint < 0 || joint > UINT16_MAX)
                    gltf_fail(reader->gltf, reader->mesh, "the joint %g is out of range", joint);
                else
                    primitive->joint_count = int_max(primitive->joint_count, (int)joint + 1);
            }
    }
}

static void read_targets(PrimitiveReader *reader, const cJSON *targets) {
    Primitive *primitive = &reader->primitive;
    primitive->target_count = cJSON_GetArraySize(targets);
    if (primitive->target_count == 0 ||
        !gltf_charge(reader->gltf, primitive->target_count, primitive->vertex_count))
        return;
    MorphTarget *target = primitive->targets = gltf_allocate(
        reader->gltf, &reader->gltf->model->geometry, primitive->target_count, sizeof *target);
    for (const cJSON *json = targets->child; target && json; json = json->next, target++) {
        target->positions = attribute(reader, json, "POSITION", USE_POINTS);
        target->normals = attribute(reader, json, "NORMAL", USE_POINTS);
        target->tangents = attribute(reader, json, "TANGENT", USE_POINTS);
    }
}

// Only the attributes that its material can use are decoded.
static void read_surface(PrimitiveReader *reader, const cJSON *attributes) {
    Primitive *primitive = &reader->primitive;
    const ModelMaterial *material = &reader->gltf->model->materials.items[primitive->material];
    primitive->normals = attribute(reader, attributes, "NORMAL", USE_DIRECTIONS);
    primitive->colors = attribute(reader, attributes, "COLOR_0", USE_COLORS);
    if (material->maps[MAP_NORMAL].image != MODEL_NONE)
        primitive->tangents = attribute(reader, attributes, "TANGENT", USE_TANGENTS);
    for (int i = 0; i < 2 && material->source_uv_sets[i] != MODEL_NONE; i++) {
        const int set = material->source_uv_sets[i];
        primitive->uvs[set] = attribute_set(reader, attributes, "TEXCOORD", set, USE_UVS);
    }
}

// False if there is nothing to draw.
static bool read_primitive(PrimitiveReader *reader, const cJSON *json) {
    Gltf *gltf = reader->gltf;
    const cJSON *attributes = gltf_member(json, "attributes");
    const int mode = gltf_integer(gltf, reader->mesh, json, "mode", MODE_TRIANGLES);
    if (mode > MODE_FAN)
        return gltf_fail(gltf, reader->mesh, "the mode %d is unknown", mode);
    if (mode < MODE_TRIANGLES ||
        !(reader->primitive.positions = attribute(reader, attributes, "POSITION", USE_POINTS)))
        return false;
    reader->primitive.material = gltf_material(
        gltf, gltf_item(gltf, reader->mesh, gltf_member(json, "material"), GLTF_MATERIALS));
    if (!gltf_ok(gltf))
        return false;
    read_surface(reader, attributes);
    read_triangles(reader, json, mode);
    read_joints(reader, attributes);
    read_targets(reader, gltf_member(json, "targets"));
    return reader->primitive.triangle_count > 0;
}

int gltf_mesh(Gltf *gltf, GltfItem *item) {
    if (!item || item->index != MODEL_NONE)
        return item ? item->index : MODEL_NONE;
    Model *model = gltf->model;
    ModelMesh mesh = {.first_primitive = (int)model->primitives.count};
    const cJSON *json;
    cJSON_ArrayForEach (json, gltf_member(item->json, "primitives")) {
        PrimitiveReader reader = {gltf, item, {0}};
        mesh.target_count =
            int_max(mesh.target_count, cJSON_GetArraySize(gltf_member(json, "targets")));
        if (read_primitive(&reader, json) &&
            GLTF_TRY(gltf, list_append(&model->primitives, reader.primitive, gltf->error)))
            mesh.primitive_count++;
    }
    if (GLTF_TRY(gltf, list_append(&model->meshes, mesh, gltf->error)))
        item->index = (int)model->meshes.count - 1;
    return item->index;
}
