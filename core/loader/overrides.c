// Follows the PATH of each --set through the scene's JSON, and puts its VALUE there.
#include "core/loader/overrides.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/limits.h"
#include "core/params/spelling.h"

static const char base_key[] = "extends";

bool is_patch(const cJSON *json) {
    return cJSON_IsObject(json) && json->valueint == ORIGIN_PATCH;
}

const cJSON *patch_base(const cJSON *json) {
    return is_patch(json) ? cJSON_GetObjectItemCaseSensitive(json, base_key) : NULL;
}

// A member or an item, which need not be there yet.
typedef struct {
    cJSON *container, *item;
    const char *key;
} Spot;

static bool find_by_name(Loader *loader, const char *place, Spot *spot) {
    Spelling spelling = {.word = spot->key};
    for (cJSON *item = spot->container->child; item; item = item->next) {
        const char *name = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(item, "name"));
        if (name && strcmp(name, spot->key) == 0) {
            if (spot->item)
                return loader_fail(loader, place, "several objects are named \"%s\"; use an index",
                                   spot->key);
            spot->item = item;
        } else if (name && !spot->item) {
            spelling_offer(&spelling, name);
        }
    }
    if (spot->item)
        return true;
    if (spelling.nearest)
        return loader_fail(loader, place, "no object is named \"%s\"; did you mean \"%s\"?",
                           spot->key, spelling.nearest);
    return loader_fail(loader, place, "\"%s\" is no index, and nothing in the list has that name",
                       spot->key);
}

static bool find_spot(Loader *loader, const char *place, cJSON *container, const char *key,
                      Spot *spot) {
    *spot = (Spot){container, NULL, key};
    if (cJSON_IsObject(container)) {
        spot->item = cJSON_GetObjectItemCaseSensitive(container, key);
        return true;
    }
    const int size = cJSON_GetArraySize(container);
    const char *axis = key[0] && !key[1] && cJSON_IsNumber(container->child) ? key : NULL;
    long index = axis ? patch_part(axis) : -1;
    if (index < 0 && (!key[0] || key[strspn(key, "0123456789")]))
        return find_by_name(loader, place, spot);
    if (index < 0)
        index = strtol(key, NULL, 10);
    if (index > size)
        return loader_fail(loader, place, "there is no [%s] in a list of %d, counted from 0", key,
                           size);
    spot->item = cJSON_GetArrayItem(container, (int)index);
    return true;
}

// Takes over `value`, which is NULL after a failed allocation.
static bool put(Loader *loader, Spot *spot, cJSON *value) {
    if (!value)
        return loader_fail_memory(loader);
    bool placed;
    if (cJSON_IsObject(spot->container)) {
        cJSON_Delete(cJSON_DetachItemViaPointer(spot->container, spot->item));
        placed = cJSON_AddItemToObject(spot->container, spot->key, value);
    } else {
        placed = spot->item ? cJSON_ReplaceItemViaPointer(spot->container, spot->item, value)
                            : cJSON_AddItemToArray(spot->container, value);
    }
    spot->item = placed ? value : NULL;
    if (!placed)
        cJSON_Delete(value);
    return placed || loader_fail_memory(loader);
}

// Makes the spot hold something that has members or items.
static bool open_spot(Loader *loader, Spot *spot) {
    if (spot->item && json_is_container(spot->item))
        return true;
    cJSON *patch = cJSON_CreateObject();
    if (patch) {
        patch->valueint = ORIGIN_PATCH;
        if (spot->item && !json_is_none(spot->item) &&
            !put(loader, &(Spot){patch, NULL, base_key}, cJSON_Duplicate(spot->item, false))) {
            cJSON_Delete(patch);
            return false;
        }
    }
    return put(loader, spot, patch);
}

int patch_part(const char *key) {
    static const char letters[] = "0123xyzwrgba";
    const char *letter = key[0] && !key[1] ? strchr(letters, key[0]) : NULL;
    return letter ? (int)(letter - letters) % MAX_PARTS : -1;
}

static bool merge(Loader *loader, const Node *patch, cJSON *target) {
    NODE_FOR_EACH (change, patch) {
        Spot spot;
        if (!find_spot(loader, node_place(loader, &change).text, target, change.json->string,
                       &spot))
            return false;
        const bool goes_deeper = spot.item && json_is_container(spot.item) &&
                                 is_patch(change.json) && !patch_base(change.json);
        if (goes_deeper ? !merge(loader, &change, spot.item)
                        : !put(loader, &spot, cJSON_Duplicate(change.json, true)))
            return false;
    }
    return true;
}

const cJSON *patch_apply(Loader *loader, const Node *patch, const cJSON *original) {
    cJSON *copy = json_adopt(loader, cJSON_Duplicate(original, true));
    if (!copy || !merge(loader, patch, copy))
        return NULL;
    // It stands where the patch stands.
    copy->valueint = ORIGIN_SET;
    if (!(copy->type & cJSON_StringIsConst))
        cJSON_free(copy->string);
    copy->type |= cJSON_StringIsConst;
    copy->string = patch->json->string;
    return copy;
}

