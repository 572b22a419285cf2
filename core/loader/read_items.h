// Rows of the kind PARAM_OBJECTS.
#pragma once

#include "core/loader/table.h"

// Fills in a finished ItemList: its colours are decoded and its Animation is made. `read` reads the
// items' members.
bool read_items(Loader *loader, const Node *node, const Param *param, ValueReader *read,
                Builder field);
