"""A shader's file: its text, its uniforms as parameters, its errors, and watching it."""

import json
import re
import signal
import subprocess
import threading

import jsonschema
import pytest
from PIL import Image

from harness import PROGRAM, ROOT
from scene_checks import cube, facts, fingerprint, tone
from shader_scenes import backdrop, card, color_of, error_of, toy

PARAMETERS = """// Shows its parameters.
struct Lamp { vec3 color; bool on; };
uniform int show;
uniform float amount = 0.4,          // [0, 1] how much
              unit = 1e12;           /* [m/s] not a range */
uniform vec3 tint = vec3(.2, .4, .8); // [color] the tint
uniform float speed = .1;            // [rate]
uniform ivec2 cell = ivec2(51, 102);
uniform uint seed = 0xffffffffu;
uniform bvec2 flags = bvec2(true, false);
uniform mat2 matrix = mat2(.2, .4, .6, .8);
uniform float weights[3] = float[](.2, .4, .6);
uniform Lamp lamps[2];
uniform sampler2D maps[2];           // [gray]
uniform sampler2D heights;           // [data, gray]
uniform float type = .2, material = .4;

void surface(inout Surface s) {
    s.albedo = vec3(0);
    s.emission = vec3[](vec3(amount, unit * 2e-13, speed), tint, vec3(cell, seed >> 24) / 255., vec3(flags, 0),
                        vec3(matrix[0], matrix[1].x), vec3(weights[0], weights[1], weights[2]),
                        lamps[1].on ? lamps[1].color : vec3(0), vec3(type, material, 0),
                        vec3(texture(maps[0], s.uv).r, texture(maps[1], s.uv).r, texture(heights, s.uv).r))[show];
}
"""
PLAIN = toy("color = vec4(LEVEL);", '#include "lib/level.glsl"')


@pytest.fixture(autouse=True)
def files(sonarfx):
    sonarfx.write("p.glsl", PARAMETERS)
    sonarfx.write("plain.glsl", PLAIN)
    sonarfx.write("lib/level.glsl", "#define LEVEL .2\n")


# ---- Parameters

@pytest.mark.parametrize("show, default, changes, changed", [
    (0, [102, 51, 51], ['amount={"keys":[[0,0],[4,0.4]]}', "unit=0", 'speed={"per_second":0.1}'], [51, 0, 102]),
    (1, [51, 102, 204], ["tint=#ff8000"], [255, 128, 0]),
    (2, [51, 102, 255], ['cell={"from":[0,9],"per_second":[1.4,0]}', "seed=16777216"], [2, 9, 1]),
    (3, [255, 0, 0], ["flags[1]=true"], [255, 255, 0]),
    (4, [51, 102, 153], ["matrix=[[1,0]]"], [255, 0, 153]),
    (5, [51, 102, 153], ['weights[2]={"per_second":0.1}'], [51, 102, 204]),
    (6, [0, 0, 0], ["lamps[1].on=true", "lamps[1].color=0.2"], [51, 51, 51]),
    (7, [51, 102, 0], ["uniforms.type=1", "uniforms.material=0", "material.color=#123456"], [255, 0, 0]),
    (8, [128, 128, 128], ["maps[1]=white", "heights=black"], [128, 255, 0])])
def test_each_kind_of_uniform_has_its_default_and_can_be_set(sonarfx, show, default, changes, changed):
    scene = card("p.glsl", show=show)
    changes = [f"objects[0].effect.{change}" for change in changes]
    assert color_of(sonarfx, scene, time=2)[:3] == default
    assert color_of(sonarfx, scene, *(f"--set={change}" for change in changes), time=2)[:3] == changed
    assert len({fingerprint(sonarfx, scene, *changes[:count]) for count in range(len(changes) + 1)}) == len(changes) + 1


def test_colours_and_textures_are_decoded_unless_they_are_data(sonarfx):
    assert color_of(sonarfx, {**card("p.glsl", show=1), "color_space": "linear"})[:3] == [51, 102, 204]
    assert color_of(sonarfx, {**card("p.glsl", show=8), "color_space": "linear"})[:3] == [128, 128, 188]


