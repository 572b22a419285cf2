// Lights and ambient occlusion as a scene gives them.
#pragma once

#include "core/math/vector.h"

typedef enum { LIGHT_DIRECTIONAL, LIGHT_POINT, LIGHT_SPOT } LightType;

typedef struct {
    Vec3 direction; // of travel; any length
    Color color;    // at a distance of 1, unless it is directional
    LightType type;
    Vec3 position;
    double angle;   // degrees, across a spot's whole cone
    double feather; // the part of that angle in which it fades
    double range;   // 0 for no limit
    bool shadows;
    double softness; // the least width of a shadow's edge, in units
} Light;

typedef struct {
    double radius; // units; 0 without ambient occlusion
    double strength;
} AmbientOcclusion;
