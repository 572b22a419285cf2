#include "core/gltf/buffer.h"

#include "core/gltf/meshopt.h"
#include "core/gltf/uri.h"
#include "core/os/file.h"
#include "core/os/resolve_path.h"

static ByteSpan read_buffer_file(Gltf *gltf, const char *uri) {
    const char *name = gltf_uri_name(gltf, uri), *path = NULL;
    if (!GLTF_TRY(gltf, resolve_path(&gltf->arena, gltf->model->path, name, &path, gltf->error)) ||
        !GLTF_TRY(gltf, path || fail_input(gltf->error, "its buffer \"%s\" was not found", name)))
        return (ByteSpan){0};
    const ByteSpan file = gltf_read_file(gltf, path);
    GLTF_TRY(gltf, check_not_lfs_pointer(file.bytes, file.size, gltf->error) ||
                       fail_within(gltf->error, "%s", path));
    return file;
}

static ByteSpan buffer_bytes(Gltf *gltf, GltfItem *buffer) {
    if (buffer->data.bytes)
        return buffer->data;
    const char *uri = cJSON_GetStringValue(gltf_member(buffer->json, "uri"));
    if (uri)
        buffer->data = uri_holds_data(uri) ? gltf_uri_data(gltf, buffer, uri, &gltf->arena)
                                           : read_buffer_file(gltf, uri);
    else if (buffer->number == 0)
        buffer->data = gltf->binary_chunk;
    if (!buffer->data.bytes)
        gltf_fail(gltf, buffer, "it has no uri, and the file has no binary chunk for it");
    return buffer->data;
}

// `json` has a buffer, a byteOffset and a byteLength.
static ByteSpan slice(Gltf *gltf, const GltfItem *view, const cJSON *json) {
    GltfItem *buffer = gltf_required(gltf, view, json, "buffer", GLTF_BUFFERS);
    const size_t offset = gltf_integer(gltf, view, json, "byteOffset", 0);
    const size_t length = gltf_integer(gltf, view, json, "byteLength", 0);
    const ByteSpan whole = buffer ? buffer_bytes(gltf, buffer) : (ByteSpan){0};
    if (buffer && offset + length > whole.size)
        gltf_fail(gltf, buffer, "it is cut off: it has %zu bytes, but bufferViews[%d] needs %zu",
                  whole.size, view->number, offset + length);
    return gltf_ok(gltf) ? (ByteSpan){whole.bytes + offset, length} : (ByteSpan){0};
}

ByteSpan gltf_view_bytes(Gltf *gltf, GltfItem *view) {
    if (view && !view->data.bytes) {
        const cJSON *packed = gltf_extension(view->json, "EXT_meshopt_compression");
        view->data = slice(gltf, view, packed ? packed : view->json);
        if (packed && gltf_ok(gltf))
            view->data = gltf_meshopt_decode(gltf, view, packed, view->data);
    }
    return view && gltf_ok(gltf) ? view->data : (ByteSpan){0};
}
