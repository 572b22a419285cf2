"""Bad scenes are refused with a message that names the place and the cause."""

import json
import os
import re

import jsonschema
import pytest

from scene_checks import cube, effect, errors, facts, png, tone

BAD_TEXT = [
    ('{\n  "fps": 30,,\n}', "scene.json:2:13: expected a key in double quotes, found ','"),
    ('{"size": [/* é */ ,]}', "1:19: expected a number"),
    ('{"fps": ,}', "1:9: expected a number"),
    ('{"fps": 3 0}', "1:11: expected a comma or '}'"),
    ('{"comment": "a" "fps": 30}', "1:17: expected a comma or '}'"),
    ('{"comment": "a,\n "fps": 30}', "1:13: this string has no closing quote"),
    ('{"comment": [1, "fps": 30}', "1:22: expected a comma or ']'"),
    ('{"comment": }', "1:13: expected a number"),
    ("{“fps”: 30}", "1:2: found a curly quote"),
    ('{"output": "é”}', "1:12: this string has no closing quote"),
    ("{'fps': 30}", "1:2: found a single quote"),
    ("{fps: 30}", "expected a key in double quotes, found 'fps'"),
    ('{"fps" = 30}', "expected ':' after the key, found '='"),
    ('{"é": 1\r\n"b": 2}', "2:1: expected a comma or '}'"),
    ('{"é": 1,\r"é" 2}', "2:5: expected ':'"),
    ('{"fps":\u00a030}', "a no-break space"),
    ('{"start_time": −1}', "a typographic minus"),
    ('{"background": #ff0000}', "a colour needs quotes"),
    ('{"fps": NaN}', "found 'NaN'"),
    ('{"fps": \x01}', "found the byte 0x01"),
    ('{"fps": .5}', ".5 is not a number as JSON writes them"),
    ('{"fps": 030}', "030 is not a number"),
    ('{"fps": 1e999}', "1e999 is beyond the limit of ±1000000000"),
    ('{"fps": 0.' + "1" * 70 + "}", "limit of 63 characters"),
    ('{"output": "a\\u0000b"}', "cannot hold \\u0000"),
    ('{"output": "\\ud83d"}', "half of a surrogate pair"),
    ('{"output": "C:\\models"}', "in a path, write /"),
    ('{"fps": 30} {}', "1:13: expected nothing after the JSON"),
    ('{"fps": 30}\0x', "found the byte 0x00"),
    ('{"objects": [', "but the text ends"),
    ('{} /* a', "comment is never closed"),
    ("```json\n{}\n```", "Markdown code fence"),
    ("// nothing\n", "it is empty"),
    ("{}".encode("utf-16"), "UTF-16"),
    ("{}".encode("utf-16-be"), "UTF-16"),
    ('{"camera": {"fov": 1, "f\\u006fv": 2}}', "scene.json: camera.fov: this key is repeated"),
    ("[]", "expected a scene"),
]

