"""Lamps, shadows and ambient occlusion, against answers known on paper."""

import numpy as np
import pytest

from reference import floor, floor_points, from_above, png_bytes, unit

FULL = 65535
SUN = {"direction": [1, -1, 0], "shadows": True}
LIT = np.sqrt(0.5)


def ground_scene(lights, *objects, **rest):
    return {"size": [128, 128], "depth": 16, "antialias": "none", "ambient": [0, 0, 0], "camera": from_above(4),
            "lights": lights, "objects": [floor(40, "lambert"), *objects], **rest}


def red(sonarfx, scene, **options):
    return sonarfx.picture(scene, **options)[..., 0] / FULL


def card(height, size=1, **rest):
    return {**floor(size, "lambert"), "position": [0, height, 0], **rest}


def square_distance(points, centre):
    return np.abs(points[..., [0, 2]] - centre).max(axis=2)


# ---- Lamps

@pytest.mark.parametrize("reach", [None, 4])
@pytest.mark.parametrize("mesh", ["quad", "plane"])
def test_a_point_light_falls_with_the_square_of_the_distance(sonarfx, reach, mesh):
    scene = ground_scene([{"type": "point", "position": [1, 2, -0.5], "color": [3, 3, 3], "range": reach}])
    if mesh == "plane":
        scene["objects"] = [{"mesh": "plane"}]
    distance = np.linalg.norm(floor_points(scene) - [1, 2, -0.5], axis=2)
    window = np.clip(1 - (distance / reach) ** 4, 0, 1) if reach else 1
    assert abs(red(sonarfx, scene) - 3 * (2 / distance) / distance ** 2 * window).max() < 1e-4


def test_a_spot_lights_its_cone_and_nothing_else(sonarfx):
    spot = {"type": "spot", "position": [-1, 3, 0], "direction": [0.3, -1, 0], "angle": 60, "color": [8, 8, 8]}
    scene = ground_scene([spot])
    rays = floor_points(scene) - spot["position"]
    distance = np.linalg.norm(rays, axis=2)
    angle = np.degrees(np.arccos(rays @ unit(spot["direction"]) / distance))
    picture, whole = red(sonarfx, scene), 8 * 3 / distance ** 3
    assert abs(picture - whole)[angle < 24].max() < 1e-4
    assert (picture[angle > 30] == 0).all()
    assert ((picture > 0) & (picture < whole))[(angle > 25) & (angle < 29)].all()


def test_lamps_move_with_keys_and_parents(sonarfx):
    lamp = {"type": "point", "position": [2, 1, 1]}
    keyed = {**lamp, "position": {"from": [0, 1, 1], "per_second": [1, 0, 0]}}
    carried = {**lamp, "position": [-1, 0, 0], "parent": "arm"}
    arm = {"name": "arm", "position": [2, 1, 0], "rotation": [0, 90, 0]}
    expected = red(sonarfx, ground_scene([lamp]))
    assert expected.max() > 0.99
    assert abs(red(sonarfx, ground_scene([keyed]), time=2) - expected).max() < 1e-4
    assert abs(red(sonarfx, ground_scene([carried], arm)) - expected).max() < 1e-4


def test_a_point_light_reaches_the_effects_that_are_shaded_at_vertices(sonarfx):
    sonar = {"type": "sonar", "shading": "vertex", "amplitude": 0}
    scene = ground_scene([{"type": "point", "position": [0, 6, 0], "color": [30, 30, 30]}])
    scene["objects"] = [{"mesh": {"type": "plane", "segments": 60, "rings": 60}, "effect": sonar}]
    distance = np.linalg.norm(floor_points(scene) - [0, 6, 0], axis=2)
    assert abs(red(sonarfx, scene) - 30 * 6 / distance ** 3).max() < 2e-3


# ---- Where shadows lie

