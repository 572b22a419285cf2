#include "core/render/shore.h"

#include <stdlib.h>
#include <string.h>

#include "core/render/link.h"

typedef LIST(ShoreSegment) Segments;

typedef struct Waterline {
    Shore shore;
    Segments segments, earlier_segments;

    bool made; // and if so, for which water
    size_t instance;
    double width;
    Vec2 min, max;
} Waterline;

// The cut is made this many units above the water, so that a box resting exactly on it counts and
// a sea bed lying exactly in it does not.
static const double CLEARANCE = 1e-5;

// A map from the world to (first plane axis, second plane axis, height above the cut).
static Affine water_space(Plane plane, Vec3 axes[2]) {
    const Vec3 n = plane.normal, helper = fabs(n.z) < 0.9 ? (Vec3){0, 0, 1} : (Vec3){0, 1, 0};
    const Vec3 u = axes[0] = vec3_unit(vec3_cross(n, helper)), v = axes[1] = vec3_cross(u, n);
    return (Affine){
        {u.x, v.x, n.x}, {u.y, v.y, n.y}, {u.z, v.z, n.z}, {0, 0, plane.offset - CLEARANCE}};
}

static bool cut_mesh(Segments *segments, const Mesh *mesh, const Affine *to_water, Error *error) {
    for (int triangle = 0; triangle < mesh->triangle_count; triangle++) {
        Vec3 corners[3];
        for (int i = 0; i < 3; i++) {
            const int vertex = mesh->corner[i][triangle];
            corners[i] =
                affine_point(to_water, (Vec3){mesh->position[0][vertex], mesh->position[1][vertex],
                                              mesh->position[2][vertex]});
        }
        Vec2 ends[3];
        int found = 0;
        for (int i = 0; i < 3; i++) {
            const Vec3 a = corners[i], b = corners[(i + 1) % 3];
            if ((a.z > 0) == (b.z > 0))
                continue;
            const double t = a.z / (a.z - b.z);
            ends[found++] = (Vec2){scalar_mix(a.x, b.x, t), scalar_mix(a.y, b.y, t)};
        }
        if (found == 2 && !list_append(segments, ((ShoreSegment){ends[0], ends[1]}), error))
            return false;
    }
    return true;
}

static bool breaks_water(const Instance *instance, const Instance *water) {
    return instance_is_opaque(instance) && !(instance->pipeline.uses & USES_DISCARD) &&
           instance->material != water->material;
}

static bool cut_objects(Segments *segments, Snapshot *snapshot, const Instance *water,
                        const Affine *world_to_water, Scratch *scratch, Error *error) {
    segments->count = 0;
    for (int i = 0; i < snapshot->scene->object_count; i++) {
        const Instance *instance = snapshot_instance(snapshot, i);
        if (!breaks_water(instance, water))
            continue;
        Mesh mesh = *snapshot_mesh(snapshot, i);
        const Affine to_water =
            affine_compose(world_to_water, &snapshot_pose(snapshot, i)->transform);
        const Vec2 heights = box_extent(&mesh.bounds, &to_water, (Vec3){0, 0, 1});
        const bool moved = instance->pipeline.placement == VERTICES_MOVED;
        if (!moved && (heights.x > 0 || heights.y <= 0))
            continue;
        if ((moved && !move_mesh(&mesh, snapshot, instance, scratch, error)) ||
            !cut_mesh(segments, &mesh, &to_water, error))
            return false;
    }
    return true;
}

static bool anything_moves(const Snapshot *snapshot) {
    bool moves = snapshot->poses.any_moves;
    for (size_t i = 0; i < snapshot->instances.count; i++) {
        const Instance *instance = &snapshot->instances.items[i];
        moves |= instance->pipeline.placement == VERTICES_MOVED;
    }
    return moves;
}

static bool same_segments(const Segments *a, const Segments *b) {
    return a->count == b->count && (a->count == 0 || memcmp((const void *)a->items, b->items,
                                                            a->count * sizeof *a->items) == 0);
}

static bool update_waterline(Waterline *waterline, Snapshot *snapshot, size_t instance,
                             Scratch *scratch, Error *error) {
    const Instance *water = &snapshot->instances.items[instance];
    const Affine to_water = water_space(water->plane, waterline->shore.axes);
    const Box area = box_transformed(&water->bounds, &to_water);
    const Vec2 min = {area.min.x, area.min.y}, max = {area.max.x, area.max.y};
    const bool same_water = waterline->made && waterline->instance == instance &&
                            waterline->width == water->pipeline.shore_width &&
                            waterline->min.x == min.x && waterline->min.y == min.y &&
                            waterline->max.x == max.x && waterline->max.y == max.y;
    if (same_water && !anything_moves(snapshot))
        return true;

    const Segments earlier = waterline->segments;
    waterline->segments = waterline->earlier_segments;
    waterline->earlier_segments = earlier;
    waterline->made = false;
    if (!cut_objects(&waterline->segments, snapshot, water, &to_water, scratch, error))
        return false;
    if (!(same_water && same_segments(&waterline->segments, &earlier)) &&
        !shore_map_build(&waterline->shore.map, waterline->segments.items,
                         waterline->segments.count, water->pipeline.shore_width, min, max, error))
        return false;
    waterline->made = true;
    waterline->instance = instance;
    waterline->width = water->pipeline.shore_width;
    waterline->min = min;
    waterline->max = max;
    return true;
}

bool shores_draw(ShorePasses *shores, Snapshot *snapshot, Error *error) {
    for (size_t i = 0, used = 0; i < snapshot->instances.count; i++) {
        Instance *water = &snapshot->instances.items[i];
        if (water->pipeline.shore_width == 0 || !water->visible ||
            snapshot->scene->has_camera_effect)
            continue;
        if (used == shores->waterlines.count && !list_append_new(&shores->waterlines, error))
            return false;
        Waterline *waterline = shores->waterlines.items[used++];
        if (!update_waterline(waterline, snapshot, i, &shores->moved, error))
            return false;
        water->inputs.shore = &waterline->shore;
    }
    return true;
}

void shores_free(ShorePasses *shores) {
    for (size_t i = 0; i < shores->waterlines.count; i++) {
        Waterline *waterline = shores->waterlines.items[i];
        texture_free(&waterline->shore.map.texture);
        free(waterline->segments.items);
        free(waterline->earlier_segments.items);
        free(waterline);
    }
    free(shores->waterlines.items);
    free(shores->moved.block);
}
