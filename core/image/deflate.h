// Compresses filtered rows with ISA-L, into deflate blocks that refer to nothing before them and
// end on a whole byte.
#pragma once

#include "core/base/memory.h"
#include "core/image/adler.h"

// The most that `size` bytes can come to.
static inline size_t deflate_room(size_t size) {
    return size + size / 4 + 1024;
}

// For `typical` rows, the moderately busy 8-bit ones, a ready-made Huffman code saves a seventh of
// the time and costs a few percent in size. Other rows get a code of their own. `size` is at
// least 2.
bool deflate_blocks(uint8_t *rows, size_t size, bool typical, uint8_t *packed, size_t *packed_size,
                    Error *error);

// What goes before and after such blocks to make them a zlib stream.
typedef struct {
    uint8_t header[2]; // deflate, with a 32 KiB window
    uint8_t end[6];    // an empty last block, and the checksum
} ZlibFrame;

static inline ZlibFrame zlib_frame(Adler of_all_rows) {
    const uint32_t sum = adler_checksum(of_all_rows);
    return (ZlibFrame){{0x78, 0x01}, {0x03, 0x00, sum >> 24, sum >> 16, sum >> 8, sum}};
}
