// The passes that draw the lights' shadow maps.
#pragma once

#include "core/render/casters.h"
#include "core/render/scene_pass.h"
#include "core/render/shadow_cache.h"

// All zeros but for the cache is an empty one.
typedef struct {
    ShadowCache *cache;
    struct LightShadow *lights[MAX_LIGHTS]; // each is made when it is first needed
    Casters casters;
    ScenePassMemory memory; // the maps are drawn one after another, so one serves all
} ShadowPasses;

// Gives the snapshot's lamps their shadows.
bool shadows_draw(ShadowPasses *shadows, Snapshot *snapshot, Error *error);
void shadows_free(ShadowPasses *shadows);
