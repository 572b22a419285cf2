"""Unity's built-in variables and helpers, properties, keywords, and the traps of the HLSL front end."""

import json
import math

import numpy as np
import pytest

from unity_files import (card, close, color_pass, colors, decode, flat_scene, middle, mismatches, probe, program, shader,
                         surface)


def check(sonarfx, wanted, **keys):
    assert mismatches(probe(sonarfx, list(wanted), **keys), wanted) == {}


# ---- Built-in variables

def test_the_matrices(sonarfx):
    """The object is scaled by 2 and turned a quarter about y, so its x points along -z. Its point (1, 1, 0) is at
    (1, 4, 1) in the world, and 6 before the camera. The picture is 5 times as wide as high."""
    point, depth = "float4(1, 1, 0, 1)", (10 * 6 - 2 * 9) / 8
    wanted = {
        f"mul(unity_ObjectToWorld, {point})": [1, 4, 1, 1], f"mul(_Object2World, {point})": [1, 4, 1, 1],
        "mul(unity_WorldToObject, float4(1, 4, 1, 1))": [1, 1, 0, 1],
        "mul(UNITY_MATRIX_V, float4(1, 4, 1, 1))": [1, 3, -6, 1], f"mul(UNITY_MATRIX_MV, {point})": [1, 3, -6, 1],
        "mul(UNITY_MATRIX_I_V, float4(1, 3, -6, 1))": [1, 4, 1, 1], f"mul({point}, UNITY_MATRIX_T_MV)": [1, 3, -6, 1],
        "mul(UNITY_MATRIX_IT_MV, float4(1, 0, 0, 0))": [0, 0, 0.5],
        "mul(UNITY_MATRIX_P, float4(1, 3, -6, 1))": [0.2, 3, depth, 6], f"mul(UNITY_MATRIX_MVP, {point})": [0.2, 3, depth, 6],
        "mul(UNITY_MATRIX_VP, float4(1, 4, 1, 1))": [0.2, 3, depth, 6], "UnityObjectToClipPos(float3(1, 1, 0))": [0.2, 3, depth, 6],
        "mul(unity_CameraProjection, float4(1, 3, -6, 1))": [0.2, 3, depth, 6],
        f"mul(unity_CameraInvProjection, float4(0.2, 3, {depth}, 6))": [1, 3, -6, 1],
        "mul(unity_WorldToCamera, float4(1, 4, 1, 1))": [1, 3, 6, 1], "mul(unity_CameraToWorld, float4(1, 3, 6, 1))": [1, 4, 1, 1],
        "UnityObjectToWorldNormal(float3(1, 0, 0)).xyzz": [0, 0, -1], f"WorldSpaceViewDir({point}).xyzz": [-1, -3, -6],
        f"ObjSpaceViewDir({point}).xyzz": [3, -1.5, -0.5], f"ComputeScreenPos(float4(0.2, 3, {depth}, 6))": [3.1, 4.5, depth, 6],
    }
    check(sonarfx, wanted, item={"position": [1, 2, 3], "rotation": [0, 90, 0], "scale": 2},
          camera={"position": [0, 1, -5], "look_at": [0, 1, 0], "fov": 90, "near": 1, "far": 9})


def test_the_camera_the_screen_and_time(sonarfx):
    waves = [2 / 8, 2 / 4, 2 / 2, 2]
    check(sonarfx, {
        "_WorldSpaceCameraPos.xyzz": [0, 0, -5], "_ProjectionParams": [1, 1, 9, 1 / 9], "_ScreenParams": [10, 4, 1.1, 1.25],
        "_ZBufferParams": [-8, 9, -8 / 9, 1], "unity_OrthoParams": [1.25, 0.5, 0, 1], "pixel": [5.5],
        "_Time": [0.1, 2, 4, 6], "_SinTime": np.sin(waves), "_CosTime": np.cos(waves), "unity_DeltaTime": [0.04, 25, 0.04, 25],
    }, time=2, fps=25)