@pytest.mark.parametrize("antialias", ["none", "edges", "full"])
def test_a_sun_casts_a_shadow_where_it_should(sonarfx, antialias):
    scene = ground_scene([SUN], card(2), antialias=antialias)
    picture, distance = red(sonarfx, scene), square_distance(floor_points(scene), [2, 0])
    assert (picture[distance < 0.35] == 0).all()
    assert abs(picture[distance > 0.65] - LIT).max() < 1e-4
    assert (LIT - picture).sum() / LIT / 16 ** 2 == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("kind", [{"type": "point"}, {"type": "spot", "direction": [1, -2, 0], "angle": 100}])
def test_a_lamp_casts_a_larger_shadow(sonarfx, kind):
    lamp = {**kind, "position": [-2, 4, 0], "color": [10, 10, 10]}
    scene = ground_scene([{**lamp, "shadows": True}], card(2))
    picture, plain = red(sonarfx, scene), red(sonarfx, ground_scene([lamp], card(2)))
    distance = square_distance(floor_points(scene), [2, 0])
    assert (picture[distance < 0.8] == 0).all() and (plain[distance < 0.8] > 0.05).all()
    assert abs(picture - plain)[distance > 1.25].max() < 1e-4


@pytest.mark.parametrize("softness", [0, 0.3])
@pytest.mark.parametrize("light, area", [(SUN, 1), ({"type": "spot", "position": [-2, 4, 0], "direction": [1, -1, 0], "color": [10, 10, 10]}, 4)])
def test_the_shadow_of_a_thin_thing_takes_as_much_light_as_falls_on_it(sonarfx, light, area, softness):
    """It is narrower than the filter, so all of it is the faint edge that a short cut could skip."""
    def seen(shadows):
        stick = {**card(2), "scale": [0.05, 1.6, 1], "rotation": [90, 25, 0]}
        return red(sonarfx, ground_scene([{**light, "shadows": shadows, "softness": softness}], stick, size=[512, 512]))

    plain, shadowed = seen(False), seen(True)
    lost = (1 - shadowed[plain > 0.01] / plain[plain > 0.01]).sum() / 64 ** 2
    assert lost == pytest.approx(0.05 * 1.6 * area, rel=0.05)


def test_a_point_light_casts_in_every_direction(sonarfx):
    posts = [{"mesh": "cube", "position": [x, 0.5, z], "scale": [0.4, 1, 0.4]}
             for x, z in [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1)]]
    bulb = {"mesh": "sphere", "position": [0, 0.5, 0], "scale": 0.2}
    picture = red(sonarfx, ground_scene([{"type": "point", "position": [0, 0.5, 0], "shadows": True}], bulb, *posts))
    at = lambda x, z: picture[round(64 - 16 * z), round(64 + 16 * x)]
    assert [at(*place) for place in [(3, 0), (-3, 0), (0, 3), (0, -3), (3, 3), (-3, -3)]] == [0] * 6
    assert at(3, -3) > 0.005 and at(-3, 3) > 0.005


def is_blocked(points, lamp, centre, size):
    """Whether the segment from each point to the lamp meets an upright box."""
    ends = (centre + np.multiply.outer([-0.5, 0.5], size)[:, None, None] - points) / (lamp - points)
    return ends.min(axis=0).max(axis=2).clip(0) < ends.max(axis=0).min(axis=2).clip(max=1)


@pytest.mark.parametrize("seed", range(12))
def test_a_lamps_shadows_are_where_rays_are_blocked_however_far_it_is(sonarfx, seed):
    random = np.random.default_rng(seed)
    way = unit([random.uniform(-1, 1), random.uniform(0.7, 1), random.uniform(-1, 1)])
    lamp = way * [4, 12, 60][seed % 3]
    light = {"type": ["point", "spot"][seed % 2], "position": lamp.tolist(), "direction": (-way).tolist(), "angle": 100,
             "color": [lamp @ lamp / 2] * 3}
    boxes = [(random.uniform([-2, 0.3, -2], [2, 1, 2]), random.uniform(0.3, 0.9, 3)) for _ in range(6)]
    camera = {"position": [random.uniform(-3, 3), 5, -4], "look_at": [0, 0, 0], **({"fov": 45} if seed < 8 else {"ortho_size": 3})}
    objects = [{"mesh": "cube", "position": centre.tolist(), "scale": size.tolist(), "effect": "holdout"} for centre, size in boxes]
    scene = ground_scene([light], *objects, camera=camera, size=[320, 240])
    plain, shadowed = red(sonarfx, scene), red(sonarfx, {**scene, "lights": [{**light, "shadows": True}]})

    blocked = np.logical_or.reduce([is_blocked(floor_points(scene), lamp, *box) for box in boxes])
    around = np.lib.stride_tricks.sliding_window_view(blocked, (7, 7))
    plain, shadowed = plain[3:-3, 3:-3], shadowed[3:-3, 3:-3]
    dark, lit = around.all(axis=(2, 3)) & (plain > 0.01), ~around.any(axis=(2, 3)) & (plain > 0.01)
    assert dark.sum() > 100 and (shadowed[dark] < 0.05 * plain[dark]).all()
    assert (shadowed[lit] > 0.95 * plain[lit]).all()


