// The helpers that Unity's manual lists under "Built-in shader helper functions" and "Built-in
// macros", and the structs for vertex data.
#ifndef UNITY_CG_INCLUDED
#define UNITY_CG_INCLUDED
#include "UnityShaderVariables.cginc"
#include "UnityInstancing.cginc"

#define UNITY_PI 3.14159265359
#define UNITY_TWO_PI (2 * UNITY_PI)
#define UNITY_FOUR_PI (4 * UNITY_PI)
#define UNITY_HALF_PI (UNITY_PI / 2)
#define UNITY_INV_PI (1 / UNITY_PI)
#define UNITY_INV_TWO_PI (0.5 / UNITY_PI)
#define UNITY_INV_FOUR_PI (0.25 / UNITY_PI)
#define UNITY_INV_HALF_PI (2 / UNITY_PI)

// ---- Vertex data

struct appdata_base {
    float4 vertex : POSITION;
    float3 normal : NORMAL;
    float4 texcoord : TEXCOORD0;
};

struct appdata_tan {
    float4 vertex : POSITION;
    float4 tangent : TANGENT;
    float3 normal : NORMAL;
    float4 texcoord : TEXCOORD0;
};

struct appdata_full {
    float4 vertex : POSITION;
    float4 tangent : TANGENT;
    float3 normal : NORMAL;
    float4 texcoord : TEXCOORD0;
    float4 texcoord1 : TEXCOORD1;
    float4 texcoord2 : TEXCOORD2;
    float4 texcoord3 : TEXCOORD3;
    float4 color : COLOR;
};

struct appdata_img {
    float4 vertex : POSITION;
    float2 texcoord : TEXCOORD0;
};

struct v2f_img {
    float4 pos : SV_POSITION;
    float2 uv : TEXCOORD0;
};

v2f_img vert_img(appdata_img corner) {
    v2f_img result = {UnityObjectToClipPos(corner.vertex), corner.texcoord};
    return result;
}

#define TRANSFORM_TEX(at, name) (at.xy * name##_ST.xy + name##_ST.zw)
#define TRANSFORM_UV(index) v.texcoord.xy
#define SCALED_NORMAL v.normal
float2 MultiplyUV(float4x4 transform, float2 at) { return mul(transform, float4(at, 0, 0)).xy; }

// ---- Spaces

float3 UnityObjectToViewPos(float3 position) { return mul(UNITY_MATRIX_MV, float4(position, 1)).xyz; }
float3 UnityObjectToViewPos(float4 position) { return UnityObjectToViewPos(position.xyz); }
float3 UnityWorldToViewPos(float3 position) { return mul(UNITY_MATRIX_V, float4(position, 1)).xyz; }
float4 UnityWorldToClipPos(float3 position) { return mul(UNITY_MATRIX_VP, float4(position, 1)); }
float4 UnityViewToClipPos(float3 position) { return mul(UNITY_MATRIX_P, float4(position, 1)); }
float3 UnityObjectToWorldDir(float3 d) { return normalize(mul((float3x3)unity_ObjectToWorld, d)); }
float3 UnityWorldToObjectDir(float3 d) { return normalize(mul((float3x3)unity_WorldToObject, d)); }
float3 UnityObjectToWorldNormal(float3 n) { return normalize(mul(n, (float3x3)unity_WorldToObject)); }
float2 TransformViewToProjection(float2 d) { return mul((float2x2)UNITY_MATRIX_P, d); }
float3 TransformViewToProjection(float3 d) { return mul((float3x3)UNITY_MATRIX_P, d); }

// None of these six is normalised.
float3 UnityWorldSpaceViewDir(float3 position) { return _WorldSpaceCameraPos - position; }
float3 UnityWorldSpaceLightDir(float3 position) {
    return _WorldSpaceLightPos0.xyz - _WorldSpaceLightPos0.w * position;
}
float3 WorldSpaceViewDir(float4 vertex) { return UnityWorldSpaceViewDir(mul(unity_ObjectToWorld, vertex).xyz); }
float3 WorldSpaceLightDir(float4 vertex) { return UnityWorldSpaceLightDir(mul(unity_ObjectToWorld, vertex).xyz); }
float3 ObjSpaceViewDir(float4 vertex) {
    return mul(unity_WorldToObject, float4(_WorldSpaceCameraPos, 1)).xyz - vertex.xyz;
}
float3 ObjSpaceLightDir(float4 vertex) {
    return mul(unity_WorldToObject, _WorldSpaceLightPos0).xyz - _WorldSpaceLightPos0.w * vertex.xyz;
}

