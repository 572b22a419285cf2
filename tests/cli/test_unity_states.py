"""ShaderLab's render states, queues and passes. The answers follow from the formulas in Unity's manual."""

import numpy as np
import pytest

from unity_files import card, close, color_pass, colors, flat_scene, middle, shader

DEFAULTS = {"Source": 1, "Target": 0, "Op": 0, "Culled": 2, "Writes": 1, "Test": 4, "Mask": 15, "Slope": 0, "Units": 0,
            "Reference": 0, "Read": 255, "Write": 255, "Comparison": 8, "Passed": 0, "Failed": 0, "Hidden": 0}
STATE = """Blend [Source] [Target] BlendOp [Op] Cull [Culled] ZWrite [Writes] ZTest [Test] ColorMask [Mask]
    Offset [Slope], [Units] Stencil { Ref [Reference] ReadMask [Read] WriteMask [Write] Comp [Comparison]
    Pass [Passed] Fail [Failed] ZFail [Hidden] }"""
COLOR = '_Color ("Color", Vector) = (1, 1, 1, 1)'
RED, GREEN, BLUE, BLACK = [1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1], [0, 0, 0, 1]
SOURCE, TARGET = np.array([0.2, 0.5, 0.4, 0.25]), np.array([0.6, 0.3, 0.1, 1])

# In the order of Unity's enums.
FACTORS = {"Zero": 0, "One": 1, "DstColor": TARGET, "SrcColor": SOURCE, "OneMinusDstColor": 1 - TARGET,
           "SrcAlpha": SOURCE[3], "OneMinusSrcColor": 1 - SOURCE, "DstAlpha": TARGET[3],
           "OneMinusDstAlpha": 1 - TARGET[3], "SrcAlphaSaturate": min(SOURCE[3], 1 - TARGET[3]),
           "OneMinusSrcAlpha": 1 - SOURCE[3]}
OPERATIONS = {"Add": SOURCE + TARGET, "Sub": SOURCE - TARGET, "RevSub": TARGET - SOURCE,
              "Min": np.minimum(SOURCE, TARGET), "Max": np.maximum(SOURCE, TARGET)}
COMPARISONS = {"Never": [], "Less": [-1], "Equal": [0], "LEqual": [-1, 0], "Greater": [1], "NotEqual": [-1, 1],
               "GEqual": [0, 1], "Always": [-1, 0, 1]}
STENCIL_OPERATIONS = {"Keep": (5, 255), "Zero": (0, 0), "Replace": (9, 9), "IncrSat": (6, 255), "DecrSat": (4, 254),
                      "Invert": (250, 0), "IncrWrap": (6, 0), "DecrWrap": (4, 254)}


@pytest.fixture
def draw(sonarfx):
    """Draws stacks of cards side by side. A card is a colour, its z, and its state as words or as properties."""
    properties = COLOR + "".join(f' {name} ("", Float) = {value}' for name, value in DEFAULTS.items())
    sonarfx.write("any.shader", shader(color_pass("_Color", STATE, "float4 _Color;"), properties))
    files = {}

    def effect(color, state):
        if isinstance(state, str) and state not in files:
            files[state] = sonarfx.write(f"{len(files)}.shader", shader(color_pass("_Color", state, "float4 _Color;"), COLOR)).name
        return {"_Color": list(color), **({"type": files[state]} if isinstance(state, str) else {"type": "any.shader", **state})}

    def stacks(*columns, background=(0, 0, 0), turn=0, **keys):
        objects = [card(effect(color, state), position=[x - (len(columns) - 1) / 2, 0, z], rotation=[turn, 0, 0])
                   for x, column in enumerate(columns) for color, z, state in column]
        return colors(sonarfx, flat_scene(*objects, size=(len(columns), 1), background=list(background), **keys))[0]
    return stacks


def test_each_blend_factor_by_name_and_by_number(draw):
    for index, (name, factor) in enumerate(FACTORS.items()):
        found = draw([(SOURCE, 0, f"Blend {name} Zero")], [(SOURCE, 0, {"Source": index})],
                     [(SOURCE, 0, {"Source": 0, "Target": index})], background=TARGET[:3])
        for pixel, wanted in zip(found, [SOURCE * factor, SOURCE * factor, TARGET * factor]):
            assert close(pixel, wanted[:3]), name


def test_each_blend_operation(draw):
    for index, (name, wanted) in enumerate(OPERATIONS.items()):
        for pixel in draw([(SOURCE, 0, f"Blend One One BlendOp {name}")], [(SOURCE, 0, {"Target": 1, "Op": index})],
                          background=TARGET[:3]):
            assert close(pixel, wanted[:3].clip(0, 1)), name


