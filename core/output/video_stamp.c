// Stamping a video, and inspecting one. The codecs are lossy, so the checksum is of the bytes.
#include "core/output/video_stamp.h"

#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

#include "core/os/ffmpeg.h"
#include "core/os/file.h"
#include "core/output/inspect.h"

#define VERSION_1_MARK "sonarfx v1 video"

// The offset of `mark`, or -1.
static off_t find_mark(int descriptor, const char *mark) {
    const off_t tail = lseek(descriptor, 0, SEEK_END) - VIDEO_STAMP_REACH;
    const off_t starts[] = {tail > 0 ? tail : 0, 0};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        char bytes[VIDEO_STAMP_REACH];
        const ssize_t size = pread(descriptor, bytes, sizeof bytes, starts[i]);
        const char *found = size > 0 ? memmem(bytes, size, mark, strlen(mark)) : NULL;
        if (found)
            return starts[i] + (found - bytes);
    }
    return -1;
}

// Stops at `end` or at the end of the file.
static bool hash_range(int descriptor, off_t start, off_t end, XXH3_state_t *state) {
    uint8_t piece[64 * 1024];
    for (ssize_t size = 1; size > 0 && start < end; start += size) {
        const size_t left = end - start;
        size = pread(descriptor, piece, left < sizeof piece ? left : sizeof piece, start);
        if (size < 0)
            return false;
        XXH3_64bits_update(state, piece, size);
    }
    return true;
}

// XXH3-64 of the file without its stamp.
static bool hash_around_stamp(int descriptor, const char *path, off_t stamp, uint64_t *checksum,
                              Error *error) {
    XXH3_state_t *state = XXH3_createState();
    if (!state)
        return fail_memory(error);
    XXH3_64bits_reset(state);
    const bool ok = (hash_range(descriptor, 0, stamp, state) &&
                     hash_range(descriptor, stamp + VIDEO_STAMP_BYTES, INT64_MAX, state)) ||
                    file_fail_to_read(path, error);
    *checksum = XXH3_64bits_digest(state);
    XXH3_freeState(state);
    return ok;
}

static bool write_text(const OutputFile *file, off_t offset, const char *stamp, uint64_t checksum,
                       Error *error) {
    char text[VIDEO_STAMP_BYTES + 1];
    const int length =
        snprintf(text, sizeof text, STAMP_KEY " %s data=%016" PRIx64, stamp, checksum);
    assert(length <= VIDEO_STAMP_BYTES && strncmp(text, VIDEO_MARK, strlen(VIDEO_MARK)) == 0);
    memset(text + length, ' ', VIDEO_STAMP_BYTES - length);
    return pwrite(file->descriptor, text, VIDEO_STAMP_BYTES, offset) == VIDEO_STAMP_BYTES ||
           fail_system(error, "cannot write %s: %s", file->path, strerror(errno));
}

bool video_stamp_write(const OutputFile *file, const Scene *scene, const Contents *contents,
                       Error *error) {
    assert(file->waiting == 0);
    const off_t offset = find_mark(file->descriptor, VIDEO_MARK);
    if (offset < 0)
        return fail_system(error, "%s has no room for its stamp", file->path);
    Arena arena = {0};
    uint64_t checksum;
    const char *stamp = stamp_for_sheet_or_video(scene, contents, &arena, error);
    const bool ok = stamp &&
                    hash_around_stamp(file->descriptor, file->path, offset, &checksum, error) &&
                    write_text(file, offset, stamp, checksum, error);
    arena_free(&arena);
    return ok;
}

// `*succeeded` says whether ffmpeg could read the file. Its output is left in the memory's text.
static bool run_ffmpeg(const Inspection *file, const char *const *command, bool *succeeded,
                       Error *error) {
    Bytes *output = &file->memory->text;
    output->count = 0;
    const ProgramCall call = {command,
                              FFMPEG_PACKAGE,
                              .output = bytes_append,
                              .output_context = output,
                              .files = {file->descriptor},
                              .file_count = 1};
    ProgramResult result;
    if (!subprocess_run(&call, &result, error))
        return false;
    free(result.log);
    *succeeded = result.exit_code == 0;
    return list_append(output, '\0', error);
}

// A file is of value if ffmpeg can decode a frame or some sound from it.
static bool set_if_playable(const Inspection *file, FileState state, ExistingFile *found,
                            Error *error) {
    static const char *const command[] = {
        FFMPEG, FFMPEG_INPUT(ffmpeg_media_formats, LENT_FILE_0), "-t", "0.1", "-f", "null", "-",
        NULL};
    bool playable;
    if (!run_ffmpeg(file, command, &playable, error))
        return false;
    found->state = playable ? state : FILE_BROKEN;
    return true;
}

// That mark says nothing more, so ffmpeg lists the size and then a line for each picture. It has to
// decode them, since from version 7 it takes the comment that ends a GIF for one more packet.
static bool inspect_version_1(const Inspection *file, ExistingFile *found, Error *error) {
    static const char *const command[] = {
        FFMPEG,      FFMPEG_INPUT(ffmpeg_media_formats, LENT_FILE_0),
        "-map",      "0:v:0",
        "-fps_mode", "passthrough",
        "-c",        "wrapped_avframe",
        "-f",        "framecrc",
        "-",         NULL};
    static const char dimensions[] = "#dimensions 0: ";
    bool readable;
    if (!run_ffmpeg(file, command, &readable, error))
        return false;
    const char *list = (const char *)file->memory->text.items, *size = strstr(list, dimensions);
    if (!readable || !size)
        return true;
    Contents *contents = &found->contents;
    char *rest;
    found->state = FILE_INTACT;
    contents->width = (int)strtol(size + strlen(dimensions), &rest, 10);
    contents->height = *rest == 'x' ? (int)strtol(rest + 1, NULL, 10) : 0;
    for (; (list = strstr(list, "\n0,")); list++)
        contents->pictures++;
    return true;
}

static bool inspect_stamped(const Inspection *file, off_t offset, ExistingFile *found,
                            Error *error) {
    char text[VIDEO_STAMP_BYTES + 1] = "";
    uint64_t checksum;
    if (pread(file->descriptor, text, VIDEO_STAMP_BYTES, offset) < 0)
        return file_fail_to_read(file->path, error);
    if (!stamp_read(text, &found->contents, &file->memory->frames, error) ||
        !hash_around_stamp(file->descriptor, file->path, offset, &checksum, error))
        return false;
    const char *written = strstr(text, " data=");
    if (!written || strtoull(strchr(written, '=') + 1, NULL, 16) != checksum)
        return set_if_playable(file, FILE_ALTERED, found, error);
    found->state = FILE_INTACT;
    return true;
}

bool inspect_video(const Inspection *file, ExistingFile *found, Error *error) {
    found->contents.kind = OUTPUT_VIDEO;
    const off_t offset = find_mark(file->descriptor, VIDEO_MARK);
    if (offset >= 0)
        return inspect_stamped(file, offset, found, error);
    return find_mark(file->descriptor, VERSION_1_MARK) >= 0
               ? inspect_version_1(file, found, error)
               : set_if_playable(file, FILE_FOREIGN, found, error);
}
