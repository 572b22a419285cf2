// Material libraries.
#pragma once

#include "core/base/names.h"
#include "core/model/model.h"

typedef enum { MATCH_NONE, MATCH_ANY_CASE, MATCH_EXACT } NameMatch;

// The materials of one model, while its libraries are read.
typedef struct {
    Model *model;
    NameMatch *matches; // for each of its materials: how well the name of its definition fits
    Names image_names;  // of its images, in their order
} MtlTarget;

// Defines the model's materials that the library at `path` names. `text` is changed. Messages begin
// with `path` and the line.
bool mtl_parse(MtlTarget *target, Bytes *text, const char *path, Error *error);
