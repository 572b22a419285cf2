#include "core/loader/read.h"

#include <string.h>
#include <strings.h>

#include "core/effects/registry.h"
#include "core/loader/read_items.h"
#include "core/loader/read_numbers.h"
#include "core/loader/table.h"

// Items that are left out keep their values.
static bool read_list(Loader *loader, const Node *node, const Param *param, Builder field) {
    const ParamTable *items = param->section;
    if (!cJSON_IsArray(node->json) || (size_t)cJSON_GetArraySize(node->json) > items->count)
        return value_reject(loader, node, param);
    bool ok = true;
    NODE_FOR_EACH (item, node) {
        const Param *row = &items->rows[item.index];
        ok &= !loader->stopped && read_value(loader, &item, row, builder_at(field, row->offset));
    }
    return ok;
}

static bool read_merged(Loader *loader, const Node *node, const Param *param, Builder field) {
    const bool is_default = !node->parent;
    if (is_default && !builder_reset(loader, param->section, field))
        return false;
    if (param->flags & PARAM_LIST && !is_patch(loader, node->json))
        return read_list(loader, node, param, field);
    return read_members(loader, node, param->section, param->name, NULL, field);
}

static bool read_section(Loader *loader, const Node *node, const Param *param, Builder field) {
    if (param->flags & PARAM_MERGED)
        return read_merged(loader, node, param, field);
    const bool switches = param->flags & PARAM_SWITCH;
    if (switches && cJSON_IsTrue(node->json))
        return builder_reset(loader, param->section, field);
    if ((json_is_none(node->json) && !param->default_json) ||
        (switches && cJSON_IsFalse(node->json))) {
        builder_clear(field, param->section->struct_size);
        return true;
    }
    return builder_reset(loader, param->section, field) &&
           read_members(loader, node, param->section, param->name, NULL, field);
}

bool node_is_effect(const Loader *loader, const Node *node) {
    const Node base = {patch_base(loader, node->json), node->parent, 0};
    if (base.json)
        return node_is_effect(loader, &base);
    const char *name = cJSON_GetStringValue(node->json);
    if (!name)
        return node_has(node, "type") || node_has(node, "extends");
    const Node named = node->parent ? node_member(node->parent, "effects") : (Node){0};
    return strpbrk(name, "./") || effect_named(loader->source->effects, name) ||
           (named.json && node_has(&named, name));
}

bool node_is_sky(const Node *node) {
    return cJSON_IsString(node->json) && strcasecmp(node->json->valuestring, "sky") == 0;
}

bool read_value(Loader *loader, const Node *node, const Param *param, Builder field) {
    if (param->kind == PARAM_COLOR && node_is_sky(node) &&
        param_find_word(param->choices, "sky") >= 0)
        return true;
    if (param->flags & PARAM_OR_EFFECT && node_is_effect(loader, node))
        return true;
    if (param_components(param) > 0)
        return read_numbers(loader, node, param, field);
    if (param->kind == PARAM_TEXTURE)
        return read_texture(loader, node, param, field);
    if (param->kind == PARAM_SECTION)
        return value_is_omitted(node, param) || read_section(loader, node, param, field);
    if (param->kind == PARAM_OBJECTS && json_is_none(node->json)) {
        builder_clear(field, sizeof(ItemList));
        return true;
    }
    if (param->kind == PARAM_OBJECTS)
        return read_items(loader, node, param, read_value, field);
    field.info->given |= (param->flags & PARAM_MODEL) != 0;
    return read_plain(loader, node, param, field);
}

bool read_members(Loader *loader, const Node *node, const ParamTable *table, const char *owner,
                  const char *const *other_keys, Builder builder) {
    return table_read(loader, node, table, owner, other_keys, read_value, builder);
}

bool builder_reset(Loader *loader, const ParamTable *table, Builder builder) {
    return table_reset(loader, table, read_value, builder);
}

bool builder_with_defaults(Loader *loader, const ParamTable *table, Builder *builder) {
    return builder_allocate(loader, table, builder) && builder_reset(loader, table, *builder);
}
