#include "core/unity/hlsl/includes.h"

#include <strings.h>
#include <unistd.h>

#include "core/base/embed.h"
#include "core/os/file.h"
#include "core/unity/project/project.h"

EMBED_TEXT(unity_support, "core/unity/include/HLSLSupport.cginc");
EMBED_TEXT(unity_variables, "core/unity/include/UnityShaderVariables.cginc");
EMBED_TEXT(unity_instancing, "core/unity/include/UnityInstancing.cginc");
EMBED_TEXT(unity_cg, "core/unity/include/UnityCG.cginc");
EMBED_TEXT(unity_lighting, "core/unity/include/Lighting.cginc");
EMBED_TEXT(unity_lighting_common, "core/unity/include/UnityLightingCommon.cginc");
EMBED_TEXT(unity_auto_light, "core/unity/include/AutoLight.cginc");
EMBED_TEXT(unity_pbs, "core/unity/include/UnityPBSLighting.cginc");
EMBED_TEXT(unity_ui, "core/unity/include/UnityUI.cginc");
EMBED_TEXT(unity_surface, "core/unity/include/Surface.cginc");
EMBED_TEXT(unity_standard, "core/unity/stand_ins/Standard.shader");
EMBED_TEXT(unity_legacy, "core/unity/stand_ins/Legacy.shader");
EMBED_TEXT(unity_unlit, "core/unity/stand_ins/Unlit.shader");
EMBED_TEXT(unity_cutout, "core/unity/stand_ins/CutoutShadow.shader");

#define FILE_NAMED(name, text)                                                                     \
    { BUILT_IN_FOLDER name, NULL, text, 1 }

static const SourceText files[] = {
    FILE_NAMED("HLSLSupport.cginc", unity_support),
    FILE_NAMED("UnityShaderVariables.cginc", unity_variables),
    FILE_NAMED("UnityShaderUtilities.cginc", unity_variables),
    FILE_NAMED("UnityInstancing.cginc", unity_instancing),
    FILE_NAMED("UnityCG.cginc", unity_cg),
    FILE_NAMED("Lighting.cginc", unity_lighting),
    FILE_NAMED("UnityLightingCommon.cginc", unity_lighting_common),
    FILE_NAMED("AutoLight.cginc", unity_auto_light),
    FILE_NAMED("UnityShadowLibrary.cginc", unity_auto_light),
    FILE_NAMED("UnityPBSLighting.cginc", unity_pbs),
    FILE_NAMED("UnityGlobalIllumination.cginc", unity_pbs),
    FILE_NAMED("UnityImageBasedLighting.cginc", unity_pbs),
    FILE_NAMED("UnityStandardBRDF.cginc", unity_pbs),
    FILE_NAMED("UnityStandardConfig.cginc", unity_pbs),
    FILE_NAMED("UnityStandardUtils.cginc", unity_pbs),
    FILE_NAMED("UnityUI.cginc", unity_ui),
    FILE_NAMED("Surface.cginc", unity_surface),
    FILE_NAMED("Standard.shader", unity_standard),
    FILE_NAMED("Legacy.shader", unity_legacy),
    FILE_NAMED("Unlit.shader", unity_unlit),
    FILE_NAMED("CutoutShadow.shader", unity_cutout),
};

SourceText built_in_file(const char *name) {
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (strcasecmp(path_file_name(files[i].name), name) == 0)
            return files[i];
    return (SourceText){0};
}

static const char *refusal_of(const char *name) {
    static const struct {
        const char *part, *reason;
    } refused[] = {
        {"shadergraph", "Shader Graph is not supported"},
        {"render-pipelines", "URP and HDRP are not supported, only the built-in render pipeline"},
        {"Tessellation.cginc", "tessellation is not supported"},
        {"UnityDeferredLibrary", "deferred shading is not supported"},
        {"UnityGBuffer", "deferred shading is not supported"},
        {"TerrainEngine", "Unity's terrain and tree code is not supported"},
        {"TerrainSplatmapCommon", "Unity's terrain and tree code is not supported"},
        {"SpeedTree", "Unity's terrain and tree code is not supported"},
        {"UnityBuiltin3xTreeLibrary", "Unity's terrain and tree code is not supported"},
        {"UnityStandard", "the insides of Unity's Standard shader are not supported"},
        {"UnitySprites", "the insides of Unity's sprite shaders are not supported"},
        {"UnityCustomRenderTexture", "custom render textures are not supported"},
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        if (strstr(name, refused[i].part))
            return refused[i].reason;
    return NULL;
}

bool find_unity_include(const char *includer, const char *name, Arena *arena, SourceText *found,
                        Error *error) {
    *found = built_in_file(name);
    if (found->text)
        return true;
    const char *reason = refusal_of(name);
    if (reason)
        return fail_input(error, "%s: %s", name, reason);
    const char *folder = includer ? project_folder(includer, arena, error) : NULL;
    const char *path = folder ? arena_format(arena, error, "%s/%s", folder, name) : NULL;
    if (path && access(path, F_OK) == 0)
        found->name = found->path = path;
    return !includer || path;
}
