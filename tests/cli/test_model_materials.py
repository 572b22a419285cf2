"""A model's materials look as its file states them, and their textures are found or named."""

import struct

import numpy as np
import pytest

from gltf_files import SQUARE, SQUARE_UVS, Gltf, data_uri, encoded
from model_views import BLUE, SWATCH, colour, front_view, quarters, refusal

RED, GREEN, BLACK, WHITE = [255, 0, 0], [0, 255, 0], [0, 0, 0], [255, 255, 255]
LFS_POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"


def card(gltf=None, attributes=None, **material):
    gltf = gltf or Gltf()
    gltf.node(mesh=gltf.mesh(gltf.material(**material), **(attributes or {})))
    return gltf


def leaf(**material):
    """Green, with alphas of 0, 0.4, 0.6 and 1."""
    gltf = Gltf()
    pixels = [[[*GREEN, 0], [*GREEN, 102]], [[*GREEN, 153], [*GREEN, 255]]]
    return card(gltf, texture=gltf.texture(pixels), **material)


BLENDED = [[BLUE, [0, 102, 153]], [[0, 153, 102], GREEN]]


@pytest.mark.parametrize("effect", ["lambert", "unlit"])
@pytest.mark.parametrize("material, keys, expected", [
    ({}, {}, [[GREEN, GREEN], [GREEN, GREEN]]),
    ({"alphaMode": "MASK"}, {}, [[BLUE, BLUE], [GREEN, GREEN]]),
    ({"alphaMode": "MASK", "alphaCutoff": 0.7}, {}, [[BLUE, BLUE], [BLUE, GREEN]]),
    ({"alphaMode": "MASK", "color": [1, 1, 1, 0.6]}, {}, [[BLUE, BLUE], [BLUE, GREEN]]),
    ({"alphaMode": "BLEND"}, {}, BLENDED),
    ({"alphaMode": "MASK"}, {"blend": "alpha"}, BLENDED),
    ({"alphaMode": "MASK"}, {"blend": "opaque"}, [[GREEN, GREEN], [GREEN, GREEN]]),
    ({"alphaMode": "BLEND"}, {"blend": "opaque"}, [[GREEN, GREEN], [GREEN, GREEN]]),
])
def test_the_alpha_mode_holds_unless_the_object_blends_its_own_way(sonarfx, effect, material, keys, expected):
    assert quarters(sonarfx, leaf(**material), effect=effect, **keys).tolist() == expected


def test_a_hole_shows_what_is_drawn_later(sonarfx):
    gltf = leaf(alphaMode="MASK")
    gltf.node(mesh=gltf.mesh(gltf.material([1, 0, 0, 1])), translation=[0, 0, -1])
    assert quarters(sonarfx, gltf).tolist() == [[RED, RED], [GREEN, GREEN]]


def test_a_double_sided_face_shows_and_is_lit_from_behind(sonarfx):
    lit_from_behind = {"ambient": [0, 0, 0], "lights": [{"direction": [0, 0, 1]}]}
    two_sided = card(color=[1, 0, 0, 1], doubleSided=True)
    assert colour(sonarfx, card(), behind=True) == BLUE
    assert colour(sonarfx, two_sided, behind=True, cull="back") == BLUE
    assert colour(sonarfx, two_sided, behind=True, scene=lit_from_behind) == RED
    assert colour(sonarfx, two_sided, behind=True, scene=lit_from_behind, cull="none") == RED
    assert colour(sonarfx, two_sided, scene=lit_from_behind) == BLACK
    assert colour(sonarfx, two_sided, behind=True, scene=lit_from_behind,
                  effect={"type": "lambert", "two_sided": False}) == BLACK


