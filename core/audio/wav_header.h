// What the start of a WAV file says about its samples.
#pragma once

#include "core/base/memory.h"

typedef struct {
    int rate, channels;
    int sample_size; // bytes
    bool is_padded;  // integers that have fewer valid bits than their size holds
    size_t size;     // of all that precedes the samples
} WavHeader;

// False unless the bytes begin with the whole header of a WAV file.
bool wav_header_parse(const uint8_t *bytes, size_t size, WavHeader *header);
