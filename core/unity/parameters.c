#include "core/unity/parameters.h"

#include <stdlib.h>

#include "core/shader/text/listing.h"
#include "core/unity/draw/textures.h"
#include "core/unity/draw/variables.h"

typedef struct {
    Build *build;
    Arena *arena;
    LIST(Uniform) found; // by the numbers of their names
} Collector;

static const char from_script[] = "a uniform that a script would set";
static const char grey[] = "[0.5, 0.5, 0.5, 0.5]";

static Uniform *find(const Collector *collector, const char *name) {
    const int number = names_find(&collector->build->shader->inputs.uniform_names, name);
    return number < 0 || !collector->found.items ? NULL : &collector->found.items[number];
}

static bool add(Collector *collector, Uniform uniform) {
    Build *build = collector->build;
    int number;
    return uniform.place && uniform.annotation.help &&
           names_add(&build->shader->inputs.uniform_names, uniform.name, &number, build->error) &&
           list_append(&collector->found, uniform, build->error);
}

// A copy of `form` with these initial values, or if there are none the identity or zeros.
static const ShaderVariable *make_variable(const Collector *collector, ShaderVariable form,
                                           const double *values) {
    Error *error = collector->build->error;
    ShaderVariable *variable = arena_new(collector->arena, 1, sizeof *variable, error);
    Word *words = variable ? arena_new(collector->arena, form.size, sizeof *words, error) : NULL;
    for (int i = 0; words && i < form.size; i++)
        words[i] = word_from_number(
            values ? values[i] : form.columns > 1 && i % form.rows == i / form.rows % form.columns,
            form.type);
    form.initial = words;
    return words ? memcpy(variable, &form, sizeof form) : NULL;
}

static ShaderVariable floats(const char *name, int count) {
    return (ShaderVariable){name, SCALAR_FLOAT, .rows = count, .columns = 1, .size = count};
}

// ---- Properties

static const char *default_picture(const LabProperty *property) {
    static const char *const names[] = {"white", "black", "red", "bump", NULL};
    static const char *const colors[] = {grey, "\"white\"", "[0, 0, 0, 0]", "[1, 0, 0, 0]",
                                         "[0.5, 0.5, 1, 0.5]"};
    return colors[1 + param_find_word(names, property->picture)];
}

// Unity's ranges only limit its sliders.
static const char *help_of(const Collector *collector, const LabProperty *property) {
    Phrase help = {""};
    phrase_add(&help, "%s", property->label);
    if (property->has_range)
        phrase_add(&help, " (from %g to %g)", property->range[0], property->range[1]);
    for (int i = 0; property->drawer == DRAWER_KEYWORD_ENUM && i < property->choice_count; i++)
        phrase_add(&help, "%s %d for %s", i == 0 ? ":" : ",", i, property->choices[i]);
    return arena_format(collector->arena, collector->build->error, "%s", help.text);
}

// A value that chooses a keyword cannot change with time.
static bool fix_if_keyword(const Collector *collector, const LabProperty *property,
                           Uniform *uniform) {
    const char *word;
    for (int i = 0;
         (word = drawer_keyword(property, i, collector->arena, collector->build->error)) && *word;
         i++)
        uniform->is_fixed |= keywords_have(&collector->build->declared, word);
    return word != NULL;
}

static bool add_property(Collector *collector, const LabProperty *property) {
    const Build *build = collector->build;
    Uniform uniform = {property->name,
                       .annotation = {.is_color = property->type == LAB_COLOR,
                                      .is_data = property->is_hdr,
                                      .help = help_of(collector, property)},
                       .place = arena_format(collector->arena, build->error, "%s:%d",
                                             build->unity->lab.path, property->line)};
    if (property->type >= LAB_TEXTURE) {
        uniform.shape = property->type == LAB_TEXTURE ? TEXTURE_2D
                        : property->type == LAB_CUBE  ? TEXTURE_CUBE
                                                      : TEXTURE_3D;
        uniform.default_json = default_picture(property);
        uniform.annotation.is_data =
            property->is_normal_map || strcmp(property->picture, "bump") == 0;
        return add(collector, uniform);
    }
    double values[4];
    for (int i = 0; i < 4; i++)
        values[i] = property->type == LAB_COLOR ? fmax(property->value[i], 0) : property->value[i];
    uniform.variable = make_variable(
        collector, floats(property->name, property->type == LAB_NUMBER ? 1 : 4), values);
    return uniform.variable && fix_if_keyword(collector, property, &uniform) &&
           add(collector, uniform);
}

// ---- What passes refer to

static bool fail_kind(const Collector *collector, const UnityPass *pass, const char *name) {
    return fail_input(collector->build->error,
                      "%s:%d: %s is used as another type here than it has at %s", pass->file,
                      pass->line, name, find(collector, name)->place);
}

static Uniform script_uniform(const Collector *collector, const UnityPass *pass, const char *name) {
    return (Uniform){name, .annotation.help = from_script,
                     .place = arena_format(collector->arena, collector->build->error, "%s:%d",
                                           pass->file, pass->line)};
}

