"""Drafts: nothing is lost, and nothing is overwritten in silence."""

import codecs
import errno
import pickle
from pathlib import Path

import pytest

import fairfight
from fairfight import InputError
from fairfight.analysis.report.sources import gather
from fairfight.engine.scenario.rulebooks.finding import bundled_rulebooks
from fairfight.workbench.files import draft as draft_module
from fairfight.workbench.files.conflicts import ChangedOnDisk
from fairfight.workbench.files.drafts import Drafts
from fairfight.workbench.files.faults import Fault, faults_of
from fairfight.workbench.files.folder import Folder

TEXT = """\
name: Caf\u00e9 brawl   # \u20ac5 a head
ruleset: squads
include: parts/rules.yaml
sides:
  red: {units: army.csv}
  blue: {units: {orks: {count: 9}}}
"""
MORE = TEXT.replace("count: 9", "count: 10")
RULES = "parts/rules.yaml"


@pytest.fixture
def root(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / RULES).write_text("max_rounds: 50\n")
    (tmp_path / "army.csv").write_text("name,count\nspears,6\n")
    (tmp_path / "s.yaml").write_text(TEXT, "utf-8")
    return tmp_path


@pytest.fixture
def draft(root):
    return restarted(root).open("s.yaml")


def restarted(root):
    return Drafts(Folder(root))


def on_disk(root, name="s.yaml"):
    return (root / name).read_text("utf-8")


def test_unsaved_work_its_undo_and_the_last_sound_scenario_outlast_a_restart(root, draft):
    draft.set({"orks.count": 10})
    draft.write(RULES, "max_rounds: many\n")
    (again,) = restarted(root).unsaved()
    assert again.id == draft.id
    assert again.now.texts == {"s.yaml": MORE, RULES: "max_rounds: many\n"}
    assert again.now.faults == [Fault(RULES, 1, ("max_rounds",), "`many` is not a whole number.")]
    assert again.now.scenario.get("orks.count") == 10
    again.undo()
    again.undo()
    assert (again.unsaved, again.can_undo, again.now.faults) == (False, False, [])
    again.redo()
    assert (again.now.texts["s.yaml"], on_disk(root)) == (MORE, TEXT)
    assert [scenario.name for scenario in gather([root]).scenarios] == ["Caf\u00e9 brawl"]
    assert "*" in on_disk(root, ".fairfight/.gitignore")


def test_typing_is_one_step_of_undo_until_a_pause(draft, monkeypatch):
    monkeypatch.setattr(draft_module, "TYPING_PAUSE", 1e9)
    for typed in "#", "# a", "# ab":
        draft.write("s.yaml", TEXT + typed)
    monkeypatch.setattr(draft_module, "TYPING_PAUSE", 0)
    draft.write("s.yaml", TEXT + "# abc")
    draft.undo()
    assert draft.now.texts["s.yaml"] == TEXT + "# ab"
    draft.undo()
    assert not draft.unsaved


@pytest.mark.parametrize(
    ("changes", "keys"),
    [
        ({"orks.count": -1}, ("sides", "blue", "units", "orks", "count")),
        ({"house_rules.morale": {"nerve": "x"}}, ("house_rules", "morale", "options", "nerve")),
    ],
)
def test_a_refused_change_says_where_and_changes_nothing(draft, changes, keys):
    before = draft.now
    with pytest.raises(InputError) as refused:
        draft.set(changes)
    assert [fault.keys for fault in faults_of(pickle.loads(pickle.dumps(refused.value)))] == [keys]
    assert draft.now is before


def test_an_unsaved_rulebook_is_used_and_its_faults_have_lines(root):
    rules = bundled_rulebooks()["risk"].read_text()
    (root / "my.rules.yaml").write_text(rules)
    text = fairfight.bundled()["risk_fortress"].read_text()
    draft = restarted(root).start(text.replace("ruleset: risk", "ruleset: my.rules.yaml"), "war")
    draft.write("my.rules.yaml", rules.replace("rulebook: Risk", "rulebook: Mine"))
    assert draft.now.scenario.ruleset == "Mine"
    draft.write("my.rules.yaml", rules.replace("round: |\n", "round: |\n  x = nonsense\n"))
    (fault,) = draft.now.faults
    assert fault[:2] == ("my.rules.yaml", rules[: rules.index("round: |")].count("\n") + 2)
    assert "nonsense" in fault.message


