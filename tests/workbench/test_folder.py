"""What is found in the workbench's folder, and what is uploaded to it."""

import os

import pytest

import fairfight
from fairfight import InputError
from fairfight.workbench.files import listing
from fairfight.workbench.files.folder import Folder
from fairfight.workbench.files.listing import rosters_in, scenarios_in
from fairfight.workbench.files.uploads import keep_uploads

TEXT = "name: Ford\nruleset: squads\nsides: {red: {units: army.csv}, blue: {units: {ork: {}}}}\n"
ARMY = "name,count\nspears,6\n"


def folder_with(root, files):
    """Each file is newer than the one before."""
    for age, (name, content) in enumerate(files.items()):
        (path := root / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        os.utime(path, (age, age))
    return Folder(root)


def test_scenarios_are_listed_latest_first_and_other_files_are_not(tmp_path, tmp_path_factory):
    (outside := tmp_path_factory.mktemp("outside") / "x.yaml").write_text(TEXT)
    (tmp_path / "link.yaml").symlink_to(outside)
    (tmp_path / "linked").symlink_to(outside.parent)
    files = {
        "s.yaml": TEXT,
        "old/notepad.yml": TEXT.replace("sides", "Sides").encode("utf-16"),
        "variant.yaml": "include: s.yaml\nname: At night\n",
        "broken.yaml": "sides: [",
        "army.csv": ARMY,
        "house.yaml": "ruleset: squads\nrules: {die_sides: 8}\n",
        "code/package.json": '{"name": "app", "description": "both sides: fast"}',
        "code/tsconfig.json": '{"include": ["a.json"], /* not YAML */',
        "code/node_modules/s.yaml": TEXT,
        ".trash/s.yaml": TEXT,
    }
    found, is_all = scenarios_in(folder := folder_with(tmp_path, files))
    assert [(each.file, each.name, each.broken) for each in found] == [
        ("broken.yaml", "broken", True),
        ("variant.yaml", "At night", False),
        ("old/notepad.yml", "Ford", False),
        ("s.yaml", "Ford", False),
    ]
    assert is_all and rosters_in(folder) == ["army.csv"]


def test_a_large_folder_is_searched_nearest_first_and_says_that_it_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(listing, "MOST_FOLDERS", 3)
    monkeypatch.setattr(listing, "MOST_READ", 1)
    files = dict.fromkeys(["a/b/c/deep.yaml", "z/older.yaml", "z/newer.yaml"], TEXT)
    found, is_all = scenarios_in(folder_with(tmp_path, files))
    assert ([each.name for each in found], is_all) == (["Ford", "older"], False)


def test_an_upload_replaces_nothing(tmp_path):
    folder = folder_with(tmp_path, {"s.yaml": TEXT, "army.csv": ARMY})
    assert keep_uploads(folder, {"..\\..\\s.yaml": b"sides: ["}) == ["s-2.yaml"]
    assert keep_uploads(folder, {"army.csv": ARMY.encode()}) == ["army.csv"]
    with pytest.raises(InputError, match="not a scenario"):
        keep_uploads(folder, {"new.yaml": b"", "plugin.py": b""})
    assert {path.name for path in tmp_path.iterdir()} == {"army.csv", "s-2.yaml", "s.yaml"}


def test_an_uploaded_scenario_uses_its_own_roster_and_not_an_older_one_of_that_name(tmp_path):
    folder = folder_with(tmp_path, {"army.csv": ARMY})
    name, _ = keep_uploads(folder, {"new.yaml": TEXT.encode(), "army.csv": b"name,count\nspears,9"})
    assert fairfight.load(tmp_path / name).get("spears.count") == 9
    assert (tmp_path / "army.csv").read_text() == ARMY
