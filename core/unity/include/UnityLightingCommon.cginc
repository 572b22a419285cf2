// The pass's light, and the structs that carry light to a lighting function.
#ifndef UNITY_LIGHTING_COMMON_INCLUDED
#define UNITY_LIGHTING_COMMON_INCLUDED

float4 _LightColor0, _SpecColor;

struct UnityLight {
    float3 color, dir;
    float ndotl;
};

struct UnityIndirect {
    float3 diffuse, specular;
};

struct UnityGI {
    UnityLight light;
    UnityIndirect indirect;
};

struct UnityGIInput {
    UnityLight light;
    float3 worldPos, worldViewDir;
    float atten;
    float3 ambient;
    float4 lightmapUV, probeHDR[2];
};

#endif
