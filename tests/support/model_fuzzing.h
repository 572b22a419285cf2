// What the fuzzers of model files share.
#pragma once

#include "core/model/model.h"

// Has `read` take the bytes for a model's file, which has no others beside it. Then builds, poses
// and deforms what it made, and aborts if any mesh breaks its contract.
void fuzz_model(bool (*read)(Model *model, Error *error), const uint8_t *data, size_t size);
