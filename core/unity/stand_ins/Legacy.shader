// Stands in for Unity's legacy lit shaders: Diffuse and Specular, bumped, cut out or transparent.
Shader "Legacy Shaders" {
    Properties {
        _Color ("Main Color", Color) = (1, 1, 1, 1)
        _MainTex ("Base, with gloss or transparency in alpha", 2D) = "white" {}
        _BumpMap ("Normal Map", 2D) = "bump" {}
        _SpecColor ("Specular Color", Color) = (0.5, 0.5, 0.5, 1)
        _Shininess ("Shininess", Range(0.01, 1)) = 0.078125
        _Cutoff ("Alpha Cutoff", Range(0, 1)) = 0.5
        SourceFactor ("Source factor", Float) = 1
        TargetFactor ("Target factor", Float) = 0
        WritesDepth ("Writes depth", Float) = 1
    }
    SubShader {
        Blend [SourceFactor] [TargetFactor]
        ZWrite [WritesDepth]

        CGPROGRAM
        #pragma surface surf BlinnPhong addshadow keepalpha
        #pragma shader_feature UNTINTED
        #pragma shader_feature BUMPED
        #pragma shader_feature SPECULAR
        #pragma shader_feature CUTOUT

        sampler2D _MainTex, _BumpMap;
        float4 _Color;
        float _Shininess, _Cutoff;

        struct Input {
            float2 uv_MainTex, uv_BumpMap;
        };

        void surf(Input i, inout SurfaceOutput o) {
            float4 texel = tex2D(_MainTex, i.uv_MainTex), color = texel;
        #ifndef UNTINTED
            color *= _Color;
        #endif
            o.Albedo = color.rgb;
            o.Alpha = color.a;
            o.Specular = 1;
        #ifdef CUTOUT
            clip(color.a - _Cutoff);
        #endif
        #ifdef BUMPED
            o.Normal = UnpackNormal(tex2D(_BumpMap, i.uv_BumpMap));
        #endif
        #ifdef SPECULAR
            o.Gloss = texel.a;
            o.Specular = _Shininess;
        #endif
        }
        ENDCG
    }
}
