// Finds where opaque objects break a water's plane, and makes its "auto" shore from that.
#pragma once

#include "core/render/snapshot.h"

typedef LIST(ShoreSegment) Segments;

// All zeros is an empty one.
typedef struct {
    Shore shore;
    Segments segments, earlier_segments;

    bool made; // and if so, for which water
    int32_t style;
    double width;
    Vec2 min, max;
} Waterline;

bool waterline_update(Waterline *waterline, const Snapshot *snapshot, const Shader *water,
                      Error *error);
void waterline_free(Waterline *waterline);
