"""Shadertoy's buffers and its JSON."""

import json

import numpy as np
import pytest
from PIL import Image

from scene_checks import facts, fingerprint
from shader_scenes import CHANNEL, backdrop, color_of, error_of, frames, picture_file, toy

COMMON = "#define HERE(channel) texelFetch(channel, ivec2(place), 0)\nuniform float step_size = 1.;\n"
COUNTER = toy("color = iFrame == 0 ? vec4(2., .001, 0, HERE(iChannel0).w - 1.) : HERE(iChannel0) + vec4(0, 0, step_size, 0);")
COPY = toy("color = HERE(iChannel1);")
IMAGE = toy("""
    vec4 a = HERE(iChannel0), b = HERE(iChannel1);
    color = vec4(a.x == 2. && a.y == .001 && a.w == -1., a.z / 255., b.z / 255., 1);
""")

A, B = {"buffer": "A"}, {"buffer": "B"}
LOOSE = backdrop("image.glsl", (8, 8), common="common.glsl", iChannel0=A, iChannel1=B,
                 buffers={"A": {"type": "counter.glsl", "iChannel0": A}, "B": {"type": "copy.glsl", "iChannel1": A}})


def site_input(channel, kind, identity=0, file="", **sampler):
    return {"channel": channel, "ctype": kind, "id": identity, "src": file,
            "sampler": {"filter": "nearest", "wrap": "clamp", "vflip": "true", "srgb": "false", **sampler}}


def site_pass(name, code, *inputs, identity=37):
    return {"name": name, "type": name.split()[0].lower(), "code": code, "inputs": list(inputs), "outputs": [{"id": identity}]}


def api(*passes):
    return {"Shader": {"info": {"name": "A test", "date": 1558411135000}, "renderpass": list(passes)}}


def exported(shader):
    """The same shader as the site's export writes it."""
    text = json.dumps(shader["Shader"]).replace('"ctype"', '"type"').replace('"src"', '"filepath"')
    return json.loads(text.replace("257", '"4dXGR8"').replace("258", '"XsXGR8"'))


COUNTING = api(site_pass("Image", IMAGE, site_input(0, "buffer", 257), site_input(1, "buffer", 258)),
               site_pass("Buffer B", COPY, site_input(1, "buffer", 257), identity=258),
               site_pass("Sound", "not even GLSL"), site_pass("Common", COMMON),
               site_pass("Buffer A", COUNTER, site_input(0, "buffer", 257), identity=257))


@pytest.fixture(autouse=True)
def files(sonarfx):
    for name, text in [("common", COMMON), ("counter", COUNTER), ("copy", COPY), ("image", IMAGE), ("channel", CHANNEL)]:
        sonarfx.write(f"{name}.glsl", text)


def counted(numbers):
    return [[255, n, n, 255] for n in numbers]


@pytest.mark.parametrize("shader", [None, COUNTING, exported(COUNTING), [exported(COUNTING)]], ids=["loose", "API", "export", "list"])
def test_buffers_are_seeded_once_keep_floats_and_run_in_order(sonarfx, shader):
    sonarfx.write("toy.json", json.dumps(shader))
    scene = backdrop("toy.json", (8, 8)) if shader else LOOSE
    assert frames(sonarfx, scene, "--frames=0-59", "--threads=3")[:, 3, 5].tolist() == counted(range(60))
    assert frames(sonarfx, scene, "--frames=50")[:, 3, 5].tolist() == counted([50])


def test_a_later_buffer_is_read_as_it_was_a_frame_ago(sonarfx):
    swapped = {**LOOSE["background"], "iChannel0": B, "iChannel1": A,
               "buffers": {"B": {"type": "counter.glsl", "iChannel0": B}, "A": {"type": "copy.glsl", "iChannel1": B}}}
    assert color_of(sonarfx, {**LOOSE, "background": swapped}, time=1) == [255, 30, 29, 255]


