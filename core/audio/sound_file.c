// ffmpeg sends a WAV stream of floats, at the rate and with the channels that the file starts with.
#include "core/audio/sound_file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/audio/wav_header.h"
#include "core/os/file.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "WAV's numbers are used as they are");

enum { MAX_ARGUMENTS = 48 };
enum { MAX_CHANNELS = 64 }; // of ffmpeg's sample converter

typedef struct {
    SoundSink *sink;
    void *context;
    SoundFormat format; // its header is empty until all of it has come
    Bytes waiting;      // the header so far, or less than a frame
    bool has_sound;
} WavStream;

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
        WavHeader header;
        if (!wav_header_parse(waiting->items, waiting->count, &header))
            return true;
        format->rate = header.rate;
        format->channels = header.channels;
        if (!bytes_append(&format->wav_header, waiting->items, header.size, error))
            return false;
        drop_front(waiting, header.size);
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

// The header is all zeros for any other kind of file.
static WavHeader peek_at_start(int file, bool *is_wav_or_flac) {
    uint8_t start[64 * 1024] = {0};
    const ssize_t size = pread(file, start, sizeof start, 0);
    *is_wav_or_flac = memcmp(start + 8, "WAVE", 4) == 0 || memcmp(start, "fLaC", 4) == 0;
    WavHeader header;
    return size > 0 && wav_header_parse(start, size, &header) ? header : (WavHeader){0};
}

static const char *const decode_options[] = {
    // No vector code, whose rounding of lossy formats varies with the CPU.
    "-cpuflags", "0",
    // FLAC's checksums are otherwise ignored.
    "-err_detect", "crccheck",
    // The format is told from the contents, whatever the file's name.
    FFMPEG_INPUT(ffmpeg_media_formats, LENT_FILE_0),
    // Time starts again in a joined file, which is no damage, so the packets are renumbered.
    "-bsf:a", "setts=ts=N",
    // The first audio stream alone goes to standard output.
    "-map", "0:a:0", "-map_metadata", "-1", "-c:a", "pcm_f32le", "-f", "wav", "-", NULL};

// Adds to the arguments that `command` has, which end with NULL.
static void complete_command(const char **command, WavHeader wav) {
    while (*command)
        command++;
    // ffmpeg would take 24 valid bits in 32 for a rare kind of float, and play noise.
    if (wav.is_padded && wav.sample_size == 4) {
        *command++ = "-c:a";
        *command++ = "pcm_s32le";
    }
    memcpy(command, decode_options, sizeof decode_options);
}

static bool decode(int file, SoundSink *sink, void *context, FfmpegSummary *damage, Error *error) {
    WavStream stream = {sink, .context = context};
    const WavHeader wav = peek_at_start(file, &stream.format.is_wav_or_flac);
    if (wav.channels > MAX_CHANNELS)
        return fail_input(error, "has %d channels, over the limit of %d", wav.channels,
                          MAX_CHANNELS);
    const char *command[MAX_ARGUMENTS] = {FFMPEG};
    complete_command(command, wav);
    const ProgramCall call = {command,           FFMPEG_PACKAGE,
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
