"""How `diff` finds and pairs pictures: folders, patterns and scenes."""

import json
import os
import shutil
import subprocess

import pytest

from harness import PROGRAM
from png_files import moving_scene, noise, png, write_sequence


def statuses(sonarfx, *arguments, status=1):
    report = json.loads(sonarfx("diff", *arguments, "--json", status=status).stdout)
    return {frame["name"]: frame["status"] for frame in report["frames"]}


@pytest.mark.parametrize("operands", [("a", "b"), ("a/f_#.png", "b/f_%d.png"), ("a/", "b/f_#.png"),
                                      ("a/f_#.png", "b")])
@pytest.mark.parametrize("count, lines", [
    (0, ["f_0.png: missing", "f_1.png: missing", "f_2.png: missing"]),
    (2, ["f_2.png: missing"]), (4, ["f_3.png: extra"])])
def test_missing_and_extra_frames_are_named(sonarfx, operands, count, lines):
    write_sequence(sonarfx, "a/f_%d.png", range(3))
    sonarfx.write("b/notes.txt", "")
    write_sequence(sonarfx, "b/f_%d.png", range(count))
    printed = sonarfx("diff", *operands, status=1).stdout
    assert all(line in printed for line in lines) and f"{len(lines)} of " in printed
    assert "shifted" not in printed


@pytest.mark.parametrize("operands, cause", [
    ("empty empty", "nothing to compare"), ("a/x_#.png a/y_#.png", "nothing to compare"),
    ("a nowhere", "nowhere: No such file"), ("nowhere/#.png a", "No such file"),
    ("a a/f_0.png", "cannot compare a folder"), ("scene.json a", "only ACTUAL"),
    (". a/f_#.png", "not one numbered sequence"), ("a a --frames 1-3x7,3", "outside"),
    ("a/#_#.png a", "two places"),
])
def test_operands_that_give_nothing_to_compare_are_refused(sonarfx, operands, cause):
    write_sequence(sonarfx, "a/f_%d.png", range(2))
    sonarfx.write("empty/notes.txt", "")
    assert cause in sonarfx("diff", *operands.split(), status=2).stderr


def test_folders_pair_by_relative_path(sonarfx):
    for name in ["a/top.png", "b/top.PNG", "a/x/y/deep.png", "a/x/gone.png", "b/y/gone.png",
                 "a/.hidden.Png", "a/7.png", "b/007.png", "a/dir.png/in.png", "b/dir.png/in.png"]:
        sonarfx.write(name, png(noise(1)))
    sonarfx.write("b/x/y/deep.png", png(noise(2)))
    assert statuses(sonarfx, "a", "b//") == {
        "top.png": "passed", "x/y/deep.png": "different", "x/gone.png": "missing",
        "y/gone.png": "extra", ".hidden.Png": "missing", "7.png": "missing", "007.png": "extra",
        "dir.png/in.png": "passed"}


def test_patterns_pair_by_number(sonarfx):
    write_sequence(sonarfx, "100%% #1/take2%d_v3.png", [1, 2, 3], first=8)
    write_sequence(sonarfx, "b/%04d.PNG", [1, 2, 4], first=8)
    assert statuses(sonarfx, "100% #1/take2#_v3.png", "b/####.png") == {
        "take28_v3.png": "passed", "take29_v3.png": "passed", "take210_v3.png": "different"}


def test_two_spellings_of_one_name_are_refused(sonarfx):
    sonarfx.write("a/f.png", png(noise(1)))
    sonarfx.write("a/f.PNG", png(noise(2)))
    assert "two files for one picture" in sonarfx("diff", "a", "a", status=2).stderr


def test_links_are_followed_and_broken_ones_are_errors(sonarfx):
    for name, seed in [("a/sub/f.png", 1), ("store/f.png", 2), ("b/g.png", 3)]:
        sonarfx.write(name, png(noise(seed)))
    (sonarfx.folder / "b/sub").symlink_to("../store")
    (sonarfx.folder / "a/g.png").symlink_to("../b/g.png")
    assert statuses(sonarfx, "a", "b") == {"g.png": "passed", "sub/f.png": "different"}
    for name, target, cause in [("x.png", "nowhere", "No such file"), ("x", "nowhere", "nowhere"),
                                ("x", ".", "leads back")]:
        link = sonarfx.folder / "a" / name
        link.symlink_to(target)
        assert cause in sonarfx("diff", "a", "a", status=2).stderr
        link.unlink()


def test_a_pipe_among_the_pictures_does_not_block(sonarfx):
    write_sequence(sonarfx, "a/%d.png", [1])
    os.mkfifo(sonarfx.folder / "a/1.png")
    assert statuses(sonarfx, "a", "a", status=2) == {"0.png": "passed", "1.png": "unreadable"}


def test_a_subfolder_that_cannot_be_listed_is_an_error(sonarfx):
    write_sequence(sonarfx, "a/%d.png", [1])
    (sonarfx.folder / "a/closed").mkdir(mode=0)
    # Root may read anything, unless it gives up that capability.
    plain = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)
    result = subprocess.run([*plain, PROGRAM, "diff", "a", "a"], cwd=sonarfx.folder,
                            capture_output=True, text=True)
    (sonarfx.folder / "a/closed").rmdir()
    assert (result.returncode, result.stderr) == (2, "sonarfx: a/closed: Permission denied\n")


