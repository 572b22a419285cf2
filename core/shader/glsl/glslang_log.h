// Puts glslang's first complaint into the user's terms.
#pragma once

#include "core/shader/glsl/glslang.h"

// Whether it blames the text, as opposed to failing for some other reason.
bool glslang_log_has_fault(const char *log);

void glslang_log_explain(const char *log, const Listing *listing, const char *name,
                         Rejection *rejection, Error *error);
