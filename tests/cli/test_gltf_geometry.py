"""Every way in which glTF may store the same triangles."""

import ctypes
import ctypes.util
import json

import numpy as np
import pytest

from gltf_files import SQUARE, SQUARE_INDICES, SQUARE_UVS, Gltf, turn
from model_views import BLUE, SWATCH, colour, outline, quarters, refusal


def swatch_card(gltf, node=None, **mesh):
    gltf.node(mesh=gltf.mesh(gltf.material(texture=gltf.texture(SWATCH)), **mesh), **(node or {}))
    return gltf


@pytest.mark.parametrize("mode, order", [(4, SQUARE_INDICES), (5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
def test_lists_strips_and_fans_with_indices_and_without(sonarfx, mode, order):
    assert (quarters(sonarfx, swatch_card(Gltf(), mode=mode, indices=order)) == SWATCH).all()
    unindexed = swatch_card(Gltf(), mode=mode, indices=None, POSITION=np.take(SQUARE, order, 0),
                            TEXCOORD_0=np.take(SQUARE_UVS, order, 0))
    assert (quarters(sonarfx, unindexed) == SWATCH).all()


@pytest.mark.parametrize("kind, index_kind", [("i1", "u1"), ("u1", "u2"), ("i2", "u4"), ("u2", "u1")])
@pytest.mark.parametrize("normalized", [False, True])
def test_quantised_attributes(sonarfx, kind, index_kind, normalized):
    gltf, full = Gltf(), np.iinfo(kind).max if normalized else 1
    gltf.json["extensionsRequired"] = ["KHR_mesh_quantization"]
    signed = kind[0] == "i"
    corners = np.array(SQUARE) if signed else (np.array(SQUARE) + 1) // 2
    swatch_card(gltf, {} if signed else {"scale": [2, 2, 2], "translation": [-1, -1, 0]},
                indices=gltf.accessor(SQUARE_INDICES, index_kind),
                POSITION=gltf.accessor(corners * full, kind, normalized=normalized),
                TEXCOORD_0=gltf.accessor(np.multiply(SQUARE_UVS, full), kind, normalized=normalized))
    assert (quarters(sonarfx, gltf) == SWATCH).all()
    assert outline(sonarfx, gltf) == [-1, -1, 1, 1]


def test_interleaved_attributes_in_a_data_uri_with_counts_written_as_fractions(sonarfx):
    gltf = Gltf()
    view = gltf.view(np.hstack([SQUARE, SQUARE_UVS]).astype("<f4").tobytes(), byteStride=20)
    shared = {"bufferView": view, "componentType": 5126, "count": 4.0}
    swatch_card(gltf, POSITION=gltf.add("accessors", type="VEC3", **shared),
                TEXCOORD_0=gltf.add("accessors", type="VEC2", byteOffset=12, **shared))
    sonarfx.write("a.gltf", gltf.text())
    assert (quarters(sonarfx, "a.gltf") == SWATCH).all()


@pytest.mark.parametrize("has_base, expected", [(True, [-1, -1, 3, 2]), (False, [0, -1, 3, 2])])
def test_a_sparse_accessor_changes_its_base_or_zeros(sonarfx, has_base, expected):
    gltf = Gltf()
    positions = gltf.accessor(SQUARE, sparse={
        "count": 2, "indices": {"bufferView": gltf.view(bytes([1, 2])), "componentType": 5121},
        "values": {"bufferView": gltf.view(np.array([[3, -1, 0], [3, 2, 0]], "<f4").tobytes())}})
    if not has_base:
        del gltf.json["accessors"][positions]["bufferView"]
    gltf.node(mesh=gltf.mesh(POSITION=positions))
    assert outline(sonarfx, gltf) == pytest.approx(expected, abs=0.07)


def meshopt_accessor(gltf, array, mode, filter="NONE", **accessor):
    """Compressed by the library, behind a fallback buffer that has no data."""
    library = ctypes.CDLL(ctypes.util.find_library("meshoptimizer") or "libmeshoptimizer.so")
    encode = {"ATTRIBUTES": library.meshopt_encodeVertexBuffer, "TRIANGLES": library.meshopt_encodeIndexBuffer,
              "INDICES": library.meshopt_encodeIndexSequence}[mode]
    packed, stride = ctypes.create_string_buffer(4096), array[0].nbytes
    size = encode(packed, ctypes.c_size_t(4096), array.tobytes(), ctypes.c_size_t(len(array)), ctypes.c_size_t(stride))
    number = gltf.view(packed.raw[:size])
    view = gltf.json["bufferViews"][number]
    extension = {**view, "byteStride": stride, "count": len(array), "mode": mode, "filter": filter}
    view.update(buffer=1, byteOffset=0, byteLength=array.nbytes, byteStride=stride,
                extensions={"EXT_meshopt_compression": extension})
    gltf.json.update(buffers=[{"byteLength": 4096}], extensionsRequired=["EXT_meshopt_compression"])
    return gltf.add("accessors", bufferView=number, count=len(array), **accessor)


@pytest.mark.parametrize("index_mode", ["TRIANGLES", "INDICES"])
def test_meshopt_compression_and_its_filters(sonarfx, index_mode):
    gltf = Gltf()
    # 3 * 2^-1 times the square; a normal of (0.6, 0, 0.8); an eighth of a turn about z.
    corners = (np.array(SQUARE) * 3 & 0xffffff | 0xff << 24).astype("<u4")
    normals = np.array([[12000, 0, 28000, 0]] * 4, "<i2")
    rotation = np.array([[0, 0, round(np.sin(np.pi / 8) * 2 ** 0.5 * 32767), 32767]], "<i2")
    shorts = {"componentType": 5122, "normalized": True}
    mesh = gltf.mesh(
        indices=meshopt_accessor(gltf, np.array(SQUARE_INDICES, "<u4"), index_mode, componentType=5125, type="SCALAR"),
        POSITION=meshopt_accessor(gltf, corners, "ATTRIBUTES", "EXPONENTIAL", componentType=5126, type="VEC3"),
        NORMAL=meshopt_accessor(gltf, normals, "ATTRIBUTES", "OCTAHEDRAL", type="VEC3", **shorts))
    turned = meshopt_accessor(gltf, rotation, "ATTRIBUTES", "QUATERNION", type="VEC4", **shorts)
    gltf.node(mesh=mesh, extensions={"EXT_mesh_gpu_instancing": {"attributes": {"ROTATION": turned}}})
    assert outline(sonarfx, gltf) == pytest.approx(np.multiply([-1, -1, 1, 1], 1.5 * 2 ** 0.5), abs=0.04)
    assert colour(sonarfx, gltf, scene={"ambient": [0, 0, 0], "lights": [{"direction": [0, 0, -1]}]}) == [204] * 3


def draco_square():
    """The square in Draco's sequential encoding, with its floats stored as they are."""
    header = b"DRACO" + bytes([2, 2, 1, 0, 0, 0])  # version 2.2; a mesh; sequential; no flags
    faces = bytes([2, 4, 1, *SQUARE_INDICES])  # 2 faces, 4 points, indices not compressed
    # One decoder of two attributes: (kind, float, parts, not normalised, id) each, then "generic" each.
    attributes = bytes([1, 2, 0, 9, 3, 0, 0, 3, 9, 2, 0, 1, 0, 0])
    return header + faces + attributes + np.array(SQUARE, "<f4").tobytes() + np.array(SQUARE_UVS, "<f4").tobytes()


def test_a_draco_mesh_keeps_its_uvs_and_its_morph_target(sonarfx):
    gltf = Gltf()
    swatch_card(gltf, indices=gltf.add("accessors", componentType=5125, type="SCALAR", count=6),
                POSITION=gltf.add("accessors", componentType=5126, type="VEC3", count=4),
                TEXCOORD_0=gltf.add("accessors", componentType=5126, type="VEC2", count=4),
                targets=[{"POSITION": [[0, 0, 0], [2, 0, 0], [2, 0, 0], [0, 0, 0]]}])
    packed = {"bufferView": gltf.view(draco_square()), "attributes": {"POSITION": 0, "TEXCOORD_0": 1}}
    gltf.json["meshes"][0]["primitives"][0]["extensions"] = {"KHR_draco_mesh_compression": packed}
    assert (quarters(sonarfx, gltf) == SWATCH).all()
    gltf.json["nodes"][0]["weights"] = [1]
    assert outline(sonarfx, gltf) == [-1, -1, 3, 1]
    packed["bufferView"] = gltf.view(draco_square()[:40])
    assert "Draco" in refusal(sonarfx, gltf)


def test_instances_are_placed_within_their_node_and_may_mirror(sonarfx):
    gltf = Gltf()
    attributes = {"TRANSLATION": gltf.accessor([[-2, 0, 0], [2, 0, 0]]),
                  "SCALE": gltf.accessor([[-0.5, 1, 1], [2, 1, 1]]),
                  "ROTATION": gltf.accessor([[0, 0, 0, 1], turn([0, 0, 1], 90)])}
    gltf.node(mesh=gltf.mesh(), translation=[0, 1, 0],
              extensions={"EXT_mesh_gpu_instancing": {"attributes": attributes}})
    assert outline(sonarfx, gltf) == [-2.5, -1, 3, 3]
    assert colour(sonarfx, gltf) == BLUE


def test_only_the_visible_nodes_of_the_default_scene_are_drawn(sonarfx):
    gltf = Gltf()
    mesh = gltf.mesh()
    shown, elsewhere = gltf.node(mesh=mesh), gltf.node(mesh=mesh, translation=[2, 0, 0])
    hidden = gltf.node(children=[gltf.node(mesh=mesh, translation=[0, 2, 0])],
                       extensions={"KHR_node_visibility": {"visible": False}})
    lines = gltf.node(mesh=gltf.mesh(mode=1), scale=[3, 3, 3])
    gltf.json.update(scene=1, scenes=[{"nodes": [elsewhere]}, {"nodes": [shown, hidden, lines]}])
    assert outline(sonarfx, gltf) == [-1, -1, 1, 1]


def test_two_lamps_may_have_one_name(sonarfx):
    gltf = swatch_card(Gltf())
    gltf.json["extensions"] = {"KHR_lights_punctual": {"lights": [{"name": "Lamp", "type": "point"}] * 2}}
    for light in range(2):
        gltf.node(name="Lamp", extensions={"KHR_lights_punctual": {"light": light}})
    assert (quarters(sonarfx, gltf) == SWATCH).all()


@pytest.mark.parametrize("old, new, cause", [
    ('"mesh": 0', '"mesh": 7', "nodes[0]: it refers to meshes[7], but the file has 1"),
    ('"mesh": 0', '"mesh": "0"', "nodes[0]: it refers to one of the meshes by something that is no number"),
    ('"count": 4', '"count": 5', "accessors[0]: it reaches past the end of bufferViews[1]"),
    ('"count": 4', '"count": -4', "count is not a whole number"),
    ('"VEC3"', '"VEC2"', "accessors[0]: its type does not suit"),
    (";base64,", ";base64,!", "buffers[0]: its data URI is not base64"),
    ('"mode": 4', '"mode": 9', "the mode 9 is unknown"),
])
def test_a_fault_is_named_with_its_place(sonarfx, old, new, cause):
    text = swatch_card(Gltf()).text()
    assert old in text and json.loads(text)
    sonarfx.write("a.gltf", text.replace(old, new))
    assert cause in refusal(sonarfx, "a.gltf")
