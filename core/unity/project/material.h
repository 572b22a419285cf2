// A .mat file, in any of the layouts that Unity has written since version 4.
#pragma once

#include "core/base/memory.h"

enum { GUID_LENGTH = 32, MAT_MAX_ENTRIES = 4096 };

// An asset of the project, or one that is built into Unity.
typedef struct {
    long long file_id; // 0 for none
    char guid[GUID_LENGTH + 1];
} AssetReference;

typedef enum { MAT_NUMBER, MAT_VECTOR, MAT_TEXTURE } MatKind;

typedef struct {
    const char *name;
    MatKind kind;
    double value[4]; // a texture's are its tiling and its offset
    AssetReference texture;
} MatValue;

typedef LIST(const char *) MatWords;

// All zeros is an empty one.
typedef struct {
    AssetReference shader;
    AssetReference parent; // of a material variant
    MatWords keywords, disabled_passes;
    int queue; // -1 for the shader's own
    LIST(MatValue) values;
} UnityMaterial;

// `text` has a NUL after its `size` bytes. Names are in the arena. Free it after a failure too.
bool unity_material_parse(UnityMaterial *material, const char *text, size_t size, const char *path,
                          Arena *arena, Error *error);
void unity_material_free(UnityMaterial *material);

// The first of this name and kind, or NULL.
const MatValue *unity_material_value(const UnityMaterial *material, const char *name, MatKind kind);

static inline bool asset_is_built_in(const AssetReference *asset) {
    return strspn(asset->guid, "0") >= GUID_LENGTH / 2;
}
