// From assimp's scene to a draft. All arithmetic is done here, as assimp's differs between CPUs.
#include <stdlib.h>

#include "core/math/exact_math.h"
#include "core/model/import_assimp.h"

typedef struct {
    const struct aiScene *scene;
    const Gltf *gltf;
    ModelBuilder *draft;
    Blob *embedded;    // for each of the scene's textures, once it has been copied
    LIST(int) uv_sets; // for each surface, the one that its texture uses
    LIST(Corner) face;
    Arena arena;
} Converter;

// ---- Materials

// The data of a material's property, if it has at least `size` bytes. Properties of the diffuse
// texture have that `semantic`, and the material's own have none.
static const char *property(const struct aiMaterial *material, const char *key, unsigned semantic,
                            size_t size) {
    for (unsigned i = 0; i < material->mNumProperties; i++) {
        const struct aiMaterialProperty *found = material->mProperties[i];
        if (found->mSemantic == semantic && found->mIndex == 0 && found->mDataLength >= size &&
            strcmp(found->mKey.data, key) == 0)
            return found->mData;
    }
    return NULL;
}

static bool copy_property(const struct aiMaterial *material, const char *key, unsigned semantic,
                          void *value, size_t size) {
    const char *data = property(material, key, semantic, size);
    return data && memcpy(value, data, size);
}

// glTF's colours are linear, and FBX's are as their maker picked them.
static Color encode_color(const Converter *converter, struct aiColor4D color) {
    double rgb[3] = {color.r, color.g, color.b};
    for (int k = 0; k < 3; k++) {
        rgb[k] = scalar_clamp(rgb[k], 0, 1);
        rgb[k] = converter->gltf ? srgb_encode(rgb[k]) : rgb[k];
    }
    return (Color){rgb[0], rgb[1], rgb[2], scalar_clamp(color.a, 0, 1)};
}

// assimp restates KHR_texture_transform as a turn about the texture's centre with v upward, but
// not quite equivalently. Its offset is worked back, and the extension's own formula is applied.
static Affine gltf_uv_map(struct aiUVTransform given) {
    const double sine = exact_sin(-given.mRotation / TAU),
                 cosine = exact_cos(given.mRotation / TAU);
    const Vec2 scale = {given.mScaling.x, given.mScaling.y};
    const Vec3 offset = {given.mTranslation.x - scale.x / 2 * (sine - cosine + 1),
                         scale.y / 2 * (sine + cosine - 1) + 1 - scale.y - given.mTranslation.y, 0};
    const Affine flip = {.x.x = 1, .y.y = -1, .origin.y = 1};
    const Affine map = {.x = {cosine * scale.x, -sine * scale.x, 0},
                        .y = {sine * scale.y, cosine * scale.y, 0},
                        .origin = offset};
    const Affine flipped = affine_compose(&map, &flip);
    return affine_compose(&flip, &flipped);
}

// glTF refers to an embedded texture as "*" and its number, and FBX by the name it once had.
static int find_embedded(const struct aiScene *scene, const char *name) {
    const unsigned long number = name[0] == '*' ? strtoul(name + 1, NULL, 10) : scene->mNumTextures;
    for (unsigned i = 0; i < scene->mNumTextures; i++)
        if (i == number || strcmp(scene->mTextures[i]->mFilename.data, name) == 0)
            return scene->mTextures[i]->mHeight == 0 ? (int)i : -1;
    return -1;
}

static bool convert_texture(Converter *converter, const char *name, Surface *surface,
                            Error *error) {
    const int number = find_embedded(converter->scene, name);
    if (number >= 0) {
        const struct aiTexture *texture = converter->scene->mTextures[number];
        Blob *blob = &converter->embedded[number];
        if (!blob->size &&
            !builder_add_blob(converter->draft, texture->pcData, texture->mWidth, blob, error))
            return false;
        surface->embedded = *blob;
        name = arena_format(&converter->arena, error, "embedded texture %d.%.8s", number,
                            texture->achFormatHint);
    } else if (converter->gltf) {
        name = gltf_decode_uri(&converter->arena, name, error);
    }
    return name &&
           builder_add_blob(converter->draft, name, strlen(name), &surface->texture_name, error);
}

