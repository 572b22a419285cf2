// A scene's facets, and a quick way to set aside the many that share their plane with none of
// another look. Planes of one direction are gathered in thin slabs, and those are hashed.
#pragma once

#include "core/scene/facet_tree.h"

// All zeros is an empty one.
typedef struct {
    LIST(PlacedFacet) facets;
    LIST(struct FacetSlabs) slabs; // of each facet
    LIST(int) looks;               // for each hash
} SlabbedFacets;

// Replaces a facet, or adds one at the end. One that is not finite is never contested.
bool slabbed_facets_set(SlabbedFacets *all, size_t index, const PlacedFacet *facet, Error *error);

// Makes the tree's facets those that may be contested, in their order.
bool slabbed_facets_choose(SlabbedFacets *all, FacetTree *tree, Error *error);

void slabbed_facets_free(SlabbedFacets *all);