# The schema refuses these too.
BAD_FORMS = [
    (effect("sonar", wave_colour=[1, 0, 0]),
     'scene.json: objects[0].effect.wave_colour: sonar has no such parameter; '
     'did you mean "wave_color"?'),
    (effect("sonar", _SonarWaveColor=[1, 0, 0]), 'did you mean "wave_color"?'),
    (effect("holdout", color=1), "holdout has no such parameter; it has none"),
    ({"Size": [2, 2]}, 'did you mean "size"?'),
    ({"fog": {"zzz": 1}}, "fog.zzz: fog has no such key; it has color, density"),
    ({"a\nb": 1}, "scene.json: a?b: "),
    ({"version": 2, "novelty": 1}, "2 is newer than this sonarfx"),
    ({"frames": 2.5}, "expected a whole number from 1 to 10000000, found 2.5"),
    ({"size": [0, 10]}, "size: expected 2 whole numbers from 1 to 16384, found [0,10]"),
    ({"size": [10.5, 10]}, "whole numbers"),
    ({"size": list(range(99))}, "found a list of 99"),
    ({"depth": 12}, "expected 8 or 16, found 12"),
    ({"fps": 0}, "fps: expected a number from 0.001"),
    ({"fps": "fast"}, "30000/1001"),
    ({"duration": {"keys": [[0, 1]]}}, "duration: cannot be animated"),
    ({"antialias": "ful"}, '"none", "edges", "full" or "best", found "ful"; did you mean "full"?'),
    ({"background": "red"}, "#rrggbb[aa]"),
    ({"background": "#ff880"}, "#rrggbb[aa]"),
    ({"ambient": [-1, 0, 0]}, "no component below 0"),
    ({"camera": None}, "camera: expected an object"),
    ({"camera": {"fov": "60"}}, 'found "60"; a number takes no quotes'),
    ({"camera": {"fov": 180}}, "to 179, found 180"),
    ({"camera": {"position": 3}}, "expected 3 numbers, found 3"),
    ({"camera": {"position": {"x": 1}}}, 'or an object with "keys", "per_second" or "audio"'),
    ({"camera": {"fov": {"per_sec": 1}}}, 'did you mean "per_second"?'),
    ({"camera": {"fov": {"from": 1}}}, 'needs "per_second"'),
    ({"camera": {"fov": {"per_second": [1, 2]}}}, "fov.per_second: expected a number"),
    ({"camera": {"fov": {"keys": []}}}, "at least one [time, value]"),
    ({"camera": {"fov": {"keys": [[0, 1, "in", 2]]}}}, "keys[0]: expected [time, value]"),
    ({"camera": {"fov": {"keys": [[0, 1, "splin"]]}}}, 'keys[0][2]: expected "linear", '),
    ({"camera": {"fov": {"keys": [["0", 1]]}}}, "expected a time"),
    ({"camera": {"fov": {"keys": [[0, 60], [1, 200]]}}}, "fov.keys[1][1]: expected a number from"),
    ({"lights": {}}, "expected a list of lights"),
    ({"lights": [{}] * 17}, "limit of 16 lights"),
    ({"lights": [{"direction": [0, 0, 0]}]}, "not all 0"),
    ({"audio": {}}, 'audio needs "file"'),
    ({"effects": []}, "expected an object of named effects"),
    ({"objects": {}}, "expected a list of objects"),
    ({"objects": [3]}, "objects[0]: expected an object"),
    ({"objects": [{"msh": "cube"}]}, 'did you mean "mesh"?'),
    (cube(mesh="shpere"), 'did you mean "sphere"?'),
    (cube(reflect="no"), "expected true or false"),
    (cube(repeat={"count": [2, 0, 2]}), "repeat.count: expected 3 whole numbers"),
    (cube(effect={"color": "#ffffff"}), 'needs a "type"'),
    (cube(effect=3), "expected an effect"),
    (effect("sonra"), 'did you mean "sonar"?'),
    (effect("sonar", interval=0), "interval: expected a number above 0, found 0"),
    (effect("sonar", direction=[0, 0, 0]), "not all 0"),
    (effect("stage", reflection_scale={"per_second": 1}), "cannot be animated"),
    (effect("ocean", shore_cells=[[1]]), "shore_cells[0]: expected [i, j]"),
    (effect("ocean", shore_cells="some"), '"all" or a list'),
    (effect("ripple", noise="cloud"), 'did you mean "clouds"?'),
    (effect("ripple", noise=3), "expected a picture file"),
]

