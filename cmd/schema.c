// sonarfx schema: a JSON Schema (draft 7) of scenes and effect files, made from the tables.
//
// A key's "title" says what it allows and its "description" what it means; the manual's lists are
// made from those.
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "cmd/command.h"
#include "core/effects/effect.h"
#include "core/effects/registry.h"
#include "core/mesh/shapes.h"
#include "core/scene/keys.h"
#include "core/texture/patterns.h"

static cJSON *parsed(const char *format, ...) __attribute__((format(printf, 1, 2)));

// JSON in which ' stands for ".
static cJSON *parsed(const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return cJSON_Parse(text);
}

// Takes over `value`. A NULL key appends to a list.
static cJSON *add(cJSON *container, const char *key, cJSON *value) {
    if (key ? cJSON_AddItemToObject(container, key, value) : cJSON_AddItemToArray(container, value))
        return value;
    cJSON_Delete(value);
    return NULL;
}

static cJSON *reference(const char *name) {
    return parsed("{'$ref': '#/definitions/%s'}", name);
}

// The enum is what editors offer; the pattern lets other letter cases pass.
static void add_words(cJSON *forms, const char *const *words) {
    Phrase listed = {""}, pattern = {""};
    for (const char *const *word = words; *word; word++) {
        phrase_add(&listed, "%s'%s'", word == words ? "" : ", ", *word);
        phrase_add(&pattern, "%s", word == words ? "" : "|");
        for (const char *letter = *word; *letter; letter++)
            phrase_add(&pattern, "[%c%c]", *letter, toupper(*letter));
    }
    add(forms, NULL, parsed("{'enum': [%s]}", listed.text));
    add(forms, NULL, parsed("{'type': 'string', 'pattern': '^(%s)$'}", pattern.text));
    if (param_find_word(words, "none") >= 0)
        add(forms, NULL, parsed("{'type': 'null'}"));
}

static void add_none(cJSON *forms) {
    add_words(forms, (const char *const[]){"none", NULL});
}

static Phrase number_schema(const Param *row) {
    const bool whole = row->kind == PARAM_INTEGER || row->flags & PARAM_WHOLE;
    Phrase schema = {""};
    phrase_add(&schema, "{'type': '%s', 'minimum': %.10g, 'maximum': %.10g}",
               whole ? "integer" : "number", param_lowest(row), param_highest(row));
    return schema;
}

static void add_plain_numbers(cJSON *forms, const Param *row) {
    const int components = param_components(row);
    if (components == 1 || row->flags & PARAM_UNIFORM)
        add(forms, NULL, parsed("%s", number_schema(row).text));
    if (components > 1)
        add(forms, NULL,
            parsed("{'type': 'array', 'minItems': %d, 'maxItems': %d, 'items': %s%s}",
                   components - (row->kind == PARAM_COLOR), components, number_schema(row).text,
                   row->flags & PARAM_NONZERO ? ", 'contains': {'not': {'const': 0}}" : ""));
    if (row->kind == PARAM_COLOR)
        add(forms, NULL, parsed("{'type': 'string', 'pattern': '^#([0-9a-fA-F]{2}){3,4}$'}"));
    if (row->choices)
        add_words(forms, row->choices);
}

static cJSON *define_forms(cJSON *definitions, const char *name) {
    return add(add(definitions, name, cJSON_CreateObject()), "anyOf", cJSON_CreateArray());
}

static cJSON *table_schema(cJSON *definitions, const ParamTable *table);

static cJSON *property(cJSON *object_schema, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(
        cJSON_GetObjectItemCaseSensitive(object_schema, "properties"), key);
}

// Says what the values in an animation are, in whichever of these keys its form has.
static void add_animated_values(cJSON *form, const char *value, const Param *row) {
    const Param change = {
        .kind = row->kind, .flags = row->flags & PARAM_UNIFORM, .min = -INFINITY, .max = INFINITY};
    add_plain_numbers(add(property(form, "from"), "anyOf", cJSON_CreateArray()), &change);
    add_plain_numbers(add(property(form, "per_second"), "anyOf", cJSON_CreateArray()), &change);
    add(property(form, "keys"), "allOf",
        parsed("[{'type': 'array', 'minItems': 1, 'items': {'type': 'array', 'minItems': 2, "
               "'maxItems': 3, 'items': [{'type': 'number'}, {'$ref': '#/definitions/%s'}, "
               "{'$ref': '#/definitions/ease'}]}}]",
               value));
    add(property(form, "range"), "allOf",
        parsed("[{'type': 'array', 'minItems': 2, 'maxItems': 2, "
               "'items': {'$ref': '#/definitions/%s'}}]",
               value));
}

