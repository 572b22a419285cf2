#include "core/loader/document.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "core/base/limits.h"
#include "core/os/file.h"
#include "core/params/spelling.h"

static const JsonRules rules = {.max_depth = LIMIT_NESTING,
                                .max_number = LIMIT_NUMBER,
                                .counted_key = "objects",
                                .max_items = LIMIT_OBJECTS,
                                .ignored_key = "comment"};

cJSON *document_adopt(Loader *loader, cJSON *json, const Origin *origin) {
    if (loader_checked(loader, json) && loader_append(loader, &loader->documents, json))
        return !origin || origin_record(loader, json, origin) ? json : NULL;
    cJSON_Delete(json);
    return NULL;
}

void document_release(Loader *loader, const cJSON *json) {
    (void)json;
    assert(loader->documents.items[loader->documents.count - 1] == json);
    loader->documents.count--;
}

static bool refuse_repeated_key(void *context, const Node *member) {
    Loader *loader = context;
    if (!json_is_comment(member->json))
        node_fail(loader, member, "this key is repeated; give it once");
    return !loader->stopped;
}

static cJSON *parse(Loader *loader, const char *text, size_t size, const char *name,
                    const Origin *origin) {
    cJSON *json = json_parse(text, size, name, &rules, &loader->error);
    if (!json)
        loader_raise(loader, NULL);
    if (!json || !document_adopt(loader, json, origin))
        return NULL;
    if (!node_find_repeated_keys(&(Node){.json = json}, refuse_repeated_key, loader,
                                 &loader->error))
        loader_raise(loader, NULL);
    return loader->stopped ? NULL : json;
}

cJSON *document_parse(Loader *loader, const char *text, const char *name, const Origin *origin) {
    return parse(loader, text, strlen(text), name, origin);
}

static const Origin *kept_origin(Loader *loader, Origin origin) {
    Origin *kept = loader_scratch(loader, 1, sizeof *kept);
    if (kept)
        *kept = origin;
    return kept;
}

// From standard input if `path` is NULL.
static cJSON *read_file(Loader *loader, const char *path, const Origin *origin,
                        const Node *named_at) {
    Bytes text = {0};
    cJSON *json = NULL;
    if (path ? !file_read(path, LIMIT_JSON_BYTES, &text, &loader->error)
             : !file_read_descriptor(STDIN_FILENO, origin->name, LIMIT_JSON_BYTES, &text,
                                     &loader->error))
        loader_raise(loader, named_at ? node_place(loader, named_at).text : NULL);
    else if (!path || loader_add_input(loader, path))
        json = parse(loader, (const char *)text.items, text.count, origin->name, origin);
    free(text.items);
    return json;
}

cJSON *document_read_scene(Loader *loader) {
    const SceneSource *source = loader->source;
    const char *path = strcmp(source->path, "-") == 0 ? NULL : source->path;
    const Origin *origin =
        kept_origin(loader, (Origin){ORIGIN_SCENE, path ? path : "standard input"});
    if (!origin)
        return NULL;
    return source->text ? document_parse(loader, source->text, origin->name, origin)
                        : read_file(loader, path, origin, NULL);
}

cJSON *document_read_effect(Loader *loader, const char *path, const Node *named_at) {
    const Origin *origin = kept_origin(loader, (Origin){ORIGIN_EFFECT_FILE, path});
    return origin ? read_file(loader, path, origin, named_at) : NULL;
}

bool json_is_none(const cJSON *json) {
    return cJSON_IsNull(json) ||
           (cJSON_IsString(json) && strcasecmp(json->valuestring, "none") == 0);
}

bool json_is_comment(const cJSON *member) {
    return strcmp(member->string, "comment") == 0 || strcmp(member->string, "$schema") == 0;
}

// Whether anything was added.
static bool add_steps(const Loader *loader, Phrase *place, const Node *node) {
    if (!node->parent)
        return false;
    const bool follows = add_steps(loader, place, node->parent);
    if (node->json == patch_base(loader, node->parent->json))
        return follows;
    if (cJSON_IsArray(node->parent->json))
        phrase_add(place, "%s[%d]", follows ? "" : ": ", node->index);
    else
        phrase_add(place, "%s%.80s", follows ? "." : ": ", node->json->string);
    return true;
}

Phrase node_place(const Loader *loader, const Node *node) {
    enum { MAX_NAME = 300 };
    const char *name = node_origin(loader, node)->name;
    const size_t length = strlen(name);
    Phrase place = {""};
    if (length > MAX_NAME)
        phrase_add(&place, "...%s", name + length - MAX_NAME);
    else
        phrase_add(&place, "%s", name);
    add_steps(loader, &place, node);
    return place;
}

Phrase node_steps(const Loader *loader, const Node *node) {
    Phrase place = {""}, steps = {""};
    if (add_steps(loader, &place, node))
        phrase_add(&steps, "%s", place.text + strlen(": "));
    return steps;
}

const char *node_keep_place(Loader *loader, const Node *node) {
    return loader_format(loader, &loader->scratch, "%s", node_place(loader, node).text);
}

static Phrase describe_value(const Loader *loader, const cJSON *json) {
    enum { MAX_QUOTE = 80 };
    Phrase found = {""};
    if (!is_patch(loader, json) &&
        cJSON_PrintPreallocated((cJSON *)json, found.text, MAX_QUOTE, false))
        return found;
    found.text[0] = 0;
    if (cJSON_IsArray(json))
        phrase_add(&found, "a list of %d", cJSON_GetArraySize(json));
    else
        phrase_add(&found, cJSON_IsString(json)     ? "a long string"
                           : is_patch(loader, json) ? "a path that goes on"
                                                    : "an object");
    return found;
}

bool node_reject(Loader *loader, const Node *node, const char *allowed, const char *const *words) {
    Phrase hint = {""};
    if (cJSON_IsString(node->json)) {
        Spelling spelling = {.word = node->json->valuestring};
        spelling_offer_all(&spelling, words);
        const size_t digits = strspn(spelling.word, "0123456789.-");
        if (digits > 0 && !spelling.word[digits])
            phrase_add(&hint, "; a number takes no quotes");
        else if (spelling.nearest)
            phrase_add(&hint, "; did you mean \"%s\"?", spelling.nearest);
    }
    return node_fail(loader, node, "expected %s, found %s%s", allowed,
                     describe_value(loader, node->json).text, hint.text);
}

const char *node_path(Loader *loader, const Node *node) {
    const char *written = cJSON_GetStringValue(node->json);
    if (!written || !written[0] || strpbrk(written, "\b\f\n\r\t")) {
        node_reject(loader, node, "a file's path, with / between its folders", NULL);
        return NULL;
    }
    char *path =
        loader_checked(loader, path_beside(&loader->scratch, node_origin(loader, node)->name,
                                           written, &loader->error));
    // A scene that was written on Windows has backslashes.
    for (char *at = path ? path + strlen(path) - strlen(written) : NULL; at && *at; at++)
        if (*at == '\\')
            *at = '/';
    return path;
}
