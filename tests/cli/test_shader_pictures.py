"""Picture shaders: what they are given, and what becomes of their colour."""

import json

import numpy as np
import pytest

from scene_checks import facts, fingerprint, tone
from shader_scenes import CHANNEL, FLAT, backdrop, card, color_of, error_of, picture_file, toy, within

PROBE = toy("""
    float a;
    a += .25;
    float four[4] = float[](.1, .2, .3, .4);
    color = given;
    if (show == 1) color = vec4(a, mod(-.25, given.x), four[int(given.y)], 1);
    if (show == 2) color = vec4(gl_FragCoord.y / iResolution.y, place.x / iResolution.x, .5 + .25 * dFdy(place.y), 1);
    if (show == 3) color = vec4(iTime / 10., float(iFrame) / 255., iTimeDelta * 4., 1);
    if (show == 4) color = vec4(iMouse.x / 255., iDate.x / 10000., iDate.w / 10., 1);
    if (show == 5 && ivec2(place) == ivec2(8)) color = vec4(given.w - 1.) / (given.w - 1.);
    if (show == 6 && ivec2(place) == ivec2(8)) color = vec4(1) / (given.w - 1.);
    if (show == 7 && place.x < 8.) discard;
""", "uniform int show; uniform vec4 given;")

RED, GREEN, BLUE, WHITE = [255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]


@pytest.fixture(autouse=True)
def files(sonarfx):
    sonarfx.write("probe.glsl", PROBE)
    sonarfx.write("channel.glsl", CHANNEL)
    sonarfx.write("corners.png", picture_file([[RED, GREEN], [BLUE, WHITE]]))


def probe(**parameters):
    return backdrop("probe.glsl", **parameters)


def test_a_colour_is_written_as_on_the_site(sonarfx):
    assert color_of(sonarfx, probe(given=[1, 0, 0, 0])) == [255, 0, 0, 255]
    assert color_of(sonarfx, probe(given=[0.5, -3, 7, 1])) in ([127, 0, 255, 255], [128, 0, 255, 255])
    assert color_of(sonarfx, probe(given=[1, 0, 0, 0.2], opaque=False)) == [255, 0, 0, 51]
    assert color_of(sonarfx, {**probe(given=[0.2, 0.4, 0.8, 1]), "color_space": "linear"}) == [51, 102, 204, 255]


def test_variables_start_at_zero_mod_is_positive_and_indices_are_clamped(sonarfx):
    assert color_of(sonarfx, probe(show=1, given=[1, 1000, 0, 0])) == [64, 191, 102, 255]


@pytest.mark.parametrize("antialias", ["none", "edges", "full", "best"])
@pytest.mark.parametrize("scene", [probe(show=2), card("probe.glsl", show=2)], ids=["background", "object"])
def test_the_origin_is_at_the_lower_left(sonarfx, scene, antialias):
    picture = sonarfx.picture({**scene, "antialias": antialias})
    ramp = (np.arange(16) + 0.5) / 16 * 255
    assert within(picture[..., 0], ramp[::-1, None]) and within(picture[..., 1], ramp[None, :])
    assert (picture[..., 2] == 191).all()


def test_the_clock_and_the_mouse(sonarfx):
    scene = {**probe(show=3), "fps": 20, "first_frame": 100, "start_time": 2}
    assert color_of(sonarfx, scene, time=4) == [102, 40, 51, 255]
    assert color_of(sonarfx, probe(show=4), time=2) == [0, 51, 51, 255]
    assert color_of(sonarfx, probe(show=4, iMouse=[9, 0, 0, 0], iDate=[4000, 0, 1, 0]), time=2) == [9, 102, 0, 255]


@pytest.mark.parametrize("show", [5, 6], ids=["NaN", "infinity"])
def test_one_wild_pixel_leaves_no_black_block_after_bloom(sonarfx, show):
    scene = {**probe(show=show, given=[0.6, 0.6, 0.6, 1]), "post": {"bloom": {"threshold": 0.1}}}
    assert (sonarfx.picture(scene)[..., 0] < 150).sum() <= 1


