"""The shipped scenes and starters: each is sound, shows something that moves, and is the same everywhere."""

import json

import numpy as np
import pytest

from harness import ROOT

SCENES = ROOT / "scenes"
WIDTH, HEIGHT = 80, 45
every_scene = pytest.mark.parametrize(
    "scene", sorted([*SCENES.glob("*.json"), *SCENES.glob("starters/*.json"), *SCENES.glob("shaders/*.json")]),
    ids=lambda path: str(path.relative_to(SCENES)))


def frames(sonarfx, scene, *options, numbers="10,25", env=None):
    raw = sonarfx("render", scene, f"--size={WIDTH}x{HEIGHT}", "--frames", numbers, "-o", "-", "--quiet",
                  *options, env=env, text=False).stdout
    return np.frombuffer(raw, "u1").reshape(-1, HEIGHT, WIDTH, 4).astype(int)


@every_scene
def test_a_scene_passes_check_without_a_remark(sonarfx, scene):
    assert sonarfx("check", scene).stderr == ""


@every_scene
def test_a_scene_moves_and_has_the_same_pixels_everywhere(sonarfx, scene, instruction_sets):
    first, second = expected = frames(sonarfx, scene, "--threads=1")
    for frame in first, second:
        assert frame[..., :3].std(axis=(0, 1)).max() > 10, "blank"
    assert (np.abs(first - second).max(axis=2) > 8).mean() > 0.01, "still"

    assert "baseline" in instruction_sets
    for isa in instruction_sets:
        assert np.array_equal(frames(sonarfx, scene, "--threads=2", env={"SONARFX_ISA": isa}), expected), isa
    assert np.array_equal(frames(sonarfx, scene, "--threads=7"), expected)


def test_the_shock_wave_stays_inside_its_cell_and_loops(sonarfx):
    scene = SCENES / "shock-wave.json"
    cells = frames(sonarfx, scene, numbers="0-63")[..., 3]
    assert cells.max() == 255 and cells[:, [0, -1]].max() < 8
    assert np.array_equal(*frames(sonarfx, scene, "--set=loop=none", "--set=duration=4", numbers="20,84"))


@pytest.mark.parametrize("band", [1, 2, 3, 4])
def test_the_music_drives_every_band(sonarfx, band):
    meter = sonarfx.write("meter.json", {"audio": {"file": str(SCENES / "audio/night-drive.flac")},
                                         "background": {"audio": band}})
    levels = frames(sonarfx, meter, numbers="0-59")[:, 0, 0, 0]
    assert levels.max() > 200 and levels.min() < 100


def test_the_gallery_shows_every_scene_and_ships_nothing_unused(sonarfx):
    scenes = [*SCENES.glob("*.json"), *SCENES.glob("shaders/*.json")]
    page = (SCENES / "README.md").read_text()
    for scene in scenes:
        assert f"({scene.relative_to(SCENES)})" in page and f"(pictures/{scene.stem}.jpg)" in page
        assert (SCENES / f"pictures/{scene.stem}.jpg").exists()
    used = {(SCENES / path).resolve() for facts in json.loads(sonarfx("check", "--json", *scenes).stdout)
            for path in facts["inputs"]}
    shipped = {path for folder in ["audio", "effects", "models", "shaders", "textures"] for path in SCENES.glob(f"{folder}/*")}
    assert shipped - used == set()


def test_every_effect_has_a_starter_of_its_own(sonarfx):
    for effect in ["sonar", "ripple", "stage", "ocean", "lambert", "unlit", "holdout", "standard", "sky"]:
        assert sonarfx("init", effect).stdout == (SCENES / f"starters/{effect}.json").read_text()
