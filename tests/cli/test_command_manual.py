"""sonarfx(1) covers the program, and its examples work."""

import re
import shutil
import subprocess

import pytest

from harness import PROGRAM, ROOT
from recipes import environment, recipes, shell
from sequences import contents, names, write_track

# Runs the examples as they are written, but with tiny pictures.
SHRINK = f"""case $1 in
render | verify) exec "{PROGRAM}" "$@" --size 64x36 --set antialias=none ;;
sheet) exec "{PROGRAM}" "$@" --cell 16x16 ;;
*) exec "{PROGRAM}" "$@" ;;
esac"""

# Runs a job's tasks one after another. tests/farm has the real thing.
SBATCH = """#!/bin/bash -e
tasks=0-0
for word; do [[ $word != --array=* ]] || tasks=${word#*=}; done
for task in $(seq "${tasks%-*}" "${tasks#*-}"); do
    SLURM_ARRAY_TASK_ID=$task SLURM_CPUS_PER_TASK=1 sh -c "${!#}" >&2
done
echo 1
"""


def commands(sonarfx):
    listed = sonarfx("--help").stdout.split("commands:\n")[1].split("\n\n")[0]
    return [line.split()[0] for line in listed.splitlines()]


def run(sonarfx, script):
    subprocess.run(shell(script), cwd=sonarfx.folder, env=environment(sonarfx, SHRINK),
                   stdin=subprocess.DEVNULL, check=True, timeout=300)


@pytest.fixture
def workplace(sonarfx):
    shutil.copytree(ROOT / "scenes", sonarfx.folder, dirs_exist_ok=True)
    sonarfx.write("sea.json", sonarfx("init", "ocean").stdout)
    sonarfx.write("bin/sbatch", SBATCH).chmod(0o755)
    write_track(sonarfx.folder / "track.wav", 4, [1, 2])
    return sonarfx


def test_every_command_and_option_is_in_the_manual(sonarfx):
    page = (ROOT / "man/sonarfx.1").read_text()
    assert {"render", "verify", "sheet"} <= set(commands(sonarfx))
    for command in commands(sonarfx):
        assert f".Cm {command}\n" in page
        text = page + ((ROOT / "man/sonarfx-diff.1").read_text() if command in ("hash", "diff") else "")
        described = sonarfx(command, "--help").stdout
        assert re.search(rf"example:\n.*sonarfx {command}\b", described)
        for option in re.findall(r"^  (?:-\w, )?--([\w-]+)", described, re.M):
            assert re.search(rf"^\.It .*Fl (\w , )?(Fl )?-{option}( |$)", text, re.M), option


RESULTS = {
    "": ["look.png", "out", "sea.mkv"],
    "A batch with GNU parallel": ["batch"],
    "A job array on Slurm": ["farm"],
    "A flipbook for a game engine": ["wave.png", "wave.sheet.json"],
    "A clip set to music": ["try.webm", "clip.mp4"],
}


@pytest.mark.parametrize("heading", recipes())
def test_the_examples_run(workplace, heading):
    run(workplace, recipes()[heading])
    assert set(RESULTS[heading]) <= set(names(workplace.folder))
    if RESULTS[heading] in (["batch"], ["farm"]):
        run(workplace, "sonarfx render sea.json -o plain/")
        assert contents(workplace.folder / RESULTS[heading][0]) == contents(workplace.folder / "plain")


def test_the_examples_in_the_help_run(workplace):
    run(workplace, "".join(workplace(command, "--help").stdout.split("example:\n")[1]
                           for command in ("render", "verify", "sheet")))
    assert {"out", "wave.png"} <= set(names(workplace.folder))