def test_what_is_discarded_shows_what_lies_behind(sonarfx):
    picture = sonarfx.picture({**card("probe.glsl", show=7, given=[1, 0, 0, 1]), "background": [0, 0, 1]})
    assert (picture[:, :8, :3] == BLUE).all() and (picture[:, 8:, :3] == RED).all()
    glass = {**card("probe.glsl", given=[1, 0, 0, 0.2], opaque=False), "background": [0, 0, 1]}
    assert color_of(sonarfx, glass) == [51, 0, 204, 255]


def test_objects_stand_before_the_background(sonarfx):
    scene = {**FLAT, "background": "sky", "effects": {"sky": {"type": "probe.glsl", "given": [0, 0, 1, 1]}},
             "objects": [{"mesh": "quad", "effect": "unlit"}]}
    picture = sonarfx.picture(scene, "--set=background.given=[0,1,0,1]")
    assert picture[8, 8, :3].tolist() == WHITE and picture[0, 0, :3].tolist() == GREEN
    assert "draws surfaces" in error_of(sonarfx, {"background": "lambert"})


def test_a_loop_without_end_is_stopped(sonarfx):
    sonarfx.write("endless.glsl", toy("for (float x = 0.; x < place.x; x += iTime) color += sin(color + x);"))
    assert "endless.glsl: " in sonarfx("render", "endless.glsl", "--frames=0", "-o", "out.png", status=2).stderr
    assert not (sonarfx.folder / "out.png").exists()


def test_a_huge_array_is_refused_before_anything_runs(sonarfx):
    sonarfx.write("huge.glsl", toy("float a[100000000]; a[int(place.x)] = 1.; color = vec4(a[int(place.y)]);"))
    message = error_of(sonarfx, backdrop("huge.glsl"))
    assert "huge.glsl: " in message and "limit" in message


# ---- Channels

def channel(texture, size=(2, 2), **parameters):
    return backdrop("channel.glsl", size, iChannel0=texture, **parameters)


def test_a_texture_stands_upright_repeats_and_is_never_decoded(sonarfx):
    def seen(texture, **parameters):
        return sonarfx.picture(channel(texture, **parameters))[..., :3].tolist()

    assert seen("corners.png") == seen("corners.png", shift=[1, -2]) == [[RED, GREEN], [BLUE, WHITE]]
    assert seen({"file": "corners.png", "flip": True}) == [[BLUE, WHITE], [RED, GREEN]]
    assert seen({"file": "corners.png", "wrap": "clamp"}, shift=[1, 0]) == [[GREEN, GREEN], [WHITE, WHITE]]
    assert seen({"file": "corners.png", "offset": [0.5, 0]}) == [[GREEN, RED], [WHITE, BLUE]]
    assert color_of(sonarfx, {**channel("#336699"), "color_space": "linear"}) == [0x33, 0x66, 0x99, 255]
    sonarfx.write("grey.png", picture_file([[[188] * 3]]))
    assert color_of(sonarfx, channel({"file": "grey.png", "srgb": True}))[0] == 128


def test_random_has_four_independent_channels_of_256_by_256(sonarfx):
    noise = np.dstack([sonarfx.picture(channel("random", (256, 256)))[..., :3],
                       sonarfx.picture(channel("random", (256, 256), show=2))[..., :1]])
    assert within(noise.mean(axis=(0, 1)), 127.5, 2) and within(noise.std(axis=(0, 1)), 255 / 12 ** 0.5)
    assert within(np.corrcoef(noise.reshape(-1, 4).T), np.eye(4), 0.02)
    assert np.array_equal(np.roll(noise[..., 0], (-17, 37), (0, 1)), noise[..., 1])
    assert color_of(sonarfx, channel("random", show=1))[:2] == [64, 64]


