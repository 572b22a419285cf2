// Follows the PATH of each --set through the scene's JSON, and puts its VALUE there.
#include "core/loader/overrides.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/limits.h"
#include "core/loader/edit.h"

// Gives the children of `copy` the origins of the original's. `inherited` may be NULL.
static bool copy_origins(Loader *loader, const cJSON *original, const cJSON *copy,
                         const Origin *inherited) {
    for (const cJSON *from = original->child, *to = copy->child; from;
         from = from->next, to = to->next) {
        const Origin *own = origin_recorded(loader, from), *origin = own ? own : inherited;
        if ((origin && !origin_record(loader, to, origin)) || !copy_origins(loader, from, to, NULL))
            return false;
    }
    return true;
}

static cJSON *duplicate(Loader *loader, const cJSON *json, const Origin *origin,
                        const Origin *of_children) {
    cJSON *copy = document_adopt(loader, cJSON_Duplicate(json, true), origin);
    return copy && copy_origins(loader, json, copy, of_children) ? copy : NULL;
}

static bool merge(Loader *loader, const Node *patch, cJSON *container) {
    NODE_FOR_EACH (change, patch) {
        Target target;
        if (!target_open(loader, node_place(loader, &change).text, container, change.json->string,
                         &target))
            return false;
        const bool goes_deeper = json_is_container(target.child) && is_patch(loader, change.json) &&
                                 !patch_base(loader, change.json);
        const bool merged =
            goes_deeper
                ? merge(loader, &change, target.child)
                : target_put(loader, &target,
                             duplicate(loader, change.json, node_origin(loader, &change), NULL));
        if (!target_close(loader, &target) || !merged)
            return false;
    }
    return true;
}

const cJSON *patch_apply(Loader *loader, const Node *patch, const cJSON *original,
                         const Origin *origin) {
    cJSON *copy = duplicate(loader, original, &origin_set, origin);
    if (!copy || !merge(loader, patch, copy))
        return NULL;
    // Messages name it by the patch's key.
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
        if (end == text || (opener == '[' && next == end) || !strchr(".[", *next)) {
            loader_fail(loader, place, "expected a path such as objects[2].effect.speed");
            return false;
        }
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

// Text that begins like a list, an object or a string must be JSON, so that a mistake in it is
// reported. Other text is a number, or else a string as it stands.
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
        strcmp(text, "false") == 0 || strcmp(text, "null") == 0)
        return document_parse(loader, text, place, &origin_set);
    return document_adopt(loader, is_number ? cJSON_CreateNumber(number) : cJSON_CreateString(text),
                          &origin_set);
}

typedef struct {
    const char *place; // "--set PATH"
    Path path;
    const char *value;
} Override;

// Of two keys that exclude each other, setting one removes the other. `depth` is that of the key.
static bool remove_excluded(Loader *loader, const Override *override, int depth, cJSON *container) {
    static const KeyPair of_scene[] = {{"frames", "duration"}, {0}};
    static const KeyPair of_texture[] = {{"file", "pattern"}, {"file", "seed"}, {0}};
    const char *key = override->path.steps[depth];
    const bool in_camera = depth == 1 && strcmp(override->path.steps[0], "camera") == 0;
    const bool is_last = depth + 1 == override->path.count;
    if (!cJSON_IsObject(container) || !(in_camera || (is_last && depth != 1)) ||
        (in_camera && is_last && strcmp(override->value, "null") == 0))
        return true;
    for (const KeyPair *pair = in_camera    ? camera_exclusions
                               : depth == 0 ? of_scene
                                            : of_texture;
         pair->key; pair++) {
        // A seed adjusts a pattern, and does not replace a file.
        const char *excluded = strcmp(key, pair->key) == 0 ? pair->other
                               : strcmp(key, pair->other) == 0 && strcmp(key, "seed") != 0
                                   ? pair->key
                                   : NULL;
        Target target;
        if (excluded && !(target_open(loader, override->place, container, excluded, &target) &&
                          target_remove(loader, &target) && target_close(loader, &target)))
            return false;
    }
    return true;
}

// A list or a table of names that the scene leaves out is spelt out, since a patch cannot be one.
static bool spell_out_default(Loader *loader, Target *target) {
    if (target->child && !json_is_none(target->child))
        return true;
    PARAM_FOR_EACH (row, &scene_keys)
        if (row->kind == PARAM_JSON && row->default_json && strcmp(row->name, target->key) == 0)
            return target_put(loader, target,
                              document_parse(loader, row->default_json, row->name, &origin_set));
    return true;
}

// Makes the target hold something that has members or items.
static bool make_container(Loader *loader, Target *target, const Origin *origin) {
    const cJSON *old = target->child;
    if (json_is_container(old))
        return true;
    if (!target_put(loader, target, document_adopt(loader, cJSON_CreateObject(), &origin_patch)))
        return false;
    Target base = {.container = target->child, .key = PATCH_BASE_KEY};
    return !old || json_is_none(old) ||
           target_put(loader, &base, duplicate(loader, old, origin, NULL));
}

// Takes the path's step number `depth` in `container`, whose origin is `origin`.
static bool follow(Loader *loader, const Override *override, int depth, cJSON *container,
                   const Origin *origin) {
    Target target;
    if (!target_open(loader, override->place, container, override->path.steps[depth], &target))
        return false;
    if (origin_recorded(loader, target.child))
        origin = origin_recorded(loader, target.child);
    const bool is_last = depth + 1 == override->path.count;
    const bool ok =
        is_last ? target_put(loader, &target, parse_value(loader, override->place, override->value))
                : (depth > 0 || spell_out_default(loader, &target)) &&
                      make_container(loader, &target, origin) &&
                      follow(loader, override, depth + 1, target.child, origin);
    return target_close(loader, &target) && ok &&
           remove_excluded(loader, override, depth, container);
}

static bool apply_override(Loader *loader, cJSON *scene, const char *text) {
    const int length = (int)strcspn(text, "=");
    const char *place = loader_format(loader, &loader->scratch, "--set %.*s", length, text);
    char *path_text = loader_format(loader, &loader->scratch, "%.*s", length, text);
    if (!place || !path_text)
        return false;
    if (!text[length])
        return loader_fail(loader, place, "expected PATH=VALUE, such as camera.fov=40");
    Override override = {.place = place, .value = text + length + 1};
    return split_path(loader, place, path_text, &override.path) &&
           follow(loader, &override, 0, scene, origin_recorded(loader, scene));
}

bool overrides_apply(Loader *loader, cJSON *scene) {
    for (int i = 0; i < loader->source->override_count && !loader->stopped; i++)
        apply_override(loader, scene, loader->source->overrides[i]);
    return !loader->stopped;
}
