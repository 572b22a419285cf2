// Telling Unity's files from others, and what each is meant for.
#pragma once

#include "core/base/error.h"

// By its name alone: .shader, .mat or .shadergraph, in any letter case.
bool unity_file_is_effect(const char *path);

typedef enum {
    UNITY_FOR_SOLIDS,
    UNITY_FOR_CARDS, // particles, sprites and the like
    UNITY_FOR_SKYBOX,
    UNITY_FOR_PICTURE, // an image effect
} UnityPurpose;

// A guess from its tags and its state. It runs no tool.
bool unity_file_purpose(const char *path, UnityPurpose *purpose, Error *error);
