"""The benchmark. Prints Markdown tables; README.md gives the method behind each."""

import platform
import re
import subprocess
import sys
from pathlib import Path
from typing import Callable

import against_opengl
import features
import workloads
from generator import FRAMES
from rig import (CORES, HERE, Rig, Word, argument_parser, first, output_of, overrides,
                 print_heading, print_row, run)

BLOOM = 'post={"bloom": {"threshold": 0.6}}'
# Straight down on about 67 by 38 of its 160 by 160 units.
TENTH_OF_TERRAIN = ('camera.position={"from": [0, 33, 0], "per_second": [1, 0, 0]}',
                    "camera.look_at=[0, 0, 1]")


def threads(rig: Rig) -> None:
    if CORES < 2:
        print("\nThread scaling needs two cores.", flush=True)
        return
    print_heading("Threads", "job", "1 thread", f"{CORES} threads", "speed-up", "serial share",
                  "bound on 64 cores", "loading", "speed-up after it")
    jobs: dict[str, list[Word]] = {"sequence": [],
                                   "one 4K picture": [*first(1), "--size", "3840x2160"]}
    for name in ("sonar-city", "stage", "ocean"):
        loading = min(run([rig.program, "check", rig.scenes[name], "--quiet"]) for _ in range(9))
        for job, options in jobs.items():
            one, many = (rig.render(rig.scenes[name], *options, "--threads", count,
                                    tries=9 if options else 3) for count in (1, CORES))
            serial = max(0, (CORES * many / one - 1) / (CORES - 1))  # Amdahl's law
            print_row(f"{name}, {job}", f"{one:.3f} s", f"{many:.3f} s", f"{one / many:.2f}x",
                      f"{serial:.1%}", f"{1 / (serial + (1 - serial) / 64):.0f}x",
                      f"{loading:.3f} s", f"{(one - loading) / (many - loading):.2f}x")


def start(rig: Rig) -> None:
    print_heading("One 256×256 frame, as a whole process", "`init` scene", "ms")
    for effect in re.findall(r"^\w+", output_of(rig.program, "effects"), re.MULTILINE):
        scene = rig.work / "init.json"
        scene.write_text(output_of(rig.program, "init", effect))
        seconds = rig.render(scene, *first(1), "--size", "256x256", tries=9)
        print_row(effect, f"{1000 * seconds:.1f}")


def bloom(rig: Rig) -> None:
    print_heading("Bloom, in ms a frame at 1920×1080", "scene", "without", "with", "cost")
    frames = 60
    for name in ("sonar-city", "stage"):
        plain, glowing = (1000 / frames * rig.render(rig.scenes[name], *options, tries=2)
                          for options in (first(frames), first(frames) + overrides(BLOOM)))
        print_row(name, f"{plain:.1f}", f"{glowing:.1f}", f"{glowing - plain:.1f}")


def memory(rig: Rig) -> None:
    print_heading("Peak memory", "job", "MB")
    jobs: list[tuple[str, str, list[Word]]] = [
        ("sonar-city", "10 frames, 2 threads", [*overrides("frames=10"), "--threads", 2]),
        ("sonar-city", "1,000 frames, 2 threads", [*overrides("frames=1000"), "--threads", 2]),
        ("sonar-city", "64 threads", ["--threads", 64]),
        ("stage", "with bloom, 64 threads", [*overrides(BLOOM), "--threads", 64]),
        ("stage", "one 8K frame with bloom", [*overrides(BLOOM), *first(1), "--size", "7680x4320"]),
    ]
    for name, job, options in jobs:
        print_row(f"{name}, {job}", f"{rig.measure_render(rig.scenes[name], *options)[1]:.0f}")


def resume(rig: Rig) -> None:
    print_heading("`--resume` over 1,000 finished frames at 1920×1080", "scene", "render",
                  "resume", "share")
    for name in ("sonar-city", "ocean"):
        scene, options = rig.scenes[name], overrides("frames=1000")
        whole = rig.render(scene, *options)
        again = min(run(rig.render_command(scene, *options, "--resume")) for _ in range(2))
        print_row(name, f"{whole:.2f} s", f"{again:.3f} s", f"1/{whole / again:.0f}")


def scaling(rig: Rig) -> None:
    print_heading("Ten times the work", "what grows", "from", "to", "factor")
    city, make = rig.scenes["sonar-city"], rig.scenes.make
    Job = tuple[Path, list[Word]]
    pairs: dict[str, tuple[Job, Job]] = {
        "pixels, from 1920×1080": ((city, first(20)), (city, [*first(20), "--size", "6072x3415"])),
        "frames, from 50": ((city, overrides("frames=50", "fps=12.5")),
                            (city, overrides("frames=500", "fps=125"))),
        "objects, from 10,000": ((make("crowd-10k", workloads.crowd(100, 100)), first(20)),
                                 (make("crowd-100k", workloads.crowd(400, 250)), first(20))),
        "triangles, from 500,000": ((rig.scenes["sonar-terrain"], first(10)),
                                    (make("terrain-5m", workloads.hills(1581)), first(10))),
    }
    for what, pair in pairs.items():
        small, large = (rig.render(scene, *options, tries=2) for scene, options in pair)
        print_row(what, f"{small:.2f} s", f"{large:.2f} s", f"{large / small:.1f}")


