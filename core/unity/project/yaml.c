#include "core/unity/project/yaml.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "core/base/limits.h"
#include "core/math/vector.h"

typedef struct {
    const char *name;
    int first_line;
    Error *error;
    cJSON *root, *open[LIMIT_NESTING];
    int depth;
    cJSON *key; // of the member whose value comes next, or NULL
} TreeBuilder;

static bool fail_at(const TreeBuilder *builder, yaml_mark_t mark, const char *problem) {
    return fail_input(builder->error, "%s:%zu: %s", builder->name, builder->first_line + mark.line,
                      problem);
}

// Takes `node`, even if it fails.
static bool attach(TreeBuilder *builder, cJSON *node, yaml_mark_t mark) {
    if (!node)
        return fail_memory(builder->error);
    if (builder->depth == 0) {
        builder->root = node;
        return true;
    }
    cJSON *parent = builder->open[builder->depth - 1], *key = builder->key;
    if (cJSON_IsObject(parent) && !key) {
        builder->key = node;
        return cJSON_IsString(node) || fail_at(builder, mark, "a key must be plain text");
    }
    const bool added = key ? cJSON_AddItemToObject(parent, key->valuestring, node)
                           : cJSON_AddItemToArray(parent, node);
    cJSON_Delete(key);
    builder->key = NULL;
    if (!added)
        cJSON_Delete(node);
    return added || fail_memory(builder->error);
}

static bool open_collection(TreeBuilder *builder, const yaml_event_t *event) {
    if (builder->depth == LIMIT_NESTING)
        return fail_at(builder, event->start_mark, "it is nested too deeply");
    cJSON *node =
        event->type == YAML_MAPPING_START_EVENT ? cJSON_CreateObject() : cJSON_CreateArray();
    if (!attach(builder, node, event->start_mark))
        return false;
    builder->open[builder->depth++] = node;
    return true;
}

static bool take_event(TreeBuilder *builder, const yaml_event_t *event) {
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return attach(builder, cJSON_CreateString((const char *)event->data.scalar.value),
                      event->start_mark);
    case YAML_MAPPING_START_EVENT:
    case YAML_SEQUENCE_START_EVENT:
        return open_collection(builder, event);
    case YAML_MAPPING_END_EVENT:
    case YAML_SEQUENCE_END_EVENT:
        builder->depth--;
        return true;
    case YAML_ALIAS_EVENT:
        return fail_at(builder, event->start_mark, "Unity's files have no aliases");
    case YAML_STREAM_END_EVENT:
        return fail_at(builder, event->start_mark, "the document is empty");
    default:
        return true;
    }
}

cJSON *yaml_parse(const char *text, size_t size, const char *name, int first_line, Error *error) {
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) {
        (void)fail_memory(error);
        return NULL;
    }
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, size);
    TreeBuilder builder = {.name = name, .first_line = first_line, .error = error};
    bool ok = true;
    while (ok && (!builder.root || builder.depth > 0)) {
        yaml_event_t event;
        ok = yaml_parser_parse(&parser, &event) ? take_event(&builder, &event)
             : parser.problem ? fail_at(&builder, parser.problem_mark, parser.problem)
                              : fail_memory(error);
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    cJSON_Delete(builder.key);
    if (!ok)
        cJSON_Delete(builder.root);
    return ok ? builder.root : NULL;
}

const cJSON *yaml_find(const cJSON *tree, const char *path) {
    const size_t length = strcspn(path, ".");
    for (const cJSON *member = cJSON_IsObject(tree) ? tree->child : NULL; member;
         member = member->next)
        if (strncmp(member->string, path, length) == 0 && !member->string[length])
            return path[length] ? yaml_find(member, path + length + 1) : member;
    return NULL;
}

const char *yaml_text(const cJSON *tree, const char *path) {
    const char *text = cJSON_GetStringValue(yaml_find(tree, path));
    return text ? text : "";
}

bool yaml_to_number(const cJSON *scalar, double *number) {
    const char *text = cJSON_GetStringValue(scalar);
    char *end = NULL;
    const double value = text ? strtod(text, &end) : NAN;
    if (isnan(value) || end == text || *end)
        return false;
    *number = scalar_clamp(value, -LIMIT_NUMBER, LIMIT_NUMBER);
    return true;
}

double yaml_number(const cJSON *tree, const char *path, double otherwise) {
    yaml_to_number(yaml_find(tree, path), &otherwise);
    return otherwise;
}
