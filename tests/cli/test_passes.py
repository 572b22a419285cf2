"""Depth, normals, ids and motion, against geometry that is worked out here."""

import base64
import json

import numpy as np
import pytest
from PIL import Image

from exr_files import render_layers, stacked
from png_files import flat, png

SIDE = 64
ZOOM = SIDE / 2  # pixels for each unit of x / z, in a view of 90 degrees
CAMERA = {"position": [0, 0, 0], "look_at": [0, 0, 1], "fov": 90, "near": 1, "far": 101}
# The pixels' centres, right and up from the middle of the picture.
X, Y = np.meshgrid(np.arange(SIDE) + 0.5 - SIDE / 2, SIDE / 2 - 0.5 - np.arange(SIDE))
MIDDLE = (SIDE // 2, SIDE // 2)


def scene(*objects, camera=None, **keys):
    return {"size": [SIDE, SIDE], "fps": 10, "frames": 8, "camera": {**CAMERA, **(camera or {})},
            "objects": list(objects), **keys}


def card(z, scale=4, x=0, **keys):
    """A square that faces the camera."""
    return {"mesh": "quad", "position": [x, 0, z], "scale": scale, **keys}


def within(half):
    return (abs(X) < half) & (abs(Y) < half)


def normals(sonarfx, *objects, **keys):
    return stacked(render_layers(sonarfx, scene(*objects, **keys), "normal"),
                   "normal.X", "normal.Y", "normal.Z")


def motion(sonarfx, *objects, time=0, **keys):
    return stacked(render_layers(sonarfx, scene(*objects, **keys), "motion", time=time),
                   "motion.X", "motion.Y")


def moving(start, per_second):
    return {"from": start, "per_second": per_second}


# ---- Depth and id


def test_depth_is_the_distance_before_the_camera_and_far_behind(sonarfx):
    floor = {"mesh": "quad", "position": [0, -2, 0], "rotation": [90, 0, 0], "scale": 60}
    depth = render_layers(sonarfx, scene(floor), "depth")["Z"]
    distance = 2 * ZOOM / -Y
    seen = (Y < 0) & (distance < 30)
    assert depth.dtype == np.float32
    assert np.allclose(depth[seen], distance[seen], rtol=2e-3) and (depth[~seen] == 101).all()


@pytest.mark.parametrize("camera", [{}, {"ortho_size": 5}])
def test_depth_and_id_are_not_averaged(sonarfx, camera):
    turned = card(5, rotation=[0, 0, 20])
    turned["position"] = moving([0, 0, 5], [9, 0, 0])
    layers = render_layers(sonarfx, scene(card(10, 8), turned, camera=camera, antialias="best",
                                          motion_blur={"samples": 4}), "depth,id")
    assert set(layers["id"].flat) == {0, 1, 2}
    assert np.allclose(layers["Z"], np.array([101, 10, 5])[layers["id"].astype(int)], rtol=1e-6)
    sharp = render_layers(sonarfx, scene(card(10, 8), turned, camera=camera), "id")
    assert (layers["id"] == sharp["id"]).all()


def test_copies_and_parts_share_their_objects_id(sonarfx):
    sonarfx.write("two.mtl", "newmtl a\nKd 1 0 0\nnewmtl b\nKd 0 1 0\n")
    sonarfx.write("two.obj", "mtllib two.mtl\nv -2 0 0\nv 0 0 0\nv 2 0 0\nv 0 2 0\n"
                             "usemtl a\nf 1 2 4\nusemtl b\nf 2 3 4\n")
    ids = render_layers(sonarfx, scene(
        card(8, 1, repeat={"count": [3, 1, 1], "spacing": 4}),
        {"mesh": "two.obj", "position": [0, 2, 8], "cull": "none"},
        {"mesh": "quad", "parent": "group"}, {"name": "group", "position": [0, -4, 8]},
        {"mesh": "quad", "position": [0, -6, 8]}), "id")["id"]
    assert [ids[32, column] for column in (16, 24, 32, 40, 48)] == [1, 0, 1, 0, 1]
    assert (ids[22, 29], ids[22, 34], ids[48, 32], ids[56, 32]) == (2, 2, 3, 5)


def test_pictures_of_depth_are_16_bit_grey_from_near_to_far(sonarfx):
    sonarfx.write("s.json", scene(card(26, 26), background="transparent", post={"dither": True}))
    for compression in ["fast", "small"]:
        sonarfx("render", "s.json", "--passes", "depth", "--time", 0, "-o", "z.png",
                "--png", compression)
        assert (sonarfx.folder / "z.png").read_bytes()[24:26] == bytes([16, 0])
        with Image.open(sonarfx.folder / "z.png") as picture:
            assert (np.array(picture) == np.where(within(16), round(65535 / 4), 65535)).all()


def test_pictures_of_ids_have_blue_lowest(sonarfx):
    hidden = [{"mesh": "quad", "position": [0, 0, -5]}] * (0x010203 - 1)
    picture = sonarfx.picture(scene(*hidden, card(4), depth=16, background="#ffffff80",
                                    post={"tonemap": "aces", "bloom": {}}), "--passes", "id")
    assert (picture == np.where(within(16)[..., None], [1, 2, 3, 255], [0, 0, 0, 255])).all()


# ---- Which surfaces


def tinted(alpha, blend):
    return card(4, blend=blend, effect={"type": "unlit", "color": [1, 1, 1, alpha]})


@pytest.mark.parametrize("front, seen", [
    (tinted(0.6, "alpha"), (2, 4)), (tinted(0.4, "alpha"), (1, 10)), (tinted(0.1, "opaque"), (2, 4)),
    (tinted(1, "additive"), (1, 10)), (card(4, effect="holdout"), (0, 101))])
def test_only_what_covers_is_in_the_data(sonarfx, front, seen):
    layers = render_layers(sonarfx, scene(card(10, 30), front, fog={"density": 0.1}),
                           "depth,id,normal")
    assert (layers["id"][MIDDLE], layers["Z"][MIDDLE]) == pytest.approx(seen)
    assert layers["normal.Z"][MIDDLE] == (1 if seen[0] else 0)
    assert layers["id"][0, 0] == 1


def test_light_fog_and_the_sky_leave_data_alone(sonarfx):
    objects = [card(4, rotation=[10, 30, 0]), card(3, 1, effect="holdout"),
               {"mesh": "cube", "position": moving([1.5, 0, 3], [1, 0, 0])}]
    passes = "depth,normal,id,motion"
    plain = render_layers(sonarfx, scene(*objects), passes)
    lit = render_layers(sonarfx, scene(
        *objects, background={"type": "sky"}, lights=[{"shadows": True}], ambient_occlusion=True,
        fog={"density": 0.2}, color_space="linear", post={"exposure": 2, "bloom": {}}), passes)
    assert all((lit[name] == plain[name]).all() for name in plain)


def test_the_nearest_blended_surface_wins_whatever_the_order(sonarfx):
    near, far = {**tinted(1, "alpha"), "order": -1}, {**tinted(1, "alpha"), "position": [0, 0, 6]}
    assert render_layers(sonarfx, scene(near, far), "id")["id"][MIDDLE] == 1


def test_cut_outs_are_cut_as_in_the_colour(sonarfx):
    rings = {"mesh": "disc", "position": [0, 0, 4], "rotation": [-90, 0, 0], "scale": 7,
             "effect": "ripple"}
    layers = render_layers(sonarfx, scene(rings, background="transparent", antialias="none"),
                           "color,id,normal", time=0.3)
    covered = layers["A"] == 1
    assert 0.02 < covered[within(16)].mean() < 0.98
    assert ((layers["id"] == 1) == covered).all() and ((layers["normal.Z"] == 1) == covered).all()


# ---- Normals


@pytest.mark.parametrize("position", [[0, 0, -5], [3, 4, 1]])
def test_a_spheres_normals_are_smooth_and_follow_the_camera(sonarfx, position):
    ball = {"mesh": {"type": "sphere", "segments": 96, "rings": 48}, "scale": 2}
    found = normals(sonarfx, ball, camera={"position": position, "look_at": [0, 0, 0],
                                           "ortho_size": 1})
    x, y = X / ZOOM, Y / ZOOM
    inner = x * x + y * y < 0.8
    expected = np.dstack([x, y, np.sqrt(np.maximum(1 - x * x - y * y, 0))])
    assert abs(found - expected)[inner].max() < 0.004 and (found[0, 0] == 0).all()


@pytest.mark.parametrize("turn", [30, 210])
@pytest.mark.parametrize("effect", ["lambert", "unlit", "sonar"])
def test_the_side_that_is_seen_gives_the_normal(sonarfx, turn, effect):
    found = normals(sonarfx, card(4, rotation=[0, turn, 0], cull="none", effect=effect))
    assert found[MIDDLE] == pytest.approx([-0.5, 0, 0.75 ** 0.5], abs=1e-3)


def test_a_surface_shader_decides_the_normal_and_the_cut(sonarfx):
    sonarfx.write("tilt.glsl", """void surface(inout Surface s) {
        if (s.position.y > 0.0) discard;
        s.normal = vec3(3, 0, -4);
    }""")
    found = normals(sonarfx, card(4, effect="tilt.glsl"))
    assert np.allclose(found, np.where((within(16) & (Y < 0))[..., None], [0.6, 0, 0.8], 0),
                       atol=1e-3)


def test_a_normal_map_tilts_the_normal(sonarfx):
    sonarfx.write("tilt.png", png(flat([204, 128, 230])))  # (0.6, 0, 0.8)
    found = normals(sonarfx, card(4, effect={"type": "standard", "normal_texture": "tilt.png"}))
    assert found[MIDDLE] == pytest.approx([0.6, 0, 0.8], abs=0.01)


def test_pictures_of_normals_keep_the_coverage_as_straight_alpha(sonarfx):
    turned = card(4, rotation=[0, 30, 0])
    facing = [64, 128, 238]  # (-0.5, 0, 0.866)
    opaque = sonarfx.picture(scene(turned, color_space="linear"), "--passes", "normal")
    assert abs(opaque[MIDDLE] - [*facing, 255]).max() <= 1
    assert (opaque[0, 0] == [128, 128, 128, 255]).all()
    clear = scene(turned, background="transparent")
    picture = sonarfx.picture(clear, "--passes", "normal")
    alpha = picture[..., 3]
    assert (alpha == sonarfx.picture(clear)[..., 3]).all() and len(set(alpha.flat)) > 2
    assert abs(picture[alpha > 0][:, :3] - facing).max() <= 1


def test_normals_are_blurred_with_the_colour(sonarfx):
    sliding = {**card(4), "position": moving([0, 0, 4], [20, 0, 0])}
    layers = render_layers(sonarfx, scene(sliding, background="transparent",
                                          motion_blur={"samples": 8}), "color,normal")
    assert len(set(layers["A"].flat)) > 6 and (layers["normal.Z"] == layers["A"]).all()


def test_in_a_crossfade_the_weightier_picture_gives_the_id(sonarfx):
    leaving = {**card(4), "position": moving([0, 0, 4], [-20, 0, 0])}
    loop = scene(leaving, loop="crossfade")
    for time, weight in [(0.05, 0.25), (0.15, 0.75)]:
        layers = render_layers(sonarfx, loop, "id,normal", time=time)
        assert layers["normal.Z"].max() == weight and layers["id"].max() == round(weight)


# ---- Motion


def test_what_stands_still_has_no_motion_at_all(sonarfx):
    ball = {"mesh": "sphere", "position": [0.3, 0.1, 3], "rotation": [10, 20, 30]}
    spinning = card(-5, rotation=moving([0, 0, 0], [0, 0, 90]))
    assert not motion(sonarfx, ball, spinning).any()


def test_motion_is_in_pixels_right_and_up(sonarfx):
    sliding = {**card(4), "position": moving([0, 0, 4], [5, 2.5, 0])}
    found = motion(sonarfx, sliding)
    assert np.allclose(found[within(16)], [4, 2], atol=1e-4) and not found[~within(16)].any()
    picture = sonarfx.picture(scene(sliding), "--passes", "motion")
    assert abs(picture[MIDDLE] - np.array([0.5 + 4 / SIDE, 0.5 + 2 / SIDE, 0, 1]) * 65535).max() < 1
    assert (picture[0, 0] == [32768, 32768, 0, 65535]).all()


def test_motion_follows_a_turning_surface_in_perspective(sonarfx):
    found = motion(sonarfx, card(5, 30, rotation=moving([0, 0, 0], [0, 100, 0])))
    x, y, turn = X * 5 / ZOOM, Y * 5 / ZOOM, np.radians(10)
    z = 5 - x * np.sin(turn)
    expected = np.dstack([ZOOM * x * np.cos(turn) / z - X, ZOOM * y / z - Y])
    assert abs(found - expected).max() < 0.01


def test_motion_holds_up_to_a_blended_seas_horizon(sonarfx):
    sea = {**tinted(1, "alpha"), "position": moving([0, -2, 0], [10, 0, 0]),
           "rotation": [90, 0, 0], "scale": 1e5}
    found = motion(sonarfx, sea, camera={"far": 1e5, "look_at": [0, -0.012, 1]})
    assert np.allclose(found[34:, :, 0], (0.012 * ZOOM - Y[34:]) / 2, atol=0.02)
    assert found[31, :, 0].all() and abs(found[:32]).max() < 0.1


def test_a_moving_camera_shifts_objects_and_not_the_background(sonarfx):
    track = {"position": moving([0, 0, 0], [5, 0, 0]), "look_at": moving([0, 0, 1], [5, 0, 0])}
    found = motion(sonarfx, card(4), camera=track)
    assert np.allclose(found, np.where(within(16)[..., None], [-4, 0], 0), atol=1e-4)
    found = motion(sonarfx, card(4), camera={**track, "ortho_size": 4})
    assert np.allclose(found, np.where(within(16)[..., None], [-4, 0], 0), atol=1e-4)


def test_a_turning_and_zooming_camera_moves_the_background_too(sonarfx):
    pan = {"look_at": moving([0, 0, 1], [1, 0, 0]), "fov": moving(90, -100)}
    found = motion(sonarfx, card(4), card(3, 1, x=-2.2, effect="holdout"), camera=pan)
    turn, zoom = np.arctan(0.1), ZOOM / np.tan(np.radians(40))
    x, z = X * np.cos(turn) - ZOOM * np.sin(turn), X * np.sin(turn) + ZOOM * np.cos(turn)
    assert abs(found - np.dstack([zoom * x / z - X, zoom * Y / z - Y])).max() < 0.01


def test_data_follows_a_vertex_function(sonarfx):
    sonarfx.write("grow.glsl", """void surface(inout Surface s) {}
        void vertex(inout Vertex v) { v.position.x *= 1.0 + iTime; v.position.z += 1.0; }""")
    layers = render_layers(sonarfx, scene(card(4, effect="grow.glsl")), "depth,motion", time=1)
    inside = (abs(X) < 16) & (abs(Y) < 8)
    assert np.allclose(layers["Z"], np.where(inside, 8, 101))
    assert np.allclose(layers["motion.X"], inside * X * (2.1 / 2 - 1), atol=1e-3)
    assert abs(layers["motion.Y"]).max() < 1e-4


def limber_square():
    """A glTF square. In a second its joint lifts it by 1, and its morph doubles its width."""
    corners = np.array([[-1, -1, 0], [1, -1, 0], [-1, 1, 0], [1, 1, 0]], "<f4")
    arrays = [(corners, "VEC3"), ((corners * [1, 0, 0]).astype("<f4"), "VEC3"),
              (np.zeros((4, 4), "u1"), "VEC4"), (np.array([[1, 0, 0, 0]] * 4, "<f4"), "VEC4"),
              (np.array([0, 1], "<f4"), "SCALAR"), (np.array([[0, 0, 0], [0, 1, 0]], "<f4"), "VEC3")]
    return {
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"mesh": 0, "skin": 0}, {}], "skins": [{"joints": [1]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3},
                                    "targets": [{"POSITION": 1}], "mode": 5}]}],
        "animations": [{"samplers": [{"input": 4, "output": 5}, {"input": 4, "output": 4}],
                        "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}},
                                     {"sampler": 1, "target": {"node": 0, "path": "weights"}}]}],
        "buffers": [{"byteLength": array.nbytes, "uri": "data:application/octet-stream;base64," +
                     base64.b64encode(array.tobytes()).decode()} for array, _ in arrays],
        "bufferViews": [{"buffer": i, "byteLength": array.nbytes}
                        for i, (array, _) in enumerate(arrays)],
        "accessors": [{"bufferView": i, "type": kind, "count": len(array),
                       "componentType": 5121 if array.itemsize == 1 else 5126}
                      for i, (array, kind) in enumerate(arrays)]}


