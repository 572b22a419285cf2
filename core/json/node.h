// Walking a cJSON tree while remembering the way, so that a message can name the place.
#pragma once

#include "core/json/json.h"

// A value, and the way to it from the top of its document.
typedef struct Node {
    const cJSON *json; // NULL for a member that is not there
    const struct Node *parent;
    int index; // if the parent is a list
} Node;

#define NODE_FOR_EACH(each, container)                                                             \
    for (Node each = {(container)->json->child, container, 0}; /* NOLINT(bugprone-macro-*) */      \
         (each).json; (each).json = (each).json->next, (each).index++)

Node node_member(const Node *object, const char *key);

// Whether the member is there, and is not null.
bool node_has(const Node *object, const char *key);

// Calls `found` for each member below `root` whose key its object has twice, until that returns
// false. It fails only without memory.
typedef bool RepeatedKey(void *context, const Node *member);
bool node_find_repeated_keys(const Node *root, RepeatedKey *found, void *context, Error *error);
