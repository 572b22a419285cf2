// Any bytes as Shadertoy's JSON, in a folder that does not exist.
#include <stdlib.h>

#include "core/json/json.h"
#include "core/shader/shadertoy.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Error error;
    char *text = arena_new(&arena, size + 1, 1, &error);
    if (!text)
        abort();
    cJSON *json = json_parse(memcpy(text, data, size), size, "toy", &(JsonRules){0}, &error);
    const cJSON *shader = shadertoy_find(json);
    Shadertoy toy = {0};
    if (shader && shadertoy_read(&toy, shader, "/nonexistent/toy.json", &arena, &error) &&
        !(toy.image.code.text && toy.image.channels))
        abort();
    shadertoy_free(&toy);
    cJSON_Delete(json);
    arena_free(&arena);
    return 0;
}
