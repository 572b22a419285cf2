// Decoding a file's first audio stream, through ffmpeg, for as long as a player would play it.
#pragma once

#include <math.h>

#include "core/os/ffmpeg.h"
#include "core/os/sources.h"

// A frame is one sample of each channel.
typedef struct {
    int rate, channels;  // frames a second, and samples a frame
    bool is_wav_or_flac; // the file itself
    Bytes wav_header;    // of a WAV file of unstated length that holds such frames as floats
} SoundFormat;

// Takes the next frames. The format never changes. Samples are as the file has them: full scale is
// 1, but they may be larger, or not finite.
typedef bool SoundSink(void *context, const SoundFormat *format, const float *samples, int frames,
                       Error *error);

// Adds the file to `sources`, and fails if it has no sound or changes meanwhile. Messages name it.
// `damage` receives what ffmpeg complained of and decoded past, and is otherwise empty.
bool sound_file_read(const char *path, Sources *sources, SoundSink *sink, void *context,
                     FfmpegSummary *damage, Error *error);

// The mean of a frame's channels. A sample that is not finite counts as silence, and one far beyond
// full scale is clipped, so that it cannot hold the peaks up for the rest of the track.
static inline float sound_mix_to_mono(const float *frame, int channels) {
    const float loudest = 4;
    float sum = 0;
    for (int c = 0; c < channels; c++)
        sum += fabsf(frame[c]) <= loudest ? frame[c]
               : isfinite(frame[c])       ? copysignf(loudest, frame[c])
                                          : 0;
    return sum / (float)channels;
}