def test_alpha_is_coverage_unless_it_has_factors_of_its_own(draw):
    states = {"": 1, "Blend SrcAlpha OneMinusSrcAlpha": 0.25, "Blend SrcAlpha OneMinusSrcAlpha ColorMask RGB": 0.25,
              "Blend One OneMinusSrcAlpha": 0.25, "Blend One Zero, SrcAlpha Zero": 0.0625, "Blend DstColor Zero": 0}
    found = draw(*[[(SOURCE * [0.1, 0.1, 0.1, 1], 0, state)] for state in states], background=[0, 0, 0, 0], alpha="premultiplied")
    assert close(found[:, 3], list(states.values()))


def test_color_mask(draw):
    masks = {"ColorMask R": [1, 0, 0], "ColorMask gb": [0, 1, 1], "ColorMask 0": [0, 0, 0], "ColorMask A": [0, 0, 0]}
    found = draw(*[[([1] * 4, 0, state)] for state in [*masks, {"Mask": 4}, {"Mask": 10}]])
    assert found[:, :3].tolist() == [*masks.values(), [0, 1, 0], [1, 0, 1]]


def test_cull(draw):
    states = ["", "Cull Back", "Cull Front", "Cull Off", {"Culled": 2}, {"Culled": 1}, {"Culled": 0}]
    assert draw(*[[(RED, 0, state)] for state in states])[:, 0].tolist() == [1, 1, 0, 1, 1, 0, 1]
    assert draw(*[[(RED, 0, state)] for state in states], turn=180)[:, 0].tolist() == [0, 0, 1, 1, 0, 1, 1]


def test_each_depth_test(draw):
    for index, (name, passing) in enumerate(COMPARISONS.items(), 1):
        found = draw(*[[(RED, 0, {}), (GREEN, z, state)] for state in [f"ZTest {name}", {"Test": index}] for z in (-1, 0, 1)])
        assert found[:, 1].tolist() == [z in passing for z in (-1, 0, 1)] * 2, name


def test_depth_is_written_unless_zwrite_is_off(draw):
    found = draw(*[[(RED, 0, state), (GREEN, 1, {})] for state in ["", "ZWrite On", "ZWrite Off", {"Writes": 0}]])
    assert found[:, 1].tolist() == [0, 0, 1, 1]


def test_offset_pulls_toward_the_camera_when_negative(draw):
    states = ["ZTest Less", "ZTest Less Offset 0, -1", "Offset 0, 1", {"Test": 2, "Slope": -1}, {"Slope": 1}]
    assert draw(*[[(RED, 0, {}), (GREEN, 0, state)] for state in states], turn=20)[:, 1].tolist() == [0, 1, 0, 1, 0]


def stencilled(start, state, wanted):
    """A stack that is green if `state` turns a stencil of `start` into `wanted`."""
    return [(BLACK, 0, {"Reference": start, "Passed": 2}), (BLACK, 1 if "Hidden" in state else 0, state),
            (GREEN, 0, {"Reference": wanted, "Comparison": 3})]


def test_each_stencil_operation(draw):
    for index, (name, results) in enumerate(STENCIL_OPERATIONS.items()):
        states = [f"Stencil {{ Ref 9 Pass {name} }}", {"Reference": 9, "Passed": index}, {"Reference": 9, "Hidden": index},
                  {"Reference": 9, "Comparison": 1, "Failed": index}]
        found = draw(*[stencilled(start, state, wanted ^ wrong) for wrong in (0, 1) for state in states
                       for start, wanted in zip((5, 255), results)])
        assert found[:, 1].tolist() == [1] * 8 + [0] * 8, name


def test_each_stencil_comparison_and_both_masks(draw):
    marked = (BLACK, 0, {"Reference": 5, "Passed": 2})
    for index, (name, passing) in enumerate(COMPARISONS.items(), 1):
        found = draw(*[[marked, (GREEN, 0, {"Reference": 5 + more, "Comparison": index})] for more in (-1, 0, 1)])
        assert found[:, 1].tolist() == [more in passing for more in (-1, 0, 1)], name
    found = draw([marked, (GREEN, 0, "Stencil { Ref 13 ReadMask 7 Comp Equal }")], [marked, (GREEN, 0, "Stencil { Ref 13 Comp Equal }")],
                 stencilled(5, {"Reference": 250, "Write": 3, "Passed": 2}, 6))
    assert found[:, 1].tolist() == [1, 0, 1]


