"""Land, and what grows on it."""

import numpy as np
from numpy.random import Generator

from modelling import (Array, Mesh, around, ball, hills, join, lathe, leaf, polar, ramp, rgb, sheet,
                       tube)

SHORE = {-1.5: "#1fb5c4", -0.5: "#5fe6d2", -0.12: "#c9efc8", 0.02: "#e6cf98", 0.2: "#ffeebb",
         0.42: "#fbe6ab", 0.6: "#93cc4c", 1.6: "#4aa84a", 2.6: "#2f8752"}


def rock(rng: Generator, foot: str = "#5d6675", top: str = "#c5c0b4", sides: int = 7) -> Mesh:
    """A boulder of about radius 1, that reaches just under y = 0."""
    latitudes = np.linspace(1.4, np.pi, sides // 2 + 2)[:, None]
    points = polar(np.sin(latitudes) ** 0.7, -np.cos(latitudes), around(sides))
    points[:-1] += rng.normal(0, 0.6 / sides, points[:-1].shape)
    points[0, :, 1] = -0.1
    return sheet(points, ramp(points[..., 1], {0: foot, 0.9: top}), closed=True, split=True)


def palm(rng: Generator) -> Mesh:
    along = np.linspace(0, 1, 5)
    spine = np.stack([rng.uniform(0.4, 1) * along ** 2, 2.4 * along - 0.2, 0 * along], axis=-1)
    trunk = tube(spine, [0.13, 0.09, 0.08, 0.07, 0.06], ["#8a5f3c"] * 2 + ["#c29560"] * 3, 4)
    fronds = [leaf(rng.uniform(1, 1.35), 0.22, 0.85, "#1f7d45", "#9be04e", 4)
              .placed(spine[-1], (-18 - 22 * (i % 2), 45 * i + rng.uniform(-12, 12), 0))
              for i in range(8)]
    return join(trunk, *fronds)


def land(rng: Generator, profile: dict[float, float], sides: int) -> Array:
    """Rings of points from the rim inward, at {radius: height}, made irregular."""
    angles = around(sides)
    bays = 1 + 0.11 * hills(rng, np.cos(angles), np.sin(angles), 2.6)
    points = np.array([polar(radius * bays, height, angles) for radius, height in profile.items()])
    x, y, z = points.transpose(2, 0, 1)
    y += 0.13 * np.maximum(y - 0.3, 0) * hills(rng, x, z, 4)
    return points


def island(rng: Generator) -> Mesh:
    """About 7 units in radius at the waterline, with shallows out to 11."""
    points = land(rng, {11: -1.6, 9: -0.6, 7.6: -0.15, 6.8: 0.08, 5.9: 0.28, 5.1: 0.42, 4.6: 0.68,
                        3.6: 1.05, 2.4: 1.6, 1.2: 1.9, 0: 1.9}, 36)
    points[6:9] += rng.normal(0, 0.04, points[6:9].shape)
    points[9:, :, 1] = 1.9  # level ground to build on
    palms = [palm(rng).placed(points[ring, side], (0, -10 * side + rng.uniform(-40, 40), 0),
                              rng.uniform(0.85, 1.25))
             for ring, side in [(5, 19), (6, 21), (5, 22), (6, 29), (5, 31), (7, 33), (6, 2),
                                (6, 13), (7, 16), (5, 5)]]
    bushes = [rock(rng, "#1f7248", "#6cc24a", 5).placed(points[ring, side] - [0, 0.15, 0], scale=size)
              for ring, side, size in [(7, 20, 0.55), (7, 22, 0.4), (7, 30, 0.5), (8, 27, 0.4),
                                       (7, 4, 0.6), (7, 10, 0.55), (8, 17, 0.5)]]
    rocks = [rock(rng).placed(points[ring, side] * [out, 0, out], scale=[size, tall * size, size])
             for ring, side, out, size, tall in [
                 (3, 15, 1, 1.2, 1.5), (3, 16, 1.15, 0.7, 1.1), (1, 33, 1.15, 0.9, 1.5),
                 (1, 32, 1.2, 0.5, 1), (1, 21, 1.2, 0.6, 1.1), (3, 7, 1.05, 0.9, 1.2)]]
    return join(sheet(points, ramp(points[..., 1], SHORE), closed=True, split=True),
                *palms, *bushes, *rocks)


def crag(rng: Generator) -> Mesh:
    """A steep islet, about 5 units in radius and 6 high."""
    points = land(rng, {6: -1, 5: 0.1, 4.2: 0.5, 3.5: 1.5, 2.7: 2.3, 2: 3.8, 1.2: 4.6, 0.6: 5.7,
                        0: 6}, 14)
    points[2:-1] += rng.normal(0, 0.16, points[2:-1].shape)
    colors = ramp(points[..., 1], {0: "#d9b98c", 0.7: "#5d8a5a", 2.5: "#4f7a62", 4.5: "#a08c8c"})
    return sheet(points, colors, closed=True, split=True)


def trench(rng: Generator) -> Mesh:
    """A sea bed about 130 units square, with a canyon that winds along z."""
    across = 42 * np.sinh(np.linspace(-1.4, 1.4, 84)) / 1.2  # finer in the middle
    x, z = np.meshgrid(across, across)
    walls = 1 - np.exp(-((x - 6 * np.sin(z / 12)) / 16) ** 2)
    y = 15 * walls - 12 + (0.7 + 2.4 * walls) * hills(rng, x, z, 42)
    return sheet(np.stack([x, y, z], axis=-1).round(2), np.ones(3))


def lily_pad() -> Mesh:
    angles = np.linspace(0.2, 2 * np.pi - 0.2, 17)
    points = np.array([polar(1, 0.05, angles), polar(0.85, 0.01, angles), polar(0, 0, angles)])
    return sheet(points, np.array([[rgb("#a5d862")], [rgb("#57b356")], [rgb("#2c8a55")]]))


def lotus() -> Mesh:
    petal = leaf(1, 0.27, 0.3, "#fff4ea", "#ff6fa5", 4).placed(rotation=(0, 0, 180))
    petals = [petal.placed((0, 0.05, 0), (-lift, 360 * i / count + lift, 0), size)
              for count, lift, size in [(9, 8, 1), (7, 32, 0.85), (5, 52, 0.65)]
              for i in range(count)]
    return join(*petals, ball("#ffd23e", 6).placed((0, 0.25, 0), scale=0.17))


def reeds(rng: Generator) -> Mesh:
    blades = [leaf(rng.uniform(1.6, 2.8), 0.07, rng.uniform(0.3, 1), "#17614a", "#a4d65e")
              .placed((rng.normal(0, 0.25), -0.1, rng.normal(0, 0.25)),
                      (-rng.uniform(75, 90), rng.uniform(0, 360), 0)) for _ in range(14)]
    cattail = lathe([(0.02, 0, "#2f7d4d"), (0.015, 2, "#8dbd58"), (0.07, 2.04, "#7a4630"),
                     (0.07, 2.45, "#a5633c"), (0, 2.52, "#a5633c")], 5)
    return join(*blades, *[cattail.placed((0, -0.2 * i, 0), (10, 130 * i, 0)) for i in range(3)])


def boulders(rng: Generator) -> Mesh:
    """A mossy rock with two small ones against it."""
    big = rock(rng, sides=10).placed(scale=[1, 1.15, 0.9])
    big.colors = ramp(big.points[:, 1] - 0.25 * big.points[:, 0],
                      {0: "#47596b", 0.45: "#9aa0a3", 0.85: "#c9c4b4", 1.1: "#8fbf55"})
    return join(big, rock(rng).placed((0.9, 0, -0.5), scale=0.5),
                rock(rng).placed((-0.85, 0, -0.55), scale=0.33))
