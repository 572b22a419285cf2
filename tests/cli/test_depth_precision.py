"""Faces that lie in one plane, and scenes far from the origin."""

import numpy as np
import pytest

from scene_checks import fingerprint

CAMERA = {"position": [1.3, 5, -7], "fov": 40}
RED, GREEN, BLUE = ({"type": "unlit", "color": color} for color in ([1, 0, 0], [0, 1, 0], [0, 0, 1]))
GROUNDS = {"plane": {"mesh": "plane", "scale": 30, "effect": RED},
           "slab": {"mesh": "cube", "scale": [9, 0.6, 9], "position": [0, -0.3, 0], "rotation": [0, 25, 0], "effect": RED},
           "ocean": {"mesh": "plane", "scale": 30, "effect": {"type": "ocean", "light": "black", "dark": "black", "map": "black",
                                                              "depth": "none", "glint": 0}}}
DECALS = {"disc": {"mesh": "disc", "scale": 2, "effect": GREEN},
          "ripple": {"mesh": "disc", "scale": 2.5, "effect": {"type": "ripple", "color": [0, 1, 0]}},
          "blended": {"mesh": "disc", "scale": 2, "blend": "alpha", "effect": GREEN},
          "from behind": {"mesh": "quad", "scale": 3, "rotation": [-90, 10, 0], "cull": "none", "effect": GREEN},
          "moving": {"mesh": "disc", "scale": 2, "position": {"from": [400, 0, 0], "per_second": [-400, 0, 0]}, "effect": GREEN},
          "shader": {"mesh": "disc", "scale": 2, "effect": "green.glsl"}}


def scene_of(*objects, camera=CAMERA):
    return {"size": [160, 120], "camera": camera, "objects": list(objects)}


@pytest.mark.parametrize("ground", GROUNDS)
@pytest.mark.parametrize("decal", DECALS)
def test_what_lies_in_an_earlier_face_shows_whole(sonarfx, ground, decal):
    sonarfx.write("green.glsl", "void surface(inout Surface s) { s.albedo = vec3(0); s.emission = vec3(0, 1, 0); }")
    alone = sonarfx.picture(scene_of(DECALS[decal]), time=1)[..., 1]
    assert alone.any() and (sonarfx.picture(scene_of(GROUNDS[ground], DECALS[decal]), time=1)[..., 1] == alone).all()


@pytest.mark.parametrize("camera", [CAMERA, {**CAMERA, "ortho_size": 3}, {"position": [9, 0.5, -30], "fov": 12}])
def test_a_tilted_stack_shows_each_layer_on_the_one_before(sonarfx, camera):
    layers = [{"mesh": "disc", "scale": 3 - i / 2, "rotation": [-8, 0, 5], "effect": [RED, GREEN, BLUE][i % 3]} for i in range(4)]
    top = sonarfx.picture(scene_of(layers[-1], camera=camera))[..., 0] == 255
    assert top.any() and (sonarfx.picture(scene_of(*layers, camera=camera))[top][:, :3] == [255, 0, 0]).all()


def test_a_sunken_block_shows_its_flush_top(sonarfx):
    block = {"mesh": "cube", "scale": 2, "position": [0, -1, 0], "effect": GREEN}
    lid = sonarfx.picture(scene_of({"mesh": "quad", "scale": 2, "rotation": [90, 0, 0], "effect": GREEN}))[..., 1] == 255
    assert (sonarfx.picture(scene_of(GROUNDS["plane"], block))[..., 1][lid] == 255).all()


def test_what_lies_just_below_a_face_stays_hidden(sonarfx):
    assert not sonarfx.picture(scene_of(GROUNDS["plane"], {**DECALS["disc"], "position": [0, -0.002, 0]}))[..., 1].any()


def test_thousands_of_decals_all_show(sonarfx):
    dots = {"mesh": "quad", "rotation": [90, 0, 0], "scale": 0.09, "effect": GREEN,
            "repeat": {"count": [70, 1, 70], "spacing": 0.08, "shift": [0.03, 0, 0.03]}}
    assert (sonarfx.picture(scene_of(GROUNDS["plane"], dots))[..., 1] == sonarfx.picture(scene_of(dots))[..., 1]).all()


def moved(effect, shift):
    def at(*point):
        return np.add(point, shift).tolist()

    if effect["type"] != "ocean":
        effect = {**effect, "center" if effect["type"] == "stage" else "origin": at(0, 0, 0)}
    return scene_of({"mesh": "plane", "scale": 2, "position": at(0, 0, 0), "effect": effect},
                    {"mesh": "cube", "position": at(0, 0.4, 1)},
                    camera={"position": at(1, 5, -7), "look_at": at(0, 0, 0)})


@pytest.mark.parametrize("effect", [
    {"type": "stage", "reflection_strength": 1}, {"type": "sonar", "mode": "spherical", "interval": 4},
    {"type": "sonar", "interval": 4}, {"type": "sonar", "pings": [{}]},
    {"type": "ocean", "wave": "black", "foam_depth": 1e-9, "foam_width": 0.3}])
def test_a_million_units_away_is_as_at_the_origin(sonarfx, effect):
    near, far = (sonarfx.picture(moved(effect, shift), time=0.4) for shift in ([0, 0, 0], [1e6, -1e6, 1e6]))
    assert (abs(near - far).max(axis=2) > 2).mean() < 0.002


def test_a_wave_from_a_million_units_away_is_a_flat_front(sonarfx):
    flat, round_ = (moved({"type": "sonar", "interval": 4}, [0, 0, 1e6]) for _ in range(2))
    round_["objects"][0]["effect"].update(mode="spherical", origin=[0, 0, 0])
    assert abs(sonarfx.picture(flat) - sonarfx.picture(round_)).max() <= 1


def test_only_scenes_that_are_drawn_differently_lose_the_fingerprint_of_release_1_0(sonarfx):
    """The values are those that 1.0 printed."""
    pond = {"mesh": "plane", "effect": {"type": "ocean", "depth": "none"}}
    for keeps, released, scene in [
        (True, "54f6a802fbfd9538a16d4a99bb750a51",
         scene_of(GROUNDS["plane"], {"mesh": "cube", "position": [0, 0.5, 0]})),
        (True, "4a2391f250a59e2b098298e0206bb8a1",
         scene_of(GROUNDS["slab"], {**GROUNDS["slab"], "position": [0, -0.3, 13], "effect": GREEN})),
        (True, "759aeba00e6c56ec5e1f18a77cff0421",
         scene_of(pond)),
        (False, "e30fdd46adfc1331d5139a71c03d92ba",
         scene_of(GROUNDS["plane"], DECALS["disc"])),
        (False, "7c525ceff5e9e93cea03abb98cb03523",
         scene_of({"mesh": "plane", "effect": "ocean"})),
        (False, "0df0e85f19851ad903b207d31b0d52f6",
         scene_of(pond, {"mesh": "sphere", "blend": "additive"})),
        (False, "b0ce35cfe499f460aa0d23fd6e27e393",
         moved({"type": "stage"}, [1e6, 0, 0])),
    ]:
        assert (fingerprint(sonarfx, scene) == released) == keeps
