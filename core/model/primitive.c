#include "core/model/primitive.h"

#include <stdlib.h>

#include "core/math/random.h"

typedef struct {
    const uint8_t *bytes;
    size_t size; // of one vertex's entry
} VertexArray;

typedef LIST(VertexArray) VertexArrays;

static bool list_arrays(const Primitive *primitive, VertexArrays *arrays, Error *error) {
#define ADD(array)                                                                                 \
    (!(array) ||                                                                                   \
     list_append(arrays, ((VertexArray){(const uint8_t *)(array), sizeof *(array)}), error))
    bool ok = ADD(primitive->positions) && ADD(primitive->normals) && ADD(primitive->colors) &&
              ADD(primitive->tangents);
    for (int set = 0; ok && set < MAX_UV_SETS; set++)
        ok = ADD(primitive->uvs[set]);
    for (int set = 0; ok && set < MAX_JOINT_SETS; set++)
        ok = ADD(primitive->joints[set]) && ADD(primitive->weights[set]);
    for (int i = 0; ok && i < primitive->target_count; i++) {
        const MorphTarget *target = &primitive->targets[i];
        ok = ADD(target->positions) && ADD(target->normals) && ADD(target->tangents);
    }
    return ok;
}

static uint64_t hash_vertex(const VertexArrays *arrays, size_t vertex) {
    uint64_t hash = 0;
    for (const VertexArray *array = arrays->items; array < arrays->items + arrays->count; array++)
        for (size_t at = 0; at < array->size; at += sizeof(uint32_t)) {
            uint32_t word;
            memcpy(&word, array->bytes + vertex * array->size + at, sizeof word);
            hash = random_hash(hash + word);
        }
    return hash;
}

static bool same_vertex(const VertexArrays *arrays, size_t a, size_t b) {
    for (const VertexArray *array = arrays->items; array < arrays->items + arrays->count; array++)
        if (memcmp(array->bytes + a * array->size, array->bytes + b * array->size, array->size) !=
            0)
            return false;
    return true;
}

bool primitive_weld(Primitive *primitive, Arena *arena, Error *error) {
    const size_t corner_count = 3 * (size_t)primitive->triangle_count;
    const size_t slot_count = 2 * (size_t)primitive->vertex_count;
    VertexArrays arrays = {0};
    int32_t *indices = arena_new(arena, corner_count, sizeof *indices, error);
    int32_t *slots =
        memory_new(slot_count, sizeof *slots, error); // 1 + a vertex, by open addressing
    const bool ok = indices && slots && list_arrays(primitive, &arrays, error);
    for (size_t i = 0; ok && i < corner_count; i++) {
        const int32_t vertex = primitive->indices[i];
        size_t slot = hash_vertex(&arrays, vertex) % slot_count;
        while (slots[slot] && !same_vertex(&arrays, slots[slot] - 1, vertex))
            slot = (slot + 1) % slot_count;
        slots[slot] = slots[slot] ? slots[slot] : vertex + 1;
        indices[i] = slots[slot] - 1;
    }
    if (ok)
        primitive->indices = indices;
    free(slots);
    free(arrays.items);
    return ok;
}
