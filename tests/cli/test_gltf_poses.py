"""Poses that are known on paper: keys, blends, morph targets and skins."""

import numpy as np
import pytest

from gltf_files import SQUARE, Gltf, turn
from model_views import colour, front_view, outline, refusal, saved

ONCE = {"clip": 0, "repeat": False}
HEAD_LIGHT = {"ambient": [0, 0, 0], "lights": [{"direction": [0, 0, -1]}]}


def near(expected):
    return pytest.approx(expected, abs=0.04)


def along_x(*values):
    return [[value, 0, 0] for value in values]


def shift(x=0, y=0, scale=1):
    """A matrix, by columns."""
    return [scale, 0, 0, 0, 0, scale, 0, 0, 0, 0, scale, 0, x, y, 0, 1]


@pytest.mark.parametrize("kind, values, places", [
    ("STEP", along_x(-2, 2), {0: -2, 2.9: -2, 3: 2, 9: 2}),
    ("LINEAR", along_x(-2, 2), {0: -2, 1.5: -1, 2.5: 1, 9: 2}),
    # Hermite's curve over 2 seconds, leaving -2 at a slope of 4 and reaching 2 at one of -2.
    ("CUBICSPLINE", along_x(99, -2, 4, -2, 2, 99), {0: -2, 1.5: -0.0625, 2: 1.5, 2.5: 2.3125, 9: 2}),
])
def test_each_interpolation(sonarfx, kind, values, places):
    gltf = Gltf()
    gltf.clip((gltf.node(mesh=gltf.mesh()), "translation", kind, [1, 3], values))
    assert outline(sonarfx, gltf) == [-1, -1, 1, 1]
    for time, x in places.items():
        assert outline(sonarfx, gltf, time, animation=ONCE) == near([x - 1, -1, x + 1, 1])


def arm(gltf, **node):
    """A node that holds a small square 3 units along its x."""
    return gltf.node(children=[gltf.node(mesh=gltf.mesh(), translation=[3, 0, 0], scale=[0.25] * 3)], **node)


def angle_of_arm(sonarfx, gltf, time, **keys):
    left, bottom, right, top = outline(sonarfx, gltf, time, **keys)
    return np.degrees(np.arctan2(bottom + top, left + right))


@pytest.mark.parametrize("end", [turn([0, 0, 1], 160), np.negative(turn([0, 0, 1], 160))])
def test_a_rotation_takes_the_short_way_at_a_steady_speed(sonarfx, end):
    gltf = Gltf()
    gltf.clip((arm(gltf), "rotation", "LINEAR", [0, 1], [[0, 0, 0, 1], end]))
    # A straight line between the quaternions would give 34.5 degrees.
    assert angle_of_arm(sonarfx, gltf, 0.25, animation=0) == pytest.approx(40, abs=0.7)


def test_a_cubic_rotation_is_normalised(sonarfx):
    gltf, zero = Gltf(), [0] * 4
    gltf.clip((arm(gltf), "rotation", "CUBICSPLINE", [0, 1], [zero, [0, 0, 0, 1], zero, zero, [0, 0, 1, 0], zero]))
    assert outline(sonarfx, gltf, 0.5, animation=0) == near([-0.25, 2.75, 0.25, 3.25])


def test_clips_blend_by_weight_and_the_saved_pose_makes_up_the_rest(sonarfx):
    gltf = Gltf()
    node = arm(gltf, rotation=turn([0, 0, 1], 20))
    gltf.clip((node, "rotation", "STEP", [0], [turn([0, 0, 1], 100)]))
    gltf.clip((node, "rotation", "STEP", [0], [turn([0, 0, 1], -20)]))
    gltf.clip((node, "scale", "STEP", [0], [[0.5] * 3]))
    for weights, angle in [([3, 1, 0], 70), ([0.25, 0, 0], 40), ([1, 0, 1], 100)]:
        blend = [{"clip": clip, "weight": weight} for clip, weight in enumerate(weights)]
        assert angle_of_arm(sonarfx, gltf, 0, animation=blend) == pytest.approx(angle, abs=1)


