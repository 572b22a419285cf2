#include "core/model/parts.h"

#include <assert.h>
#include <stdlib.h>

#include "core/model/assemble.h"

typedef struct PartMesh {
    Mesh mesh;
    Deformer deformer;
    void *posed; // if set, `mesh` is a deformed_mesh in this memory
} PartMesh;

// A primitive's own mesh is made once for each way in which it is drawn.
enum { VARIANT_DEFORMED = 1, VARIANT_SKINNED = 2, VARIANT_MIRRORED = 4, VARIANT_COUNT = 8 };

typedef struct {
    bool hidden, moves;
    bool morphs; // a clip animates its weights
} NodeState;

// A placement that will be merged with the others of its material.
typedef struct {
    int material;
    size_t order;
    Placement placement;
} StillPlacement;

typedef struct {
    const Model *model;
    const PartOptions *options;
    ModelParts *parts;
    ModelPose saved;
    NodeState *nodes;
    PartMesh *(*variants)[VARIANT_COUNT]; // for each primitive
    int plain_materials[2];               // those that stand for the rest: one- and two-sided
    LIST(StillPlacement) still;
    Assembler assembler;
    Arena arena;
} PartsBuilder;

// ---- Joints

static bool is_skinned(const ModelNode *node, const Primitive *primitive) {
    return node->skin != MODEL_NONE && primitive->joint_count > 0;
}

// From a skinned mesh's space to the model's. The mesh's own node plays no part.
static Affine joint_transform(const ModelSkin *skin, const ModelPose *pose, int joint) {
    assert(joint < skin->joint_count);
    const Affine inverse_bind = affine_flip_x(&skin->inverse_bind[joint]);
    return affine_compose(&pose->nodes[skin->joints[joint]], &inverse_bind);
}

static float narrow(double value) {
    return (float)scalar_clamp(value, -1e18, 1e18);
}

static JointMatrix joint_matrix(const Affine *map) {
    const Vec3 columns[] = {map->x, map->y, map->z, map->origin};
    JointMatrix matrix;
    for (int i = 0; i < 4; i++) {
        matrix.column[i][0] = narrow(columns[i].x);
        matrix.column[i][1] = narrow(columns[i].y);
        matrix.column[i][2] = narrow(columns[i].z);
    }
    return matrix;
}

Deformation model_part_deformation(const Model *model, const ModelPart *part, const ModelPose *pose,
                                   void *memory) {
    assert(part->kind == PART_DEFORMED);
    const ModelNode *node = &model->nodes.items[part->node];
    JointMatrix *joints = memory;
    float *weights = (float *)(joints + part->deformer->joint_count);
    joints[0] = joint_matrix(&pose->nodes[part->node]);
    for (int i = 1; i < part->deformer->joint_count; i++) {
        const Affine map = joint_transform(&model->skins.items[node->skin], pose, i - 1);
        joints[i] = joint_matrix(&map);
    }
    for (int i = 0; i < part->deformer->target_count; i++)
        weights[i] = narrow(pose->weights[node->first_weight + i]);
    return (Deformation){joints, weights};
}

// ---- How a primitive is drawn

static void find_node_states(PartsBuilder *builder) {
    const Model *model = builder->model;
    const PartOptions *options = builder->options;
    for (int i = 0; i < options->clip_count; i++) {
        const ModelClip *clip = &model->clips.items[options->clips[i]];
        for (int k = 0; k < clip->channel_count; k++) {
            NodeState *state = &builder->nodes[clip->channels[k].node];
            *(clip->channels[k].path == CHANNEL_WEIGHTS ? &state->morphs : &state->moves) = true;
        }
    }
    for (size_t i = 0; i < model->nodes.count; i++) {
        const ModelNode *node = &model->nodes.items[i];
        const NodeState parent =
            node->parent == MODEL_NONE ? (NodeState){0} : builder->nodes[node->parent];
        NodeState *state = &builder->nodes[i];
        state->hidden = parent.hidden || node->hidden || (options->hidden && options->hidden[i]);
        state->moves |= parent.moves;
        state->morphs |= parent.morphs && node->instance;
    }
}

