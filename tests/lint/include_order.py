"""Checks that includes run one way: a folder includes only from itself and from those below it,
and its modules (x.c with x.h) form no ring."""

import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parents[2]
# The table of folders in this page gives the order, from the top layer down.
LAYERS = ["cmd"] + [f"core/{folder}" for folder in re.findall(
    r"^\| `([a-z/]+)` \|", (ROOT / "core/README.md").read_text(), re.MULTILINE)]


def includes(source: Path) -> Iterator[tuple[int, Path]]:
    for number, line in enumerate((ROOT / source).read_text().splitlines(), 1):
        if include := re.match(r'\s*#\s*include\s+"(.+)"', line):
            yield number, Path(include[1])


def faults(source: Path) -> Iterator[str]:
    layer = source.parent.as_posix()
    if layer not in LAYERS:
        yield f"{source}: {layer} has no place in the order of layers"
        return
    allowed = LAYERS[LAYERS.index(layer):]
    for number, header in includes(source):
        if header.parent.as_posix() not in allowed:
            yield f"{source}:{number}: {layer} may not include {header}"


def rings(sources: list[Path]) -> Iterator[str]:
    """One ring for each folder that has any."""
    folders: dict[Path, dict[str, list[str]]] = {}
    for source in sources:
        folders.setdefault(source.parent, {}).setdefault(source.stem, []).extend(
            header.stem for _, header in includes(source)
            if header.parent == source.parent and header.stem != source.stem)
    for folder, modules in folders.items():
        try:
            TopologicalSorter(modules).prepare()
        except CycleError as cycle:
            yield f"{folder}: a ring of includes: {' -> '.join(reversed(cycle.args[1]))}"


def main() -> int:
    sources = sorted(path.relative_to(ROOT)
                     for top in ("cmd", "core") for path in (ROOT / top).rglob("*.[ch]"))
    found = [fault for source in sources for fault in faults(source)]
    found += rings(sources)
    for fault in found:
        print(fault, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
