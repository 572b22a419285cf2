#include "core/pass/pass.h"

bool pass_bin(const Pass *pass, Draw *draws, int count, BinnedGeometry *geometry, Error *error) {
    return geometry_build(geometry, draws, count, ISA_SELECT(run_vertex_stage), pass, error) &&
           failure_check(pass->failure, error);
}

static inline bool fits_view(const Texture *texture, const View *view) {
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
