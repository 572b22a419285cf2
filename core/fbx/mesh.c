// Meshes, with their blend shapes and skins.
#include <stdlib.h>

#include "core/fbx/convert.h"
#include "core/mesh/polygon.h"

_Static_assert(sizeof(struct aiVector3D) == sizeof(Float3), "assimp has single precision");

static void *allocate(Converter *converter, size_t count, size_t size) {
    return arena_new(&converter->model->geometry, count, size, converter->error);
}

// ---- One primitive

// Points and lines are left out.
static bool convert_faces(Converter *converter, const struct aiMesh *mesh, Primitive *primitive) {
    size_t total = 0, most_sides = 0;
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        total += face->mNumIndices >= 3 ? face->mNumIndices - 2 : 0;
        most_sides = face->mNumIndices > most_sides ? face->mNumIndices : most_sides;
    }
    int32_t *next = check_triangle_count(total, converter->error)
                        ? allocate(converter, total, 3 * sizeof *next)
                        : NULL;
    Vec3 *points = allocate(converter, most_sides, sizeof *points);
    PolygonTriangle *triangles = allocate(converter, most_sides, sizeof *triangles);
    if (!next || !points || !triangles)
        return false;
    primitive->indices = next;
    primitive->triangle_count = (int)total;
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        const int sides = (int)face->mNumIndices;
        for (int k = 0; k < sides; k++) {
            if (face->mIndices[k] >= mesh->mNumVertices)
                return fail_input(converter->error,
                                  "a face has a vertex index that is out of range");
            points[k] = ai_vector(mesh->mVertices[face->mIndices[k]]);
        }
        if (sides >= 3 && !polygon_triangulate(points, sides, triangles, converter->error))
            return false;
        for (int k = 0; k < 3 * (sides - 2); k++)
            *next++ = (int32_t)face->mIndices[triangles[k / 3].corner[k % 3]];
    }
    return true;
}

static bool convert_surface(Converter *converter, const struct aiMesh *mesh, Primitive *primitive) {
    const ModelMaterial *material = &converter->model->materials.items[primitive->material];
    for (int i = 0; i < 2 && material->source_uv_sets[i] != MODEL_NONE; i++) {
        const int set = material->source_uv_sets[i];
        const struct aiVector3D *given = mesh->mTextureCoords[set];
        Float2 *uvs = given ? allocate(converter, mesh->mNumVertices, sizeof *uvs) : NULL;
        if (given && !uvs)
            return false;
        for (unsigned k = 0; uvs && k < mesh->mNumVertices; k++)
            uvs[k] = (Float2){given[k].x, given[k].y};
        primitive->uvs[set] = uvs;
    }
    Float4 *colors = (Float4 *)mesh->mColors[0];
    for (size_t i = 0; colors && i < 4 * (size_t)mesh->mNumVertices; i++)
        colors[i / 4].part[i % 4] = (float)scalar_clamp(colors[i / 4].part[i % 4], 0, 1);
    primitive->colors = colors;
    return true;
}

// assimp gives each shape whole, so the offsets are worked back, in place.
static const Float3 *offsets_from(struct aiVector3D *shape, const struct aiVector3D *base,
                                  unsigned count) {
    for (unsigned i = 0; shape && base && i < count; i++) {
        const Vec3 offset = vec3_sub(ai_vector(shape[i]), ai_vector(base[i]));
        const bool sound = vec3_length(offset) <= LIMIT_NUMBER;
        shape[i] = sound ? (struct aiVector3D){(float)offset.x, (float)offset.y, (float)offset.z}
                         : (struct aiVector3D){0, 0, 0};
    }
    return base ? (const Float3 *)shape : NULL;
}

static bool convert_shapes(Converter *converter, const struct aiMesh *mesh, Primitive *primitive) {
    primitive->target_count = (int)mesh->mNumAnimMeshes;
    primitive->targets = allocate(converter, mesh->mNumAnimMeshes, sizeof(MorphTarget));
    for (unsigned i = 0; primitive->targets && i < mesh->mNumAnimMeshes; i++) {
        const struct aiAnimMesh *shape = mesh->mAnimMeshes[i];
        const unsigned count = mesh->mNumVertices;
        if (shape->mNumVertices == count)
            primitive->targets[i] =
                (MorphTarget){offsets_from(shape->mVertices, mesh->mVertices, count),
                              offsets_from(shape->mNormals, mesh->mNormals, count), NULL};
    }
    return primitive->targets != NULL;
}

