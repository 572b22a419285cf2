// Any bytes as a Unity .shader file, up to where its programs would be compiled.
#include <stdlib.h>

#include "core/unity/hlsl/pragmas.h"
#include "core/unity/hlsl/rewrite.h"
#include "core/unity/shaderlab/parse.h"

// The text stands in for what the preprocessor would make of it.
static void rewrite_program(const LabPass *pass, Arena *arena, Error *error) {
    static const SourceLine line = {"fuzz.shader", 1, "", NULL};
    Tokens tokens = {0};
    Outline outline = {.arena = arena, .error = error};
    Listing listing = {0};
    if (tokens_add_text(&tokens, pass->program.text, &line, arena, error) &&
        outline_read(&outline, &tokens))
        rewrite_stage(&outline, "frag", STAGE_FRAGMENT, &line, &listing);
    listing_free(&listing);
    outline_free(&outline);
    free(tokens.items);
}

static void read_pragmas(const LabPass *pass, Arena *arena, Error *error) {
    Pragmas pragmas = {0};
    char *text = arena_format(arena, error, "%s", pass->program.text), *rest;
    for (char *code = text ? strtok_r(text, "\n", &rest) : NULL; code;
         code = strtok_r(NULL, "\n", &rest)) {
        SourceLine *line = arena_new(arena, 1, sizeof *line, error);
        if (!line)
            break;
        *line = (SourceLine){"fuzz.shader", 1, code, NULL};
        pragmas_read_line(&pragmas, line, arena, error);
    }
    pragmas_free(&pragmas);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Error error;
    ShaderLab lab;
    char *text = arena_new(&arena, size + 1, 1, &error);
    if (text && shaderlab_parse(&lab, memcpy(text, data, size), "fuzz.shader", &arena, &error))
        for (const LabSubShader *each = lab.subshaders; each; each = each->next)
            for (const LabPass *pass = each->passes; pass; pass = pass->next)
                if (pass->program.text) {
                    read_pragmas(pass, &arena, &error);
                    rewrite_program(pass, &arena, &error);
                }
    arena_free(&arena);
    return 0;
}
