"""EXR files: their light, what other programs read in them, and their life as frames."""

import json
import signal
import struct
import subprocess
import time

import numpy as np
import pytest

from exr_files import header_of, read_exr, render_layers, stacked
from harness import PROGRAM
from png_files import moving_scene, snapshot

EVERYTHING = "color,depth,normal,id,motion"
PATTERN = "out/shot_####.exr"


def decoded(value):
    """sRGB to linear light."""
    value = np.asarray(value, float)
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def wall(color, blend="opaque", **keys):
    return {"size": [40, 36], "camera": {"position": [0, 0, -1], "ortho_size": 1},
            "objects": [{"mesh": "quad", "blend": blend,
                         "effect": {"type": "unlit", "color": color}}], **keys}


def light(sonarfx, scene):
    return stacked(render_layers(sonarfx, scene), *"RGBA")


def oiiotool(sonarfx, *arguments):
    return subprocess.run(["oiiotool", *arguments], cwd=sonarfx.folder, check=True, text=True,
                          capture_output=True).stdout


def faults(sonarfx, *options, status=1):
    result = json.loads(sonarfx("verify", "shot.json", "-o", PATTERN, "--json", *options,
                                status=status).stdout)
    return {kind: result[kind] for kind in ["missing", "corrupt", "stale", "altered", "extra"]
            if result[kind]}


# ---- Light


@pytest.mark.parametrize("space", ["gamma", "linear"])
def test_light_is_linear_and_unclipped_without_any_post(sonarfx, space):
    found = light(sonarfx, wall([3, 0.5, 0.02], color_space=space, background=[0, 1, 2]))
    assert found[18, 20] == pytest.approx([*decoded([3, 0.5, 0.02]), 1], rel=1e-3)
    assert found[0, 0] == pytest.approx([*decoded([0, 1, 2]), 1], rel=1e-3)


@pytest.mark.parametrize("space", ["gamma", "linear"])
def test_light_is_premultiplied_and_glow_has_no_alpha(sonarfx, space):
    keys = {"color_space": space, "background": "transparent"}
    veil = light(sonarfx, wall([1, 0.5, 0, 0.25], "alpha", **keys))
    assert veil[18, 20] == pytest.approx([0.25, decoded(0.5) / 4, 0, 0.25], rel=1e-3)
    assert not veil[0, 0].any()
    glow = light(sonarfx, wall([2, 0.5, 0], "additive", **keys))
    assert glow[18, 20] == pytest.approx([*decoded([2, 0.5, 0]), 0], rel=1e-3)


def test_exposure_and_bloom_count_but_not_the_tone_map(sonarfx):
    post = {"exposure": 2, "bloom": {"threshold": 0.1, "radius": 0.1}}
    scene = wall([0.45, 0.3, 0.1], color_space="linear", post=post)
    found = light(sonarfx, scene)
    assert found[18, 7, 0] > 0.005 and found[18, 20, 2] > 4 * decoded(0.1)
    picture = sonarfx.picture(scene, "--depth", 16)[..., :3] / 65535
    unclipped = picture < 1
    assert np.allclose(found[..., :3][unclipped], decoded(picture)[unclipped], 1e-3, 1e-5)
    mapped = {**scene, "post": {**post, "tonemap": "aces", "dither": True}}
    assert (light(sonarfx, mapped) == found).all()


def test_halves_are_rounded_to_the_nearest_and_never_infinite(sonarfx):
    for exposure in [-20, -14.3, -3.7, 0.9, 15.9, 20]:
        found = light(sonarfx, wall([1, 1, 1], color_space="linear", post={"exposure": exposure}))
        assert found[18, 20, 0] == np.float16(min(2 ** exposure, 65504))


@pytest.mark.parametrize("size", [[1, 1], [3, 17], [257, 33]])
def test_any_size_holds_the_pictures_pixels(sonarfx, size):
    scene = wall([1, 1, 1], size=size, background="#336699")
    scene["objects"][0].update(scale=9, effect={"type": "unlit", "texture": {"pattern": "noise"}})
    picture = sonarfx.picture(scene, "--depth", 16)[..., :3] / 65535
    found = stacked(render_layers(sonarfx, scene, EVERYTHING), *"RGB")
    assert np.allclose(found, decoded(picture), 1e-3, 1e-5)


