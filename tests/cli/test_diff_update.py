"""`diff --update` changes what it should, and loses nothing."""

import json
import resource
import signal
import subprocess
import time

import pytest

from harness import PROGRAM
from png_files import moving_scene, noise, png, snapshot, write_sequence


@pytest.fixture
def goldens(sonarfx):
    """Three goldens and a note. In "new", 0 is the same picture, 1 differs and 2 is missing."""
    write_sequence(sonarfx, "golden/%d.png", [0, 1, 2])
    sonarfx.write("golden/README", "keep")
    sonarfx.write("new/0.png", png(noise(0) * 257, 16))
    sonarfx.write("new/1.png", png(noise(8)))
    return snapshot(sonarfx.folder / "golden")


def test_only_changed_pictures_are_replaced_and_only_clean_removes(sonarfx, goldens):
    sonarfx.write("new/sub/3.png", png(noise(9)))
    result = sonarfx("diff", "golden", "new", "--update", "--tolerance", 255)
    assert result.stdout.splitlines() == [
        "replaced golden/1.png", "added golden/sub/3.png", "1 added, 1 replaced, 0 removed, 2 kept"]
    assert "--clean would remove" in result.stderr
    updated = {**goldens, "1.png": png(noise(8)), "sub/3.png": png(noise(9))}
    assert snapshot(sonarfx.folder / "golden") == updated

    report = json.loads(sonarfx("diff", "golden", "new", "--update", "--clean", "--json").stdout)
    assert (report["added"], report["replaced"], report["removed"]) == ([], [], ["2.png"])
    del updated["2.png"]
    assert snapshot(sonarfx.folder / "golden") == updated
    sonarfx("diff", "golden", "new")


def test_frames_outside_the_selection_are_left_alone(sonarfx, goldens):
    sonarfx("diff", "golden", "new", "--update", "--clean", "--frames", 0)
    assert snapshot(sonarfx.folder / "golden") == goldens


@pytest.mark.parametrize("expected, actual, name", [
    ("x/y", "new", "x/y/1.png"), ("x/g_##.png", "new/#.png", "x/g_01.png"),
    ("x", "new/#.png", "x/1.png"), ("x/one.png", "new/1.png", "x/one.png")])
def test_what_does_not_exist_is_made(sonarfx, goldens, expected, actual, name):
    sonarfx("diff", expected, actual, "--update")
    assert (sonarfx.folder / name).read_bytes() == png(noise(8))
    sonarfx("diff", expected, actual)


def test_a_broken_golden_is_replaced(sonarfx, goldens):
    sonarfx.write("golden/1.png", b"broken")
    sonarfx("diff", "golden", "new", "--update", "--clean")
    sonarfx("diff", "golden", "new")


def test_an_empty_or_partly_broken_run_changes_nothing(sonarfx, goldens):
    sonarfx.write("empty/log.txt", "")
    sonarfx.write("new/7.png", png(noise(7))[:-30])
    for actual in ["empty", "new"]:
        result = sonarfx("diff", "golden", actual, "--update", "--clean", status=2)
        assert "nothing was updated" in result.stderr
        assert snapshot(sonarfx.folder / "golden") == goldens


def test_a_failure_to_write_the_last_golden_changes_nothing(sonarfx, goldens):
    sonarfx.write("new/3.png", png(noise(3, 64, 64)))
    result = subprocess.run(
        [PROGRAM, "diff", "golden", "new", "--update", "--clean"], cwd=sonarfx.folder,
        capture_output=True, text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
    assert result.returncode == 3 and "nothing was updated" in result.stderr
    assert snapshot(sonarfx.folder / "golden") == goldens


def test_a_signal_changes_nothing_and_leaves_nothing(sonarfx):
    moving_scene(sonarfx)
    write_sequence(sonarfx, "golden/shot_%04d.png", [0, 1])
    folder = sonarfx.folder / "golden"
    before = snapshot(folder)
    command = [PROGRAM, "diff", "golden", "shot.json", "--update", "--fps", "100000", "--quiet"]
    with subprocess.Popen(command, cwd=sonarfx.folder) as process:
        while len(list(folder.iterdir())) < 10 and process.poll() is None:
            time.sleep(0.005)
        process.send_signal(signal.SIGTERM)
    assert process.returncode != 0
    assert snapshot(folder) == before


def test_actual_is_never_removed(sonarfx, goldens):
    before = snapshot(sonarfx.folder)
    assert "is an input" in sonarfx("diff", ".", "new", "--update", "--clean", status=2).stderr
    sonarfx("diff", "new", "./new", "--update", "--clean")
    assert snapshot(sonarfx.folder) == before


def test_goldens_from_a_scene_are_its_rendered_frames(sonarfx):
    moving_scene(sonarfx)
    sonarfx("diff", "golden", "shot.json", "--update")
    sonarfx("render", "shot.json", "-o", "rendered/")
    assert snapshot(sonarfx.folder / "golden") == snapshot(sonarfx.folder / "rendered")


def test_another_scenes_goldens_are_never_replaced(sonarfx):
    moving_scene(sonarfx)
    write_sequence(sonarfx, "golden/other_%04d.png", [0, 1])
    before = snapshot(sonarfx.folder / "golden")
    message = sonarfx("diff", "golden", "shot.json", "--update", status=2).stderr
    assert '"golden/other_####.png"' in message and '"golden/shot_####.png"' in message
    sonarfx("diff", "golden/shot_####.png", "shot.json", "--update", "--clean")
    sonarfx("diff", "golden", "shot.json", "--update", "--clean", "--size", "32x32")
    assert before.items() < snapshot(sonarfx.folder / "golden").items()


def test_a_file_that_is_no_png_by_name_or_content_is_not_replaced(sonarfx, goldens):
    result = sonarfx("diff", "golden/README", "new/1.png", "--update", status=2)
    assert "nothing was updated: golden/README" in result.stderr
    assert snapshot(sonarfx.folder / "golden") == goldens


@pytest.mark.parametrize("option, name", [("--html", "other.json"), ("--junit", "-")])
def test_a_report_does_not_take_a_scenes_name(sonarfx, goldens, option, name):
    scene = sonarfx.write(name, "{}")
    assert "not for a report" in sonarfx("diff", "golden", "new", option, name, status=2).stderr
    assert scene.read_text() == "{}"


def test_an_ignored_region_does_not_decide_what_is_replaced(sonarfx, goldens):
    marked = noise(2)
    marked[0, 0] ^= 1
    sonarfx.write("new/2.png", png(marked))
    result = sonarfx("diff", "golden", "new", "--update", "--ignore", "0,0,1,1", "--json")
    assert json.loads(result.stdout)["replaced"] == ["1.png", "2.png"]
