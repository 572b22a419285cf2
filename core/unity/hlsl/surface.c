#include "core/unity/hlsl/surface.h"

#include <strings.h>

LightingModel surface_model(const SurfaceOptions *options) {
    return strcmp(options->lighting, "Standard") == 0           ? MODEL_STANDARD
           : strcmp(options->lighting, "StandardSpecular") == 0 ? MODEL_STANDARD_SPECULAR
                                                                : MODEL_OWN_FUNCTION;
}

SurfaceAlpha surface_alpha(const SurfaceOptions *options) {
    return options->alpha != SURFACE_ALPHA_AUTO           ? options->alpha
           : surface_model(options) == MODEL_OWN_FUNCTION ? SURFACE_ALPHA_FADE
                                                          : SURFACE_ALPHA_PREMULTIPLIED;
}

bool surface_define(const SurfaceOptions *options, Listing *listing, Error *error) {
    const LightingModel model = surface_model(options);
    const struct {
        const char *name, *value; // NULL leaves it undefined
    } macros[] = {
        {"SFX_SURFACE", options->function},
        {"SFX_VERTEX", options->vertex},
        {"SFX_PLACES_IN_CLIP", options->places_in_clip ? "1" : NULL},
        {"SFX_FINAL_COLOR", options->final_color},
        {"SFX_ALPHA_TEST", options->alpha_test},
        {"SFX_STANDARD", model != MODEL_OWN_FUNCTION ? "1" : NULL},
        {"SFX_SPECULAR_SETUP", model == MODEL_STANDARD_SPECULAR ? "1" : NULL},
        {"SFX_HALF_AS_VIEW", options->half_as_view ? "1" : NULL},
        {"SFX_NO_AMBIENT", options->no_ambient ? "1" : NULL},
        {"SFX_KEEPS_ALPHA", options->alpha || options->keeps_alpha ? "1" : NULL},
        {"_ALPHAPREMULTIPLY_ON",
         surface_alpha(options) == SURFACE_ALPHA_PREMULTIPLIED ? "1" : NULL},
    };
    for (size_t i = 0; i < COUNT_OF(macros); i++)
        if (macros[i].value && !listing_add_line(listing, NULL, error, "#define %s %s",
                                                 macros[i].name, macros[i].value))
            return false;
    return true;
}

// ---- The user's code

typedef struct {
    Field at[MAX_FIELDS];
    int count;
} Fields;

typedef struct {
    Outline *outline;
    const SurfaceOptions *options;
    const SourceLine *line; // the #pragma
    Tokens *program;
    Fields surface, vertex; // the functions' parameters
    Fields input, mesh;     // the members of their first ones
    bool writes_normal;
} Generator;

