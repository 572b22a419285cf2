// From JSON text to a cJSON tree, with messages that give the line, the column and the cause.
//
// The text may have a byte-order mark, // and /* */ comments, and trailing commas.
#pragma once

#include <cJSON.h>

#include "core/json/rules.h"

// `text` has a NUL after its `size` bytes. A message begins with "name:line:column: ". Release the
// result with cJSON_Delete().
cJSON *json_parse(const char *text, size_t size, const char *name, const JsonRules *rules,
                  Error *error);

// The same for a file of at most LIMIT_JSON_BYTES.
cJSON *json_parse_file(const char *path, const JsonRules *rules, Error *error);

static inline bool json_is_container(const cJSON *json) {
    return cJSON_IsObject(json) || cJSON_IsArray(json);
}
