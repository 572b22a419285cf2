#include "core/loader/table.h"

#include <assert.h>
#include <string.h>

#include "core/params/spelling.h"

static bool read_defaults(Loader *loader, const ParamTable *table, ValueReader *read,
                          Builder builder) {
    PARAM_FOR_EACH (row, table) {
        assert(row->offset < table->struct_size);
        assert(param_components(row) == 0 || row->offset % sizeof(double) == 0);
        if (!row->default_json)
            continue;
        const Node node = {
            .json = document_parse(loader, row->default_json, row->name, &origin_default)};
        if (!node.json || !read(loader, &node, row, builder_at(builder, row->offset)))
            return false;
    }
    for (size_t i = 0; i < field_info_count(table->struct_size); i++)
        builder.info[i].given = false;
    return true;
}

const Builder *table_defaults(const Loader *loader, const ParamTable *table) {
    return digest_map_get(&loader->cache, cache_address_key("defaults", table));
}

bool table_reset(Loader *loader, const ParamTable *table, ValueReader *read, Builder builder) {
    bool is_new;
    Builder *defaults =
        loader_cached(loader, cache_address_key("defaults", table), sizeof(Builder), &is_new);
    if (!defaults || (is_new && !(builder_allocate(loader, table, defaults) &&
                                  read_defaults(loader, table, read, *defaults))))
        return false;
    if (loader->stopped)
        return false;
    builder_copy(builder, *defaults, table->struct_size);
    return true;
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

bool table_read(Loader *loader, const Node *node, const ParamTable *table, const char *owner,
                const char *const *other_keys, ValueReader *read, Builder builder) {
    if (!cJSON_IsObject(node->json))
        return node_reject(loader, node, "an object in { }", NULL);
    bool ok = true, all_known = true;
    NODE_FOR_EACH (member, node) {
        if (loader->stopped)
            return false;
        const Param *row = param_find(table, member.json->string);
        if (row)
            ok &= read(loader, &member, row, builder_at(builder, row->offset));
        else if (!json_is_comment(member.json) && !is_listed(other_keys, member.json->string) &&
                 member.json != patch_base(loader, node->json))
            all_known = reject_key(loader, &member, table, owner, other_keys);
    }
    // An unknown key is probably the required one, misspelt. A short form is that key's value
    // alone.
    const bool has_short_form = table == &shape_keys || table == &reference_keys;
    PARAM_FOR_EACH (row, table)
        if (row->flags & PARAM_REQUIRED && all_known && !node_member(node, row->name).json &&
            !(has_short_form && patch_base(loader, node->json)))
            ok = node_fail(loader, node, "%s needs \"%s\": %s", owner, row->name,
                           param_describe(row).text);
    return ok && all_known;
}
