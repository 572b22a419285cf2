"""Reads the EXR files that sonarfx writes, from the format's specification alone."""

import struct
import zlib

import numpy as np

SAMPLES = {1: np.dtype("<f2"), 2: np.dtype("<f4")}
ZIP, ZIP_ROWS = 3, 16


def text_at(data, start):
    """A string that ends with a NUL, and where the next field starts."""
    end = data.index(b"\0", start)
    return data[start:end].decode(), end + 1


def header_of(data):
    """The attributes' bytes by name, and where the table of chunks starts."""
    assert data[:8] == b"v/1\x01\x02\0\0\0"
    attributes, at = {}, 8
    while data[at]:
        name, at = text_at(data, at)
        _, at = text_at(data, at)
        size, = struct.unpack_from("<i", data, at)
        attributes[name] = data[at + 4:at + 4 + size]
        at += 4 + size
    return attributes, at + 1


def unzipped(packed):
    steps = np.frombuffer(zlib.decompress(packed), np.uint8).copy()
    steps[1:] -= 128
    return np.cumsum(steps, dtype=np.uint8).reshape(2, -1).T.tobytes()


def read_exr(path):
    """Each channel by its name, indexed by [row, column] and of the type that is stored."""
    data = path.read_bytes()
    attributes, table = header_of(data)
    assert attributes["compression"][0] == ZIP
    width, height = (last + 1 for last in struct.unpack("<4i", attributes["dataWindow"])[2:])
    fields, at = [], 0
    while attributes["channels"][at]:
        name, at = text_at(attributes["channels"], at)
        fields.append((name, SAMPLES[attributes["channels"][at]], (width,)))
        at += 16
    row, rows = np.dtype(fields), b""
    for index, top in enumerate(range(0, height, ZIP_ROWS)):
        offset, = struct.unpack_from("<Q", data, table + 8 * index)
        y, size = struct.unpack_from("<ii", data, offset)
        assert y == top
        chunk = data[offset + 8:offset + 8 + size]
        rows += chunk if size == min(ZIP_ROWS, height - top) * row.itemsize else unzipped(chunk)
    pixels = np.frombuffer(rows, row)
    return {name: pixels[name] for name in row.names}


def render_layers(sonarfx, scene, passes=None, *options, time=0, env=None):
    """One frame of a scene, through an EXR file."""
    sonarfx.write("layers.json", scene)
    sonarfx("render", "layers.json", "--time", time, "-o", "layers.exr", *options,
            *(["--passes", passes] if passes else []), env=env)
    return read_exr(sonarfx.folder / "layers.exr")


def stacked(layers, *names):
    """Some channels as doubles, indexed by [row, column, channel]."""
    return np.dstack([layers[name] for name in names]).astype(float)
