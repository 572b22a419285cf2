// Wavefront OBJ files and their MTL material libraries.
#pragma once

#include "core/base/names.h"
#include "core/model/model_builder.h"
#include "core/os/sources.h"

// What an OBJ file leaves to its libraries. All zeros is empty.
typedef struct {
    Names materials; // of the draft's surfaces, in their order; the first is "", for none
    Names libraries; // what follows each mtllib: one name, or several with blanks between
} ObjNames;

// Reads the geometry, a few megabytes at a time, and gives each material a plain surface.
// Messages name the file and the line.
bool obj_read(const char *path, ModelBuilder *draft, ObjNames *names, Sources *sources,
              Error *error);

// Describes the surfaces of those `materials` that a library defines. Its textures' names are given
// as seen from the model, from where `library` leads to it. OBJ_TEXT_END is put after `text`.
// Messages begin with `path` and the line.
bool mtl_parse(Bytes *text, const char *path, const char *library, const Names *materials,
               ModelBuilder *draft, Error *error);
