"""Scenes that strain one part of the renderer each."""

from generator import Generator, Recipe, floor
from rig import EXAMPLES
from scene_files import Json, write_track


def crowd(columns: int, rows: int) -> Recipe:
    """That many cubes on the same patch of ground, under the sonar."""
    def recipe(generator: Generator) -> Json:
        width, depth = 100 / columns, 100 / rows
        cubes = {"mesh": "cube", "scale": [0.6 * width, 1, 0.6 * depth],
                 "repeat": {"count": [columns, 1, rows], "spacing": [width, 1, depth],
                            "stretch": [1, 3, 1], "turn": [0, 15, 0], "anchor": "base"}}
        return {"camera": {"position": generator.flight([-20, 45, -60], [20, 40, -55]),
                           "effect": generator.sonar()}, "objects": [cubes]}
    return recipe


def hills(cells: int) -> Recipe:
    return lambda generator: generator.terrain(cells)


def behind_a_wall(generator: Generator) -> Json:
    """3,000 domed towers of 2,400 triangles each, most of them behind the wall of a yard."""
    towers = {"mesh": "capsule", "position": [0, 0, 95], "scale": [2, 4, 2],
              "repeat": {"count": [60, 1, 50], "spacing": [3, 1, 3], "stretch": [1, 2, 1]}}
    wall = {"mesh": "cube", "position": [-22, 6, 10], "scale": [50, 12, 1]}
    return {"camera": {"position": generator.flight([-4, 2, -8], [-1, 2, -7]),
                       "look_at": [-4, 4, 10], "effect": generator.sonar()},
            "objects": [{"mesh": "plane", "scale": 40}, towers, wall]}


def dancers(clip: str | None) -> Recipe:
    """A hundred figures, each at its own point of the clip, or standing."""
    def dancer(index: int) -> Json:
        playing = {"animation": {"clip": clip, "start": index / 37}} if clip else {}
        return {"mesh": str(EXAMPLES / "models/dancer.glb"),
                "position": [1.4 * (index % 10) - 6.3, 0, 1.4 * (index // 10)], **playing}
    return lambda generator: {
        "camera": {"position": generator.flight([-3, 6, -7], [3, 6, -7]), "look_at": [0, 0, 4]},
        "objects": [floor(60, "lambert"), *map(dancer, range(100))]}


def grazing_texture(generator: Generator) -> Json:
    channels = [generator.noise(4096, features) for features in (40, 400)]
    texture = generator.texture("ground", *channels, 1 - channels[1], tiling=[8, 8])
    return {"camera": {"position": generator.flight([0, 1.5, -90], [5, 1.5, -70]),
                       "look_at": [0, -25, 20]},
            "objects": [floor(200, {"type": "lambert", "texture": texture})]}


def blended_layers(generator: Generator) -> Json:
    """Ten textured sheets, each of which fills the picture."""
    def sheet(layer: int) -> Json:
        texture = {"pattern": "clouds", "seed": layer, "tiling": [4, 4]}
        color = [*generator.random.uniform(0.2, 1, 3), 0.25]
        return {"mesh": "quad", "position": [0, 0, layer], "scale": 60, "blend": "alpha",
                "effect": {"type": "unlit", "color": color, "texture": texture}}
    return {"camera": {"position": generator.flight([-1, 1, -10], [1, -1, -9])},
            "objects": [sheet(layer) for layer in range(10)]}


def moving_shore(generator: Generator) -> Json:
    scene = generator.ocean()
    scene["effects"]["sea"]["depth"] = "auto"
    scene["objects"][1]["position"] = {"from": [-4, 0, 0], "per_second": [2, 0, 0]}
    return scene


def long_track(generator: Generator) -> Json:
    """The stage, following ten minutes of sound."""
    scene = generator.stage()
    del scene["effects"]["stage"]["spectra"]
    return scene | {"audio": {"file": write_track(generator.folder / "track.wav", 600)}}
