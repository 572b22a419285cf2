"""Model files, the files that they name, and JPEG files, as they come out in a picture."""

import io
import json
import struct

import numpy as np
import pytest
from PIL import Image, ImageOps

from gltf_files import glb

# Its rows run from the top, so the picture of a square that wears it is equal to it.
SWATCH = np.array([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255, 255, 0]]], np.uint8)
TEXTURE = SWATCH.repeat(8, 0).repeat(8, 1)

# A right-handed square that faces the camera, with glTF's uv, whose v runs downward.
CORNERS = [[1, -1, 0], [-1, -1, 0], [-1, 1, 0], [1, 1, 0]]
UVS = [[0, 1], [1, 1], [1, 0], [0, 0]]


def encoded(pixels, kind="PNG", mode="RGB", **options):
    file = io.BytesIO()
    Image.fromarray(pixels).convert(mode).save(file, kind, **options)
    return file.getvalue()


def scene(mesh, **keys):
    return {"size": [16, 16], "antialias": "none", "ambient": [1, 1, 1], "lights": [],
            "camera": {"position": [0, 0, -5], "ortho_size": 1},
            "objects": [{"mesh": mesh, **keys}]}


def quarters(sonarfx, mesh, **keys):
    return sonarfx.picture(scene(mesh, **keys))[4::8, 4::8, :3]


def refusal(sonarfx, mesh, **keys):
    sonarfx.write("scene.json", scene(mesh, **keys))
    return sonarfx("check", "scene.json", status=2).stderr


def square(corners=CORNERS, indices=(0, 1, 2, 0, 2, 3), colors=None, image=None, **top):
    """A glTF document and its buffer."""
    arrays = [np.array(indices, "<u4"), np.array(corners, "<f4"), np.array(UVS, "<f4"),
              np.array([colors or [1, 1, 1]] * 4, "<f4")]
    chunks = [array.tobytes() for array in arrays] + [encoded(TEXTURE)]
    document = {
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"indices": 0, "material": 0, "attributes": {
            "POSITION": 1, "TEXCOORD_0": 2, "COLOR_0": 3}}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [image or {"bufferView": 4, "mimeType": "image/png"}],
        "accessors": [{"bufferView": i, "componentType": 5126 if i else 5125,
                       "count": len(arrays[i]), "type": kind}
                      for i, kind in enumerate(["SCALAR", "VEC3", "VEC2", "VEC3"])],
        "bufferViews": [{"buffer": 0, "byteOffset": sum(map(len, chunks[:i])),
                         "byteLength": len(chunk)} for i, chunk in enumerate(chunks)],
        "buffers": [{"byteLength": sum(map(len, chunks))}], **top}
    return document, b"".join(chunks)


def test_a_glb_wears_its_embedded_texture_the_right_way_round(sonarfx):
    sonarfx.write("SQUARE.GLB", glb(*square()))
    assert (quarters(sonarfx, "SQUARE.GLB") == SWATCH).all()


def test_a_gltf_finds_its_files_and_they_count_as_inputs(sonarfx):
    document, buffer = square(image={"uri": "my%20swatch.png"})
    document["buffers"][0]["uri"] = "my%20data.bin"
    sonarfx.write("é 1/square.gltf", "\ufeff" + json.dumps(document))
    sonarfx.write("é 1/my swatch.png", encoded(TEXTURE))
    assert '"my data.bin" was not found' in refusal(sonarfx, "é 1/square.gltf")
    sonarfx.write("é 1/my data.bin", buffer[:40])
    assert "cut off" in refusal(sonarfx, "é 1/square.gltf")
    sonarfx.write("é 1/my data.bin", buffer)
    assert (quarters(sonarfx, "é 1/square.gltf") == SWATCH).all()

    sonarfx.write("scene.json", {**scene("é 1/square.gltf"), "frames": 1})
    for name, changed in [("my data.bin", square(colors=[1, 0, 0])[1]),
                          ("my swatch.png", encoded(TEXTURE[::-1]))]:
        sonarfx("render", "scene.json")
        sonarfx("verify", "scene.json")
        sonarfx.write(f"é 1/{name}", changed)
        sonarfx("verify", "scene.json", status=1)


def test_linear_factors_and_vertex_colours_are_encoded(sonarfx):
    paint = [{"pbrMetallicRoughness": {"baseColorFactor": [0.2159, 1, 1, 1]}}]
    sonarfx.write("a.glb", glb(*square(colors=[1, 0.0513, 1], materials=paint)))
    assert (quarters(sonarfx, "a.glb") == [128, 64, 255]).all()


QUARTER_TURN = [0, 0, 0.5 ** 0.5, 0.5 ** 0.5]