def test_what_is_close_to_a_bulb_casts_on_a_vast_ground(sonarfx):
    scene = ground_scene([{"type": "point", "position": [0, 1, 0], "shadows": True}], card(0.99, 0.02))
    scene["objects"][0] = floor(100000, "lambert")
    picture, distance = red(sonarfx, scene), square_distance(floor_points(scene), [0, 0])
    assert (picture[distance < 0.8] == 0).all() and (picture[(distance > 1.2) & (distance < 3)] > 0.01).all()


@pytest.mark.parametrize("light", [{}, {"type": "spot", "position": [0, 60, 0], "color": [3600] * 3}])
def test_softness_is_the_width_of_the_edge(sonarfx, light):
    for softness in 0.5, 1.5:
        scene = ground_scene([{**light, "direction": [0, -1, 0], "shadows": True, "softness": softness}],
                             {"mesh": "cube", "position": [-10, 20, 0], "scale": [20, 1, 20]})
        row, x = red(sonarfx, scene)[64], floor_points(scene)[64, :, 0]
        row = row / red(sonarfx, ground_scene([{**light, "direction": [0, -1, 0]}]))[64]
        edge = x[(row > 0.002) & (row < 0.998)]
        assert 0.7 * softness < len(edge) / 16 < 1.1 * softness
        assert abs(edge.mean()) < 0.1 * softness and (np.diff(row) >= -1e-4).all()


def test_a_soft_shadow_has_no_steps_near_its_caster(sonarfx):
    ball = {"mesh": "sphere", "position": [0, 1, 0], "scale": 2, "effect": "holdout"}
    scene = ground_scene([{"direction": [0.5, -1, 0.2], "shadows": True, "softness": 2}], ball, size=[512, 512])
    picture, beside = red(sonarfx, scene), np.linalg.norm(floor_points(scene), axis=2) > 1.1
    assert picture[beside].min() < 0.6
    assert abs(np.diff(picture, 2, axis=1))[beside[:, 1:-1]].max() < 0.01


def test_what_casts_and_what_does_not(sonarfx):
    def shadowed(caster, **options):
        picture = red(sonarfx, ground_scene([SUN], caster), **options)
        return picture[64, 92] == 0, picture[64, 100] == 0

    assert shadowed(card(2, rotation=[-90, 0, 0])) == (True, True)
    assert shadowed(card(2, effect="holdout")) == (True, True)
    assert shadowed(card(2, cast_shadows=False)) == (False, False)
    assert shadowed(card(2, blend="alpha")) == (False, False)
    moving = card(2, position={"from": [0, 2, 0], "per_second": [0.5, 0, 0]})
    assert shadowed(moving, time=1) == (False, True)
    sonarfx.write("half.png", png_bytes([[255, 0]]))
    cut_out = {"type": "ripple", "gradient": {"file": "half.png", "filter": "nearest"}, "noise": "white",
               "edge_fade": False, "speed": [0, 0]}
    assert shadowed(card(2, effect=cut_out)) == (True, False)


