"""Video through ffmpeg, judged by what ffmpeg and ffprobe read back."""

import json
import os
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageSequence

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
    raw = ffmpeg(*decoder, "-i", path, "-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt", "rgba",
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


def test_a_gif_is_clear_again_after_an_opaque_frame(sonarfx):
    scene = square("#ff0000", fps=1, frames=4)
    scene["objects"][0]["scale"] = {"keys": [[0, 1], [1, 10], [2, 1]]}
    sonarfx.write("s.json", scene)
    sonarfx("render", "s.json", "-o", "a.gif")
    with Image.open(sonarfx.folder / "a.gif") as gif:
        from_pillow = np.array([np.array(frame.convert("RGBA")) for frame in ImageSequence.Iterator(gif)])
    for decoded in frames(sonarfx.folder / "a.gif", 32, 32), from_pillow:
        assert decoded[:, 1, 1, 3].tolist() == [0, 255, 0, 0]
        assert (decoded[:, 16, 16] == [255, 0, 0, 255]).all()


def test_a_webm_file_ends_with_its_segment(sonarfx):
    sonarfx.write("s.json", counter())
    sonarfx("render", "s.json", "-o", "a.webm")
    content = (sonarfx.folder / "a.webm").read_bytes()
    size_at = content.index(bytes.fromhex("1853806701")) + 5
    assert size_at + 7 + int.from_bytes(content[size_at:size_at + 7], "big") == len(content)


def sound_of(path):
    return np.frombuffer(ffmpeg("-i", path, "-f", "f32le", "-ac", 1, "-ar", 48000, "-"), "<f4")


def onsets(sound):
    """In seconds, of the bursts that write_track makes."""
    loud = np.flatnonzero(np.abs(sound) > 0.2) / 48000
    return loud[np.diff(loud, prepend=-1) > 0.05].tolist()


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
    sound = sound_of(sonarfx.folder / name)
    assert len(sound) / 48000 == pytest.approx(seconds, abs=0.025)
    assert onsets(sound) == pytest.approx([heard] if heard else [], abs=0.002)


def test_sound_and_picture_stay_together_where_a_track_changes_its_rate(sonarfx):
    write_track(sonarfx.folder / "a.wav", 2, [1])
    sonarfx.write("a.mp3", b"".join(ffmpeg("-i", sonarfx.folder / "a.wav", "-ar", rate, "-f", "mp3", "-")
                                    for rate in (44100, 22050)))
    scene = counter(size=[16, 16], frames=105, audio={"file": "a.mp3", "offset": 0.5})
    scene["objects"][0]["effect"]["color"] = {"audio": 3, "range": [[0, 0, 0], [1, 1, 1]]}
    sonarfx.write("s.json", scene)
    sonarfx("render", "s.json", "-o", "a.mov")
    lit = (frames(sonarfx.folder / "a.mov", 16, 16)[:, 8, 8, 0] > 128).astype(int)
    flashes = np.flatnonzero(np.diff(lit, prepend=0) > 0) / 30
    assert len(flashes) == 2
    assert onsets(sound_of(sonarfx.folder / "a.mov")) == pytest.approx(flashes, abs=0.04)


def wrap_ffmpeg(sonarfx, script):
    """The environment in which a shell script runs before each ffmpeg, with its arguments."""
    sonarfx.write("bin/ffmpeg", f'#!/bin/sh\n{script}\nexec {shutil.which("ffmpeg")} "$@"\n').chmod(0o755)
    return {"PATH": f"{sonarfx.folder / 'bin'}:{os.environ['PATH']}"}


@pytest.mark.parametrize("change", ["mv b.wav a.wav", "truncate -s 9000 a.wav"])
@pytest.mark.parametrize("call, status", [(1, 3), (2, 3), (3, 0)])
def test_a_track_that_changes_gives_its_first_sound_or_an_error(sonarfx, change, call, status):
    """ffmpeg is called to analyse the track, to copy it out, and to encode."""
    write_track(sonarfx.folder / "a.wav", 1, [0.25])
    write_track(sonarfx.folder / "b.wav", 1, [0.75])
    sonarfx.write("s.json", counter(size=[16, 16], frames=30, audio={"file": "a.wav"}))
    env = wrap_ffmpeg(sonarfx, f"echo >>calls; [ $(wc -l <calls) != {call} ] || {change}")
    result = sonarfx("render", "s.json", "-o", "out/a.mov", env=env, status=status)
    if status == 0:
        assert onsets(sound_of(sonarfx.folder / "out/a.mov")) == pytest.approx([0.25], abs=0.002)
    else:
        assert "a.wav: changed" in result.stderr
    assert [path.name for path in sonarfx.folder.glob("out/*")] == ([] if status else ["a.mov"])


def test_ffmpeg_may_use_every_cpu_when_openmp_pins_threads(sonarfx):
    sonarfx.write("s.json", counter())
    env = wrap_ffmpeg(sonarfx, "env >environment; cat /proc/$$/status >status")
    sonarfx("render", "s.json", "-o", "a.mp4", env={**env, "OMP_PROC_BIND": "true"})
    with open("/proc/self/status") as own:
        [allowed] = [line for line in own if line.startswith("Cpus_allowed:")]
    assert allowed in (sonarfx.folder / "status").read_text()
    assert "OMP_PROC_BIND" not in (sonarfx.folder / "environment").read_text()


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
