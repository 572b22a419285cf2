// "loop": "exact": makes all that moves end the scene where it began.
#pragma once

#include "core/loader/builder.h"

// Moves the rate in `track`, a copy of the animated value's own, or says why it cannot close.
// `settings` are those of `effect` at the scene's start; without an effect they are not used.
bool loop_close(Loader *loader, const Animated *animated, const EffectType *effect,
                const void *settings, Track *track);

// After all tracks: fails if some rate is too slow, and names a duration that suits them all.
bool loop_check_slowest(Loader *loader);
