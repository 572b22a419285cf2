#include "core/render/waterline.h"

#include <stdlib.h>
#include <string.h>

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
    const Vec2 heights = box_extent(&mesh->bounds, to_water, (Vec3){0, 0, 1});
    if (heights.x > 0 || heights.y <= 0)
        return true;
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
            const double share = a.z / (a.z - b.z);
            ends[found++] = (Vec2){scalar_mix(a.x, b.x, share), scalar_mix(a.y, b.y, share)};
        }
        if (found == 2 && !list_append(segments, ((ShoreSegment){ends[0], ends[1]}), error))
            return false;
    }
    return true;
}

static bool cut_objects(Segments *segments, const Snapshot *snapshot, const Shader *water,
                        const Affine *world_to_water, Error *error) {
    segments->count = 0;
    for (int i = 0; i < snapshot->scene->object_count; i++) {
        const Shader *shader = snapshot_shader(snapshot, i);
        if (shader_is_layered(shader) || shader->material == water->material)
            continue;
        const Affine to_water = affine_compose(world_to_water, &snapshot->poses[i]->transform);
        if (!cut_mesh(segments, snapshot->scene->objects[i].mesh, &to_water, error))
            return false;
    }
    return true;
}

static bool same_segments(const Segments *a, const Segments *b) {
    return a->count == b->count && (a->count == 0 || memcmp((const void *)a->items, b->items,
                                                            a->count * sizeof *a->items) == 0);
}

bool waterline_update(Waterline *waterline, const Snapshot *snapshot, const Shader *water,
                      Error *error) {
    const Affine to_water = water_space(water->plane, waterline->shore.axes);
    const Box area = box_transformed(&water->bounds, &to_water);
    const Vec2 min = {area.min.x, area.min.y}, max = {area.max.x, area.max.y};
    const bool same_water = waterline->made && waterline->style == water->style &&
                            waterline->width == water->needs.shore_width &&
                            waterline->min.x == min.x && waterline->min.y == min.y &&
                            waterline->max.x == max.x && waterline->max.y == max.y;
    if (same_water && !snapshot->objects_move)
        return true;

    const Segments earlier = waterline->segments;
    waterline->segments = waterline->earlier_segments;
    waterline->earlier_segments = earlier;
    waterline->made = false;
    if (!cut_objects(&waterline->segments, snapshot, water, &to_water, error))
        return false;
    if (!(same_water && same_segments(&waterline->segments, &earlier)) &&
        !shore_map_build(&waterline->shore.map, waterline->segments.items,
                         waterline->segments.count, water->needs.shore_width, min, max, error))
        return false;
    waterline->made = true;
    waterline->style = water->style;
    waterline->width = water->needs.shore_width;
    waterline->min = min;
    waterline->max = max;
    return true;
}

void waterline_free(Waterline *waterline) {
    texture_free(&waterline->shore.map.texture);
    free(waterline->segments.items);
    free(waterline->earlier_segments.items);
}
