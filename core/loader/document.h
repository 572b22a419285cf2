// The JSON documents of a scene, and errors about the values in them.
#pragma once

#include "core/loader/origin.h"

// Each of these gives a tree that belongs to the loader, with its origin recorded.

// `name` stands for the text in a syntax error.
cJSON *document_parse(Loader *loader, const char *text, const char *name, const Origin *origin);

// The scene itself: a file, standard input or the source's text.
cJSON *document_read_scene(Loader *loader);

// If the file cannot be read, the error is about `named_at`.
cJSON *document_read_effect(Loader *loader, const char *path, const Node *named_at);

// Hands a tree to the loader. `json` may be NULL after a failed allocation, and `origin` is NULL to
// record none.
cJSON *document_adopt(Loader *loader, cJSON *json, const Origin *origin);

// Takes a tree back from the loader, to be put into another. It must be the latest one.
void document_release(Loader *loader, const cJSON *json);

// Whether it is null or "none".
bool json_is_none(const cJSON *json);

// Whether a member is "comment" or "$schema", which any object may have and which mean nothing.
bool json_is_comment(const cJSON *member);

// "scene.json: objects[2].effect"
Phrase node_place(const Loader *loader, const Node *node);

// Its second half alone, which is the PATH of a --set.
Phrase node_steps(const Loader *loader, const Node *node);

// node_place, in scratch memory.
const char *node_keep_place(Loader *loader, const Node *node);

#define node_fail(loader, node, ...) loader_fail(loader, node_place(loader, node).text, __VA_ARGS__)

// "expected <allowed>, found <the value>", with the nearest of `words`, which may be NULL.
bool node_reject(Loader *loader, const Node *node, const char *allowed, const char *const *words);

// A string as the path of an input, seen from the working folder. It is in scratch memory.
const char *node_path(Loader *loader, const Node *node);
