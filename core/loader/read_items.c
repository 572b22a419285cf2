#include "core/loader/read_items.h"

#include "core/loader/bindings.h"
#include "core/loader/fingerprint.h"

static unsigned given_rows(const ParamTable *table, Builder item) {
    unsigned given = 0;
    PARAM_FOR_EACH (row, table)
        given |= (unsigned)builder_at(item, row->offset).info->given << (row - table->rows);
    return given;
}

bool read_items(Loader *loader, const Node *node, const Param *param, ValueReader *read,
                Builder field) {
    if (!cJSON_IsArray(node->json))
        return node_reject(loader, node, param_describe(param).text, NULL);
    const ParamTable *table = param->section;
    const size_t count = cJSON_GetArraySize(node->json), size = table->struct_size;
    if ((double)count > param->max)
        return node_fail(loader, node, "over the limit of %.0f %s", param->max, param->name);
    const Builder items = {
        loader_lasting(loader, count + 1, size),
        loader_scratch(loader, field_info_count((count + 1) * size), sizeof(FieldInfo))};
    unsigned *given = loader_lasting(loader, count + 1, sizeof *given);
    if (!items.fields || !items.info || !given)
        return false;

    ItemList *list = (ItemList *)field.fields;
    *list = (ItemList){.count = count, .items = items.fields, .given = given};
    bool ok = true;
    NODE_FOR_EACH (item, node) {
        const Builder own = builder_at(items, item.index * size);
        ok &= table_reset(loader, table, read, own) &&
              table_read(loader, &item, table, param->form, NULL, read, own);
        given[item.index] = given_rows(table, own);
        DIGEST_ADD_NUMBERS(&list->digest, given[item.index]);
        builder_digest(loader, &list->digest, table, own);
        builder_decode_colors(loader, table, own.fields);
    }
    return ok && builder_animate(loader, items, count * size, NULL, items.fields, &list->animation);
}
