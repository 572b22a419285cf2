// Reads the kinds of value that are never animated and have no table of their own.
#pragma once

#include "core/loader/builder.h"

bool read_plain(Loader *loader, const Node *node, const Param *param, Builder field);

// Whether the value is a null that stands for leaving the key out.
bool value_is_omitted(const Node *node, const Param *param);

// The error for a value that the row does not allow.
bool value_reject(Loader *loader, const Node *node, const Param *param);

// param_describe, with the ways to write a colour.
Phrase value_describe(const Param *param);
