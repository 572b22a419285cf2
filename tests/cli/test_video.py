"""Video through ffmpeg, judged by what ffmpeg and ffprobe read back."""

import json
import subprocess

import numpy as np
import pytest

from sequences import counter, names, square, write_track


def ffmpeg(*arguments):
    result = subprocess.run(["ffmpeg", "-nostdin", "-v", "error", *map(str, arguments)],
                            check=True, capture_output=True)
    assert result.stderr == b""
    return result.stdout


def picture_stream(path):
    return json.loads(subprocess.run(["ffprobe", "-v", "error", "-show_streams", "-of", "json", path],
                                     check=True, capture_output=True).stdout)["streams"][0]


def frames(path, width, height):
    # Only libvpx's decoder reads VP9's alpha.
    decoder = ["-c:v", "libvpx-vp9"] if path.suffix == ".webm" else []
    raw = ffmpeg(*decoder, "-i", path, "-vsync", "passthrough", "-f", "rawvideo", "-pix_fmt", "rgba",
                 "-sws_flags", "accurate_rnd+full_chroma_int", "-")
    return np.frombuffer(raw, "u1").reshape(-1, height, width, 4).astype(int)


@pytest.mark.parametrize("name, depth", [("a.mp4", 8), ("a.MOV", 16), ("a.webm", 8)])
def test_green_stays_green_at_the_exact_rate(sonarfx, name, depth):
    sonarfx.write("s.json", {"size": [32, 16], "frames": 30, "fps": 29.97, "background": "#00ff00"})
    sonarfx("render", "s.json", "-o", name, "--depth", depth)
    stream = picture_stream(sonarfx.folder / name)
    assert stream["r_frame_rate"] == "30000/1001"
    assert [stream[f"color_{key}"] for key in ("space", "primaries", "transfer")] == ["bt709"] * 3
    decoded = frames(sonarfx.folder / name, 32, 16)
    assert len(decoded) == 30 and np.abs(decoded - [0, 255, 0, 255]).max() <= 3
    assert names(sonarfx.folder) == [name, "s.json"]


@pytest.mark.parametrize("size, padded", [("853x480", (854, 480)), ("1x1", (2, 2))])
def test_odd_sides_repeat_the_edge(sonarfx, size, padded):
    sonarfx.write("s.json", {"frames": 2, "background": "#4080c0"})
    sonarfx("render", "s.json", "-o", "a.mp4", "--size", size)
    decoded = frames(sonarfx.folder / "a.mp4", *padded)
    assert len(decoded) == 2 and np.abs(decoded - [64, 128, 192, 255]).max() <= 3


@pytest.mark.parametrize("name, depth, inside, outside_alpha", [
    ("a.mov", 8, [255, 255, 255, 192], 0), ("a.webm", 8, [255, 255, 255, 192], 0),
    ("a.gif", 8, [255, 255, 255, 255], 0),
    ("a.mp4", 8, [192, 192, 192, 255], 255), ("a.mp4", 16, [192, 192, 192, 255], 255)])
def test_transparency_is_kept_or_laid_over_black(sonarfx, name, depth, inside, outside_alpha):
    sonarfx.write("s.json", square("#ffffffc0", depth=depth))
    sonarfx("render", "s.json", "-o", name)
    decoded = frames(sonarfx.folder / name, 32, 32)
    assert len(decoded) == 3
    assert np.abs(decoded[:, 16, 16] - inside).max() <= 3
    assert np.abs(decoded[:, 1, 1, 3] - outside_alpha).max() <= 3


@pytest.mark.parametrize("fps, count", [(25, 25), (60, 50)])
def test_a_gif_lasts_as_long_as_the_scene(sonarfx, fps, count):
    sonarfx.write("s.json", counter(size=[8, 8], fps=fps, frames=fps))
    sonarfx("render", "s.json", "-o", "a.gif")
    stream = picture_stream(sonarfx.folder / "a.gif")
    assert (int(stream["nb_frames"]), float(stream["duration"])) == (count, 1)


@pytest.mark.parametrize("name, options, offset, start_time, seconds, heard", [
    ("a.mov", ["--frames", "30-59"], 0, 0, 1, 0.5),
    ("a.mp4", ["--frames", "15-44"], 0.25, 0.5, 1, 0.25),
    ("a.webm", [], -0.25, 0, 3, 1.75),
    ("a.mov", [], 100, 0, 3, None),
    ("a.mov", [], -100, 0, 3, None),
])
def test_the_sound_lies_under_its_frames(sonarfx, name, options, offset, start_time, seconds, heard):
    write_track(sonarfx.folder / "-t:1 'a'.wav", 2, [1.5])
    sonarfx.write("s.json", counter(size=[16, 16], frames=90, start_time=start_time,
                                    audio={"file": "-t:1 'a'.wav", "offset": offset}))
    sonarfx("render", "s.json", "-o", name, *options)
    sound = np.frombuffer(ffmpeg("-i", sonarfx.folder / name, "-f", "f32le", "-ac", 1,
                                 "-ar", 48000, "-"), "<f4")
    assert len(sound) / 48000 == pytest.approx(seconds, abs=0.025)
    loud = np.flatnonzero(np.abs(sound) > 0.2) / 48000
    assert loud[:1].tolist() == pytest.approx([heard] if heard else [], abs=0.002)


@pytest.mark.parametrize("name", ["-x.mp4", "a:b $(c) %d #.gif"])
def test_a_name_is_only_a_name(sonarfx, name):
    sonarfx.write("s.json", counter(frames=2))
    sonarfx("render", "s.json", "-o", name)
    assert names(sonarfx.folder) == [name, "s.json"]


@pytest.mark.parametrize("extension", ["mp4", "webm", "gif"])
def test_only_own_or_broken_videos_are_replaced_without_force(sonarfx, extension):
    sonarfx.write("s.json", counter(frames=2))
    own, edited = sonarfx.write(f"a.{extension}", "broken"), sonarfx.folder / f"b.{extension}"
    for _ in range(2):
        sonarfx("render", "s.json", "-o", own)
    ffmpeg("-i", own, edited)
    before = edited.read_bytes()
    assert "--force" in sonarfx("render", "s.json", "-o", edited, status=2).stderr
    assert edited.read_bytes() == before
    sonarfx("render", "s.json", "-o", edited, "--force")
    assert edited.read_bytes() != before


@pytest.mark.parametrize("script, message", [
    (None, "not on the PATH"),
    ("echo 'Unknown encoder' >&2; exit 1", "Unknown encoder"),
    ("kill -KILL $$", "Killed"),
    ("/bin/cat >/dev/null", "wrote nothing"),
    ("/bin/cat >&3; echo 'Error writing trailer' >&2", "trailer"),
])
def test_a_missing_or_failing_ffmpeg_leaves_no_file(sonarfx, script, message):
    sonarfx.write("s.json", counter(size=[256, 256]))
    if script:
        sonarfx.write("bin/ffmpeg", f"#!/bin/sh\n{script}\n").chmod(0o755)
    result = sonarfx("render", "s.json", "-o", "out/a.mp4", status=3,
                     env={"PATH": str(sonarfx.folder / "bin")})
    assert message in result.stderr
    assert names(sonarfx.folder / "out") == []
