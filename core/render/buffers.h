// The passes that draw materials' buffers: float pictures that an effect reads, as on Shadertoy.
//
// A buffer that reads itself, or a later one, remembers. Frame n then stays a function of the scene
// and n because the buffers are stepped through every frame from the first. They go on from where
// they were, so that frames in rising order take one step each.
#pragma once

#include "core/render/snapshot.h"

// All zeros is an empty one.
typedef struct {
    LIST(struct BufferSet) sets; // one for each material that has buffers
    bool listed;
} BufferPasses;

// Sets the instances' inputs.
bool buffers_draw(BufferPasses *buffers, Snapshot *snapshot, Error *error);
void buffers_free(BufferPasses *buffers);

// Whether any of the material's buffers remembers.
bool buffers_remember(const Material *material);
