#include "core/fbx/transfer.h"

#define ARRAY(arena, pointer, count)                                                               \
    channel_transfer_array(channel, arena, &(pointer), count, sizeof *(pointer))

static bool transfer_primitive(Channel *channel, Arena *arena, Primitive *primitive) {
    const int count = primitive->vertex_count;
    bool ok = ARRAY(arena, primitive->indices, 3 * (size_t)primitive->triangle_count) &&
              ARRAY(arena, primitive->positions, count) &&
              ARRAY(arena, primitive->normals, count) && ARRAY(arena, primitive->colors, count) &&
              ARRAY(arena, primitive->tangents, count) &&
              ARRAY(arena, primitive->targets, primitive->target_count);
    for (int set = 0; ok && set < MAX_UV_SETS; set++)
        ok = ARRAY(arena, primitive->uvs[set], count);
    for (int set = 0; ok && set < MAX_JOINT_SETS; set++)
        ok = ARRAY(arena, primitive->joints[set], count) &&
             ARRAY(arena, primitive->weights[set], count);
    for (int i = 0; ok && i < primitive->target_count; i++) {
        MorphTarget *target = &primitive->targets[i];
        ok = ARRAY(arena, target->positions, count) && ARRAY(arena, target->normals, count) &&
             ARRAY(arena, target->tangents, count);
    }
    return ok;
}

static bool transfer_clip(Channel *channel, Arena *arena, ModelClip *clip) {
    bool ok = channel_transfer_text(channel, arena, &clip->name) &&
              ARRAY(arena, clip->channels, clip->channel_count);
    for (int i = 0; ok && i < clip->channel_count; i++) {
        ModelChannel *keys = &clip->channels[i];
        const size_t per_key = (size_t)keys->width * (keys->interpolation == KEYS_CUBIC ? 3 : 1);
        ok = ARRAY(arena, keys->times, keys->key_count) &&
             ARRAY(arena, keys->values, per_key * keys->key_count);
    }
    return ok;
}

static bool transfer_image(Channel *channel, Arena *arena, ModelImage *image) {
    return channel_transfer_text(channel, arena, &image->name) &&
           channel_transfer_text(channel, arena, &image->path) &&
           channel_transfer_text(channel, arena, &image->trouble) &&
           ARRAY(arena, image->bytes, image->size);
}

static bool transfer_skin(Channel *channel, Arena *arena, ModelSkin *skin) {
    return ARRAY(arena, skin->joints, skin->joint_count) &&
           ARRAY(arena, skin->inverse_bind, skin->joint_count);
}

bool model_transfer(Channel *channel, Model *model) {
    Arena *arena = &model->arena;
    bool ok = channel_transfer_list(channel, &model->nodes) &&
              channel_transfer_list(channel, &model->meshes) &&
              channel_transfer_list(channel, &model->primitives) &&
              channel_transfer_list(channel, &model->materials) &&
              channel_transfer_list(channel, &model->images) &&
              channel_transfer_list(channel, &model->skins) &&
              channel_transfer_list(channel, &model->clips) &&
              channel_transfer_list(channel, &model->cameras) &&
              channel_transfer_list(channel, &model->weights);
    for (size_t i = 0; ok && i < model->nodes.count; i++)
        ok = channel_transfer_text(channel, arena, &model->nodes.items[i].name);
    for (size_t i = 0; ok && i < model->primitives.count; i++)
        ok = transfer_primitive(channel, &model->geometry, &model->primitives.items[i]);
    for (size_t i = 0; ok && i < model->materials.count; i++)
        ok = channel_transfer_text(channel, arena, &model->materials.items[i].name) &&
             channel_transfer_text(channel, arena, &model->materials.items[i].missing);
    for (size_t i = 0; ok && i < model->images.count; i++)
        ok = transfer_image(channel, arena, &model->images.items[i]);
    for (size_t i = 0; ok && i < model->skins.count; i++)
        ok = transfer_skin(channel, arena, &model->skins.items[i]);
    for (size_t i = 0; ok && i < model->clips.count; i++)
        ok = transfer_clip(channel, arena, &model->clips.items[i]);
    for (size_t i = 0; ok && i < model->cameras.count; i++)
        ok = channel_transfer_text(channel, arena, &model->cameras.items[i].name);
    return ok;
}
