// What the standard lighting models take, indirect light, and the small helpers of Unity's
// standard shader. The models themselves are the renderer's: see core/lighting/standard.h.
#ifndef UNITY_PBS_LIGHTING_INCLUDED
#define UNITY_PBS_LIGHTING_INCLUDED
#include "UnityCG.cginc"
#include "UnityLightingCommon.cginc"

struct SurfaceOutputStandard {
    float3 Albedo, Normal, Emission;
    float Metallic, Smoothness, Occlusion, Alpha;
};

struct SurfaceOutputStandardSpecular {
    float3 Albedo, Specular, Normal, Emission;
    float Smoothness, Occlusion, Alpha;
};

// ---- Helpers

float Pow4(float x) { return x * x * x * x; }
float Pow5(float x) { return x * Pow4(x); }
float DotClamped(float3 a, float3 b) { return saturate(dot(a, b)); }
float LambertTerm(float3 n, float3 toward_light) { return DotClamped(n, toward_light); }
float BlinnTerm(float3 n, float3 halfway) { return DotClamped(n, halfway); }
float3 FresnelTerm(float3 straight_on, float cosine) { return lerp(straight_on, 1, Pow5(1 - cosine)); }
float3 FresnelLerp(float3 straight_on, float3 grazing, float cosine) {
    return lerp(straight_on, grazing, Pow5(1 - cosine));
}
float3 Unity_SafeNormalize(float3 d) { return d * rsqrt(max(dot(d, d), 0.001)); }
float LerpOneTo(float value, float t) { return lerp(1, value, t); }
float3 LerpWhiteTo(float3 color, float t) { return lerp(1, color, t); }
float SmoothnessToPerceptualRoughness(float smoothness) { return 1 - smoothness; }
float PerceptualRoughnessToRoughness(float perceptual) { return perceptual * perceptual; }
float SmoothnessToRoughness(float smoothness) { return (1 - smoothness) * (1 - smoothness); }

#define UnpackScaleNormal UnpackNormalWithScale
float3 BlendNormals(float3 a, float3 b) { return normalize(float3(a.xy + b.xy, a.z * b.z)); }
#define ParallaxOffset1Step ParallaxOffset

float SpecularStrength(float3 specular) { return max(specular.r, max(specular.g, specular.b)); }
float OneMinusReflectivityFromMetallic(float metallic) { return unity_ColorSpaceDielectricSpec.a * (1 - metallic); }
float3 DiffuseAndSpecularFromMetallic(float3 albedo, float metallic, out float3 specular, out float rest) {
    specular = lerp(unity_ColorSpaceDielectricSpec.rgb, albedo, metallic);
    rest = OneMinusReflectivityFromMetallic(metallic);
    return albedo * rest;
}
float3 EnergyConservationBetweenDiffuseAndSpecular(float3 albedo, float3 specular, out float rest) {
    rest = 1 - SpecularStrength(specular);
    return albedo * rest;
}

// ---- Indirect light

struct Unity_GlossyEnvironmentData {
    float roughness;
    float3 reflUVW;
};

Unity_GlossyEnvironmentData UnityGlossyEnvironmentSetup(float smoothness, float3 view, float3 n, float3 specular) {
    Unity_GlossyEnvironmentData setup = {1 - smoothness, reflect(-view, n)};
    return setup;
}

float3 Unity_GlossyEnvironment(sfx_Probe probe, float4 instructions, Unity_GlossyEnvironmentData setup) {
    return sfx_reflect_environment(setup.reflUVW, setup.roughness).rgb;
}

// The probe is infinitely far away.
#define BoxProjectedCubemapDirection(direction, position, centre, least, most) (direction)

float3 sfx_ambient_light(float3 n) {
#ifdef SFX_NO_AMBIENT
    return 0;
#else
    return ShadeSH9(float4(n, 1)) * sfx_arrival.z;
#endif
}

UnityGI UnityGI_Base(UnityGIInput data, float occlusion, float3 n) {
    UnityGI gi = (UnityGI)0;
    gi.light = data.light;
    gi.light.color *= data.atten;
    gi.indirect.diffuse = sfx_ambient_light(n) * occlusion;
    return gi;
}

float3 UnityGI_IndirectSpecular(UnityGIInput data, float occlusion, Unity_GlossyEnvironmentData setup) {
    return sfx_reflect_environment(setup.reflUVW, setup.roughness).rgb * occlusion;
}

UnityGI UnityGlobalIllumination(UnityGIInput data, float occlusion, float3 n) {
    return UnityGI_Base(data, occlusion, n);
}

UnityGI UnityGlobalIllumination(UnityGIInput data, float occlusion, float3 n, Unity_GlossyEnvironmentData setup) {
    UnityGI gi = UnityGI_Base(data, occlusion, n);
    gi.indirect.specular = UnityGI_IndirectSpecular(data, occlusion, setup);
    return gi;
}

#endif