def test_a_draft_with_no_unsaved_work_follows_the_disk(root, draft):
    (root / "s.yaml").write_text(MORE, "utf-8")
    (root / RULES).write_text("max_rounds: 7\n")
    (root / "army.csv").write_text("name,count\nspears,16\n")
    draft.refresh()
    scenario = draft.now.scenario
    assert [scenario.get(path) for path in ("orks.count", "max_rounds", "spears.count")] == [
        10,
        7,
        16,
    ]
    assert not draft.unsaved and not draft.is_behind()


def test_a_missing_roster_is_read_once_it_is_there_with_its_notices(root, draft):
    draft.write("s.yaml", TEXT.replace("army", "new"))
    assert "There is no file new.csv" in draft.now.faults[0].message
    (root / "new.csv").write_text("name,count,#luck\nbows,3,4\n")
    draft.refresh()
    assert draft.now.faults == []
    assert draft.now.notices == ["new.csv, line 1: The numbers in column `#luck` are not used."]


def test_a_file_changed_on_disk_is_overwritten_only_as_it_was_seen(root, draft):
    draft.set({"orks.count": 10})
    draft.write(RULES, "max_rounds: 60\n")
    (root / RULES).write_text("max_rounds: 7\n")
    with pytest.raises(ChangedOnDisk, match=r"rules\.yaml has been changed") as first:
        draft.save()
    (root / RULES).write_text("max_rounds: 888\n")
    with pytest.raises(ChangedOnDisk) as second:
        draft.save(overwrite=first.value.conflicts)
    assert on_disk(root) == TEXT
    draft.save(overwrite=second.value.conflicts)
    assert (on_disk(root), on_disk(root, RULES), draft.unsaved) == (MORE, "max_rounds: 60\n", False)


def test_taking_the_disks_version_can_be_undone(root, draft):
    draft.set({"orks.count": 10})
    (root / "s.yaml").write_text(TEXT + "# theirs\n", "utf-8")
    draft.refresh()
    assert [each.file for each in draft.conflicts] == ["s.yaml"]
    draft.discard()
    assert (draft.now.texts["s.yaml"], draft.conflicts) == (TEXT + "# theirs\n", [])
    draft.undo()
    assert draft.now.texts["s.yaml"] == MORE


def test_a_deleted_file_lives_on_in_its_draft(root, draft):
    (root / "s.yaml").unlink()
    with pytest.raises(ChangedOnDisk, match="deleted"):
        draft.save()
    assert draft.now.faults == []
    restarted(root).unsaved()[0].save(overwrite=True)
    assert on_disk(root) == TEXT


def test_a_new_draft_overwrites_nothing(root):
    drafts = restarted(root)
    draft = drafts.start(MORE, "s")
    (root / draft.file).write_text("theirs")
    for name in None, "s":
        with pytest.raises(ChangedOnDisk, match="There is already a file"):
            draft.save(name)
    draft.save("Big fight")
    assert (on_disk(root, "Big fight.yaml"), on_disk(root)) == (MORE, TEXT)
    assert drafts.open("parts/../Big fight.yaml") is draft


def test_a_template_is_unsaved_work_from_its_first_change_until_it_is_dismissed(root):
    drafts = restarted(root)
    draft = drafts.start(TEXT, "new", template=True)
    assert drafts.unsaved() == []
    draft.set({"orks.count": 10})
    assert drafts.unsaved() == [draft]
    draft.dismiss()
    assert restarted(root).unsaved() == []


def test_saving_in_another_folder_keeps_the_includes(root, draft):
    draft.save("old/one")
    assert on_disk(root, "old/one.yaml") == TEXT.replace("parts", "../parts").replace(
        "army", "../army"
    )
    assert fairfight.load(root / "old/one.yaml") == fairfight.load(root / "s.yaml")
    draft.set({"orks.count": 10})
    draft.save()  # though it has been read as input
    assert (draft.file, on_disk(root)) == ("old/one.yaml", TEXT)


