#include "core/render/motion_stages.h"

#include "core/pass/vertex_stage.h"
#include "core/simd/lanes.h"

static Affine affine_difference(const Affine *a, const Affine *b) {
    return (Affine){vec3_sub(a->x, b->x), vec3_sub(a->y, b->y), vec3_sub(a->z, b->z),
                    vec3_sub(a->origin, b->origin)};
}

// From the space that `to_world` maps, into homogeneous pixels.
static Affine to_pixels(const View *view, const Affine *to_world) {
    const Affine projection = {{view->zoom.x, 0, 0},
                               {0, view->zoom.y, 0},
                               {0, 0, !view->orthographic},
                               {0, 0, view->orthographic}};
    const Affine to_eye = affine_compose(&view->to_eye, to_world);
    return affine_compose(&projection, &to_eye);
}

// From what load_place() gives, into homogeneous pixels.
static Affine place_to_pixels(const Snapshot *snapshot, int object, VertexPlacement placement) {
    const View *view = &snapshot->view;
    if (placement == VERTICES_IN_CLIP)
        return (Affine){.x = {view->width / 2.0, 0, 0}, {0, view->height / 2.0, 0}, {0, 0, 1}};
    return to_pixels(view, &snapshot_pose(snapshot, object)->transform);
}

// x, y and z in the mesh's space, or x, y and w in clip space.
LANES_INLINE Floats3 load_place(const VertexArray *positions, int i, VertexPlacement placement) {
    return (Floats3){load_component(positions, i, 0), load_component(positions, i, 1),
                     load_component(positions, i, placement == VERTICES_IN_CLIP ? 3 : 2)};
}

LANES_INLINE void set_draw_data(Fragments *f, Floats3 change, Floats w) {
    f->draw_data[0] = change.x;
    f->draw_data[1] = change.y;
    f->draw_data[2] = change.z;
    f->draw_data[3] = w;
}

void LANES_NAME(give_surface_motion)(const void *uniforms, const DrawBatch *batch,
                                     Fragments *fragments) {
    const MotionUniforms *motion = uniforms;
    const int object = batch->draw->object;
    const VertexProgram *program =
        &motion->next_programs[motion->next->object_instances[object] + motion->index];
    Vertices scratch[VERTEX_BATCH];
    const VertexArray next_positions = LANES_NAME(place_vertices)(
        program, snapshot_mesh(motion->next, object), batch->first, batch->count, scratch);

    const Affine now = place_to_pixels(motion->now, object, motion->placement);
    const Affine next = place_to_pixels(motion->next, object, program->placement);
    const Affine change = affine_difference(&next, &now);
    const Matrix now_map = matrix_from(&now), next_map = matrix_from(&next),
                 change_map = matrix_from(&change);
    for (int i = 0; i < batch->count; i++) {
        const Floats3 from = load_place(&batch->positions, i, motion->placement);
        const Floats3 to = load_place(&next_positions, i, program->placement);
        const Floats3 carried = matrix_apply(&change_map, from);
        const Floats3 deformed = matrix_apply_to_direction(
            &next_map, (Floats3){to.x - from.x, to.y - from.y, to.z - from.z});
        set_draw_data(
            &fragments[i],
            (Floats3){carried.x + deformed.x, carried.y + deformed.y, carried.z + deformed.z},
            matrix_apply(&now_map, from).z);
    }
}

LANES_INLINE Floats2 from_centre(const View *view, Floats2 screen) {
    return (Floats2){screen.x - 0.5f * view->width, 0.5f * view->height - screen.y};
}

void LANES_NAME(give_background_motion)(const void *uniforms, Fragments *fragments, int count) {
    const MotionUniforms *motion = uniforms;
    const View *view = &motion->now->view;
    const Affine to_direction = {.x = vec3_scale(view->to_world.x, 1 / view->zoom.x),
                                 .y = vec3_scale(view->to_world.y, 1 / view->zoom.y),
                                 .z = view->to_world.z};
    const Affine now = to_pixels(view, &to_direction);
    const Affine next = to_pixels(&motion->next->view, &to_direction);
    const Affine change = affine_difference(&next, &now);
    const Matrix map = matrix_from(&change);
    for (Fragments *f = fragments; f < fragments + count; f++) {
        const Floats2 at = from_centre(view, f->screen);
        set_draw_data(f, matrix_apply_to_direction(&map, (Floats3){at.x, at.y, splat(1)}),
                      splat(1));
    }
}

// To 1/1024 of a pixel, which is finer than vertices are placed. The bits below that are noise,
// which would be a good part of an EXR file. What is not a number becomes 0.
LANES_INLINE Floats rounded(Floats pixels) {
    const float shift = 0x1.8p13f;
    return lanes_select(at_most(lanes_abs(pixels), splat(1e9f)), pixels + shift - shift, splat(0));
}

// Divided by w, the draw data is linear across the screen, so it holds beyond a triangle's horizon,
// where the centre of a pixel may lie.
void LANES_NAME(write_motion)(const void *uniforms, Fragments *fragments, int count) {
    for (Fragments *f = fragments; f < fragments + count; f++) {
        const Floats2 at = from_centre(uniforms, f->screen);
        const Floats *data = f->draw_data;
        // What passes behind the camera has no place in the next frame. It flies far off, outward.
        const Floats next_w = data[3] * lanes_max(1 + data[2] / data[3], splat(1e-3f));
        const Floats scale = 1 / next_w;
        f->color[0] = rounded((data[0] - at.x * data[2]) * scale);
        f->color[1] = rounded((data[1] - at.y * data[2]) * scale);
        f->color[2] = splat(0);
    }
}
