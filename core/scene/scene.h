// A loaded scene. It never changes, and any thread may ask what it holds at any time.
#pragma once

#include "core/animation/animation.h"
#include "core/effects/effect.h"
#include "core/mesh/mesh.h"
#include "core/texture/texture.h"

typedef enum { ANTIALIAS_NONE, ANTIALIAS_EDGES, ANTIALIAS_FULL, ANTIALIAS_BEST } Antialias;
typedef enum { BLEND_OPAQUE, BLEND_ALPHA, BLEND_ADDITIVE } Blend;
typedef enum { CULL_BACK, CULL_NONE } Cull;
typedef enum { COLOR_SPACE_GAMMA, COLOR_SPACE_LINEAR } ColorSpace;
typedef enum { ALPHA_STRAIGHT, ALPHA_PREMULTIPLIED } AlphaMode;
typedef enum { LOOP_NONE, LOOP_EXACT, LOOP_CROSSFADE } LoopMode;
typedef enum { TONEMAP_NONE, TONEMAP_ACES, TONEMAP_REINHARD } Tonemap;

// The camera at one time, with its orbit applied.
typedef struct {
    Vec3 eye, right, up, forward; // the three axes are of length 1 and at right angles
    bool orthographic;
    double half_height; // of the view: in units if orthographic, else at a distance of 1
    double near, far;   // near < far, and near > 0 unless orthographic
} Viewpoint;

typedef struct {
    Vec3 direction; // of travel; any length
    Color color;
} Light;

typedef struct {
    Color color;
    double density; // 0 without fog
} Fog;

typedef struct {
    double threshold; // light above this level spreads
    double intensity;
    double radius; // as a share of the picture's height
} Bloom;

typedef struct {
    bool has_bloom;
    bool hdr; // bloom, exposure or tone mapping is given: colours are clamped last
    Bloom bloom;
    double exposure; // stops
    Tonemap tonemap;
    double vignette; // 0 to 1: the share of light that the corners lose
    bool dither;
} Post;

enum { MAX_LIGHTS = 16 };

// All that a frame needs at one time, apart from objects and effects. Colours are decoded.
typedef struct {
    Viewpoint viewpoint;
    Color background, ambient;
    Fog fog;
    int light_count;
    Light lights[MAX_LIGHTS];
    Post post;
} FrameState;

// An effect with values for its parameters. Objects that use the same effect share one.
typedef struct {
    const EffectType *type;
    const void *settings;       // the struct that type->params describes
    const Animation *animation; // includes every rate that is not zero
    bool vertex_colors;         // a mesh's vertex colours tint it
} Material;

// Where an object is at one time.
typedef struct {
    Affine transform; // from the mesh to the world
    double order;
} Pose;

// One mesh with one material. Each copy of a `repeat` and each part of a model is one.
typedef struct {
    const Mesh *mesh;
    int material; // an index; camera.effect has already replaced the object's own
    Blend blend;
    Cull cull;
    bool reflect;
    Pose pose;                   // if it never moves
    const struct Motion *motion; // else what scene_pose needs
} SceneObject;

typedef struct {
    long long numerator, denominator;
} Ratio;

static inline double ratio_value(Ratio ratio) {
    return (double)ratio.numerator / (double)ratio.denominator;
}

typedef struct {
    double shutter; // degrees: 360 is the whole time between two frames
    int samples;    // 1 without motion blur
} MotionBlur;

typedef struct Scene {
    const char *name;   // the file's name without its extension, or "scene"
    const char *output; // as the scene gives it, or NULL
    ImageFormat format;
    AlphaMode alpha;
    Antialias antialias;
    ColorSpace color_space;

    Ratio fps;
    int first_frame, frame_count;
    double start_time;
    MotionBlur motion_blur;
    LoopMode loop; // an exact loop's rates have already been moved

    bool has_camera_effect;
    bool camera_moves;
    int material_count, object_count;
    const Material *materials;
    const SceneObject *objects; // in the file's order

    const char *audio_path; // NULL without audio
    double audio_offset;    // seconds: the track's time at t = 0

    int input_count, note_count;
    const char *const *inputs; // every file that was read
    const char *const *notes;  // what the user should be told, such as the rates that a loop moved

    // Of all that decides the pixels of a numbered frame: 32 hexadecimal digits.
    char fingerprint[33];

    struct SceneStore *store; // what only core/scene looks at
} Scene;

double scene_frame_time(const Scene *scene, int frame);
double scene_duration(const Scene *scene); // seconds: frame_count / fps

// Fails if animation has made the camera impossible, as when it reaches its own look_at.
bool scene_frame_state(const Scene *scene, double time, FrameState *setting, Error *error);
Pose scene_pose(const SceneObject *object, double time);