// Declares `binormal`, and `rotation`, which leads from the object's space to tangent space.
#define TANGENT_SPACE_ROTATION \
    float3 binormal = v.tangent.w * cross(normalize(v.normal), normalize(v.tangent.xyz)); \
    float3x3 rotation = float3x3(v.tangent.xyz, binormal, v.normal)

// ---- The screen

float4 ComputeScreenPos(float4 clipped) { return float4((clipped.xy + clipped.w) / 2, clipped.zw); }
#define ComputeNonStereoScreenPos ComputeScreenPos
#define ComputeGrabScreenPos ComputeScreenPos

float4 UnityPixelSnap(float4 clipped) {
    float2 pixels = _ScreenParams.xy / 2;
    return float4(round(clipped.xy / clipped.w * pixels) / pixels * clipped.w, clipped.zw);
}

// ---- Depth

float Linear01Depth(float stored) { return 1 / (_ZBufferParams.x * stored + _ZBufferParams.y); }
float LinearEyeDepth(float stored) { return 1 / (_ZBufferParams.z * stored + _ZBufferParams.w); }
#define DECODE_EYEDEPTH(stored) LinearEyeDepth(stored)
#define COMPUTE_EYEDEPTH(result) result = -UnityObjectToViewPos(v.vertex).z
#define COMPUTE_DEPTH_01 (-UnityObjectToViewPos(v.vertex).z * _ProjectionParams.w)
#define COMPUTE_VIEW_NORMAL normalize(mul((float3x3)UNITY_MATRIX_IT_MV, v.normal))
#define UNITY_TRANSFER_DEPTH(result)
#define UNITY_OUTPUT_DEPTH(depth) return 0
#define UNITY_Z_0_FAR_FROM_CLIPSPACE(z) (z)

// A number from 0 to 1, as digits in base 255.
float4 EncodeFloatRGBA(float number) {
    float4 digits = frac(number * float4(1, 255, 65025, 16581375));
    return digits - float4(digits.yzw, 0) / 255;
}
float DecodeFloatRGBA(float4 digits) { return dot(digits, 1 / float4(1, 255, 65025, 16581375)); }
float2 EncodeFloatRG(float number) {
    float low = frac(number * 255);
    return float2(frac(number) - low / 255, low);
}
float DecodeFloatRG(float2 digits) { return digits.x + digits.y / 255; }

// A stereographic projection, scaled to reach the normals that lean away from a wide camera.
float2 EncodeViewNormalStereo(float3 n) { return 0.5 + n.xy / (2 * 1.7777 * (1 + n.z)); }
float3 DecodeViewNormalStereo(float4 texel) {
    float2 projected = (2 * texel.xy - 1) * 1.7777;
    float scale = 2 / (1 + dot(projected, projected));
    return float3(scale * projected, scale - 1);
}
float4 EncodeDepthNormal(float depth, float3 n) { return float4(EncodeViewNormalStereo(n), EncodeFloatRG(depth)); }
void DecodeDepthNormal(float4 texel, out float depth, out float3 n) {
    depth = DecodeFloatRG(texel.zw);
    n = DecodeViewNormalStereo(texel);
}

// ---- Colour

#ifdef UNITY_COLORSPACE_GAMMA
#define unity_ColorSpaceGrey float4(0.5, 0.5, 0.5, 0.5)
#define unity_ColorSpaceDouble float4(2, 2, 2, 2)
#define unity_ColorSpaceDielectricSpec float4(0.2209, 0.2209, 0.2209, 0.7791)
#define unity_ColorSpaceLuminance float4(0.22, 0.707, 0.071, 0)
bool IsGammaSpace() { return true; }
#else
#define unity_ColorSpaceGrey float4(0.214041, 0.214041, 0.214041, 0.5)
#define unity_ColorSpaceDouble float4(4.594794, 4.594794, 4.594794, 2)
#define unity_ColorSpaceDielectricSpec float4(0.04, 0.04, 0.04, 0.96)
#define unity_ColorSpaceLuminance float4(0.0396819, 0.4580218, 0.0060965, 1)
bool IsGammaSpace() { return false; }
#endif

float Luminance(float3 color) { return dot(color, unity_ColorSpaceLuminance.rgb); }
float LinearRgbToLuminance(float3 color) { return dot(color, float3(0.2126729, 0.7151522, 0.072175)); }

float3 GammaToLinearSpace(float3 c) { return c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4); }
float3 LinearToGammaSpace(float3 c) { return c <= 0.0031308 ? max(c, 0) * 12.92 : 1.055 * pow(c, 1 / 2.4) - 0.055; }
float GammaToLinearSpaceExact(float c) { return GammaToLinearSpace(c.xxx).x; }
float LinearToGammaSpaceExact(float c) { return LinearToGammaSpace(c.xxx).x; }

