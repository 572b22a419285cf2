"""The rule for replacing outputs: finished work is never replaced by less, unless with --force."""

import ctypes
import json
import os
import resource
import shutil
import signal
import struct
import subprocess
import zlib

import numpy as np
import pytest
from PIL import Image

from harness import PROGRAM, ROOT
from png_files import PALETTE, chunk, noise, png, snapshot, write_sequence
from sequences import counter, identities, names, numbers, pixels, square, start, sweep, wait_until

VIDEOS = ["a.mp4", "a.mov", "a.webm", "a.gif"]
SHEET = ["sheet", "s.json", "-o", "a.png", "--grid", "4x4", "--cell", "16x16"]


@pytest.fixture
def scene(sonarfx):
    sonarfx.write("s.json", counter(size=[16, 16], frames=12))
    return sonarfx


def refused(sonarfx, *command, saying):
    """The command exits with 2, points at --force and changes no file."""
    before = snapshot(sonarfx.folder)
    message = sonarfx(*command, status=2).stderr
    assert saying in message and "--force" in message
    assert snapshot(sonarfx.folder) == before


def needs_force(sonarfx, *command, saying, status=0):
    refused(sonarfx, *command, saying=saying)
    before = snapshot(sonarfx.folder)
    sonarfx(*command, "--force", status=status)
    assert snapshot(sonarfx.folder) != before


def stamp(path):
    with Image.open(path) as image:
        return image.info["sonarfx"]


def text_chunk(path):
    return chunk(b"tEXt", b"sonarfx\0" + stamp(path).encode())


def paint(path):
    """Changes one sample by one level, as an editor would that keeps text chunks."""
    samples = pixels(path)
    samples[-1, -1, 1] ^= 1
    path.write_bytes(png(samples, chunks=text_chunk(path)))


# ---- Less than before

@pytest.mark.parametrize("name", VIDEOS)
def test_a_video_is_not_replaced_by_less(scene, name):
    render = ["render", "s.json", "-o", name]
    scene(*render)
    refused(scene, *render, "--size", "8x8", saying="larger than 8x8")
    refused(scene, *render, "--time", 0, saying="has 12 pictures, not 1")
    refused(scene, *render, "--set", "first_frame=1", saying="holds frame 0")
    needs_force(scene, *render, "--frames", 0, saying="has 12 pictures, not 1")
    scene(*render, "--size", "32x32", "--set", "background=#ff0000")


def test_only_a_video_that_stores_more_bits_protects_them(scene):
    for name in "a.mp4", "a.mov":
        scene("render", "s.json", "-o", name, "--depth", 16)
    scene("render", "s.json", "-o", "a.mp4")
    refused(scene, "render", "s.json", "-o", "a.mov", saying="16 bits")


@pytest.mark.parametrize("options, saying", [
    (["--frames", 0], "has 16 pictures, not 1"),
    (["--cell", "8x8"], "larger than 32x32"),
    (["--grid", "8x8", "--cell", "8x8"], "cells larger than 8x8"),
    (["--depth", 8], "16 bits"),
    (["--set", "frames=6"], "holds frame 6")])
def test_a_sheet_is_not_replaced_by_less(scene, options, saying):
    scene(*SHEET, "--depth", 16)
    needs_force(scene, *SHEET, "--depth", 16, *options, saying=saying)


def test_a_sheet_knows_its_frames_without_its_description(scene):
    scene(*SHEET, "--frames", "0-9x3,11")
    (scene.folder / "a.sheet.json").unlink()
    refused(scene, *SHEET, "--frames", "0-8,10-11", saying="holds frame 9")
    scene(*SHEET, "--frames", "0,3,6,9-11")


@pytest.mark.parametrize("command", [SHEET, ["render", "s.json", "-o", "a.mp4"]], ids=["sheet", "video"])
def test_of_several_shards_to_one_file_only_the_first_works(scene, command):
    scene(*command, "--shard", "0/3")
    for shard in "1/3", "2/3":
        refused(scene, *command, "--shard", shard, saying="holds frame 0")
    scene(*command, "--shard", "0/3")


