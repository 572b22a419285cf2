"""The recipes in sonarfx-diff(1) pass, and then catch a change."""

import subprocess

import pytest

from recipes import environment, recipes, shell


@pytest.mark.parametrize("heading, scene, results", [
    ("Golden images", "sweep.json", ["golden/sweep_0040.png", "results.xml", "report.html"]),
    ("Hashes in place of images", "pond.json", ["pond.sums"])])
def test_a_recipe_catches_a_change(sonarfx, heading, scene, results):
    def run(script):
        return subprocess.run(shell(script), cwd=sonarfx.folder, env=environment(sonarfx)).returncode

    script = recipes("sonarfx-diff.1")[heading]
    assert run(script) == 0
    assert all((sonarfx.folder / name).exists() for name in results)

    text = (sonarfx.folder / scene).read_text()
    sonarfx.write(scene, text.replace("{", '{"start_time": 0.013,', 1))
    assert run(script[script.rindex("sonarfx "):]) == 1
