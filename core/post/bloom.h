// Bloom: the light above a threshold, spread by three Gaussians whose widths follow the picture's
// height. Each is blurred on a grid just fine enough for it, so the cost does not grow with them.
#pragma once

#include "core/post/framebuffer.h"
#include "core/simd/isa.h"

typedef struct {
    double threshold; // light above this level spreads
    double intensity;
    double radius; // as a fraction of the picture's height
} Bloom;

// Bloom's light, in cells of 2^shift pixels.
typedef struct {
    const Framebuffer *cells;
    int shift;
} Glow;

enum { BLOOM_GAUSSIANS = 3, BLOOM_LEVELS = 20 };

// In pixels, from the narrowest.
static inline double bloom_deviation(Bloom bloom, int height, int gaussian) {
    return bloom.radius * height / (const int[BLOOM_GAUSSIANS]){9, 3, 1}[gaussian];
}

// The coarsest level on which a deviation is still 1.5 cells.
static inline int bloom_level(double deviation) {
    int level = 0;
    while (level + 1 < BLOOM_LEVELS && deviation >= 3 << level)
        level++;
    return level;
}

// Level i has cells of 2^i pixels. All zeros is an empty one; levels are made as they are needed.
typedef struct {
    Framebuffer light[BLOOM_LEVELS], across[BLOOM_LEVELS], glow[BLOOM_LEVELS];
} BloomMemory;

typedef bool BloomCompute(BloomMemory *memory, const Framebuffer *framebuffer, Bloom bloom,
                          Glow *glow, Error *error);
ISA_DECLARE(BloomCompute, bloom_compute);

static inline void bloom_memory_free(BloomMemory *memory) {
    for (int level = 0; level < BLOOM_LEVELS; level++) {
        framebuffer_free(&memory->light[level]);
        framebuffer_free(&memory->across[level]);
        framebuffer_free(&memory->glow[level]);
    }
}
