"""Land, and what grows on it."""

import numpy as np
from numpy.random import Generator

from buildings import hut, jetty
from modelling import (Array, Mesh, around, ball, hills, join, lathe, leaf, polar, ramp, rgb, sheet,
                       tube)

SAND = {-3: "#2a9cb0", -0.9: "#7fe0d0", -0.2: "#e4e8c0", 0.03: "#cdb080", 0.16: "#ecd09c", 0.5: "#f0d8a4",
        0.62: "#a8bc58", 0.9: "#6c9c3c"}


def rock(rng: Generator, foot: str = "#5d6675", top: str = "#c5c0b4", sides: int = 7) -> Mesh:
    """A boulder of about radius 1, that reaches just under y = 0."""
    latitudes = np.linspace(1.4, np.pi, sides // 2 + 2)[:, None]
    points = polar(np.sin(latitudes) ** 0.7, -np.cos(latitudes), around(sides))
    points[:-1] += rng.normal(0, 0.6 / sides, points[:-1].shape)
    points[0, :, 1] = -0.1
    return sheet(points, ramp(points[..., 1], {0: foot, 0.9: top}), closed=True, split=True)


def trench(rng: Generator) -> Mesh:
    """A sea bed about 130 units square, with a canyon that winds along z."""
    across = 42 * np.sinh(np.linspace(-1.4, 1.4, 84)) / 1.2  # finer in the middle
    x, z = np.meshgrid(across, across)
    walls = 1 - np.exp(-((x - 6 * np.sin(z / 12)) / 16) ** 2)
    y = 15 * walls - 12 + (0.7 + 2.4 * walls) * hills(rng, x, z, 42)
    return sheet(np.stack([x, y, z], axis=-1).round(2), np.ones(3))


def lily_pad() -> Mesh:
    angles = np.linspace(0.2, 2 * np.pi - 0.2, 25)
    points = np.array([polar(1, 0.05, angles), polar(0.85, 0.01, angles), polar(0, 0, angles)])
    return sheet(points, np.array([[rgb("#8cb858")], [rgb("#4c984c")], [rgb("#286c48")]]))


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
    big = rock(rng, sides=14).placed(scale=[1, 1.15, 0.9])
    big.colors = ramp(big.points[:, 1] - 0.25 * big.points[:, 0],
                      {0: "#47596b", 0.45: "#747c84", 0.85: "#a8a498", 1.1: "#789c4c"})
    return join(big, rock(rng).placed((0.9, 0, -0.5), scale=0.5),
                rock(rng).placed((-0.85, 0, -0.55), scale=0.33))


def frond(length: float, droop: float) -> Mesh:
    """A rib that starts along z and curves down, with a row of leaflets on each side."""
    def rib(along: float) -> Array:
        return np.array([0, -droop * along ** 2, length * along])

    points, colors = [], []
    for along in np.linspace(0.08, 0.88, 8):
        reach = 0.27 * length * np.sin(np.pi * (0.12 + 0.8 * along))
        for side in (-1, 1):
            points += [rib(along), rib(along + 0.12), rib(along + 0.17) + [side * reach, -0.45 * reach, 0]]
            colors += [rgb("#3c8434"), rgb("#3c8434"), rgb("#9cc844")]
    return Mesh(np.array(points), np.array(colors), [(i, i + 1, i + 2) for i in range(0, len(points), 3)]).two_sided()


def palm(rng: Generator) -> Mesh:
    """About 2.5 units high, leaning toward +x."""
    along = np.linspace(0, 1, 7)
    spine = np.stack([rng.uniform(0.5, 1.2) * along ** 1.7, 2.6 * along - 0.2, 0 * along], axis=-1)
    trunk = tube(spine, [0.12, 0.08, 0.07, 0.06, 0.055, 0.05, 0.06], ["#8a6a48", "#b89468"] * 3 + ["#6a5030"], 5)
    fronds = [frond(rng.uniform(1, 1.3), 0.7).placed(spine[-1], (-5 - 24 * (i % 3), 33 * i + rng.uniform(-9, 9), 0))
              for i in range(11)]
    return join(trunk, *fronds)


def bush(rng: Generator) -> Mesh:
    """Of about radius 1."""
    top = str(rng.choice(["#7cb040", "#4c9440", "#98b840"]))
    return join(*[rock(rng, "#1f5c38", top, 6).placed((rng.normal(0, 0.45), 0, rng.normal(0, 0.45)), scale=size)
                  for size in (0.9, 0.65, 0.55)])


def cliff(rng: Generator, radius: float, height: float) -> Mesh:
    """A pillar of layered rock that stands in the sea, with turf on its level top."""
    sides = int(7 + 7 * radius)
    angles = around(sides) + rng.normal(0, 1.2 / sides, sides)
    outline = radius * rng.uniform(0.84, 1.12, sides)
    levels = np.array([-2, 0, *np.linspace(0.35, height - 0.2, max(2, int(height / 0.45)))])
    rings = np.array([polar(outline * (1.2 - 0.22 * level / height) + rng.normal(0, 0.06) + rng.normal(0, 0.07, sides),
                            level + rng.normal(0, 0.07, sides), angles + rng.normal(0, 0.6 / sides, sides))
                      for level in levels])
    stone = ramp(levels, {0: "#40484c", 0.4: "#80705f", 2.5: "#b89c80"}) * rng.uniform(0.85, 1.08, (len(levels), 1))
    turf = np.array([rings[-1], polar(outline * 1.05, height - 0.16, angles), polar(outline * 0.92, height, angles),
                     polar(0, height + 0.05, angles)])
    greens = ramp([[0.0], [0.4], [0.9], [1.0]], {0: "#38602c", 1: "#6c9c3c"})
    return join(sheet(rings, stone[:, None], closed=True, split=True), sheet(turf, greens, closed=True))


def beach(rng: Generator) -> Mesh:
    """A bank of sand about 7 units in radius, with a cove toward -z and wide shallows."""
    angles = around(96)
    bays = (1 + 0.06 * hills(rng, np.cos(angles), np.sin(angles), 2.6) + 0.12 * np.cos(2 * angles)
            - 0.26 * np.exp(-((angles - 4.75) / 0.4) ** 2))
    profile = {16: -3.5, 12.5: -1.6, 10: -0.8, 8.4: -0.35, 7.4: -0.1, 6.9: 0.03, 6.4: 0.16, 5.6: 0.32, 4.8: 0.46,
               4.3: 0.6, 3.4: 0.8, 0: 0.9}
    points = np.array([polar(radius * bays, height, angles) for radius, height in profile.items()])
    x, y, z = points.transpose(2, 0, 1)
    y += (0.03 + 0.12 * np.maximum(-y, 0)) * hills(rng, x, z, 5)
    return sheet(points, ramp(y, SAND), closed=True)


def island(rng: Generator) -> Mesh:
    """What stands on the beach: palms, a cottage, and a headland whose top is at (2.5, 3.6, 2.5)."""
    cliffs = [cliff(rng, radius, height).placed((x, 0, z)) for x, z, radius, height in [
        (2.5, 2.5, 2.3, 3.6), (-0.4, 3, 2, 2.6), (5, 1.4, 1.6, 2.4), (-2.8, 2.8, 1.4, 1.7), (6.6, 2.6, 1.2, 1.5),
        (4.4, 4.4, 1.6, 2.9), (10, 1.5, 0.8, 2.3), (11.4, 0, 0.5, 1.1), (3.4, -0.1, 1.1, 1.6)]]
    palms = [palm(rng).placed((x, y, z), (0, heading, 0), size) for x, y, z, heading, size in [
        (-5.4, 0.3, -1.6, 150, 1.25), (-4.6, 0.4, -2.2, 100, 0.9), (-5.2, 0.4, 0.8, 190, 1.1), (-3.8, 0.6, 0.6, 230, 1.4),
        (4.8, 0.3, -2.2, 40, 1.05), (4, 0.4, -2.4, 100, 0.75), (-1, 2.6, 3.2, 170, 0.9), (5.3, 2.4, 1.2, 10, 0.7)]]
    bushes = [bush(rng).placed((x, y, z), scale=size) for x, y, z, size in [
        (-3.6, 0.65, 1, 0.7), (-4.4, 0.5, -0.6, 0.5), (0.4, 0.8, 0.6, 0.7), (1.7, 0.7, -0.3, 0.55), (4.6, 0.45, -1, 0.55),
        (-0.2, 2.6, 2.2, 0.55), (-2.8, 1.7, 2.6, 0.6), (4.4, 2.9, 4.4, 0.6), (4.8, 2.4, 0.8, 0.4), (3.4, 1.6, -0.3, 0.45),
        (-3.4, 0.55, -1.7, 0.35), (1.2, 3.6, 1.6, 0.3)]]
    rocks = [rock(rng, "#4c5050", "#bca88c").placed((x, -0.3, z), (0, 50 * x, 0), size) for x, z, size in [
        (-8.6, -2.6, 1.1), (-9.7, -1.6, 0.7), (-8.1, -3.8, 0.6), (7.4, -1.6, 1), (8.4, -2.4, 0.65), (6.6, -2.4, 0.7)]]
    return join(*cliffs, *palms, *bushes, *rocks,
                hut().placed((-1.7, 0.75, -0.3), (0, -15, 0)), jetty().placed((-1.2, 0, -3.6), (0, 8, 0)))


def crag(rng: Generator) -> Mesh:
    """A steep, wooded islet, about 5 units in radius and 6 high."""
    angles, inward = around(40), np.linspace(0, 1, 15)[:, None]
    points = polar(6.5 * (1 - inward), 0, angles)
    x, y, z = points.transpose(2, 0, 1)
    y += 6.5 * inward ** 1.3 - 0.7 + (0.1 + inward ** 0.6) * (0.8 - np.abs(hills(rng, x, z, 9)))
    colors = ramp(y, {0: "#b8a078", 0.4: "#4c7848", 2.5: "#3c6c4c", 4.5: "#80807c"})
    return sheet(points, colors, closed=True, split=True)


def fern(rng: Generator) -> Mesh:
    """Of about radius 1."""
    return join(*[frond(rng.uniform(0.8, 1.2), 0.5).placed(rotation=(-35 - 17 * (i % 3), 33 * i, 0)) for i in range(11)])
