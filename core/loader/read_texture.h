// Reads the choice of a texture. No picture is loaded until it is known which ones are drawn.
#pragma once

#include "core/loader/builder.h"
#include "core/scene/keys.h"

// A picture, the way it is sampled, and where that was written.
typedef struct TextureChoice {
    enum {
        TEXTURE_NONE,
        TEXTURE_WORD,
        TEXTURE_PLAIN,
        TEXTURE_PATTERN,
        TEXTURE_FILE,
        TEXTURE_FACES,
        TEXTURE_BUFFER
    } kind;
    Color plain;                 // each component from 0 to 1
    Builder builder;             // of TextureKeys
    bool sets_wrap, sets_filter; // else a model's texture keeps its own
    bool sets_srgb;
    const char *faces[CUBE_FACES]; // their paths
    const char *place;
} TextureChoice;

static inline const TextureKeys *texture_choice_keys(const TextureChoice *choice) {
    return (const TextureKeys *)choice->builder.fields;
}

bool read_texture(Loader *loader, const Node *node, const Param *param, Builder field);