@pytest.mark.parametrize("effect", ["lambert", "unlit"])
def test_a_lamp_glows(sonarfx, effect):
    strength = {"KHR_materials_emissive_strength": {"emissiveStrength": 4}}
    # 4 * 0.054 is 128 in sRGB.
    lamp = card(color=[0, 0, 0, 1], emissiveFactor=[0.054, 1, 0], extensions=strength)
    assert colour(sonarfx, lamp, effect=effect) == [128, 255, 0]
    assert colour(sonarfx, lamp, effect={"type": effect, "emission": [1, 0, 0]}) == RED
    gltf = Gltf()
    card(gltf, color=[0, 0, 0, 1], emissiveFactor=[1, 1, 0], emissiveTexture=gltf.texture(SWATCH))
    assert (quarters(sonarfx, gltf, effect=effect) == SWATCH * [1, 1, 0]).all()


def test_an_unlit_material_ignores_the_light(sonarfx):
    sign, dusk = card(color=[1, 0, 0, 1], extensions={"KHR_materials_unlit": {}}), {"ambient": [0.2] * 3}
    assert colour(sonarfx, sign, scene=dusk) == RED
    assert colour(sonarfx, sign, scene=dusk, effect={"type": "lambert", "lit": True}) == [51, 0, 0]


def test_glass_and_glossy_metal_get_the_nearest_look(sonarfx):
    glass = card(color=[1, 0, 0, 1], extensions={"KHR_materials_transmission": {"transmissionFactor": 1}})
    assert colour(sonarfx, glass) == [64, 0, 191]
    gold = {"diffuseFactor": [0, 0, 0, 1], "specularFactor": [1, 1, 0]}
    paint = {"diffuseFactor": [0, 1, 0, 1], "specularFactor": [0.04] * 3}
    for glossy, expected in [(gold, [255, 255, 0]), (paint, GREEN)]:
        assert colour(sonarfx, card(extensions={"KHR_materials_pbrSpecularGlossiness": glossy})) == expected


def test_velvet_and_textured_glossy_metal_are_not_black(sonarfx):
    velvet = card(color=[0, 0, 0, 1], extensions={"KHR_materials_sheen": {"sheenColorFactor": [0, 1, 0]}})
    assert colour(sonarfx, velvet) == [0, 124, 0]
    gltf, gold, dull = Gltf(), [255, 200, 60], [56] * 3
    card(gltf, extensions={"KHR_materials_pbrSpecularGlossiness": {
        "diffuseTexture": gltf.texture([[BLACK, BLACK], [RED, RED]]),
        "specularGlossinessTexture": gltf.texture([[gold, dull]])}})
    assert quarters(sonarfx, gltf).tolist() == [[gold, BLACK], [RED, RED]]


def test_vertex_colours_of_three_parts_are_opaque(sonarfx):
    assert colour(sonarfx, card(attributes={"COLOR_0": [[1, 0, 0]] * 4}), blend="alpha") == RED


MIRRORED_UVS = [[1 - u, v] for u, v in SQUARE_UVS]


@pytest.mark.parametrize("keys", [{"texCoord": 1}, {"extensions": {"KHR_texture_transform": {"texCoord": 1}}}])
def test_a_texture_reads_the_uv_set_that_it_names(sonarfx, keys):
    gltf = Gltf()
    card(gltf, {"TEXCOORD_1": MIRRORED_UVS}, texture=gltf.texture(SWATCH, **keys))
    assert (quarters(sonarfx, gltf) == SWATCH[:, ::-1]).all()


@pytest.mark.parametrize("keys, expected", [
    ({"texCoord": 1}, SWATCH[:, ::-1]),
    ({}, SWATCH),
    ({"extensions": {"KHR_texture_transform": {"offset": [0, 1], "rotation": np.pi / 2}}}, np.rot90(SWATCH, -1)),
])
def test_each_map_has_its_own_coordinates(sonarfx, keys, expected):
    gltf = Gltf()
    moved = {"KHR_texture_transform": {"offset": [0.3, 0.1], "scale": [2, 3], "rotation": 1}}
    card(gltf, {"TEXCOORD_1": MIRRORED_UVS}, texture=gltf.texture([[BLACK]], extensions=moved),
         emissiveFactor=[1, 1, 1], emissiveTexture=gltf.texture(SWATCH, **keys))
    assert (quarters(sonarfx, gltf) == expected).all()


