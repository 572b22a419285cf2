// Checks JSON text before cJSON sees it. cJSON lets some faults pass and explains none.
#pragma once

#include <stddef.h>

#include "core/base/error.h"

// `text` has a NUL after its `size` bytes. Its comments and byte-order mark become spaces. Text
// that passes is sure to parse, memory allowing. A message begins with "name:line:column: ".
bool json_check_syntax(char *text, size_t size, const char *name, Error *error);
