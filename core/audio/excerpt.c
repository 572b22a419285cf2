// The file is given its whole length first, as zeros, and the track is then written over them.
#include "core/audio/excerpt.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

#include "core/audio/sound_file.h"

typedef struct {
    const Excerpt *excerpt;
    const OutputFile *file;
    int64_t first, end, received; // audio frames, counted from the start of the track
} Cutter;

static bool begin_file(Cutter *cutter, const SoundFormat *format, Error *error) {
    const OutputFile *file = cutter->file;
    const Bytes *header = &format->wav_header;
    const off_t frame_size = format->channels * (off_t)sizeof(float);
    const int64_t length = (int64_t)fmax(1, round(cutter->excerpt->length * format->rate));
    cutter->first = (int64_t)round(cutter->excerpt->start * format->rate);
    cutter->end = cutter->first + length;
    if (!output_stream_write(file->descriptor, file->path, header->items, header->count, error))
        return false;
    const int64_t leading_silence = cutter->first < 0 && cutter->end > 0 ? -cutter->first : 0;
    return (ftruncate(file->descriptor, (off_t)header->count + length * frame_size) == 0 &&
            lseek(file->descriptor, leading_silence * frame_size, SEEK_CUR) >= 0) ||
           fail_system(error, "cannot write %s: %s", file->path, strerror(errno));
}

static bool cut(void *context, const SoundFormat *format, const float *samples, int frames,
                Error *error) {
    Cutter *cutter = context;
    if (cutter->received == 0 && !begin_file(cutter, format, error))
        return false;
    const int64_t at = cutter->received;
    cutter->received += frames;
    const int64_t from = at > cutter->first ? at : cutter->first;
    const int64_t to = cutter->received < cutter->end ? cutter->received : cutter->end;
    return from >= to || output_stream_write(cutter->file->descriptor, cutter->file->path,
                                             samples + (from - at) * format->channels,
                                             (to - from) * format->channels * sizeof(float), error);
}

bool excerpt_write(const Excerpt *excerpt, const OutputFile *file, Error *error) {
    Cutter cutter = {excerpt, .file = file};
    Sources sources = {0};
    FfmpegSummary damage; // was reported when the track was analysed
    const bool ok =
        sound_file_read(excerpt->path, &sources, cut, &cutter, &damage, error) &&
        (digests_equal(sources.digest, excerpt->digest) ||
         fail_system(error, "%s: has changed since the scene was loaded", excerpt->path));
    sources_free(&sources);
    return ok;
}
