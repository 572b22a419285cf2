"""Low-poly meshes with vertex colours, built in the scene's left-handed space and saved as OBJ."""

from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Point = Sequence[float]


def rgb(color: str) -> Array:
    return np.array(list(bytes.fromhex(color.removeprefix("#")))) / 255


def ramp(values: ArrayLike, stops: dict[float, str]) -> Array:
    """The colour of each value, on a gradient through the stops."""
    channels = np.array([rgb(color) for color in stops.values()]).T
    return np.stack([np.interp(np.asarray(values), list(stops), c) for c in channels], axis=-1)


def turn(degrees: float, axis: int) -> Array:
    """The matrix that does what one part of an object's rotation does."""
    matrix, angle = np.eye(3), np.radians(degrees)
    a, b = (axis + 1) % 3, (axis + 2) % 3
    matrix[[a, a, b, b], [a, b, a, b]] = np.cos(angle), -np.sin(angle), np.sin(angle), np.cos(angle)
    return matrix


@dataclass
class Mesh:
    points: Array
    colors: Array
    faces: list[tuple[int, ...]]  # clockwise from the front

    def placed(self, at: Point = (0, 0, 0), rotation: Point = (0, 0, 0),
               scale: ArrayLike = 1) -> "Mesh":
        matrix = turn(rotation[1], 1) @ turn(rotation[0], 0) @ turn(rotation[2], 2)
        return Mesh((self.points * np.asarray(scale)) @ matrix.T + at, self.colors, self.faces)

    def two_sided(self) -> "Mesh":
        return Mesh(self.points, self.colors, self.faces + [face[::-1] for face in self.faces])

    def box_mapped(self, face: tuple[int, ...], axes: str) -> Array:
        """The face's corners as seen along the axis nearest to its normal, or (0, 0) if that is not in `axes`."""
        corners = self.points[list(face)]
        normal = np.cross(corners, np.roll(corners, -1, axis=0)).sum(axis=0)
        axis = int(np.abs(normal).argmax())
        return corners[:, [[2, 1], [0, 2], [0, 1]][axis]] * ("xyz"[axis] in axes)

    def save(self, path: Path, smooth: bool = False, mapped: str = "") -> None:
        """OBJ is right-handed, so x and the winding are reversed. Equal vertices are merged.

        `mapped` names the axes along which a texture is projected, with one length of it to a unit.
        """
        def text(values: Array, digits: int) -> str:
            return " ".join(f"{round(value, digits) + 0:g}" for value in values)

        def number(lines: dict[str, int], line: str) -> int:
            return lines.setdefault(line, len(lines) + 1)

        vertices: dict[str, int] = {}
        uvs: dict[str, int] = {}
        lines = [f"v {text(point * [-1, 1, 1], 3)} {text(color, 2)}"
                 for point, color in zip(self.points, self.colors)]
        faces = []
        for face in self.faces:
            suffixes = ([f"/{number(uvs, 'vt ' + text(uv, 3))}" for uv in self.box_mapped(face, mapped)]
                        if mapped else [""] * len(face))
            corners = {number(vertices, lines[i]): suffix for i, suffix in zip(face, suffixes)}
            if len(corners) >= 3:
                faces.append("f " + " ".join(f"{i}{corners[i]}" for i in reversed(corners)))
        path.write_text("\n".join([*vertices, *uvs, "s 1" if smooth else "s off", *faces, ""]))


def join(*parts: Mesh) -> Mesh:
    starts = np.cumsum([0] + [len(part.points) for part in parts])
    return Mesh(np.concatenate([part.points for part in parts]),
                np.concatenate([part.colors for part in parts]),
                [tuple(int(start) + i for i in face)
                 for part, start in zip(parts, starts) for face in part.faces])


