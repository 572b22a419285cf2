// A loaded scene. It never changes, and any thread may ask what it holds at any time.
#pragma once

#include "core/animation/animation.h"
#include "core/effects/effect.h"
#include "core/mesh/mesh.h"
#include "core/scene/frame_state.h"
#include "core/scene/modes.h"
#include "core/scene/placement.h"
#include "core/texture/texture.h"

// An effect with values for its parameters. Objects that use the same effect share one.
typedef struct Material {
    const EffectType *type;
    const void *settings;                        // the struct that type->params describes
    const Animation *animation;                  // includes every rate that is not zero
    bool vertex_colors;                          // a mesh's vertex colours tint it
    const struct Material *buffers[MAX_BUFFERS]; // that draw its buffers; NULL where it has none
} Material;

static inline int material_buffer_count(const Material *material) {
    int count = 0;
    for (int i = 0; i < MAX_BUFFERS; i++)
        count += material->buffers[i] != NULL;
    return count;
}

// One of its pipelines, as it is at the scene's start, on an opaque surface.
static inline Pipeline material_pipeline(const Material *material, int index) {
    const PipelineTarget target = {.effect_data = material->type->data, .index = index};
    Pipeline pipeline = {0};
    material->type->describe(material->settings, &target, &pipeline);
    return pipeline;
}

// One mesh with one material. Each copy of a `repeat` and each part of a model is one.
typedef struct {
    const Mesh *mesh; // at rest; a Pose has the one to draw
    int material;     // an index; camera.effect has already replaced the object's own
    Blend blend;
    Cull cull;
    bool reflect, casts_shadows;
    int id;    // 1 + the index, in the scene's list, of the object that it belongs to
    Pose pose; // if it never moves
    const struct Motion *motion; // else what poses.h needs
} SceneObject;

typedef struct {
    long long numerator, denominator;
} Ratio;

static inline double ratio_value(Ratio ratio) {
    return (double)ratio.numerator / (double)ratio.denominator;
}

typedef struct Scene {
    const char *name;   // the file's name without its extension, or "scene"
    const char *output; // as the scene gives it, or NULL
    AovSet aovs;        // what is written
    ImageFormat format; // of a picture of that, or of the colour if there are several
    AlphaMode alpha;
    Antialias antialias;
    ColorSpace color_space;

    Ratio fps;
    int first_frame, frame_count;
    double start_time;
    double motion_interval; // seconds to the frame that AOV_MOTION leads to
    MotionBlur motion_blur;
    LoopMode loop; // an exact loop's rates have already been moved

    bool has_camera_effect;
    bool camera_moves;
    int material_count, object_count;
    const Material *materials;
    const SceneObject *objects; // in the file's order

    // These, like each material's buffers, point into `materials`.
    const Material *background; // or NULL for a plain colour
    const Material *overlay;    // or NULL
    int post_effect_count;
    const Material *const *post_effects;

    const EffectType *lone_effect; // if an effect parameter file was loaded in place of a scene

    const char *audio_path; // NULL without audio
    Digest audio_digest;    // of that file
    double audio_offset;    // seconds: the track's time at t = 0

    int input_count, note_count;
    const char *const *inputs; // every file that was read
    const char *const *notes;  // what the user should be told, such as the rates that a loop moved

    // Of all that decides the pixels of a numbered frame: 32 hexadecimal digits.
    char fingerprint[33];

    struct SceneStore *store; // private to core/scene and core/loader
} Scene;

double scene_frame_time(const Scene *scene, int frame);
long long scene_nearest_frame(const Scene *scene,
                              double time); // counted from the first, which is 0
double scene_duration(const Scene *scene);  // seconds: frame_count / fps

// Fails if animation has made the camera impossible, as when it reaches its own look_at.
bool scene_frame_state(const Scene *scene, double time, FrameState *frame_state, Error *error);

// Turns the scene's shaders into machine code, once, before any thread draws it. The code is tuned
// for about this many frames, which changes no pixel.
bool scene_load_shaders(const Scene *scene, int frames, Error *error);

// The material's settings at a time. Those that are animated are made in the arena.
const void *material_settings_at(const Material *material, double time, Arena *arena, Error *error);
