// Reads as much of an EXR file as tells what it is, and whether its pixels have changed.
#pragma once

#include "core/exr/layout.h"

bool exr_has_signature(const uint8_t *bytes, size_t size);

// It borrows the file's bytes, and must not be moved while it is open.
typedef struct {
    bool has_header; // without one, nothing below is known
    bool plain;      // one part, in scan lines, that `layout` describes and the encoder could hold
    bool zipped;     // compressed as the encoder does it
    ExrLayout layout;

    // Private.
    const struct ExrLibrary *library;
    void *context;
    const uint8_t *bytes;
    size_t size;
} ExrReader;

// The bytes may be only the start of a file, or no EXR at all: it fails only for lack of memory or
// of the library. Close the reader after a failure too.
bool exr_reader_open(ExrReader *reader, const uint8_t *bytes, size_t size, Error *error);
void exr_reader_close(ExrReader *reader);

// A string attribute of the first part, or "". It lasts while the reader is open.
const char *exr_reader_text(const ExrReader *reader, const char *key);

// The two ExrChecksums of a plain file. They fail with ERROR_INPUT for one that is cut off or does
// not decode.
bool exr_reader_data_checksum(const ExrReader *reader, uint64_t *checksum, Error *error);
bool exr_reader_pixel_checksum(const ExrReader *reader, uint64_t *checksum, Error *error);