// Equal but for the rounding of a file's floats.
static bool nearly_equal(const Affine *a, const Affine *b) {
    const double size = vec3_length(a->x) + vec3_length(a->y) + vec3_length(a->z);
    return vec3_length(vec3_sub(a->x, b->x)) + vec3_length(vec3_sub(a->y, b->y)) +
               vec3_length(vec3_sub(a->z, b->z)) + vec3_length(vec3_sub(a->origin, b->origin)) <=
           1e-5 * size;
}

typedef struct {
    bool deformed; // in the saved pose or by a clip
    bool moves, mirrored;
} Treatment;

static Treatment choose_treatment(const PartsBuilder *builder, int index,
                                  const Primitive *primitive) {
    const ModelNode *node = &builder->model->nodes.items[index];
    const Affine *own = &builder->saved.nodes[index];
    const bool morphs = primitive->target_count > 0 && builder->nodes[index].morphs;
    Treatment treatment = {morphs, morphs || builder->nodes[index].moves, affine_mirrors(own)};
    for (int i = 0; i < primitive->target_count; i++)
        treatment.deformed |= builder->saved.weights[node->first_weight + i] != 0;
    if (!is_skinned(node, primitive))
        return treatment;
    const ModelSkin *skin = &builder->model->skins.items[node->skin];
    int mirrors = 0;
    for (int i = 0; i < primitive->joint_count; i++) {
        const Affine joint = joint_transform(skin, &builder->saved, i);
        treatment.moves |= builder->nodes[skin->joints[i]].moves;
        treatment.deformed |= !nearly_equal(own, &joint);
        mirrors += affine_mirrors(&joint);
    }
    treatment.deformed |= treatment.moves;
    treatment.mirrored = 2 * mirrors > primitive->joint_count;
    return treatment;
}

// ---- Parts

static PartMesh *add_mesh(PartsBuilder *builder, Error *error) {
    ModelParts *parts = builder->parts;
    PartMesh *made = list_reserve(&parts->meshes, parts->meshes.count + 1, error)
                         ? memory_new(1, sizeof *made, error)
                         : NULL;
    if (made)
        parts->meshes.items[parts->meshes.count++] = made;
    return made;
}

static const PartMesh *find_variant(PartsBuilder *builder, const Primitive *primitive,
                                    unsigned variant, Error *error) {
    const Model *model = builder->model;
    PartMesh **known = &builder->variants[primitive - model->primitives.items][variant];
    if (*known)
        return *known;
    const Placement placement = {primitive, &AFFINE_IDENTITY, variant & VARIANT_MIRRORED};
    PartMesh *made = add_mesh(builder, error);
    const bool ok = made &&
                    assemble_mesh(&builder->assembler, &model->materials.items[primitive->material],
                                  &placement, 1, &made->mesh, error) &&
                    (!(variant & VARIANT_DEFORMED) ||
                     assemble_deformer(&builder->assembler, primitive, variant & VARIANT_SKINNED,
                                       &made->mesh, &made->deformer, error));
    return *known = ok ? made : NULL;
}

static bool leaves_texture(const Mesh *mesh, const MaterialMap *map, int axis) {
    float *const *uv = map->uv_set ? mesh->uv2 : mesh->uv;
    for (int i = 0; i < mesh->vertex_count; i++) {
        const Vec3 at = affine_point(&map->transform, (Vec3){uv[0][i], uv[1][i], 0});
        if (fabs((axis ? at.y : at.x) - 0.5) > 0.501)
            return true;
    }
    return false;
}

static bool add_part(PartsBuilder *builder, ModelPart part, Box bounds, Error *error) {
    ModelParts *parts = builder->parts;
    for (int kind = 0; kind < MAP_COUNT; kind++) {
        const MaterialMap *map = &builder->model->materials.items[part.material].maps[kind];
        const bool v_matters = map->wrap[0] != map->wrap[1] && leaves_texture(part.mesh, map, 1);
        part.wrap[kind][0] = map->wrap[v_matters && !leaves_texture(part.mesh, map, 0)];
        part.wrap[kind][1] = map->wrap[v_matters];
    }
    parts->bounds = parts->list.count ? box_union(parts->bounds, bounds) : bounds;
    return list_append(&parts->list, part, error);
}

