#include "core/unity/unity.h"

#include <stdlib.h>

#include "core/unity/draw/binding.h"
#include "core/unity/draw/pipelines.h"
#include "core/unity/draw/state.h"
#include "core/unity/lab_file.h"
#include "core/unity/parameters.h"
#include "core/unity/passes.h"

// ---- Its pipelines

// A named GrabPass is drawn once for all that have its name, and any other for each object.
static Capture capture_of(const UnityPass *pass) {
    Digest name = {0};
    digest_add_text(&name, pass->grab_texture);
    return pass->grabs_for_each_object ? (Capture){(uint64_t)pass->grab_number, true}
                                       : (Capture){name.low, false};
}

// An image effect leaves its alpha as it is, and its quad has no back.
static void fit_to_picture(RenderState *state, PipelineRole role) {
    if (role == ROLE_BACKGROUND)
        *state = render_state_for(BLEND_OPAQUE);
    else if (state->blend == BLEND_OPAQUE)
        state->blend = BLEND_REPLACE;
}

static void describe(const void *settings, const PipelineTarget *target, Pipeline *pipeline) {
    const UnityPass *pass = pass_of(target, settings);
    const bool on_object = target->role == ROLE_SURFACE;
    Error checked_already;
    unity_state(pass, target->effect_data, settings, &pipeline->state, &checked_already);
    if (!on_object)
        fit_to_picture(&pipeline->state, target->role);
    pipeline->is_hidden = !pass_is_chosen(pass, settings) || (!on_object && pass->added_light >= 0);
    pipeline->casts_no_shadow = !pass->casts_shadow;
    PassDescribe *describe_pass = pass->kind == PASS_BARE      ? ISA_SELECT(describe_bare_pass)
                                  : pass->kind == PASS_SURFACE ? ISA_SELECT(describe_surface_pass)
                                  : target->role == ROLE_BACKGROUND
                                      ? ISA_SELECT(describe_skybox_pass)
                                      : ISA_SELECT(describe_program_pass);
    describe_pass(pass, settings, pipeline);
    if (pipeline->uses & USES_EARLIER_COLOR) {
        pipeline->capture = capture_of(pass);
        pipeline->uses |= pass->grabs_for_each_object ? USES_OBJECT : 0;
    }
}

static double period(const void *settings, const Param *rate, int part, const char **why_not) {
    (void)settings, (void)rate, (void)part;
    *why_not = "a Unity shader does not say when it repeats";
    return 0;
}

// ---- Building it

// A copy in the shader's arena, which ends with NULL.
static const char *const *keep_words(Build *build, const char *const *words, size_t count) {
    Arena *arena = &build->shader->arena;
    const char **kept = arena_new(arena, count + 1, sizeof *kept, build->error);
    for (size_t i = 0; kept && i < count; i++)
        if (!(kept[i] = arena_format(arena, build->error, "%s", words[i])))
            return NULL;
    return kept;
}

static bool choose_keywords(Build *build, const Keywords *given) {
    if (given)
        return list_extend(&build->chosen, given->items, given->count, build->error);
    for (const LabProperty *each = build->unity->lab.properties; each; each = each->next)
        if (!keywords_follow(&build->chosen, each, each->value[0], &build->shader->arena,
                             build->error))
            return false;
    return true;
}

static bool find_queue(Build *build, const LabState *state, int *queue) {
    if ((*queue = lab_queue(state->queue)) >= 0)
        return true;
    *queue = UNITY_GEOMETRY_QUEUE;
    return build_note(build,
                      "%s:%d: there is no queue \"%s\", so as in Unity it is drawn with Geometry",
                      build->unity->lab.path, state->tags_line, state->queue);
}

static bool keep_results(Build *build) {
    UnityShader *unity = build->unity;
    const size_t count = build->passes.count;
    unity->pass_count = (int)count;
    return (unity->passes =
                arena_new(&build->shader->arena, count, sizeof(UnityPass), build->error)) &&
           memcpy(unity->passes, build->passes.items, count * sizeof(UnityPass)) &&
           (unity->keywords = keep_words(build, build->declared.items, build->declared.count)) &&
           (unity->chosen = keep_words(build, build->chosen.items, build->chosen.count)) &&
           (unity->notes = keep_words(build, build->notes.items, build->notes.count));
}

