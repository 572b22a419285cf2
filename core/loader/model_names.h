// Finds the nodes, clips, materials and cameras of a model by the names that a scene gives.
//
// Letter case is ignored, unless some name matches exactly.
#pragma once

#include "core/loader/document.h"

// One of a model's lists, whose items each begin with their name.
typedef struct {
    const Model *model;
    const char *noun; // "clip"
    const void *items;
    size_t count, item_size;
} ModelList;

#define MODEL_LIST(owner, list, noun)                                                              \
    ((ModelList){owner, noun, (owner)->list.items, (owner)->list.count,                            \
                 sizeof *(owner)->list.items})

// The first item with this name, or -1. It is no error if there is none.
int model_list_search(ModelList list, const char *name);

// The item that a name or an index chooses, or -1.
int model_list_find(Loader *loader, const Node *node, ModelList list);

// Sets the flag of each item whose name fits `pattern`, in which * stands for any text. It is an
// error, about `node`, if none does.
bool model_list_match(Loader *loader, const Node *node, const char *pattern, ModelList list,
                      bool *matched);
