// The lighting models Lambert and BlinnPhong, for surface shaders.
#ifndef LIGHTING_INCLUDED
#define LIGHTING_INCLUDED
#include "UnityPBSLighting.cginc"
#include "AutoLight.cginc"

#define UNITY_LIGHT_FUNCTION_APPLY_INDIRECT

struct SurfaceOutput {
    float3 Albedo, Normal, Emission;
    float Specular, Gloss, Alpha;
};

float4 LightingLambert(SurfaceOutput s, UnityGI gi) {
    return float4(s.Albedo * (gi.light.color * max(dot(s.Normal, gi.light.dir), 0) + gi.indirect.diffuse), s.Alpha);
}

// Specular is the highlight's power, over 128, and Gloss its strength.
float4 LightingBlinnPhong(SurfaceOutput s, float3 view, UnityGI gi) {
    float highlight = s.Gloss * pow(max(dot(s.Normal, normalize(gi.light.dir + view)), 0), 128 * s.Specular);
    return LightingLambert(s, gi) + float4(gi.light.color * _SpecColor.rgb * highlight, 0);
}

void LightingLambert_GI(SurfaceOutput s, UnityGIInput data, inout UnityGI gi) { gi = UnityGI_Base(data, 1, s.Normal); }
void LightingBlinnPhong_GI(SurfaceOutput s, UnityGIInput data, inout UnityGI gi) { LightingLambert_GI(s, data, gi); }

// ---- For a surface function that writes Normal, and so works in tangent space

static float3x3 sfx_tangent_frame; // its rows are the tangent, the bitangent and the normal
static float3 sfx_view;

#ifdef SFX_SURFACE
#define INTERNAL_DATA
#define WorldNormalVector(input, n) sfx_world_normal(n)
#define WorldReflectionVector(input, n) reflect(-sfx_view, sfx_world_normal(n))
static bool sfx_in_tangent_space;
float3 sfx_world_normal(float3 n) { return sfx_in_tangent_space ? mul(n, sfx_tangent_frame) : sfx_tangent_frame[2]; }
#endif

#endif