@pytest.mark.parametrize("light", [{"direction": [-1, -1, 0]}, {"type": "point", "position": [8, 506, 32], "color": [128] * 3}])
def test_a_vast_coarse_sphere_is_shadowed_where_it_is_seen(sonarfx, light):
    """Its triangles lie more than a unit under the surface that its normals describe."""
    roof = {"mesh": "cube", "position": [6, 504, 32], "scale": [60, 0.2, 60]}
    scene = ground_scene([light], size=[320, 180], objects=[{"mesh": "sphere", "scale": 1000}, roof],
                         camera={"position": [0, 499.9, 30.6], "look_at": [0, 497.9, 32.6], "fov": 30})
    assert red(sonarfx, scene).min() > 0.1 and not red(sonarfx, {**scene, "lights": [{**light, "shadows": True}]}).any()


def test_a_floor_shadows_what_lies_under_it(sonarfx):
    scene = ground_scene([{"direction": [0, -1, 0], "shadows": True}], card(-2),
                         camera={"position": [0, -1, 0], "look_at": [0, -2, 0], "ortho_size": 0.4})
    assert red(sonarfx, scene).max() == 0


@pytest.mark.parametrize("light", [{}, {"type": "point", "position": [0, 20, -30], "color": [3000] * 3}])
def test_a_mirror_shows_the_shadows_of_what_the_camera_cannot_see(sonarfx, light):
    mirror = {"type": "stage", "ring_thickness_min": 0, "ring_thickness_max": 0, "grid_scale": 1000,
              "reflection_strength": 1, "reflection_blur": 0, "reflection_scale": 1, "reflection_fade": 0}
    wall = {"mesh": "quad", "position": [0, 20, 20], "scale": 20}
    blocker = {"mesh": "quad", "position": [-5, 20, 15], "scale": 10, "reflect": False}
    scene = ground_scene([{**light, "direction": [0, 0, 1], "shadows": True}],
                         camera={"position": [0, 5, -5], "look_at": [0, 0, 0], "fov": 10})
    scene["objects"] = [floor(30, mirror), wall, blocker]
    picture = red(sonarfx, scene)
    assert picture[:, :56].max() == 0 and picture[:, 72:].min() > 0.99


# ---- Acne, gaps and crawling

@pytest.mark.parametrize("elevation", [4, 25, 60, 90])
@pytest.mark.parametrize("mesh", ["sphere", "cube", "cylinder", {"type": "sphere", "segments": 12}])
def test_a_convex_thing_never_shadows_itself(sonarfx, elevation, mesh):
    sun = {"direction": [np.cos(np.radians(elevation)), -np.sin(np.radians(elevation)), 0.1]}
    scene = {"size": [160, 160], "camera": {"position": [0.3, 1, -1.6]}, "objects": [{"mesh": mesh, "rotation": [0, 20, 0]}]}
    plain, shadowed = (sonarfx.picture({**scene, "lights": [{**sun, "shadows": on}]}) for on in (False, True))
    # A shadow is looked up at the pixel's centre, which on the outline may lie far off the thing.
    inside = np.logical_and.reduce([np.roll(plain[..., 0] > 0, step, axis) for step in (-1, 1) for axis in (0, 1)])
    errors = abs(plain - shadowed).max(axis=2)
    assert errors[inside].max() <= 2 and (errors > 2).sum() <= 1


@pytest.mark.parametrize("elevation", [5, 45])
def test_a_ground_that_runs_to_the_horizon_has_no_acne(sonarfx, elevation):
    sun = {"direction": [np.cos(np.radians(elevation)), -np.sin(np.radians(elevation)), 0]}
    scene = {"size": [160, 90], "camera": {"position": [0, 1.7, 0], "look_at": [0, 1, 10], "far": 50000},
             "objects": [{"mesh": "cube", "scale": [100000, 2, 100000], "position": [0, -1, 0]}]}
    plain, shadowed = (sonarfx.picture({**scene, "lights": [{**sun, "shadows": on}]}) for on in (False, True))
    assert abs(plain - shadowed).max() <= 1


@pytest.mark.parametrize("light", [{"direction": [-1, -0.025, 0.3], "color": [20] * 3}, {"direction": [-1, -0.003, 0.3], "color": [200] * 3},
                                   {"type": "point", "position": [0, 0.025, 0], "color": [200] * 3}])