def test_light_ambient_and_fog(sonarfx):
    """The main light is the brightest directional one."""
    lights = [{"direction": [1, 0, 0], "color": [0.1, 0.1, 0.1]}, {"direction": [0, -3, 4], "color": [2, 1, 0.5]},
              {"type": "point", "color": [9, 9, 9]}]
    check(sonarfx, {
        "_LightColor0": [2, 1, 0.5], "_WorldSpaceLightPos0": [0, 0.6, -0.8, 0], "WorldSpaceLightDir(1).xyzz": [0, 0.6, -0.8],
        "UNITY_LIGHTMODEL_AMBIENT": [0.1, 0.2, 0.3], "unity_AmbientSky": [0.1, 0.2, 0.3],
        "ShadeSH9(float4(0, 1, 0, 1)).xyzz": [0.1, 0.2, 0.3], "unity_FogColor": [0.5, 0.25, 1],
        "unity_FogParams": [0.5 / math.sqrt(math.log(2)), 0.5 / math.log(2)],
        "UNITY_SAMPLE_TEXCUBE(unity_SpecCube0, float3(0, 1, 0))": [0.3, 0.6, 0.9],
    }, declarations='#include "Lighting.cginc"', state='Tags { "LightMode" = "ForwardBase" }', lights=lights,
        ambient=[0.1, 0.2, 0.3], fog={"color": [0.5, 0.25, 1], "density": 0.5}, background=[0.3, 0.6, 0.9])


def test_the_helpers_of_unity_cg(sonarfx):
    check(sonarfx, {
        "DecodeFloatRGBA(EncodeFloatRGBA(0.3))": 0.3, "EncodeFloatRG(0.5).xyxy": [127 / 255, 0.5],
        "DecodeViewNormalStereo(EncodeViewNormalStereo(float3(0.6, 0, 0.8)).xyxy).xyzz": [0.6, 0, 0.8],
        "UnpackNormal(float4(0.8, 0.5, 0.9, 0.8)).xyzz": [0.6, 0, 0.8], "Luminance(float3(1, 1, 1))": 0.998,
        "GammaToLinearSpace(0.5).x": 0.214, "LinearToGammaSpace(0.214).x": 0.5, "UNITY_PI": math.pi,
        "float4(LinearEyeDepth(0), LinearEyeDepth(1), Linear01Depth(0), Linear01Depth(float4(1, 0, 0, 0)))": [1, 9, 1 / 9, 1],
    })


# ---- Properties and other uniforms

PROPERTIES = """[Header(Some words)] [Space] _Tint ("Tint", Color) = (.5, .5, .5, .5)
    [HDR] _Glow ("Glow", Color) = (2, .5, 0, 1) _Where ("Where", Vector) = (-1, .5, 3)
    [Gamma] _Metal ("Metal", Range(0, 1)) = 0.5 _Count ("Count", Int) = 3
    _A ("", 2D) = "white" {} _B ("", 2D) = "black" {} _C ("", 2D) = "bump" {} _D ("", 2D) = "" {} _E ("", Cube) = "red" {}"""
UNIFORMS = """fixed4 _Tint, _Glow, _A_ST, _A_TexelSize; half3 _Where; float _Metal, _Set; int _Count; float4x4 _Matrix;
    float2 _List[3]; sampler2D _A, _B, _C, _D, _Scripted; samplerCUBE _E;"""
READINGS = ["_Tint", "_Glow", "_Where.xyzz", "_Metal", "_Count / 2", "tex2D(_A, 0)", "tex2D(_B, 0)", "tex2D(_C, 0)", "tex2D(_D, 0)",
            "texCUBE(_E, 1)", "_A_ST", "_A_TexelSize", "_Set", "_Matrix[1]", "_List[2].xyxy", "tex2D(_Scripted, 0)"]


def test_properties_have_their_defaults_and_other_uniforms_are_blank(sonarfx):
    defaults = [0.5, [2, 0.5, 0, 1], [-1, 0.5, 3], 0.5, 1, 1, 0, [0.5, 0.5, 1, 0.5], 0.5, [1, 0, 0, 0], [1, 1, 0, 0], 1,
                0, [0, 1, 0, 0], 0, 0.5]
    check(sonarfx, dict(zip(READINGS, defaults)), declarations=UNIFORMS, properties=PROPERTIES)
    note = sonarfx("check", "picture.json").stderr
    assert all(name in note for name in ["_Set (zero)", "_Matrix (the identity)", "_List (zero)", "_Scripted (grey)"])
    assert "_Tint" not in note and "_A_ST" not in note


