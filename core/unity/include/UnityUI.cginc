// Clipping to a rectangle, for user interfaces.
#ifndef UNITY_UI_INCLUDED
#define UNITY_UI_INCLUDED

float UnityGet2DClipping(float2 position, float4 rectangle) {
    return all(position >= rectangle.xy) && all(position <= rectangle.zw);
}

#endif
