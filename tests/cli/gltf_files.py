"""Makes glTF files for tests."""

import base64
import io
import json
import struct

import numpy as np
from PIL import Image

COMPONENT_TYPES = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}

# A square that faces +z, with glTF's uv, whose v runs downward.
SQUARE = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]
SQUARE_UVS = [[0, 1], [1, 1], [1, 0], [0, 0]]
SQUARE_INDICES = [0, 1, 2, 0, 2, 3]


def encoded(pixels, kind="PNG", **options):
    file = io.BytesIO()
    Image.fromarray(np.array(pixels, np.uint8)).save(file, kind, **options)
    return file.getvalue()


def data_uri(content):
    return "data:application/octet-stream;base64," + base64.b64encode(content).decode()


def turn(axis, degrees):
    """A quaternion."""
    half = np.radians(degrees) / 2
    return [*(np.sin(half) * np.array(axis) / np.linalg.norm(axis)), np.cos(half)]


class Gltf:
    def __init__(self):
        self.json = {"asset": {"version": "2.0"}}
        self.buffer = b""

    def add(self, kind, **item):
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def view(self, content, **keys):
        self.buffer += bytes(-len(self.buffer) % 4) + content
        return self.add("bufferViews", buffer=0, byteOffset=len(self.buffer) - len(content),
                        byteLength=len(content), **keys)

    def accessor(self, values, kind="f4", **keys):
        """The number of an accessor; `values` may be one already."""
        if isinstance(values, int):
            return values
        array = np.array(values, "<" + kind).reshape(len(values), -1)
        return self.add("accessors", bufferView=self.view(array.tobytes()), count=len(array),
                        componentType=COMPONENT_TYPES[kind], type=TYPES[array.shape[1]], **keys)

    def texture(self, pixels, sampler=None, **keys):
        """A material's reference to a new texture, which by default is not smoothed."""
        image = self.add("images", bufferView=self.view(encoded(pixels)))
        sampler = self.add("samplers", **({"magFilter": 9728} if sampler is None else sampler))
        return {"index": self.add("textures", source=image, sampler=sampler), **keys}

    def material(self, color=(1, 1, 1, 1), texture=None, **keys):
        base = {"baseColorFactor": color, "metallicFactor": 0}
        return self.add("materials", **keys,
                        pbrMetallicRoughness={**base, "baseColorTexture": texture} if texture else base)

    def mesh(self, material=None, indices=SQUARE_INDICES, mode=4, targets=(), weights=None, **attributes):
        """One primitive: the square, but for the attributes that are given."""
        if "POSITION" not in attributes:
            attributes = {"POSITION": SQUARE, "TEXCOORD_0": SQUARE_UVS, **attributes}
        primitive = {"mode": mode, "attributes": {
            name: self.accessor(values, "u2" if name.startswith("JOINTS") else "f4")
            for name, values in attributes.items()}}
        if material is not None:
            primitive["material"] = material
        if indices is not None:
            primitive["indices"] = self.accessor(indices, "u2")
        if targets:
            primitive["targets"] = [{name: self.accessor(values) for name, values in target.items()}
                                    for target in targets]
        return self.add("meshes", primitives=[primitive], **({"weights": weights} if weights else {}))

    def node(self, **keys):
        return self.add("nodes", **keys)

    def clip(self, *channels, name="clip"):
        """Each channel is (node, path, interpolation, times, values)."""
        return self.add(
            "animations", name=name,
            channels=[{"sampler": i, "target": {"node": node, "path": path}}
                      for i, (node, path, *_) in enumerate(channels)],
            samplers=[{"interpolation": kind, "input": self.accessor(times), "output": self.accessor(values)}
                      for _, _, kind, times, values in channels])

    def document(self, **buffer):
        children = {child for node in self.json["nodes"] for child in node.get("children", [])}
        roots = [i for i in range(len(self.json["nodes"])) if i not in children]
        return {"scenes": [{"nodes": roots}], **self.json,
                "buffers": [{"byteLength": len(self.buffer), **buffer}, *self.json.get("buffers", [])]}

    def text(self):
        return json.dumps(self.document(uri=data_uri(self.buffer)))

    def glb(self):
        return glb(self.document(), self.buffer)


def glb(document, buffer):
    text = json.dumps(document).encode()
    text, buffer = text + b" " * (-len(text) % 4), buffer + b"\0" * (-len(buffer) % 4)
    body = (struct.pack("<I4s", len(text), b"JSON") + text +
            struct.pack("<I4s", len(buffer), b"BIN") + buffer)
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body
