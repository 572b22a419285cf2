#include "core/shader/glsl_uniforms.h"

#include <stdlib.h>

#include "core/shader/stage/supplied.h"
#include "core/shader/text/listing.h"

static const char running_date[] = "{\"from\": [2000, 0, 1, 0], \"per_second\": [0, 0, 0, 1]}";

typedef struct {
    Uniform uniform;
    size_t rank; // of its declaration
    size_t index;
} Candidate;

typedef struct {
    Shader *shader;
    const Glsl *glsl;
    Names declared;               // the names of uniforms; the user's come first
    LIST(SourceLine) declared_at; // by the numbers of those names, each with its own comment
    LIST(Candidate) candidates;
    Error *error;
} Collector;

// Of several declarations, under different sides of an #if, the first that has a comment counts.
static bool index_declarations(Collector *collector, const Source *source,
                               const Declarations *declarations) {
    for (size_t i = 0; i < declarations->count; i++) {
        const Declaration *declaration = &declarations->items[i];
        if (!declaration->is_uniform)
            continue;
        SourceLine line = source->lines.items[declaration->line];
        line.comment = declaration->comment;
        const char *name = arena_format(&collector->shader->arena, collector->error, "%.*s",
                                        declaration->name.length, declaration->name.text);
        int number;
        if (!name || !names_add(&collector->declared, name, &number, collector->error))
            return false;
        if ((size_t)number == collector->declared_at.count) {
            if (!list_append(&collector->declared_at, line, collector->error))
                return false;
        } else if (!collector->declared_at.items[number].comment) {
            collector->declared_at.items[number].comment = line.comment;
        }
    }
    return true;
}

static bool has_texture(const ShaderInterface *interface, const char *name, size_t length) {
    for (int i = 0; i < interface->texture_count; i++) {
        const char *own = name_as_written(interface->textures[i].name);
        if (strncmp(own, name, length) == 0 && !own[length])
            return true;
    }
    return false;
}

static bool is_parameter(const Collector *collector, const char *compiled_name) {
    const ShaderInterface *interface = program_interface(collector->shader->fragment.program);
    const char *name = name_as_written(compiled_name);
    const size_t texture_length = supplied_texture_name_length(name);
    return *name && !name_is_reserved(name) && !supplied_has(name) &&
           !(texture_length > 0 && has_texture(interface, name, texture_length));
}

// One that a macro or a block declares has no line, and goes last.
static bool add_candidate(Collector *collector, Uniform uniform) {
    if (!is_parameter(collector, uniform.name))
        return true;
    uniform.name = name_as_written(uniform.name);
    Arena *arena = &collector->shader->arena;
    Phrase root = {""};
    phrase_add(&root, "%.*s", (int)strcspn(uniform.name, ".["), uniform.name);
    const int number = names_find(&collector->declared, root.text);
    const SourceLine *line = number < 0 ? NULL : &collector->declared_at.items[number];
    uniform.place = line ? arena_format(arena, collector->error, "%s:%d", line->file, line->number)
                         : collector->glsl->name;
    if (!uniform.place)
        return false;
    if (!annotation_parse(line ? line->comment : NULL, &uniform.annotation, collector->error))
        return fail_within(collector->error, "%s: %s", uniform.place, root.text);
    const ShaderVariable *variable = uniform.variable;
    if (strcmp(uniform.name, "iDate") == 0 && variable && variable->rows == 4 &&
        variable->size == 4 && shader_uses(collector->shader, "iDate"))
        uniform.default_json = running_date;
    const Candidate candidate = {uniform, (size_t)number, collector->candidates.count};
    return list_append(&collector->candidates, candidate, collector->error);
}

static int compare_candidates(const void *first, const void *second) {
    const Candidate *a = first, *b = second;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

// A uniform that the user declares again comes before ours of the same name, and so replaces it.
static bool add_candidates(Collector *collector, bool redeclared) {
    const ShaderInterface *interface = program_interface(collector->shader->fragment.program);
    bool ok = true;
    for (int i = 0; ok && i < interface->uniforms.count; i++) {
        const ShaderVariable *variable = &interface->uniforms.items[i];
        if ((name_as_written(variable->name) != variable->name) == redeclared)
            ok = add_candidate(collector, (Uniform){variable->name, .variable = variable});
    }
    for (int i = 0; ok && i < interface->texture_count; i++) {
        const ShaderTexture *texture = &interface->textures[i];
        if ((name_as_written(texture->name) != texture->name) == redeclared)
            ok = add_candidate(collector, (Uniform){texture->name, .shape = texture->shape});
    }
    return ok;
}

static bool check_shape(const Shader *shader, const Uniform *uniform, Error *error) {
    return uniform->shape == TEXTURE_2D || uniform->shape == TEXTURE_CUBE ||
           !shader_uses(shader, uniform->name) ||
           fail_input(error, "%s: %s is a %s, which sonarfx does not support", uniform->place,
                      uniform->name,
                      uniform->shape == TEXTURE_3D ? "volume texture" : "texture array");
}

static bool keep_candidates(Collector *collector) {
    Shader *shader = collector->shader;
    StageInputs *inputs = &shader->inputs;
    const size_t count = collector->candidates.count;
    if (count > 0)
        qsort(collector->candidates.items, count, sizeof(Candidate), compare_candidates);
    inputs->uniforms = arena_new(&shader->arena, count, sizeof(Uniform), collector->error);
    for (size_t i = 0; inputs->uniforms && i < count; i++) {
        const Uniform *uniform = &collector->candidates.items[i].uniform;
        int number;
        if (stage_inputs_find(inputs, uniform->name))
            continue;
        if (!check_shape(shader, uniform, collector->error) ||
            !names_add(&inputs->uniform_names, uniform->name, &number, collector->error))
            return false;
        inputs->uniforms[number] = *uniform;
        const Annotation *annotation = &uniform->annotation;
        DIGEST_ADD_NUMBERS(&shader->digest, annotation->min, annotation->max, annotation->is_color,
                           annotation->is_rate, annotation->is_data, annotation->period);
    }
    return inputs->uniforms != NULL;
}

bool glsl_uniforms_collect(Shader *shader, const Glsl *glsl, Error *error) {
    Collector collector = {.shader = shader, .glsl = glsl, .error = error};
    const bool ok = index_declarations(&collector, &glsl->source, &glsl->declarations) &&
                    index_declarations(&collector, &glsl->prelude, &glsl->offered) &&
                    add_candidates(&collector, true) && add_candidates(&collector, false) &&
                    keep_candidates(&collector);
    names_free(&collector.declared);
    free(collector.declared_at.items);
    free(collector.candidates.items);
    return ok;
}
