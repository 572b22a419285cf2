// Finds and replaces the children of JSON objects and lists. cJSON keeps them in linked lists, so
// each container is given an index the first time, and an edit then takes constant time.
#pragma once

#include "core/loader/document.h"

// The place of a member or an item, which need not be there yet.
typedef struct {
    struct ChildIndex *index; // its container's
    cJSON *container, *child;
    const char *key;
    size_t position; // in the index
} Target;

// `step` is a key in an object. In a list it is an index (one past the end adds an item), the
// "name" of an item, or a component's letter. Errors are about `place`.
//
// The child is out of the index until target_close, so that an edit below it may change its name.
bool target_open(Loader *loader, const char *place, cJSON *container, const char *step,
                 Target *target);
bool target_close(Loader *loader, const Target *target);

// `value` is the loader's latest document, or NULL after a failure.
bool target_put(Loader *loader, Target *target, cJSON *value);

bool target_remove(Loader *loader, Target *target);

// The component of a vector or colour that a step names: 0 to 3, x to w or r to a. Else -1.
int component_named(const char *step);
