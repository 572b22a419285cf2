// What passes between sonarfx and a compiled shader. The shader computes a group of vectors at a
// time, one operation for all of them before the next, so that the CPU has independent work.
#pragma once

#include "core/compiler/runtime/lookup_kind.h"
#include "core/simd/lanes_math.h"

// A texture look-up for each vector of a group. Its kind says which fields are filled in.
typedef struct {
    Floats2 at[MAX_INTERLEAVE]; // for LOOKUP_FETCH, these and `level` hold the bits of ints
    Floats z[MAX_INTERLEAVE];
    Floats level[MAX_INTERLEAVE];
    Floats3 step_x[MAX_INTERLEAVE], step_y[MAX_INTERLEAVE];
    Floats2 offset[MAX_INTERLEAVE]; // texels
    Floats results[MAX_INTERLEAVE][4];
} Lookup;

typedef struct {
    const uint32_t *words;       // what is constant for the frame
    const int *inputs, *outputs; // byte offsets; negative if absent
    void *state;                 // scratch memory, aligned as a vector
    const void *textures;
    // Bit k of `vectors` asks for the group's vector k.
    void (*look_up)(const void *textures, uint32_t kind, unsigned channels, uint32_t vectors,
                    Lookup *lookup);
} Environment;

// Each points at one item for each of the group's vectors.
typedef struct {
    char *const *from, *const *to;
    const Mask *live;
    const Mask *active; // the live lanes, and those that help with their derivatives
    Mask *discarded;    // a result, if the shader can discard
} Group;

// A library exports one as "shade", and the size of the `state` that it needs as "state_bytes". If
// its loops run too long, it fails and writes nothing.
typedef bool ShadeFunction(const Environment *environment, const Group *group);