static void make_type(Shader *shader, int queue) {
    static const char *const clocks[] = {"_Time", "_SinTime", "_CosTime"};
    const UnityShader *unity = shader->unity;
    EffectType *type = &shader->type;
    *type = (EffectType){.name = unity->lab.path,
                         .summary = unity->lab.name,
                         .params = shader->table.all,
                         .translucent = queue - UNITY_GEOMETRY_QUEUE > QUEUE_LAST_OPAQUE,
                         .draws_pictures = true,
                         .period = period,
                         .describe = describe,
                         .pipeline_count = unity->pass_count,
                         .data = shader,
                         .is_shader = true};
    for (const UnityPass *pass = unity->passes; pass < unity->passes + unity->pass_count; pass++) {
        type->draws_pictures &= !pass->is_seen || pass->kind == PASS_PROGRAM;
        for (size_t i = 0; i < COUNT_OF(pass->variants); i++) {
            const Wiring *wiring = pass->variants[i] ? &pass->variants[i]->wiring : &(Wiring){0};
            type->needs_tangents |=
                (wiring->vertex.reads | wiring->fragment.reads) >> WIRE_TANGENT & 1;
        }
    }
    for (size_t i = 0; i < COUNT_OF(clocks); i++)
        shader->clock =
            !shader->clock && shader_uses(shader, clocks[i]) ? clocks[i] : shader->clock;
}

static bool build_shader(Build *build, const UnityRequest *request) {
    Shader *shader = build->shader;
    ShaderLab *lab = &build->unity->lab;
    const LabSubShader *subshader;
    int queue;
    if (!lab_file_read(lab, request->path, &shader->arena, build->sources, &shader->digest,
                       build->error) ||
        !(subshader = lab_subshader(lab, build->error)) ||
        !choose_keywords(build, request->keywords) ||
        !find_queue(build, &subshader->state, &queue) || !passes_build(build, subshader) ||
        !parameters_build(build, queue) || !keep_results(build))
        return false;
    shader->inputs.name = lab->path;
    make_type(shader, queue);
    return true;
}

const Shader *unity_shader_add(ShaderSet *set, const UnityRequest *request, UnityProjects *projects,
                               Sources *sources, Error *error) {
    Shader *shader = shader_set_add_empty(set, error);
    UnityShader *unity = shader ? arena_new(&shader->arena, 1, sizeof *unity, error) : NULL;
    if (!unity)
        return NULL;
    shader->unity = unity;
    Build build = {shader, unity, &request->scene, projects, sources, .error = error};
    const bool ok = build_shader(&build, request);
    free(build.chosen.items);
    free(build.declared.items);
    free(build.passes.items);
    free(build.notes.items);
    return ok ? shader : NULL;
}

// ---- Using it

int unity_chosen_passes(const Shader *shader, const void *settings) {
    int count = 0;
    for (int i = 0; i < shader->unity->pass_count; i++)
        count += pass_is_chosen(&shader->unity->passes[i], settings) &&
                 shader->unity->passes[i].added_light < 0;
    return count;
}

static bool check_pass(const UnityPass *pass, const Shader *shader, const void *settings,
                       PipelineRole role, Error *error) {
    Pipeline pipeline = {0};
    if (!unity_state(pass, shader, settings, &pipeline.state, error))
        return false;
    pass_describe_uses(pass, settings, &pipeline);
    const unsigned of_scene = USES_SCENE_DEPTH | USES_SCENE_NORMALS | USES_EARLIER_COLOR;
    if (role == ROLE_BACKGROUND && pipeline.uses & of_scene)
        return fail_input(error, "%s:%d: a background is drawn first, and so cannot read the scene",
                          pass->file, pass->line);
    return role == ROLE_SURFACE || !pipeline.state.stencil.enabled ||
           fail_input(error, "%s:%d: Stencil is supported only on objects", pass->file, pass->line);
}

bool unity_shader_check(const Shader *shader, const void *settings, PipelineRole role,
                        Error *error) {
    const UnityShader *unity = shader->unity;
    const int count = unity_chosen_passes(shader, settings),
              chosen = ((const UnitySettings *)settings)->pass;
    if (count == 0 && (chosen >= 0 || role != ROLE_SURFACE))
        return fail_input(error, "%s: %s draws no colour by itself", unity->lab.path,
                          chosen >= 0 ? "that pass" : "it");
    if (count > 1 && role == ROLE_BACKGROUND)
        return fail_input(
            error, "%s: a skybox of several passes is not supported; choose one with \"pass\"",
            unity->lab.path);
    for (const UnityPass *pass = unity->passes; pass < unity->passes + unity->pass_count; pass++)
        if ((pass_is_chosen(pass, settings) || pass->casts_shadow) &&
            !check_pass(pass, shader, settings, role, error))
            return false;
    return true;
}

bool unity_shader_uses(const Shader *shader, const void *settings, const char *name) {
    const UnityShader *unity = shader->unity;
    for (const UnityPass *pass = unity->passes; pass < unity->passes + unity->pass_count; pass++) {
        if (!pass_is_chosen(pass, settings) && !pass->casts_shadow)
            continue;
        for (int i = 0; i < LAB_SETTING_COUNT; i++)
            if (pass->state.values[i].property && strcmp(pass->state.values[i].property, name) == 0)
                return true;
        if (pass_uses(pass, name))
            return true;
    }
    return false;
}
