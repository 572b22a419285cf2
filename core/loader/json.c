// Parses documents with cJSON, refuses repeated keys, and words the errors about a value.
#include "core/loader/json.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "core/base/limits.h"
#include "core/loader/json_syntax.h"
#include "core/loader/overrides.h"
#include "core/os/file.h"
#include "core/params/spelling.h"

typedef LIST(const cJSON *) Members;

static void mark_origin(cJSON *json, int origin) {
    json->valueint = origin;
    for (cJSON *child = json->child; child; child = child->next)
        mark_origin(child, origin);
}

static int compare_keys(const void *a, const void *b) {
    return strcmp((*(const cJSON *const *)a)->string, (*(const cJSON *const *)b)->string);
}

static void refuse_repeated_keys(Loader *loader, const Node *node, Members *members) {
    if (cJSON_IsObject(node->json) && node->json->child && node->json->child->next) {
        members->count = 0;
        NODE_FOR_EACH (member, node)
            if (!loader_append(loader, members, member.json))
                return;
        qsort(members->items, members->count, sizeof(const cJSON *), compare_keys);
        for (size_t i = 1; i < members->count; i++)
            if (compare_keys(&members->items[i - 1], &members->items[i]) == 0)
                node_fail(loader, &((Node){members->items[i], node, 0}),
                          "this key is repeated; give it once");
    }
    NODE_FOR_EACH (child, node)
        if (child.json->child && !loader->stopped)
            refuse_repeated_keys(loader, &child, members);
}

cJSON *json_adopt(Loader *loader, cJSON *json) {
    if (loader_checked(loader, json) && loader_append(loader, &loader->documents, json))
        return json;
    cJSON_Delete(json);
    return NULL;
}

// `text` is changed, and has a NUL after `size`.
static cJSON *parse(Loader *loader, char *text, size_t size, int origin) {
    if (!json_check_syntax(text, size, loader->origins.items[origin], &loader->error)) {
        loader_raise(loader, NULL);
        return NULL;
    }
    cJSON *json = json_adopt(loader, cJSON_ParseWithLengthOpts(text, size + 1, NULL, true));
    if (!json)
        return NULL;
    mark_origin(json, origin);
    Members members = {0};
    refuse_repeated_keys(loader, &(Node){.json = json}, &members);
    free(members.items);
    return loader->stopped ? NULL : json;
}

cJSON *json_parse_copy(Loader *loader, const char *text, int origin) {
    char *copy = loader_format(loader, &loader->scratch, "%s", text);
    return copy ? parse(loader, copy, strlen(copy), origin) : NULL;
}

static bool read_text(Loader *loader, const char *path, const char *name, Bytes *text) {
    if (!path && loader->source->text) {
        text->count = strlen(loader->source->text);
        if (!list_reserve(text, text->count + 1, &loader->error))
            return false;
        memcpy(text->items, loader->source->text, text->count + 1);
        return true;
    }
    if (strcmp(loader->source->path, "-") == 0 && !path)
        return file_read_descriptor(STDIN_FILENO, name, LIMIT_JSON_BYTES, text, &loader->error);
    return file_read(name, LIMIT_JSON_BYTES, text, &loader->error) &&
           loader_add_input(loader, name);
}

cJSON *json_read_file(Loader *loader, const char *path, const Node *named_at) {
    const int origin = path ? (int)loader->origins.count : ORIGIN_SCENE;
    if (path && !loader_append(loader, &loader->origins, path))
        return NULL;
    Bytes text = {0};
    cJSON *json = NULL;
    if (read_text(loader, path, loader->origins.items[origin], &text))
        json = parse(loader, (char *)text.items, text.count, origin);
    else
        loader_raise(loader, named_at ? node_place(loader, named_at).text : NULL);
    free(text.items);
    return json;
}

bool json_is_container(const cJSON *json) {
    return cJSON_IsObject(json) || cJSON_IsArray(json);
}

bool json_is_none(const cJSON *json) {
    return cJSON_IsNull(json) ||
           (cJSON_IsString(json) && strcasecmp(json->valuestring, "none") == 0);
}

bool json_is_remark(const cJSON *member) {
    return strcmp(member->string, "comment") == 0 || strcmp(member->string, "$schema") == 0;
}

Node node_member(const Node *object, const char *key) {
    return (Node){cJSON_GetObjectItemCaseSensitive(object->json, key), object, 0};
}

bool node_has(const Node *object, const char *key) {
    const cJSON *member = node_member(object, key).json;
    return member && !cJSON_IsNull(member);
}

// Whether anything was added.
static bool add_steps(Phrase *place, const Node *node) {
    if (!node->parent)
        return false;
    const bool follows = add_steps(place, node->parent);
    if (node->json == patch_base(node->parent->json))
        return follows;
    if (cJSON_IsArray(node->parent->json))
        phrase_add(place, "%s[%d]", follows ? "" : ": ", node->index);
    else
        phrase_add(place, "%s%.80s", follows ? "." : ": ", node->json->string);
    return true;
}

Phrase node_place(const Loader *loader, const Node *node) {
    enum { LONGEST_NAME = 300 };
    const char *name = loader->origins.items[node->json->valueint];
    const size_t length = strlen(name);
    Phrase place = {""};
    if (length > LONGEST_NAME)
        phrase_add(&place, "...%s", name + length - LONGEST_NAME);
    else
        phrase_add(&place, "%s", name);
    add_steps(&place, node);
    return place;
}

const char *node_keep_place(Loader *loader, const Node *node) {
    return loader_format(loader, &loader->scratch, "%s", node_place(loader, node).text);
}

static Phrase describe_value(const cJSON *json) {
    enum { LONGEST_QUOTE = 80 };
    Phrase found = {""};
    if (!is_patch(json) && cJSON_PrintPreallocated((cJSON *)json, found.text, LONGEST_QUOTE, false))
        return found;
    found.text[0] = 0;
    if (cJSON_IsArray(json))
        phrase_add(&found, "a list of %d", cJSON_GetArraySize(json));
    else
        phrase_add(&found, cJSON_IsString(json) ? "a long string"
                           : is_patch(json)     ? "a path that goes on"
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
                     describe_value(node->json).text, hint.text);
}

const char *node_path(Loader *loader, const Node *node) {
    const char *written = cJSON_GetStringValue(node->json);
    if (!written || !written[0] || strpbrk(written, "\b\f\n\r\t")) {
        node_reject(loader, node, "a file's path, with / between its folders", NULL);
        return NULL;
    }
    char *path = loader_checked(loader, path_beside(&loader->scratch,
                                                    loader->origins.items[node->json->valueint],
                                                    written, &loader->error));
    // A scene that was written on Windows has backslashes.
    for (char *at = path ? path + strlen(path) - strlen(written) : NULL; at && *at; at++)
        if (*at == '\\')
            *at = '/';
    return path;
}