REPEAT, CLAMP, MIRROR = 10497, 33071, 33648
BEYOND_THE_EDGE = {REPEAT: [0, 1], CLAMP: [1, 1], MIRROR: [1, 0]}


@pytest.mark.parametrize("along_u", BEYOND_THE_EDGE)
@pytest.mark.parametrize("along_v", BEYOND_THE_EDGE)
def test_each_axis_wraps_its_own_way(sonarfx, along_u, along_v):
    gltf = Gltf()
    card(gltf, {"TEXCOORD_0": np.add(SQUARE_UVS, 1)},
         texture=gltf.texture(SWATCH, {"magFilter": 9728, "wrapS": along_u, "wrapT": along_v}))
    assert (quarters(sonarfx, gltf) == SWATCH[BEYOND_THE_EDGE[along_v]][:, BEYOND_THE_EDGE[along_u]]).all()


# ---- Texture files

@pytest.mark.parametrize("name, kind, options", [
    ("a.TGA", "TGA", {}), ("a.tga", "TGA", {"compression": "tga_rle"}), ("a.bmp", "BMP", {}),
    ("a.tif", "TIFF", {"compression": "tiff_lzw"}), ("a.webp", "WEBP", {"lossless": True}),
    ("a.gif", "GIF", {}), ("a.dds", "DDS", {}), ("a.ppm", "PPM", {}), ("misnamed.png", "BMP", {}), ("-i 100%d.tga", "TGA", {}),
])
def test_a_scene_s_texture_may_have_any_common_format(sonarfx, name, kind, options):
    sonarfx.write(name, encoded(SWATCH, kind, **options))
    effect = {"type": "unlit", "texture": {"file": name, "filter": "nearest"}}
    assert (quarters(sonarfx, "quad", behind=True, scale=2, effect=effect) == SWATCH).all()


def test_psd_and_qoi_textures(sonarfx):
    planes = np.moveaxis(SWATCH, 2, 0).astype("u1").tobytes()
    texels = b"".join(bytes([0xfe, *texel]) for texel in SWATCH.reshape(-1, 3))
    sonarfx.write("a.psd", struct.pack(">4sH6xHIIHH14x", b"8BPS", 1, 3, 2, 2, 8, 3) + planes)
    sonarfx.write("a.qoi", struct.pack(">4sIIBB", b"qoif", 2, 2, 3, 0) + texels + bytes(7) + b"\1")
    for name in ["a.psd", "a.qoi"]:
        effect = {"type": "unlit", "texture": {"file": name, "filter": "nearest"}}
        assert (quarters(sonarfx, "quad", behind=True, scale=2, effect=effect) == SWATCH).all()


def test_a_tga_keeps_its_alpha(sonarfx):
    sonarfx.write("a.tga", encoded([[[*GREEN, 102]]], "TGA"))
    effect = {"type": "unlit", "texture": "a.tga"}
    assert colour(sonarfx, "quad", behind=True, scale=2, blend="alpha", effect=effect) == [0, 102, 153]


def with_image(extension, content):
    gltf = Gltf()
    gltf.json["extensionsRequired"] = [extension]
    source = {extension: {"source": gltf.add("images", uri=data_uri(content))}}
    return card(gltf, texture={"index": gltf.add("textures", extensions=source)})


def test_webp_is_read_and_ktx2_is_refused_by_name(sonarfx):
    assert colour(sonarfx, with_image("EXT_texture_webp", encoded([[GREEN]], "WEBP", lossless=True))) == GREEN
    basis = with_image("KHR_texture_basisu", b"\xabKTX 20\xbb\r\n\x1a\n" + bytes(80))
    assert "KTX2" in refusal(sonarfx, basis)
    assert colour(sonarfx, basis, effect={"type": "lambert", "texture": "white"}) == WHITE


