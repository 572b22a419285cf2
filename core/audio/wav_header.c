#include "core/audio/wav_header.h"

enum { RIFF_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8 };

static uint32_t little_endian(const uint8_t *bytes, int size) {
    uint32_t number = 0;
    for (int i = 0; i < size; i++)
        number |= (uint32_t)bytes[i] << 8 * i;
    return number;
}

// The layout is WAVEFORMATEX, or the longer WAVEFORMATEXTENSIBLE.
static void parse_format(const uint8_t *format, size_t size, WavHeader *header) {
    enum { CHANNELS = 2, RATE = 4, BITS = 14, BASIC_SIZE = 16 };
    enum { VALID_BITS = 18, SUBFORMAT = 24, EXTENSIBLE_SIZE = 40 };
    enum { TAG_INTEGERS = 1, TAG_EXTENSIBLE = 0xfffe };
    if (size < BASIC_SIZE)
        return;
    const uint32_t bits = little_endian(format + BITS, 2);
    header->channels = (int)little_endian(format + CHANNELS, 2);
    header->rate = (int)little_endian(format + RATE, 4);
    header->sample_size = (int)bits / 8;
    header->is_padded = size >= EXTENSIBLE_SIZE && little_endian(format, 2) == TAG_EXTENSIBLE &&
                        little_endian(format + SUBFORMAT, 4) == TAG_INTEGERS &&
                        little_endian(format + VALID_BITS, 2) < bits;
}

bool wav_header_parse(const uint8_t *bytes, size_t size, WavHeader *header) {
    *header = (WavHeader){0};
    if (size < RIFF_HEADER_SIZE || memcmp(bytes + 8, "WAVE", 4) != 0)
        return false;
    for (size_t at = RIFF_HEADER_SIZE; at + CHUNK_HEADER_SIZE <= size;) {
        const uint8_t *chunk = bytes + at;
        const size_t chunk_size = little_endian(chunk + 4, 4);
        at += CHUNK_HEADER_SIZE;
        if (memcmp(chunk, "data", 4) == 0) {
            header->size = at;
            return header->channels > 0;
        }
        if (memcmp(chunk, "fmt ", 4) == 0 && chunk_size <= size - at)
            parse_format(bytes + at, chunk_size, header);
        at += chunk_size + chunk_size % 2;
    }
    return false;
}
