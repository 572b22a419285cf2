"""Coverage, clipping, culling and depth, on scenes whose answers are known on paper."""

import numpy as np
import pytest

from reference import floor, floor_points

MODES = ["none", "edges", "full", "best"]
FRONT = {"position": [0, 0, -5], "ortho_size": 4}  # at a size of 8, a unit is a pixel


def unlit(*color):
    return {"type": "unlit", "color": list(color)}


def counted(mesh, **rest):
    """Adds 51 levels for each time that a sample is covered."""
    return {"mesh": mesh, "effect": unlit(0.2, 0.2, 0.2), "blend": "additive", **rest}


def obj_text(vertices, faces):
    lines = [f"v {x!r} {y!r} {z!r}" for x, y, z in np.asarray(vertices, float).tolist()]
    return "\n".join(lines + [f"f {a + 1} {b + 1} {c + 1}" for a, b, c in faces]) + "\n"


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("mesh", ["cube", "sphere", "cylinder", "capsule"])
def test_from_inside_a_closed_mesh_covers_each_sample_exactly_once(sonarfx, mode, mesh):
    camera = {"position": [0.3, -0.2, 0.1], "look_at": [1, 0.7, 0.4], "fov": 140, "near": 0.01}
    scene = {"size": [97, 75], "antialias": mode, "camera": camera,
             "objects": [counted(mesh, cull="none", scale=[3, 2, 4], rotation=[17, 29, 5])]}
    assert (sonarfx.picture(scene)[..., :3] == 51).all()
    scene["objects"][0]["cull"] = "back"
    assert (sonarfx.picture(scene)[..., :3] == 0).all()


@pytest.mark.parametrize("mode", MODES)
def test_from_outside_it_covers_each_once_with_its_front_and_once_with_its_back(sonarfx, mode):
    ball = {"type": "sphere", "segments": 200, "rings": 90}
    scene = {"size": [70, 70], "antialias": mode, "depth": 16, "camera": {"position": [0, 0.3, -1.2]},
             "objects": [{"mesh": ball, "effect": unlit(0.2, 0.2, 0.2)}]}
    opaque = sonarfx.picture(scene)[..., 0]
    front = sonarfx.picture({**scene, "objects": [counted(ball)]})[..., 0]
    both = sonarfx.picture({**scene, "objects": [counted(ball, cull="none")]})[..., 0]
    assert (opaque == 13107).mean() > 0.4
    assert (front == opaque).all() and abs(both - 2 * opaque).max() <= 1


@pytest.mark.parametrize("mode", MODES)
def test_edges_through_samples_belong_to_one_triangle(sonarfx, mode):
    rng = np.random.default_rng(3)
    x, y = np.meshgrid(np.arange(-6.0, 7), np.arange(-6.0, 7))
    jitter = rng.integers(-3, 4, (2, 13, 13)) / 16
    corner = [13 * row + column for row in range(12) for column in range(12)]
    faces = [face for a in corner for face in ([a, a + 1, a + 14], [a, a + 14, a + 13])]
    for shift in (0.5, 0.5 + jitter, 0.125 + 0 * jitter):
        sonarfx.write("net.obj", obj_text(np.dstack([*(np.array([x, y]) + shift), 0 * x]).reshape(-1, 3), faces))
        scene = {"size": [8, 8], "antialias": mode, "camera": FRONT, "objects": [counted("net.obj", cull="none")]}
        assert (sonarfx.picture(scene)[..., :3] == 51).all()


def test_the_top_and_left_edges_own_their_samples(sonarfx):
    scene = {"size": [8, 8], "antialias": "none", "camera": FRONT, "objects": [counted("quad", scale=3)]}
    expected = np.zeros((8, 8))
    expected[2:5, 2:5] = 51
    assert (sonarfx.picture(scene)[..., 0] == expected).all()


@pytest.mark.parametrize("mode, level", [("none", 0), ("edges", 64), ("full", 64), ("best", 80)])
def test_a_partly_covered_pixel_counts_its_samples(sonarfx, mode, level):
    scene = {"size": [8, 8], "antialias": mode, "camera": FRONT,
             "objects": [{"mesh": "quad", "scale": [2.6, 4, 1], "effect": unlit(1, 1, 1)}]}
    assert list(sonarfx.picture(scene)[4, :, 0]) == [0, 0, level, 255, 255, level, 0, 0]


def test_degenerate_triangles_draw_nothing(sonarfx):
    sonarfx.write("thin.obj", obj_text([(0, 0, 0), (1, 1, 0), (2, 2, 0), (1, 1, 0), (1, 1, 3)],
                                       [(0, 1, 2), (0, 0, 0), (1, 3, 2), (0, 1, 4)]))
    scene = {"size": [8, 8], "camera": FRONT, "objects": [counted("thin.obj", cull="none")]}
    assert (sonarfx.picture(scene)[..., :3] == 0).all()


@pytest.mark.parametrize("side", [2e3, 1e6, 1e9])
def test_a_huge_floor_reaches_from_under_the_camera_to_the_far_plane(sonarfx, side):
    camera = {"position": [3, 2, 1], "look_at": [5, 1.5, 9], "fov": 70, "far": 20}
    scene = {"size": [80, 60], "antialias": "none", "camera": camera,
             "objects": [floor(side, unlit(0.2, 0.2, 0.2), blend="additive")]}
    forward = np.subtract(camera["look_at"], camera["position"])
    depth = (floor_points(scene) - camera["position"]) @ forward / np.linalg.norm(forward)
    assert (sonarfx.picture(scene)[..., 0] == 51 * ((depth > 0) & (depth < 20))).all()


