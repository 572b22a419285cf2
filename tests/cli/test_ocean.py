"""The ocean's depth, surf, waves and reflections, and blended objects in and above it."""

import numpy as np
import pytest

from reference import floor, floor_points, from_above

# Black water that does not move. Its only foam is the line at the waterline, which is white.
STILL = {"type": "ocean", "light": "black", "dark": "black", "map": "black", "bump": "gray", "glint": 0,
         "wave": "black", "noise": "white", "wave_range": 0, "foam_width": 0}
WHITE, RED = {"type": "unlit"}, {"type": "unlit", "color": [1, 0, 0]}


def sea(*objects, water=STILL, **rest):
    return {"size": [128, 128], "depth": 16, "antialias": "none", "camera": from_above(8), "ambient": [1, 1, 1],
            "objects": [floor(400, water), *objects], **rest}


def shown(depth, clarity=1.5):
    return 0.8 * np.clip(1 - depth / clarity, 0, 1) ** 3


def test_a_sloping_bed_fades_with_its_real_depth(sonarfx):
    bed = {"mesh": "plane", "scale": 1.8, "rotation": [0, 0, -10], "position": [0, -1.6, 0], "effect": WHITE}
    scene = sea(bed, water={**STILL, "clarity": 2.5})
    depth = 1.6 + floor_points(scene)[..., 0] * np.tan(np.radians(10))
    assert abs(sonarfx.picture(scene)[..., 0] / 65535 - shown(depth, 2.5)).max() < 2e-3


def test_depth_is_the_mean_of_the_way_down_and_the_way_back(sonarfx):
    scene = sea(floor(400, WHITE, position=[0, -0.3, 0]), camera={"position": [0, 6, -8], "look_at": [0, 0, 0], "fov": 40})
    ray = 0.3 * np.linalg.norm(floor_points(scene) - [0, 6, -8], axis=2) / 6
    assert abs(sonarfx.picture(scene)[..., 0] / 65535 - shown((0.3 + ray) / 2)).max() < 2e-3


@pytest.mark.parametrize("antialias", ["none", "edges", "full", "best"])
def test_no_background_shows_at_a_shore_without_a_bed(sonarfx, antialias):
    shoal = {"mesh": "cube", "position": [4, -0.6, 0], "rotation": [0, 20, 0]}
    scene = sea({"mesh": "sphere", "scale": [6, 1, 5]}, shoal, water="ocean", antialias=antialias,
                camera={"position": [0, 9, -9], "fov": 50}, background="transparent")
    assert (sonarfx.picture(scene)[..., 3] == 65535).all()


def test_a_cube_in_the_sea_has_a_line_of_foam_and_no_ghost(sonarfx):
    cube = {"mesh": "cube", "scale": [4, 6, 4], "effect": RED}
    scene = sea(cube, water={**STILL, "foam_width": 0.2}, size=[256, 256],
                camera={"position": [0, 10, -10], "look_at": [0, 0, 0], "ortho_size": 4})
    picture, (x, _, z) = sonarfx.picture(scene) / 65535, floor_points(scene).transpose(2, 0, 1)
    ahead = np.where(abs(x) < 1.9, -2 - z, np.nan)
    assert picture[(ahead > 0.06) & (ahead < 0.16)][:, :3].min() > 0.99
    assert picture[ahead > 1.25][:, :3].max() == 0
    assert (picture[..., 0] - picture[..., 1])[ahead > 0.22].max() < 0.01


def wall_scene(*beds, **rest):
    return sea(*beds, {"mesh": "cube", "scale": 4, "effect": WHITE},
               camera={"position": [0, 10, -10], "look_at": [0, 0, 0], "ortho_size": 4}, **rest)


@pytest.mark.parametrize("bed", [floor(40, WHITE, position=[0, -0.5, 0]),
                                 {"mesh": "cube", "scale": [40, 9, 40], "position": [0, -5, 0], "rotation": [0, 30, 0], "effect": WHITE}])
def test_a_wall_in_the_shallows_is_no_darker_than_the_bed(sonarfx, bed):
    assert sonarfx.picture(wall_scene(bed))[..., 0].min() / 65535 == pytest.approx(shown(0.5 * (1 + np.sqrt(2)) / 2), abs=2e-3)