@pytest.mark.parametrize("nodes, roots, expected", [
    ([{"mesh": 0, "scale": [-1, 1, 1]}], [0], SWATCH[:, ::-1]),
    ([{"mesh": 0, "rotation": QUARTER_TURN}], [0], np.rot90(SWATCH, -1)),
    ([{}, {"mesh": 0, "translation": [0, -1, 0]},
      {"children": [1], "matrix": [1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1]}],
     [0, 2], SWATCH[::-1]),
    # In single precision the 1 would be lost.
    ([{"children": [1], "translation": [1e8 + 1, 0, 0]},
      {"mesh": 0, "translation": [-1e8, 0, 0]}], [0], SWATCH[:, ::-1] * [[1], [0]]),
])
def test_node_transforms_apply_and_mirrors_keep_the_front(sonarfx, nodes, roots, expected):
    sonarfx.write("a.glb", glb(*square(nodes=nodes, scenes=[{"nodes": roots}])))
    assert (quarters(sonarfx, "a.glb") == expected).all()


@pytest.mark.parametrize("transform, expected", [
    ({"offset": [0.5, 0], "scale": [0.5, 0.5]}, SWATCH[0, 1]),
    ({"offset": [0, 1], "rotation": np.pi / 2}, np.rot90(SWATCH, -1)),
])
def test_a_texture_transform_applies(sonarfx, transform, expected):
    texture = {"index": 0, "extensions": {"KHR_texture_transform": transform}}
    paint = [{"pbrMetallicRoughness": {"baseColorTexture": texture}}]
    sonarfx.write("a.glb", glb(*square(materials=paint, extensionsUsed=["KHR_texture_transform"])))
    assert (quarters(sonarfx, "a.glb") == expected).all()


REPEAT, CLAMP, MIRROR = 10497, 33071, 33648


def sampled(sampler, **transform):
    texture = {"index": 0, "extensions": {"KHR_texture_transform": transform}}
    return glb(*square(materials=[{"pbrMetallicRoughness": {"baseColorTexture": texture}}],
                       textures=[{"source": 0, "sampler": 0}], samplers=[sampler],
                       extensionsUsed=["KHR_texture_transform"]))


@pytest.mark.parametrize("along_u, along_v, offset, expected", [
    (REPEAT, REPEAT, [1, 1], SWATCH),
    (CLAMP, CLAMP, [1, 1], SWATCH[1, 1]),
    (MIRROR, MIRROR, [1, 1], SWATCH[::-1, ::-1]),
    (MIRROR, CLAMP, [1, 0], SWATCH[:, ::-1]),
    (REPEAT, CLAMP, [0, 1], SWATCH[[1, 1]]),
])
def test_a_sampler_wraps_unless_the_effect_says_otherwise(sonarfx, along_u, along_v, offset, expected):
    sonarfx.write("a.glb", sampled({"wrapS": along_u, "wrapT": along_v}, offset=offset))
    assert (quarters(sonarfx, "a.glb") == expected).all()
    repeating = {"type": "unlit", "texture": {"wrap": "repeat"}}
    assert (quarters(sonarfx, "a.glb", effect=repeating) == SWATCH).all()


def test_pixel_art_stays_sharp_unless_the_effect_says_otherwise(sonarfx):
    sonarfx.write("a.glb", sampled({"magFilter": 9728}, offset=[0.4, 0.4], scale=[0.2, 0.2]))
    assert (sonarfx.picture(scene("a.glb"))[..., :3] == TEXTURE).all()
    smooth = {"type": "unlit", "texture": {"filter": "bilinear"}}
    assert (sonarfx.picture(scene("a.glb", effect=smooth))[..., :3] != TEXTURE).any()


def with_accessor(index, **changes):
    document, buffer = square()
    document["accessors"][index].update(changes)
    return glb(document, buffer)


