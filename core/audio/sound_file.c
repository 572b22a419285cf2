// ffmpeg sends a WAV stream of floats, at the rate and with the channels that the file starts with.
#include "core/audio/sound_file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/os/file.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "WAV's numbers are used as they are");

static const char *const decode_command[] = {
    FFMPEG,
    // Without vector code, a lossy format decodes to the same samples on every x86 CPU.
    "-cpuflags", "0",
    // FLAC's checksums are otherwise ignored.
    "-err_detect", "crccheck",
    // The format is told from the contents, whatever the file's name.
    FFMPEG_INPUT(ffmpeg_media_formats, LENT_FILE_0),
    // Time starts again in a joined file, which is no damage, so the packets are renumbered.
    "-bsf:a", "setts=ts=N",
    // The first audio stream alone goes to standard output.
    "-map", "0:a:0", "-map_metadata", "-1", "-c:a", "pcm_f32le", "-f", "wav", "-", NULL};

typedef struct {
    SoundSink *sink;
    void *context;
    SoundFormat format; // its header is empty until all of it has come
    Bytes waiting;      // the header so far, or less than a frame
    bool has_sound;
} WavStream;

static uint32_t read_number(const uint8_t *bytes, size_t size) {
    uint32_t number = 0;
    memcpy(&number, bytes, size);
    return number;
}

// Returns the size of all that precedes the samples, or 0 if more must come first.
static size_t parse_header(const Bytes *bytes, SoundFormat *format) {
    enum { RIFF_HEADER = 12, CHUNK_HEADER = 8, CHANNELS_AT = 10, RATE_AT = 12 };
    for (size_t at = RIFF_HEADER; at + CHUNK_HEADER <= bytes->count;) {
        const uint8_t *chunk = bytes->items + at;
        if (memcmp(chunk, "data", 4) == 0)
            return format->channels > 0 ? at + CHUNK_HEADER : 0;
        if (memcmp(chunk, "fmt ", 4) == 0 && at + RATE_AT + 4 <= bytes->count) {
            format->channels = (int)read_number(chunk + CHANNELS_AT, 2);
            format->rate = (int)read_number(chunk + RATE_AT, 4);
        }
        const size_t size = read_number(chunk + 4, 4);
        at += CHUNK_HEADER + size + size % 2;
    }
    return 0;
}

static void drop_front(Bytes *bytes, size_t size) {
    bytes->count -= size;
    memmove(bytes->items, bytes->items + size, bytes->count);
}

static bool receive(void *context, const void *bytes, size_t size, Error *error) {
    WavStream *stream = context;
    SoundFormat *format = &stream->format;
    Bytes *waiting = &stream->waiting;
    if (!bytes_append(waiting, bytes, size, error))
        return false;
    if (format->wav_header.count == 0) {
        const size_t header_size = parse_header(waiting, format);
        if (header_size == 0)
            return true;
        if (!bytes_append(&format->wav_header, waiting->items, header_size, error))
            return false;
        drop_front(waiting, header_size);
    }
    const size_t frame_size = format->channels * sizeof(float);
    const size_t frames = waiting->count / frame_size;
    if (frames == 0)
        return true;
    stream->has_sound = true;
    if (!stream->sink(stream->context, format, (const float *)waiting->items, (int)frames, error))
        return false;
    drop_front(waiting, frames * frame_size);
    return true;
}

static bool judge(const ProgramResult *result, bool has_sound, Error *error) {
    if (result->exit_code == 0 && has_sound)
        return true;
    if (strstr(result->log, "Cannot allocate memory"))
        return fail_memory(error);
    if (strstr(result->log, "matches no streams") || (result->exit_code == 0 && !*result->log))
        return fail_input(error, "holds no sound");
    if (strstr(result->log, "not on whitelist"))
        return fail_input(error, "is not a sound or video file; playlists are not followed");
    return fail_input(error, "ffmpeg cannot read it as sound: %s",
                      ffmpeg_summarize_log(result->log).text);
}

static bool decode(int file, SoundSink *sink, void *context, FfmpegSummary *damage, Error *error) {
    WavStream stream = {sink, .context = context};
    const ProgramCall call = {decode_command,    FFMPEG_PACKAGE,
                              .output = receive, .output_context = &stream,
                              .files = {file},   .file_count = 1};
    ProgramResult result;
    const bool ok =
        subprocess_run(&call, &result, error) && judge(&result, stream.has_sound, error);
    if (ok)
        *damage = ffmpeg_summarize_log(result.log);
    free(result.log);
    free(stream.waiting.items);
    free(stream.format.wav_header.items);
    return ok;
}

static bool is_unchanged(const char *path, const struct stat *before) {
    struct stat now;
    return stat(path, &now) == 0 && now.st_ino == before->st_ino &&
           now.st_size == before->st_size && now.st_mtim.tv_sec == before->st_mtim.tv_sec &&
           now.st_mtim.tv_nsec == before->st_mtim.tv_nsec;
}

bool sound_file_read(const char *path, Sources *sources, SoundSink *sink, void *context,
                     FfmpegSummary *damage, Error *error) {
    struct stat before;
    if (stat(path, &before) != 0)
        return file_fail_to_read(path, error);
    if (!sources_add_file(sources, path, SIZE_MAX, error))
        return false;
    const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return file_fail_to_read(path, error);
    const bool decoded = decode(file, sink, context, damage, error);
    close(file);
    if (!is_unchanged(path, &before))
        return fail_system(error, "%s: changed while it was being read", path);
    return decoded || fail_within(error, "%s", path);
}
