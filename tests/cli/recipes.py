"""The commands that a manual page gives as examples, read from the page itself."""

import os
import re

from harness import PROGRAM, ROOT


def recipes(name="sonarfx.1"):
    """A shell script for each heading under EXAMPLES; the first has the heading ""."""
    page = (ROOT / "man" / name).read_text()
    examples = page.split(".Sh EXAMPLES\n")[1].split("\n.Sh ")[0]
    scripts = {}
    for part in ("\n" + examples).split("\n.Ss "):
        blocks = re.findall(r"^\.Bd [^\n]*\n(.*?)^\.Ed", part, re.M | re.S)
        scripts[part.split("\n")[0]] = "".join(blocks).replace("\\e", "\\")
    return scripts


def shell(script):
    return ["bash", "-e", "-o", "pipefail", "-c", script]


def environment(sonarfx, program=f'exec "{PROGRAM}" "$@"'):
    """One in which `sonarfx` runs the shell commands `program`."""
    sonarfx.write("bin/sonarfx", f"#!/bin/sh\n{program}\n").chmod(0o755)
    return {**os.environ, "PATH": f"{sonarfx.folder}/bin:{os.environ['PATH']}",
            "PARALLEL_HOME": str(sonarfx.folder)}
