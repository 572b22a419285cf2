// Keys that name an object: "name", or {"object": "name", "node": "bone"}.
#pragma once

#include "core/loader/object_list.h"

// The object with the name that `node` gives, which must be the only one.
ListedObject *object_named(Loader *loader, const Node *node, const ObjectList *list);

// Gives the object and the JSON of "node", which is NULL without one.
ListedObject *reference_read_object(Loader *loader, const Node *node, const ObjectList *list,
                                    Node *bone);

// The model of an object, for the key `node` that needs one.
const Model *object_model(Loader *loader, const Node *node, const ListedObject *object);

// A value that is missing or null gives a reference to nothing.
bool reference_read(Loader *loader, const Node *node, const ObjectList *list, Reference *reference);

// Adds what is referred to, if anything, and the role that it has. Names do not count.
void reference_digest(Digest *digest, const char *role, Reference reference,
                      const ObjectList *list);
