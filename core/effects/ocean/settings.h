// The ocean's parameters.
#pragma once

#include "core/params/param.h"
#include "core/texture/texture.h"

enum { DEPTH_AUTO, DEPTH_NONE };

typedef struct {
    TextureUse light, dark, map, bump, wave, noise, depth;
    double shore_width;
    CellList shore_cells;
    double water_speed, refract, strength, alpha, pure;
    Color pure_color;
    Vec2 pure_distance;
    double swell_frequency, swell_speed, glint;
    Vec2 map_flow;
    double foam_depth, wave_range, wave_speed, wave_delta, noise_range;
    double clarity, foam_width;
    double wave_size; // 0 where the textures follow the mesh
    double reflection_strength, reflection_scale;
} OceanSettings;

static inline bool has_auto_shore(const OceanSettings *s) {
    return !s->depth.texture && s->depth.word == DEPTH_AUTO;
}
