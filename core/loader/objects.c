#include "core/loader/objects.h"

#include "core/base/limits.h"
#include "core/loader/bindings.h"
#include "core/loader/fingerprint.h"
#include "core/loader/object_mesh.h"
#include "core/loader/read.h"
#include "core/loader/references.h"

static bool is_within_limits(const ObjectList *list) {
    return list->expanded_count <= LIMIT_OBJECTS && list->triangle_count <= LIMIT_TRIANGLES;
}

// Only the object that crosses a limit is blamed.
static bool count_copies(Loader *loader, const ListedObject *object, double copies,
                         ObjectList *list) {
    if (!is_within_limits(list))
        return false;
    list->expanded_count += copies * fmax(1, listed_part_count(object));
    list->triangle_count += object->asset ? copies * object->asset->triangle_count : 0;
    if (list->expanded_count > LIMIT_OBJECTS)
        return node_fail(loader, &object->node, "this makes %.0f objects, over the limit of %d",
                         list->expanded_count, LIMIT_OBJECTS);
    if (list->triangle_count > LIMIT_TRIANGLES)
        return node_fail(loader, &object->node,
                         "this makes %.0f triangles in all, over the limit of %d",
                         list->triangle_count, LIMIT_TRIANGLES);
    return true;
}

static bool take_keys(Loader *loader, Builder builder, ListedObject *object) {
    const ObjectKeys *keys = (const ObjectKeys *)builder.fields;
    object->name = keys->name;
    object->placement = keys->placement;
    builder_digest(loader, &object->digest, &object_keys, builder);
    if (keys->repeat.count.x > 0) {
        Repeat *repeat = loader_scratch(loader, 1, sizeof *repeat);
        if (!repeat)
            return false;
        *repeat = keys->repeat;
        object->repeat = repeat;
        object->copies = repeat->count.x * repeat->count.y * repeat->count.z;
    }
    return builder_animate(loader, builder, sizeof(Placement), NULL, &object->placement,
                           &object->animation);
}

static bool read_object(Loader *loader, const Node *node, const Effect *camera_effect,
                        Builder builder, ObjectList *list) {
    ListedObject *object = &list->items[list->count++];
    *object = (ListedObject){.node = *node, .copies = 1};
    bool ok = builder_reset(loader, &object_keys, builder) &&
              read_members(loader, node, &object_keys, "an object", NULL, builder);
    if (loader->stopped || !cJSON_IsObject(node->json))
        return false;
    ok &= object_mesh_read(loader, (ObjectKeys *)builder.fields, camera_effect, object);
    ok &= take_keys(loader, builder, object);
    return count_copies(loader, object, object->copies, list) && ok;
}

static bool fail_too_deep(Loader *loader, const Node *parent) {
    return node_fail(loader, parent, "parents are nested deeper than the limit of %d",
                     LIMIT_PARENTS);
}

// `waiting` counts the descendants that need this one first. After an error it has no parent.
static bool read_parent(Loader *loader, ListedObject *object, int waiting, ObjectList *list) {
    if (object->parent_state == PARENT_READ)
        return true;
    const Node node = node_member(&object->node, "parent");
    Reference parent;
    object->parent_state = PARENT_READING;
    bool ok = reference_read(loader, &node, list, &parent);
    if (parent.object && parent.object->parent_state == PARENT_READING)
        ok = node_fail(loader, &node, "\"%s\" would be its own ancestor, in a circle",
                       parent.object->name);
    else if (parent.object && waiting == LIMIT_PARENTS)
        ok = fail_too_deep(loader, &node);
    else if (parent.object)
        ok = read_parent(loader, parent.object, waiting + 1, list) &&
             (parent.object->depth < LIMIT_PARENTS || fail_too_deep(loader, &node));
    object->parent_state = PARENT_READ;
    if (!ok || !parent.object)
        return ok;
    const double own_copies = object->copies;
    object->parent = parent;
    object->depth = parent.object->depth + 1;
    object->copies *= parent.object->copies;
    reference_digest(&object->digest, "parent", parent, list);
    return count_copies(loader, object, object->copies - own_copies, list);
}

bool objects_read(Loader *loader, const Node *objects, const Effect *camera_effect,
                  ObjectList *list) {
    if (!cJSON_IsArray(objects->json))
        return node_reject(loader, objects, "a list of objects in [ ]", NULL);
    Builder builder;
    list->items = loader_scratch(loader, cJSON_GetArraySize(objects->json), sizeof(ListedObject));
    if (!list->items || !builder_with_defaults(loader, &object_keys, &builder))
        return false;
    bool ok = true;
    NODE_FOR_EACH (object, objects)
        ok &= !loader->stopped && read_object(loader, &object, camera_effect, builder, list);
    for (size_t i = 0; i < list->count; i++)
        ok &= !loader->stopped && read_parent(loader, &list->items[i], 0, list);
    return ok;
}
