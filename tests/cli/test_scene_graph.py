"""Clips, hidden nodes, materials, parents and groups put things where they are on paper."""

import json

import jsonschema
import numpy as np
import pytest

from puppet import BLUE, GREEN, RED, chart, extent, marker, puppet, square_at
from scene_checks import errors, facts, fingerprint


@pytest.fixture(autouse=True)
def model_file(sonarfx):
    sonarfx.write("puppet.gltf", puppet())


def doll(**keys):
    return {"name": "doll", "mesh": "puppet.gltf", **keys}


# animation, time, the middle of the body
CLIPS = [
    (None, 1, (0, 1)),
    ("Rise", 0.5, (0, 1.5)),
    ("rise", 2.5, (0, 1.5)),
    ("Rise", 2, (0, 1)),
    ("Rise", -0.5, (0, 2.5)),
    (1, 1, (2, 1)),
    ({"clip": "Rise", "speed": 3}, 0.5, (0, 2.5)),
    ({"clip": "Rise", "speed": -1, "start": 1.5}, 0.5, (0, 2)),
    ({"speed": 0, "start": 1.5}, 7, (0, 2.5)),
    ({"clip": "Slide", "repeat": False}, 9, (4, 1)),
    ({"clip": "Slide", "repeat": False, "start": -3}, 2, (0, 1)),
    ({"clip": "Slide", "speed": {"keys": [[0, 3], [1, 0]]}}, 5, (3, 1)),  # 1.5 s have been played
    (["Rise", "Slide"], 1, (1, 1.5)),
    ([{"clip": "Rise", "weight": 1}, {"clip": "Slide", "weight": 3}], 1, (1.5, 1.25)),
    ([{"clip": "Slide", "weight": 0.25}], 1, (0.5, 1)),  # the saved pose makes up the rest
    ([{"clip": "Rise", "weight": {"keys": [[0, 1], [1, 0]]}}, {"clip": "Slide", "weight": {"keys": [[0, 0], [1, 1]]}}],
     1.5, (3, 1)),
]


@pytest.mark.parametrize("animation, time, middle", CLIPS)
def test_clips_move_the_skin(sonarfx, animation, time, middle):
    found = extent(sonarfx.picture(chart(doll(animation=animation)), time=time), RED)
    assert found == pytest.approx(square_at(*middle, 2), abs=0.051)


def test_clips_move_rigid_parts_and_what_rides_on_bones(sonarfx):
    scene = chart(marker(parent={"object": "doll", "node": "hand"}, position=[0, 2, -1]),
                  doll(animation={"clip": "Turn", "repeat": False}, position=[-1, 0, 0]))
    before, after = sonarfx.picture(scene), sonarfx.picture(scene, time=1)
    assert (extent(before, GREEN), extent(before, BLUE)) == ((-3.5, 1.5, 2.5, 3.5), square_at(-1, 5, 1))
    assert (extent(after, GREEN), extent(after, BLUE)) == ((0.5, 1.5, -1.5, 3.5), square_at(3, 1, 1))


def test_a_bone_of_a_still_model_holds_its_saved_pose(sonarfx):
    rider = marker(parent={"object": "doll", "node": 1}, position={"per_second": [1, 0, 0]})
    assert extent(sonarfx.picture(chart(doll(scale=2), rider), time=1), BLUE) == square_at(2, 6, 2)


def test_a_skin_that_moves_into_view_is_not_culled(sonarfx):
    scene = chart(doll(animation="Slide", position=[-10, 0, 0]))
    assert extent(sonarfx.picture(scene), RED) is None
    assert extent(sonarfx.picture(scene, time=1.75), RED) == square_at(-6.5, 1, 2)


def test_mirrors_shores_and_motion_blur_follow_the_skin(sonarfx):
    def shown(moving, floor):
        scene = {"size": [96, 64], "camera": {"position": [2, 5, -9], "look_at": [2, 0, 0]},
                 "motion_blur": {"shutter": 360, "samples": 3}, "fps": 2,
                 "objects": [doll(hide="sword*", **moving), {"mesh": "plane", "position": [0, 0.3, 0], "effect": floor}]}
        return sonarfx.picture(scene, time=1)
    for floor in ["stage", {"type": "ocean", "depth": "auto"}]:
        by_clip = shown({"animation": "Slide"}, floor)
        assert np.abs(by_clip - shown({"position": {"per_second": [2, 0, 0]}}, floor)).max() <= 2
        assert np.abs(by_clip - shown({"position": [2, 0, 0]}, floor)).max() > 20


