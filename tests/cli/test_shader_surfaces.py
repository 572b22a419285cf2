"""Surface shaders: their inputs, their lighting, and the built-in effects written as GLSL."""

import numpy as np
import pytest

from harness import ROOT
from shader_scenes import FLAT, card, color_of, error_of, frames, picture_file, within

PROBE = """
uniform int show;
uniform vec3 lift, turn;
void vertex(inout Vertex v) {
    v.position += lift;
    v.color.rgb = vec3(.2, v.uv.x, -v.normal.z);
}
void surface(inout Surface s) {
    vec3 shown[9] = vec3[](s.position / 4. + .5, s.local + .5, s.tangent / 2. + .5, s.color.rgb, s.view / 2. + .5,
                           vec3(s.screen, s.depth / 25.), s.normal / 2. + .5,
                           vec3(.5 + 4. * dFdx(s.uv).x, .5 + 4. * dFdy(s.uv).y, s.front), vec3(s.uv, 0));
    if (show >= 0) {
        s.albedo = vec3(0);
        s.emission = shown[show];
    }
    s.normal += turn;
}
"""

SONAR = """
uniform vec3 origin, direction = vec3(0, 0, 1);
uniform bool spherical;
uniform vec3 base_color = vec3(.2);         // [color]
uniform vec3 wave_color = vec3(1, .2, .2);  // [color]
uniform float amplitude = 2., exponent = 22., interval = 20.;
uniform float speed = 10.;                  // [rate, period 20]

void surface(inout Surface s) {
    float along = spherical ? distance(s.position, origin) : dot(s.position, normalize(direction));
    float phase = fract((along - speed) / interval);
    float crest = (pow(phase, exponent) + pow(1. - phase, 4. * exponent)) / 2.;
    s.albedo = base_color;
    s.emission = wave_color * amplitude * crest;
}
"""

RIPPLE = """
uniform vec3 color = vec3(1);     // [color]
uniform float threshold = .08;
uniform vec2 speed = vec2(0, -1); // [rate, period 1]
uniform sampler2D gradient;       // [data, bands]
uniform sampler2D noise;          // [data, clouds]

void surface(inout Surface s) {
    float ring = texture(gradient, s.uv + speed).r * (1. - s.uv.y);
    float holes = 1. - texture(noise, s.uv * vec2(2, 1) + speed).r;
    if (ring - holes < threshold) discard;
    s.albedo = vec3(0);
    s.emission = color;
}
"""

RAMP = (np.arange(16) + 0.5) / 16
X, Y = np.meshgrid(RAMP, RAMP[::-1])
ONE = np.ones((16, 16))

YARD = {"size": [96, 54], "camera": {"position": [2, 6, -14]},
        "lights": [{}, {"direction": [1, -0.2, -0.3], "color": [0.2, 0.3, 0.6]}]}
THINGS = [{"mesh": "plane", "scale": 4}, {"mesh": "sphere", "scale": 5}, {"mesh": "cube", "position": [6, 1, 0], "scale": 3}]


@pytest.fixture(autouse=True)
def files(sonarfx):
    for name, text in [("probe", PROBE), ("sonar", SONAR), ("ripple", RIPPLE), ("empty", "void surface(inout Surface s) {}")]:
        sonarfx.write(f"{name}.glsl", text)


@pytest.mark.parametrize("show, expected", enumerate([
    [X / 2 + 0.25, Y / 2 + 0.25, ONE / 2], [X, Y, ONE / 2], [ONE, ONE / 2, ONE / 2], [ONE / 5, X, ONE],
    [ONE / 2, ONE / 2, 0 * ONE], [X, Y, ONE / 5], [ONE / 2, ONE / 2, 0 * ONE], [0.75 * ONE, 0.75 * ONE, ONE], [X, Y, 0 * ONE]]),
    ids=["position", "local", "tangent", "color", "view", "screen and depth", "normal", "derivatives and front", "uv"])
def test_each_input_of_a_square_before_the_camera(sonarfx, show, expected):
    assert within(sonarfx.picture(card("probe.glsl", show=show))[..., :3], 255 * np.dstack(expected), 0.51)


