#include "core/loader/copies.h"

#include <assert.h>

#include "core/loader/materials.h"
#include "core/math/exact_math.h"
#include "core/math/random.h"
#include "core/os/parallel.h"

enum { COPIES_A_STEP = 1024 }; // of a parallel loop

static Vec3 random_within(Random *random, Vec3 limit) {
    const double x = random_between(random, -limit.x, limit.x);
    const double y = random_between(random, -limit.y, limit.y);
    return (Vec3){x, y, random_between(random, -limit.z, limit.z)};
}

static double random_factor(Random *random, double furthest, double bias) {
    const double fraction = random_between(random, 0, 1);
    return furthest == 1 ? 1 : scalar_mix(1, furthest, exact_pow(fraction, bias));
}

// Every copy draws the same numbers in the same order, so changing one key disturbs no other.
static Variation variation_of(const Repeat *repeat, int copy, double floor) {
    const int across = (int)repeat->count.x, deep = (int)repeat->count.z;
    const int i = copy % across, k = copy / across % deep, j = copy / across / deep;
    const Vec3 point = {(i - (repeat->count.x - 1) / 2) * repeat->spacing.x, j * repeat->spacing.y,
                        (k - (repeat->count.z - 1) / 2) * repeat->spacing.z};
    Random random =
        random_stream((uint32_t)repeat->seed, i | (uint64_t)j << 21 | (uint64_t)k << 42);
    Variation variation = {.floor = repeat->anchor == ANCHOR_BASE ? floor : 0};
    variation.shift = vec3_add(point, random_within(&random, repeat->shift));
    variation.turn = random_within(&random, repeat->turn);
    const double size = random_factor(&random, repeat->grow, repeat->bias);
    variation.stretch.x = size * random_factor(&random, repeat->stretch.x, repeat->bias);
    variation.stretch.y = size * random_factor(&random, repeat->stretch.y, repeat->bias);
    variation.stretch.z = size * random_factor(&random, repeat->stretch.z, repeat->bias);
    return variation;
}

// The y of the mesh's lowest vertex, in its saved pose.
static double lowest_point(const ListedObject *object) {
    const MeshAsset *asset = object->asset;
    return !asset ? 0 : (asset->file ? asset->model_parts.bounds : asset->shape_mesh.bounds).min.y;
}

// The copies of one parent's copy are numbered together. `placement` is the object's, or a copy.
static SceneNode node_of_copy(const ListedObject *object, const Placement *placement, int copy) {
    const ListedObject *parent = object->parent.object;
    const int own_copies = (int)(object->copies / (parent ? parent->copies : 1));
    SceneNode node = {
        .parent = {parent ? &parent->nodes[copy / own_copies] : NULL, object->parent.bone},
        .placement = placement,
        .animation = object->animation,
        .variation = object->repeat
                         ? variation_of(object->repeat, copy % own_copies, lowest_point(object))
                         : (Variation){.stretch = {1, 1, 1}},
        .instance = object->instance};
    node_complete(&node);
    return node;
}

// Nodes are kept only for the objects that move or are referred to.
static bool keep_nodes(Loader *loader, ListedObject *object) {
    if (!object || object->nodes)
        return true;
    if (!keep_nodes(loader, object->parent.object))
        return false;
    Placement *placement = loader_lasting(loader, 1, sizeof *placement);
    object->nodes = loader_lasting(loader, (size_t)object->copies, sizeof(SceneNode));
    if (!placement || !object->nodes)
        return false;
    *placement = object->placement;
    for (int copy = 0; copy < object->copies; copy++) {
        SceneNode *node = &object->nodes[copy];
        *node = node_of_copy(object, placement, copy);
        node->index = (int)loader->store->moving_nodes.count;
        if (node->moves && !loader_append(loader, &loader->store->moving_nodes, node))
            return false;
    }
    return true;
}

