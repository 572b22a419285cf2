"""Scenes and readers that the tests of render, verify, sheet and video share."""

import subprocess
import time
import wave

import numpy as np
from PIL import Image

from harness import PROGRAM


def counter(**changes):
    """A scene whose frame n is filled with the level n in red, at the default 30 frames a second."""
    color = {"keys": [[0, [0, 0, 0]], [8.5, [1, 0, 0]]]}
    return {"size": [17, 15], "frames": 10,
            "objects": [{"mesh": "quad", "scale": 100, "effect": {"type": "unlit", "color": color}}],
            **changes}


def square(color, **changes):
    """A flat square that fills the middle half of the picture's height, on nothing."""
    return {"size": [32, 32], "frames": 3, "background": "transparent",
            "camera": {"position": [0, 0, -5], "ortho_size": 1},
            "objects": [{"mesh": "quad", "blend": "alpha",
                         "effect": {"type": "unlit", "color": color}}],
            **changes}


def sweep(**changes):
    """A scene with some detail, in which no two frames are alike."""
    return {"size": [96, 54], "frames": 20,
            "camera": {"position": [0, 6, -10], "orbit": {"from": 0, "per_second": 11},
                       "effect": {"type": "sonar"}},
            "objects": [{"mesh": "plane", "scale": 4}, {"mesh": "sphere", "scale": 4},
                        {"mesh": "cube", "position": [4, 1, 0], "scale": 2}],
            **changes}


def pixels(path):
    with Image.open(path) as image:
        return np.array(image.convert("RGBA")).astype(int)


def names(folder):
    """Everything in the folder, hidden files too."""
    return sorted(path.name for path in folder.iterdir())


def numbers(folder):
    return [int(name[-8:-4]) for name in names(folder)]


def identities(folder):
    """Changes for a file when it is written again."""
    return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in folder.iterdir()}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def write_track(path, seconds, bursts):
    """Silence with a tenth of a second of tone from each time in `bursts`."""
    rate = 48000
    times = np.arange(int(seconds * rate)) / rate
    loud = sum((times >= start) & (times < start + 0.1) for start in bursts)
    with wave.open(str(path), "wb") as track:
        track.setparams((1, 2, rate, 0, "NONE", ""))
        track.writeframes((20000 * loud * np.sin(2 * np.pi * 440 * times)).astype("<i2").tobytes())


def start(sonarfx, *arguments, **options):
    """Starts the program without waiting for it."""
    return subprocess.Popen([PROGRAM, *map(str, arguments)], cwd=sonarfx.folder, **options)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)
