// A scene's facets, and a quick way to set aside the many that share their plane with none of
// another look. Planes of one direction are gathered in thin slabs, and those are hashed.
#pragma once

#include "core/scene/facet_tree.h"

// All zeros is an empty one.
typedef struct {
    size_t count;
    PlacedFacet *facets;
    struct FacetSlabs *slabs; // of each facet
    LIST(int) looks;          // for each hash
} SlabbedFacets;

// Makes room for the facets, which are then not yet set.
bool slabbed_facets_create(SlabbedFacets *all, size_t count, Error *error);

// On any thread. A facet that is not finite is never contested.
void slabbed_facets_set(const SlabbedFacets *all, size_t index, const PlacedFacet *facet);

// Makes the tree's facets those that may be contested, in their order.
bool slabbed_facets_choose(SlabbedFacets *all, FacetTree *tree, Error *error);

void slabbed_facets_free(SlabbedFacets *all);
