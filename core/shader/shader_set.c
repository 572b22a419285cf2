#include "core/shader/shader_set.h"

#include <stdlib.h>

#include "core/os/parallel.h"
#include "core/shader/glsl_shader.h"

static bool add_text(Source *source, SourceText text, Error *error) {
    if (text.text)
        return source_add_text(source, text, error);
    return !text.path || source_add_file(source, text.path, error);
}

static bool read_shader(Shader *shader, const ShaderRequest *request, Sources *sources,
                        Error *error) {
    Arena *arena = &shader->arena;
    Glsl glsl = {.name = arena_format(arena, error, "%s", request->code.name),
                 .source = {.arena = arena, .files = sources},
                 .cube_channels = request->cube_channels};
    const bool ok = glsl.name && add_text(&glsl.source, request->common, error) &&
                    add_text(&glsl.source, request->code, error) && glsl_analyse(&glsl, error) &&
                    glsl_shader_build(shader, &glsl, error);
    glsl_free(&glsl);
    return ok && (!request->title ||
                  (shader->type.summary = arena_format(arena, error, "%s", request->title)));
}

Shader *shader_set_add_empty(ShaderSet *set, Error *error) {
    Shader *shader = memory_new(1, sizeof *shader, error);
    if (!shader || !list_append(&set->shaders, shader, error)) {
        free(shader);
        return NULL;
    }
    shader->inputs.audio = &set->audio;
    shader->vertex.inputs = shader->fragment.inputs = &shader->inputs;
    return shader;
}

const Shader *shader_set_add(ShaderSet *set, const ShaderRequest *request, Sources *sources,
                             Error *error) {
    Shader *shader = shader_set_add_empty(set, error);
    return shader && read_shader(shader, request, sources, error) ? shader : NULL;
}

void shader_set_mark_drawn(ShaderSet *set, const EffectType *type) {
    for (size_t i = 0; shader_of(type) && i < set->shaders.count; i++)
        set->shaders.items[i]->is_drawn |= &set->shaders.items[i]->type == type;
}

typedef struct {
    Program *program;
    const char *name;
    double invocations;
} Loading;

typedef LIST(Loading) Loadings;

static bool load_program(void *context, int index, Error *error) {
    const Loading *loading = (const Loading *)context + index;
    return program_load(loading->program, loading->invocations, error) ||
           fail_within(error, "%s", loading->name);
}

// Vertices are few, so their stage is compiled as for a small job.
static bool list_programs(const Shader *shader, double invocations, Loadings *list, Error *error) {
    for (size_t i = 0; i < 2 + shader->programs.count; i++) {
        Program *program = i == 0   ? shader->fragment.program
                           : i == 1 ? shader->vertex.program
                                    : shader->programs.items[i - 2].program;
        if (!program)
            continue;
        const bool is_vertex = i == 1 || program_interface(program)->stage == STAGE_VERTEX;
        const Loading loading = {program, shader->type.name, is_vertex ? 0 : invocations};
        if (!list_append(list, loading, error))
            return false;
    }
    return true;
}

bool shader_set_load(ShaderSet *set, double invocations, Error *error) {
    Loadings list = {0};
    bool ok = true;
    for (size_t i = 0; ok && !set->is_loaded && i < set->shaders.count; i++)
        ok = !set->shaders.items[i]->is_drawn ||
             list_programs(set->shaders.items[i], invocations, &list, error);
    set->is_loaded =
        ok && (list.count == 0 || parallel_for((int)list.count, load_program, list.items, error));
    free(list.items);
    return set->is_loaded;
}

void shader_set_free(ShaderSet *set) {
    for (size_t i = 0; i < set->shaders.count; i++) {
        Shader *shader = set->shaders.items[i];
        program_free(shader->vertex.program);
        program_free(shader->fragment.program);
        for (size_t k = 0; k < shader->programs.count; k++)
            program_free(shader->programs.items[k].program);
        free(shader->programs.items);
        names_free(&shader->inputs.uniform_names);
        arena_free(&shader->arena);
        free(shader);
    }
    free(set->shaders.items);
    free(set->audio.waveform.samples.items);
    *set = (ShaderSet){0};
}
