"""Each effect against its formula in double precision, read back at 16 bits."""

import numpy as np
import pytest

import reference as ref
from reference import floor, floor_points, floor_uv, from_above

SLANTED = {"position": [1, 6, -7], "look_at": [0, 0, 0.5], "fov": 40}
SIDE = 30
SONAR = {"type": "sonar", "direction": [1, 0.3, 2], "origin": [0.5, 1, -1], "amplitude": 1.3,
         "base_color": [0.1, 0.2, 0.3], "wave_color": [0.9, 0.5, 0.2], "add_color": [0, 0.02, 0.05],
         "exponent": 5, "interval": 3.5, "speed": 2}
STAGE = {"type": "stage", "center": [0.3, 5, -0.2], "spectra": [0.2, 0.1, 0.3, 0.6],
         "ring_stride": 0.45, "ring_drift": 0.3, "ring_thickness_min": 0.3,
         "ring_thickness_max": 0.8, "ring_speed_min": 0.15, "ring_speed_max": 0.6,
         "ring_emission": 4, "grid_color": [0.2, 0.3, 0.4], "grid_emission": 1.5, "grid_scale": 2,
         "pulse_speed": 1.1, "pulse_inner": 1.5, "pulse_outer": 2.5}
OCEAN = {"type": "ocean", "water_speed": 1.7, "refract": 0.06, "strength": 0.2, "alpha": 0.9,
         "pure": 0.3, "pure_color": [0.1, 0.3, 0.5, 0.8], "swell_frequency": 40, "swell_speed": 1.3,
         "glint": 0.9, "map_flow": [0.03, -0.02], "foam_depth": 0.6, "wave_range": 0.25,
         "wave_speed": -9, "wave_delta": 2, "noise_range": 5}


def scene_of(effect, camera=SLANTED, **rest):
    return {"size": [96, 64], "depth": 16, "antialias": "none", "camera": camera,
            "objects": [floor(SIDE, effect)], **rest}


def errors(picture, expected):
    """In levels of 255."""
    return abs(picture[..., :3] / 65535 - expected.clip(0, 1)).max(2) * 255


def texture(sonarfx, seed, low=0.0, side=32, **options):
    texels = ref.smooth_texels(seed, side, low)
    sonarfx.write(f"{seed}.png", ref.png_bytes(texels))
    return {"file": f"{seed}.png", **options}, ref.Texture(texels, **options)


@pytest.mark.parametrize("mode", ["directional", "spherical"])
@pytest.mark.parametrize("camera, within", [(from_above(4), 0.02), (SLANTED, 0.5)])
@pytest.mark.parametrize("t", [0.7, 123456.7])
def test_sonar(sonarfx, mode, camera, within, t):
    effect = {**SONAR, "mode": mode}
    scene = scene_of(effect, camera)
    expected = ref.sonar_glow(effect, floor_points(scene), t) + np.multiply(effect["base_color"], ref.FLOOR_LIT)
    assert errors(sonarfx.picture(scene, time=t), expected).max() < within


def test_vertex_sonar_interpolates_the_corners_clip_space_colours(sonarfx):
    effect = {**SONAR, "mode": "directional", "shading": "vertex", "wave_color": [0.2, 0.1, 0.2], "exponent": 1}
    scene = {"size": [33, 33], "depth": 16, "antialias": "none", "lights": [{"direction": [0, 0, 1], "color": [0.25, 0.5, 0.125]}],
             "camera": {"position": [0, 0, -1], "fov": 90, "near": 0.5, "far": 9, "effect": effect},
             "objects": [{"mesh": "quad", "scale": 2}]}
    z = (9.5 - 2 * 9 * 0.5) / 8.5
    ends = ref.sonar_glow(effect, np.array([[-1, 1, z], [1, -1, z]]), 0.3) + [0.25, 0.5, 0.125]
    along = (np.arange(33)[:, None] + 0.5) / 33  # the quad's diagonal runs from the top left
    diagonal = sonarfx.picture(scene, time=0.3)[np.arange(33), np.arange(33)]
    assert errors(diagonal[None], ref.mix(*ends, along)[None]).max() < 0.02


@pytest.mark.parametrize("mode, offsets", [
    ("none", [(4, 4)]), ("edges", [(4, 4)]), ("full", [(3, 7), (7, 5), (1, 3), (5, 1)]),
    ("best", [((i + 0.5) / 2, ((5 * i + 2) % 16 + 0.5) / 2) for i in range(16)])])
