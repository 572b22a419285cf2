"""What the tests of scene loading share: `sonarfx check`, and small files to name in scenes."""

import io
import json
import wave

import numpy as np
from PIL import Image

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


def facts(sonarfx, scene, *options, name="scene.json"):
    """What `check --json` says of a good scene."""
    sonarfx.write(name, scene)
    return json.loads(sonarfx("check", name, "--json", *options).stdout)[0]


def fingerprint(sonarfx, scene, *changes, name="scene.json"):
    return facts(sonarfx, scene, *(f"--set={change}" for change in changes), name=name)["fingerprint"]


def errors(sonarfx, scene, *options):
    """The messages about a bad scene."""
    sonarfx.write("scene.json", scene)
    return json.loads(sonarfx("check", "scene.json", "--json", *options, status=2).stdout)[0]["errors"]


def cube(**keys):
    return {"objects": [{"mesh": "cube", **keys}]}


def effect(kind, **parameters):
    return cube(effect={"type": kind, **parameters})


def png(color):
    file = io.BytesIO()
    Image.new("RGB", (2, 2), color).save(file, "PNG")
    return file.getvalue()


def tone(hertz, seconds=0.5):
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, 16000, 0, "NONE", ""))
        times = np.arange(int(16000 * seconds)) / 16000
        sound.writeframes((20000 * np.sin(2 * np.pi * hertz * times)).astype("<i2").tobytes())
    return file.getvalue()
