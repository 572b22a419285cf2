// The blocks of a file: Shader, Category, SubShader and Pass.
#include "core/unity/shaderlab/parse.h"

#include "core/base/limits.h"
#include "core/unity/shaderlab/commands.h"
#include "core/unity/shaderlab/properties.h"

typedef struct {
    Scanner scanner;
    ShaderLab *lab;
    LabSubShader **subshaders_end;
    LabCode **includes_end;
} Parser;

#define NEW(parser, Type)                                                                          \
    ((Type *)arena_new((parser)->scanner.arena, 1, sizeof(Type), (parser)->scanner.error))

// ---- Code

static bool sees_program(const Scanner *scanner) {
    return scanner_sees(scanner, "CGPROGRAM") || scanner_sees(scanner, "HLSLPROGRAM") ||
           scanner_sees(scanner, "GLSLPROGRAM");
}

static bool read_code(Scanner *scanner, LabCode *code, LabRefusal *refusal) {
    const char language = *scanner->token.text & ~0x20;
    *code = (LabCode){.line = scanner->token.line, .is_hlsl = language == 'H'};
    if (language == 'G')
        *refusal = (LabRefusal){"GLSLPROGRAM", code->line};
    code->text = scanner_program(scanner, language == 'H'   ? "ENDHLSL"
                                          : language == 'G' ? "ENDGLSL"
                                                            : "ENDCG");
    return code->text != NULL;
}

// What any block may hold.
static bool read_common(Parser *parser, LabState *state, const char *others) {
    Scanner *scanner = &parser->scanner;
    if (scanner_sees(scanner, "GLSLINCLUDE"))
        return scanner_program(scanner, "ENDGLSL") != NULL;
    if (!scanner_sees(scanner, "CGINCLUDE") && !scanner_sees(scanner, "HLSLINCLUDE"))
        return read_command(scanner, state, others);
    LabCode *code = NEW(parser, LabCode);
    if (!code || !read_code(scanner, code, &state->refusal))
        return false;
    *parser->includes_end = code;
    parser->includes_end = &code->next;
    return true;
}

// ---- Passes

static bool read_pass_block(Parser *parser, LabPass *pass) {
    Scanner *scanner = &parser->scanner;
    bool ok = scanner_expect(scanner, "{");
    while (ok && !scanner_accept(scanner, "}")) {
        if (scanner_accept(scanner, "Name"))
            ok = (pass->name = scanner_text(scanner, LAB_STRING, "a name in quotes"));
        else if (pass->kind == LAB_GRAB_PASS && scanner->token.kind == LAB_STRING)
            ok = (pass->target = scanner_text(scanner, LAB_STRING, "a texture's name"));
        else if (pass->kind == LAB_PASS && !pass->program.text && sees_program(scanner))
            ok = read_code(scanner, &pass->program, &pass->state.refusal);
        else
            ok = read_common(parser, &pass->state, "a command, such as Blend, or '}'");
    }
    return ok;
}

static bool sees_pass(const Scanner *scanner) {
    return scanner_sees(scanner, "Pass") || scanner_sees(scanner, "GrabPass") ||
           scanner_sees(scanner, "UsePass") || sees_program(scanner);
}

static bool read_pass(Parser *parser, LabPass *pass) {
    Scanner *scanner = &parser->scanner;
    pass->line = scanner->token.line;
    pass->kind = scanner_accept(scanner, "Pass")       ? LAB_PASS
                 : scanner_accept(scanner, "GrabPass") ? LAB_GRAB_PASS
                 : scanner_accept(scanner, "UsePass")  ? LAB_USE_PASS
                                                       : LAB_SURFACE;
    if (pass->kind == LAB_SURFACE)
        return read_code(scanner, &pass->program, &pass->state.refusal);
    if (pass->kind == LAB_USE_PASS)
        return (pass->target = scanner_text(scanner, LAB_STRING, "a pass's name in quotes"));
    return read_pass_block(parser, pass);
}