static void convert_sampler(const struct aiMaterial *material, Surface *surface) {
    enum { GLTF_NEAREST = 9728 };
    static const char *const keys[] = {_AI_MATKEY_MAPPINGMODE_U_BASE,
                                       _AI_MATKEY_MAPPINGMODE_V_BASE};
    for (int axis = 0; axis < 2; axis++) {
        int mode = aiTextureMapMode_Wrap;
        copy_property(material, keys[axis], aiTextureType_DIFFUSE, &mode, sizeof mode);
        surface->wrap[axis] = mode == aiTextureMapMode_Clamp    ? WRAP_CLAMP
                              : mode == aiTextureMapMode_Mirror ? WRAP_MIRROR
                                                                : WRAP_REPEAT;
    }
    int filter = 0;
    copy_property(material, "$tex.mappingfiltermag", aiTextureType_DIFFUSE, &filter, sizeof filter);
    surface->filter = filter == GLTF_NEAREST ? FILTER_NEAREST : FILTER_TRILINEAR;
}

static bool convert_material(Converter *converter, const struct aiMaterial *material,
                             Error *error) {
    const unsigned own = aiTextureType_NONE, diffuse = aiTextureType_DIFFUSE;
    Surface surface = surface_plain();
    // A string is stored as its 32-bit length, its characters and a NUL.
    const char *name = property(material, _AI_MATKEY_TEXTURE_BASE, diffuse, sizeof(uint32_t) + 2);
    if (name && !convert_texture(converter, name + sizeof(uint32_t), &surface, error))
        return false;

    struct aiColor4D color = {1, 1, 1, 1};
    const char *label = property(material, "?mat.name", own, sizeof(uint32_t) + 1);
    const bool made_up = label && strcmp(label + sizeof(uint32_t), AI_DEFAULT_MATERIAL_NAME) == 0;
    // In FBX a texture takes the place of the colour.
    if (converter->gltf || (!name && !made_up))
        copy_property(material, "$clr.diffuse", own, &color, 3 * sizeof color.r);
    copy_property(material, "$mat.opacity", own, &color.a, sizeof color.a);
    surface.color = encode_color(converter, color);

    struct aiUVTransform given;
    if (copy_property(material, _AI_MATKEY_UVTRANSFORM_BASE, diffuse, &given, sizeof given))
        surface.uv_map = converter->gltf
                             ? gltf_uv_map(given)
                             : (Affine){.x.x = given.mScaling.x,
                                        .y.y = given.mScaling.y,
                                        .origin = {given.mTranslation.x, given.mTranslation.y, 0}};
    convert_sampler(material, &surface);
    int uv_set = 0;
    copy_property(material, _AI_MATKEY_UVWSRC_BASE, diffuse, &uv_set, sizeof uv_set);
    return list_append(&converter->draft->surfaces, surface, error) &&
           list_append(&converter->uv_sets,
                       (unsigned)uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS ? uv_set : 0, error);
}

// ---- Geometry

static Vec3 widen(struct aiVector3D v) {
    return (Vec3){v.x, v.y, v.z};
}

static bool convert_vertices(Converter *converter, const struct aiMesh *mesh,
                             const struct aiVector3D *uvs, const Affine *transform, Error *error) {
    Soup *soup = &converter->draft->soup;
    const Affine for_normals = affine_for_normals(transform);
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        const Vec3 position = affine_point(transform, widen(mesh->mVertices[i]));
        const Float2 uv = uvs ? (Float2){uvs[i].x, uvs[i].y} : (Float2){0, 0};
        const Vec3 normal = mesh->mNormals
                                ? affine_direction(&for_normals, widen(mesh->mNormals[i]))
                                : (Vec3){0, 0, 0};
        if (mesh->mColors[0]) {
            const Color c = encode_color(converter, mesh->mColors[0][i]);
            if (!soup_add_color(soup, soup->positions.count, (VertexColor){{c.r, c.g, c.b, c.a}},
                                error))
                return false;
        }
        if (!soup_check_coordinates((double[]){position.x, position.y, position.z, uv.x, uv.y}, 5,
                                    error) ||
            !list_append(&soup->positions, float3_narrow(position), error) ||
            !list_append(&soup->uvs, uv, error) ||
            !list_append(&soup->normals, float3_narrow(vec3_unit(normal)), error))
            return false;
    }
    return true;
}

