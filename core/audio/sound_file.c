#include "core/audio/sound_file.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sndfile.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#include "core/os/file.h"

enum { BUFFER_SAMPLES = 8192 };

typedef struct {
    SNDFILE *decoder;
    SF_INFO info; // `frames` is SF_COUNT_MAX where the file does not say
    FILE *stream;
    int64_t file_size, frames_read;
} SoundFile;

static sf_count_t stream_size(void *file) {
    return ((SoundFile *)file)->file_size;
}

static sf_count_t stream_tell(void *file) {
    return ftell(((SoundFile *)file)->stream);
}

static sf_count_t stream_seek(sf_count_t offset, int whence, void *file) {
    return whence == SEEK_END || fseek(((SoundFile *)file)->stream, offset, whence) != 0
               ? -1
               : stream_tell(file);
}

static sf_count_t stream_read(void *bytes, sf_count_t size, void *file) {
    return (sf_count_t)fread(bytes, 1, size, ((SoundFile *)file)->stream);
}

// Where an MP3 file states no length, libsndfile guesses one from the first frame's bit rate and
// stops there, maybe far too soon. It cannot guess from a stream that does not seek to its end.
static void reopen_without_guessing(SoundFile *file) {
    SF_VIRTUAL_IO io = {stream_size, stream_seek, stream_read, NULL, stream_tell};
    SF_INFO info = {0};
    SNDFILE *decoder = sf_open_virtual(&io, SFM_READ, &info, file);
    if (!decoder) { // stray bytes come first, so that only its name shows it to be MP3
        file->info.frames = SF_COUNT_MAX;
        return;
    }
    sf_close(file->decoder);
    file->decoder = decoder;
    file->info = info;
}

static bool open_sound(SoundFile *file, const char *path, Error *error) {
    struct stat status;
    file->stream = fopen(path, "re");
    if (!file->stream || fstat(fileno(file->stream), &status) != 0)
        return fail_system(error, "%s", strerror(errno));
    file->file_size = status.st_size;
    errno = 0; // libsndfile has no public code for a lack of memory
    file->decoder = sf_open(strcmp(path, "-") == 0 ? "./-" : path, SFM_READ, &file->info);
    if (file->decoder && (file->info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG)
        reopen_without_guessing(file);
    if (errno == ENOMEM)
        return fail_memory(error);
    return file->decoder || fail_input(error, "is not a whole WAV, FLAC, Ogg or MP3 file");
}

// A sample that is not finite counts as silence, and one far beyond full scale is clipped, so that
// it cannot hold the peaks up for the rest of the track.
static void mix_to_mono(float *samples, int frames, int channels) {
    const float loudest = 4;
    for (int i = 0; i < frames; i++) {
        float sum = 0;
        for (int c = 0; c < channels; c++) {
            const float sample = samples[i * channels + c];
            sum += fabsf(sample) <= loudest ? sample
                   : isfinite(sample)       ? copysignf(loudest, sample)
                                            : 0;
        }
        samples[i] = sum / (float)channels;
    }
}

// libsndfile shortens a cut-off WAV file without a word, so its data chunk's stated size is looked
// up. A writer that could not seek leaves a size near 2 or 4 GiB.
static bool is_wav_cut_off(const SoundFile *file) {
    SF_CHUNK_INFO data = {.id = "data", .id_size = 4};
    const SF_CHUNK_ITERATOR *chunk = sf_get_chunk_iterator(file->decoder, &data);
    return chunk && sf_get_chunk_size(chunk, &data) == SF_ERR_NO_ERROR &&
           data.datalen > file->file_size && data.datalen < 0x7ff00000;
}

static bool check_whole(const SoundFile *file, Error *error) {
    const int container = file->info.format & SF_FORMAT_TYPEMASK;
    const bool has_length = file->info.frames != SF_COUNT_MAX;
    // Lossy encoders differ over whether their padding counts.
    const int slack = container == SF_FORMAT_FLAC ? 0 : file->info.samplerate / 10;
    // A recording of an MP3 stream ends within a frame, and tags may follow any MP3's last one.
    const bool at_mp3_end = container == SF_FORMAT_MPEG && feof(file->stream);
    if (sf_error(file->decoder) != SF_ERR_NO_ERROR && !at_mp3_end)
        return fail_input(error, "is damaged or cut off: %s", sf_strerror(file->decoder));
    if (container == SF_FORMAT_OGG && !has_length)
        return fail_input(error, "is cut off, or has something else after its sound");
    if (container == SF_FORMAT_WAV || container == SF_FORMAT_WAVEX
            ? is_wav_cut_off(file)
            : has_length && file->frames_read < file->info.frames - slack)
        return fail_input(error, "is damaged or cut off: it is shorter than its header says");
    return file->frames_read > 0 || fail_input(error, "holds no sound");
}

static bool decode(SoundFile *file, SoundSink *sink, void *context, Error *error) {
    const int channels = file->info.channels;
    float samples[BUFFER_SAMPLES];
    for (int got;
         (got = (int)sf_readf_float(file->decoder, samples, BUFFER_SAMPLES / channels)) > 0;) {
        mix_to_mono(samples, got, channels);
        file->frames_read += got;
        if (!sink(context, file->info.samplerate, samples, got, error))
            return false;
    }
    return check_whole(file, error);
}

bool sound_file_read(const char *path, SoundSink *sink, void *context, Error *error) {
    // libmpg123 prints its warnings, and libsndfile has no way to ask it not to.
    const int messages = dup(STDERR_FILENO), nowhere = open("/dev/null", O_WRONLY);
    if (messages >= 0)
        dup2(nowhere, STDERR_FILENO);
    close(nowhere);

    SoundFile file = {0};
    const bool ok = open_sound(&file, path, error) && decode(&file, sink, context, error);
    if (file.decoder)
        sf_close(file.decoder);
    if (file.stream)
        fclose(file.stream);

    dup2(messages, STDERR_FILENO);
    close(messages);
    return ok;
}
