// Nothing in Shadertoy's text says which channels are cube maps, except that it compiles only if
// they are. So a call with the wrong arguments is tried again with the channels that it may
// concern.
#include "core/shader/glsl/compile.h"

#include "core/shader/glsl/compose.h"
#include "core/shader/glsl/glslang.h"

typedef struct {
    bool compiled;
    Rejection rejection;
    const SourceLine *line; // the user's line that was rejected, or NULL
    Digest digest;
    Error error;
} Attempt;

static Attempt attempt(const Glsl *glsl, ShaderStage stage, Bytes *spirv) {
    Attempt result = {0};
    Listing listing = {0};
    result.compiled =
        glsl_compose(glsl, stage, &listing, &result.error) &&
        glslang_run(GLSLANG_GLSL, &listing, glsl->name, spirv, &result.rejection, &result.error);
    if (result.compiled)
        digest_add(&result.digest, listing.text.items, listing.text.count);
    else if (result.rejection.line - 1 < listing.origins.count)
        result.line = listing.origins.items[result.rejection.line - 1];
    listing_free(&listing);
    return result;
}

static unsigned channels_on_line(const SourceLine *line) {
    unsigned channels = 0;
    FOR_EACH_LEXEME (lexeme, line->code)
        for (int i = 0; i < SHADERTOY_CHANNELS; i++)
            channels |= (unsigned)lexeme_is(lexeme, shadertoy_channel_names[i]) << i;
    return channels;
}

// Those that the line names, or else those that any macro does.
static unsigned suspected_channels(const Glsl *glsl, const SourceLine *line) {
    unsigned in_macros = 0;
    for (size_t i = 0; i < glsl->source.lines.count; i++)
        if (glsl->source.lines.items[i].code[0] == '#')
            in_macros |= channels_on_line(&glsl->source.lines.items[i]);
    const unsigned named = channels_on_line(line) & ~glsl->cube_channels;
    return named ? named : in_macros & ~glsl->cube_channels;
}

// Whether some of them, as cube maps, let the compiler get further. They then stay so.
static bool try_cube_maps(Glsl *glsl, ShaderStage stage, Bytes *spirv, Attempt *best) {
    if (glsl->form != GLSL_SHADERTOY || !best->rejection.wrong_arguments || !best->line)
        return false;
    const unsigned known = glsl->cube_channels, suspected = suspected_channels(glsl, best->line);
    for (unsigned more = 1; more <= suspected; more++) {
        if (more & ~suspected)
            continue;
        glsl->cube_channels = known | more;
        const Attempt next = attempt(glsl, stage, spirv);
        if (next.compiled || next.rejection.line > best->rejection.line) {
            *best = next;
            return true;
        }
    }
    glsl->cube_channels = known;
    return false;
}

// What our main fails to call is not at any line of the user's.
static bool explain_entry_point(const Glsl *glsl, ShaderStage stage, Error *error) {
    return fail_input(error, "%s: the function that is run must be declared as %s", glsl->name,
                      glsl->form == GLSL_SHADERTOY
                          ? "void mainImage(out vec4 fragColor, in vec2 fragCoord)"
                      : stage == STAGE_VERTEX ? "void vertex(inout Vertex v)"
                                              : "void surface(inout Surface s)");
}

bool glsl_compile(Glsl *glsl, ShaderStage stage, Bytes *spirv, Digest *digest, Error *error) {
    Attempt best = attempt(glsl, stage, spirv);
    while (!best.compiled && try_cube_maps(glsl, stage, spirv, &best))
        continue;
    if (best.compiled) {
        digest_add(digest, &best.digest, sizeof best.digest);
        return true;
    }
    *error = best.error;
    return best.rejection.wrong_arguments && !best.line && explain_entry_point(glsl, stage, error);
}