// No texture is stored with a multiplier in its alpha.
float3 DecodeHDR(float4 texel, float4 instructions) { return texel.rgb * instructions.x; }
float3 DecodeLightmap(float4 texel) { return texel.rgb; }

// ---- Normal maps

float3 sfx_normal_from_xy(float2 xy) { return float3(xy, sqrt(saturate(1 - dot(xy, xy)))); }
float3 UnpackNormalWithScale(float4 texel, float scale) { return sfx_normal_from_xy(scale * (2 * texel.xy - 1)); }
float3 UnpackNormal(float4 texel) { return UnpackNormalWithScale(texel, 1); }
float3 UnpackNormalDXT5nm(float4 texel) { return sfx_normal_from_xy(2 * texel.wy - 1); }
#define UnpackNormalmapRGorAG UnpackNormal

float2 ParallaxOffset(float sampled, float height, float3 view) {
    view = normalize(view);
    return (sampled - 0.5) * height * view.xy / (view.z + 0.42);
}

// ---- Ambient light

float3 SHEvalLinearL0L1(float4 n) { return float3(dot(unity_SHAr, n), dot(unity_SHAg, n), dot(unity_SHAb, n)); }
float3 SHEvalLinearL2(float4 n) {
    float4 products = n.xyzz * n.yzzx;
    return float3(dot(unity_SHBr, products), dot(unity_SHBg, products), dot(unity_SHBb, products)) +
           unity_SHC.rgb * (n.x * n.x - n.y * n.y);
}
float3 ShadeSH9(float4 n) { return max(SHEvalLinearL0L1(n) + SHEvalLinearL2(n), 0); }

// There are no vertex lights, so the arguments are dropped.
#define Shade4PointLights(x, y, z, color0, color1, color2, color3, attenuation, position, n) float3(0, 0, 0)

// ---- Fog

// A pass that calls this gets the scene's fog after its fragment function.
void sfx_ask_for_fog() {}

#ifdef FOG_EXP2
#define UNITY_FOG_COORDS(index) float fogCoord : TEXCOORD##index;
#define UNITY_TRANSFER_FOG(output, clipped) output.fogCoord = \
    unity_OrthoParams.w ? lerp(_ProjectionParams.y, _ProjectionParams.z, (clipped).z / 2 + 0.5) : (clipped).w
#define UNITY_CALC_FOG_FACTOR_RAW(depth) float unityFogFactor = exp2(-pow(unity_FogParams.x * (depth), 2))
#define UNITY_APPLY_FOG_COLOR(depth, result, fog) UNITY_CALC_FOG_FACTOR((depth).x); UNITY_FOG_LERP_COLOR(result, fog, unityFogFactor)
#else
#define UNITY_FOG_COORDS(index)
#define UNITY_TRANSFER_FOG(output, clipped)
#define UNITY_CALC_FOG_FACTOR_RAW(depth) float unityFogFactor = 0
#define UNITY_APPLY_FOG_COLOR(depth, result, fog)
#endif
#define UNITY_CALC_FOG_FACTOR(depth) UNITY_CALC_FOG_FACTOR_RAW(depth)
#define UNITY_FOG_LERP_COLOR(result, fog, clear) result.rgb = lerp((fog).rgb, (result).rgb, saturate(clear))

#if defined(FOG_EXP2) && !defined(UNITY_PASS_FORWARDADD)
#define UNITY_APPLY_FOG(depth, result) sfx_ask_for_fog()
#else
#define UNITY_APPLY_FOG(depth, result) UNITY_APPLY_FOG_COLOR(depth, result, float4(0, 0, 0, 0))
#endif
#define UNITY_OPAQUE_ALPHA(alpha) alpha = 1

// ---- Shadow casters, which need no bias here

#define V2F_SHADOW_CASTER_NOPOS
#define V2F_SHADOW_CASTER float4 pos : SV_POSITION
#define TRANSFER_SHADOW_CASTER_NOPOS(output, clipped) clipped = UnityObjectToClipPos(v.vertex);
#define TRANSFER_SHADOW_CASTER(output) TRANSFER_SHADOW_CASTER_NOPOS(output, output.pos)
#define TRANSFER_SHADOW_CASTER_NORMALOFFSET(output) TRANSFER_SHADOW_CASTER(output)
#define SHADOW_CASTER_FRAGMENT(input) return 0;
float4 UnityClipSpaceShadowCasterPos(float4 vertex, float3 n) { return UnityObjectToClipPos(vertex); }
float4 UnityApplyLinearShadowBias(float4 clipped) { return clipped; }
#define UNITY_APPLY_DITHER_CROSSFADE(pixel)

#endif