// ---- Skins

// The joints of one node's primitives. assimp gives each primitive its own list of bones.
typedef struct {
    int node;
    Names names;
    LIST(int) joints;
    LIST(Affine) inverse_bind;
} SkinBuilder;

// The product of the geometric transforms between a real node and its helpers above.
static Affine geometric_transform(const struct aiNode *node) {
    Affine product = AFFINE_IDENTITY;
    for (const char *kind; (node = node->mParent) && (kind = fbx_helper_kind(node)) &&
                           strncmp(kind, "Geometric", 9) == 0 && !strstr(kind, "Inverse");) {
        const Affine step = ai_affine(&node->mTransformation);
        product = affine_compose(&step, &product);
    }
    return product;
}

// The node that assimp took for the parent: the real one, or the last of the helpers that undo its
// geometric transform.
static const struct aiNode *assimp_parent(const struct aiNode *node) {
    const char *kind;
    do
        node = node->mParent;
    while (node && (kind = fbx_helper_kind(node)) &&
           !(strncmp(kind, "Geometric", 9) == 0 && strstr(kind, "Inverse")));
    return node;
}

// Up to 5.3, assimp gives the cluster's Transform. Later versions give the inverse of its
// TransformLink times the mesh's global matrix, for which 5.4 mistakes the local matrix of the
// mesh's parent. If the two names could not be swapped, the mesh is taken to be where it was bound.
static Affine inverse_bind(const Converter *converter, const FbxNode *owner,
                           const struct aiBone *bone) {
    const Affine given = ai_affine(&bone->mOffsetMatrix),
                 geometric = geometric_transform(owner->source);
    if (converter->version < 504)
        return affine_compose(&given, &geometric);
    const struct aiNode *parent = assimp_parent(owner->source);
    const Affine factor = converter->version > 504    ? owner->global
                          : parent && parent->mParent ? ai_affine(&parent->mTransformation)
                                                      : AFFINE_IDENTITY;
    const Affine undo = affine_inverse(&factor), inverse = affine_compose(&given, &undo);
    const Affine transform = affine_inverse(&inverse);
    return converter->clusters_swapped ? affine_compose(&transform, &geometric)
                                       : affine_compose(&inverse, &owner->global);
}

// Gives MODEL_NONE for a bone that has no node.
static bool find_joint(Converter *converter, SkinBuilder *skin, const struct aiBone *bone,
                       int *joint) {
    const int node = fbx_find_node(converter, bone->mName.data);
    *joint = MODEL_NONE;
    if (node == MODEL_NONE)
        return true;
    return names_add(&skin->names, bone->mName.data, joint, converter->error) &&
           ((size_t)*joint < skin->joints.count ||
            (list_append(&skin->joints, node, converter->error) &&
             list_append(&skin->inverse_bind,
                         inverse_bind(converter, &converter->nodes.items[skin->node], bone),
                         converter->error)));
}

// A vertex keeps its heaviest influences. A set is added when some vertex has filled the others.
static bool add_influence(Converter *converter, Primitive *primitive, unsigned vertex, int joint,
                          float weight) {
    float *lightest = NULL, *its_joint = NULL;
    for (int i = 0; i < 4 * MAX_JOINT_SETS && !(lightest && *lightest == 0); i++) {
        if (!primitive->joints[i / 4]) {
            primitive->joints[i / 4] = allocate(converter, primitive->vertex_count, sizeof(Float4));
            primitive->weights[i / 4] =
                allocate(converter, primitive->vertex_count, sizeof(Float4));
            if (!primitive->joints[i / 4] || !primitive->weights[i / 4])
                return false;
        }
        float *own = (float *)&primitive->weights[i / 4][vertex].part[i % 4];
        if (!lightest || *own < *lightest) {
            lightest = own;
            its_joint = (float *)&primitive->joints[i / 4][vertex].part[i % 4];
        }
    }
    if (weight > *lightest) {
        *lightest = weight;
        *its_joint = (float)joint;
        primitive->joint_count = int_max(primitive->joint_count, joint + 1);
    }
    return true;
}

