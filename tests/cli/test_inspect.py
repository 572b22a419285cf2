"""`inspect`, and a model in place of a scene."""

import json

import jsonschema
import numpy as np
import pytest

from puppet import puppet
from scene_checks import TRIANGLE, facts


def test_inspect_lists_what_a_scene_needs(sonarfx):
    model = puppet()
    model["nodes"][3]["translation"] = [-3, 0, 0]
    model["nodes"][4]["name"] = "eye\x1b[2J"
    sonarfx.write("puppet.gltf", model)
    found = json.loads(sonarfx("inspect", "puppet.gltf", "--json").stdout)
    assert found["bounds"] == {"min": [-2.5, 0, 0], "max": [3.5, 3.5, 0]}
    assert found["triangles"] == 6 and found["textures"] == []
    assert [(node["name"], node["parent"], node["triangles"]) for node in found["nodes"][:3]] == [
        ("arm", None, 0), ("hand", 0, 0), ("sword [L]", 1, 2)]
    assert sorted((each["name"], each["color"]) for each in found["materials"]) == [
        ("skin", [1, 0, 0, 1]), ("steel", [0, 1, 0, 1])]
    assert found["cameras"] == [{"name": "lens", "node": "eye\x1b[2J", "fov": pytest.approx(77.3196)}]
    assert found["animations"] == [{"name": name, "duration": seconds}
                                   for name, seconds in [("Rise", 2), ("Slide", 2), ("Turn", 1)]]
    text = sonarfx("inspect", "puppet.gltf").stdout
    assert "size: 6 wide, 3.5 high, 0 deep\n" in text and "\x1b" not in text
    assert "    2      sword [L]  2 triangles\n" in text and "    1  Slide  2 s\n" in text


def test_inspect_names_a_missing_texture_and_a_missing_file(sonarfx):
    sonarfx.write("a.mtl", "newmtl wood\nmap_Kd gone.png\n")
    sonarfx.write("a.obj", "mtllib a.mtl\nusemtl wood\n" + TRIANGLE)
    [texture] = json.loads(sonarfx("inspect", "a.obj", "--json").stdout)["textures"]
    assert texture["name"] == "gone.png" and "not found" in texture["error"]
    assert "gone.glb: No such file" in sonarfx("inspect", "gone.glb", status=2).stderr
    assert "a.blend is neither a model" in sonarfx("init", "a.blend", status=2).stderr


@pytest.mark.parametrize("name", ["puppet.gltf", 'in a folder/"quoted" 100%s.GLTF'])
def test_every_command_takes_the_scene_that_init_prints(sonarfx, name):
    sonarfx.write(name, puppet())
    printed = sonarfx("init", name).stdout
    jsonschema.Draft7Validator(json.loads(sonarfx("schema").stdout)).validate(json.loads(printed))
    assert json.loads(printed)["objects"][0]["animation"] == 0
    direct = json.loads(sonarfx("check", name, "--json").stdout)[0]
    assert direct["fingerprint"] == facts(sonarfx, printed)["fingerprint"] and direct["inputs"] == [name]
    small = ["--size=32x18", "--frames=0-2"]
    sonarfx("render", name, "-o", "out/", *small)
    sonarfx("verify", name, "-o", "out/", *small)
    sonarfx("diff", "out", name, *small)
    sonarfx("sheet", name, "-o", "sheet.png", "--cell=16x16", "--frames=0-3")
    assert sonarfx("hash", name, *small).stdout.split()[-2] in sonarfx("hash", "out").stdout


def test_the_turntable_shows_a_distant_model_whole_from_its_front(sonarfx):
    sonarfx.write("far.obj", "v 900 0 700\nv 902 0 700\nv 901 2 700\nf 1 2 3\n")
    raw = sonarfx("render", "far.obj", "--size=64x36", "--frames=0", "--set=background=transparent", "-o", "-",
                  text=False).stdout
    picture = np.frombuffer(raw, "u1").reshape(36, 64, 4)
    rows, _ = np.nonzero(picture[..., 3])
    assert 0 < rows.min() < 8 and 27 < rows.max() < 35
    assert 180 < picture[20, 32, :3].min() and picture[20, 32, :3].max() < 255
