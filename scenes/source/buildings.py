"""What people have built: a city, a ruined abbey, and the buildings of an island."""

import numpy as np
from numpy.random import Generator

from modelling import Array, Mesh, around, ball, box, join, lathe, polar, prism

WHITE = "#ffffff"
BAY = 3  # units from one of the abbey's piers to the next


def tower() -> Mesh:
    """A skyscraper of side 3 and height 16, with wings, set-backs and a spire."""
    tiers = [box(WHITE, (side, height, side)) for side, height in [(2.4, 9), (1.9, 11.4), (1.3, 12.9), (0.7, 13.8)]]
    return join(*tiers, box(WHITE, (3, 6.9, 1.4)), box(WHITE, (1.4, 6.9, 3)),
                lathe([(0.2, 13.8, WHITE), (0.05, 14.4, WHITE), (0, 16, WHITE)], 4))


def offices() -> Mesh:
    """Two slabs on a podium of side 3.4, with plant on their roofs. It is 7 high."""
    return join(box("#d0d0d8", (3.4, 1.2, 3.4)), box(WHITE, (2.6, 6.6, 1.6), (0, 0, 0.6)),
                box("#b8c4d8", (1.8, 4.8, 1.4), (0.3, 0, -0.8)), box("#909098", (1.2, 0.4, 0.8), (-0.3, 6.6, 0.6)),
                box("#909098", (0.6, 0.25, 0.6), (0.5, 4.8, -0.9)))


def houses(rng: Generator) -> Mesh:
    """A block of side 3.6, of four low buildings."""
    parts = []
    for x, z, color in [(-1, -1, "#e8c8b8"), (1, -1, WHITE), (-1, 1, "#b8c4d8"), (1, 1, "#d8d0c0")]:
        height = 0.3 * int(rng.integers(2, 8))
        parts += [box(color, (1.75, height, 1.75), (0.9 * x, 0, 0.9 * z)),
                  box("#909098", (0.6, 0.2, 0.45), (x + rng.uniform(-0.3, 0.3), height, z + rng.uniform(-0.3, 0.3)))]
    return join(*parts)


def pointed_arch(half: float, spring: float) -> Array:
    """(x, y) from the left foot to the right, of an opening whose curve starts at the height `spring`."""
    angles = np.linspace(0, np.arccos(1 / 3), 8)
    left = np.stack([half * (0.5 - 1.5 * np.cos(angles)), spring + 1.5 * half * np.sin(angles)], axis=-1)
    left = np.concatenate([[[-half, 0]], left])
    return np.concatenate([left, left[-2::-1] * [-1, 1]])


def arch_rib(half: float, spring: float, width: float, depth: float) -> Mesh:
    return prism(np.concatenate([pointed_arch(half + width, spring), pointed_arch(half, spring)[::-1]]), depth, WHITE)


def ruined_wall(rng: Generator, width: float, height: float, half: float, spring: float) -> Mesh:
    """A wall in the xy plane with a broken top, pierced by an arch."""
    edges = np.linspace(-width / 2, width / 2, int(width / 0.6) + 1)
    tops = height + 0.3 * rng.integers(-1, 2, len(edges) - 1).cumsum().clip(-2, 3)
    steps = np.stack([np.repeat(edges, 2), [0, *np.repeat(tops, 2), 0]], axis=-1)
    return join(prism(np.concatenate([steps, pointed_arch(half + 0.1, spring)[::-1]]), 0.5, "#e0e0e0"),
                arch_rib(half, spring, 0.22, 0.7))


def pier() -> Mesh:
    profile = [(0.62, 0), (0.62, 0.3), (0.44, 0.5), (0.42, 2.3), (0.6, 2.55), (0.6, 2.7), (0, 2.7)]
    return lathe([(radius, height, WHITE) for radius, height in profile], 8)