def test_the_near_plane_cuts_and_what_is_behind_the_camera_is_not_seen(sonarfx):
    camera = {"position": [0, 1, 0], "look_at": [0, 1, 1], "fov": 90, "near": 2}
    scene = {"size": [16, 16], "antialias": "none", "camera": camera,
             "objects": [floor(100, unlit(1, 1, 1)), {"mesh": "cube", "position": [0, 1, -3], "cull": "none"}]}
    assert list(sonarfx.picture(scene)[:, 8, 0]) == [0] * 8 + [255] * 4 + [0] * 4


def test_thousands_of_clipped_triangles_all_arrive(sonarfx):
    camera = {"position": [0, 0, 0], "look_at": [0, 0, 1], "ortho_size": 4, "near": 1}
    strips = [{"mesh": "quad", "position": [-4 + (i + 0.5) / 256, 0, 1], "rotation": [45, 0, 0],
               "scale": [1 / 256, 100, 1], "effect": unlit(1, 1, 1)} for i in range(2048)]
    picture = sonarfx.picture({"size": [8, 8], "camera": camera, "objects": strips})[..., 0]
    assert (picture[:4] == 255).all() and (picture[4:] == 0).all()


def test_the_nearer_wins_and_of_equals_the_later(sonarfx):
    def colors(*objects):
        quads = [{"mesh": "quad", "scale": 9, "position": [0, 0, z], "effect": effect} for z, effect in objects]
        picture = sonarfx.picture({"size": [8, 8], "camera": {"position": [0, 0, -5]}, "objects": quads})
        return np.unique(picture.reshape(-1, 4), axis=0).tolist()

    red, green = unlit(1, 0, 0), unlit(0, 1, 0)
    cut_out = {"type": "ripple", "gradient": "white", "noise": "white", "edge_fade": False, "color": [0, 0, 1]}
    assert colors((0, red), (1, green)) == colors((1, green), (0, red)) == [[255, 0, 0, 255]]
    assert colors((0, red), (0, green)) == colors((0, cut_out), (0, green)) == [[0, 255, 0, 255]]
    assert colors((0, red), (0, cut_out)) == colors((0, cut_out), (1, red)) == [[0, 0, 255, 255]]
    assert colors((0, {**cut_out, "gradient": "black"}), (1, red)) == [[255, 0, 0, 255]]


def test_hundreds_of_effects_in_one_tile_keep_their_order(sonarfx):
    quads = [{"mesh": "quad", "scale": [1, 8, 1], "position": [i % 8 - 3.5, 0, 0], "effect": unlit(i / 1275, 0, 0)}
             for i in range(0, 1201)]
    picture = sonarfx.picture({"size": [8, 8], "camera": FRONT, "objects": quads, "depth": 16})
    assert abs(picture[0, :, 0] - np.array([1200, *range(1193, 1200)]) / 1275 * 65535).max() <= 1


def test_a_negative_scale_mirrors_and_stays_visible(sonarfx):
    def picture(sign):
        cube = {"mesh": "cube", "position": [sign, 0, 0], "scale": [sign * 3, 2, 2], "rotation": [0, sign * 30, 0]}
        return sonarfx.picture({"size": [40, 30], "antialias": "none", "objects": [cube],
                                "camera": {"position": [0, 3, -5]}, "lights": [{"direction": [0, -1, 2]}]})

    assert len(np.unique(picture(1))) >= 4
    assert (picture(1) != picture(-1)[:, ::-1]).any(2).mean() < 0.005


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("rock_last", [False, True])
def test_frames_from_a_still_camera_are_the_same_alone_as_in_a_sequence(sonarfx, mode, rock_last):
    """From its third frame on, a renderer plays back what it recorded of the second."""
    rock = {"mesh": "sphere", "scale": 2, "effect": {"type": "sonar", "interval": 2, "speed": 1}}
    others = [floor(40, unlit(0, 0.3, 0.5), position=[0, -0.5, 0]), floor(9, {"type": "ocean"}, position=[0, -0.1, 0]),
              {"mesh": "disc", "scale": 4, "effect": {"type": "ripple"}}]
    sonarfx.write("pond.json", {"size": [100, 70], "frames": 5, "fps": 7, "antialias": mode, "camera": {"position": [0, 5, -5]},
                                "objects": others + [rock] if rock_last else [rock] + others})
    together = sonarfx("hash", "pond.json", "--threads", 1).stdout.splitlines()
    assert len({line.split()[0] for line in together}) == 5
    assert together[2:] == [sonarfx("hash", "pond.json", "--frames", n).stdout.strip() for n in (2, 3, 4)]


def test_a_flattened_object_can_be_mirrored_too(sonarfx):
    scene = {"size": [8, 8], "camera": {"position": [0, 3, -1]},
             "objects": [{"mesh": "plane", "scale": [-1, 0, 1], "effect": unlit(1, 1, 1)}]}
    assert (sonarfx.picture(scene) == 255).all()


@pytest.mark.parametrize("mode", ["none", "full"])
def test_long_slanting_slivers_leave_no_gap(sonarfx, mode):
    fan = counted({"type": "disc", "segments": 500, "rings": 1}, rotation=[-90, 0, 0], scale=30, position=[-7, 3.1, 0])
    assert (sonarfx.picture({"size": [500, 200], "antialias": mode, "camera": FRONT, "objects": [fan]})[..., :3] == 51).all()
