"""Vessels, creatures and the things on a stage."""

import numpy as np
from numpy.random import Generator

from modelling import Mesh, Point, around, ball, box, join, lathe, leaf, polar, rgb, sheet, tube

WHITE = "#ffffff"


def submarine() -> Mesh:
    """8 units long, heading along z."""
    hull = lathe([(radius, along, "#ffc93c") for radius, along in [
        (0, -4), (0.35, -3.3), (0.85, -1.5), (1, 0), (1, 2.4), (0.94, 2.9), (0.8, 3.3), (0.55, 3.7), (0.28, 3.92), (0, 4)]], 20)
    fin = lathe([(1, 0, "#ff8a2b"), (0.73, 0.92, "#ff8a2b"), (0.65, 1, "#ff8a2b"), (0, 1.03, "#ff8a2b")], 14)
    ports = [ball("#12384f", 10).placed((side * 0.88, 0.25, z), scale=0.24)
             for side in (-1, 1) for z in (0, 1, 2)]
    tail = [fin.placed((0, 0, -3.1), (0, 0, 90 * i), [0.1, 1.35, 0.55]) for i in range(4)]
    return join(hull.placed(rotation=(90, 0, 0)), *ports, *tail,
                fin.placed((0, 0.8, 1.1), scale=[0.42, 1.2, 1.05]),
                fin.placed((0, 1.9, 1.3), scale=[0.08, 0.8, 0.08]))


def koi() -> Mesh:
    """A fish that lies along a circle of radius 3 about the origin, to swim by turning about y."""
    spine = polar(3, 0, np.linspace(-0.21, 0.21, 7) + np.pi / 2)
    orange, pale = "#ff5a1f", "#fff3e4"
    body = tube(spine, [0, 0.12, 0.17, 0.17, 0.13, 0.07, 0.02],
                [pale, orange, orange, pale, orange, pale, orange])
    fins = [leaf(size, 0.09, 0, orange, pale, 4).placed(spine[joint], (0, heading, 0))
            for joint, heading, size in [(2, -30, 0.42), (2, -150, 0.42), (6, -75, 0.45),
                                         (6, -130, 0.45)]]
    return join(body, *fins)


def bars(rng: Generator) -> Mesh:
    """Half a ring of radius 1, on the side of +z, of thin bars up to 1 high."""
    angles = np.radians(np.arange(-10, 191, 4))
    heights = (0.35 + 0.65 * np.sin(angles) ** 2) * rng.uniform(0.45, 1, len(angles))
    bar = lathe([(0.004, 0, "#505050"), (0.004, 1, WHITE), (0, 1, WHITE)], 4)
    return join(*[bar.placed(foot, scale=[1, height, 1])
                  for foot, height in zip(polar(1, 0, angles), heights)])


def crystal() -> Mesh:
    """A gem 2 high, centred on the origin."""
    profile = [(0, -1), (0.27, -0.45), (0.43, 0.05), (0.33, 0.5), (0, 1)]
    points = np.array([polar(radius, height, around(7) + ring * np.pi / 7) for ring, (radius, height) in enumerate(profile)])
    faces = [face for ring in range(0, 28, 7) for a, d in [(ring + i, ring + (i + 1) % 7) for i in range(7)]
             for face in [(a, a + 7, d), (d, a + 7, d + 7)]]
    return Mesh(points.reshape(-1, 3), np.ones((35, 3)), [*faces])


def sail(tack: Point, clew: Point, head: Point, stripe: str) -> Mesh:
    up, aft = np.array([0, 0.14, 0.141, 0.24, 0.241, 0.4, 0.55, 0.7, 0.85, 1]), np.linspace(0, 1, 7)[:, None]
    colors = np.array([[rgb(stripe if row in (2, 3) else "#fff8ec")] for row in range(len(up))])
    up = up[:, None, None]
    points = (1 - up) * ((1 - aft) * tack + aft * clew) + up * head
    points[..., :1] += 0.3 * np.sin(np.pi * aft) * (1 - up ** 2)
    points[..., 2:] -= 0.18 * aft * np.sin(np.pi * up)
    return sheet(points, colors).two_sided()


def boat() -> Mesh:
    """A sloop 3 units long, heading along z."""
    z = np.array([-1.4, *np.linspace(-1.4, 1.6, 10)])[:, None]
    beam = 0.5 * np.sin(np.pi * (1.6 - z) / 4.1) ** 0.8
    beam[0] = 0
    sheer = 0.27 + 0.06 * (z + 0.3) ** 2

    def planks(*section: tuple[float, float], color: str) -> Mesh:
        out, up = np.array(section).T
        return sheet(np.stack(np.broadcast_arrays(beam * out, sheer * up, z * (0.88 + 0.12 * up)), axis=-1),
                     rgb(color))

    def spar(start: Point, end: Point, radius: float) -> Mesh:
        return tube([start, end], [radius] * 2, ["#6b4a35"] * 2, 4)

    return join(planks((-1, 1), (1, 1), color="#d9a86c"),
                planks((1, 1), (0.97, 0.7), color="#fff8ec"), planks((-0.97, 0.7), (-1, 1), color="#fff8ec"),
                planks((0.97, 0.7), (0.75, -0.3), (0, -1), (-0.75, -0.3), (-0.97, 0.7), color="#b8342c"),
                box("#fff8ec", (0.5, 0.22, 0.8), (0, 0.25, -0.25)), box("#8a5f3c", (0.56, 0.04, 0.88), (0, 0.47, -0.25)),
                spar((0, 0.2, 0.3), (0, 3.6, 0.3), 0.03), spar((0, 0.68, 0.3), (0.36, 0.68, -1.45), 0.025),
                spar((0, 0.48, 1.6), (0, 3.3, 0.3), 0.006), spar((0, 0.34, -1.4), (0, 3.6, 0.3), 0.006),
                sail((0, 0.72, 0.26), (0.35, 0.72, -1.4), (0, 3.45, 0.28), "#e8483f"),
                sail((0, 0.55, 1.55), (0.3, 0.55, 0.45), (0, 3, 0.44), "#fff8ec"))


def truss() -> Mesh:
    """A lattice arch of radius 1 in the xy plane."""
    angles = np.linspace(-0.05, np.pi + 0.05, 41)
    chords = [np.stack([radius * np.cos(angles), radius * np.sin(angles), z + 0 * angles], axis=-1)
              for radius, z in [(1, -0.03), (1.07, -0.03), (1.035, 0.03)]]
    braces = [tube([chords[side - i % 2][i], chords[side - (i + 1) % 2][i + 1]], [0.003] * 2, [WHITE] * 2, 3)
              for side in range(2) for i in range(40)]
    return join(*[tube(chord, [0.006] * 41, [WHITE] * 41, 4) for chord in chords], *braces)


def lantern() -> Mesh:
    """A paper lantern of radius 1, standing on y = 0 and brightest round its flame."""
    return lathe([(0.7, 0, "#c04818"), (0.95, 0.5, "#ffe0a0"), (1, 1.2, "#ffa850"), (0.8, 1.9, "#c85020"),
                  (0, 2.1, "#903010")], 8)
