// The views through which a light's shadow maps are drawn.
//
// A cascade's texels lie on a grid that is fixed in the world, with a size that is a power of two.
// However the camera moves, a still shadow is then drawn on the same texels, and cannot crawl.
#pragma once

#include "core/render/casters.h"

typedef struct {
    View view;  // its width is 0 where nothing casts a shadow that can be seen
    int radius; // of the filter, in texels
} ShadowView;

// Fills in all of the shadow but its maps, and one view for each of those.
void shadow_views_fit(Shadow *shadow, ShadowView views[MAX_SHADOW_MAPS], const Light *light,
                      const Casters *casters, const Snapshot *snapshot);

// About how many texels a light's maps have together, for a picture of so many rows.
double shadow_views_guess_texels(const Light *light, int rows);
