// What a SPIR-V module declares: its uniforms, textures, inputs and outputs, used or not.
#pragma once

#include "core/base/memory.h"

// The stated limits of a shader. A word is one float, integer or truth value.
enum {
    SHADER_MAX_MODULE_BYTES = 16 << 20,
    SHADER_MAX_TYPE_WORDS = 16384,    // of one array or struct
    SHADER_MAX_ARRAY_WORDS = 16384,   // of all the arrays that change while a shader runs
    SHADER_MAX_UNIFORM_WORDS = 65536, // of all uniforms
    SHADER_MAX_COMPONENTS = 128,      // words of all inputs, and of all outputs
    SHADER_MAX_TEXTURES = 32,
    SHADER_MAX_NESTING = 1024,      // of branches, loops and calls within each other
    SHADER_MAX_CALL_DEPTH = 64,     // of large functions, which are not inlined
    SHADER_MAX_OPERATIONS = 100000, // on single words, in the compiled program
    SHADER_MAX_STEPS = 1 << 27,     // operations that the loops of one 2x2 quad may run
};

typedef enum { STAGE_VERTEX, STAGE_FRAGMENT } ShaderStage;
typedef enum { SCALAR_FLOAT, SCALAR_INT, SCALAR_UINT, SCALAR_BOOL } ScalarType;

typedef union {
    float real;
    int32_t integer;
    uint32_t bits; // a truth value is true unless all are 0
} Word;

typedef enum {
    BUILT_IN_NONE,
    BUILT_IN_POSITION,
    BUILT_IN_FRAG_COORD,
    BUILT_IN_FRONT_FACING,
    BUILT_IN_FRAG_DEPTH,
    BUILT_IN_VERTEX_INDEX,
    BUILT_IN_INSTANCE_INDEX,
    BUILT_IN_OTHER, // such as gl_PointSize
} BuiltIn;

// A scalar, vector or matrix, or an array of them. Structs, blocks and arrays of arrays are taken
// apart, as OpenGL does, into names such as "lamps[1].color"; a block's own name is left out.
// Words lie side by side without padding: item after item, and column after column as SPIR-V sees
// them (an HLSL matrix's rows are SPIR-V's columns).
typedef struct {
    const char *name; // "" if the module gives none
    ScalarType type;
    int rows, columns; // a vec3 has 3 and 1
    int length;        // of the array; 0 for none
    int offset, size;  // in words, among all uniforms, all inputs or all outputs

    const Word *initial; // a uniform's initialiser, or NULL

    int location;         // of an input or output, or -1
    const char *semantic; // HLSL's, as written, or NULL
    BuiltIn built_in;
    bool flat, no_perspective;
} ShaderVariable;

typedef struct {
    ShaderVariable *items;
    int count;
    int words; // of them all
} ShaderVariables;

typedef enum { TEXTURE_2D, TEXTURE_CUBE, TEXTURE_3D, TEXTURE_2D_ARRAY } TextureShape;

// An array of textures gives one for each item, named "maps[0]" and so on. HLSL's sampler states
// are ignored, since a Texture has its own.
typedef struct {
    const char *name;
    TextureShape shape;
} ShaderTexture;

typedef struct {
    ShaderStage stage;
    ShaderVariables uniforms, inputs, outputs; // in the module's order
    ShaderTexture textures[SHADER_MAX_TEXTURES];
    int texture_count;
} ShaderInterface;

// Runs no tool. All that the interface points to is in the arena.
bool shader_reflect(const void *spirv, size_t size, Arena *arena, ShaderInterface *interface,
                    Error *error);
