"""Cameras and lights that depend on objects give the picture of the plain ones that they stand for."""

import json

import jsonschema
import numpy as np
import pytest

from puppet import puppet
from scene_checks import errors, fingerprint


@pytest.fixture(autouse=True)
def model_file(sonarfx):
    sonarfx.write("puppet.gltf", puppet())


def set_with(camera, **keys):
    return {"size": [80, 60], "camera": camera, **keys, "objects": [
        {"mesh": "plane", "position": [0, -1, 0], "scale": 4, "effect": {"type": "lambert", "texture": "noise"}},
        {"name": "doll", "mesh": "puppet.gltf", "animation": "Slide", "position": [0, 0, 1]},
        {"name": "ball", "mesh": "sphere", "position": {"per_second": [1, 0, 2]}},
        {"name": "crane", "position": [3, 2, 0], "rotation": {"per_second": [0, -90, 0]}, "scale": 2},
        {"name": "tilted", "rotation": [90, 0, 0]},
        {"name": "many", "mesh": "cube", "repeat": {"count": [2, 1, 1]}}]}


# At t = 1. The crane's +z is then the world's -x, and its +x the world's +z.
EQUIVALENTS = [
    ({"look_at": "ball"}, {"look_at": [1, 0, 2]}),
    ({"look_at": "ball", "orbit": 40}, {"look_at": [1, 0, 2], "orbit": 40}),
    ({"look_at": {"object": "doll", "node": "hand"}}, {"look_at": [2, 3, 1]}),
    ({"rotation": [0, 0, 0]}, {"look_at": [0, 1, 0]}),
    ({"position": [-5, 5, 0], "rotation": [45, 90, 0]}, {"position": [-5, 5, 0]}),
    ({"rotation": [0, 0, 90]}, {"look_at": [0, 1, 0], "up": [-1, 0, 0]}),
    ({"rotation": [0, 0, 0], "orbit": 90}, {"position": [-10, 1, 0], "look_at": [0, 1, 0]}),
    ({"parent": "crane", "position": [1, 0, -2]}, {"position": [7, 2, 2], "look_at": [3, 2, 0]}),
    ({"parent": "crane", "position": [0, 0, -2], "look_at": "ball"}, {"position": [7, 2, 0], "look_at": [1, 0, 2]}),
    ({"parent": "crane", "position": [0, 0, -2], "rotation": [0, 0, 0]}, {"position": [7, 2, 0], "look_at": [0, 2, 0]}),
    ({"parent": "tilted", "position": [0, 0, -9]}, {"position": [0, 9, 0], "up": [0, 0, 1]}),
    ({"parent": {"object": "doll", "node": "arm"}}, {"position": [2, 2, -9], "look_at": [2, 1, 1]}),
    ({"from": "doll"}, {"position": [2, 1, 11], "look_at": [2, 1, 1], "fov": 77.3196165}),
    ({"from": {"object": "doll", "node": "eye"}, "fov": 30}, {"position": [2, 1, 11], "look_at": [2, 1, 1], "fov": 30}),
    ({"from": {"object": "doll", "node": 4}, "fov": 40}, {"position": [2, 1, 11], "look_at": [2, 1, 1], "fov": 40}),
    ({"from": {"object": "doll", "node": "lens"}, "far": 9},
     {"position": [2, 1, 11], "look_at": [2, 1, 1], "fov": 77.3196165, "far": 9}),
]


@pytest.mark.parametrize("camera, plain", EQUIVALENTS, ids=lambda camera: ",".join(camera))
def test_a_camera_equals_its_plain_form(sonarfx, camera, plain):
    expected = sonarfx.picture(set_with(plain), time=1)
    assert expected.std(axis=(0, 1)).max() > 10
    assert np.abs(sonarfx.picture(set_with(camera), time=1) - expected).mean() < 0.05


def test_a_light_turns_with_its_parent(sonarfx):
    def lit(light):
        return sonarfx.picture(set_with({}, lights=[light]), time=1)
    assert np.abs(lit({"parent": "crane", "direction": [1, -1, 0]}) - lit({"direction": [0, -1, 1]})).max() <= 1
    assert np.abs(lit({"direction": [1, -1, 0]}) - lit({"direction": [0, -1, 1]})).max() > 50