BAD_MEANINGS = [
    ({"frames": 2, "duration": 2}, '"frames" or "duration", not both'),
    ({"fps": "30/0"}, 'found "30/0"'),
    ({"type": "sonar", "speed": "x"}, "scene.json: speed: expected a number"),
    ({"camera": {"near": 5, "far": 5}}, "camera: near (5) must be below far (5)"),
    ({"camera": {"near": 0}}, "must be above 0, unless ortho_size"),
    ({"camera": {"position": [0, 0, 0]}}, "its position is its look_at"),
    ({"camera": {"position": [0, 0, -1], "up": [0, 0, 1]}}, "looks along its own up"),
    ({"camera": {"position": {"from": [0, 0, -2], "per_second": [0, 0, 1]}}}, "at t = 2: its position"),
    ({"camera": {"fov": {"keys": [[1, 9], [1, 20]]}}}, "times must rise, but 1 follows 1"),
    ({"camera": {"fov": {"per_second": 50}}}, "camera.fov: per_second takes it to 258.333 at t = 3.9"),
    ({"camera": {"fov": {"audio": 1, "range": [40, 50]}}}, 'the scene has no "audio"'),
    ({"camera": {"fov": {"audio": 1}}}, 'needs a "range"'),
    (effect("sonar", direction={"keys": [[0, [1, 1, 0]], [1, [-2, -2, 0]]]}), "passes through zero"),
    (effect("sonar", direction={"per_second": [0, 0, -1]}), "through zero"),
    (effect("ocean", pure_distance=[5, 5]), "the first below the second"),
    (effect("ocean", depth={"tiling": 2}), 'needs "file" or "pattern"'),
    (effect("unlit", texture={"file": "a.png", "pattern": "grid"}), "not both"),
    (effect("unlit", texture={"file": "a.png", "seed": 2}), 'only a pattern has a "seed"'),
    (effect("unlit", texture="textures\noise.png"), "with / between its folders"),
    (effect("unlit", texture="gone.png"), "objects[0].effect.texture: gone.png: No such file"),
    ({"effects": {"spare": {"type": "unlit", "texture": "gone.png"}}}, "gone.png: No such file"),
    (effect("unlit", texture="scene.json"), "objects[0].effect.texture: scene.json: "),
    (cube(mesh="gone.obj"), "objects[0].mesh: gone.obj: No such file"),
    (cube(mesh={"type": "sphere", "segments": 2}), "segments must be at least 3"),
    (cube(effect="gone.json"), "objects[0].effect: gone.json: No such file"),
    ({"audio": {"file": "gone.wav"}}, "audio: gone.wav"),
    ({"effects": {"water": {"type": "ocean"}}, **cube(effect="watr")}, 'did you mean "water"?'),
    ({"effects": {"a": {"extends": "b"}, "b": {"extends": "a"}}}, "in a circle"),
    (effect("unlit", extends="sonar"), "unlit cannot extend an effect whose type is sonar"),
]

NO_LOOP = [
    (effect("stage"), "stage's rings"),
    (effect("ripple", noise={"wrap": "clamp"}), "clamped texture"),
    (effect("ripple", gradient={"offset": {"per_second": [0, 1]}}), "gradient.offset"),
    (effect("sonar", speed={"per_second": 1}), "per_second never brings"),
    (cube(position={"per_second": [1, 0, 0]}), "objects[0].position"),
    (cube(scale={"keys": [[0, 1], [4, 2]]}), "have not returned"),
    ({"audio": {"file": "a.wav"}, **cube(scale={"audio": 1})}, "follows the audio"),
]


@pytest.mark.parametrize("cases", [BAD_TEXT, BAD_FORMS, BAD_MEANINGS], ids=["text", "form", "meaning"])
def test_each_fault_gives_one_message_that_names_it(sonarfx, cases):
    for scene, message in cases:
        found = errors(sonarfx, scene)
        assert len(found) == 1 and message in found[0], (scene, found)


def test_the_schema_refuses_bad_forms(sonarfx):
    validator = jsonschema.Draft7Validator(json.loads(sonarfx("schema").stdout))
    assert [scene for scene, _ in BAD_FORMS if validator.is_valid(scene)] == []


