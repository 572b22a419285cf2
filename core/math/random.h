// Seeded pseudo-random numbers, made of integer operations and so the same on every machine.
#pragma once

#include <stdint.h>

// A generator is its seed: `Random random = {seed};`.
typedef struct {
    uint64_t state;
} Random;

// SplitMix64's finaliser: a bijection in which each input bit affects every output bit.
static inline uint64_t random_hash(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
}

static inline uint64_t random_bits(Random *random) {
    random->state += 0x9e3779b97f4a7c15;
    return random_hash(random->state);
}

// One of many independent generators under a seed, such as one for each copy of an object.
static inline Random random_stream(uint64_t seed, uint64_t index) {
    return (Random){random_hash(random_bits(&(Random){seed}) + index)};
}

// From `low` up to `high`. C leaves the order of a call's arguments and of an initialiser's parts
// open, so draw each number in a statement of its own.
static inline double random_between(Random *random, double low, double high) {
    return low + (high - low) * ((double)(random_bits(random) >> 11) * 0x1p-53);
}
