// Finds the objects that have a face lying in a face of one drawn earlier. Rounding would decide
// pixel by pixel which of the two shows, so these, and no others, are drawn with a depth bias.
#pragma once

#include "core/scene/facet_slabs.h"
#include "core/scene/poses.h"

// A face that lies in another.
typedef struct Decal {
    int object;
    int layer; // the object's: 1 more than that of any object that it lies on, and at most 64
    Plane plane;
} Decal;

typedef LIST(struct FacetOwner) FacetOwners;

// All zeros is an empty one.
typedef struct {
    LIST(Decal) found; // by rising object

    // Private.
    bool is_final; // nothing that moves has a facet
    SlabbedFacets placed;
    FacetOwners moving;
    FacetTree tree;
    DigestMap facets_of_mesh;
    struct MaterialTraits *traits;
    Arena arena;
} Decals;

bool decals_update(Decals *decals, const ScenePoses *poses, Error *error);

// If they hold at all times, keeps them with the scene, so that no renderer has to find them again.
bool decals_store(const Decals *decals, const Scene *scene, Error *error);

void decals_free(Decals *decals);

// Whether a camera sees the front of a plane.
static inline bool faces_camera(Plane plane, bool orthographic, Vec3 eye, Vec3 forward) {
    return orthographic ? vec3_dot(plane.normal, forward) < 0 : plane_height(plane, eye) > 0;
}