def test_a_shader_is_named_extended_and_follows_the_audio_like_any_effect(sonarfx):
    sonarfx.write("looks/dim.json", {"type": "../p.glsl", "show": 5, "weights": [1]})
    scene = {**card("unlit"), "effects": {"mine": {"extends": "looks/dim.json", "weights": [1, 0]}}}
    assert color_of(sonarfx, scene, "--set=camera.effect=mine", "--set=camera.effect.weights[0]=0.2")[:3] == [51, 0, 153]
    sonarfx("check", "looks/dim.json")
    sonarfx.write("tone.wav", tone(165))
    loud = {**card("p.glsl", amount={"audio": 2}), "audio": {"file": "tone.wav"}}
    assert color_of(sonarfx, loud, time=0.3)[0] > 240
    schema = jsonschema.Draft7Validator(json.loads(sonarfx("schema").stdout))
    for valid in scene, loud, backdrop("plain.glsl"), {"background": "a.frag", "post": {"effects": ["b.fs"]}}:
        schema.validate(valid)


def test_effects_lists_a_shaders_parameters_in_their_order(sonarfx):
    listed = json.loads(sonarfx("effects", "p.glsl", "--json").stdout)
    rows = {row["name"]: row for row in listed["parameters"]}
    assert listed["summary"] == "Shows its parameters."
    assert list(rows)[:4] == ["show", "amount", "unit", "tint"] and "uniforms.type" in rows
    assert [rows["amount"][key] for key in ["default", "min", "max", "help"]] == [0.4, 0, 1, "how much"]
    assert rows["unit"]["help"] == "[m/s] not a range" and rows["speed"]["rate"]
    assert rows["matrix"]["default"] == [[0.2, 0.4], [0.6, 0.8]]
    assert "default 0.4; a number from 0 to 1" in sonarfx("effects", "p.glsl").stdout


@pytest.mark.parametrize("parameters, cause", [
    ({"amuont": 1}, 'p.glsl has no such parameter; did you mean "amount"?'),
    ({"amount": 2}, "expected a number from 0 to 1"),
    ({"show": 0.5}, "expected a whole number"),
    ({"weights": [1, 2, 3, 4]}, "expected a list of up to 3"),
    ({"lamps": [{"colour": 1}]}, 'did you mean "color"?'),
    ({"extends": "plain.glsl"}, "cannot extend")])
def test_a_wrong_parameter_is_named(sonarfx, parameters, cause):
    assert cause in error_of(sonarfx, card("p.glsl", **parameters))


# ---- The text

def test_a_file_is_the_same_however_it_was_saved(sonarfx):
    scene = backdrop("plain.glsl")
    clean = fingerprint(sonarfx, scene)
    for ending in "\r\n", "\r":
        sonarfx.write("plain.glsl", "\ufeff// é\n#version 300 es\n".replace("\n", ending) + PLAIN.replace("\n", ending).replace(" ", "\xa0"))
        assert fingerprint(sonarfx, scene) == clean
    sonarfx.write("plain.glsl", PLAIN.encode("utf-16"))
    assert "save it again as UTF-8" in error_of(sonarfx, scene)


def test_included_files_are_inputs_and_in_the_fingerprint(sonarfx):
    scene = backdrop("plain.glsl")
    before = facts(sonarfx, scene)
    assert before["inputs"] == ["scene.json", "plain.glsl", "lib/level.glsl"]
    sonarfx.write("lib/level.glsl", '#include "Once.glsl"\n#include <once.glsl>\n#if 0\n#include "gone.glsl"\n#endif\n')
    sonarfx.write("lib/once.glsl", '#pragma once\n#include "level.glsl"\nconst float LEVEL = \\\n .4;\n')
    assert fingerprint(sonarfx, scene) != before["fingerprint"]
    assert color_of(sonarfx, scene) == [102, 102, 102, 255]


@pytest.mark.parametrize("text, message", [
    ("/* two\nlines */\n" + toy("color = shade;"), "e.glsl:5: 'shade' is not declared, in: color = shade;"),
    (toy("vec3 v = place;"), "e.glsl:3: '=': cannot convert from 'vec2' to 'vec3'"),
    (toy("color = vec4(1)"), "e.glsl:4: unexpected '}', expecting ',' or ';'"),
    (toy("color = vec4(mix(place, color));"), "e.glsl:3: 'mix': no function of this name takes these arguments"),
    (toy("gl_FragCoord.q;;iTime = 1.;"), "cannot be assigned to"),
    (toy("color.r = 2. \u2013 1.;"), "e.glsl:3: only a comment may have a character that is not ASCII"),
    (toy("{"), "e.glsl:4: at the end of the file"),
    (toy("f();", "void f();"), "e.glsl: the function 'f' is declared, but has no body"),
    (toy("f();", "void f() { f(); }"), "e.glsl: the function 'f' calls itself"),
    (toy("", '#include "bad.glsl"'), "bad.glsl:2: 'nothing' is not declared"),
    (toy("", '#include "gone.glsl"'), "e.glsl:1: cannot find gone.glsl"),
    (toy("/*"), "the file ends inside a /* comment"),
    ("void mainImage(out vec3 c) {}", "must be declared as void mainImage(out vec4 fragColor, in vec2 fragCoord)"),
    ("float f() { return 1.; }", "e.glsl: has nothing to run"),
    ("varying vec3 n; void main() { gl_FragColor = n.xyzx; }", 'reads the input "n"'),
    (toy("color = texture(v, vec3(place, 0));", "uniform sampler3D v;"), "e.glsl:1: v is a volume texture"),
    (toy("", "uniform float x = 2.; // [0, 1]"), "e.glsl:1: x: its default, 2, is outside its range"),
    (toy("", "uniform float x; // [1, 0]"), "the lower first"),
    (toy("", "uniform float x; // [color]"), '"color" is for a vec3 or a vec4'),
    (toy("", "uniform vec3 x; // [colr]"), 'did you mean "color"?')])
