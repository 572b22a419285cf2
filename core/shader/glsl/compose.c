#include "core/shader/glsl/compose.h"

#include <stdlib.h>

typedef struct {
    const Glsl *glsl;
    Listing *listing;
    Error *error;
} Composer;

#define add_own_line(composer, ...)                                                                \
    listing_add_line((composer)->listing, NULL, (composer)->error, __VA_ARGS__)

// The name that a line defines as a macro, or else the end of a line.
static Lexeme defined_macro(const SourceLine *line) {
    const Lexeme directive = lexeme_directive(line->code);
    return lexeme_is(directive, "define") ? lexeme_after(directive) : lexeme_first("");
}

// ---- Before the user's code

// 330 takes all of GLSL ES 3.00, and uniforms' initialisers too. Later versions reserve words such
// as `sample` and `buffer`, so only a shader that asks for one gets it.
static bool wants_later_version(const Source *source) {
    for (size_t i = 0; i < source->lines.count; i++) {
        const Lexeme directive = lexeme_directive(source->lines.items[i].code);
        if (lexeme_is(directive, "version")) {
            const long version = strtol(lexeme_after(directive).text, NULL, 10);
            return version > 300 && version != 330;
        }
    }
    return false;
}

static bool add_header(const Composer *composer, ShaderStage stage) {
    const Glsl *glsl = composer->glsl;
    bool ok =
        add_own_line(composer, "#version %d", wants_later_version(&glsl->source) ? 450 : 330) &&
        add_own_line(composer, "#extension GL_ARB_shading_language_packing : enable") &&
        add_own_line(composer, "#extension GL_ARB_shading_language_420pack : enable") &&
        (stage != STAGE_VERTEX || add_own_line(composer, "#define sfx_VERTEX_STAGE"));
    for (int i = 0; ok && i < SHADERTOY_CHANNELS; i++)
        ok = add_own_line(composer, "#define sfx_Channel%d %s", i,
                          glsl->cube_channels >> i & 1 ? "samplerCube" : "sampler2D");
    for (size_t i = 0; ok && i < glsl->prelude.lines.count; i++)
        ok = add_own_line(composer, "%s", glsl->prelude.lines.items[i].code);
    return ok;
}

// ---- The user's code

// Other extensions are WebGL's, for what 330 has anyway, or would let the compiler open files.
static bool is_left_out(const SourceLine *line) {
    static const char desktop[] = "GL_ARB_";
    const Lexeme directive = lexeme_directive(line->code), name = lexeme_after(directive);
    if (lexeme_is(directive, "extension"))
        return strncmp(name.text, desktop, strlen(desktop)) != 0 ||
               lexeme_is(name, "GL_ARB_shading_language_include");
    return lexeme_is(directive, "version");
}

// What a name is replaced with, or NULL. Precision means nothing on a desktop, but the compiler
// would still hold a function to that of its prototype.
static const char *replacement(Lexeme name, Lexeme before) {
    static const char *const precisions[] = {"lowp", "mediump", "highp", NULL};
    static const char *const needing_one[] = {"precision", "define", "undef",
                                              "ifdef",     "ifndef", NULL};
    static const struct {
        const char *name, *replacement;
    } renamed[] = {{"gl_FragCoord", "sfx_gl_FragCoord"},
                   {"gl_FragColor", "sfx_gl_FragColor"},
                   {"gl_FrontFacing", "sfx_gl_FrontFacing"},
                   {"GL_ES", "sfx_GL_ES"},
                   {"varying", "in"}};
    for (size_t i = 0; i < COUNT_OF(renamed); i++)
        if (lexeme_is(name, renamed[i].name))
            return renamed[i].replacement;
    return lexeme_is_any(name, precisions) && !lexeme_is_any(before, needing_one) ? " " : NULL;
}

