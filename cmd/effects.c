// sonarfx effects: lists the effects, or the parameters of one, from their tables.
#include "cmd/effects.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cmd/command.h"
#include "core/effects/registry.h"
#include "core/loader/load.h"
#include "core/os/file.h"
#include "core/params/spelling.h"
#include "core/shader/shader_file.h"
#include "core/unity/unity_file.h"

enum { NAME_COLUMNS = 22 };

const EffectType *effect_operand(const char *name, Error *error) {
    const EffectType *type = effect_named(NULL, name);
    if (type)
        return type;
    Spelling spelling = {.word = name};
    Phrase names = {""};
    for (int i = 0; i < effect_count(NULL); i++) {
        spelling_offer(&spelling, effect_at(NULL, i)->name);
        phrase_add(&names, "%s%s", i ? ", " : "", effect_at(NULL, i)->name);
    }
    if (spelling.nearest)
        phrase_add(&names, "; did you mean \"%s\"?", spelling.nearest);
    error_set(error, ERROR_INPUT, "there is no effect \"%s\", only %s", name, names.text);
    return NULL;
}

// What the row allows, and how it behaves.
static Phrase describe_fully(const Param *row) {
    Phrase phrase = param_describe(row);
    if (row->flags & PARAM_RATE)
        phrase_add(&phrase, "; a rate");
    if (row->period > 0)
        phrase_add(&phrase, " with a period of %.10g", row->period);
    if (row->flags & PARAM_DATA)
        phrase_add(&phrase, "; never decoded from sRGB");
    if (row->flags & PARAM_FIXED)
        phrase_add(&phrase, "; cannot be animated");
    if (row->flags & PARAM_BANDS)
        phrase_add(&phrase, "; left out in a scene with audio, it follows the four bands");
    if (row->flags & PARAM_MODEL)
        phrase_add(&phrase, "; left out on a model, it is the model's own");
    return phrase;
}

static cJSON *param_json(const Param *row) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "name", row->name);
    cJSON_AddRawToObject(json, "default", row->default_json ? row->default_json : "null");
    cJSON_AddStringToObject(json, "allowed", describe_fully(row).text);
    if (param_components(row) > 0) {
        cJSON_AddNumberToObject(json, "parts", param_components(row));
        cJSON_AddNumberToObject(json, "min", param_lowest(row));
        cJSON_AddNumberToObject(json, "max", param_highest(row));
    }
    cJSON *choices = row->choices ? cJSON_AddArrayToObject(json, "choices") : NULL;
    for (const char *const *word = row->choices; choices && *word; word++)
        cJSON_AddItemToArray(choices, cJSON_CreateString(*word));
    cJSON_AddBoolToObject(json, "animatable", param_can_animate(row));
    cJSON_AddBoolToObject(json, "rate", (row->flags & PARAM_RATE) != 0);
    cJSON_AddStringToObject(json, "help", row->help);
    if (row->unity)
        cJSON_AddStringToObject(json, "unity", row->unity);
    return json;
}

static cJSON *effect_json(const EffectType *type) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "name", type->name);
    cJSON_AddStringToObject(json, "summary", type->summary);
    cJSON *params = cJSON_AddArrayToObject(json, "parameters");
    for (size_t i = 0; params && i < type->params.count; i++)
        cJSON_AddItemToArray(params, param_json(&type->params.rows[i]));
    return json;
}

static cJSON *all_effects_json(void) {
    cJSON *list = cJSON_CreateArray();
    for (int i = 0; list && i < effect_count(NULL); i++)
        cJSON_AddItemToArray(list, effect_json(effect_at(NULL, i)));
    return list;
}

static void print_entry(const char *name, const char *text) {
    printf("  %-*s ", NAME_COLUMNS - 3, name);
    print_wrapped(text, NAME_COLUMNS);
}

static void print_parameters(const EffectType *type) {
    printf("%s: %s\n", type->name, type->summary);
    for (size_t i = 0; i < type->params.count; i++) {
        const Param *row = &type->params.rows[i];
        const char *value = row->default_json ? row->default_json : "none";
        Phrase facts = {""}, unity = {""};
        phrase_add(&facts, "default %.200s%s; %s", value, strlen(value) > 200 ? "..." : "",
                   describe_fully(row).text);
        putchar('\n');
        if (*row->help)
            print_entry(row->name, row->help);
        print_entry(*row->help ? "" : row->name, facts.text);
        if (row->unity) {
            phrase_add(&unity, "Unity: %s", row->unity);
            print_entry("", unity.text);
        }
    }
}

static bool print_effect(const Arguments *arguments, const EffectType *type, Error *error) {
    if (option_given(arguments, &option_json))
        return print_json(effect_json(type), error);
    print_parameters(type);
    return true;
}

// The file is loaded as the type of an effect that lies beside it.
static bool print_shader(const Arguments *arguments, const char *path, Error *error) {
    if (access(path, R_OK) != 0)
        return file_fail_to_read(path, error);
    if (!shader_file_is_shader(path) && !unity_file_is_effect(path))
        return fail_input(error, "%s: is not a shader's file", path);
    cJSON *effect = cJSON_CreateObject();
    cJSON_AddStringToObject(effect, "type", path_file_name(path));
    char *text = json_finish(effect, error);
    Scene *scene =
        text ? scene_load(&(SceneSource){.path = path, .text = text, .may_be_effect = true}, error)
             : NULL;
    const bool ok = scene && print_effect(arguments, scene->lone_effect, error);
    scene_free(scene);
    free(text);
    return ok;
}

static bool print_operand(const Arguments *arguments, const char *operand, Error *error) {
    if (strpbrk(operand, "./"))
        return print_shader(arguments, operand, error);
    const EffectType *type = effect_operand(operand, error);
    return type && print_effect(arguments, type, error);
}

static bool print_all(const Arguments *arguments, Error *error) {
    if (option_given(arguments, &option_json))
        return print_json(all_effects_json(), error);
    for (int i = 0; i < effect_count(NULL); i++)
        printf("%-9s %s\n", effect_at(NULL, i)->name, effect_at(NULL, i)->summary);
    return true;
}

static ExitCode run(const Arguments *arguments) {
    Error error;
    const bool ok = arguments->operand_count > 0
                        ? print_operand(arguments, arguments->operands[0], &error)
                        : print_all(arguments, &error);
    return ok ? EXIT_DONE : print_error(&error);
}

const Command command_effects = {
    .name = "effects",
    .operands = "[EFFECT|SHADER]",
    .max_operands = 1,
    .summary = "list the effects, or the parameters of one",
    .details = "Lists the effects. Given one, or a shader's file, lists its parameters, each with "
               "its default, its "
               "range and the Unity property that it corresponds to.",
    .example = "sonarfx effects sonar",
    .options = OPTIONS(&option_quiet, &option_json),
    .run = run,
};
