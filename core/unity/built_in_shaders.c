#include "core/unity/built_in_shaders.h"

#include "core/unity/hlsl/includes.h"

#define STANDARD BUILT_IN_FOLDER "Standard.shader"
#define LEGACY BUILT_IN_FOLDER "Legacy.shader"
#define UNLIT BUILT_IN_FOLDER "Unlit.shader"

// The numbers are those of UnityEngine.Rendering's BlendMode and CullMode.
#define STATE(source, target, writes_depth, cull)                                                  \
    "{\"_BlendOp\": 0, \"_SrcBlend\": " #source ", \"_DstBlend\": " #target                        \
    ", \"_ZWrite\": " #writes_depth ", \"_Cull\": " #cull "}"
#define OPAQUE STATE(1, 0, 1, 2)
#define SEE_THROUGH "{\"SourceFactor\": 5, \"TargetFactor\": 10, \"WritesDepth\": 0}", 3000
#define CARD(keyword, source, target)                                                              \
    NULL, UNLIT, {"VERTEX_COLORS", keyword}, STATE(source, target, 0, 0), 3000

// clang-format off
static const BuiltInShader shaders[] = {
    {46, "standard", STANDARD, {NULL}, NULL, 0},                   // Standard
    {45, NULL, STANDARD, {"SPECULAR_SETUP"}, NULL, 0},             // Standard (Specular setup)
    {7, "lambert", LEGACY, {NULL}, NULL, 0},                       // Legacy Shaders/Diffuse
    {2, NULL, LEGACY, {"BUMPED"}, NULL, 0},                        //   Bumped Diffuse
    {3, NULL, LEGACY, {"SPECULAR"}, NULL, 0},                      //   Specular
    {4, NULL, LEGACY, {"BUMPED", "SPECULAR"}, NULL, 0},            //   Bumped Specular
    {30, NULL, LEGACY, {NULL}, SEE_THROUGH},                       //   Transparent/Diffuse
    {51, NULL, LEGACY, {"CUTOUT"}, NULL, 2450},                    //   Transparent/Cutout/Diffuse
    {10703, "lambert", LEGACY, {"UNTINTED"}, NULL, 0},             // Mobile/Diffuse
    {10755, "unlit", UNLIT, {"COLORED", "UNTEXTURED"}, OPAQUE, 0}, // Unlit/Color
    {10752, "unlit", UNLIT, {"UNTINTED"}, OPAQUE, 0},              //   Texture
    {10750, NULL, UNLIT, {NULL}, STATE(5, 10, 0, 2), 3000},        //   Transparent
    {10751, NULL, UNLIT, {"_ALPHATEST_ON"}, OPAQUE, 2450},         //   Transparent Cutout
    {10753, CARD("COLORED", 5, 10)},                               // Sprites/Default
    {211, NULL, UNLIT, {"COLORED", "VERTEX_COLORS"}, NULL, 0},     // Particles/Standard Unlit
    {200, CARD("TINTED", 5, 1)},                                   //   Additive
    {202, CARD("_ALPHAPREMULTIPLY_ON", 1, 6)},                     //   Additive (Soft)
    {203, CARD("TINTED", 5, 10)},                                  //   Alpha Blended
    {205, CARD("_ALPHAMODULATE_ON", 0, 3)},                        //   Multiply
    {207, CARD("VERTEX_ALPHA", 1, 10)},                            //   Alpha Blended Premultiply
    {10720, CARD(NULL, 5, 1)},                                     // Mobile/Particles/Additive
    {10721, CARD(NULL, 5, 10)},                                    //   Alpha Blended
    {10723, CARD("_ALPHAMODULATE_ON", 0, 3)},                      //   Multiply
};
// clang-format on

const BuiltInShader *built_in_shader(long long file_id) {
    for (size_t i = 0; i < COUNT_OF(shaders); i++)
        if (shaders[i].file_id == file_id)
            return &shaders[i];
    return NULL;
}

// The effect has no blending of its own, and packs its maps as glTF does.
static bool is_plain_standard(const Keywords *keywords) {
    static const char *const beyond[] = {
        "_ALPHABLEND_ON", "_ALPHAPREMULTIPLY_ON", "_METALLICGLOSSMAP",
        "_DETAIL_MULX2",  "_PARALLAXMAP",         "_SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A"};
    for (size_t i = 0; i < COUNT_OF(beyond); i++)
        if (keywords_have(keywords, beyond[i]))
            return false;
    return true;
}

int built_in_plain_values(const BuiltInShader *shader, const UnityMaterial *material,
                          const Keywords *keywords, PlainValue values[MAX_PLAIN_VALUES]) {
    static const struct {
        PlainValue value;
        const char *unless, *only_with; // keywords, or NULL
    } rows[] = {{{"color", "_Color", MAT_VECTOR}, .unless = "UNTINTED"},
                {{"texture", "_MainTex", MAT_TEXTURE}, .unless = "UNTEXTURED"},
                // The rest are the standard effect's.
                {.value = {"metallic", "_Metallic", MAT_NUMBER}},
                {.value = {"roughness", "_Glossiness", MAT_NUMBER}},
                {{"cutoff", "_Cutoff", MAT_NUMBER}, .only_with = "_ALPHATEST_ON"},
                {{"emission", "_EmissionColor", MAT_VECTOR}, .only_with = "_EMISSION"},
                {{"emission_texture", "_EmissionMap", MAT_TEXTURE}, .only_with = "_EMISSION"},
                {{"normal_texture", "_BumpMap", MAT_TEXTURE}, .only_with = "_NORMALMAP"},
                {{"normal_scale", "_BumpScale", MAT_NUMBER}, .only_with = "_NORMALMAP"}};
    const bool is_standard = shader->effect && strcmp(shader->effect, "standard") == 0;
    const MatValue *occlusion = unity_material_value(material, "_OcclusionMap", MAT_TEXTURE);
    if (!shader->effect || keywords_disable(keywords, "ShadowCaster") ||
        (is_standard &&
         (!is_plain_standard(keywords) || (occlusion && occlusion->texture.file_id))))
        return 0;
    int count = 0;
    for (size_t i = 0; i < (is_standard ? COUNT_OF(rows) : 2); i++)
        if ((!rows[i].unless || !keywords_have(keywords, rows[i].unless)) &&
            (!rows[i].only_with || keywords_have(keywords, rows[i].only_with)))
            values[count++] = rows[i].value;
    return count;
}