// Rows of the same shape and range share their definitions, which are named after both.
static cJSON *animated_schema(cJSON *definitions, const Param *row) {
    Param numbers = *row;
    numbers.form = NULL;
    Phrase value = param_describe(&numbers), animated = {""};
    for (char *at = value.text; *at; at++)
        *at = isalnum(*at) || *at == '-' || *at == '.' ? *at : '_';
    phrase_add(&animated, "animated_%s", value.text);
    if (!cJSON_GetObjectItemCaseSensitive(definitions, value.text)) {
        add_plain_numbers(define_forms(definitions, value.text), row);
        cJSON *forms = define_forms(definitions, animated.text);
        add(forms, NULL, reference(value.text));
        for (int kind = 0; kind < TRACK_FORMS; kind++)
            add_animated_values(add(forms, NULL, table_schema(definitions, &track_keys[kind])),
                                value.text, row);
    }
    return reference(animated.text);
}

static void add_integers(cJSON *forms, const Param *row) {
    if (!row->choices)
        add(forms, NULL, parsed("%s", number_schema(row).text));
    for (const char *const *word = row->choices; word && *word; word++)
        add(forms, NULL, parsed("{'const': %s}", *word));
}

static void add_forms(cJSON *forms, cJSON *definitions, const Param *row) {
    switch (row->kind) {
    case PARAM_INTEGER:
        add_integers(forms, row);
        break;
    case PARAM_BOOL:
        add(forms, NULL, parsed("{'type': 'boolean'}"));
        break;
    case PARAM_CHOICE:
        add_words(forms, row->choices);
        break;
    case PARAM_TEXT:
    case PARAM_PATH:
        add(forms, NULL, parsed("{'type': 'string'}"));
        break;
    case PARAM_TEXTURE:
        add(forms, NULL, reference("texture"));
        if (row->choices)
            add_words(forms, row->choices);
        break;
    case PARAM_CELLS:
        add_words(forms, (const char *const[]){"all", NULL});
        add(forms, NULL,
            parsed("{'type': 'array', 'items': {'type': 'array', 'minItems': 2, 'maxItems': 2, "
                   "'items': {'type': 'integer'}}}"));
        break;
    case PARAM_OBJECTS:
        add(add(forms, NULL, parsed("{'type': 'array', 'maxItems': %.0f}", row->max)), "items",
            table_schema(definitions, row->section));
        break;
    case PARAM_SECTION:
        if (row->flags & PARAM_SWITCH)
            add(forms, NULL, parsed("{'type': 'boolean'}"));
        add(definitions, row->name, table_schema(definitions, row->section));
        // fall through
    case PARAM_JSON:
        add(forms, NULL, reference(row->form == post_effects_form ? "post_effects" : row->name));
        break;
    default:
        if (param_can_animate(row))
            add(forms, NULL, animated_schema(definitions, row));
        else
            add_plain_numbers(forms, row);
    }
}

static void add_optional(cJSON *forms, const Param *row) {
    if (param_components(row) > 0 || row->kind == PARAM_SECTION || row->kind == PARAM_OBJECTS ||
        row->kind == PARAM_TEXTURE)
        add_none(forms);
    else
        add(forms, NULL, parsed("{'type': 'null'}"));
}

static cJSON *table_schema(cJSON *definitions, const ParamTable *table) {
    bool is_animation = false;
    for (int kind = 0; kind < TRACK_FORMS; kind++)
        is_animation |= table == &track_keys[kind];
    cJSON *schema = parsed("{'type': 'object', 'additionalProperties': false, "
                           "'patternProperties': {'^(comment|[$]schema)$': {}}}");
    cJSON *properties = add(schema, "properties", cJSON_CreateObject());
    cJSON *required = add(schema, "required", cJSON_CreateArray());
    PARAM_FOR_EACH (row, table) {
        cJSON *key = add(properties, row->name, cJSON_CreateObject());
        add(key, "title", cJSON_CreateString(param_describe(row).text));
        add(key, "description", cJSON_CreateString(row->help));
        if (row->default_json)
            add(key, "default", cJSON_CreateRaw(row->default_json));
        if (row->flags & PARAM_REQUIRED)
            add(required, NULL, cJSON_CreateString(row->name));
        if (is_animation && row->kind == PARAM_JSON)
            continue; // these depend on what is animated
        cJSON *forms = add(key, "anyOf", cJSON_CreateArray());
        add_forms(forms, definitions, row);
        if (row->flags & PARAM_OR_EFFECT)
            add(forms, NULL,
                parsed("{'anyOf': [{'type': 'string', 'pattern': '^[^#]'}, "
                       "{'$ref': '#/definitions/effect_object'}]}"));
        if (row->form && param_components(row) > 0)
            add(forms, NULL, reference(row->name));
        if (!row->default_json && !(row->flags & PARAM_REQUIRED))
            add_optional(forms, row);
    }
    return schema;
}

