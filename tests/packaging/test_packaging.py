"""What `make install`, `dist` and `deb` produce is complete, and works away from the source."""

import json
import os
import subprocess
import tarfile
from pathlib import Path

import jsonschema

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["SONARFX"]).parent


def run(*command, cwd=ROOT):
    # Open descriptors are passed on for make, which shares its -j through them.
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True,
                          close_fds=False).stdout


def files_in(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def version():
    return run(BUILD / "sonarfx", "--version").split()[1]


def check_installation(prefix, empty_folder):
    program, data = prefix / "bin/sonarfx", prefix / "share/sonarfx"
    (empty_folder / "sea.json").write_text(run(program, "init", "ocean", cwd=empty_folder))
    run(program, "render", "sea.json", "--frames", "0", "--size", "32x18", cwd=empty_folder)
    assert files_in(empty_folder) == {"sea.json", "frames/sea_0000.png"}

    scenes = sorted(data.glob("scenes/*.json"))
    assert [scene.name for scene in scenes] == sorted(s.name for s in ROOT.glob("scenes/*.json"))
    run(program, "check", *scenes, cwd=empty_folder)
    jsonschema.validate(json.loads((empty_folder / "sea.json").read_text()),
                        json.loads((data / "scene.schema.json").read_text()))
    assert (prefix / "share/bash-completion/completions/sonarfx").is_file()
    pages = {page.removesuffix(".gz") for page in files_in(prefix / "share/man")}
    assert pages >= {"man1/sonarfx.1", "man1/sonarfx-diff.1", "man5/sonarfx-scene.5",
                     "man7/sonarfx-effects.7"}


def test_uninstall_removes_what_install_made_and_nothing_else(tmp_path, tmp_path_factory):
    where = [f"DESTDIR={tmp_path}/with space", "PREFIX=/opt/fx"]
    prefix = tmp_path / "with space/opt/fx"
    run("make", "install", *where)
    check_installation(prefix, tmp_path_factory.mktemp("empty"))
    (prefix / "share/sonarfx/scenes/mine.json").write_text("{}")
    run("make", "uninstall", *where)
    assert files_in(prefix) == {"share/sonarfx/scenes/mine.json"}


def test_the_debian_package_works_and_names_what_it_needs(tmp_path, tmp_path_factory):
    run("make", "deb")
    package, = BUILD.glob(f"sonarfx_{version()}_*.deb")
    run("dpkg-deb", "--extract", package, tmp_path)
    check_installation(tmp_path / "usr", tmp_path_factory.mktemp("empty"))
    depends = run("dpkg-deb", "--field", package, "Depends")
    for library in ("libassimp", "libcjson", "libisal", "libjpeg", "libpng", "ffmpeg", "glslang-tools", "spirv-tools", "gcc"):
        assert library in depends


def test_the_source_archive_holds_the_last_commit():
    run("make", "dist")
    with tarfile.open(BUILD / f"sonarfx-{version()}.tar.gz") as archive:
        packed = {member.name for member in archive if not member.isdir()}
    committed = run("git", "ls-tree", "-r", "-z", "--name-only", "HEAD").split("\0")[:-1]
    assert packed == {f"sonarfx-{version()}/{name}" for name in committed}
