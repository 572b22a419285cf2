// The places of the fields in Fragments.fields, for code that does not know the vector's width.
#pragma once

#include "core/pipeline/pipeline.h"

enum {
    FIELD_COLOR = 0,
    FIELD_DIFFUSE = FIELD_COLOR + 4,
    FIELD_UV = FIELD_DIFFUSE + 3,
    FIELD_NORMAL = FIELD_UV + 2,
    FIELD_VERTEX_COLOR = FIELD_NORMAL + 3,
    FIELD_UV2 = FIELD_VERTEX_COLOR + 4,
    FIELD_TANGENT = FIELD_UV2 + 2,
    FIELD_LOCAL = FIELD_TANGENT + 4,
    FIELD_DRAW_DATA = FIELD_LOCAL + 3,
    FIELD_VARYINGS = FIELD_DRAW_DATA + 4,
    FIELD_PLANE_OFFSET = FIELD_VARYINGS + MAX_VARYINGS,
    FIELD_OCCLUSION,
    FIELD_SHADOWS,
    FIELD_COUNT = FIELD_SHADOWS + MAX_LIGHTS,
};
