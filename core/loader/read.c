#include "core/loader/read.h"

#include "core/loader/read_numbers.h"
#include "core/loader/table.h"

static bool read_section(Loader *loader, const Node *node, const Param *param, Builder field) {
    if (json_is_none(node->json) && !param->default_json) {
        builder_clear(field, param->section->struct_size);
        return true;
    }
    return builder_reset(loader, param->section, field) &&
           read_members(loader, node, param->section, param->name, NULL, field);
}

bool read_value(Loader *loader, const Node *node, const Param *param, Builder field) {
    if (param_components(param) > 0)
        return read_numbers(loader, node, param, field);
    if (param->kind == PARAM_TEXTURE)
        return read_texture(loader, node, param, field);
    if (param->kind == PARAM_SECTION)
        return value_is_omitted(node, param) || read_section(loader, node, param, field);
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
