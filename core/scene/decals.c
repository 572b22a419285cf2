#include "core/scene/decals.h"

#include <stdlib.h>

#include "core/os/parallel.h"
#include "core/scene/store.h"

enum { MAX_LAYER = 64 };
enum { OBJECTS_A_STEP = 512 }; // of a parallel loop

typedef struct MaterialTraits {
    bool follows_place; // its colour depends only on where a point is and which way it faces
    bool blends;        // whatever the object's `blend` is
    bool is_water;      // it blends, but opaque things float on it
    bool orders_itself; // it has a depth test, a bias or an opaque queue of its own
    bool overrides_cull;
    Cull cull;
} MaterialTraits;

typedef struct {
    int count;
    Facet facets[];
} MeshFacets;

// An object that has facets.
typedef struct FacetOwner {
    int object;
    const MeshFacets *own;
    bool fronts, backs; // which sides of them are drawn
    size_t first;       // among Decals.placed
} FacetOwner;

static bool orders_itself(const RenderState *state) {
    return state->depth_compare != COMPARE_LESS_EQUAL || state->depth_bias != 0 ||
           state->depth_bias_slope != 0 ||
           (state->queue != QUEUE_OPAQUE && state->queue <= QUEUE_LAST_OPAQUE);
}

static MaterialTraits traits_of(const Material *material) {
    const Pipeline pipeline = material_pipeline(material, 0);
    const unsigned of_mesh =
        INPUT_UV | INPUT_UV2 | INPUT_VERTEX_COLOR | INPUT_TANGENT | INPUT_LOCAL;
    return (MaterialTraits){!(pipeline.inputs & of_mesh) && !(pipeline.uses & USES_OBJECT) &&
                                !pipeline.vertex && !pipeline.shades_vertices &&
                                !material->vertex_colors,
                            pipeline.state.keeps_depth,
                            pipeline.uses & USES_PLANE && material->type->translucent,
                            orders_itself(&pipeline.state),
                            pipeline.state.overrides_cull,
                            pipeline.state.cull};
}

static bool blends(const Decals *decals, const SceneObject *object) {
    return object->blend != BLEND_OPAQUE || decals->traits[object->material].blends;
}

static int look_of(const Decals *decals, const SceneObject *object) {
    return decals->traits[object->material].follows_place && !blends(decals, object)
               ? object->material
               : OWN_LOOK;
}

static bool all_look_alike(const Decals *decals, const Scene *scene) {
    for (int i = 1; i < scene->object_count; i++) {
        const int look = look_of(decals, &scene->objects[i]);
        if (look == OWN_LOOK || look != look_of(decals, scene->objects))
            return false;
    }
    return true;
}

// ---- Facets

static const MeshFacets *facets_of(Decals *decals, const Mesh *mesh, Error *error) {
    Digest key = {0};
    digest_add(&key, &(uintptr_t){(uintptr_t)mesh}, sizeof(uintptr_t));
    MeshFacets *known = digest_map_get(&decals->facets_of_mesh, key);
    if (known)
        return known;
    Facet facets[MAX_FACETS];
    const int count = mesh_find_facets(mesh, facets);
    if (!(known = arena_new(&decals->arena, 1, sizeof *known + count * sizeof(Facet), error)))
        return NULL;
    known->count = count;
    memcpy(known->facets, facets, count * sizeof(Facet));
    return digest_map_put(&decals->facets_of_mesh, key, known, error) ? known : NULL;
}

typedef struct {
    const Decals *decals;
    const ScenePoses *poses;
    const FacetOwners *owners;
} Placing;

