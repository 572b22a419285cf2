#include "core/gltf/buffer.h"
#include "core/gltf/items.h"
#include "core/gltf/uri.h"

// The file's own bytes are freed when it has been read.
static ByteSpan keep(Gltf *gltf, ByteSpan data) {
    uint8_t *copy = data.bytes ? gltf_allocate(gltf, &gltf->model->arena, data.size, 1) : NULL;
    return copy ? (ByteSpan){memcpy(copy, data.bytes, data.size), data.size} : (ByteSpan){0};
}

static bool add_embedded(Gltf *gltf, const GltfItem *item, ByteSpan data) {
    Model *model = gltf->model;
    const ModelImage image = {
        arena_format(&model->arena, gltf->error, "embedded image %d", item->number),
        .bytes = data.bytes, .size = data.size};
    return image.name && list_append(&model->images, image, gltf->error);
}

static int read_image(Gltf *gltf, GltfItem *item) {
    if (!item || item->index != MODEL_NONE)
        return item ? item->index : MODEL_NONE;
    const char *uri = cJSON_GetStringValue(gltf_member(item->json, "uri"));
    if (uri && !uri_holds_data(uri)) {
        const char *name = gltf_uri_name(gltf, uri);
        GLTF_TRY(gltf, model_add_image_file(gltf->model, name, gltf->error));
    } else {
        const ByteSpan data =
            uri ? gltf_uri_data(gltf, item, uri, &gltf->model->arena)
                : keep(gltf, gltf_view_bytes(gltf, gltf_required(gltf, item, item->json,
                                                                 "bufferView", GLTF_BUFFER_VIEWS)));
        GLTF_TRY(gltf, add_embedded(gltf, item, data));
    }
    return item->index = gltf_ok(gltf) ? (int)gltf->model->images.count - 1 : MODEL_NONE;
}

// The PNG or JPEG is preferred, as it needs no other program. A KTX2 image is taken last, to be
// refused by name if it is drawn.
static const cJSON *choose_source(const cJSON *texture) {
    static const char *const extensions[] = {"EXT_texture_webp", "MSFT_texture_dds",
                                             "EXT_texture_avif", "KHR_texture_basisu"};
    const cJSON *source = gltf_member(texture, "source");
    for (size_t i = 0; !source && i < COUNT_OF(extensions); i++)
        source = gltf_member(gltf_extension(texture, extensions[i]), "source");
    return source;
}

void gltf_texture(Gltf *gltf, const GltfItem *texture, MaterialMap *map) {
    enum { NEAREST = 9728, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };
    map->image =
        read_image(gltf, gltf_item(gltf, texture, choose_source(texture->json), GLTF_IMAGES));
    const GltfItem *sampler =
        gltf_item(gltf, texture, gltf_member(texture->json, "sampler"), GLTF_SAMPLERS);
    if (!sampler)
        return;
    for (int axis = 0; axis < 2; axis++) {
        const int wrap = gltf_integer(gltf, sampler, sampler->json, axis ? "wrapT" : "wrapS", 0);
        map->wrap[axis] = wrap == CLAMP_TO_EDGE     ? WRAP_CLAMP
                          : wrap == MIRRORED_REPEAT ? WRAP_MIRROR
                                                    : WRAP_REPEAT;
    }
    if (gltf_integer(gltf, sampler, sampler->json, "magFilter", 0) == NEAREST)
        map->filter = FILTER_NEAREST;
}
