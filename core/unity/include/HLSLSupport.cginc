// The platform that shaders see: desktop OpenGL, with every number a 32-bit float.
#ifndef HLSL_SUPPORT_INCLUDED
#define HLSL_SUPPORT_INCLUDED

#define UNITY_VERSION 202230
#define SHADER_API_GLCORE 1
#define SHADER_API_DESKTOP 1
#define UNITY_COMPILER_HLSL 1
#define UNITY_NO_DXT5nm 1
#define UNITY_NEAR_CLIP_VALUE (-1.0)
#define UNITY_ATTEN_CHANNEL r

// ---- Types

#define fixed float
#define fixed1 float
#define fixed2 float2
#define fixed3 float3
#define fixed4 float4
#define fixed2x2 float2x2
#define fixed3x3 float3x3
#define fixed4x4 float4x4
#define half float
#define half1 float
#define half2 float2
#define half3 float3
#define half4 float4
#define half2x2 float2x2
#define half3x3 float3x3
#define half4x4 float4x4
#define double float
#define sampler2D_half sampler2D
#define sampler2D_float sampler2D
#define samplerCUBE_half samplerCUBE
#define samplerCUBE_float samplerCUBE
#define sampler3D_half sampler3D
#define sampler3D_float sampler3D
#define Texture2D_half Texture2D
#define Texture2D_float Texture2D
#define UNITY_VPOS_TYPE float4
#define UNITY_POSITION(name) float4 name : SV_POSITION

#define CBUFFER_START(name)
#define CBUFFER_END
#define UNITY_INITIALIZE_OUTPUT(type, name) name = (type)0;
#define UNITY_BRANCH
#define UNITY_FLATTEN
#define UNITY_UNROLL
#define UNITY_LOOP
#define UNITY_FASTOPT

// ---- Corrections of the front end

// It folds a constant fmod with the divisor's sign and a constant round upward, takes ldexp's
// exponent for an integer, and leaves the power out of lit.
#define round(a) round(sfx_one * (a))
#define lit(diffuse, specular, power) \
    float4(1, max(diffuse, 0), (diffuse) < 0 || (specular) < 0 ? 0 : pow(specular, power), 1)
#define fmod(a, b) (1.0 * (a) % (b))
#define ldexp(a, b) ((a) * exp2(b))

// These keep an expression from being a constant: see core/unity/hlsl/traps.h.
static int sfx_zero = 0, sfx_one = 1;

// Of the pass's light at this fragment: the part that arrives, the part that no shadow stops, and
// the part of the ambient light that is not occluded.
static float3 sfx_arrival = 1;

// ---- Textures

#define UNITY_PROJ_COORD(at) (at)
#define UNITY_SAMPLE_1CHANNEL(name, at) tex2D(name, at).a
#define UNITY_SAMPLE_DEPTH(texel) (texel).r
#define UNITY_DECLARE_DEPTH_TEXTURE(name) sampler2D name
#define SAMPLE_DEPTH_TEXTURE(name, at) (tex2D(name, at).r)
#define SAMPLE_DEPTH_TEXTURE_PROJ(name, at) (tex2Dproj(name, at).r)
#define SAMPLE_DEPTH_TEXTURE_LOD(name, at) (tex2Dlod(name, at).r)
#define SAMPLE_RAW_DEPTH_TEXTURE(name, at) tex2D(name, at)
#define SAMPLE_RAW_DEPTH_TEXTURE_PROJ(name, at) tex2Dproj(name, at)
#define SAMPLE_RAW_DEPTH_TEXTURE_LOD(name, at) tex2Dlod(name, at)
#define UNITY_DECLARE_SCREENSPACE_TEXTURE(name) sampler2D name;
#define UNITY_SAMPLE_SCREENSPACE_TEXTURE(name, at) tex2D(name, at)

#define UNITY_DECLARE_TEX2D(name) Texture2D name; SamplerState sampler##name
#define UNITY_DECLARE_TEX2D_HALF(name) UNITY_DECLARE_TEX2D(name)
#define UNITY_DECLARE_TEX2D_FLOAT(name) UNITY_DECLARE_TEX2D(name)
#define UNITY_DECLARE_TEX2D_NOSAMPLER(name) Texture2D name
#define UNITY_SAMPLE_TEX2D(name, at) name.Sample(sampler##name, at)
#define UNITY_SAMPLE_TEX2D_LOD(name, at, level) name.SampleLevel(sampler##name, at, level)
#define UNITY_SAMPLE_TEX2D_SAMPLER(name, owner, at) name.Sample(sampler##owner, at)
#define UNITY_DECLARE_TEX3D(name) Texture3D name; SamplerState sampler##name
#define UNITY_SAMPLE_TEX3D(name, at) name.Sample(sampler##name, at)
#define UNITY_DECLARE_TEX2DARRAY(name) Texture2DArray name; SamplerState sampler##name
#define UNITY_SAMPLE_TEX2DARRAY(name, at) name.Sample(sampler##name, at)

// These also take a reflection probe: see UnityShaderVariables.cginc.
#define UNITY_DECLARE_TEXCUBE(name) samplerCUBE name
#define UNITY_SAMPLE_TEXCUBE(name, direction) sfx_sample_cube(name, direction)
#define UNITY_SAMPLE_TEXCUBE_LOD(name, direction, level) sfx_sample_cube(name, direction, level)
#define UNITY_SAMPLE_TEXCUBE_SAMPLER(name, owner, direction) sfx_sample_cube(name, direction)
#define UNITY_SAMPLE_TEXCUBE_SAMPLER_LOD(name, owner, direction, level) sfx_sample_cube(name, direction, level)
#define UNITY_PASS_TEXCUBE(name) name

#endif