def test_a_frame_is_the_same_alone_and_in_a_run(sonarfx):
    dolls = [doll(animation={"clip": i % 3, "start": i / 7}, position=[i - 3, 0, i]) for i in range(6)]
    sonarfx.write("scene.json", chart(*dolls, frames=6, fps=5))
    run = sonarfx("render", "scene.json", "-o", "-", "--threads=3", text=False).stdout
    alone = sonarfx("render", "scene.json", "-o", "-", "--threads=1", "--frames=5", text=False).stdout
    assert run.endswith(alone) and not run.startswith(alone)


@pytest.mark.parametrize("hide, swords, body", [
    ("sword [L]", square_at(2, 3, 1), True), ("SWORD*", None, True), (["*[R]", "body"], square_at(-2, 3, 1), False),
    ("hand", None, True), ("*", None, False)])
def test_hide_leaves_out_nodes_and_all_below_them(sonarfx, hide, swords, body):
    picture = sonarfx.picture(chart(doll(hide=hide)))
    assert extent(picture, GREEN) == swords and (extent(picture, RED) is not None) == body


@pytest.mark.parametrize("effect", [{"type": "unlit", "color": [0, 0, 1]}, {"color": [0, 0, 1]}, "blue"])
def test_one_material_takes_another_effect(sonarfx, effect):
    scene = chart(doll(materials={"st*": effect}), effects={"blue": {"type": "unlit", "color": "#0000ff"}})
    picture = sonarfx.picture(scene)
    assert (extent(picture, RED), extent(picture, BLUE)) == (square_at(0, 1, 2), (-2.5, 2.5, 2.5, 3.5))


def test_parents_compose_through_groups_in_any_order(sonarfx):
    scene = chart(marker(parent="inner", position=[1, 0, 0]),
                  {"name": "outer", "position": [-3, 0, 0], "scale": [1, 2, 1]},
                  {"name": "inner", "parent": "outer", "position": [0, 1, 0], "rotation": {"per_second": [0, 0, 90]}})
    assert extent(sonarfx.picture(scene), BLUE) == (-2.5, -1.5, 1, 3)
    assert extent(sonarfx.picture(scene, time=1), BLUE) == (-3.5, -2.5, 3, 5)
    assert facts(sonarfx, scene)["objects"] == 1


def test_a_sheared_child_at_the_edge_is_drawn(sonarfx):
    # A square turned by 45 degrees and then stretched is a diamond whose tip reaches x = 7.
    scene = chart({"name": "wide", "position": [7 + 40 * 0.5**0.5, 0, 0], "scale": [40, 10, 1]},
                  marker(parent="wide", rotation=[0, 0, 45]))
    assert extent(sonarfx.picture(scene), BLUE)[:2] == pytest.approx((7.2, 8), abs=0.11)


def test_every_copy_of_a_parent_has_the_children(sonarfx):
    scene = chart(doll(animation="Rise", hide="*", repeat={"count": [2, 1, 1], "spacing": 10}),
                  marker(parent={"object": "doll", "node": "hand"}, repeat={"count": [1, 2, 1], "spacing": 2}))
    picture = sonarfx.picture(scene, time=1)
    assert extent(picture, BLUE) == (-5.5, 5.5, 3.5, 6.5)
    assert (picture[..., 2] == 255).sum() == 400


def test_an_exact_loop_closes_a_clip_or_says_why_not(sonarfx):
    scene = chart(doll(animation="Rise"), loop="exact", duration=5)
    assert "speed: moved from 1 to 1.2 " in facts(sonarfx, scene)["notes"][0]
    assert extent(sonarfx.picture(scene, time=2.5), RED) == square_at(0, 2, 2)
    assert (sonarfx.picture(scene, time=5) == sonarfx.picture(scene)).all()
    assert "this clip does not repeat" in errors(sonarfx, scene, "--set=objects.0.animation.repeat=false")[0]
    assert "a duration of" in errors(sonarfx, scene, "--set=duration=0.5")[0]
    gesture = {"clip": "Turn", "repeat": False, "weight": {"keys": [[1, 0], [2, 1], [3, 0]]}}
    assert not facts(sonarfx, chart(doll(animation=gesture), loop="exact")).get("notes")


