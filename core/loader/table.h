// Reads a JSON object by a table: defaults, unknown keys and required ones. The values are read by
// the caller's function, since an animation or a texture is itself an object with a table.
#pragma once

#include "core/loader/builder.h"

// `field` begins at the row's own field.
typedef bool ValueReader(Loader *loader, const Node *node, const Param *param, Builder field);

// Gives the builder the table's defaults.
bool table_reset(Loader *loader, const ParamTable *table, ValueReader *read, Builder builder);

// Those defaults, or NULL if table_reset has not yet been called for the table.
const Builder *table_defaults(const Loader *loader, const ParamTable *table);

// Reads an object's members over what the builder holds. `owner` names the object in messages.
// `other_keys`, which is NULL or ends with NULL, are members that the caller reads itself.
bool table_read(Loader *loader, const Node *node, const ParamTable *table, const char *owner,
                const char *const *other_keys, ValueReader *read, Builder builder);
