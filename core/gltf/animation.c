#include "core/gltf/accessor.h"
#include "core/gltf/items.h"

typedef struct {
    Gltf *gltf;
    const GltfItem *item;
    const cJSON **samplers;
    int sampler_count;
    int *owners; // for each path of each of the model's nodes: 1 + the last animation to move it
} ClipReader;

static const char *const path_names[] = {
    [CHANNEL_TRANSLATION] = "translation",
    [CHANNEL_ROTATION] = "rotation",
    [CHANNEL_SCALE] = "scale",
    [CHANNEL_WEIGHTS] = "weights",
};

// False for a target that is not in the scene, or that only an extension knows.
static bool read_target(ClipReader *reader, const cJSON *target, ModelChannel *channel) {
    Gltf *gltf = reader->gltf;
    const GltfItem *node = gltf_item(gltf, reader->item, gltf_member(target, "node"), GLTF_NODES);
    size_t path = 0;
    while (path < COUNT_OF(path_names) && !gltf_text_is(target, "path", path_names[path]))
        path++;
    if (!node || node->index == MODEL_NONE || path == COUNT_OF(path_names))
        return false;
    *channel = (ModelChannel){node->index, .path = path};
    channel->width = path == CHANNEL_WEIGHTS    ? gltf->model->nodes.items[node->index].weight_count
                     : path == CHANNEL_ROTATION ? 4
                                                : 3;
    // Of two channels for one property, the first counts.
    int *owner = &reader->owners[node->index * COUNT_OF(path_names) + path];
    const bool is_first = *owner != reader->item->number + 1;
    *owner = reader->item->number + 1;
    return is_first && channel->width > 0;
}

static bool read_keys(ClipReader *reader, const cJSON *sampler, ModelChannel *channel) {
    Gltf *gltf = reader->gltf;
    const GltfItem *item = reader->item;
    const Elements times =
        gltf_accessor(gltf, gltf_required(gltf, item, sampler, "input", GLTF_ACCESSORS), USE_KEYS);
    const Elements values =
        gltf_accessor(gltf, gltf_required(gltf, item, sampler, "output", GLTF_ACCESSORS), USE_KEYS);
    if (!times.data || !values.data || !gltf_charge(gltf, times.count, 1))
        return false;
    channel->interpolation = gltf_text_is(sampler, "interpolation", "STEP")          ? KEYS_STEP
                             : gltf_text_is(sampler, "interpolation", "CUBICSPLINE") ? KEYS_CUBIC
                                                                                     : KEYS_LINEAR;
    channel->key_count = times.count;
    channel->times = times.data;
    channel->values = values.data;
    const size_t per_key = (size_t)channel->width * (channel->interpolation == KEYS_CUBIC ? 3 : 1);
    if (times.width != 1 || (size_t)values.count * values.width != per_key * times.count)
        return gltf_fail(gltf, item, "a sampler's %s values do not match its times in count",
                         path_names[channel->path]);
    for (int i = 1; i < times.count; i++)
        if (channel->times[i] < channel->times[i - 1])
            return gltf_fail(gltf, item, "a sampler's times run backwards");
    return true;
}

static void read_clip(ClipReader *reader) {
    Gltf *gltf = reader->gltf;
    const GltfItem *item = reader->item;
    const cJSON *samplers = gltf_member(item->json, "samplers"), *json;
    const cJSON *channels = gltf_member(item->json, "channels");
    ModelClip clip = {.name = gltf_name(gltf, item)};
    clip.channels = gltf_allocate(gltf, &gltf->model->arena, cJSON_GetArraySize(channels),
                                  sizeof(ModelChannel));
    reader->samplers =
        gltf_allocate(gltf, &gltf->arena, cJSON_GetArraySize(samplers), sizeof(cJSON *));
    if (!clip.channels || !reader->samplers)
        return;
    reader->sampler_count = 0;
    cJSON_ArrayForEach (json, samplers)
        reader->samplers[reader->sampler_count++] = json;
    cJSON_ArrayForEach (json, channels) {
        ModelChannel *channel = &clip.channels[clip.channel_count];
        const int sampler = gltf_integer(gltf, item, json, "sampler", INT32_MAX);
        if (sampler >= reader->sampler_count)
            gltf_fail(gltf, item, "a channel's sampler is missing");
        else if (read_target(reader, gltf_member(json, "target"), channel) &&
                 read_keys(reader, reader->samplers[sampler], channel))
            clip.channel_count++;
    }
    model_clip_finish(&clip);
    GLTF_TRY(gltf, list_append(&gltf->model->clips, clip, gltf->error));
}

void gltf_read_animations(Gltf *gltf) {
    ClipReader reader = {gltf, .owners = gltf_allocate(gltf, &gltf->arena, gltf->model->nodes.count,
                                                       COUNT_OF(path_names) * sizeof(int))};
    for (int i = 0; gltf_ok(gltf) && i < gltf->lists[GLTF_ANIMATIONS].count; i++) {
        reader.item = &gltf->lists[GLTF_ANIMATIONS].items[i];
        read_clip(&reader);
    }
}
