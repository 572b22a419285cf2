// What the stages of one shader share: its parameters by name, and the scene's sound.
#pragma once

#include "core/audio/waveform.h"
#include "core/base/names.h"
#include "core/shader/parameters/uniform.h"

// The scene's track, for channels that are "audio".
typedef struct {
    Waveform waveform;
    double offset; // seconds: the track's time at t = 0
} ShaderAudio;

typedef struct {
    const char *name; // the shader's, for messages
    Names uniform_names;
    Uniform *uniforms; // by the numbers of their names
    bool is_picture;   // it works in sRGB, and on an object its pixels are the object's uv
    const ShaderAudio *audio;
} StageInputs;

// The parameter with this name, or NULL.
static inline const Uniform *stage_inputs_find(const StageInputs *inputs, const char *name) {
    const int number = names_find(&inputs->uniform_names, name);
    return number < 0 ? NULL : &inputs->uniforms[number];
}

static inline const TextureUse *uniform_texture(const Uniform *uniform, const void *settings) {
    return (const TextureUse *)((const char *)settings + uniform->offset);
}
