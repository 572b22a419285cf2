// Helpers for user interfaces.
#ifndef UNITY_UI_INCLUDED
#define UNITY_UI_INCLUDED
#include "UnityCG.cginc"

float UnityGet2DClipping(float2 position, float4 rectangle) {
    return all(position >= rectangle.xy) && all(position <= rectangle.zw);
}

float3 UIGammaToLinear(float3 color) { return GammaToLinearSpace(color); }

#endif