@pytest.mark.parametrize("seeds, first, shift", [
    ([9, 0, 1, 2, 3], 0, 1), ([1, 2, 3, 4, 9], 0, -1), ([4, 0, 1, 2, 3], 0, 1),
    ([0, 1, 2, 3, 4], 1, 1), ([0, 1, 3, 4], 0, -1),
    ([0, 1, 2, 3, 3], 0, 0), ([1, 2, 8, 4, 9], 0, 0), ([2, 3, 4, 8, 9], 0, 0),
])
def test_a_shift_by_one_frame_is_recognised(sonarfx, seeds, first, shift):
    write_sequence(sonarfx, "a/f_%d.png", range(5))
    write_sequence(sonarfx, "b/f_%d.png", seeds, first)
    assert json.loads(sonarfx("diff", "a", "b", "--json", status=1).stdout)["shift"] == shift
    assert ("shifted" in sonarfx("diff", "a", "b", status=1).stdout) == (shift != 0)


def test_a_shift_is_recognised_within_the_tolerance(sonarfx):
    write_sequence(sonarfx, "a/%d.png", range(3))
    for frame in range(3):
        sonarfx.write(f"b/{frame}.png", png(noise(frame + 1) ^ 1))
    assert "a frame early" in sonarfx("diff", "a", "b", "--tolerance", 1, status=1).stdout


def test_the_summary_names_the_first_and_the_worst(sonarfx):
    write_sequence(sonarfx, "a/%d.png", [0] * 30)
    for frame in range(30):
        picture = noise(0) ^ (0 if frame < 2 else 4 if frame == 11 else 1)
        picture[3, 4, 1] ^= 64 * (frame == 20)
        sonarfx.write(f"b/{frame}.png", png(picture))
    lines = sonarfx("diff", "a", "b", status=1).stdout.splitlines()
    assert "... and 8 more different; --json lists them all" in lines
    assert "28 of 30 frames failed: 28 different" in lines
    assert "first frame:  2.png" in lines
    assert "worst frame:  11.png, PSNR 36.09 dB" in lines  # 20 log10(255 / 4)
    green = noise(0)[3, 4, 1]
    assert f"worst pixel:  20.png at 4,3: green is {green ^ 65}, expected {green}" in lines


def test_goldens_are_compared_with_a_scene(sonarfx):
    moving_scene(sonarfx)
    sonarfx("render", "shot.json", "-o", "golden/")
    sonarfx("render", "shot.json", "-o", "other/f%d.png", "--depth", 16)
    assert sonarfx("diff", "golden", "shot.json").stdout == "4 frames passed\n"
    sonarfx("diff", "golden/shot_####.png", "-", "--threads", 3,
            stdin=(sonarfx.folder / "shot.json").read_text())
    sonarfx("diff", "other", "shot.json", "--depth", 16)
    sonarfx("diff", "golden/shot_0002.png", "shot.json", "--time", 0.5)
    sonarfx("diff", "golden/shot_0002.png", "shot.json", "--frames", 1, status=1)
    assert "one picture" in sonarfx("diff", "golden/shot_0002.png", "shot.json", status=2).stderr
    assert "must be a file" in sonarfx("diff", "golden", "shot.json", "--time=0", status=2).stderr
    assert "early" in sonarfx("diff", "golden", "shot.json", "--set=start_time=0.25", status=1).stdout

    shutil.copy(sonarfx.folder / "other/f0.png", sonarfx.folder / "golden/poster.png")
    assert "leaving out 1 image" in sonarfx("diff", "golden", "shot.json").stderr


def test_shards_cover_frames_that_only_one_side_has(sonarfx):
    moving_scene(sonarfx)
    sonarfx("render", "shot.json", "-o", "golden/", "--frames", "1-5", "--set", "duration=2")
    found = [statuses(sonarfx, "golden", "shot.json", "--shard", f"{shard}/3", status=status)
             for shard, status in enumerate([1, 0, 1])]
    assert [list(part.values()) for part in found] == [
        ["extra", "passed"], ["passed", "passed"], ["missing", "missing"]]
    sonarfx("diff", "golden", "shot.json", "--frames", "1-3")
    assert statuses(sonarfx, "golden", "shot.json", "--frames=4", "--shard=1/2", status=0) == {}


def test_a_chosen_frame_that_neither_side_has_does_not_pass(sonarfx):
    for name in "a/f_0.png", "a/f_8.png", "b/f_0.png", "b/f_8.png":
        sonarfx.write(name, png(noise(0)))
    assert sonarfx("diff", "a", "b", "--frames", "0-8").stdout == "2 frames passed\n"
    for command in ["diff", "a", "b"], ["hash", "a"]:
        assert '"5" is in a gap' in sonarfx(*command, "--frames", "0,5", status=2).stderr