def test_check_reports_every_error_and_render_the_first(sonarfx):
    sonarfx.write("shared.json", {"type": "sonar", "sped": 1})
    scene = {"size": 3, "camera": {"near": -1}, "lights": [{"colour": 1}], "objects": [
        {"mesh": "cub", "effect": "shared.json"}, {"mesh": "cube", "effect": "shared.json"},
        {"mesh": "a.obj", "scale": "big", "effect": {"type": "unlit", "texture": "a.png", "x": 1}},
        {"mesh": "cube", "effect": {"type": "ocean", "alpha": {"per_second": 1}}}]}
    places = sorted(": ".join(message.split(": ")[:2]) for message in errors(sonarfx, scene))
    assert places == [f"scene.json: {path}" for path in [
        "camera", "lights[0].colour", "objects[0].mesh", "objects[2].effect.texture", "objects[2].effect.x",
        "objects[2].mesh", "objects[2].scale", "objects[3].effect.alpha", "size"]] + ["shared.json: sped"]
    assert sonarfx("render", "scene.json", status=2).stderr.count("\n") == 1


def test_check_goes_on_to_the_next_file(sonarfx):
    sonarfx.write("good.json", cube())
    sonarfx.write("red.json", {"type": "sonar"})
    result = sonarfx("check", "gone.json", "good.json", "red.json", status=2)
    assert "gone.json: No such file" in result.stderr
    assert result.stdout == "good.json: ok, 1920x1080, 120 frames at 30 fps, 1 object\nred.json: ok\n"
    assert "is an effect parameter file" in sonarfx("render", "red.json", status=2).stderr
    sonarfx("check", "good.json", "--frames", "500", status=2)


def test_files_that_extend_each_other_in_a_circle(sonarfx):
    sonarfx.write("fx/a.json", {"extends": "../fx/./b.json"})
    sonarfx.write("fx/b.json", {"extends": "../fx/a.json"})
    assert "in a circle" in errors(sonarfx, cube(effect="fx/a.json"))[0]


def test_an_effect_file_does_not_see_the_scenes_names(sonarfx):
    sonarfx.write("a.json", {"extends": "mine"})
    assert errors(sonarfx, {"effects": {"mine": {"type": "sonar"}}, **cube(effect="a.json")})[0].startswith(
        "a.json: extends: expected an effect's file")


@pytest.mark.parametrize("make", [os.mkdir, os.mkfifo])
def test_a_folder_or_a_pipe_in_place_of_a_file(sonarfx, make):
    for name in ["x.json", "x.obj", "x.png", "x.wav"]:
        make(sonarfx.folder / name)
    assert "not a file" in sonarfx("check", "x.json", status=2).stderr
    for scene in [cube(effect="x.json"), cube(mesh="x.obj"), effect("unlit", texture="x.png"),
                  {"audio": {"file": "x.wav"}}]:
        assert "not a file" in errors(sonarfx, scene)[0]


def test_what_cannot_loop_exactly_is_named_and_crossfades(sonarfx):
    sonarfx.write("a.wav", tone(40))
    for scene, cause in NO_LOOP:
        message = errors(sonarfx, {"loop": "exact", **scene})[0]
        assert cause in message and "crossfade" in message
        facts(sonarfx, {"loop": "crossfade", **scene})


@pytest.mark.parametrize("scene", [effect("ocean"), {"fps": 29.97, **effect("sonar", speed=0.3)}])
def test_a_loop_that_is_too_short_names_a_duration_that_works(sonarfx, scene):
    [message] = errors(sonarfx, {"loop": "exact", **scene})
    duration = re.search(r"a duration of (\S+) s", message)[1]
    assert facts(sonarfx, {"loop": "exact", **scene}, "--set", f"duration={duration}")["notes"]


def test_a_scene_that_starts_after_its_audio_needs_a_length(sonarfx):
    sonarfx.write("a.wav", tone(40))
    assert "are over before" in errors(sonarfx, {"audio": {"file": "a.wav", "offset": 3}})[0]


def test_a_missing_texture_that_is_replaced_does_not_matter(sonarfx):
    sonarfx.write("fx.json", {"type": "unlit", "texture": "gone.png"})
    sonarfx.write("here.png", png("red"))
    facts(sonarfx, cube(effect="fx.json"), "--set", "objects.0.effect.texture=here.png")
