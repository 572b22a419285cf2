#include "core/fbx/fbx.h"

#include <stdlib.h>

#include "core/assimp/child.h"
#include "core/fbx/convert.h"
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

// assimp drops properties of the type "Visibility", so they are retyped as numbers, in place. In a
// binary file the label that follows, which is empty, takes up the four bytes that are left over.
static void expose_visibility(Bytes *file) {
    static const char name[] = "Visibility";
    static const char binary[] = "S\12\0\0\0VisibilityS\0\0\0\0",
                      new_binary[] = "S\6\0\0\0NumberS\4\0\0\0    ";
    static const char text[] = "\"Visibility\"", new_text[] = "\"Number\"    ";
    _Static_assert(sizeof binary == sizeof new_binary && sizeof text == sizeof new_text,
                   "in place");
    char *const end = (char *)file->items + file->count;
    for (char *at = (char *)file->items; (at = memmem(at, end - at, name, strlen(name)));) {
        at += strlen(name);
        char *type = *at == '"' ? at + 1 + strspn(at + 1, ", \t") : at;
        if ((size_t)(end - at) >= sizeof binary - 1 && memcmp(at, binary, sizeof binary - 1) == 0)
            memcpy(at, new_binary, sizeof binary - 1);
        else if (strncmp(type, text, strlen(text)) == 0)
            memcpy(type, new_text, sizeof text - 1);
    }
}

static bool convert(const AssimpScene *scene, void *model, Error *error) {
    Converter converter = {scene->scene, scene->version, model, .error = error};
    return fbx_convert_materials(&converter) && fbx_convert_nodes(&converter) &&
           fbx_convert_meshes(&converter) && fbx_convert_clips(&converter);
}

bool fbx_read(Model *model, Error *error) {
    Bytes file = {0};
    bool ok = sources_read(&model->sources, model->path, LIMIT_MESH_BYTES, &file, error);
    if (ok) {
        expose_visibility(&file);
        const size_t mark = text_byte_order_mark_size(file.items, file.count);
        const AssimpJob job = {"model.fbx", file.items + mark, file.count - mark,
                               model,       convert,           model_transfer};
        ok = (check_header((const char *)job.bytes, job.size, error) && assimp_run(&job, error)) ||
             fail_within(error, "%s", model->path);
    }
    free(file.items);
    return ok;
}
