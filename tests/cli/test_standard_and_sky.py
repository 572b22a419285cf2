"""The standard material against glTF's formulas in double precision, and the sky."""

import numpy as np
import pytest

from reference import floor, floor_points, png_bytes, unit

FULL = 65535
VIEW = {"position": [0, 2, -3], "look_at": [0, 0, 0], "fov": 50}


def decoded(encoded):
    encoded = np.asarray(encoded, float)
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


def units(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def dot(a, b):
    return (a * b).sum(axis=-1, keepdims=True)


def gltf_brdf(color, metallic, roughness, n, v, l):
    """Appendix B of the glTF 2.0 specification."""
    h, a2 = units(v + l), roughness ** 4
    distribution = a2 / (np.pi * (dot(n, h) ** 2 * (a2 - 1) + 1) ** 2)
    masking = lambda x: abs(x) + np.sqrt(a2 + (1 - a2) * x ** 2)
    specular = distribution / (masking(dot(n, l)) * masking(dot(n, v)))
    fresnel = lambda f0: f0 + (1 - f0) * (1 - abs(dot(v, h))) ** 5
    dielectric = (1 - fresnel(0.04)) * color / np.pi + fresnel(0.04) * specular
    return (1 - metallic) * dielectric + metallic * specular * fresnel(color)


def linear_picture(sonarfx, scene):
    return decoded(sonarfx.picture(scene)[..., :3] / FULL)


def material_scene(effect, lights, **rest):
    return {"size": [96, 64], "depth": 16, "antialias": "none", "color_space": "linear", "ambient": [0, 0, 0],
            "camera": VIEW, "lights": lights, "objects": [floor(100, {"type": "standard", **effect})], **rest}


@pytest.mark.parametrize("metallic", [0, 0.4, 1])
@pytest.mark.parametrize("roughness", [0.15, 0.5, 1])
def test_standard_is_gltfs_brdf(sonarfx, metallic, roughness):
    color, sun, lamp = [0.9, 0.5, 0.2], [0.2, -0.6, -1], [-1, 1, 1]
    scene = material_scene({"color": color, "metallic": metallic, "roughness": roughness},
                           [{"direction": sun}, {"type": "point", "position": lamp}], post={"exposure": -1})
    points, up = floor_points(scene), np.array([0, 1, 0])
    view, expected = units(VIEW["position"] - points), 0
    for toward, strength in (-unit(sun), 1), (units(lamp - points), 1 / dot(lamp - points, lamp - points)):
        brdf = gltf_brdf(decoded(color), metallic, roughness, up, view, toward)
        expected = expected + np.pi * brdf * dot(up, toward) * strength / 2
    assert np.allclose(linear_picture(sonarfx, scene), np.minimum(expected, 1), rtol=2e-3, atol=2e-5)


def test_maps_give_the_normal_the_metal_the_roughness_and_the_emission(sonarfx):
    texel = np.array([178, 102, 230])
    for name, value in {"n": texel, "mr": [0, 153, 51], "e": [0, 0, 128]}.items():
        sonarfx.write(f"{name}.png", png_bytes([[value]]))
    sun = [0.2, -0.6, -1]
    scene = material_scene({"metallic": 1, "roughness": 1, "normal_texture": "n.png", "metallic_roughness_texture": "mr.png",
                            "emission": [1, 1, 1], "emission_texture": "e.png"}, [{"direction": sun}], post={"exposure": -1})
    along_u, along_v, out = texel / 255 * 2 - 1
    normal, view = unit([along_u, out, along_v]), units(VIEW["position"] - floor_points(scene))
    lit = np.pi * gltf_brdf(np.ones(3), 0.2, 0.6, normal, view, -unit(sun)) * (normal @ -unit(sun))
    facing = (view @ normal) > 0
    assert np.allclose(linear_picture(sonarfx, scene)[facing], ((lit + decoded([0, 0, 128 / 255])) / 2)[facing], rtol=3e-3)


def test_a_white_matt_surface_returns_the_ambient_light_less_its_occlusion(sonarfx):
    scene = material_scene({"roughness": 1}, [], ambient=[0.5, 0.5, 0.5])
    assert np.allclose(linear_picture(sonarfx, scene), decoded(0.5), rtol=1e-3)
    sonarfx.write("o.png", png_bytes([[[51, 0, 0]]]))
    scene = material_scene({"roughness": 1, "occlusion_texture": "o.png"}, [], ambient=[0.5, 0.5, 0.5])
    assert np.allclose(linear_picture(sonarfx, scene), 0.2 * decoded(0.5), rtol=2e-3)


def test_the_rim_lights_what_is_seen_at_a_slant(sonarfx):
    scene = material_scene({"rim": [1, 1, 1], "rim_power": 2}, [])
    cosine = units(VIEW["position"] - floor_points(scene))[..., 1:2]
    assert np.allclose(linear_picture(sonarfx, scene), (1 - cosine) ** 2, rtol=1e-3)


# ---- The sky

GRADIENT = {"type": "sky", "zenith": [0, 0, 1], "horizon": [1, 0, 0], "ground": [0, 1, 0], "haze": 0.5, "sun_glow": 0,
            "sun_size": 0}


def sky_scene(sky, look_at=(0, 0, 1), **rest):
    return {"size": [65, 65], "depth": 16, "background": sky, "camera": {"position": [0, 0, 0], "look_at": look_at, "fov": 90}, **rest}


def test_the_gradient_follows_the_height_of_the_ray(sonarfx):
    column = sonarfx.picture(sky_scene(GRADIENT))[:, 32] / FULL
    slope = (32 - np.arange(65)) / 32.5
    height = slope / np.hypot(slope, 1)
    assert np.allclose(column[:33, 2], (1.5 * height / (height + 0.5))[:33], atol=1e-4)
    assert np.allclose(column[32, :3], [1, 0, 0], atol=1e-4) and column[64, 1] > 0.95


def test_the_sun_is_where_the_first_light_comes_from(sonarfx):
    dark = {**GRADIENT, "zenith": [0, 0, 0], "horizon": [0, 0, 0], "sun_size": 20, "sun_brightness": 1}
    picture = sonarfx.picture(sky_scene(dark, [1, 1, 1], lights=[{"direction": [-1, -1, -1], "color": [0.5, 0, 0]}]))[..., 0] / FULL
    assert picture[32, 32] == pytest.approx(0.5, abs=1e-4)
    assert picture.sum() / 0.5 == pytest.approx(np.pi * (32.5 * np.tan(np.radians(10))) ** 2, rel=0.03)


def test_a_panorama_has_z_in_its_middle_and_turns_clockwise(sonarfx):
    columns = [[255, 0, 0], [0, 255, 0], [0, 255, 0], [0, 0, 255], [0, 0, 255], [255, 255, 0], [255, 255, 0], [255, 0, 0]]
    sonarfx.write("around.png", png_bytes([columns] * 4))
    seen = lambda look_at, **more: tuple(sonarfx.picture(sky_scene({"type": "sky", "panorama": "around.png", **more}, look_at))[32, 32, :3] // FULL)
    assert [seen(way) for way in ([0, 0, 1], [1, 0, 0], [0, 0, -1], [-1, 0, 0])] == [(0, 0, 1), (1, 1, 0), (1, 0, 0), (0, 1, 0)]
    assert seen([1, 0, 0], rotation=90) == (0, 0, 1)
    assert seen([0, 0, 1], panorama={"file": "around.png", "offset": [0.25, 0]}) == (1, 1, 0)
    assert seen([0, 0, 1], panorama={"file": "around.png", "tiling": [2, 1]}) == (1, 0, 0)


def test_ambient_light_from_the_sky_is_its_cosine_weighted_mean(sonarfx):
    height = (np.arange(4000) + 0.5) / 4000
    blue = 2 * np.mean(height * 1.5 * height / (height + 0.5))
    scene = {"size": [8, 8], "depth": 16, "background": GRADIENT, "ambient": "sky", "lights": [],
             "camera": {"position": [0, 5, 0], "look_at": [0, 0, 0]}, "objects": [floor(100, "lambert")]}
    assert np.allclose(sonarfx.picture(scene)[4, 4, :3] / FULL, [1 - blue, 0, blue], atol=0.05)
    assert np.allclose(sonarfx.picture({**scene, "background": [0.2, 0.4, 0.6]})[4, 4, :3] / FULL, [0.2, 0.4, 0.6], atol=1e-4)


def test_thick_fog_from_the_sky_hides_things_in_it(sonarfx):
    sky, wall = {"type": "sky"}, {"mesh": "quad", "position": [0, 0, 50], "scale": 500}
    lights = [{"direction": [0.3, -0.1, -1], "color": [0.5, 0.4, 0.3]}]
    scene = sky_scene({**sky, "sun_size": 0}, size=[200, 200], lights=lights, fog={"color": "sky", "density": 1})
    bare, foggy = sonarfx.picture(scene) / FULL, sonarfx.picture({**scene, "objects": [wall]}) / FULL
    assert abs(bare - foggy)[:100].max() < 0.02
    assert abs(foggy[150, 100] - bare[99, 100]).max() < 0.03


def test_clouds_do_not_show_through_things_in_fog(sonarfx):
    wall = {"mesh": "quad", "position": [0, 0, 50], "scale": 500}
    clear, cloudy = (sky_scene({"type": "sky", "clouds": clouds}, fog={"color": "sky", "density": 0.02}) for clouds in (0, 0.5))
    assert not np.array_equal(sonarfx.picture(clear), sonarfx.picture(cloudy))
    assert np.array_equal(*(sonarfx.picture({**scene, "objects": [wall]}) for scene in (clear, cloudy)))


def test_a_clear_sky_has_no_wind_to_keep_a_loop_from_closing(sonarfx):
    assert sonarfx("check", sonarfx.write("loop.json", sky_scene({"type": "sky"}, loop="exact"))).stderr == ""


def test_polished_metal_mirrors_the_background(sonarfx):
    scene = material_scene({"metallic": 1, "roughness": 0}, [], background=GRADIENT)
    height = units(VIEW["position"] - floor_points(scene))[..., 1]
    clear = 1.5 * height / (height + 0.5)
    assert np.allclose(linear_picture(sonarfx, scene), np.dstack([1 - clear, 0 * clear, clear]), atol=0.04)
    scene = material_scene({"metallic": 1, "roughness": 0}, [], background=[0, 1, 0])
    assert np.allclose(linear_picture(sonarfx, scene), [0, 1, 0], atol=0.04)


def test_a_surface_shader_that_writes_roughness_is_lit_as_standard(sonarfx):
    sonarfx.write("gold.glsl", "void surface(inout Surface s) { s.metallic = 1.; s.roughness = .3; }")
    lights = [{"direction": [0.2, -0.6, -1], "shadows": True}, {"type": "point", "position": [-1, 1, 1]}]
    built_in = material_scene({"metallic": 1, "roughness": 0.3}, lights, background="sky")
    built_in["objects"].append({"mesh": "cube"})
    shaded = {**built_in, "objects": [floor(100, "gold.glsl"), {"mesh": "cube"}]}
    assert abs(sonarfx.picture(built_in) - sonarfx.picture(shaded)).max() <= 8
