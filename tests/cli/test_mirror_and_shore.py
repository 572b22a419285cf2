"""What the stage and the ocean take from the rest of the scene."""

import numpy as np
import pytest

from reference import floor, floor_points, from_above, png_bytes

# Nothing but a sharp, full-strength mirror: no arcs, and hexagons so large that no line is in view.
MIRROR = {"type": "stage", "ring_thickness_min": 0, "ring_thickness_max": 0, "grid_scale": 1000,
          "reflection_strength": 1, "reflection_blur": 0, "reflection_scale": 1, "reflection_fade": 0.25}
AT_45_DEGREES = {"position": [0, 10, -10], "look_at": [0, 0, 0], "ortho_size": 4}
POST = {"mesh": "quad", "position": [1, 1, 0], "scale": [2, 4, 1], "effect": {"type": "unlit", "color": [1, 0.5, 0]}}


def mirror_scene(*objects, **rest):
    return {"size": [64, 64], "depth": 16, "antialias": "none", "camera": AT_45_DEGREES,
            "objects": [floor(30, MIRROR), *objects], **rest}


def test_a_reflection_lies_where_it_should_and_fades_with_height(sonarfx):
    """The post spans x from 0 to 2 and rises to 3; its part below the floor is not reflected."""
    scene = mirror_scene(POST)
    points = floor_points(scene)
    x, height = points[..., 0], -points[..., 2]
    red = sonarfx.picture(scene)[..., 0] / 65535
    expected = (x > 0) * (x < 2) * (height < 3) * (1 - 0.25 * height)
    assert abs(red - expected)[height > 0].max() < 2e-3
    assert (red[height < -3.1] == 0).all()


def test_a_mirror_works_at_any_position_and_tilt(sonarfx):
    """The same scene turned a quarter about z and moved, with its camera."""
    turned = mirror_scene(camera={"position": [-5, 6, -3], "look_at": [5, 6, 7], "up": [-1, 0, 0], "ortho_size": 4})
    turned["objects"] = [{"mesh": "plane", "scale": 3, "rotation": [0, 0, 90], "position": [5, 6, 7], "effect": MIRROR},
                         {**POST, "position": [4, 7, 7], "rotation": [0, 0, 90]}]
    assert abs(sonarfx.picture(turned) - sonarfx.picture(mirror_scene(POST))).max() < 130


def test_two_mirrors_each_show_the_objects_and_not_each_other(sonarfx):
    wall = {"mesh": "quad", "position": [0, 10, 2], "scale": 20, "effect": MIRROR}
    post = {**POST, "position": [1, 0.5, 0], "scale": [2, 1, 1], "cull": "none"}
    on_floor, both = sonarfx.picture(mirror_scene(post)), sonarfx.picture(mirror_scene(post, wall))
    assert (both[20:] == on_floor[20:]).all() and on_floor[34, 40, 0] > 50000
    assert both[6, 40, 0] / 65535 == pytest.approx(0.5, abs=1e-3) and on_floor[6, 40, 0] == 0


def test_what_a_mirror_leaves_out(sonarfx):
    def reflected(scene):
        return sonarfx.picture(scene)[36, 40, 0]

    assert reflected(mirror_scene(POST)) > 50000
    assert reflected(mirror_scene({**POST, "reflect": False})) == 0
    slab = {"mesh": "cube", "scale": [30, 1, 30], "position": [0, -0.5, 0], "effect": MIRROR}
    assert reflected({**mirror_scene(), "objects": [slab, POST]}) == 0


def test_a_mirror_keeps_the_range_of_a_bright_object_and_blends_its_fade(sonarfx):
    plain = sonarfx.picture(mirror_scene(POST))[36, 40, 0]
    bright = {**POST, "effect": {"type": "unlit", "color": [512, 0, 0]}}
    assert sonarfx.picture(mirror_scene(bright, post={"exposure": -9}))[36, 40, 0] == pytest.approx(plain, abs=3)
    veil = {**POST, "blend": "alpha", "effect": {"type": "unlit", "color": [1, 0, 0, 0.5]}}
    assert sonarfx.picture(mirror_scene(veil))[36, 40, 0] == pytest.approx(plain / 4, abs=3)