def test_motion_follows_skins_and_morphs(sonarfx):
    sonarfx.write("square.gltf", limber_square())
    found = motion(sonarfx, {"mesh": "square.gltf", "position": [0, 0, 4], "animation": 0,
                             "cull": "none"})
    expected = np.dstack([X * 0.1, np.full_like(Y, 0.8)]) * within(8)[..., None]
    assert abs(found - expected).max() < 1e-3


def test_what_passes_the_camera_flies_outward(sonarfx):
    found = motion(sonarfx, {**card(4), "position": moving([0, 0, 4], [0, 0, -80])})
    assert np.isfinite(found).all()
    assert (np.sign(found[within(16)]) == np.sign(np.dstack([X, Y])[within(16)])).all()


def test_a_sheets_motion_leads_to_its_next_cell(sonarfx):
    sonarfx.write("s.json", scene({**card(4), "position": moving([0, 0, 4], [1.25, 0, 0])}))
    sonarfx("sheet", "s.json", "--passes", "motion", "--grid", "2x1", "--cell", "64x64",
            "-o", "sheet.png")
    with Image.open(sonarfx.folder / "sheet.png") as sheet:
        red = np.array(sheet.convert("RGB"))[..., 0]  # the high byte
    assert red[32, 32] == red[32, 96] == (0.5 + 4 / SIDE) * 256 - 1  # four frames of one pixel


