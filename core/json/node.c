#include "core/json/node.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/memory.h"

Node node_member(const Node *object, const char *key) {
    return (Node){cJSON_GetObjectItemCaseSensitive(object->json, key), object, 0};
}

bool node_has(const Node *object, const char *key) {
    const cJSON *member = node_member(object, key).json;
    return member && !cJSON_IsNull(member);
}

typedef struct {
    RepeatedKey *found;
    void *context;
    bool stopped;
    LIST(const cJSON *) members; // of the object in hand, sorted by key
} KeySearch;

static int compare_keys(const void *a, const void *b) {
    return strcmp((*(const cJSON *const *)a)->string, (*(const cJSON *const *)b)->string);
}

static bool search_object(KeySearch *search, const Node *object, Error *error) {
    search->members.count = 0;
    NODE_FOR_EACH (member, object)
        if (!list_append(&search->members, member.json, error))
            return false;
    const cJSON **members = search->members.items;
    if (search->members.count > 1)
        qsort(members, search->members.count, sizeof(const cJSON *), compare_keys);
    for (size_t i = 1; i < search->members.count && !search->stopped; i++)
        if (compare_keys(&members[i - 1], &members[i]) == 0)
            search->stopped = !search->found(search->context, &(Node){members[i], object, 0});
    return true;
}

static bool search_tree(KeySearch *search, const Node *node, Error *error) {
    if (cJSON_IsObject(node->json) && !search_object(search, node, error))
        return false;
    NODE_FOR_EACH (child, node)
        if (child.json->child && !search->stopped && !search_tree(search, &child, error))
            return false;
    return true;
}

bool node_find_repeated_keys(const Node *root, RepeatedKey *found, void *context, Error *error) {
    KeySearch search = {.found = found, .context = context};
    const bool ok = search_tree(&search, root, error);
    free(search.members.items);
    return ok;
}
