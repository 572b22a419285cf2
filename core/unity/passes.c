#include "core/unity/passes.h"

#include <strings.h>

#include "core/unity/hlsl/includes.h"
#include "core/unity/lab_file.h"
#include "core/unity/variants.h"

// How many shaders may lead to each other, and how many passes they may have in all.
enum { MAX_REFERENCES = 64, MAX_PASSES = 256 };

typedef struct {
    Build *build;
    int number;     // of the SubShader's pass that is being added
    int references; // that have been followed
    bool has_caster;
    LabRefusal left_out; // the first pass that belongs to another render path
    struct {
        const char *texture; // NULL for the unnamed kind
        int number;
    } grabs[LAB_MAX_PASSES];
    int grab_count;
} Planner;

static bool add_pass(Planner *planner, const ShaderLab *lab, const LabPass *written);

static LightMode light_mode(const LabPass *pass) {
    static const char *const names[] = {"Always", "ForwardBase", "ForwardAdd", "ShadowCaster",
                                        NULL};
    return pass->kind == LAB_SURFACE ? MODE_FORWARD_BASE
           : pass->state.light_mode
               ? (LightMode)(1 + param_find_word(names, pass->state.light_mode))
               : MODE_ALWAYS;
}

static bool append(Planner *planner, const UnityPass *pass) {
    Build *build = planner->build;
    if (build->passes.count == MAX_PASSES)
        return fail_input(build->error,
                          "%s:%d: with those for each light, there are over %d passes", pass->file,
                          pass->line, MAX_PASSES);
    return list_append(&build->passes, *pass, build->error);
}

// ---- Other shaders

// One of the project's. *lab is NULL if none has the name.
static bool open_named(Planner *planner, const ShaderLab *from, int line, const char *name,
                       const ShaderLab **lab) {
    Build *build = planner->build;
    const char *path = file_is_built_in(name) ? name : NULL;
    *lab = NULL;
    if (++planner->references > MAX_REFERENCES)
        return lab_fail(build, from, line,
                        "UsePass and Fallback lead to over %d shaders, or in a circle",
                        MAX_REFERENCES);
    if (!path && !project_find_shader(build->projects, from->path, name, &path, build->error))
        return false;
    Shader *shader = build->shader;
    ShaderLab *read = path ? arena_new(&shader->arena, 1, sizeof *read, build->error) : NULL;
    *lab = read;
    return !path || (read && lab_file_read(read, path, &shader->arena, build->sources,
                                           &shader->digest, build->error));
}

typedef enum { CASTS_UNKNOWN, CASTS_NOTHING, CASTS_CUT_OUT, CASTS_SOLID } BuiltInShadow;

// Unity's own shaders are known by their families.
static BuiltInShadow built_in_shadow(const char *name) {
    static const char *const without[] = {"Transparent/", "Particles/", "Mobile/Particles/",
                                          "Unlit/",       "Sprites/",   "UI/",
                                          "GUI/",         "Skybox/"};
    static const char *const solid[] = {"Diffuse",   "VertexLit",   "Specular",      "Bumped ",
                                        "Parallax ", "Reflective/", "Self-Illumin/", "Mobile/",
                                        "Standard",  "Decal"};
    static const char legacy[] = "Legacy Shaders/";
    name += strspn(name, " ");
    name += strncasecmp(name, legacy, strlen(legacy)) == 0 ? strlen(legacy) : 0;
    if (strncasecmp(name, "Transparent/Cutout/", strlen("Transparent/Cutout/")) == 0)
        return CASTS_CUT_OUT;
    for (size_t i = 0; i < COUNT_OF(without); i++)
        if (strncasecmp(name, without[i], strlen(without[i])) == 0)
            return CASTS_NOTHING;
    for (size_t i = 0; i < COUNT_OF(solid); i++)
        if (strncasecmp(name, solid[i], strlen(solid[i])) == 0)
            return CASTS_SOLID;
    return CASTS_UNKNOWN;
}

// ---- Shadows

static bool add_solid_caster(Planner *planner, const ShaderLab *lab, int line) {
    planner->has_caster = true;
    return append(planner, &(UnityPass){PASS_BARE, lab->path, line, .number = -1,
                                        .casts_shadow = true, .added_light = -1});
}

// Adds the ShadowCaster pass of the shader with this name, or else of its Fallback.
static bool add_caster_of(Planner *planner, const ShaderLab *from, int line, const char *name) {
    const ShaderLab *lab;
    const BuiltInShadow shadow = built_in_shadow(name);
    if (shadow == CASTS_NOTHING || shadow == CASTS_SOLID)
        return shadow == CASTS_NOTHING || add_solid_caster(planner, from, line);
    if (!open_named(planner, from, line,
                    shadow == CASTS_CUT_OUT ? BUILT_IN_FOLDER "CutoutShadow.shader" : name, &lab))
        return false;
    if (!lab)
        return build_note(planner->build,
                          "%s:%d: casts no shadow, as no shader of its project is named \"%s\"",
                          from->path, line, name);
    const LabSubShader *subshader = lab_subshader(lab, planner->build->error);
    for (const LabPass *pass = subshader ? subshader->passes : NULL; pass; pass = pass->next)
        if (pass->kind == LAB_PASS && light_mode(pass) == MODE_SHADOW_CASTER)
            return add_pass(planner, lab, pass);
    return subshader &&
           (!lab->fallback || add_caster_of(planner, lab, lab->fallback_line, lab->fallback));
}