def test_a_camera_that_fails_just_after_the_end_is_found_before_drawing(sonarfx):
    sonarfx.write("s.json", scene(camera={"position": {"keys": [[0, [0, 0, 0]], [0.8, [0, 0, 1]]]}}))
    sonarfx("check", "s.json", "--frames", "0-7")
    assert "look_at" in sonarfx("check", "s.json", "--passes", "motion", status=2).stderr


# ---- Choosing passes


def test_one_pass_goes_to_any_output(sonarfx):
    sonarfx.write("s.json", scene({**card(4), "position": moving([0, 0, 4], [1, 0, 1])}))
    hashes = {sonarfx("hash", "s.json").stdout}
    for name in ["depth", "normal", "id", "motion"]:
        sonarfx("render", "s.json", "--passes", name, "-o", f"{name}/")
        sonarfx("verify", "s.json", "--passes", name, "-o", f"{name}/")
        sonarfx("diff", name, "s.json", "--passes", name)
        listed = sonarfx("hash", "s.json", "--passes", name).stdout
        assert listed == sonarfx("hash", name).stdout
        hashes.add(listed)
    assert len(hashes) == 5
    sonarfx("render", "s.json", "--passes", "motion", "--frames", "0-1", "-o", "motion.mov")


@pytest.mark.parametrize("command", [
    ["render"], ["render", "-o", "a.mp4"], ["render", "-o", "-"], ["verify"], ["hash"], ["sheet"]])
