"""Surface shaders, lights and shadows, the camera's textures, image effects and skyboxes."""

import numpy as np
import pytest

from unity_files import card, close, color_pass, colors, flat_scene, middle, program, shader, surface

INPUT = "struct Input { float2 uv_MainTex; float3 worldPos, viewDir; };"
SUN = {"direction": [0, -0.6, 0.8], "color": [0.5, 0.4, 0.3]}
LAMPS = [{"direction": [1, -1, 0.3], "color": [0.1, 0.2, 0.1]},
         {"type": "point", "position": [-1, 1, -1], "color": [0.8, 0.2, 0.1], "range": 4},
         {"type": "spot", "position": [0, 2, -0.5], "direction": [0, -1, 0.2], "angle": 50, "color": [0.3, 0.6, 2]}]


def surf(body, output="SurfaceOutput"):
    return f"{INPUT} void surf(Input i, inout {output} o) {{ {body} }}"


def studio(ball, floor=None, shadows=True, **keys):
    return {"size": [64, 48], "depth": 16, "camera": {"position": [0, 1.2, -2.5], "fov": 45, "far": 20}, "ambient": [0.1, 0.15, 0.2],
            "background": [0.2, 0.3, 0.5], "lights": [{**light, "shadows": shadows} for light in [SUN, *LAMPS]],
            "objects": [{"mesh": "sphere", "effect": ball}, {"mesh": "plane", "position": [0, -0.5, 0], "effect": floor or ball}], **keys}


def levels_apart(sonarfx, first, second, quantile=1):
    return np.quantile(np.abs(colors(sonarfx, first) - colors(sonarfx, second)), quantile) * 255


# ---- Surface shaders

@pytest.mark.parametrize("keys", [{}, {"fog": {"color": [1, 0, 0], "density": 0.2}, "ambient_occlusion": True},
                                  {"background": {"type": "sky"}, "ambient": "sky"}], ids=["plain", "fog", "sky"])
def test_lambert_is_lit_as_the_built_in_effect_is(sonarfx, keys):
    sonarfx.write("a.shader", surface("Lambert", surf("o.Albedo = float3(0.9, 0.6, 0.3); o.Emission = 0.1;"), after='Fallback "Diffuse"'))
    lambert = {"type": "lambert", "color": [0.9, 0.6, 0.3], "emission": [0.1] * 3}
    assert levels_apart(sonarfx, studio("a.shader", antialias="none", **keys), studio(lambert, antialias="none", **keys)) < 1


@pytest.mark.parametrize("model, body, effect", [
    ("Standard", "o.Albedo = float3(0.9, 0.6, 0.3); o.Metallic = 0.4;", {"metallic": 0.4}),
    ("StandardSpecular", "o.Specular = float3(0.9, 0.6, 0.3);", {"metallic": 1})])
def test_the_standard_models_are_lit_as_the_built_in_effect_is(sonarfx, model, body, effect):
    sonarfx.write("a.shader", surface(f"{model} addshadow", surf(f"{body} o.Smoothness = 0.7;", f"SurfaceOutput{model}")))
    standard = {"type": "standard", "color": [0.9, 0.6, 0.3], "roughness": 0.3, **effect}
    assert levels_apart(sonarfx, studio("a.shader", antialias="none"), studio(standard, antialias="none")) < 1


def lit_card(sonarfx, options, code, lights=(SUN,), **keys):
    """The card faces the camera, and its cosine with the sun is 0.8."""
    sonarfx.write("a.shader", surface(options, code, '_SpecColor ("", Color) = (1, 0.5, 0, 1) _Cutoff ("", Float) = 0.5'))
    return middle(sonarfx, flat_scene(card("a.shader"), lights=list(lights), **{"ambient": [0.1] * 3, **keys}))


def test_blinn_phong(sonarfx):
    highlight = 0.5 * np.sqrt(0.9) ** 16
    found = lit_card(sonarfx, "BlinnPhong", surf("o.Albedo = 0.5; o.Specular = 0.125; o.Gloss = 0.5;"))
    assert close(found, 0.05 + np.array(SUN["color"]) * (0.4 + highlight * np.array([1, 0.5, 0])))


