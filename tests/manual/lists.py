"""Rewrites the generated lists in manual pages: lists.py PROGRAM PAGE...

A list stands between two comment lines, "begin WHAT" and "end". WHAT is one of
    keys NAME         the keys of one definition in `sonarfx schema`
    animation KEY     those of the form of animation that KEY introduces
    parameters NAME   an effect's parameters, from `sonarfx effects --json`
    other effects     every effect that the page has no list for
"""

import json
import re
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any

LIST = re.compile(r'^(\.\\" begin ([^\n]+)\n).*?^(\.\\" end\n)', re.M | re.S)


def sentences(*texts: str) -> list[str]:
    """Plain text as input lines, each sentence on new ones."""
    lines = []
    for text in texts:
        for sentence in re.split(r"(?<=\.) (?=[A-Z0-9])", text.replace("\\", r"\e")):
            sentence = sentence.replace('"', r"\(dq").replace("^", r"\(ha")
            sentence = re.sub(r"(?<![\w-])--?(?=\w)", lambda m: r"\-" * len(m[0]), sentence)
            lines += textwrap.wrap(sentence, 78, break_on_hyphens=False, break_long_words=False)
    return ["\\&" + line if line[0] in ".'" else line for line in lines]


def entry(name: str, meaning: str, facts: str) -> list[str]:
    return [f".It Cm {name}", *sentences(meaning), ".br", *sentences(facts)]


def tagged_list(entries: list[list[str]]) -> list[str]:
    return [".Bl -tag -width Ds", *sum(entries, []), ".El"] if entries else []


def facts(allowed: str, default: Any, otherwise: str = "") -> str:
    ending = otherwise if default is None else f"; default {json.dumps(default)}"
    return f"{allowed[0].upper()}{allowed[1:]}{ending}.".replace("True or", "true or")


def key_list(schema: Any) -> list[str]:
    return tagged_list([
        entry(name, key["description"],
              facts(key["title"], key.get("default"),
                    "; required" if name in schema["required"] else ""))
        for name, key in schema["properties"].items()])


def parameter_list(effect: Any) -> list[str]:
    return tagged_list([
        entry(row["name"], row["help"] + ".",
              facts(row["allowed"], row["default"], "; default none")
              + (f" Unity: {row['unity']}." if "unity" in row else ""))
        for row in effect["parameters"]])


def updated(page: str, program: str) -> str:
    def ask(*arguments: str) -> Any:
        return json.loads(subprocess.check_output([program, *arguments]))

    definitions = ask("schema")["definitions"]
    effects = {effect["name"]: effect for effect in ask("effects", "--json")}

    def lines(kind: str, name: str) -> list[str]:
        if kind == "keys":
            return key_list(definitions[name])
        if kind == "animation":
            forms = definitions["animated_a_number"]["anyOf"]
            return key_list(next(form for form in forms if form.get("required") == [name]))
        if kind == "parameters":
            return parameter_list(effects[name])
        others = [effects[each] for each in effects if f"begin parameters {each}\n" not in page]
        return sum(([f".Ss {effect['name']}", *sentences(facts(effect["summary"], None)),
                     *parameter_list(effect)] for effect in others), [])

    return LIST.sub(
        lambda m: m[1] + "".join(line + "\n" for line in lines(*m[2].split())) + m[3], page)


if __name__ == "__main__":
    for path in map(Path, sys.argv[2:]):
        path.write_text(updated(path.read_text(), sys.argv[1]))
