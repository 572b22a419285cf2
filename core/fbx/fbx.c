#include "core/fbx/fbx.h"

#include <stdlib.h>

#include "core/assimp/child.h"
#include "core/fbx/convert.h"
#include "core/fbx/patches.h"
#include "core/fbx/transfer.h"
#include "core/os/file.h"

// A binary file has its version after a signature, and a text file has it in its header.
static bool check_header(const char *text, size_t size, Error *error) {
    enum { HEADER_SIZE = 4096, BINARY_VERSION = 23, OLDEST_VERSION = 7100 };
    const size_t header = size < HEADER_SIZE ? size : HEADER_SIZE;
    if (!check_not_lfs_pointer(text, size, error))
        return false;
    if (!memmem(text, header, "FBX", 3))
        return fail_input(error, "is not an FBX file");
    const char *stated = memmem(text, header, "FBXVersion:", strlen("FBXVersion:"));
    long version = stated ? strtol(stated + strlen("FBXVersion:"), NULL, 10) : OLDEST_VERSION;
    if (size > BINARY_VERSION + 1 && strncmp(text, "Kaydara FBX Binary", 18) == 0) {
        const uint8_t *bytes = (const uint8_t *)text + BINARY_VERSION;
        if (bytes[-1] != 0)
            return fail_input(error,
                              "is a big-endian FBX file, which cannot be read: export it again");
        version = bytes[0] | bytes[1] << 8;
    }
    return version >= OLDEST_VERSION ||
           fail_input(error, "is too old: export it again as FBX 2011 or later");
}

static void prepare(void *context, int version, uint8_t *bytes, size_t size) {
    Converter *converter = context;
    converter->version = version;
    fbx_expose_visibility((char *)bytes, size);
    converter->clusters_swapped = version >= 504 && fbx_swap_cluster_matrices((char *)bytes, size);
}

static bool convert(void *context, const struct aiScene *scene, Error *error) {
    Converter *converter = context;
    converter->scene = scene;
    converter->error = error;
    return fbx_convert_materials(converter) && fbx_convert_nodes(converter) &&
           fbx_convert_meshes(converter) && fbx_convert_clips(converter);
}

static bool transfer(void *context, Channel *channel) {
    return model_transfer(channel, ((Converter *)context)->model);
}

bool fbx_read(Model *model, Error *error) {
    Bytes file = {0};
    bool ok = sources_read(&model->sources, model->path, LIMIT_MESH_BYTES, &file, error);
    if (ok) {
        const size_t mark = text_byte_order_mark_size(file.items, file.count);
        const AssimpJob job = {
            "model.fbx", file.items + mark, file.count - mark, &(Converter){.model = model},
            prepare,     convert,           transfer};
        ok = (check_header((const char *)job.bytes, job.size, error) && assimp_run(&job, error)) ||
             fail_within(error, "%s", model->path);
    }
    free(file.items);
    return ok;
}