def test_a_long_plank_is_no_bed(sonarfx):
    plank = {"mesh": "cube", "scale": [90, 0.1, 0.5], "position": [10, -0.2, -10], "rotation": [0, -45, 0], "effect": WHITE}
    assert np.array_equal(sonarfx.picture(wall_scene(plank)), sonarfx.picture(wall_scene()))


def test_a_bed_comes_into_sight_as_the_water_clears(sonarfx):
    water = {**STILL, "clarity": {"from": 0.4, "per_second": 1}}
    sonarfx.write("clear.json", wall_scene(floor(40, WHITE, position=[0, -0.5, 0]), water=water, frames=2, fps=1))
    assert sonarfx("hash", "clear.json", "--threads", 1).stdout.endswith(sonarfx("hash", "clear.json", "--frames", 1).stdout)


def test_foam_in_the_dark_is_no_darker_than_the_water(sonarfx):
    scene = sea({"mesh": "cube", "scale": [4, 6, 4], "effect": WHITE}, lights=[], ambient=[0, 0, 0],
                water={**STILL, "pure": 1, "pure_color": [0.2, 0.4, 0.7], "strength": 0, "foam_width": 0.5})
    picture, distance = sonarfx.picture(scene)[..., :3] / 65535, abs(floor_points(scene)).max(axis=2)
    assert abs(picture[(distance > 2.1) & (distance < 2.3)] - picture[0, 0, 2]).max() < 2e-3 < picture[0, 0, 2] - 0.5


def test_the_foam_follows_a_moving_island(sonarfx):
    island = {"mesh": {"type": "cylinder", "segments": 256}, "scale": [4, 1, 4], "effect": RED,
              "position": {"from": [-3, 0, 1], "per_second": [5, 0, -2]}}
    scene = sea(island, water={**STILL, "foam_width": 0.5}, frames=2, fps=1)
    sonarfx.write("isle.json", scene)
    raw = sonarfx("render", "isle.json", "-o", "-", "--threads", 1, "--quiet", text=False).stdout
    for picture, centre in zip(np.frombuffer(raw, "<u2").reshape(2, 128, 128, 4), ([-3, 0, 1], [2, 0, -1])):
        distance = np.linalg.norm(floor_points(scene) - centre, axis=2) - 2
        assert (picture[(distance > 0.1) & (distance < 0.4)] > 65500).all()
        assert not picture[distance > 3.1][:, :3].any()


def test_far_rocks_leave_the_visible_shore_as_it_is(sonarfx):
    scene = sea({"mesh": "sphere", "scale": [6, 2, 5]}, camera={"position": [0, 9, -9], "fov": 50})
    scene["objects"][0] = floor(12000, {"type": "ocean", "wave_size": 1})
    rocks = [{"mesh": "cube", "scale": 30, "position": [x, 0, z]} for x in (-5000, 5000) for z in (-5000, 5000)]
    assert (sonarfx.picture(scene) == sonarfx.picture({**scene, "objects": scene["objects"] + rocks})).all()


def test_with_a_wave_size_the_mesh_does_not_matter(sonarfx):
    water = {"type": "ocean", "wave_size": 2}
    small = sonarfx.picture(sea(objects=[floor(20, water)]), time=3) / 65535
    large = sonarfx.picture(sea(objects=[{"mesh": "disc", "scale": 900, "position": [70, 0, 9], "effect": water}]), time=3) / 65535
    assert abs(small - large).max() < 0.01 and small[..., 1].std() > 0.02


def test_waves_do_not_repeat_with_their_texture(sonarfx):
    """A row across 700 waves is unlike itself at any shift."""
    green = sonarfx.picture(sea(size=[2048, 64], camera=from_above(11), objects=[floor(800, {"type": "ocean", "wave_size": 1})]))[..., 1]
    green = green - green.mean()
    likeness = np.fft.irfft(abs(np.fft.rfft(green, 4096)) ** 2).sum(0)
    assert (likeness[20:1024] / likeness[0]).max() < 0.3


