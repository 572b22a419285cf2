// Gives a snapshot's objects, background and post effects their instances.
#include <string.h>

#include "core/render/snapshot.h"

// How many of a material's planes are searched for one to share. Missing one only costs time.
enum { PLANES_SEARCHED = 64 };

// Adds one for each of the material's pipelines, and returns the first's index, or -1.
static int add_instances(Snapshot *snapshot, const Material *material, PipelineTarget target,
                         Blend blend, Error *error) {
    const void **settings = &snapshot->materials[material - snapshot->scene->materials].settings;
    if (!*settings)
        *settings = material_settings_at(material, snapshot->time, &snapshot->arena, error);
    const int first = (int)snapshot->instances.count, count = effect_pipeline_count(material->type);
    if (!*settings || !list_reserve(&snapshot->instances, first + count, error))
        return -1;
    for (target.index = 0; target.index < count; target.index++)
        snapshot->instances.items[snapshot->instances.count++] =
            instance_describe(material, snapshot->time, *settings, target, blend);
    return first;
}

// Of all the pipelines of the effect whose first instance this is.
static unsigned uses_of(const Instance *first) {
    unsigned uses = 0;
    for (int i = 0; i < effect_pipeline_count(first->material->type); i++)
        uses |= first[i].pipeline.uses;
    return uses;
}

// ---- Planes

typedef struct {
    Plane plane;
    bool flat;
} ObjectPlane;

// The plane that a flat mesh lies in, and for any other the object's own y = 0. An effect that the
// camera puts on everything has none, and nor has a mirror that is not flat.
static ObjectPlane object_plane(const Snapshot *snapshot, int object, const Pipeline *pipeline) {
    const Mesh *mesh = snapshot_mesh(snapshot, object);
    if (snapshot->scene->has_camera_effect || (pipeline->is_mirror && !mesh->flat))
        return (ObjectPlane){{{0, 1, 0}, 0}, false};
    const Affine *to_world = &snapshot_pose(snapshot, object)->transform;
    const Plane local = mesh->flat ? mesh->plane : (Plane){{0, 1, 0}, 0};
    return (ObjectPlane){affine_plane(to_world, local), mesh->flat};
}

static bool lies_in(const Instance *instance, ObjectPlane own) {
    return instance->flat == own.flat &&
           vec3_length(vec3_sub(instance->plane.normal, own.plane.normal)) < 1e-9 &&
           fabs(instance->plane.offset - own.plane.offset) < 1e-6;
}

// ---- Objects

// Objects share instances unless these are made for each object, or each plane. Returns -1 if there
// are none that this one can share.
static int find_shared(const Snapshot *snapshot, int object, int newest) {
    const Instance *instances = snapshot->instances.items;
    const unsigned uses = newest < 0 ? 0 : uses_of(&instances[newest]);
    if (snapshot->overlay >= 0 && instances[snapshot->overlay].pipeline.uses & USES_OBJECT)
        return -1;
    if (!(uses & (USES_OBJECT | USES_PLANE)))
        return newest;
    if (uses & USES_OBJECT)
        return -1;
    const ObjectPlane own = object_plane(snapshot, object, &instances[newest].pipeline);
    for (int i = newest, tried = 0; i >= 0 && tried < PLANES_SEARCHED;
         i = instances[i].earlier, tried++)
        if (lies_in(&instances[i], own))
            return i;
    return -1;
}

// `earlier` is the instance that was the newest before, if this object is the first to wear these.
static void add_wearer(Snapshot *snapshot, int object, Instance *first, bool is_new, int earlier) {
    const Mesh *mesh = snapshot_mesh(snapshot, object);
    const Affine *to_world = &snapshot_pose(snapshot, object)->transform;
    const bool has_plane = uses_of(first) & USES_PLANE;
    for (Instance *instance = first;
         instance < first + effect_pipeline_count(first->material->type); instance++) {
        if (is_new) {
            instance->faceted = mesh->faceted;
            instance->object = to_world;
            instance->earlier = earlier;
        }
        if (!has_plane)
            continue;
        if (is_new) {
            const ObjectPlane own = object_plane(snapshot, object, &first->pipeline);
            instance->plane = own.plane;
            instance->flat = own.flat;
        }
        instance->bounds = box_union(instance->bounds, box_transformed(&mesh->bounds, to_world));
        instance->visible = instance->visible ||
                            shows_in_mirrors(&snapshot->scene->objects[object], instance) ||
                            snapshot_may_see(snapshot, &snapshot->view, object, instance);
    }
}

static bool choose_for_object(Snapshot *snapshot, int index, Error *error) {
    const SceneObject *object = &snapshot->scene->objects[index];
    const Mesh *mesh = snapshot_mesh(snapshot, index);
    const Material *material = &snapshot->scene->materials[object->material];
    const bool colored = material->vertex_colors && mesh->color[0];
    const bool has_tangents = mesh->tangent[0] != NULL;
    int *newest = &snapshot->materials[object->material]
                       .newest[object->blend][mesh->faceted][colored][has_tangents];
    const int earlier = *newest, shared = find_shared(snapshot, index, earlier);
    const PipelineTarget target = {
        .role = ROLE_SURFACE, .has_vertex_colors = colored, .has_tangents = has_tangents};
    if (shared < 0 &&
        (*newest = add_instances(snapshot, material, target, object->blend, error)) < 0)
        return false;
    const int chosen = snapshot->object_instances[index] = shared < 0 ? *newest : shared;
    add_wearer(snapshot, index, &snapshot->instances.items[chosen], shared < 0, earlier);
    return true;
}

static void drop_hidden_post_effects(Snapshot *snapshot) {
    size_t kept = snapshot->first_post_effect;
    for (size_t i = kept; i < snapshot->instances.count; i++)
        if (!snapshot->instances.items[i].pipeline.is_hidden)
            snapshot->instances.items[kept++] = snapshot->instances.items[i];
    snapshot->instances.count = kept;
}

bool snapshot_choose_instances(Snapshot *snapshot, Error *error) {
    const Scene *scene = snapshot->scene;
    snapshot->instances.count = 0;
    for (int i = 0; i < scene->material_count; i++) {
        snapshot->materials[i].settings = NULL;
        memset(snapshot->materials[i].newest, -1, sizeof snapshot->materials[i].newest);
    }
    snapshot->overlay = -1;
    if (scene->overlay && (snapshot->overlay = add_instances(snapshot, scene->overlay,
                                                             (PipelineTarget){.role = ROLE_SURFACE},
                                                             BLEND_OPAQUE, error)) < 0)
        return false;
    for (int i = 0; i < scene->object_count; i++)
        if (!choose_for_object(snapshot, i, error))
            return false;

    snapshot->background = -1;
    if (scene->background &&
        (snapshot->background =
             add_instances(snapshot, scene->background, (PipelineTarget){.role = ROLE_BACKGROUND},
                           BLEND_OPAQUE, error)) < 0)
        return false;
    snapshot->first_post_effect = (int)snapshot->instances.count;
    for (int i = 0; i < scene->post_effect_count; i++)
        if (add_instances(snapshot, scene->post_effects[i],
                          (PipelineTarget){.role = ROLE_POST_EFFECT}, BLEND_REPLACE, error) < 0)
            return false;
    drop_hidden_post_effects(snapshot);
    return true;
}
