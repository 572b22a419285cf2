"""Resuming and verifying a sequence, and what a render refuses to destroy."""

import json
import os
import shutil

import pytest
from PIL import Image

from sequences import contents, counter, identities, names, numbers, pixels, sweep


def rewritten(sonarfx, *arguments):
    """Runs a render into frames/, and gives the numbers of the files that it wrote."""
    before = identities(sonarfx.folder / "frames")
    sonarfx("render", *arguments)
    after = identities(sonarfx.folder / "frames")
    return sorted(int(name[-8:-4]) for name in after if after[name] != before.get(name))


def test_damaged_frames_are_found_and_only_they_are_drawn_again(sonarfx):
    sonarfx.write("s.json", sweep(frames=10))
    sonarfx("render", "s.json")
    good = contents(sonarfx.folder / "frames")
    changed = bytearray(good["s_0007.png"])
    changed[len(changed) * 3 // 4] ^= 1
    sonarfx.write("frames/s_0003.png", b"")
    sonarfx.write("frames/s_0005.png", good["s_0005.png"][:len(good["s_0005.png"]) // 2])
    sonarfx.write("frames/s_0007.png", bytes(changed))
    assert sonarfx("verify", "s.json", "--print-missing", status=1).stdout == "3,5,7\n"
    assert rewritten(sonarfx, "s.json", "--resume") == [3, 5, 7]
    assert contents(sonarfx.folder / "frames") == good
    assert sonarfx("verify", "s.json", "--print-missing").stdout == ""
    assert rewritten(sonarfx, "s.json") == list(range(10))


def test_verify_names_each_kind_of_fault(sonarfx):
    sonarfx.write("s.json", counter())
    frames = sonarfx.folder / "frames"
    assert "missing: 0-9\n" in sonarfx("verify", "s.json", status=1).stdout
    assert not frames.exists()
    sonarfx("render", "s.json", "--set", "frames=12")
    (frames / "s_0001.png").unlink()
    sonarfx.write("frames/s_0002.png", "not a picture")
    shutil.copy(frames / "s_0000.png", frames / "s_0004.png")
    Image.new("RGB", (17, 15)).save(frames / "s_0005.png")
    assert sonarfx("verify", "s.json", status=1).stdout == (
        "missing: 1\ncorrupt: 2\nstale: 4-5\nextra: 10-11\nframes/s_####.png: 6 of 10 frames done\n")
    assert json.loads(sonarfx("verify", "s.json", "--json", status=1).stdout) == {
        "output": "frames/s_####.png", "complete": False, "frames": 10, "done": 6,
        "missing": [1], "corrupt": [2], "stale": [4, 5], "altered": [], "extra": [10, 11], "notes": []}
    sonarfx("verify", "s.json", "--frames", "6-9")
    for options in ["--time", 1], ["-o", "a.mp4"], ["--json", "--print-missing"]:
        sonarfx("verify", "s.json", *options, status=2)


def test_frames_beyond_a_shortened_scene(sonarfx):
    sonarfx.write("s.json", counter(frames=80))
    sonarfx("render", "s.json")
    frames = sonarfx.folder / "frames"
    Image.new("RGB", (4, 4)).save(frames / "s_0090.png")
    for copy in "other_0070.png", "s_70.png", "s_00070.png", "s_0070.png.bak":
        shutil.copy(frames / "s_0070.png", frames / copy)
    before = identities(frames)
    sonarfx.write("s.json", counter(frames=60))
    assert "60-79\n" in sonarfx("render", "s.json", "--force", status=2).stderr
    assert identities(frames) == before
    sonarfx("render", "s.json", "--frames", 3, "--resume")
    result = json.loads(sonarfx("render", "s.json", "--clean", "--resume", "--json").stdout)
    assert (result["rendered"], result["kept"], result["removed"]) == (0, 60, 20)
    assert set(before) - set(names(frames)) == {f"s_{n:04}.png" for n in range(60, 80)}


TRIANGLE = "v -3 0 0\nv 3 0 0\nv 0 3 0\nvt 0 0\nf 1/1 2/1 3/1\n"


def test_resume_follows_the_inputs_and_not_their_form(sonarfx):
    scene = {"size": [16, 9], "frames": 3, "objects": [
        {"mesh": "m.obj", "effect": {"type": "unlit", "color": "#ff8000", "texture": "t.png"}}]}
    sonarfx.write("a/s.json", scene)
    sonarfx.write("a/m.obj", TRIANGLE)
    Image.new("RGB", (2, 2), "white").save(sonarfx.folder / "a/t.png")
    sonarfx("render", "a/s.json")

    (sonarfx.folder / "a").rename(sonarfx.folder / "b")
    sonarfx.write("b/s.json", "// moved\n" + json.dumps(scene, indent=3, sort_keys=True))
    assert rewritten(sonarfx, "b/s.json", "--resume", "--threads", 3) == []
    assert rewritten(sonarfx, "b/s.json", "--resume", "--set", "frames=4") == [3]
    (sonarfx.folder / "frames/s_0003.png").unlink()

    Image.new("RGB", (2, 2), "gray").save(sonarfx.folder / "b/t.png")
    assert rewritten(sonarfx, "b/s.json", "--resume") == [0, 1, 2]
    sonarfx.write("b/m.obj", TRIANGLE.replace("0 3 0", "0 4 0"))
    assert rewritten(sonarfx, "b/s.json", "--resume") == [0, 1, 2]
    assert rewritten(sonarfx, "b/s.json", "--resume",
                     "--set", "objects.0.effect.color=#ff8001") == [0, 1, 2]


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF"])
def test_someone_elses_image_needs_force(sonarfx, kind):
    sonarfx.write("s.json", counter())
    path = sonarfx.write("frames/s_0004.png", b"")
    Image.effect_noise((64, 64), 50).save(path, kind)
    before = contents(path.parent)
    for options in [], ["--resume"], ["--clean"]:
        assert "s_0004.png" in sonarfx("render", "s.json", *options, status=2).stderr
    assert contents(path.parent) == before
    sonarfx("render", "s.json", "--force")
    assert pixels(path)[0, 0, 0] == 4


def test_a_preview_does_not_replace_larger_frames(sonarfx):
    sonarfx.write("s.json", sweep(frames=3))
    sonarfx("render", "s.json")
    frames = sonarfx.folder / "frames"
    finished = contents(frames)
    assert "larger than 8x8" in sonarfx("render", "s.json", "--size", "8x8", status=2).stderr
    sonarfx("render", "s.json", "--size", "8x8", "--set", "first_frame=50", "--clean", status=2)
    assert contents(frames) == finished
    sonarfx.write("frames/s_0001.png", finished["s_0001.png"][:-20])
    sonarfx("render", "s.json", "--size", "8x8", "--frames", 1)
    sonarfx("render", "s.json", "--size", "8x8", "--force")
    assert rewritten(sonarfx, "s.json") == [0, 1, 2]
    for size in "64x64", "8x8":
        sonarfx("render", "s.json", "--size", size, "--frames", 0, "-o", "still.png")


@pytest.mark.parametrize("output", [
    ["--frames", 0, "-o", "t_5.png"], ["-o", "sub/../t_#.png"], ["--frames", 0, "-o", "link.png"],
    ["-o", "t_#.png", "--set", "frames=2", "--clean"]])
def test_an_input_is_never_an_output(sonarfx, output):
    sonarfx.write("plain.json", counter())
    sonarfx("render", "plain.json", "--frames", 5, "-o", "t_#.png")
    texture = (sonarfx.folder / "t_5.png").read_bytes()
    os.symlink("t_5.png", sonarfx.folder / "link.png")
    sonarfx.write("s.json", counter(
        objects=[{"mesh": "quad", "effect": {"type": "unlit", "texture": "t_5.png"}}]))
    assert "inputs" in sonarfx("render", "s.json", "--force", *output, status=2).stderr
    assert (sonarfx.folder / "t_5.png").read_bytes() == texture


@pytest.mark.parametrize("make", [os.mkdir, os.mkfifo])
def test_a_folder_or_pipe_with_a_frames_name_is_refused(sonarfx, make):
    sonarfx.write("s.json", counter())
    (sonarfx.folder / "frames").mkdir()
    make(sonarfx.folder / "frames/s_0004.png")
    assert "not a file" in sonarfx("render", "s.json", "--force", status=2).stderr
    assert numbers(sonarfx.folder / "frames") == [4]


def test_clean_spares_a_sequence_whose_names_the_pattern_also_matches(sonarfx):
    sonarfx.write("s.json", counter(frames=3))
    sonarfx("render", "s.json", "-o", "out/shot2####.png")
    neighbours = contents(sonarfx.folder / "out")
    sonarfx("render", "s.json", "-o", "out/shot####.png")
    sonarfx("verify", "s.json", "-o", "out/shot####.png")
    sonarfx("render", "s.json", "-o", "out/shot####.png", "--set", "first_frame=30000", "--frames",
            30000)
    result = sonarfx("render", "s.json", "-o", "out/shot####.png", "--clean", "--json")
    assert json.loads(result.stdout)["removed"] == 1
    sonarfx("diff", "out/shot####.png", "s.json", "--update", "--clean")
    assert neighbours.items() <= contents(sonarfx.folder / "out").items()


def test_a_preview_does_not_replace_a_larger_frame_named_in_full(sonarfx):
    sonarfx.write("s.json", counter())
    sonarfx("render", "s.json")
    finished = contents(sonarfx.folder / "frames")
    for choice in "--frames=3", "--time=1":
        result = sonarfx("render", "s.json", choice, "--size=4x4", "-o", "frames/s_0003.png",
                         status=2)
        assert "larger than 4x4" in result.stderr
    assert contents(sonarfx.folder / "frames") == finished
