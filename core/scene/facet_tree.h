// The facets of a scene that share their planes, and a tree of bounding boxes that finds which of
// them overlap. Facets join it one by one, as their objects are drawn.
#pragma once

#include "core/mesh/facets.h"

enum { OWN_LOOK = -1 };

typedef struct {
    Facet facet;      // in the world
    double tolerance; // units by which another's plane may miss this one's
    int object;
    int look; // equal for objects that look alike wherever they coincide, or else OWN_LOOK

    int leaf; // set by facet_tree_build; -1 if the facet is alone in its plane
} PlacedFacet;

// All zeros is an empty one. Its memory is reused.
typedef struct {
    LIST(PlacedFacet) facets; // for the caller to fill in
    LIST(struct FacetKey) keys;
    LIST(struct FacetNode) nodes;
    size_t leaf_count; // a power of two
} FacetTree;

// A normal in steps of 1/4096. Only facets with the same key can share a plane.
uint64_t facet_direction_key(Vec3 n);

// No facet has joined it yet.
bool facet_tree_build(FacetTree *tree, Error *error);
void facet_tree_free(FacetTree *tree);

void facet_tree_join(FacetTree *tree, const PlacedFacet *facet, int layer);

// Whether two objects' facets can fight for a pixel at all.
typedef bool FacetFilter(const void *context, int object, int other);

// The highest layer of the joined facets with another look that this one overlaps, or -1.
int facet_tree_highest_below(const FacetTree *tree, const PlacedFacet *facet,
                             FacetFilter *can_fight, const void *context);
