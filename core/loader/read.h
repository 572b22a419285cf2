// From JSON to the fields of a draft, as the rows of a table say.
#pragma once

#include "core/loader/builder.h"

// Reads an object's members over what the draft holds. `owner` names the object in messages.
// `other_keys`, which is NULL or ends with NULL, are members that the caller reads itself.
bool read_members(Loader *loader, const Node *node, const ParamTable *table, const char *owner,
                  const char *const *other_keys, Builder draft);

// `field` begins at the row's own field.
bool read_value(Loader *loader, const Node *node, const Param *param, Builder field);

// The error for a value that the row does not allow.
bool value_reject(Loader *loader, const Node *node, const Param *param);

// param_describe, with the ways to write a colour.
Phrase value_describe(const Param *param);

// A number, a vector or a colour, plain or animated.
bool read_numbers(Loader *loader, const Node *node, const Param *param, Builder field);

// A picture, the way it is sampled, and where that was said.
typedef struct TextureChoice {
    enum { CHOSE_NOTHING, CHOSE_WORD, CHOSE_PLAIN, CHOSE_PATTERN, CHOSE_FILE } kind;
    Color plain;                 // each part from 0 to 1
    Builder draft;               // of TextureKeys
    bool sets_wrap, sets_filter; // else a model's texture keeps its own
    const char *place;
} TextureChoice;

bool read_texture(Loader *loader, const Node *node, const Param *param, Builder field);
