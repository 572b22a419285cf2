"""Times `sonarfx diff` against odiff on 120 differing pairs of 1920x1080 frames.

Each pair is two neighbouring frames of an `init` scene, as sonarfx wrote them and as libpng's
defaults write them. odiff is its native program with threshold 0 and no output image, a process
for each pair and one at a time on each core. Each figure is the best of three runs.
"""

import argparse
import ctypes
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from rig import CORES, output_of, print_heading, print_row, run

ODIFF_PACKAGE = "odiff-bin@4.5.0"
ODIFF_DIFFERENT = 22  # its exit status
EFFECTS = ["sonar", "ripple", "stage", "ocean"]
PAIRS = 120
DISTINCT = 6  # pairs that are rendered; the rest are hard links to them


class PngImage(ctypes.Structure):
    """libpng's png_image."""

    _fields_ = [("opaque", ctypes.c_void_p), ("version", ctypes.c_uint32),
                ("fields", ctypes.c_uint32 * 6), ("message", ctypes.c_char * 64)]


def rewrite_with_libpng(path: Path) -> None:
    libpng, name = ctypes.CDLL("libpng16.so.16"), bytes(path)
    image = ctypes.pointer(PngImage(version=1))
    pixels = ctypes.create_string_buffer(1920 * 1080 * 4)
    if not (libpng.png_image_begin_read_from_file(image, name) and
            libpng.png_image_finish_read(image, None, pixels, 0, None) and
            libpng.png_image_write_to_file(image, name, 0, pixels, 0, None)):
        sys.exit(f"{path}: {image.contents.message.decode()}")


def install_odiff(folder: Path) -> Path:
    if not shutil.which("npm"):
        sys.exit("odiff comes from npm: install the package npm, or give --odiff")
    run(["npm", "install", "--silent", "--prefix", folder, ODIFF_PACKAGE])
    machine = "arm64" if platform.machine() == "aarch64" else "x64"
    return folder / f"node_modules/@odiff/linux-{machine}/odiff"


def link_pairs(frames: list[Path], folder: Path, count: int) -> tuple[Path, Path]:
    sides = folder / "expected", folder / "actual"
    for offset, side in enumerate(sides):
        side.mkdir(parents=True)
        for index in range(count):
            os.link(frames[2 * (index % DISTINCT) + offset], side / f"{index:04}.png")
    return sides


def time_sonarfx(program: Path, expected: Path, actual: Path) -> float:
    start = time.perf_counter()
    result = subprocess.run([program, "diff", expected, actual], capture_output=True, text=True)
    if f"{PAIRS} different" not in result.stdout:
        sys.exit(f"sonarfx did not find every pair different: {result.stdout}{result.stderr}")
    return time.perf_counter() - start


def time_odiff(odiff: Path, expected: Path, actual: Path) -> float:
    def compare(golden: Path) -> int:
        return subprocess.call([odiff, golden, actual / golden.name, "--threshold", "0"],
                               stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    start = time.perf_counter()
    with ThreadPoolExecutor(CORES) as pool:
        statuses = set(pool.map(compare, expected.iterdir()))
    if statuses != {ODIFF_DIFFERENT}:
        sys.exit(f"odiff did not find every pair different: it exited with {statuses}")
    return time.perf_counter() - start


def peak_megabytes(program: Path, expected: Path, actual: Path) -> float:
    process = subprocess.Popen([program, "diff", "--quiet", expected, actual],
                               stdout=subprocess.DEVNULL)
    return float(os.wait4(process.pid, 0)[2].ru_maxrss) / 1024


def render_frames(program: Path, effect: str, folder: Path) -> list[Path]:
    scene = folder / f"{effect}.json"
    scene.write_text(output_of(program, "init", effect))
    run([program, "render", scene, "--quiet", "--size", "1920x1080",
         "--frames", f"20-{20 + 2 * DISTINCT - 1}", "-o", folder / effect / "####.png"])
    return sorted((folder / effect).iterdir())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("--odiff", type=Path, help=f"default: install {ODIFF_PACKAGE} with npm")
    arguments = parser.parse_args()
    program = arguments.program.resolve()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        odiff = arguments.odiff or install_odiff(folder)
        print_heading(f"Diffing {PAIRS} pairs at 1920x1080", "frames, written by",
                      "odiff, s", "sonarfx, s", "speed-up")
        for effect in EFFECTS:
            frames = render_frames(program, effect, folder)
            sides = link_pairs(frames, folder / f"{effect}-pairs", PAIRS)
            for writer in ["sonarfx", "libpng"]:
                for frame in frames if writer == "libpng" else []:
                    rewrite_with_libpng(frame)
                theirs = min(time_odiff(odiff, *sides) for _ in range(3))
                ours = min(time_sonarfx(program, *sides) for _ in range(3))
                print_row(f"{effect}, {writer}", f"{theirs:.2f}", f"{ours:.2f}",
                          f"{theirs / ours:.1f}x")
        print()
        for count in [12, 1200]:
            peak = peak_megabytes(program, *link_pairs(frames, folder / str(count), count))
            print(f"Peak memory for {count} pairs: {peak:.0f} MB.")


if __name__ == "__main__":
    main()