static void place_facets(const Decals *decals, const ScenePoses *poses, const FacetOwner *owner) {
    const Affine *transform = &poses->of_object[owner->object]->transform;
    const int look = look_of(decals, &poses->scene->objects[owner->object]);
    size_t next = owner->first;
    for (int i = 0; i < owner->own->count; i++) {
        const Facet facet = facet_transformed(&owner->own->facets[i], transform);
        // The mesh's floats place a face less exactly the farther it is from the mesh's origin.
        const double arm = vec3_dot(facet.normal, vec3_sub(facet.centre, transform->origin));
        PlacedFacet placed = {facet, 5e-7 + 1e-7 * fabs(arm), owner->object, look, -1};
        if (owner->fronts)
            slabbed_facets_set(&decals->placed, next++, &placed);
        placed.facet.normal = vec3_scale(facet.normal, -1);
        if (owner->backs)
            slabbed_facets_set(&decals->placed, next++, &placed);
    }
}

static bool place_step(void *context, int step, Error *error) {
    (void)error;
    const Placing *placing = context;
    const int end = int_min((step + 1) * OBJECTS_A_STEP, (int)placing->owners->count);
    for (int i = step * OBJECTS_A_STEP; i < end; i++)
        place_facets(placing->decals, placing->poses, &placing->owners->items[i]);
    return true;
}

static bool place_owners(const Decals *decals, const ScenePoses *poses, const FacetOwners *owners,
                         Error *error) {
    return parallel_for(divide_up((int)owners->count, OBJECTS_A_STEP), place_step,
                        &(Placing){decals, poses, owners}, error);
}

// The inside of a solid is hidden by its outside, so only a flat mesh shows both sides.
static bool list_owners(Decals *decals, const ScenePoses *poses, FacetOwners *owners,
                        size_t *facet_count, Error *error) {
    for (int i = 0; i < poses->scene->object_count; i++) {
        const SceneObject *object = &poses->scene->objects[i];
        const MaterialTraits *traits = &decals->traits[object->material];
        const bool is_deformed = poses->of_object[i]->mesh != object->mesh;
        if (is_deformed || traits->orders_itself)
            continue;
        const Cull cull = traits->overrides_cull ? traits->cull : object->cull;
        const FacetOwner owner = {i, facets_of(decals, object->mesh, error), cull != CULL_FRONT,
                                  cull == CULL_FRONT || (cull == CULL_NONE && object->mesh->flat),
                                  *facet_count};
        if (!owner.own)
            return false;
        *facet_count += (size_t)owner.own->count * (owner.fronts + owner.backs);
        if (owner.own->count > 0 &&
            (!list_append(owners, owner, error) ||
             (object->motion && !list_append(&decals->moving, owner, error))))
            return false;
    }
    return true;
}

static bool place_all(Decals *decals, const ScenePoses *poses, Error *error) {
    FacetOwners owners = {0};
    size_t count = 0;
    const bool ok = list_owners(decals, poses, &owners, &count, error) &&
                    slabbed_facets_create(&decals->placed, count, error) &&
                    place_owners(decals, poses, &owners, error);
    free(owners.items);
    return ok;
}

// ---- Layers

typedef struct {
    const Decals *decals;
    const ScenePoses *poses;
} Laying;

// One mesh drawn twice in one place has equal depths, and a model's parts are made to fit. What
// blends writes no depth.
static bool can_fight(const void *context, int first, int second) {
    const Laying *laying = context;
    const ScenePoses *poses = laying->poses;
    const SceneObject *a = &poses->scene->objects[first], *b = &poses->scene->objects[second];
    const void *own = &poses->of_object[first]->transform,
               *other = &poses->of_object[second]->transform;
    if (blends(laying->decals, a) && blends(laying->decals, b))
        return false;
    return (a->mesh != b->mesh && a->id != b->id) || memcmp(own, other, sizeof(Affine)) != 0;
}

