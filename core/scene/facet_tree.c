#include "core/scene/facet_tree.h"

#include <stdlib.h>

// A search gives up after this many nodes, so that no heap of objects takes quadratic time.
enum { SEARCH_BUDGET = 400 };

typedef struct FacetKey {
    uint64_t group; // the normal's direction, and then the number of the plane
    double place;   // the distance along the normal, and then the place on a Z-order curve
    int facet;
} FacetKey;

// Node i has the children 2i and 2i + 1. The last two fields are of the facets that have joined.
typedef struct FacetNode {
    Box box; // x and y are along the plane's axes, and z is its number
    int layer, look;
} FacetNode;

static int compare_keys(const void *first, const void *second) {
    const FacetKey *a = first, *b = second;
    if (a->group != b->group)
        return a->group < b->group ? -1 : 1;
    if (a->place != b->place)
        return a->place < b->place ? -1 : 1;
    return a->facet - b->facet;
}

// The odd offset keeps the usual normals away from the steps.
uint64_t facet_direction_key(Vec3 n) {
    const double offset = 4096.37;
    return (uint64_t)(n.x * 4096 + offset) << 32 | (uint64_t)(n.y * 4096 + offset) << 16 |
           (uint64_t)(n.z * 4096 + offset);
}

static Box box_in_plane(const Facet *facet, const Vec3 axes[2], uint64_t plane) {
    const Affine map = {.x = facet->halves[0], .y = facet->halves[1], .origin = facet->centre};
    const Box unit = {{-1, -1, 0}, {1, 1, 0}};
    const Vec2 x = box_extent(&unit, &map, axes[0]), y = box_extent(&unit, &map, axes[1]);
    return (Box){{x.x, y.x, (double)plane}, {x.y, y.y, (double)plane}};
}

// Moves bit i of the low 32 to bit 2i.
static uint64_t spread_bits(uint64_t x) {
    x = (x | x << 16) & 0x0000ffff0000ffff;
    x = (x | x << 8) & 0x00ff00ff00ff00ff;
    x = (x | x << 4) & 0x0f0f0f0f0f0f0f0f;
    x = (x | x << 2) & 0x3333333333333333;
    return (x | x << 1) & 0x5555555555555555;
}

static double z_order(const Box *box, const Box *all) {
    const double scale = 0x1p19 / fmax(all->max.x - all->min.x, all->max.y - all->min.y);
    const uint64_t x = (uint64_t)scalar_clamp((box->min.x - all->min.x) * scale, 0, 0x1p19);
    const uint64_t y = (uint64_t)scalar_clamp((box->min.y - all->min.y) * scale, 0, 0x1p19);
    return (double)(spread_bits(x) | spread_bits(y) << 1);
}

// Makes the leaves from `first_leaf` on, for the facets of one plane, with neighbours together.
static void add_plane(FacetTree *tree, FacetKey *keys, size_t count, size_t first_leaf) {
    PlacedFacet *facets = tree->facets.items;
    Vec3 axes[2];
    plane_axes((Plane){facets[keys->facet].facet.normal, 0}, axes);
    Box all = box_in_plane(&facets[keys->facet].facet, axes, 0);
    for (size_t i = 1; i < count; i++)
        all = box_union(all, box_in_plane(&facets[keys[i].facet].facet, axes, 0));
    for (size_t i = 0; i < count; i++) {
        const Box box = box_in_plane(&facets[keys[i].facet].facet, axes, 0);
        keys[i].place = z_order(&box, &all);
    }
    qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t i = 0; i < count; i++) {
        PlacedFacet *facet = &facets[keys[i].facet];
        facet->leaf = (int)(first_leaf + i);
        tree->nodes.items[tree->leaf_count + facet->leaf].box =
            box_in_plane(&facet->facet, axes, first_leaf);
        tree->keys.items[facet->leaf].facet = keys[i].facet;
    }
}