static bool add_variable(Collector *collector, const UnityPass *pass, ShaderVariable variable,
                         bool is_used) {
    const char *name = name_as_written(variable.name);
    const Uniform *known = find(collector, name);
    if (known)
        return known->variable || !is_used || fail_kind(collector, pass, name);
    if (variable_is_supplied(name))
        return true;
    Uniform uniform = script_uniform(collector, pass, name);
    return (uniform.variable = make_variable(collector, variable, NULL)) && add(collector, uniform);
}

static bool add_texture(Collector *collector, const UnityPass *pass, const ShaderTexture *texture) {
    const char *name = texture->name;
    const Uniform *known = find(collector, name);
    if (texture->shape != TEXTURE_2D && texture->shape != TEXTURE_CUBE)
        return fail_input(collector->build->error,
                          "%s:%d: %s: volume textures and texture arrays are not supported",
                          pass->file, pass->line, name);
    if (known)
        return (!known->variable && known->shape == texture->shape) ||
               fail_kind(collector, pass, name);
    if (texture_is_supplied(name) || texture_uses(name, pass))
        return true;
    Uniform uniform = script_uniform(collector, pass, name);
    uniform.shape = texture->shape;
    uniform.default_json = grey;
    return add(collector, uniform);
}

static bool add_stage(Collector *collector, const UnityPass *pass, const Program *program) {
    const ShaderInterface *interface = program_interface(program);
    const ProgramUsage *usage = program_usage(program);
    bool ok = true;
    for (int i = 0; ok && i < interface->uniforms.count; i++)
        ok = add_variable(collector, pass, interface->uniforms.items[i], usage->uniforms[i]);
    for (int i = 0; ok && i < interface->texture_count; i++)
        ok = !usage->textures[i] || add_texture(collector, pass, &interface->textures[i]);
    return ok;
}

// Draws are sorted and kept by their state, so that cannot change with time either.
static bool add_pass(Collector *collector, const UnityPass *pass) {
    const Stage *stage;
    for (int i = 0; (stage = pass_stage(pass, i)); i++)
        if (stage->program && !add_stage(collector, pass, stage->program))
            return false;
    for (int i = 0; i < LAB_SETTING_COUNT; i++) {
        const char *name = pass->state.values[i].property;
        if (!name || strcmp(name, "unity_GUIZTestMode") == 0)
            continue;
        if (!add_variable(collector, pass, floats(name, 1), true))
            return false;
        if (find(collector, name))
            find(collector, name)->is_fixed = true;
    }
    return true;
}

// ---- The table

static const char *keywords_help(const Collector *collector) {
    const Keywords *declared = &collector->build->declared;
    Phrase help = {"the keywords that are on; the shader has"};
    for (size_t i = 0; i < declared->count; i++)
        phrase_add(&help, "%s %s", i > 0 ? "," : "", declared->items[i]);
    phrase_add(&help, "%s", declared->count == 0 ? " none" : "");
    return arena_format(collector->arena, collector->build->error, "%s", help.text);
}

static bool make_table(Collector *collector, int queue) {
    static const char *const reserved[] = {"type", "extends", "uniforms", "comment", NULL};
    Build *build = collector->build;
    Shader *shader = build->shader;
    const Param keys[] = {
        {PARAM(UnitySettings, keywords, PARAM_JSON, NULL), .form = "a list of keywords",
         .help = keywords_help(collector)},
        {PARAM(UnitySettings, queue, PARAM_INTEGER,
               arena_format(collector->arena, build->error, "%d", queue)),
         .max = 5000, .help = "the render queue"},
        {PARAM(UnitySettings, pass, PARAM_INTEGER, "-1"), .min = -1,
         .max = build->unity->numbered_passes - 1,
         .help = "the one pass that is drawn, counted from 0; -1 for all"},
    };
    const size_t count = collector->found.count;
    Uniform *uniforms = arena_new(collector->arena, count, sizeof *uniforms, build->error);
    if (!uniforms || !keys[0].help || !keys[1].default_json)
        return false;
    shader->inputs.uniforms =
        count > 0 ? memcpy(uniforms, collector->found.items, count * sizeof *uniforms) : uniforms;
    return shader_table_build(&shader->table, &(ParamTable)PARAM_TABLE(UnitySettings, keys),
                              reserved, uniforms, count, true, collector->arena, build->error);
}

bool parameters_build(Build *build, int queue) {
    Collector collector = {build, .arena = &build->shader->arena};
    bool ok = true;
    for (const LabProperty *property = build->unity->lab.properties; ok && property;
         property = property->next)
        ok = add_property(&collector, property);
    for (size_t i = 0; ok && i < build->passes.count; i++)
        ok = add_pass(&collector, &build->passes.items[i]);
    ok = ok && make_table(&collector, queue);
    free(collector.found.items);
    return ok;
}
