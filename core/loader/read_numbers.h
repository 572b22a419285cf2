// Reads numbers, vectors and colours, and the three ways to animate them.
#pragma once

#include "core/loader/builder.h"

// Whether the value names an object, as some rows allow in place of a point. Such a row has a
// `form`, and its table's owner reads the name.
bool names_object(const cJSON *json);

bool read_numbers(Loader *loader, const Node *node, const Param *param, Builder field);
