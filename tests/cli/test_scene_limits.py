"""A scene beyond a limit is refused in little memory, and a large one below the limits loads."""

import json
import os
import resource
import struct
import subprocess
import sys
import zlib

import pytest
from PIL import Image

from harness import PROGRAM, SANITIZED
from scene_checks import TRIANGLE, cube, effect, errors, facts, fingerprint, png


def chain(length, first_named_first):
    effects = [("e0", {"type": "sonar"})] + [(f"e{i + 1}", {"extends": f"e{i}"}) for i in range(length)]
    return {"effects": dict(effects if first_named_first else reversed(effects))}


def nested(depth):
    return '{"$schema": ' + "[" * (depth - 1) + "]" * (depth - 1) + "}"


def wide_png():
    chunks = [(b"IHDR", struct.pack(">IIBBBBB", 16385, 16384, 16, 6, 0, 0, 0)),
              (b"IDAT", zlib.compress(b"\0")), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        for kind, data in chunks)


FINE_SPHERE = {"type": "sphere", "segments": 6000, "rings": 6000}
BEYOND = {
    "output side": ({"size": [16385, 16384]}, "16384"),
    "texture side": (effect("unlit", texture="wide.png"), "16384"),
    "frames": ({"frames": 10_000_001}, "10000000"),
    "duration": ({"duration": 1e9}, "10000000"),
    "copies": (cube(repeat={"count": [1000, 1, 1001]}), "1000000"),
    "copies beyond any integer": (cube(repeat={"count": [1e6, 1e6, 1e6]}), "1000000"),
    "listed objects": ('{"objects": [' + "[0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]," * 1_000_000 + "{}]}", "1000000"),
    "triangles of copies": (cube(mesh="sphere", repeat={"count": [1000, 1, 1000]}), "100000000"),
    "triangles of one mesh": (cube(mesh={"type": "plane", "segments": 1e9, "rings": 1e9}), "100000000"),
    "triangles in all": ({"objects": [{"mesh": FINE_SPHERE}, {"mesh": {**FINE_SPHERE, "rings": 5999}}]},
                         "100000000"),
    "mesh file": (cube(mesh="huge.obj"), "1024 MiB"),
    "JSON file": (cube(effect="huge.json"), "64 MiB"),
    "number": ({"start_time": -1_000_000_001}, "1000000000"),
    "nesting": (nested(33), "32"),
    "endless nesting": ("[" * 1_000_000, "32"),
    "extends": (chain(33, True), "32"),
    "extends, last first": (chain(5000, False), "32"),
}


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))


@pytest.mark.skipif(SANITIZED, reason="the sanitizers reserve terabytes of addresses")
@pytest.mark.parametrize("name", BEYOND)
def test_a_limit_is_named_within_a_gigabyte(sonarfx, name):
    scene, limit = BEYOND[name]
    sonarfx.write("scene.json", scene)
    sonarfx.write("wide.png", wide_png())
    os.truncate(sonarfx.write("huge.obj", ""), 2**30 + 1)
    os.truncate(sonarfx.write("huge.json", ""), 2**26 + 1)
    result = subprocess.run([PROGRAM, "render", "scene.json", "--threads=2"], cwd=sonarfx.folder,
                            text=True, capture_output=True, preexec_fn=cap_memory, timeout=60)
    assert result.returncode == 2
    assert "limit" in result.stderr and limit in result.stderr.replace(",", "")


@pytest.mark.skipif(SANITIZED, reason="the sanitizers reserve terabytes of addresses")
def test_a_jpeg_too_short_for_its_size_is_given_no_memory(sonarfx):
    file = sonarfx.folder / "a.jpg"
    Image.new("L", (2048, 2048)).save(file, progressive=True, optimize=True)
    facts(sonarfx, effect("unlit", texture="a.jpg"))
    file.write_bytes(file.read_bytes().replace(b"\x08\x08\x00\x08\x00", b"\x08\x40\x00\x40\x00", 1))
    result = subprocess.run([PROGRAM, "check", "scene.json"], cwd=sonarfx.folder,
                            text=True, capture_output=True, preexec_fn=cap_memory, timeout=60)
    assert result.returncode == 2 and "cut off" in result.stderr


def test_the_limits_themselves_are_allowed(sonarfx):
    for scene in [{"size": [16384, 16384], "frames": 10_000_000, "start_time": 1e9}, nested(32),
                  chain(32, True), chain(32, False), {"lights": [{}] * 16}]:
        facts(sonarfx, scene)
    assert "limit of 32" in errors(sonarfx, chain(33, False))[0]


def test_many_objects_names_and_keys_load(sonarfx):
    count = 50_000
    scene = {"loop": "exact",
             "effects": {f"e{i}": {"type": "unlit", "color": [i, 0, 0]} for i in range(count)},
             "objects": [{"mesh": "quad", "effect": f"e{i}"} for i in range(count)],
             "camera": {"fov": {"keys": [[i, 30 + i % 2] for i in range(count)]}}}
    scene["objects"] += [{"mesh": "quad", "rotation": {"per_second": [0, 80, 0]}}] * 100
    found = facts(sonarfx, json.dumps(scene), "--quiet")
    assert found["objects"] == count + 100
    assert found["notes"][40:] == ["and 60 more"]


def test_ten_thousand_objects_are_each_set_by_name(sonarfx):
    count = 10_000
    scene = {"objects": [{"name": f"o{i}", "mesh": "quad"} for i in range(count)]}
    changed = fingerprint(sonarfx, scene, *(f"objects.o{i}.order={i}" for i in reversed(range(count))))
    for i, each in enumerate(scene["objects"]):
        each["order"] = i
    assert changed == fingerprint(sonarfx, scene)


def peak_kilobytes(sonarfx, scene):
    sonarfx.write("scene.json", scene)
    # A process begins with its parent's peak, so a small interpreter stands between pytest and it.
    measure = ("import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
               "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)")
    output = subprocess.check_output([sys.executable, "-c", measure, PROGRAM, "check", "scene.json"],
                                     cwd=sonarfx.folder)
    return int(output.split()[-1])


@pytest.mark.skipif(SANITIZED, reason="the sanitizers pad every allocation")
@pytest.mark.parametrize("extension", ["png", "obj"])
def test_a_tiny_texture_or_mesh_takes_a_few_kilobytes(sonarfx, extension):
    count, objects = 4000, []
    for i in range(count):
        name = f"{i}.{extension}"
        sonarfx.write(name, png((i % 256, i // 256, 0)) if extension == "png" else TRIANGLE)
        objects.append({"mesh": name} if extension == "obj" else
                       {"mesh": "quad", "effect": {"type": "unlit", "texture": name}})
    assert peak_kilobytes(sonarfx, {"objects": objects}) - peak_kilobytes(sonarfx, cube()) < 8 * count
