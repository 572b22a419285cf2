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

const Shader *shader_set_add(ShaderSet *set, const ShaderRequest *request, Sources *sources,
                             Error *error) {
    Shader *shader = memory_new(1, sizeof *shader, error);
    if (!shader || !list_append(&set->shaders, shader, error)) {
        free(shader);
        return NULL;
    }
    shader->inputs.audio = &set->audio;
    shader->vertex.inputs = shader->fragment.inputs = &shader->inputs;
    return read_shader(shader, request, sources, error) ? shader : NULL;
}

void shader_set_mark_drawn(ShaderSet *set, const EffectType *type) {
    for (size_t i = 0; shader_of(type) && i < set->shaders.count; i++)
        set->shaders.items[i]->is_drawn |= &set->shaders.items[i]->type == type;
}

typedef struct {
    ShaderSet *set;
    double invocations;
} Loading;

// Each shader has two steps. Vertices are few, so their stage is compiled as for a small job.
static bool load_stage(void *context, int index, Error *error) {
    const Loading *loading = context;
    const Shader *shader = loading->set->shaders.items[index / 2];
    Program *program = index % 2 ? shader->vertex.program : shader->fragment.program;
    return !shader->is_drawn || !program ||
           program_load(program, index % 2 ? 0 : loading->invocations, error) ||
           fail_within(error, "%s", shader->type.name);
}

bool shader_set_load(ShaderSet *set, double invocations, Error *error) {
    set->is_loaded =
        set->is_loaded || set->shaders.count == 0 ||
        parallel_for(2 * (int)set->shaders.count, load_stage, &(Loading){set, invocations}, error);
    return set->is_loaded;
}

void shader_set_free(ShaderSet *set) {
    for (size_t i = 0; i < set->shaders.count; i++) {
        Shader *shader = set->shaders.items[i];
        program_free(shader->vertex.program);
        program_free(shader->fragment.program);
        names_free(&shader->inputs.uniform_names);
        arena_free(&shader->arena);
        free(shader);
    }
    free(set->shaders.items);
    free(set->audio.waveform.samples.items);
    *set = (ShaderSet){0};
}
