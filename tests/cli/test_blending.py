"""Blending, transparency, colour spaces and post-processing."""

import numpy as np
import pytest

from reference import png_bytes

FRONT = {"position": [0, 0, -5], "ortho_size": 4}
GLOWING = {"type": "unlit", "color": [6, 3, 1]}
BLOOM = {"bloom": {"threshold": 1, "intensity": 0.8, "radius": 0.12}}


def sheet(*color, z=0, scale=20, **rest):
    return {"mesh": "quad", "scale": scale, "position": [0, 0, z],
            "effect": {"type": "unlit", "color": list(color)}, **rest}


def scene_of(*objects, **rest):
    return {"size": [8, 8], "camera": FRONT, "objects": list(objects), **rest}


def pixel(sonarfx, *objects, **rest):
    return sonarfx.picture(scene_of(*objects, **rest))[4, 4].tolist()


def test_blended_objects_go_by_order_then_from_far_to_near(sonarfx):
    red, blue = sheet(1, 0, 0, 0.6, blend="alpha"), sheet(0, 0, 1, 0.6, z=1, blend="alpha")
    assert pixel(sonarfx, red, blue) == pixel(sonarfx, blue, red) == [153, 0, 61, 255]
    assert pixel(sonarfx, red, {**blue, "order": 1}) == [61, 0, 153, 255]
    assert pixel(sonarfx, red, blue, sheet(0, 1, 0, z=0.5)) == [153, 102, 0, 255]


def test_alpha_accumulates_as_over_and_opaque_objects_write_one(sonarfx):
    half = sheet(1, 0, 0, 0.5, blend="alpha")
    assert pixel(sonarfx, half, half, background="transparent") == [255, 0, 0, 191]
    assert pixel(sonarfx, half, half, background="transparent", alpha="premultiplied") == [191, 0, 0, 191]
    assert pixel(sonarfx, sheet(0, 1, 0, 0.1), background="transparent") == [0, 255, 0, 255]


def test_added_light_survives_on_a_transparent_background(sonarfx):
    light = sheet(0.8, 0.4, 0, 0.5, blend="additive")
    assert pixel(sonarfx, light, background=[0, 0.4, 1]) == [102, 153, 255, 255]
    assert pixel(sonarfx, light, background="transparent") == [255, 128, 0, 102]


def test_colours_are_clamped_before_blending_unless_post_needs_their_range(sonarfx):
    bright = sheet(4, 0, 0, 0.2, blend="alpha")
    assert pixel(sonarfx, bright) == pixel(sonarfx, bright, post={"dither": True}) == [51, 0, 0, 255]
    assert pixel(sonarfx, bright, post={"exposure": -1}) == [102, 0, 0, 255]


def test_a_holdout_shows_the_background(sonarfx):
    hole = {"mesh": "quad", "scale": 2, "effect": {"type": "holdout"}}
    assert pixel(sonarfx, sheet(1, 1, 1, z=1), hole, background="transparent") == [0, 0, 0, 0]
    assert pixel(sonarfx, hole, sheet(1, 1, 1, z=1, blend="alpha"), background=[0, 0.2, 1]) == [0, 51, 255, 255]


@pytest.mark.parametrize("space", ["gamma", "linear"])
def test_a_white_ripple_has_no_dark_fringe(sonarfx, space):
    disc = {"mesh": "disc", "rotation": [-90, 0, 0], "scale": 4, "effect": {"type": "ripple"}}
    picture = sonarfx.picture(scene_of(disc, size=[96, 96], background="transparent", color_space=space))
    assert set(np.unique(picture[..., 3])) == {0, 64, 128, 191, 255}
    assert (picture[picture[..., 3] > 0][:, :3] == 255).all()


def test_glow_on_transparent_laid_over_black_is_the_glow_on_black(sonarfx):
    scene = scene_of({"mesh": "sphere", "scale": 2, "effect": GLOWING}, size=[64, 64], post=BLOOM)
    on_black, clear = sonarfx.picture(scene), sonarfx.picture({**scene, "background": "transparent"})
    assert 20 < on_black[32, 44, 0] < 250
    assert abs(clear[..., :3] * clear[..., 3:] / 255 - on_black[..., :3]).max() <= 2


def test_an_empty_transparent_frame_is_rgba_like_any_other(sonarfx):
    sonarfx.write("empty.json", scene_of(background="transparent", frames=1))
    sonarfx("render", "empty.json", "-o", "empty.png", "--quiet")
    assert (sonarfx.folder / "empty.png").read_bytes()[25] == 6
    assert (sonarfx.picture(scene_of(background="transparent")) == 0).all()


@pytest.mark.parametrize("space", ["gamma", "linear"])
@pytest.mark.parametrize("depth, step", [(8, 1), (16, 257)])
def test_unlit_colours_and_texels_come_back_as_they_were_given(sonarfx, space, depth, step):
    gray = {**sheet(), "effect": {"type": "unlit", "color": "#808080"}}
    assert pixel(sonarfx, gray, color_space=space, depth=depth)[:3] == [128 * step] * 3
    levels = np.arange(256).reshape(16, 16)
    sonarfx.write("levels.png", png_bytes(levels))
    card = {**sheet(scale=8), "effect": {"type": "unlit", "texture": "levels.png"}}
    picture = sonarfx.picture(scene_of(card, size=[16, 16], antialias="none", color_space=space, depth=depth))
    assert (np.round(picture[..., 1] / step) == levels).all()


