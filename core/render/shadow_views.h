// The views through which a light's shadow maps are drawn.
//
// A cascade's texels lie on a grid that is fixed to the light, with a size that is a power of two.
// However the camera moves, a still shadow is then drawn on the same texels, and cannot crawl.
#pragma once

#include "core/render/casters.h"

typedef struct {
    View view;       // its width is 0 where nothing casts a shadow that can be seen
    Affine to_light; // rigid; the view's `to_eye` may shear that
    int radius;      // of the filter, in texels
} ShadowView;

// Each fills in the shadow's layout and footprints, and one view for each of its maps.
void sun_views_fit(Shadow *shadow, ShadowView views[MAX_SHADOW_MAPS], const Light *light,
                   const Casters *casters, const Snapshot *snapshot);
void lamp_views_fit(Shadow *shadow, ShadowView views[MAX_SHADOW_MAPS], const Light *light,
                    const Casters *casters, const Snapshot *snapshot);

// About how many texels a light's maps have together, for a picture of so many rows.
double shadow_views_guess_texels(int rows);

// ---- What the two share

enum { MAX_VIEWERS = 9 }; // the camera, and mirrors

// The views whose fragments will look shadows up.
typedef struct {
    int count;
    View views[MAX_VIEWERS];
    double footprint; // units, at an eye depth of 1 or, in an orthographic view, at any
    Vec2 depths;      // the least and the greatest at which there may be anything to see; else 1
    int margin;       // texels that a map needs around what they see
} Viewers;

Viewers viewers_find(const Casters *casters, const Snapshot *snapshot);

// Looking along `forward`, which has a length of 1.
Affine axes_along(Vec3 forward);

// The exponent of the least power of two that is above a size.
int exponent_above(double size);

// Of the filter, for half a softness of so many texels.
int filter_radius(double texels);

// A cascade's edges move in steps, so that it can serve for many frames. These are the edges, in
// texels, that hold a stretch and its margin, or as much about its middle as a map can.
Vec2 snap_outward(double low, double high, int margin, int step);
