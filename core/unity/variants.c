#include "core/unity/variants.h"

#include <stdlib.h>

static int added_of_type(const UnityScene *scene, LightType type) {
    return int_max(0, scene->lights[type] - (type == LIGHT_DIRECTIONAL));
}

int added_light_count(const UnityScene *scene) {
    int count = 0;
    for (int type = 0; type < LIGHT_TYPES; type++)
        count += added_of_type(scene, type);
    return count;
}

static bool define_macros(const Build *build, const HlslCode *code, LightMode mode, LightType light,
                          Names *macros) {
    static const char *const of_mode[] = {[MODE_FORWARD_BASE] = "UNITY_PASS_FORWARDBASE",
                                          [MODE_FORWARD_ADD] = "UNITY_PASS_FORWARDADD",
                                          [MODE_SHADOW_CASTER] = "UNITY_PASS_SHADOWCASTER"};
    static const char *const of_light[] = {
        [LIGHT_DIRECTIONAL] = "DIRECTIONAL", [LIGHT_POINT] = "POINT", [LIGHT_SPOT] = "SPOT"};
    const bool is_lit = mode == MODE_FORWARD_BASE || mode == MODE_FORWARD_ADD;
    const char *const names[] = {
        of_mode[mode],
        is_lit ? of_light[light] : NULL,
        is_lit && light == LIGHT_DIRECTIONAL ? "USING_DIRECTIONAL_LIGHT" : NULL,
        mode == MODE_FORWARD_BASE ? "UNITY_SHOULD_SAMPLE_SH" : NULL,
        mode == MODE_FORWARD_BASE ? "LIGHTPROBE_SH" : NULL,
        mode == MODE_FORWARD_BASE && build->scene->has_shadows ? "SHADOWS_SCREEN" : NULL,
        mode == MODE_SHADOW_CASTER ? "SHADOWS_DEPTH" : NULL,
        build->scene->is_linear ? NULL : "UNITY_COLORSPACE_GAMMA"};
    int number;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i] && !names_add(macros, names[i], &number, build->error))
            return false;
    return keywords_define(&build->chosen, &code->pragmas, macros, build->error);
}

static const Variant *compile(Build *build, const HlslCode *code, LightMode mode, LightType light) {
    Variant *variant = arena_new(&build->shader->arena, 1, sizeof *variant, build->error);
    const SourceLine *line = code->pragmas.fragment_line;
    Names macros = {0};
    const bool ok = variant && define_macros(build, code, mode, light, &macros) &&
                    hlsl_compile(code, &macros, build->shader, &variant->stages, build->error) &&
                    (wiring_make(&variant->wiring, variant->stages.vertex.program,
                                 variant->stages.fragment.program, code->pragmas.surface.function,
                                 build->error) ||
                     fail_within(build->error, "%s:%d", line->file, line->number));
    names_free(&macros);
    return ok ? variant : NULL;
}

// Our include files serve every kind of light, so only code that asks which it has is compiled
// for each.
static bool compile_added(Build *build, const HlslCode *code, UnityPass *pass) {
    static const char *const telling[] = {"DIRECTIONAL",
                                          "POINT",
                                          "SPOT",
                                          "USING_DIRECTIONAL_LIGHT",
                                          "UNITY_PASS_FORWARDBASE",
                                          "UNITY_PASS_FORWARDADD",
                                          "UNITY_APPLY_FOG",
                                          NULL};
    const bool asks = hlsl_mentions(code, telling);
    const Variant *latest = pass->variants[0];
    for (int type = 0; type < LIGHT_TYPES; type++) {
        if (added_of_type(build->scene, type) == 0)
            continue;
        if ((asks || !latest) && !(latest = compile(build, code, MODE_FORWARD_ADD, type)))
            return false;
        pass->variants[1 + type] = latest;
    }
    return true;
}

static bool declare_keywords(Build *build, const Pragmas *pragmas) {
    for (size_t i = 0; i < pragmas->keyword_sets.count; i++) {
        for (const char **word = pragmas->keyword_sets.items[i].words; *word; word++) {
            if (build->declared.count == MAX_KEYWORDS)
                return fail_input(build->error, "%s: over the limit of %d keywords",
                                  pragmas->fragment_line->file, MAX_KEYWORDS);
            if (!keywords_set(&build->declared, *word, true, build->error))
                return false;
        }
    }
    return true;
}

static bool compile_needed(Build *build, const HlslCode *code, LightMode mode, UnityPass *pass) {
    const bool adds_lights = pass->kind == PASS_SURFACE
                                 ? surface_model(&pass->surface) == MODEL_OWN_FUNCTION
                                 : mode == MODE_FORWARD_ADD;
    return (mode == MODE_FORWARD_ADD ||
            (pass->variants[0] = compile(build, code, mode, LIGHT_DIRECTIONAL))) &&
           (!adds_lights || compile_added(build, code, pass));
}

bool variants_compile(Build *build, const ShaderLab *lab, const LabPass *written, LightMode mode,
                      bool is_needed, UnityPass *pass) {
    HlslCode code = {.source = {.arena = &build->shader->arena, .files = build->sources}};
    bool ok = hlsl_read(&code, lab, &written->program, build->error) &&
              declare_keywords(build, &code.pragmas);
    code.pragmas.surface.places_in_clip = build->places_in_clip;
    pass->surface = code.pragmas.surface;
    pass->kind = pass->surface.function ? PASS_SURFACE : PASS_PROGRAM;
    if (ok && (pass->kind == PASS_SURFACE) != (written->kind == LAB_SURFACE))
        ok = lab_fail(build, lab, written->program.line,
                      "a program goes within a Pass, unless it has #pragma surface");
    ok = ok && (!is_needed || compile_needed(build, &code, mode, pass));
    hlsl_free(&code);
    return ok;
}
