#include "core/shader/shader.h"

bool shader_uses(const Shader *shader, const char *name) {
    for (size_t i = 0; i < shader->programs.count; i++)
        if (stage_uses(&(Stage){.program = shader->programs.items[i].program}, name))
            return true;
    return stage_uses(&shader->vertex, name) || stage_uses(&shader->fragment, name);
}

Program *shader_find_program(const Shader *shader, Digest source) {
    for (size_t i = 0; i < shader->programs.count; i++)
        if (memcmp(&shader->programs.items[i].source, &source, sizeof source) == 0)
            return shader->programs.items[i].program;
    return NULL;
}

bool shader_adopt_program(Shader *shader, Program *program, Digest source, Error *error) {
    if (list_append(&shader->programs, ((PassProgram){program, source}), error))
        return true;
    program_free(program);
    return false;
}
