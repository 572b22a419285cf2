// Reads numbers, vectors and colours, and the three ways to animate them.
#pragma once

#include "core/loader/builder.h"

bool read_numbers(Loader *loader, const Node *node, const Param *param, Builder field);
