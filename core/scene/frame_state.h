// The camera, lights, background, fog and post-processing at one time.
#pragma once

#include "core/lighting/light.h"
#include "core/pipeline/pipeline.h"
#include "core/post/bloom.h"
#include "core/post/picture_output.h"

// The camera at one time, with its orbit applied.
typedef struct {
    Vec3 eye, right, up, forward; // the three axes are of length 1 and at right angles
    bool orthographic;
    double half_height; // of the view: in units if orthographic, else at a distance of 1
    double near, far;   // near < far, and near > 0 unless orthographic
} Viewpoint;

typedef struct {
    Color color;
    double density; // 0 without fog
} Fog;

typedef struct {
    bool has_bloom;
    bool hdr; // bloom, exposure or tone mapping is given: colours are clamped last
    Bloom bloom;
    double exposure; // stops
    Tonemap tonemap;
    double vignette; // 0 to 1: the fraction of light that the corners lose
    bool dither;
    const struct cJSON *effects; // only while the scene is being read
} Post;

// All that a frame needs at one time, apart from objects and effects. Colours are decoded.
typedef struct {
    Viewpoint viewpoint;
    Color background, ambient;
    Fog fog;
    bool ambient_from_background, fog_from_background; // its effect, in place of the colours here
    AmbientOcclusion ambient_occlusion;
    int light_count;
    Light lights[MAX_LIGHTS];
    Post post;
} FrameState;