def test_a_scene_sets_them_and_a_linear_one_decodes_colours(sonarfx):
    effect = {"_A": {"pattern": "random", "tiling": [2, 3], "offset": [4, 5]}, "_Set": {"per_second": 2},
              "_Matrix": [[0] * 4, [1, 2, 3, 4], [0] * 4, [0] * 4], "_List": [[0, 0], [0, 0], [7, 8]], "_Scripted": "black"}
    found = probe(sonarfx, READINGS, UNIFORMS, PROPERTIES, effect=effect, time=3, color_space="linear")
    half = float(decode(0.5))
    assert mismatches(found, {"_Tint": [half, half, half, 0.5], "_Glow": [2, 0.5, 0, 1], "_Where.xyzz": [-1, 0.5, 3], "_Metal": half,
                              "tex2D(_C, 0)": [0.5, 0.5, 1], "_A_ST": [2, 3, 4, 5], "_A_TexelSize": [1 / 256, 1 / 256], "_Set": 6,
                              "_Matrix[1]": [1, 2, 3, 4], "_List[2].xyxy": [7, 8]}) == {}
    assert sonarfx("check", "picture.json").stderr == ""
    rows = {row["name"]: row for row in json.loads(sonarfx("effects", "probe.shader", "--json").stdout)["parameters"]}
    assert rows["_Metal"]["help"] == "Metal (from 0 to 1)" and rows["_Where"]["default"] == [-1, 0.5, 3, 1]


def test_keywords_choose_the_variant(sonarfx):
    code = """
        #pragma multi_compile _MODE_FIRST _MODE_SECOND
        #pragma shader_feature EXTRA
        float _Blue;
        #ifdef _MODE_FIRST
        #define RED 0.25
        #elif _MODE_SECOND
        #define RED 0.5
        #endif
        #ifndef EXTRA
        #define EXTRA 0
        #endif
    """
    properties = '[KeywordEnum(First, Second)] _Mode ("", Float) = 0 [Toggle(EXTRA)] _On ("", Float) = 1 _Blue ("", Float) = 0'
    sonarfx.write("a.shader", shader(color_pass("float4(RED, EXTRA, _Blue, 1)", "", code), properties))

    def color(effect):
        return middle(sonarfx, flat_scene(card(effect), effects={"blue": {"type": "a.shader", "_Blue": 1}}))

    assert close(color("a.shader"), [0.25, 1, 0])
    assert close(color({"type": "a.shader", "keywords": []}), [0.25, 0, 0])
    assert close(color({"extends": "blue", "keywords": ["_MODE_SECOND"]}), [0.5, 0, 1])
    assert close(color({"extends": "blue", "_Mode": 1}), [0.5, 1, 1]) and close(color({"extends": "blue", "_On": 0}), [0.25, 0, 1])
    message = sonarfx("check", "picture.json", "--set", 'objects[0].effect.keywords=["EXTRAS"]', status=2).stderr
    assert "_MODE_FIRST, _MODE_SECOND, EXTRA" in message


# ---- The front end's traps

def test_remainders_take_the_sign_of_the_dividend(sonarfx):
    check(sonarfx, {"fmod(-.25, 1)": -0.25, "fmod(x, 1)": -0.25, "-.25 % 1": -0.25, "x % 1": -0.25, "7.5 % 2": 1.5, "fmod(float4(7, -7, 7, -7), float4(2, 2, -2, -2))": [1, -1, 1, -1],
                    "fmod(7, 2) / 2": 0.5, "int(28 * x) % 3": -1, "-7 % 3": -1, "ldexp(3, 2 * x)": 3 / math.sqrt(2)},
          declarations="float x;", effect={"x": -0.25})


def test_an_integer_is_converted_after_the_operation(sonarfx):
    code = """struct Pair { int2 n; };
        float4 results() {
            int a = 3, b = 3, c[2] = {0, -1}; Pair d = {int2(9, 9)};
            a *= 0.5; b /= 1 > 2 ? 1 : 0.5; c[1] += 0.5;
            if (a > 0) (d.n).y -= 0.5 + 1, d.n.x = 0;
            return float4(a, b, c[1], d.n.y);
        }"""
    check(sonarfx, {"results()": [1, 6, 0, 7]}, declarations=code)


