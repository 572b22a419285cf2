// Decoding a file's first audio stream, through ffmpeg, for as long as a player would play it.
#pragma once

#include "core/os/ffmpeg.h"
#include "core/os/sources.h"

// A frame is one sample of each channel.
typedef struct {
    int rate, channels; // frames a second, and samples a frame
    Bytes wav_header;   // of a WAV file of unstated length that holds such frames as floats
} SoundFormat;

// Takes the next frames. The format never changes. Samples are as the file has them: full scale is
// 1, but they may be larger, or not finite.
typedef bool SoundSink(void *context, const SoundFormat *format, const float *samples, int frames,
                       Error *error);

// Adds the file to `sources`, and fails if it has no sound or changes meanwhile. Messages name it.
// `damage` receives what ffmpeg complained of and decoded past, and is otherwise empty.
bool sound_file_read(const char *path, Sources *sources, SoundSink *sink, void *context,
                     FfmpegSummary *damage, Error *error);
