// Reads objects, and lays out the copies of a `repeat`.
#include "core/loader/objects.h"

#include "core/base/limits.h"
#include "core/loader/bindings.h"
#include "core/loader/fingerprint.h"
#include "core/loader/library.h"
#include "core/loader/materials.h"
#include "core/math/exact_math.h"
#include "core/math/random.h"

typedef struct ListedObject {
    const MeshAsset *asset;
    int *materials; // one for each part
    Placement placement;
    const Animation *animation;
    const Repeat *repeat; // or NULL
    Blend blend;
    Cull cull;
    bool reflect;
    Digest digest; // without the materials
} ListedObject;

static bool count_toward_limits(Loader *loader, const Node *node, const ListedObject *object,
                                ObjectList *list) {
    const Vec3 count = object->repeat ? object->repeat->count : (Vec3){1, 1, 1};
    const double copies = count.x * count.y * count.z;
    const bool was_within =
        list->expanded_count <= LIMIT_OBJECTS && list->triangle_count <= LIMIT_TRIANGLES;
    list->expanded_count += copies * object->asset->part_count;
    list->triangle_count += copies * object->asset->triangle_count;
    if (!was_within)
        return false;
    if (list->expanded_count > LIMIT_OBJECTS)
        return node_fail(loader, node, "this makes %.0f objects, over the limit of %d",
                         list->expanded_count, LIMIT_OBJECTS);
    if (list->triangle_count > LIMIT_TRIANGLES)
        return node_fail(loader, node, "this makes %.0f triangles in all, over the limit of %d",
                         list->triangle_count, LIMIT_TRIANGLES);
    return true;
}

static bool choose_materials(Loader *loader, const Effect *effect, ListedObject *object) {
    object->materials = loader_scratch(loader, object->asset->part_count, sizeof(int));
    for (size_t part = 0; object->materials && part < object->asset->part_count; part++)
        if ((object->materials[part] = material_for(loader, effect, object->asset, part)) < 0)
            return false;
    return object->materials != NULL;
}

static bool take_keys(Loader *loader, Builder builder, ListedObject *object) {
    const ObjectKeys *keys = (const ObjectKeys *)builder.fields;
    object->placement = keys->placement;
    object->blend = keys->blend;
    object->cull = keys->cull;
    object->reflect = keys->reflect;
    builder_digest(loader, &object->digest, &object_keys, builder);
    if (keys->repeat.count.x > 0) {
        Repeat *repeat = loader_scratch(loader, 1, sizeof *repeat);
        if (!repeat)
            return false;
        *repeat = keys->repeat;
        object->repeat = repeat;
    }
    return builder_animate(loader, builder, sizeof(Placement), NULL, &object->placement,
                           &object->animation);
}

static bool read_object(Loader *loader, const Node *node, const Effect *camera_effect,
                        Builder builder, ObjectList *list) {
    ObjectKeys *keys = (ObjectKeys *)builder.fields;
    ListedObject *object = &list->items[list->count++];
    bool ok = builder_reset(loader, &object_keys, builder) &&
              read_members(loader, node, &object_keys, "an object", NULL, builder);
    if (loader->stopped || !cJSON_IsObject(node->json))
        return false;
    const Effect *effect = effect_read_object(loader, &(Node){keys->effect, node, 0});
    if (effect && camera_effect)
        effect = camera_effect;
    if (keys->mesh && !loader->stopped)
        object->asset = library_mesh(loader, &(Node){keys->mesh, node, 0});

    const bool translucent = effect && effect->type->translucent;
    if (!node_has(node, "blend"))
        keys->blend = translucent ? BLEND_ALPHA : BLEND_OPAQUE;
    if (!node_has(node, "reflect"))
        keys->reflect = !translucent;
    ok &= take_keys(loader, builder, object);
    return object->asset && count_toward_limits(loader, node, object, list) && effect &&
           choose_materials(loader, effect, object) && ok;
}

bool objects_read(Loader *loader, const Node *objects, const Effect *camera_effect,
                  ObjectList *list) {
    if (!cJSON_IsArray(objects->json))
        return node_reject(loader, objects, "a list of objects in [ ]", NULL);
    Builder builder;
    list->items = loader_scratch(loader, cJSON_GetArraySize(objects->json), sizeof(ListedObject));
    if (!list->items || !builder_with_defaults(loader, &object_keys, &builder))
        return false;
    bool ok = true;
    NODE_FOR_EACH (object, objects)
        ok &= !loader->stopped && read_object(loader, &object, camera_effect, builder, list);
    return ok;
}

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

// Appends at `*next`.
static bool expand(Loader *loader, const ListedObject *object, SceneObject **next) {
    const MeshAsset *asset = object->asset;
    const Repeat *repeat = object->repeat;
    const int copies = repeat ? (int)(repeat->count.x * repeat->count.y * repeat->count.z) : 1;
    double floor = INFINITY;
    for (size_t part = 0; part < asset->part_count; part++)
        floor = fmin(floor, asset->parts[part].mesh->bounds.min.y);

    Motion *motions = NULL;
    Placement *placement = NULL;
    if (object->animation) {
        motions = loader_lasting(loader, copies, sizeof *motions);
        placement = loader_lasting(loader, 1, sizeof *placement);
        if (!motions || !placement)
            return false;
        *placement = object->placement;
    }
    for (int copy = 0; copy < copies; copy++) {
        const Variation variation =
            repeat ? variation_of(repeat, copy, floor) : (Variation){.stretch = {1, 1, 1}};
        const Pose pose = pose_of(&object->placement, &variation);
        if (motions)
            motions[copy] = (Motion){placement, object->animation, variation};
        for (size_t part = 0; part < asset->part_count; part++)
            *(*next)++ = (SceneObject){.mesh = asset->parts[part].mesh,
                                       .material = object->materials[part],
                                       .blend = object->blend,
                                       .cull = object->cull,
                                       .reflect = object->reflect,
                                       .pose = pose,
                                       .motion = motions ? &motions[copy] : NULL};
    }
    return true;
}

bool objects_expand(Loader *loader, const ObjectList *list, Digest *digest) {
    SceneObject *next = loader_lasting(loader, (size_t)list->expanded_count, sizeof *next);
    if (!next)
        return false;
    loader->scene->objects = next;
    loader->scene->object_count = (int)list->expanded_count;
    for (const ListedObject *object = list->items; object < list->items + list->count; object++) {
        if (!expand(loader, object, &next))
            return false;
        digest_add(digest, &object->digest, sizeof(Digest));
        digest_add(digest, &object->asset->digest, sizeof(Digest));
        for (size_t part = 0; part < object->asset->part_count; part++) {
            const Digest material = material_digest(loader, object->materials[part]);
            digest_add(digest, &material, sizeof material);
        }
    }
    return true;
}
