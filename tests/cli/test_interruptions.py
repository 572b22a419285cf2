"""Signals, kills, full disks and other failures of the system in the middle of a render."""

import fcntl
import os
import random
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest

from harness import PROGRAM
from sequences import contents, counter, names, pixels, start, sweep, wait_until

KILLS = int(os.environ.get("SONARFX_TEST_KILLS", "6"))


def temporaries(folder):
    return list(folder.glob(".sonarfx-*.tmp"))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("output", ["out/", "out/clip.mp4"])
def test_a_signal_leaves_only_whole_frames(sonarfx, number, output):
    sonarfx.write("s.json", sweep(frames=50000))
    out = sonarfx.folder / "out"
    out.mkdir()
    render = start(sonarfx, "render", "s.json", "-o", output, "-q", "--threads", 4,
                   preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
    children = Path(f"/proc/{render.pid}/task/{render.pid}/children")
    wait_until(lambda: len(names(out)) > 8 or (temporaries(out) and children.read_text()))
    render.send_signal(number)
    assert render.wait(20) == -number
    for name in names(out):
        assert name.startswith("s_") and pixels(out / name).shape == (54, 96, 4)


def test_kills_at_random_moments_lose_nothing(sonarfx):
    sonarfx.write("s.json", sweep(frames=KILLS * 25))
    sonarfx("render", "s.json", "-o", "clean/")
    clean = contents(sonarfx.folder / "clean")
    out = sonarfx.folder / "out"
    out.mkdir()
    moments = random.Random(1)
    killed = 0
    for _ in range(KILLS):
        # Taking frames away leaves every run enough to do.
        for path in moments.sample(sorted(out.glob("*.png")), len(list(out.glob("*.png"))) // 2):
            path.unlink()
        target = len(names(out)) + moments.randint(1, 10)
        render = start(sonarfx, "render", "s.json", "-o", "out/", "-q", "--resume", "--threads", 3)
        wait_until(lambda: len(names(out)) >= target)
        time.sleep(moments.random() / 1000)
        render.kill()
        killed += render.wait() == -signal.SIGKILL
        for path in out.glob("*.png"):
            assert path.read_bytes() == clean[path.name]
    assert killed > 0
    sonarfx("render", "s.json", "-o", "out/", "--resume")
    assert contents(out) == clean


def test_only_abandoned_temporary_files_are_removed(sonarfx):
    sonarfx.write("s.json", counter())
    young, old, held = (sonarfx.write(f"out/.sonarfx-00000000-{digit * 16}.tmp", "part")
                        for digit in "123")
    for path in old, held:
        os.utime(path, (0, 0))
    with open(held) as running:
        fcntl.flock(running, fcntl.LOCK_EX)
        sonarfx("render", "s.json", "-o", "out/")
    assert sorted(temporaries(sonarfx.folder / "out")) == [young, held]
    sonarfx("verify", "s.json", "-o", "out/")


def run_limited(sonarfx, limits, *arguments, **options):
    def apply_limits():
        for kind, value in limits.items():
            resource.setrlimit(kind, (value, value))
    return subprocess.run([PROGRAM, *arguments], cwd=sonarfx.folder, preexec_fn=apply_limits,
                          capture_output=True, text=True, timeout=120, **options)


@pytest.mark.parametrize("command", [["render", "-o", "out/"], ["render", "-o", "out/clip.mov"],
                                     ["sheet", "-o", "out/sheet.png", "--cell", "16x16"]])
def test_running_out_of_space_exits_3_and_keeps_the_old_files(sonarfx, command):
    sonarfx.write("s.json", sweep(frames=4))
    sonarfx(*command, "s.json")
    before = contents(sonarfx.folder / "out")
    result = run_limited(sonarfx, {resource.RLIMIT_FSIZE: 500}, *command, "s.json",
                         "--set", "camera.fov=50")
    assert result.returncode == 3, result.stderr
    assert contents(sonarfx.folder / "out") == before


def test_threads_that_cannot_start_exit_3(sonarfx):
    libraries = subprocess.run(["ldd", PROGRAM], capture_output=True, text=True).stdout
    if "libomp" in libraries or "libasan" in libraries:
        pytest.skip("needs libgomp, and an address space that can be limited")
    sonarfx.write("s.json", counter())
    result = run_limited(sonarfx, {resource.RLIMIT_AS: 1 << 30}, "render", "s.json",
                         "--threads", "64", env={**os.environ, "OMP_STACKSIZE": "256M"})
    assert result.returncode == 3 and "--threads" in result.stderr


def test_a_folder_that_cannot_be_written_fails_before_drawing(sonarfx):
    sonarfx.write("s.json", counter())
    if os.geteuid() == 0:
        folder = "/proc/self/"  # root may write in any ordinary folder
    else:
        folder = "locked/"
        (sonarfx.folder / folder).mkdir(0o555)
    result = run_limited(sonarfx, {}, "render", "s.json", "-o", folder)
    assert result.returncode in (2, 3)
    assert f"cannot write {folder}" in result.stderr and "rendering" not in result.stderr


def test_messages_stay_out_of_the_frames_when_standard_error_is_closed(sonarfx):
    sonarfx.write("s.json", counter(frames=40))
    assert start(sonarfx, "render", "s.json", preexec_fn=lambda: os.close(2)).wait() == 0
    sonarfx("verify", "s.json")
