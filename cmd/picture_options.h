// The operands of `diff` and `hash`, which are files or a scene, and choosing frames among them.
#pragma once

#include "cmd/scene_options.h"
#include "core/diff/picture_set.h"

// What a set refers to if it is a scene. All zeros is none.
typedef struct {
    Scene *scene;
    Selection selection;
} SceneOperand;

// Lists the files, or loads the scene and takes all its frames, or the one at --time. Release the
// set and `scene` after a failure too.
bool picture_options_open(const Arguments *arguments, const char *operand, SceneOperand *scene,
                          PictureSet *set, Error *error);
void picture_options_close(SceneOperand *scene);

// Applies --frames and --shard to the numbers that either set has, so that a frame which only one
// has is in some shard. Only a shard may end up empty. `other` may be NULL.
bool picture_options_narrow(const Arguments *arguments, PictureSet *set, PictureSet *other,
                            Error *error);