@pytest.mark.parametrize(
    "name", ["../x", "/x", "link/x", ".hidden", "a:b", "nul", " ", RULES, "x" * 300]
)
def test_a_name_that_will_not_do_is_refused(root, draft, name, tmp_path_factory):
    (root / "link").symlink_to(outside := tmp_path_factory.mktemp("outside"))
    with pytest.raises(InputError):
        draft.save(name, overwrite=True)
    assert (draft.file, list(outside.iterdir())) == ("s.yaml", [])


@pytest.mark.parametrize(
    ("mark", "encoding", "end"),
    [
        (b"", "cp1252", "\r\n"),
        (codecs.BOM_UTF8, "utf-8", "\r\n"),
        (codecs.BOM_UTF16_BE, "utf-16-be", "\r"),
        (codecs.BOM_UTF16_LE, "utf-16-le", "\n"),
    ],
)
def test_a_file_keeps_its_encoding_and_line_ends(root, mark, encoding, end):
    (root / "s.yaml").write_bytes(mark + TEXT.replace("\n", end).encode(encoding))
    draft = restarted(root).open("s.yaml")
    draft.set({"orks.count": 10})
    draft.save()
    assert (root / "s.yaml").read_bytes() == mark + MORE.replace("\n", end).encode(encoding)
    draft.set({"name": "\u9f8d"})
    draft.save()
    assert fairfight.load(root / "s.yaml").name == "\u9f8d"


def test_mixed_line_ends_stay_as_they_are(root):
    def mixed(text):
        return text.replace("}\n", "}\r\n").encode()

    (root / "s.yaml").write_bytes(mixed(TEXT))
    draft = restarted(root).open("s.yaml")
    draft.set({"orks.count": 10})
    draft.save()
    assert (root / "s.yaml").read_bytes() == mixed(MORE)


def test_on_a_full_disk_nothing_is_saved_and_the_user_is_told(root, draft, monkeypatch):
    write = Path.write_bytes

    def filling(path, content):
        if b"max_rounds" in content:
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, content)

    monkeypatch.setattr(Path, "write_bytes", filling)
    draft.set({"orks.count": 10})
    draft.write(RULES, "max_rounds: 60\n")
    assert "will be lost" in draft.trouble and "No space left" in draft.trouble
    with pytest.raises(InputError, match=r"parts/rules\.yaml cannot be written: No space left"):
        draft.save()
    assert (on_disk(root), draft.unsaved) == (TEXT, True)
    monkeypatch.undo()
    draft.save()
    assert (on_disk(root), draft.trouble) == (MORE, None)


@pytest.mark.parametrize(
    "content", ["", '{"format": 2, "file": "s.yaml"}', '{"file": "../s.yaml"}']
)
def test_a_damaged_draft_is_told_of_and_left_alone(root, draft, content):
    (kept := root / ".fairfight" / f"{draft.id}.draft").write_text(content)
    drafts = restarted(root)
    assert "damaged" in drafts.troubles[0]
    assert drafts.open("s.yaml").now.faults == []
    assert kept.read_text() == content


def test_two_workbenches_share_a_draft_as_two_tabs_do(root):
    here, there = restarted(root), restarted(root)
    mine = here.open("s.yaml")
    mine.set({"orks.count": 10})
    theirs = there.open("s.yaml")
    theirs.set({"orks.count": 11})
    assert mine.is_behind()
    mine.set({"name": "Brawl"})
    theirs.refresh()
    assert [theirs.now.scenario.get(path) for path in ("orks.count", "name")] == [11, "Brawl"]
    assert not (mine.is_behind() or theirs.is_behind())
    theirs.save()
    assert here.unsaved() == []
    assert there.get(here.start(TEXT, "new").id).now.texts["new.yaml"] == TEXT


def test_work_done_in_two_workbenches_at_once_is_kept_as_two_drafts(root, draft):
    other = restarted(root).open("s.yaml")
    draft.write("s.yaml", TEXT + "# one")
    other.write("s.yaml", TEXT + "# other")
    both = restarted(root).unsaved()
    assert [each.now.texts["s.yaml"] for each in both] == [TEXT + "# other", TEXT + "# one"]
    both[0].save()
    with pytest.raises(ChangedOnDisk):
        both[1].save()
