// Any bytes as a glTF or GLB file, through to posed meshes.
#include "core/gltf/gltf.h"
#include "tests/support/model_fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_model(gltf_read, data, size);
    return 0;
}
