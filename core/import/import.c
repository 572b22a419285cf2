#include "core/import/import.h"

#include "core/fbx/fbx.h"
#include "core/gltf/gltf.h"
#include "core/obj/obj.h"
#include "core/os/file.h"

typedef bool ModelReader(Model *model, Error *error);

static ModelReader *reader_for(const char *path) {
    static const struct {
        const char *extension;
        ModelReader *read;
    } formats[] = {
        {".obj", obj_read}, {".gltf", gltf_read}, {".glb", gltf_read}, {".fbx", fbx_read}};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (path_has_extension(path, formats[i].extension))
            return formats[i].read;
    return NULL;
}

bool path_names_model(const char *path) {
    return reader_for(path) != NULL;
}

bool model_load(Model *model, const char *path, Error *error) {
    *model = (Model){0};
    ModelReader *read = reader_for(path);
    if (!read)
        return fail_input(error, "%s: a model's name must end in .obj, .gltf, .glb or .fbx", path);
    model->path = arena_format(&model->arena, error, "%s", path);
    const bool ok = model->path && read(model, error) &&
                    (model->primitives.count > 0 || fail_input(error, "%s: has no faces", path));
    if (!ok)
        model_free(model);
    return ok;
}
