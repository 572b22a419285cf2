// The keys of a scene file: the structs that they are read into, and their tables.
#pragma once

#include <cJSON.h>

#include "core/animation/track.h"
#include "core/scene/camera.h"
#include "core/scene/modes.h"
#include "core/scene/placement.h"
#include "core/texture/texture.h"

enum { SCENE_VERSION = 1, MAX_FPS = 100000 };

#define FPS_FORM "a number from 0.001 to 100000, or a ratio such as \"30000/1001\""

typedef struct {
    Light light;
    const cJSON *parent; // only while loading
} LightKeys;

// What a FrameState is made from.
typedef struct {
    CameraKeys camera;
    Color background, ambient;
    Fog fog;
    bool ambient_is_sky, fog_is_sky;
    AmbientOcclusion ambient_occlusion;
    Post post;
    int light_count;
    LightKeys lights[MAX_LIGHTS];
} FrameStateKeys;

typedef struct {
    const char *file;
    double offset;
    AudioResponse response;
} AudioKeys;

typedef struct {
    FrameStateKeys
        frame_state; // first, so that the scene's animation applies to a copy of it alone
    int version;
    Vec2 size;
    int frames, first_frame;
    double duration, start_time;
    Antialias antialias;
    ColorSpace color_space;
    AudioKeys audio;
    MotionBlur motion_blur;
    LoopMode loop;
    int depth;
    AlphaMode alpha;
    const char *output;
    const cJSON *fps, *passes, *lights, *effects, *objects;
} SceneKeys;

typedef enum { ANCHOR_ORIGIN, ANCHOR_BASE } Anchor;

typedef struct {
    Vec3 count; // zeros without `repeat`
    Vec3 spacing, shift, turn, stretch;
    double grow, bias;
    Anchor anchor;
    int seed;
} Repeat;

typedef struct {
    Placement placement; // first, as above
    Repeat repeat;
    Blend blend;
    Cull cull;
    bool reflect;
    _Alignas(double) bool cast_shadows;
    const char *name;
    const cJSON *mesh, *effect, *parent, *animation, *hide, *materials;
} ObjectKeys;

typedef struct {
    const cJSON *object, *node;
} ReferenceKeys;

typedef struct {
    int type; // a Shape
    int segments, rings;
} ShapeKeys;

typedef struct {
    TextureUse use; // first, as above
    const char *file;
    int pattern, seed;
    TextureWrap wrap;
    TextureFilter filter;
    int buffer;
    const cJSON *faces;
    bool flip, srgb;
    int convert; // a Conversion
    double bumpiness;
} TextureKeys;

typedef struct {
    const cJSON *keys, *from, *per_second, *range;
    Ease ease;
    bool repeat;
    int audio;
} TrackKeys;

extern const ParamTable scene_keys, light_keys, object_keys, shape_keys, texture_keys, clip_keys,
    reference_keys;

typedef struct {
    const char *key, *other;
} KeyPair;

// The camera's keys that cannot be given together. Ends with a NULL key.
extern const KeyPair camera_exclusions[];

// Tells the row of post.effects from that of the scene's named effects.
extern const char post_effects_form[];

// The three forms of an animated value, which fill a TrackKeys. Each requires its first key.
enum { TRACK_FORMS = 3 };
extern const ParamTable track_keys[TRACK_FORMS]; // indexed by TrackKind

extern const char *const ease_names[]; // indexed by Ease; ends with NULL

// A texture that is given as a colour. It is decoded, if at all, as the texels are made.
extern const Param texture_color;
