// The loudness of a track's four frequency bands over time.
#pragma once

#include "core/audio/sound_file.h"

enum { AUDIO_BANDS = 4, AUDIO_STEPS_PER_SECOND = 60 };

typedef struct {
    double range; // the dB below a band's peak that map to 0...1; above 0, usually 10
    double fall;  // the most that a level drops in a second; above 0, usually 5.5
} AudioResponse;

typedef struct {
    float band[AUDIO_BANDS]; // 0 to 1, lowest band first
} AudioLevels;

typedef struct {
    double duration;         // seconds; above 0
    LIST(AudioLevels) steps; // step i is centred on i / AUDIO_STEPS_PER_SECOND seconds
    Sources sources;
    Digest digest;        // for fingerprints: of the file, and of how it is decoded
    FfmpegSummary damage; // what the decoder complained of; usually empty
} Audio;

// Reads any file with sound. Messages name the file. On failure nothing is left to free.
bool audio_load(Audio *audio, const char *path, AudioResponse response, Error *error);
void audio_free(Audio *audio);

// The level of `band`, from 0, at a time of the track: linear between steps, and 0 from one step
// before the first and after the last.
double audio_level(const Audio *audio, int band, double seconds);
