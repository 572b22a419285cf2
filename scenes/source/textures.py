"""Small textures, as arrays of [v, u, channel] from 0 to 1."""

import numpy as np
from numpy.random import Generator

from modelling import Array, ramp, rgb

STRIP = 4  # texels across a texture that changes only along v
PANE = np.pad(np.ones((4, 6, 1)), ((2, 2), (1, 1), (0, 0)))  # a window within its share of a wall


def strip(values: Array) -> Array:
    return np.repeat(values.reshape(len(values), 1, -1), STRIP, axis=1)


def shock_front() -> Array:
    """One wave: a long tail that rises to a sudden front."""
    v = np.linspace(0, 1, 256)
    return strip(np.interp(v, [0, 0.62, 0.86, 0.96, 0.98, 1], [0, 0, 0.35, 1, 1, 0]))


def rings() -> Array:
    """Thin bands of several strengths."""
    v = np.linspace(0, 1, 512)[:, None]
    places, widths = np.array([0.1, 0.19, 0.43, 0.51, 0.76, 0.86]), np.array([0.012, 0.022] * 3)
    return strip(np.maximum(1 - np.abs(v - places) / widths, 0).sum(axis=1) ** 0.7)


def rays(rng: Generator) -> Array:
    """Bright noise that tiles, with dark streaks along v."""
    along, across = np.fft.fftfreq(64, 1 / 64)[:, None], np.fft.rfftfreq(512, 1 / 512)
    spectrum = np.exp(-(along / 5) ** 2 - (across / 60) ** 2) / (1 + across / 14)
    noise = np.fft.irfft2(np.fft.rfft2(rng.normal(size=(64, 512))) * spectrum)
    return 1 - 0.34 * np.clip(0.45 + 0.22 * noise / float(noise.std()), 0, 1) ** 2


def glow() -> Array:
    """White that fades to nothing as v rises: a soft spot on a disc, or a beam on a cone."""
    return strip(np.stack([*np.ones((3, 256)), np.linspace(1, 0, 256) ** 2.5], axis=-1))


def beam() -> Array:
    """A lamp near the top edge, and its cone of light in haze."""
    across, down = np.meshgrid(np.linspace(-1, 1, 128), np.linspace(1, -1 / 29, 256))
    cone = np.clip(1 - (across / (0.05 + 0.9 * np.abs(down))) ** 2, 0, 1) * (down > 0) * (1 - down) / (1.3 + 3 * down)
    lamp = 2 * np.exp(-(across / 0.07) ** 2 - (down / 0.014) ** 2)
    return np.asarray(np.minimum(cone + lamp, 1))


def windows(rng: Generator) -> Array:
    """The light from a wall of 32 by 32 windows, in which whole floors tend to be lit or dark."""
    busy = np.repeat(rng.choice([0.02, 0.15, 0.85], (32, 4, 1), p=[0.55, 0.3, 0.15]), 8, axis=1)
    lamps = ramp(rng.random((32, 32)), {0: "#6a4020", 0.7: "#ffc070", 0.9: "#fff0d0", 1: "#b0e0ff"})
    return np.kron(lamps * (rng.random((32, 32, 1)) < busy), PANE)


def facade() -> Array:
    """One of those windows, as dark glass in a pale wall."""
    return 1 - 0.35 * PANE


def streets() -> Array:
    """The glow of the lamps along the edges of a city block."""
    along = np.linspace(0, 1, 128, endpoint=False) + 0.5 / 128
    kerb = np.minimum(along, 1 - along)
    street = np.exp(-(kerb / 0.07) ** 2) * (0.55 + 0.45 * np.cos(6 * np.pi * along[:, None]) ** 8)
    return np.asarray(np.maximum(street, street.T))


def mottle(rng: Generator, side: int, cycles: float) -> Array:
    """Noise that tiles, of deviation 1, with about that many blotches along a side."""
    frequency = np.hypot(np.fft.fftfreq(side, 1 / side)[:, None], np.fft.rfftfreq(side, 1 / side))
    noise = np.fft.irfft2(np.fft.rfft2(rng.normal(size=(side, side))) / (1 + (frequency / cycles) ** 2) ** 0.8)
    return noise / float(noise.std())


def masonry(rng: Generator) -> tuple[Array, Array]:
    """The colours and the normal map of eight courses of worn, mossy blocks."""
    side, course = 512, 64
    texels = np.arange(side)
    inset, tone = np.zeros((2, side, side))  # texels to the nearest joint, and the block's own shade
    to_bed = np.minimum(texels[:course], course - texels[:course])[:, None]
    for row in range(0, side, course):
        joints = np.sort((np.arange(5) * side / 5 + rng.uniform(-24, 24, 5) + row * 0.8) % side)
        to_joint = np.abs((texels[:, None] - joints + side / 2) % side - side / 2).min(axis=1)
        inset[row:row + course] = np.minimum(to_bed, to_joint)
        tone[row:row + course] = rng.random(5)[np.searchsorted(joints, texels) % 5]
    grain = mottle(rng, side, 14)
    face = np.clip((inset - 1 + 0.9 * mottle(rng, side, 10)) / 4, 0, 1)[..., None] ** 0.6
    color = ramp(tone, {0: "#8c8880", 0.5: "#aaa08c", 1: "#c4b8a0"}) * (1 + 0.06 * grain[..., None]) * (0.4 + 0.6 * face)
    moss = np.clip(0.6 * mottle(rng, side, 3) - 0.03 * inset - 0.1, 0, 0.8)[..., None]
    height = 2.5 * face[..., 0] + 0.4 * grain
    slopes = [(np.roll(height, 1, axis) - np.roll(height, -1, axis)) / 2 for axis in (1, 0)]
    normal = np.stack([*slopes, np.ones_like(height)], axis=-1)
    normal /= np.linalg.norm(normal, axis=-1, keepdims=True)
    return np.clip(color * (1 - moss) + rgb("#4c6434") * moss, 0, 1), (normal + 1) / 2