@pytest.mark.parametrize("keys", [{}, {"post": {"bloom": {}, "exposure": 1}},
                                  {"motion_blur": {"samples": 2}}])
def test_a_layer_is_the_same_whatever_goes_with_it(sonarfx, keys):
    scene = wall([2, 0.5, 0, 0.75], "alpha", background="transparent", **keys)
    scene["objects"][0]["rotation"] = {"from": [10, 20, 30], "per_second": [0, 90, 0]}
    together = render_layers(sonarfx, scene, EVERYTHING)
    for passes in [*EVERYTHING.split(","), "depth,motion"]:
        for name, values in render_layers(sonarfx, scene, passes).items():
            assert values.tobytes() == together[name].tobytes(), (passes, name)


def test_openimageio_reads_every_layer(sonarfx):
    scene = wall([2, 0.5, 0], fps=24, color_space="linear", background="transparent")
    scene["objects"][0]["position"] = {"from": [0, 0, 0], "per_second": [4, 8, 0]}
    layers = render_layers(sonarfx, scene, EVERYTHING)
    facts = subprocess.run(["iinfo", "-v", sonarfx.folder / "layers.exr"], check=True, text=True,
                           capture_output=True).stdout
    for fact in ["R (half), G (half), B (half), A (half), Z (float), id (float), motion.X (float), "
                 "motion.Y (float), normal.X (half), normal.Y (half), normal.Z (half)",
                 'compression: "zip"', "24/1", 'sonarfx: "v2 time=0 inputs=']:
        assert fact in facts
    lines = oiiotool(sonarfx, "--dumpdata", "layers.exr").splitlines()
    pixels = np.array([line.split(":")[1].split() for line in lines if "Pixel (" in line], float)
    pixels = pixels.reshape(36, 40, 11)
    assert pixels[18, 20] == pytest.approx([*decoded([2, 0.5, 0]), 1, 1, 1, 3, 6, 0, 0, 1], 1e-3)
    assert pixels[0, 0] == pytest.approx([0, 0, 0, 0, 1000, 0, 0, 0, 0, 0, 0])
    assert np.allclose(pixels, stacked(layers, *"RGBAZ", "id", "motion.X", "motion.Y", "normal.X",
                                       "normal.Y", "normal.Z"), atol=1e-6)


# ---- Frames


@pytest.fixture
def frames(sonarfx):
    """The paths of four rendered frames."""
    moving_scene(sonarfx)
    sonarfx("render", "shot.json", "-o", PATTERN)
    return [sonarfx.folder / f"out/shot_000{frame}.exr" for frame in range(4)]


def test_frames_are_verified_and_resumed(sonarfx, frames):
    assert faults(sonarfx, status=0) == {}
    whole = snapshot(sonarfx.folder)
    assert list(read_exr(frames[0])) == ["A", "B", "G", "R"]
    frames[0].unlink()
    frames[1].write_bytes(frames[2].read_bytes())
    frames[3].write_bytes(frames[3].read_bytes()[:-1])
    assert faults(sonarfx) == {"missing": [0], "stale": [1], "corrupt": [3]}
    frames[1].unlink()
    result = json.loads(sonarfx("render", "shot.json", "-o", PATTERN, "--resume", "--json").stdout)
    assert (result["rendered"], result["kept"]) == (3, 1) and snapshot(sonarfx.folder) == whole
    assert faults(sonarfx, "--passes", "color,id") == {"stale": [0, 1, 2, 3]}


def test_a_frame_that_is_cut_off_or_damaged_anywhere_is_corrupt(sonarfx, frames):
    data = frames[0].read_bytes()
    table = header_of(data)[1]
    chunk, = struct.unpack_from("<Q", data, table)
    flipped = data[:chunk + 40] + bytes([data[chunk + 40] ^ 1]) + data[chunk + 41:]
    for broken in [data[:size] for size in (3, 30, table - 9, table + 3, chunk + 20)] + [flipped]:
        frames[0].write_bytes(broken)
        assert faults(sonarfx) == {"corrupt": [0]}, len(broken)


