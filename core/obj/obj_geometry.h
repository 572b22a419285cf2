// Reading an OBJ file itself, a few megabytes at a time.
#pragma once

#include "core/base/names.h"
#include "core/obj/soup.h"

// What an OBJ file leaves to its libraries. All zeros is empty.
typedef struct {
    Names materials; // in the order of first use; the first is "", for none
    Names libraries; // what follows each mtllib: one name, or several with blanks between
} ObjNames;

// Adds the model's nodes. The soup's indices are in range. Messages name the file and the line.
bool obj_read_geometry(Model *model, Soup *soup, ObjNames *names, Error *error);