def test_a_channel_with_nothing_shows_the_option_to_use(sonarfx):
    message = sonarfx("render", "channel.glsl", status=2).stderr
    assert "reads iChannel0" in message and "--set 'background.iChannel0=random'" in message
    sonarfx("check", "channel.glsl", "--set", "background.iChannel0=random")
    assert "--set 'objects[0].effect.iChannel0=FILE'" in error_of(sonarfx, card("channel.glsl"))
    sonarfx.write("two.glsl", toy("color = texture(iChannel1, place) + texture(iChannel3, place);"))
    assert "--set 'background.iChannel1=FILE' --set 'background.iChannel3=FILE'" in error_of(sonarfx, backdrop("two.glsl"))
    assert "--set audio.file=" in error_of(sonarfx, channel("audio"))
    assert "post.effects" in error_of(sonarfx, channel("picture"))
    assert 'has no "B"' in error_of(sonarfx, channel({"buffer": "B"}))


def test_the_audio_is_a_spectrum_below_a_waveform(sonarfx):
    def heard(hertz, time=0.9, **parameters):
        sonarfx.write("tone.wav", tone(hertz, seconds=1))
        scene = {**channel("audio", (512, 2), **parameters), "audio": {"file": "tone.wav"}}
        return sonarfx.picture(scene, time=time), fingerprint(sonarfx, scene)

    (wave, spectrum), silent = heard(0)
    assert (spectrum[:, 0] == 0).all() and np.isin(wave[:, 0], [127, 128]).all()

    hertz = 50 * 44100 / 2048
    (wave, spectrum), sounding = heard(hertz)
    loud = np.flatnonzero(spectrum[:, 0] == 255)
    assert loud.tolist() == [49, 50, 51] and spectrum[100:, 0].max() < 100
    times = 0.9 + (np.arange(512) - 512) / 44100
    assert within(wave[:, 0], 127.5 * (1 + 20000 / 32768 * np.sin(2 * np.pi * hertz * times)), 3)
    assert silent != sounding
    assert heard(hertz, time=0.4, show=1)[0][0, 0].tolist() == [128, 0, 102, 255]


def test_a_cube_map_comes_from_six_faces_or_a_panorama(sonarfx):
    sonarfx.write("cube.glsl", toy("color = ENVIRONMENT(toward);",
                                   "uniform vec3 toward;\n#define ENVIRONMENT(d) texture(iChannel2, d)"))

    def seen(texture, toward):
        return color_of(sonarfx, backdrop("cube.glsl", (2, 2), iChannel2=texture, toward=toward))[:3]

    # Red tells the face, green its upper half and blue its right half.
    for face in range(6):
        sonarfx.write(f"{face}.png", picture_file([[[40 * face, 255 * (y < 2), 255 * (x >= 2)] for x in range(4)]
                                                   for y in range(4)]))
    faces = {"faces": [f"{face}.png" for face in range(6)]}
    upper_right = [[1, 0.5, -0.5], [-1, 0.5, 0.5], [0.5, 1, -0.5], [0.5, -1, 0.5], [0.5, 0.5, 1], [-0.5, 0.5, -1]]
    assert [seen(faces, toward) for toward in upper_right] == [[40 * face, 255, 255] for face in range(6)]

    sonarfx.write("around.png", picture_file([[[2 * x + 1, 4 * y + 2, 0] for x in range(128)] for y in range(64)]))
    for toward, expected in [([0, 0, 1], [128, 128]), ([1, 0, 0], [192, 128]), ([-1, 0.5, 0], [64, 90]),
                             ([0.3, -1, -0.3], [224, 223])]:
        assert within(seen("around.png", toward)[:2], expected, 2), toward

    uneven = {"faces": ["corners.png", *faces["faces"][1:]]}
    assert "face 2 is 4x4" in error_of(sonarfx, backdrop("cube.glsl", iChannel2=uneven))
    assert "only a shader's cube map" in error_of(sonarfx, channel(faces))


# ---- Post effects

