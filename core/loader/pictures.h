// The effects that draw the whole picture: the background's, the camera's overlay, and those of
// post.effects.
#pragma once

#include "core/base/limits.h"
#include "core/loader/document.h"

// Indices of materials.
typedef struct {
    int background; // -1 for a plain colour
    int overlay;    // -1 for none
    int post_effect_count;
    int post_effects[LIMIT_POST_EFFECTS];
} PictureEffects;

// `post_effects` is that key's value, or NULL.
bool pictures_read(Loader *loader, const Node *root, const cJSON *post_effects,
                   PictureEffects *pictures);

// Once the materials are finished: puts them into the scene, and adds them to its fingerprint.
bool pictures_finish(Loader *loader, const PictureEffects *pictures, Digest *digest);
