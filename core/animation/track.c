// Evaluates and integrates tracks in closed form, so that no frame depends on another.
#include "core/animation/track.h"

#include <assert.h>

#include "core/math/vector.h"

// Seconds. A frame whose time falls short of a key's only by rounding still shows the jump there.
#define JUMP_SLACK 1e-9

static Components all_components(double value) {
    return (Components){{value, value, value, value}};
}

// Where a time falls among the keys.
typedef struct {
    const Keyframe *from, *to; // the same key before the first and after the last
    double since;              // seconds after `from`
    double fraction;           // of the way to `to`
    double cycles;             // whole repeats that have passed
} KeyPlace;

static KeyPlace find_key(const Track *track, double time) {
    const Keyframe *first = track->keys, *last = first + track->key_count - 1;
    KeyPlace place = {.from = first};
    if (track->repeat) {
        const double period = last->time - first->time;
        place.cycles = floor((time - first->time + JUMP_SLACK) / period);
        time = scalar_clamp(time - place.cycles * period, first->time, last->time);
    }
    for (const Keyframe *beyond = last + 1; beyond - place.from > 1;) {
        const Keyframe *middle = place.from + (beyond - place.from) / 2;
        if (middle->time <= time + JUMP_SLACK)
            place.from = middle;
        else
            beyond = middle;
    }
    place.since = time - place.from->time;
    place.to = place.from + (place.since > 0 && place.from != last);
    if (place.to != place.from)
        place.fraction = place.since / (place.to->time - place.from->time);
    return place;
}

static Components area_up_to(const Track *track, KeyPlace place) {
    const Keyframe *last = &track->keys[track->key_count - 1];
    Components area;
    for (int i = 0; i < MAX_COMPONENTS; i++)
        area.at[i] = place.from->area.at[i] + place.from->value.at[i] * place.since +
                     segment_area(place.from, place.to, i, place.fraction) +
                     place.cycles * last->area.at[i];
    return area;
}

void track_prepare(Track *track) {
    assert(track->kind != TRACK_KEYS || track->key_count > (track->repeat ? 1 : 0));
    Digest *digest = &track->signal_digest;
    DIGEST_ADD_NUMBERS(digest, track->kind, track->ease, track->repeat, track->band);
    keys_set_velocities(track->keys, track->key_count, track->repeat);
    for (size_t i = 0; i < track->key_count; i++) {
        Keyframe *key = &track->keys[i];
        if (i > 0)
            key->area = area_up_to(track, (KeyPlace){key - 1, key, key->time - key[-1].time, 1, 0});
        DIGEST_ADD_NUMBERS(digest, key->time);
        digest_add_numbers(digest, key->value.at, MAX_COMPONENTS);
        if (key->ease != track->ease)
            DIGEST_ADD_NUMBERS(digest, key->ease);
    }
}

// A level is interpolated linearly between steps, from 0 at step -1, so the trapezoid rule is
// exact.
bool soundtrack_sum(Soundtrack *soundtrack, Arena *arena, Error *error) {
    const AudioLevels *steps = soundtrack->audio.steps.items;
    const size_t count = soundtrack->audio.steps.count;
    soundtrack->areas = arena_new(arena, count, sizeof(Components), error);
    Components sum = {0};
    for (size_t step = 0; soundtrack->areas && step < count; step++) {
        for (int band = 0; band < AUDIO_BANDS; band++) {
            soundtrack->areas[step].at[band] = sum.at[band] + steps[step].band[band] / 2.0;
            sum.at[band] += steps[step].band[band];
        }
    }
    return soundtrack->areas != NULL;
}

static double band_area(const Soundtrack *soundtrack, int band, double time) {
    const Audio *audio = &soundtrack->audio;
    const double count = (double)audio->steps.count;
    const double at = scalar_clamp((time + soundtrack->offset) * AUDIO_STEPS_PER_SECOND, -1, count);
    const double step = fmin(floor(at), count - 1);
    const double before = step < 0 ? 0 : soundtrack->areas[(size_t)step].at[band];
    const double levels = audio_level(audio, band, step / AUDIO_STEPS_PER_SECOND) +
                          audio_level(audio, band, at / AUDIO_STEPS_PER_SECOND);
    return (before + (at - step) * levels / 2) / AUDIO_STEPS_PER_SECOND;
}

static Components band_levels(const Soundtrack *soundtrack, double time) {
    Components levels;
    for (int band = 0; band < AUDIO_BANDS; band++)
        levels.at[band] = audio_level(&soundtrack->audio, band, time + soundtrack->offset);
    return levels;
}

static Components shortened_to_one(Components components) {
    double square = 0;
    for (int i = 0; i < MAX_COMPONENTS; i++)
        square += components.at[i] * components.at[i];
    for (int i = 0; i < MAX_COMPONENTS && square > 1; i++)
        components.at[i] /= sqrt(square);
    return components;
}

static Components eased_keys(const Track *track, double time) {
    const KeyPlace place = find_key(track, time);
    Components value;
    for (int i = 0; i < MAX_COMPONENTS; i++)
        value.at[i] = segment_value(place.from, place.to, i, place.fraction);
    return value;
}

static Components signal_value(const Track *track, double time) {
    switch (track->kind) {
    case TRACK_KEYS:
        return eased_keys(track, time);
    case TRACK_AUDIO:
        return all_components(band_levels(track->soundtrack, time).at[track->band]);
    case TRACK_BANDS:
        return shortened_to_one(band_levels(track->soundtrack, time));
    default:
        return all_components(time);
    }
}

// An antiderivative of the signal.
static Components signal_area(const Track *track, double time) {
    if (track->kind == TRACK_KEYS)
        return area_up_to(track, find_key(track, time));
    return all_components(track->kind == TRACK_AUDIO
                              ? band_area(track->soundtrack, track->band, time)
                              : time * time / 2);
}

Components track_value(const Track *track, double time) {
    Components value = signal_value(track, time);
    for (int i = 0; i < MAX_COMPONENTS; i++)
        value.at[i] = track->base.at[i] + track->gain.at[i] * value.at[i];
    return value;
}

Components track_integral(const Track *track, double time) {
    assert(track->kind != TRACK_BANDS);
    const Components start = signal_area(track, 0);
    Components area = signal_area(track, time);
    for (int i = 0; i < MAX_COMPONENTS; i++)
        area.at[i] = track->base.at[i] * time + track->gain.at[i] * (area.at[i] - start.at[i]);
    return area;
}

double track_minimum(const Track *track, int component) {
    const double base = track->base.at[component], gain = track->gain.at[component];
    if (track->kind == TRACK_LINEAR)
        return gain == 0 ? base : -INFINITY;
    double least = track->kind == TRACK_KEYS ? INFINITY : base + fmin(gain, 0);
    for (size_t i = 0; i < track->key_count; i++)
        least = fmin(least, base + gain * track->keys[i].value.at[component]);
    return least;
}