def test_constant_vectors_are_compared_component_by_component(sonarfx):
    check(sonarfx, {"k > 0 ? float4(1, 2, 3, 4) : float4(5, 6, 7, 8)": [1, 6, 3, 8], "float4(1, -1, 1, -1) <= 0 ? 1 : 2": [2, 1, 2, 1],
                    "chosen": [3, 4, 3, 4], "k == float4(1, 1, 1, 1) ? 1 : 2": [1, 2, 1, 2], "k != 1": [0, 1, 0, 1],
                    "bool4(true, false, false, true) ? 1 : k": [1, -1, 1, 1], "any(k < 0)": 1},
          declarations="static const float4 k = float4(1, -1, 1, -1), chosen = k >= 0 ? 3 : 4;")


def test_intrinsics_give_the_same_for_constants_and_for_uniforms(sonarfx):
    """The front end works the first out itself. numpy says what both should be."""
    a, b = np.array([2.5, -1.5, 0.25, 3.5]), np.array([0.5, 2, 0.25, -1])
    m, t = np.array([[1, 2], [3, -4.0]]), np.clip(b / 2, 0, 1)
    wanted = {"round(A)": [2, -2, 0, 4], "sign(A)": np.sign(a), "frac(A)": a % 1, "trunc(A)": np.trunc(a), "step(A, B)": 1.0 * (b >= a),
              "step(0.25, A)": 1.0 * (a >= 0.25), "smoothstep(0, 2, B)": t * t * (3 - 2 * t), "lerp(A, B, 0.25)": a + (b - a) / 4,
              "clamp(A, 0, 1)": a.clip(0, 1), "saturate(A)": a.clip(0, 1), "max(A, 1)": np.maximum(a, 1), "atan2(A, B)": np.arctan2(a, b),
              "log10(abs(A))": np.log10(abs(a)), "rsqrt(abs(A))": abs(a) ** -0.5, "rcp(A)": 1 / a, "mad(A, B, 1)": a * b + 1,
              "pow(abs(A), B)": abs(a) ** b, "dot(A, 1)": a.sum(), "reflect(A, B)": a - 2 * (a @ b) * b, "int4(A)": np.trunc(a),
              "int4(A) / 2": [1, 0, 0, 1], "A > B && B > 0": [1, 0, 0, 0], "!(A == B) || B > 1": [1, 1, 0, 1], "all(A - B)": 0,
              "mul(M, A.xy).xyxy": m @ a[:2], "mul(A.xy, M).xyxy": a[:2] @ m, "float4(mul(M, M + 1))": (m @ (m + 1)).ravel(),
              "determinant(M)": -10, "float4(M * 2 - 1)": (2 * m - 1).ravel(), "((float2x2)B.y)[1].xyxy": 2,
 "((float3x3)1)[1].xyzz": 1, "float4(M / M)": 1, "float4(mul(K, K))": (m @ m).ravel(), "mul(A, B)": a @ b,
              "cross(A.xyz, B.xyz).xyzz": np.cross(a[:3], b[:3]), "lit(A.z, B.x, 2)": [1, 0.25, 0.25, 1], "degrees(B) / 9": np.degrees(b) / 9}
    declarations = f"#define A float4{tuple(a.tolist())}\n#define B float4{tuple(b.tolist())}\n#define M float2x2(1, 2, 3, -4)\n"
    check(sonarfx, wanted, declarations="float4 A, B; float2x2 M, K;", effect={"A": a.tolist(), "B": b.tolist(), "M": m.tolist(), "K": m.tolist()})
    check(sonarfx, wanted, declarations=declarations + "static const float2x2 K = {1, 2, 3, -4};")


