// Takes a module's variables apart into a ShaderInterface.
#include <stdio.h>
#include <stdlib.h>

#include "core/compiler/spirv/module.h"

enum { MAX_NAME = 512 };

typedef struct {
    Module *module;
    Arena *arena;
    Error *error;
    ShaderInterface *interface;
    LIST(ShaderVariable) found;
    int words, max_words;
    const char *plural; // of what is being listed
} Reflector;

static bool add_texture(Reflector *reflector, const SpirvType *type, const char *name) {
    ShaderInterface *interface = reflector->interface;
    if (interface->texture_count == SHADER_MAX_TEXTURES)
        return fail_input(reflector->error, "there are over %d textures", SHADER_MAX_TEXTURES);
    name = arena_format(reflector->arena, reflector->error, "%s", name);
    interface->textures[interface->texture_count++] = (ShaderTexture){name, type->shape};
    return name != NULL;
}

static bool is_plain(const SpirvType *type) {
    return type->op >= SpvOpTypeBool && type->op <= SpvOpTypeMatrix;
}

static bool add_plain(Reflector *reflector, const SpirvType *type, ShaderVariable variable) {
    const SpirvType *item = is_plain(type) ? type : type->item;
    variable.name = arena_format(reflector->arena, reflector->error, "%s", variable.name);
    variable.type = type->word_kinds[0];
    variable.columns = item->op == SpvOpTypeMatrix ? item->length : 1;
    variable.rows = item->words / variable.columns;
    variable.length = item == type ? 0 : type->length;
    variable.offset = reflector->words;
    variable.size = type->words;
    reflector->words += type->words;
    if (reflector->words > reflector->max_words)
        return fail_input(reflector->error, "the %s hold over %d numbers", reflector->plural,
                          reflector->max_words);
    return variable.name && list_append(&reflector->found, variable, reflector->error);
}

static bool add_variable(Reflector *reflector, const SpirvType *type, ShaderVariable variable) {
    if (type->words == 0 || type->op == SpvOpTypeSampler)
        return true;
    if (type->length == 0 && type->word_kinds[0] == WORD_TEXTURE)
        return add_texture(reflector, type, variable.name);
    if (is_plain(type) || (type->op == SpvOpTypeArray && is_plain(type->item)))
        return add_plain(reflector, type, variable);
    for (int i = 0; i < type->length; i++) {
        const SpirvType *part_type = type;
        int offset = 0;
        type_enter(&part_type, i, &offset);
        char name[MAX_NAME];
        const int length = type->members
                               ? snprintf(name, sizeof name, "%s%s%s", variable.name,
                                          *variable.name ? "." : "", type->members[i].name)
                               : snprintf(name, sizeof name, "%s[%d]", variable.name, i);
        if (length >= MAX_NAME)
            return fail_input(reflector->error, "a name has over %d letters", MAX_NAME - 1);
        ShaderVariable part = variable;
        part.name = name;
        part.initial = variable.initial ? variable.initial + offset : NULL;
        if (type->members && type->members[i].built_in)
            part.built_in = type->members[i].built_in;
        if (!add_variable(reflector, part_type, part))
            return false;
    }
    return true;
}

static bool add_declared(Reflector *reflector, const Instruction *declaration) {
    const Module *module = reflector->module;
    Definition *defined = &module->definitions[declaration->result];
    const SpirvType *type = pointee_of(module, declaration->result);
    const Instruction *pointer = defined_by(module, declaration->type, SpvOpTypePointer);
    const bool block = pointer && definition(module, operand(pointer, 1))->block;
    const SpirvId initial = operand(declaration, 1);
    defined->first_word = reflector->words;
    defined->first_texture = reflector->interface->texture_count;
    const ShaderVariable variable = {
        .name = defined->name && !block ? defined->name : "",
        .initial = type_of(module, initial) == type ? definition(module, initial)->constant : NULL,
        .location = defined->location - 1,
        .semantic = defined->semantic,
        .built_in = defined->built_in,
        .flat = defined->flat,
        .no_perspective = defined->no_perspective,
    };
    return add_variable(reflector, type, variable);
}

static bool has_storage(const Instruction *variable, SpvStorageClass wanted) {
    const uint32_t storage = operand(variable, 0);
    const bool uniform =
        storage == SpvStorageClassUniformConstant || storage == SpvStorageClassPushConstant;
    return (uniform ? SpvStorageClassUniform : storage) == wanted;
}

static bool list_variables(Reflector *reflector, SpvStorageClass storage, const char *plural,
                           int max_words, ShaderVariables *variables) {
    reflector->found.count = 0;
    reflector->words = 0;
    reflector->max_words = max_words;
    reflector->plural = plural;
    for (int i = 0; i < reflector->module->instruction_count; i++) {
        const Instruction *instruction = &reflector->module->instructions[i];
        if (instruction->op == SpvOpVariable && has_storage(instruction, storage) &&
            !add_declared(reflector, instruction))
            return false;
    }
    const int count = reflector->found.count;
    ShaderVariable *items = arena_new(reflector->arena, count, sizeof *items, reflector->error);
    if (items && count > 0)
        memcpy(items, reflector->found.items, count * sizeof *items);
    *variables = (ShaderVariables){items, count, reflector->words};
    return items != NULL;
}

bool module_reflect(Module *module, Arena *arena, ShaderInterface *interface, Error *error) {
    *interface = (ShaderInterface){.stage = module->stage};
    Reflector reflector = {module, arena, error, .interface = interface};
    const bool listed = list_variables(&reflector, SpvStorageClassUniform, "uniforms",
                                       SHADER_MAX_UNIFORM_WORDS, &interface->uniforms) &&
                        list_variables(&reflector, SpvStorageClassInput, "inputs",
                                       SHADER_MAX_COMPONENTS, &interface->inputs) &&
                        list_variables(&reflector, SpvStorageClassOutput, "outputs",
                                       SHADER_MAX_COMPONENTS, &interface->outputs);
    free(reflector.found.items);
    return listed;
}

bool shader_reflect(const void *spirv, size_t size, Arena *arena, ShaderInterface *interface,
                    Error *error) {
    Module module;
    return module_read(&module, spirv, size, arena, error) &&
           module_reflect(&module, arena, interface, error);
}
