// From a builder that has been read to the struct and the Animation that a Scene keeps.
#pragma once

#include "core/loader/loop.h"

// The table's colours, in sections too, from sRGB to the scene's colour space.
void builder_decode_colors(const Loader *loader, const ParamTable *table, void *fields);

// Animates a field that the scene gives as a constant. `place` names the struct.
bool builder_add_track(Loader *loader, const char *place, const Param *row, Track track,
                       Builder field);

// Does so for each rate that is a constant other than zero, so that its field holds its integral.
bool builder_add_rates(Loader *loader, const ParamTable *table, const char *place, Builder builder);

// Makes the Animation of a builder's first `size` bytes, or NULL if they have none, and sets
// `fields` to their values at the scene's start. This checks that tracks stay in range, and closes
// an exact loop. `period` is for the struct's rates, if it has any.
bool builder_animate(Loader *loader, Builder builder, size_t size, RatePeriod *period, void *fields,
                     const Animation **animation);
