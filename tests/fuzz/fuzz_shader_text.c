// Any bytes as a shader's text, up to where glslang would be run, and as glslang's complaint about
// it. Each uniform that it declares is also made into a parameter, of a type that its name chooses,
// and the table's defaults must be JSON. No include is found.
#include <stdlib.h>

#include "core/json/json.h"
#include "core/os/resolve_path.h"
#include "core/shader/glsl/compose.h"
#include "core/shader/glsl/glslang_log.h"
#include "core/shader/parameters/table.h"

// Takes the place of the real one, so that no input can have a file read.
bool resolve_path(Arena *arena, const char *owner, const char *name, const char **found,
                  Error *error) {
    (void)arena, (void)owner, (void)name, (void)error;
    *found = NULL;
    return true;
}

static ShaderVariable variable_for(Lexeme name, const Word *initial) {
    const unsigned bits = (unsigned char)name.text[0] | (unsigned)name.length << 8;
    ShaderVariable variable = {.type = bits & 3,
                               .rows = 1 + (bits >> 2 & 3),
                               .columns = 1,
                               .length = bits >> 8 & 3,
                               .initial = bits & 16 ? initial : NULL};
    if (variable.type == SCALAR_FLOAT && variable.rows > 1 && bits & 32)
        variable.columns = 3;
    variable.size = variable.rows * variable.columns * int_max(1, variable.length);
    return variable;
}

static void make_parameter(const Declaration *declaration, const Word *initial, Arena *arena) {
    static const char *const names[] = {"plain", "type", "lamps[0].color", "maps[0]"};
    const ShaderVariable variable = variable_for(declaration->name, initial);
    Uniform uniform = {.name = names[declaration->line % COUNT_OF(names)],
                       .variable = declaration->name.text[0] == 't' ? NULL : &variable,
                       .place = "fuzz"};
    ShaderTable table;
    Error error;
    if (!annotation_parse(declaration->comment, &uniform.annotation, &error) ||
        !shader_table_build(&table, &(ParamTable){0}, (const char *[]){"type", NULL}, &uniform, 1,
                            true, arena, &error))
        return;
    const char *text = table.all.rows->default_json ? table.all.rows->default_json : "null";
    cJSON *json =
        json_parse(text, strlen(text), "default", &(JsonRules){.max_number = LIMIT_NUMBER}, &error);
    const void *settings = arena_new(arena, 1, table.all.struct_size, &error);
    if (!json || !settings)
        abort();
    cJSON_Delete(json);
    Word words[3 * 3 * 4];
    if (uniform.variable)
        uniform_load(&uniform, settings, words);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Sources files = {0};
    Listing listing = {0};
    Error error;
    Word initial[3 * 3 * 4] = {0};
    memcpy(initial, data, size < sizeof initial ? size : sizeof initial);
    char *text = arena_new(&arena, size + 1, 1, &error);
    if (!text)
        abort();
    memcpy(text, data, size);
    Glsl glsl = {.name = "fuzz", .source = {&arena, .files = &files}};
    if (source_add_text(&glsl.source, (SourceText){"fuzz", "fuzz", text, 1}, &error) &&
        glsl_analyse(&glsl, &error) && glsl_compose(&glsl, STAGE_FRAGMENT, &listing, &error))
        glslang_log_explain(text, &listing, "fuzz", &(Rejection){0}, &error);
    for (size_t i = 0; i < glsl.declarations.count; i++)
        if (glsl.declarations.items[i].is_uniform)
            make_parameter(&glsl.declarations.items[i], initial, &arena);
    listing_free(&listing);
    glsl_free(&glsl);
    sources_free(&files);
    arena_free(&arena);
    return 0;
}
