"""Skinned figures and their clips, saved as GLB. The space is glTF's: y up, and a figure faces +z."""

import json
import struct
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from modelling import Array, rgb

# Each joint's parent and its place at rest, where no joint is turned. Parents come first.
Skeleton = dict[str, tuple[str | None, Array]]


def unit(vectors: ArrayLike) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def smoothstep(low: float, high: float, values: ArrayLike) -> Array:
    share = np.clip((np.asarray(values) - low) / (high - low), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def spline(values: ArrayLike, places: ArrayLike, closed: bool = False) -> Array:
    """Catmull and Rom's curve, which passes through values[i] at the place i."""
    first = np.floor(places).astype(int)
    a, b, c, d = (np.take(np.asarray(values, float), first + step, axis=0, mode="wrap" if closed else "clip")
                  for step in (-1, 0, 1, 2))
    t = np.asarray(places - first)[..., None]
    return np.asarray(b + t * ((c - a) + t * ((2 * a - 5 * b + 4 * c - d) + t * (3 * (b - c) + d - a))) / 2)


@dataclass
class Surface:
    """A tube of points[row, column], whose rows go up and whose columns go from +z toward +x."""
    material: str
    points: Array
    weights: dict[str, Array]  # for each of up to four joints, by row and column
    morph: Array | None = None  # the offsets of the one morph target

    def triangles(self) -> NDArray[np.int_]:
        a = np.arange(self.points[..., 0].size).reshape(self.points.shape[:2])
        b = np.roll(a, -1, axis=1)
        return np.reshape(np.stack([a[:-1], b[:-1], b[1:], a[:-1], b[1:], a[1:]], axis=-1), (-1, 3))

    def normals(self) -> Array:
        # The first term keeps a direction where a row shrinks to a point.
        points = self.points + 0.05 * np.gradient(np.gradient(self.points, axis=0), axis=0)
        return unit(np.cross(np.roll(points, -1, axis=1) - np.roll(points, 1, axis=1),
                             np.gradient(self.points, axis=0)))


@dataclass
class Pose:
    """In the figure's space. A joint that is left out turns with its parent."""
    root: Array
    turns: dict[str, Array] = field(default_factory=dict)
    morph: float = 0

    def turn_of(self, skeleton: Skeleton, joint: str | None) -> Array:
        if joint is None:
            return np.eye(3)
        return self.turns[joint] if joint in self.turns else self.turn_of(skeleton, skeleton[joint][0])

    def place_of(self, skeleton: Skeleton, joint: str) -> Array:
        parent, rest = skeleton[joint]
        if parent is None:
            return self.root
        return self.place_of(skeleton, parent) + self.turn_of(skeleton, parent) @ (rest - skeleton[parent][1])

    def reach(self, skeleton: Skeleton, limb: Sequence[str], target: Array, bend: Array, sign: int) -> None:
        """Turns the first two of three joints, which hang straight down at rest, so that the third
        is at the target. The middle one moves toward `bend`, which at rest is `sign` times +z."""
        start = self.place_of(skeleton, limb[0])
        upper, lower = (float(np.linalg.norm(skeleton[a][1] - skeleton[b][1])) for a, b in zip(limb, limb[1:]))
        along = unit(target - start)
        distance = min(float(np.linalg.norm(target - start)), 0.998 * (upper + lower))
        across = unit(bend - along * (bend @ along))
        run = (upper ** 2 - lower ** 2 + distance ** 2) / (2 * distance)
        middle = along * run + across * np.sqrt(upper ** 2 - run ** 2)
        hinge = sign * np.cross(across, along)
        for joint, up in zip(limb, (unit(-middle), unit(middle - along * distance))):
            self.turns[joint] = np.column_stack([hinge, up, np.cross(hinge, up)])


@dataclass
class Clip:
    seconds: float
    keys: int  # the last, which repeats the first, is not counted
    pose_at: Callable[[float], Pose]  # takes the share of the clip that has passed


def quaternion(m: Array) -> Array:
    candidates = np.array([
        [1 + m[0, 0] - m[1, 1] - m[2, 2], m[0, 1] + m[1, 0], m[0, 2] + m[2, 0], m[2, 1] - m[1, 2]],
        [m[0, 1] + m[1, 0], 1 - m[0, 0] + m[1, 1] - m[2, 2], m[1, 2] + m[2, 1], m[0, 2] - m[2, 0]],
        [m[0, 2] + m[2, 0], m[1, 2] + m[2, 1], 1 - m[0, 0] - m[1, 1] + m[2, 2], m[1, 0] - m[0, 1]],
        [m[2, 1] - m[1, 2], m[0, 2] - m[2, 0], m[1, 0] - m[0, 1], 1 + np.trace(m)]])
    return unit(candidates[np.argmax(np.diag(candidates))])


class Figure:
    """The nodes are the joints, in their order, and then the mesh."""

    def __init__(self, name: str, skeleton: Skeleton) -> None:
        self.skeleton, self.joints, self.buffer = skeleton, list(skeleton), b""
        self.json: dict[str, Any] = {
            "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, len(skeleton)]}],
            "nodes": [], "meshes": [{"primitives": []}], "materials": [], "animations": [],
            "accessors": [], "bufferViews": []}
        inverse_binds = np.tile(np.eye(4), (len(skeleton), 1, 1))
        for index, (joint, (parent, place)) in enumerate(skeleton.items()):
            children = [i for i, (above, _) in enumerate(skeleton.values()) if above == joint]
            offset = place - (skeleton[parent][1] if parent else 0)
            self.json["nodes"].append({"name": joint, "translation": offset.round(4).tolist(),
                                       **({"children": children} if children else {})})
            inverse_binds[index, 3, :3] = -place
        self.json["nodes"].append({"name": name, "mesh": 0, "skin": 0})
        self.json["skins"] = [{"joints": list(range(len(skeleton))),
                               "inverseBindMatrices": self.accessor(inverse_binds, "f4")}]

    def accessor(self, values: ArrayLike, kind: str, normalized: bool = False, bounded: bool = False) -> int:
        array = np.asarray(values)
        array = np.round(array * np.iinfo(kind).max) if normalized else np.round(array, 5) + 0
        array = array.astype("<" + kind).reshape(len(array), -1)
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.buffer), "byteLength": array.nbytes})
        self.buffer += array.tobytes() + bytes(-array.nbytes % 4)
        self.json["accessors"].append({
            "bufferView": len(self.json["accessors"]), "count": len(array), "normalized": normalized,
            "componentType": {"u1": 5121, "i2": 5122, "u2": 5123, "f4": 5126}[kind],
            "type": {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[array.shape[1]],
            **({"min": array.min(axis=0).tolist(), "max": array.max(axis=0).tolist()} if bounded else {})})
        return len(self.json["accessors"]) - 1

    def influences(self, surface: Surface) -> tuple[Array, Array]:
        joints, weights = np.zeros((2, *surface.points.shape[:2], 4))
        for slot, (joint, weight) in enumerate(surface.weights.items()):
            weights[..., slot] = weight
            joints[..., slot] = np.where(weights[..., slot] > 0, self.joints.index(joint), 0)
        return joints.reshape(-1, 4), weights.reshape(-1, 4)

    def add_material(self, name: str, color: str, surfaces: Sequence[Surface], **keys: Any) -> None:
        """With the primitive that is made of its surfaces."""
        own = [surface for surface in surfaces if surface.material == name]
        starts = np.cumsum([0] + [surface.points[..., 0].size for surface in own])
        joints, weights = map(np.concatenate, zip(*map(self.influences, own)))

        def vectors(of: Callable[[Surface], Array], bounded: bool) -> int:
            return self.accessor(np.concatenate([of(surface).reshape(-1, 3) for surface in own]), "f4",
                                 bounded=bounded)

        self.json["meshes"][0]["primitives"].append({
            "material": len(self.json["materials"]),
            "indices": self.accessor(np.concatenate(
                [surface.triangles() + start for surface, start in zip(own, starts)]).ravel(), "u2"),
            "attributes": {"POSITION": vectors(lambda surface: surface.points, True),
                           "NORMAL": vectors(Surface.normals, False),
                           "JOINTS_0": self.accessor(joints, "u1"), "WEIGHTS_0": self.accessor(weights, "f4")},
            "targets": [{"POSITION": vectors(
                lambda surface: 0 * surface.points if surface.morph is None else surface.morph, True)}]})
        linear = np.where(rgb(color) > 0.04045, ((rgb(color) + 0.055) / 1.055) ** 2.4, rgb(color) / 12.92)
        self.json["materials"].append({"name": name, **keys, "pbrMetallicRoughness": {
            "baseColorFactor": [*linear.round(4), 1], "metallicFactor": 0, "roughnessFactor": 0.55}})

    def local_turn(self, pose: Pose, joint: str) -> Array:
        parent = pose.turn_of(self.skeleton, self.skeleton[joint][0])
        return quaternion(parent.T @ pose.turn_of(self.skeleton, joint))

    def stand(self, pose: Pose) -> None:
        """Makes it the saved pose."""
        self.json["nodes"][0]["translation"] = pose.root.round(4).tolist()
        for node, joint in zip(self.json["nodes"], self.joints):
            node["rotation"] = (self.local_turn(pose, joint).round(6) + 0).tolist()

    def add_clip(self, name: str, clip: Clip) -> None:
        shares = np.linspace(0, 1, clip.keys + 1)
        poses = [clip.pose_at(share % 1) for share in shares]
        outputs = {(0, "translation"): self.accessor([pose.root for pose in poses], "f4"),
                   (len(self.joints), "weights"): self.accessor([pose.morph for pose in poses], "f4")}
        for node, joint in enumerate(self.joints):
            outputs[node, "rotation"] = self.accessor([self.local_turn(pose, joint) for pose in poses], "i2", True)
        times = self.accessor(shares * clip.seconds, "f4", bounded=True)
        self.json["animations"].append({
            "name": name, "samplers": [{"input": times, "output": output} for output in outputs.values()],
            "channels": [{"sampler": i, "target": {"node": node, "path": path}}
                         for i, (node, path) in enumerate(outputs)]})

    def save(self, path: Path) -> None:
        text = json.dumps({**self.json, "buffers": [{"byteLength": len(self.buffer)}]}, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = (struct.pack("<I4s", len(text), b"JSON") + text +
                  struct.pack("<I4s", len(self.buffer), b"BIN") + self.buffer)
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
