"""What render writes, and where."""

import io
import json
import os
import pty
import re
import subprocess

import numpy as np
import pytest
from PIL import Image

from sequences import contents, counter, names, numbers, pixels, square, start, sweep, write_track


@pytest.mark.parametrize("output, expected", [
    ([], "frames/shot_0007.png"),
    (["-o", "a/b/"], "a/b/shot_0007.png"),
    (["-o", "."], "shot_0007.png"),
    (["-o", "a/x_##.png"], "a/x_07.png"),
    (["-o", "x%03d.PNG"], "x007.PNG"),
    (["-o", "%d.png"], "7.png"),
    (["-o", "take#2_###.png"], "take#2_007.png"),
    (["-o", "##/%04d/still.png"], "##/%04d/still.png"),
    (["--set", "output=own/#.png"], "own/7.png"),
])
def test_output_names(sonarfx, output, expected):
    sonarfx.write("shot.json", counter())
    sonarfx("render", "shot.json", "--frames", 7, *output)
    assert pixels(sonarfx.folder / expected)[0, 0].tolist() == [7, 0, 0, 255]
    assert len([path for path in sonarfx.folder.rglob("*") if path.is_file()]) == 2


@pytest.mark.parametrize("options, message", [
    (["-o", "still.png"], "10 frames are selected"),
    (["-o", "out"], "/ for a folder"),
    (["-o", ""], "/ for a folder"),
    (["-o", "a_####.jpg"], "ends in .png"),
    (["-o", "##_##.png"], "two places"),
    (["-o", "%099d.png"], "at most 32 digits"),
    (["-o", "x" * 5000 + "#.png"], "longer than"),
    (["-o", "x" * 300 + "#.png"], "too long"),
    (["-o", "s.json/out/"], "Not a directory"),
    (["-o", "a_##.png", "--time", "1"], "no frame number"),
    (["-o", "-", "--json"], "cannot share"),
    (["-o", "-", "--resume"], "is for PNG and EXR files"),
    (["-o", "a.mp4", "--frames", "1,3"], "unbroken"),
    (["--time", "1", "--frames", "1"], "together"),
    (["--time", "nan"], "not a number"),
    (["--frames", "1:5"], "schedulers"),
    (["--shard", "7/7"], "count from 0"),
    (["--shard", "1"], "I/N"),
    (["--size", "0x5"], "WxH"),
    (["--threads", "0"], "from 1 to"),
    (["--png", "tiny"], "fast|small"),
    (["--frames"], "needs a value"),
    (["--force=1"], "takes no value"),
    (["--frobnicate"], "--frobnicate"),
    (["-z"], "-z"),
    (["other.json"], "other.json"),
])
def test_bad_usage_writes_nothing(sonarfx, options, message):
    sonarfx.write("s.json", counter())
    assert message in sonarfx("render", "s.json", *options, status=2).stderr
    assert names(sonarfx.folder) == ["s.json"]


@pytest.mark.parametrize("frames, expected", [
    ("71-80", [71, 72]), ("1-10x3", [1, 4, 7, 10]), ("0..2, 9,2", [1, 2, 9]),
    ("90-99", None), ("1-10x0", None), ("5-3", None), ("", None),
])
def test_frame_lists_only_select(sonarfx, frames, expected):
    sonarfx.write("s.json", counter(first_frame=1, frames=72))
    sonarfx("render", "s.json", "--frames", frames, status=0 if expected else 2)
    if expected:
        assert numbers(sonarfx.folder / "frames") == expected
        for frame in expected:
            assert pixels(sonarfx.folder / f"frames/s_{frame:04}.png")[0, 0, 0] == frame - 1


@pytest.mark.parametrize("fps, count", [(30, 60), (24, 48)])
def test_two_seconds_are_twice_the_rate(sonarfx, fps, count):
    sonarfx("render", "-", "--fps", fps, "--set", "duration=2", stdin=json.dumps(counter()))
    assert names(sonarfx.folder / "frames") == [f"scene_{n:04}.png" for n in range(count)]


def test_time_gives_one_picture_even_outside_the_range(sonarfx):
    sonarfx.write("s.json", counter(output="unused/"))
    sonarfx("render", "s.json", "--time", 5)
    sonarfx("render", "s.json", "--time", 2, "-o", "out/")
    assert pixels(sonarfx.folder / "s.png")[0, 0, 0] == 150
    assert pixels(sonarfx.folder / "out/s.png")[0, 0, 0] == 60