def test_the_horizon_does_not_shimmer(sonarfx):
    scene = sea(size=[256, 144], camera={"position": [0, 2, 0], "look_at": [0, 2, 9], "far": 1e5}, antialias="edges",
                lights=[{"direction": [0, -0.2, -1]}], objects=[floor(1e5, {"type": "ocean", "wave_size": 0.5})])
    now, next_frame = (sonarfx.picture(scene, time=t)[73:78] / 65535 for t in (1, 1 + 1 / 30))
    assert abs(now - next_frame).max() < 0.02


def test_calm_water_mirrors_a_post_and_the_sky_by_fresnels_rule(sonarfx):
    post = {"mesh": "quad", "position": [1, 1.5, 0], "scale": [2, 3, 1], "effect": RED}
    scene = sea(post, water={**STILL, "depth": "none", "reflection_strength": 0.5, "reflection_scale": 1},
                background=[0, 0, 1], camera={"position": [0, 9, -12], "look_at": [0, 0, 0], "ortho_size": 4})
    picture, (x, _, z) = sonarfx.picture(scene) / 65535, floor_points(scene).transpose(2, 0, 1)
    share = 0.5 * (0.12 + 0.88 * (1 - 0.6) ** 4)
    assert abs(picture[(abs(x - 1) < 0.9) & (abs(z + 2) < 1.8)][:, :3] - [share, 0, 0]).max() < 2e-3
    assert abs(picture[(x < -0.1) | (z < -4.2)][:, :3] - [0, 0, share]).max() < 2e-3


def test_the_normal_pass_shows_the_waves(sonarfx):
    scene = sea(water={"type": "ocean", "wave_size": 1}, passes=["normal"])
    normals = sonarfx.picture(scene)[..., :3] / 65535 * 2 - 1
    assert abs(np.linalg.norm(normals, axis=2) - 1).max() < 1e-3
    assert abs(normals.mean(axis=(0, 1)) - [0, 0, 1]).max() < 0.1 and normals[..., :2].std() > 0.02


def orbit_reds(sonarfx, height, water):
    """The ball's least and greatest red in each frame of a turn about it."""
    ball = {"mesh": "sphere", "position": [6, height, 0], "blend": "additive", "effect": RED}
    sonarfx.write("orbit.json", sea(ball, water=water, size=[48, 48], frames=12, fps=1, camera={
        "position": [6, height + 1, -8], "look_at": [6, height, 0], "fov": 12, "orbit": {"per_second": 30}}
        if height >= 0 else {"position": [6, 8, -8], "look_at": [6, height, 0], "fov": 12, "orbit": {"per_second": 30}}))
    raw = sonarfx("render", "orbit.json", "-o", "-", "--quiet", text=False).stdout
    return np.frombuffer(raw, "<u2").reshape(12, 48, 48, 4)[..., 0] / 65535


@pytest.mark.parametrize("depth", ["auto", "none"])
def test_a_blended_ball_keeps_to_its_side_of_the_water(sonarfx, depth):
    assert (orbit_reds(sonarfx, 1, {**STILL, "depth": depth})[:, 24, 24] == 1).all()
    veil = {**STILL, "depth": depth, "alpha": 0.75}
    assert abs(orbit_reds(sonarfx, -3, veil)[:, 24, 24] - 0.25).max() < 1e-3
    half_in = orbit_reds(sonarfx, 0, {**veil, "clarity": 0.01})
    assert (half_in[:, 16, 24] == 1).all() and abs(half_in[:, 33, 24] - 0.25).max() < 1e-3


def test_a_blended_object_fades_with_depth_as_an_opaque_one_does(sonarfx):
    for blend in "opaque", "alpha", "additive":
        scene = sea(floor(4, WHITE, position=[0, -0.5, 0], blend=blend))
        assert sonarfx.picture(scene)[64, 64, 0] / 65535 == pytest.approx(shown(0.5), abs=1e-3)


def test_a_shadow_on_the_water_takes_three_quarters_of_the_suns_share(sonarfx):
    """The sun is straight above, and gives half of the light."""
    roof = floor(4, RED, position=[0, 20, 0], cull="none")
    scene = sea(roof, water={**STILL, "light": "gray", "dark": "gray"}, lights=[{"direction": [0, -1, 0], "shadows": True}])
    green = sonarfx.picture(scene)[..., 1]
    assert green[64, 64] / green[64, 10] == pytest.approx(1 - 0.75 / 2, abs=2e-3)
