#include "core/unity/shaderlab/commands.h"

#include <ctype.h>
#include <strings.h>

#include "core/params/param.h"

// ---- Values

// A word's index is its number. A second list holds other spellings.
typedef struct {
    const char *what;
    const char *const *words[2];
} Vocabulary;

#define WORDS(...)                                                                                 \
    (const char *const[]) {                                                                        \
        __VA_ARGS__, NULL                                                                          \
    }

static const Vocabulary numbers = {.what = "a number"};
static const Vocabulary switches = {"On or Off", {WORDS("Off", "On"), WORDS("False", "True")}};
static const Vocabulary sides = {"Back, Front or Off",
                                 {WORDS("Off", "Front", "Back"), WORDS("False")}};
static const Vocabulary comparisons = {
    "a comparison, such as LEqual",
    {WORDS("Off", "Never", "Less", "Equal", "LEqual", "Greater", "NotEqual", "GEqual", "Always"),
     WORDS("Disabled", "Never", "Less", "Equal", "On", "Greater", "NotEqual", "GreaterEqual")}};
static const Vocabulary factors = {
    "a blend factor, such as SrcAlpha",
    {WORDS("Zero", "One", "DstColor", "SrcColor", "OneMinusDstColor", "SrcAlpha",
           "OneMinusSrcColor", "DstAlpha", "OneMinusDstAlpha", "SrcAlphaSaturate",
           "OneMinusSrcAlpha")}};
static const Vocabulary blend_operations = {
    "Add, Sub, RevSub, Min or Max (logical and advanced blending are not supported)",
    {WORDS("Add", "Sub", "RevSub", "Min", "Max")}};
static const Vocabulary stencil_operations = {
    "a stencil operation, such as Replace",
    {WORDS("Keep", "Zero", "Replace", "IncrSat", "DecrSat", "Invert", "IncrWrap", "DecrWrap")}};

static bool read_value(Scanner *scanner, const Vocabulary *vocabulary, LabValue *value) {
    *value = (LabValue){.line = scanner->token.line};
    if (scanner_accept(scanner, "["))
        return (value->property = scanner_text(scanner, LAB_WORD, "a property's name")) &&
               scanner_expect(scanner, "]");
    for (size_t i = 0; i < COUNT_OF(vocabulary->words) && vocabulary->words[i]; i++)
        if ((value->number = scanner_accept_any(scanner, vocabulary->words[i])) >= 0)
            return true;
    return scanner_accept_number(scanner, &value->number) ||
           scanner_reject(scanner, vocabulary->what);
}

typedef struct {
    const char *name;
    LabSetting setting;
    const Vocabulary *vocabulary;
} PlainCommand;

// The one that the scanner has passed over, or NULL. The list ends with one without a name.
static const PlainCommand *accept_plain(Scanner *scanner, const PlainCommand *commands) {
    while (commands->name && !scanner_accept(scanner, commands->name))
        commands++;
    return commands->name ? commands : NULL;
}

// ---- Commands with several values

// Blend and BlendOp may name a render target. Only the first is drawn.
static LabValue *values_for_target(Scanner *scanner, LabState *state, LabState *ignored) {
    double target = 0;
    scanner_accept_number(scanner, &target);
    return target == 0 ? state->values : ignored->values;
}

static bool read_blend(Scanner *scanner, LabState *state) {
    LabState ignored;
    LabValue *values = values_for_target(scanner, state, &ignored);
    const int line = scanner->token.line;
    values[LAB_SOURCE_ALPHA] = values[LAB_TARGET_ALPHA] = (LabValue){0};
    if (scanner_accept(scanner, "Off")) {
        values[LAB_SOURCE] = (LabValue){.line = line, .number = 1};
        values[LAB_TARGET] = (LabValue){.line = line};
        return true;
    }
    return read_value(scanner, &factors, &values[LAB_SOURCE]) &&
           read_value(scanner, &factors, &values[LAB_TARGET]) &&
           (!scanner_accept(scanner, ",") ||
            (read_value(scanner, &factors, &values[LAB_SOURCE_ALPHA]) &&
             read_value(scanner, &factors, &values[LAB_TARGET_ALPHA])));
}

