// Every ease is a cubic at most. A spline is a cubic Hermite curve: the smooth ease, plus a term
// for the velocity at each end.
#include "core/animation/keyframe.h"

#include "core/math/vector.h"

// The fraction of the change that is made at the fraction `u` of the time.
static double eased(Ease ease, double u) {
    switch (ease) {
    case EASE_LINEAR:
        return u;
    case EASE_STEP:
        return 0;
    case EASE_IN:
        return u * u;
    case EASE_OUT:
        return u * (2 - u);
    default:
        return u * u * (3 - 2 * u);
    }
}

// Its integral from 0 to `u`.
static double eased_area(Ease ease, double u) {
    switch (ease) {
    case EASE_LINEAR:
        return u * u / 2;
    case EASE_STEP:
        return 0;
    case EASE_IN:
        return u * u * u / 3;
    case EASE_OUT:
        return u * u * (1 - u / 3);
    default:
        return u * u * u * (1 - u / 2);
    }
}

double segment_value(const Keyframe *from, const Keyframe *to, int component, double u) {
    const double value =
        scalar_mix(from->value.at[component], to->value.at[component], eased(from->ease, u));
    if (from->ease != EASE_SPLINE)
        return value;
    const double leaving = from->velocity.at[component], arriving = to->velocity.at[component];
    return value + (to->time - from->time) * u * (1 - u) * (leaving * (1 - u) - arriving * u);
}

double segment_area(const Keyframe *from, const Keyframe *to, int component, double u) {
    const double span = to->time - from->time;
    const double change = to->value.at[component] - from->value.at[component];
    const double area = change * (span * eased_area(from->ease, u));
    if (from->ease != EASE_SPLINE)
        return area;
    const double leaving = from->velocity.at[component] * (6 - u * (8 - 3 * u));
    const double arriving = to->velocity.at[component] * u * (4 - 3 * u);
    return area + span * span * u * u * (leaving - arriving) / 12;
}

// The mean velocity of the segment that starts at `key`.
static double slope(const Keyframe *key, int component) {
    return (key[1].value.at[component] - key->value.at[component]) / (key[1].time - key->time);
}

// At the key between the segments that start at `before` and at `after`. Beside another ease, a
// spline takes on that one's velocity.
static double velocity_between(const Keyframe *before, const Keyframe *after, int component) {
    const double in = slope(before, component), out = slope(after, component);
    if (before->ease != EASE_SPLINE)
        return before->ease == EASE_LINEAR ? in : before->ease == EASE_IN ? 2 * in : 0;
    if (after->ease != EASE_SPLINE)
        return after->ease == EASE_LINEAR ? out : after->ease == EASE_OUT ? 2 * out : 0;
    if (in * out <= 0)
        return 0;
    // That of the parabola through the three keys, within Fritsch and Carlson's bound, which keeps
    // the curve from overshooting them.
    const double span_in = before[1].time - before->time, span_out = after[1].time - after->time;
    const double bound = 3 * fmin(fabs(in), fabs(out));
    return scalar_clamp((in * span_out + out * span_in) / (span_in + span_out), -bound, bound);
}

void keys_set_velocities(Keyframe *keys, size_t count, bool repeat) {
    for (size_t i = 0; i < count; i++) {
        const bool is_first = i == 0, is_last = i == count - 1;
        if (!repeat && (is_first || is_last))
            continue; // the value is at rest beyond them
        const Keyframe *before = &keys[is_first ? count - 2 : i - 1],
                       *after = &keys[is_last ? 0 : i];
        for (int component = 0; component < MAX_COMPONENTS; component++)
            keys[i].velocity.at[component] = velocity_between(before, after, component);
    }
}
