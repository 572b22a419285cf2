// What a program is given when it runs.
#pragma once

#include "core/compiler/spirv/interface.h"
#include "core/texture/texture.h"

// A 3D texture or an array has this one layer. A cube's faces are square and of one size, in the
// order +x, -x, +y, -y, +z, -z, and their row 0 is at OpenGL's t = 0. NULL reads as zeros.
typedef struct {
    const Texture *faces[6];    // only the first, unless the shape is TEXTURE_CUBE
    float tiling[2], offset[2]; // coordinates become at * tiling + offset, but for a cube
} TextureBinding;

typedef struct {
    const Word *uniforms;           // interface.uniforms.words of them
    const TextureBinding *textures; // interface.texture_count of them
    bool y_runs_up; // the shader's y grows toward a block's first row: the sign of dFdy
} ProgramBindings;

enum { PROGRAM_ABSENT = -1 };

// Where things lie in the caller's struct for one vector, in bytes. Each word of the inputs and
// outputs is an aligned Floats, which for an integer or a truth value holds the bits of a Word.
// Outputs may lie on top of inputs, and `kept` on top of `live`.
typedef struct {
    size_t stride;
    int inputs[SHADER_MAX_COMPONENTS];  // an absent one reads as 0
    int outputs[SHADER_MAX_COMPONENTS]; // an absent one is dropped; NaN is stored as 0
    int live; // a Mask of the lanes whose results are wanted; all of them, if it is absent
    int kept; // a Mask, set to the live lanes that were not discarded; may be absent
} ProgramLayout;
