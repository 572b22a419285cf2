// The part of abi.h that does not depend on the instruction set.
#pragma once

enum { MAX_INTERLEAVE = 8 }; // vectors in a group

// After the frame's words and after the state's arrays, so that they can be read in whole vectors.
enum { SHADER_PADDING_WORDS = 16 };

// A texture look-up's kind: the texture's number, and these.
enum {
    LOOKUP_TEXTURE = 0xff,
    LOOKUP_CUBE = 1 << 8,
    LOOKUP_QUAD = 1 << 9,       // differences within the quad choose the level
    LOOKUP_GRADIENTS = 1 << 10, // `step_x` and `step_y` do
    LOOKUP_LEVEL = 1 << 11,     // `level` is added to that choice, or to 0
    LOOKUP_OFFSET = 1 << 12,
    LOOKUP_FETCH = 1 << 13,    // one texel, by its indices
    LOOKUP_GATHER = 1 << 14,   // one channel of four texels
    LOOKUP_CHANNEL_SHIFT = 16, // that channel's number is above this many bits
};
