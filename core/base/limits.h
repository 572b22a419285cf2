// The stated limits. Input beyond one is refused before any large allocation.
#pragma once

enum {
    LIMIT_SIDE = 16384, // pixels, of an output or a texture
    LIMIT_FRAMES = 10000000,
    LIMIT_OBJECTS = 1000000, // after `repeat`
    LIMIT_TRIANGLES = 100000000,
    LIMIT_CONCAVE_SIDES = 16384, // of one face of a model
    LIMIT_MESH_BYTES = 1 << 30,
    LIMIT_JSON_BYTES = 64 << 20,
    LIMIT_POST_EFFECTS = 16,
    LIMIT_SHADER_BYTES = 4 << 20, // of text, with a file counted each time that it is included
    LIMIT_SHADER_SECONDS = 8,     // for glslang, since a few lines of macros can expand without end
    LIMIT_NUMBER = 1000000000,    // in either direction
    LIMIT_PARENTS = 1000,         // above one object
    LIMIT_NESTING = 32,           // of JSON, and of `extends`
};
