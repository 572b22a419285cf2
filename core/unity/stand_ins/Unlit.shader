// Stands in for Unity's unlit, sprite and particle shaders.
Shader "Unlit" {
    Properties {
        _MainTex ("Texture", 2D) = "white" {}
        _Color ("Color", Color) = (1, 1, 1, 1)
        _TintColor ("Tint Color, which is doubled", Color) = (0.5, 0.5, 0.5, 0.5)
        _EmissionColor ("Emission Color", Color) = (0, 0, 0, 1)
        _EmissionMap ("Emission", 2D) = "white" {}
        _Cutoff ("Alpha Cutoff", Range(0, 1)) = 0.5
        _BlendOp ("Blend operation", Float) = 0
        _SrcBlend ("Source factor", Float) = 1
        _DstBlend ("Target factor", Float) = 0
        _ZWrite ("Writes depth", Float) = 1
        _Cull ("Culled side", Float) = 2
    }
    SubShader {
        Pass {
            BlendOp [_BlendOp]
            Blend [_SrcBlend] [_DstBlend]
            ZWrite [_ZWrite]
            Cull [_Cull]

            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #pragma multi_compile_fog
            #pragma shader_feature _ COLORED TINTED
            #pragma shader_feature VERTEX_COLORS
            #pragma shader_feature UNTEXTURED
            #pragma shader_feature _EMISSION
            #pragma shader_feature _ _ALPHATEST_ON _ALPHAPREMULTIPLY_ON _ALPHAMODULATE_ON VERTEX_ALPHA
            #include "UnityCG.cginc"

            sampler2D _MainTex, _EmissionMap;
            float4 _MainTex_ST, _Color, _TintColor, _EmissionColor;
            float _Cutoff, _DstBlend;

            struct Varyings {
                float4 position : SV_POSITION;
                float4 color : COLOR;
                float2 uv : TEXCOORD0;
                UNITY_FOG_COORDS(1)
            };

            Varyings vert(appdata_full v) {
                Varyings o;
                o.position = UnityObjectToClipPos(v.vertex);
                o.color = v.color;
                o.uv = TRANSFORM_TEX(v.texcoord, _MainTex);
                UNITY_TRANSFER_FOG(o, o.position);
                return o;
            }

            float4 frag(Varyings i) : SV_Target {
                float4 color = 1, fog = _DstBlend == 0 || _DstBlend == 10 ? unity_FogColor : 0;
            #ifndef UNTEXTURED
                color = tex2D(_MainTex, i.uv);
            #endif
            #if defined(COLORED)
                color *= _Color;
            #elif defined(TINTED)
                color *= 2 * _TintColor;
            #endif
            #ifdef VERTEX_COLORS
                color *= i.color;
            #endif
            #ifdef _EMISSION
                color.rgb += tex2D(_EmissionMap, i.uv).rgb * _EmissionColor.rgb;
            #endif
            #if defined(_ALPHATEST_ON)
                clip(color.a - _Cutoff);
            #elif defined(_ALPHAPREMULTIPLY_ON)
                color.rgb *= color.a;
                fog *= color.a;
            #elif defined(_ALPHAMODULATE_ON)
                color.rgb = lerp(1, color.rgb, color.a);
                fog = 1;
            #elif defined(VERTEX_ALPHA)
                color *= i.color.a;
                fog *= color.a;
            #endif
                UNITY_APPLY_FOG_COLOR(i.fogCoord, color, fog);
                return color;
            }
            ENDCG
        }
    }
}