@pytest.mark.parametrize("function", [
    "half4 LightingOwn(SurfaceOutput s, half3 toward, half atten) { return half4(_LightColor0.rgb * toward.y * atten, 1); }",
    "half4 LightingOwn(SurfaceOutput s, half3 toward, half3 view, half atten) { return half4(_LightColor0.rgb * toward.y * -view.z * atten, 1); }",
    """half4 LightingOwn(SurfaceOutput s, UnityGI gi) { return half4(gi.light.color * gi.light.dir.y + s.Albedo * gi.indirect.diffuse, 1); }
       void LightingOwn_GI(SurfaceOutput s, UnityGIInput data, inout UnityGI gi) { gi = UnityGlobalIllumination(data, 1, s.Normal); }"""],
    ids=["plain", "view", "gi"])
def test_a_lighting_function_of_its_own_runs_for_each_light(sonarfx, function):
    above = {"type": "point", "position": [0, 2, 0], "color": [0, 0, 1]}
    found = lit_card(sonarfx, "Own", function + surf("o.Albedo = 0.5; o.Emission = 0.1;"), [SUN, above])
    assert close(found, 0.6 * np.array(SUN["color"]) + [0, 0, 0.25] + 0.05 + 0.1)


def test_a_written_normal_is_in_tangent_space(sonarfx):
    found = lit_card(sonarfx, "Lambert noambient", surf("o.Normal = float3(0, 0.6, 0.8); o.Albedo = i.viewDir.z;"))
    assert close(found, SUN["color"])


@pytest.mark.parametrize("model, output", [("Lambert", "SurfaceOutput"), ("Standard", "SurfaceOutputStandard")])
def test_vertex_and_finalcolor_functions(sonarfx, model, output):
    code = f"""struct Input {{ float3 worldPos; float own; float4 screenPos; }};
        void move(inout appdata_full v, out Input o) {{ UNITY_INITIALIZE_OUTPUT(Input, o); v.vertex.z += 0.5; o.own = 0.25; }}
        void surf(Input i, inout {output} o) {{ o.Emission = float3(i.worldPos.z, i.own, i.screenPos.x / i.screenPos.w); }}
        void last(Input i, {output} o, inout fixed4 color) {{ color.rgb = color.bgr * float3(0.25, 3, 2); }}"""
    assert close(lit_card(sonarfx, f"{model} vertex:move finalcolor:last", code, [], ambient=[0] * 3), [0.125, 0.75, 1])


@pytest.mark.parametrize("option, wanted", [("", [0.5, 0.5, 0.5]), ("alpha", [0.125, 0.125, 0.875]), ("alpha:premul", [0.5, 0.5, 1]),
                                            ("decal:add", [0.5, 0.5, 1]), ("alphatest:_Cutoff", [0, 0, 1])])
def test_the_alpha_options(sonarfx, option, wanted):
    assert close(lit_card(sonarfx, f"Lambert {option}", surf("o.Emission = 0.5; o.Alpha = 0.25;"), background=[0, 0, 1]), wanted)


# ---- ForwardBase, ForwardAdd and shadows

def forward(attenuation):
    def lit_pass(mode, more, strength):
        code = f"""#include "Lighting.cginc"
            #include "AutoLight.cginc"
            struct Varyings {{ float4 pos : SV_POSITION; float3 normal : TEXCOORD0, world : TEXCOORD1; LIGHTING_COORDS(2, 3); }};
            Varyings vert(appdata_base v) {{
                Varyings o = {{UnityObjectToClipPos(v.vertex), UnityObjectToWorldNormal(v.normal), mul(unity_ObjectToWorld, v.vertex).xyz}};
                TRANSFER_VERTEX_TO_FRAGMENT(o);
                return o;
            }}
            float4 frag(Varyings i) : SV_Target {{
                {strength}
                return {more} + _LightColor0 * atten * saturate(dot(normalize(i.normal), normalize(UnityWorldSpaceLightDir(i.world))));
            }}"""
        return f'Pass {{ Tags {{ "LightMode" = "Forward{mode}" }} Blend One {"One" if mode == "Add" else "Zero"} {program(code, "")} }}'
    return shader(lit_pass("Base", "UNITY_LIGHTMODEL_AMBIENT", "float atten = SHADOW_ATTENUATION(i);") + lit_pass("Add", "0", attenuation),
                  after='Fallback "VertexLit"')


def test_forward_passes_add_up_to_all_the_light(sonarfx):
    sonarfx.write("a.shader", forward("UNITY_LIGHT_ATTENUATION(atten, i, i.world);"))
    assert levels_apart(sonarfx, studio("a.shader", antialias="none"), studio("lambert", antialias="none"), 0.995) < 1


