"""Bash completion offers what the program itself knows."""

import subprocess

import pytest

from harness import PROGRAM, ROOT

# Calls the registered function as bash would, with the cursor in the last word.
DRIVER = """
source "$1" && shift
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
function=$(complete -p sonarfx | sed -E 's/.* -F ([^ ]+) .*/\\1/')
"$function" "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
echo "${COMPREPLY[@]}"
"""


def offered(*words):
    result = subprocess.run(["bash", "-c", DRIVER, "bash", ROOT / "cmd/completion.bash", PROGRAM,
                             *words], capture_output=True, text=True, check=True)
    assert result.stderr == ""
    return set(result.stdout.split())


@pytest.mark.parametrize("words, expected", [
    ([""], "render check init inspect effects schema verify sheet hash diff"),
    (["s"], "schema sheet"),
    (["--v"], "--version"),
    (["help", "di"], "diff"),
    (["render", "scene.json", "--re"], "--resume"),
    (["diff", "--tol"], "--tolerance"),
    (["check", "--tol"], ""),
    (["init", "s"], "sonar stage standard sky"),
    (["effects", "oc"], "ocean"),
    (["sheet", "--passes", "n"], "normal"),
    (["render", "--passes", "color,d"], "color,depth"),
    (["render", "--png", ""], "fast small"),
    (["render", "--depth", "=", "1"], "16"),
])
def test_words_are_completed(words, expected):
    assert offered(*words) == set(expected.split())


def test_short_and_long_options_are_both_offered():
    options = offered("render", "-")
    assert {"-o", "--frames", "--help"} <= options
    assert all(option.startswith("-") for option in options)


@pytest.mark.parametrize("words", [["render", ""], ["render", "-o", "s"], ["nonsense", ""],
                                   ["render", "--a/(", ""]])
def test_file_names_are_left_to_bash(words):
    assert offered(*words) == set()
