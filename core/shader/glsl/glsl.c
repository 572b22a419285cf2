#include "core/shader/glsl/glsl.h"

#include <stdlib.h>

#include "core/base/embed.h"

EMBED_TEXT(glsl_common_prelude, "core/shader/glsl/common.glsl");
EMBED_TEXT(glsl_surface_prelude, "core/shader/glsl/surface.glsl");
EMBED_TEXT(glsl_shadertoy_prelude, "core/shader/glsl/shadertoy.glsl");
EMBED_TEXT(glsl_main_prelude, "core/shader/glsl/main.glsl");

const char *const shadertoy_channel_names[] = {"iChannel0", "iChannel1", "iChannel2", "iChannel3"};

static const Declaration *find_function(const Glsl *glsl, const char *name) {
    for (size_t i = 0; i < glsl->declarations.count; i++) {
        const Declaration *declaration = &glsl->declarations.items[i];
        if (declaration->is_function && lexeme_is(declaration->name, name))
            return declaration;
    }
    return NULL;
}

// A macro may hide the declaration, so any use of the name counts.
static bool mentions(const Source *source, const char *name) {
    for (size_t i = 0; i < source->lines.count; i++)
        FOR_EACH_LEXEME (lexeme, source->lines.items[i].code)
            if (lexeme_is(lexeme, name))
                return true;
    return false;
}

// A shader that is made for several players has mainImage, and a main that only one of them sees.
bool glsl_find_form(Glsl *glsl, Error *error) {
    if (!declarations_find(&glsl->source, &glsl->declarations, error))
        return false;
    const Declaration *own_main = find_function(glsl, "main");
    const bool has_image = mentions(&glsl->source, "mainImage");
    if (own_main && !(has_image && own_main->is_conditional)) {
        glsl->form = GLSL_MAIN;
    } else if (has_image) {
        glsl->form = GLSL_SHADERTOY;
    } else {
        glsl->form = GLSL_SURFACE;
        glsl->has_surface = find_function(glsl, "surface") != NULL;
        glsl->has_vertex = find_function(glsl, "vertex") != NULL;
    }
    return true;
}

static bool check_form(const Glsl *glsl, Error *error) {
    return glsl->form != GLSL_SURFACE || glsl->has_surface || glsl->has_vertex ||
           fail_input(error,
                      "%s: has nothing to run; a shader defines void surface(inout Surface s), "
                      "void mainImage(out vec4 fragColor, in vec2 fragCoord) or void main()",
                      glsl->name);
}

static bool add_prelude(Glsl *glsl, const char *text, Error *error) {
    return source_add_text(&glsl->prelude, (SourceText){"sonarfx", "", text, 1}, error);
}

bool glsl_analyse(Glsl *glsl, Error *error) {
    const char *const preludes[] = {[GLSL_SURFACE] = glsl_surface_prelude,
                                    [GLSL_SHADERTOY] = glsl_shadertoy_prelude,
                                    [GLSL_MAIN] = glsl_main_prelude};
    glsl->prelude = (Source){.arena = glsl->source.arena};
    return glsl_find_form(glsl, error) && check_form(glsl, error) &&
           add_prelude(glsl, glsl_common_prelude, error) &&
           add_prelude(glsl, preludes[glsl->form], error) &&
           declarations_find(&glsl->prelude, &glsl->offered, error);
}

void glsl_free(Glsl *glsl) {
    free(glsl->source.lines.items);
    free(glsl->prelude.lines.items);
    free(glsl->declarations.items);
    free(glsl->offered.items);
}
