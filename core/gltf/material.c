// Materials. Those that are not plain metallic-roughness get the nearest look that is.
#include "core/gltf/items.h"
#include "core/math/exact_math.h"

typedef struct {
    Gltf *gltf;
    const GltfItem *item;
    ModelMaterial material; // its colours are linear until the end
} MaterialReader;

static double read_number(MaterialReader *reader, const cJSON *json, const char *key,
                          double absent) {
    return gltf_number(reader->gltf, reader->item, json, key, absent);
}

static double read_fraction(MaterialReader *reader, const cJSON *json, const char *key,
                            double absent) {
    return scalar_clamp(read_number(reader, json, key, absent), 0, 1);
}

// Of `count` parts, in single precision as the specification has them.
static Color read_color(MaterialReader *reader, const cJSON *json, const char *key, int count,
                        double absent) {
    double parts[4] = {absent, absent, absent, 1};
    gltf_numbers(reader->gltf, reader->item, json, key, parts, count);
    for (int k = 0; k < 4; k++)
        parts[k] = (float)scalar_clamp(parts[k], 0, 1);
    return (Color){parts[0], parts[1], parts[2], parts[3]};
}

// KHR_texture_transform has v downward, and our coordinates have it upward.
static Affine read_uv_transform(MaterialReader *reader, const cJSON *json) {
    double offset[2] = {0, 0}, scale[2] = {1, 1};
    gltf_numbers(reader->gltf, reader->item, json, "offset", offset, 2);
    gltf_numbers(reader->gltf, reader->item, json, "scale", scale, 2);
    const double turns = read_number(reader, json, "rotation", 0) / TAU;
    const double sine = exact_sin(turns), cosine = exact_cos(turns);
    const Affine flip = {.x.x = 1, .y.y = -1, .z.z = 1, .origin.y = 1};
    const Affine map = {{cosine * scale[0], -sine * scale[0], 0},
                        {sine * scale[1], cosine * scale[1], 0},
                        {0, 0, 1},
                        {offset[0], offset[1], 0}};
    const Affine flipped = affine_compose(&map, &flip);
    return affine_compose(&flip, &flipped);
}

static void read_map(MaterialReader *reader, const cJSON *parent, const char *key,
                     MaterialMap *map) {
    Gltf *gltf = reader->gltf;
    const cJSON *json = gltf_member(parent, key),
                *moved = gltf_extension(json, "KHR_texture_transform");
    const GltfItem *texture =
        gltf_item(gltf, reader->item, gltf_member(json, "index"), GLTF_TEXTURES);
    if (!texture)
        return;
    gltf_texture(gltf, texture, map);
    map->transform = read_uv_transform(reader, moved);
    map->uv_set = gltf_integer(gltf, reader->item, gltf_member(moved, "texCoord") ? moved : json,
                               "texCoord", 0);
    GLTF_TRY(gltf,
             map->uv_set < MAX_UV_SETS ||
                 fail_input(gltf->error, "materials[%d] uses uv set %d, but the limit is %d sets",
                            reader->item->number, map->uv_set, MAX_UV_SETS));
}

static void read_metallic_roughness(MaterialReader *reader, const cJSON *json) {
    ModelMaterial *material = &reader->material;
    material->base_color = read_color(reader, json, "baseColorFactor", 4, 1);
    material->metallic = read_fraction(reader, json, "metallicFactor", 1);
    material->roughness = read_fraction(reader, json, "roughnessFactor", 1);
    read_map(reader, json, "baseColorTexture", &reader->material.maps[MAP_BASE_COLOR]);
    read_map(reader, json, "metallicRoughnessTexture",
             &reader->material.maps[MAP_METALLIC_ROUGHNESS]);
}

static double brightest(Color color) {
    return fmax(color.r, fmax(color.g, color.b));
}

// The base colour is made of both maps, if they lie alike.
static void merge_specular_map(MaterialReader *reader, const cJSON *json) {
    Model *model = reader->gltf->model;
    MaterialMap *base = &reader->material.maps[MAP_BASE_COLOR], specular = {.image = MODEL_NONE};
    read_map(reader, json, "specularGlossinessTexture", &specular);
    if (base->image == MODEL_NONE || specular.image == MODEL_NONE ||
        base->uv_set != specular.uv_set || !affine_equal(&base->transform, &specular.transform) ||
        model->images.items[specular.image].trouble)
        return;
    ModelImage merged = model->images.items[base->image];
    merged.adds_metal = true;
    merged.specular = specular.image;
    if (GLTF_TRY(reader->gltf, list_append(&model->images, merged, reader->gltf->error)))
        base->image = (int)model->images.count - 1;
}

// A metal has its colour in the specular part, and a diffuse part that is nearly black.
static void read_specular_glossiness(MaterialReader *reader, const cJSON *json) {
    ModelMaterial *material = &reader->material;
    const bool varies = gltf_member(json, "specularGlossinessTexture");
    const Color diffuse = read_color(reader, json, "diffuseFactor", 4, 1);
    const Color specular = read_color(reader, json, "specularFactor", 3, 1);
    material->base_color = diffuse;
    material->roughness =
        1 - read_fraction(reader, json, "glossinessFactor", 1) * (varies ? 0.5 : 1);
    read_map(reader, json, "diffuseTexture", &reader->material.maps[MAP_BASE_COLOR]);
    if (varies && brightest(specular) == 1)
        merge_specular_map(reader, json);
    if (!varies && brightest(specular) > fmax(2 * brightest(diffuse), 0.1)) {
        material->metallic = 1;
        material->base_color = (Color){specular.r, specular.g, specular.b, diffuse.a};
    }
}

