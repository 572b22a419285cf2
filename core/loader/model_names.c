#include "core/loader/model_names.h"

#include <assert.h>
#include <fnmatch.h>
#include <string.h>
#include <strings.h>

#include "core/os/file.h"
#include "core/params/spelling.h"

static_assert(offsetof(ModelNode, name) == 0 && offsetof(ModelClip, name) == 0 &&
                  offsetof(ModelMaterial, name) == 0 && offsetof(ModelCamera, name) == 0,
              "a ModelList's items begin with their name");

static const char *name_at(ModelList list, size_t index) {
    return *(const char *const *)((const char *)list.items + index * list.item_size);
}

static bool fail_not_found(Loader *loader, const Node *node, const char *name, ModelList list) {
    const char *file = path_file_name(list.model->path);
    if (list.count == 0)
        return node_fail(loader, node, "%s has no %ss", file, list.noun);
    Spelling spelling = {.word = name};
    for (size_t i = 0; i < list.count; i++)
        spelling_offer(&spelling, name_at(list, i));
    if (spelling.nearest)
        return node_fail(loader, node, "%s has no %s \"%s\"; did you mean \"%s\"?", file, list.noun,
                         name, spelling.nearest);
    return node_fail(loader, node, "%s has no %s \"%s\"; `sonarfx inspect` lists what it has", file,
                     list.noun, name);
}

int model_list_search(ModelList list, const char *name) {
    int other_case = -1;
    for (size_t i = 0; i < list.count; i++) {
        if (strcmp(name_at(list, i), name) == 0)
            return (int)i;
        if (other_case < 0 && strcasecmp(name_at(list, i), name) == 0)
            other_case = (int)i;
    }
    return other_case;
}

int model_list_find(Loader *loader, const Node *node, ModelList list) {
    const char *name = cJSON_GetStringValue(node->json);
    if (name || list.count == 0) {
        const int index = name ? model_list_search(list, name) : -1;
        if (index < 0)
            fail_not_found(loader, node, name, list);
        return index;
    }
    const double index = cJSON_IsNumber(node->json) ? node->json->valuedouble : -1;
    if (index >= 0 && index < list.count && index == floor(index))
        return (int)index;
    Phrase allowed = {""};
    phrase_add(&allowed, "a %s's name, or its index from 0 to %zu", list.noun, list.count - 1);
    node_reject(loader, node, allowed.text, NULL);
    return -1;
}

// Names often have brackets in them, so only * keeps its meaning to fnmatch.
static const char *as_glob(Loader *loader, const char *pattern) {
    char *glob = loader_scratch(loader, 2 * strlen(pattern) + 1, 1);
    for (char *at = glob; glob && *pattern; pattern++) {
        if (strchr("\\?[", *pattern))
            *at++ = '\\';
        *at++ = *pattern;
    }
    return glob;
}

static bool mark_matches(const char *glob, int flags, ModelList list, bool *matched) {
    bool any = false;
    for (size_t i = 0; i < list.count; i++)
        if (fnmatch(glob, name_at(list, i), flags) == 0)
            matched[i] = any = true;
    return any;
}

bool model_list_match(Loader *loader, const Node *node, const char *pattern, ModelList list,
                      bool *matched) {
    const char *glob = as_glob(loader, pattern);
    return glob && (mark_matches(glob, 0, list, matched) ||
                    mark_matches(glob, FNM_CASEFOLD, list, matched) ||
                    fail_not_found(loader, node, pattern, list));
}
