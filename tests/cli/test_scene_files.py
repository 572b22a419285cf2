"""Scenes with the files that they name, and the fingerprint of all that decides their pixels."""

import json

import pytest

from scene_checks import TRIANGLE, cube, effect, errors, facts, fingerprint, png, tone

SCENE = {
    "size": [8, 8], "audio": {"file": "a.wav"}, "post": {"bloom": {}},
    "objects": [
        {"mesh": "m.obj", "position": {"keys": [[0, [0, 0, 0]], [1, [1, 0, 0]]]},
         "effect": {"type": "lambert", "color": "#ff0000", "texture": "t.png"}},
        {"mesh": "disc", "effect": "fx.json", "repeat": {"count": [2, 1, 1]}},
        {"mesh": "quad", "effect": {"type": "ocean", "depth": "white", "shore_cells": [[0, 1]]}}]}
FILES = {"m.obj": TRIANGLE, "t.png": png("red"), "a.wav": tone(40), "fx.json": {"type": "stage"}}


def write_files(sonarfx, folder=""):
    for name, content in FILES.items():
        sonarfx.write(folder + name, content)


def test_the_fingerprint_ignores_what_decides_no_pixel(sonarfx):
    write_files(sonarfx)
    original = fingerprint(sonarfx, SCENE)
    for text in [json.dumps(SCENE, indent=3, sort_keys=True).replace("\n", "\r\n"),
                 "\ufeff// a\n/* b */" + json.dumps(SCENE).replace("[8, 8]", "[8.0, 0.8e1]") + "// c"]:
        assert fingerprint(sonarfx, text) == original
    write_files(sonarfx, "else where é/")
    assert fingerprint(sonarfx, SCENE, name="else where é/other.JSON") == original
    sonarfx.write("Renamed.OBJ", TRIANGLE)
    sonarfx.write("Renamed.PNG", FILES["t.png"])
    for change in [
            "output=x/", "frames=7", "duration=9", "comment=\"\\ud83d\\ude00\"", "$schema=s.json",
            "version=1", "fps=60/2", "antialias=FULL", "lights=[{}]", "fog=null", "start_time=-0.0",
            "motion_blur.samples=1", "camera.up=[0,1,0]", "post.exposure=0", "effects.spare=sonar",
            "objects.0.name=x", "objects.0.mesh=Renamed.OBJ", "objects.0.effect.texture=Renamed.PNG",
            "objects.0.effect.color=[1,0,0,1]", "objects.0.scale=[1,1,1]", "objects.0.reflect=true",
            "objects.0.position.ease=linear", "objects.2.blend=alpha", "objects.2.blend=null",
            'objects.1.effect={"type": "stage", "ring_drift": 0.1}']:
        assert fingerprint(sonarfx, SCENE, change) == original, change


def test_the_fingerprint_changes_with_all_that_decides_a_pixel(sonarfx):
    write_files(sonarfx)
    changes = [
        "comment=none", "size.x=9", "fps=24", "first_frame=1", "start_time=0.1", "antialias=best",
        "background=transparent", "color_space=linear", "depth=16", "alpha=premultiplied",
        "loop=crossfade", "loop=crossfade frames=7", "motion_blur={}", "fog={}", "ambient.r=1",
        "lights=[]", "lights.0.color.b=0", "post.bloom=none", "post.bloom.radius=0.1",
        "camera.fov=50", "camera.ortho_size=2", "camera.effect=sonar", "audio.offset=0.1",
        "audio.fall=1", "audio.range=20", "objects.0.position.keys.1.0=2",
        "objects.0.position.keys.1.1.y=2", "objects.0.position.ease=step",
        "objects.0.position.repeat=true", "objects.0.cull=none", "objects.0.blend=alpha",
        "objects.0.order=1", "objects.0.reflect=false", "objects.0.effect.color.g=0.001",
        "objects.0.effect.type=unlit", "objects.0.effect.texture.wrap=clamp",
        "objects.0.effect.texture.filter=nearest", "objects.0.effect.texture.offset.x=0.5",
        "objects.0.effect.texture=gray", "objects.0.effect.texture=black", "objects.1.mesh.rings=2",
        "objects.1.repeat.seed=1", "objects.1.effect.ring_drift=0.2",
        "objects.1.effect.spectra=[0.3,0.15,0.5,0.3]", "objects.2.effect.shore_cells=all",
        "objects.2.effect.shore_cells.0.0=1", "objects.2.effect.depth=none",
        "objects.2.effect.depth=auto", "objects.2.effect.map.seed=1"]
    seen = [fingerprint(sonarfx, SCENE, *change.split()) for change in changes]
    for name, content in [("m.obj", TRIANGLE.replace("1 0 0", "2 0 0")), ("t.png", png("blue")),
                          ("a.wav", tone(50)), ("fx.json", {"type": "stage", "bevel": 0})]:
        sonarfx.write(name, content)
        changes.append(name)
        seen.append(fingerprint(sonarfx, SCENE))
    assert [change for change, each in zip(changes, seen) if seen.count(each) > 1] == []