@pytest.mark.parametrize("color_space", ["gamma", "linear"])
def test_post_effects_run_in_order_on_the_picture_in_srgb(sonarfx, color_space):
    sonarfx.write("grade.glsl", toy("""
        vec2 uv = place / iResolution.xy;
        color = texture(iChannel0, uv) * gain + lift;
        if (behind) color.rgb = vec3(sceneDepth(uv) / 25., sceneColor(uv).gb);
    """, "uniform float gain = 1., lift; uniform bool behind;"))
    scene = {**card("unlit", color=[0.8, 0.4, 0.2]), "color_space": color_space}

    def graded(*effects, **more):
        return color_of(sonarfx, {**scene, **more, "post": {"effects": [{"type": "grade.glsl", **e} for e in effects]}})

    assert within(graded({"gain": 0.5}, {"lift": 0.2}), [153, 102, 76.5, 255], 0.5)
    assert within(graded({"lift": 0.2}, {"gain": 0.5}), [127.5, 76.5, 51, 255], 0.5)
    assert graded({"gain": 0}, {"behind": True}) == [51, 102, 51, 255]
    clear = {"objects": [], "background": [1, 0, 0, 0.2]}
    assert graded({"opaque": False}, **clear) == [255, 0, 0, 51] and graded({}, **clear)[3] == 255
    assert color_of(sonarfx, scene, "--set=post.effects[0]=grade.glsl", "--set=post.effects[0].gain=0") == [0, 0, 0, 255]


# ---- Other players' forms

@pytest.mark.parametrize("text", [
    """#ifdef GL_ES
       precision mediump float;
       #endif
       uniform vec2 u_resolution, u_mouse, u_tex0Resolution;
       uniform float u_time;
       uniform sampler2D u_tex0; // [white]
       varying vec2 v_texcoord;
       void main() {
           gl_FragColor = texture2D(u_tex0, u_mouse) * u_tex0Resolution.x
                        * vec4(gl_FragCoord.x / u_resolution.x, v_texcoord.y, u_time / 10., 1.);
       }""",
    """#version 300 es
       #extension GL_OES_standard_derivatives : require
       #define HW_PERFORMANCE 0
       precision highp float;
       uniform vec2 iResolution;
       uniform float iTime;
       out vec4 result;
       lowp float sample(mediump float buffer);
       highp float sample(float buffer) { return buffer / 10.; }
       void main() { result = vec4(gl_FragCoord.xy / iResolution, sample(iTime), 1); }""",
    """#define mainImage inner(out vec4, vec2); void mainImage(out vec4 c, vec2 p) { inner(c, p); c.b /= 10.; } void inner
       #define HW_PERFORMANCE 0
       float iGlobalTime = iTime;
       void mainImage(out vec4 c, vec2 p) { c = vec4(p / iResolution.xy, iGlobalTime, 1); }
       #ifdef ELSEWHERE
       uniform float iTime;
       void main() {}
       #endif"""], ids=["glslViewer", "ES 3.00", "macros"])
def test_other_players_forms_draw_the_same(sonarfx, text):
    sonarfx.write("other.FRAG", text)
    raw = sonarfx("render", "other.FRAG", "--size=16x16", "--time=2", "-o", "-", text=False).stdout
    picture = np.frombuffer(raw, "u1").reshape(16, 16, 4)
    ramp = (np.arange(16) + 0.5) / 16 * 255
    assert within(picture[..., 0], ramp[None, :]) and within(picture[..., 1], ramp[::-1, None])
    assert (picture[..., 2] == 51).all()


def test_init_prints_the_scene_that_stands_for_a_shader(sonarfx):
    scene = json.loads(sonarfx("init", "probe.glsl").stdout)
    assert scene == {"antialias": "none", "background": {"type": "probe.glsl"}}
    assert facts(sonarfx, scene)["fingerprint"] == json.loads(sonarfx("check", "probe.glsl", "--json").stdout)[0]["fingerprint"]