static bool convert_bones(Converter *converter, const struct aiMesh *mesh, SkinBuilder *skin,
                          Primitive *primitive) {
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        const struct aiBone *bone = mesh->mBones[i];
        int joint;
        if (!find_joint(converter, skin, bone, &joint))
            return false;
        for (unsigned k = 0; joint != MODEL_NONE && k < bone->mNumWeights; k++) {
            const struct aiVertexWeight entry = bone->mWeights[k];
            if (entry.mVertexId < mesh->mNumVertices && entry.mWeight > 0 &&
                entry.mWeight <= LIMIT_NUMBER &&
                !add_influence(converter, primitive, entry.mVertexId, joint, entry.mWeight))
                return false;
        }
    }
    return true;
}

// ---- Nodes' meshes

// `known` is all zeros until the mesh has been converted. Bones are numbered anew for each node.
static bool add_primitive(Converter *converter, const struct aiMesh *source, Primitive *known,
                          SkinBuilder *skin) {
    const bool is_new = !known->positions;
    if (is_new) {
        *known = (Primitive){(int)source->mMaterialIndex, (int)source->mNumVertices,
                             .positions = (const Float3 *)source->mVertices,
                             .normals = (const Float3 *)source->mNormals};
        if (source->mMaterialIndex >= converter->model->materials.count || !known->positions)
            return fail_input(converter->error,
                              "is damaged: a mesh has no vertices or no material");
        if (!convert_faces(converter, source, known) ||
            !convert_surface(converter, source, known) || !convert_shapes(converter, source, known))
            return false;
    }
    Primitive primitive = *known;
    return primitive.triangle_count == 0 ||
           (convert_bones(converter, source, skin, &primitive) &&
            primitive_weld(&primitive, &converter->model->geometry, converter->error) &&
            list_append(&converter->model->primitives, primitive, converter->error));
}

static bool add_mesh(Converter *converter, int index, Primitive *known) {
    Model *model = converter->model;
    const struct aiNode *source = converter->nodes.items[index].source;
    ModelMesh mesh = {.first_primitive = (int)model->primitives.count};
    SkinBuilder skin = {.node = index};
    for (unsigned i = 0; i < source->mNumMeshes; i++) {
        const struct aiMesh *part = converter->scene->mMeshes[source->mMeshes[i]];
        mesh.target_count = int_max(mesh.target_count, (int)part->mNumAnimMeshes);
        if (!add_primitive(converter, part, &known[source->mMeshes[i]], &skin))
            return false;
    }
    mesh.primitive_count = (int)model->primitives.count - mesh.first_primitive;
    ModelNode *node = &model->nodes.items[index];
    node->mesh = (int)model->meshes.count;
    node->skin = skin.joints.count ? (int)model->skins.count : MODEL_NONE;
    const ModelSkin joints = {(int)skin.joints.count, skin.joints.items, skin.inverse_bind.items};
    return list_append(&model->meshes, mesh, converter->error) &&
           (node->skin == MODEL_NONE || list_append(&model->skins, joints, converter->error));
}

// Instances of one geometry have the same list of assimp's meshes.
static bool has_same_meshes(const struct aiNode *a, const struct aiNode *b) {
    return a->mNumMeshes == b->mNumMeshes &&
           memcmp(a->mMeshes, b->mMeshes, a->mNumMeshes * sizeof *a->mMeshes) == 0;
}

bool fbx_convert_meshes(Converter *converter) {
    Model *model = converter->model;
    Primitive *known = allocate(converter, converter->scene->mNumMeshes, sizeof *known);
    int *first_users =
        allocate(converter, converter->scene->mNumMeshes, sizeof *first_users); // 0: none
    if (!known || !first_users)
        return false;
    for (int i = 1; i < (int)model->nodes.count; i++) {
        const struct aiNode *source = converter->nodes.items[i].source;
        if (source->mNumMeshes == 0)
            continue;
        ModelNode *node = &model->nodes.items[i];
        int *first = &first_users[source->mMeshes[0]];
        if (*first && has_same_meshes(source, converter->nodes.items[*first].source)) {
            node->mesh = model->nodes.items[*first].mesh;
            node->skin = model->nodes.items[*first].skin;
        } else if (!add_mesh(converter, *first = i, known)) {
            return false;
        }
        node->first_weight = (int)model->weights.count;
        node->weight_count = model->meshes.items[node->mesh].target_count;
        for (int k = 0; k < node->weight_count; k++)
            if (!list_append(&model->weights, 0, converter->error))
                return false;
    }
    return true;
}
