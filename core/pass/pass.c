#include "core/pass/pass.h"

#include <stdlib.h>

#include "core/raster/cull.h"

// A draw hides those before it only if nothing between them has blended, and those after it only
// until a pipeline with a depth test of its own may have moved the depth back.
static void assign_occlusion(const Pass *pass, Draw *draws, int count) {
    Occlusion most = OCCLUSION_HIDES;
    for (Draw *draw = draws; count > 0 && draw < draws + count; draw++) {
        const OcclusionRole role = pipeline_occlusion_role(&pass->pipelines[key_index(draw->key)]);
        most = int_min(most, role.allows);
        draw->occlusion = int_min(most, role.own);
    }
}

bool pass_bin(const Pass *pass, Draw *draws, int count, BinnedGeometry *geometry, Error *error) {
    assign_occlusion(pass, draws, count);
    DrawSpans visible = {0};
    const bool ok =
        cull_draws(&visible, &geometry->view, draws, count, error) &&
        geometry_build(geometry, draws, &visible, ISA_SELECT(run_vertex_stage), pass, error);
    free(visible.items);
    return ok && failure_check(pass->failure, error);
}

__attribute__((unused)) static bool fits_view(const Texture *texture, const View *view) {
    return !texture ||
           (texture->levels->width == view->width && texture->levels->height == view->height);
}

bool pass_draw(const Pass *pass, const BinnedGeometry *geometry, Error *error) {
    const Attachments *attachments = &pass->attachments;
    assert(fits_view(attachments->color, &geometry->view));
    assert(fits_view(attachments->depth, &geometry->view));
    assert(!attachments->depth || geometry->view.samples == &one_sample);
    BinnedPass binned = {pass, geometry};
    return parallel_for(geometry->band_count, ISA_SELECT(draw_band), &binned, error) &&
           (!attachments->color || texture_update(attachments->color, error));
}

void pass_move_vertices(const VertexProgram *program, const Mesh *mesh, float *const positions[3]) {
    assert(program->placement == VERTICES_MOVED);
    ISA_SELECT(move_vertices)(program, mesh, positions);
}