@pytest.mark.parametrize("command", [["sheet", "-o", "out/a.png", "--cell", "256x256", "--grid", "4x5"],
                                     ["render", "-o", "out/a.mp4"]], ids=["sheet", "video"])
def test_shards_that_all_began_before_there_was_a_file(sonarfx, command):
    sonarfx.write("s.json", sweep(frames=60, size=[320, 180], motion_blur={"samples": 4}))
    out = sonarfx.folder / "out"
    out.mkdir()
    shards = []
    for i in range(3):
        shards.append(start(sonarfx, *command, "s.json", "--shard", f"{i}/3", "-q", "--threads", 1))
        # Stopped while it draws, which is after its first check.
        wait_until(lambda: any(os.path.realpath(entry).endswith(".tmp")
                               for entry in os.scandir(f"/proc/{shards[i].pid}/fd")))
        shards[i].send_signal(signal.SIGSTOP)
    assert all(name.startswith(".") for name in names(out))
    for shard in shards:
        shard.send_signal(signal.SIGCONT)
    statuses = [shard.wait() for shard in shards]
    assert sorted(statuses) == [0, 2, 2]
    first = 20 * statuses.index(0)
    assert f"frames={first}-{first + 19} ".encode() in (sonarfx.folder / command[2]).read_bytes()
    if command[0] == "sheet":
        assert json.loads((out / "a.sheet.json").read_text())["frames"][0]["frame"] == first
    assert not any(name.startswith(".") for name in names(out))


def test_frames_are_not_replaced_by_fewer_bits(scene):
    scene("render", "s.json", "--depth", 16)
    refused(scene, "render", "s.json", saying="has 16 bits a channel, not 8")
    needs_force(scene, "render", "s.json", "--resume", saying="16 bits")


@pytest.mark.parametrize("pattern, name", [("s_####.png", "s_0003.png"), ("#.png", "3.png")])
def test_a_frame_of_a_sequence_is_replaced_only_by_that_frame(scene, pattern, name):
    scene("render", "s.json", "-o", pattern)
    refused(scene, *SHEET, "-o", name, "--cell", "2x2", saying="not a sheet")
    for choice in "--time=1", "--frames=4":
        refused(scene, "render", "s.json", "-o", name, choice, saying="holds frame 3")
    scene("render", "s.json", "-o", name, "--frames=3", "--set", "start_time=1")


def test_a_sheet_and_a_still_do_not_replace_each_other(scene):
    scene(*SHEET)
    needs_force(scene, "render", "s.json", "-o", "a.png", "--time", 0, "--size", "99x99",
                saying="is a sheet, not a still")
    needs_force(scene, *SHEET, saying="is a still, not a sheet")


def test_an_edit_or_another_still_needs_no_force(scene):
    commands = [["render", "s.json"], ["render", "s.json", "-o", "a.webm"], SHEET,
                ["diff", "golden", "s.json", "--update"]]
    for changes in {}, {"start_time": 1}, {"size": [32, 16], "frames": 14, "depth": 16}:
        scene.write("s.json", counter(**{"size": [16, 16], "frames": 12, **changes}))
        for command in commands:
            scene(*command)
    for options in ["--frames=1", "--size=64x64"], ["--time=0", "--size=8x8"], ["--frames=2", "--depth=8", "--size=4x4"]:
        scene("render", "s.json", "-o", "take1.png", *options)
    assert pixels(scene.folder / "take1.png").shape == (4, 4, 4)


def test_a_frame_copied_to_another_number_is_drawn_again(scene):
    scene("render", "s.json")
    shutil.copy(scene.folder / "frames/s_0000.png", scene.folder / "frames/s_0004.png")
    scene("render", "s.json", "--resume")
    assert pixels(scene.folder / "frames/s_0004.png")[0, 0, 0] == 4


# ---- Altered files

