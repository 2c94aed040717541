import errno
import os
import re
import signal
from pathlib import Path

import pytest
from helpers.command_line import TOSS, command, finish, start, toss, wait_until

import fairfight
from fairfight.analysis.report import batch

pytestmark = pytest.mark.slow

posix_only = pytest.mark.skipif(os.name != "posix", reason="uses signals and resource limits")
REPORT = ["report", "in", "--out", "out", "--plugin", "toss.py", "--json"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The scenarios' folder, `in`, beside the plugin that they use."""
    monkeypatch.chdir(tmp_path)
    Path("toss.py").write_text(TOSS)
    fairfight.load_plugin("toss.py")
    # Charts are most of a page's cost, and test_pages.py looks at them. Workers still draw theirs.
    monkeypatch.setattr("fairfight.analysis.render.plots.picture", lambda *_, **__: ("", b"png"))
    return Path("in")


def report(*words):
    return command(*REPORT, "--jobs", 1, *words)


def written(done):
    assert done.status == 0, done.err
    return [Path(page["page"]).stem for page in done.json["pages"] if page["written"]]


def contents(folder="out"):
    return {str(path): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def assert_nothing_is_half_written():
    for name, file in contents().items():
        assert name.endswith((".html", ".json")), name
        assert file.rstrip().endswith(b"</html>" if name.endswith(".html") else b"}"), name


def index_now():
    """The pages that the index links to, the names still to come, and whether it refreshes."""
    text = Path("out/index.html").read_text("utf-8")
    links = re.findall(r'href="(\w+)\.html"', text)
    return links, re.findall("<li>(.*)</li>", text), 'http-equiv="refresh"' in text


def test_the_index_comes_first_and_follows_the_batch_quickest_first(folder):
    toss(folder / "a.yaml", luck=1000), toss(folder / "b.yaml")
    seen = []
    done = fairfight.report(folder, "out", jobs=1, progress=lambda *_: seen.append(index_now()))
    a, b = (entry.summary.name for entry in done.entries)
    assert seen[:2] == [([], [a, b], True), (["b"], [a], True)]
    assert index_now() == (["a", "b"], [], False)


def test_a_stopped_batch_does_not_offer_a_page_that_is_out_of_date(folder):
    def interrupt(*_):
        raise KeyboardInterrupt

    toss(folder / "a.yaml"), toss(folder / "b.yaml")
    name = fairfight.report(folder, "out", jobs=1, formats="markdown").entries[0].summary.name
    toss(folder / "a.yaml", luck=2)
    with pytest.raises(KeyboardInterrupt):
        fairfight.report(folder, "out", jobs=1, formats="markdown", progress=interrupt)
    assert index_now() == (["b"], [name], False)
    for index in Path("out").glob("index.*"):
        assert "stopped with 1 of 2 pages written" in index.read_text("utf-8")


def test_many_scenarios_each_get_a_page_and_a_link(folder):
    for number in range(1, 21):
        toss(folder / f"part{number % 3}" / f"s{number}.yaml", luck=number)
    told = []
    done = fairfight.report(
        folder, "out", jobs=1, method="exact", progress=lambda *p: told.append(p)
    )
    assert told == [(count, 20) for count in range(21)]
    links = re.findall(r'href="(s\d+\.html)"', done.index.read_text("utf-8"))
    assert sorted(links) == sorted(path.name for path in Path("out").glob("s*.html"))
    heads = done.tables["outcomes"].query("outcome == 'heads'")
    assert sorted(heads.p) == pytest.approx([luck / (luck + 1) for luck in range(1, 21)])


def test_a_study_that_is_turned_off_has_no_section(folder):
    toss(folder / "a.yaml")
    assert written(report()) == ["a"]
    sections = re.findall(r"<h2[^>]*>(.*?)</h2>", Path("out/a.html").read_text("utf-8"))
    assert "Win rates" in sections
    assert not {"Audit", "Breakpoints"} & set(sections)


def test_bad_scenarios_are_listed_and_the_rest_complete(folder):
    toss(folder / "good.yaml")
    toss(folder / "crash.yaml", mischief="crash")
    toss(folder / "typo.yaml", more="max_ronuds: 5")
    (folder / "empty.yaml").write_text("")
    (folder / "tab.yml").write_text("sides:\n\tred: <b>")
    done = report()
    errors = {Path(error["file"]).stem: error["error"] for error in done.json["errors"]}
    assert done.status == 1
    assert set(errors) == {"crash", "typo", "empty", "tab"}
    assert "max_rounds" in errors["typo"] and "a slip in the plugin" in errors["crash"]
    assert "max_rounds" in done.err and "max_rounds" in Path("out/index.html").read_text("utf-8")
    assert {path.name for path in Path("out").glob("*.html")} == {"good.html", "index.html"}

    toss(folder / "typo.yaml")
    assert [page["written"] for page in report().json["pages"]] == [False, True]


def test_a_missed_target_is_status_1_even_when_the_page_is_unchanged(folder):
    toss(folder / "a.yaml", more="targets: [{wins: 60-70%}]")
    assert [report().status, report().status] == [1, 1]
    assert "target missed" in Path("out/index.html").read_text("utf-8")
    assert report("--set", "heads.luck=2").status == 0


def test_fragments_and_other_files_are_not_scenarios(folder):
    toss(folder / "a.yaml", more="include: shared/rules.yaml")
    (folder / "shared").mkdir()
    (folder / "shared/rules.yaml").write_text("name: House rules\nruleset: toss\nmax_rounds: 7")
    (folder / "units.yaml").write_text("trooper: {count: 3}")
    (folder / "expected.json").write_text('{"a": {"p": 0.5}}')
    (folder / "notes.txt").write_text("notes")
    done = report()
    assert written(done) == ["a"]
    assert {Path(file).name for file in done.json["fragments"]} == {
        "rules.yaml",
        "units.yaml",
        "expected.json",
    }


def test_a_report_inside_its_scenarios_folder_is_not_read_as_scenarios(folder):
    toss(folder / "a.yaml")
    assert written(report("--out", folder)) == ["a"]
    assert written(report("--out", folder)) == []


def test_one_name_twice_gets_two_pages_that_keep_their_places(folder):
    for luck, file in enumerate(["b/same.yaml", "c/Same.yml", "index.yaml"], 1):
        toss(folder / file, luck, more="name: ../Same")
    assert sorted(written(report())) == ["index-2", "same", "same-2"]
    before = contents()
    toss(folder / "a/same.yaml", 9)
    assert written(report()) == ["same-3"]
    assert all(
        contents()[f"out{os.sep}{n}.html"] == before[f"out{os.sep}{n}.html"]
        for n in ("same", "same-2")
    )


def test_edits_of_one_file_from_python_get_a_page_each(folder):
    base = fairfight.load(toss(folder / "a.yaml"))
    done = fairfight.report([base.set({"heads.luck": luck}) for luck in (1, 3)], "out", jobs=1)
    assert list(done.tables["outcomes"].query("outcome == 'heads'").p.round(2)) == [0.5, 0.75]
    assert len(list(Path("out").glob("a*.html"))) == 2


def test_a_second_run_redoes_only_what_changed(folder, monkeypatch):
    toss(folder / "a.yaml", more="include: rules.yaml")
    toss(folder / "b.yaml")
    (folder / "rules.yaml").write_text("max_rounds: 7")
    assert written(report()) == ["a", "b"]
    stamp, before = Path("out/b.html").stat().st_mtime_ns, contents()
    toss(folder / "b.yaml", more="# only a comment")
    assert written(report("--jobs", 2)) == []
    assert (Path("out/b.html").stat().st_mtime_ns, contents()) == (stamp, before)

    (folder / "rules.yaml").write_text("max_rounds: 8")
    assert written(report()) == ["a"]
    toss(folder / "b.yaml", luck=2)
    assert written(report()) == ["b"]
    Path("out/a.html").unlink()
    assert written(report()) == ["a"]
    assert written(report("--force")) == ["a", "b"]
    Path("toss.py").write_text(TOSS.replace("return 1", "return 2"))
    assert written(report()) == ["a", "b"]
    monkeypatch.setattr(batch, "VERSION", "99")
    assert written(report()) == ["a", "b"]
    for option in [
        "--seed=2",
        "--trials=9",
        "--method=exact",
        "--set=tails.luck=2",
        "--format=csv",
    ]:
        assert (written(report(option)), written(report(option))) == (["a", "b"], [])


def test_a_file_that_a_study_reads_counts_as_part_of_the_scenario(folder):
    other = toss(Path("other.yaml"))
    file = toss(folder / "a.yaml")
    file.write_text(file.read_text().replace("no}", "no, compare: {scenarios: ../other.yaml}}"))
    assert (written(report()), written(report())) == (["a"], [])
    toss(other, luck=5)
    assert written(report()) == ["a"]


def test_files_that_are_not_ours_are_never_touched(folder):
    for name in "abc":
        toss(folder / f"{name}.yaml")
    Path("out/b").mkdir(parents=True)
    for name in ["a.html", "b/report.md", "notes.txt"]:
        Path("out", name).write_text("mine")
    assert written(report("--format", "markdown")) == ["a-2", "b-2", "c"]
    Path("out/a-2/notes.txt").write_text("mine")
    Path("out/c.html").write_text("mine")

    assert written(report()) == ["a-2", "b-2", "c-2"]
    mine = {
        Path(name).relative_to("out").as_posix() for name, f in contents().items() if f == b"mine"
    }
    assert mine == {"a.html", "b/report.md", "notes.txt", "a-2/notes.txt", "c.html"}
    assert not Path("out/a-2/report.md").exists()  # ours, and it would be out of date


def test_someone_elses_index_is_refused_before_any_work(folder):
    toss(folder / "a.yaml")
    Path("out").mkdir()
    Path("out/index.html").write_text("mine")
    done = report()
    assert (done.status, list(contents().values())) == (2, [b"mine"])
    assert "--out" in done.err


def test_a_disk_that_fills_at_any_write_leaves_a_folder_that_a_rerun_completes(folder, monkeypatch):
    write_bytes, room = Path.write_bytes, 0

    def filling(path, data):
        nonlocal room
        if (room := room - 1) < 0:
            write_bytes(path, data[: len(data) // 2])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, data)

    toss(folder / "b.yaml")
    for writes in range(9):  # the index, a page and the index, each between two of the ledger's
        toss(folder / "a.yaml", luck=writes + 1)
        report()
        toss(folder / "a.yaml", luck=writes + 50)
        with monkeypatch.context() as patch:
            room = writes
            patch.setattr(Path, "write_bytes", filling)
            done = report()
        assert (done.status, "No space left" in done.err) == (1, True)
        assert_nothing_is_half_written()
        assert written(report()) == (["a"] if writes < 6 else [])
        assert f"luck: {writes + 50}" in Path("out/a.html").read_text("utf-8")


@posix_only
def test_a_write_that_the_system_cuts_short_leaves_nothing(folder):
    import resource

    toss(folder / "a.yaml")
    small = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (12_000, 12_000))  # noqa: E731
    done = finish(start(*REPORT, preexec_fn=small))
    assert (done.status, done.err.splitlines()[-1]) == (1, "Error: out/a.html: File too large")
    assert_nothing_is_half_written()
    assert written(report()) == ["a"]


def test_a_task_is_blamed_only_if_it_dies_twice_alone(monkeypatch):
    deaths = {"unlucky": 1, "deadly": 2}

    def until_a_worker_dies(waiting, workers):
        if len(waiting) == 1:
            [name] = waiting
            deaths[name] -= 1
            if deaths[name] < 0:
                yield name, waiting.pop(name)()

    monkeypatch.setattr(batch, "_until_a_worker_dies", until_a_worker_dies)
    done = dict(batch.finished(dict.fromkeys(deaths, lambda: "page"), 2))
    assert done == {"unlucky": "page", "deadly": None}


@posix_only
def test_killed_workers_cost_only_the_scenario_that_keeps_killing_them(folder, tmp_path):
    toss(folder / "a.yaml", mischief=f"die once: {tmp_path / 'died'}")
    toss(folder / "b.yaml", mischief="die")
    for name in "cde":
        toss(folder / f"{name}.yaml")
    done = finish(start(*REPORT, "--jobs", 2))
    assert done.status == 1
    assert [Path(page["page"]).stem for page in done.json["pages"]] == ["a", "c", "d", "e"]
    assert [error["file"] for error in done.json["errors"]] == ["in/b.yaml"]
    assert "Traceback" not in done.err
    assert_nothing_is_half_written()


@posix_only
@pytest.mark.parametrize(("stop", "number"), [("killpg", signal.SIGINT), ("kill", signal.SIGTERM)])
def test_a_rerun_carries_on_after_an_interruption(folder, tmp_path, stop, number):
    toss(folder / "a.yaml")
    toss(folder / "b.yaml", mischief=f"hang: {tmp_path / 'worker'}")
    process = start(*REPORT, "--jobs", 2)
    record = Path("out/.fairfight/a.json")
    wait_until(lambda: record.exists() and '"key":""' not in record.read_text())
    wait_until(lambda: Path("worker").exists() and Path("worker").read_text())
    getattr(os, stop)(process.pid, number)
    done = finish(process)
    first, *rest = done.err.splitlines()
    assert first == "Writing 2 pages. Open out/index.html to see them as they come."
    assert (done.status, rest) == (128 + number, ["Stopped."] * (number == signal.SIGINT))
    assert "was stopped" in Path("out/index.html").read_text("utf-8") and not index_now()[2]
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("worker").read_text()), 0)
    assert_nothing_is_half_written()
    assert written(report()) == ["b"]