def test_only_exr_takes_several(sonarfx, command):
    sonarfx.write("s.json", scene(passes=["color", "id"]))
    message = sonarfx(command[0], "s.json", *command[1:], status=2).stderr
    assert "color,id" in message and ".exr" in message and "--passes" in message
    assert [path.name for path in sonarfx.folder.iterdir()] == ["s.json"]


@pytest.mark.parametrize("passes, words", [
    ("normals", 'did you mean "normal"'), ("", "passes"), ("color,,id", "passes[1]"),
    ('a"],size=[1', "passes[0]")])
def test_unknown_passes_are_refused(sonarfx, passes, words):
    sonarfx.write("s.json", scene())
    assert words in sonarfx("render", "s.json", "--passes", passes, status=2).stderr


def test_the_fingerprint_follows_the_set_of_passes(sonarfx):
    def fingerprint(**keys):
        sonarfx.write("s.json", scene(**keys))
        return json.loads(sonarfx("check", "s.json", "--json").stdout)[0]["fingerprint"]

    assert fingerprint() == fingerprint(passes=["color"]) != fingerprint(passes=["normal"])
    assert fingerprint(passes=["id", "Depth"]) == fingerprint(passes=["depth", "id", "id"])


@pytest.mark.parametrize("command", [["render", "-o", "out/"], ["render", "-o", "out.mp4"],
                                     ["sheet", "--cell", "16x16", "-o", "out.png"]])
