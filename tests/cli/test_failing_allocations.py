"""When memory runs out, a command gives its usual result or exits 3, and spoils no file.

ALLOCATION_TRIALS=100000 in the environment tries every allocation, which takes some minutes.
"""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from harness import PROGRAM, ROOT, SANITIZED
from puppet import puppet

TRIALS = int(os.environ.get("ALLOCATION_TRIALS", 12))
SCENES = ROOT / "tests/determinism/scenes"
SMALL = ["--size", "40x36", "--set", "frames=2"]


def render(scene, *options):
    return ["render", SCENES / f"{scene}.json", *SMALL, *options]


COMMANDS = {
    "render textures": render("textures", "-o", "out/"),
    "render models": render("models", "-o", "out/"),
    "render audio and mirror": render("stage-audio", "-o", "out/"),
    "render scene graph": render("scene-graph", "-o", "-"),
    "render turntable": ["render", "puppet.gltf", *SMALL, "-o", "-", "--set", "objects.0.hide=hand",
                         "--set", "objects.0.materials.skin=unlit"],
    "inspect": ["inspect", "puppet.gltf", "--json"],
    "render shaders": render("shaders", "-o", "-"),
    "render unity": render("unity", "-o", "-"),
    "render shore": render("ocean-auto-shore", "-o", "out/", "--png", "small"),
    "render motion blur": render("motion-blur", "-o", "-"),
    "render layers": render("motion", "-o", "out/####.exr", "--passes", "color,id,motion"),
    "render video": render("ripple", "-o", "clip.gif"),
    "resume": render("ripple", "-o", "old/####.png", "--resume", "--set", "frames=3"),
    "verify": ["verify", SCENES / "ripple.json", *SMALL, "-o", "old/####.png", "--json"],
    "sheet": ["sheet", SCENES / "loop-exact.json", "-o", "sheet.png", "--grid", "2x2", "--cell",
              "16x16"],
    "hash": ["hash", "old"],
    "diff": ["diff", "old", "new", "--out", "maps", "--html", "report.html", "--junit",
             "report.xml", "--json"],
    "update": ["diff", "old", "new", "--update"],
    "check": ["check", SCENES / "animation.json", "--json"],
    "init": ["init", "ocean"],
    "effects": ["effects", "stage", "--json"],
    "schema": ["schema"],
}


@pytest.fixture(scope="module")
def allocator(tmp_path_factory):
    library = tmp_path_factory.mktemp("allocator") / "failing_allocator.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-D_GNU_SOURCE", "-o", library,
                    Path(__file__).with_name("failing_allocator.c")], check=True)
    # ASan's own start of a thread allocates, and cannot bear a refusal.
    return {"LD_PRELOAD": str(library), "OMP_NUM_THREADS": "1" if SANITIZED else "2",
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"}


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
def test_a_refused_allocation_is_survived_or_reported(sonarfx, tmp_path, allocator, command):
    start, work, count_file = tmp_path / "start", tmp_path / "work", tmp_path / "count"
    sonarfx(*render("ripple", "-o", "start/old/####.png"))
    sonarfx(*render("ripple", "-o", "start/new/####.png", "--set", "start_time=1"))
    sonarfx.write("start/puppet.gltf", puppet())
    before = files_in(start)

    def attempt(**variables):
        shutil.rmtree(work, ignore_errors=True)
        shutil.copytree(start, work)
        result = subprocess.run([PROGRAM, *map(str, command)], cwd=work, capture_output=True,
                                env=os.environ | allocator | variables, timeout=60)
        return result, files_in(work)

    usual, after = attempt(ALLOCATION_COUNT_FILE=str(count_file))
    assert usual.returncode == (1 if "--html" in command else 0), usual.stderr
    count = int(count_file.read_text())
    if SANITIZED and count == 0:
        pytest.skip("clang's ASan builds its allocator into the program")
    assert count > 0

    # Most allocations are the JSON parser's, at the start, so the spread is denser at the end.
    spread = np.r_[np.linspace(0, count, TRIALS // 2), np.geomspace(1, count, TRIALS // 2)]
    for trial, number in enumerate(sorted({max(1, count + 1 - round(n)) for n in spread})):
        last = number if trial % 2 == 0 else 2 ** 62  # a passing shortage, or a lasting one
        result, files = attempt(REFUSE_FIRST=str(number), REFUSE_LAST=str(last))
        story = f"refusing {number} to {last} of {count}: {result.stderr.decode(errors='replace')}"
        if result.returncode == 3:
            assert result.stderr, story
            assert files.keys() >= before.keys(), story
            assert [name for name, content in files.items()
                    if content not in (before.get(name), after.get(name))] == [], story
        else:
            assert (result.returncode, result.stdout) == (usual.returncode, usual.stdout), story
            assert files == after, story
