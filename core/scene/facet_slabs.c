#include "core/scene/facet_slabs.h"

#include <assert.h>
#include <stdlib.h>

#include "core/math/random.h"

enum { NO_LOOK = -2, MIXED_LOOKS = -3, SLABS_A_UNIT = 1024 };

typedef struct FacetSlabs {
    uint32_t hashes[2]; // of the slabs at the two ends of what its plane may be taken for
    int look;           // NO_LOOK if it is not finite
    bool spans_more;    // there may be slabs between those two
} FacetSlabs;

// The odd offset keeps the usual planes away from the slabs' sides.
static uint32_t slab_hash(uint64_t direction, double distance) {
    const double slab = scalar_clamp(distance * SLABS_A_UNIT + 0.37, -0x1p50, 0x1p50);
    return (uint32_t)random_hash(direction * 0x9e3779b97f4a7c15 + (int64_t)(slab + 0x1p51));
}

static FacetSlabs slabs_of(const PlacedFacet *placed) {
    if (!isfinite(placed->tolerance))
        return (FacetSlabs){.look = NO_LOOK};
    const uint64_t direction = facet_direction_key(placed->facet.normal);
    const double distance = vec3_dot(placed->facet.normal, placed->facet.centre);
    const double reach = 3 * placed->tolerance;
    return (FacetSlabs){
        {slab_hash(direction, distance - reach), slab_hash(direction, distance + reach)},
        placed->look,
        2 * reach * SLABS_A_UNIT >= 1};
}

bool slabbed_facets_create(SlabbedFacets *all, size_t count, Error *error) {
    *all = (SlabbedFacets){count, memory_aligned(count, sizeof(PlacedFacet), error),
                           .slabs = memory_aligned(count, sizeof(FacetSlabs), error)};
    return all->facets && all->slabs;
}

void slabbed_facets_set(const SlabbedFacets *all, size_t index, const PlacedFacet *facet) {
    assert(index < all->count);
    all->facets[index] = *facet;
    all->slabs[index] = slabs_of(facet);
}

static int *look_in(const SlabbedFacets *all, uint32_t hash) {
    return &all->looks.items[hash & (all->looks.count - 1)];
}

static void add_look(int *slab, int look) {
    *slab = *slab == NO_LOOK || (*slab == look && look != OWN_LOOK) ? look : MIXED_LOOKS;
}

// Returns whether the slabs have caught every facet.
static bool gather_looks(const SlabbedFacets *all) {
    for (size_t i = 0; i < all->looks.count; i++)
        all->looks.items[i] = NO_LOOK;
    bool caught = true;
    for (size_t i = 0; i < all->count; i++) {
        const FacetSlabs *own = &all->slabs[i];
        caught &= !own->spans_more;
        if (own->look != NO_LOOK)
            add_look(look_in(all, own->hashes[0]), own->look);
        if (own->hashes[1] != own->hashes[0])
            add_look(look_in(all, own->hashes[1]), own->look);
    }
    return caught;
}

bool slabbed_facets_choose(SlabbedFacets *all, FacetTree *tree, Error *error) {
    size_t size = 16;
    while (size < 2 * all->count)
        size *= 2;
    if (!list_reserve(&all->looks, size, error))
        return false;
    all->looks.count = size;
    const bool caught = gather_looks(all);
    tree->facets.count = 0;
    for (size_t i = 0; i < all->count; i++) {
        const FacetSlabs *own = &all->slabs[i];
        if (own->look != NO_LOOK &&
            (!caught || *look_in(all, own->hashes[0]) == MIXED_LOOKS ||
             *look_in(all, own->hashes[1]) == MIXED_LOOKS) &&
            !list_append(&tree->facets, all->facets[i], error))
            return false;
    }
    return true;
}

void slabbed_facets_free(SlabbedFacets *all) {
    free(all->facets);
    free(all->slabs);
    free(all->looks.items);
    *all = (SlabbedFacets){0};
}
