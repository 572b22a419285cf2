"""Small textures, as arrays of [v, u, channel] from 0 to 1."""

import numpy as np
from numpy.random import Generator

from modelling import Array, ramp

STRIP = 4  # texels across a texture that changes only along v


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


def windows(rng: Generator) -> Array:
    """A wall of 6 by 24 windows, of which some are lit."""
    lit = rng.random((24, 6, 1)) < rng.choice([0.05, 0.25, 0.7], (24, 1, 1))
    lamps = ramp(rng.random((24, 6)), {0: "#7a4520", 0.8: "#ffc878", 1: "#fff0d0"}) * lit
    return np.kron(lamps, np.pad(np.ones((3, 4, 1)), ((2, 3), (2, 2), (0, 0))))
