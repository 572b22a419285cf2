"""What `diff` calls equal, and what it measures."""

import json
import struct
import zlib

import numpy as np
import pytest

from png_files import PALETTE, chunk, flat, noise, png


def compare(sonarfx, expected, actual, *options, status=1, env=None):
    sonarfx.write("expected.png", expected)
    sonarfx.write("actual.png", actual)
    return sonarfx("diff", "expected.png", "actual.png", *options, status=status, env=env)


def measure(*arguments, **keywords):
    return json.loads(compare(*arguments, "--json", **keywords).stdout)


@pytest.mark.parametrize("level", [0, 255])
def test_opaque_differs_from_transparent(sonarfx, level):
    result = compare(sonarfx, png(flat([level] * 3)), png(flat([level] * 3 + [0])))
    assert "64 of 64 pixels differ" in result.stdout
    assert "only alpha differs" in result.stdout


def test_colour_under_clear_pixels_counts(sonarfx):
    assert not measure(sonarfx, png(flat([9, 0, 0, 0])), png(flat([0, 0, 0, 0])))["only_alpha"]


def test_the_way_a_picture_is_stored_does_not_count(sonarfx):
    palette, indices = noise(1, 16, 1)[0], noise(2, channels=1, depth=4)
    rgb = palette[indices[..., 0]]
    rgba = np.dstack([rgb, np.full_like(indices, 255)])
    colors = chunk(b"PLTE", palette.astype(np.uint8).tobytes())
    for other in [png(rgba), png(rgb * 257, 16), png(rgba * 257, 16, interlaced=True),
                  png(rgb, interlaced=True), png(indices, 4, PALETTE, chunks=colors),
                  png(rgb, chunks=chunk(b"gAMA", struct.pack(">I", 100000)))]:
        assert compare(sonarfx, png(rgb), other, status=0).stdout == "1 frame passed\n"


