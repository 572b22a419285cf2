// Gives a pass's stages their uniforms and textures.
#pragma once

#include "core/unity/draw/supply.h"

// Adds what all the variants of a pass need, and returns the kinds of wire that their fragment
// stages read.
unsigned pass_describe_uses(const UnityPass *pass, const void *settings, Pipeline *pipeline);

// Where the wires lie, in a struct of `stride` bytes. The others are as in ProgramLayout.
typedef struct {
    int places[WIRE_KINDS];
    size_t stride, vector_size;
    int live, kept;
} WirePlaces;

// Fails into the context's error.
bool stage_bind(const Stage *stage, const StageWires *wires, const WirePlaces *places,
                const Supply *supply, PreparedStage *prepared);

// The one for the supply's light.
const Variant *supplied_variant(const Supply *supply);
