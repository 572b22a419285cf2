// Stands in for Unity's Standard shader, where a material needs more than the effect `standard` has.
Shader "Standard" {
    Properties {
        _Color ("Color", Color) = (1, 1, 1, 1)
        _MainTex ("Albedo", 2D) = "white" {}
        _Cutoff ("Alpha Cutoff", Range(0, 1)) = 0.5
        _Glossiness ("Smoothness", Range(0, 1)) = 0.5
        _GlossMapScale ("Smoothness Scale", Range(0, 1)) = 1
        [Gamma] _Metallic ("Metallic", Range(0, 1)) = 0
        _MetallicGlossMap ("Metallic, with smoothness in alpha", 2D) = "white" {}
        _SpecColor ("Specular", Color) = (0.2, 0.2, 0.2, 1)
        _SpecGlossMap ("Specular, with smoothness in alpha", 2D) = "white" {}
        _BumpScale ("Normal Scale", Float) = 1
        _BumpMap ("Normal Map", 2D) = "bump" {}
        _Parallax ("Height Scale", Range(0.005, 0.08)) = 0.02
        _ParallaxMap ("Height Map", 2D) = "black" {}
        _OcclusionStrength ("Occlusion Strength", Range(0, 1)) = 1
        _OcclusionMap ("Occlusion", 2D) = "white" {}
        _EmissionColor ("Emission Color", Color) = (0, 0, 0, 1)
        _EmissionMap ("Emission", 2D) = "white" {}
        _DetailMask ("Detail Mask", 2D) = "white" {}
        _DetailAlbedoMap ("Detail Albedo x2", 2D) = "grey" {}
        _DetailNormalMapScale ("Detail Normal Scale", Float) = 1
        _DetailNormalMap ("Detail Normal Map", 2D) = "bump" {}
        _UVSec ("UV Set of the detail maps", Float) = 0
        _SrcBlend ("Source factor", Float) = 1
        _DstBlend ("Target factor", Float) = 0
        _ZWrite ("Writes depth", Float) = 1
    }
    SubShader {
        Blend [_SrcBlend] [_DstBlend]
        ZWrite [_ZWrite]

        CGPROGRAM
        #pragma surface surf StandardSpecular addshadow keepalpha
        #pragma shader_feature SPECULAR_SETUP
        #pragma shader_feature _ _ALPHATEST_ON _ALPHABLEND_ON _ALPHAPREMULTIPLY_ON
        #pragma shader_feature _METALLICGLOSSMAP
        #pragma shader_feature _SPECGLOSSMAP
        #pragma shader_feature _SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A
        #pragma shader_feature _NORMALMAP
        #pragma shader_feature _PARALLAXMAP
        #pragma shader_feature _EMISSION
        #pragma shader_feature _DETAIL_MULX2

        sampler2D _MainTex, _MetallicGlossMap, _SpecGlossMap, _BumpMap, _ParallaxMap, _OcclusionMap;
        sampler2D _EmissionMap, _DetailMask, _DetailAlbedoMap, _DetailNormalMap;
        float4 _Color, _EmissionColor;
        float _Cutoff, _Glossiness, _GlossMapScale, _Metallic, _BumpScale, _Parallax;
        float _OcclusionStrength, _DetailNormalMapScale, _UVSec;

        struct Input {
            float2 uv_MainTex, uv_DetailAlbedoMap, uv2_DetailAlbedoMap;
            float3 viewDir;
        };

        // The specular colour or the metalness, and the smoothness in alpha.
        float4 finish(float2 at, float albedo_alpha) {
        #if defined(SPECULAR_SETUP) && defined(_SPECGLOSSMAP)
            float4 result = tex2D(_SpecGlossMap, at) * float4(1, 1, 1, _GlossMapScale);
        #elif defined(SPECULAR_SETUP)
            float4 result = float4(_SpecColor.rgb, _Glossiness);
        #elif defined(_METALLICGLOSSMAP)
            float4 result = tex2D(_MetallicGlossMap, at) * float4(1, 1, 1, _GlossMapScale);
        #else
            float4 result = float4(_Metallic.xxx, _Glossiness);
        #endif
        #ifdef _SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A
            result.a = albedo_alpha * _GlossMapScale;
        #endif
            return result;
        }

        void surf(Input i, inout SurfaceOutputStandardSpecular o) {
            float2 shift = 0;
        #ifdef _PARALLAXMAP
            shift = ParallaxOffset(tex2D(_ParallaxMap, i.uv_MainTex).g, _Parallax, i.viewDir);
        #endif
            float2 at = i.uv_MainTex + shift;
            float4 texel = tex2D(_MainTex, at), specular = finish(at, texel.a);
            o.Albedo = texel.rgb * _Color.rgb;
        #ifdef _SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A
            o.Alpha = _Color.a;
        #else
            o.Alpha = texel.a * _Color.a;
        #endif
        #ifdef _ALPHATEST_ON
            clip(o.Alpha - _Cutoff);
        #endif
        #if defined(_NORMALMAP) || defined(_PARALLAXMAP)
            o.Normal = UnpackScaleNormal(tex2D(_BumpMap, at), _BumpScale);
        #endif
        #ifdef _DETAIL_MULX2
            float2 detail = (_UVSec == 0 ? i.uv_DetailAlbedoMap : i.uv2_DetailAlbedoMap) + shift;
            float mask = tex2D(_DetailMask, at).a;
            o.Albedo *= LerpWhiteTo(tex2D(_DetailAlbedoMap, detail).rgb * unity_ColorSpaceDouble.rgb, mask);
        #ifdef _NORMALMAP
            float3 fine = UnpackScaleNormal(tex2D(_DetailNormalMap, detail), _DetailNormalMapScale);
            o.Normal = lerp(o.Normal, BlendNormals(o.Normal, fine), mask);
        #endif
        #endif
        #ifdef SPECULAR_SETUP
            o.Specular = specular.rgb;
        #else
            // The model takes the specular's share from the albedo, and so must be given it back.
            o.Specular = lerp(0.04, o.Albedo, specular.r);
            o.Albedo *= 0.96 * (1 - specular.r) / max(1 - SpecularStrength(o.Specular), 1e-4);
        #endif
            o.Smoothness = specular.a;
            o.Occlusion = LerpOneTo(tex2D(_OcclusionMap, at).g, _OcclusionStrength);
        #ifdef _EMISSION
            o.Emission = tex2D(_EmissionMap, at).rgb * _EmissionColor.rgb;
        #endif
        }
        ENDCG
    }
}