@pytest.mark.parametrize("depth", [1, 2, 4, 8, 16])
def test_grey_and_its_transparent_value_are_read_as_stored(sonarfx, depth):
    grey = noise(3, channels=1, depth=depth)
    key = grey[0, 0, 0]
    rgba = np.dstack([grey * (65535 // ((1 << depth) - 1))] * 3 + [(grey != key) * 65535])
    keyed = png(grey, depth, chunks=chunk(b"tRNS", struct.pack(">H", key)))
    compare(sonarfx, png(rgba, 16), keyed, status=0)


def test_a_transparent_colour_in_an_rgb_file_counts(sonarfx):
    keyed = png(flat([1, 2, 3]), chunks=chunk(b"tRNS", struct.pack(">3H", 1, 2, 3)))
    compare(sonarfx, png(flat([1, 2, 3, 0])), keyed, status=0)


@pytest.mark.parametrize("width, height", [(8, 9), (4, 16), (1, 1)])
def test_sizes_differ_at_any_tolerance(sonarfx, width, height):
    result = compare(sonarfx, png(flat([0] * 3)), png(flat([0] * 3, width, height)),
                     "--tolerance", 255, "--max-pixels", "100%")
    assert f"expected 8x8, actual {width}x{height}" in result.stdout


@pytest.mark.parametrize("channel, name", enumerate(["red", "green", "blue", "alpha"]))
def test_one_bit_of_one_16_bit_sample_is_found(sonarfx, channel, name):
    expected = noise(4, channels=4, depth=16)
    actual = expected.copy()
    actual[12, 20, channel] ^= 1
    report = measure(sonarfx, png(expected, 16), png(actual, 16))
    worst = report["worst_pixel"]
    assert (worst["x"], worst["y"], worst["channel"]) == (20, 12, name)
    assert report["frames"][0]["differing_pixels"] == 1
    assert report["only_alpha"] == (name == "alpha")
    compare(sonarfx, png(expected, 16), png(actual, 16), "--tolerance", worst["difference"], status=0)


@pytest.mark.parametrize("isa", ["", "baseline"])
@pytest.mark.parametrize("channels, depth", [(3, 8), (4, 8), (3, 16), (4, 16)])
def test_figures_agree_with_numpy(sonarfx, channels, depth, isa):
    expected, actual = (noise(seed, 53, 19, channels, depth) for seed in (5, 6))
    kept = np.ones((19, 53), bool)
    kept[2:9, 3:20] = kept[5:, 17:24] = kept[:1, 50:] = False
    regions = ["--ignore=3,2,17,7", "--ignore=17,5,7,99", "--ignore=50,0,9,1"]
    report = measure(sonarfx, png(expected, depth), png(actual, depth), "--tolerance", 150,
                     *regions, env={"SONARFX_ISA": isa})

    peak = (1 << depth) - 1
    apart = abs(expected - actual) * kept[..., None]
    y, x, channel = np.unravel_index(apart.argmax(), apart.shape)
    frame = report["frames"][0]
    assert frame["compared_pixels"] == kept.sum()
    assert frame["differing_pixels"] == (apart.max(axis=2) * 255 > 150 * peak).sum()
    psnr = 10 * np.log10(peak ** 2 / np.mean(apart[kept] ** 2.0))
    assert report["psnr"] == frame["psnr"] == pytest.approx(psnr, abs=1e-6)
    assert (report["worst_pixel"]["x"], report["worst_pixel"]["y"]) == (x, y)
    assert report["worst_pixel"]["actual"][channel] == pytest.approx(
        actual[y, x, channel] * 255 / peak, abs=1e-3)


@pytest.mark.parametrize("isa", ["", "baseline"])
def test_pictures_of_two_depths_are_measured_on_one_scale(sonarfx, isa):
    narrow, deep = noise(5, 53, 19, 4), noise(6, 53, 19, 4, 16)
    apart = abs(narrow * 257 - deep)
    for pair in (png(narrow), png(deep, 16)), (png(deep, 16), png(narrow)):
        frame = measure(sonarfx, *pair, "--tolerance", 150, env={"SONARFX_ISA": isa})["frames"][0]
        assert frame["differing_pixels"] == (apart.max(axis=2) > 150 * 257).sum()
        assert frame["psnr"] == pytest.approx(10 * np.log10(65535 ** 2 / np.mean(apart ** 2.0)))


@pytest.mark.parametrize("depth", [8, 16])
def test_the_widest_row_overflows_no_sum(sonarfx, depth):
    black, white = png(flat([0] * 4, 16384, 1)), png(flat([2 ** depth - 1] * 4, 16384, 1), depth)
    assert measure(sonarfx, black, white, env={"SONARFX_ISA": "baseline"})["psnr"] == 0


# Of 100 pixels, three differ by 2 and one by 10: the PSNR is 10 log10(255^2 * 300 / 112) = 52.41.
@pytest.mark.parametrize("options, status", [
    ("--tolerance 10", 0), ("--tolerance 9.99", 1),
    ("--max-pixels 4", 0), ("--max-pixels 3", 1),
    ("--max-pixels 4%", 0), ("--max-pixels 3.9%", 1),
    ("--tolerance 2 --max-pixels 1", 0), ("--tolerance 1 --max-pixels 1", 1),
    ("--max-pixels 4 --hard-fail 10", 0), ("--max-pixels 4 --hard-fail 9", 1),
    ("--tolerance 20 --hard-fail 9", 1),
    ("--min-psnr 52.4", 0), ("--min-psnr 52.5", 1), ("--min-psnr 30 --hard-fail 9", 1),
    ("--ignore 0,0,3,1 --ignore 9,9,1,1", 0), ("--ignore 0,0,2,1 --ignore 9,9,1,1", 1),
    ("--ignore 0,0,3,1 --ignore 0,0,10,9", 1),
])
def test_limits_are_inclusive(sonarfx, options, status):
    actual = flat([50] * 3, 10, 10)
    actual[0, :3, 0] += 2
    actual[9, 9, 2] -= 10
    compare(sonarfx, png(flat([50] * 3, 10, 10)), png(actual), *options.split(), status=status)


@pytest.mark.parametrize("options, cause", [
    ("--tolerance nan", "--tolerance"), ("--tolerance 256", "--tolerance"),
    ("--hard-fail -1", "--hard-fail"), ("--min-psnr nan", "--min-psnr"),
    ("--min-psnr 0", "--min-psnr"), ("--min-psnr 30 --tolerance 1", "one or the other"),
    ("--max-pixels nan", "--max-pixels"), ("--max-pixels inf", "--max-pixels"),
    ("--max-pixels 0.5", "--max-pixels"), ("--max-pixels 101%", "--max-pixels"),
    ("--ignore 1,2,3", "X,Y,W,H"), ("--ignore 0,0,0,4", "X,Y,W,H"), ("--ignore -1,0,4,4", "X,Y,W,H"),
    ("--ignore 0,0,4,8 --ignore 4,0,9,9", "cover all of its 8x8"),
    ("--clean", "needs --update"), ("--size 8x8", "is for a scene"), ("--frames 0", "sequence"),
    ("--out=", "empty"), ("--html r --junit r", "both"),
])
def test_options_that_make_no_sense_are_refused(sonarfx, options, cause):
    picture = png(flat([0] * 3))
    assert cause in compare(sonarfx, picture, picture, *options.split(), status=2).stderr


def wrong_adler(rows):
    stream = zlib.compress(rows)
    return stream[:-1] + bytes([stream[-1] ^ 1])


BROKEN = {
    "the file is empty": b"",
    "not a PNG": b"version https://git-lfs.github.com/spec/v1\n",
    "cut short": png(noise(7))[:-20],
    "CRC": png(noise(7)).replace(b"IEND", b"IENd"),
    "incorrect data check": png(noise(7), compress=wrong_adler),
    "Too much image data": png(noise(7), compress=lambda rows: zlib.compress(rows * 2)),
    "Not enough image data": png(noise(7), compress=lambda rows: zlib.compress(rows[:-1])),
    "filter": png(noise(7), compress=lambda rows: zlib.compress(b"\5" + rows[1:])),
    "animated": png(noise(7), chunks=chunk(b"acTL", struct.pack(">II", 2, 0))),
    "limit is 16384": png(flat([0], 16385, 1)),
}


@pytest.mark.parametrize("cause", BROKEN)
def test_two_equal_broken_files_do_not_pass(sonarfx, cause):
    result = compare(sonarfx, BROKEN[cause], BROKEN[cause], status=2)
    assert cause in result.stderr and "actual.png" in result.stderr