def test_a_painted_frame_is_altered(scene):
    scene("render", "s.json")
    paint(scene.folder / "frames/s_0004.png")
    assert scene("verify", "s.json", status=1).stdout == (
        "altered: 4\nframes/s_####.png: 11 of 12 frames done\n")
    assert json.loads(scene("verify", "s.json", "--json", status=1).stdout)["altered"] == [4]
    result = scene("verify", "s.json", "--print-missing", status=1)
    assert result.stdout == "" and "altered: 4\n" in result.stderr
    for options in [], ["--set", "start_time=1"], ["--set", "frames=2", "--clean"]:
        refused(scene, "render", "s.json", *options, saying="s_0004.png was altered")
    refused(scene, "diff", "frames", "s.json", "--update", saying="s_0004.png was altered")
    refused(scene, "diff", "frames", "s.json", "--update", "--clean", "--set", "frames=2",
            saying="s_0004.png was altered")
    needs_force(scene, "render", "s.json", "--resume", saying="s_0004.png was altered")
    scene("verify", "s.json")


@pytest.mark.parametrize("command", [SHEET, ["render", "s.json", "-o", "a.png", "--time", 0]])
def test_a_painted_sheet_or_still_is_kept(scene, command):
    scene(*command)
    paint(scene.folder / "a.png")
    needs_force(scene, *command, saying="altered")


@pytest.mark.parametrize("extra", [chunk(b"tRNS", bytes(6)), chunk(b"acTL", struct.pack(">II", 2, 0))],
                         ids=["tRNS", "acTL"])
def test_a_chunk_that_changes_the_picture_alters_it(scene, extra):
    scene("render", "s.json", "--frames", 0)
    path = scene.folder / "frames/s_0000.png"
    data = path.read_bytes()
    path.write_bytes(data[:33] + extra + data[33:])
    assert "altered: 0" in scene("verify", "s.json", "--frames", 0, status=1).stdout


def test_a_frame_painted_during_the_render_is_kept(sonarfx):
    sonarfx.write("s.json", sweep(frames=300, size=[320, 180]))
    sonarfx("render", "s.json", "--frames", 299)
    last = sonarfx.folder / "frames/s_0299.png"
    render = start(sonarfx, "render", "s.json", "-q", "--threads", 1)
    wait_until((sonarfx.folder / "frames/s_0000.png").exists)
    render.send_signal(signal.SIGSTOP)
    paint(last)
    painted = last.read_bytes()
    render.send_signal(signal.SIGCONT)
    assert render.wait() == 2 and last.read_bytes() == painted


def as_palette(samples, chunks):
    colors, indices = np.unique(samples[..., :3].reshape(-1, 3), axis=0, return_inverse=True)
    return png(indices.reshape(*samples.shape[:2], 1), kind=PALETTE,
               chunks=chunk(b"PLTE", colors.astype("u1").tobytes()) + chunks)


RECOMPRESSIONS = {
    "with alpha": lambda samples, chunks: png(samples, chunks=chunks),
    "interlaced": lambda samples, chunks: png(samples[..., :3], interlaced=True, chunks=chunks),
    "at 16 bits": lambda samples, chunks: png(samples * 257, 16, chunks=chunks),
    "as a palette": as_palette,
    "with its text": lambda samples, chunks: png(samples, chunks=chunk(
        b"zTXt", b"sonarfx\0\0" + zlib.compress(chunks[16:-4]))),
}


@pytest.mark.parametrize("how", RECOMPRESSIONS)
@pytest.mark.parametrize("options", [[], ["--png", "small"], ["--depth", 16]])
def test_a_recompressed_frame_is_still_done(sonarfx, how, options):
    # Its colours fit 8 bits at either depth, as an optimiser would notice.
    sonarfx.write("s.json", square("#ff00ff", size=[40, 72], background="#00ff00", antialias="none"))
    depth = options if "--depth" in options else []
    sonarfx("render", "s.json", *options)
    path = sonarfx.folder / "frames/s_0001.png"
    path.write_bytes(RECOMPRESSIONS[how](pixels(path), text_chunk(path)))
    before = identities(path.parent)
    sonarfx("verify", "s.json", *depth)
    sonarfx("render", "s.json", "--resume", *depth)
    assert identities(path.parent) == before
    sonarfx("render", "s.json", *depth)


