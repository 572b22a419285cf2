"""The benchmark's comparison with OpenGL on the CPU, and the floor that compression sets."""

from statistics import geometric_mean
from typing import Callable, NamedTuple

from generator import FRAMES
from rig import CORES, Rig, output_of, overrides, print_heading, print_row

# OpenGL is slow enough for a share of the frames to do, as long as every core gets several.
OPENGL_STEP = max(1, min(6, FRAMES // (8 * CORES)))


class Timing(NamedTuple):
    start: float  # seconds for a run of two frames
    frame: float  # seconds for each further frame
    frame_bytes: float


def time_frames(rig: Rig, every: Callable[[int], float], step: int) -> Timing:
    """`every(n)` writes every n-th frame and returns the seconds taken."""
    start = min(every(FRAMES // 2) for _ in range(2))
    whole = min(every(step) for _ in range(2))
    return Timing(start, (whole - start) / (len(range(0, FRAMES, step)) - 2),
                  rig.mean_frame_bytes())


def time_opengl(rig: Rig, name: str, antialias: str) -> Timing:
    def every(step: int, processes: int) -> float:
        return rig.opengl(rig.scenes[name], step, min(processes, FRAMES // step),
                          f"antialias={antialias}")

    every(FRAMES, 1)  # fills Mesa's cache of compiled shaders
    better = min((CORES, 1), key=lambda processes: every(3 * OPENGL_STEP, processes))
    return time_frames(rig, lambda step: every(step, better), OPENGL_STEP)


def time_sonarfx(rig: Rig, name: str, antialias: str, isa: str) -> Timing:
    return time_frames(rig, lambda step: rig.render(
        rig.scenes[name], "--frames", f"0-{FRAMES - 1}x{step}",
        *overrides(f"antialias={antialias}"), isa=isa), 1)


def opengl(rig: Rig) -> None:
    isas = [isa for isa in ("avx512", "avx2") if rig.has_isa(isa)] or ["baseline"]
    print_heading("Against OpenGL, in ms a frame at 1920×1080", "scene", "antialias", "OpenGL",
                  *[column for isa in isas for column in (isa, "speed-up")],
                  "first two frames", "file size")
    gains: dict[str, list[float]] = {isa: [] for isa in isas}
    for name, antialias in rig.cases():
        theirs = time_opengl(rig, name, antialias)
        ours = [time_sonarfx(rig, name, antialias, isa) for isa in isas]
        cells = []
        for isa, timing in zip(isas, ours):
            gains[isa].append(theirs.frame / timing.frame)
            cells += [f"{1000 * timing.frame:.1f}", f"{gains[isa][-1]:.1f}x"]
        print_row(name, antialias, f"{1000 * theirs.frame:.1f}", *cells,
                  f"{theirs.start / ours[0].start:.1f}x",
                  f"{ours[0].frame_bytes / theirs.frame_bytes:.2f}x")
    means = [cell for isa in isas for cell in ("", f"**{geometric_mean(gains[isa]):.1f}x**")]
    print_row("**geometric mean**", "", "", *means, "", "")


def floor(rig: Rig) -> None:
    print_heading("Compression alone, in ms a frame at 1920×1080", "scene", "antialias",
                  "compression", "whole frame", "share")
    for name, antialias in rig.cases():
        alone = float(output_of(rig.work / "compression-floor", rig.scenes[name], CORES,
                                f"antialias={antialias}"))
        whole = rig.render(rig.scenes[name], *overrides(f"antialias={antialias}")) / FRAMES
        print_row(name, antialias, f"{1000 * alone:.1f}", f"{1000 * whole:.1f}",
                  f"{alone / whole:.0%}")
