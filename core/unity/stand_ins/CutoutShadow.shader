// The shadow of a shader whose Fallback is one of Unity's cut-out shaders.
Shader "Cutout" {
    SubShader {
        Pass {
            Tags { "LightMode" = "ShadowCaster" }

            CGPROGRAM
            #pragma vertex vert
            #pragma fragment frag
            #include "UnityCG.cginc"

            sampler2D _MainTex;
            float4 _MainTex_ST, _Color;
            float _Cutoff;

            v2f_img vert(appdata_img v) {
                v2f_img o = {UnityObjectToClipPos(v.vertex), TRANSFORM_TEX(v.texcoord, _MainTex)};
                return o;
            }

            float4 frag(v2f_img i) : SV_Target {
                clip(tex2D(_MainTex, i.uv).a * _Color.a - _Cutoff);
                return 0;
            }
            ENDCG
        }
    }
}
