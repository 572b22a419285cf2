"""Sonar pings, the camera's overlay and soft ripples, against answers known on paper."""

import numpy as np
import pytest

from reference import floor, floor_points, from_above, png_bytes
from scene_checks import fingerprint

DARK_SONAR = {"type": "sonar", "base_color": [0, 0, 0], "wave_color": [1, 0, 0], "speed": 4}


def ground(effect, **rest):
    return {"size": [128, 128], "depth": 16, "antialias": "none", "camera": from_above(8),
            "objects": [floor(40, effect)], **rest}


def ping(scene, origin, radius, width=2):
    behind = (radius - np.linalg.norm(floor_points(scene) - origin, axis=2)) / width
    return np.minimum(1 - behind, 1 + 16 * behind).clip(0) ** 3


def test_each_ping_leaves_its_origin_at_its_time_in_its_colour(sonarfx):
    pings = [{"time": 1, "origin": [1, 0, -2]}, {"time": 1.5, "origin": [-3, 1, 0], "color": [0, 0.5, 0]},
             {"time": 2.5, "color": [0, 0, 1]}]
    scene = ground({**DARK_SONAR, "pings": pings, "mode": "directional", "shading": "vertex"})
    assert not sonarfx.picture(scene, time=0.99)[..., :3].any()
    picture = sonarfx.picture(scene, time=2.25) / 65535
    assert abs(picture[..., 0] - ping(scene, [1, 0, -2], 5)).max() < 1e-3 and picture[..., 0].max() > 0.95
    assert abs(picture[..., 1] - 0.5 * ping(scene, [-3, 1, 0], 3)).max() < 1e-3
    assert not picture[..., 2].any()


def test_a_ping_dies_out_by_its_reach(sonarfx):
    scene = ground({**DARK_SONAR, "pings": [{}], "origin": [2, 0, 0], "width": 0.7, "reach": 6})
    assert abs(sonarfx.picture(scene, time=0.75)[..., 0] / 65535 - 0.75 * ping(scene, [2, 0, 0], 3, 0.7)).max() < 1e-3
    assert not sonarfx.picture(scene, time=1.5)[..., :3].any()


def test_every_number_of_a_ping_can_be_animated(sonarfx):
    """At a speed of 2t, it has gone 9 - 4 units from t = 2 to t = 3."""
    moving = {"time": {"keys": [[0, 0], [3, 2]]}, "origin": {"per_second": [1, 0, 0]},
              "color": {"keys": [[0, [0, 0, 0]], [6, [1, 0, 0]]]}}
    scene = ground({**DARK_SONAR, "speed": {"from": 0, "per_second": 2}, "width": {"from": 1, "per_second": 1}, "pings": [moving]})
    assert abs(sonarfx.picture(scene, time=3)[..., 0] / 65535 - 0.5 * ping(scene, [3, 0, 0], 5, 4)).max() < 1e-3


def test_pings_are_in_the_fingerprint_and_are_checked(sonarfx):
    forms = [None, [], [{}], [{"time": 1}], [{"color": [0, 0, 0, 0]}], [{}, {}]]
    assert len({fingerprint(sonarfx, ground({**DARK_SONAR, "pings": pings})) for pings in forms}) == len(forms)
    sonarfx.write("bad.json", ground({**DARK_SONAR, "pings": [{"tiem": 1}]}))
    assert 'did you mean "time"' in sonarfx("check", "bad.json", status=2).stderr


def with_overlay(scene, overlay):
    return {**scene, "camera": {**scene["camera"], "overlay": overlay}}


@pytest.mark.parametrize("own", [{"type": "lambert", "color": [0.2, 0.3, 0.1]},
                                 {"type": "unlit", "color": [0.3, 0.3, 0.3], "texture": {"pattern": "noise"}}])
def test_an_overlay_adds_only_its_glow(sonarfx, own):
    scene = ground(own)
    overlay = {"type": "sonar", "base_color": [1, 1, 1], "wave_color": [0.5, 0, 0], "pings": [{}], "speed": 5}
    added = (sonarfx.picture(with_overlay(scene, overlay), time=1) - sonarfx.picture(scene)) / 65535
    assert abs(added[..., 0] - 0.5 * ping(scene, [0, 0, 0], 5)).max() < 1e-3
    assert not added[..., 1:].any()


def test_an_overlay_leaves_holes_and_blended_objects_alone(sonarfx):
    scene = ground({"type": "ripple", "color": [0, 1, 0]})
    scene["objects"] = [{**scene["objects"][0], "mesh": "disc", "rotation": [0, 0, 0], "scale": 4},
                        floor(2, {"type": "unlit", "color": [0, 0, 1]}, position=[6, 1, 6], blend="alpha")]
    picture = sonarfx.picture(with_overlay(scene, {"type": "lambert", "emission": [1, 0, 0]}))
    assert (picture[..., 0] == picture[..., 1]).all() and picture[..., 1].any() and picture[..., 2].any()


def test_a_surface_shaders_emission_is_its_glow(sonarfx):
    sonarfx.write("glow.glsl", "void surface(inout Surface s) { s.albedo = vec3(1); s.emission = vec3(0.5 + s.position.x / 32.0, 0, 0); }")
    scene = ground({"type": "unlit", "color": [0, 0.5, 0]})
    picture = sonarfx.picture(with_overlay(scene, "glow.glsl")) / 65535
    assert abs(picture[..., 0] - (0.5 + floor_points(scene)[..., 0] / 32)).max() < 1e-3
    assert abs(picture[..., 1] - 0.5).max() < 1e-4


def test_an_effect_that_needs_a_plane_is_no_overlay(sonarfx):
    sonarfx.write("bad.json", with_overlay(ground("lambert"), "ocean"))
    assert "camera.overlay: ocean cannot be laid over" in sonarfx("check", "bad.json", status=2).stderr


def test_softness_feathers_a_ripples_cut(sonarfx):
    sonarfx.write("grey.png", png_bytes([[102]]))
    for softness, alpha in (0, 1), (0.2, 1), (0.4, 0.5), (0.8, 5 / 32):
        ripple = {"type": "ripple", "gradient": "grey.png", "noise": "white", "edge_fade": False, "threshold": 0.2,
                  "softness": softness}
        assert abs(sonarfx.picture(ground(ripple))[..., 0] / 65535 - alpha).max() < 1e-3