def test_a_pass_may_look_the_fall_off_up_itself(sonarfx):
    sonarfx.write("a.shader", forward("""float atten = 1;
        #if defined(POINT)
        float3 at = mul(unity_WorldToLight, float4(i.world, 1)).xyz;
        atten = tex2D(_LightTexture0, dot(at, at).rr).UNITY_ATTEN_CHANNEL;
        #elif defined(SPOT)
        float4 at = mul(unity_WorldToLight, float4(i.world, 1));
        atten = (at.z > 0) * tex2D(_LightTexture0, at.xy / at.w + 0.5).w * tex2D(_LightTextureB0, dot(at.xyz, at.xyz).rr).UNITY_ATTEN_CHANNEL;
        #endif
        """))
    scenes = [studio(effect, shadows=False, antialias="none") for effect in ["a.shader", "lambert"]]
    assert levels_apart(sonarfx, *scenes, 0.995) < 3


CASTER = """struct Varyings { V2F_SHADOW_CASTER; float x : TEXCOORD1; };
    Varyings vert(appdata_base v) { Varyings o; TRANSFER_SHADOW_CASTER_NORMALOFFSET(o) o.x = v.vertex.x; return o; }
    float4 frag(Varyings i) : SV_Target { clip(i.x); SHADOW_CASTER_FRAGMENT(i) }"""


@pytest.mark.parametrize("more, after, alpha, lit", [
    ("", "", 1, [1, 1]), ("", 'Fallback "Diffuse"', 1, [0, 0]), ("", 'Fallback "Transparent/Diffuse"', 1, [1, 1]),
    ("", 'Fallback "Transparent/Cutout/VertexLit"', 1, [0, 0]), ("", 'Fallback "Transparent/Cutout/VertexLit"', 0.4, [1, 1]),
    ('UsePass "Legacy Shaders/VertexLit/SHADOWCASTER"', "", 1, [0, 0]), ("", 'Fallback "Half"', 1, [1, 0]),
    ('UsePass "Half/CASTER"', 'Fallback "Diffuse"', 1, [1, 0]), ('Tags { "ForceNoShadowCasting" = "True" }', 'Fallback "Diffuse"', 1, [1, 1])])
@pytest.mark.parametrize("light", [{"color": [2] * 3}, {"type": "point", "position": [0, 20, -20], "color": [3200] * 3}])
def test_a_shadow_comes_from_the_shadow_caster_pass_or_the_fallback(sonarfx, more, after, alpha, lit, light):
    """The card hangs out of sight, in the way of a slanting light."""
    sonarfx.write("half.shader", shader(f'Pass {{ Name "Caster" Tags {{ "LightMode" = "ShadowCaster" }} {program(CASTER, "")} }}', name="Half"))
    sonarfx.write("a.shader", shader(color_pass("1") + more, f'_Color ("", Color) = (1, 1, 1, {alpha}) _Cutoff ("", Float) = 0.5 '
                                     '_MainTex ("", 2D) = "white" {}', after=after))
    scene = flat_scene(card("lambert"), card("a.shader", position=[0, 2, -2]), size=(32, 32), ambient=[0] * 3,
                       lights=[{**light, "direction": [0, -1, 1], "shadows": True}])
    assert close(colors(sonarfx, scene)[16, [8, 24], 0], lit)


def test_fog_is_applied_only_where_a_pass_asks(sonarfx):
    def fogged(statement):
        code = f"""#pragma multi_compile_fog
            struct Varyings {{ float4 pos : SV_POSITION; UNITY_FOG_COORDS(1) }};
            Varyings vert(appdata_base v) {{ Varyings o; o.pos = UnityObjectToClipPos(v.vertex); UNITY_TRANSFER_FOG(o, o.pos); return o; }}
            float4 frag(Varyings i) : SV_Target {{ float4 color = float4(1, 0, 0, 1); {statement}; return color; }}"""
        sonarfx.write("a.shader", shader(f"Pass {{ {program(code, '')} }}"))
        return middle(sonarfx, flat_scene(card("a.shader"), fog={"color": [0, 1, 0], "density": 0.2}))

    clear = np.exp(-1)
    assert close(fogged(""), [1, 0, 0]) and close(fogged("UNITY_APPLY_FOG(i.fogCoord, color)"), [clear, 1 - clear, 0])
    assert close(fogged("UNITY_APPLY_FOG_COLOR(i.fogCoord, color, fixed4(0, 0, 1, 0))"), [clear, 0, 1 - clear])


# ---- Image effects and the camera's textures

