"""Writes the meshes, textures and sound of generated scenes."""

import wave
from pathlib import Path
from typing import Any, Callable

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Array = NDArray[Any]
Json = dict[str, Any]
Surface = Callable[[Array, Array], tuple[Array, Array, Array]]  # (u, v) to (x, y, z)


def noise(random: np.random.Generator, size: int, features: float) -> Array:
    """Tileable noise from 0 to 1, with about that many features along a side."""
    frequency = np.fft.fftfreq(size, 1 / size)
    falloff = 1 + (np.hypot(frequency[:, None], frequency) / features) ** 4
    field = np.fft.ifft2(np.fft.fft2(random.normal(size=(size, size))) / falloff).real
    return np.asarray((field - field.min()) / np.ptp(field))


def write_texture(path: Path, *channels: Array | float, **options: Any) -> Json:
    """Returns the texture as a scene names it. Row 0 of a channel is the image's bottom."""
    levels = np.round(255 * np.clip(np.dstack(np.broadcast_arrays(*channels)), 0, 1))
    Image.fromarray(levels.astype(np.uint8)[::-1].squeeze()).save(path)
    return {"file": path.name, **options}


def write_rows(path: Path, tables: list[tuple[str, Array]]) -> None:
    """Formats many rows in one operation, which is several times faster than np.savetxt."""
    chunk = 100_000
    with path.open("w") as file:
        for line, table in tables:
            for start in range(0, len(table), chunk):
                rows = table[start:start + chunk]
                file.write((line + "\n") * len(rows) % tuple(rows.ravel().tolist()))


def write_surface(path: Path, columns: int, rows: int, surface: Surface) -> str:
    """Writes a surface, given in the scene's space, as a right-handed OBJ file."""
    def points(u: Array, v: Array) -> Array:
        return np.dstack(surface(u, v)).reshape(-1, 3)

    u, v = np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1))
    inner, step = np.clip(v, 1e-3, 1 - 1e-3), 1e-4  # a pole has no normal of its own
    normals = np.cross(points(u, inner + step) - points(u, inner - step),
                       points(u + step, inner) - points(u - step, inner))
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    first = (np.arange(rows)[:, None] * (columns + 1) + np.arange(columns) + 1).reshape(-1, 1)
    corners = (first + [0, 1, columns + 1, 1, columns + 2, columns + 1]).reshape(-1, 3)
    write_rows(path, [("v %.6f %.6f %.6f", points(u, v) * [-1, 1, 1]),
                      ("vt %.6f %.6f", np.dstack([u, v]).reshape(-1, 2)),
                      ("vn %.5f %.5f %.5f", normals * [-1, 1, 1]),
                      ("f" + " %d/%d/%d" * 3, np.repeat(corners, 3, axis=1))])
    return path.name


def write_track(path: Path, seconds: int) -> str:
    """Writes CD-quality stereo: a tone in each band, each with a beat of its own."""
    rate = 44100
    time = np.arange(rate) / rate
    second = sum(np.sin(2 * np.pi * hertz * time) * np.exp(-6 * (time * beats % 1))
                 for hertz, beats in ((40, 1), (165, 2), (940, 3), (3750, 4)))
    with wave.open(str(path), "wb") as file:
        file.setparams((2, 2, rate, 0, "NONE", ""))
        file.writeframes(np.repeat(7000 * second, 2).astype("<i2").tobytes() * seconds)
    return path.name
