// The uniforms that the renderer supplies: see core/unity/draw/variables.c.
#ifndef UNITY_SHADER_VARIABLES_INCLUDED
#define UNITY_SHADER_VARIABLES_INCLUDED
#include "HLSLSupport.cginc"

// ---- Transformations

float4x4 unity_ObjectToWorld, unity_WorldToObject;
float4x4 unity_MatrixV, unity_MatrixInvV, unity_MatrixVP, glstate_matrix_projection;
float4x4 unity_MatrixMV, unity_MatrixMVP, unity_MatrixTMV, unity_MatrixITMV;
float4 unity_WorldTransformParams;

#define UNITY_MATRIX_M unity_ObjectToWorld
#define UNITY_MATRIX_V unity_MatrixV
#define UNITY_MATRIX_I_V unity_MatrixInvV
#define UNITY_MATRIX_P glstate_matrix_projection
#define UNITY_MATRIX_VP unity_MatrixVP
#define UNITY_MATRIX_MV unity_MatrixMV
#define UNITY_MATRIX_MVP unity_MatrixMVP
#define UNITY_MATRIX_T_MV unity_MatrixTMV
#define UNITY_MATRIX_IT_MV unity_MatrixITMV

float4 UnityObjectToClipPos(float3 position) { return mul(unity_MatrixMVP, float4(position, 1)); }
float4 UnityObjectToClipPos(float4 position) { return UnityObjectToClipPos(position.xyz); }

// ---- The camera and time

float4x4 unity_CameraProjection, unity_CameraInvProjection, unity_WorldToCamera, unity_CameraToWorld;
float3 _WorldSpaceCameraPos;
float4 _ProjectionParams, _ScreenParams, _ZBufferParams, unity_OrthoParams;
float4 _Time, _SinTime, _CosTime, unity_DeltaTime;
static const int unity_StereoEyeIndex = 0;
static const float4 unity_LODFade = float4(1, 1, 0, 0);

// ---- Light and fog

float4 _WorldSpaceLightPos0, _LightPositionRange;
float4 unity_AmbientSky, unity_AmbientEquator, unity_AmbientGround, sfx_mean_ambient;
float4 unity_SHAr, unity_SHAg, unity_SHAb, unity_SHBr, unity_SHBg, unity_SHBb, unity_SHC;
float4 unity_FogColor, unity_FogParams;
#define UNITY_LIGHTMODEL_AMBIENT sfx_mean_ambient
#define glstate_lightmodel_ambient (sfx_mean_ambient / 2)

// Every light is drawn for each pixel, so there are no vertex lights, and nothing is baked.
static const float4 unity_4LightPosX0 = 0, unity_4LightPosY0 = 0, unity_4LightPosZ0 = 0;
static const float4 unity_4LightAtten0 = 0, unity_LightShadowBias = 0, _LightShadowData = 0;
static const float4 unity_LightmapST = float4(1, 1, 0, 0), unity_DynamicLightmapST = float4(1, 1, 0, 0);

// ---- The reflection probe, which is the scene's background

struct sfx_Probe { int unused; };
static sfx_Probe unity_SpecCube0, unity_SpecCube1;
static const float4 unity_SpecCube0_HDR = float4(1, 1, 0, 0), unity_SpecCube1_HDR = float4(1, 1, 0, 0);
static const float4 unity_SpecCube0_ProbePosition = 0, unity_SpecCube0_BoxMax = 1;
static const float4 unity_SpecCube0_BoxMin = float4(-1, -1, -1, 1);
#define UNITY_SPECCUBE_LOD_STEPS 6

// Panoramas, as roughnesses from 0 to 1 reflect them.
sampler2D sfx_environment0, sfx_environment1, sfx_environment2;
sampler2D sfx_environment3, sfx_environment4, sfx_environment5;

float4 sfx_reflect_environment(float3 d, float roughness) {
    float4 at = float4(0.5 + atan2(d.x, d.z) * 0.159154943, 0.5 + atan2(d.y, length(d.xz)) * 0.318309886, 0, 0);
    float3 low = saturate(1 - abs(5 * saturate(roughness) - float3(0, 1, 2)));
    float3 high = saturate(1 - abs(5 * saturate(roughness) - float3(3, 4, 5)));
    return float4(low.x * tex2Dlod(sfx_environment0, at).rgb + low.y * tex2Dlod(sfx_environment1, at).rgb +
                  low.z * tex2Dlod(sfx_environment2, at).rgb + high.x * tex2Dlod(sfx_environment3, at).rgb +
                  high.y * tex2Dlod(sfx_environment4, at).rgb + high.z * tex2Dlod(sfx_environment5, at).rgb, 1);
}

float4 sfx_sample_cube(sfx_Probe probe, float3 d) { return sfx_reflect_environment(d, 0); }
float4 sfx_sample_cube(sfx_Probe probe, float3 d, float level) {
    return sfx_reflect_environment(d, level / UNITY_SPECCUBE_LOD_STEPS);
}
float4 sfx_sample_cube(samplerCUBE cube, float3 d) { return texCUBE(cube, d); }
float4 sfx_sample_cube(samplerCUBE cube, float3 d, float level) { return texCUBElod(cube, float4(d, level)); }

// ---- Names from before Unity 5.4

#define _Object2World unity_ObjectToWorld
#define _World2Object unity_WorldToObject
#define _CameraToWorld unity_CameraToWorld
#define _WorldToCamera unity_WorldToCamera
#define _LightMatrix0 unity_WorldToLight
#define glstate_matrix_mvp unity_MatrixMVP
#define glstate_matrix_modelview0 unity_MatrixMV
#define glstate_matrix_invtrans_modelview0 unity_MatrixITMV
static const float4 unity_Scale = 1;
static const float4x4 sfx_identity = float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1);
#define UNITY_MATRIX_TEXTURE0 sfx_identity
#define UNITY_MATRIX_TEXTURE1 sfx_identity

#endif