def test_a_faint_ramp_is_smooth_in_16_bits_and_dithers_the_same_each_time(sonarfx):
    sonarfx.write("ramp.png", png_bytes([[10, 14]]))
    ramp = {"file": "ramp.png", "wrap": "clamp", "tiling": [0.5, 1], "offset": [0.25, 0]}
    card = {**sheet(scale=[256, 4, 1]), "effect": {"type": "unlit", "texture": ramp}}
    scene = scene_of(card, size=[1024, 32], post={"dither": True})
    assert len(np.unique(sonarfx.picture({**scene, "depth": 16, "post": {}})[16, :, 0])) > 500
    dithered = sonarfx.picture(scene)
    assert (dithered == sonarfx.picture(scene, time=3)).all()
    means = dithered[8:24, :, 0].reshape(16, 32, 32).mean((0, 2))
    assert abs(means - (10 + (np.arange(32) + 0.5) / 8)).max() < 0.05
    assert (dithered[:8, :, :3] == 0).all()
    assert (sonarfx.picture({**scene, "background": "transparent"})[:8] == 0).all()


def test_exposure_tone_mapping_and_vignette(sonarfx):
    gray = sheet(0.3, 0.3, 0.3)
    assert pixel(sonarfx, gray, post={"exposure": 1})[0] == 153
    assert pixel(sonarfx, sheet(4, 4, 4), post={"tonemap": "reinhard"})[0] == 204
    assert pixel(sonarfx, sheet(1, 1, 1), post={"tonemap": "aces"})[0] == round(255 * 2.54 / 3.16)
    corner = sonarfx.picture(scene_of(sheet(1, 1, 1), post={"vignette": 0.6}))[0, 0, 0]
    assert corner == round(255 * (1 - 0.6 * (7 / 8) ** 2))


@pytest.mark.parametrize("height", [48, 192, 768])
def test_bloom_is_three_gaussians_at_any_resolution(sonarfx, height):
    scene = scene_of({"mesh": "quad", "effect": GLOWING}, size=[height * 4 // 3, height], depth=16, post=BLOOM)
    shrink = height // 48
    glow = sonarfx.picture(scene)[..., 1].reshape(48, shrink, 64, shrink).mean((1, 3)) / 65535

    def blurred(count, deviation):
        """A unit-wide strip in the middle of `count` pixels, six to a unit."""
        x = (np.arange(count * 16) + 0.5) / 16 - count / 2
        weights = np.exp(-0.5 * ((x[:, None] - x[abs(x) < 3]) / deviation) ** 2)
        return (weights.sum(1) / 16 / (deviation * np.sqrt(2 * np.pi))).reshape(count, 16).mean(1)

    expected = np.mean([np.outer(blurred(48, d), blurred(64, d)) for d in 0.12 * 48 / np.array([1, 3, 9])], 0)
    expected *= 0.8 * 3 * (1 - 1 / 6)
    outside = np.ones((48, 64), bool)
    outside[21:27, 29:35] = False
    assert expected[outside].max() > 0.4
    assert abs(glow - expected)[outside].max() < 0.03


def test_motion_blur_is_the_mean_over_the_shutter(sonarfx):
    moving = sheet(1, 1, 1, scale=[4, 20, 1], position={"from": [0, 0, 0], "per_second": [40, 0, 0]})
    scene = scene_of(moving, fps=10, antialias="none", motion_blur={"shutter": 180, "samples": 8})
    assert list(sonarfx.picture(scene)[4, :, 0]) == [0, 64, 191, 255, 255, 191, 64, 0]


def test_a_crossfade_blends_the_first_quarter_with_what_follows_the_end(sonarfx):
    card = sheet()
    card["effect"]["color"] = {"from": [0, 0, 0], "per_second": [0.1, 0, 0]}
    scene = scene_of(card, duration=4, loop="crossfade", depth=16)
    reds = [sonarfx.picture(scene, time=t)[0, 0, 0] / 65535 for t in (0, 0.25, 1, 3.9)]
    assert reds == pytest.approx([0.4, 0.75 * 0.425 + 0.25 * 0.025, 0.1, 0.39], abs=1e-4)


def test_vertex_colours_are_interpolated_and_decoded(sonarfx):
    sonarfx.write("tinted.obj", "v 4 -4 0 0 1 0.5\nv -4 -4 0 1 1 0.5\nv -4 4 0 1 1 0.5\nv 4 4 0 0 1 0.5\nf 1 2 3 4\n")
    card = {"mesh": "tinted.obj", "cull": "none", "effect": {"type": "unlit"}}
    row = sonarfx.picture(scene_of(card, depth=16))[4] / 65535
    assert row[:, 0] == pytest.approx((np.arange(8) + 0.5) / 8, abs=1e-4)
    glowing = {**card, "effect": {"type": "lambert", "emission": [0.2, 0, 0]}}
    assert pixel(sonarfx, glowing, lights=[], ambient=[0, 0, 0.8]) == [51, 0, 102, 255]
    linear = sonarfx.picture(scene_of(card, depth=16, color_space="linear"))[4] / 65535
    assert linear[:, 2] == pytest.approx([0.5] * 8, abs=1e-4)
    assert linear[3, 0] == pytest.approx(1.055 * (3.5 / 8) ** (1 / 2.4) - 0.055, abs=1e-4)
