// What a Scene owns.
#pragma once

#include "core/animation/animation.h"
#include "core/model/model.h"
#include "core/scene/keys.h"

// A model file, or a built-in mesh as a model of one part.
typedef struct Geometry {
    struct Geometry *next;
    Model model;
    ShapeKeys shape;
    ModelPart shape_part;

    const ModelPart *parts;
    size_t part_count;
    double triangle_count;
    Digest digest; // of the contents
} Geometry;

typedef struct StoredTexture {
    Texture texture; // first, so that a TextureUse leads back here
    struct StoredTexture *next;
    TextureWrap wrap;
    TextureFilter filter;
    bool decodes;
    Digest digest; // tells it from the scene's others; once it is built, by its contents alone
} StoredTexture;

// How one copy of a `repeat` differs from its object.
typedef struct {
    Vec3 shift, turn, stretch;
    double floor; // the height in the mesh that goes where the origin would
} Variation;

typedef struct Motion {
    const Placement *placement;
    const Animation *animation;
    Variation variation;
} Motion;

typedef struct SceneStore {
    Arena arena;
    Geometry *geometries;
    LIST(StoredTexture *) textures;
    Soundtrack soundtrack;
    LIST(const char *) inputs, notes;

    const FrameStateKeys *setting;
    const Animation *setting_animation;
} SceneStore;

Pose pose_of(const Placement *placement, const Variation *variation);