static void define_effects(cJSON *definitions) {
    cJSON *object = add(definitions, "effect_object",
                        parsed("{'type': 'object', 'allOf': [{'anyOf': [{'required': ['type']}, "
                               "{'required': ['extends']}]}]}"));
    cJSON *types = add(object, "anyOf", cJSON_CreateArray());
    for (int i = 0; i < effect_count(NULL); i++) {
        const EffectType *type = effect_at(NULL, i);
        cJSON *schema = add(types, NULL, table_schema(definitions, &type->params));
        cJSON *properties = cJSON_GetObjectItemCaseSensitive(schema, "properties");
        cJSON *name = add(properties, "type", cJSON_CreateObject());
        add(name, "description", cJSON_CreateString(type->summary));
        add_words(add(name, "anyOf", cJSON_CreateArray()), (const char *const[]){type->name, NULL});
        add(properties, "extends", reference("effect"));
    }
    // A shader's parameters are known only to its file, and so are those of one that is extended.
    add(types, NULL,
        parsed("{'required': ['type'], 'properties': {'type': {'type': 'string', 'pattern': "
               "'[./]'}}}"));
    add(types, NULL,
        parsed("{'required': ['extends'], 'not': {'required': ['type']}, "
               "'properties': {'extends': {'$ref': '#/definitions/effect'}}}"));
    add(definitions, "post_effects",
        parsed("{'type': 'array', 'maxItems': %d, 'items': {'$ref': '#/definitions/effect'}}",
               LIMIT_POST_EFFECTS));
    add(definitions, "overlay", reference("effect"));
    add(definitions, "effect",
        parsed("{'anyOf': [{'type': 'string'}, {'$ref': '#/definitions/effect_object'}]}"));
    add(definitions, "effects",
        parsed("{'type': 'object', 'patternProperties': {'^(comment|[$]schema)$': {}}, "
               "'additionalProperties': {'$ref': '#/definitions/effect'}}"));
}

// What PARAM_JSON rows, by their names, and textures refer to.
static void define_the_rest(cJSON *definitions) {
    static const char path[] = "{'type': 'string', 'pattern': '[./]'}";
    add(definitions, "light", table_schema(definitions, &light_keys));
    add(definitions, "object", table_schema(definitions, &object_keys));
    add(definitions, "shape", table_schema(definitions, &shape_keys));
    add(definitions, "texture_object", table_schema(definitions, &texture_keys));
    add(definitions, "objects",
        parsed("{'type': 'array', 'items': {'$ref': '#/definitions/object'}}"));
    add(definitions, "fps",
        parsed("{'type': ['number', 'string'], 'minimum': 0.001, 'maximum': %d, "
               "'pattern': '^[0-9]+/[0-9]+$'}",
               MAX_FPS));

    add(definitions, "faces",
        parsed("{'type': 'array', 'minItems': 6, 'maxItems': 6, 'items': {'type': 'string'}}"));

    add_words(define_forms(definitions, "pass"), aov_names);
    cJSON *passes = define_forms(definitions, "passes");
    add(passes, NULL, reference("pass"));
    add(add(passes, NULL, parsed("{'type': 'array', 'minItems': 1}")), "items", reference("pass"));

    cJSON *lights = define_forms(definitions, "lights");
    add(lights, NULL,
        parsed("{'type': 'array', 'maxItems': %d, 'items': {'$ref': '#/definitions/light'}}",
               MAX_LIGHTS));
    add_none(lights);

    add_words(define_forms(definitions, "ease"), ease_names);

    cJSON *mesh = define_forms(definitions, "mesh");
    add_words(mesh, shape_names);
    add(mesh, NULL, parsed("%s", path));
    add(mesh, NULL, reference("shape"));

    cJSON *texture = define_forms(definitions, "texture");
    add(texture, NULL, animated_schema(definitions, &texture_color));
    add_words(texture, plain_texture_names);
    add_words(texture, pattern_names);
    add(texture, NULL, parsed("%s", path));
    add(texture, NULL, reference("texture_object"));
}

