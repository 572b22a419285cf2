// While camera and geometry stand still, each frame sends the same batches of fragments to the same
// shaders. A band's batches are therefore recorded once, and later frames play them back in place
// of set-up and coverage.
#pragma once

#include <string.h>

#include "core/base/memory.h"

// A band that needs more is drawn the long way, which bounds a renderer's memory.
enum { RECORD_MAX_BYTES = 2 << 20 };

typedef enum {
    RECORD_EMPTY, // nothing has stood still yet
    RECORD_WRITING,
    RECORD_READY,
    RECORD_GIVEN_UP,
} RecordState;

// All zeros is an empty one.
typedef struct {
    RecordState state;
    Bytes bytes; // the band's triangles, then for each tile and round its backdrop and batches
    size_t triangle_bytes;
    size_t read; // where playing has got to
} Record;

// Does nothing unless the record is being written. Gives up if memory is short.
void record_write(Record *record, const void *bytes, size_t size);
void record_give_up(Record *record);

static inline void record_read(Record *record, void *bytes, size_t size) {
    memcpy(bytes, record->bytes.items + record->read, size);
    record->read += size;
}