def test_each_antialias_mode_shades_at_its_own_samples(sonarfx, mode, offsets):
    effect = {**SONAR, "mode": "spherical", "exponent": 30, "base_color": [0, 0, 0], "amplitude": 4}
    scene = scene_of(effect, from_above(4), antialias=mode)
    samples = [ref.sonar_glow(effect, floor_points(scene, (x / 8, y / 8)), 0).clip(0, 1) for x, y in offsets]
    assert errors(sonarfx.picture(scene), np.mean(samples, 0)).max() < 0.2


@pytest.mark.parametrize("wrap", ["repeat", "clamp", "mirror"])
@pytest.mark.parametrize("filter, tiling", [
    ("nearest", [3.1, 2.3]), ("bilinear", [3.1, 2.3]), ("trilinear", [1.7, -1]), ("trilinear", [23, 31])])
def test_textures(sonarfx, wrap, filter, tiling):
    options = {"wrap": wrap, "filter": filter, "tiling": tiling, "offset": [0.4 - tiling[0] / 2, 0.3 - tiling[1] / 2]}
    given, expected = texture(sonarfx, 1, **options)
    scene = scene_of({"type": "unlit", "texture": given, "color": [1, 0.5, 0.9]})
    wrong = errors(sonarfx.picture(scene), expected(floor_uv(floor_points(scene), SIDE))[..., :3] * [1, 0.5, 0.9])
    assert np.quantile(wrong, 0.995 if filter == "nearest" else 1) < 0.5


def test_lambert_sums_its_lights_on_a_curved_surface(sonarfx):
    lights = [{"direction": [1, -1, 1], "color": [0.5, 0.4, 0.1]}, {"direction": [-2, 0, 1], "color": [0, 0.2, 0.6]}]
    scene = {"size": [64, 64], "depth": 16, "antialias": "none", "lights": lights, "ambient": [0.1, 0, 0.05],
             "camera": {"position": [0, 0, -5], "ortho_size": 0.3},
             "objects": [{"mesh": {"type": "sphere", "segments": 256, "rings": 128}, "rotation": [20, 30, 40],
                          "effect": {"type": "lambert", "color": [1, 0.8, 0.9], "emission": [0, 0.1, 0]}}]}
    x, y = np.meshgrid(*[(np.arange(64) - 31.5) / 32 * 0.6] * 2)
    normal = np.dstack([x, -y, -np.sqrt(1 - x * x - y * y)])
    lit = sum(np.maximum(normal @ -ref.unit(light["direction"]), 0)[..., None] * light["color"] for light in lights)
    assert errors(sonarfx.picture(scene), (lit + scene["ambient"]) * [1, 0.8, 0.9] + [0, 0.1, 0]).max() < 0.1


def test_fog_follows_eye_depth(sonarfx):
    scene = scene_of({"type": "unlit", "color": [1, 0.5, 0]}, fog={"color": [0.2, 0.3, 0.9], "density": 0.1})
    depth = (floor_points(scene) - SLANTED["position"]) @ ref.unit(np.subtract(SLANTED["look_at"], SLANTED["position"]))
    expected = ref.mix(np.array([0.2, 0.3, 0.9]), np.array([1, 0.5, 0]), np.exp(-(0.1 * depth[..., None]) ** 2))
    assert errors(sonarfx.picture(scene), expected).max() < 0.1


@pytest.mark.parametrize("edge_fade", [True, False])
@pytest.mark.parametrize("t", [0.4, 1e6 + 0.3])
def test_ripple(sonarfx, edge_fade, t):
    gradient, gradients = texture(sonarfx, 2, tiling=[3, 2], offset=[0.1, -0.8])
    noise, noises = texture(sonarfx, 3, low=0.4, tiling=[7, 5], offset=[0.3, 0.2])
    effect = {"type": "ripple", "gradient": gradient, "noise": noise, "threshold": 0.12,
              "speed": [0.13, -0.37], "edge_fade": edge_fade, "color": [1, 0, 0]}
    scene = scene_of(effect, background=[0, 0, 1])
    margin = ref.ripple_margin(effect, gradients, noises, floor_uv(floor_points(scene), SIDE), t)
    picture = sonarfx.picture(scene, time=t)
    drawn, bare = margin > 1e-3, margin < -1e-3
    assert min(drawn.mean(), bare.mean()) > 0.15
    assert (picture[drawn] == [65535, 0, 0, 65535]).all() and (picture[bare] == [0, 0, 65535, 65535]).all()