// Both formats mean flat faces where they give no normals. Points and lines are left out.
static bool convert_mesh(Converter *converter, const struct aiMesh *mesh, const Affine *transform,
                         Error *error) {
    Soup *soup = &converter->draft->soup;
    const int32_t first = (int32_t)soup->positions.count;
    const Run run = {(int)soup->triangles.count, (int)mesh->mMaterialIndex, SMOOTHING_OFF};
    const struct aiVector3D *uvs = mesh->mTextureCoords[converter->uv_sets.items[run.surface]];
    if (!list_append(&soup->runs, run, error) ||
        !convert_vertices(converter, mesh, uvs, transform, error))
        return false;
    const bool mirrored = affine_mirrors(transform);
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        const unsigned count = face->mNumIndices;
        if (!list_reserve(&converter->face, count, error))
            return false;
        for (unsigned k = 0; k < count; k++) {
            const int32_t vertex =
                first + (int32_t)face->mIndices[mirrored ? (count - k) % count : k];
            converter->face.items[k] = (Corner){{vertex, vertex, vertex}};
        }
        if (count >= 3 && !soup_add_face(soup, converter->face.items, (int)count, error))
            return false;
    }
    return true;
}

static Affine assimp_transform(const struct aiMatrix4x4 *m) {
    return (Affine){
        {m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}, {m->a4, m->b4, m->c4}};
}

// assimp keeps a glTF file's tree as it is, so `json`, the same node in the file, walks beside it.
// `numbers` lists the children in the file.
static bool convert_node(Converter *converter, const struct aiNode *node, const cJSON *json,
                         const cJSON *numbers, const Affine *parent, Error *error) {
    const Affine local = json ? gltf_transform(json) : assimp_transform(&node->mTransformation);
    const Affine transform = affine_compose(parent, &local);
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        if (!convert_mesh(converter, converter->scene->mMeshes[node->mMeshes[i]], &transform,
                          error))
            return false;
    const bool in_step = numbers && (unsigned)cJSON_GetArraySize(numbers) == node->mNumChildren;
    const cJSON *number = in_step ? numbers->child : NULL;
    for (unsigned i = 0; i < node->mNumChildren; i++, number = number ? number->next : NULL) {
        const cJSON *child = gltf_node(converter->gltf, number);
        if (!convert_node(converter, node->mChildren[i], child, gltf_children(child), &transform,
                          error))
            return false;
    }
    return true;
}

// Instances can multiply a small file, so the total is checked first. Three vertices count as a
// triangle where that gives more.
static bool count_triangles(const struct aiScene *scene, const struct aiNode *node, size_t *total,
                            Error *error) {
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = scene->mMeshes[node->mMeshes[i]];
        size_t triangles = 0;
        for (unsigned k = 0; k < mesh->mNumFaces; k++)
            triangles += mesh->mFaces[k].mNumIndices > 3 ? mesh->mFaces[k].mNumIndices - 2 : 1;
        *total += triangles > mesh->mNumVertices / 3 ? triangles : mesh->mNumVertices / 3;
        if (!soup_check_triangle_count(*total, error))
            return false;
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (!count_triangles(scene, node->mChildren[i], total, error))
            return false;
    return true;
}

static bool convert_scene(Converter *converter, Error *error) {
    const struct aiScene *scene = converter->scene;
    converter->embedded = arena_new(&converter->arena, scene->mNumTextures, sizeof(Blob), error);
    if (!converter->embedded || !count_triangles(scene, scene->mRootNode, &(size_t){0}, error))
        return false;
    for (unsigned i = 0; i < scene->mNumMaterials; i++)
        if (!convert_material(converter, scene->mMaterials[i], error))
            return false;
    // Several roots are given a parent, and a single one is not.
    const cJSON *roots = converter->gltf ? converter->gltf->roots : NULL;
    const cJSON *root =
        roots && cJSON_GetArraySize(roots) == 1 ? gltf_node(converter->gltf, roots->child) : NULL;
    const Affine identity = {.x.x = 1, .y.y = 1, .z.z = 1};
    return convert_node(converter, scene->mRootNode, root, root ? gltf_children(root) : roots,
                        &identity, error);
}

bool import_convert(const struct aiScene *scene, const Gltf *gltf, ModelBuilder *draft,
                    Error *error) {
    Converter converter = {scene, gltf, .draft = draft};
    const bool ok = convert_scene(&converter, error);
    free(converter.uv_sets.items);
    free(converter.face.items);
    arena_free(&converter.arena);
    return ok;
}
