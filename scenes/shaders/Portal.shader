// A whirl of nebula inside a burning ring, for a quad. It repeats every two seconds.
Shader "sonarfx/Portal" {
    Properties {
        [HDR] _RimColor ("Rim", Color) = (0.25, 1.1, 2.2, 1)
        _DeepColor ("Depths", Color) = (0.5, 0.16, 0.9, 1)
        _Twist ("Twist", Range(0, 4)) = 1.1
        _Open ("How far it is open", Range(0, 1)) = 1
    }
    SubShader {
        Tags { "Queue" = "Transparent" "PreviewType" = "Plane" }
        Blend One OneMinusSrcAlpha
        ZWrite Off
        Cull Off

        Pass {
            CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment frag
            #pragma target 3.0
            #include "UnityCG.cginc"

            half4 _RimColor, _DeepColor;
            float _Twist, _Open;

            float hash(float2 cell) {
                float3 p = frac(cell.xyx * float3(0.1371, 0.2713, 0.3119));
                p += dot(p, p.yzx + 27.3);
                return frac((p.x + p.y) * p.z);
            }

            // Value noise that repeats after each whole step of x or y.
            float tiled_noise(float2 at, float2 cells) {
                at = frac(at) * cells;
                float2 low = floor(at), high = fmod(low + 1, cells), t = smoothstep(0, 1, at - low);
                return lerp(lerp(hash(low), hash(float2(high.x, low.y)), t.x),
                            lerp(hash(float2(low.x, high.y)), hash(high), t.x), t.y);
            }

            float wisps(float2 at, float2 cells) {
                float sum = 0;
                for (int octave = 1; octave <= 8; octave *= 2)
                    sum += tiled_noise(at + 0.37 * octave, cells * octave) / octave;
                return sum / 1.875;
            }

            half4 frag(v2f_img i) : SV_Target {
                float2 p = (2 * i.uv - 1) / max(0.72 * _Open, 1e-3);
                float radius = length(p), turn = atan2(p.y, p.x) / UNITY_TWO_PI, phase = _Time.y / 2;

                // A tunnel: equal steps inward shrink by equal factors.
                float depth = log(radius + 0.02);
                float2 spiral = float2(turn + 0.3 * _Twist * depth, 0.5 * depth + phase);
                float cloud = wisps(spiral, float2(9, 3));
                float threads = pow(1 - abs(2 * wisps(spiral + 0.5, float2(7, 2)) - 1), 14);

                float edge = radius - 1 + 0.16 * (wisps(float2(turn, 0.4 * radius - phase), float2(14, 4)) - 0.5);
                float inside = smoothstep(0.02, -0.02, edge), fade = smoothstep(1.38, 1, radius);
                half3 color = _DeepColor.rgb * (2.6 * pow(cloud, 3) + 0.04) * (0.25 + radius) +
                              _RimColor.rgb * (0.35 * threads * cloud * radius * radius + 0.5 * exp(-14 * radius));
                float ring = exp(-45 * abs(edge)), halo = 0.3 * exp(-9 * abs(edge));
                color = color * inside + (_RimColor.rgb * (ring + halo) + 0.8 * ring * ring) * fade;
                return half4(color, saturate(inside + (ring + halo) * fade));
            }
            ENDCG
        }
    }
}
