// Projects vertices and snaps them to subpixels.
#include "core/raster/project.h"

#include "core/raster/geometry_build.h"
#include "core/simd/lanes.h"

// The view, in single precision.
typedef struct {
    const View *view;
    float zoom_x, zoom_y; // subpixels
    float planes[VIEW_MAX_PLANES][4];
} Projection;

LANES_INLINE Projection projection_of(const View *view) {
    Projection projection = {view, view->zoom.x * SUBPIXELS, -view->zoom.y * SUBPIXELS, {{0}}};
    for (int i = 0; i < view->plane_count; i++) {
        const Plane plane = view->guarded[i];
        memcpy(projection.planes[i],
               (float[]){plane.normal.x, plane.normal.y, plane.normal.z, -plane.offset},
               sizeof projection.planes[i]);
    }
    return projection;
}

// The clamp changes no vertex that is inside the guarded planes by more than its rounding did.
LANES_INLINE Ints snap(Floats subpixels_from_centre, int side) {
    const int centre = side * SUBPIXELS / 2, reach = centre + GUARD_BAND * SUBPIXELS;
    return round_to_ints(lanes_clamp(subpixels_from_centre, -reach, reach)) + centre;
}

LANES_INLINE Ints with_bit_unless(Mask inside, Ints outside, int plane) {
    return select_ints(inside, outside, outside | 1 << plane);
}

// The first slot of the vertices at (eye, w) in homogeneous eye space. `outside` has the verdicts
// of the planes before `first_plane`.
LANES_INLINE void project(const Projection *projection, Floats3 eye, Floats w, Ints outside,
                          int first_plane, Ints words[4]) {
    const View *view = projection->view;
    for (int k = first_plane; k < view->plane_count; k++) {
        const float *plane = projection->planes[k];
        outside = with_bit_unless(at_most(plane[3] * w, dot_uniform(eye, plane)), outside, k);
    }
    const Floats scale = view->orthographic ? 1 / w : 1 / eye.z;
    words[0] = snap(eye.x * scale * projection->zoom_x, view->width);
    words[1] = snap(eye.y * scale * projection->zoom_y, view->height);
    words[2] = (Ints)((view->orthographic ? -eye.z : w) * scale);
    words[3] = outside;
}

// The near and far planes are tested in clip space itself, where a sky at z = w is exactly inside.
LANES_INLINE void project_clip(const Projection *projection, const ClipToEye *map, Floats3 clip,
                               Floats clip_w, Ints words[4]) {
    const Floats beyond_far = clip.z - clip_w;
    const Floats3 eye = {clip.x * (float)map->x, clip.y * (float)map->y,
                         beyond_far * (float)map->z.x + clip_w * (float)map->z.y};
    const Floats w = beyond_far * (float)map->w.x + clip_w * (float)map->w.y;
    Ints outside = with_bit_unless(at_most(-clip_w, clip.z), splat_int(0), PLANE_NEAR);
    outside = with_bit_unless(at_most(clip.z, clip_w), outside, PLANE_FAR);
    project(projection, eye, w, outside, PLANE_FAR + 1, words);
}

void LANES_NAME(project_vertices)(const BinnedGeometry *geometry, const Draw *draw,
                                  const VertexArray *positions, int first, int vectors) {
    const Projection projection = projection_of(&geometry->view);
    const Affine model_to_eye = affine_compose(&geometry->view.to_eye, draw->to_world);
    const Matrix to_eye = matrix_from(&model_to_eye);
    const bool in_clip = draw->key & KEY_CLIP_SPACE;
    const ClipToEye clip_to_eye = in_clip ? view_from_clip(&geometry->view) : (ClipToEye){0};
    assert(first % LANES == 0 && (draw->computed_positions || !in_clip));

    for (int i = 0; i < vectors; i++, first += LANES) {
        const Floats3 position = load_vector3(positions, i);
        const Floats w = in_clip ? load_component(positions, i, 3) : splat(1);
        Ints words[4];
        if (in_clip)
            project_clip(&projection, &clip_to_eye, position, w, words);
        else
            project(&projection, matrix_apply(&to_eye, position), splat(1), splat_int(0), 0, words);
        store_vertex_slots(geometry, draw, first, 0, words);
        if (draw->computed_positions)
            store_vertex_slots(
                geometry, draw, first, 1 + key_groups(draw->key),
                (Ints[]){(Ints)position.x, (Ints)position.y, (Ints)position.z, (Ints)w});
    }
}

void LANES_NAME(project_mesh)(const void *context, const BinnedGeometry *geometry, const Draw *draw,
                              int first, int end) {
    (void)context;
    assert(!(draw->key & KEY_CLIP_SPACE));
    float *const *own = draw->mesh->position;
    const VertexArray positions = {{own[0] + first, own[1] + first, own[2] + first}, LANES};
    LANES_NAME(project_vertices)(geometry, draw, &positions, first, divide_up(end - first, LANES));
}
