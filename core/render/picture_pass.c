#include "core/render/picture_pass.h"

#include "core/mesh/mesh_builder.h"
#include "core/render/stages.h"

static bool make_quad(Mesh *mesh, Error *error) {
    static const int32_t corners[2][3] = {{0, 2, 3}, {0, 3, 1}};
    if (!mesh_allocate_triangles(mesh, 2, error) || !mesh_allocate_vertices(mesh, 4, 0, error))
        return false;
    for (int i = 0; i < 4; i++)
        mesh_set_vertex(mesh, i, (Vec3){i & 1, i >> 1, 0}, (Vec3){0, 0, -1}, (Vec2){i & 1, i >> 1});
    for (int i = 0; i < 6; i++)
        mesh->corner[i % 3][i / 3] = corners[i / 3][i % 3];
    mesh_finish(mesh);
    return true;
}

static bool draw_quad(Pass pass, Linker linker, Instance instance, Error *error) {
    LinkedPipeline under = {.state = render_state_for(BLEND_REPLACE),
                            .fragment_inputs = INPUT_SCREEN};
    stage_list_add(&under.per_fragment, ISA_SELECT(copy_picture), linker.picture);
    LinkedPipeline linked;
    pass.background = &under;
    pass.pipelines = &linked;
    linker.pass = &pass;
    instance.pipeline.ignores_fog = true;
    Mesh mesh = {0};
    BinnedGeometry geometry = {.view = *linker.view};
    bool ok = make_quad(&mesh, error) && linker_add_light(&linker, false, error) &&
              link_surface(&linker, &instance, 0, &linked, error);
    Draw draw = {.mesh = &mesh,
                 .to_world = &AFFINE_IDENTITY,
                 .key = ok ? linked.key : 0,
                 .faces = FRONT_FACES | BACK_FACES,
                 .computed_positions = true};
    ok = ok && pass_bin(&pass, &draw, 1, &geometry, error) && pass_draw(&pass, &geometry, error);
    geometry_free(&geometry);
    mesh_free(&mesh);
    return ok;
}

bool picture_pass_draw(Pass pass, Linker linker, const Instance *instance, Error *error) {
    BinnedGeometry nothing = {.view = linker.snapshot->view,
                              .band_count = divide_up(linker.snapshot->view.height, BAND_ROWS)};
    nothing.view.samples = &one_sample;
    LinkedPipeline linked;
    pass.background = &linked;
    pass.failure = &linker.snapshot->failure;
    linker.view = &nothing.view;
    linker.pass = &pass;
    if (instance->pipeline.vertex)
        return draw_quad(pass, linker, *instance, error);
    return link_picture(&linker, instance, &linked, error) && pass_draw(&pass, &nothing, error);
}
