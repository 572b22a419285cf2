// What a pipeline is told when it is prepared for a pass.
#pragma once

#include "core/base/digest.h"
#include "core/base/failure.h"
#include "core/base/memory.h"
#include "core/raster/view.h"
#include "core/texture/shore_map.h"
#include "core/texture/texture.h"

typedef enum {
    ROLE_SURFACE,
    ROLE_BACKGROUND,
    ROLE_POST_EFFECT,
    ROLE_BUFFER,
} PipelineRole;

// Which of an effect's pipelines is meant, and what it is to draw.
typedef struct {
    const void *effect_data; // EffectType.data
    int index;               // below EffectType.pipeline_count
    PipelineRole role;
    bool has_vertex_colors; // the mesh has them, and the material takes the model's colours
    bool has_tangents;
} PipelineTarget;

enum { MAX_BUFFERS = 4 };
enum { MIRROR_CELL = 16 }; // pixels of the main picture; a block never straddles two cells

typedef struct {
    Texture texture; // top row first; alpha is the fade
    int cell_columns;
    uint8_t *cell_fades; // for each cell, whether any fade above 0 is within reach
} Reflection;

// What earlier passes have drawn. A pointer is NULL where nothing was asked for or there is nothing
// to give. The plain Textures hold floats and have the bottom row first.
typedef struct {
    const Reflection *reflection;
    const ShoreMap *shore; // along plane_axes, from the view's origin
    // From (x, y, 0) in that space to a bed in the shallows: x and y are from -1 to 1 over it, and
    // z is its depth.
    const Affine *to_bed;

    // The opaque objects, as this pass's view sees them. The depth is the distance before the
    // camera, and `far` on the background.
    const Texture *scene_depth, *scene_color;
    const Texture
        *scene_normals; // x right, y up and z toward the viewer; (0, 0, 1) on the background
    const Texture *earlier_color; // see Capture

    const Texture *picture;              // for a post effect: the frame so far, premultiplied
    const Texture *buffers[MAX_BUFFERS]; // the latest that each of the material's was drawn
} PassInputs;

typedef struct {
    PipelineTarget target;
    Arena *arena;      // lasts until the pass has been drawn
    DigestMap *shared; // for what pipelines make in the arena once, for all of them
    Error *error;
    Failure *failure; // for the vertex and fragment functions, which cannot return one

    double time;           // seconds
    double frame_duration; // seconds
    long long frame;       // the nearest, counted from the scene's first

    const struct Animation *animation; // of the settings, or NULL

    const View *camera; // the main picture's
    const View *view;   // this pass's
    const struct Lighting *lighting;
    Color ambient, fog_color;
    double fog_density;
    bool hdr;    // post-processing may brighten the colour
    bool linear; // the scene's colours are linear light, and not sRGB

    // Pixels to a radian, if a background is drawn not to be seen but for its light, or for fog.
    double backdrop_resolution;
    bool is_fog; // the background is drawn for the colour of the air in front of things

    const Affine *object; // from the mesh to the world
    Plane plane;          // that a flat mesh lies in, and for any other the object's own y = 0
    Box bounds;           // in the world, of the objects in that plane

    PassInputs inputs;
} PipelineContext;