@pytest.mark.parametrize("depth", [8, 16])
@pytest.mark.parametrize("background", ["#102030", "transparent"])
def test_the_checksums_are_those_of_the_manual(sonarfx, instruction_sets, depth, background):
    xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
    xxh3.argtypes, xxh3.restype = [ctypes.c_char_p, ctypes.c_size_t], ctypes.c_uint64
    sonarfx.write("s.json", sweep(size=[333, 70], frames=1, depth=depth, background=background))
    raw = sonarfx("render", "s.json", "-o", "-", text=False).stdout
    size = len(raw) // 70
    rows = struct.pack("<70Q", *(xxh3(raw[y * size:][:size], size) for y in range(70)))
    for isa in instruction_sets:
        sonarfx("render", "s.json", "-o", "a.png", env={"SONARFX_ISA": isa})
        data = (sonarfx.folder / "a.png").read_bytes()
        fields, at = [333, 70, depth, background == "transparent"], 8
        while at < len(data):
            length, kind = struct.unpack_from(">I4s", data, at)
            at += length + 12
            fields += struct.unpack_from(">I", data, at - 4) if kind == b"IDAT" else []
        assert stamp(sonarfx.folder / "a.png").endswith(
            f" depth={depth} pixels={xxh3(rows, len(rows)):016x}"
            f" data={zlib.crc32(struct.pack(f'<{len(fields)}I', *fields)):08x}")


@pytest.mark.parametrize("name", VIDEOS)
def test_a_video_edited_in_place_is_kept(sonarfx, name):
    sonarfx.write("s.json", sweep())
    sonarfx("render", "s.json", "-o", name)
    data = bytearray((sonarfx.folder / name).read_bytes())
    data[len(data) * 2 // 3] ^= 1
    sonarfx.write(name, bytes(data))
    needs_force(sonarfx, "render", "s.json", "-o", name, saying="altered")


# ---- diff

def test_an_update_does_not_shrink_a_sequence(scene):
    scene("render", "s.json", "--depth", 16, "--set", "start_time=1")
    update = ["diff", "frames", "s.json", "--update"]
    refused(scene, *update, saying="16 bits")
    refused(scene, *update, "--size", "8x8", "--depth", 16, "--set", "first_frame=50", "--clean",
            saying="larger than 8x8")
    needs_force(scene, *update, "--size", "8x8", "--depth", 16, saying="larger than 8x8")


def test_goldens_of_other_programs_are_protected_only_as_frames(sonarfx):
    write_sequence(sonarfx, "golden/shot_%04d.png", [0])
    sonarfx.write("golden/button2.png", png(noise(0)))
    for name in "shot_0000.png", "button2.png":
        sonarfx.write(f"new/{name}", png(noise(1, 8, 8)))
    refused(sonarfx, "diff", "golden", "new", "--update", saying="shot_0000.png is larger than 8x8")
    sonarfx.write("new/shot_0000.png", png(noise(1)))
    assert "2 replaced" in sonarfx("diff", "golden", "new", "--update").stdout


def test_a_golden_sheet_is_updated_only_by_as_much_of_a_sheet(scene):
    scene(*SHEET, "-o", "golden.png")
    refused(scene, "diff", "golden.png", "s.json", "--time", 0, "--update", saying="is a sheet")
    scene(*SHEET, "--frames", 0)
    refused(scene, "diff", "golden.png", "a.png", "--update", saying="has 16 pictures")
    scene(*SHEET, "--set", "start_time=1")
    assert "1 replaced" in scene("diff", "golden.png", "a.png", "--update").stdout


def test_a_report_replaces_only_a_report_of_its_kind(scene):
    scene("render", "s.json")
    scene("render", "s.json", "-o", "clip.mp4")
    scene.write("index.html", "<title>Mine</title>")
    scene.write("tests.xml", '<testsuite name="pytest"/>')
    diff = ["diff", "frames", "s.json"]
    for _ in range(2):
        scene(*diff, "--html", "r.html", "--junit", "r.xml")
    refused(scene, *diff, "--junit", "new.gif", saying="a name for a video")
    needs_force(scene, *diff, "--junit", "clip.mp4", saying="a name for a video")
    needs_force(scene, *diff, "--html", "index.html", saying="is not an HTML report that sonarfx wrote")
    needs_force(scene, *diff, "--junit", "tests.xml", saying="is not a JUnit report that sonarfx wrote")
    needs_force(scene, *diff, "--junit", "r.html", saying="is an HTML report, not a JUnit report")


def test_a_heat_map_that_someone_saved_is_neither_replaced_nor_removed(scene):
    scene("render", "s.json")
    diff = ["diff", "frames", "s.json", "--out", "maps", "--frames", 0]
    for _ in range(2):
        scene(*diff, "--set", "start_time=1", status=1)
    path = scene.folder / "maps/s_0000.diff.png"
    Image.open(path).save(path)
    refused(scene, *diff, saying="not a heat map")
    needs_force(scene, *diff, "--set", "start_time=1", saying="not a heat map", status=1)


# ---- Failures and links

def run_without_space(sonarfx, *arguments):
    result = subprocess.run([PROGRAM, *arguments], cwd=sonarfx.folder, capture_output=True,
                            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99)))
    assert result.returncode == 3, result.stderr


