// All that the rasteriser knows of a pipeline, in one word that travels with each triangle: the
// pipeline's index in its pass, and the format of its varyings.
#pragma once

#include <assert.h>
#include <stdint.h>

#include "core/math/vector.h"

typedef int32_t PipelineKey;

// Varyings are the values that are interpolated across a triangle. Only the pipeline knows what
// they mean. They are handled in groups, each of which fills one slot of a vertex.
enum { MAX_INTERPOLATED = 127, VARYING_GROUP = 4 };

typedef enum {
    KEY_FLAT = 1 << 7,       // the varyings, at most one group, are the same at all three corners
    KEY_FACING = 1 << 8,     // triangles note which side is seen
    KEY_CLIP_SPACE = 1 << 9, // vertices are given in clip space, so w does not follow from depth
} KeyFlag;

enum { KEY_INDEX_SHIFT = 10, MAX_PIPELINES = 1 << (31 - KEY_INDEX_SHIFT) };

static inline PipelineKey key_make(int index, int varyings, unsigned flags) {
    assert(index >= 0 && index < MAX_PIPELINES);
    assert(varyings <= (flags & KEY_FLAT ? VARYING_GROUP : MAX_INTERPOLATED));
    return index << KEY_INDEX_SHIFT | (int)flags | varyings;
}

static inline int key_index(PipelineKey key) {
    return key >> KEY_INDEX_SHIFT;
}

static inline int key_varyings(PipelineKey key) {
    return key & MAX_INTERPOLATED;
}

static inline int key_groups(PipelineKey key) {
    return divide_up(key_varyings(key), VARYING_GROUP);
}

// Expands CALL with the size of a group as a constant, so that its loops can be unrolled.
#define WITH_GROUP_SIZE(key, group, CALL)                                                          \
    switch (key_varyings(key) - (group)*VARYING_GROUP) {                                           \
    case 1:                                                                                        \
        CALL(1);                                                                                   \
        break;                                                                                     \
    case 2:                                                                                        \
        CALL(2);                                                                                   \
        break;                                                                                     \
    case 3:                                                                                        \
        CALL(3);                                                                                   \
        break;                                                                                     \
    default:                                                                                       \
        CALL(VARYING_GROUP);                                                                       \
    }