def test_any_number_of_mirrors_and_shores_is_drawn(sonarfx):
    """The last of each lies highest, and hides the others."""
    for effect in MIRROR, {"type": "ocean", "shore_width": 0.5}:
        layers = [floor(30, effect, position=[0, (i - 69) / 100, 0], blend="opaque") for i in range(70)]
        sonarfx.write("layers.json", {**mirror_scene(), "objects": [*layers, POST]})
        sonarfx("check", "layers.json")
        alone, together = (sonarfx.picture({**mirror_scene(), "objects": [*some, POST]}) for some in (layers[-1:], layers))
        assert (alone == together).all() and alone[36, 40, 0] > 0


def test_a_mirror_holds_any_light_with_the_precision_of_a_float(sonarfx):
    plain = sonarfx.picture(mirror_scene(POST))
    for stops in -14, 3, 16:
        lamp = {**POST, "effect": {"type": "unlit", "color": [2.0 ** stops, 2.0 ** (stops - 1), 0]}}
        assert abs(sonarfx.picture(mirror_scene(lamp, post={"exposure": -stops})) - plain).max() <= 2


# Black water that does not move, and white foam that is as strong as the water is shallow.
STILL_WATER = {"type": "ocean", "light": "black", "dark": "black", "map": "black", "bump": "black", "glint": 0,
               "wave": "white", "noise": "white", "noise_range": 0, "wave_speed": 0, "wave_delta": 0, "foam_depth": 0.5}


def test_a_painted_shore_keeps_to_its_cells_and_white_is_shallow_without_alpha(sonarfx):
    sonarfx.write("shoal.png", png_bytes([[204]]))
    water = {**STILL_WATER, "depth": {"file": "shoal.png", "tiling": [4, 4]}, "shore_cells": [[3, 0], [1, 2]]}
    scene = {"size": [4, 4], "camera": from_above(2), "background": "transparent", "objects": [floor(4, water)]}
    expected = np.full((4, 4), 255)
    expected[3, 3] = expected[1, 1] = round(255 * 1.5 * 0.2)
    assert abs(sonarfx.picture(scene)[..., 3] - expected).max() <= 1


def test_pure_rises_with_the_cameras_height(sonarfx):
    water = {**STILL_WATER, "pure": 0.2, "pure_color": [0.5, 0, 0], "pure_distance": [10, 20]}
    for height, pure in [(5, 0.2), (15, 0.6), (50, 1)]:
        scene = {"size": [4, 4], "camera": {**from_above(2), "position": [0, height, 0]}, "objects": [floor(9, water)]}
        assert sonarfx.picture(scene)[0, 0, 0] == round(255 * 1.2 * 0.5 * pure)


def test_a_bright_object_takes_no_precision_from_the_rest_of_a_mirror(sonarfx):
    faint = {**POST, "effect": {"type": "unlit", "color": [0.1, 0.2, 0.3]}}
    lamp = {**POST, "position": [-3, 1, 0], "scale": 1, "effect": {"type": "unlit", "color": [60, 60, 60]}}
    look = {"color_space": "linear", "post": {"tonemap": "aces"}}
    alone, together = (sonarfx.picture(mirror_scene(*objects, **look)) for objects in ([faint], [faint, lamp]))
    assert (alone[:, 24:] == together[:, 24:]).all() and together[37, 8, 0] == 65535


def test_tiles_share_their_planes_in_any_order(sonarfx):
    tiles = [floor(1, MIRROR, position=[i % 10 - 5, i % 2 * -0.1, i // 10 - 5]) for i in range(100)]
    assert sonarfx.picture({**mirror_scene(), "objects": [*tiles, POST]})[36, 38, 0] > 40000
