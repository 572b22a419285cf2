#include "core/unity/hlsl/compile.h"

#include <stdlib.h>

#include "core/shader/glsl/glslang.h"
#include "core/unity/hlsl/includes.h"
#include "core/unity/hlsl/rewrite.h"
#include "core/unity/hlsl/surface.h"
#include "core/unity/hlsl/traps.h"

enum { DEFAULT_TARGET = 25 };

// ---- Reading

static bool add_block(Source *source, const ShaderLab *lab, const LabCode *block, Error *error) {
    const char *path = file_is_built_in(lab->path) ? NULL : lab->path;
    return source_add_text(source, (SourceText){lab->path, path, block->text, block->line}, error);
}

static bool add_blocks(Source *source, const ShaderLab *lab, const LabCode *block, Error *error) {
    for (const LabCode *include = lab->includes; include; include = include->next)
        if (include->is_hlsl == block->is_hlsl && !add_block(source, lab, include, error))
            return false;
    return add_block(source, lab, block, error);
}

// Unity looks for them only in the shader's own file.
static bool read_pragmas(HlslCode *code, const ShaderLab *lab, const LabCode *block, Error *error) {
    Source *source = &code->source;
    if (!add_blocks(source, lab, block, error))
        return false;
    for (size_t i = 0; i < source->lines.count; i++) {
        if (source->lines.items[i].file != lab->path ||
            !lexeme_is(lexeme_directive(source->lines.items[i].code), "pragma"))
            continue;
        SourceLine *line = arena_new(source->arena, 1, sizeof *line, error);
        if (!line)
            return false;
        *line = source->lines.items[i];
        if (!pragmas_read_line(&code->pragmas, line, source->arena, error))
            return false;
    }
    source->lines.count = source->size = 0;
    return true;
}

// The pragmas say what must go before the user's lines, so those are read twice.
bool hlsl_read(HlslCode *code, const ShaderLab *lab, const LabCode *block, Error *error) {
    Source *source = &code->source;
    source->find_elsewhere = find_unity_include;
    if (!read_pragmas(code, lab, block, error))
        return false;
    const Pragmas *pragmas = &code->pragmas;
    const bool is_surface = pragmas->surface.function;
    if (!is_surface && !(pragmas->vertex && pragmas->fragment))
        return fail_input(error,
                          "%s:%d: the program needs #pragma surface, or both #pragma vertex "
                          "and #pragma fragment",
                          lab->path, block->line);
    const char *prelude = is_surface ? "Lighting.cginc" : "UnityShaderVariables.cginc";
    if (!source_add_text(source, built_in_file(prelude), error) ||
        !add_blocks(source, lab, block, error))
        return false;
    code->frame_start = source->lines.count;
    return !is_surface || source_add_text(source, built_in_file("Surface.cginc"), error);
}

void hlsl_free(HlslCode *code) {
    free(code->source.lines.items);
    pragmas_free(&code->pragmas);
}

bool hlsl_mentions(const HlslCode *code, const char *const *names) {
    for (size_t i = 0; i < code->source.lines.count; i++) {
        const SourceLine *line = &code->source.lines.items[i];
        FOR_EACH_LEXEME (lexeme, file_is_built_in(line->file) ? "" : line->code)
            if (lexeme_is_any(lexeme, names))
                return true;
    }
    return false;
}

// ---- Preprocessing

// The preprocessor defines OpenGL's extensions for HLSL too, so their names are changed.
static bool list_without_extensions(const SourceLine *line, Listing *listing, Error *error) {
    const char *rest = line->code;
    FOR_EACH_LEXEME (lexeme, line->code) {
        if (strncmp(lexeme.text, "GL_", strlen("GL_")) != 0)
            continue;
        if (!listing_add(listing, error, "%.*s" RESERVED_PREFIX, (int)(lexeme.text - rest), rest))
            return false;
        rest = lexeme.text;
    }
    return listing_add_line(listing, line, error, "%s", rest);
}

// Unity's compiler lets a macro be defined again.
static bool list_line(const SourceLine *line, Listing *listing, Error *error) {
    const Lexeme directive = lexeme_directive(line->code), name = lexeme_after(directive);
    if (lexeme_is(directive, "pragma") || lexeme_is(directive, "warning"))
        return true;
    return (!lexeme_is(directive, "define") || strncmp(name.text, "GL_", strlen("GL_")) == 0 ||
            listing_add_line(listing, line, error, "#undef %.*s", name.length, name.text)) &&
           list_without_extensions(line, listing, error);
}

static bool list_code(const HlslCode *code, const Names *macros, Listing *listing, Error *error) {
    const Pragmas *pragmas = &code->pragmas;
    bool ok = (!pragmas->surface.function || surface_define(&pragmas->surface, listing, error)) &&
              (!pragmas->has_fog || listing_add_line(listing, NULL, error, "#define FOG_EXP2 1"));
    ok = ok && listing_add_line(listing, NULL, error, "#define SHADER_TARGET %d",
                                pragmas->target ? pragmas->target : DEFAULT_TARGET);
    for (size_t i = 0; ok && i < macros->list.count; i++)
        ok = listing_add_line(listing, NULL, error, "#define %s 1", macros->list.items[i]);
    for (size_t i = 0; ok && i < code->source.lines.count; i++)
        ok = list_line(&code->source.lines.items[i], listing, error);
    return ok;
}

