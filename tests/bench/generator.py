"""The scenes that sonarfx and OpenGL both draw. A seed varies layouts, cameras and parameters."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any, Callable

import numpy as np

from scene_files import Array, Json, noise, write_surface, write_texture

TAU = 2 * np.pi
FRAMES = 120


def floor(side: float, effect: str | Json, height: float = 0) -> Json:
    return {"mesh": "quad", "position": [0, height, 0], "rotation": [90, 0, 0],
            "scale": [side, side, 1], "effect": effect}


class Generator:
    """Makes one scene, and writes the files that it needs into a folder."""

    def __init__(self, folder: Path, seed: int) -> None:
        self.folder = folder
        self.random = np.random.default_rng(seed)

    def near(self, value: Any, spread: float = 0.15) -> Any:
        factors = self.random.uniform(1 - spread, 1 + spread, np.shape(value))
        return np.round(np.multiply(value, factors), 3).tolist()

    def flight(self, start: list[float], end: list[float]) -> Json:
        return {"keys": [[0, self.near(start, 0.1)], [4, self.near(end, 0.1)]]}

    def noise(self, size: int, features: float) -> Array:
        return noise(self.random, size, features)

    def texture(self, name: str, *channels: Array | float, **options: Any) -> Json:
        return write_texture(self.folder / f"{name}.png", *channels, **options)

    def lambert(self, *color: float) -> Json:
        return {"type": "lambert", "color": self.near(color)}

    def sonar(self, **changes: Any) -> Json:
        return {"type": "sonar", "mode": "spherical", "origin": self.near([1, 0, 2]),
                "direction": self.near([0.3, 0.1, 1]), "base_color": self.near([0.2, 0.2, 0.2]),
                "wave_color": self.near([0.85, 0.2, 0.2]), "add_color": [0, 0, 0.02],
                "amplitude": self.near(2), "exponent": self.near(22), "interval": self.near(20),
                "speed": self.near(10), **changes}

    @cached_property
    def ball(self) -> str:
        return write_surface(self.folder / "ball.obj", 48, 24, lambda u, v: (
            np.cos(TAU * u) * np.sin(np.pi * v) / 2, -np.cos(np.pi * v) / 2,
            np.sin(TAU * u) * np.sin(np.pi * v) / 2))

    def city(self) -> Json:
        objects = [floor(400, "plain")]
        for x in range(-20, 20):
            for z in range(-20, 20):
                height = round(0.5 + 7 * self.random.random() ** 3, 2)
                objects.append({"mesh": "cube", "position": [3 * x + 1.5, height / 2, 3 * z],
                                "rotation": [0, int(self.random.integers(-12, 12)), 0],
                                "scale": [self.near(1.6), height, self.near(1.6)]})
        return {"camera": {"position": self.flight([-14, 17, -34], [10, 14, -28]), "fov": 55,
                           "effect": self.sonar()},
                "effects": {"plain": self.lambert(0.6, 0.6, 0.6)}, "objects": objects}

    def still_city(self) -> Json:
        return self.city() | {"camera": {"position": self.near([-14, 17, -34]), "fov": 55,
                                         "effect": self.sonar(mode="directional")}}

    def terrain(self, cells: int = 500) -> Json:
        """Hills of 2 * cells * cells triangles."""
        waves = [(self.random.uniform(0, TAU), self.random.integers(2, 12) * 2 ** (octave + 1),
                  self.random.uniform(0, TAU), 1.6 * 2.2 ** -octave)
                 for octave in range(4) for _ in range(4)]

        def hills(u: Array, v: Array) -> tuple[Array, Array, Array]:
            heights = np.zeros_like(u)
            for angle, frequency, phase, size in waves:
                along = u * np.cos(angle) + v * np.sin(angle)
                heights += size * np.sin(frequency * along + phase)
            return 160 * u - 80, heights, 160 * v - 80

        mesh = write_surface(self.folder / f"terrain-{cells}.obj", cells, cells, hills)
        return {"camera": {"position": self.flight([-20, 32, -55], [20, 28, -50]),
                           "look_at": [0, 0, -10],
                           "effect": self.sonar(wave_color=self.near([0.1, 0.7, 0.8]))},
                "objects": [{"mesh": mesh}]}

    def balls(self) -> Json:
        effect = self.sonar(shading="vertex", interval=self.near(7), speed=self.near(3),
                            exponent=self.near(6))
        return {"camera": {"position": self.flight([-3, 8, -11], [3, 7, -10]),
                           "look_at": [0, 0, -1], "effect": effect},
                "lights": [{"direction": self.near([-0.4, -0.7, 0.5]), "color": [0.45, 0.45, 0.5]}],
                "objects": [{"mesh": self.ball, "position": [2.2 * x, 0, 2.2 * z],
                             "scale": self.near([2, 2, 2])}
                            for x in range(-4, 5) for z in range(-3, 4)]}

    def ripple(self) -> Json:
        bands = np.sin(3 * np.pi * np.linspace(0, 1, 256)[:, None] + np.zeros(256)) ** 2
        effect = {"type": "ripple", "threshold": self.near(0.08), "speed": self.near([0.05, -0.3]),
                  "gradient": self.texture("bands", bands, filter="bilinear"),
                  "noise": self.texture("erosion", 0.35 + 0.8 * self.noise(256, 6), tiling=[3, 2],
                                        filter="bilinear")}
        return {"camera": {"position": self.near([0, 6.5, -4.5], 0.05), "look_at": [0, 0, -0.6]},
                "objects": [floor(40, self.lambert(0.1, 0.45, 0.8)),
                            {"mesh": {"type": "disc", "segments": 96, "rings": 16},
                             "position": [0, 0.02, 0], "scale": [7, 1, 7], "effect": effect}]}

    def stage(self) -> Json:
        figures = [{"mesh": "cube" if i % 2 else self.ball, "effect": "warm" if i % 3 else "cool",
                    "position": [3.2 * np.sin(i * TAU / 9), self.near(0.9),
                                 3.2 * np.cos(i * TAU / 9) + 1],
                    "rotation": self.near([20, 35 * i, 10]), "scale": self.near([0.9, 1.2, 0.9])}
                   for i in range(9)]
        stage = {"type": "stage", "center": self.near([0.2, 0, 0.5]), "ring_stride": self.near(0.2),
                 "spectra": self.near([0.3, 0.15, 0.5, 0.3]), "ring_emission": self.near(10),
                 "grid_color": self.near([0.2, 0.3, 0.5]), "grid_emission": self.near(8),
                 "reflection_strength": self.near(0.5), "reflection_scale": 0.5}
        cool = self.lambert(0.3, 0.6, 0.85) | {"emission": [0.1, 0.2, 0.3]}
        return {"camera": {"position": self.flight([-2, 3.6, -6.5], [2, 3, -6])},
                "effects": {"warm": self.lambert(0.85, 0.5, 0.3), "cool": cool, "stage": stage},
                "objects": [floor(40, "stage"), *figures]}

    def sea_textures(self) -> Json:
        x, y = np.meshgrid(np.linspace(-1, 1, 512), np.linspace(-1, 1, 512))
        coast = (np.hypot(x, y) - 0.06 - 0.08 * self.noise(512, 5)) / 0.2
        swell, tint = self.noise(256, 10), self.noise(256, 4)
        dx, dy = (11 * (np.roll(swell, -1, axis) - np.roll(swell, 1, axis)) for axis in (1, 0))
        length = 2 * np.sqrt(1 + dx ** 2 + dy ** 2)
        teeth = np.clip(1.6 * (3 * np.linspace(0, 1, 256) % 1) - 0.6 + np.zeros((4, 1)), 0, 1) ** 2
        return {
            "dark": self.texture("dark", 0.02 * tint, 0.2 + 0.08 * tint, 0.38 + 0.1 * tint,
                                 tiling=[3, 3]),
            "light": self.texture("light", 0.05 + 0.05 * tint, 0.36 + 0.1 * tint, 0.5 + 0.1 * tint,
                                  tiling=[3, 3]),
            "map": self.texture("map", self.noise(256, 8), self.noise(256, 8),
                                self.noise(256, 24) ** 2, self.noise(256, 24) ** 2, tiling=[5, 5]),
            "bump": self.texture("bump", 0.5 - dx / length, 0.5 - dy / length, 0.5 + 1 / length,
                                 tiling=[6, 6]),
            "depth": self.texture("depth", 1, 1, 1, coast, wrap="clamp"),
            "wave": self.texture("wave", teeth, teeth, teeth, filter="bilinear"),
            "noise": self.texture("clouds", 0.3 + 0.7 * self.noise(128, 3), tiling=[4, 4])}

    def ocean(self) -> Json:
        sea = {"type": "ocean", **self.sea_textures(), "swell_frequency": self.near(75),
               "glint": self.near(1.3, 0.1), "water_speed": self.near(1), "pure": self.near(0.15),
               "refract": self.near(0.03), "strength": self.near(0.5),
               "pure_color": [0.03, 0.3, 0.5], "foam_depth": self.near(0.85, 0.1)}
        return {"camera": {"position": self.flight([-4, 15, -13], [4, 13, -12]), "fov": 50},
                "effects": {"sea": sea},
                "objects": [floor(60, self.lambert(0.85, 0.75, 0.5), height=-0.5),
                            {"name": "island", "mesh": self.ball, "scale": [6, 2.5, 6],
                             "effect": self.lambert(0.3, 0.6, 0.2)},
                            floor(60, "sea")]}


Recipe = Callable[[Generator], Json]

# Each scene, and the anti-aliasing that its effect needs for smooth edges.
SCENES: dict[str, tuple[Recipe, str]] = {
    "sonar-city": (Generator.city, "edges"),
    "sonar-city-still": (Generator.still_city, "edges"),
    "sonar-terrain": (Generator.terrain, "edges"),
    "sonar-vertex": (Generator.balls, "edges"),
    "ripple": (Generator.ripple, "full"),
    "stage": (Generator.stage, "full"),
    "ocean": (Generator.ocean, "edges"),
}


class Scenes:
    """The generated scenes of one seed. Each is written when first asked for, and then kept."""

    def __init__(self, work: Path, seed: int) -> None:
        self.folder = work / f"seed-{seed}"
        self.seed = seed

    def make(self, name: str, recipe: Recipe, antialias: str = "edges") -> Path:
        path = self.folder / name / f"{name}.json"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            scene = {"size": [1920, 1080], "fps": 30, "frames": FRAMES, "antialias": antialias,
                     **recipe(Generator(path.parent, self.seed))}
            path.write_text(json.dumps(scene))
        return path

    def __getitem__(self, name: str) -> Path:
        return self.make(name, *SCENES[name])
