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

    def open(self, status=1):
        self.sonarfx("diff", "a", "b", "--html", self.path, status=status)
        self.browser.get(self.path.as_uri())

    def __getitem__(self, name):
        return self.browser.find_element("id", name)

    def press(self, keys):
        ActionChains(self.browser).send_keys(keys).perform()

    def click_at(self, name, share):
        x = int(self[name].size["width"] * (share - 0.5))
        ActionChains(self.browser).move_to_element_with_offset(self[name], x, 0).click().perform()

    def pixels(self, name):
        self.browser.execute_async_script(
            "Promise.allSettled([...document.images].map(i => i.decode())).then(arguments[0])")
        return np.asarray(Image.open(io.BytesIO(self[name].screenshot_as_png)).convert("RGB"))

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
    assert "Shifted by one frame" in page["findings"].text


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
