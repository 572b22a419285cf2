// In the settings every component, a double or a bool, takes 8 bytes, and a colour has four.
#include "core/shader/parameters/uniform.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/limits.h"

// ---- Values

Word word_from_number(double number, ScalarType type) {
    switch (type) {
    case SCALAR_FLOAT:
        return (Word){.real = (float)scalar_clamp(number, -FLT_MAX, FLT_MAX)};
    case SCALAR_INT:
        return (Word){.integer = (int32_t)floor(scalar_clamp(number, INT32_MIN, INT32_MAX))};
    case SCALAR_UINT:
        return (Word){.bits = (uint32_t)scalar_clamp(number, 0, UINT32_MAX)};
    default:
        return (Word){.bits = number != 0};
    }
}

// The float's shortest decimal, which is what its author is likely to have written.
static double as_written(float value) {
    char text[32];
    for (int digits = 1; digits < FLT_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if ((float)strtod(text, NULL) == value)
            return strtod(text, NULL);
    }
    return value;
}

static double word_to_number(Word word, ScalarType type) {
    if (type == SCALAR_FLOAT)
        return isnan(word.real) ? 0 : word.real;
    return type == SCALAR_INT ? (double)word.integer : (double)word.bits;
}

// A scene cannot write a number beyond LIMIT_NUMBER, so the limit stands for such an initialiser.
static double initial_number(const ShaderVariable *variable, int index) {
    const double number =
        variable->initial ? word_to_number(variable->initial[index], variable->type) : 0;
    return scalar_clamp(number, -LIMIT_NUMBER, LIMIT_NUMBER);
}

static int stored_components(const Uniform *uniform) {
    return uniform->annotation.is_color ? 4 : uniform->variable->rows;
}

double uniform_number(const Uniform *uniform, const void *settings, int index) {
    const ShaderVariable *variable = uniform->variable;
    const double *field = (const double *)((const char *)settings + uniform->offset) +
                          (size_t)(index / variable->rows) * stored_components(uniform) +
                          index % variable->rows;
    return variable->type == SCALAR_BOOL ? *(const bool *)field : *field;
}

void uniform_load(const Uniform *uniform, const void *settings, Word *words) {
    const ShaderVariable *variable = uniform->variable;
    const double period = uniform->annotation.period;
    for (int i = 0; i < variable->size; i++) {
        const double number = uniform_number(uniform, settings, i);
        if (variable->initial && fabs(number) == LIMIT_NUMBER &&
            number == initial_number(variable, i))
            words[i] = variable->initial[i];
        else
            words[i] = word_from_number(
                period > 0 ? period * scalar_fract(number / period) : number, variable->type);
    }
}

// ---- Rows

typedef struct {
    const Uniform *uniform;
    Param leaf; // what each vector's row begins as
    int next_word;
    Arena *arena;
    Error *error;
} Describer;

static bool append_text(Bytes *text, const char *more, Error *error) {
    return bytes_append(text, more, strlen(more), error);
}

bool uniform_group(Param *row, const ParamTable *members, bool is_list, Arena *arena,
                   Error *error) {
    ParamTable *section = arena_new(arena, 1, sizeof *section, error);
    Bytes text = {0};
    bool ok = section && append_text(&text, is_list ? "[" : "{", error);
    PARAM_FOR_EACH (member, members) {
        ok = ok && (member == members->rows || append_text(&text, ", ", error)) &&
             (is_list ||
              (append_text(&text, "\"", error) && append_text(&text, member->name, error) &&
               append_text(&text, "\": ", error))) &&
             append_text(&text, member->default_json ? member->default_json : "null", error);
    }
    if (ok) {
        *section = *members;
        *row = (Param){.kind = PARAM_SECTION,
                       .flags = PARAM_MERGED | (is_list ? PARAM_LIST : 0),
                       .section = section,
                       .default_json = arena_format(arena, error, "%.*s%c", (int)text.count,
                                                    text.items, is_list ? ']' : '}')};
    }
    free(text.items);
    return ok && row->default_json;
}

static bool describe_vector(Describer *describer, Param *row, size_t *size) {
    const ShaderVariable *variable = describer->uniform->variable;
    Phrase json = {""};
    *row = describer->leaf;
    *size = stored_components(describer->uniform) * sizeof(double);
    for (int i = 0; i < variable->rows; i++) {
        double number = initial_number(variable, describer->next_word++);
        number = variable->type == SCALAR_FLOAT ? as_written((float)number) : number;
        if (number < param_lowest(row) || number > param_highest(row))
            return fail_input(describer->error, "its default, %.10g, is outside its range (%s)",
                              number,
                              row->kind == PARAM_COLOR ? "a colour has no part below 0"
                                                       : param_describe(row).text);
        phrase_add(&json, "%s%.10g", i > 0 ? ", " : "", number);
    }
    row->default_json = arena_format(describer->arena, describer->error,
                                     variable->rows > 1 ? "[%s]" : "%s", json.text);
    return row->default_json != NULL;
}

