// Captures: the pictures of what has been drawn so far, which a pipeline may read.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Pipelines with equal captures read one picture, of all that is drawn before the first of them.
typedef struct {
    uint64_t name;
    bool is_per_object; // it is shared only within an object, whose effect has USES_OBJECT
} Capture;

enum { MAX_CAPTURES = 32 }; // in a pass, since each is a picture of its size

typedef struct {
    int count;
    struct {
        uint64_t name;
        int object; // or -1
    } items[MAX_CAPTURES];
} CaptureSet;

// Returns the index of an object's capture, which is added if it is new, or -1 if the set is full.
static inline int capture_set_add(CaptureSet *set, Capture capture, int object) {
    const int owner = capture.is_per_object ? object : -1;
    for (int i = 0; i < set->count; i++)
        if (set->items[i].name == capture.name && set->items[i].object == owner)
            return i;
    if (set->count == MAX_CAPTURES)
        return -1;
    set->items[set->count].name = capture.name;
    set->items[set->count].object = owner;
    return set->count++;
}
