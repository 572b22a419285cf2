// About how much memory a renderer comes to hold, from the scene as it is at its start.
#include "core/render/bloom.h"
#include "core/render/pass.h"
#include "core/render/shaders.h"

static double geometry_bytes(const Mesh *mesh) {
    return sizeof(Draw) + sizeof(Pose) + 3.0 * sizeof(Slot) * (mesh->vertex_count + MESH_PADDING) +
           2.0 * sizeof(BinnedTriangle) * mesh->triangle_count;
}

// Of a mirror, in two layers, or of a shore.
static double plane_bytes(const Material *material, double pixels) {
    const EffectNeeds needs = material->type->kernel->needs(material->settings);
    return 2 * sizeof(Texel) * pixels * needs.mirror.scale * needs.mirror.scale +
           (needs.shore_width > 0 ? 4 << 20 : 0);
}

static double canvas_bytes(const Scene *scene, double pixels) {
    FrameState setting;
    Error error;
    const bool has_bloom =
        scene_frame_state(scene, scene->start_time, &setting, &error) && setting.post.has_bloom;
    if (!has_bloom && scene->motion_blur.samples == 1 && scene->loop != LOOP_CROSSFADE)
        return 0;
    // Bloom has three grids of three channels on its finest level, and a third more on the others.
    const double cell =
        has_bloom ? 1 << bloom_level(bloom_deviation(setting.post.bloom, scene->format.height, 0))
                  : 0;
    return pixels * sizeof(float) * (4 + (has_bloom ? 12 / (cell * cell) : 0));
}

size_t renderer_memory(const Scene *scene) {
    const double pixels = (double)scene->format.width * scene->format.height;
    double geometry = 0, planes = 0;
    int plane_count = 0;
    bool still = !scene->camera_moves;
    for (int i = 0; i < scene->object_count; i++) {
        const SceneObject *object = &scene->objects[i];
        const Material *material = &scene->materials[object->material];
        geometry += geometry_bytes(object->mesh);
        still &= !object->motion;
        if (material->type->kernel->on_plane && plane_count++ < MAX_PLANES)
            planes += plane_bytes(material, pixels);
    }
    const double records = still ? (double)image_band_count(scene->format) * RECORD_MAX_BYTES : 0;
    return (size_t)((1 << 20) + (plane_count ? 2 : 1) * geometry + planes + records +
                    canvas_bytes(scene, pixels));
}
