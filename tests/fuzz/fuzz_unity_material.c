// Any bytes as a Unity .mat file.
#include <stdlib.h>

#include "core/unity/project/material.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Arena arena = {0};
    Error error;
    UnityMaterial material = {0};
    char *text = calloc(size + 1, 1);
    if (text &&
        unity_material_parse(&material, memcpy(text, data, size), size, "fuzz.mat", &arena, &error))
        unity_material_value(&material, "_Color", MAT_VECTOR);
    unity_material_free(&material);
    arena_free(&arena);
    free(text);
    return 0;
}
