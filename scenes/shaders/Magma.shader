// Plates of dark crust that swell and part, with molten rock between them.
Shader "sonarfx/Magma" {
    Properties {
        _Crust ("Crust", Color) = (0.2, 0.18, 0.19, 1)
        [HDR] _Heat ("Molten rock", Color) = (7, 1.1, 0.08, 1)
        _Plates ("Plates to a unit", Float) = 3
        _Gap ("Width of the cracks", Range(0, 0.5)) = 0.09
        _Swell ("How far the plates rise", Float) = 0.05
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }

        CGPROGRAM
        #pragma surface surf Standard vertex:swell addshadow fullforwardshadows
        #pragma target 3.0

        half4 _Crust, _Heat;
        float _Plates, _Gap, _Swell;

        struct Input {
            float3 at, along, across; // in the mesh's space: the point, the tangent and the bitangent
        };

        float3 hash(float3 cell) {
            cell = frac(cell * float3(0.1371, 0.2713, 0.3119));
            cell += dot(cell, cell.yzx + 27.3);
            return frac((cell.xxy + cell.yzz) * cell.zyx);
        }

        // Among scattered points: how much nearer the nearest is than the next, in w, and the
        // direction in which that grows.
        float4 plate(float3 p) {
            float4 nearest = 9, next = 9;
            for (int i = 0; i < 27; i++) {
                float3 cell = floor(p) + float3(i % 3, i / 3 % 3, i / 9) - 1;
                float3 offset = cell + hash(cell) - p;
                float4 found = float4(normalize(offset), length(offset));
                next = found.w < nearest.w ? nearest : found.w < next.w ? found : next;
                nearest = found.w < nearest.w ? found : nearest;
            }
            return float4(nearest.xyz - next.xyz, next.w - nearest.w);
        }

        float pulse(float3 p) {
            return 0.5 + 0.5 * sin(UNITY_HALF_PI * _Time.y + 3 * p.y + 2 * sin(2.3 * p.x + 1.7 * p.z));
        }

        void swell(inout appdata_full v, out Input o) {
            o.at = v.vertex.xyz;
            o.along = v.tangent.xyz;
            o.across = cross(v.normal, v.tangent.xyz) * v.tangent.w;
            v.vertex.xyz += v.normal * _Swell * smoothstep(0, 0.35, plate(o.at * _Plates).w) * (0.5 + pulse(o.at));
        }

        void surf(Input i, inout SurfaceOutputStandard o) {
            float4 large = plate(i.at * _Plates), small = plate(i.at * _Plates * 4.3);
            float warmth = pulse(i.at), gap = _Gap * (0.45 + warmth);
            float molten = smoothstep(gap, 0, large.w + 0.12 * gap / _Gap * (small.w - 0.2));
            float embers = smoothstep(0.07, 0, small.w) * exp(-7 * large.w) * warmth;

            float3 slope = 0.9 * large.xyz * smoothstep(0.4, 0, large.w) + 0.22 * small.xyz;
            o.Normal = normalize(float3(-dot(slope, i.along), -dot(slope, i.across), 1));
            o.Albedo = _Crust.rgb * (0.6 + small.w) * (1 - molten);
            o.Smoothness = 0.55 * (1 - molten);
            o.Emission = _Heat.rgb * (0.3 * molten + 0.25 * embers + 0.03 * exp(-9 * large.w)) +
                         _Heat.r * half3(0.7, 0.3, 0.05) * pow(molten, 5) * warmth;
        }
        ENDCG
    }
}
