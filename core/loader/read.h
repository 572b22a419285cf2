// From JSON to the fields of a builder, for tables with rows of any kind.
#pragma once

#include "core/loader/read_plain.h"
#include "core/loader/read_texture.h"

// A builder in scratch memory that holds the table's defaults.
bool builder_with_defaults(Loader *loader, const ParamTable *table, Builder *builder);

// Back to the defaults.
bool builder_reset(Loader *loader, const ParamTable *table, Builder builder);

// Reads an object's members over what the builder holds. `owner` names the object in messages.
// `other_keys`, which is NULL or ends with NULL, are members that the caller reads itself.
bool read_members(Loader *loader, const Node *node, const ParamTable *table, const char *owner,
                  const char *const *other_keys, Builder builder);

// `field` begins at the row's own field.
bool read_value(Loader *loader, const Node *node, const Param *param, Builder field);

// Whether the value of a PARAM_OR_EFFECT row, a member of the scene, is an effect.
bool node_is_effect(const Loader *loader, const Node *node);

// Whether it is the word that some colours may be, for the table's owner to read.
bool node_is_sky(const Node *node);
