#include "core/render/casters.h"

#include <stdlib.h>

#include "core/render/link.h"

static const Instance *end_of_effect(const Instance *first) {
    return first + effect_pipeline_count(first->material->type);
}

static bool casts_shadow(const Snapshot *snapshot, int object) {
    const Instance *first = snapshot_instance(snapshot, object);
    for (const Instance *instance = first; instance < end_of_effect(first); instance++)
        if (instance_is_opaque(instance) && !instance->pipeline.casts_no_shadow)
            return snapshot->scene->objects[object].casts_shadows;
    return false;
}

static bool effect_changes_shape(const Instance *first) {
    for (const Instance *instance = first; instance < end_of_effect(first); instance++)
        if (instance_changes_shape(instance))
            return true;
    return false;
}

static bool grow_by_moved_vertices(Box *box, Casters *casters, Snapshot *snapshot,
                                   const Instance *instance, Mesh mesh, Error *error) {
    if (!move_mesh(&mesh, snapshot, instance, &casters->moved, error))
        return false;
    for (int i = 0; i < mesh.vertex_count; i++) {
        const Vec3 p = {mesh.position[0][i], mesh.position[1][i], mesh.position[2][i]};
        if (isfinite(p.x + p.y + p.z))
            *box = box_union(*box, (Box){p, p});
    }
    return true;
}

// Where vertices are given in clip space, they are taken to stay within the mesh's own size of it.
static bool measure_object(Casters *casters, Snapshot *snapshot, int object, Error *error) {
    const Mesh *mesh = snapshot_mesh(snapshot, object);
    const Instance *first = snapshot_instance(snapshot, object);
    Box box = mesh->bounds;
    for (const Instance *instance = first; instance < end_of_effect(first); instance++) {
        if (instance->pipeline.placement == VERTICES_MOVED &&
            !grow_by_moved_vertices(&box, casters, snapshot, instance, *mesh, error))
            return false;
        if (instance->pipeline.placement == VERTICES_IN_CLIP) {
            casters->any_in_clip = true;
            const double size = vec3_length(vec3_sub(mesh->bounds.max, mesh->bounds.min));
            const Vec3 margin = {size, size, size};
            box = box_union(
                box, (Box){vec3_sub(mesh->bounds.min, margin), vec3_add(mesh->bounds.max, margin)});
        }
    }
    casters->bounds[object] = box_transformed(&box, &snapshot_pose(snapshot, object)->transform);
    return true;
}

bool casters_measure(Casters *casters, Snapshot *snapshot, Error *error) {
    const Scene *scene = snapshot->scene;
    if (!casters->bounds &&
        !(casters->bounds = memory_new(scene->object_count, sizeof(Box), error)))
        return false;
    if (!casters->casts && !(casters->casts = memory_new(scene->object_count, sizeof(bool), error)))
        return false;
    casters->scene = BOX_EMPTY;
    casters->any_in_clip = false;
    casters->changing.count = 0;
    for (int i = 0; i < scene->object_count; i++) {
        const bool changes =
            scene->objects[i].motion || effect_changes_shape(snapshot_instance(snapshot, i));
        if (!measure_object(casters, snapshot, i, error) ||
            (changes && casts_shadow(snapshot, i) && !list_append(&casters->changing, i, error)))
            return false;
        casters->scene = box_union(casters->scene, casters->bounds[i]);
    }
    return true;
}

// ---- The ground

static double diagonal(const Box *box) {
    return vec3_length(vec3_sub(box->max, box->min));
}

// The largest flat caster, or -1.
static int find_ground(const Casters *casters, const Snapshot *snapshot) {
    int ground = -1;
    for (int i = 0; i < snapshot->scene->object_count; i++)
        if (casters->casts[i] && snapshot_mesh(snapshot, i)->flat &&
            !effect_changes_shape(snapshot_instance(snapshot, i)) &&
            (ground < 0 || diagonal(&casters->bounds[i]) > diagonal(&casters->bounds[ground])))
            ground = i;
    return ground;
}

// Things may be sunk a little into it, so long as the camera cannot look underneath.
static bool has_nothing_under_it(const Casters *casters, const Snapshot *snapshot, int ground,
                                 const Light *light) {
    Plane plane = affine_plane(&snapshot_pose(snapshot, ground)->transform,
                               snapshot_mesh(snapshot, ground)->plane);
    if (light->type == LIGHT_DIRECTIONAL ? vec3_dot(plane.normal, light->direction) > 0
                                         : plane_height(plane, light->position) < 0)
        plane = (Plane){vec3_scale(plane.normal, -1), -plane.offset};
    const double may_sink = plane_height(plane, snapshot->view.to_world.origin) > 0 ? 0.1 : 0;
    for (int i = 0; i < snapshot->scene->object_count; i++) {
        const Vec2 heights = box_extent(&casters->bounds[i], &AFFINE_IDENTITY, plane.normal);
        const double slack = may_sink * (heights.y - heights.x) + 1e-9 * diagonal(&casters->scene);
        if (i != ground && heights.x + plane.offset < -slack)
            return false;
    }
    return true;
}

void casters_choose(Casters *casters, const Snapshot *snapshot, const Light *light) {
    for (int i = 0; i < snapshot->scene->object_count; i++)
        casters->casts[i] = casts_shadow(snapshot, i);
    const int ground = find_ground(casters, snapshot);
    casters->left_out =
        ground >= 0 && has_nothing_under_it(casters, snapshot, ground, light) ? ground : -1;
    if (casters->left_out >= 0)
        casters->casts[ground] = false;
}

Digest casters_digest(const Casters *casters, const Snapshot *snapshot, const View *view) {
    Digest digest = {0};
    DIGEST_ADD_NUMBERS(&digest, casters->left_out);
    for (size_t i = 0; i < casters->changing.count; i++) {
        const int object = casters->changing.items[i];
        if (casters->casts[object] &&
            view_may_see(view, &casters->bounds[object], &AFFINE_IDENTITY)) {
            DIGEST_ADD_NUMBERS(&digest, snapshot->time);
            break;
        }
    }
    return digest;
}

void casters_free(Casters *casters) {
    free(casters->bounds);
    free(casters->casts);
    free(casters->changing.items);
    free(casters->moved.block);
}
