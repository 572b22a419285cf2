// Shadow maps, as the lighting stages read them.
#pragma once

#include "core/math/matrix.h"
#include "core/simd/isa.h"
#include "core/texture/texture.h"

// The filter reaches this many texels to either side: the least for a sharp edge that does not
// crawl, and the most for a soft one.
enum { SHADOW_LEAST_RADIUS = 2, SHADOW_MAX_RADIUS = 6 };

// Of the cone within which a texel shadows a point (shadow_filter.h), in depth for each unit
// across.
enum { SHADOW_LEAST_SLOPE = 2 };

// Rounding in the map's distances is allowed for by this share of a texel's step up the cone.
#define SHADOW_SLOPE_BIAS 0.1f

// The taps along a row that one window, or one Row, gives each lane.
enum { TAPS_AT_ONCE = 4 };

enum { SHADOW_MAX_SIDE = 4096 }; // texels

// The distances from the light, in TEXTURE_R_FLOAT with the top row first. Texels have their
// centres at whole u and v.
typedef struct {
    Texture distances;
    Matrix to_light; // from a fragment's position to the light's space, with z along the map's axis
    Matrix to_texels; // to (u, v, z), or in perspective to (u * z, v * z, z)
    float zoom;       // texels for each unit of x and y, or in perspective of x / z and y / z
    float far;        // the distance where nothing casts
    float rounding;   // the most that a fragment's position may be off
    int radius;       // that the filter may reach; even
    bool perspective;

    uint32_t *eroded; // see shadow_erosion.h
    size_t capacity;  // texels, of the one block that holds the distances and that
} ShadowMap;

// A light has cascades, each with texels twice as large as the one before; a point light has them
// on each face of a cube. A fragment takes the first whose texel is no smaller than its footprint,
// and fades into the next as it comes near to that size.
enum { MAX_LAMP_CASCADES = 8, MAX_SHADOW_MAPS = CUBE_FACES * MAX_LAMP_CASCADES };
enum { CASCADE_FADE_PARTS = 8 };
#define CASCADE_FADE_START (1 - 0.5 / CASCADE_FADE_PARTS)

// A surface seen at a slant has a longer footprint, up to so many times. Finer shadows would
// flicker.
enum { MAX_FOOTPRINT_STRETCH = 4 };

// A smooth mesh is looked up at most so many footprints above its triangles (shadow_stages.c).
enum { MAX_LIFT = 24 };

typedef enum { SHADOW_PARALLEL, SHADOW_CONE, SHADOW_CUBE } ShadowLayout;

typedef struct {
    ShadowLayout layout;
    int count, cascades;                    // of all the maps, and of each face's
    const ShadowMap *maps[MAX_SHADOW_MAPS]; // NULL where nothing casts; faces as in cube_map.h
    float half_softness;                    // units

    // A footprint, in the first cascade's texels, is eye depth * slope + base. For a lamp, those
    // are its texels at a distance of 1, and softness sets a least footprint.
    float footprint_slope, footprint_base, least_footprint;
    float first_texel; // units

    // About how many texels, in u and v, the next tile will look from this one: for prefetching.
    int next_tile[2];
} Shadow;

// Whether a map's memory is enough for so many texels, and would not be wasted on them.
bool shadow_map_suits(const ShadowMap *map, size_t texels);

// Gives a map, which is all zeros or an earlier one, room for its distances and their eroded copy.
// The sides are multiples of 64.
bool shadow_map_reserve(ShadowMap *map, int width, int height, Error *error);

// Fills in `eroded`, once the distances are drawn.
typedef bool ShadowErosion(ShadowMap *map, Error *error);
ISA_DECLARE(ShadowErosion, shadow_map_erode);

void shadow_map_free(ShadowMap *map);
