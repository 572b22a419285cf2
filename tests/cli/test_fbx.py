"""FBX files stand upright and move as their transforms say, with any version of assimp."""

import base64

import numpy as np
import pytest

from fbx_files import Fbx, numbers, properties
from gltf_files import SQUARE, SQUARE_UVS, encoded
from model_views import SWATCH, colour, outline, quarters, refusal

ONCE = {"clip": "take", "repeat": False}


def saved(sonarfx, fbx):
    return sonarfx.write("a.FBX", fbx.text()).name


def near(expected):
    return pytest.approx(expected, abs=0.04)


def matrix(x=0, y=0, degrees=0, scale=1):
    cos, sin = scale * np.cos(np.radians(degrees)), scale * np.sin(np.radians(degrees))
    return np.array([[cos, -sin, 0, x], [sin, cos, 0, y], [0, 0, scale, 0], [0, 0, 0, 1]])


LAYERS = f"""LayerElementUV: 0 {{
MappingInformationType: "ByPolygonVertex"\nReferenceInformationType: "Direct"
UV: {numbers([[u, 1 - v] for u, v in SQUARE_UVS])}\n}}
LayerElementMaterial: 0 {{
MappingInformationType: "AllSame"\nReferenceInformationType: "IndexToDirect"\nMaterials: {numbers([0])}\n}}
Layer: 0 {{
LayerElement: {{\nType: "LayerElementUV"\nTypedIndex: 0\n}}
LayerElement: {{\nType: "LayerElementMaterial"\nTypedIndex: 0\n}}\n}}"""


def painted(content=None, **material):
    fbx = Fbx()
    node = fbx.node("card")
    fbx.square(node, layers=LAYERS)
    paint = fbx.add("Material", "paint", "", properties({"DiffuseColor": [1, 0.4, 0.2], **material}), node)
    if content is not None:
        name = 'RelativeFilename: "maps\\swatch.png"\n'
        fbx.add("Video", "t", "Clip", name + content, fbx.add("Texture", "t", "", name, paint, "DiffuseColor"))
    return fbx


def test_a_material_has_its_colour_or_its_texture(sonarfx):
    assert colour(sonarfx, saved(sonarfx, painted())) == [255, 102, 51]
    assert colour(sonarfx, saved(sonarfx, painted(EmissiveColor=[0, 0.2, 0]))) == [255, 153, 51]
    assert colour(sonarfx, saved(sonarfx, painted(Opacity=0.2))) == [51, 20, 214]
    embedded = painted(f'Content: , "{base64.b64encode(encoded(SWATCH.repeat(8, 0).repeat(8, 1))).decode()}"')
    assert (quarters(sonarfx, saved(sonarfx, embedded)) == SWATCH).all()
    assert "swatch.png" in refusal(sonarfx, saved(sonarfx, painted("")))
    sonarfx.write("Maps/Swatch.PNG", encoded(SWATCH[::-1].repeat(8, 0).repeat(8, 1)))
    assert (quarters(sonarfx, "a.FBX") == SWATCH[::-1]).all()


