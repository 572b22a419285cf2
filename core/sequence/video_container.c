#include "core/sequence/video_container.h"

#include <endian.h>
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#include "core/output/video_stamp.h"

_Static_assert(VIDEO_STAMP_BYTES == 0xb0, "the wrappers spell out the mark's size");

// What stands around the mark: a "free" box, an EBML Void element, or a comment extension and the
// GIF's trailer.
typedef struct {
    const char *prefix, *suffix;
    int prefix_size, suffix_size;
    int overlap; // how many of ffmpeg's last bytes it replaces
} Wrapper;

static const Wrapper wrappers[] = {
    [CONTAINER_QUICKTIME] = {"\0\0\0\270free", "", 8, 0, 0},
    [CONTAINER_WEBM] = {"\xec\x40\xb0", "", 3, 0, 0},
    [CONTAINER_GIF] = {"\x21\xfe\xb0", "\0;", 3, 2, 1},
};

static bool append(const OutputFile *file, const char *bytes, size_t size, Error *error) {
    return output_stream_write(file->descriptor, file->path, bytes, size, error);
}

static bool append_mark(const Wrapper *wrapper, const OutputFile *file, Error *error) {
    char mark[VIDEO_STAMP_BYTES + 1];
    snprintf(mark, sizeof mark, "%-*s", VIDEO_STAMP_BYTES, VIDEO_MARK);
    if (lseek(file->descriptor, -wrapper->overlap, SEEK_END) <= 0)
        return fail_system(error, "ffmpeg wrote nothing for %s", file->path);
    return append(file, wrapper->prefix, wrapper->prefix_size, error) &&
           append(file, mark, VIDEO_STAMP_BYTES, error) &&
           append(file, wrapper->suffix, wrapper->suffix_size, error);
}

static bool read_bytes(FILE *file, uint8_t *bytes, size_t size) {
    return fread(bytes, size, 1, file) == 1;
}

// Nothing may follow a WebM file's Segment, so it grows to take in the mark. It comes after the
// EBML header, whose size ffmpeg writes in one byte. Its own size has eight, of which the first
// is 1.
static bool extend_segment(FILE *file, off_t size) {
    static const uint8_t segment_id[] = {0x18, 0x53, 0x80, 0x67};
    uint8_t header_start[5], segment_start[5];
    if (!read_bytes(file, header_start, sizeof header_start) ||
        fseek(file, header_start[4] & 0x7f, SEEK_CUR) != 0 ||
        !read_bytes(file, segment_start, sizeof segment_start) ||
        memcmp(segment_start, segment_id, sizeof segment_id) != 0 || segment_start[4] != 1 ||
        fseek(file, -1, SEEK_CUR) != 0)
        return false;
    const uint64_t field = htobe64(1ULL << 56 | (size - ftell(file) - sizeof field));
    return fwrite(&field, sizeof field, 1, file) == 1;
}

static bool skip_color_table(FILE *file, uint8_t flags) {
    return fseek(file, flags & 0x80 ? 3 * (2 << (flags & 7)) : 0, SEEK_CUR) == 0;
}

// Each sub-block follows its size, and a size of 0 ends them.
static bool skip_sub_blocks(FILE *file) {
    uint8_t data[UINT8_MAX];
    int size;
    while ((size = getc(file)) > 0 && read_bytes(file, data, size))
        continue;
    return size == 0;
}

static bool skip_image(FILE *file) {
    uint8_t descriptor[9], code_size;
    return read_bytes(file, descriptor, sizeof descriptor) &&
           skip_color_table(file, descriptor[8]) && read_bytes(file, &code_size, 1) &&
           skip_sub_blocks(file);
}

// Gives a graphic control extension the disposal method "restore to background".
static bool edit_extension(FILE *file) {
    enum { GRAPHIC_CONTROL = 0xf9, DISPOSAL_BITS = 7 << 2, RESTORE_TO_BACKGROUND = 2 << 2 };
    if (getc(file) != GRAPHIC_CONTROL)
        return skip_sub_blocks(file);
    uint8_t start[2]; // the sub-block's size, and the flags
    return read_bytes(file, start, sizeof start) && fseek(file, -1, SEEK_CUR) == 0 &&
           putc((start[1] & ~DISPOSAL_BITS) | RESTORE_TO_BACKGROUND, file) != EOF &&
           fseek(file, start[0] - 1, SEEK_CUR) == 0 && skip_sub_blocks(file);
}

// ffmpeg leaves a frame that has no transparent pixel in place, to show through all later ones.
static bool dispose_of_every_frame(FILE *file) {
    enum { EXTENSION = 0x21, IMAGE = 0x2c, TRAILER = 0x3b };
    uint8_t header[13];
    bool ok = read_bytes(file, header, sizeof header) && skip_color_table(file, header[10]);
    for (int block; ok && (block = getc(file)) != TRAILER;)
        ok = block == IMAGE ? skip_image(file) : block == EXTENSION && edit_extension(file);
    return ok;
}

bool video_container_finish(VideoContainer container, bool has_alpha, const OutputFile *file,
                            Error *error) {
    if (!append_mark(&wrappers[container], file, error))
        return false;
    if (container == CONTAINER_QUICKTIME || (container == CONTAINER_GIF && !has_alpha))
        return true;
    errno = 0;
    FILE *stream = fopen(file->temporary, "r+e");
    bool ok = stream && (container == CONTAINER_WEBM
                             ? extend_segment(stream, lseek(file->descriptor, 0, SEEK_END))
                             : dispose_of_every_frame(stream));
    if (stream && fclose(stream) != 0)
        ok = false;
    return ok || fail_system(error, "cannot finish %s: %s", file->path,
                             errno ? strerror(errno) : "ffmpeg's output is malformed");
}
