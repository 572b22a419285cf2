// "loop": "exact": makes all that moves end the scene where it began.
#pragma once

#include "core/loader/builder.h"

// As EffectType.period. It may also be infinite, if the travel makes no difference.
typedef double RatePeriod(const void *settings, const Param *rate, int component,
                          const char **why_not);

// Moves the rate in `track`, a copy of the animated value's own, or says why it cannot close.
// `period` is asked about a rate, with the `settings` at the scene's start; it may be NULL.
bool loop_close(Loader *loader, const Animated *animated, RatePeriod *period, const void *settings,
                Track *track);

// After all tracks: fails if some rate is too slow, and names a duration that suits them all.
bool loop_check_slowest(Loader *loader);
