"""Writes PNG files of every kind from the specification alone, for tests of reading them."""

import struct
import zlib

import numpy as np

GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2),
         (0, 1, 1, 2)]


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def packed(row, depth):
    bits = row.reshape(-1, 1) >> np.arange(depth - 1, -1, -1) & 1
    return np.packbits(bits.astype(np.uint8)).tobytes()


def png(samples, depth=8, kind=None, interlaced=False, chunks=b"", compress=zlib.compress):
    """`samples` is indexed by [row, column, channel]; `chunks` go before the pixels."""
    samples = np.asarray(samples)
    height, width, channels = samples.shape
    if kind is None:
        kind = [GREY, GREY_ALPHA, RGB, RGBA][channels - 1]
    passes = [samples[y::dy, x::dx] for x, y, dx, dy in ADAM7] if interlaced else [samples]
    rows = b"".join(b"\0" + packed(row, depth) for part in passes if part.size for row in part)
    header = struct.pack(">IIBBBBB", width, height, depth, kind, 0, 0, interlaced)
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunks +
            chunk(b"IDAT", compress(rows)) + chunk(b"IEND", b""))


def noise(seed, width=21, height=13, channels=3, depth=8):
    return np.random.default_rng(seed).integers(0, 1 << depth, (height, width, channels))


def flat(color, width=8, height=8):
    return np.tile(color, (height, width, 1))


def write_sequence(sonarfx, pattern, seeds, first=0):
    """A picture of noise for each seed, under names such as pattern % 7."""
    for frame, seed in enumerate(seeds, first):
        sonarfx.write(pattern % frame, png(noise(seed)))


def snapshot(folder):
    """Every file's bytes, hidden ones included."""
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


def moving_scene(sonarfx, name="shot.json"):
    """Writes a tiny scene of four frames that all differ."""
    sonarfx.write(name, {
        "size": [24, 16], "fps": 4, "duration": 1, "background": "#203040",
        "camera": {"position": [0, 0, -4], "look_at": [0, 0, 0]},
        "objects": [{"mesh": "cube", "rotation": {"from": [20, 0, 0], "per_second": [0, 80, 0]},
                     "effect": {"type": "lambert"}}]})