@pytest.mark.parametrize("mesh", ["cube", "cylinder"])
def test_a_face_in_raking_light_has_no_acne(sonarfx, light, mesh):
    scene = ground_scene([light], objects=[{"mesh": mesh, "position": [0, -1, 0], "scale": [20, 2 if mesh == "cube" else 1, 20]}])
    plain, shadowed = red(sonarfx, scene), red(sonarfx, {**scene, "lights": [{**light, "shadows": True}]})
    assert plain.mean() > 0.1 and abs(plain - shadowed).max() < 1e-3


@pytest.mark.parametrize("origin", [0, 1e6])
def test_a_shadow_touches_its_caster_and_a_lit_corner_stays_lit(sonarfx, origin):
    block = {"mesh": "cube", "position": [origin, 1, 0], "scale": 2}
    scene = ground_scene([SUN], camera={"position": [origin, 10, 0], "look_at": [origin, 0, 0], "ortho_size": 4})
    scene["objects"] = [{"mesh": "cube", "scale": [40, 1, 40], "position": [origin, -0.5, 0]}, block]
    row = red(sonarfx, scene)[64]
    assert (row[80:108] == 0).all()
    assert abs(row[:48] - LIT).max() < 0.01


def test_a_shadow_stays_put_as_the_camera_moves(sonarfx):
    """The camera moves by whole pixels, so that the pictures can be laid on each other."""
    def seen_from(pixels):
        camera = {"position": [pixels / 16, 10, 0], "look_at": [pixels / 16, 0, 0], "ortho_size": 4}
        scene = ground_scene([{"direction": [1, -1.3, 0.4], "shadows": True}], card(2, rotation=[90, 30, 0]), camera=camera)
        return red(sonarfx, scene)[:, 84 - pixels:120 - pixels]

    first = seen_from(0)
    assert ((first > 0.1) & (first < 0.6)).sum() > 20
    assert all(abs(seen_from(pixels) - first).max() < 1e-3 for pixels in (1, 7, 50))


def test_a_fine_shadow_seen_at_a_slant_is_an_even_grey(sonarfx):
    """Slats that block half the sun, a little over a row of pixels apart, on the ground far away."""
    slats = {"mesh": "quad", "rotation": [90, 0, 0], "scale": [40, 1 / 16, 1], "position": [0, 12, 20],
             "repeat": {"count": [1, 1, 80], "spacing": 1 / 8}}
    camera = {"position": [0, 4, 0], "look_at": [0, 0, 20], "fov": 40}
    scene = ground_scene([{"direction": [0, -1, 0], "shadows": True}], slats, camera=camera, size=[8, 720])
    scene["objects"][0] = floor(100, "lambert")
    assert abs(red(sonarfx, scene)[350:370] - 0.5).max() < 0.2


@pytest.mark.parametrize("antialias", ["edges", "full", "best"])
@pytest.mark.parametrize("lens", [{"ortho_size": 1}, {"fov": 1}])
def test_walls_seen_edge_on_leave_no_specks_in_a_shadow(sonarfx, antialias, lens):
    """Each is thinner than a pixel, whose centre's ray meets its plane far from the roof."""
    walls = {"mesh": "quad", "rotation": [0, 89.7, 0], "scale": [0.4, 0.5, 1], "cull": "none", "cast_shadows": False,
             "repeat": {"count": [17, 1, 1], "spacing": 0.0537}}
    scene = ground_scene([SUN], camera={"position": [0, 0, -115], "look_at": [0, 0, 0], **lens}, antialias=antialias,
                         size=[128, 64])
    roof = {**card(1.5), "position": [-1.5, 1.5, 0], "scale": [3, 1, 1]}
    assert (red(sonarfx, {**scene, "objects": [walls]}) > 0).sum() > 20
    assert not red(sonarfx, {**scene, "objects": [walls, roof]}).any()


