"""Checks that includes run one way: a folder includes only from itself and from those below it."""

import re
import sys
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parents[2]
# The table of folders in this page gives the order, from the top layer down.
LAYERS = ["cmd"] + [f"core/{folder}" for folder in re.findall(
    r"^\| `([a-z/]+)` \|", (ROOT / "core/README.md").read_text(), re.MULTILINE)]


def faults(source: Path) -> Iterator[str]:
    layer = source.parent.as_posix()
    if layer not in LAYERS:
        yield f"{source}: {layer} has no place in the order of layers"
        return
    allowed = LAYERS[LAYERS.index(layer):]
    for number, line in enumerate((ROOT / source).read_text().splitlines(), 1):
        include = re.match(r'\s*#\s*include\s+"(.+)"', line)
        if include and Path(include[1]).parent.as_posix() not in allowed:
            yield f"{source}:{number}: {layer} may not include {include[1]}"


def main() -> int:
    sources = sorted(path for top in ("cmd", "core") for path in (ROOT / top).rglob("*.[ch]"))
    found = [fault for source in sources for fault in faults(source.relative_to(ROOT))]
    for fault in found:
        print(fault, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