def test_a_run_that_fails_removes_nothing(scene):
    scene("render", "s.json")
    scene("diff", "frames", "s.json", "--out", "maps", "--set", "start_time=1", status=1)
    before = snapshot(scene.folder)
    run_without_space(scene, "render", "s.json", "--set", "frames=2", "--clean")
    run_without_space(scene, "diff", "frames", "s.json", "--out", "maps", "--junit", "r.xml")
    assert snapshot(scene.folder) == before
    scene("render", "s.json", "--set", "frames=2", "--clean")
    assert numbers(scene.folder / "frames") == [0, 1]


@pytest.mark.parametrize("name, command", [
    ("a.png", ["render", "s.json", "--time", 0, "-o", "a.png"]),
    ("a.gif", ["render", "s.json", "-o", "a.gif"]),
    ("a.png", SHEET), ("a.sheet.json", SHEET),
    ("r.xml", ["diff", "golden", "s.json", "--update", "--junit", "r.xml"])])
def test_a_link_stays_and_its_target_is_written(scene, name, command):
    (scene.folder / "links").mkdir()
    os.symlink("links/hop", scene.folder / name)
    os.symlink(f"../store/{name}", scene.folder / "links/hop")
    seen = []
    for _ in range(2):  # first without a target
        scene(*command)
        assert (scene.folder / name).is_symlink() and names(scene.folder / "store") == [name]
        seen.append(identities(scene.folder / "store"))
    assert seen[0] != seen[1]


def test_a_golden_that_is_a_link_is_updated_through_it(sonarfx):
    target = sonarfx.write("store/a.png", png(noise(0)))
    os.symlink(target, sonarfx.folder / "golden.png")
    sonarfx("diff", "golden.png", sonarfx.write("new.png", png(noise(1))), "--update")
    assert (sonarfx.folder / "golden.png").is_symlink() and target.read_bytes() == png(noise(1))


def test_a_links_target_is_protected_as_itself(scene):
    scene("render", "s.json")
    scene.write("notes.txt", "not a picture")
    (scene.folder / "frames/s_0004.png").unlink()
    for link, target in [("frames/s_0004.png", "s_0003.png"), ("latest.png", "frames/s_0003.png"),
                         ("notes.png", "notes.txt"), ("loop.png", "loop.png")]:
        os.symlink(target, scene.folder / link)
    refused(scene, "render", "s.json", "--resume", saying="s_0004.png holds frame 3")
    refused(scene, "render", "s.json", "--time", 0, "-o", "latest.png", saying="holds frame 3")
    refused(scene, "render", "s.json", "--time", 0, "-o", "notes.png", saying="that sonarfx wrote")
    assert "symbolic links" in scene("render", "s.json", "--time", 0, "-o", "loop.png", status=2).stderr