def test_matrix_swizzles(sonarfx):
    code = """float4x4 m;
        float4 changed() { float4x4 n = m; n._m00_m11 = float2(20, 21); n._34 = 22; return float4(n[0][0], n[1][1], n[2][3], n[0][1]); }"""
    check(sonarfx, {"m._m00_m11_m23_m32": [0, 5, 11, 14], "m._12_21.xyxy": [1, 4], "m._m13": 7, "m._m10_m11_m12_m13": [4, 5, 6, 7],
                    "transpose(m)._m01_m02_m03.xyzz": [4, 8, 12], "changed()": [20, 21, 22, 1]},
          declarations=code, effect={"m": np.arange(16).reshape(4, 4).tolist()})


def test_a_uniform_may_be_assigned_to(sonarfx):
    code = "uniform float4 _V; float _List[2]; float4 read() { return _V + _List[1]; } float4 change() { _V.x *= 2; _List[1]++; return read(); }"
    check(sonarfx, {"read()": [1, 2, 3, 4], "change()": [3, 3, 4, 5]}, declarations=code, properties='_V ("", Vector) = (1, 2, 3, 4)')


def test_what_unitys_compiler_lets_pass(sonarfx):
    code = """#define TWICE 1
        #define TWICE 2
        #ifdef GL_ARB_gpu_shader5
        #error this is no GLSL
        #endif
        float4 _Time; float Luminance(float3 c) { return 7; }
        float same(half x) { return 1; } float same(float x) { return 1; }
        float scaled(float x, float by = 2) { return x * by; }
        CBUFFER_START(A) cbuffer B { float inside; }; CBUFFER_END
        StructuredBuffer<float> unused; void never_called() { unknown(); }"""
    check(sonarfx, {"TWICE": 2, "Luminance(1)": 7, "same(1)": 1, "scaled(float2(3, 9))": 6, "1.xxxx + 1e-1": 1.1, "inside + _Time.y": 3},
          declarations=code, effect={"inside": 2}, time=1)


def test_initialisers_loops_and_switches_as_unitys_compiler_takes_them(sonarfx):
    code = """float twice(float x) { return 2 * x; } static float first = twice(_Time.y);
        float thrice(float x) { return 3 * x; } float other() { return 1; } static const float second = thrice(_Time.y);
        const float remainder = 7.5 % 2;
        float loops() {
            float sum = 0; int kept = 0;
            for (int i = 0; i < 2; i++) sum += 1;
            for (i = 0; i < 3; i++) { for (kept = 0; kept < 4; kept++) sum += 1; }
            for (int k = 0; k < 9; k++) { for (k = 0; k < 9; k++) sum += 1; }
            return sum + kept;
        }
        float chosen(float x) { switch (x) { case 1: return 5; default: return 6; } }"""
    check(sonarfx, {"first": 2, "second + other()": 4, "remainder": 1.5, "loops()": 27, "chosen(_Time.y)": 5}, declarations=code, time=1)


def test_varyings_are_linked_by_semantic(sonarfx):
    code = """struct Out { float4 p : POSITION; float b : TEXCOORD3; float2 list[2] : TEXCOORD0; float4 c : COLOR; };
        Out vert(float4 vertex : POSITION) { Out o = {UnityObjectToClipPos(vertex), 0.25, {float2(0, 0), float2(0, 0.5)}, float4(0.75, 0, 0, 0)}; return o; }
        float4 frag(float c : COLOR0, float2 second : texcoord1, float b : TEXCOORD3, float facing : VFACE, bool front : SV_IsFrontFace) : COLOR {
            return front ? float4(b, second.y, c, 1) : -facing;
        }"""
    sonarfx.write("a.shader", shader(f"Pass {{ Cull Off {program(code, '')} }}"))
    assert close(middle(sonarfx, flat_scene(card("a.shader"))), [0.25, 0.5, 0.75])
    assert close(middle(sonarfx, flat_scene(card("a.shader", rotation=[0, 180, 0]))), [1, 1, 1])