def test_one_pass_does_not_replace_another(sonarfx, command):
    sonarfx.write("s.json", scene(card(4), frames=2))
    sonarfx(command[0], "s.json", *command[1:])
    other = [command[0], "s.json", *command[1:], "--passes", "normal"]
    assert "color pass" in sonarfx(*other, status=2).stderr
    sonarfx(*other, "--force")
    sonarfx(*other)
    assert "normal pass" in sonarfx(command[0], "s.json", *command[1:], status=2).stderr


def test_data_is_the_same_on_every_instruction_set_and_thread_count(sonarfx, instruction_sets):
    busy = scene({"mesh": "sphere", "position": moving([0, 0, 3], [1, 2, 3]), "scale": [3, 1, 2],
                  "rotation": moving([0, 0, 0], [90, 70, 0]), "repeat": {"count": [3, 2, 2]}},
                 {**tinted(0.7, "alpha"), "rotation": [40, 20, 0]},
                 camera={"orbit": moving(0, 30)}, size=[75, 70], background="transparent",
                 post={"bloom": {"threshold": 0.2}, "exposure": 0.7}, motion_blur={"samples": 2})
    everything = "color,depth,normal,id,motion"
    first = render_layers(sonarfx, busy, everything, "--threads", 1)
    for threads, isa in enumerate(instruction_sets, 2):
        layers = render_layers(sonarfx, busy, everything, "--threads", threads,
                               env={"SONARFX_ISA": isa})
        assert all(layers[name].tobytes() == first[name].tobytes() for name in first)