@pytest.mark.parametrize("axes, corners", [
    ({}, [[0, 0, 0], [1, 0, 0], [1, 2, 0], [0, 2, 0]]),
    ({"UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1}, [[0, 0, 0], [1, 0, 0], [1, 0, 2], [0, 0, 2]]),
    ({"UpAxis": 2, "FrontAxis": 1, "CoordAxisSign": -1}, [[0, 0, 0], [-1, 0, 0], [-1, 0, 2], [0, 0, 2]]),
])
def test_a_model_is_turned_upright_and_keeps_its_units(sonarfx, axes, corners):
    fbx = Fbx(UnitScaleFactor=100.0, **axes)
    fbx.square(fbx.node("door"), corners)
    assert outline(sonarfx, saved(sonarfx, fbx)) == [0, 0, 1, 2]


def test_a_hidden_node_is_not_drawn(sonarfx):
    fbx = Fbx()
    fbx.square(fbx.node("wall", Visibility=0.0, Lcl_Scaling=[3, 3, 3]))
    fbx.square(fbx.node("door", Visibility=1.0))
    assert outline(sonarfx, saved(sonarfx, fbx)) == [-1, -1, 1, 1]


def test_an_old_or_a_cut_file_is_refused_with_the_cause(sonarfx):
    for content in [Fbx(6100).text(), b"Kaydara FBX Binary  \0\x1a\0" + (6100).to_bytes(4, "little") + bytes(99)]:
        sonarfx.write("a.fbx", content)
        message = refusal(sonarfx, "a.fbx")
        assert "too old: export it again as FBX 2011 or later" in message and "damaged" not in message
    sonarfx.write("a.fbx", painted().text()[:300])
    assert "cut off" in refusal(sonarfx, "a.fbx")


# FBX's order: translation, offset, pivot, pre-rotation, rotation, inverse post-rotation, inverse pivot.
@pytest.mark.parametrize("extras, before, after", [
    ({}, matrix(), matrix()),
    ({"PreRotation": [0, 0, 30]}, matrix(degrees=30), matrix()),
    ({"PreRotation": [0, 0, 30], "PostRotation": [0, 0, 50]}, matrix(degrees=30), matrix(degrees=-50)),
    ({"PreRotation": [0, 0, 30], "RotationPivot": [1, 0, 0], "RotationOffset": [0, -1, 0]},
     matrix(1, -1, 30), matrix(-1)),
    ({"GeometricTranslation": [1, 0, 0]}, matrix(), matrix(1)),
])
def test_an_animated_node_keeps_its_pivots_and_extra_rotations(sonarfx, extras, before, after):
    fbx, corners = Fbx(), np.array([[0, 0, 0, 1], [2, 0, 0, 1], [2, 0.5, 0, 1], [0, 1, 0, 1]])
    node = fbx.node("flag", Lcl_Translation=[-1, 0, 0], Lcl_Rotation=[0, 0, 10], **extras)
    fbx.square(node, corners[:, :3])
    fbx.animate(node, "Lcl Rotation", [0, 2], [[0, 0, 0], [0, 0, 80]])
    for keys, degrees in [({}, 10), ({"animation": ONCE}, 60)]:
        points = (corners @ (matrix(-1) @ before @ matrix(degrees=degrees) @ after).T)[:, :2]
        assert outline(sonarfx, saved(sonarfx, fbx), 1.5, **keys) == pytest.approx([*points.min(0), *points.max(0)], abs=0.05)


@pytest.mark.parametrize("scale", [1, 0.5])
def test_a_skin_follows_bones_with_pre_rotations(sonarfx, scale):
    """As in a Mixamo rig. The mesh lies under transformed nodes and has moved since it was bound, both of
    which versions of assimp treat differently."""
    fbx = Fbx()
    rig = fbx.node("rig", kind="Null", Lcl_Scaling=[scale] * 3)
    hips = fbx.node("hips", rig, "LimbNode", Lcl_Translation=[0, -1, 0], PreRotation=[0, 0, 90])
    spine = fbx.node("spine", hips, "LimbNode", Lcl_Translation=[1, 0, 0], PreRotation=[0, 0, -90])
    body = fbx.node("body", fbx.node("group", rig, "Null", Lcl_Translation=[3, 0, 0]), Lcl_Translation=[-1, 0, 0])
    bound = matrix(scale=scale)
    fbx.skin(fbx.square(body), [(hips, [0, 1], bound @ matrix(0, -1, 90), bound), (spine, [2, 3], bound, bound)])
    fbx.animate(spine, "Lcl Translation", [0, 1], [[1, 0, 0], [2, 0, 0]])
    fbx.animate(spine, "Lcl Scaling", [0, 1], [[1, 1, 1], [2, 1, 1]])
    fbx.animate(hips, "Lcl Rotation", [0, 1], [[0, 0, 0], [0, 0, -90]])
    name = saved(sonarfx, fbx)
    assert outline(sonarfx, name) == near(np.multiply([-1, -1, 1, 1], scale))
    # The top edge is 3 above the hips and 4 long, and all is turned to the right about them.
    assert outline(sonarfx, name, 1, animation=ONCE) == near(np.multiply([0, -3, 3, 1], scale))


def test_blend_shapes_have_keys_at_times_of_their_own(sonarfx):
    fbx = Fbx()
    node = fbx.node("face")
    wider, taller = fbx.shapes(fbx.square(node), [[x + 1, 0, 0] for x, _, _ in SQUARE], [[0, y + 1, 0] for _, y, _ in SQUARE])
    fbx.animate(node, "Lcl Translation", [0, 2], [[0, 0, 0]] * 2)
    fbx.animate(wider, "DeformPercent", [0, 2], [0, 100])
    fbx.animate(taller, "DeformPercent", [0, 1, 2], [0, 100, 0])
    assert outline(sonarfx, saved(sonarfx, fbx)) == [-1, -1, 1, 1]
    assert outline(sonarfx, "a.FBX", 1, animation=ONCE) == [-1, -1, 2, 3]
    assert outline(sonarfx, "a.FBX", 1.5, animation=ONCE) == [-1, -1, 2.5, 2]
