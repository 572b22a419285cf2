#include "core/loader/edit.h"

#include <stdlib.h>
#include <string.h>

#include "core/params/spelling.h"

typedef struct ChildIndex {
    cJSON **children; // in scratch memory; NULL where a member was removed
    size_t count, capacity;
} ChildIndex;

// The children of one container that have one name. If there is just one, the sum is its position.
typedef struct {
    size_t count, position_sum;
} Namesakes;

static const char *name_of(const cJSON *container, const cJSON *child) {
    if (!child || cJSON_IsObject(container))
        return child ? child->string : NULL;
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(child, "name"));
}

static Namesakes *find_namesakes(Loader *loader, const cJSON *container, const char *name) {
    Digest key = cache_address_key("namesakes", container);
    digest_add_text(&key, name);
    bool is_new;
    return loader_cached(loader, key, sizeof(Namesakes), &is_new);
}

// `change` is 1 to enter the child under its name, and -1 to take it out.
static bool count_name(Loader *loader, const Target *target, int change) {
    const char *name = name_of(target->container, target->child);
    Namesakes *namesakes = name ? find_namesakes(loader, target->container, name) : NULL;
    if (namesakes) {
        namesakes->count += change;
        namesakes->position_sum += change * target->position;
    }
    return namesakes || !name;
}

// Puts the target's child at its position, which may be one past the end.
static bool store_child(Loader *loader, const Target *target) {
    ChildIndex *index = target->index;
    if (target->position == index->capacity) {
        index->capacity = 2 * index->capacity + 4;
        cJSON **larger = loader_scratch(loader, index->capacity, sizeof(cJSON *));
        if (!larger)
            return false;
        if (index->count > 0)
            memcpy(larger, index->children, index->count * sizeof(cJSON *));
        index->children = larger;
    }
    index->children[target->position] = target->child;
    index->count += target->position == index->count;
    return true;
}

bool target_close(Loader *loader, const Target *target) {
    if (!target->child && target->position == target->index->count)
        return true;
    return !loader->stopped && store_child(loader, target) && count_name(loader, target, 1);
}

static ChildIndex *index_of(Loader *loader, cJSON *container) {
    bool is_new;
    ChildIndex *index =
        loader_cached(loader, cache_address_key("children", container), sizeof *index, &is_new);
    for (cJSON *child = container->child; index && is_new && child; child = child->next)
        if (!target_close(loader, &(Target){index, container, child, NULL, index->count}))
            return NULL;
    return index;
}

static bool fail_no_such_name(Loader *loader, const char *place, const Target *target) {
    Spelling spelling = {.word = target->key};
    for (const cJSON *item = target->container->child; item; item = item->next)
        if (name_of(target->container, item))
            spelling_offer(&spelling, name_of(target->container, item));
    if (spelling.nearest)
        return loader_fail(loader, place, "no object is named \"%s\"; did you mean \"%s\"?",
                           target->key, spelling.nearest);
    return loader_fail(loader, place, "\"%s\" is no index, and nothing in the list has that name",
                       target->key);
}

static bool locate_by_name(Loader *loader, const char *place, Target *target) {
    const Namesakes *namesakes = find_namesakes(loader, target->container, target->key);
    if (!namesakes)
        return false;
    target->position = namesakes->count == 1 ? namesakes->position_sum : target->index->count;
    if (namesakes->count == 1 || cJSON_IsObject(target->container))
        return true;
    if (namesakes->count == 0)
        return fail_no_such_name(loader, place, target);
    return loader_fail(loader, place, "several objects are named \"%s\"; use an index",
                       target->key);
}

static bool locate_in_list(Loader *loader, const char *place, Target *target) {
    const char *step = target->key;
    const int component = cJSON_IsNumber(target->container->child) ? component_named(step) : -1;
    if (component < 0 && (!step[0] || step[strspn(step, "0123456789")]))
        return locate_by_name(loader, place, target);
    target->position = component >= 0 ? (size_t)component : strtoul(step, NULL, 10);
    return target->position <= target->index->count ||
           loader_fail(loader, place, "there is no [%s] in a list of %zu, counted from 0", step,
                       target->index->count);
}

bool target_open(Loader *loader, const char *place, cJSON *container, const char *step,
                 Target *target) {
    *target = (Target){.index = index_of(loader, container), .container = container, .key = step};
    if (!target->index || !(cJSON_IsObject(container) ? locate_by_name(loader, place, target)
                                                      : locate_in_list(loader, place, target)))
        return false;
    if (target->position < target->index->count)
        target->child = target->index->children[target->position];
    return count_name(loader, target, -1);
}

// The old child stays with the loader, as origins and indexes go by its address.
bool target_remove(Loader *loader, Target *target) {
    cJSON *old = cJSON_DetachItemViaPointer(target->container, target->child);
    target->child = NULL;
    return !old || document_adopt(loader, old, NULL);
}

// cJSON's own ways either free the item that is replaced, or walk the list.
static void link_after(cJSON *item, cJSON *value) {
    value->prev = item;
    value->next = item->next;
    item->next = value->next->prev = value;
}

bool target_put(Loader *loader, Target *target, cJSON *value) {
    if (!value)
        return false;
    if (cJSON_IsObject(target->container)) {
        if (!cJSON_AddItemToObject(target->container, target->key, value))
            return loader_fail_memory(loader);
    } else if (target->child && target->child->next) {
        link_after(target->child, value);
    } else {
        cJSON_AddItemToArray(target->container, value);
    }
    document_release(loader, value);
    const bool removed = target_remove(loader, target);
    target->child = value;
    return removed;
}

int component_named(const char *step) {
    static const char letters[] = "0123xyzwrgba";
    const char *letter = step[0] && !step[1] ? strchr(letters, step[0]) : NULL;
    return letter ? (int)(letter - letters) % MAX_COMPONENTS : -1;
}
