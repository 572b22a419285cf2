Shader "Glass" {
    Properties {
        _Bumps ("Bumps", 2D) = "bump" {}
        _SpecColor ("Highlight", Color) = (0, 0, 0, 1)
    }
    SubShader {
        Tags { "Queue" = "Transparent" }
        GrabPass {}

        CGPROGRAM
        #pragma surface surf BlinnPhong vertex:wobble
        sampler2D _Bumps, _GrabTexture, _CameraDepthNormalsTexture;
        struct Input { float2 uv_Bumps; float4 screenPos; };

        void wobble(inout appdata_full v) { v.vertex.xyz *= 1 + 0.1 * sin(9 * v.vertex.y + _SinTime.w); }

        void surf(Input i, inout SurfaceOutput o) {
            o.Normal = UnpackNormal(tex2D(_Bumps, i.uv_Bumps));
            float2 at = i.screenPos.xy / i.screenPos.w + 0.05 * o.Normal.xy;
            o.Emission = tex2D(_GrabTexture, at) * tex2D(_CameraDepthNormalsTexture, at).xyx;
            o.Albedo = 0.3;
            o.Specular = 0.2;
            o.Gloss = 1;
        }
        ENDCG
    }
    Fallback "Diffuse"
}
