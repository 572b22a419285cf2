"""Writes the gallery's models, textures and music. Each has a seed of its own."""

import subprocess
from pathlib import Path

import numpy as np
from numpy.random import default_rng
from PIL import Image

import buildings
import choreography
import landscape
import music
import props
import textures
from dancer import dancer
from modelling import Array

SCENES = Path(__file__).resolve().parents[1]


def save_texture(texels: Array, path: Path) -> None:
    Image.fromarray((texels[::-1].squeeze() * 255).round().astype(np.uint8)).save(path, optimize=True, quality=85)


def save_music(samples: Array, path: Path) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-y", "-f", "s16le", "-ar", str(music.RATE), "-i", "-",
                    "-bitexact", "-compression_level", "12", str(path)],
                   input=(samples * 32767).round().astype("<i2").tobytes(), check=True)


def save_dancer(path: Path) -> None:
    figure = dancer()
    figure.stand(choreography.standing())
    for name, clip in choreography.CLIPS.items():
        figure.add_clip(name, clip)
    figure.save(path)


def main() -> None:
    faceted = {
        "island": landscape.island(default_rng(4)),
        "crag": landscape.crag(default_rng(2)),
        "boulders": landscape.boulders(default_rng(3)),
        "lily-pad": landscape.lily_pad(),
        "lotus": landscape.lotus(),
        "reeds": landscape.reeds(default_rng(1)),
        "lighthouse": buildings.lighthouse(),
        "brazier": buildings.brazier(),
        "fern": landscape.fern(default_rng(1)),
        "truss": props.truss(),
        "lantern": props.lantern(),
        "boat": props.boat(),
        "koi": props.koi(),
        "bars": props.bars(default_rng(1)),
        "crystal": props.crystal(),
    }
    for name, mesh in faceted.items():
        mesh.save(SCENES / f"models/{name}.obj")
    windowed = {
        "tower": buildings.tower(),
        "offices": buildings.offices(),
        "houses": buildings.houses(default_rng(1)),
    }
    for name, mesh in windowed.items():
        mesh.save(SCENES / f"models/{name}.obj", mapped="xz")
    buildings.abbey(default_rng(1)).save(SCENES / "models/abbey.obj", mapped="xyz")
    landscape.beach(default_rng(4)).save(SCENES / "models/beach.obj", smooth=True)
    props.submarine().save(SCENES / "models/submarine.obj", smooth=True)
    landscape.trench(default_rng(5)).save(SCENES / "models/trench.obj", smooth=True)
    save_dancer(SCENES / "models/dancer.glb")

    masonry, masonry_normals = textures.masonry(default_rng(1))
    pictures = {
        "shock-front.png": textures.shock_front(),
        "glow.png": textures.glow(),
        "beam.png": textures.beam(),
        "rings.png": textures.rings(),
        "rays.png": textures.rays(default_rng(1)),
        "windows.png": textures.windows(default_rng(1)),
        "facade.png": textures.facade(),
        "streets.png": textures.streets(),
        "masonry.jpg": masonry,
        "masonry-normals.jpg": masonry_normals,
    }
    for name, texels in pictures.items():
        save_texture(texels, SCENES / f"textures/{name}")

    save_music(music.track(default_rng(1)), SCENES / "audio/night-drive.flac")


if __name__ == "__main__":
    main()
