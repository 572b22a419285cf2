// Which clips a model plays, and where they are at a time of the scene.
#pragma once

#include <cJSON.h>

#include "core/animation/animation.h"
#include "core/model/pose.h"

enum { MAX_BLENDED_CLIPS = 256 };

typedef struct {
    double speed; // a rate: once animated, the seconds of the clip that have been played
    double start, weight;
    bool repeat;
    const cJSON *clip;
    double duration; // of the clip, which the loader fills in
} ClipKeys;

typedef struct {
    int clip;
    ClipKeys keys;
    const Animation *animation; // of `keys`; includes a speed that is not zero
} ClipPlayer;

// The clips that an object plays. All its copies, and objects that play the same, share one pose.
typedef struct {
    const Model *model;
    const ClipPlayer *players;
    int player_count; // 0 for the saved pose
} Playback;

// The result points to `samples`.
ClipBlend playback_blend(const Playback *playback, double time,
                         ClipSample samples[MAX_BLENDED_CLIPS]);
