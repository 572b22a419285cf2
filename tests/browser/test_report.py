"""The HTML report, judged by what Chromium draws."""

import io
import os
import shutil

import numpy as np
import pytest
from PIL import Image
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service

from harness import Sonarfx
from png_files import flat, noise, png

RED, BLUE = [200, 0, 0], [0, 0, 200]
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --disable-dev-shm-usage --window-size=1200,900"""


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in FLAGS.split() + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield driver


class Page:
    def __init__(self, browser, folder):
        self.browser, self.sonarfx, self.path = browser, Sonarfx(folder), folder / "report.html"

    def write(self, name, expected, actual):
        for side, picture in [("a", expected), ("b", actual)]:
            if picture is not None:
                self.sonarfx.write(f"{side}/{name}", png(picture))

    def open(self, *options, status=1):
        """As a user does: from the file, with no server. Returns the summary for the terminal."""
        result = self.sonarfx("diff", "a", "b", "--html", self.path, *options, status=status)
        self.browser.get(self.path.as_uri())
        assert self.browser.current_url.startswith("file://")
        return result.stdout

    def facts(self):
        return {button.find_element("tag name", "small").get_property("textContent"): button
                for button in self["facts"].find_elements("tag name", "button")}

    def key(self, name):
        """The colour that each entry shows, by its words."""
        return {swatch.find_element("xpath", "..").text: self.pixels(swatch)[6, 6].tolist()
                for swatch in self[name].find_elements("tag name", "i")}

    def __getitem__(self, name):
        return self.browser.find_element("id", name)

    def press(self, keys):
        ActionChains(self.browser).send_keys(keys).perform()

    def click_at(self, name, share):
        x = int(self[name].size["width"] * (share - 0.5))
        ActionChains(self.browser).move_to_element_with_offset(self[name], x, 0).click().perform()

    def pixels(self, target):
        """Of an element, or of the one with that id."""
        target = self[target] if isinstance(target, str) else target
        self.browser.execute_async_script("""
            arguments[0].scrollIntoView({block: "nearest"});
            Promise.allSettled([...document.images].map(i => i.decode())).then(arguments[1])""", target)
        return np.asarray(Image.open(io.BytesIO(target.screenshot_as_png)).convert("RGB"))

    def colors(self, *shares):
        """The stage's colours on its middle row, at these shares of its width."""
        pixels = self.pixels("stage")
        return [pixels[len(pixels) // 2, int(share * pixels.shape[1])].tolist() for share in shares]


@pytest.fixture
def page(browser, tmp_path):
    """Afterwards the console is empty: no script failed, and nothing was fetched or blocked."""
    yield Page(browser, tmp_path)
    assert browser.get_log("browser") == []


@pytest.fixture
def phone(browser):
    """A window of 375 by 667. A phone's scrollbar fades in and out over the page's edge, so it is hidden."""
    browser.execute_cdp_cmd("Emulation.setScrollbarsHidden", {"hidden": True})
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                            {"width": 375, "height": 667, "deviceScaleFactor": 1, "mobile": True})
    yield
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    browser.execute_cdp_cmd("Emulation.setScrollbarsHidden", {"hidden": False})


@pytest.fixture
def mixed(page):
    """A frame that passes, a slight difference, a large one, a missing frame and a resized one."""
    red, slight = flat(RED, 64, 16), flat(RED, 64, 16)
    slight[3, 50] = BLUE
    for frame, actual in enumerate([red, slight, flat(BLUE, 64, 16), None, flat(BLUE, 32, 16)]):
        page.write(f"{frame}.png", red, actual)
    page.open()
    return page


def test_it_opens_on_the_worst_frame(mixed):
    assert mixed["verdict"].text == "4 of 5 frames failed"
    assert mixed["name"].text == "2.png"
    assert mixed["message"].text.startswith("1024 of 1024 pixels differ")


def test_the_slider_parts_expected_from_actual(mixed):
    assert mixed.colors(0.1, 0.4, 0.6, 0.9) == [RED, RED, BLUE, BLUE]
    mixed.click_at("split", 0.25)
    assert mixed.colors(0.1, 0.4, 0.6, 0.9) == [RED, BLUE, BLUE, BLUE]


def test_blink_alternates(mixed):
    mixed.press("2")
    for milliseconds, color in [(100, BLUE), (600, RED), (1100, BLUE)]:
        mixed.browser.execute_script(
            "const [blink] = document.getAnimations(); blink.pause(); blink.currentTime = arguments[0]",
            milliseconds)
        assert mixed.colors(0.2, 0.8) == [color, color]


def test_zoom_centres_the_worst_pixel_in_any_view(mixed):
    mixed.press("pz4")
    assert mixed["pixel"].text == "worst at 50,3: RGBA 200 0 0 255 \u2192 0 0 200 255"
    assert mixed.colors(0.25, 0.7, 0.751) == [RED, RED, BLUE]
    mixed.press("3")
    assert mixed.colors(0.5) == [[255, 250, 190]]


def test_every_control_moves_between_frames(mixed):
    mixed["next"].click()
    assert (mixed["status"].text, mixed.colors(0.25)) == ("missing", [RED])
    mixed.press(Keys.RIGHT)
    assert mixed["message"].text == "sizes differ: expected 64x16, actual 32x16"
    assert mixed["actual"].size["width"] == pytest.approx(mixed["expected"].size["width"] / 2, abs=1)
    mixed["scrubber"].send_keys(Keys.HOME)
    assert "passed" in mixed["reason"].text and not mixed["stage"].is_displayed()
    mixed["nearest"].click()
    assert mixed["name"].text == "1.png"
    mixed.click_at("plot", 0.7)
    assert mixed["name"].text == "3.png"


def test_a_larger_error_has_a_taller_bar(mixed):
    pixels = mixed.pixels("plot")
    heights = [(pixels[:, int(share * pixels.shape[1]), 0] > 240).sum() for share in (0.1, 0.3, 0.5)]
    assert 0 == heights[0] < heights[1] < heights[2]


def test_names_stay_text(page):
    name = "<!--</script><img src=x onerror=alert(1)>&amp;\"'\n" + os.fsdecode(b"\xff.png")
    page.write(name, flat(RED), flat(BLUE))
    page.open()
    assert page["name"].text == "<!--</script><img src=x onerror=alert(1)>&amp;\"'\\x0a\\xff.png"
    assert len(page.browser.find_elements("tag name", "img")) == 3


def test_a_pass_and_a_shift_are_stated(page):
    for frame in range(3):
        page.write(f"{frame}.png", noise(frame), noise(frame))
    page.open(status=0)
    assert (page["verdict"].text, page["findings"].text) == ("3 frames passed", "")
    for frame in range(3):
        page.write(f"{frame}.png", None, noise(frame + 1))
    page.open()
    assert page["findings"].text == "Shifted by one frame: from 0.png on, the actual frames are early."


def test_a_thousand_frames_of_noise_make_a_page_of_bounded_size(page):
    page.write("0.png", noise(1, 420, 60), noise(2, 420, 60))
    for side in "ab":
        for frame in range(1, 1000):
            os.link(page.path.parent / side / "0.png", page.path.parent / side / f"{frame}.png")
    page.open()
    assert page.path.stat().st_size < 30 << 20
    shown = page.browser.execute_script("""
        const scrubber = document.getElementById("scrubber"), shown = [];
        for (let frame = 0; frame < 1000; frame++) {
          scrubber.value = frame;
          scrubber.dispatchEvent(new Event("input"));
          if (!document.getElementById("stage").hidden) shown.push(frame);
        }
        return shown;""")
    assert page["name"].text == "999.png"
    assert shown[0] == 0 and len(shown) < 1000 and np.diff(shown + [1000]).max() <= 8

    for name in ["scrubber", "plot"]:
        drag = ActionChains(page.browser).click_and_hold(page[name])
        drag.move_by_offset(303, 0).release().perform()
        assert int(page["scrubber"].get_property("value")) in set(shown) & set(range(700, 850))


def test_a_narrow_window_scrolls_and_shows_the_picture_at_its_full_width(phone, page):
    for frame, actual in enumerate([flat(BLUE, 64, 36), None, flat(BLUE, 32, 16)]):
        page.write(f"{'a_long_name_' * 8}{frame}.png", flat(RED, 64, 36), actual)
    page.open()
    for view in "1234":
        page.press(view)
        size = page["heat" if view == "3" else "expected"].size
        assert (size["width"], size["height"]) == (375, pytest.approx(211, abs=1))
        assert page.browser.execute_script("return [innerWidth, document.documentElement.scrollWidth]") == [375] * 2
    page.press("1")
    assert page.colors(0.005, 0.995) == [RED, BLUE]
    assert page.browser.execute_script("""
        scrollTo(0, 1e6);
        return scrollY > 0 && document.querySelector("footer").getBoundingClientRect().bottom <= innerHeight""")


@pytest.mark.parametrize("suffix", ["", "_with_a_long_ending_as_well"])
def test_a_long_name_keeps_its_frame_number_in_view(page, suffix):
    page.write(f"{'sequence_10_shot_20_' * 5}0042{suffix}.png", flat(RED), flat(BLUE))
    page.open()
    for label in ["first failure", "worst frame"]:
        fact = page.facts()[label]
        number = fact.find_element("class name", "number")
        assert number.text == "0042" and number.get_property("scrollWidth") == number.get_property("clientWidth")
        assert 0 < number.rect["x"] - fact.rect["x"] < fact.rect["width"] - number.rect["width"] < 300


def test_the_frame_with_the_worst_pixel_has_pictures_however_many_fail(page):
    expected = noise(1, 420, 60) // 2
    page.write("0.png", expected, expected + 9)
    for side in "ab":
        for frame in [*range(1, 333), *range(334, 400)]:
            os.link(page.path.parent / side / "0.png", page.path.parent / side / f"{frame}.png")
    actual = expected.copy()
    actual[5, 7, 1] += 100
    page.write("333.png", expected, actual)
    page.open()
    page.facts()["worst pixel"].click()
    assert page["name"].text == "333.png" and page["stage"].is_displayed()
    page.press(Keys.RIGHT * 2)
    assert not page["stage"].is_displayed()  # the budget did run out


@pytest.mark.parametrize("x, y", [(2001, 77), (3839, 0)])
def test_the_zoom_shows_true_pixels_of_a_reduced_frame(page, x, y):
    actual = flat(BLUE, 3840, 160)
    actual[y, x] = RED
    page.write("0.png", flat(BLUE, 3840, 160), actual)
    page.open()
    assert page["scale"].text == "preview at 1:2"
    page.press("z4")
    assert page.colors(0.25, 0.751, 0.72) == [BLUE, RED, BLUE] and page["scale"].text == ""
    assert (page.pixels("stage") == RED).all(axis=2).sum() == pytest.approx(16 * 16, abs=33)
    page.press("3")
    assert page.colors(0.5) == [[255, 250, 190]]


def test_only_alpha_is_not_claimed_when_a_frame_is_missing(page):
    for frame in range(2):
        page.write(f"{frame}.png", flat([*RED, 255]), flat([*RED, 200]))
    assert "only alpha differs" in page.open() and page["findings"].text == "Only alpha differs."
    page.write("2.png", flat(RED), None)
    assert "only alpha differs" not in page.open() and page["findings"].text == ""


def test_a_frame_that_passed_is_not_called_the_worst_of_a_failure(page):
    page.write("0.png", flat(RED), flat(RED) + 1)
    page.write("1.png", flat(RED), None)
    assert "worst" not in page.open("--tolerance", 1)
    assert list(page.facts()) == ["missing", "first failure", "overall PSNR"]
    assert page["name"].text == "1.png"


def test_the_arrow_keys_step_through_frames_after_the_divider_is_dragged(mixed):
    ActionChains(mixed.browser).click_and_hold(mixed["split"]).move_by_offset(-200, 0).release().perform()
    divider = mixed["split"].get_property("value")
    mixed.press(Keys.LEFT)
    assert mixed["name"].text == "1.png"
    assert float(divider) < 40 and mixed["split"].get_property("value") == divider


def test_capital_letters_work_as_keys(mixed):
    mixed.press("N")
    assert mixed["name"].text == "3.png"
    mixed.press("PPZ")
    assert (mixed["name"].text, mixed["zoom"].get_attribute("aria-pressed")) == ("1.png", "true")


def test_the_plots_key_has_the_colours_of_its_bars(mixed):
    pixels, key = mixed.pixels("plot"), mixed.key("plot-key")
    bars = [pixels[-11, int(share * pixels.shape[1])].tolist() for share in (0.1, 0.3, 0.7)]
    assert bars == [key["passed"], key["different"], key["not compared, so no PSNR"]]


def test_the_heat_maps_key_has_the_colour_of_each_difference(page):
    entries = {3: "3 (tolerated)", 4: "4", 5: "8", 16: "16", 17: "32", 64: "64", 128: "128", 129: "255"}
    actual = np.repeat(list(entries), 8)[None, :, None] + flat([0, 0, 0], 64, 16)
    page.write("0.png", flat([0, 0, 0], 64, 16), actual)
    page.open("--tolerance", 3, "--ignore", "0,0,4,2")
    page.press("3")
    key = page.key("heat-key")
    words = [f"\u2264 {entry}" for entry in entries.values()]
    assert list(key) == ["none", *words, "ignored"]
    assert page.colors(*np.arange(0.05, 1, 0.125)) == [key[entry] for entry in words]
