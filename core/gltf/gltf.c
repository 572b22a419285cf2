#include "core/gltf/gltf.h"

#include "core/gltf/draco.h"
#include "core/gltf/items.h"

// Extensions of materials, textures and lights only change the look, so a file that requires one
// still gets the nearest look. Any other might change what the data means.
static bool is_readable(const char *extension) {
    static const char *const known[] = {
        "KHR_materials_",
        "KHR_texture_",
        "EXT_texture_",
        "MSFT_texture_",
        "KHR_lights_",
        "EXT_lights_",
        "KHR_mesh_quantization",
        "KHR_draco_mesh_compression",
        "EXT_meshopt_compression",
        "EXT_mesh_gpu_instancing",
        "KHR_node_visibility",
        "KHR_xmp",
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strncmp(extension, known[i], strlen(known[i])) == 0)
            return true;
    return false;
}

static bool check_extensions(const Gltf *gltf, Error *error) {
    const cJSON *name;
    cJSON_ArrayForEach (name, gltf_member(gltf->root, "extensionsRequired"))
        if (cJSON_IsString(name) && !is_readable(name->valuestring))
            return fail_input(
                error, "needs the extension %.100s, which cannot be read; export it without that",
                name->valuestring);
    return true;
}

bool gltf_read(Model *model, Error *error) {
    Gltf gltf;
    bool ok = gltf_open(&gltf, model, error);
    if (ok) {
        GLTF_TRY(&gltf, check_extensions(&gltf, error));
        gltf_decode_draco(&gltf);
        gltf_read_scene(&gltf);
        gltf_read_animations(&gltf);
        ok = gltf_ok(&gltf) || fail_within(error, "%s", model->path);
    }
    gltf_close(&gltf);
    return ok;
}