def test_a_frame_is_the_same_alone_in_a_range_and_in_a_shard(sonarfx):
    write_track(sonarfx.folder / "t.wav", 7, [1, 4.95])
    scene = sweep(size=[32, 18], frames=200, audio={"file": "t.wav"}, motion_blur={"samples": 3})
    scene["objects"][1]["scale"] = {"audio": 2, "range": [2, 6]}
    sonarfx.write("s.json", scene)
    sonarfx("render", "s.json", "-o", "all/", "--frames", "0-199")
    sonarfx("render", "s.json", "-o", "one/", "--frames", 150)
    shards = [start(sonarfx, "render", "s.json", "-o", "shards/", "-q", "--shard", f"{i}/7")
              for i in range(7)]
    assert [shard.wait() for shard in shards] == [0] * 7
    whole = contents(sonarfx.folder / "all")
    assert len(whole) == 200
    assert contents(sonarfx.folder / "shards") == whole
    assert contents(sonarfx.folder / "one") == {"s_0150.png": whole["s_0150.png"]}


@pytest.mark.parametrize("output", ["out/", "clip.mp4", "-"])
def test_an_empty_shard_succeeds(sonarfx, output):
    sonarfx.write("s.json", counter(frames=2))
    assert sonarfx("render", "s.json", "--shard", "6/7", "-o", output).stdout == ""
    assert names(sonarfx.folder) == ["s.json"]


def test_odd_folders_and_scene_names_are_plain_text(sonarfx):
    odd = "波 é 100%s #1"
    sonarfx.write("plain/s.json", sweep(frames=2))
    sonarfx.write(f"{odd}/s.json", sweep(frames=2))
    sonarfx.write("a####%05d.json", sweep(frames=2))
    for folder in "plain", odd:
        sonarfx("render", f"{folder}/s.json", "-o", f"{folder}/out/")
        sonarfx("verify", f"{folder}/s.json", "-o", f"{folder}/out/s_%04d.png")
    assert contents(sonarfx.folder / odd / "out") == contents(sonarfx.folder / "plain/out")
    sonarfx("render", "a####%05d.json")
    assert names(sonarfx.folder / "frames") == ["a####%05d_0000.png", "a####%05d_0001.png"]


@pytest.mark.parametrize("width, height", [(853, 480), (1, 1)])
def test_pngs_have_exactly_the_size_asked_for(sonarfx, width, height):
    sonarfx.write("s.json", counter(frames=1))
    sonarfx("render", "s.json", "--size", f"{width}x{height}", "-o", "s.png")
    assert pixels(sonarfx.folder / "s.png").shape == (height, width, 4)


def test_raw_frames_come_in_order(sonarfx):
    sonarfx.write("s.json", counter(frames=60))
    assert len(sonarfx("render", "s.json", "-o", "-", "--frames", "0-2", text=False).stdout) == 3060
    raw = sonarfx("render", "s.json", "-o", "-", "--threads", 7, text=False).stdout
    assert list(raw[::17 * 15 * 4]) == list(range(60))
    deep = sonarfx("render", "s.json", "-o", "-", "--depth", 16, "--time", 2.125, text=False).stdout
    assert np.frombuffer(deep, "<u2")[:4].tolist() == [16384, 0, 0, 65535]


def test_a_reader_that_leaves_ends_the_render(sonarfx):
    sonarfx.write("s.json", counter(frames=10_000_000))
    with start(sonarfx, "render", "s.json", "-o", "-", "-q", "--threads", 4,
               stdout=subprocess.PIPE, stderr=subprocess.PIPE) as render:
        render.stdout.read(100)
        render.stdout.close()
        assert render.wait(20) == 3
        assert b"standard output" in render.stderr.read()


def decode(path, depth):
    layout = "rgba" if depth == 8 else "rgba64le"
    return subprocess.run(["ffmpeg", "-v", "error", "-i", path, "-f", "rawvideo", "-pix_fmt", layout,
                           "-"], check=True, capture_output=True).stdout


