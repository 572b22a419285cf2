"""Flipbooks."""

import json

import numpy as np
import pytest
from PIL import Image

from sequences import contents, counter, names, pixels, square, sweep


def description(sonarfx, name="w"):
    return json.loads((sonarfx.folder / f"{name}.sheet.json").read_text())


def test_frames_lie_inside_their_padding_and_spare_cells_are_clear(sonarfx):
    sonarfx.write("s.json", sweep())
    sonarfx("sheet", "s.json", "-o", "w.png", "--grid", "4x4", "--cell", "64x64", "--pad", 2,
            "--frames", "0-13")
    sonarfx("render", "s.json", "--size", "60x60", "--frames", 5, "-o", "five.png")
    sheet = pixels(sonarfx.folder / "w.png")
    assert sheet.shape == (256, 256, 4)
    assert np.array_equal(sheet[66:126, 66:126], pixels(sonarfx.folder / "five.png"))
    assert np.count_nonzero(sheet[..., 3]) == 14 * 60 * 60 and not sheet[192:, 128:].any()
    told = description(sonarfx)
    assert told["frames"][5] == {"x": 66, "y": 66, "width": 60, "height": 60, "frame": 5,
                                 "time": pytest.approx(5 / 30)}
    assert (told["image"], told["count"], told["fps"], told["loop"]) == ("w.png", 14, 30, False)


@pytest.mark.parametrize("depth", [8, 16])
def test_colour_is_spread_under_straight_alpha_only(sonarfx, depth):
    sonarfx.write("s.json", square("#ff0000", depth=depth))
    options = ["sheet", "s.json", "-o", "w.png", "--grid", "2x1", "--cell", "20x20", "--pad", 2]
    sonarfx(*options)
    sheet = pixels(sonarfx.folder / "w.png")
    assert np.count_nonzero(sheet[..., 3]) == 2 * 8 * 8
    assert (sheet[..., :3] == [255, 0, 0]).all()
    sonarfx(*options, "--alpha", "premultiplied", "--png", "small")
    sheet = pixels(sonarfx.folder / "w.png")
    assert np.array_equal(sheet[..., 0], sheet[..., 3]) and sheet.any()


def test_a_clear_texel_takes_the_nearest_colour_of_its_own_cell(sonarfx):
    scene = square("#ff0000")
    scene["objects"] = [
        {"mesh": "quad", "scale": 0.25, "position": [x, 0, 0],
         "effect": {"type": "unlit", "color": color}}
        for x, color in [(-0.625, "#ff0000"), (0.625, "#0000ff")]]
    sonarfx.write("s.json", scene)
    sonarfx("sheet", "s.json", "-o", "w.png", "--grid", "2x1", "--size", "16x16")
    colors = pixels(sonarfx.folder / "w.png")[..., :3].reshape(16, 2, 2, 8, 3)
    assert (colors[:, :, 0] == [255, 0, 0]).all() and (colors[:, :, 1] == [0, 0, 255]).all()


def test_cells_are_spread_evenly_over_the_duration(sonarfx):
    sonarfx.write("s.json", counter(frames=120, start_time=1))
    result = sonarfx("sheet", "s.json", "-o", "w.png", "--grid", "3x2", "--cell", "5x4", "--json")
    assert pixels(sonarfx.folder / "w.png")[::4, ::5, 0].tolist() == [[30, 50, 70], [90, 110, 130]]
    told = description(sonarfx)
    assert json.loads(result.stdout) == {**told, "notes": []}
    assert (told["fps"], told["duration"], told["width"], told["height"]) == (1.5, 4, 15, 8)


def test_cells_may_fall_between_frames(sonarfx):
    sonarfx.write("s.json", counter(frames=1, fps=1))
    sonarfx("sheet", "s.json", "-o", "w.png", "--grid", "3x1", "--cell", "1x1")
    assert pixels(sonarfx.folder / "w.png")[0, :, 0].tolist() == [0, 10, 20]


def test_the_default_is_eight_by_eight_cells_of_256(sonarfx):
    sonarfx.write("s.json", {"loop": "exact"})
    sonarfx("sheet", "s.json", "-o", "w.png", "--time", 0)
    assert Image.open(sonarfx.folder / "w.png").size == (2048, 2048)
    sonarfx("sheet", "s.json", "-o", "w.png", "--cell", "2x2", "--force")
    assert (description(sonarfx)["count"], description(sonarfx)["loop"]) == (64, True)


@pytest.mark.parametrize("options, message", [
    ([], "needs -o"),
    (["-o", "w.jpg"], "needs -o"),
    (["-o", "w.png", "--grid", "2x2", "--frames", "0-4"], "do not fit"),
    (["-o", "w.png", "--cell", "8x4", "--pad", 2], "leaves nothing"),
    (["-o", "w.png", "--cell", "4096x8"], "16384"),
    (["-o", "w.png", "--cell", "8x8", "--size", "8x8"], "give one"),
])
def test_bad_layouts(sonarfx, options, message):
    sonarfx.write("s.json", counter())
    assert message in sonarfx("sheet", "s.json", *options, status=2).stderr
    assert names(sonarfx.folder) == ["s.json"]


def test_other_files_are_not_replaced(sonarfx):
    sonarfx.write("s.sheet.json", counter())
    Image.new("RGB", (4, 4)).save(sonarfx.folder / "art.png")
    sonarfx.write("notes.sheet.json", {"mine": True})
    before = contents(sonarfx.folder)
    command = ["sheet", "s.sheet.json", "--cell", "2x2", "-o"]
    assert "inputs" in sonarfx(*command, "s.png", "--force", status=2).stderr
    for name in "art.png", "notes.png":
        assert "--force" in sonarfx(*command, name, status=2).stderr
    assert contents(sonarfx.folder) == before
    for name in "art", "notes":
        sonarfx(*command, f"{name}.png", "--force")
        assert description(sonarfx, name)["count"] == 64


def test_a_sheet_that_is_not_drawn_leaves_nothing(sonarfx):
    sonarfx.write("s.json", counter())
    sonarfx("sheet", "s.json", "-o", "out/s.png", "--png", "tiny", status=2)
    result = sonarfx("sheet", "s.json", "-o", "out/s.png", "--frames=1", "--shard=1/2", "--json")
    assert json.loads(result.stdout)["count"] == 0
    assert names(sonarfx.folder) == ["s.json"]
