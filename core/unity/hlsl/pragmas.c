#include "core/unity/hlsl/pragmas.h"

#include <stdlib.h>

#include "core/params/param.h"
#include "core/shader/text/lexeme.h"

typedef struct {
    const SourceLine *line;
    Arena *arena;
    Error *error;
} PragmaReader;

#define pragma_fail(reader, format, ...)                                                           \
    fail_input((reader)->error, "%s:%d: " format, (reader)->line->file, (reader)->line->number,    \
               ##__VA_ARGS__)

static bool keep_name(const PragmaReader *reader, Lexeme name, const char **kept) {
    if (name.kind != LEXEME_NAME)
        return pragma_fail(reader, "a name is missing in this #pragma");
    *kept = arena_format(reader->arena, reader->error, "%.*s", name.length, name.text);
    return *kept != NULL;
}

static bool begins_with(Lexeme lexeme, const char *start) {
    return (size_t)lexeme.length >= strlen(start) &&
           strncmp(lexeme.text, start, strlen(start)) == 0;
}

// ---- #pragma surface

static bool read_alpha(const PragmaReader *reader, Lexeme option, Lexeme value,
                       SurfaceOptions *surface) {
    const bool is_decal = lexeme_is(option, "decal"), blends = lexeme_is(value, "blend");
    if (is_decal && (blends || lexeme_is(value, "add")))
        surface->alpha = blends ? SURFACE_DECAL_BLEND : SURFACE_DECAL_ADD;
    else if (!is_decal && (blends || lexeme_is(value, "fade")))
        surface->alpha = SURFACE_ALPHA_FADE;
    else if (!is_decal && lexeme_is(value, "premul"))
        surface->alpha = SURFACE_ALPHA_PREMULTIPLIED;
    else if (!is_decal && (value.kind == LEXEME_END || lexeme_is(value, "auto")))
        surface->alpha = SURFACE_ALPHA_AUTO;
    else
        return pragma_fail(reader, "there is no option %.*s:%.*s", option.length, option.text,
                           value.length, value.text);
    return true;
}

// Those that are left out concern lightmaps, other render paths, or speed.
static bool read_option(const PragmaReader *reader, Lexeme option, Lexeme value,
                        SurfaceOptions *surface) {
    surface->adds_shadow |= lexeme_is(option, "addshadow");
    surface->keeps_alpha |= lexeme_is(option, "keepalpha");
    surface->half_as_view |= lexeme_is(option, "halfasview");
    surface->no_ambient |= lexeme_is(option, "noambient");
    surface->no_fog |= lexeme_is(option, "nofog");
    surface->no_shadow |= lexeme_is(option, "noshadow");
    if (begins_with(option, "tess"))
        return pragma_fail(reader, "%.*s: tessellation is not supported", option.length,
                           option.text);
    if (lexeme_is(option, "alpha") || lexeme_is(option, "decal"))
        return read_alpha(reader, option, value, surface);
    const char **name = lexeme_is(option, "vertex")       ? &surface->vertex
                        : lexeme_is(option, "finalcolor") ? &surface->final_color
                        : lexeme_is(option, "alphatest")  ? &surface->alpha_test
                                                          : NULL;
    return !name || keep_name(reader, value, name);
}

static bool read_surface(const PragmaReader *reader, Lexeme word, SurfaceOptions *surface) {
    if (!keep_name(reader, word, &surface->function) ||
        !keep_name(reader, word = lexeme_after(word), &surface->lighting))
        return false;
    while ((word = lexeme_after(word)).kind != LEXEME_END) {
        const Lexeme option = word, next = lexeme_after(word);
        const bool has_value = lexeme_is(next, ":");
        word = has_value ? lexeme_after(next) : word;
        if (!read_option(reader, option, has_value ? word : lexeme_first(""), surface))
            return false;
    }
    return true;
}

// ---- Keywords

// Unity's own, such as multi_compile_fwdbase, have another ending.
static bool declares_keywords(Lexeme name) {
    static const char *const starts[] = {"multi_compile", "shader_feature"};
    static const char *const endings[] = {"",          "_local",        "_vertex",
                                          "_fragment", "_local_vertex", "_local_fragment"};
    for (size_t i = 0; i < COUNT_OF(starts) * COUNT_OF(endings); i++) {
        Phrase known = {""};
        phrase_add(&known, "%s%s", starts[i / COUNT_OF(endings)], endings[i % COUNT_OF(endings)]);
        if (lexeme_is(name, known.text))
            return true;
    }
    return false;
}

// A word of underscores stands for none, which a shader_feature of one word also offers.
static bool read_keywords(const PragmaReader *reader, Lexeme name, Pragmas *pragmas) {
    const char *list = name.text + name.length;
    KeywordSet set = {
        .words = arena_new(reader->arena, strlen(list) / 2 + 2, sizeof(char *), reader->error)};
    int count = 0, seen = 0;
    FOR_EACH_LEXEME (word, set.words ? list : "") {
        if (word.kind != LEXEME_NAME)
            continue;
        if (strspn(word.text, "_") < (size_t)word.length &&
            !keep_name(reader, word, &set.words[count++]))
            return false;
        if (seen++ == 0)
            set.otherwise = set.words[0];
    }
    if (seen == 1 && begins_with(name, "shader_feature"))
        set.otherwise = NULL;
    return set.words && list_append(&pragmas->keyword_sets, set, reader->error);
}

// ---- Any line

bool pragmas_read_line(Pragmas *pragmas, const SourceLine *line, Arena *arena, Error *error) {
    const PragmaReader reader = {line, arena, error};
    const Lexeme directive = lexeme_directive(line->code);
    if (!lexeme_is(directive, "pragma"))
        return true;
    const Lexeme name = lexeme_after(directive), operand = lexeme_after(name);
    if (lexeme_is_any(name, (const char *[]){"geometry", "hull", "domain", NULL}))
        return pragma_fail(&reader, "#pragma %.*s: %s stages are not supported", name.length,
                           name.text, lexeme_is(name, "geometry") ? "geometry" : "tessellation");
    pragmas->has_fog |= lexeme_is(name, "multi_compile_fog");
    if (lexeme_is(name, "target") && operand.kind == LEXEME_NUMBER)
        pragmas->target = (int)(10 * scalar_clamp(strtod(operand.text, NULL), 2, 5) + 0.5);
    if (lexeme_is(name, "vertex")) {
        pragmas->vertex_line = line;
        return keep_name(&reader, operand, &pragmas->vertex);
    }
    if (lexeme_is(name, "fragment") || lexeme_is(name, "surface")) {
        pragmas->fragment_line = line;
        return lexeme_is(name, "surface") ? read_surface(&reader, operand, &pragmas->surface)
                                          : keep_name(&reader, operand, &pragmas->fragment);
    }
    return !declares_keywords(name) || read_keywords(&reader, name, pragmas);
}

void pragmas_free(Pragmas *pragmas) {
    free(pragmas->keyword_sets.items);
}