def morphing(gltf, **mesh):
    wider, taller = along_x(0, 2, 2, 0), [[0, 0, 0], [0, 0, 0], [0, 4, 0], [0, 4, 0]]
    return gltf.mesh(targets=[{"POSITION": wider}, {"POSITION": taller}], **mesh)


def test_morph_weights_come_from_the_mesh_the_node_or_a_clip(sonarfx):
    gltf = Gltf()
    node = gltf.node(mesh=morphing(gltf, weights=[0.5, 0.25]))
    gltf.clip((node, "weights", "LINEAR", [0, 2], [0, 0, 2, -0.5]))
    assert outline(sonarfx, gltf) == [-1, -1, 2, 2]
    assert outline(sonarfx, gltf, 1, animation=0) == [-1, -1, 3, 0]
    gltf.json["nodes"][node]["weights"] = [0, 0.5]
    assert outline(sonarfx, gltf) == [-1, -1, 1, 3]


@pytest.mark.parametrize("scale", [1, -1])
@pytest.mark.parametrize("mesh", [
    {"NORMAL": [[0, 0, 1]] * 4, "targets": [{"NORMAL": [[0.75, 0, 0]] * 4}]},
    {"targets": [{"POSITION": [[0, 0, 0.75 * x] for x, _, _ in SQUARE]}]},  # without normals: flat
])
def test_a_morph_turns_the_normals_also_in_a_mirror(sonarfx, mesh, scale):
    gltf = Gltf()
    gltf.node(mesh=gltf.mesh(weights=[1], **mesh), scale=[scale, 1, 1])
    assert colour(sonarfx, gltf, scene=HEAD_LIGHT) == [204] * 3  # the cosine is 0.8


def skinned(gltf, joints, inverse_binds=None, node=None, **mesh):
    """The square's left edge follows the first joint, and its right edge both equally."""
    skin = gltf.add("skins", joints=joints, **({"inverseBindMatrices": gltf.accessor(inverse_binds)} if inverse_binds else {}))
    weights = [[1, 0, 0, 0], [0.5, 0.5, 0, 0], [0.5, 0.5, 0, 0], [1, 0, 0, 0]]
    mesh = {"JOINTS_0": [[0, 1, 0, 0]] * 4, "WEIGHTS_0": weights, **mesh}
    return gltf.node(mesh=morphing(gltf, **mesh), skin=skin, **(node or {}))


def test_a_skin_stands_in_its_saved_pose_and_ignores_its_own_node(sonarfx):
    gltf = Gltf()
    skinned(gltf, [gltf.node(), gltf.node(translation=[2, 0, 0])], node={"translation": [0, 2, 0]})
    assert outline(sonarfx, gltf) == [-1, -1, 2, 1]


def test_a_skin_follows_its_joints_after_its_morphs(sonarfx):
    gltf = Gltf()
    tip = gltf.node(translation=[1, 0, 0])
    root = gltf.node(children=[tip])
    skinned(gltf, [root, tip], [shift(), shift(-1)], weights=[0.5, 0])
    gltf.clip((tip, "scale", "LINEAR", [0, 2], [[1, 1, 1], [5, 5, 5]]),
              (root, "translation", "LINEAR", [0, 2], along_x(0, -2)))
    assert outline(sonarfx, gltf, 0, animation=0) == [-1, -1, 2, 1]
    # The corner (2, 1) goes halfway to (1, 0) + 3 * (1, 1), and all moves 1 to the left.
    assert outline(sonarfx, gltf, 1, animation=0) == near([-2, -2, 2, 2])