def test_an_input_that_is_only_copied_arrives_too(sonarfx):
    sonarfx.write("copy.glsl", "void surface(inout Surface s) { s.albedo = vec3(0); s.emission = vec3(s.uv, s.normal.y); }")
    tilted = sonarfx.picture(card("copy.glsl"), "--set=objects[0].rotation=[30,0,0]", "--set=objects[0].scale=[2,2.309401,1]")
    assert within(tilted[..., :3], 255 * np.dstack([X, Y, ONE / 2]), 0.6)


def test_a_back_face_knows_that_it_is_one(sonarfx):
    turned = ["--set=objects[0].rotation=[0,180,0]", "--set=objects[0].cull=none"]
    assert color_of(sonarfx, card("probe.glsl", show=7), *turned) == [64, 191, 0, 255]


def test_the_position_is_the_worlds_far_from_the_origin_too(sonarfx):
    far = ["--set=camera.position=[0,0,99995]", "--set=camera.look_at=[0,0,100000]", "--set=objects[0].position=[0,0,100000]"]
    assert (sonarfx.picture(card("probe.glsl", show=0), *far)[..., 2] == 255).all()


def test_moved_vertices_are_drawn_even_from_outside_the_view(sonarfx):
    picture = sonarfx.picture(card("probe.glsl", show=-1, lift=[-49.5, 0, 0]), "--set=objects[0].position=[100,0,0]")
    assert (picture[:, :8, 0] == 0).all() and (picture[:, 8:, 0] == 255).all()


def test_the_light_falls_on_the_shaders_normal(sonarfx):
    scene = card("probe.glsl", show=-1, turn=[0, 3 ** 0.5, 0], material={"color": [0.8, 0.4, 0], "emission": [0, 0, 0.2]})
    assert color_of(sonarfx, scene) == [102, 51, 51, 255]


def test_a_shader_that_writes_roughness_has_a_highlight(sonarfx):
    sonarfx.write("gloss.glsl", "uniform float m, r = 1.;\nvoid surface(inout Surface s) { s.metallic = m; s.roughness = r; }")
    # Seen and lit head on, GGX gives a metal F0 / (4 alpha^2) of the light, where alpha is roughness^2.
    scene = card("gloss.glsl", m=1, r=0.5 ** 0.5, material={"color": [0.8, 0.4, 0.2]})
    assert within(color_of(sonarfx, scene)[:3], [204, 102, 51], 8)
    assert within(color_of(sonarfx, scene, "--set=objects[0].effect.r=0.3")[:3], 255)


def test_a_changed_normal_keeps_lamps_and_shadows(sonarfx):
    lights = [{"type": "point", "position": [-3, 9, -2], "color": [40, 30, 20], "shadows": True}]
    scene = {**YARD, "lights": lights, "objects": THINGS}
    shaded = sonarfx.picture({**scene, "objects": [{**THINGS[0], "effect": {"type": "probe.glsl", "show": -1}}, *THINGS[1:]]})
    assert within(shaded, sonarfx.picture(scene), 2)


@pytest.mark.parametrize("color_space", ["gamma", "linear"])
def test_an_empty_function_changes_nothing(sonarfx, color_space):
    sonarfx.write("m.obj", "mtllib m.mtl\nv -2 0 -4 1 0 0\nv 2 0 -4 0 1 0\nv 0 4 -4 1 1 1\nvt 0 0\nvt 1 0\nvt 0 1\n"
                           "usemtl m\nf 3/3 2/2 1/1\n")
    sonarfx.write("m.mtl", "newmtl m\nKd 1 0.8 0.6\nmap_Kd t.png\n")
    sonarfx.write("t.png", picture_file([[[255, 90, 9], [90, 255, 200]]]))
    scene = {**YARD, "color_space": color_space, "fog": {"density": 0.03},
             "objects": [*THINGS, {"mesh": "m.obj", "cull": "none"}, {"mesh": str(ROOT / "scenes/models/boat.obj"), "position": [-6, 0, 0]}]}
    assert within(sonarfx.picture(scene, "--set=camera.effect=empty.glsl"), sonarfx.picture(scene))


def test_alpha_blends_and_the_scene_behind_can_be_read(sonarfx):
    sonarfx.write("glass.glsl", """
        uniform float cover = 1.;
        void surface(inout Surface s) {
            s.albedo = vec3(0);
            s.emission = vec3((sceneDepth(s.screen) - s.depth) / 10., sceneColor(s.screen).bg);
            s.alpha = cover;
        }""")
    scene = card("glass.glsl")
    scene["objects"].append({"mesh": "quad", "scale": 2, "position": [0, 0, 2], "effect": {"type": "unlit", "color": [0, 0.4, 0.8]}})
    assert color_of(sonarfx, scene) == [51, 204, 102, 255]
    assert color_of(sonarfx, scene, "--set=objects[0].effect.cover=0.4") == [20, 143, 163, 255]