def test_queues_order_the_draws(sonarfx):
    def winner(first, second, **more):
        for name, queue, color in ("a", first, "float4(1, 0, 0, 1)"), ("b", second, "float4(0, 1, 0, 1)"):
            sonarfx.write(f"{name}.shader", shader(f'Tags {{ "Queue" = "{queue}" }} ZTest Always\n' + color_pass(color)))
        return "ab"[int(middle(sonarfx, flat_scene(card({"type": "a.shader", **more}, z=-1), card("b.shader")))[1])]

    assert winner("Geometry", "Geometry") == "b"
    assert winner("Geometry+1", "Geometry") == winner("Geometry", "Background") == winner("AlphaTest", "Geometry+449") == "a"
    assert winner("Transparent - 1", "Transparent") == winner("Transparent", "Overlay") == "b"
    assert winner("Transparent", "Transparent") == "a", "from far to near"
    assert winner("Geometry", "Overlay", queue=4001) == "a"


def test_passes_are_drawn_in_order_with_the_state_that_they_inherit(sonarfx):
    passes = (color_pass("float4(0.5, 0, 0, 1)", "Blend Off") + color_pass("float4(0, 1, 0, 1)", 'Tags { "LightMode" = "Meta" }') +
              color_pass("float4(0.25, 0, 0.5, 1)") + "Pass { ColorMask 0 }")
    sonarfx.write("a.shader", f'Shader "A" {{ Category {{ Blend One One SubShader {{ Tags {{ "RenderPipeline" = "Other" }} Pass {{}} }}'
                              f"SubShader {{ {passes} }} }} }}")
    assert close(middle(sonarfx, flat_scene(card("a.shader"))), [0.75, 0, 0.5])
    assert close(middle(sonarfx, flat_scene(card({"type": "a.shader", "pass": 2}))), [0.25, 0, 0.5])


@pytest.mark.parametrize("first", ["Pass { ColorMask 0 }", color_pass("0", "ColorMask 0")], ids=["bare", "program"])
@pytest.mark.parametrize("second", [color_pass("1"), "CGPROGRAM\n#pragma surface surf Lambert\nstruct Input { float x; };"
                                    "void surf(Input i, inout SurfaceOutput o) { o.Emission = 1; }\nENDCG"], ids=["program", "surface"])
def test_passes_of_every_kind_have_equal_depths(sonarfx, first, second):
    sonarfx.write("a.shader", shader(first + second))
    scene = flat_scene({"mesh": "sphere", "rotation": [10, 20, 30], "effect": "a.shader"}, size=(32, 32), camera={"position": [0.3, 0.2, -0.9], "fov": 30})
    assert colors(sonarfx, scene).min() == 1


def test_use_pass_takes_a_named_pass_from_anywhere_in_the_project(sonarfx):
    sonarfx.write("Assets/Lib/lib.shader", shader(color_pass("1") + color_pass("_Color", 'Name "Tinted"', "float4 _Color;"), COLOR, "My/Lib"))
    sonarfx.write("Assets/Use/use.shader", shader('UsePass "My/Lib/TINTED"', '_Color ("", Vector) = (0, 0.5, 0, 1)'))
    assert close(middle(sonarfx, flat_scene(card("Assets/Use/use.shader"))), [0, 0.5, 0])


@pytest.mark.parametrize("name, wanted", [("", 0.5), ("_Shared", 0.3)])
def test_a_grab_pass_holds_what_was_drawn_before_it(sonarfx, name, wanted):
    """Each card adds 0.2 to what it grabs, over a blended 0.1. A named grab is taken only once."""
    texture = name or "_GrabTexture"
    grab = f'GrabPass {{ "{name}" }}' if name else "GrabPass {}"
    sonarfx.write("grab.shader", shader(f'Tags {{ "Queue" = "Transparent" }} {grab}' +
                                        color_pass(f"tex2D({texture}, i.uv) + 0.2", "", f"sampler2D {texture};")))
    haze = card({"type": "unlit", "color": [1, 1, 1, 0.1]}, z=2, blend="alpha")
    assert close(middle(sonarfx, flat_scene(card("grab.shader", z=0), card("grab.shader", z=1), haze)), [wanted] * 3)


@pytest.mark.parametrize("name, copies, status", [("", 32, 0), ("", 33, 2), ("_Shared", 100, 0)])
def test_check_refuses_more_grabs_than_can_be_drawn(sonarfx, name, copies, status):
    texture = name or "_GrabTexture"
    grab = f'GrabPass {{ "{name}" }}' if name else "GrabPass {}"
    sonarfx.write("grab.shader", shader(grab + color_pass(f"tex2D({texture}, i.uv)", "", f"sampler2D {texture};")))
    sonarfx.write("scene.json", flat_scene(card("grab.shader", repeat={"count": [1, 1, copies], "spacing": 0.01})))
    for command in "check", "hash":
        assert ("grabbed over 32 times" in sonarfx(command, "scene.json", status=status).stderr) == (status == 2)
