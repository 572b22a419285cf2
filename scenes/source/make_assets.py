"""Writes the gallery's models, textures and music. Each has a seed of its own."""

import subprocess
from pathlib import Path

import numpy as np
from numpy.random import default_rng
from PIL import Image

import choreography
import landscape
import music
import props
import textures
from dancer import dancer
from modelling import Array

SCENES = Path(__file__).resolve().parents[1]


def save_texture(texels: Array, path: Path) -> None:
    Image.fromarray((texels[::-1].squeeze() * 255).round().astype(np.uint8)).save(path, optimize=True)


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
        "tower": props.tower(),
        "lighthouse": props.lighthouse(),
        "boat": props.boat(),
        "submarine": props.submarine(),
        "koi": props.koi(),
        "bars": props.bars(default_rng(1)),
        "crystal": props.crystal(),
    }
    for name, mesh in faceted.items():
        mesh.save(SCENES / f"models/{name}.obj")
    landscape.trench(default_rng(5)).save(SCENES / "models/trench.obj", smooth=True)
    save_dancer(SCENES / "models/dancer.glb")

    pictures = {
        "shock-front": textures.shock_front(),
        "glow": textures.glow(),
        "rings": textures.rings(),
        "rays": textures.rays(default_rng(1)),
        "windows": textures.windows(default_rng(1)),
    }
    for name, texels in pictures.items():
        save_texture(texels, SCENES / f"textures/{name}.png")

    save_music(music.track(default_rng(1)), SCENES / "audio/night-drive.flac")


if __name__ == "__main__":
    main()
