// About how much memory a renderer comes to hold, from the scene as it is at its start.
#include "core/post/bloom.h"
#include "core/render/draw_list.h"
#include "core/render/renderer.h"
#include "core/render/shadow_views.h"

enum { FLOAT_TEXEL = 16, SHADOW_TEXEL = 6, SHORE_BYTES = 4 << 20 };

static double geometry_bytes(const Snapshot *snapshot, int object) {
    const Mesh *mesh = snapshot_mesh(snapshot, object);
    const Instance *instance = snapshot_instance(snapshot, object);
    const double slots = 3 + divide_up(instance->pipeline.varying_count, VARYING_GROUP);
    return sizeof(Pose) +
           effect_pipeline_count(instance->material->type) *
               (sizeof(Draw) + slots * sizeof(Slot) * (mesh->vertex_count + MESH_PADDING) +
                2.0 * sizeof(BinnedTriangle) * mesh->triangle_count);
}

static double pass_bytes(const Snapshot *snapshot, double pixels) {
    const Scene *scene = snapshot->scene;
    double geometry = 0, textures = 0;
    unsigned uses = 0;
    for (int i = 0; i < scene->object_count; i++)
        geometry += geometry_bytes(snapshot, i);
    for (size_t i = 0; i < snapshot->instances.count; i++) {
        const Pipeline *pipeline = &snapshot->instances.items[i].pipeline;
        uses |= pipeline->uses;
        textures += FLOAT_TEXEL * pixels * pipeline->mirror.scale * pipeline->mirror.scale +
                    (pipeline->shore_width > 0 ? SHORE_BYTES : 0);
    }
    bool has_shadows = false;
    for (int i = 0; i < snapshot->state.light_count; i++) {
        const Light *light = &snapshot->state.lights[i];
        has_shadows |= light->shadows;
        if (light->shadows)
            textures += SHADOW_TEXEL * shadow_views_guess_texels(scene->format.height);
    }
    int pictures = int_min(scene->post_effect_count, 2) + !!(uses & USES_SCENE_COLOR);
    for (int i = 0; i < scene->material_count; i++)
        pictures += 2 * material_buffer_count(&scene->materials[i]);
    const int views = 1 + has_shadows +
                      __builtin_popcount(uses & (USES_PLANE | USES_SCENE_DEPTH | USES_SCENE_COLOR));
    const int data_views = scene->aovs == COLOR_ONLY ? 0 : 2; // their varyings take more room
    return (views + data_views) * geometry + textures + pictures * FLOAT_TEXEL * pixels;
}

static double framebuffer_bytes(const Scene *scene, const Post *post, double pixels) {
    if (!post->has_bloom && scene->motion_blur.samples == 1 && scene->loop != LOOP_CROSSFADE)
        return 0;
    // Bloom has three grids of three channels on its finest level, and a third more on the others.
    const double cell =
        post->has_bloom ? 1 << bloom_level(bloom_deviation(post->bloom, scene->format.height, 0))
                        : 0;
    return pixels * sizeof(float) * (4 + (post->has_bloom ? 12 / (cell * cell) : 0));
}

// A scene that fails here will fail again when it is drawn, and be reported then.
size_t renderer_memory(const Scene *scene) {
    const double pixels = (double)scene->format.width * scene->format.height;
    double bytes = (1 << 20) + (double)scene_deformed_size(scene);
    Snapshot snapshot;
    Error ignored;
    if (snapshot_create(&snapshot, scene, &ignored) &&
        snapshot_take(&snapshot, scene->start_time, &ignored))
        bytes +=
            pass_bytes(&snapshot, pixels) + framebuffer_bytes(scene, &snapshot.state.post, pixels);
    snapshot_free(&snapshot);
    return (size_t)bytes;
}