static bool read_blend_op(Scanner *scanner, LabState *state) {
    LabState ignored;
    LabValue *values = values_for_target(scanner, state, &ignored);
    if (!read_value(scanner, &blend_operations, &values[LAB_BLEND_OP]))
        return false;
    values[LAB_BLEND_OP_ALPHA] = values[LAB_BLEND_OP];
    return !scanner_accept(scanner, ",") ||
           read_value(scanner, &blend_operations, &values[LAB_BLEND_OP_ALPHA]);
}

static bool read_color_mask(Scanner *scanner, LabState *state) {
    static const char channels[] = "ABGR"; // by their bits
    const LabToken word = scanner->token;
    LabValue mask = {.line = word.line};
    if (word.kind == LAB_WORD && strspn(word.text, "RGBArgba") == (size_t)word.length) {
        int bits = 0;
        for (int i = 0; i < word.length; i++)
            bits |= 1 << (strchr(channels, toupper(word.text[i])) - channels);
        mask.number = bits;
        scanner_advance(scanner);
    } else if (!read_value(scanner, &(Vocabulary){"channels, such as RGB, or 0", {WORDS("Off")}},
                           &mask)) {
        return false;
    }
    LabState ignored;
    values_for_target(scanner, state, &ignored)[LAB_COLOR_MASK] = mask;
    return true;
}

static bool read_offset(Scanner *scanner, LabState *state) {
    return read_value(scanner, &numbers, &state->values[LAB_OFFSET_FACTOR]) &&
           scanner_expect(scanner, ",") &&
           read_value(scanner, &numbers, &state->values[LAB_OFFSET_UNITS]);
}

static bool read_stencil(Scanner *scanner, LabState *state) {
    static const PlainCommand commands[] = {{"Ref", LAB_STENCIL_REF, &numbers},
                                            {"ReadMask", LAB_STENCIL_READ_MASK, &numbers},
                                            {"WriteMask", LAB_STENCIL_WRITE_MASK, &numbers},
                                            {"Comp", LAB_STENCIL_COMP, &comparisons},
                                            {"Pass", LAB_STENCIL_PASS, &stencil_operations},
                                            {"Fail", LAB_STENCIL_FAIL, &stencil_operations},
                                            {"ZFail", LAB_STENCIL_Z_FAIL, &stencil_operations},
                                            {0}};
    static const char *const one_sided[] = {"CompFront",  "CompBack",  "PassFront",
                                            "PassBack",   "FailFront", "FailBack",
                                            "ZFailFront", "ZFailBack", NULL};
    bool ok = scanner_expect(scanner, "{");
    while (ok && !scanner_accept(scanner, "}")) {
        const int line = scanner->token.line;
        const PlainCommand *command = accept_plain(scanner, commands);
        const int sided = command ? -1 : scanner_accept_any(scanner, one_sided);
        if (sided >= 0)
            state->refusal =
                (LabRefusal){"a stencil command for one side, such as CompBack,", line};
        ok = command ? read_value(scanner, command->vocabulary, &state->values[command->setting])
             : sided >= 0 ? read_value(scanner, sided < 2 ? &comparisons : &stencil_operations,
                                       &(LabValue){0})
                          : scanner_reject(scanner, "a stencil command, such as Ref");
    }
    return ok;
}

static bool read_tags(Scanner *scanner, LabState *state) {
    static const char *const names[] = {
        "Queue", "LightMode", "RenderPipeline", "PreviewType", "ForceNoShadowCasting", NULL};
    const char **const places[] = {&state->queue, &state->light_mode, &state->render_pipeline,
                                   &state->preview_type, &state->no_shadow_casting};
    state->tags_line = scanner->token.line;
    if (!scanner_expect(scanner, "{"))
        return false;
    while (!scanner_accept(scanner, "}")) {
        const char *name = scanner_text(scanner, LAB_STRING, "a tag's name in quotes"), *value;
        if (!name || !scanner_expect(scanner, "=") ||
            !(value = scanner_text(scanner, LAB_STRING, "a tag's value in quotes")))
            return false;
        const int known = param_find_word(names, name);
        if (known >= 0)
            *places[known] = value;
        scanner_accept(scanner, ",");
    }
    return true;
}

