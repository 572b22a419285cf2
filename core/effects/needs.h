// What an effect asks of the renderer, and what it is given for one frame.
#pragma once

#include "core/base/memory.h"
#include "core/effects/effect.h"
#include "core/texture/shore_map.h"

// The fields of Fragments that a kernel reads. The others are not computed.
typedef enum {
    INPUT_DIFFUSE = 1 << 0,
    INPUT_UV = 1 << 1,
    INPUT_POSITION = 1 << 2,
    INPUT_SCREEN = 1 << 3,
} EffectInput;

// A reflection of the scene in the object's plane.
typedef struct {
    double scale; // of the picture's size; 0 for none
    double fade;  // lost for each unit of height above the plane
    double reach; // how far from a pixel its fade is looked up, as a share of the screen
} MirrorNeeds;

typedef struct {
    unsigned inputs;
    bool per_vertex; // it runs on vertices, with clip space as the position
    bool discards;   // it fills in Fragments.kept
    bool holdout;    // it shows the background, and has no kernel to run
    MirrorNeeds mirror;
    double shore_width; // above 0 for a map of where opaque objects break the object's plane
} EffectNeeds;

enum { MIRROR_CELL = 16 }; // pixels of the main picture; a block never straddles two cells

// A texel's 16 bits cannot hold both faint and very bright light. Each layer therefore holds the
// next stretch of a colour's range, and a further one is drawn only if the one before is full.
enum { MIRROR_MAX_LAYERS = 5 };

typedef struct {
    Texture texture; // top row first; alpha is the fade
    float range;     // the light that a full colour channel stands for
} MirrorLayer;

typedef struct {
    int layer_count;
    MirrorLayer layers[MIRROR_MAX_LAYERS];
    int cell_columns;
    uint8_t *cell_fades; // for each cell, whether any fade above 0 is within reach
} Reflection;

typedef struct {
    ShoreMap map;
    Vec3 axes[2]; // the map's plane coordinates are the world position along these
} Shore;

typedef struct {
    Arena *arena; // lasts for the frame
    Error *error;
    Color ambient;
    bool hdr;            // post-processing may brighten the colour
    bool tinted;         // by the mesh's vertex colours
    int width, height;   // of the main picture, in pixels
    Vec3 eye;            // the camera's position
    Vec3 clip_x, clip_z; // how those parts of clip space change along a world direction
    Box bounds;          // in the world, of all that wears the effect

    // For an effect with `on_plane`. The pointers are NULL where there is none.
    Plane plane;
    const Reflection *reflection;
    const Shore *shore;
} EffectFrame;

typedef struct Fragments Fragments; // kernel.h

// The places of the interpolated values in Fragments.varyings.
enum { VARYING_COLOR = 0, VARYING_DIFFUSE = 4, VARYING_UV = 7, VARYING_TINT = 9, VARYINGS = 13 };

struct EffectKernel {
    bool on_plane;  // it is prepared for each object on its own, with that object's plane
    bool is_mirror; // mirrors never show it
    EffectNeeds (*needs)(const void *settings);

    // Works out, in double precision, what is the same for the whole frame. NULL on failure.
    void *(*prepare)(const void *settings, const EffectFrame *frame);

    // No lane's result may depend on any other lane, except through differences within its quad.
    void (*shade)(const void *prepared, Fragments *fragments, int count);
};
