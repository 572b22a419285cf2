#include "core/render/picture_pass.h"

bool picture_pass_draw(Pass pass, Linker linker, const Instance *instance, Error *error) {
    BinnedGeometry nothing = {.view = linker.snapshot->view,
                              .band_count = divide_up(linker.snapshot->view.height, BAND_ROWS)};
    nothing.view.samples = &one_sample;
    LinkedPipeline linked;
    pass.background = &linked;
    pass.failure = &linker.snapshot->failure;
    linker.view = &nothing.view;
    linker.pass = &pass;
    return link_picture(&linker, instance, &linked, error) && pass_draw(&pass, &nothing, error);
}