// ---- UsePass

static bool add_named_passes(Planner *planner, const ShaderLab *lab, const char *name,
                             bool *found) {
    const LabSubShader *subshader = lab_subshader(lab, planner->build->error);
    for (const LabPass *pass = subshader ? subshader->passes : NULL; pass; pass = pass->next) {
        const char *own = pass->kind == LAB_SURFACE ? "FORWARD" : pass->name;
        if (!own || strcasecmp(own, name) != 0)
            continue;
        *found = true;
        if (!add_pass(planner, lab, pass))
            return false;
    }
    return subshader != NULL;
}

static bool add_used(Planner *planner, const ShaderLab *from, const LabPass *use) {
    Build *build = planner->build;
    const char *slash = strrchr(use->target, '/'), *pass = slash ? slash + 1 : "";
    const char *name = arena_format(&build->shader->arena, build->error, "%.*s",
                                    (int)(slash ? slash - use->target : 0), use->target);
    const ShaderLab *lab;
    if (!name || !open_named(planner, from, use->line, name, &lab))
        return false;
    if (!lab && built_in_shadow(name) && strcasecmp(pass, "ShadowCaster") == 0)
        return !build->scene->has_shadows || add_caster_of(planner, from, use->line, name);
    if (!lab)
        return lab_fail(build, from, use->line, "UsePass \"%s\": %s", use->target,
                        built_in_shadow(name)
                            ? "the passes of Unity's own shaders are not supported"
                            : "no shader of its project has that name");
    bool found = false;
    return add_named_passes(planner, lab, pass, &found) &&
           (found || lab_fail(build, from, use->line, "UsePass \"%s\": %s has no pass of that name",
                              use->target, lab->path));
}

// ---- One pass

static void blend_surface(UnityPass *pass) {
    enum { ONE = 1, SOURCE_ALPHA = 5, ONE_MINUS_SOURCE_ALPHA = 10 };
    const SurfaceAlpha alpha = surface_alpha(&pass->surface);
    if (alpha == SURFACE_OPAQUE)
        return;
    const bool fades = alpha == SURFACE_ALPHA_FADE || alpha == SURFACE_DECAL_BLEND;
    LabValue *values = pass->state.values;
    values[LAB_SOURCE] = (LabValue){pass->line, .number = fades ? SOURCE_ALPHA : ONE};
    values[LAB_TARGET] =
        (LabValue){pass->line, .number = alpha == SURFACE_DECAL_ADD ? ONE : ONE_MINUS_SOURCE_ALPHA};
    values[LAB_Z_WRITE] = (LabValue){.line = pass->line};
}

static bool reads_target_alpha(const LabState *state) {
    enum { TARGET_ALPHA = 7, ONE_MINUS_TARGET_ALPHA };
    const double source = state->values[LAB_SOURCE].number,
                 target = state->values[LAB_TARGET].number;
    return source == TARGET_ALPHA || source == ONE_MINUS_TARGET_ALPHA || target == TARGET_ALPHA ||
           target == ONE_MINUS_TARGET_ALPHA;
}

// Of several GrabPasses with one texture, it reads the last before it.
static bool find_grab(const Planner *planner, UnityPass *pass) {
    for (int i = 0; i < planner->grab_count; i++) {
        const char *named = planner->grabs[i].texture, *texture = named ? named : "_GrabTexture";
        if (!pass_uses(pass, texture))
            continue;
        if (pass->grab_texture && strcmp(pass->grab_texture, texture) != 0)
            return fail_input(planner->build->error,
                              "%s:%d: reading two GrabPasses in one pass is not supported",
                              pass->file, pass->line);
        pass->grab_texture = texture;
        pass->grab_number = planner->grabs[i].number;
        pass->grabs_for_each_object = !named;
    }
    return true;
}

static bool compile_pass(Build *build, const ShaderLab *lab, const LabPass *written, LightMode mode,
                         bool is_needed, UnityPass *pass) {
    static const ShaderLab own = {.path = BUILT_IN_FOLDER "depth only"};
    static const LabPass depth_only = {
        .program = {"#pragma vertex place\n#pragma fragment shade\n"
                    "float4 place(float4 at : POSITION) : SV_POSITION { return "
                    "UnityObjectToClipPos(at); }\n"
                    "float4 shade() : SV_Target { return 1; }\n",
                    .line = 1}};
    if (written->program.text)
        return variants_compile(build, lab, written, mode, is_needed, pass);
    return !build->places_in_clip ||
           variants_compile(build, &own, &depth_only, mode, is_needed, pass);
}