// For the facets of one object.
static bool lay_object(Decals *decals, const ScenePoses *poses, const PlacedFacet *facets,
                       size_t count, bool bears_others, Error *error) {
    const size_t first_found = decals->found.count;
    int layer = 0;
    for (const PlacedFacet *f = facets; f < facets + count; f++) {
        const int below = f->leaf < 0 ? -1
                                      : facet_tree_highest_below(&decals->tree, f, can_fight,
                                                                 &(Laying){decals, poses});
        const Decal decal = {
            .object = f->object,
            .plane = {f->facet.normal, -vec3_dot(f->facet.normal, f->facet.centre)}};
        if (below >= 0 && !list_append(&decals->found, decal, error))
            return false;
        layer = int_max(layer, int_min(below + 1, MAX_LAYER));
    }
    for (size_t i = first_found; i < decals->found.count; i++)
        decals->found.items[i].layer = layer;
    for (size_t i = 0; bears_others && i < count; i++)
        if (facets[i].leaf >= 0)
            facet_tree_join(&decals->tree, &facets[i], layer);
    return true;
}

// The opaque objects and the waters lie on each other as they are listed, and other blended ones on
// all of those.
static bool lay_objects(Decals *decals, const ScenePoses *poses, bool blended, Error *error) {
    const PlacedFacet *facets = decals->tree.facets.items;
    for (size_t first = 0, end = 0; first < decals->tree.facets.count; first = end) {
        while (end < decals->tree.facets.count && facets[end].object == facets[first].object)
            end++;
        const SceneObject *object = &poses->scene->objects[facets[first].object];
        if ((blends(decals, object) && !decals->traits[object->material].is_water) == blended &&
            !lay_object(decals, poses, facets + first, end - first, !blended, error))
            return false;
    }
    return true;
}

static int compare_objects(const void *a, const void *b) {
    return ((const Decal *)a)->object - ((const Decal *)b)->object;
}

static bool find_decals(Decals *decals, const ScenePoses *poses, Error *error) {
    const Scene *scene = poses->scene;
    const SceneStore *store = scene->store;
    if (store->has_fixed_decals)
        return list_extend(&decals->found, store->fixed_decals, store->fixed_decal_count, error);
    if (!decals->traits) {
        if (!(decals->traits = arena_new(&decals->arena, scene->material_count + 1,
                                         sizeof(MaterialTraits), error)))
            return false;
        for (int i = 0; i < scene->material_count; i++)
            decals->traits[i] = traits_of(&scene->materials[i]);
    }
    decals->found.count = 0;
    if (all_look_alike(decals, scene))
        return true;
    if (!(decals->moving.count > 0 ? place_owners(decals, poses, &decals->moving, error)
                                   : place_all(decals, poses, error)) ||
        !slabbed_facets_choose(&decals->placed, &decals->tree, error) ||
        !facet_tree_build(&decals->tree, error) || !lay_objects(decals, poses, false, error) ||
        !lay_objects(decals, poses, true, error))
        return false;
    if (decals->found.count > 0)
        qsort(decals->found.items, decals->found.count, sizeof(Decal), compare_objects);
    return true;
}

bool decals_update(Decals *decals, const ScenePoses *poses, Error *error) {
    if (decals->is_final)
        return true;
    const bool ok = find_decals(decals, poses, error);
    if (!ok)
        decals->moving.count = 0; // the next time starts afresh
    decals->is_final = ok && decals->moving.count == 0;
    if (decals->moving.count == 0) {
        slabbed_facets_free(&decals->placed);
        facet_tree_free(&decals->tree);
        decals->tree = (FacetTree){0};
    }
    return ok;
}

bool decals_store(const Decals *decals, const Scene *scene, Error *error) {
    if (!decals->is_final)
        return true;
    SceneStore *store = scene->store;
    Decal *kept = arena_new(&store->arena, decals->found.count, sizeof *kept, error);
    for (size_t i = 0; kept && i < decals->found.count; i++)
        kept[i] = decals->found.items[i];
    store->fixed_decals = kept;
    store->fixed_decal_count = decals->found.count;
    return store->has_fixed_decals = kept != NULL;
}

void decals_free(Decals *decals) {
    free(decals->found.items);
    slabbed_facets_free(&decals->placed);
    free(decals->moving.items);
    facet_tree_free(&decals->tree);
    free(decals->facets_of_mesh.entries);
    arena_free(&decals->arena);
}