def test_recompressed_frames_are_done_and_retouched_ones_are_kept(sonarfx, frames):
    oiiotool(sonarfx, frames[0], "--compression", "none", "-o", frames[0],
             frames[1], "--compression", "piz", "-o", frames[1],
             frames[2], "--fill:color=1,0,0,1", "1x1+3+3", "-o", frames[2],
             frames[3], "--eraseattrib", "sonarfx", "-o", frames[3])
    assert faults(sonarfx) == {"altered": [2], "stale": [3]}
    before = snapshot(sonarfx.folder)
    for frame, reason in [(2, "was altered"), (3, "that sonarfx wrote")]:
        assert reason in sonarfx("render", "shot.json", "-o", PATTERN, "--frames", frame,
                                 status=2).stderr
    assert snapshot(sonarfx.folder) == before
    sonarfx("render", "shot.json", "-o", PATTERN, "--force")
    assert faults(sonarfx, status=0) == {}


def test_a_frame_is_not_replaced_by_less(sonarfx, frames):
    sonarfx("render", "shot.json", "-o", PATTERN, "--passes", "color,depth")
    before = snapshot(sonarfx.folder)
    assert "depth pass" in sonarfx("render", "shot.json", "-o", PATTERN, status=2).stderr
    assert "larger" in sonarfx("render", "shot.json", "-o", PATTERN, "--passes", "color,depth",
                               "--size", "8x8", status=2).stderr
    assert snapshot(sonarfx.folder) == before


def test_one_format_is_not_taken_for_the_other(sonarfx, frames):
    sonarfx("render", "shot.json", "--frames", 0, "--depth", 16, "-o", "still.png")
    exr = frames[0].read_bytes()
    frames[0].write_bytes((sonarfx.folder / "still.png").read_bytes())
    assert faults(sonarfx, "--depth", 16) == {"stale": [0, 1, 2, 3]}
    sonarfx.write("still.png", exr)
    sonarfx("render", "shot.json", "--frames", 0, "-o", "still.png", status=2)


def test_frames_outside_the_scene_are_cleaned(sonarfx, frames):
    shorter = ["--set", "duration=0.5"]
    assert faults(sonarfx, *shorter) == {"extra": [2, 3]}
    sonarfx("render", "shot.json", "-o", PATTERN, "--clean", *shorter)
    assert sorted((sonarfx.folder / "out").iterdir()) == frames[:2]


def test_a_killed_render_resumes(sonarfx):
    moving_scene(sonarfx)
    command = ["render", "shot.json", "-o", PATTERN, "--passes", EVERYTHING, "--fps", "200",
               "--size", "160x90"]
    with subprocess.Popen([PROGRAM, *command, "--quiet", "--threads", "1"],
                          cwd=sonarfx.folder) as process:
        while not (sonarfx.folder / "out/shot_0003.exr").exists():
            assert process.poll() is None
            time.sleep(0.001)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    result = json.loads(sonarfx(*command, "--resume", "--json").stdout)
    assert result["kept"] > 0 and result["rendered"] > 0
    resumed = snapshot(sonarfx.folder / "out")
    sonarfx(*command)
    assert snapshot(sonarfx.folder / "out") == resumed and len(resumed) == 200


@pytest.mark.parametrize("command", [
    ["hash", "out/shot_0000.exr"], ["hash", PATTERN], ["hash", "out"], ["diff", "out", "out"],
    ["diff", PATTERN, "shot.json"], ["diff", "new.EXR", "shot.json", "--update", "--time", 0],
    ["sheet", "shot.json", "-o", "sheet.exr"],
    ["render", "shot.json", "-o", PATTERN, "--png", "small"]])
def test_what_does_not_take_exr_says_so(sonarfx, frames, command):
    assert "EXR" in sonarfx(*command, status=2).stderr
