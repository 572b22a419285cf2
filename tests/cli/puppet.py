"""A small rigged model whose poses are known on paper, and a camera that measures in world units."""

import base64
import math

import numpy as np

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def puppet():
    """A glTF file. In the scene's space, where x has the other sign:

    - the bone "arm" is at (0, 1), and its child "hand" at (0, 3);
    - the red "body", 2 by 2 about (0, 1), is skinned to the arm;
    - the green "sword [L]" and "sword [R]", 1 by 1, are 2 to the left and right of the hand;
    - the camera "lens" is on the node "eye", 10 toward +z from the arm, and looks at it.

    The clip "Rise" lifts the arm by 2 in 2 s, and "Slide" moves it 4 to the right in 2 s. "Turn"
    turns it in 1 s, until the hand is on its right.
    """
    data, views, accessors = bytearray(), [], []

    def add(values, kind, dtype="<f4"):
        array = np.array(values, dtype)
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": array.nbytes})
        data.extend(array.tobytes())
        accessors.append({"bufferView": len(views) - 1, "count": len(array), "type": kind,
                          "componentType": {"<f4": 5126, "<u2": 5123}[dtype],
                          "min": np.ravel(array.min(0)).tolist(), "max": np.ravel(array.max(0)).tolist()})
        return len(accessors) - 1

    def square(half, y):
        corners = [(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)]
        return add([[half * u, y + half * v, 0] for u, v in corners], "VEC3")

    def clip(name, path, seconds, values, kind):
        return {"name": name, "channels": [{"sampler": 0, "target": {"node": 0, "path": path}}],
                "samplers": [{"input": add([0, seconds], "SCALAR"), "output": add(values, kind)}]}

    def material(name, color):
        return {"name": name, "doubleSided": True, "pbrMetallicRoughness": {
            "baseColorFactor": [*(part / 255 for part in color), 1], "metallicFactor": 0}}

    body = {"POSITION": square(1, 1), "JOINTS_0": add([[0] * 4] * 6, "VEC4", "<u2"),
            "WEIGHTS_0": add([[1, 0, 0, 0]] * 6, "VEC4")}
    model = {
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 5]}],
        "nodes": [{"name": "arm", "translation": [0, 1, 0], "children": [1, 4]},
                  {"name": "hand", "translation": [0, 2, 0], "children": [2, 3]},
                  {"name": "sword [L]", "translation": [2, 0, 0], "mesh": 1},
                  {"name": "sword [R]", "translation": [-2, 0, 0], "mesh": 1},
                  {"name": "eye", "translation": [0, 0, 10], "camera": 0},
                  {"name": "body", "mesh": 0, "skin": 0}],
        "meshes": [{"primitives": [{"attributes": body, "material": 0}]},
                   {"primitives": [{"attributes": {"POSITION": square(0.5, 0)}, "material": 1}]}],
        "materials": [material("skin", RED), material("steel", GREEN)],
        "skins": [{"joints": [0], "inverseBindMatrices": add(
            [[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1]], "MAT4")}],
        "cameras": [{"name": "lens", "type": "perspective",
                     "perspective": {"yfov": 2 * math.atan(0.8), "znear": 0.1}}],
        "animations": [clip("Rise", "translation", 2, [[0, 1, 0], [0, 3, 0]], "VEC3"),
                       clip("Slide", "translation", 2, [[0, 1, 0], [-4, 1, 0]], "VEC3"),
                       clip("Turn", "rotation", 1, [[0, 0, 0, 1], [0, 0, 0.5**0.5, 0.5**0.5]], "VEC4")]}
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    return {**model, "accessors": accessors, "bufferViews": views,
            "buffers": [{"byteLength": len(data), "uri": uri}]}


def chart(*objects, **keys):
    """A scene that shows -8 to 8 in x and y, at ten pixels a unit, in the objects' own colours."""
    return {"size": [160, 160], "antialias": "none", "ambient": [1, 1, 1], "lights": [],
            "camera": {"position": [0, 0, -20], "ortho_size": 8}, "objects": list(objects), **keys}


def extent(picture, color):
    """(left, right, bottom, top) of one colour in a chart, or None if it is not there."""
    rows, columns = np.nonzero((picture[..., :3] == color).all(axis=2))
    if not len(rows):
        return None
    return ((columns.min() - 80) / 10, (columns.max() - 79) / 10, (79 - rows.max()) / 10,
            (80 - rows.min()) / 10)


def square_at(x, y, side):
    return (x - side / 2, x + side / 2, y - side / 2, y + side / 2)


def marker(**keys):
    """A blue square of side 1, before the puppet."""
    return {"mesh": "cube", "effect": {"type": "unlit", "color": [0, 0, 1]}, **keys}
