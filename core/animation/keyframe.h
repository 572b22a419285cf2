// Keys, and the curves between them.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// A number, a vector or a colour. Spare components are 0.
enum { MAX_COMPONENTS = 4 };

typedef struct {
    double at[MAX_COMPONENTS];
} Components;

// The interpolation from one key to the next. Fingerprints hold these numbers.
typedef enum { EASE_LINEAR, EASE_SMOOTH, EASE_STEP, EASE_SPLINE, EASE_IN, EASE_OUT } Ease;

typedef struct {
    double time;
    Components value;
    Ease ease; // toward the next key

    // Filled in by track_prepare.
    Components velocity; // a second, of a spline that arrives at this key or leaves it
    Components area;     // the integral from the first key to this one
} Keyframe;

// The least time from one key to the next, in seconds.
#define MIN_KEY_GAP 1e-8

// The keys' times rise. If they repeat, the last key is also the first.
void keys_set_velocities(Keyframe *keys, size_t count, bool repeat);

// One component at the fraction `u` of the time between two neighbouring keys. They may be the same
// key if `u` is 0.
double segment_value(const Keyframe *from, const Keyframe *to, int component, double u);

// The integral over time, from the first key up to `u`, of that value less the first key's.
double segment_area(const Keyframe *from, const Keyframe *to, int component, double u);