def test_a_rig_in_centimetres_keeps_its_size(sonarfx):
    gltf = Gltf()
    joints = [gltf.node(), gltf.node()]
    card = skinned(gltf, joints, [shift(scale=100)] * 2)
    gltf.node(children=[*joints, card], scale=[0.01] * 3)
    assert outline(sonarfx, gltf) == [-1, -1, 1, 1]


def test_eight_joints_with_weights_that_do_not_add_up_to_1(sonarfx):
    gltf = Gltf()
    skinned(gltf, [gltf.node(translation=[i / 2, 0, 0]) for i in range(8)], JOINTS_0=[[0, 1, 2, 3]] * 4,
            JOINTS_1=[[4, 5, 6, 7]] * 4, WEIGHTS_0=[[1] * 4] * 4, WEIGHTS_1=[[1] * 4] * 4)
    assert outline(sonarfx, gltf) == [0.75, -1, 2.75, 1]


def test_a_stretched_joint_keeps_the_normals_at_right_angles(sonarfx):
    gltf = Gltf()
    stretch = {"scale": [4, 1, 3]}  # takes a slope of 1 to one of 3/4
    skinned(gltf, [gltf.node(**stretch), gltf.node(**stretch)], NORMAL=[[0.5 ** 0.5, 0, 0.5 ** 0.5]] * 4)
    assert colour(sonarfx, gltf, scene=HEAD_LIGHT) == [204] * 3


def test_a_large_skin_matches_the_formula_in_double_precision(sonarfx):
    """Many blocks and ranges of vertices, against the same mesh posed here."""
    random, side, joint_count = np.random.default_rng(1), 70, 9
    x, y = np.meshgrid(*[np.linspace(-1, 1, side)] * 2)
    points = np.stack([x.ravel(), y.ravel(), 0 * x.ravel()], axis=1)
    cells = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    shared = {"indices": (cells + [0, 1, side + 1, 0, side + 1, side]).ravel(),
              "COLOR_0": random.random((len(points), 3))}
    joints, weights = random.integers(0, joint_count, (len(points), 4)), random.dirichlet([1] * 4, len(points))
    offsets = random.normal(0, 0.004, points.shape) * (points[:, :1] > 0)
    angles, shifts = random.normal(0, 0.01, joint_count) + 0.5, random.normal(0, 0.004, (joint_count, 3)) + 0.3

    rigged, plain = Gltf(), Gltf()
    nodes = [rigged.node(rotation=turn([0, 0, 1], np.degrees(angle)), translation=list(place))
             for angle, place in zip(angles, shifts)]
    rigged.node(skin=rigged.add("skins", joints=nodes), mesh=rigged.mesh(
        POSITION=points, JOINTS_0=joints, WEIGHTS_0=weights, targets=[{"POSITION": offsets}], weights=[0.5], **shared))
    flat = (points + 0.5 * offsets) @ [1, 1j, 0]
    posed = (weights * (np.exp(1j * angles[joints]) * flat[:, None] + shifts[joints] @ [1, 1j, 0])).sum(axis=1)
    depth = 0.5 * offsets[:, 2] + (weights * shifts[joints, 2]).sum(axis=1)
    plain.node(mesh=plain.mesh(POSITION=np.stack([posed.real, posed.imag, depth], axis=1), **shared))
    ours, expected = (sonarfx.picture(front_view(saved(sonarfx, gltf), 2, 256)) for gltf in (rigged, plain))
    assert (np.abs(ours - expected).max(axis=2) > 2).mean() < 0.0005


def test_a_rig_or_a_clip_that_does_not_fit_is_refused(sonarfx):
    gltf = Gltf()
    skinned(gltf, [gltf.node()])
    assert "more joints than its skin has" in refusal(sonarfx, gltf)
    for times, values, cause in [([1, 0], along_x(0, 1), "run backwards"), ([0, 1], along_x(0), "do not match")]:
        gltf = Gltf()
        gltf.clip((gltf.node(mesh=gltf.mesh()), "translation", "LINEAR", times, values))
        assert cause in refusal(sonarfx, gltf)