def test_a_file_that_is_named_twice_is_read_once(sonarfx):
    write_files(sonarfx, "in/")
    scene = {"objects": [
        {"mesh": folder + "m.obj", "effect": {"type": "unlit", "texture": {"file": folder + "t.png", "wrap": wrap}}}
        for folder, wrap in [("in/", "clamp"), ("./in/../in/", "repeat")]]}
    assert facts(sonarfx, scene)["inputs"] == ["scene.json", "in/m.obj", "in/t.png"]


def test_a_scene_lasts_until_its_audio_ends(sonarfx):
    sonarfx.write("a.wav", tone(40, seconds=2))
    assert facts(sonarfx, {"audio": {"file": "a.wav"}})["frames"] == 60
    assert facts(sonarfx, {"audio": {"file": "a.wav", "offset": 0.5}, "start_time": 1})["frames"] == 15


def test_any_value_can_follow_a_band(sonarfx):
    sonarfx.write("a.wav", tone(38.7, seconds=1))
    scene = {"size": [1, 1], "audio": {"file": "a.wav"}}
    ends = ["#000040", "#ff0040"]
    low, high = (sonarfx.picture({**scene, "background": {"audio": band, "range": ends}}, time=0.8)[0, 0]
                 for band in (1, 4))
    assert low[0] > 200 and list(high) == [0, 0, 64, 255]


@pytest.mark.parametrize("fps, count", [(30, 60), (24, 48)])
def test_two_seconds_are_a_whole_number_of_files(sonarfx, fps, count):
    sonarfx.write("a.json", {"size": [2, 2], "duration": 2, "fps": fps})
    sonarfx("render", "a.json")
    assert sorted(path.name for path in (sonarfx.folder / "frames").iterdir()) == [
        f"a_{frame:04}.png" for frame in range(count)]


def centre(sonarfx, scene):
    view = {"size": [1, 1], "ambient": [1, 1, 1], "lights": [],
            "camera": {"position": [-0.25, 0.25, 1], "look_at": [-0.25, 0.25, 0], "ortho_size": 0.01}}
    return list(sonarfx.picture({**view, **scene})[0, 0, :3])


def test_a_model_keeps_its_own_colours_unless_they_are_given(sonarfx):
    sonarfx.write("m.mtl", "newmtl paint\nKd 1 1 0\nmap_Kd t.png\n")
    sonarfx.write("t.png", png((0, 200, 200)))
    sonarfx.write("m.obj", "mtllib m.mtl\nusemtl paint\nvt 0 0\n" + TRIANGLE.replace("1 2 3", "1/1 2/1 3/1"))
    sonarfx.write("tinted.obj", "v 0 0 0 1 0 1\nv 1 0 0 1 0 1\nv 0 1 0 1 0 1\nf 1 2 3\n")

    def drawn(mesh, **parameters):
        return centre(sonarfx, cube(mesh=mesh, effect={"type": "unlit", **parameters}))

    assert centre(sonarfx, cube(mesh="m.obj")) == [0, 200, 0]
    assert drawn("m.obj", texture={"tiling": 2}) == [0, 200, 0]
    assert drawn("m.obj", color="#ffffff") == [0, 200, 200]
    assert drawn("m.obj", texture="white") == [255, 255, 0]
    assert drawn("tinted.obj") == [255, 0, 255]
    assert drawn("tinted.obj", color="#ffffff") == [255, 255, 255]


