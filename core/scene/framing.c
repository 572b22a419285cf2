// The target is the middle of the box that the objects sweep. Each side of the view is a plane, and
// the objects' furthest reach along its normal tells how far back the camera must be.
#include "core/scene/framing.h"

#include <stdlib.h>

#include "core/scene/poses.h"

// The fraction of the picture's width or height that is filled.
#define FILL 0.9

// Every frame is measured, vertex by vertex, as far as these budgets allow. Beyond them, meshes are
// measured by their bounds, and then only some frames are, evenly spread.
enum { MIN_SAMPLES = 64, MAX_SAMPLES = 2000 };
#define VERTEX_BUDGET 4e6
#define OBJECT_BUDGET 2e6
#define DEFORMED_BYTES_BUDGET 4e9

enum { AXIS_X, AXIS_Y, AXIS_Z, AXIS_FORWARD, AXIS_FIRST_SIDE, AXIS_COUNT = AXIS_FIRST_SIDE + 4 };

// The scene at one time. A range holds the least and the most of dot(axis, p).
typedef struct {
    Vec3 axes[AXIS_COUNT];
    Vec2 ranges[AXIS_COUNT]; // of the framed objects
    double farthest;         // of all objects, along AXIS_FORWARD
    bool orthographic;
} Sample;

typedef struct {
    int count;
    bool by_vertex;
} Sampling;

static Sampling choose_sampling(const ScenePoses *poses, const bool *framed) {
    const Scene *scene = poses->scene;
    const double affordable = fmin(OBJECT_BUDGET / scene->object_count,
                                   DEFORMED_BYTES_BUDGET / (1.0 + scene_deformed_size(scene)));
    const int count = int_min(poses->any_moves || scene->camera_moves ? scene->frame_count : 1,
                              (int)scalar_clamp(affordable, MIN_SAMPLES, MAX_SAMPLES));
    double vertices = 0;
    for (int i = 0; i < scene->object_count; i++)
        vertices += framed[i] ? scene->objects[i].mesh->vertex_count : 0;
    return (Sampling){count, vertices * count <= VERTEX_BUDGET};
}

// A point p is in the picture while dot(side, p - target) is at most the camera's distance, or for
// an orthographic camera its ortho_size.
static Sample sample_axes(const Scene *scene, const Viewpoint *view) {
    const double half_height = FILL * (view->orthographic ? 1 : view->half_height);
    const double half_width = half_height * scene->format.width / scene->format.height;
    const Vec3 back = vec3_scale(view->forward, view->orthographic ? 0 : -1);
    const Vec3 across = vec3_scale(view->right, 1 / half_width);
    const Vec3 upward = vec3_scale(view->up, 1 / half_height);
    Sample sample = {.axes = {{1, 0, 0},
                              {0, 1, 0},
                              {0, 0, 1},
                              view->forward,
                              vec3_add(back, across),
                              vec3_sub(back, across),
                              vec3_add(back, upward),
                              vec3_sub(back, upward)},
                     .farthest = -INFINITY,
                     .orthographic = view->orthographic};
    for (int i = 0; i < AXIS_COUNT; i++)
        sample.ranges[i] = (Vec2){INFINITY, -INFINITY};
    return sample;
}

static void widen(Vec2 *range, Vec2 more) {
    range->x = more.x < range->x ? more.x : range->x;
    range->y = more.y > range->y ? more.y : range->y;
}

static void measure_vertices(Sample *sample, const Pose *pose) {
    float *const *position = pose->mesh->position;
    for (int v = 0; v < pose->mesh->vertex_count; v++) {
        const Vec3 point =
            affine_point(&pose->transform, (Vec3){position[0][v], position[1][v], position[2][v]});
        for (int i = 0; i < AXIS_COUNT; i++) {
            const double along = vec3_dot(sample->axes[i], point);
            widen(&sample->ranges[i], (Vec2){along, along});
        }
    }
}

static void measure(Sample *sample, const ScenePoses *poses, const bool *framed, bool by_vertex) {
    for (int object = 0; object < poses->scene->object_count; object++) {
        const Pose *pose = poses->of_object[object];
        const Box *bounds = &pose->mesh->bounds;
        sample->farthest = fmax(sample->farthest,
                                box_extent(bounds, &pose->transform, sample->axes[AXIS_FORWARD]).y);
        if (framed[object] && by_vertex)
            measure_vertices(sample, pose);
        for (int i = 0; framed[object] && !by_vertex && i < AXIS_COUNT; i++)
            widen(&sample->ranges[i], box_extent(bounds, &pose->transform, sample->axes[i]));
    }
}

static bool take_samples(ScenePoses *poses, const bool *framed, Sampling sampling, Sample *samples,
                         Error *error) {
    const Scene *scene = poses->scene;
    for (int i = 0; i < sampling.count; i++) {
        const long long frame = i * (scene->frame_count - 1LL) / int_max(sampling.count - 1, 1);
        const double time = scene_frame_time(scene, scene->first_frame + (int)frame);
        FrameState state;
        if (!scene_frame_state(scene, time, &state, error) ||
            !scene_poses_update(poses, time, error))
            return false;
        samples[i] = sample_axes(scene, &state.viewpoint);
        measure(&samples[i], poses, framed, sampling.by_vertex);
    }
    return true;
}

static Box swept_box(const Sample *samples, int count) {
    Box box = {0};
    for (int i = 0; i < count; i++) {
        const Vec2 *range = samples[i].ranges;
        const Box own = {{range[AXIS_X].x, range[AXIS_Y].x, range[AXIS_Z].x},
                         {range[AXIS_X].y, range[AXIS_Y].y, range[AXIS_Z].y}};
        box = i == 0 ? own : box_union(box, own);
    }
    return box;
}

static bool fit(const Sample *samples, int count, Framing *framing, Error *error) {
    const Box box = swept_box(samples, count);
    const double radius = vec3_length(vec3_sub(box.max, box.min)) / 2;
    if (!(radius > 1000 * PARAM_LEAST_POSITIVE && radius < INFINITY))
        return fail_input(error, "there is nothing to frame: its size is %.3g", 2 * radius);
    const Vec3 target = vec3_scale(vec3_add(box.min, box.max), 0.5);
    double reach = radius / 1000;  // toward the sides, of which a line seen end on has none
    double before = 0, behind = 0; // the target, in depth
    for (const Sample *sample = samples; sample < samples + count; sample++) {
        for (int i = AXIS_FIRST_SIDE; i < AXIS_COUNT; i++)
            reach = fmax(reach, sample->ranges[i].y - vec3_dot(sample->axes[i], target));
        const double depth = vec3_dot(sample->axes[AXIS_FORWARD], target);
        before = fmax(before, depth - sample->ranges[AXIS_FORWARD].x);
        behind = fmax(behind, sample->farthest - depth);
    }
    const double distance =
        samples->orthographic ? before + 2 * radius : fmax(reach, before + radius / 20);
    *framing =
        (Framing){target, distance, reach, (distance - before) / 10, 2 * (distance + behind)};
    return true;
}

bool scene_fit_camera(const Scene *scene, const bool *framed, Framing *framing, Error *error) {
    ScenePoses poses;
    bool ok = scene_poses_create(&poses, scene, error);
    const Sampling sampling = choose_sampling(&poses, framed);
    Sample *samples = ok ? memory_new(sampling.count, sizeof *samples, error) : NULL;
    ok = samples && take_samples(&poses, framed, sampling, samples, error) &&
         fit(samples, sampling.count, framing, error);
    free(samples);
    scene_poses_free(&poses);
    return ok;
}
