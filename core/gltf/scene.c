// The nodes of the default scene, and what they carry.
#include <stdlib.h>

#include "core/gltf/accessor.h"
#include "core/gltf/items.h"
#include "core/math/exact_math.h"

// The children of a node that are still to be read.
typedef struct {
    const GltfItem *parent;
    const cJSON *next;
} Siblings;

typedef struct {
    Gltf *gltf;
    const GltfItem **parents; // for each of the file's nodes
    LIST(Siblings) stack;
} SceneReader;

static Affine affine_from_columns(const double m[16]) {
    return (Affine){
        {m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
}

// ---- One node

static void read_transform(Gltf *gltf, const GltfItem *item, ModelNode *node) {
    double m[16], t[3] = {0, 0, 0}, q[4] = {0, 0, 0, 1}, s[3] = {1, 1, 1};
    gltf_numbers(gltf, item, item->json, "translation", t, 3);
    gltf_numbers(gltf, item, item->json, "rotation", q, 4);
    gltf_numbers(gltf, item, item->json, "scale", s, 3);
    node->trs = (Trs){{t[0], t[1], t[2]}, {q[0], q[1], q[2], q[3]}, {s[0], s[1], s[2]}};
    node->has_matrix = gltf_numbers(gltf, item, item->json, "matrix", m, 16);
    if (node->has_matrix) {
        node->matrix = affine_from_columns(m);
        node->trs = trs_from_matrix(&node->matrix);
    }
}

// The node's own weights take the place of its mesh's. Any that are not given are 0.
static void read_weights(Gltf *gltf, const GltfItem *item, const GltfItem *mesh, ModelNode *node) {
    Model *model = gltf->model;
    const cJSON *own = gltf_member(item->json, "weights");
    const cJSON *list = own ? own : gltf_member(mesh->json, "weights");
    const cJSON *next = list ? list->child : NULL;
    node->first_weight = (int)model->weights.count;
    node->weight_count = model->meshes.items[node->mesh].target_count;
    gltf_charge(gltf, node->weight_count, 64); // so much, that the count stays within an int
    for (int i = 0; i < node->weight_count && gltf_ok(gltf); i++, next = next ? next->next : NULL) {
        const double weight = cJSON_IsNumber(next) ? scalar_clamp(cJSON_GetNumberValue(next),
                                                                  -LIMIT_NUMBER, LIMIT_NUMBER)
                                                   : 0;
        GLTF_TRY(gltf, list_append(&model->weights, weight, gltf->error));
    }
}

static void read_camera(Gltf *gltf, const GltfItem *item, int node) {
    const cJSON *box = gltf_member(item->json, "orthographic");
    const bool orthographic = gltf_text_is(item->json, "type", "orthographic");
    const cJSON *json = orthographic ? box : gltf_member(item->json, "perspective");
    const double turns = gltf_number(gltf, item, json, "yfov", 1) / TAU;
    const double half_angle = scalar_clamp(turns / 2, 1e-6, 0.2499);
    const ModelCamera camera = {
        .name = gltf_name(gltf, item),
        .node = node,
        .forward = {0, 0, -1},
        .up = {0, 1, 0},
        .orthographic = orthographic,
        .half_height = orthographic ? fabs(gltf_number(gltf, item, json, "ymag", 1))
                                    : exact_sin(half_angle) / exact_cos(half_angle),
        .near = gltf_number(gltf, item, json, "znear", 0.01),
        .far = gltf_number(gltf, item, json, "zfar", 0),
    };
    GLTF_TRY(gltf, list_append(&gltf->model->cameras, camera, gltf->error));
}

static bool add_node(Gltf *gltf, ModelNode node) {
    const int primitives =
        node.mesh == MODEL_NONE ? 0 : gltf->model->meshes.items[node.mesh].primitive_count;
    // Each primitive of each node may become a part.
    return gltf_charge(gltf, 1 + primitives, sizeof node) &&
           GLTF_TRY(gltf, list_append(&gltf->model->nodes, node, gltf->error));
}

// EXT_mesh_gpu_instancing. Each instance becomes a child, which takes over the mesh.
static void add_instances(Gltf *gltf, const GltfItem *item, const cJSON *attributes) {
    static const char *const keys[] = {"TRANSLATION", "ROTATION", "SCALE"};
    Elements parts[3];
    int count = 0;
    for (int k = 0; k < 3; k++) {
        parts[k] = gltf_accessor(
            gltf, gltf_item(gltf, item, gltf_member(attributes, keys[k]), GLTF_ACCESSORS),
            k == 1 ? USE_FOURS : USE_POINTS);
        if (parts[k].data && count > 0 && parts[k].count != count)
            gltf_fail(gltf, item, "the attributes of its instances differ in count");
        count = int_max(count, parts[k].count);
    }
    ModelNode *owner = &gltf->model->nodes.items[item->index];
    ModelNode copy = model_node_plain("", item->index);
    copy.mesh = owner->mesh;
    copy.first_weight = owner->first_weight;
    copy.instance = true;
    owner->mesh = count > 0 ? MODEL_NONE : owner->mesh;
    for (int i = 0; i < count && gltf_ok(gltf); i++) {
        if (parts[0].data)
            copy.trs.translation = float3_widen(((const Float3 *)parts[0].data)[i]);
        if (parts[1].data) {
            const float *q = ((const Float4 *)parts[1].data)[i].part;
            copy.trs.rotation = quaternion_unit((Quaternion){q[0], q[1], q[2], q[3]});
        }
        if (parts[2].data)
            copy.trs.scale = float3_widen(((const Float3 *)parts[2].data)[i]);
        add_node(gltf, copy);
    }
}

// A node that is not `in_scene` is there only to hold a joint.
static void read_node(Gltf *gltf, GltfItem *item, int parent, bool in_scene) {
    ModelNode node = model_node_plain(gltf_name(gltf, item), parent);
    read_transform(gltf, item, &node);
    node.hidden =
        cJSON_IsFalse(gltf_member(gltf_extension(item->json, "KHR_node_visibility"), "visible"));
    const cJSON *contents = in_scene ? item->json : NULL;
    GltfItem *mesh = gltf_item(gltf, item, gltf_member(contents, "mesh"), GLTF_MESHES);
    node.mesh = gltf_mesh(gltf, mesh);
    if (node.mesh != MODEL_NONE)
        read_weights(gltf, item, mesh, &node);
    if (!add_node(gltf, node))
        return;
    item->index = (int)gltf->model->nodes.count - 1;
    const GltfItem *camera = gltf_item(gltf, item, gltf_member(contents, "camera"), GLTF_CAMERAS);
    if (camera)
        read_camera(gltf, camera, item->index);
    if (node.mesh != MODEL_NONE)
        add_instances(
            gltf, item,
            gltf_member(gltf_extension(contents, "EXT_mesh_gpu_instancing"), "attributes"));
}

// ---- The tree

static void find_parents(SceneReader *reader) {
    Gltf *gltf = reader->gltf;
    const int count = gltf->lists[GLTF_NODES].count;
    reader->parents = gltf_allocate(gltf, &gltf->arena, count, sizeof(const GltfItem *));
    for (int i = 0; i < count && gltf_ok(gltf); i++) {
        const GltfItem *parent = &gltf->lists[GLTF_NODES].items[i];
        const cJSON *number;
        cJSON_ArrayForEach (number, gltf_member(parent->json, "children")) {
            const GltfItem *child = gltf_item(gltf, parent, number, GLTF_NODES);
            if (child)
                reader->parents[child->number] = parent;
        }
    }
}

static void push_children(SceneReader *reader, const GltfItem *parent) {
    const cJSON *children = gltf_member(parent->json, "children");
    GLTF_TRY(reader->gltf,
             list_append(&reader->stack, ((Siblings){parent, children ? children->child : NULL}),
                         reader->gltf->error));
}

// Without recursion, since a chain of nodes may be of any length.
static void read_tree(SceneReader *reader, GltfItem *root, bool in_scene) {
    Gltf *gltf = reader->gltf;
    if (!root || root->index != MODEL_NONE)
        return;
    read_node(gltf, root, MODEL_NONE, in_scene);
    push_children(reader, root);
    while (reader->stack.count > 0 && gltf_ok(gltf)) {
        Siblings *top = &reader->stack.items[reader->stack.count - 1];
        GltfItem *child = gltf_item(gltf, top->parent, top->next, GLTF_NODES);
        if (!child) {
            reader->stack.count--;
        } else if (child->index != MODEL_NONE) {
            gltf_fail(gltf, child, "it has two parents, or is its own ancestor");
        } else {
            top->next = top->next->next;
            read_node(gltf, child, top->parent->index, in_scene);
            push_children(reader, child);
        }
    }
}

// Some exporters leave a skeleton out of the scene.
static int find_joint(SceneReader *reader, GltfItem *joint) {
    Gltf *gltf = reader->gltf;
    if (joint && joint->index == MODEL_NONE) {
        int root = joint->number;
        for (int steps = 0; reader->parents[root] && steps < gltf->lists[GLTF_NODES].count; steps++)
            root = reader->parents[root]->number;
        read_tree(reader, &gltf->lists[GLTF_NODES].items[root], false);
        if (joint->index == MODEL_NONE)
            gltf_fail(gltf, joint, "it has two parents, or is its own ancestor");
    }
    return joint ? joint->index : MODEL_NONE;
}

// ---- Skins

static void read_skin(SceneReader *reader, GltfItem *item) {
    Gltf *gltf = reader->gltf;
    const cJSON *joints = gltf_member(item->json, "joints"), *number;
    ModelSkin skin = {.joint_count = cJSON_GetArraySize(joints)};
    skin.joints = gltf_allocate(gltf, &gltf->model->arena, skin.joint_count, sizeof *skin.joints);
    skin.inverse_bind = gltf_allocate(gltf, &gltf->model->arena, skin.joint_count, sizeof(Affine));
    const Elements matrices = gltf_accessor(
        gltf, gltf_item(gltf, item, gltf_member(item->json, "inverseBindMatrices"), GLTF_ACCESSORS),
        USE_MATRICES);
    if (matrices.data && matrices.count < skin.joint_count)
        gltf_fail(gltf, item, "it has fewer inverse bind matrices than joints");
    if (!gltf_ok(gltf))
        return;
    size_t index = 0;
    cJSON_ArrayForEach (number, joints) {
        double m[16];
        for (int k = 0; k < 16; k++)
            m[k] = matrices.data ? ((const float *)matrices.data)[16 * index + k] : k % 5 == 0;
        skin.inverse_bind[index] = affine_from_columns(m);
        skin.joints[index++] = find_joint(reader, gltf_item(gltf, item, number, GLTF_NODES));
    }
    if (GLTF_TRY(gltf, list_append(&gltf->model->skins, skin, gltf->error)))
        item->index = (int)gltf->model->skins.count - 1;
}

static void attach_skin(SceneReader *reader, const GltfItem *item) {
    Gltf *gltf = reader->gltf;
    Model *model = gltf->model;
    if (item->index == MODEL_NONE || model->nodes.items[item->index].mesh == MODEL_NONE)
        return;
    GltfItem *skin = gltf_item(gltf, item, gltf_member(item->json, "skin"), GLTF_SKINS);
    if (skin && skin->index == MODEL_NONE)
        read_skin(reader, skin);
    if (!skin || !gltf_ok(gltf))
        return;
    ModelNode *node = &model->nodes.items[item->index];
    const ModelMesh *mesh = &model->meshes.items[node->mesh];
    node->skin = skin->index;
    for (int i = 0; i < mesh->primitive_count; i++)
        if (model->primitives.items[mesh->first_primitive + i].joint_count >
            model->skins.items[node->skin].joint_count)
            gltf_fail(gltf, item, "its mesh uses more joints than its skin has");
}

void gltf_read_scene(Gltf *gltf) {
    SceneReader reader = {.gltf = gltf};
    find_parents(&reader);
    GltfItem *nodes = gltf->lists[GLTF_NODES].items;
    const GltfItem *scene = gltf_item(gltf, NULL, gltf_member(gltf->root, "scene"), GLTF_SCENES);
    if (!scene && gltf->lists[GLTF_SCENES].count > 0)
        scene = gltf->lists[GLTF_SCENES].items;
    const cJSON *number;
    cJSON_ArrayForEach (number, gltf_member(scene ? scene->json : NULL, "nodes"))
        read_tree(&reader, gltf_item(gltf, scene, number, GLTF_NODES), true);
    for (int i = 0; !scene && gltf_ok(gltf) && i < gltf->lists[GLTF_NODES].count; i++)
        if (!reader.parents[i])
            read_tree(&reader, &nodes[i], true);
    for (int i = 0; gltf_ok(gltf) && i < gltf->lists[GLTF_NODES].count; i++)
        attach_skin(&reader, &nodes[i]);
    free(reader.stack.items);
}
