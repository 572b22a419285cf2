// Ambient occlusion, worked out from the opaque scene's depth at a reduced size.
#pragma once

#include "core/lighting/light.h"
#include "core/raster/view.h"
#include "core/simd/isa.h"
#include "core/texture/texture.h"

typedef struct {
    float occlusion, depth;
} OcclusionTexel;

// The top row is first. All zeros is an empty one.
typedef struct {
    int width, height;
    size_t stride;
    OcclusionTexel *texels; // (0, 0); a border repeats the edges
    float scale[2];         // texels for each pixel of the picture
    float tolerance[2];     // depths that differ by [0] + [1] * depth are of different surfaces
    Scratch memory;
} OcclusionMap;

// `depth` was drawn through `view`, top row first. `picture` is the view whose fragments will read
// the map.
typedef bool OcclusionCompute(OcclusionMap *map, const Texture *depth, const View *view,
                              const View *picture, AmbientOcclusion settings, Error *error);
ISA_DECLARE(OcclusionCompute, occlusion_compute);
