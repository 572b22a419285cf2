"""Unity's .mat files: their layouts, their textures, Unity's own shaders, and the manual's recipes."""

import io
import json
import re
import subprocess

import numpy as np
import pytest
from PIL import Image

from harness import ROOT
from recipes import environment, recipes, shell
from unity_files import (asset, built_in, card, close, color_pass, colors, decode, flat_scene, guid, material, middle, shader)

CODE = """
    #pragma shader_feature DIM
    sampler2D _MainTex; float4 _MainTex_ST, _Color; float _Gain; int _Count;
    #ifdef DIM
    #define SCALE 0.5
    #else
    #define SCALE 1
    #endif
"""
PROPERTIES = '_MainTex ("", 2D) = "white" {} _Color ("", Color) = (1, 1, 1, 1) _Gain ("", Float) = 1 _Count ("", Integer) = 1'
TINTED = shader(color_pass("(_Gain < 0 ? tex2D(_MainTex, i.uv).a : tex2D(_MainTex, TRANSFORM_TEX(i.uv, _MainTex)) * _Gain) * _Color * _Count * SCALE",
                           "", CODE), PROPERTIES)
PATH = "Assets/Materials/a.mat"


def png(*pixels):
    """One row."""
    file = io.BytesIO()
    Image.fromarray(np.array([pixels], "u1")).save(file, "png")
    return file.getvalue()


@pytest.fixture
def tinted(sonarfx):
    return asset(sonarfx, "Assets/Shaders/Tinted.shader", TINTED)


def picture(sonarfx, importer="", pixels=((255, 255, 255, 255), (128, 51, 255, 102))):
    return asset(sonarfx, "Assets/Textures/a.png", png(*pixels), f"TextureImporter:\n  serializedVersion: 4\n{importer}")


def color_of(sonarfx, text, **keys):
    sonarfx.write(PATH, text)
    return middle(sonarfx, flat_scene(card(PATH), **keys))


# ---- Layouts

def values(sonarfx):
    """They come to (0.1, 0.04, 0.1), with the second texel."""
    return {"floats": {"_Stale": 7, "_Gain": ".4"}, "vectors": {"_Color": (0.5, 0.5, 0.25, 1), "_Gain": (9, 9, 9, 9)},
            "textures": {"_MainTex": (picture(sonarfx), 0.5, 1, 0.5, 0), "_Gone": ("{fileID: 2800000, guid: " + guid("gone") + "}",)}}


@pytest.mark.parametrize("layout", ["data", "pairs", "named"])
def test_each_layout_of_the_saved_properties(sonarfx, tinted, layout):
    assert close(color_of(sonarfx, material(tinted, layout=layout, **values(sonarfx))), [0.1, 0.04, 0.1])


@pytest.mark.parametrize("more", ["m_ShaderKeywords: STALE DIM", "m_ShaderKeywords: STALE\n    DIM", "m_ShaderKeywords:\n  - DIM",
                                  "m_ValidKeywords:\n  - DIM\n  m_InvalidKeywords: [STALE]"])
def test_each_layout_of_the_keywords(sonarfx, tinted, more):
    assert close(color_of(sonarfx, material(tinted, more=f"  {more}\n")), [0.5] * 3)


def test_integers_other_documents_and_a_file_from_windows(sonarfx, tinted):
    other = "--- !u!114 &-1\nMonoBehaviour:\n  m_Shader: {fileID: 0}\n"
    text = material(tinted, saved="    m_Ints:\n    - _Count: 3\n", **values(sonarfx)).replace("--- !u!21", other + "--- !u!21") + other
    assert close(color_of(sonarfx, "\ufeff" + text.replace("\n", "\r\n")), [0.3, 0.12, 0.3])


def test_a_variant_inherits_from_its_parent(sonarfx, tinted):
    parent = asset(sonarfx, "Assets/parent.mat", material(tinted, **values(sonarfx)))
    assert close(color_of(sonarfx, material(tinted, {"_Gain": 0.8}, more=f"  m_Parent: {parent}\n")), [0.2, 0.08, 0.2])


def test_a_material_may_turn_passes_off(sonarfx):
    passes = color_pass("0.25") + color_pass("1", 'Tags { "LightMode" = "Always" }')
    two = asset(sonarfx, "Assets/Two.shader", shader(passes))
    assert close(color_of(sonarfx, material(two)), [1])
    assert close(color_of(sonarfx, material(two, more="  disabledShaderPasses:\n  - ALWAYS\n")), [0.25])
    assert close(middle(sonarfx, flat_scene(card({"extends": PATH, "keywords": []}))), [0.25])


