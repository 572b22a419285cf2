// Puts glslang's first complaint into the user's terms.
#pragma once

#include "core/shader/text/listing.h"

// Why a listing did not compile, for a caller that can try another.
typedef struct {
    size_t line;          // of the listing, from 1; 0 if it is not known
    bool wrong_arguments; // a function was called with types that it does not take
} Rejection;

// Whether it blames the text, as opposed to failing for some other reason.
bool glslang_log_has_fault(const char *log);

void glslang_log_explain(const char *log, const Listing *listing, const char *name,
                         Rejection *rejection, Error *error);
