"""What the tests of users' shaders share. Each new shader costs a compilation, so one serves many
tests, and a uniform chooses what it shows."""

import io

import numpy as np
from PIL import Image

from scene_checks import errors

# A square from -1 to 1 fills the picture, and the light shines straight onto it.
FLAT = {"size": [16, 16], "antialias": "none", "camera": {"position": [0, 0, -5], "ortho_size": 1},
        "ambient": [0, 0, 0], "lights": [{"direction": [0, 0, 1]}]}

CHANNEL = """
uniform vec2 scale = vec2(1), shift;
uniform int show;
void mainImage(out vec4 color, in vec2 place) {
    color = texture(iChannel0, place / iResolution.xy * scale + shift);
    if (show == 1) color = vec4(iChannelResolution[0].xy / 1020., iChannelTime[0], 1);
    if (show == 2) color = color.aaaa;
    if (show == 3) color = textureLod(iChannel0, vec2(.3), 20.);
}
"""


def toy(body, declarations=""):
    return f"{declarations}\nvoid mainImage(out vec4 color, in vec2 place) {{\n{body}\n}}\n"


def backdrop(file, size=(16, 16), **parameters):
    return {"size": list(size), "antialias": "none", "background": {"type": file, **parameters}}


def card(file, **parameters):
    return {**FLAT, "objects": [{"mesh": "quad", "scale": 2, "effect": {"type": file, **parameters}}]}


def frames(sonarfx, scene, *options):
    """Indexed by [frame, row, column, RGBA]."""
    sonarfx.write("frames.json", scene)
    raw = sonarfx("render", "frames.json", "-o", "-", "--quiet", *options, text=False).stdout
    return np.frombuffer(raw, "u1").reshape(-1, scene["size"][1], scene["size"][0], 4).astype(int)


def color_of(sonarfx, scene, *options, time=0):
    """The one colour of a plain picture."""
    picture = sonarfx.picture(scene, *options, time=time)
    assert (picture == picture[0, 0]).all()
    return picture[0, 0].tolist()


def error_of(sonarfx, scene, *options):
    [message] = errors(sonarfx, scene, *options)
    return message


def picture_file(rows):
    file = io.BytesIO()
    Image.fromarray(np.array(rows, "u1")).save(file, "PNG")
    return file.getvalue()


def within(actual, expected, levels=1):
    return np.abs(np.asarray(actual) - np.asarray(expected)).max() <= levels