static bool add_rigid(PartsBuilder *builder, int node, const Primitive *primitive, bool moves,
                      Error *error) {
    const PartMesh *own = find_variant(builder, primitive, 0, error);
    const Affine *transform = &builder->saved.nodes[node];
    return own && add_part(builder,
                           (ModelPart){PART_RIGID, &own->mesh, primitive->material, .node = node,
                                       .moves = moves, .transform = *transform},
                           box_transformed(&own->mesh.bounds, transform), error);
}

static bool deform_to_saved_pose(PartsBuilder *builder, const ModelPart *part, PartMesh *result,
                                 Error *error) {
    void *inputs = memory_aligned(deformation_size(part->deformer), 1, error);
    result->posed = inputs ? memory_aligned(deformed_mesh_size(part->mesh), 1, error) : NULL;
    if (result->posed) {
        const Deformation deformation =
            model_part_deformation(builder->model, part, &builder->saved, inputs);
        Mesh *mesh = &result->mesh;
        *mesh = deformed_mesh(part->mesh, result->posed);
        for (int range = 0; range < deform_range_count(mesh); range++) {
            const Box bounds = mesh_deform(part->mesh, part->deformer, &deformation, range, mesh);
            mesh->bounds = range ? box_union(mesh->bounds, bounds) : bounds;
        }
    }
    free(inputs);
    return result->posed != NULL;
}

static bool add_deformed(PartsBuilder *builder, int node, const Primitive *primitive,
                         Treatment treatment, Error *error) {
    const bool skinned = is_skinned(&builder->model->nodes.items[node], primitive);
    const PartMesh *rest = find_variant(builder, primitive,
                                        VARIANT_DEFORMED | (skinned ? VARIANT_SKINNED : 0) |
                                            (treatment.mirrored ? VARIANT_MIRRORED : 0),
                                        error);
    PartMesh *saved = rest ? add_mesh(builder, error) : NULL;
    if (!saved)
        return false;
    ModelPart part = {PART_DEFORMED,
                      &rest->mesh,
                      primitive->material,
                      .node = node,
                      .moves = true,
                      .transform = AFFINE_IDENTITY,
                      .deformer = &rest->deformer};
    if (!deform_to_saved_pose(builder, &part, saved, error))
        return false;
    const Box bounds = saved->mesh.bounds;
    if (treatment.moves) { // only the bounds were wanted
        free(saved->posed);
        *saved = (PartMesh){0};
    } else {
        part = (ModelPart){PART_STILL, &saved->mesh, primitive->material, .node = MODEL_NONE,
                           .transform = AFFINE_IDENTITY};
    }
    return add_part(builder, part, bounds, error);
}

// Plain materials that look alike make one part, in which the triangles keep the file's order.
static int merged_material(PartsBuilder *builder, int index) {
    const ModelMaterial *materials = builder->model->materials.items, *own = &materials[index];
    const bool *separate = builder->options->separate;
    if (!material_is_plain(own) || (separate && separate[index]))
        return index;
    int *first = &builder->plain_materials[own->double_sided];
    *first = *first == MODEL_NONE ? index : *first;
    const ModelMaterial *other = &materials[*first];
    return own->metallic == other->metallic && own->roughness == other->roughness &&
                   !own->missing == !other->missing
               ? *first
               : index;
}

static bool add_primitive(PartsBuilder *builder, int node, const Primitive *primitive,
                          Error *error) {
    const Treatment treatment = choose_treatment(builder, node, primitive);
    if (treatment.deformed)
        return add_deformed(builder, node, primitive, treatment, error);
    if (treatment.moves || builder->model->nodes.items[node].instance)
        return add_rigid(builder, node, primitive, treatment.moves, error);
    const StillPlacement still = {merged_material(builder, primitive->material),
                                  builder->still.count,
                                  {primitive, &builder->saved.nodes[node], treatment.mirrored}};
    return list_append(&builder->still, still, error);
}

