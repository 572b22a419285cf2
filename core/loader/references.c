#include "core/loader/references.h"

#include <string.h>

#include "core/loader/model_names.h"
#include "core/loader/read.h"
#include "core/params/spelling.h"

typedef struct {
    ListedObject *first;
    bool is_shared;
} NamedObject;

static NamedObject *find_name(Loader *loader, const char *name) {
    bool is_new;
    return loader_cached(loader, cache_key("object's name", name, strlen(name)),
                         sizeof(NamedObject), &is_new);
}

// Done when the first name is looked up, since most scenes have no references.
static bool index_names(Loader *loader, const ObjectList *list) {
    bool is_new;
    if (!loader_cached(loader, cache_address_key("objects' names", list), 1, &is_new))
        return false;
    for (size_t i = 0; is_new && i < list->count; i++) {
        if (!list->items[i].name)
            continue;
        NamedObject *named = find_name(loader, list->items[i].name);
        if (!named)
            return false;
        *named = (NamedObject){&list->items[i], named->first != NULL};
    }
    return true;
}

static void fail_no_such_object(Loader *loader, const Node *node, const ObjectList *list) {
    Spelling spelling = {.word = node->json->valuestring};
    for (size_t i = 0; i < list->count && loader->error_count < ERRORS_WITH_SUGGESTIONS; i++)
        if (list->items[i].name)
            spelling_offer(&spelling, list->items[i].name);
    if (spelling.nearest)
        node_fail(loader, node, "no object is named \"%s\"; did you mean \"%s\"?", spelling.word,
                  spelling.nearest);
    else
        node_fail(loader, node, "no object has the \"name\" \"%s\"", spelling.word);
}

ListedObject *object_named(Loader *loader, const Node *node, const ObjectList *list) {
    const char *name = cJSON_GetStringValue(node->json);
    if (!name) {
        node_reject(loader, node, "an object's name", NULL);
        return NULL;
    }
    const NamedObject *named = index_names(loader, list) ? find_name(loader, name) : NULL;
    if (named && !named->first)
        fail_no_such_object(loader, node, list);
    else if (named && named->is_shared)
        node_fail(loader, node, "several objects are named \"%s\"; give each its own name", name);
    return named && !named->is_shared ? named->first : NULL;
}

ListedObject *reference_read_object(Loader *loader, const Node *node, const ObjectList *list,
                                    Node *bone) {
    *bone = (Node){NULL, node, 0};
    if (!cJSON_IsObject(node->json))
        return object_named(loader, node, list);
    Builder builder;
    if (!builder_with_defaults(loader, &reference_keys, &builder) ||
        !read_members(loader, node, &reference_keys, "a reference to an object", NULL, builder))
        return NULL;
    const ReferenceKeys *keys = (const ReferenceKeys *)builder.fields;
    bone->json = keys->node;
    const Node name = {keys->object ? keys->object : patch_base(loader, node->json), node, 0};
    return object_named(loader, &name, list);
}

// If the mesh failed to load, that error has been given.
const Model *object_model(Loader *loader, const Node *node, const ListedObject *object) {
    if (!object->instance && (object->asset || object->is_group))
        node_fail(loader, node, "the object \"%s\" has no model, and so no nodes or cameras",
                  object->name);
    return object->instance ? object->instance->playback.model : NULL;
}

bool reference_read(Loader *loader, const Node *node, const ObjectList *list,
                    Reference *reference) {
    *reference = (Reference){NULL, MODEL_NONE};
    if (!node->json || cJSON_IsNull(node->json))
        return true;
    Node bone_name;
    ListedObject *object = reference_read_object(loader, node, list, &bone_name);
    const Model *model = object && bone_name.json ? object_model(loader, &bone_name, object) : NULL;
    const int bone =
        model ? model_list_find(loader, &bone_name, MODEL_LIST(model, nodes, "node")) : MODEL_NONE;
    if (!object || (bone_name.json && bone < 0))
        return false;
    *reference = (Reference){object, bone};
    return true;
}

void reference_digest(Digest *digest, const char *role, Reference reference,
                      const ObjectList *list) {
    if (!reference.object)
        return;
    digest_add_text(digest, role);
    DIGEST_ADD_NUMBERS(digest, reference.object - list->items, reference.bone);
}