typedef struct {
    const HlslCode *code;
    Tokens tokens, frame; // the second is Surface.cginc
    Outline outline;
} Compilation;

// The preprocessor keeps each line at its number.
static bool split_lines(Compilation *c, char *text, const Listing *listing) {
    const SourceLine *frame_start = c->code->source.lines.items + c->code->frame_start;
    for (size_t i = 0; text && i < listing->origins.count; i++) {
        const SourceLine *origin = listing->origins.items[i];
        const char *line = strsep(&text, "\n");
        if (origin && !tokens_add_text(origin < frame_start ? &c->tokens : &c->frame, line, origin,
                                       c->outline.arena, c->outline.error))
            return false;
    }
    return true;
}

static bool preprocess(Compilation *c, const Names *macros) {
    Error *error = c->outline.error;
    Listing listing = {0};
    Bytes text = {0};
    const bool ok =
        list_code(c->code, macros, &listing, error) &&
        glslang_run(GLSLANG_PREPROCESS_HLSL, &listing, c->code->pragmas.fragment_line->file, &text,
                    &(Rejection){0}, error) &&
        list_append(&text, 0, error) && split_lines(c, (char *)text.items, &listing);
    listing_free(&listing);
    free(text.items);
    return ok;
}

static bool complete_surface(Compilation *c) {
    if (!surface_complete(&c->outline, &c->code->pragmas,
                          (TokenSpan){c->frame.items, (int)c->frame.count}, &c->tokens))
        return false;
    outline_free(&c->outline);
    return outline_read(&c->outline, &c->tokens);
}

// ---- Compiling

static Program *translate(const Listing *listing, ShaderStage stage, const SourceLine *line,
                          Error *error) {
    Bytes spirv = {0};
    Program *program = NULL;
    if (glslang_run(stage == STAGE_VERTEX ? GLSLANG_HLSL_VERTEX : GLSLANG_HLSL_FRAGMENT, listing,
                    line->file, &spirv, &(Rejection){0}, error)) {
        const ProgramSource source = {spirv.items, spirv.count, .as_vertex = stage == STAGE_VERTEX};
        if (!traps_check_products(&spirv, error) || !(program = program_translate(&source, error)))
            error_prefix(error, "%s:%d", line->file, line->number);
    }
    free(spirv.items);
    return program;
}

// Passes often have a stage in common.
static bool compile_stage(Compilation *c, const char *entry, ShaderStage which,
                          const SourceLine *line, Shader *shader, Stage *stage) {
    Error *error = c->outline.error;
    Listing listing = {0};
    bool ok = rewrite_stage(&c->outline, entry, which, line, &listing);
    Digest digest = {0};
    digest_add(&digest, listing.text.items, listing.text.count);
    digest_add(&shader->digest, &digest, sizeof digest);
    *stage = (Stage){shader_find_program(shader, digest), &shader->inputs};
    if (ok && !stage->program)
        ok = (stage->program = translate(&listing, which, line, error)) &&
             shader_adopt_program(shader, stage->program, digest, error);
    listing_free(&listing);
    return ok;
}

static bool compile_stages(Compilation *c, Shader *shader, HlslStages *stages) {
    const Pragmas *pragmas = &c->code->pragmas;
    const SurfaceOptions *surface = pragmas->surface.function ? &pragmas->surface : NULL;
    const char *vertex = !surface                                     ? pragmas->vertex
                         : surface->vertex || surface->places_in_clip ? SURFACE_VERTEX_ENTRY
                                                                      : NULL;
    if ((surface && !complete_surface(c)) ||
        (vertex && !compile_stage(c, vertex, STAGE_VERTEX,
                                  surface ? pragmas->fragment_line : pragmas->vertex_line, shader,
                                  &stages->vertex)) ||
        !compile_stage(c, surface ? SURFACE_FRAGMENT_ENTRY : pragmas->fragment, STAGE_FRAGMENT,
                       pragmas->fragment_line, shader, &stages->fragment))
        return false;
    const Item *fog = outline_find(&c->outline, "sfx_ask_for_fog", ITEM_FUNCTION);
    stages->asks_for_fog = fog && fog->is_needed;
    return true;
}

bool hlsl_compile(const HlslCode *code, const Names *macros, Shader *shader, HlslStages *stages,
                  Error *error) {
    Arena scratch = {0};
    Compilation c = {code, .outline = {.arena = &scratch, .error = error}};
    *stages = (HlslStages){0};
    const bool ok = preprocess(&c, macros) && outline_read(&c.outline, &c.tokens) &&
                    compile_stages(&c, shader, stages);
    outline_free(&c.outline);
    free(c.tokens.items);
    free(c.frame.items);
    arena_free(&scratch);
    return ok;
}
