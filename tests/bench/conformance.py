"""Compares sonarfx's pixels with OpenGL's on the generated scenes, and exits 1 if they differ."""

import json
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from generator import FRAMES
from rig import CORES, Rig, argument_parser, overrides, print_heading, print_row
from scene_files import Array

# Two correct OpenGL drivers differ by about a third of these: edges and thresholds fall either way.
MEAN_ERROR = 0.3  # of 255
OUTLIER_LEVELS, OUTLIER_SHARE = 8, 0.001

STEP = 59
ACCURATE_FILTERING = {"GALLIVM_PERF": "no_aos_sampling,no_rho_approx,no_quad_lod"}
# In a picture four times as wide and high, the pixel (right, up) on each of the four samples.
SAMPLES = [(1, 0), (3, 1), (0, 2), (2, 3)]


def read_frames(rig: Rig) -> list[Array]:
    return [np.asarray(Image.open(rig.frames / f"{frame:04}.png").convert("RGB"), dtype=np.int16)
            for frame in range(0, FRAMES, STEP)]


def opengl_frames(rig: Rig, path: Path, antialias: str) -> list[Array]:
    if antialias != "full":
        rig.opengl(path, STEP, CORES, f"antialias={antialias}", env=ACCURATE_FILTERING)
        return read_frames(rig)
    # Mesa 22 shades its samples at the wrong places, so they are picked from a larger picture.
    scene = json.loads(path.read_text())
    same_mirror = [f"effects.{name}.reflection_scale={effect['reflection_scale'] / 4}"
                   for name, effect in scene.get("effects", {}).items()
                   if effect["type"] == "stage"]
    rig.opengl(path, STEP, 1, "antialias=none", f"size={[4 * side for side in scene['size']]}",
               *same_mirror, env=ACCURATE_FILTERING)
    return [np.round(np.mean([large[3 - up::4, right::4] for right, up in SAMPLES], axis=0))
            for large in read_frames(rig)]


def main() -> int:
    rig = Rig(argument_parser(__doc__).parse_args())
    print_heading("Pixels against OpenGL", "scene", "antialias", f"mean error (limit {MEAN_ERROR})",
                  f"pixels off by over {OUTLIER_LEVELS} (limit {OUTLIER_SHARE:.1%})", "result")
    passed = True
    for name, antialias in rig.cases():
        scene = rig.scenes[name]
        expected = opengl_frames(rig, scene, antialias)
        rig.render(scene, "--frames", f"0-{FRAMES - 1}x{STEP}",
                   *overrides(f"antialias={antialias}"))
        errors = [np.abs(ours - theirs) for ours, theirs in zip(read_frames(rig), expected)]
        mean = max(error.mean() for error in errors)
        outliers = max((error.max(axis=2) > OUTLIER_LEVELS).mean() for error in errors)
        agrees = bool(mean <= MEAN_ERROR and outliers <= OUTLIER_SHARE)
        print_row(name, antialias, f"{mean:.3f}", f"{outliers:.3%}",
                  "agrees" if agrees else "DIFFERS")
        passed &= agrees
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
