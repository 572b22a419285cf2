"""Makes FBX files, as text, for tests."""

import numpy as np

from gltf_files import SQUARE

TICKS_A_SECOND = 46186158000


def numbers(rows):
    flat = np.ravel(rows)
    return f"*{len(flat)} {{\na: {','.join(map(str, flat))}\n}}"


def properties(values):
    def line(name, value):
        kind = ("Vector3D" if np.ndim(value) else "int" if isinstance(value, int) else
                name if name == "Visibility" else "Number")
        return f'P: "{name.replace("_", " ")}", "{kind}", "", "A",{",".join(map(str, np.ravel(value)))}\n'
    return "Properties70: {\n" + "".join(line(*item) for item in values.items()) + "}\n"


class Fbx:
    """In the names of properties, _ stands for a blank."""

    def __init__(self, version=7400, **settings):
        self.header = (f"; FBX {version}\nFBXHeaderExtension: {{\nFBXVersion: {version}\n}}\n"
                       f"GlobalSettings: {{\nVersion: 1000\n{properties(settings)}}}\n")
        self.objects, self.connections, self.layer = [], [], None

    def add(self, kind, name, subtype, body="", parent=None, slot=None):
        number = len(self.objects) + 1
        self.objects.append(f'{kind}: {number}, "{kind}::{name}", "{subtype}" {{\n{body}\n}}\n')
        if parent is not None:
            self.connect(number, parent, slot)
        return number

    def connect(self, child, parent, slot=None):
        self.connections.append(f'C: "OP",{child},{parent},"{slot}"\n' if slot else f'C: "OO",{child},{parent}\n')

    def node(self, name, parent=0, kind="Mesh", **values):
        return self.add("Model", name, kind, "Version: 232\n" + properties(values), parent)

    def square(self, node, corners=SQUARE, layers=""):
        return self.add("Geometry", "square", "Mesh",
                        f"Vertices: {numbers(corners)}\nPolygonVertexIndex: {numbers([0, 1, 2, -4])}\n{layers}", node)

    def skin(self, geometry, clusters):
        """Each is (bone, its vertices, its matrix at binding, the mesh's at binding)."""
        skin = self.add("Deformer", "skin", "Skin", parent=geometry)
        for bone, vertices, bound, mesh in clusters:
            self.connect(bone, self.add("Deformer", "cluster", "Cluster", parent=skin, body=(
                f"Indexes: {numbers(vertices)}\nWeights: {numbers([1] * len(vertices))}\n"
                f"Transform: {numbers((np.linalg.inv(bound) @ mesh).T)}\nTransformLink: {numbers(bound.T)}")))

    def shapes(self, geometry, *offsets):
        """The channels of blend shapes."""
        deformer = self.add("Deformer", "shapes", "BlendShape", parent=geometry)
        channels = [self.add("Deformer", f"shape{i}", "BlendShapeChannel", parent=deformer) for i in range(len(offsets))]
        for channel, moves in zip(channels, offsets):
            self.add("Geometry", "shape", "Shape", parent=channel, body=(
                f"Indexes: {numbers(range(4))}\nVertices: {numbers(moves)}\nNormals: {numbers([0] * 12)}"))
        return channels

    def animate(self, target, slot, times, values):
        """All curves go into one clip, "take"."""
        self.layer = self.layer or self.add("AnimationLayer", "layer", "", parent=self.add("AnimationStack", "take", ""))
        curves = self.add("AnimationCurveNode", "curves", "", parent=self.layer)
        self.connect(curves, target, slot)
        columns = np.reshape(values, (len(times), -1)).T
        for name, column in zip("XYZ" if len(columns) == 3 else [slot], columns):
            ticks = [round(time * TICKS_A_SECOND) for time in times]
            self.add("AnimationCurve", "", "", f"KeyTime: {numbers(ticks)}\nKeyValueFloat: {numbers(column)}",
                     curves, f"d|{name}")

    def text(self):
        return f"{self.header}Objects: {{\n{''.join(self.objects)}}}\nConnections: {{\n{''.join(self.connections)}}}\n"