typedef struct {
    int count;
    const char *steps[LIMIT_NESTING];
} Path;

// Splits `text` in place. A step is a key after a dot, or anything in brackets, quoted or not.
static bool split_path(Loader *loader, const char *place, char *text, Path *path) {
    path->count = 0;
    char opener = *text == '[' ? *text++ : '.';
    while (opener) {
        if (path->count == LIMIT_NESTING)
            return loader_fail(loader, place, "deeper than the limit of %d", LIMIT_NESTING);
        char *end = text + strcspn(text, opener == '[' ? "]" : ".[]");
        char *next = end + (opener == '[' && *end == ']');
        if (end == text || (opener == '[' && next == end) || !strchr(".[", *next))
            return loader_fail(loader, place, "expected a path such as objects[2].effect.speed");
        if (opener == '[' && end - text >= 2 && *text == '"' && end[-1] == '"') {
            text++;
            end--;
        }
        opener = *next;
        *end = 0;
        path->steps[path->count++] = text;
        text = next + 1;
    }
    return true;
}

// Text that sets out as a list or an object is held to JSON, so that a slip in it is explained.
static cJSON *parse_value(Loader *loader, const char *place, const char *text) {
    char *end;
    const double number = strtod(text, &end);
    const bool is_number = end != text && !*end && !text[strspn(text, "+-.0123456789eE")];
    if (is_number && fabs(number) > LIMIT_NUMBER) {
        loader_fail(loader, place, "%.40s is beyond the limit of ±%d", text, LIMIT_NUMBER);
        return NULL;
    }
    const char first = text[strspn(text, " ")];
    if ((first && strchr("[{\"", first)) || strcmp(text, "true") == 0 ||
        strcmp(text, "false") == 0 || strcmp(text, "null") == 0) {
        loader->origins.items[ORIGIN_SET] = place;
        cJSON *json = json_parse_copy(loader, text, ORIGIN_SET);
        loader->origins.items[ORIGIN_SET] = loader->origins.items[ORIGIN_PATCH];
        return json;
    }
    cJSON *json =
        json_adopt(loader, is_number ? cJSON_CreateNumber(number) : cJSON_CreateString(text));
    if (json)
        json->valueint = ORIGIN_SET;
    return json;
}

// Of keys that exclude each other, setting one removes the other.
static void remove_rivals(const Spot *spot, int depth) {
    static const struct {
        const char *key, *rival;
        bool in_texture;
    } rivals[] = {{"frames", "duration", false},
                  {"duration", "frames", false},
                  {"file", "pattern", true},
                  {"file", "seed", true},
                  {"pattern", "file", true}};
    for (size_t i = 0; i < COUNT_OF(rivals); i++)
        if (strcmp(spot->key, rivals[i].key) == 0 && cJSON_IsObject(spot->container) &&
            (rivals[i].in_texture ? depth > 2 : depth == 1))
            cJSON_DeleteItemFromObjectCaseSensitive(spot->container, rivals[i].rival);
}

// A list or a table of names that the scene leaves out is spelt out, since a patch cannot be one.
static bool spell_out_default(Loader *loader, Spot *spot) {
    PARAM_FOR_EACH (row, &scene_keys) {
        if (row->kind == PARAM_JSON && strcmp(row->name, spot->key) == 0) {
            const cJSON *fallback = json_parse_copy(loader, row->fallback, ORIGIN_SET);
            return fallback && put(loader, spot, cJSON_Duplicate(fallback, true));
        }
    }
    return true;
}

static bool apply_override(Loader *loader, cJSON *scene, const char *override) {
    const int length = (int)strcspn(override, "=");
    const char *place = loader_format(loader, &loader->scratch, "--set %.*s", length, override);
    char *path_text = loader_format(loader, &loader->scratch, "%.*s", length, override);
    if (!place || !path_text)
        return false;
    if (!override[length])
        return loader_fail(loader, place, "expected PATH=VALUE, such as camera.fov=40");
    Path path;
    if (!split_path(loader, place, path_text, &path))
        return false;
    const cJSON *value = parse_value(loader, place, override + length + 1);
    if (!value)
        return false;
    Spot spot = {.item = scene, .key = ""};
    for (int i = 0; i < path.count; i++) {
        if (i == 1 && (!spot.item || json_is_none(spot.item)) && !spell_out_default(loader, &spot))
            return false;
        if (!open_spot(loader, &spot) || !find_spot(loader, place, spot.item, path.steps[i], &spot))
            return false;
    }
    if (!put(loader, &spot, cJSON_Duplicate(value, true)))
        return false;
    if (spot.container)
        remove_rivals(&spot, path.count);
    return true;
}

bool overrides_apply(Loader *loader, cJSON *scene) {
    for (int i = 0; i < loader->source->override_count && !loader->stopped; i++)
        apply_override(loader, scene, loader->source->overrides[i]);
    return !loader->stopped;
}
