// Decoding WAV, FLAC, Ogg and MP3 through libsndfile, to the very end or not at all.
#pragma once

#include "core/base/error.h"

// Takes the next `count` samples of a sound that has `rate` of them a second.
typedef bool SoundSink(void *context, int rate, const float *samples, int count, Error *error);

// The channels are averaged, and every sample is finite. `path` is a regular file, which messages
// do not name. Standard error is shut meanwhile, so no other thread may need it.
bool sound_file_read(const char *path, SoundSink *sink, void *context, Error *error);
