"""`effects`, `schema`, `init` and the manual agree with each other and with the loader."""

import json
import re
import runpy

import jsonschema
import pytest

from harness import PROGRAM, ROOT
from scene_checks import cube, effect, facts, fingerprint

PAGES = [ROOT / "man/sonarfx-scene.5", ROOT / "man/sonarfx-effects.7"]


@pytest.fixture
def schema(sonarfx):
    return json.loads(sonarfx("schema").stdout)


@pytest.fixture
def effects(sonarfx):
    return json.loads(sonarfx("effects", "--json").stdout)


def without_comments(text):
    return re.sub(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', lambda m: m[1] or "", text, flags=re.S)


def displays(page, start):
    blocks = re.findall(r"^\.Bd [^\n]*\n(.*?)^\.Ed", page.read_text().replace("\\-", "-"), re.M | re.S)
    return [block for block in blocks if block.startswith(start)]


def test_the_schema_and_check_accept_every_shipped_file(sonarfx, schema):
    jsonschema.Draft7Validator.check_schema(schema)
    paths = sorted(ROOT.glob("scenes/**/*.json"))
    assert paths
    for path in paths:
        jsonschema.Draft7Validator(schema).validate(json.loads(without_comments(path.read_text())))
    sonarfx("check", *paths)


def test_the_schema_accepts_the_loose_forms_that_the_loader_does(sonarfx, schema):
    for scene in [
            {"$schema": "x", "comment": [1], "frames": 30.0, "fps": "30000/1001", "fog": "None",
             "post": {"bloom": None, "tonemap": None}, "lights": "none", "background": "Transparent",
             "camera": {"ortho_size": None, "effect": None, "comment": ""}, "effects": {"comment": 1}},
            cube(mesh="Cube", blend=None, scale={"keys": [[0, 1], [1, [1, 2, 3]]], "ease": "Step"}),
            effect("Sonar", mode="Spherical", wave_color={"from": "#FF8800", "per_second": [-0.1, 0, 0]}),
            effect("ocean", depth="None", shore_cells=[[0, 1]], noise="White", map={"tiling": 2},
                   light="#40D0E0", dark=[0, 0.2, 0.5, 1])]:
        jsonschema.Draft7Validator(schema).validate(scene)
        facts(sonarfx, scene)


def test_the_listed_defaults_are_the_real_ones(sonarfx, effects):
    for each in effects:
        spelt = {row["name"]: row["default"] for row in each["parameters"]}
        assert fingerprint(sonarfx, effect(each["name"], **spelt)) == fingerprint(sonarfx, effect(each["name"]))


def test_effects_lists_names_defaults_ranges_and_unity_names(sonarfx, effects):
    assert [line.split()[0] for line in sonarfx("effects").stdout.splitlines()] == [
        each["name"] for each in effects]
    text = " ".join(sonarfx("effects", "Ripple").stdout.split())
    assert "default 0.08; a number from 0 to 1.1 Unity: _Thres" in text
    assert json.loads(sonarfx("effects", "sonar", "--json").stdout) == effects[0]
    for command in ["effects", "init"]:
        assert 'did you mean "ocean"?' in sonarfx(command, "ocaen", status=2).stderr


def test_every_effect_has_a_starter_that_shows_it_and_needs_no_file(sonarfx, effects):
    for each in effects:
        text = sonarfx("init", each["name"]).stdout
        assert f'"{each["name"]}"' in text
        assert facts(sonarfx, text)["inputs"] == ["scene.json"]
        raw = sonarfx("render", "scene.json", "--size=32x18", "--time=1", "-o", "-", text=False).stdout
        assert len({raw[i:i + 4] for i in range(0, len(raw), 4)}) > 3


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_manuals_lists_are_current(page):
    updated = runpy.run_path(str(ROOT / "tests/manual/lists.py"))["updated"]
    assert updated(page.read_text(), PROGRAM) == page.read_text(), "run `make manual`"


def test_the_manual_has_every_key_and_word_of_the_schema(schema):
    def names(part):
        if isinstance(part, dict):
            yield from part.get("properties", {})
            yield from part.get("enum", [])
        for inner in part.values() if isinstance(part, dict) else part if isinstance(part, list) else []:
            yield from names(inner)

    manual = "".join(page.read_text() for page in PAGES).replace("\\(dq", '"')
    marked = re.findall(r'Cm (\w+)|(?<= , )(\w+)|"(\w+)"|\.Qq (\w+)|\.S[hs] (\w+)', manual)
    assert {name.lower() for name in names(schema)} - {"".join(groups).lower() for groups in marked} == set()


def test_the_manuals_examples_draw_something(sonarfx, schema):
    scenes = [json.loads(block) for page in PAGES for block in displays(page, "{") if ".glb" not in block]
    assert len(scenes) >= 8
    for scene in scenes:
        jsonschema.Draft7Validator(schema).validate(scene)
        assert sonarfx.picture({**scene, "size": [64, 36]}, time=1).std(axis=(0, 1)).max() > 1


def test_the_manuals_overrides_apply(sonarfx):
    [block] = displays(PAGES[0], "--set")
    scene = {"effects": {"rings": "ripple"}, **cube(name="ball")}
    assert facts(sonarfx, scene, *block.split())["fingerprint"] != fingerprint(sonarfx, scene)