static bool add_drawn(Planner *planner, const ShaderLab *lab, const LabPass *written,
                      LightMode mode) {
    Build *build = planner->build;
    const LabValue *mask = &written->state.values[LAB_COLOR_MASK];
    const int copies = mode == MODE_FORWARD_ADD ? added_light_count(build->scene)
                       : mode == MODE_SHADOW_CASTER
                           ? build->scene->has_shadows && !planner->has_caster
                           : 1;
    UnityPass pass = {PASS_BARE,       lab->path,      written->line,
                      planner->number, written->state, .is_seen = mode != MODE_SHADOW_CASTER};
    if (written->state.refusal.what)
        return lab_fail(build, lab, written->state.refusal.line, "%s is not supported",
                        written->state.refusal.what);
    if (!written->program.text && (!mask->line || mask->property || mask->number != 0))
        return lab_fail(build, lab, written->line,
                        "a fixed-function pass, which has no CGPROGRAM, is not supported");
    if (!compile_pass(build, lab, written, mode, copies > 0, &pass) || !find_grab(planner, &pass))
        return false;
    blend_surface(&pass);
    if (reads_target_alpha(&pass.state) &&
        !build_note(
            build,
            "%s:%d: DstAlpha is the coverage so far, and not what other shaders wrote to alpha",
            lab->path, written->line))
        return false;
    pass.casts_shadow = mode == MODE_SHADOW_CASTER || pass.surface.adds_shadow;
    planner->has_caster |= pass.casts_shadow;
    for (int i = 0; i < copies; i++) {
        pass.added_light = mode == MODE_FORWARD_ADD ? i : -1;
        if (!append(planner, &pass))
            return false;
    }
    return true;
}

static bool add_pass(Planner *planner, const ShaderLab *lab, const LabPass *written) {
    if (keywords_disable(&planner->build->chosen, written->state.light_mode))
        return true;
    if (written->kind == LAB_USE_PASS)
        return add_used(planner, lab, written);
    if (written->kind == LAB_GRAB_PASS && planner->grab_count < LAB_MAX_PASSES) {
        planner->grabs[planner->grab_count].texture =
            written->target && *written->target ? written->target : NULL;
        planner->grabs[planner->grab_count++].number = planner->number;
    }
    if (written->kind == LAB_GRAB_PASS)
        return true;
    const LightMode mode = light_mode(written);
    if (mode == MODE_OTHER && !planner->left_out.what)
        planner->left_out = (LabRefusal){written->state.light_mode, written->line};
    return mode == MODE_OTHER || add_drawn(planner, lab, written, mode);
}

// ---- The SubShader

static bool check_something_is_seen(const Planner *planner, const ShaderLab *lab,
                                    const LabSubShader *subshader) {
    Build *build = planner->build;
    for (size_t i = 0; i < build->passes.count; i++)
        if (build->passes.items[i].is_seen)
            return true;
    if (planner->left_out.what)
        return lab_fail(
            build, lab, planner->left_out.line,
            "the LightMode \"%s\" is not supported: only the built-in pipeline's forward "
            "rendering is, with Always, ForwardBase, ForwardAdd and ShadowCaster",
            planner->left_out.what);
    return build->passes.count > 0 ||
           lab_fail(build, lab, subshader->line,
                    "the SubShader has no pass that this scene would draw");
}

bool passes_build(Build *build, const LabSubShader *subshader) {
    const ShaderLab *lab = &build->unity->lab;
    const char *forced = subshader->state.no_shadow_casting;
    const bool never_casts = (forced && strcasecmp(forced, "True") == 0) ||
                             keywords_disable(&build->chosen, "ShadowCaster");
    for (const LabPass *pass = subshader->passes; pass; pass = pass->next)
        build->places_in_clip |=
            pass->kind == LAB_USE_PASS || (pass->kind == LAB_PASS && pass->program.text &&
                                           light_mode(pass) != MODE_SHADOW_CASTER);
    Planner planner = {build, .has_caster = never_casts};
    for (const LabPass *pass = subshader->passes; pass; pass = pass->next, planner.number++)
        if (!add_pass(&planner, lab, pass))
            return false;
    build->unity->numbered_passes = planner.number;
    planner.number = -1;
    if (!check_something_is_seen(&planner, lab, subshader) ||
        (build->scene->has_shadows && !planner.has_caster && lab->fallback &&
         !add_caster_of(&planner, lab, lab->fallback_line, lab->fallback)))
        return false;
    for (size_t i = 0; never_casts && i < build->passes.count; i++)
        build->passes.items[i].casts_shadow = false;
    return true;
}
