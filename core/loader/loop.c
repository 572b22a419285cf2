// Moves each rate to the nearest one that travels a whole number of its periods in the scene.
#include "core/loader/loop.h"

#include <string.h>

// Differences below this fraction of the values are rounding.
#define TOLERANCE 1e-9

enum { MAX_FACTOR = 2 }; // the most that a rate may be multiplied by

static const char alternative[] = "\"loop\": \"crossfade\" loops anything";

static bool refuse(Loader *loader, const Animated *animated, const char *cause) {
    return loader_fail(loader, animated->place, "an exact loop cannot close, as %s; %s", cause,
                       alternative);
}

// The factor that makes `travel` a whole number of periods, at least one. It is large only for a
// slow rate: once the travel is a period or more, it is within a third of 1.
static double closing_factor(Loader *loader, const Animated *animated, double travel,
                             double period) {
    const double periods = fabs(travel / period), factor = fmax(1, round(periods)) / periods;
    if (factor > MAX_FACTOR + TOLERANCE && factor > loader->slowest_rate_factor) {
        loader->slowest_rate = animated->place;
        loader->slowest_rate_factor = factor;
    }
    return fabs(factor - 1) < TOLERANCE ? 1 : factor;
}

static bool is_same(double start, double end, double period) {
    const double change = end - start, rounds = period > 0 ? round(change / period) : 0;
    return fabs(change - rounds * period) <= TOLERANCE * (1 + fabs(start) + fabs(end));
}

// Finds the factor for one component of a track.
static bool close_component(Loader *loader, const Animated *animated, RatePeriod *period_of,
                            const void *settings, int component, double *factor) {
    const Track *track = &animated->track;
    const double duration = scene_duration(loader->scene);
    const double start = loader->scene->start_time, end = start + duration;
    const bool is_rate = animated->param->flags & PARAM_RATE;
    const bool changes = track->gain.at[component] != 0;
    *factor = 1;
    if (changes && track->soundtrack)
        return refuse(loader, animated, "this follows the audio");
    if (changes && track->kind == TRACK_LINEAR) {
        if (animated->period == 0)
            return refuse(loader, animated, "per_second never brings this value back");
        *factor = closing_factor(loader, animated, track->gain.at[component] * duration,
                                 animated->period);
    } else if (!is_same(track_value(track, start).at[component],
                        track_value(track, end).at[component], animated->period)) {
        Phrase cause = {""};
        phrase_add(&cause, "at t = %.10g these keys have not returned to their value at t = %.10g",
                   end, start);
        return refuse(loader, animated, cause.text);
    }
    if (!is_rate)
        return true;
    const double travel =
        track_integral(track, end).at[component] - track_integral(track, start).at[component];
    if (fabs(travel) < TOLERANCE)
        return true;
    const char *why_not = "this never repeats";
    const double period = period_of ? period_of(settings, animated->param, component, &why_not) : 0;
    if (period == 0)
        return refuse(loader, animated, why_not);
    if (period < INFINITY)
        *factor = closing_factor(loader, animated, travel, period);
    return true;
}

// A change too small to show in the message is not reported.
static bool note_change(Loader *loader, const Animated *animated, const Track *moved) {
    const Param *param = animated->param;
    const Track *written = &animated->track;
    const bool is_keyed = written->kind == TRACK_KEYS, is_rate = param->flags & PARAM_RATE;
    const Phrase from =
        components_describe(is_rate && !is_keyed ? written->base : written->gain, param);
    const Phrase to = components_describe(is_rate && !is_keyed ? moved->base : moved->gain, param);
    if (strcmp(from.text, to.text) == 0)
        return true;
    if (is_keyed)
        return loader_note(loader, "%s: the keys are multiplied by %s to close the loop",
                           animated->place, to.text);
    return loader_note(loader, "%s: %smoved from %s to %s to close the loop", animated->place,
                       is_rate ? "" : "per_second is ", from.text, to.text);
}

bool loop_close(Loader *loader, const Animated *animated, RatePeriod *period_of,
                const void *settings, Track *track) {
    for (int component = 0; component < param_components(animated->param); component++) {
        double factor;
        if (!close_component(loader, animated, period_of, settings, component, &factor))
            return false;
        track->gain.at[component] *= factor;
        if (animated->param->flags & PARAM_RATE)
            track->base.at[component] *= factor;
    }
    return note_change(loader, animated, track);
}

// The duration that is suggested is a multiple of the present one, so that repeating keys still
// close.
bool loop_check_slowest(Loader *loader) {
    if (!loader->slowest_rate)
        return true;
    const Scene *scene = loader->scene;
    const double times = ceil(loader->slowest_rate_factor / MAX_FACTOR - TOLERANCE / 4);
    return loader_fail(loader, loader->slowest_rate,
                       "to close an exact loop of %.10g s this would have to be %.3g times as "
                       "fast, and a rate is at most doubled; a duration of %.13g s (%.0f frames) "
                       "works, and %s",
                       scene_duration(scene), loader->slowest_rate_factor,
                       times * scene_duration(scene), times * scene->frame_count, alternative);
}