bool copies_attachment(Loader *loader, Reference reference, Attachment *attachment) {
    assert(!reference.object || reference.object->copies == 1);
    if (!keep_nodes(loader, reference.object))
        return false;
    *attachment = (Attachment){reference.object ? reference.object->nodes : NULL, reference.bone};
    return true;
}

static bool make_part(Loader *loader, const ListedObject *object, const SceneNode *node, int index,
                      SceneObject *made) {
    const ModelPart *part = &object->asset->parts[index];
    const PartStyle *style = &object->styles[index];
    *made = (SceneObject){.mesh = part->mesh,
                          .material = style->material,
                          .blend = style->blend,
                          .cull = style->cull,
                          .reflect = style->reflect,
                          .casts_shadows = style->casts_shadows};
    if (node->moves || part->moves) {
        Motion *motion = loader_lasting(loader, 1, sizeof *motion);
        if (motion)
            *motion = (Motion){node, index};
        made->motion = motion;
        return motion != NULL;
    }
    made->pose = node->pose;
    made->pose.mesh = part->mesh;
    if (part->kind == PART_RIGID)
        made->pose.transform = affine_compose(&node->pose.transform, &part->transform);
    return true;
}

typedef struct {
    Loader *loader;
    const ListedObject *object;
    SceneObject *made;
    bool moves;
} Copier;

// Copies that stand still take nothing from the loader, so threads may share those.
static bool copy_step(void *context, int step, Error *error) {
    (void)error;
    const Copier *copier = context;
    const ListedObject *object = copier->object;
    const int parts = (int)object->asset->part_count;
    const int end = int_min((step + 1) * COPIES_A_STEP, (int)object->copies);
    for (int copy = step * COPIES_A_STEP; copy < end; copy++) {
        SceneNode still;
        if (!copier->moves)
            still = node_of_copy(object, &object->placement, copy);
        for (int part = 0; part < parts; part++)
            if (!make_part(copier->loader, object, copier->moves ? &object->nodes[copy] : &still,
                           part, &copier->made[copy * parts + part]))
                return false;
    }
    return true;
}

static bool make_copies(Loader *loader, ListedObject *object, SceneObject *next) {
    if (!keep_nodes(loader, object->parent.object))
        return false;
    const bool moves =
        instance_plays(object->instance) || node_of_copy(object, &object->placement, 0).moves;
    if (moves && !keep_nodes(loader, object))
        return false;
    Copier copier = {loader, object, next, moves};
    const int steps = divide_up((int)object->copies, COPIES_A_STEP);
    if (!moves)
        return parallel_for(steps, copy_step, &copier, &loader->error);
    for (int step = 0; step < steps; step++)
        if (!copy_step(&copier, step, &loader->error))
            return false;
    return true;
}

static void digest_object(const Loader *loader, const ListedObject *object, Digest *digest) {
    digest_add(digest, &object->digest, sizeof(Digest));
    if (object->asset)
        digest_add(digest, &object->asset->digest, sizeof(Digest));
    for (size_t part = 0; part < listed_part_count(object); part++) {
        const Digest material = material_digest(loader, object->styles[part].material);
        digest_add(digest, &material, sizeof material);
    }
}

bool copies_make(Loader *loader, ObjectList *list, Digest *digest) {
    Scene *scene = loader->scene;
    SceneObject *objects = loader_lasting(loader, (size_t)list->expanded_count, sizeof *objects);
    scene->objects = objects;
    for (ListedObject *object = list->items; objects && object < list->items + list->count;
         object++) {
        object->first_object = scene->object_count;
        if (object->asset && !make_copies(loader, object, objects + object->first_object))
            return false;
        scene->object_count += (int)(object->copies * listed_part_count(object));
        for (int i = object->first_object; i < scene->object_count; i++)
            objects[i].id = (int)(object - list->items) + 1;
        digest_object(loader, object, digest);
    }
    return objects != NULL;
}
