#include "core/shader/glsl_shader.h"

#include <stdlib.h>

#include "core/shader/glsl/compile.h"
#include "core/shader/glsl_uniforms.h"
#include "core/shader/pipelines.h"
#include "core/shader/text/listing.h"

const char *const shader_own_keys[] = {"type",     "extends", "common", "buffers",
                                       "uniforms", "comment", NULL};

static bool translate(Shader *shader, Glsl *glsl, ShaderStage which, Error *error) {
    Stage *stage = which == STAGE_VERTEX ? &shader->vertex : &shader->fragment;
    Bytes spirv = {0};
    bool ok = glsl_compile(glsl, which, &spirv, &shader->digest, error);
    if (ok) {
        const ProgramSource source = {spirv.items, spirv.count, .as_vertex = which == STAGE_VERTEX};
        stage->program = program_translate(&source, error);
        ok = stage->program || fail_within(error, "%s", glsl->name);
    }
    free(spirv.items);
    return ok;
}

// ---- What a shader's own inputs and outputs may be

static bool check_inputs(const Shader *shader, Error *error) {
    const ShaderVariables *inputs = &program_interface(shader->fragment.program)->inputs;
    for (const ShaderVariable *input = inputs->items; input < inputs->items + inputs->count;
         input++) {
        const bool is_given = name_is_reserved(input->name) ||
                              (shader->inputs.is_picture && strcmp(input->name, "v_texcoord") == 0);
        if (!is_given && stage_reads(&shader->fragment, input->name))
            return fail_input(error, "%s: reads the input \"%s\", which nothing gives; %s",
                              shader->type.name, input->name,
                              shader->inputs.is_picture
                                  ? "a picture has gl_FragCoord and v_texcoord"
                                  : "a surface has the fields of Surface");
    }
    return true;
}

static bool is_written(const Program *program, const ShaderVariable *output) {
    for (int i = 0; i < output->size; i++)
        if (program_usage(program)->outputs[output->offset + i].kind != ORIGIN_UNWRITTEN)
            return true;
    return false;
}

// A shader with its own main may have several outputs, and the picture is the first.
static bool choose_color_output(Shader *shader, GlslForm form, Error *error) {
    const Program *program = shader->fragment.program;
    const ShaderVariables *outputs = &program_interface(program)->outputs;
    const ShaderVariable *first = NULL;
    for (const ShaderVariable *each = outputs->items; each < outputs->items + outputs->count;
         each++) {
        if (each->built_in != BUILT_IN_NONE && is_written(program, each))
            return fail_input(error, "%s: writes %s, which sonarfx does not support",
                              shader->type.name, each->name);
        if (each->type == SCALAR_FLOAT && is_written(program, each) &&
            (!first || each->location < first->location))
            first = each;
    }
    shader->color_output = form == GLSL_MAIN && first ? first->name : "sfx_color";
    return true;
}

// ---- The type

static double period(const void *settings, const Param *rate, int part, const char **why_not) {
    (void)settings, (void)part;
    *why_not = "the shader does not say when this repeats, as [rate, period 6.2831853] would";
    return rate->period;
}

// One that sets its alpha, or looks at what lies behind it, is drawn after the opaque objects.
static bool is_translucent(const Shader *shader) {
    return shader_uses(shader, "sfx_scene_depth") || shader_uses(shader, "sfx_scene_color") ||
           (stage_changes(&shader->fragment, "sfx_new_alpha", "sfx_alpha") &&
            !stage_gives_only(&shader->fragment, "sfx_new_alpha", 1));
}

bool glsl_shader_build(Shader *shader, Glsl *glsl, Error *error) {
    const bool is_picture = glsl->form != GLSL_SURFACE;
    shader->inputs.name = glsl->name;
    shader->inputs.is_picture = is_picture;
    if (!translate(shader, glsl, STAGE_FRAGMENT, error))
        return false;
    shader->is_standard =
        !is_picture && (stage_changes(&shader->fragment, "sfx_new_metallic", "sfx_metallic") ||
                        stage_changes(&shader->fragment, "sfx_new_roughness", "sfx_roughness"));
    const ShaderKind kind = is_picture            ? *ISA_SELECT(picture_shader_kind)
                            : shader->is_standard ? *ISA_SELECT(standard_shader_kind)
                                                  : *ISA_SELECT(surface_shader_kind);
    shader->type =
        (EffectType){.name = glsl->name,
                     .summary = glsl->source.heading ? glsl->source.heading : kind.summary,
                     .draws_pictures = is_picture,
                     .period = period,
                     .describe = kind.describe,
                     .data = shader,
                     .is_shader = true};
    if ((glsl->has_vertex && !translate(shader, glsl, STAGE_VERTEX, error)) ||
        !check_inputs(shader, error) || !choose_color_output(shader, glsl->form, error) ||
        !glsl_uniforms_collect(shader, glsl, error) ||
        !shader_table_build(&shader->table, kind.keys, shader_own_keys, shader->inputs.uniforms,
                            shader->inputs.uniform_names.list.count, !is_picture, &shader->arena,
                            error))
        return false;
    shader->type.params = shader->table.all;
    shader->type.translucent = is_translucent(shader);
    return true;
}