static bool describe_bool(Describer *describer, Param *row, size_t *size) {
    const bool value = initial_number(describer->uniform->variable, describer->next_word++) != 0;
    *row = (Param){.kind = PARAM_BOOL, .default_json = value ? "true" : "false"};
    *size = sizeof(double);
    return true;
}

// `lengths` are those of the lists within each other, outermost first, and end with 0.
static bool describe_nested(Describer *describer, const int *lengths, Param *row, size_t *size) {
    if (*lengths == 0)
        return (describer->uniform->variable->type == SCALAR_BOOL
                    ? describe_bool
                    : describe_vector)(describer, row, size);
    Param *items = arena_new(describer->arena, *lengths, sizeof *items, describer->error);
    *size = 0;
    for (int i = 0; items && i < *lengths; i++) {
        size_t item_size;
        if (!describe_nested(describer, lengths + 1, &items[i], &item_size) ||
            !(items[i].name = arena_format(describer->arena, describer->error, "%d", i)))
            return false;
        items[i].offset = *size;
        *size += item_size;
    }
    return items && uniform_group(row, &(ParamTable){items, *lengths, *size}, true,
                                  describer->arena, describer->error);
}

static Param vector_row(const Uniform *uniform, bool decodes) {
    static const ParamKind kinds[] = {PARAM_NUMBER, PARAM_VEC2, PARAM_VEC3, PARAM_VEC4};
    const ShaderVariable *variable = uniform->variable;
    const Annotation *annotation = &uniform->annotation;
    Param row = {.kind = annotation->is_color ? PARAM_COLOR : kinds[variable->rows - 1],
                 .min = annotation->min,
                 .max = annotation->max,
                 .period = annotation->period};
    if (variable->type == SCALAR_UINT) {
        row.min = fmax(row.min, 0);
        row.max = annotation->has_range ? row.max : LIMIT_NUMBER;
    }
    row.flags = (annotation->is_rate ? PARAM_RATE : 0) | (uniform->is_fixed ? PARAM_FIXED : 0) |
                (variable->type != SCALAR_FLOAT ? PARAM_WHOLE : 0) |
                (annotation->is_color && (annotation->is_data || !decodes) ? PARAM_DATA : 0) |
                (!annotation->is_color && variable->rows > 1 ? PARAM_UNIFORM : 0);
    return row;
}

static bool describe_variable(const Uniform *uniform, bool decodes, Param *row, size_t *size,
                              Arena *arena, Error *error) {
    const ShaderVariable *variable = uniform->variable;
    int lengths[3] = {0}, depth = 0;
    if (variable->length > 0)
        lengths[depth++] = variable->length;
    if (variable->columns > 1 || (variable->type == SCALAR_BOOL && variable->rows > 1))
        lengths[depth] = variable->columns > 1 ? variable->columns : variable->rows;
    Describer describer = {uniform, vector_row(uniform, decodes), 0, arena, error};
    return describe_nested(&describer, lengths, row, size);
}

static bool describe_texture(const Uniform *uniform, bool decodes, Param *row, size_t *size,
                             Arena *arena, Error *error) {
    static const char *const words[] = {
        [CHANNEL_IMAGE] = "none", [CHANNEL_AUDIO] = "audio", [CHANNEL_PICTURE] = "picture", NULL};
    const Annotation *annotation = &uniform->annotation;
    const bool is_cube = uniform->shape == TEXTURE_CUBE;
    *size = sizeof(TextureUse);
    *row = (Param){.kind = PARAM_TEXTURE,
                   .flags = (is_cube ? PARAM_CUBE : PARAM_CHANNEL) |
                            (annotation->is_data || !decodes ? PARAM_DATA : 0),
                   .choices = is_cube ? NULL : words};
    return !annotation->picture ||
           (row->default_json = arena_format(arena, error, "\"%s\"", annotation->picture));
}

static bool check_annotation(const Uniform *uniform, Error *error) {
    const Annotation *annotation = &uniform->annotation;
    const ShaderVariable *variable = uniform->variable;
    const bool is_float = variable && variable->type == SCALAR_FLOAT;
    if (annotation->picture && variable)
        return fail_input(error, "\"%s\" is for a texture", annotation->picture);
    if (annotation->has_range && (!variable || variable->type == SCALAR_BOOL))
        return fail_input(error, "a range is for numbers");
    if (annotation->is_color && variable &&
        !(is_float && variable->rows >= 3 && variable->columns == 1))
        return fail_input(error, "\"color\" is for a vec3 or a vec4");
    if (annotation->is_rate && (!is_float || annotation->is_color))
        return fail_input(error, "\"rate\" is for floats that are no colour");
    return true;
}

bool uniform_describe(const Uniform *uniform, bool decodes, Param *row, size_t *size, Arena *arena,
                      Error *error) {
    if (!check_annotation(uniform, error) ||
        !(uniform->variable ? describe_variable : describe_texture)(uniform, decodes, row, size,
                                                                    arena, error))
        return fail_within(error, "%s: %s", uniform->place, uniform->name);
    if (uniform->default_json)
        row->default_json = uniform->default_json;
    return true;
}
