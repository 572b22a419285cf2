#include "core/render/shore.h"

#include <stdlib.h>
#include <string.h>

#include "core/render/link.h"

typedef LIST(ShoreSegment) Segments;

typedef struct Waterline {
    ShoreMap map;
    Segments segments;
    bool has_bed;
    Affine to_bed; // see PassInputs

    bool made; // and if so, for which water
    size_t instance;
    Vec3 origin;
} Waterline;

// The cut is made this many units above the water, so that a box resting exactly on it counts and
// a sea bed lying exactly in it does not.
static const double CLEARANCE = 1e-5;

// The water's space is (first plane axis, second plane axis, height above the cut), with its origin
// below the view's.
typedef struct {
    Affine from_world, to_world;
} WaterSpace;

static WaterSpace water_space(Plane plane, Vec3 origin) {
    Vec3 axes[2];
    plane_axes(plane, axes);
    const Vec3 u = axes[0], v = axes[1], n = plane.normal;
    const Vec3 shift = {-vec3_dot(u, origin), -vec3_dot(v, origin), plane.offset - CLEARANCE};
    WaterSpace space = {{{u.x, v.x, n.x}, {u.y, v.y, n.y}, {u.z, v.z, n.z}, shift},
                        {.x = u, .y = v, .z = n}};
    space.to_world.origin = affine_direction(&space.to_world, vec3_scale(shift, -1));
    return space;
}

// ---- The waterline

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

// A flat cut-out, such as a ripple, is mostly not there.
static bool breaks_water(const Instance *instance, const Mesh *mesh, const Instance *water) {
    return instance_is_opaque(instance) &&
           !(instance->pipeline.uses & USES_DISCARD && mesh->flat) &&
           instance->material != water->material;
}