@pytest.mark.parametrize("depth", [8, 16])
@pytest.mark.parametrize("background", ["#102030", "transparent"])
def test_small_pngs_hold_the_same_pixels(sonarfx, depth, background):
    sonarfx.write("s.json", sweep(size=[131, 75], frames=1, depth=depth, background=background))
    sonarfx("render", "s.json", "-o", "small.png", "--png", "small")
    raw = sonarfx("render", "s.json", "-o", "-", text=False).stdout
    assert decode(sonarfx.folder / "small.png", depth) == raw
    sonarfx("verify", "s.json", "-o", "small.png")


def test_small_pngs_beat_the_usual_compression(sonarfx):
    sonarfx.write("s.json", sweep(size=[320, 180], frames=1))
    sonarfx("render", "s.json", "-o", "small.png", "--png", "small")
    usual = io.BytesIO()
    Image.open(sonarfx.folder / "small.png").save(usual, "PNG")
    assert (sonarfx.folder / "small.png").stat().st_size < len(usual.getvalue())


def test_the_stamp_and_the_json_result(sonarfx):
    sonarfx.write("s.json", square("#ff0000"))
    result = json.loads(sonarfx("render", "s.json", "--json").stdout)
    assert (result["output"], result["rendered"], result["kept"]) == ("frames/s_####.png", 3, 0)
    assert re.fullmatch("[0-9a-f]{32}", result["fingerprint"])
    stamp = Image.open(sonarfx.folder / "frames/s_0002.png").info["sonarfx"]
    assert stamp.startswith(f"v2 frame=2 inputs={result['fingerprint']} depth=8 pixels=")


def test_progress_is_lines_in_a_log_and_nothing_when_quiet(sonarfx):
    sonarfx.write("s.json", counter(frames=50))
    result = sonarfx("render", "s.json")
    assert result.stdout == "" and "\r" not in result.stderr
    assert {"10", "50", "100"} <= set(re.findall(r"(\d+)%", result.stderr))
    assert sonarfx("render", "s.json", "--quiet").stderr == ""


def test_a_terminal_gets_a_bar_and_no_raw_frames(sonarfx):
    sonarfx.write("s.json", counter())
    screen, terminal = pty.openpty()
    assert start(sonarfx, "render", "s.json", stderr=terminal).wait() == 0
    assert re.search(rb"\rrendering \[#+ *\] +\d+% .* frames/s .* left", os.read(screen, 4096))
    assert start(sonarfx, "render", "s.json", "-o", "-", stdout=terminal).wait() == 2
    os.close(screen)
    os.close(terminal)


def test_version_help_and_unknown_commands(sonarfx):
    assert "(baseline)" in sonarfx("--version", env={"SONARFX_ISA": "baseline"}).stdout
    assert "SONARFX_ISA" in sonarfx("--version", env={"SONARFX_ISA": "mmx"}, status=2).stderr
    assert sonarfx(status=2).stderr == sonarfx("--help").stdout
    assert sonarfx("help", "render").stdout == sonarfx("render", "-h").stdout
    assert "rendr" in sonarfx("rendr", status=2).stderr
    assert "needs SCENE" in sonarfx("render", status=2).stderr
    with open("/dev/full", "w") as full:
        assert start(sonarfx, "--help", stdout=full).wait() == 3


def test_a_misspelt_command_or_option_gets_the_nearest(sonarfx):
    assert 'did you mean "render"?' in sonarfx("rendr", status=2).stderr
    assert "did you mean --frames?" in sonarfx("render", "s.json", "--frmes", 3, status=2).stderr


@pytest.mark.parametrize("command, status", [
    ("init sonar", 0), ("effects", 0), ("schema", 0),
    ("verify s.json --set frames=5 --print-missing", 1)])
def test_any_command_can_be_quiet(sonarfx, command, status):
    sonarfx.write("s.json", counter())
    sonarfx("render", "s.json")
    assert sonarfx(*command.split(), "--quiet", status=status).stderr == ""


@pytest.mark.parametrize("command, key", [("render", "output"), ("sheet", "image")])
def test_json_stays_valid_for_a_name_that_is_not_utf_8(sonarfx, command, key):
    sonarfx.write("s.json", counter(frames=1))
    name = os.fsdecode(b'caf\xe9 "\xc3\xa9".png')
    result = sonarfx(command, "s.json", "-o", name, "--size=4x4", "--json", "--quiet")
    assert json.loads(result.stdout)[key] == 'caf\\xe9 "\u00e9".png'
