// What a Scene owns.
#pragma once

#include "core/animation/animation.h"
#include "core/model/parts.h"
#include "core/scene/keys.h"
#include "core/shader/shader_set.h"

typedef struct {
    Model model;
    Digest digest; // of its files, but for the images
} StoredModel;

// The parts of a model, for some clips and hidden nodes; or a built-in mesh, as one part.
typedef struct MeshAsset {
    struct MeshAsset *next;
    const StoredModel *file; // NULL for a built-in mesh
    ModelParts model_parts;
    ShapeKeys shape;
    Mesh shape_mesh;
    bool shape_needs_tangents;
    ModelPart shape_part;

    const ModelPart *parts;
    size_t part_count;
    double triangle_count;
    Digest digest; // of the contents
} MeshAsset;

typedef struct StoredTexture {
    Texture texture; // first, so that a TextureUse leads back here
    struct StoredTexture *next;
    TextureWrap wrap;
    TextureFilter filter;
    bool decodes, flips;
    bool from_model;
    bool premultiplies; // its alpha is drawn
    Digest digest; // unique in the scene: of its file's name, and of its contents once it is built
} StoredTexture;

typedef struct SceneStore {
    Arena arena;
    LIST(StoredModel *) models;
    MeshAsset *meshes;
    LIST(StoredTexture *) textures;
    Soundtrack soundtrack;
    ShaderSet shaders;
    LIST(const char *) inputs, notes;

    FrameStateKeys *frame_state;
    const Animation *frame_state_animation;
    CameraRig camera_rig;
    Attachment light_parents[MAX_LIGHTS];

    // Found while loading, unless they change with time: see decals_store.
    bool has_fixed_decals;
    const struct Decal *fixed_decals;
    size_t fixed_decal_count;

    LIST(const ModelInstance *) playing; // those that play clips
    LIST(const SceneNode *) moving_nodes;
} SceneStore;
