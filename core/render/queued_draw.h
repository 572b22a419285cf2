// Draws that are sorted before they join a pass's list, and the ways in which one may be altered.
#pragma once

#include "core/render/snapshot.h"

// What a blended object does about the water that it is in.
typedef enum {
    WATER_IGNORED,
    WATER_NEAR_PART, // only what is on the camera's side of the plane is drawn
    WATER_FAR_PART,
    WATER_FADES, // it is drawn after the water, and what is below fades with its depth
} WaterTreatment;

// An instance's pipeline as some of its objects need it. All zeros is the pipeline as it is.
typedef struct {
    int layer; // of depth bias: see decals.h
    WaterTreatment treatment;
    int water; // that instance
} Variant;

typedef struct QueuedDraw {
    int queue;
    double order, distance; // both 0 in the opaque queues
    size_t number;          // which settles ties
    int place; // among the draws of its queue and order: before (-1), or after (1), a water
    int object, instance;
    bool is_two_sided; // whatever its cull is
    Variant variant;
} QueuedDraw;

typedef LIST(QueuedDraw) QueuedDraws;
