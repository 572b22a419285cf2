// The passes that draw the camera's view as data: depth, normals, ids and motion.
//
// They show the surfaces that cover what lies behind them: opaque ones, cut-outs where they are not
// cut, and alpha-blended ones where their alpha is at least a half. A holdout shows the background,
// as it does in colour. Each surface keeps its vertex function, and its fragment function runs only
// if it decides the coverage or the normal.
#pragma once

#include "core/post/aov.h"
#include "core/render/scene_pass.h"

// All zeros is an empty one.
typedef struct {
    ScenePassMemory memory; // they are drawn one after another, so one serves all
    Snapshot next;          // for motion
} DataPasses;

// The values fill the first channels of the colour. Normals have coverage as their alpha, if the
// scene's format has any.
bool data_pass_draw(DataPasses *passes, Snapshot *snapshot, Aov aov, const Attachments *target,
                    Error *error);
void data_passes_free(DataPasses *passes);
