// A track's samples, and what a browser's analyser shows of them: Shadertoy's audio input.
#pragma once

#include "core/os/sources.h"

// All zeros is silence.
typedef struct {
    int rate;
    LIST(int16_t) samples; // the mean of the channels
} Waveform;

// Decodes the file again. `analysed` is its Sources.digest from audio_load: it fails if the track
// has changed since. Release it with free(waveform.samples.items), after a failure too.
bool waveform_load(Waveform *waveform, const char *path, Digest analysed, Error *error);

enum { ANALYSER_RATE = 44100, ANALYSER_WIDTH = 512 };

// All values are from 0 to 1.
typedef struct {
    float spectrum[ANALYSER_WIDTH]; // -100 to -30 dB, from 0 Hz to a quarter of ANALYSER_RATE
    float wave[ANALYSER_WIDTH];     // successive samples, with silence at 0.5
} AnalyserView;

// Of the sound just before a time of the track, whatever the track's own rate.
void waveform_analyse(const Waveform *waveform, double seconds, AnalyserView *view);
