#include "core/unity/project/texture_import.h"

#include <stdlib.h>

#include "core/base/limits.h"
#include "core/os/file.h"
#include "core/unity/project/yaml.h"

// The numbers of Unity's enums. In any of them, -1 stands for the default.
enum { TYPE_NORMAL_MAP = 1, ALPHA_NONE = 0, ALPHA_FROM_GREY = 2, FILTER_POINT = 0 };
enum { MAPPING_LATITUDE_LONGITUDE = 2, MAPPING_AUTO = 6 };

static int setting(const cJSON *importer, const char *path, int otherwise) {
    const int value = (int)yaml_number(importer, path, -1);
    return value < 0 ? otherwise : value;
}

static bool add_text(cJSON *texture, const char *key, const char *text, Error *error) {
    return cJSON_AddStringToObject(texture, key, text) || fail_memory(error);
}

static bool add_sampling(cJSON *texture, const cJSON *importer, Error *error) {
    static const char *const wraps[] = {"repeat", "clamp", "mirror"};
    const int both = setting(importer, "textureSettings.wrapMode", 0);
    const int wrap = setting(importer, "textureSettings.wrapU", both);
    if (wrap != setting(importer, "textureSettings.wrapV", both) || wrap >= (int)COUNT_OF(wraps))
        return fail_input(error, "the wrap modes Per-axis and Mirror Once are not supported");
    const char *filter = setting(importer, "textureSettings.filterMode", 1) == FILTER_POINT
                             ? "nearest"
                         : setting(importer, "mipmaps.enableMipMap", 1) ? "trilinear"
                                                                        : "bilinear";
    return add_text(texture, "wrap", wraps[wrap], error) &&
           add_text(texture, "filter", filter, error);
}

static bool add_contents(cJSON *texture, const cJSON *importer, Error *error) {
    const bool is_normal_map = setting(importer, "textureType", 0) == TYPE_NORMAL_MAP ||
                               setting(importer, "bumpmap.externalNormalMap", 0);
    const bool from_heights = is_normal_map && setting(importer, "bumpmap.convertToNormalMap", 0);
    const bool is_srgb =
        setting(importer, "mipmaps.sRGBTexture", !setting(importer, "mipmaps.linearTexture", 0));
    const int alpha = setting(importer, "alphaUsage",
                              setting(importer, "grayScaleToAlpha", 0) ? ALPHA_FROM_GREY : 1);
    const char *conversion = from_heights               ? "heights_to_normals"
                             : is_normal_map            ? "normal_map"
                             : alpha == ALPHA_FROM_GREY ? "grey_to_alpha"
                             : alpha == ALPHA_NONE      ? "drop_alpha"
                                                        : NULL;
    if (((is_normal_map || !is_srgb) && !cJSON_AddFalseToObject(texture, "srgb")) ||
        (from_heights &&
         !cJSON_AddNumberToObject(texture, "bumpiness",
                                  yaml_number(importer, "bumpmap.heightScale", 0.25))))
        return fail_memory(error);
    return !conversion || add_text(texture, "convert", conversion, error);
}

static bool add_settings(cJSON *texture, const cJSON *importer, bool is_cube, Error *error) {
    const int mapping = setting(importer, "generateCubemap", MAPPING_AUTO);
    if (is_cube && mapping != MAPPING_LATITUDE_LONGITUDE && mapping != MAPPING_AUTO)
        return fail_input(error, "of a cube map's mappings, only Latitude-Longitude is supported");
    return add_sampling(texture, importer, error) && add_contents(texture, importer, error);
}

bool texture_import_read(cJSON *texture, const char *picture_path, bool is_cube, Sources *sources,
                         Error *error) {
    char path[PATH_MAX + 8];
    snprintf(path, sizeof path, "%s.meta", picture_path);
    Bytes text = {0};
    cJSON *meta = sources_read(sources, path, LIMIT_SHADER_BYTES, &text, error)
                      ? yaml_parse((const char *)text.items, text.count, path, 1, error)
                      : NULL;
    const bool ok =
        meta && (add_settings(texture, yaml_find(meta, "TextureImporter"), is_cube, error) ||
                 fail_within(error, "%s", path));
    cJSON_Delete(meta);
    free(text.items);
    return ok;
}
