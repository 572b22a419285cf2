// A SPIR-V module, split into instructions and indexed by id. Nothing here trusts the module: a
// missing operand reads as 0, and an unknown id has an empty definition.
#pragma once

#include <spirv/unified1/spirv.h>

#include "core/compiler/spirv/interface.h"

typedef uint32_t SpirvId;

typedef struct {
    SpvOp op;
    SpirvId type, result; // 0 where there is none
    int operand_count;    // after those two
    const uint32_t *operands;
} Instruction;

// What one word of a type holds: a ScalarType, or one of these.
enum { WORD_TEXTURE = SCALAR_BOOL + 1, WORD_SAMPLER };

typedef struct SpirvType SpirvType;

typedef struct {
    const SpirvType *type;
    int offset; // words
    const char *name;
    BuiltIn built_in;
} SpirvMember;

// Every value is a flat list of words, in which a texture or a sampler counts as one.
struct SpirvType {
    SpvOp op;
    int words, depth;
    const uint8_t *word_kinds;
    int length;            // of a vector, matrix, array or struct
    const SpirvType *item; // of a vector, matrix or array; a pointer's target
    SpirvMember *members;  // of a struct
    TextureShape shape;    // of a texture
};

// All that the module says about one id.
typedef struct {
    const Instruction *instruction; // NULL if nothing defines it
    SpirvType *type;                // the type that the id is
    const Word *constant;           // the constant that the id is
    const char *name, *semantic;
    int location; // plus 1
    BuiltIn built_in;
    bool flat, no_perspective, block;
    int first_word, first_texture; // a variable's place in the interface, set by reflection
} Definition;

typedef struct {
    const Instruction *instructions; // end with an OpNop
    int instruction_count;
    Definition *definitions;
    SpirvId id_bound, entry_point, glsl_instructions;
    ShaderStage stage;
    bool hlsl;
} Module;

// In read.c. The module is copied into the arena.
bool module_read(Module *module, const void *spirv, size_t size, Arena *arena, Error *error);

// In reflect.c.
bool module_reflect(Module *module, Arena *arena, ShaderInterface *interface, Error *error);

static inline uint32_t operand(const Instruction *instruction, int index) {
    return index < instruction->operand_count ? instruction->operands[index] : 0;
}

// The id itself, or 0 if it is beyond the bound.
static inline SpirvId checked_id(const Module *module, SpirvId id) {
    return id < module->id_bound ? id : 0;
}

static inline const Definition *definition(const Module *module, SpirvId id) {
    return &module->definitions[checked_id(module, id)];
}

// The instruction that defines the id, if it has that opcode; else NULL.
static inline const Instruction *defined_by(const Module *module, SpirvId id, SpvOp op) {
    const Instruction *instruction = definition(module, id)->instruction;
    return instruction && instruction->op == op ? instruction : NULL;
}

// Never NULL: what is not a type gives one of no words.
const SpirvType *type_named(const Module *module, SpirvId id);
const SpirvType *type_of(const Module *module, SpirvId value);

// The target of a variable or another pointer.
const SpirvType *pointee_of(const Module *module, SpirvId pointer);

// Steps into an item or member of `*type` and adds its place to `*offset`. An index beyond the ends
// is clamped. False if the type has no parts.
bool type_enter(const SpirvType **type, int32_t index, int *offset);

#define fail_malformed(error) fail_input(error, "the SPIR-V module is malformed")
