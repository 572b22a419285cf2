// What a PNG's chunks say of it, without decoding its pixels.
#pragma once

#include "core/image/png_checksums.h"

typedef struct {
    bool whole;    // every chunk is there, and matches its CRC
    bool plain;    // of a kind that we write, so that the IDAT chunks alone decide the pixels
    bool animated; // an APNG
    bool banded;   // its IDAT chunks are laid out as PngEncoder does
    ImageFormat format;
    uint32_t data_checksum; // see PngChecksums
    const char *stamp;      // empty if there is none
} PngScan;

// The bytes may be only the start of a file. `text` becomes the memory of the stamp. It fails only
// for lack of memory.
bool png_scan(const uint8_t *bytes, size_t size, Bytes *text, PngScan *scan, Error *error);