def test_a_mesh_gives_its_attributes(sonarfx):
    code = """struct Out { float4 p : SV_POSITION; float4 uv : TEXCOORD0; float3 tangent : TEXCOORD1, bitangent : TEXCOORD2; };
        Out vert(appdata_full v) {
            TANGENT_SPACE_ROTATION;
            Out o = {mul(UNITY_MATRIX_MVP, v.vertex), v.texcoord * v.color, rotation[0], rotation[1]};
            return o;
        }
        float4 frag(Out i) : SV_Target { return float4(i.uv.xy + i.uv.z, i.uv.w * i.tangent.x * i.bitangent.y, 1); }"""
    sonarfx.write("a.shader", shader(f"Pass {{ {program(code, '')} }}"))
    found = colors(sonarfx, flat_scene(card("a.shader"), size=(2, 2)))[..., :3]
    assert close(found.ravel(), [0.25, 0.75, 1, 0.75, 0.75, 1, 0.25, 0.25, 1, 0.75, 0.25, 1])


# ---- What is refused

def in_pass(line, result="1"):
    return shader(color_pass(result, "", f"\n{line} // here\n"))


REFUSED = {
    "geometry stages": in_pass("#pragma geometry g"),
    "tessellation": surface("Lambert tessellate:t // here", ""),
    "compute buffers": in_pass("StructuredBuffer<float> b;", "b[0]"),
    "fixed-function": shader("Pass { Lighting On SetTexture [_MainTex] { combine texture } } // here"),
    "URP and HDRP": in_pass('#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"'),
    "UniversalPipeline": shader('Tags { "RenderPipeline" = "UniversalPipeline" } // here\n' + color_pass("1")),
    "Deferred": shader(color_pass("1", 'Tags { "LightMode" = "Deferred" } // here')),
    "GLSLPROGRAM": shader("Pass { GLSLPROGRAM // here\n ENDGLSL }"),
    "AlphaToMask": shader(color_pass("1", "AlphaToMask On // here")),
    "logical and advanced blending": shader(color_pass("1", "BlendOp LogicalXor // here")),
    "CompBack": shader(color_pass("1", "Stencil { CompBack Never } // here")),
    "volume textures": shader(color_pass("tex3D(v, 0)", "// here", "sampler3D v;")),
    "inline sampler": in_pass("Texture2D t; SamplerState my_point_clamp;", "t.Sample(my_point_clamp, 0)"),
    "SV_DEPTH": shader("Pass { CGPROGRAM\n#pragma vertex v\n#pragma fragment f // here\n"
                       "float4 v() : SV_POSITION { return 0; } float f() : SV_Depth { return 0; }\nENDCG }"),
    "'*=' is not supported": in_pass("float f() { int a[2], i; a[i++] *= 0.5; return a[0]; }", "f()"),
    "* between two matrices": shader("Pass { CGPROGRAM\n#pragma vertex v // here\n#pragma fragment v\nstatic const float2x2 m = {1, 2, 3, 4};"
                                     "float4 v() : SV_POSITION { return float4(m * float2x2(1, 2, 3, 4)); }\nENDCG }"),
    "'nothing' is not declared": in_pass("float f() { return nothing; }", "f()"),
    "no function 'LightingToon'": surface("Toon // here", "struct Input { float x; }; void surf(Input i, inout SurfaceOutput o) {}"),
    "no shader of its project": shader('UsePass "Not/There/BASE" // here'),
    "found 'Blund'": shader("Pass { Blund One One } // here"),
    "has no ENDCG": shader("Pass { CGPROGRAM // here"),
}


@pytest.mark.parametrize("words", REFUSED)
def test_what_is_not_supported_is_refused_with_its_line(sonarfx, words):
    text = REFUSED[words]
    sonarfx.write("a.shader", text)
    line = text[:text.index("// here")].count("\n") + 1
    message = sonarfx("check", "a.shader", status=2).stderr
    assert f"a.shader:{line}: " in message and words in message


def test_a_file_with_a_byte_order_mark_and_other_line_ends_and_letter_cases(sonarfx):
    text = shader(color_pass("float4(0, HALF, 0, 1)", "cull OFF zwrite off", '\n#include "Assets/Lib/half.cginc"\n'))
    sonarfx.write("Assets/Lib/half.cginc", "\ufeff#define HALF 0.5\r\n")
    sonarfx.write("Assets/A/A.SHADER", "\ufeff" + text.replace("SubShader", "Subshader").replace("\n", "\r\n"))
    assert close(middle(sonarfx, flat_scene(card("Assets/A/A.SHADER"))), [0, 0.5, 0])
