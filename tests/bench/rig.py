"""Runs and times sonarfx and its OpenGL peer as whole processes."""

import argparse
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Iterator, Sequence

from generator import SCENES, Scenes

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[1] / "scenes"
CORES = len(os.sched_getaffinity(0))

Word = str | int | Path
Environment = dict[str, str]


def run(*commands: Sequence[Word], env: Environment | None = None) -> float:
    """Runs the commands side by side, and returns the seconds until the last has ended."""
    start = time.perf_counter()
    jobs = [subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL,
                             env=os.environ | (env or {})) for command in commands]
    statuses = [job.wait() for job in jobs]
    seconds = time.perf_counter() - start
    if any(statuses):
        sys.exit(f"failed with {statuses}: {' '.join(map(str, commands[0]))}")
    return seconds


def output_of(*command: Word) -> str:
    return subprocess.check_output([str(word) for word in command], text=True).strip()


def first(count: int) -> list[Word]:
    return ["--frames", f"0-{count - 1}"]


def overrides(*settings: str) -> list[Word]:
    return [word for setting in settings for word in ("--set", setting)]


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    print_row(*columns)
    print_row("---", *["---:"] * (len(columns) - 1))


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--build", type=Path, required=True, help="the folder that make built in")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--scenes", nargs="*", choices=list(SCENES), default=[],
                        help="those to compare with OpenGL (default: all)")
    return parser


class Rig:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.program: Path = arguments.build / "sonarfx"
        self.work: Path = arguments.build / "bench"
        self.scenes = Scenes(self.work / "scenes", arguments.seed)
        self.names: list[str] = arguments.scenes or list(SCENES)
        self.frames = self.work / "frames"  # what the last run wrote
        self.pattern = self.frames / "####.png"

    def cases(self) -> Iterator[tuple[str, str]]:
        """Each scene without anti-aliasing, where OpenGL does best, and with it."""
        return ((name, mode) for name in self.names for mode in ("none", SCENES[name][1]))

    def has_isa(self, isa: str) -> bool:
        return subprocess.run([self.program, "--version"], env=os.environ | {"SONARFX_ISA": isa},
                              capture_output=True).returncode == 0

    def clear_frames(self) -> None:
        shutil.rmtree(self.frames, ignore_errors=True)
        self.frames.mkdir(parents=True)

    def mean_frame_bytes(self) -> float:
        sizes = [frame.stat().st_size for frame in self.frames.iterdir()]
        return sum(sizes) / len(sizes)

    def render_command(self, scene: Path, *options: Word) -> list[Word]:
        return [self.program, "render", scene, "--quiet", "-o", self.pattern, *options]

    def render(self, scene: Path, *options: Word, isa: str = "", tries: int = 1) -> float:
        """The fewest seconds that sonarfx takes to render into an empty folder."""
        def once() -> float:
            self.clear_frames()
            return run(self.render_command(scene, *options),
                       env={"SONARFX_ISA": isa} if isa else None)
        return min(once() for _ in range(tries))

    def measure(self, *command: Word) -> tuple[float, float]:
        """A command's seconds and its peak resident megabytes.

        GNU time starts it, as a child of this process would count this one's memory as its own.
        """
        report = self.work / "peak-memory"
        seconds = run(["time", "--format", "%M", "--output", report, *command])
        return seconds, int(report.read_text()) * 1024 / 1e6

    def measure_render(self, scene: Path, *options: Word) -> tuple[float, float]:
        self.clear_frames()
        return self.measure(*self.render_command(scene, *options))

    def opengl(self, scene: Path, step: int, processes: int, *settings: str,
               env: Environment | None = None) -> float:
        """The seconds that the peer takes for every step-th frame.

        One process uses llvmpipe's threads; several have one thread and a share of the frames each.
        """
        self.clear_frames()
        commands: list[list[Word]] = [
            [self.work / "opengl-peer", HERE / "shaders", scene, self.frames, share * step,
             processes * step, *settings] for share in range(processes)]
        return run(*commands, env=({"LP_NUM_THREADS": "0"} if processes > 1 else {}) | (env or {}))
