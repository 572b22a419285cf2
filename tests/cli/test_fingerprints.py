"""Frames of release 1.0 can be resumed only while their scenes keep their fingerprints.

The values are those that 1.0 printed. If a new key changes one, its row lacks PARAM_ADDED.
"""

import struct
import zlib

import pytest

from scene_checks import TRIANGLE, fingerprint

# A white pixel, stored without compression so that its bytes do not depend on zlib's version.
WHITE_PNG = b"\x89PNG\r\n\x1a\n" + b"".join(
    struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    for kind, data in [(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0)),
                       (b"IDAT", zlib.compress(b"\0\xff", 0)), (b"IEND", b"")])

RELEASED = {
    "empty": ("7a9e3022f8cce679d868e5099b9dd149",
        {}),
    "every section": ("c6d987db199f0fd912416622c4d26afd",
        {"size": [64, 32], "fps": 29.97, "camera": {"position": [1, 2, -3], "ortho_size": 4, "orbit":
         {"per_second": 90}}, "lights": [{}, {"color": "#ff8000"}], "fog": {}, "post": {"bloom": {},
         "tonemap": "aces"}, "motion_blur": {}, "loop": "exact"}),
    "every effect": ("1ae66e61840e1c5bc6022ad79b2105b4",
        {"objects": [{"mesh": "quad", "position": [2 * i, 0, 0], "effect": effect} for i, effect in enumerate(
            ["sonar", "ripple", "stage", {"type": "ocean", "depth": "none"}, "lambert", "unlit", "holdout"])]}),
    "objects": ("daa33ffa2cacd1e52d857c707f274cab",
        {"color_space": "linear", "objects": [{"mesh": "cube", "name": "a", "blend": "additive", "cull":
         "none", "repeat": {"count": [2, 1, 2]}, "scale": {"keys": [[0, 1], [1, 2]], "ease": "smooth",
         "repeat": True}}, {"mesh": {"type": "sphere", "segments": 5}}]}),
    "textures": ("4497fefa0140ddb5ad9b440f7b2e3080",
        {"objects": [{"mesh": "quad", "effect": {"type": "unlit", "texture": "#336699"}}, {"mesh": "quad",
         "effect": {"type": "unlit", "texture": {"pattern": "noise", "seed": 3, "offset": {"per_second": [1,
         0]}}}}, {"mesh": "quad", "effect": {"type": "unlit", "texture": "a.png"}}]}),
    "model": ("94025b65cfa650d49a3b74db5a0ac99c",
        {"objects": [{"mesh": "a.obj"}]}),
}


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_scene_keeps_its_fingerprint(sonarfx, name):
    expected, scene = RELEASED[name]
    sonarfx.write("a.png", WHITE_PNG)
    sonarfx.write("a.obj", TRIANGLE)
    assert fingerprint(sonarfx, scene) == expected