def test_colour_is_filtered_with_its_alpha(sonarfx):
    sonarfx.write("a.png", encoded([[[0, 0, 0, 255], [255, 255, 255, 0]]]))
    scene = {"background": [0, 0, 0]}
    for tiling in (1, 40):  # magnified, and from the mipmaps
        effect = {"type": "unlit", "texture": {"file": "a.png", "tiling": tiling}}
        view = front_view("quad", behind=True, scale=2, scene=scene, effect=effect)
        assert sonarfx.picture(view)[..., :3].max() > 100  # where alpha is not drawn, white counts
        view["objects"][0]["blend"] = "alpha"
        assert sonarfx.picture(view)[..., :3].max() == 0


def obj(library="a.mtl", material="paint", ending=""):
    lines = [f"v {x} {y} {z}" for x, y, z in SQUARE] + [f"vt {u} {1 - v}" for u, v in SQUARE_UVS]
    return "\n".join([f"mtllib {library}", *lines, f"usemtl {material}", "f 1/1 2/2 3/3 4/4", ending])


@pytest.mark.parametrize("text, library", [
    (obj('"my lib.mtl"'), "my lib.mtl"), (obj('"lost.mtl" "my lib.mtl"'), "my lib.mtl"),
    (obj(material="PAINT"), "a.mtl"), (obj(ending="\n\0\n"), "a.mtl"),
])
def test_an_obj_is_read_as_exporters_write_it(sonarfx, text, library):
    sonarfx.write("a.obj", text)
    sonarfx.write(library, 'newmtl paint\nmap_Kd "my skin.png"\n\0')
    sonarfx.write("my skin.png", encoded([[GREEN]]))
    assert colour(sonarfx, "a.obj") == GREEN


@pytest.mark.parametrize("library, expected", [
    ("newmtl paint\nKd 1 0 0\nnewmtl PAINT\nKd 0 1 0", RED),
    ("newmtl paint\nKd 0 0 0\nKe 0 1 0", GREEN),
    ("newmtl paint\nKd 0 1 0\nd 0.4", [0, 102, 153]),
    ("newmtl paint\nKd 0 1 0\nd 0", GREEN),
    ("newmtl paint\nmap_Kd clear.png\nmap_d clear.png", BLUE),
])
def test_an_mtl_gives_emission_and_opacity(sonarfx, library, expected):
    sonarfx.write("a.obj", obj())
    sonarfx.write("a.mtl", library)
    sonarfx.write("clear.png", encoded([[[0, 0, 0, 0]]]))
    assert colour(sonarfx, "a.obj") == expected


@pytest.mark.parametrize("files, words", [
    ({"a.mtl": "newmtl paint\nmap_Kd skin.png\nmap_Ke glow.png"}, ['"skin.png" was not', '"glow.png" was not']),
    ({"a.mtl": "newmtl paint\nmap_Ke glow.png", "glow.png": ""}, ["glow.png", "empty"]),
    ({"a.mtl": ""}, ['"paint"', '"a.mtl" is empty']),
    ({}, ['"paint"', '"a.mtl" was not found']),
    ({"a.mtl": "newmtl other"}, ['"paint"', "does not define it"]),
    ({"a.mtl": LFS_POINTER}, ["a.mtl", "Git LFS"]),
    ({"a.mtl": "newmtl paint\nmap_Kd skin.png", "skin.png": LFS_POINTER}, ["skin.png", "Git LFS"]),
    ({"a.mtl": "newmtl paint\nmap_Kd skin.tga", "skin.tga": "not a picture"}, ["skin.tga", "cannot decode"]),
])
def test_what_is_lost_is_an_error_only_if_it_would_be_drawn(sonarfx, files, words):
    for name, content in {"a.obj": obj(), **files}.items():
        sonarfx.write(name, content)
    message = refusal(sonarfx, "a.obj", "render")
    assert all(word in message for word in [*words, '"texture": "white"']), message
    assert colour(sonarfx, "a.obj", effect={"type": "lambert", "texture": "white"}) == WHITE
    quarters(sonarfx, "a.obj", effect="sonar")


@pytest.mark.parametrize("name", ["a.obj", "a.glb", "a.fbx"])
def test_a_model_that_git_lfs_has_not_fetched_is_named_so(sonarfx, name):
    sonarfx.write(name, LFS_POINTER)
    assert "git lfs pull" in refusal(sonarfx, name)
