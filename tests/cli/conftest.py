"""Fixtures for the tests that run the program as a user would."""

import os
import subprocess
from pathlib import Path

import pytest

from harness import PROGRAM, Sonarfx

# All tests share one cache of compiled shaders, which is not the user's own.
os.environ["XDG_CACHE_HOME"] = str(Path(PROGRAM).resolve().parent / "cache")


@pytest.fixture
def sonarfx(tmp_path):
    """The program, working in an empty folder."""
    return Sonarfx(tmp_path)


@pytest.fixture(scope="session")
def instruction_sets():
    """Those that this CPU has."""
    return [isa for isa in ["baseline", "avx2", "avx512"]
            if subprocess.run([PROGRAM, "--version"], env={"SONARFX_ISA": isa}, capture_output=True).returncode == 0]