static int by_material(const void *left, const void *right) {
    const StillPlacement *a = left, *b = right;
    return a->material != b->material ? a->material - b->material
                                      : (a->order > b->order) - (a->order < b->order);
}

static bool merge_still(PartsBuilder *builder, Error *error) {
    const size_t count = builder->still.count;
    if (count == 0)
        return true;
    qsort(builder->still.items, count, sizeof(StillPlacement), by_material);
    Placement *placements = arena_new(&builder->arena, count, sizeof *placements, error);
    for (size_t first = 0, end = 0; placements && first < count; first = end) {
        const int material = builder->still.items[first].material;
        for (; end < count && builder->still.items[end].material == material; end++)
            placements[end] = builder->still.items[end].placement;
        PartMesh *merged = add_mesh(builder, error);
        if (!merged ||
            !assemble_mesh(&builder->assembler, &builder->model->materials.items[material],
                           placements + first, end - first, &merged->mesh, error) ||
            !add_part(builder,
                      (ModelPart){PART_STILL, &merged->mesh, material, .node = MODEL_NONE,
                                  .transform = AFFINE_IDENTITY},
                      merged->mesh.bounds, error))
            return false;
    }
    return placements != NULL;
}

// Nodes can multiply a small file, so the totals are checked before any mesh is made.
static bool count_primitive(PartsBuilder *builder, int node, const Primitive *primitive,
                            Error *error) {
    (void)node;
    builder->parts->triangle_count += primitive->triangle_count;
    return check_triangle_count(builder->parts->triangle_count, error);
}

static bool visit_primitives(PartsBuilder *builder, __typeof__(add_primitive) *visit,
                             Error *error) {
    const Model *model = builder->model;
    for (int i = 0; i < (int)model->nodes.count; i++) {
        if (model->nodes.items[i].mesh == MODEL_NONE || builder->nodes[i].hidden)
            continue;
        const ModelMesh *mesh = &model->meshes.items[model->nodes.items[i].mesh];
        for (int k = 0; k < mesh->primitive_count; k++)
            if (!visit(builder, i, &model->primitives.items[mesh->first_primitive + k], error))
                return false;
    }
    return true;
}

static bool build(PartsBuilder *builder, Error *error) {
    const Model *model = builder->model;
    void *pose = arena_new(&builder->arena, model_pose_size(model), 1, error);
    builder->nodes = arena_new(&builder->arena, model->nodes.count, sizeof(NodeState), error);
    builder->variants =
        arena_new(&builder->arena, model->primitives.count, sizeof *builder->variants, error);
    if (!pose || !builder->nodes || !builder->variants)
        return false;
    builder->saved = model_pose(model, (ClipBlend){0}, pose);
    find_node_states(builder);
    return visit_primitives(builder, count_primitive, error) &&
           visit_primitives(builder, add_primitive, error) && merge_still(builder, error);
}

bool model_parts_build(ModelParts *parts, const Model *model, const PartOptions *options,
                       Error *error) {
    assert(model->primitives.count > 0);
    *parts = (ModelParts){0};
    PartsBuilder builder = {model,
                            options,
                            parts,
                            .plain_materials = {MODEL_NONE, MODEL_NONE},
                            .assembler.tangents = options->tangents,
                            .assembler.all_tangents = options->all_tangents};
    const bool ok = build(&builder, error) || fail_within(error, "%s", model->path);
    free(builder.still.items);
    assembler_free(&builder.assembler);
    arena_free(&builder.arena);
    if (!ok)
        model_parts_free(parts);
    return ok;
}

void model_parts_free(ModelParts *parts) {
    for (size_t i = 0; i < parts->meshes.count; i++) {
        PartMesh *owned = parts->meshes.items[i];
        if (!owned->posed)
            mesh_free(&owned->mesh);
        free(owned->posed);
        deformer_free(&owned->deformer);
        free(owned);
    }
    free(parts->meshes.items);
    free(parts->list.items);
    *parts = (ModelParts){0};
}
