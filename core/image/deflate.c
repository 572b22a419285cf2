#include "core/image/deflate.h"

#include <assert.h>
#include <isa-l/igzip_lib.h>
#include <string.h>

typedef struct {
    struct isal_zstream stream;
    bool has_code;
    struct isal_hufftables typical_code;
    uint8_t matches[ISAL_DEF_LVL1_EXTRA_LARGE];
} Deflater;

static _Thread_local Scratch deflater_memory;

// How often each symbol comes in filtered renders: a difference, or a match's length, about as
// often as its inverse; the near matches and those in the row above more often than the others.
static void make_typical_code(struct isal_hufftables *code) {
    enum { LENGTH_4 = 258, LONGEST_LENGTHS = 284, NEAR_DISTANCES = 14, ONE_ROW = 24 };
    struct isal_huff_histogram counts = {0};
    for (int byte = 0; byte < 256; byte++)
        counts.lit_len_histogram[byte] = 9000 / (1 + (byte < 128 ? byte : 256 - byte));
    for (int symbol = LENGTH_4; symbol < ISAL_DEF_LIT_LEN_SYMBOLS; symbol++)
        counts.lit_len_histogram[symbol] =
            symbol < LONGEST_LENGTHS ? 40000 / (symbol - LENGTH_4 + 1) : 3000;
    for (int symbol = 0; symbol < ISAL_DEF_DIST_SYMBOLS; symbol++)
        counts.dist_histogram[symbol] = symbol < NEAR_DISTANCES || symbol == ONE_ROW ? 8000 : 3500;
    isal_create_hufftables(code, &counts);
}

static void aim(struct isal_zstream *stream, uint8_t *input, size_t size, uint8_t *output,
                size_t room) {
    stream->flush = FULL_FLUSH;
    stream->next_in = input;
    stream->avail_in = size;
    stream->next_out = output;
    stream->avail_out = room;
}

static bool deflate_typical(Deflater *deflater, uint8_t *rows, size_t size, uint8_t *packed) {
    if (!deflater->has_code)
        make_typical_code(&deflater->typical_code);
    deflater->has_code = true;
    struct isal_zstream *stream = &deflater->stream;
    isal_deflate_stateless_init(stream);
    aim(stream, rows, size, packed, deflate_room(size));
    return isal_deflate_set_hufftables(stream, &deflater->typical_code, IGZIP_HUFFTABLE_CUSTOM) ==
               COMP_OK &&
           isal_deflate_stateless(stream) == COMP_OK;
}

// At this level and with no history, ISA-L 2.30 hashes the stream's address in place of the first
// bytes, so its output would vary from run to run. The first byte therefore goes into a stored
// block, and serves as the history.
static bool deflate_any(Deflater *deflater, uint8_t *rows, size_t size, uint8_t *packed) {
    const uint8_t stored[] = {0, 1, 0, 0xfe, 0xff, rows[0]};
    memcpy(packed, stored, sizeof stored);
    struct isal_zstream *stream = &deflater->stream;
    isal_deflate_init(stream);
    stream->level = 1;
    stream->level_buf = deflater->matches;
    stream->level_buf_size = sizeof deflater->matches;
    aim(stream, rows + 1, size - 1, packed + sizeof stored, deflate_room(size) - sizeof stored);
    return isal_deflate_set_dict(stream, rows, 1) == COMP_OK && isal_deflate(stream) == COMP_OK &&
           stream->avail_in == 0 && stream->avail_out > 0;
}

bool deflate_blocks(uint8_t *rows, size_t size, bool typical, uint8_t *packed, size_t *packed_size,
                    Error *error) {
    assert(size >= 2);
    Deflater *deflater = scratch_reserve(&deflater_memory, sizeof *deflater, error);
    if (!deflater)
        return false;
    if (!(typical ? deflate_typical : deflate_any)(deflater, rows, size, packed))
        return fail_system(error, "ISA-L could not compress a picture");
    *packed_size = deflater->stream.next_out - packed;
    return true;
}
