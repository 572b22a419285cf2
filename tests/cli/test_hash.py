"""`hash`, and the lists that users keep."""

import ctypes
import json
import struct

import numpy as np
import pytest

from png_files import flat, moving_scene, noise, png, write_sequence


def xxh128(data):
    class Halves(ctypes.Structure):
        _fields_ = [("low", ctypes.c_uint64), ("high", ctypes.c_uint64)]

    function = ctypes.CDLL("libxxhash.so.0").XXH3_128bits
    function.restype = Halves
    halves = function(data, ctypes.c_size_t(len(data)))
    return f"{halves.high:016x}{halves.low:016x}"


def hash_of(sonarfx, picture):
    sonarfx.write("still.png", picture)
    return sonarfx("hash", "still.png").stdout


@pytest.fixture
def lines(sonarfx):
    """The list for a folder of three frames."""
    write_sequence(sonarfx, "out/f_%02d.png", [0, 1, 2], first=9)
    return sonarfx("hash", "out").stdout.splitlines()


@pytest.mark.parametrize("depth", [8, 16])
def test_the_hash_is_what_the_manual_says(sonarfx, depth):
    samples = noise(1, 70, 30, 4, depth)
    digits = xxh128(struct.pack("<3I", 70, 30, depth) + samples.astype(f"<u{depth // 8}").tobytes())
    assert hash_of(sonarfx, png(samples, depth)) == f"xxh128:{digits}  0\n"


def test_copies_of_one_picture_hash_alike_and_others_do_not(sonarfx):
    rgb = noise(1, 70, 30)
    rgba = np.dstack([rgb, np.full((30, 70), 255)])
    alike = {hash_of(sonarfx, file) for file in [png(rgb), png(rgba), png(rgb * 257, 16)]}
    assert len(alike) == 1
    deep = rgba * 257
    deep[-1, -1, -1] ^= 1
    others = [png(deep, 16), png(rgb.reshape(70, 30, 3)), png(flat([0] * 4)), png(flat([1, 0, 0, 0]))]
    assert len(alike | {hash_of(sonarfx, file) for file in others}) == 5


@pytest.mark.parametrize("options", [[], ["--depth=16"], ["--frames=1,3"]])
def test_a_scene_and_its_rendered_folder_hash_alike(sonarfx, options):
    moving_scene(sonarfx)
    sonarfx("render", "shot.json", "-o", "out/", *options)
    listed = sonarfx("hash", "shot.json", *options).stdout
    assert len({line.split()[0] for line in listed.splitlines()}) >= 2
    assert listed == sonarfx("hash", "out").stdout == sonarfx("hash", "out/shot_####.png").stdout
    sonarfx("hash", "shot.json", *options, "--check", "-", stdin=listed)


def test_a_sequence_is_listed_by_rising_number(sonarfx, lines):
    assert [line.split()[1] for line in lines] == ["9", "10", "11"]
    assert sonarfx("hash", "out/f_10.png").stdout == lines[1] + "\n"
    report = json.loads(sonarfx("hash", "out", "--json").stdout)
    assert [f"{report['algorithm']}:{frame['hash']}  {frame['frame']}"
            for frame in report["frames"]] == lines


def test_any_other_folder_is_listed_by_path(sonarfx):
    for name in [" a.png", "b\n.png", "sub/1.png"]:
        sonarfx.write(f"out/{name}", png(noise(1)))
    listed = sonarfx("hash", "out").stdout
    assert [line.split()[1] for line in listed.splitlines()] == [
        r"\x20a.png", r"b\x0a.png", "sub/1.png"]
    sonarfx("hash", "out", "--check", "-", stdin=listed)
    sonarfx.write("out/sub/1.png", png(noise(2)))
    report = sonarfx("hash", "out", "--check", "-", "--json", stdin=listed, status=1).stdout
    assert json.loads(report)["different"] == ["sub/1.png"]


def test_a_short_long_or_wrong_list_fails(sonarfx, lines):
    for listed, finding in [(lines[:2], "frame 11: extra"),
                            (lines + [lines[0][:-1] + "12"], "frame 12: missing"),
                            ([lines[1][:-2] + "9"] + lines[1:], "frame 9: the pixels differ")]:
        printed = sonarfx("hash", "out", "--check", "-", stdin="\n".join(listed), status=1).stdout
        assert printed.startswith(finding) and "\n1 of " in printed
    sonarfx.write("empty/log.txt", "")
    result = sonarfx("hash", "empty", "--check=-", "--json", stdin="\n".join(lines), status=1)
    assert json.loads(result.stdout)["missing"] == [9, 10, 11]


def test_a_list_works_as_editors_save_it(sonarfx, lines):
    for text in ["\ufeff" + "\r\n".join(lines) + "\r\n", "\r".join(lines), "\n".join(lines[::-1]),
                 "# frames\n\n" + "".join(f"  {line.upper()} \t\n" for line in lines),
                 "\n".join(lines).replace("  ", "\t00")]:
        sonarfx.write("sums", text)
        assert sonarfx("hash", "out", "--check", "sums").stdout == "3 frames passed\n"


GOOD = "xxh128:" + "0" * 32


@pytest.mark.parametrize("text, cause", [
    ("", "lists no hashes"), ("# nothing\n", "lists no hashes"),
    (f"{GOOD}  1\r\n{GOOD[:-1]}  2", "line 2: a hash has 32"), (f"{GOOD}x  1", "a hash has 32"),
    (f"{GOOD} ", "no frame"), (f"{GOOD}  1\n{GOOD}  01", "lists 1 twice"),
    ("0" * 32 + "  a.png", 'expected "xxh128:"'), ("md5:00  1", "algorithm"),
    (f"{GOOD}  1".encode("utf-16"), "UTF-16")])
def test_a_bad_list_is_refused_with_its_cause(sonarfx, lines, text, cause):
    sonarfx.write("sums", text)
    assert cause in sonarfx("hash", "out", "--check", "sums", status=2).stderr


def test_no_list_is_printed_for_an_empty_or_broken_folder(sonarfx, lines):
    sonarfx.write("empty/log.txt", "")
    sonarfx.write("out/f_12.png", b"broken")
    for folder, cause in [("empty", "nothing to hash"), ("out", "f_12.png: not a PNG")]:
        result = sonarfx("hash", folder, status=2)
        assert cause in result.stderr and result.stdout == ""
