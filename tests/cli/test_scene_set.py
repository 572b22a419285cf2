"""--set gives the scene that editing the file would, as their fingerprints show."""

import copy

from scene_checks import cube, effect, errors, facts, fingerprint, png

WAVE = {"type": "ripple", "color": "#ff0000", "threshold": {"keys": [[0, 0.1], [1, 0.2]]},
        "noise": {"file": "n.png", "tiling": [4, 5]}}
SCENE = {"duration": 1, "fog": "none", "effects": {"wave": "fx/wave.json"}, "objects": [
    {"name": "a.b", "mesh": "disc", "scale": 2, "effect": "wave"},
    {"name": "second", "mesh": "disc", "effect": "wave"},
    {"name": "third", "mesh": "disc", "effect": "fx/wave.json"},
    {"mesh": "cube", "position": [1, 2, 3]}]}


def wave(**changes):
    return {**WAVE, "noise": {"file": "fx/n.png", "tiling": [4, 5]}, **changes}


def edited(*edits):
    scene = copy.deepcopy(SCENE)
    for *path, key, value in edits:
        place = scene
        for step in path:
            place = place[step]
        place[key] = value
    return scene


def first_wave(**changes):
    return edited(("objects", 0, "effect", wave(**changes)))


EQUIVALENTS = [
    (["camera.fov=40"], edited(("camera", {"fov": 40}))),
    (["camera.fov=1", "camera.fov=.5"], edited(("camera", {"fov": 0.5}))),
    (["camera.position.y=7"], edited(("camera", {"position": [0, 7, -10]}))),
    (["camera.orbit.per_second=15"], edited(("camera", {"orbit": {"from": 0, "per_second": 15}}))),
    (["camera.effect=Sonar", "camera.effect.mode=Spherical"],
     edited(("camera", {"effect": {"type": "sonar", "mode": "spherical"}}))),
    (["fog.density=0.2"], edited(("fog", {"density": 0.2}))),
    (["post.bloom.radius=0.2", "post.dither=true"],
     edited(("post", {"bloom": {"radius": 0.2}, "dither": True}))),
    (["lights[0].color=#FF0000"], edited(("lights", [{"color": [1, 0, 0]}]))),
    (["lights.1.direction=[1, 0, 0]"], edited(("lights", [{}, {"direction": [1, 0, 0]}]))),
    (["size[1]=9"], edited(("size", [1920, 9]))),
    (["fps=30000/1001"], edited(("fps", 29.97))),
    (["objects[3].position.z=9", "objects.3.position[0]=8"], edited(("objects", 3, "position", [8, 2, 9]))),
    (['objects["a.b"].scale.1=3'], edited(("objects", 0, "scale", [2, 3, 2]))),
    (["objects.second.mesh.segments=8"], edited(("objects", 1, "mesh", {"type": "disc", "segments": 8}))),
    (["objects.4.mesh=quad"], edited(("objects", SCENE["objects"] + [{"mesh": "quad"}]))),
    (["objects.3.effect.color=[0,1,0]"],
     edited(("objects", 3, "effect", {"type": "lambert", "color": [0, 1, 0]}))),
    (["objects.0.effect=none"], edited(("objects", 0, "effect", "lambert"))),
    (["objects.0.effect.speed=[1,2]"], first_wave(speed=[1, 2])),
    (["objects.0.effect.color.g=0.5"], first_wave(color=[1, 0.5, 0])),
    (["objects.0.effect.threshold.keys[1][1]=0.9", "objects.0.effect.threshold.ease=step"],
     first_wave(threshold={"keys": [[0, 0.1], [1, 0.9]], "ease": "step"})),
    (["objects.0.effect.noise.tiling.0=2"], first_wave(noise={"file": "fx/n.png", "tiling": [2, 5]})),
    (["objects.0.effect.noise=n.png"], first_wave(noise="n.png")),
    (["objects.0.effect.noise=n.png", "objects.0.effect.noise.wrap=mirror"],
     first_wave(noise={"file": "n.png", "wrap": "mirror"})),
    (["objects.0.effect.noise.pattern=grid"], first_wave(noise={"pattern": "grid", "tiling": [4, 5]})),
    (['objects.0.effect.noise={"pattern": "grid", "seed": 3}', "objects.0.effect.noise.file=n.png"],
     first_wave(noise="n.png")),
    (["objects.0.effect.gradient.tiling=[2,2]"], first_wave(gradient={"pattern": "bands", "tiling": 2})),
    (["effects.wave.edge_fade=false"],
     edited(*[("objects", i, "effect", wave(edge_fade=False)) for i in (0, 1)])),
    (["objects.0.effect.speed=[1,2]", "effects.wave.edge_fade=false"],
     edited(("objects", 0, "effect", wave(edge_fade=False, speed=[1, 2])),
            ("objects", 1, "effect", wave(edge_fade=False)))),
]