def test_a_scene_changes_a_material_and_follows_its_files(sonarfx, tinted):
    sonarfx.write(PATH, material(tinted, more="  m_CustomRenderQueue: 2001\n", **values(sonarfx)))
    scene = flat_scene(card({"extends": PATH, "_Count": 4, "keywords": ["DIM"]}), card("unlit"))
    assert close(middle(sonarfx, scene), [0.2, 0.08, 0.2])

    def facts():
        found = json.loads(sonarfx("check", "--json", "picture.json").stdout)
        return found[0] if isinstance(found, list) else found

    before = facts()
    assert {PATH, "Assets/Shaders/Tinted.shader", "Assets/Textures/a.png", "Assets/Textures/a.png.meta"} <= set(before["inputs"])
    picture(sonarfx, "  alphaUsage: 0\n")
    assert facts()["fingerprint"] != before["fingerprint"]


# ---- Textures

@pytest.mark.parametrize("importer, offset, wanted", [
    ("", 0.75, 1), ("  textureSettings: {wrapMode: 1}\n", 0.75, 128 / 255), ("  textureSettings: {wrapU: 2, wrapV: 2}\n", 0.75, 128 / 255),
    ("  textureSettings: {wrapU: 2, wrapV: 2}\n", 1.25, 1), ("", 0.125, 0.626), ("  textureSettings: {filterMode: 0}\n", 0.125, 128 / 255)])
def test_the_importers_wrap_and_filter(sonarfx, tinted, importer, offset, wanted):
    sonarfx.write(PATH, material(tinted, textures={"_MainTex": (picture(sonarfx, importer), 0, 0, 0.5 + offset, 0.5)}))
    assert close(middle(sonarfx, flat_scene(card(PATH))), [wanted])


@pytest.mark.parametrize("importer, is_decoded", [("", True), ("  mipmaps: {sRGBTexture: 0}\n", False),
                                                  ("  mipmaps: {linearTexture: 1}\n", False), ("  textureType: 1\n", False)])
def test_the_importers_colour_space(sonarfx, tinted, importer, is_decoded):
    found = color_of(sonarfx, material(tinted, textures={"_MainTex": (picture(sonarfx, importer), 0, 0, 0.75, 0.5)}), color_space="linear")
    assert close(found if is_decoded else decode(found), [128 / 255, 0.2])


@pytest.mark.parametrize("importer, alpha", [("", 0.4), ("  alphaUsage: 0\n", 1), ("  alphaUsage: 2\n", 0.4 * 4 / 3),
                                             ("  grayScaleToAlpha: 1\n", 0.4 * 4 / 3), ("  textureType: 1\n", 0.2)])
def test_the_importers_alpha(sonarfx, tinted, importer, alpha):
    texture = picture(sonarfx, importer, [(51, 102, 255, 102)])
    assert close(color_of(sonarfx, material(tinted, {"_Gain": -1}, textures={"_MainTex": (texture,)})), [alpha])


def test_a_normal_map_from_heights_leans_away_from_the_rise(sonarfx, tinted):
    texture = picture(sonarfx, "  textureType: 1\n  bumpmap: {convertToNormalMap: 1, heightScale: 0.046875}\n", [(0,) * 3, (99,) * 3, (255,) * 3])
    assert close(color_of(sonarfx, material(tinted, textures={"_MainTex": (texture, 0, 0, 0.5, 0.5)})), [0.2, 0.5, 0.9])


def test_a_cube_map_is_a_panorama(sonarfx):
    cube = asset(sonarfx, "Assets/Cube.shader", shader(color_pass("texCUBE(_Cube, float3(1, 0, 0))", "", "samplerCUBE _Cube;"), '_Cube ("", Cube) = "" {}'))
    assert close(color_of(sonarfx, material(cube, textures={"_Cube": (picture(sonarfx, pixels=[(51, 0, 0)] * 2),)})), [0.2, 0, 0])
    picture(sonarfx, pixels=[(51, 0, 0)] * 6)
    assert "only a panorama is supported" in sonarfx("check", "picture.json", status=2).stderr


def test_a_lost_texture_is_an_error_that_shows_the_way_out(sonarfx, tinted):
    sonarfx.write(PATH, material(tinted, textures={"_MainTex": ("{fileID: 2800000, guid: " + guid("gone") + ", type: 3}",)}))
    sonarfx.write("scene.json", flat_scene(card(PATH)))
    message = sonarfx("check", "scene.json", status=2).stderr
    assert guid("gone") in message
    sonarfx("check", "scene.json", "--set", re.search(r"--set '(.*?)FILE'", message)[1] + "white")


# ---- Unity's own shaders

LIT = {"ambient": [0.1] * 3, "lights": [{"direction": [0, -0.6, 0.8], "color": [0.5] * 3}], "background": [0, 0, 0.5]}


@pytest.mark.parametrize("number, wanted", [
    (7, [0.4, 0.1, 0]), (10703, [0.5, 0.5, 0.5]), (30, [0.2, 0.05, 0.25]), (51, [0, 0, 0.5]), (10755, [0.8, 0.2, 0]), (10752, [1, 1, 1]),
    (10753, [0.4, 0.1, 0.25]), (200, [0.2, 0.1, 0.5]), (203, [0.2, 0.1, 0.25]), (205, [0, 0, 0.5]),
    (2, [0.4, 0.1, 0]), (10750, [1, 1, 1]), (202, [1, 1, 1]), (207, [1, 1, 1]), (10720, [1, 1, 1])])