def sheet(points: Array, colors: Array, closed: bool = False, split: bool = False) -> Mesh:
    """A surface through points[row, column]. From the front, rows go up and columns to the right.

    `closed` joins the last column to the first, and `split` makes each cell two facets.
    """
    rows, columns = points.shape[:2]
    faces: list[tuple[int, ...]] = []
    for row in range(rows - 1):
        for column in range(columns if closed else columns - 1):
            a, d = row * columns + column, row * columns + (column + 1) % columns
            b, c = a + columns, d + columns
            if not split:
                faces.append((a, b, c, d))
            else:
                faces += [(a, b, c), (a, c, d)] if (row + column) % 2 else [(a, b, d), (b, c, d)]
    return Mesh(points.reshape(-1, 3), np.broadcast_to(colors, points.shape).reshape(-1, 3), faces)


def polar(radii: ArrayLike, heights: ArrayLike, angles: Array) -> Array:
    return np.stack(np.broadcast_arrays(np.cos(angles) * np.asarray(radii), heights,
                                        np.sin(angles) * np.asarray(radii)), axis=-1)


def around(sides: int) -> Array:
    return (np.arange(sides) + 0.5) * 2 * np.pi / sides


def lathe(profile: Sequence[tuple[float, float, str]], sides: int) -> Mesh:
    """Turns a profile of (radius, height, colour), listed from the bottom, about the y axis."""
    return sheet(np.array([polar(radius, height, around(sides)) for radius, height, _ in profile]),
                 np.array([[rgb(color)] for _, _, color in profile]), closed=True)


def prism(outline: ArrayLike, depth: float, color: str) -> Mesh:
    """An outline of (x, y), clockwise as seen from -z, made that thick about z = 0."""
    flat = np.asarray(outline, dtype=float)
    count = len(flat)
    points = np.array([[(x, y, z) for x, y in flat] for z in (depth / 2, -depth / 2)])
    walls = sheet(points, rgb(color), closed=True)
    ends = [tuple(range(count, 2 * count)), tuple(reversed(range(count)))]
    return Mesh(walls.points, walls.colors, [face[::-1] for face in walls.faces] + ends)


def box(color: str, size: Point = (1, 1, 1), at: Point = (0, 0, 0)) -> Mesh:
    """With the middle of its underside at that point."""
    return prism([(-0.5, 0), (-0.5, 1), (0.5, 1), (0.5, 0)], 1, color).placed(at, scale=size)


def tube(path: ArrayLike, radii: Sequence[float], colors: Sequence[str], sides: int = 6) -> Mesh:
    """A limb along a path that never heads straight along z."""
    centres = np.asarray(path, dtype=float)
    rings = []
    for centre, heading, radius in zip(centres, np.gradient(centres, axis=0), radii):
        heading = heading / np.linalg.norm(heading)
        right = np.cross(heading, [0, 0, 1])
        right /= np.linalg.norm(right)
        axes = np.array([right, heading, np.cross(right, heading)])
        rings.append(centre + polar(radius, 0, around(sides)) @ axes)
    return sheet(np.array(rings), np.array([[rgb(color)] for color in colors]), closed=True)


def ball(color: str, sides: int = 8) -> Mesh:
    """Of radius 1."""
    latitudes = np.linspace(0, np.pi, sides // 2 + 2)
    return lathe([(np.sin(angle), -np.cos(angle), color) for angle in latitudes], sides)


def leaf(length: float, width: float, droop: float, root: str, tip: str, rows: int = 5) -> Mesh:
    """A folded blade that starts along z and curves down."""
    along = np.linspace(0, 1, rows)[:, None]
    half = width * np.sin(np.pi * along ** 0.8) * [-1, 0, 1]
    points = np.broadcast_arrays(half, -droop * along ** 2 - 0.45 * np.abs(half), length * along)
    return sheet(np.stack(points, axis=-1), ramp(along, {0: root, 1: tip})).two_sided()


def hills(rng: np.random.Generator, x: Array, z: Array, wavelength: float) -> Array:
    """Smooth noise with a deviation near 1, whose largest features are of that size."""
    total = np.zeros(np.broadcast(x, z).shape)
    for octave in np.linspace(0, 2.5, 18):
        heading, phase = rng.uniform(0, 2 * np.pi, 2)
        along = (x * np.cos(heading) + z * np.sin(heading)) * 2 ** octave / wavelength
        total += 0.6 * np.sin(2 * np.pi * along + phase) / 2 ** octave
    return total
