"""Fixtures for the tests that run the program as a user would."""

import pytest

from harness import Sonarfx


@pytest.fixture
def sonarfx(tmp_path):
    """The program, working in an empty folder."""
    return Sonarfx(tmp_path)
