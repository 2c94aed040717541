"""Reading from one folder only, and from texts that are not saved."""

import os
import pickle
from pathlib import Path

import pytest

from fairfight import InputError, load
from fairfight.analysis.search.study import beside
from fairfight.engine.scenario.loading import load_roster
from fairfight.engine.scenario.reading.disk import confined

SIDES = "sides: {red: {units: {a: {count: 2}}}, blue: {units: {b: {count: 2}}}}\n"
SQUADS = f"ruleset: squads\n{SIDES}"
NAMING = [
    "include: 'FILE.yaml'\n" + SQUADS,
    "ruleset: 'FILE.rules.yaml'\n" + SIDES,
    "house_rules: 'FILE.yaml'\n" + SQUADS,
    "ruleset: squads\nsides: {red: {units: 'FILE.csv'}, blue: {units: 'FILE.xlsx#One'}}",
]


@pytest.fixture
def root(tmp_path):
    (tmp_path / "in/sub").mkdir(parents=True)
    (tmp_path / "out").mkdir()
    (tmp_path / "in/link").symlink_to(tmp_path / "out")
    (tmp_path / "in/loop").symlink_to(tmp_path / "in/loop")
    return tmp_path / "in"


def refusal(root, text):
    with confined(root, {"s.yaml": text}), pytest.raises(InputError) as refused:
        load("s.yaml")
    return str(refused.value)


@pytest.mark.parametrize("text", NAMING)
@pytest.mark.parametrize("way", ["../out", "..\\out", "link", "loop/../link", "~", "{out}"])
def test_a_file_outside_is_refused_alike_whether_or_not_it_is_there(root, text, way):
    out = root.parent / "out"
    text = text.replace("FILE", f"{way.format(out=out)}/army")
    before = refusal(root, text)
    for suffix in ".yaml", ".rules.yaml", ".csv", ".xlsx":
        (out / f"army{suffix}").write_text("name: x")
    assert "leads outside the folder" in before
    assert refusal(root, text) == before


def test_other_ways_of_naming_a_file_are_confined_too(root):
    with confined(root, {"sub/s.yaml": SQUADS}):
        scenario = load("sub/s.yaml")
        for attempt in (
            lambda: load("../out/s.yaml"),
            lambda: load_roster("link/army.csv", "squads"),
            lambda: scenario.set({"red.units": "../../out/army.csv"}),
            lambda: scenario.set({"ruleset": "../link/my.rules.yaml"}),
            lambda: beside(scenario, "../../out/s.yaml"),
        ):
            with pytest.raises(InputError, match="leads outside the folder"):
                attempt()


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs pipes")
def test_a_pipe_is_not_opened(root):
    os.mkfifo(root / "pipe.yaml")
    assert "pipe.yaml is not an ordinary file" in refusal(root, NAMING[0].replace("FILE", "pipe"))


def test_files_are_found_from_the_scenarios_own(root, monkeypatch):
    monkeypatch.chdir(root.parent / "out")
    for folder, count in (Path(), 1), (root, 2), (root / "sub", 3):
        (folder / "army.csv").write_text(f"name,count\nspears,{count}\n")
    texts = {"sub/s.yaml": "include: ../base.yaml", "base.yaml": f"house_rules: morale\n{SQUADS}"}
    with confined(root, texts):
        assert load("sub/s.yaml").set({"red.units": "army.csv"}).get("spears.count") == 3
        assert load("risk_fortress").ruleset == "Risk"


def test_an_error_keeps_its_problems_through_a_pickle(root):
    text = SQUADS.replace("count: 2", "count: two", 1)
    with confined(root, {"sub/s.yaml": text}), pytest.raises(InputError) as refused:
        load("sub/s.yaml")
    (problem,) = pickle.loads(pickle.dumps(refused.value)).problems
    assert problem.place[:2] == (str(Path("sub/s.yaml")), 2)
    assert problem.keys == ("sides", "red", "units", "a", "count")
    assert problem.cause == "`two` is not a whole number."