def print_workload(what: str, frames: int, seconds: float, megabytes: float) -> None:
    print_row(what, frames or "", f"{seconds:.2f}",
              f"{1000 * seconds / frames:.2f}" if frames else "", f"{megabytes:.0f}")


def large(rig: Rig) -> None:
    print_heading("Large scenes, at 1920×1080", "scene", "loading, s", "10 frames with it, s",
                  "ms a frame after it", "MB")
    terrain = rig.scenes.make("terrain-5m", workloads.hills(1581))
    jobs: list[tuple[str, Path, list[Word]]] = [
        ("5 million triangles", terrain, []),
        ("a tenth of them in view", terrain, overrides(*TENTH_OF_TERRAIN)),
        ("7 million, most behind a wall", rig.scenes.make("wall", workloads.behind_a_wall), []),
        ("100,000 objects", rig.scenes.make("crowd-100k", workloads.crowd(400, 250)), []),
    ]
    for what, scene, options in jobs:
        loading = min(run([rig.program, "check", scene, "--quiet"]) for _ in range(2))
        short, megabytes = min(rig.measure_render(scene, *options, *first(10)) for _ in range(2))
        long = rig.render(scene, *options, *first(40), tries=2)
        print_row(what, f"{loading:.2f}", f"{short:.2f}", f"{1000 * (long - short) / 30:.1f}",
                  f"{megabytes:.0f}")


def video(rig: Rig) -> None:
    print_heading("Video, 60 frames at 1920×1080", "scene", "PNG, ms a frame", "`.mp4`, ms a frame",
                  "MB")
    frames, clip = 60, rig.frames / "clip.mp4"
    for name in ("sonar-city", "stage", "ocean"):
        pictures = rig.render(rig.scenes[name], *first(frames), tries=2)
        encoded = min(run([rig.program, "render", rig.scenes[name], *first(frames), "--quiet",
                           "--force", "-o", clip]) for _ in range(2))
        print_row(name, f"{1000 * pictures / frames:.1f}", f"{1000 * encoded / frames:.1f}",
                  f"{clip.stat().st_size / 1e6:.1f}")


def untuned(rig: Rig) -> None:
    print_heading("Other workloads, loading included, at 1920×1080 unless stated", "workload",
                  "frames", "seconds", "ms a frame", "MB")
    city, make = rig.scenes["sonar-city"], rig.scenes.make
    renders: list[tuple[str, int, Path, list[Word]]] = [
        ("sonar-city, one frame", 1, city, []),
        ("sonar-city, 64×64", 10000, city, ["--size", "64x64"]),
        ("sonar-city, 8K", 8, city, ["--size", "7680x4320"]),
        ("100,000 objects", 20, make("crowd-100k", workloads.crowd(400, 250)), []),
        ("5 million triangles", 10, make("terrain-5m", workloads.hills(1581)), []),
        ("4096² texture at a grazing angle", 30, make("grazing", workloads.grazing_texture), []),
        ("ten layers of blending", 20, make("layers", workloads.blended_layers), []),
        ("sonar-city, bloom", 30, city, overrides(BLOOM)),
        ('sonar-city, `"best"`', 20, city, overrides("antialias=best")),
        ("sonar-city, motion blur", 10, city, overrides("motion_blur={}")),
        ('a moving `"auto"` shore', 30, make("shore", workloads.moving_shore), []),
        ("sonar-city, 16 bits", 30, city, ["--depth", 16]),
        ("ten minutes of audio", 1, make("track", workloads.long_track), []),
        ("sonar-city", FRAMES, city, []),  # last, as the commands below read its frames
    ]
    for what, frames, scene, options in renders:
        print_workload(what, frames,
                       *rig.measure_render(scene, *overrides(f"frames={frames}"), *options))

    commands: list[tuple[str, int, list[Word]]] = [
        ("`verify`", FRAMES, ["verify", city, "-o", rig.pattern]),
        ("`hash` of a folder", FRAMES, ["hash", rig.frames]),
        ("`hash` of a scene", FRAMES, ["hash", city]),
        ("`sheet`, 256×256 cells", 64, ["sheet", city, "-o", rig.frames / "sheet.png"]),
        ("`.mp4`", 60, ["render", city, *first(60), "-o", rig.frames / "clip.mp4"]),
        ("`check`, 500,000 triangles", 0, ["check", rig.scenes["sonar-terrain"]]),
    ]
    for what, frames, words in commands:
        print_workload(what, frames, *rig.measure(rig.program, *words, "--quiet"))


def diff(rig: Rig) -> None:
    subprocess.run([sys.executable, HERE / "diff_speed.py", rig.program], check=True)


SECTIONS: dict[str, Callable[[Rig], None]] = {
    section.__name__: section for section in (
        against_opengl.opengl, against_opengl.floor, features.gallery, features.shaders,
        features.lighting, features.skinning, threads, start, bloom, memory, resume, scaling, large,
        video, untuned, diff)}


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--sections", nargs="*", choices=list(SECTIONS), default=[],
                        help="those to run (default: all)")
    arguments = parser.parse_args()
    rig = Rig(arguments)
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"{output_of(rig.program, '--version')} on {CORES} cores of "
          f"{model[1] if model else platform.machine()}, seed {arguments.seed}.", flush=True)
    for name in arguments.sections or SECTIONS:
        SECTIONS[name](rig)
    rig.clear_frames()


if __name__ == "__main__":
    main()
