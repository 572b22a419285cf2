#include "core/loader/looks.h"

#include "core/os/file.h"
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

// What 1.0 made of glTF and FBX depended on assimp's version, so none of its frames can be trusted.
static bool has_gltf_or_fbx(const Scene *scene) {
    for (size_t i = 0; i < scene->store->models.count; i++)
        if (!path_has_extension(scene->store->models.items[i]->model.path, ".obj"))
            return true;
    return false;
}

void digest_add_looks(Digest *digest, const Scene *scene) {
    if (has_gltf_or_fbx(scene))
        digest_add_text(digest, "posed models");
    if (has_bright_mirror(scene))
        digest_add_text(digest, "mirrors in floats");
}
