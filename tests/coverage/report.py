"""Prints the line coverage of core and cmd from gcov's data, and the lines that never ran.

A line that is compiled several times, for each instruction set or from a header, counts once, and
is covered if any copy ran.
"""

import argparse
import json
import os
import subprocess
import sys
from collections import defaultdict
from itertools import groupby
from pathlib import Path

Lines = dict[int, bool]  # whether each line ran


def read_coverage(objects: Path) -> dict[str, Lines]:
    gcov = subprocess.run(["gcov", "--json-format", "--stdout", *sorted(objects.rglob("*.gcno"))],
                          check=True, capture_output=True, text=True)
    files: dict[str, Lines] = defaultdict(lambda: defaultdict(bool))
    for unit in gcov.stdout.splitlines():
        for source in json.loads(unit)["files"]:
            name = os.path.normpath(source["file"])
            if name.startswith(("core/", "cmd/")):
                for line in source["lines"]:
                    files[name][line["line_number"]] |= line["count"] != 0
    return files


def missed_ranges(lines: Lines) -> str:
    runs = [list(run) for ran, run in groupby(sorted(lines), key=lines.__getitem__) if not ran]
    return " ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("objects", type=Path, help="the folder of objects built with --coverage")
    parser.add_argument("--least", type=float, required=True, help="the percentage that passes")
    arguments = parser.parse_args()

    files = read_coverage(arguments.objects)
    for name, lines in sorted(files.items()):
        print(f"{sum(lines.values()) / len(lines):7.1%}  {name:36} {missed_ranges(lines)}")
    covered = sum(sum(lines.values()) for lines in files.values())
    total = sum(map(len, files.values()))
    print(f"{covered / total:7.1%}  of {total} lines; {arguments.least:g}% is needed")
    return 0 if 100 * covered >= arguments.least * total else 1


if __name__ == "__main__":
    sys.exit(main())
