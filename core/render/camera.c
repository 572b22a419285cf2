#include "core/render/camera.h"

#include "core/render/picture_pass.h"
#include "core/render/srgb_picture.h"

// The attachments of pass `index`, where the camera's is 0 and the last is `last`.
static bool attach(CameraPasses *camera, const View *view, int index, int last,
                   const Attachments *target, Attachments *attachments, Error *error) {
    Texture *picture = &camera->pictures[index % 2];
    *attachments = index == last ? *target : (Attachments){.color = picture};
    return index == last || texture_reserve(picture, TEXTURE_RGBA_FLOAT, view->width, view->height,
                                            FILTER_BILINEAR, error);
}

static bool encode_if_asked(const Snapshot *snapshot, unsigned uses, Texture *picture,
                            Error *error) {
    return !(uses & USES_SRGB_PICTURE) || snapshot->scene->color_space != COLOR_SPACE_LINEAR ||
           parallel_for(picture->levels[0].height, ISA_SELECT(encode_picture_row), picture, error);
}

bool camera_draw(CameraPasses *camera, Snapshot *snapshot, const Attachments *target,
                 Error *error) {
    const View *view = &snapshot->view;
    const int first = snapshot->first_post_effect, count = (int)snapshot->instances.count - first;
    ScenePass scene = {.view = view,
                       .alpha =
                           snapshot->scene->format.has_alpha ? ALPHA_IS_COVERAGE : ALPHA_IS_ABSENT,
                       .owns_memory = true};
    for (int i = 0; i < count; i++)
        scene.later_uses |= snapshot->instances.items[first + i].pipeline.uses;
    if (!attach(camera, view, 0, count, target, &scene.attachments, error) ||
        !scene_pass_draw(&scene, snapshot, &camera->scene, error))
        return false;

    for (int i = 0; i < count; i++) {
        const Instance *effect = &snapshot->instances.items[first + i];
        const unsigned uses = effect->pipeline.uses;
        const Linker linker = {
            .snapshot = snapshot,
            .arena = &snapshot->arena,
            .scene_depth = uses & USES_SCENE_DEPTH ? &camera->scene.scene_depth : NULL,
            .scene_color = uses & USES_SCENE_COLOR ? &camera->scene.scene_color : NULL,
            .scene_normals = uses & USES_SCENE_NORMALS ? &camera->scene.scene_normals : NULL,
            .picture = &camera->pictures[i % 2]};
        // One effect may leave something in alpha for the next.
        Pass pass = {.alpha = i + 1 < count ? ALPHA_IS_COVERAGE : scene.alpha,
                     .max_color = snapshot_max_color(snapshot),
                     .max_alpha = 1};
        if (!encode_if_asked(snapshot, uses, &camera->pictures[i % 2], error) ||
            !attach(camera, view, i + 1, count, target, &pass.attachments, error) ||
            !picture_pass_draw(pass, linker, effect, error))
            return false;
    }
    return true;
}

void camera_free(CameraPasses *camera) {
    scene_pass_memory_free(&camera->scene);
    texture_free(&camera->pictures[0]);
    texture_free(&camera->pictures[1]);
}
