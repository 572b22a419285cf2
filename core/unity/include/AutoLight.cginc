// A light's fall-off and shadows. The renderer works them out for each fragment, so nothing has to
// be carried from the vertices.
#ifndef AUTOLIGHT_INCLUDED
#define AUTOLIGHT_INCLUDED

#define LIGHTING_COORDS(first, second)
#define UNITY_LIGHTING_COORDS(first, second)
#define DECLARE_LIGHT_COORDS(index)
#define SHADOW_COORDS(index)
#define UNITY_SHADOW_COORDS(index)
#define TRANSFER_VERTEX_TO_FRAGMENT(output)
#define UNITY_TRANSFER_LIGHTING(output, at)
#define COMPUTE_LIGHT_COORDS(output)
#define TRANSFER_SHADOW(output)
#define UNITY_TRANSFER_SHADOW(output, at)

#define LIGHT_ATTENUATION(input) sfx_arrival.x
#define UNITY_LIGHT_ATTENUATION(name, input, position) float name = sfx_arrival.x;
#define SHADOW_ATTENUATION(input) sfx_arrival.y
#define UNITY_SHADOW_ATTENUATION(input, position) sfx_arrival.y

// For shaders that look the fall-off up themselves.
#define unityShadowCoord float
#define unityShadowCoord2 float2
#define unityShadowCoord3 float3
#define unityShadowCoord4 float4
#if defined(POINT) || defined(SPOT)
float4x4 unity_WorldToLight;
sampler2D _LightTexture0, _LightTextureB0;
#endif

#endif