// How many of the keys from `first` on lie in its plane. It is contested unless they all look
// alike.
static size_t plane_length(const FacetTree *tree, size_t first, bool *is_contested) {
    const FacetKey *keys = tree->keys.items;
    const PlacedFacet *facets = tree->facets.items, *own = &facets[keys[first].facet];
    size_t end = first + 1;
    for (*is_contested = false; end < tree->facets.count; end++) {
        const PlacedFacet *next = &facets[keys[end].facet];
        if (keys[end].group != keys[first].group ||
            keys[end].place - keys[first].place > own->tolerance + next->tolerance)
            break;
        *is_contested |= next->look == OWN_LOOK || next->look != own->look;
    }
    return end - first;
}

bool facet_tree_build(FacetTree *tree, Error *error) {
    const size_t count = tree->facets.count;
    if (!list_reserve(&tree->keys, count + 1, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        const Facet *facet = &tree->facets.items[i].facet;
        tree->facets.items[i].leaf = -1;
        tree->keys.items[i] = (FacetKey){facet_direction_key(facet->normal),
                                         vec3_dot(facet->normal, facet->centre), (int)i};
    }
    qsort(tree->keys.items, count, sizeof(FacetKey), compare_keys);

    bool is_contested;
    size_t leaves = 0;
    for (size_t first = 0, length; first < count; first += length) {
        length = plane_length(tree, first, &is_contested);
        leaves += is_contested ? length : 0;
    }
    for (tree->leaf_count = 1; tree->leaf_count < leaves;)
        tree->leaf_count *= 2;
    if (!list_reserve(&tree->nodes, 2 * tree->leaf_count, error))
        return false;
    for (size_t i = 0; i < 2 * tree->leaf_count; i++)
        tree->nodes.items[i].layer = -1;
    for (size_t first = 0, leaf = 0, length; first < count; first += length) {
        length = plane_length(tree, first, &is_contested);
        if (is_contested)
            add_plane(tree, tree->keys.items + first, length, leaf);
        leaf += is_contested ? length : 0;
    }
    return true;
}

void facet_tree_free(FacetTree *tree) {
    free(tree->facets.items);
    free(tree->keys.items);
    free(tree->nodes.items);
}

void facet_tree_join(FacetTree *tree, const PlacedFacet *facet, int layer) {
    const FacetNode own = {tree->nodes.items[tree->leaf_count + facet->leaf].box, layer,
                           facet->look};
    for (size_t i = tree->leaf_count + facet->leaf; i > 0; i /= 2) {
        FacetNode *node = &tree->nodes.items[i];
        *node = node->layer < 0
                    ? own
                    : (FacetNode){box_union(node->box, own.box), int_max(node->layer, layer),
                                  node->look == own.look ? own.look : OWN_LOOK};
    }
}

static bool boxes_meet(const Box *a, const Box *b) {
    return a->min.z <= b->max.z && b->min.z <= a->max.z && a->min.x < b->max.x &&
           b->min.x < a->max.x && a->min.y < b->max.y && b->min.y < a->max.y;
}

int facet_tree_highest_below(const FacetTree *tree, const PlacedFacet *facet,
                             FacetFilter *can_fight, const void *context) {
    const FacetNode *nodes = tree->nodes.items;
    const Box *box = &nodes[tree->leaf_count + facet->leaf].box;
    size_t pending[64] = {1};
    int highest = -1;
    for (int count = 1, budget = SEARCH_BUDGET; count > 0 && budget > 0; budget--) {
        const size_t i = pending[--count];
        if (nodes[i].layer <= highest || !boxes_meet(&nodes[i].box, box) ||
            (facet->look != OWN_LOOK && facet->look == nodes[i].look))
            continue;
        if (i < tree->leaf_count) {
            const bool second_is_higher = nodes[2 * i + 1].layer > nodes[2 * i].layer;
            pending[count++] = 2 * i + !second_is_higher;
            pending[count++] = 2 * i + second_is_higher;
            continue;
        }
        const PlacedFacet *other =
            &tree->facets.items[tree->keys.items[i - tree->leaf_count].facet];
        if (can_fight(context, facet->object, other->object) &&
            facets_overlap(&facet->facet, &other->facet))
            highest = nodes[i].layer;
    }
    return highest;
}