static bool add_user_line(const Composer *composer, const SourceLine *line) {
    const char *rest = line->code;
    Lexeme before = lexeme_first("");
    FOR_EACH_LEXEME (lexeme, line->code) {
        const char *instead = lexeme.kind == LEXEME_NAME ? replacement(lexeme, before) : NULL;
        before = lexeme;
        if (!instead)
            continue;
        if (!bytes_append(&composer->listing->text, rest, lexeme.text - rest, composer->error) ||
            !listing_add(composer->listing, composer->error, "%s", instead))
            return false;
        rest = lexeme.text + lexeme.length;
    }
    // The space keeps a stray backslash from joining this line to the next.
    return listing_add_line(composer->listing, line, composer->error, "%s ", rest);
}

static bool is_ours(const Glsl *glsl, Lexeme name) {
    for (size_t i = 0; i < glsl->offered.count; i++)
        if (lexeme_equal(glsl->offered.items[i].name, name))
            return true;
    return glsl->form != GLSL_MAIN && lexeme_is(name, "main");
}

// A macro renames the user's declaration and all later uses, and only if no #if skips it.
static bool hide_ours(const Composer *composer, Lexeme name) {
    return !is_ours(composer->glsl, name) ||
           (add_own_line(composer, "#undef %.*s", name.length, name.text) &&
            add_own_line(composer, "#define %.*s " REDECLARED_PREFIX "%.*s", name.length, name.text,
                         name.length, name.text));
}

static bool add_user_code(const Composer *composer) {
    const Source *source = &composer->glsl->source;
    const Declarations *declarations = &composer->glsl->declarations;
    bool ok = true;
    for (size_t i = 0, next = 0; ok && i < source->lines.count; i++) {
        const SourceLine *line = &source->lines.items[i];
        for (; ok && next < declarations->count && declarations->items[next].line == i; next++)
            ok = hide_ours(composer, declarations->items[next].name);
        if (lexeme_is(defined_macro(line), "HW_PERFORMANCE"))
            ok = ok && add_own_line(composer, "#undef HW_PERFORMANCE");
        ok = ok && (is_left_out(line) || add_user_line(composer, line));
    }
    return ok;
}

// ---- After the user's code

// A macro named mainImage may be the whole shader, and we then call it. But one that mentions
// mainImage defines that function, to wrap the one that follows, as for supersampling.
static bool wraps_main_image(const Source *source) {
    for (size_t i = 0; i < source->lines.count; i++) {
        const Lexeme name = defined_macro(&source->lines.items[i]);
        if (lexeme_is(name, "mainImage"))
            FOR_EACH_LEXEME (lexeme, name.text + name.length)
                if (lexeme_equal(lexeme, name))
                    return true;
    }
    return false;
}

// The user's macros are in force here, so it has hardly any names but reserved ones.
static const char *main_body(const Glsl *glsl, ShaderStage stage) {
    if (glsl->form == GLSL_SHADERTOY)
        return "vec4 sfx_c = vec4(0); vec2 sfx_p = vec2(sfx_gl_FragCoord); "
               "mainImage(sfx_c, sfx_p); sfx_color = sfx_c;";
    if (stage == STAGE_VERTEX)
        return "Vertex sfx_v = sfx_begin(); vertex(sfx_v); sfx_end(sfx_v);";
    return glsl->has_surface
               ? "Surface sfx_s = sfx_begin(); sfx_keep(sfx_s); surface(sfx_s); sfx_end(sfx_s);"
               : "sfx_end(sfx_begin());";
}

static bool add_main(const Composer *composer, ShaderStage stage) {
    const Glsl *glsl = composer->glsl;
    return glsl->form == GLSL_MAIN ||
           ((!wraps_main_image(&glsl->source) || add_own_line(composer, "#undef mainImage")) &&
            add_own_line(composer, "#undef main") &&
            add_own_line(composer, "void main() { %s }", main_body(glsl, stage)));
}

bool glsl_compose(const Glsl *glsl, ShaderStage stage, Listing *listing, Error *error) {
    const Composer composer = {glsl, listing, error};
    return add_header(&composer, stage) && add_user_code(&composer) && add_main(&composer, stage);
}
