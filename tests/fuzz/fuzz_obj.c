// Any bytes as an OBJ file, through to finished meshes, and as a material library.
#include <stdlib.h>

#include "core/obj/mtl.h"
#include "core/obj/obj.h"
#include "tests/support/model_fuzzing.h"

static void fuzz_library(const uint8_t *data, size_t size) {
    Error error;
    Model model = {.path = "/proc/self/fd/model.obj"};
    MtlTarget target = {&model, .matches = (NameMatch[2]){0}};
    Bytes text = {0};
    if (list_append(&model.materials, material_plain("a"), &error) &&
        list_append(&model.materials, material_plain("red"), &error) &&
        list_extend(&text, data, size, &error))
        mtl_parse(&target, &text, "/proc/self/fd/model.mtl", &error);
    free(text.items);
    names_free(&target.image_names);
    model_free(&model);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_model(obj_read, data, size);
    fuzz_library(data, size);
    return 0;
}