def test_unitys_own_shaders(sonarfx, number, wanted):
    text = material(built_in(number), {"_Cutoff": 0.6, "_SrcBlend": 0}, {"_Color": (0.8, 0.2, 0, 0.5), "_TintColor": (0.2, 0.1, 0, 0.25)},
                    more="  m_ShaderKeywords: _EMISSION _ALPHATEST_ON\n")
    assert close(color_of(sonarfx, text, **LIT), wanted)


def test_the_standard_shader_is_the_standard_effect_and_blends_where_it_must(sonarfx):
    floats, vectors = {"_Metallic": 0.25, "_Glossiness": 0.75}, {"_Color": (0.8, 0.2, 0, 0.5), "_EmissionColor": (0, 0, 0.25, 1)}
    effect = {"type": "standard", "color": [0.8, 0.2, 0], "metallic": 0.25, "roughness": 0.25, "emission": [0, 0, 0.25]}
    solid = middle(sonarfx, flat_scene(card(effect), **LIT))[:3]
    assert close(color_of(sonarfx, material(built_in(46), floats, vectors, more="  m_ShaderKeywords: _EMISSION\n"), **LIT), solid)
    assert sonarfx("effects", PATH).stdout.startswith("standard:")
    faded = material(built_in(46), {**floats, "_SrcBlend": 5, "_DstBlend": 10, "_ZWrite": 0}, vectors,
                     more="  m_ShaderKeywords: _ALPHABLEND_ON _EMISSION\n  m_CustomRenderQueue: 3000\n")
    assert close(color_of(sonarfx, faded, **LIT), (solid + LIT["background"]) / 2, within=0.01)


# ---- What is refused

@pytest.mark.parametrize("text, words", [
    (b"\0\0\0\x10binary", "is a binary material"), (material(built_in(106)), "number 106"),
    (material("{fileID: 4800000, guid: " + guid("gone") + ", type: 3}"), guid("gone")),
    (material(built_in(7), {"_A": "oops"}), "_A is not made of numbers"), (material(built_in(7), {"_A": "[1"}), "a.mat:12: "),
    (material(built_in(7)).split("  m_Saved")[0], "cut short"), ("newmtl red\n", "holds no Unity material"),
    ("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n", "LFS")], ids=range(8))
def test_a_material_that_cannot_be_read_names_the_cause(sonarfx, text, words):
    sonarfx.write(PATH, text)
    assert words in sonarfx("check", PATH, status=2).stderr


def test_a_shader_graph_is_refused_by_name(sonarfx):
    sonarfx.write(PATH, material(asset(sonarfx, "Assets/a.shadergraph", "{}")))
    assert "a.shadergraph: Shader Graph is not supported" in sonarfx("check", PATH, status=2).stderr


def test_the_project_is_found_from_any_folder(sonarfx):
    packaged = asset(sonarfx, "Library/PackageCache/com.a@1/Tinted.shader", TINTED)
    sonarfx.write(PATH, material(packaged, **values(sonarfx)))
    sonarfx.write("Assets/Old~/a.png.meta", f"guid: {guid('Assets/Textures/a.png')}\n")
    (sonarfx.folder / "Assets/Materials/loop").symlink_to("..")
    sonarfx.folder /= "Assets/Materials"
    assert close(colors(sonarfx, flat_scene(card("a.mat")))[0, 0], [0.1, 0.04, 0.1])


# ---- The manual

def test_the_manuals_recipes_bake_a_flipbook_and_guard_it(sonarfx):
    source = (ROOT / "scenes/shaders/Portal.shader").read_text()
    reference = asset(sonarfx, "Assets/Shaders/Portal.shader", source)
    sonarfx.write("Assets/Materials/Portal.mat", material(reference, vectors={"_RimColor": (2, 1, 0.2, 1)}))
    scripts = recipes("sonarfx-unity.7")

    def run(name):
        return subprocess.run(shell(scripts[name]), cwd=sonarfx.folder, env=environment(sonarfx), capture_output=True, text=True)

    for name in "A flipbook", "Golden pictures", "A test in CI":
        result = run(name)
        assert result.returncode == 0, result.stderr
    sheet = np.array(Image.open(sonarfx.folder / "Assets/Flipbooks/Portal.png"))
    assert sheet.shape == (512, 512, 4) and sheet[..., 3].min() == 0 and sheet[..., 3].max() == 255
    assert np.abs(sheet[:128, :128].astype(int) - sheet[:128, 128:256]).max() > 50

    sonarfx.write("Assets/Materials/Portal.mat", material(reference, vectors={"_RimColor": (0.2, 1, 2, 1)}))
    assert run("A test in CI").returncode == 1 and (sonarfx.folder / "report.html").exists()
