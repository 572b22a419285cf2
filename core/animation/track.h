// A value that changes with time, and its integral.
#pragma once

#include "core/animation/keyframe.h"
#include "core/audio/audio.h"
#include "core/base/digest.h"

typedef struct {
    Audio audio;
    double offset;     // seconds: the track's time at t = 0
    Components *areas; // for each step, the integral of each band's level up to it, in steps
    Digest digest;
} Soundtrack;

// Fills in `areas`, once `audio` is loaded.
bool soundtrack_sum(Soundtrack *soundtrack, Arena *arena, Error *error);

typedef enum {
    // kind        the signal
    TRACK_LINEAR, // t
    TRACK_KEYS,   // the keys, eased
    TRACK_AUDIO,  // one band's level
    TRACK_BANDS,  // the four levels, scaled to a length of at most 1
} TrackKind;

// Each component is base + gain * signal.
typedef struct {
    TrackKind kind;
    Components base, gain;

    Keyframe *keys; // at least one, at rising times
    size_t key_count;
    Ease ease;   // of the keys that give none
    bool repeat; // needs two keys

    const Soundtrack *soundtrack;
    int band; // from 0

    Digest signal_digest; // leaves out the soundtrack
} Track;

// Fills in the keys' velocities and areas, and the signal's digest.
void track_prepare(Track *track);

Components track_value(const Track *track, double time);

// From t = 0. Not for TRACK_BANDS.
Components track_integral(const Track *track, double time);

// The least that one component can ever be.
double track_minimum(const Track *track, int component);
