// FBX's materials. Their colours are as their maker picked them, and so sRGB-encoded already.
#include <stdlib.h>

#include "core/fbx/convert.h"

// The data of a material's property, if it has at least `size` bytes. The properties of a texture
// have its `type`, and the material's own have aiTextureType_NONE.
static const char *property(const struct aiMaterial *material, const char *key, unsigned type,
                            size_t size) {
    for (unsigned i = 0; i < material->mNumProperties; i++) {
        const struct aiMaterialProperty *found = material->mProperties[i];
        if (found->mSemantic == type && found->mIndex == 0 && found->mDataLength >= size &&
            strcmp(found->mKey.data, key) == 0)
            return found->mData;
    }
    return NULL;
}

static bool copy_property(const struct aiMaterial *material, const char *key, unsigned type,
                          void *value, size_t size) {
    const char *data = property(material, key, type, size);
    return data && memcpy(value, data, size);
}

// A string is stored as its 32-bit length, its characters and a NUL. An empty one gives NULL.
static const char *text_property(const struct aiMaterial *material, const char *key,
                                 unsigned type) {
    const char *data = property(material, key, type, sizeof(uint32_t) + 2);
    return data ? data + sizeof(uint32_t) : NULL;
}

static double fraction_property(const struct aiMaterial *material, const char *key, float absent) {
    copy_property(material, key, aiTextureType_NONE, &absent, sizeof absent);
    return scalar_clamp(absent, 0, 1);
}

static Color color_property(const struct aiMaterial *material, const char *key, float absent) {
    float rgb[3] = {absent, absent, absent};
    copy_property(material, key, aiTextureType_NONE, rgb, sizeof rgb);
    return (Color){scalar_clamp(rgb[0], 0, 1), scalar_clamp(rgb[1], 0, 1),
                   scalar_clamp(rgb[2], 0, 1), 1};
}

// An embedded texture goes by the name that its file once had, or by "*" and its number.
static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *name) {
    const unsigned long number = name[0] == '*' ? strtoul(name + 1, NULL, 10) : scene->mNumTextures;
    for (unsigned i = 0; i < scene->mNumTextures; i++)
        if (i == number || strcmp(scene->mTextures[i]->mFilename.data, name) == 0)
            return scene->mTextures[i]->mHeight == 0 ? scene->mTextures[i] : NULL;
    return NULL;
}

static bool find_image(Converter *converter, const char *name, int *index) {
    Model *model = converter->model;
    if (!names_add(&converter->image_names, name, index, converter->error))
        return false;
    if ((size_t)*index < model->images.count)
        return true;
    const struct aiTexture *embedded = find_embedded(converter->scene, name);
    if (!embedded)
        return model_add_image_file(model, name, converter->error);
    const ModelImage image = {embedded->mFilename.data, .bytes = (const uint8_t *)embedded->pcData,
                              .size = embedded->mWidth};
    return list_append(&model->images, image, converter->error);
}

// `type` is the usual slot, and `other_type` that of Maya's and 3ds Max's physical materials.
static bool convert_map(Converter *converter, const struct aiMaterial *source, unsigned type,
                        unsigned other_type, MaterialMap *map) {
    type = text_property(source, _AI_MATKEY_TEXTURE_BASE, type) ? type : other_type;
    const char *name = text_property(source, _AI_MATKEY_TEXTURE_BASE, type);
    if (!name)
        return true;
    struct aiUVTransform given;
    if (copy_property(source, _AI_MATKEY_UVTRANSFORM_BASE, type, &given, sizeof given))
        map->transform = (Affine){.x.x = given.mScaling.x,
                                  .y.y = given.mScaling.y,
                                  .z.z = 1,
                                  .origin = {given.mTranslation.x, given.mTranslation.y, 0}};
    copy_property(source, _AI_MATKEY_UVWSRC_BASE, type, &map->uv_set, sizeof map->uv_set);
    map->uv_set = (unsigned)map->uv_set < MAX_UV_SETS ? map->uv_set : 0;
    return find_image(converter, name, &map->image);
}

static bool convert_material(Converter *converter, const struct aiMaterial *source) {
    const char *name = text_property(source, "?mat.name", aiTextureType_NONE);
    const bool made_up = name && strcmp(name, AI_DEFAULT_MATERIAL_NAME) == 0;
    ModelMaterial material = material_plain(name && !made_up ? name : "");
    MaterialMap *maps = material.maps;
    if (!convert_map(converter, source, aiTextureType_DIFFUSE, aiTextureType_BASE_COLOR,
                     &maps[MAP_BASE_COLOR]) ||
        !convert_map(converter, source, aiTextureType_EMISSIVE, aiTextureType_EMISSION_COLOR,
                     &maps[MAP_EMISSION]) ||
        !convert_map(converter, source, aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA,
                     &maps[MAP_NORMAL]))
        return false;
    // A texture takes the place of its colour.
    if (maps[MAP_BASE_COLOR].image == MODEL_NONE && !made_up)
        material.base_color = color_property(source, "$clr.diffuse", 1);
    material.emission = maps[MAP_EMISSION].image == MODEL_NONE
                            ? color_property(source, "$clr.emissive", 0)
                            : (Color){1, 1, 1, 1};
    material.base_color.a = fraction_property(source, "$mat.opacity", 1);
    material.metallic = fraction_property(source, "$mat.metallicFactor", 0);
    material.roughness = fraction_property(source, "$mat.roughnessFactor", 1);
    // An opacity map is taken to be the alpha of the colour's, as it usually is.
    if (text_property(source, _AI_MATKEY_TEXTURE_BASE, aiTextureType_OPACITY))
        material.alpha_mode = MATERIAL_MASK;
    material_infer_blending(&material);
    material_assign_uv_sets(&material);
    return list_append(&converter->model->materials, material, converter->error);
}

bool fbx_convert_materials(Converter *converter) {
    for (unsigned i = 0; i < converter->scene->mNumMaterials; i++)
        if (!convert_material(converter, converter->scene->mMaterials[i]))
            return false;
    return true;
}
