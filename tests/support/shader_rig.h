// Fragment shaders in GLSL, run by the compiler alone on a small picture.
#pragma once

#include "core/compiler/program.h"

enum { RIG_WIDTH = 32, RIG_HEIGHT = 16, RIG_PIXELS = RIG_WIDTH * RIG_HEIGHT };

// Comes before each shader. `pixel` is the column and the row.
#define RIG_HEADER                                                                                 \
    "#version 400\n"                                                                               \
    "#extension GL_ARB_shading_language_packing : enable\n"                                        \
    "#define pixel ivec2(gl_FragCoord.xy)\n"                                                       \
    "out vec4 color;\n"

// Pixels go row by row, with y rising.
typedef struct {
    Word given[RIG_PIXELS][4]; // the input of that name, if the shader has one
    bool dead[RIG_PIXELS];     // lanes that are not live
    Word uniforms[64];         // in the interface's order
    TextureBinding textures[4];

    Word color[RIG_PIXELS][4];
    bool kept[RIG_PIXELS];
} RigPicture;

// Fails the test if glslang does. The caller frees the bytes.
Bytes rig_spirv(const char *glsl);

// NULL if the compiler refuses it.
Program *rig_translate(const char *glsl, Error *error);

// For the current instruction set.
bool rig_run(Program *program, int interleave, RigPicture *picture, Error *error);

// Both of those, which must succeed.
void rig_draw(const char *glsl, RigPicture *picture);

// Fails the test unless every instruction set, with several interleavings, gives the same bits.
void rig_draw_every_way(const char *glsl, RigPicture *picture);

// cmocka's group set-up: a scratch folder, with the cache in it. scratch_leave is the tear-down.
int rig_enter(void **state);

// Random texels, whose values have 8 bits.
void rig_make_texture(Texture *texture, int width, int height, TextureWrap wrap,
                      TextureFilter filter, uint64_t seed);
