"""A task that is killed on the way changes nothing in what the manual's recipes produce."""

import os
import signal
import subprocess

import pytest

from harness import PROGRAM, Sonarfx
from recipes import environment, recipes, shell
from sequences import names, wait_until
from slurm_node import ask, slurm_node

# Each task leaves its process number for the test to kill it by, and its messages. The first try
# of shard 0 waits afterwards, so that the scheduler cannot see it fail before it is requeued.
RECORDED = f"""case "$*" in
*"--shard 0/7"*) exec 2>>shard-0.log
    if [ -n "$SLURM_JOB_ID" ] && [ -z "$SLURM_RESTART_COUNT" ]; then
        "{PROGRAM}" "$@" & echo $! >shard-0.pid
        wait; exec sleep 60
    fi
    echo $$ >shard-0.pid ;;
esac
exec "{PROGRAM}" "$@"
"""


@pytest.fixture
def sonarfx(tmp_path):
    program = Sonarfx(tmp_path)
    program.write("sea.json", program("init", "ocean").stdout)
    return program


def kill_first_shard(sonarfx, folder):
    wait_until((sonarfx.folder / folder / "sea_0002.png").exists)
    os.kill(int((sonarfx.folder / "shard-0.pid").read_text()), signal.SIGKILL)


def check_result(sonarfx, folder):
    log = (sonarfx.folder / "shard-0.log").read_text()
    assert "kept " in log and "rendered 0 " not in log, "the task was not resumed in mid-run"
    sonarfx("render", "sea.json", "-o", "plain/")
    assert names(sonarfx.folder / folder) == names(sonarfx.folder / "plain")
    assert sonarfx("hash", folder).stdout == sonarfx("hash", "plain").stdout


def test_gnu_parallel_retries_a_killed_shard(sonarfx):
    with subprocess.Popen(shell(recipes()["A batch with GNU parallel"]), cwd=sonarfx.folder,
                          env=environment(sonarfx, RECORDED)) as recipe:
        kill_first_shard(sonarfx, "batch")
        assert recipe.wait(600) == 0
    check_result(sonarfx, "batch")


def test_slurm_requeues_a_killed_task(sonarfx):
    with slurm_node(environment(sonarfx, RECORDED)) as slurm:
        recipe = subprocess.Popen(shell(recipes()["A job array on Slurm"]), cwd=sonarfx.folder,
                                  env=slurm)
        try:
            kill_first_shard(sonarfx, "farm")
            job = ask(slurm, "squeue", "--noheader", "--states=running", "--format=%F").split()[0]
            subprocess.run(["scontrol", "requeue", f"{job}_0"], env=slurm, check=True)
            assert recipe.wait(600) == 0
        finally:
            recipe.kill()
    check_result(sonarfx, "farm")
