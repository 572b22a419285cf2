// Unity's YAML as a cJSON tree. Every scalar is a string, and a key may be repeated.
#pragma once

#include <cJSON.h>

#include "core/base/error.h"

// One document, which begins at line `first_line` of the file `name`. Release it with cJSON_Delete.
cJSON *yaml_parse(const char *text, size_t size, const char *name, int first_line, Error *error);

// Each follows a path of keys, such as "m_Scale.x", from a tree that may be NULL.
const cJSON *yaml_find(const cJSON *tree, const char *path);
const char *yaml_text(const cJSON *tree, const char *path); // "" if there is none
double yaml_number(const cJSON *tree, const char *path, double otherwise);

// A scalar's value, held within LIMIT_NUMBER. False if it is no number.
bool yaml_to_number(const cJSON *scalar, double *number);
