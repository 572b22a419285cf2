// A shader stage as machine code. Its life is:
//
//     program_translate    SPIR-V to our IR; says what the shader really uses
//     program_load         the IR to C, and through the C compiler or the cache into memory
//     program_prepare      once a frame
//     program_run          for each batch of vectors, on any thread
//
// Messages do not name the shader: the caller puts its file in front.
#pragma once

#include "core/compiler/spirv/interface.h"
#include "core/texture/texture.h"

typedef struct Program Program;

// ---- Translating

// A uniform whose value is compiled in, so that what it switches off costs nothing and is not used.
typedef struct {
    const char *name; // as in ShaderVariable
    const Word *words;
} FixedUniform;

// The module is glslang's own output, not optimised (-Od), with one entry point.
typedef struct {
    const void *spirv;
    size_t size; // bytes
    const FixedUniform *fixed;
    int fixed_count;
} ProgramSource;

// Needs spirv-val unless the cache knows the module, and no C compiler. NULL on failure.
Program *program_translate(const ProgramSource *source, Error *error);
void program_free(Program *program);

// Where one word of the outputs comes from. That shows whether a shader left a default as it was.
typedef struct {
    enum { ORIGIN_UNWRITTEN, ORIGIN_CONSTANT, ORIGIN_UNIFORM, ORIGIN_INPUT, ORIGIN_COMPUTED } kind;
    Word value; // the constant, or the word's offset among the uniforms or the inputs
} OutputOrigin;

// What can affect the results.
typedef struct {
    bool inputs[SHADER_MAX_COMPONENTS];          // for each word
    OutputOrigin outputs[SHADER_MAX_COMPONENTS]; // for each word; an unwritten one gives 0
    const bool *uniforms;                        // for each of the interface's uniforms
    bool textures[SHADER_MAX_TEXTURES];          // for each of its textures
    bool mipmaps[SHADER_MAX_TEXTURES];           // a level other than the first may be asked for
    bool derivatives; // quads must be whole; also set by look-ups that choose their own level
    bool discards;
} ProgramUsage;

// Both last as long as the program. The interface equals shader_reflect's.
const ShaderInterface *program_interface(const Program *program);
const ProgramUsage *program_usage(const Program *program);

// ---- Loading

// Compiles for isa_current(). `invocations` is about how many pixels or vertices the whole command
// will shade: a larger job is worth a longer compilation. No result depends on it. Different
// programs may be loaded on different threads at once.
//
// SONARFX_CC names the C compiler, with any flags after spaces, in place of cc, and
// SONARFX_INTERLEAVE forces how many vectors are computed side by side.
bool program_load(Program *program, double invocations, Error *error);

// ---- Running

// A 3D texture or an array has this one layer. A cube's faces are square and of one size, in the
// order +x, -x, +y, -y, +z, -z, and their row 0 is at OpenGL's t = 0. NULL reads as zeros.
typedef struct {
    const Texture *faces[6]; // only the first, unless the shape is TEXTURE_CUBE
} TextureBinding;

typedef struct {
    const Word *uniforms;           // interface.uniforms.words of them
    const TextureBinding *textures; // interface.texture_count of them
    bool y_runs_up; // the shader's y grows toward a block's first row: the sign of dFdy
} ProgramBindings;

typedef struct ProgramFrame ProgramFrame;

// Works out all that is the same for every lane. The frame is in the arena, and of the bindings it
// refers only to the Textures themselves. It may be made before the program is loaded.
const ProgramFrame *program_prepare(const Program *program, const ProgramBindings *bindings,
                                    Arena *arena, Error *error);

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

// Runs any number of vectors, which are blocks (simd/block.h) if the program takes derivatives.
// Neighbours in the array should be neighbours in the picture. Lanes that are not live get
// meaningless outputs. Fails, as ERROR_INPUT, only if a live lane exceeds SHADER_MAX_STEPS; finding
// that out takes about a second, so the caller should then give up.
bool program_run(const ProgramFrame *frame, const ProgramLayout *layout, void *vectors, int count,
                 Error *error);
