"""What the example scenes, users' shaders, lighting and skinning cost at default settings."""

import shutil
import statistics
from pathlib import Path

import workloads
from rig import EXAMPLES, Rig, Word, first, overrides, print_heading, print_row, run


def milliseconds_a_frame(rig: Rig, scene: Path, *settings: str, frames: int = 22,
                         tries: int = 2) -> float:
    """At 1920×1080, without what a run of two frames takes."""
    options: list[Word] = ["--size", "1920x1080", *overrides(*settings)]
    short, long = (rig.render(scene, *options, *first(count), tries=tries) for count in (2, frames))
    return 1000 * (long - short) / (frames - 2)


def gallery(rig: Rig) -> None:
    print_heading("The gallery, at 1920×1080", "scene", "ms a frame")
    for scene in sorted(EXAMPLES.glob("*.json")):
        print_row(scene.stem, f"{milliseconds_a_frame(rig, scene):.1f}")


def shaders(rig: Rig) -> None:
    print_heading("The library of shaders", "scene", "first picture, s", "with a cache, s",
                  "ms a frame at 1920×1080")
    cache = rig.work / "shader-cache"
    for scene in sorted(EXAMPLES.glob("shaders/*.json")):
        shutil.rmtree(cache, ignore_errors=True)
        rig.clear_frames()
        picture = rig.render_command(scene, *first(1), "--size", "320x180")
        cold, warm = (run(picture, env={"XDG_CACHE_HOME": str(cache.resolve())}) for _ in range(2))
        print_row(scene.stem, f"{cold:.2f}", f"{warm:.2f}",
                  f"{milliseconds_a_frame(rig, scene):.1f}")


def lighting(rig: Rig) -> None:
    print_heading("Lighting, in ms a frame at 1920×1080", "scene", "plain", "a shadowed sun",
                  "adds", "ambient occlusion", "adds")
    scenes = {"sonar-city": (rig.scenes["sonar-city"], 120), "ocean": (rig.scenes["ocean"], 42),
              "the gallery's city": (EXAMPLES / "sonar-city.json", 22),
              "the gallery's island": (EXAMPLES / "ocean-island.json", 22)}
    off = ("lights.0.shadows=false", "ambient_occlusion=false")
    variants = (off, (*off, "lights.0.shadows=true"), (*off, "ambient_occlusion=true"))
    for name, (scene, frames) in scenes.items():
        # By turns, since a shared machine's speed drifts by more than a feature may cost.
        rounds = [[milliseconds_a_frame(rig, scene, *settings, frames=frames, tries=1)
                   for settings in variants] for _ in range(7)]
        plain, *lit = (statistics.median(times) for times in zip(*rounds))
        print_row(name, f"{plain:.1f}",
                  *(cell for time in lit for cell in (f"{time:.1f}", f"{time / plain - 1:.0%}")))


def skinning(rig: Rig) -> None:
    print_heading("100 skinned dancers, in ms a frame at 1920×1080", "standing", "dancing",
                  "factor")
    still, dancing = (milliseconds_a_frame(rig, rig.scenes.make(name, workloads.dancers(clip)))
                      for name, clip in (("standing", None), ("dancing", "groove")))
    print_row(f"{still:.1f}", f"{dancing:.1f}", f"{dancing / still:.2f}")