MISTAKES = [
    ("camera.fov", "--set camera.fov: expected PATH=VALUE"),
    ("camera..fov=1", "expected a path"),
    ("objects[0=1", "expected a path"),
    ("objects[0]x=1", "expected a path"),
    (".".join("a" * 33) + "=1", "limit of 32"),
    ("camera.fvo=1", '--set: camera.fvo: camera has no such key; did you mean "fov"?'),
    ("camera.fov=wide", 'found "wide"'),
    ("camera.fov=1e999", "beyond the limit"),
    ("camera.fov.x=1", "no such component"),
    ("camera.position=[1,2,", "--set camera.position:1:6: expected"),
    ("camera.position.w=1", "no such component"),
    ("camera.position.x=far", 'expected a number, found "far"'),
    ("camera.effect.speed=1", "no such effect to change"),
    ("size.x=0", "found [0, 1080]"),
    ("antialias.x=1", "found a path that goes on"),
    ("objects.9.scale=1", "there is no [9] in a list of 4"),
    ("objects.secnd.scale=1", 'did you mean "second"?'),
    ("objects.zzz.scale=1", "nothing in the list has that name"),
    ("objects.0.effect.sped=1", "--set: objects[0].effect.sped: ripple has no such parameter"),
    ("objects.0.effect.threshold.keys.7.0=1", "there is no [7]"),
    ("effects.wav.speed=1", "no such effect to change"),
]


def write_files(sonarfx):
    sonarfx.write("fx/wave.json", WAVE)
    sonarfx.write("fx/n.png", png("red"))
    sonarfx.write("n.png", png("blue"))


def test_setting_equals_editing(sonarfx):
    write_files(sonarfx)
    untouched = fingerprint(sonarfx, SCENE)
    for changes, scene in EQUIVALENTS:
        assert untouched != fingerprint(sonarfx, SCENE, *changes) == fingerprint(sonarfx, scene), changes


def test_mistakes_are_named(sonarfx):
    write_files(sonarfx)
    for change, message in MISTAKES:
        found = errors(sonarfx, SCENE, "--set", change)
        assert len(found) == 1 and message in found[0], (change, found)
    twins = ["--set=objects.third.name=second", "--set=objects.second.scale=2"]
    assert "several objects" in errors(sonarfx, SCENE, *twins)[0]


def test_frames_and_duration_replace_each_other(sonarfx):
    assert facts(sonarfx, {"duration": 9}, "--set=frames=5")["frames"] == 5
    assert facts(sonarfx, {"frames": 9}, "--set=duration=2")["frames"] == 60


def test_paths_start_from_where_they_are_written(sonarfx):
    for folder in ["", "shots/", "shots/fx/"]:
        sonarfx.write(folder + "n.png", png("red"))
    sonarfx.write("shots/fx/a.json", {"type": "ripple", "noise": "n.png"})
    scene = cube(effect={"extends": "fx\\a.json", "gradient": "n.png"})
    assert sorted(facts(sonarfx, scene, name="shots/a.json")["inputs"]) == [
        "shots/a.json", "shots/fx/a.json", "shots/fx/n.png", "shots/n.png"]
    assert "n.png" in facts(sonarfx, effect("unlit"), "--set=objects.0.effect.texture=n.png",
                            name="shots/a.json")["inputs"]


def test_a_scene_on_standard_input_is_called_scene(sonarfx):
    sonarfx.write("fx.json", {"type": "unlit"})
    sonarfx("render", "-", stdin='{"size": [2, 2], "frames": 1, "camera": {"effect": "fx.json"}}')
    assert (sonarfx.folder / "frames/scene_0000.png").exists()
    assert "standard input:1:2" in sonarfx("check", "-", stdin="{", status=2).stderr


def test_names_follow_earlier_changes(sonarfx):
    scene = {"objects": [{"name": "a", "mesh": "cube"}, {"name": "a", "mesh": "quad"}, {"mesh": "disc"}]}
    changed = fingerprint(sonarfx, scene, "objects.0.name=b", "objects.a.order=1", "objects.b.order=2",
                          'objects.a={"name": "c", "mesh": "sphere"}', "objects.c.order=3",
                          "objects.3.name=a", "objects.a.mesh=plane")
    assert changed == fingerprint(sonarfx, {"objects": [
        {"mesh": "cube", "order": 2}, {"mesh": "sphere", "order": 3}, {"mesh": "disc"}, {"mesh": "plane"}]})