// ---- Commands that mean nothing beside a program

static bool skip_block(Scanner *scanner, LabState *state) {
    (void)state;
    return scanner_skip_group(scanner, "{", "}");
}

static bool skip_operand(Scanner *scanner, LabState *state) {
    (void)state;
    if (scanner_sees(scanner, "("))
        return scanner_skip_group(scanner, "(", ")");
    if (scanner_sees(scanner, "["))
        return scanner_skip_group(scanner, "[", "]");
    return scanner_text(scanner, LAB_WORD, "a value") != NULL;
}

static bool skip_set_texture(Scanner *scanner, LabState *state) {
    return skip_operand(scanner, state) && skip_block(scanner, state);
}

static bool skip_alpha_test(Scanner *scanner, LabState *state) {
    double level;
    return skip_operand(scanner, state) &&
           (scanner_accept_number(scanner, &level) || !scanner_sees(scanner, "[") ||
            skip_operand(scanner, state));
}

// ---- Any command

bool read_command(Scanner *scanner, LabState *state, const char *others) {
    static const PlainCommand plain[] = {{"Cull", LAB_CULL, &sides},
                                         {"ZWrite", LAB_Z_WRITE, &switches},
                                         {"ZTest", LAB_Z_TEST, &comparisons},
                                         {"AlphaToMask", LAB_ALPHA_TO_MASK, &switches},
                                         {"Conservative", LAB_CONSERVATIVE, &switches},
                                         {"ZClip", LAB_Z_CLIP, &switches},
                                         {0}};
    static const struct {
        const char *name;
        bool (*read)(Scanner *scanner, LabState *state);
    } commands[] = {{"Blend", read_blend},
                    {"BlendOp", read_blend_op},
                    {"ColorMask", read_color_mask},
                    {"Offset", read_offset},
                    {"Stencil", read_stencil},
                    {"Tags", read_tags},
                    {"LOD", skip_operand},
                    {"Lighting", skip_operand},
                    {"Color", skip_operand},
                    {"ColorMaterial", skip_operand},
                    {"SeparateSpecular", skip_operand},
                    {"Material", skip_block},
                    {"Fog", skip_block},
                    {"BindChannels", skip_block},
                    {"PackageRequirements", skip_block},
                    {"SetTexture", skip_set_texture},
                    {"AlphaTest", skip_alpha_test}};
    const PlainCommand *command = accept_plain(scanner, plain);
    if (command)
        return read_value(scanner, command->vocabulary, &state->values[command->setting]);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (scanner_accept(scanner, commands[i].name))
            return commands[i].read(scanner, state);
    if (scanner_accept(scanner, "Name")) // of a block that is no pass
        return scanner_text(scanner, LAB_STRING, "a name in quotes") != NULL;
    return scanner_accept(scanner, ";") || scanner_reject(scanner, others);
}

static void inherit_tag(const char **tag, const char *outer) {
    *tag = *tag ? *tag : outer;
}

void inherit_state(LabState *state, const LabState *outer) {
    const bool has_blend = state->values[LAB_SOURCE].line;
    for (int i = 0; i < LAB_SETTING_COUNT; i++)
        if (!state->values[i].line && !(has_blend && i >= LAB_SOURCE && i <= LAB_TARGET_ALPHA))
            state->values[i] = outer->values[i];
    inherit_tag(&state->queue, outer->queue);
    inherit_tag(&state->light_mode, outer->light_mode);
    inherit_tag(&state->render_pipeline, outer->render_pipeline);
    inherit_tag(&state->preview_type, outer->preview_type);
    inherit_tag(&state->no_shadow_casting, outer->no_shadow_casting);
    state->tags_line = state->tags_line ? state->tags_line : outer->tags_line;
    state->refusal = state->refusal.what ? state->refusal : outer->refusal;
}