def test_each_camera_is_in_the_schema_and_has_its_own_fingerprint(sonarfx):
    validator = jsonschema.Draft7Validator(json.loads(sonarfx("schema").stdout))
    cameras = [{}, {"frame": "all"}, {"frame": "ball"}] + [camera for camera, _ in EQUIVALENTS]
    scenes = [set_with(camera) for camera in cameras] + [set_with({}, lights=[{"parent": "crane"}])]
    for scene in scenes:
        validator.validate(scene)
    assert len({fingerprint(sonarfx, scene) for scene in scenes}) == len(scenes)


def covered(sonarfx, scene, *options):
    """The fraction of the width and of the height, about the middle, that any frame draws on."""
    sonarfx.write("scene.json", {"size": [160, 100], "frames": 12, "fps": 6, "background": "transparent", **scene})
    raw = sonarfx("render", "scene.json", "-o", "-", *options, text=False).stdout
    alpha = np.frombuffer(raw, "u1").reshape(-1, 100, 160, 4)[..., 3]
    assert alpha.any(axis=(1, 2)).all()
    _, rows, columns = np.nonzero(alpha)
    return np.abs(columns - 79.5).max() / 80, np.abs(rows - 49.5).max() / 50


@pytest.mark.parametrize("camera", [{}, {"ortho_size": 1}, {"orbit": {"per_second": 90}, "fov": 100},
                                    {"rotation": [80, 30, 10], "fov": 10}])
@pytest.mark.parametrize("thing", [
    {"mesh": "sphere", "scale": 1e-4}, {"mesh": "cube", "scale": [9000, 100, 100], "position": [0, 5e4, 0]},
    {"mesh": "cube", "position": {"per_second": [3, 1, 0]}}, {"mesh": "puppet.gltf", "animation": "Slide", "rotation": [0, 20, 0]}],
    ids=["tiny", "huge", "moving", "playing"])
def test_frame_fills_the_picture_for_the_whole_scene(sonarfx, camera, thing):
    assert 0.86 < max(covered(sonarfx, {"camera": {"frame": "all", **camera}, "objects": [thing]})) < 0.92


def test_frame_puts_a_cube_at_the_distance_on_paper(sonarfx):
    # With a fov of 90, a face of side 1.8 fills nine tenths of the height from a distance of 1.
    objects = [{"name": "group", "position": [5, 0, 0]}, {"mesh": "cube", "parent": "group", "scale": 1.8},
               {"mesh": "sphere", "position": [5000, 0, 4000], "scale": 2000}]
    framed, plain = (sonarfx.picture({"size": [90, 40], "camera": {"fov": 90, **camera}, "objects": objects}) for camera in [
        {"position": [0, 0, -1], "frame": "group"}, {"position": [5, 0, -1.9], "look_at": [5, 0, 0], "far": 9000}])
    assert np.abs(framed - plain).mean() < 0.05 and plain[20, 70, :3].any()


def test_setting_a_key_removes_those_that_it_excludes(sonarfx):
    scene = set_with({"position": [1, 2, 3], "look_at": "ball"})
    assert fingerprint(sonarfx, scene, "camera.from=doll") == fingerprint(sonarfx, set_with({"from": "doll"}))
    assert fingerprint(sonarfx, scene, "camera.rotation.y=9") == fingerprint(
        sonarfx, set_with({"position": [1, 2, 3], "rotation": [0, 9, 0]}))
    assert fingerprint(sonarfx, scene, "camera.look_at=doll", "camera.look_at.node=hand") == fingerprint(
        sonarfx, set_with({"position": [1, 2, 3], "look_at": {"object": "doll", "node": "hand"}}))


def test_each_mistake_is_named(sonarfx):
    for camera, message in [
            ({"look_at": "bal"}, 'camera.look_at: no object is named "bal"; did you mean "ball"?'),
            ({"look_at": "many"}, '"many" has 2 copies'),
            ({"look_at": "ball", "position": [1, 0, 2]}, "at t = 1: its position is its look_at"),
            ({"look_at": [1, 0, 0], "rotation": [0, 0, 0]}, '"rotation" or "look_at", not both'),
            ({"from": "doll", "position": [1, 0, 0]}, '"from" or "position", not both'),
            ({"from": "ball"}, '"ball" has no model'),
            ({"from": {"object": "doll", "node": "arm"}}, 'has no camera "arm"'),
            ({"from": {"object": "doll", "node": 0}}, "a node that has a camera"),
            ({"frame": "crane"}, "camera.frame: there is nothing to frame"),
            ({"frame": 3}, "expected an object's name")]:
        found = errors(sonarfx, set_with(camera))
        assert len(found) == 1 and message in found[0], (message, found)