def test_a_link_to_an_open_stream_is_refused(scene):
    os.symlink("/proc/self/fd/1", scene.folder / "out.png")
    with open(scene.folder / "log", "w") as log:
        assert start(scene, "render", "s.json", "--time", 0, "-o", "out.png", "--force", stdout=log).wait() == 2
    assert (scene.folder / "log").read_bytes() == b""


def test_an_update_clears_up_after_a_killed_one_but_not_a_running_one(sonarfx):
    sonarfx.write("s.json", sweep(frames=3))
    golden = sonarfx.folder / "golden"
    golden.mkdir()
    update = ["diff", "golden", "s.json", "--update", "-q"]
    with start(sonarfx, *update, "--set", "frames=20000", "--threads", 1) as killed:
        wait_until(lambda: len(names(golden)) > 5)
        killed.send_signal(signal.SIGSTOP)
        os.waitpid(killed.pid, os.WUNTRACED)
        # The file being opened may not be locked yet; its writer would notice its loss and make
        # another. Finished ones have the process id in their names.
        staged = [name for name in names(golden) if int(name[-20:-4], 16) >> 40 == killed.pid]
        assert len(staged) >= 5
        sonarfx(*update)
        left = names(golden)
        killed.kill()
    assert set(staged) < set(left)
    sonarfx(*update)
    assert names(golden) == ["s_0000.png", "s_0001.png", "s_0002.png"]
    sonarfx("diff", "golden", "s.json")


# ---- Files that release 1.0 wrote

@pytest.fixture
def stored(sonarfx):
    shutil.copytree(ROOT / "tests/cli/stored_by_1_0", sonarfx.folder, dirs_exist_ok=True)
    return sonarfx


def test_frames_of_1_0_are_verified_and_resumed(stored):
    # A release with a new look has new fingerprints, which rightly make the stored frames stale.
    today = json.loads(stored("check", "s.json", "--json").stdout)[0]["fingerprint"]
    for frame, path in enumerate(sorted((stored.folder / "frames").iterdir())):
        assert stamp(path).startswith(f"v1 frame={frame} inputs=")
        path.write_bytes(path.read_bytes().replace(
            text_chunk(path), chunk(b"tEXt", f"sonarfx\0v1 frame={frame} inputs={today}".encode())))
    stored("verify", "s.json")
    result = json.loads(stored("render", "s.json", "--set", "frames=4", "--resume", "--json").stdout)
    assert (result["kept"], result["rendered"]) == (3, 1)


def test_pictures_and_reports_of_1_0_are_ours(stored):
    refused(stored, "render", "s.json", "--size", "8x8", saying="larger than 8x8")
    stored("render", "s.json", "--set", "frames=2", "--clean")
    assert numbers(stored.folder / "frames") == [0, 1]
    stored("render", "s.json", "--time", 0, "--size", "4x4", "-o", "still.png")
    stored("diff", "frames", "s.json", "--frames", 0, "--out", "maps", "--html", "report.html",
           "--junit", "results.xml")
    assert names(stored.folder / "maps") == []


def test_a_sheet_of_1_0_is_known_by_its_description(stored):
    sheet = ["sheet", "s.json", "-o", "sheet.png", "--grid", "2x2", "--cell", "16x16"]
    refused(stored, *sheet, "--frames", "0-1", saying="holds frame 2")
    stored(*sheet, "--frames", "1-2")


@pytest.mark.parametrize("name", ["clip.mp4", "clip.mov", "clip.webm", "clip.gif"])
def test_a_video_of_1_0_is_known_by_its_size_and_length(stored, name):
    refused(stored, "render", "s.json", "-o", name, "--frames", "0-1", saying="has 3 pictures, not 2")
    refused(stored, "render", "s.json", "-o", name, "--size", "8x8", saying="larger than 8x8")
    stored("render", "s.json", "-o", name)