@pytest.mark.parametrize("space", ["gamma", "linear"])
def test_plain_textures_have_their_colours(sonarfx, space):
    for name, level in [("Black", 0), ("gray", 128), ("white", 255)]:
        assert centre(sonarfx, {"color_space": space, **effect("unlit", texture=name)}) == [level] * 3


def test_an_exact_loop_tells_only_of_changes_that_show(sonarfx):
    def notes(speed):
        return facts(sonarfx, {"loop": "exact", "duration": 3, **effect("sonar", speed=speed)}).get("notes")
    assert not notes(6.6666667)
    assert "moved from 6.666 to 6.66667" in notes(6.666)[0]


@pytest.mark.parametrize("space", ["gamma", "linear"])
def test_a_texture_may_be_a_plain_colour(sonarfx, space):
    def shown(texture):
        quad = {"mesh": "quad", "scale": 50, "blend": "alpha", "effect": {"type": "unlit", "texture": texture}}
        scene = {"size": [1, 1], "background": "transparent", "color_space": space, "objects": [quad]}
        return sonarfx.picture(scene)[0, 0].tolist()
    assert shown("#FF8800") == [255, 136, 0, 255]
    assert shown([0.2, 0.4, 1, 0.6]) == shown("#3366ff99") == [51, 102, 255, 153]
    assert "no component above 1" in errors(sonarfx, effect("unlit", texture=[255, 136, 0]))[0]
    assert "#rrggbb" in errors(sonarfx, effect("unlit", texture="#f80"))[0]


def test_trailing_commas_change_nothing(sonarfx):
    loose = '{"size": [4, 2,], "output": ",]", "objects": [{"mesh": "cube", }, // last\n], /* end */ }'
    assert facts(sonarfx, loose) == facts(sonarfx, {"size": [4, 2], "output": ",]", **cube()})


@pytest.mark.parametrize("comment", [
    "1e999", "12345678901234567890", "NaN", "0." + "1" * 70, r'"C:\models\u0000 \ud83d \""', '"two\nlines"',
    '{"a": 1, "a": 2, "objects": ["]}", 007]}', "[" * 2000 + "]" * 2000, '"one", "comment": "two"',
    "[/* ] */ “curly”]"])
def test_a_comment_may_hold_anything(sonarfx, comment):
    scene = '{"comment": %s, "fps": 12, "objects": [{"mesh": "cube", "comment": %s}]}' % (comment, comment)
    assert facts(sonarfx, scene) == facts(sonarfx, {"fps": 12, **cube()})


@pytest.mark.parametrize("space", ["gamma", "linear"])
def test_a_plain_texture_can_be_animated(sonarfx, space):
    def scene(texture):
        quad = {"mesh": "quad", "scale": 50, "blend": "alpha", "effect": {"type": "unlit", "texture": texture}}
        return {"size": [1, 1], "background": "transparent", "color_space": space, "frames": 3, "fps": 1,
                "objects": [quad]}
    fading = scene({"keys": [[0, [0, 0.8, 1]], [2, [0.4, 0, 1, 0.2]]]})
    sonarfx.write("fading.json", fading)
    raw = sonarfx("render", "fading.json", "-o", "-", "--threads=1", text=False).stdout
    assert list(raw[:8]) == [0, 204, 255, 255, 51, 102, 255, 153]
    assert fingerprint(sonarfx, fading) != fingerprint(sonarfx, scene({"keys": [[0, [0, 0.8, 1]]]}))
    assert "no component above 1" in errors(sonarfx, scene({"keys": [[0, [0, 2, 1]]]}))[0]
    assert "per_second takes it to" in errors(sonarfx, scene({"per_second": [1, 0, 0]}))[0]
