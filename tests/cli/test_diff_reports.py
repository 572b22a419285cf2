"""Heat maps and the JSON, JUnit and HTML reports. tests/browser looks at the page itself."""

import base64
import io
import json
import os
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from png_files import flat, noise, png, snapshot, write_sequence


def embedded_pictures(page):
    found = re.findall(r'<script type="text/plain" id="(.+?)" [^>]*data-reduction="(\d+)">(.*?)<', page)
    return {name: (int(reduction), Image.open(io.BytesIO(base64.b64decode(text, validate=True))))
            for name, reduction, text in found}


def test_heat_maps_mark_just_the_differences_of_failed_frames(sonarfx):
    changed = flat([100] * 3)
    changed[1, 2, 0], changed[3, 4, 1], changed[5, 6, 2], changed[7, 7, 0] = 102, 255, 101, 0
    for name in ["a/same.png", "b/same.png", "a/sub/f.png"]:
        sonarfx.write(name, png(flat([100] * 3)))
    sonarfx.write("b/sub/f.png", png(changed))
    sonarfx("diff", "a", "b", "--out", "heat", "--tolerance", 1, "--ignore=7,7,1,1", status=1)
    assert list(snapshot(sonarfx.folder / "heat")) == ["sub/f.diff.png"]
    heat = np.asarray(Image.open(sonarfx.folder / "heat/sub/f.diff.png")).astype(int)
    assert np.argwhere(np.ptp(heat, axis=2) > 0).tolist() == [[1, 2], [3, 4], [5, 6]]
    assert heat[5, 6].sum() < heat[1, 2].sum() < heat[3, 4].sum()

    sonarfx("diff", "a", "a", "--out", "heat")
    assert snapshot(sonarfx.folder / "heat") == {}


@pytest.mark.parametrize("options, cause", [
    ("a b --out b/heat/new", "is being compared"), ("a b --out a", "is being compared"),
    ("a b --html a/0.png", "not for a report"), ("a/0.png picture --junit ./picture", "an input"),
    ("a/0.png 0.diff.png --out .", "an input"), ("a b --html a", "a folder")])
def test_no_output_lands_on_an_input(sonarfx, options, cause):
    for name in ["a/0.png", "b/0.png", "picture", "0.diff.png"]:
        sonarfx.write(name, png(noise(len(name) + ord(name[0]))))
    before = snapshot(sonarfx.folder)
    assert cause in sonarfx("diff", *options.split(), status=2).stderr
    assert snapshot(sonarfx.folder) == before


def test_junit_has_a_case_for_each_frame(sonarfx):
    write_sequence(sonarfx, "a/%d.png", [0, 1, 2, 3])
    write_sequence(sonarfx, "b/%d.png", [0, 9])
    sonarfx.write("b/2.png", b"broken")
    sonarfx("diff", "a", "b", "--junit", "reports/diff.xml", status=2)
    suite = ElementTree.parse(sonarfx.folder / "reports/diff.xml").find("testsuite")
    assert [suite.get(key) for key in ["tests", "failures", "errors"]] == ["4", "2", "1"]
    assert [[(fault.tag, fault.get("type")) for fault in case] for case in suite] == [
        [], [("failure", "different")], [("error", "unreadable")], [("failure", "missing")]]


@pytest.mark.parametrize("name, spelled, in_json", [
    (b"<!--</script>&\"'%s", "<!--</script>&\"'%s", None),
    ("\u6ce2 \xe9 \U0001f30a".encode(), "\u6ce2 \xe9 \U0001f30a", None),
    (b"a\nb\x1b\x7f\\", r"a\x0ab\x1b\x7f\\", "a\nb\x1b\x7f\\"),
    (b"\xff\xc0\xaf\xe6\xb3", r"\xff\xc0\xaf\xe6\xb3", None),
    (b"\xed\xa0\x80\xef\xbf\xbf\xf4\x90\x80\x80", r"\xed\xa0\x80\xef\xbf\xbf\xf4\x90\x80\x80", None),
])
def test_odd_names_stay_text(sonarfx, name, spelled, in_json):
    sonarfx.write(f"a/{os.fsdecode(name)}.png", png(noise(1)))
    sonarfx.write(f"b/{os.fsdecode(name)}.png", png(noise(2)))
    text = sonarfx("diff", "a", "b", "--junit", "r.xml", "--html", "r.html", status=1).stdout
    assert text.startswith(f"{spelled}.png: ")
    case = ElementTree.parse(sonarfx.folder / "r.xml").find("*/testcase")
    assert case.get("name") == f"{spelled}.png"
    report = json.loads(sonarfx("diff", "a", "b", "--json", status=1).stdout)
    assert report["first"] == f"{in_json or spelled}.png"
    page = (sonarfx.folder / "r.html").read_text()
    in_page = json.loads(re.search(r'id="report">([^<]*)</script>', page)[1])
    del in_page["heat"]  # the key to the heat maps
    assert {**in_page, "notes": []} == report


def test_the_page_holds_the_failed_frames_pictures(sonarfx):
    write_sequence(sonarfx, "a/%d.png", [0, 1, 2])
    write_sequence(sonarfx, "b/%d.png", [0])
    sonarfx.write("b/1.png", png(noise(9) * 257, 16))
    sonarfx("diff", "a", "b", "--html", "r.html", status=1)
    pictures = embedded_pictures((sonarfx.folder / "r.html").read_text())
    assert set(pictures) == {"expected-1", "actual-1", "heat-1", "expected-2"}
    for name, seed in [("expected-1", 1), ("actual-1", 9), ("expected-2", 2)]:
        assert np.array_equal(pictures[name][1], noise(seed))


def test_a_reduced_heat_map_keeps_a_single_pixel(sonarfx):
    picture = flat([10, 10, 10], 4099, 2)
    picture[0] = 30
    sonarfx.write("a.png", png(picture))
    picture[1, 4098, 0] += 1
    sonarfx.write("b.png", png(picture))
    sonarfx("diff", "a.png", "b.png", "--html", "r.html", status=1)
    pictures = embedded_pictures((sonarfx.folder / "r.html").read_text())
    assert pictures["expected-0"][0] == 3
    assert np.array_equal(pictures["expected-0"][1], flat([20] * 3, 1367, 1))
    assert np.argwhere(np.ptp(np.asarray(pictures["heat-0"][1]), axis=2)).tolist() == [[0, 1366]]


def test_a_reduced_frame_has_an_unreduced_detail_around_its_worst_pixel(sonarfx):
    expected = noise(1, 2100, 200) // 2
    actual = expected + noise(2, 2100, 200) // 64
    actual[120, 1001, 0] += 100
    sonarfx.write("a.png", png(expected))
    sonarfx.write("b.png", png(actual))
    sonarfx("diff", "a.png", "b.png", "--ignore=900,0,70,100", "--html", "r.html", "--out", "heat", status=1)
    pictures = embedded_pictures((sonarfx.folder / "r.html").read_text())
    area = np.s_[120 - 48:120 + 49, 1001 - 48:1001 + 49]
    assert np.array_equal(pictures["expected-detail-0"][1], expected[area])
    assert np.array_equal(pictures["actual-detail-0"][1], actual[area])
    [whole] = (np.asarray(Image.open(path)) for path in sonarfx.folder.glob("heat/*"))
    detail, coloured = np.asarray(pictures["heat-detail-0"][1]), np.ptp(whole[area], axis=2) > 0
    assert np.array_equal(np.ptp(detail, axis=2) > 0, coloured) and not coloured[:28, :17].any()
    assert np.array_equal(detail[coloured], whole[area][coloured])