def test_a_frame_is_the_same_however_it_is_asked_for(sonarfx):
    sonarfx.write("s.json", {**LOOSE, "frames": 9, "first_frame": 100})
    for shard in range(3):
        sonarfx("render", "s.json", "-o", "out/###.png", f"--shard={shard}/3")
    for lost in 102, 107:
        (sonarfx.folder / f"out/{lost}.png").unlink()
    sonarfx("render", "s.json", "-o", "out/###.png", "--resume")
    assert [Image.open(sonarfx.folder / f"out/{100 + n}.png").getpixel((0, 0)) for n in range(9)] == [(255, n, n) for n in range(9)]
    sonarfx("diff", "out", "s.json")
    assert sonarfx("hash", "s.json", "--frames=105").stdout.splitlines()[-1] in sonarfx("hash", "s.json").stdout
    sonarfx("sheet", "s.json", "--grid=3x3", "--cell=8x8", "-o", "sheet.png")
    assert np.asarray(Image.open(sonarfx.folder / "sheet.png"))[4::8, 4::8, 1].ravel().tolist() == list(range(9))


def test_a_buffer_shares_the_effects_numbers_unless_it_has_its_own(sonarfx):
    sonarfx.write("toy.json", COUNTING)
    for scene in LOOSE, backdrop("toy.json", (8, 8)):
        shared, own = "--set=background.step_size=2", "--set=background.buffers.A.step_size=3"
        assert color_of(sonarfx, scene, shared, time=1)[1] == 60
        assert color_of(sonarfx, scene, shared, own, time=1)[1] == 90
        assert fingerprint(sonarfx, scene) != fingerprint(sonarfx, scene, own.removeprefix("--set="))


def test_a_buffer_is_clamped_or_repeats_and_has_mipmaps(sonarfx):
    sonarfx.write("ramp.glsl", toy("color = vec4(place.x / 8., 0, 0, 1);"))

    def reds(sampling, **parameters):
        scene = backdrop("channel.glsl", (8, 8), iChannel0={**A, **sampling}, buffers={"A": "ramp.glsl"}, **parameters)
        return sonarfx.picture(scene)[0, ::4, 0].tolist()

    assert reds({}, shift=[1, 0]) == [239, 239] and reds({"wrap": "repeat"}, shift=[1, 0]) == [16, 143]
    assert reds({"filter": "trilinear"}, show=3) in ([127, 127], [128, 128])


@pytest.mark.parametrize("scale, shift", [((1, 1), (2, -3)), ((1, 1), (0.25, 1.5)), ((1, -1), (-0.75, 22)), ((0.5, 1), (3, 0))])
def test_a_buffer_is_filtered_and_fetched_at_any_shift(sonarfx, instruction_sets, scale, shift):
    """Look-ups that keep the pixels' spacing take whole blocks, and the others single texels."""
    sonarfx.write("mess.glsl", toy("ivec2 p = ivec2(place); color = vec4(ivec4(37, 11, 5, 0) * (p.x * p.x + 3 * p.y) % 251) / 255.;"))
    sonarfx.write("read.glsl", toy(f"""vec2 at = place * vec2{scale} + vec2{shift};
        color = texture(iChannel0, at / iResolution.xy);
        color.b = texelFetch(iChannel0, clamp(ivec2(at), ivec2(0), ivec2(36, 22)), 0).b;"""))
    x, y = np.meshgrid(np.arange(37), np.arange(23))
    u, v = (x + 0.5) * scale[0] + shift[0], (y + 0.5) * scale[1] + shift[1]

    def texel(column, row):
        return (np.clip(column, 0, 36) ** 2 + 3 * np.clip(row, 0, 22))[..., None] * [37, 11, 5] % 251

    (left, across), (low, up) = np.divmod(u - 0.5, 1), np.divmod(v - 0.5, 1)
    expected = sum(texel(left + i, low + k) * (abs(1 - i - across) * abs(1 - k - up))[..., None] for i in (0, 1) for k in (0, 1))
    expected[..., 2] = texel(np.floor(u), np.floor(v))[..., 2]
    scene = backdrop("read.glsl", (37, 23), iChannel0=A, buffers={"A": "mess.glsl"})
    for isa in instruction_sets:
        assert abs(sonarfx.picture(scene, env={"SONARFX_ISA": isa})[::-1, :, :3] - expected).max() < 0.501, isa