static bool cut_objects(Segments *segments, Snapshot *snapshot, const Instance *water,
                        const Affine *world_to_water, Scratch *scratch, Error *error) {
    segments->count = 0;
    for (int i = 0; i < snapshot->scene->object_count; i++) {
        const Instance *instance = snapshot_instance(snapshot, i);
        Mesh mesh = *snapshot_mesh(snapshot, i);
        if (!breaks_water(instance, &mesh, water))
            continue;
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

// ---- Its map

// What decides where the map is needed, and how fine. Places are in the water's space.
typedef struct {
    const View *view;
    Affine to_world;
    Box water;
    Vec3 eye;
    double clarity;   // the map is also looked up above what is seen through the water
    bool is_mirrored; // so any part may be seen
} Viewer;

static double distance_outside(double x, double from, double to) {
    return fmax(0, fmax(from - x, x - to));
}

// A pixel or two. Where the water is foreshortened, it is between the pixel's width and its length.
static double sample_spacing(const void *context, Square square) {
    const Viewer *viewer = context;
    const View *view = viewer->view;
    const Box *water = &viewer->water;
    const double margin = square.side / 8; // for the rest of a quad at the water's edge
    const Box box = {{fmax(square.corner.x, water->min.x - margin),
                      fmax(square.corner.y, water->min.y - margin), water->min.z - viewer->clarity},
                     {fmin(square.corner.x + square.side, water->max.x + margin),
                      fmin(square.corner.y + square.side, water->max.y + margin), water->max.z}};
    if (box.min.x > box.max.x || box.min.y > box.max.y ||
        !(viewer->is_mirrored || view_may_see(view, &box, &viewer->to_world)))
        return 0;
    const Vec3 ray = {distance_outside(viewer->eye.x, box.min.x, box.max.x),
                      distance_outside(viewer->eye.y, box.min.y, box.max.y),
                      distance_outside(viewer->eye.z, water->min.z, box.max.z)};
    const double distance = fmax(vec3_length(ray), view->near);
    const double sine = view->orthographic ? fabs(vec3_dot(view->to_world.z, viewer->to_world.z))
                                           : ray.z / distance;
    const double pixel = (view->orthographic ? 1 : distance) / view->zoom.y;
    const double spacing = 2.5 * pixel / sqrt(fmax(sine, 0.1));
    // Only the mirror sees the rest, so there it may be as coarse as it is far from the picture.
    return viewer->is_mirrored && !view_may_see(view, &box, &viewer->to_world)
               ? fmax(spacing, vec3_length(ray) / 256)
               : spacing;
}

static bool is_mirrored(const Snapshot *snapshot, const Instance *water) {
    bool shown = false, has_mirror = false;
    for (size_t i = 0; i < snapshot->instances.count; i++)
        has_mirror |= snapshot->instances.items[i].pipeline.mirror.scale > 0;
    for (int i = 0; has_mirror && i < snapshot->scene->object_count; i++)
        shown |= snapshot_instance(snapshot, i) == water &&
                 shows_in_mirrors(&snapshot->scene->objects[i], water);
    return shown;
}

static bool map_waterline(Waterline *waterline, const Snapshot *snapshot, const Instance *water,
                          const WaterSpace *space, Error *error) {
    const Viewer viewer = {.view = &snapshot->view,
                           .to_world = space->to_world,
                           .water = box_transformed(&water->bounds, &space->from_world),
                           .eye = affine_point(&space->from_world, snapshot->view.to_world.origin),
                           .clarity = water->pipeline.water.clarity,
                           .is_mirrored = is_mirrored(snapshot, water)};
    const Box *box = &viewer.water;
    const ShoreSource source = {
        .segments = waterline->segments.items,
        .segment_count = waterline->segments.count,
        .width = water->pipeline.shore_width,
        .extent = fmax(fmax(-box->min.x, box->max.x), fmax(-box->min.y, box->max.y)),
        .spacing = sample_spacing,
        .spacing_context = &viewer};
    return shore_map_build(&waterline->map, &source, error);
}

// ---- The bed

// The face of a mesh's bounds that looks up most nearly: its centre, and half its sides as x and y.
static Affine top_of(const Box *bounds, const Affine *to_water) {
    const Vec3 half = vec3_scale(vec3_sub(bounds->max, bounds->min), 0.5);
    const Vec3 axes[3] = {to_water->x, to_water->y, to_water->z};
    const Vec3 sides[3] = {vec3_scale(axes[0], half.x), vec3_scale(axes[1], half.y),
                           vec3_scale(axes[2], half.z)};
    int up = 0;
    for (int i = 1; i < 3; i++)
        up = fabs(vec3_unit(axes[i]).z) > fabs(vec3_unit(axes[up]).z) ? i : up;
    const Vec3 centre = affine_point(to_water, vec3_add(bounds->min, half));
    return (Affine){sides[(up + 1) % 3],
                    sides[(up + 2) % 3],
                    {0, 0, 1},
                    vec3_add(centre, vec3_scale(sides[up], sides[up].z < 0 ? -1 : 1))};
}

// The widest top that lies within sight under the water. Small things, such as fish, are no bed.
static bool find_bed(const Snapshot *snapshot, const Instance *water, const Affine *world_to_water,
                     Affine *to_bed) {
    const double clarity = water->pipeline.water.clarity, least_width = 4 * clarity;
    double widest = least_width;
    for (int i = 0; i < snapshot->scene->object_count; i++) {
        const Mesh *mesh = snapshot_mesh(snapshot, i);
        if (!breaks_water(snapshot_instance(snapshot, i), mesh, water))
            continue;
        const Affine to_water =
            affine_compose(world_to_water, &snapshot_pose(snapshot, i)->transform);
        const Affine top = top_of(&mesh->bounds, &to_water);
        const double tilt = fabs(top.x.z) + fabs(top.y.z);
        const double width = 2 * fmin(vec3_length(top.x), vec3_length(top.y));
        if (top.origin.z < tilt && top.origin.z + tilt > -clarity && width > widest) {
            *to_bed = affine_inverse(&top);
            widest = width;
        }
    }
    return widest > least_width;
}

// ---- All of them

static bool update_waterline(Waterline *waterline, Snapshot *snapshot, size_t instance,
                             Scratch *scratch, Error *error) {
    const Instance *water = &snapshot->instances.items[instance];
    const Vec3 origin = snapshot->view.origin;
    const bool same_cut = waterline->made && waterline->instance == instance &&
                          vec3_length(vec3_sub(origin, waterline->origin)) == 0 &&
                          !anything_moves(snapshot);
    const WaterSpace space = water_space(water->plane, origin);
    waterline->made = false;
    if ((!same_cut &&
         !cut_objects(&waterline->segments, snapshot, water, &space.from_world, scratch, error)) ||
        !map_waterline(waterline, snapshot, water, &space, error))
        return false;
    waterline->has_bed = find_bed(snapshot, water, &space.from_world, &waterline->to_bed);
    waterline->made = true;
    waterline->instance = instance;
    waterline->origin = origin;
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
        water->inputs.shore = &waterline->map;
        water->inputs.to_bed = waterline->has_bed ? &waterline->to_bed : NULL;
    }
    return true;
}

void shores_free(ShorePasses *shores) {
    for (size_t i = 0; i < shores->waterlines.count; i++) {
        Waterline *waterline = shores->waterlines.items[i];
        shore_map_free(&waterline->map);
        free(waterline->segments.items);
        free(waterline);
    }
    free(shores->waterlines.items);
    free(shores->moved.block);
}
