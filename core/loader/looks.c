#include "core/loader/looks.h"

#include "core/scene/store.h"

static Pipeline first_pipeline(const Material *material) {
    Pipeline pipeline = {0};
    material->type->describe(material->settings,
                             &(PipelineTarget){.effect_data = material->type->data}, &pipeline);
    return pipeline;
}

static bool has_bright_mirror(const Scene *scene) {
    for (int i = 0; scene->store->frame_state->post.hdr && i < scene->object_count; i++)
        if (first_pipeline(&scene->materials[scene->objects[i].material]).is_mirror)
            return true;
    return false;
}

void digest_add_looks(Digest *digest, const Scene *scene) {
    if (has_bright_mirror(scene))
        digest_add_text(digest, "mirrors in floats");
}
