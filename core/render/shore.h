// The passes that make "auto" shores. Each cuts the opaque objects with the water's plane, and maps
// the distance from that waterline, as finely as the camera sees it, for the water's effect.
#pragma once

#include "core/render/snapshot.h"

// All zeros is an empty one.
typedef struct {
    LIST(struct Waterline *) waterlines;
    Scratch moved; // the positions of a mesh whose vertex function moves them
} ShorePasses;

// Sets the instances' inputs.
bool shores_draw(ShorePasses *shores, Snapshot *snapshot, Error *error);
void shores_free(ShorePasses *shores);
