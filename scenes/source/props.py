"""Buildings, vessels and creatures."""

import numpy as np
from numpy.random import Generator

from modelling import Mesh, Point, ball, join, lathe, leaf, polar, ramp, rgb, sheet, tube

WHITE = "#ffffff"
SQUARE = 0.5 ** 0.5  # the radius of a four-sided lathe of side 1


def box(color: str) -> Mesh:
    """Of side 1, standing on y = 0."""
    return lathe([(0, 0, color), (SQUARE, 0, color), (SQUARE, 1, color), (0, 1, color)], 4)


def tower() -> Mesh:
    """A skyscraper of side 1 and height 4, with corner piers, set-backs and a spire."""
    tiers = [box(WHITE).placed(scale=[side, height, side])
             for side, height in [(0.9, 2.2), (0.68, 2.9), (0.44, 3.25)]]
    piers = [box(WHITE).placed((x, 0, z), scale=[0.26, 1.8, 0.26])
             for x in (-0.37, 0.37) for z in (-0.37, 0.37)]
    return join(*tiers, *piers, lathe([(0.14, 3.25, WHITE), (0.03, 3.5, WHITE), (0, 4, WHITE)], 4))


def lighthouse() -> Mesh:
    """4 units high, with its lamp at 3.3."""
    red, cream, iron = "#e8483f", "#fff8ec", "#3a4560"
    stripes = [(0.58 - 0.045 * level, 0.6 * level, red if band % 2 else cream)
               for band in range(5) for level in (band, band + 1)]
    return lathe([(0.7, -1, cream), *stripes, (0.56, 3, iron), (0.56, 3.1, iron), (0.28, 3.1, iron),
                  (0.28, 3.1, "#ffe58a"), (0.28, 3.55, "#ffe58a"), (0.45, 3.55, red), (0, 4, red)], 10)


def sail(tack: Point, clew: Point, head: Point, color: str) -> Mesh:
    up, aft = np.linspace(0, 1, 4)[:, None, None], np.linspace(0, 1, 4)[:, None]
    points = (1 - up) * ((1 - aft) * tack + aft * clew) + up * head
    points[..., :1] += 0.25 * np.sin(np.pi * aft) * (1 - up ** 2)
    return sheet(points, rgb(color)).two_sided()


def boat() -> Mesh:
    """A sloop 3 units long, heading along z."""
    stations = [(-1.4, 0, 0.3), (-1.4, 0.36, 0.3), (-0.5, 0.52, 0.27), (0.6, 0.43, 0.32), (1.6, 0, 0.45)]
    ribs = np.array([[(-beam, top, z), (beam, top, z), (0.75 * beam, -0.1, 0.9 * z),
                      (0, -0.3, 0.8 * z), (-0.75 * beam, -0.1, 0.9 * z)] for z, beam, top in stations])
    return join(sheet(ribs[:, :2], rgb("#e8bf86")), sheet(ribs[:, [1, 2, 3, 4, 0]], rgb("#d9483b")),
                box("#fff8ec").placed((0, 0.25, -0.35), scale=[0.5, 0.24, 0.8]),
                lathe([(0.04, 0.2, "#6b4a35"), (0.02, 3.5, "#6b4a35")], 4).placed((0, 0, 0.3)),
                sail((0, 0.7, 0.26), (0.35, 0.7, -1.4), (0, 3.4, 0.28), "#fff8ec"),
                sail((0, 0.5, 1.55), (0.3, 0.55, 0.35), (0, 3, 0.33), "#ffd9a0"))


def submarine() -> Mesh:
    """8 units long, heading along z."""
    hull = lathe([(radius, along, "#ffc93c") for radius, along in [
        (0, -4), (0.35, -3.3), (0.85, -1.5), (1, 0), (1, 2.4), (0.8, 3.3), (0.45, 3.8), (0, 4)]], 12)
    fin = lathe([(1, 0, "#ff8a2b"), (0.7, 1, "#ff8a2b"), (0, 1.03, "#ff8a2b")], 8)
    ports = [ball("#12384f", 6).placed((side * 0.88, 0.25, z), scale=0.24)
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
    bar = lathe([(0.007, 0, "#606060"), (0.007, 1, WHITE), (0, 1, WHITE)], 4)
    return join(*[bar.placed(foot, scale=[1, height, 1])
                  for foot, height in zip(polar(1, 0, angles), heights)])


def crystal() -> Mesh:
    """A gem 2 high, centred on the origin."""
    gem = lathe([(0, -1, WHITE), (0.42, 0.1, WHITE), (0.3, 0.55, WHITE), (0, 1, WHITE)], 6)
    gem.colors = ramp(gem.points[:, 1], {-1: WHITE, 1: "#8090c0"})
    return gem
