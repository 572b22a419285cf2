// The comment after a uniform: "[0, 1, rate] its help".
#pragma once

#include "core/base/error.h"

typedef struct {
    bool has_range;
    double min, max;
    bool is_color, is_rate, is_data;
    double period;       // of a rate: the travel after which the picture repeats; 0 for none
    const char *picture; // a texture's default, the name of a pattern or a shade; or NULL
    const char *help;    // the rest of the comment
} Annotation;

// `comment` may be NULL. Brackets that hold none of our words or numbers, as in "[m/s]", are part
// of the help. A mistake among ours is an error, which names no place.
bool annotation_parse(const char *comment, Annotation *annotation, Error *error);
