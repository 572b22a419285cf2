"""Random scenes give the same pixels on every instruction set, with any number of threads, and
whichever frames were drawn before. SONARFX_SEEDS=FIRST:END tries other seeds than the usual few."""

import os
import random

import pytest

from harness import SANITIZED
from png_files import noise, png


FRAMES = 6  # at 4 a second: three before the animation ends, and three after
SEEDS = range(*map(int, os.environ.get("SONARFX_SEEDS", "0:4" if SANITIZED else "0:24").split(":")))
PATTERNS = ["bands", "clouds", "checker", "grid", "sea_map", "foam"]
TINTED_MESH = """\
v -1 0 -1 1 0 0
v 1 0 -1 0 1 0
v 0 0 1 0 0 1
v 0 2 0 1 1 1
f 1 2 3
f 1 4 2
f 2 4 3
f 3 4 1
"""


class Inventor(random.Random):
    """Makes one valid scene. Only one part of it is animated, so that work on the rest is reused."""

    def __init__(self, seed):
        super().__init__(seed)
        self.wildness = self.choice([0, 0, 0.03, 0.2])
        self.animated = ["camera", "objects", "surroundings", "effects"][seed % 4]

    def one_of(self, *options):
        return self.choice(options)

    def some(self, share=0.4, **values):
        return {key: value for key, value in values.items() if self.random() < share}

    def number(self, low, high, least=-1e9, most=1e9):
        """Usually from low to high, but now and then anything from least to most."""
        if self.random() < self.wildness:
            size = self.one_of(0, 1e-30, 1e-9, 1e-4, 1, 1e3, 1e6, 1e9)
            return min(max(self.one_of(size, size, -size), least), most)
        return min(max(round(self.uniform(low, high), self.one_of(0, 1, 3)), low), high)

    def value(self, low, high, least=-1e9, most=1e9, parts=1, of="effects"):
        """A number or a vector, often animated if it is of that part of the scene."""
        def make():
            numbers = [self.number(low, high, least, most) for _ in range(parts)]
            return numbers if parts > 1 else numbers[0]

        if of != self.animated or self.random() < 0.4:
            return make()
        return {"keys": [[0, make()], [0.6, make()], [0.7, make()]],
                "ease": self.one_of("linear", "smooth", "step")}

    def positive(self, low, high, most=1e9):
        return self.value(low, high, 1e-9, most)

    def color(self, of="effects"):
        return self.value(0, self.one_of(1, 1, 6), 0, parts=self.one_of(3, 4), of=of)

    def texture(self):
        if self.random() < 0.15:
            return self.one_of("white", "gray", "black")
        source = self.one_of({"pattern": self.choice(PATTERNS)}, {"file": "rgb.png"},
                             {"file": "rgba.png"})
        return source | self.some(
            tiling=self.value(-4, 12, parts=2), offset=self.value(-1, 1, parts=2),
            wrap=self.one_of("repeat", "clamp", "mirror"),
            filter=self.one_of("trilinear", "bilinear", "nearest"))

    def holdout(self):
        return {"type": "holdout"}

    def unlit(self):
        return {"type": "unlit"} | self.some(0.6, color=self.color(), texture=self.texture())

    def lambert(self):
        return self.unlit() | {"type": "lambert"} | self.some(emission=self.color())

    def sonar(self):
        return {"type": "sonar", "interval": self.positive(0.5, 8)} | self.some(
            mode="spherical", shading="vertex", origin=self.value(-3, 3, parts=3),
            base_color=self.color(), wave_color=self.color(), add_color=self.color(),
            amplitude=self.value(0, 8), exponent=self.positive(0.2, 30),
            speed=self.one_of(0, self.value(-9, 9)))

    def ripple(self):
        return {"type": "ripple"} | self.some(
            color=self.color(), threshold=self.value(0, 0.4, 0, 1.1), gradient=self.texture(),
            noise=self.texture(), speed=self.one_of([0, 0], self.value(-2, 2, parts=2)),
            edge_fade=False)

    def stage(self):
        return {"type": "stage"} | self.some(
            center=self.value(-2, 2, parts=3), spectra=self.value(0, 1, parts=4),
            ring_stride=self.value(0.1, 1, 1e-4), ring_drift=self.value(-2, 2),
            ring_thickness_max=self.value(0, 2), ring_emission=self.value(0, 20),
            grid_scale=self.positive(0.3, 4), pulse_outer=self.positive(1, 6),
            reflection_strength=self.value(0, 1), reflection_fade=self.value(0, 1, 0),
            reflection_blur=self.value(0, 0.2, 0, 1), bevel=self.value(-0.2, 0.2),
            reflection_scale=self.number(0.1, 1.5, 1e-9, 2))

    def ocean(self):
        textures = {name: self.texture() for name in ["light", "dark", "map", "bump", "wave", "noise"]}
        return {"type": "ocean"} | textures | self.some(
            depth=self.one_of("none", self.texture()), shore_width=self.positive(0.2, 5),
            shore_cells=[[0, 0], [1, 2], [2, 1]], refract=self.value(0, 0.1, 0, 0.1),
            water_speed=self.value(-9, 9), alpha=self.value(0, 1, 0, 1), pure=self.value(0, 1, 0, 1),
            pure_distance=[1, 9], glint=self.value(0, 3), swell_frequency=self.value(0, 99),
            foam_depth=self.positive(0.1, 1), wave_range=self.value(-1, 1))

    def effect(self):
        return self.one_of(self.lambert, self.lambert, self.unlit, self.holdout, self.sonar,
                           self.ripple, self.stage, self.ocean)()

    def thing(self):
        detailed = {"type": self.one_of("sphere", "disc", "plane", "cylinder"),
                    "segments": self.randint(3, 150), "rings": self.randint(2, 30)}
        mesh = self.one_of("cube", "cube", "quad", "disc", "capsule", "tinted.obj", detailed)
        grid = {"count": [self.randint(1, 3), self.randint(1, 2), self.randint(1, 2)]} | self.some(
            spacing=self.number(0, 2), turn=[20, 180, 20], grow=2)
        return {"mesh": mesh, "position": self.value(-2, 2, parts=3, of="objects")} | self.some(
            0.8, effect=self.one_of("shared", self.effect(), self.effect())) | self.some(
            rotation=self.value(-180, 180, parts=3, of="objects"), cull="none",
            scale=self.value(-2, 6, parts=3, of="objects")) | self.some(
            0.25, blend=self.one_of("opaque", "alpha", "additive"), order=self.randint(-1, 1),
            reflect=self.random() < 0.7, repeat=grid)

    def floor(self):
        return {"mesh": self.one_of("plane", "disc"), "scale": self.number(1, 30),
                "position": [0, self.number(-1, 0), 0],
                "effect": self.one_of(self.stage, self.stage, self.ocean, self.ocean, self.effect)()}

    def camera(self):
        position = [self.number(-4, 4), self.number(1, 6), self.number(-7, -1, most=-0.01)]
        return {"position": position, "orbit": self.value(-180, 180, of="camera")} | self.some(
            0.2, fov=self.value(20, 120, 0.001, 179, of="camera"), far=self.number(5, 50, 5),
            ortho_size=self.value(1, 6, 1e-9, of="camera"), near=self.number(0.1, 3, 1e-9, 3),
        ) | self.some(0.1, effect=self.effect())

    def post(self):
        bloom = self.some(0.7, threshold=self.value(0, 1.2, 0), intensity=self.value(0, 2, 0),
                          radius=self.positive(0.01, 0.6, 1))
        return self.some(bloom=bloom, exposure=self.value(-2, 2, -32, 32), dither=True,
                         tonemap=self.one_of("aces", "reinhard"), vignette=self.value(0, 1, 0, 1))

    def scene(self):
        objects = [self.floor() for _ in range(self.randint(1, 2))]
        objects += [self.thing() for _ in range(self.randint(2, 6))]
        size = self.one_of(*[[self.randint(20, 140), self.randint(20, 100)]] * 8,
                           [self.randint(1, 3), self.randint(1, 900)],
                           [self.randint(1, 900), self.randint(1, 3)])
        light = {"direction": [self.number(-1, 1), -1, self.number(-1, 1)],
                 "color": self.color("surroundings")} | self.some(0.7, shadows=True) | self.some(
            0.3, type=self.one_of("point", "spot"), position=[self.number(-3, 3), 4, self.number(-3, 3)],
            softness=self.number(0, 1, 0))
        return {"size": size, "fps": 4, "frames": FRAMES, "camera": self.camera(), "objects": objects,
                "effects": {"shared": self.effect()}, "depth": self.one_of(8, 16, 16),
                "antialias": self.one_of("none", "edges", "full", "best")} | self.some(
            background=self.one_of("transparent", self.color("surroundings")), color_space="linear",
            lights=self.one_of([], [light], [light, {}]), ambient=self.color("surroundings"),
            alpha="premultiplied", post=self.post()) | self.some(
            0.2, fog={"density": self.value(0, 0.3, 0, of="surroundings")},
            start_time=self.number(-1, 1), loop="crossfade", motion_blur={"samples": 2}, ambient_occlusion=True)


@pytest.mark.parametrize("seed", SEEDS)
def test_pixels_depend_on_the_scene_and_the_frame_alone(sonarfx, instruction_sets, seed):
    sonarfx.write("scene.json", Inventor(seed).scene())
    sonarfx.write("tinted.obj", TINTED_MESH)
    sonarfx.write("rgb.png", png(noise(1, 21, 13, 3)))
    sonarfx.write("rgba.png", png(noise(2, 8, 32, 4)))

    def hashes(isa, threads, *options):
        return sonarfx("hash", "scene.json", "--threads", threads, *options,
                       env={"SONARFX_ISA": isa}).stdout.splitlines()

    in_sequence = hashes(instruction_sets[-1], 1)
    assert len(in_sequence) == FRAMES
    for isa in instruction_sets[:-1]:
        assert hashes(isa, 1) == in_sequence, isa
    for frame, threads in (2, 2), (5, 3):
        assert hashes(instruction_sets[-1], threads, "--frames", frame) == [in_sequence[frame]]