def test_every_file_is_an_input_and_in_the_fingerprint(sonarfx):
    before = facts(sonarfx, LOOSE)
    assert set(before["inputs"]) == {"scene.json", "common.glsl", "image.glsl", "counter.glsl", "copy.glsl"}
    sonarfx.write("counter.glsl", COUNTER.replace("2.", "3."))
    assert fingerprint(sonarfx, LOOSE) != before["fingerprint"]


@pytest.mark.parametrize("change, cause", [
    ("background.buffers.E=copy.glsl", 'the buffers are "A" to "D"'),
    ("background.buffers.C=lambert", "cannot draw a buffer"),
    ('background.buffers.B.buffers={"A":"copy.glsl"}', "buffers of its own"),
    ("background.buffers.C=copy.glsl", "--set 'background.buffers.C.iChannel1=FILE'"),
    ("background.common=gone.glsl", "gone.glsl: No such file"),
    ("loop=exact", "remembers earlier frames")])
def test_mistakes_in_buffers_are_named(sonarfx, change, cause):
    sonarfx.write("scene.json", LOOSE)
    assert cause in sonarfx("check", "scene.json", "--set", change, status=2).stderr


def test_a_jsons_textures_are_found_by_path_or_name_and_sampled_as_it_says(sonarfx):
    def seen(source, *options):
        sonarfx.write("toys/toy.json", api(site_pass("Image", CHANNEL, source)))
        return sonarfx.picture(backdrop("toys/toy.json", (1, 2)), *options)[:, 0, 0].tolist()

    sonarfx.write("toys/media/a/one.png", picture_file([[[200] * 3], [[10] * 3]]))
    sonarfx.write("toys/two.png", picture_file([[[188] * 3], [[0] * 3]]))
    assert seen(site_input(0, "texture", file="/media/a/one.png")) == [200, 10]
    assert seen(site_input(0, "texture", file="/media/a/one.png", vflip="false")) == [10, 200]
    assert seen(site_input(0, "texture", file="/media/a/two.png", srgb="true")) == [128, 0]
    assert seen(site_input(0, "texture", file="/media/a/two.png"), "--set=background.shift=[0,0.5]") == [188, 188]
    assert seen(site_input(0, "texture", file="/media/a/two.png", wrap="repeat"), "--set=background.shift=[0,0.5]") == [0, 188]
    assert seen(site_input(0, "keyboard")) == seen(site_input(0, "buffer", 260)) == [0, 0]

    sonarfx.write("outside.png", picture_file([[[1] * 3]]))
    assert seen(site_input(0, "texture", file="/../outside.png"), "--set=background.iChannel0=white") == [255, 255]
    message = sonarfx("render", "toys/toy.json", status=2).stderr
    assert "outside.png is not under its folder" in message and "--set 'background.iChannel0=FILE'" in message


def test_a_jsons_cube_map_has_the_sites_six_files(sonarfx):
    for face in range(6):
        sonarfx.write(f"sky{f'_{face}' if face else ''}.png", picture_file([[[40 * face] * 3]]))
    code = toy("color = texture(iChannel3, vec3(0, -1, 0));")
    sonarfx.write("toy.json", api(site_pass("Image", code, site_input(3, "cubemap", file="/media/a/sky.png", vflip="false"))))
    assert color_of(sonarfx, backdrop("toy.json"))[0] == 120


@pytest.mark.parametrize("passes, cause", [
    *[([site_pass("Image", CHANNEL, site_input(2, kind))], f"(Image): iChannel2 is a {kind} input") for kind in ["video", "webcam", "volume"]],
    ([site_pass("Image", CHANNEL), site_pass("Cubemap A", "")], "has a Cubemap pass"),
    ([site_pass("Common", "")], "has no Image pass"),
    ([site_pass("Image", CHANNEL, site_input(4, "texture"))], "must be the number 0, 1, 2 or 3"),
    ([site_pass("Image", CHANNEL, site_input(0, "music"))], "--set audio.file="),
    ([site_pass("Image", CHANNEL), site_pass("Common", "\n\nfloat x = y;")], "toy.json (Common):3: 'y' is not declared")])
def test_what_a_json_cannot_have_is_refused_by_name(sonarfx, passes, cause):
    sonarfx.write("toy.json", api(*passes))
    assert cause in error_of(sonarfx, backdrop("toy.json"))