@pytest.mark.parametrize("card_speed", [0, 0.5])
def test_frames_that_share_shadow_maps_are_as_they_are_alone(sonarfx, card_speed):
    """The camera leaves some cascades behind and keeps others, and two suns need the same maps."""
    sun = {"direction": [1, -1.3, 0.4], "color": [0.3, 0.3, 0.3], "shadows": True}
    bulb = {"type": "point", "position": [1, 4, 0], "color": [4, 4, 4], "shadows": True}
    posts = {"mesh": "cube", "position": [-3, 0.5, 0], "repeat": {"count": [3, 1, 20], "spacing": 3}}
    camera = {"position": {"from": [0, 3, -6], "per_second": [0, 0, 4]}, "rotation": [25, 0, 0]}
    drifting = card(2, position={"from": [0, 2, 3], "per_second": [card_speed, 0, 0]})
    sonarfx.write("scene.json", ground_scene([sun, sun, bulb], posts, drifting, camera=camera, frames=12, fps=4))

    def hashes(*options):
        return sonarfx("hash", "scene.json", *options).stdout.splitlines()

    alone = [line for frame in range(12) for line in hashes("--frames", frame)]
    assert len({line.split()[0] for line in alone}) == 12
    assert hashes("--threads", 1) == alone and hashes("--threads", 7) == alone


# ---- Ambient occlusion

def corner_scene(occlusion, **rest):
    wall = {"mesh": "cube", "position": [0, 5, 5], "scale": [40, 10, 10]}
    return ground_scene([], wall, ambient=[1, 1, 1], ambient_occlusion=occlusion,
                        camera={"position": [0, 6, -6], "look_at": [0, 0, 0], "fov": 30}, **rest)


def test_occlusion_darkens_a_crease_within_its_radius(sonarfx):
    for radius in 0.5, 1.5:
        scene = corner_scene({"radius": radius})
        picture, away = red(sonarfx, scene)[64:, 64], -floor_points(scene)[64:, 64, 2]
        assert 0.4 < picture[0] < 0.8
        assert (picture[away > radius + 0.2] > 0.999).all() and (picture[away < radius / 2] < 0.99).all()


def test_occlusion_takes_only_from_the_ambient_light(sonarfx):
    weak, usual = red(sonarfx, corner_scene({"strength": 0.5})), red(sonarfx, corner_scene(True))
    assert usual.min() < weak.min() < 0.95
    assert (red(sonarfx, corner_scene(False)) == 1).all()
    sun = {"lights": [{}], "ambient": [0, 0, 0]}
    assert (red(sonarfx, {**corner_scene(True), **sun}) == red(sonarfx, {**corner_scene(False), **sun})).all()


def test_occlusion_is_steady_as_the_camera_slides_along_a_crease(sonarfx):
    def seen_from(x):
        return red(sonarfx, {**corner_scene(True), "camera": {"position": [x, 6, -6], "look_at": [x, 0, 0], "fov": 30}})

    first = seen_from(0)
    assert abs(seen_from(0.013) - first).max() < 0.01
    assert np.ptp(first[:, 32:96], axis=1).max() < 0.03


def test_a_convex_thing_does_not_occlude_itself(sonarfx):
    scene = {"size": [128, 128], "camera": {"position": [0.3, 1, -1.6]}, "lights": [], "ambient": [0.8, 0.8, 0.8],
             "objects": [{"mesh": "sphere"}]}
    assert abs(sonarfx.picture(scene) - sonarfx.picture({**scene, "ambient_occlusion": True})).max() <= 4


def test_a_large_picture_has_the_same_shadows_and_occlusion_at_every_width(sonarfx, instruction_sets):
    """Only there are a vector's pixels close enough together to share their texels."""
    blocks = {"mesh": "cube", "position": [-1, 0.3, -4], "scale": 0.6, "rotation": [0, 30, 0], "repeat": {"count": [3, 1, 12], "spacing": 1}}
    scene = ground_scene([SUN], blocks, size=[203, 1081], ambient=[0.3, 0.3, 0.3], ambient_occlusion=True, antialias="edges",
                         camera={"position": [0, 3, -6], "look_at": [0, 0, -1]})
    first, *others = (red(sonarfx, scene, env={"SONARFX_ISA": isa}) for isa in instruction_sets)
    assert len(np.unique(first)) > 1000 and all(np.array_equal(first, other) for other in others)