// Glass becomes a tinted veil. Where a texture says which parts are glass, all are half so.
static void read_transmission(MaterialReader *reader, const cJSON *json) {
    const double clearest = 0.75; // what shows through wholly transmitting glass
    ModelMaterial *material = &reader->material;
    const bool metal_varies = material->maps[MAP_METALLIC_ROUGHNESS].image != MODEL_NONE;
    const cJSON *glass = gltf_extension(json, "KHR_materials_transmission");
    const cJSON *volume = gltf_extension(json, "KHR_materials_volume");
    const double share = read_fraction(reader, glass, "transmissionFactor", 0) *
                         (gltf_member(glass, "transmissionTexture") ? 0.5 : 1) *
                         (metal_varies ? 1 : 1 - material->metallic);
    if (share == 0)
        return;
    const Color tint = read_color(reader, volume, "attenuationColor", 3, 1);
    const Color base = material->base_color;
    const double alpha = material->alpha_mode == MATERIAL_OPAQUE ? 1 : base.a;
    material->base_color =
        (Color){base.r * tint.r, base.g * tint.g, base.b * tint.b, alpha * (1 - clearest * share)};
    material->alpha_mode = MATERIAL_BLEND;
}

// Velvet has nearly all of its colour in its sheen, and would be black without a share of that.
static void read_sheen(MaterialReader *reader, const cJSON *json) {
    const double share = 0.2;
    const cJSON *extension = gltf_extension(json, "KHR_materials_sheen");
    const Color sheen = read_color(reader, extension, "sheenColorFactor", 3, 0);
    Color *base = &reader->material.base_color;
    if (!gltf_member(extension, "sheenColorTexture") && brightest(*base) < share * brightest(sheen))
        *base = (Color){fmax(base->r, share * sheen.r), fmax(base->g, share * sheen.g),
                        fmax(base->b, share * sheen.b), base->a};
}

static void read_emission(MaterialReader *reader, const cJSON *json) {
    const cJSON *boost = gltf_extension(json, "KHR_materials_emissive_strength");
    const double strength =
        scalar_clamp(read_number(reader, boost, "emissiveStrength", 1), 0, LIMIT_NUMBER);
    const Color color = read_color(reader, json, "emissiveFactor", 3, 0);
    reader->material.emission =
        (Color){color.r * strength, color.g * strength, color.b * strength, 1};
    if (brightest(reader->material.emission) > 0)
        read_map(reader, json, "emissiveTexture", &reader->material.maps[MAP_EMISSION]);
}

static void read_lit_parts(MaterialReader *reader, const cJSON *json) {
    ModelMaterial *material = &reader->material;
    read_emission(reader, json);
    read_sheen(reader, json);
    read_transmission(reader, json);
    read_map(reader, json, "normalTexture", &reader->material.maps[MAP_NORMAL]);
    read_map(reader, json, "occlusionTexture", &reader->material.maps[MAP_OCCLUSION]);
    material->normal_scale =
        scalar_clamp(read_number(reader, gltf_member(json, "normalTexture"), "scale", 1),
                     -LIMIT_NUMBER, LIMIT_NUMBER);
    material->occlusion_strength =
        read_fraction(reader, gltf_member(json, "occlusionTexture"), "strength", 1);
}

static Color encoded(Color linear) {
    return (Color){srgb_encode(linear.r), srgb_encode(linear.g), srgb_encode(linear.b), linear.a};
}

static ModelMaterial read_material(Gltf *gltf, const GltfItem *item) {
    const cJSON *json = item->json, *core = gltf_member(json, "pbrMetallicRoughness");
    const cJSON *glossy = gltf_extension(json, "KHR_materials_pbrSpecularGlossiness");
    MaterialReader reader = {gltf, item, material_plain(gltf_name(gltf, item))};
    ModelMaterial *material = &reader.material;
    material->double_sided = cJSON_IsTrue(gltf_member(json, "doubleSided"));
    material->unlit = gltf_extension(json, "KHR_materials_unlit");
    material->alpha_mode = gltf_text_is(json, "alphaMode", "MASK")    ? MATERIAL_MASK
                           : gltf_text_is(json, "alphaMode", "BLEND") ? MATERIAL_BLEND
                                                                      : MATERIAL_OPAQUE;
    material->alpha_cutoff = scalar_clamp(read_number(&reader, json, "alphaCutoff", 0.5), 0, 2);
    // An exporter's own conversion of the textures is better than ours of the factors.
    if (glossy && !gltf_member(core, "baseColorTexture"))
        read_specular_glossiness(&reader, glossy);
    else
        read_metallic_roughness(&reader, core);
    if (!material->unlit)
        read_lit_parts(&reader, json);
    material->base_color = encoded(material->base_color);
    material->emission = encoded(material->emission);
    material_assign_uv_sets(material);
    return *material;
}

int gltf_material(Gltf *gltf, GltfItem *item) {
    int *index = item ? &item->index : &gltf->default_material;
    if (*index == MODEL_NONE) {
        const ModelMaterial material = item ? read_material(gltf, item) : material_plain("");
        if (GLTF_TRY(gltf, list_append(&gltf->model->materials, material, gltf->error)))
            *index = (int)gltf->model->materials.count - 1;
    }
    return *index;
}