// ---- SubShaders

static void hand_down(LabSubShader *subshader) {
    for (LabPass *pass = subshader->passes; pass; pass = pass->next)
        inherit_state(&pass->state, &subshader->state);
}

static bool read_subshader(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    LabSubShader *subshader = NEW(parser, LabSubShader);
    if (!subshader)
        return false;
    subshader->line = scanner->token.line;
    *parser->subshaders_end = subshader;
    parser->subshaders_end = &subshader->next;
    LabPass **end = &subshader->passes;
    bool ok = scanner_expect(scanner, "{");
    for (int count = 0; ok && !scanner_accept(scanner, "}");) {
        if (!sees_pass(scanner)) {
            ok = read_common(parser, &subshader->state, "a Pass, a command or '}'");
        } else if (count++ == LAB_MAX_PASSES) {
            ok = scanner_fail(scanner, scanner->token.line, "over the limit of %d passes",
                              LAB_MAX_PASSES);
        } else if ((ok = (*end = NEW(parser, LabPass)) && read_pass(parser, *end))) {
            end = &(*end)->next;
        }
    }
    hand_down(subshader);
    return ok;
}

// ---- The Shader, and a Category within it

static bool read_fallback(Scanner *scanner, ShaderLab *lab) {
    lab->fallback_line = scanner->token.line;
    return scanner_accept(scanner, "Off") ||
           (lab->fallback = scanner_text(scanner, LAB_STRING, "a shader's name in quotes, or Off"));
}

// These take strings, and are for Unity's editor.
static bool skip_editor_command(Scanner *scanner) {
    static const char *const names[] = {"CustomEditor", "CustomEditorForRenderPipeline",
                                        "Dependency", NULL};
    if (scanner_accept_any(scanner, names) < 0)
        return false;
    while (scanner->token.kind == LAB_STRING || scanner_sees(scanner, "="))
        scanner_advance(scanner);
    return true;
}

static bool read_outer_block(Parser *parser, int depth) {
    Scanner *scanner = &parser->scanner;
    if (depth > LIMIT_NESTING)
        return scanner_fail(scanner, scanner->token.line,
                            "blocks are nested deeper than the limit of %d", LIMIT_NESTING);
    LabSubShader **first = parser->subshaders_end;
    LabState state = {0};
    bool ok = scanner_expect(scanner, "{");
    while (ok && !scanner_accept(scanner, "}")) {
        ok = scanner_accept(scanner, "Properties")  ? read_properties(scanner, parser->lab)
             : scanner_accept(scanner, "SubShader") ? read_subshader(parser)
             : scanner_accept(scanner, "Category")  ? read_outer_block(parser, depth + 1)
             : scanner_accept(scanner, "Fallback")
                 ? read_fallback(scanner, parser->lab)
                 : skip_editor_command(scanner) ||
                       read_common(parser, &state, "Properties, a SubShader, Fallback or '}'");
    }
    for (LabSubShader *subshader = *first; subshader; subshader = subshader->next) {
        inherit_state(&subshader->state, &state);
        hand_down(subshader);
    }
    return ok;
}

static const char *read_name(Scanner *scanner) {
    return scanner_expect(scanner, "Shader")
               ? scanner_text(scanner, LAB_STRING, "the shader's name in quotes")
               : NULL;
}

bool shaderlab_parse(ShaderLab *lab, const char *text, const char *path, Arena *arena,
                     Error *error) {
    *lab = (ShaderLab){.path = path};
    Parser parser = {scanner_begin(text, path, arena, error), lab, &lab->subshaders,
                     &lab->includes};
    return (lab->name = read_name(&parser.scanner)) && read_outer_block(&parser, 0);
}

const char *shaderlab_name(const char *text, Arena *arena, Error *error) {
    Scanner scanner = scanner_begin(text, "", arena, error);
    return read_name(&scanner);
}