DAMAGED = {
    "few uvs.glb": (with_accessor(2, count=2), "differ in count"),
    "corner.glb": (with_accessor(0, count=5), "lacks a corner"),
    "node.glb": (glb(*square(nodes=[{"mesh": 0, "translation": [9, 0]}])), "not 3 numbers"),
    "future.glb": (glb(*square(extensionsRequired=["EXT_future"])), "the extension EXT_future"),
    "cut.glb": (glb(*square())[:-30], "cut off"),
    "cut.gltf": (json.dumps(square()[0])[:-30], "cut off"),
    "version.glb": (b"glTF\7" + glb(*square())[5:], "its header"),
    "obj.glb": ("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "not a glTF file"),
    "old.gltf": ({"asset": {"version": "1.0"}}, "not a glTF 2 file"),
    "png.fbx": (encoded(TEXTURE), "not an FBX file"),
    "png.obj": (encoded(TEXTURE), "binary data"),
    "index.glb": (glb(*square(indices=[0, 1, 2, 0, 2, 9])), "out of range"),
    "nan.glb": (glb(*square(corners=[[np.nan, 0, 0]] * 4)), "not a number"),
    "far.glb": (glb(*square(nodes=[{"mesh": 0, "scale": [1e12, 1, 1]}])), "beyond the limit"),
    "circle.glb": (glb(*square(nodes=[{"mesh": 0, "children": [0]}])), "damaged"),
    "deep.glb": (glb(*square(nodes=[{"children": [i + 1]} for i in range(100000)] + [{}])),
                 "has no faces"),
    "a.stl": ("solid", ".obj, .gltf, .glb or .fbx"),
}


@pytest.mark.parametrize("name", DAMAGED)
def test_a_damaged_model_is_refused_with_the_cause(sonarfx, name):
    content, cause = DAMAGED[name]
    sonarfx.write(name, content)
    message = refusal(sonarfx, name)
    assert name in message and cause in message


def test_a_small_model_may_not_take_gigabytes(sonarfx):
    document, buffer = square()
    document["meshes"][0]["primitives"][0]["attributes"] = {"POSITION": 1}
    document["accessors"][1] = {"componentType": 5126, "type": "VEC3", "count": 10**8, "sparse": {
        "count": 1, "indices": {"bufferView": 0, "componentType": 5125}, "values": {"bufferView": 1}}}
    sonarfx.write("a.glb", glb(document, buffer))
    assert "far more memory than its size allows" in refusal(sonarfx, "a.glb")


def test_an_obj_wears_the_texture_of_its_library(sonarfx):
    lines = [f"v {x} {y} {z}" for x, y, z in CORNERS] + [f"vt {u} {1 - v}" for u, v in UVS]
    sonarfx.write("a.obj", "\n".join(["mtllib a.mtl", *lines, "usemtl a", "f 1/1 2/2 3/3",
                                      "usemtl b", "f 1/1 3/3 4/4"]))
    texture = "map_Kd -clamp on -s -1 1 1 -o 1 0 C:\\art\\my swatch.png"
    sonarfx.write("a.mtl", f"newmtl a\nKd 0 0 0\n{texture}\nnewmtl b\n{texture}\n")
    sonarfx.write("my swatch.png", encoded(TEXTURE))
    assert (quarters(sonarfx, "a.obj") == SWATCH[:, ::-1]).all()
    for clamp, expected in [("on", SWATCH[:, [1, 1]]), ("off", SWATCH)]:
        sonarfx.write("a.mtl", "".join(f"newmtl {name}\nmap_Kd -clamp {clamp} -o 1 my swatch.png\n"
                                       for name in "ab"))
        assert (quarters(sonarfx, "a.obj") == expected).all()
    sonarfx.write("my swatch.png", encoded(TEXTURE)[:50])
    assert "my swatch.png" in refusal(sonarfx, "a.obj")

    sonarfx.write("a.mtl", "newmtl a\nmap_Kd swatch.tga\n")
    sonarfx.write("swatch.tga", encoded(TEXTURE, "TGA"))
    assert 'material "b" is missing' in refusal(sonarfx, "a.obj")
    sonarfx.write("a.mtl", "newmtl a\nmap_Kd swatch.tga\nnewmtl B\nmap_Kd swatch.tga\n")
    assert (quarters(sonarfx, "a.obj") == SWATCH).all()


JPEG_QUAD = {"scale": 2, "effect": {"type": "unlit",
                                    "texture": {"file": "a.jpg", "filter": "nearest"}}}


@pytest.mark.parametrize("mode, progressive", [("RGB", False), ("RGB", True), ("L", False),
                                               ("CMYK", False)])
def test_a_jpeg_reads_as_another_decoder_reads_it(sonarfx, mode, progressive):
    file = sonarfx.write("a.jpg", encoded(TEXTURE, "JPEG", mode, progressive=progressive))
    expected = np.asarray(Image.open(file).convert("RGB"))
    assert np.abs(sonarfx.picture(scene("quad", **JPEG_QUAD))[..., :3] - expected).max() <= 1


@pytest.mark.parametrize("orientation", range(10))
def test_a_photograph_is_turned_upright(sonarfx, orientation):
    exif = Image.Exif()
    exif.endian = "<>"[orientation % 2]
    exif.update({0x10f: "A camera", 0x112: orientation})
    file = sonarfx.write("a.jpg", encoded(TEXTURE[::2], "JPEG", exif=exif))
    expected = ImageOps.exif_transpose(Image.open(file)).resize((16, 16), Image.NEAREST)
    assert np.abs(sonarfx.picture(scene("quad", **JPEG_QUAD))[..., :3] - np.asarray(expected)).max() <= 1


def test_a_damaged_jpeg_is_refused_with_the_cause(sonarfx):
    whole = encoded(TEXTURE, "JPEG")
    sides = whole.index(b"\xff\xc0") + 5
    steps = encoded(TEXTURE, "JPEG", progressive=True)
    first_scan = steps.index(b"\xff\xda")
    scan = steps[first_scan:steps.index(b"\xff\xc4", first_scan)]
    for content, cause in [
            (whole[:-10], "cut off"),
            (whole[:sides] + struct.pack(">HH", 60000, 60000) + whole[sides + 4:], "16384"),
            (whole[:sides] + bytes(4) + whole[sides + 4:], "cannot decode"),
            (steps.replace(scan, scan * 600), "JPEG")]:
        sonarfx.write("a.jpg", content)
        assert cause in refusal(sonarfx, "quad", **JPEG_QUAD)
