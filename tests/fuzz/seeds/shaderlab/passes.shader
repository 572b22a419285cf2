Shader "A/B" {
Properties {
  [HDR][Header(x y)] _C ("c", Color) = (1, .5, 0)
  [KeywordEnum(One, Two Words)] _K ("k", Range(-1, 1e2)) = 0
  [Toggle(T)] _T ("t", Int) = 1 /* a */
  _M ("m", 2D) = "bump" { TexGen X }
}
Category { Tags { "Queue" = "Transparent+1" } Fog { Mode Off } AlphaTest Greater [_K]
SubShader {
  LOD 100 Cull [_T] ZWrite Off ZTest Always Offset -1, 1 ColorMask RGB 0
  CGINCLUDE
  #define X 1 // ENDCG
  ENDCG
  GrabPass { "_G" } UsePass "A/C/D"
  Pass { Name "P" Blend 0 One Zero, SrcAlpha [_K] BlendOp Add, Max
    Stencil { Ref 1 Comp Equal Pass IncrSat CompBack Never }
    SetTexture [_M] { combine texture }
CGPROGRAM
#pragma vertex vert
#pragma fragment frag
#pragma multi_compile _ A B
#pragma shader_feature_local T
#pragma surface surf Lambert alpha:fade vertex:v alphatest:_K
typedef int I; cbuffer G { float4x4 m, n[2]; }; Texture2D<float4> t; float u; float u;
struct V { float4 p : SV_POSITION;; };
[attribute(1)] float f(float a = 2); float f(float a = 2) { u += 1.xx; return a < 2 ? m._m00_m11.x : 1e-3; }
float4 frag(V i) : SV_Target { I k[2]; if (u) (k[0]) *= f(i.p.x); return t.Load(0) >= n[1]._11_22.x; }
ENDCG
  }
} }
Fallback "Diffuse" CustomEditor "E"
}
