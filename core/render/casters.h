// Which objects cast shadows, and where they and all others lie.
#pragma once

#include "core/render/snapshot.h"

// All zeros is an empty one.
typedef struct {
    Box *bounds;        // for each object, in the world, with its vertex function applied
    bool *casts;        // for each object, under the light in hand
    int left_out;       // the ground that is not drawn under that light, or -1
    bool any_in_clip;   // some vertex function gives positions in clip space
    Box scene;          // of all objects
    LIST(int) changing; // the casters that may be different at another time
    Scratch moved;
} Casters;

// Once for each time.
bool casters_measure(Casters *casters, Snapshot *snapshot, Error *error);

// Then once for each light: fills in `casts`. A ground that has nothing under it is left out, which
// spares most of the drawing and most of the filtering.
void casters_choose(Casters *casters, const Snapshot *snapshot, const Light *light);

// Of the changing casters that the view may see. While the view and this stay the same, so does the
// view's shadow map.
Digest casters_digest(const Casters *casters, const Snapshot *snapshot, const View *view);

void casters_free(Casters *casters);
