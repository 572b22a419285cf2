#include "core/model/model.h"

#include <stdlib.h>

#include "core/os/resolve_path.h"

ModelNode model_node_plain(const char *name, int parent) {
    return (ModelNode){name, parent, MODEL_NONE, MODEL_NONE,
                       .trs = {.rotation.w = 1, .scale = {1, 1, 1}}};
}

bool model_add_image_file(Model *model, const char *name, Error *error) {
    ModelImage image = {.name = arena_format(&model->arena, error, "%s", name)};
    if (!image.name || !resolve_path(&model->arena, model->path, name, &image.path, error))
        return false;
    image.trouble = image.path ? NULL : "was not found";
    return list_append(&model->images, image, error);
}

static int by_node_and_path(const void *left, const void *right) {
    const ModelChannel *a = left, *b = right;
    return a->node != b->node ? a->node - b->node : (int)a->path - (int)b->path;
}

void model_clip_finish(ModelClip *clip) {
    qsort(clip->channels, clip->channel_count, sizeof *clip->channels, by_node_and_path);
    for (const ModelChannel *channel = clip->channels;
         channel < clip->channels + clip->channel_count; channel++)
        clip->duration = fmax(clip->duration, channel->times[channel->key_count - 1]);
}

void model_release_geometry(Model *model) {
    free(model->primitives.items);
    memset(&model->primitives, 0, sizeof model->primitives);
    arena_free(&model->geometry);
}

void model_free(Model *model) {
    model_release_geometry(model);
    free(model->nodes.items);
    free(model->meshes.items);
    free(model->materials.items);
    free(model->images.items);
    free(model->skins.items);
    free(model->clips.items);
    free(model->cameras.items);
    free(model->weights.items);
    sources_free(&model->sources);
    arena_free(&model->arena);
    *model = (Model){0};
}