// A bare word can name the background's effect only in a scene that has named effects.
static void limit_background_names(cJSON *scene) {
    cJSON *cases = add(scene, "anyOf", parsed("[{'required': ['effects']}]"));
    cJSON *unnamed = add(cases, NULL, parsed("{'properties': {'background': {}}}"));
    cJSON *forms = add(property(unnamed, "background"), "anyOf",
                       parsed("[{'not': {'type': 'string'}}, {'pattern': '[#./]'}]"));
    add_words(forms, param_find(&scene_keys, "background")->choices);
    for (int i = 0; i < effect_count(NULL); i++)
        if (effect_at(NULL, i)->draws_pictures)
            add_words(forms, (const char *const[]){effect_at(NULL, i)->name, NULL});
}

// The keys that name objects and what is in their models.
static void define_names(cJSON *definitions) {
    static const char *const references[] = {"parent", "look_at", "from"};
    static const char name_or_index[] = "{'type': ['string', 'integer'], 'minimum': 0}";
    cJSON *keys = add(definitions, "reference", table_schema(definitions, &reference_keys));
    cJSON_DeleteItemFromObjectCaseSensitive(property(keys, "object"), "anyOf");
    add(property(keys, "object"), "anyOf", parsed("[{'type': 'string'}]"));
    for (size_t i = 0; i < COUNT_OF(references); i++)
        add(definitions, references[i],
            parsed("{'anyOf': [{'type': 'string'}, {'$ref': '#/definitions/reference'}]}"));
    add(definitions, "frame", parsed("{'type': 'string'}"));
    add(definitions, "node", parsed("%s", name_or_index));
    add(definitions, "clip", parsed("%s", name_or_index));
    add(definitions, "clip_object", table_schema(definitions, &clip_keys));
    add(definitions, "clip_player",
        parsed(
            "{'anyOf': [{'$ref': '#/definitions/clip'}, {'$ref': '#/definitions/clip_object'}]}"));
    add(definitions, "animation",
        parsed(
            "{'anyOf': [{'$ref': '#/definitions/clip_player'}, {'type': 'array', 'maxItems': %d, "
            "'items': {'$ref': '#/definitions/clip_player'}}]}",
            MAX_BLENDED_CLIPS));
    add(definitions, "hide", parsed("{'type': ['string', 'array'], 'items': {'type': 'string'}}"));
    add(definitions, "materials",
        parsed("{'type': 'object', 'patternProperties': {'^(comment|[$]schema)$': {}}, "
               "'additionalProperties': {'anyOf': [{'$ref': '#/definitions/effect'}, "
               "{'type': 'object', 'not': {'required': ['type']}}]}}"));
}

static ExitCode run(const Arguments *arguments) {
    (void)arguments;
    cJSON *schema = parsed("{'$schema': 'http://json-schema.org/draft-07/schema#', "
                           "'title': 'A sonarfx scene or effect parameter file', "
                           "'if': {'anyOf': [{'required': ['type']}, {'required': ['extends']}]}, "
                           "'then': {'$ref': '#/definitions/effect_object'}, "
                           "'else': {'$ref': '#/definitions/scene'}}");
    cJSON *definitions = add(schema, "definitions", cJSON_CreateObject());
    limit_background_names(add(definitions, "scene", table_schema(definitions, &scene_keys)));
    define_effects(definitions);
    define_the_rest(definitions);
    define_names(definitions);
    Error error;
    return print_json(schema, &error) ? EXIT_DONE : print_error(&error);
}

const Command command_schema = {
    .name = "schema",
    .operands = "",
    .summary = "print a JSON Schema for editors",
    .details = "Prints a JSON Schema of scenes and effect parameter files. An editor completes and "
               "checks a file whose \"$schema\" is the path of the saved schema.",
    .example = "sonarfx schema > sonarfx.schema.json",
    .options = OPTIONS(&option_quiet, &option_json),
    .run = run,
};