def test_the_references_honeycomb_has_the_documented_values():
    points = np.array([[0, 0], [0.27, 0], [0, 0.24], [1, 2]])
    assert ref.honeycomb(points, 1.2) == pytest.approx([-0.264, 0.006, 0.013128, -0.048212], abs=1e-6)


@pytest.mark.parametrize("t", [0, 7.3, 54321.9])
def test_stage(sonarfx, t):
    scene = scene_of(STAGE, from_above(4), size=[192, 128])
    expected = ref.stage_color(STAGE, floor_points(scene), t)
    assert expected.std() > 0.05
    # A few samples lie within rounding of a step, such as a line's edge or an arc's head.
    assert np.quantile(errors(sonarfx.picture(scene, time=t), expected), 0.999) < 0.05


def test_stage_blurs_and_bevels_its_mirror(sonarfx):
    """A wall that fills the mirror, with a known colour and fade behind each of its texels."""
    size, blur, bevel, fade = 64, 0.04, 0.3, 0.25
    camera = {"position": [0, 10, -10], "look_at": [0, 0, 0], "ortho_size": 1, "near": 1, "far": 21}
    given, wall = texture(sonarfx, 4, filter="bilinear", tiling=[3, 3])
    effect = {**STAGE, "grid_scale": 1.2, "reflection_scale": 1, "reflection_blur": blur, "bevel": bevel,
              "reflection_fade": fade, "reflection_strength": 0.7}
    scene = scene_of(effect, camera, size=[size, size])
    scene["objects"].append({"mesh": "quad", "position": [0, 4, 2], "scale": 8, "effect": {"type": "unlit", "texture": given}})

    points = floor_points(scene)
    height = 2 - points[..., 2]  # where a ray, leaving the floor at 45 degrees, meets the wall
    colors = wall(np.dstack([points[..., 0] / 8 + 0.5, height / 8]))[..., :3]
    mirror = ref.Texture(255 * np.dstack([colors, 1 - fade * height]), wrap="clamp", filter="bilinear")
    q = np.dstack(np.meshgrid(np.arange(size) + 0.5, size - 0.5 - np.arange(size))) / size
    strongest = np.max([mirror.at(q + tap * blur)[..., 3:] for tap in ref.TAPS], 0)
    p = (points - effect["center"])[..., [0, 2]]
    edge = ref.honeycomb(p, 1.2)[..., None]
    slope = np.dstack([ref.honeycomb(p + step, 1.2) - ref.honeycomb(p - step, 1.2) for step in np.eye(2) * 0.01])
    on_rim = (edge > -0.02) & (edge < 0)
    q += on_rim * bevel * slope / np.maximum(np.linalg.norm(slope, axis=2, keepdims=True), 1e-30) * (1, 0.5 ** 0.5 * 2 / 20)
    mirrored = np.mean([mirror.at(q + tap * blur * (1 - 0.75 * strongest))[..., :3] for tap in ref.TAPS], 0)
    expected = ref.stage_color(effect, points, 0) + mirrored * 0.7 * strongest * (1 - 0.9 * (edge > 0))
    assert on_rim.mean() > 0.05
    assert np.quantile(errors(sonarfx.picture(scene), expected), 0.998) < 0.2


@pytest.mark.parametrize("shore", [False, True])
@pytest.mark.parametrize("t", [2.6, 98765.4])
def test_ocean(sonarfx, shore, t):
    effect, textures = {**OCEAN, "depth": "none"}, {}
    names = ["light", "dark", "map", "bump", "wave", "noise"] + ["depth"] * shore
    for seed, name in enumerate(names):
        tiling = [1, 1] if name == "wave" else [2 + seed, 9 - seed]
        effect[name], textures[name] = texture(sonarfx, seed, tiling=tiling, offset=[0.1 * seed, 0.3])
    scene = scene_of(effect, background=[0.5, 0.1, 0.2])
    color = ref.ocean_color(effect, textures, floor_uv(floor_points(scene), SIDE), t).clip(0, 1)
    expected = ref.mix(np.array([0.5, 0.1, 0.2]), color[..., :3], color[..., 3:])
    assert errors(sonarfx.picture(scene, time=t), expected).max() < 0.5
