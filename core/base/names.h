// A set of strings, numbered from 0 in the order that they were added.
#pragma once

#include "core/base/memory.h"

// All zeros is an empty set.
typedef struct {
    LIST(const char *) list;
    void *tree;
    Arena arena;
} Names;

// The name's number, or -1.
int names_find(const Names *names, const char *name);

// Adds a copy unless the name is there already, and gives its number.
bool names_add(Names *names, const char *name, int *number, Error *error);

void names_free(Names *names);
