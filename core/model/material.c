#include "core/model/material.h"

ModelMaterial material_plain(const char *name) {
    ModelMaterial material = {
        .name = name,
        .base_color = {1, 1, 1, 1},
        .emission = {0, 0, 0, 1},
        .roughness = 1,
        .normal_scale = 1,
        .occlusion_strength = 1,
        .alpha_cutoff = 0.5,
        .source_uv_sets = {0, MODEL_NONE},
        .uv_transform = AFFINE_IDENTITY,
    };
    for (int kind = 0; kind < MAP_COUNT; kind++)
        material.maps[kind] = (MaterialMap){MODEL_NONE, .transform = AFFINE_IDENTITY};
    return material;
}

bool material_is_plain(const ModelMaterial *material) {
    for (int kind = 0; kind < MAP_COUNT; kind++)
        if (material->maps[kind].image != MODEL_NONE)
            return false;
    const Color base = material->base_color, glow = material->emission;
    return base.r == 1 && base.g == 1 && base.b == 1 && base.a == 1 &&
           glow.r + glow.g + glow.b == 0 && material->alpha_mode == MATERIAL_OPAQUE &&
           !material->unlit;
}

// Maps that need a third set are rare enough to make do with the second.
static void assign_uv_set(ModelMaterial *material, MaterialMap *map) {
    const bool same_set = map->uv_set == material->source_uv_sets[0];
    const Affine undo = affine_inverse(&material->uv_transform);
    if (same_set && affine_equal(&map->transform, &material->uv_transform)) {
        map->transform = AFFINE_IDENTITY;
        map->uv_set = 0;
    } else if (same_set && undo.z.z != 0) {
        map->transform = affine_compose(&map->transform, &undo);
        map->uv_set = 0;
    } else {
        if (material->source_uv_sets[1] == MODEL_NONE)
            material->source_uv_sets[1] = map->uv_set;
        map->uv_set = 1;
    }
}

void material_assign_uv_sets(ModelMaterial *material) {
    bool first = true;
    for (MaterialMap *map = material->maps; map < material->maps + MAP_COUNT; map++) {
        if (map->image == MODEL_NONE)
            continue;
        if (first) {
            material->source_uv_sets[0] = map->uv_set;
            material->uv_transform = map->transform;
        }
        first = false;
        assign_uv_set(material, map);
    }
}

void material_infer_blending(ModelMaterial *material) {
    if (material->base_color.a > 0 && material->base_color.a < 1)
        material->alpha_mode = MATERIAL_BLEND;
}