def test_an_error_has_the_users_file_line_and_words(sonarfx, text, message):
    sonarfx.write("e.glsl", text)
    sonarfx.write("bad.glsl", "\nfloat x = nothing;")
    actual = error_of(sonarfx, cube(effect="e.glsl"))
    assert message in actual and "sfx_" not in actual, actual


def test_too_much_text_is_refused(sonarfx):
    sonarfx.write("big.glsl", " " * (4 << 20) + PLAIN)
    assert "limit of 4 MiB" in error_of(sonarfx, backdrop("big.glsl"))
    for level in range(31):
        sonarfx.write(f"{level}.glsl", f'#include "{level + 1}.glsl"\n' * 2)
    sonarfx.write("31.glsl", "")
    assert "limit of 4 MiB" in error_of(sonarfx, backdrop("0.glsl"))
    for level in range(40):
        sonarfx.write(f"{level}.glsl", f'#include "{level + 1}.glsl"\n')
    assert "deeper than the limit of 32" in error_of(sonarfx, backdrop("0.glsl"))


def test_text_that_overwhelms_glslang_is_bad_input(sonarfx):
    sonarfx.write("long.glsl", toy("color.r = " + "iTime + " * 100000 + "1.;"))
    assert "long.glsl: " in error_of(sonarfx, backdrop("long.glsl"))


def test_only_shaders_need_the_tools_and_a_missing_one_is_named(sonarfx):
    sonarfx.picture(card("unlit"), env={"PATH": ""})
    message = sonarfx("render", "plain.glsl", env={"PATH": ""}, status=3).stderr
    assert "glslangValidator" in message and "glslang-tools" in message


# ---- Watching

def test_watch_draws_again_after_each_save_and_outlives_errors(sonarfx):
    watcher = subprocess.Popen([PROGRAM, "render", "plain.glsl", "--watch", "--size=4x4", "--frames=0", "-o", "out.png"],
                               cwd=sonarfx.folder, stderr=subprocess.PIPE, text=True)

    def next_run():
        lines = []
        while "watching" not in "".join(lines):
            lines.append(watcher.stderr.readline())
            assert lines[-1], "it ended"
        return "".join(lines), Image.open(sonarfx.folder / "out.png").getpixel((0, 0))[0]

    deadline = threading.Timer(60, watcher.kill)
    deadline.start()
    try:
        assert next_run()[1] == 51
        sonarfx.write("lib/level.glsl", '#include "new.glsl"\n')
        log, level = next_run()
        assert "cannot find new.glsl" in log and level == 51
        sonarfx.write("lib/new.glsl", "#define LEVEL .4\n")
        assert next_run()[1] == 102
        watcher.send_signal(signal.SIGINT)
        assert watcher.wait(timeout=20) == -signal.SIGINT
    finally:
        deadline.cancel()
        watcher.kill()
        watcher.communicate()
    assert "not standard input" in sonarfx("render", "-", "--watch", stdin="{}", status=2).stderr


# ---- The manual

def test_the_manuals_examples_draw_something(sonarfx):
    page = (ROOT / "man/sonarfx-shaders.7").read_text().replace("\\-", "-")
    blocks = re.findall(r"^\.Bd [^\n]*\n(.*?)^\.Ed", page, re.M | re.S)
    for block in blocks:
        if block.startswith("// "):
            sonarfx.write(block.split()[1], block)
    scenes = [json.loads(block) for block in blocks if block.startswith("{")]
    assert len(scenes) >= 3
    for scene in scenes:
        assert sonarfx.picture({**scene, "size": [64, 36]}, time=1).std(axis=(0, 1)).max() > 10