def abbey(rng: Generator) -> Mesh:
    """A roofless nave 7 units wide, from z = -9 to a great window at z = 18."""
    parts = []
    for side in (-1, 1):
        for z in range(-9, 18, BAY):
            parts += [ruined_wall(rng, BAY, rng.uniform(5, 6.4), 1.05, 2.7).placed((3.5 * side, 0, z + BAY / 2), (0, 90, 0)),
                      pier().placed((3.4 * side, 0, z))]
    ribs = [arch_rib(2.95, 4.4, 0.4, 0.5).placed((0, 0, z)) for z in (6, 12)]
    lights = [arch_rib(0.62, 4.4, 0.12, 0.25).placed((x, 0, 18)) for x in (-1.36, 0, 1.36)]
    steps = [box(WHITE, (7, 0.2 * step, 4 - 0.7 * step), (0, 0, 16 + 0.35 * step)) for step in (1, 2, 3)]
    rubble = [box("#d0d0d0", rng.uniform(0.25, 0.6, 3).tolist())
              .placed((rng.choice([-1, 1]) * rng.uniform(1.9, 3), -0.05, rng.uniform(-6, 14)), rng.normal(0, [9, 90, 9]).tolist())
              for _ in range(36)]
    return join(*parts, *ribs, *lights, *steps, box("#b8b8b8", (8, 1, 28), (0, -1, 4.5)),
                *rubble, ruined_wall(rng, 8, 9.6, 2.1, 5).placed((0, 0, 18)))


def brazier() -> Mesh:
    """An iron bowl on a stand, 1 unit high."""
    return lathe([(radius, height, "#38342f") for radius, height in [
        (0.24, 0), (0.2, 0.06), (0.05, 0.14), (0.04, 0.72), (0.22, 0.82), (0.32, 1), (0.28, 1), (0, 0.88)]], 10)


def lighthouse() -> Mesh:
    """4 units high, with its lamp at 3.3."""
    red, cream, iron = "#d83c34", "#fff8ec", "#3a4560"
    stripes = [(0.58 - 0.045 * level, 0.6 * level, red if band % 2 else cream)
               for band in range(5) for level in (band, band + 1)]
    shaft = lathe([(0.7, -1, cream), *stripes, (0.56, 3, iron), (0.56, 3.06, iron), (0.26, 3.06, iron),
                   (0.26, 3.06, "#ffe58a"), (0.26, 3.55, "#ffe58a"), (0.42, 3.55, red), (0.22, 3.8, red), (0, 3.92, red)], 20)
    posts = [box(iron, (0.025, height, 0.025), foot) for radius, height, count in [(0.53, 0.24, 14), (0.27, 0.5, 6)]
             for foot in polar(radius, 3.05, around(count))]
    rail = lathe([(0.55, 3.27, iron), (0.55, 3.3, iron), (0.51, 3.3, iron), (0.51, 3.27, iron)], 14)
    windows = [box(iron, (0.13, height, 0.1), (0, y, z)) for y, z, height in [(0, -0.54, 0.4), (1.4, -0.44, 0.2), (2.55, -0.35, 0.2)]]
    return join(shaft, *posts, rail, *windows, ball(iron).placed((0, 3.95, 0), scale=0.05))


def hut() -> Mesh:
    """A cottage 2 units wide, with its door toward -z."""
    walls = prism([(-0.65, -0.3), (-0.65, 0.8), (0, 1.3), (0.65, 0.8), (0.65, -0.3)], 1.9, "#fff4e0")
    roof = prism([(-0.85, 0.64), (-0.85, 0.73), (0, 1.4), (0.85, 0.73), (0.85, 0.64), (0, 1.3)], 2.15, "#c85838")
    panes = [box("#2c6c90", (0.28, 0.28, 0.06), (x, 0.28, -0.65)) for x in (-0.58, 0.58)]
    return join(join(walls, roof).placed(rotation=(0, 90, 0)), *panes, box("#6b4a35", (0.32, 0.7, 0.06), (0, -0.1, -0.65)),
                box("#e0d4c0", (0.22, 0.6, 0.22), (0.55, 1, 0.1)))


def jetty() -> Mesh:
    """Planks on posts, 4.5 units long toward -z."""
    planks = [box(["#b08c60", "#9c7850", "#bc9a70"][i * i % 5 % 3], (0.85, 0.05, 0.22), (0, 0.42, -0.26 * i)) for i in range(18)]
    posts = [box("#6b4a35", (0.09, 2.2, 0.09), (x, -1.5, -z)) for x in (-0.43, 0.43) for z in (0.4, 1.7, 3, 4.3)]
    return join(*planks, *posts)
