// How some pixels differ. Samples are on the 16-bit scale, where an 8-bit level is 257.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LEVEL = 257, SAMPLE_MAX = 65535, ALPHA = 3 };

typedef struct {
    size_t compared, differing; // pixels
    uint64_t squared_error;     // summed over all four channels
    int color_max, alpha_max;   // the largest differences
    bool translucent;           // some pixel of either picture is not opaque
} DiffStats;
