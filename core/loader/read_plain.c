#include "core/loader/read_plain.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

Phrase value_describe(const Param *param) {
    if (param->kind != PARAM_COLOR)
        return param_describe(param);
    Phrase allowed = {"a colour ([r, g, b], [r, g, b, a] or \"#rrggbb[aa]\", with no component "};
    phrase_add(&allowed, param_highest(param) == 1 ? "above 1 or below 0)" : "below 0)");
    if (param->choices)
        phrase_add(&allowed, " or \"%s\"", param->choices[0]);
    return allowed;
}

bool value_reject(Loader *loader, const Node *node, const Param *param) {
    Phrase allowed = value_describe(param);
    const bool counts = param->kind == PARAM_INTEGER || param->flags & PARAM_WHOLE;
    const cJSON *component = cJSON_IsArray(node->json) ? node->json->child : node->json;
    for (; counts && component; component = component == node->json ? NULL : component->next) {
        if (cJSON_IsNumber(component) && component->valuedouble > param_highest(param)) {
            phrase_add(&allowed, " (the limit)");
            break;
        }
    }
    return node_reject(loader, node, allowed.text, param->choices);
}

static bool is_whole(const cJSON *json) {
    return cJSON_IsNumber(json) && json->valuedouble == floor(json->valuedouble);
}

static bool read_integer(const cJSON *json, const Param *param, int *field) {
    if (!is_whole(json) || json->valuedouble < param_lowest(param) ||
        json->valuedouble > param_highest(param))
        return false;
    bool allowed = !param->choices;
    for (const char *const *word = param->choices; word && *word; word++)
        allowed |= strtod(*word, NULL) == json->valuedouble;
    if (allowed)
        *field = (int)json->valuedouble;
    return allowed;
}

static bool read_choice(const cJSON *json, const Param *param, int *field) {
    const char *word = cJSON_IsNull(json) ? "none" : cJSON_GetStringValue(json);
    const int index = word ? param_find_word(param->choices, word) : -1;
    if (index >= 0)
        *field = index;
    return index >= 0;
}

static bool read_cells(Loader *loader, const Node *node, const Param *param, CellList *field) {
    const char *word = cJSON_GetStringValue(node->json);
    if (word && strcasecmp(word, "all") == 0) {
        *field = (CellList){.all = true};
        return true;
    }
    if (!cJSON_IsArray(node->json))
        return value_reject(loader, node, param);
    Cell *cells = loader_lasting(loader, cJSON_GetArraySize(node->json), sizeof *cells);
    if (!cells)
        return false;
    *field = (CellList){.cells = cells};
    bool ok = true;
    NODE_FOR_EACH (cell, node) {
        const cJSON *i = cJSON_IsArray(cell.json) ? cell.json->child : NULL;
        if (i && i->next && !i->next->next && is_whole(i) && is_whole(i->next))
            cells[field->count++] = (Cell){(int)i->valuedouble, (int)i->next->valuedouble};
        else if (!loader->stopped)
            ok = node_reject(loader, &cell, "[i, j], two whole numbers", NULL);
    }
    return ok;
}

// Whether the value was of the row's kind.
static bool read_simple(const cJSON *json, const Param *param, void *field) {
    switch (param->kind) {
    case PARAM_INTEGER:
        return read_integer(json, param, field);
    case PARAM_CHOICE:
        return read_choice(json, param, field);
    case PARAM_BOOL:
        *(bool *)field = cJSON_IsTrue(json);
        return cJSON_IsBool(json);
    default:
        assert(param->kind == PARAM_TEXT);
        *(const char **)field = cJSON_GetStringValue(json);
        return cJSON_IsString(json);
    }
}

bool value_is_omitted(const Node *node, const Param *param) {
    return cJSON_IsNull(node->json) && !param->default_json && !(param->flags & PARAM_REQUIRED);
}

bool read_plain(Loader *loader, const Node *node, const Param *param, Builder field) {
    if (value_is_omitted(node, param))
        return true;
    switch (param->kind) {
    case PARAM_CELLS:
        return read_cells(loader, node, param, (CellList *)field.fields);
    case PARAM_JSON:
        *(const cJSON **)field.fields = node->json;
        return true;
    case PARAM_PATH:
        return (*(const char **)field.fields = node_path(loader, node)) != NULL;
    default:
        return read_simple(node->json, param, field.fields) || value_reject(loader, node, param);
    }
}
