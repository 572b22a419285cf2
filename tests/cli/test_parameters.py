"""Every parameter that `sonarfx effects` lists changes the picture."""

import json
import subprocess

import numpy as np
import pytest

from harness import PROGRAM

EFFECTS = json.loads(subprocess.run([PROGRAM, "effects", "--json"], capture_output=True, check=True).stdout)

# What else must be set for a parameter to matter.
CONDITIONS = {
    **{("standard", name): {"metallic": 1} for name in ("roughness", "metallic_roughness_texture")},
    ("standard", "normal_scale"): {"normal_texture": {"pattern": "sea_bump"}},
    ("standard", "occlusion_strength"): {"occlusion_texture": {"pattern": "checker"}},
    ("standard", "rim_power"): {"rim": [1, 1, 1], "color": [0.1, 0.1, 0.1]},
    **{(kind, name): {"color": [0.2, 0.2, 0.2, 0.2], "emission": [0.5, 0.5, 0.5]}
       for kind in ("lambert", "unlit", "standard") for name in ("emission", "emission_texture", "cutoff")},
    **{("sky", name): {"clouds": 0.6} for name in ("cloud_color", "cloud_shade", "cloud_map", "wind")},
    ("sky", "sun_brightness"): {"sun_brightness": 0.3, "sun_size": 30, "sun_glow": 0},
    ("sky", "rotation"): {"panorama": {"pattern": "checker"}},
    ("sonar", "origin"): {"mode": "spherical"},
    ("sonar", "width"): {"pings": [{"time": 2}]},
    ("sonar", "reach"): {"pings": [{"time": 2}]},
    ("ocean", "refract"): {"bump": {"pattern": "checker"}},
    ("ocean", "reflection_scale"): {"reflection_strength": 1},
    ("ocean", "pure_color"): {"pure": 0.5},
    ("ocean", "shore_cells"): {"depth": {"pattern": "clouds", "tiling": 4}},
}
# For those whose default suggests no other value.
OTHER_VALUES = {("sky", "sun_brightness"): 0.1, ("sky", "sun_size"): 20, ("sky", "panorama"): {"pattern": "checker"},
                ("ocean", "pure_distance"): [1, 10], ("ocean", "shore_cells"): [[1, 1]],
                ("sonar", "pings"): [{"time": 2}], ("sonar", "reach"): 4, ("ocean", "wave_size"): 1}


def other_value(parameter):
    default = parameter["default"]
    if "choices" in parameter:
        return next(choice for choice in parameter["choices"] if choice != default)
    if isinstance(default, bool):
        return not default
    if "texture" in parameter["allowed"]:
        return {"pattern": "checker", "tiling": 3}
    parts = np.array(default, float)
    return np.where(parts == 0, 0.3, 0.6 * parts).tolist()


def floor_with_a_block(effect):
    """The block gives a mirror something to show, and water a shore. The quad shows its back."""
    if effect["type"] == "sky":
        return {"size": [96, 64], "background": effect, "lights": [{"direction": [0, -0.2, -1]}]}
    return {"size": [96, 64], "camera": {"position": [1, 4, -5]}, "objects": [
        {"mesh": "disc", "scale": 6, "effect": effect},
        {"mesh": "quad", "position": [2, 1, 0], "rotation": [0, 180, 0], "cull": "none", "effect": effect},
        {"mesh": "cube", "scale": [1, 3, 1], "effect": {"type": "unlit", "color": "#ffc080"}}]}


@pytest.mark.parametrize("kind, parameter", [
    pytest.param(effect["name"], parameter, id=f"{effect['name']}.{parameter['name']}")
    for effect in EFFECTS for parameter in effect["parameters"]])
def test_a_parameter_changes_the_picture(sonarfx, kind, parameter):
    key = kind, parameter["name"]
    plain = {"type": kind, **CONDITIONS.get(key, {})}
    changed = {**plain, parameter["name"]: OTHER_VALUES.get(key) or other_value(parameter)}
    before, after = (sonarfx.picture(floor_with_a_block(effect), time=2.3) for effect in (plain, changed))
    assert np.abs(before - after).max() > 1