def test_discarding_within_a_function_leaves_the_other_fragments_their_values(sonarfx):
    sonarfx.write("cut.glsl", """
        void cut(inout Surface s) {
            s.emission.g = s.uv.x;
            if (s.uv.x < .25) discard;
            if (s.uv.x < .5) return;
            s.emission.g = 1.;
        }
        void surface(inout Surface s) { cut(s); s.albedo = vec3(0); s.emission.r = 1.; }""")
    row = sonarfx.picture(card("cut.glsl"))[3, 2::4, :2]
    assert row.tolist() == [[0, 0], [255, 104], [255, 255], [255, 255]]


def test_a_shader_that_only_discards_stays_opaque(sonarfx):
    near = {"mesh": "disc", "rotation": [-90, 0, 0], "scale": 9, "effect": {"type": "ripple.glsl", "threshold": -1}}
    far = {**near, "position": [0, 0, 1], "order": 1, "effect": {**near["effect"], "color": [1, 0, 0]}}
    assert color_of(sonarfx, {**FLAT, "objects": [near, far]}) == [255, 255, 255, 255]


@pytest.mark.parametrize("antialias", ["none", "edges", "full"])
@pytest.mark.parametrize("own, built_in", [({"direction": [1, 0, 2]}, {"direction": [1, 0, 2]}),
                                           ({"spherical": True, "origin": [3, 0, 1]}, {"mode": "spherical", "origin": [3, 0, 1]})])
def test_the_sonar_as_glsl_matches_the_built_in_one_in_a_mirror_too(sonarfx, own, built_in, antialias):
    def drawn(effect):
        objects = [{**thing, "position": [6 * i, 2.5, 0], "effect": effect} for i, thing in enumerate(THINGS[1:])]
        floor = {"mesh": "plane", "scale": 4, "effect": "stage"}
        return frames(sonarfx, {**YARD, "antialias": antialias, "objects": [floor, *objects]}, "--frames=3,9")

    expected = drawn({"type": "sonar", **built_in})
    assert not within(*expected, 50) and within(drawn({"type": "sonar.glsl", **own}), expected, 2)


def test_the_ripple_as_glsl_matches_the_built_in_one(sonarfx):
    def drawn(effect):
        return frames(sonarfx, {**YARD, "size": [192, 108], "objects": [{"mesh": "disc", "scale": 9, "effect": effect}]}, "--frames=7,20")

    expected, actual = drawn("ripple"), drawn("ripple.glsl")
    assert (expected[..., 0] == 255).mean() > 0.02
    assert (np.abs(actual - expected).max(axis=3) > 2).mean() < 0.0005


def test_a_rate_with_a_period_closes_an_exact_loop(sonarfx):
    scene = {**card("sonar.glsl", speed=9, direction=[9, 0, 0.1], exponent=2), "loop": "exact", "duration": 2}
    sonarfx.write("loop.json", scene)
    assert "moved from 9 to 10" in sonarfx("check", "loop.json").stderr
    assert np.array_equal(sonarfx.picture(scene, time=0.5), sonarfx.picture(scene, time=2e6 + 0.5))
    sonarfx.write("clock.glsl", "uniform float r = 1.; // [rate]\nvoid surface(inout Surface s) { s.albedo.r = iTime; }")
    assert "reads iTime" in error_of(sonarfx, {**card("clock.glsl"), "loop": "exact"})
    sonarfx.write("rate.glsl", "uniform float r = 1.; // [rate]\nvoid surface(inout Surface s) { s.albedo.r = r; }")
    assert "does not say when this repeats" in error_of(sonarfx, {**card("rate.glsl"), "loop": "exact"})


def test_a_surface_shader_stands_for_a_scene_and_is_no_picture(sonarfx):
    raw = sonarfx("render", "sonar.glsl", "--size=32x18", "--time=0.02", "-o", "-", text=False).stdout
    assert np.frombuffer(raw, "u1").reshape(18, 32, 4)[9, 16, 0] > 100
    assert "draws surfaces" in error_of(sonarfx, {"post": {"effects": ["sonar.glsl"]}})