def image_effect(*expressions, declarations="", state=""):
    passes = "".join(f"Pass {{ {state} CGPROGRAM\n#pragma vertex vert_img\n#pragma fragment frag\n"
                     f"float4 frag(v2f_img i) : SV_Target {{ return {expression}; }}\nENDCG }}" for expression in expressions)
    return shader(f'Cull Off ZWrite Off ZTest Always\nCGINCLUDE\n#include "UnityCG.cginc"\nsampler2D _MainTex; {declarations}\nENDCG\n{passes}')


def test_an_image_effect_runs_its_passes_in_order_or_the_one_that_is_named(sonarfx):
    sonarfx.write("a.shader", image_effect("tex2D(_MainTex, i.uv + float2(0, _MainTex_TexelSize.y))", "tex2D(_MainTex, i.uv).gbra * 0.5",
                                           declarations="float4 _MainTex_TexelSize;"))

    def column(*effects):
        top = card({"type": "unlit", "color": [0, 1, 0]}, position=[0, 0.75, 0])
        return colors(sonarfx, flat_scene(top, size=(4, 4), post={"effects": list(effects)}))[:, 1, :3].ravel()

    assert close(column("a.shader"), [0.5, 0, 0] * 2 + [0] * 6)
    assert "2 passes run in order" in sonarfx("check", "picture.json").stderr
    assert close(column(*[{"type": "a.shader", "pass": 0}] * 2), [0, 1, 0] * 3 + [0] * 3)


def test_an_image_effect_blends_over_the_picture(sonarfx):
    sonarfx.write("a.shader", image_effect("float4(i.uv, 0, 0.5)", state="Blend SrcAlpha OneMinusSrcAlpha"))
    found = colors(sonarfx, flat_scene(size=(2, 2), background=[0, 0, 1], post={"effects": ["a.shader"]}))
    assert close(found[0, 0], [0.125, 0.375, 0.5]) and close(found[1, 1], [0.375, 0.125, 0.5])


@pytest.mark.parametrize("place", ["object", "post"])
def test_the_depth_and_normals_textures(sonarfx, place):
    """Each column shows one reading of a wall that is 4 away, and whose normal in the view is (-0.6, 0, 0.8)."""
    code = """sampler2D _CameraDepthTexture, _CameraDepthNormalsTexture, _CameraNormalsTexture;
        float4 reading(float column) {
            float depth, stored = SAMPLE_DEPTH_TEXTURE(_CameraDepthTexture, 0.5);
            float3 normal;
            DecodeDepthNormal(tex2D(_CameraDepthNormalsTexture, 0.5), depth, normal);
            return float4(column < 1 ? float3(stored, LinearEyeDepth(stored) / 10, depth)
                          : 0.5 + 0.5 * (column < 2 ? normal : tex2D(_CameraNormalsTexture, 0.5).xyz), 1);
        }"""
    sonarfx.write("a.shader", shader('Tags { "Queue" = "Transparent" } ZTest Always ' + color_pass("reading(i.position.x)", "", code)))
    wall = card("lambert", z=-1, rotation=[0, np.degrees(np.arcsin(0.6)), 0])
    keys = {"size": (3, 1), "camera": {"position": [0, 0, -5], "near": 1, "far": 9}}
    scene = flat_scene(wall, card("a.shader", scale=99), **keys) if place == "object" else flat_scene(wall, post={"effects": ["a.shader"]}, **keys)
    assert close(colors(sonarfx, scene)[0, :, :3].ravel(), [3 / 8 * 9 / 4, 0.4, 4 / 9] + [0.2, 0.5, 0.9] * 2)


def test_a_skybox_is_seen_by_direction_and_may_be_turned(sonarfx):
    code = """float _Turned;
        struct Varyings { float4 position : SV_POSITION; float3 direction : TEXCOORD0; };
        Varyings vert(float4 vertex : POSITION, float3 uv : TEXCOORD0) {
            Varyings o = {UnityObjectToClipPos(_Turned ? float3(vertex.z, vertex.y, -vertex.x) : vertex.xyz), uv};
            return o;
        }
        float4 frag(Varyings i) : SV_Target { return float4(0.5 + 0.5 * i.direction, 1); }"""
    sonarfx.write("a.shader", shader(f'Tags {{ "Queue" = "Background" }} Pass {{ Cull Off ZWrite Off {program(code, "")} }}'))
    for turned, wanted in (0, [0.9, 0.8, 0.5]), (1, [0.5, 0.8, 0.9]):
        scene = flat_scene(background={"type": "a.shader", "_Turned": turned}, camera={"position": [5, 0, 0], "look_at": [9, 3, 0]})
        assert close(middle(sonarfx, scene), wanted)