def test_each_key_is_in_the_fingerprint_and_the_schema(sonarfx):
    validator = jsonschema.Draft7Validator(json.loads(sonarfx("schema").stdout))
    dolls = [doll(), doll(animation=0), doll(animation="Slide"), doll(animation={"speed": 2}),
             doll(animation={"repeat": False}), doll(animation=[0, {"clip": 1, "weight": 2}]), doll(hide="body"),
             doll(hide=["hand"]), doll(materials={"skin": "unlit"}), doll(materials={"steel": {"texture": "grid"}}),
             doll(cull="back"), doll(parent="group")]
    scenes = [chart(each, {"name": "group"}) for each in dolls]
    scenes += [chart(doll(), {"parent": parent}) for parent in ["doll", {"object": "doll", "node": "arm"}]]
    for scene in scenes:
        validator.validate(scene)
    assert len({fingerprint(sonarfx, scene) for scene in scenes}) == len(scenes)


@pytest.mark.parametrize("change, keys", [
    ("animation=Turn", {"animation": 2}), ("animation=none", {"animation": None}),
    ("animation.speed=2", {"animation": {"clip": "Slide", "speed": 2}}), ("hide=sword*", {"hide": ["sword*"]}),
    ("materials.skin.color=#0000ff", {"materials": {"skin": {"color": [0, 0, 1]}}})])
def test_setting_equals_editing(sonarfx, change, keys):
    assert fingerprint(sonarfx, chart(doll(animation="Slide")), f"objects.doll.{change}") == fingerprint(
        sonarfx, chart(doll(**{"animation": "Slide", **keys})))


def chain(length):
    return [{"name": "0"}] + [{"name": str(i + 1), "parent": str(i)} for i in range(length)]


MISTAKES = [
    ([doll(animation="Ryse")], 'objects[0].animation: puppet.gltf has no clip "Ryse"; did you mean "Rise"?'),
    ([doll(animation=[0, 3])], "animation[1]: expected a clip's name, or its index from 0 to 2"),
    ([doll(animation={"sped": 1})], 'did you mean "speed"?'),
    ([doll(animation={"weight": -1})], "from 0 up"),
    ([doll(animation=[0] * 257)], "limit of 256"),
    ([doll(hide="shield*")], 'has no node "shield*"; `sonarfx inspect`'),
    ([doll(hide=[3])], "hide[0]: expected the name of a node"),
    ([doll(materials={"skn": "unlit"})], 'materials.skn: puppet.gltf has no material "skn"; did you mean "skin"?'),
    ([marker(animation=0)], 'animation: this needs a model as the "mesh"'),
    ([{"effect": "unlit"}], 'effect: this needs a "mesh"'),
    ([doll(), marker(parent="dol")], 'parent: no object is named "dol"; did you mean "doll"?'),
    ([doll(), doll(), marker(parent="doll")], "several objects are named"),
    ([doll(), marker(parent={"object": "doll", "node": "foot"})], 'parent.node: puppet.gltf has no node "foot"'),
    ([marker(name="a"), marker(parent={"object": "a", "node": "x"})], '"a" has no model'),
    ([marker(parent={"node": "hand"})], 'needs "object"'),
    ([marker(name="a", parent="a")], "its own ancestor"),
    ([marker(name="a", parent="b"), {"name": "b", "parent": "c"}, {"name": "c", "parent": "a"}], "its own ancestor"),
    (chain(1001), "limit of 1000"),
    (chain(1001)[::-1], "limit of 1000"),
    ([{"name": "a", "repeat": {"count": [1000, 1, 1]}}, marker(parent="a", repeat={"count": [1000, 1, 1]})],
     "over the limit of 1000000"),
]


def test_each_mistake_is_named(sonarfx):
    for objects, message in MISTAKES:
        found = errors(sonarfx, chart(*objects))
        assert len(found) == 1 and message in found[0], (message, found)
    facts(sonarfx, chart(*chain(1000)[::-1]))
