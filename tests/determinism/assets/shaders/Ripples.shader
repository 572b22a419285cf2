Shader "Ripples" {
    SubShader {
        Pass {
            ZTest Always Blend SrcAlpha OneMinusSrcAlpha
            CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment frag
            #include "UnityCG.cginc"
            sampler2D _MainTex;
            float4 frag(v2f_img i) : SV_Target { return float4(tex2D(_MainTex, i.uv + fmod(i.uv.yx + _Time.x, 0.1)).rgb, 0.3); }
            ENDCG
        }
    }
}
