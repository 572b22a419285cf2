"""What `check` passes will draw, and --json carries every note."""

import json

import pytest

from png_files import noise, png
from sequences import counter, names


def through_look_at(time, **changes):
    """A scene whose camera is at its look_at at that time alone."""
    position = {"keys": [[time - 1000, [0, 0, -1000]], [time, [0, 0, 0]], [time + 1000, [0, 0, 1000]]]}
    return counter(**{"size": [4, 4], "fps": 4, "frames": 8, "camera": {"position": position}, **changes})


@pytest.mark.parametrize("time, changes", [
    (1234.75, {"frames": 10007}),
    (1.0625, {"motion_blur": {"shutter": 360, "samples": 2}}),
    (1, {"motion_blur": {"shutter": 360, "samples": 2}}),
    (2.25, {"loop": "crossfade"}),
    (2.3125, {"loop": "crossfade", "motion_blur": {"shutter": 360, "samples": 2}}),
], ids=["frame", "subframe", "between subframes", "crossfade", "crossfade subframe"])
def test_a_camera_at_its_look_at_is_refused_before_drawing(sonarfx, time, changes):
    sonarfx.write("s.json", through_look_at(time, **changes))
    message = f"at t = {time}: its position is its look_at"
    # With one cell, a sheet has only the first frame's times.
    assert message in sonarfx("check", "s.json", "--grid", "1x1", status=2).stderr
    assert message in sonarfx("render", "s.json", status=2).stderr
    assert names(sonarfx.folder) == ["s.json"]
    # `hash` finds out by drawing.
    frames = ["--frames", int(4 * time)] if "frames" in changes else []
    assert message in sonarfx("hash", "s.json", *frames, status=2).stderr


@pytest.mark.parametrize("time, changes", [
    (1.01, {}), (1.01, {"motion_blur": {"samples": 4}}), (2.25, {}), (2.75, {"loop": "crossfade"})])
def test_a_camera_that_passes_its_look_at_unseen_is_accepted(sonarfx, time, changes):
    sonarfx.write("s.json", through_look_at(time, **changes))
    sonarfx("check", "s.json")
    sonarfx("render", "s.json")
    sonarfx("sheet", "s.json", "-o", "a.png", "--cell", "2x2")


@pytest.mark.parametrize("time, options, status", [
    (1.03125, [], 2), (1.03125, ["--frames", "0-7"], 0), (1.03125, ["--grid", "4x4"], 0),
    (0.4, [], 0), (0.4, ["--grid", "5x1"], 2), (0.4, ["--time", 0.4], 2)])
def test_check_agrees_with_sheet(sonarfx, time, options, status):
    sonarfx.write("s.json", through_look_at(time))
    sonarfx("check", "s.json", *options, status=status)
    sonarfx("sheet", "s.json", "-o", "a.png", "--cell", "2x2", *options, status=status)


LOOPED = {"size": [8, 8], "fps": 1, "duration": 3, "loop": "exact",
          "objects": [{"mesh": "quad", "effect": {"type": "sonar", "speed": 6}}]}


@pytest.mark.parametrize("command", [
    "render s.json", "render s.json -o a.gif", "verify s.json", "sheet s.json -o a.png --cell 2x2",
    "sheet s.json -o a.png --shard 5/6", "hash s.json", "hash s.json --check sums",
    "diff frames s.json", "diff frames s.json --update", "check s.json"])
def test_json_lists_the_notes_that_quiet_hides(sonarfx, command):
    sonarfx.write("s.json", LOOPED)
    [note] = sonarfx("check", "s.json").stderr.splitlines()
    sonarfx("render", "s.json")
    sonarfx.write("sums", sonarfx("hash", "s.json").stdout)
    result = sonarfx(*command.split(), "--json", "-q")
    told = json.loads(result.stdout)
    assert "moved from 6" in note and result.stderr == ""
    assert (told[0] if command.startswith("check") else told)["notes"] == [note]


def test_each_checked_file_has_its_own_notes(sonarfx):
    sonarfx.write("a.json", LOOPED)
    sonarfx.write("b.json", counter())
    sonarfx.write("c.json", "{")
    results = json.loads(sonarfx("check", "a.json", "b.json", "c.json", "--json", status=2).stdout)
    assert [len(result["notes"]) for result in results] == [1, 0, 0]


def test_the_notes_of_diff_itself_are_listed(sonarfx):
    sonarfx.write("s.json", counter(frames=2))
    sonarfx("render", "s.json")
    sonarfx.write("frames/other.png", png(noise(0)))
    result = sonarfx("diff", "frames", "s.json", "--set", "frames=1", "--update", "--json")
    notes = json.loads(result.stdout)["notes"]
    assert ["leaving out 1" in notes[0], "--clean would remove" in notes[1]] == [True, True]
    assert all(note in result.stderr for note in notes)
