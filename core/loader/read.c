// Reads objects by their tables, and the kinds of value that are never animated.
#include "core/loader/read.h"

#include <stdlib.h>
#include <string.h>

#include "core/loader/overrides.h"
#include "core/params/spelling.h"

Phrase value_describe(const Param *param) {
    if (param->kind != PARAM_COLOR)
        return param_describe(param);
    Phrase allowed = {
        "a colour ([r, g, b], [r, g, b, a] or \"#rrggbb[aa]\", with no part below 0)"};
    if (param->choices)
        phrase_add(&allowed, " or \"%s\"", param->choices[0]);
    return allowed;
}

bool value_reject(Loader *loader, const Node *node, const Param *param) {
    Phrase allowed = value_describe(param);
    const bool counts = param->kind == PARAM_INTEGER || param->flags & PARAM_WHOLE;
    const cJSON *part = cJSON_IsArray(node->json) ? node->json->child : node->json;
    for (; counts && part; part = part == node->json ? NULL : part->next) {
        if (cJSON_IsNumber(part) && part->valuedouble > param_highest(param)) {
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

static bool read_section(Loader *loader, const Node *node, const Param *param, Builder field) {
    const size_t size = param->section->struct_size;
    if (json_is_none(node->json) && !param->fallback) {
        memset(field.fields, 0, size);
        memset(field.slots, 0, size / sizeof(double) * sizeof(Slot));
        return true;
    }
    return builder_reset(loader, param->section, field) &&
           read_members(loader, node, param->section, param->name, NULL, field);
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
        *(const char **)field = cJSON_GetStringValue(json);
        return cJSON_IsString(json);
    }
}

bool read_value(Loader *loader, const Node *node, const Param *param, Builder field) {
    if (param_parts(param) > 0)
        return read_numbers(loader, node, param, field);
    if (param->kind == PARAM_TEXTURE)
        return read_texture(loader, node, param, field);
    if (cJSON_IsNull(node->json) && !param->fallback && !(param->flags & PARAM_REQUIRED))
        return true;
    switch (param->kind) {
    case PARAM_CELLS:
        return read_cells(loader, node, param, (CellList *)field.fields);
    case PARAM_SECTION:
        return read_section(loader, node, param, field);
    case PARAM_JSON:
        *(const cJSON **)field.fields = node->json;
        return true;
    case PARAM_PATH:
        return (*(const char **)field.fields = node_path(loader, node)) != NULL;
    default:
        return read_simple(node->json, param, field.fields) || value_reject(loader, node, param);
    }
}

static bool is_unity_name(const char *key, const Param *row) {
    return key[0] == '_' && row->unity && strstr(row->unity, key);
}

static bool reject_key(Loader *loader, const Node *member, const ParamTable *table,
                       const char *owner, const char *const *other_keys) {
    const char *noun = other_keys ? "parameter" : "key", *by_unity = NULL;
    Spelling spelling = {.word = member->json->string};
    Phrase all = {""};
    spelling_offer_all(&spelling, other_keys);
    PARAM_FOR_EACH (row, table) {
        spelling_offer(&spelling, row->name);
        if (!by_unity && is_unity_name(spelling.word, row))
            by_unity = row->name;
        phrase_add(&all, "%s%s", row == table->rows ? "" : ", ", row->name);
    }
    if (by_unity || spelling.nearest)
        return node_fail(loader, member, "%s has no such %s; did you mean \"%s\"?", owner, noun,
                         by_unity ? by_unity : spelling.nearest);
    return node_fail(loader, member, "%s has no such %s; it has %s", owner, noun,
                     table->count ? all.text : "none");
}

static bool is_listed(const char *const *words, const char *word) {
    for (; words && *words; words++)
        if (strcmp(*words, word) == 0)
            return true;
    return false;
}

static const Param *find_row(const ParamTable *table, const char *key) {
    PARAM_FOR_EACH (row, table)
        if (row->name[0] == key[0] && strcmp(row->name, key) == 0)
            return row;
    return NULL;
}

bool read_members(Loader *loader, const Node *node, const ParamTable *table, const char *owner,
                  const char *const *other_keys, Builder draft) {
    if (!cJSON_IsObject(node->json))
        return node_reject(loader, node, "an object in { }", NULL);
    bool ok = true, all_known = true;
    NODE_FOR_EACH (member, node) {
        if (loader->stopped)
            return false;
        const Param *row = find_row(table, member.json->string);
        if (row)
            ok &= read_value(loader, &member, row, builder_at(draft, row->offset));
        else if (!json_is_remark(member.json) && !is_listed(other_keys, member.json->string) &&
                 member.json != patch_base(node->json))
            all_known = reject_key(loader, &member, table, owner, other_keys);
    }
    // An unknown key is probably the required one, misspelt. A mesh's name is its type.
    PARAM_FOR_EACH (row, table)
        if (row->flags & PARAM_REQUIRED && all_known && !node_member(node, row->name).json &&
            !(table == &shape_keys && patch_base(node->json)))
            ok = node_fail(loader, node, "%s needs \"%s\": %s", owner, row->name,
                           param_describe(row).text);
    return ok && all_known;
}
