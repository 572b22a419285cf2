// Evaluates and integrates tracks in closed form, so that no frame depends on another.
#include "core/animation/track.h"

#include "core/math/vector.h"

// Seconds. A frame whose time falls short of a key's only by rounding still shows the jump there.
#define JUMP_SLACK 1e-9

static Parts all_parts(double value) {
    return (Parts){{value, value, value, value}};
}

// The integral of the eased share of the way from one key to the next, over shares 0 to u.
static double eased_area(Ease ease, double u) {
    return ease == EASE_STEP ? 0 : ease == EASE_SMOOTH ? u * u * u * (1 - u / 2) : u * u / 2;
}

static double eased(Ease ease, double u) {
    return ease == EASE_STEP ? 0 : ease == EASE_SMOOTH ? u * u * (3 - 2 * u) : u;
}

// A time, as seen from the keys.
typedef struct {
    const Keyframe *from, *to; // the same key before the first and after the last
    double since;              // seconds after `from`
    double share;              // of the way to `to`
    double rounds;             // whole repeats that have passed
} KeyPlace;

static KeyPlace find_key(const Track *track, double time) {
    const Keyframe *first = track->keys, *last = first + track->key_count - 1;
    KeyPlace place = {.from = first};
    if (track->repeat) {
        const double period = last->time - first->time;
        place.rounds = floor((time - first->time + JUMP_SLACK) / period);
        time = scalar_clamp(time - place.rounds * period, first->time, last->time);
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
        place.share = place.since / (place.to->time - place.from->time);
    return place;
}

static Parts area_up_to(const Track *track, KeyPlace place) {
    const double weight =
        (place.to->time - place.from->time) * eased_area(track->ease, place.share);
    Parts area;
    for (int i = 0; i < MAX_PARTS; i++) {
        const double from = place.from->value.part[i], to = place.to->value.part[i];
        area.part[i] = place.from->area.part[i] + from * place.since + (to - from) * weight +
                       place.rounds * track->keys[track->key_count - 1].area.part[i];
    }
    return area;
}

void track_prepare(Track *track) {
    Digest *digest = &track->signal_digest;
    DIGEST_ADD_NUMBERS(digest, track->kind, track->ease, track->repeat, track->band);
    if (track->soundtrack)
        digest_add(digest, &track->soundtrack->digest, sizeof(Digest));
    for (size_t i = 0; i < track->key_count; i++) {
        Keyframe *key = &track->keys[i];
        if (i > 0)
            key->area = area_up_to(track, (KeyPlace){key - 1, key, key->time - key[-1].time, 1, 0});
        DIGEST_ADD_NUMBERS(digest, key->time);
        digest_add_numbers(digest, key->value.part, MAX_PARTS);
    }
}

// The level is a line between steps and rises from 0 at step -1, so trapezoids are exact.
bool soundtrack_sum(Soundtrack *soundtrack, Arena *arena, Error *error) {
    const AudioLevels *steps = soundtrack->audio.steps.items;
    const size_t count = soundtrack->audio.steps.count;
    soundtrack->areas = arena_new(arena, count, sizeof(Parts), error);
    Parts sum = {0};
    for (size_t step = 0; soundtrack->areas && step < count; step++) {
        for (int band = 0; band < AUDIO_BANDS; band++) {
            soundtrack->areas[step].part[band] = sum.part[band] + steps[step].band[band] / 2.0;
            sum.part[band] += steps[step].band[band];
        }
    }
    return soundtrack->areas != NULL;
}

static double band_area(const Soundtrack *soundtrack, int band, double time) {
    const Audio *audio = &soundtrack->audio;
    const double count = (double)audio->steps.count;
    const double at = scalar_clamp((time + soundtrack->offset) * AUDIO_STEPS_PER_SECOND, -1, count);
    const double step = fmin(floor(at), count - 1);
    const double before = step < 0 ? 0 : soundtrack->areas[(size_t)step].part[band];
    const double levels = audio_level(audio, band, step / AUDIO_STEPS_PER_SECOND) +
                          audio_level(audio, band, at / AUDIO_STEPS_PER_SECOND);
    return (before + (at - step) * levels / 2) / AUDIO_STEPS_PER_SECOND;
}

static Parts band_levels(const Soundtrack *soundtrack, double time) {
    Parts levels;
    for (int band = 0; band < AUDIO_BANDS; band++)
        levels.part[band] = audio_level(&soundtrack->audio, band, time + soundtrack->offset);
    return levels;
}

static Parts shortened_to_one(Parts parts) {
    double square = 0;
    for (int i = 0; i < MAX_PARTS; i++)
        square += parts.part[i] * parts.part[i];
    for (int i = 0; i < MAX_PARTS && square > 1; i++)
        parts.part[i] /= sqrt(square);
    return parts;
}

static Parts eased_keys(const Track *track, double time) {
    const KeyPlace place = find_key(track, time);
    Parts value;
    for (int i = 0; i < MAX_PARTS; i++)
        value.part[i] = scalar_mix(place.from->value.part[i], place.to->value.part[i],
                                   eased(track->ease, place.share));
    return value;
}

static Parts signal_value(const Track *track, double time) {
    switch (track->kind) {
    case TRACK_KEYS:
        return eased_keys(track, time);
    case TRACK_AUDIO:
        return all_parts(band_levels(track->soundtrack, time).part[track->band]);
    case TRACK_BANDS:
        return shortened_to_one(band_levels(track->soundtrack, time));
    default:
        return all_parts(time);
    }
}

// From some fixed time.
static Parts signal_area(const Track *track, double time) {
    if (track->kind == TRACK_KEYS)
        return area_up_to(track, find_key(track, time));
    return all_parts(track->kind == TRACK_AUDIO ? band_area(track->soundtrack, track->band, time)
                                                : time * time / 2);
}

Parts track_value(const Track *track, double time) {
    Parts value = signal_value(track, time);
    for (int i = 0; i < MAX_PARTS; i++)
        value.part[i] = track->base.part[i] + track->gain.part[i] * value.part[i];
    return value;
}

Parts track_integral(const Track *track, double time) {
    const Parts start = signal_area(track, 0);
    Parts area = signal_area(track, time);
    for (int i = 0; i < MAX_PARTS; i++)
        area.part[i] =
            track->base.part[i] * time + track->gain.part[i] * (area.part[i] - start.part[i]);
    return area;
}

double track_least(const Track *track, int part) {
    const double base = track->base.part[part], gain = track->gain.part[part];
    if (track->kind == TRACK_LINE)
        return gain == 0 ? base : -INFINITY;
    double least = track->kind == TRACK_KEYS ? INFINITY : base + fmin(gain, 0);
    for (size_t i = 0; i < track->key_count; i++)
        least = fmin(least, base + gain * track->keys[i].value.part[part]);
    return least;
}
