"""The files hold the frames' pixels, by Python's zlib and an unfiltering of this test's own."""

import struct
import zlib

import numpy as np
import pytest

from reference import png_bytes


def decode(data):
    chunks, at = {}, 8
    while at < len(data):
        size, kind = struct.unpack(">I4s", data[at:at + 8])
        assert zlib.crc32(data[at + 4:at + 8 + size]) == int.from_bytes(data[at + 8 + size:at + 12 + size], "big")
        chunks[kind] = chunks.get(kind, b"") + data[at + 8:at + 8 + size]
        at += size + 12
    assert list(chunks) == [b"IHDR", b"sRGB", b"tEXt", b"IDAT", b"IEND"]
    width, height, depth, color = struct.unpack(">IIBB", chunks[b"IHDR"][:10])
    rows = np.frombuffer(zlib.decompress(chunks[b"IDAT"]), np.uint8).reshape(height, -1)
    pixels = rows[:, 1:].reshape(height, width, -1).copy()
    for y, filter in enumerate(rows[:, 0]):
        assert filter == 1 or (filter == 2 and y % 32)
        pixels[y] = pixels[y].cumsum(0) if filter == 1 else pixels[y] + pixels[y - 1]
    return pixels.view(">u2") if depth == 16 else pixels


RANDOM = np.random.default_rng(5)
TEXELS = {
    "flat": np.full((1, 1, 4), 200),
    "smooth": RANDOM.integers(100, 140, (4, 4, 4)),
    "noise": RANDOM.integers(0, 256, (70, 1500, 4)),
    "falling": np.broadcast_to(-np.arange(1500)[None, :, None] - np.arange(70)[:, None, None], (70, 1500, 4)) % 256,
}


@pytest.mark.parametrize("content", TEXELS)
@pytest.mark.parametrize("size", [[1, 1], [67, 33], [1500, 70]])
@pytest.mark.parametrize("depth, background", [(8, "#000000"), (8, "transparent"), (16, "#000000"), (16, "transparent")])
def test_a_file_holds_its_frame_and_is_the_same_on_every_path(sonarfx, instruction_sets, content, size, depth, background):
    sonarfx.write("texels.png", png_bytes(TEXELS[content]))
    card = {"mesh": "quad", "scale": [*size, 1], "blend": "alpha" if background == "transparent" else "opaque",
            "effect": {"type": "unlit", "texture": "texels.png"}}
    expected = sonarfx.picture({"size": size, "depth": depth, "background": background, "antialias": "none", "objects": [card],
                                "camera": {"position": [0, 0, -5], "ortho_size": size[1] / 2}})
    files = set()
    for threads, isa in enumerate(instruction_sets, 1):
        sonarfx("render", "picture.json", "--time", 0, "-o", "out.png", "--threads", threads, env={"SONARFX_ISA": isa})
        files.add((sonarfx.folder / "out.png").read_bytes())
    (file,) = files
    pixels = decode(file)
    assert pixels.shape[2] == (4 if background == "transparent" else 3)
    assert (pixels == expected[..., :pixels.shape[2]]).all()
