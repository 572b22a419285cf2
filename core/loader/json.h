// JSON documents, and places in them.
#pragma once

#include "core/loader/loader.h"

// Every cJSON item has the index of its origin in `valueint`, which is otherwise unused. So a value
// can move between documents, and its errors and relative paths still refer to where it was
// written.
enum {
    ORIGIN_DEFAULT, // a table's default
    ORIGIN_SET,     // the VALUE of a --set
    ORIGIN_PATCH,   // an object that the PATH of a --set made; see overrides.h
    ORIGIN_SCENE,   // effect files follow
};

// A value, and the way to it from the top of its document.
typedef struct Node {
    const cJSON *json; // NULL for a member that is not there
    const struct Node *parent;
    int index; // if the parent is a list
} Node;

#define NODE_FOR_EACH(each, container)                                                             \
    for (Node each = {(container)->json->child, container, 0}; /* NOLINT(bugprone-macro-*) */      \
         (each).json; (each).json = (each).json->next, (each).index++)

// The document belongs to the loader.
cJSON *json_parse_copy(Loader *loader, const char *text, int origin);

// A NULL `path` is the scene itself. If the file cannot be read, the error is about `named_at`.
cJSON *json_read_file(Loader *loader, const char *path, const Node *named_at);

// Hands a tree to the loader. `json` may be NULL after a failed allocation.
cJSON *json_adopt(Loader *loader, cJSON *json);

bool json_is_container(const cJSON *json);

// Whether it is null or "none".
bool json_is_none(const cJSON *json);

// Whether a member is one of those that any object may have, and that mean nothing.
bool json_is_remark(const cJSON *member);

Node node_member(const Node *object, const char *key);

// Whether the member is there, and is not null.
bool node_has(const Node *object, const char *key);

// "scene.json: objects[2].effect"
Phrase node_place(const Loader *loader, const Node *node);

// The same, in scratch memory.
const char *node_keep_place(Loader *loader, const Node *node);

#define node_fail(loader, node, ...) loader_fail(loader, node_place(loader, node).text, __VA_ARGS__)

// "expected <allowed>, found <the value>", with the nearest of `words`, which may be NULL.
bool node_reject(Loader *loader, const Node *node, const char *allowed, const char *const *words);

// A string as the path of an input, seen from the working folder. It is in scratch memory.
const char *node_path(Loader *loader, const Node *node);
