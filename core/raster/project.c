// Projects a mesh's vertices and snaps them to subpixels.
#include "core/raster/project.h"

#include "core/raster/stages.h"
#include "core/simd/lanes.h"

// The clamp changes no vertex that is inside the guarded planes by more than its rounding did.
LANES_INLINE Ints snap(Floats subpixels_from_centre, int side) {
    const int centre = side * SUBPIXELS / 2, reach = centre + GUARD_BAND * SUBPIXELS;
    return round_to_ints(lanes_clamp(subpixels_from_centre, -reach, reach)) + centre;
}

void LANES_NAME(project_vertices)(const Geometry *geometry, const Draw *draw, int first, int end) {
    const View *view = &geometry->view;
    const Affine model_to_eye = affine_compose(&view->to_eye, draw->to_world);
    const Matrix to_eye = matrix_from(&model_to_eye);
    const float zoom_x = view->zoom.x * SUBPIXELS, zoom_y = -view->zoom.y * SUBPIXELS;
    float planes[VIEW_MAX_PLANES][4];
    for (int i = 0; i < view->plane_count; i++) {
        const Plane plane = view->guarded[i];
        memcpy(planes[i], (float[]){plane.normal.x, plane.normal.y, plane.normal.z, -plane.offset},
               sizeof planes[i]);
    }

    for (int i = first; i < int_min(end, draw->mesh->vertex_count); i += LANES) {
        const Floats3 eye = matrix_apply(&to_eye, load_vectors(draw->mesh->position, i));
        Ints outside = {0};
        for (int k = 0; k < view->plane_count; k++) {
            const Mask inside = at_most(splat(planes[k][3]), dot_uniform(eye, planes[k]));
            outside = select_ints(inside, outside, outside | 1 << k);
        }
        const Floats shrink = view->orthographic ? splat(1) : 1 / eye.z;
        const Ints words[4] = {snap(eye.x * shrink * zoom_x, view->width),
                               snap(eye.y * shrink * zoom_y, view->height),
                               (Ints)(view->orthographic ? -eye.z : shrink), outside};
        store_vertex_slots(geometry, draw, i, 0, words);
    }
}
