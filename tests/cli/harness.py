"""Runs the program under test, which $SONARFX names, and reads what it writes."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("SONARFX", str(ROOT / "build/sonarfx"))
SANITIZED = b"__asan_init" in Path(PROGRAM).read_bytes()


class Sonarfx:
    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, status=0, stdin=None, env=None, text=True):
        """Runs one command in the folder and checks its exit status."""
        result = subprocess.run(
            [PROGRAM, *map(str, arguments)], cwd=self.folder, input=stdin, text=text,
            env={**os.environ, **(env or {})}, capture_output=True, timeout=120)
        assert result.returncode == status, result.stderr
        return result

    def write(self, name, content):
        """Writes bytes, text or JSON into the folder."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, (bytes, str)):
            content = json.dumps(content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def picture(self, scene, *options, time=0, env=None):
        """One frame of a scene, as integers indexed by [row, column, RGBA]."""
        self.write("picture.json", scene)
        raw = self("render", "picture.json", "--time", time, "-o", "-", "--quiet", *options,
                   env=env, text=False).stdout
        width, height = scene["size"]
        sample = "<u2" if len(raw) == 8 * width * height else "u1"
        return np.frombuffer(raw, sample).reshape(height, width, 4).astype(int)
