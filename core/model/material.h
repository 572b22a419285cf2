// A model's materials: glTF's metallic-roughness model, to which other kinds are mapped.
#pragma once

#include "core/texture/texture.h"

enum { MODEL_NONE = -1 }; // in place of the index of a node, mesh, skin or image

typedef enum {
    MAP_BASE_COLOR,
    MAP_EMISSION,
    MAP_METALLIC_ROUGHNESS, // data: roughness in green, metalness in blue
    MAP_NORMAL,             // data: in tangent space
    MAP_OCCLUSION,          // data: in red
    MAP_COUNT,
} MapKind;

// A texture of a material. It is sampled at transform * (u, v, 0), with v upward.
typedef struct {
    int image;  // an index of the model's images, or MODEL_NONE
    int uv_set; // 0 for a part's Mesh.uv, 1 for its Mesh.uv2
    Affine transform;
    TextureWrap wrap[2]; // along u and v
    TextureFilter filter;
} MaterialMap;

typedef enum { MATERIAL_OPAQUE, MATERIAL_MASK, MATERIAL_BLEND } MaterialAlpha;

// Colours are sRGB-encoded, like a scene's.
typedef struct {
    const char *name; // "" if it has none
    const char
        *missing; // NULL, or the message to give if it is drawn: its definition was not found
    Color base_color;
    Color emission; // with its strength, so it may be over 1
    double metallic, roughness, normal_scale, occlusion_strength;
    MaterialAlpha alpha_mode;
    double alpha_cutoff; // MATERIAL_MASK keeps what has at least this alpha
    bool double_sided, unlit;
    MaterialMap maps[MAP_COUNT];

    // How a part's Mesh.uv and Mesh.uv2 are made. The first map that has an image decides Mesh.uv,
    // so that map's own uv_set is 0 and its own transform is the identity.
    int source_uv_sets[2]; // of the file; the second is MODEL_NONE unless a map needs it
    Affine uv_transform;   // is applied to Mesh.uv
} ModelMaterial;

// White, opaque and matt, with no maps.
ModelMaterial material_plain(const char *name);

// Whether it has no map and no colour but white, and so could stand for no material at all.
bool material_is_plain(const ModelMaterial *material);

// Readers give each map the file's uv set and transform. This turns them into those of a part.
void material_assign_uv_sets(ModelMaterial *material);

// For formats that have an opacity but no alpha mode. An opacity of 0 is taken for a mistake, which
// exporters that confuse it with transparency often make.
void material_infer_blending(ModelMaterial *material);