#define generator_fail(g, format, ...)                                                             \
    fail_input((g)->outline->error, "%s:%d: " format, (g)->line->file, (g)->line->number,          \
               ##__VA_ARGS__)

#define emit(g, ...)                                                                               \
    emit_text(g, arena_format((g)->outline->arena, (g)->outline->error, __VA_ARGS__))

static bool emit_text(Generator *g, const char *text) {
    return text && tokens_add_text(g->program, text, g->line, g->outline->arena, g->outline->error);
}

static bool read_fields(Generator *g, const char *name, ItemKind kind, int least, Fields *fields) {
    const Item *item = outline_find(g->outline, name, kind);
    if (!item)
        return generator_fail(g, "there is no %s '%s'", kind == ITEM_TYPE ? "struct" : "function",
                              name);
    fields->count = item_fields(item, fields->at);
    return fields->count >= least || generator_fail(g, "'%s' has too few parameters", name);
}

static bool assigns_normal(TokenSpan tokens) {
    for (int at = 1; at < tokens.count; at++)
        if (span_is(tokens, at, "Normal") && span_is(tokens, at - 1, ".") &&
            span_is_any(tokens, span_is(tokens, at + 1, ".") ? at + 3 : at + 1, "= += -= *= /="))
            return true;
    return false;
}

// A surface function that writes Normal works in tangent space, and any other in the world.
static bool study(Generator *g) {
    const SurfaceOptions *options = g->options;
    if (!read_fields(g, options->function, ITEM_FUNCTION, 2, &g->surface) ||
        !read_fields(g, g->surface.at[0].type, ITEM_TYPE, 0, &g->input) ||
        (options->vertex && (!read_fields(g, options->vertex, ITEM_FUNCTION, 1, &g->vertex) ||
                             !read_fields(g, g->vertex.at[0].type, ITEM_TYPE, 0, &g->mesh))) ||
        !outline_need(g->outline, outline_find(g->outline, options->function, ITEM_FUNCTION)))
        return false;
    for (size_t i = 0; i < g->outline->items.count; i++) {
        const Item *item = &g->outline->items.items[i];
        g->writes_normal |= item->is_needed && assigns_normal(item->tokens);
    }
    return true;
}

// ---- The members of Input

// The texture that a member such as uv_MainTex is for, or NULL.
static const char *texture_of(const Field *member) {
    const size_t length =
        strncmp(member->name, "uv", 2) != 0 ? 0 : 2 + strspn(member->name + 2, "234");
    return length > 0 &&
                   (member->name[length] == '_' || (member->name[length] && !*member->semantic))
               ? member->name + length
               : NULL;
}

// What Surface.cginc has for a member that Unity fills in, or NULL.
static const char *given_value(const Field *member) {
    static const char *const given[][2] = {{"worldPos", "sfx_position"},
                                           {"worldNormal", "sfx_input_normal"},
                                           {"worldRefl", "sfx_input_reflection"},
                                           {"viewDir", "sfx_input_view"},
                                           {"screenPos", "sfx_screen_position"}};
    for (size_t i = 0; i < COUNT_OF(given); i++)
        if (strcmp(member->name, given[i][0]) == 0)
            return given[i][1];
    return strcasecmp(member->semantic, "COLOR") == 0 || strcasecmp(member->semantic, "COLOR0") == 0
               ? "sfx_point.color"
           : strcasecmp(member->semantic, "VFACE") == 0          ? "sfx_facing"
           : strcasecmp(member->semantic, "SV_IsFrontFace") == 0 ? "sfx_facing > 0"
                                                                 : NULL;
}

static bool is_custom(const Generator *g, const Field *member) {
    return g->vertex.count > 1 && !texture_of(member) && !given_value(member);
}

static bool emit_declarations(Generator *g) {
    bool ok =
        emit(g, "static const bool sfx_writes_normal = %d; struct sfx_Custom {", g->writes_normal);
    for (int i = 0; ok && i < g->input.count; i++) {
        const Field *member = &g->input.at[i];
        ok = !is_custom(g, member) || (emit(g, "%s", member->type) &&
                                       tokens_add(g->program, member->declarator.items,
                                                  member->declarator.count, g->outline->error) &&
                                       emit(g, ": SFX_CUSTOM_%d_;", i));
    }
    ok = ok && emit(g, "float sfx_unused : SFX_UNUSED; };");
    for (int i = 0; ok && i < g->input.count; i++)
        ok = !texture_of(&g->input.at[i]) || emit(g, "float4 %s_ST;", texture_of(&g->input.at[i]));
    return ok;
}

static bool emit_input(Generator *g) {
    bool ok = true;
    for (const Field *member = g->input.at; ok && member < g->input.at + g->input.count; member++) {
        const char *name = member->name, *texture = texture_of(member);
        if (texture)
            ok = emit(g, "sfx_input.%s = float4(sfx_point.%s * %s_ST.xy + %s_ST.zw, 0, 1);", name,
                      texture == name + 2 ? "uv" : "second_uv", texture, texture);
        else if (given_value(member))
            ok = emit(g, "sfx_input.%s = %s;", name, given_value(member));
        else if (is_custom(g, member))
            ok = emit(g, "sfx_input.%s = sfx_custom.%s;", name, name);
    }
    return ok;
}

// ---- Calls

static bool emit_vertex_call(Generator *g) {
    static const char *const results[][2] = {{"vertex", "position"},     {"normal", "normal"},
                                             {"tangent", "tangent"},     {"texcoord", "uv"},
                                             {"texcoord1", "second_uv"}, {"color", "color"}};
    bool ok =
        emit(g, "%s(sfx_mesh%s);", g->options->vertex, g->vertex.count > 1 ? ", sfx_input" : "");
    for (int i = 0; i < g->mesh.count; i++)
        for (size_t k = 0; ok && k < COUNT_OF(results); k++)
            ok = strcmp(g->mesh.at[i].name, results[k][0]) != 0 ||
                 emit(g, "sfx_point.%s = sfx_mesh.%s;", results[k][1], results[k][0]);
    for (const Field *member = g->input.at; ok && member < g->input.at + g->input.count; member++)
        ok = !is_custom(g, member) ||
             emit(g, "sfx_custom.%s = sfx_input.%s;", member->name, member->name);
    return ok;
}

// The forms are (s, lightDir, [viewDir,] atten), and since Unity 5 (s, [viewDir,] gi).
static bool emit_lighting_call(Generator *g) {
    const char *name =
        arena_format(g->outline->arena, g->outline->error, "Lighting%s", g->options->lighting);
    const char *gi =
        name ? arena_format(g->outline->arena, g->outline->error, "%s_GI", name) : NULL;
    Fields parameters;
    if (!gi || !read_fields(g, name, ITEM_FUNCTION, 2, &parameters))
        return false;
    if (strcmp(parameters.at[parameters.count - 1].type, "UnityGI") != 0)
        return emit(g,
                    "sfx_color = %s(sfx_output, sfx_gi.light.dir, %s sfx_data.atten);"
                    "sfx_color.rgb += sfx_output.Albedo * sfx_ambient;",
                    name, parameters.count > 3 ? "sfx_lighting_view," : "");
    return (outline_find(g->outline, gi, ITEM_FUNCTION)
                ? emit(g, "if (sfx_is_base_pass) %s(sfx_output, sfx_data, sfx_gi); else", gi)
                : emit(g, "sfx_gi.indirect.diffuse = sfx_ambient;")) &&
           emit(g, "sfx_gi.light.color *= sfx_data.atten; sfx_color = %s(sfx_output, %s sfx_gi);",
                name, parameters.count > 2 ? "sfx_lighting_view," : "");
}

static bool emit_token(Generator *g, TokenSpan frame, int at) {
    return span_is(frame, at, "HOLE_DECLARATIONS")    ? emit_declarations(g)
           : span_is(frame, at, "HOLE_INPUT_TYPE")    ? emit_text(g, g->surface.at[0].type)
           : span_is(frame, at, "HOLE_OUTPUT_TYPE")   ? emit_text(g, g->surface.at[1].type)
           : span_is(frame, at, "HOLE_MESH_TYPE")     ? emit_text(g, g->vertex.at[0].type)
           : span_is(frame, at, "HOLE_FILL_INPUT")    ? emit_input(g)
           : span_is(frame, at, "HOLE_CALL_VERTEX")   ? emit_vertex_call(g)
           : span_is(frame, at, "HOLE_CALL_LIGHTING") ? emit_lighting_call(g)
                                                      : emit_text(g, span_text(frame, at));
}

bool surface_complete(Outline *outline, const Pragmas *pragmas, TokenSpan frame, Tokens *program) {
    Generator g = {outline, &pragmas->surface, pragmas->fragment_line, .program = program};
    bool ok = study(&g);
    for (int at = 0; ok && at < frame.count; at++)
        ok = emit_token(&g, frame, at);
    return ok;
}
