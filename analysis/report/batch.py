"""Reports on many scenarios: a page for each that has changed, and an index."""

import hashlib
import os
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from joblib import delayed, effective_n_jobs

from fairfight.analysis.document import provenance
from fairfight.analysis.document.provenance import Provenance, file_word, plugin_flags, typed
from fairfight.analysis.report.index import IndexEntry, Report, Summary
from fairfight.analysis.report.ledger import Ledger, PageRecord
from fairfight.analysis.report.page import Page, flags, study_files
from fairfight.analysis.report.sources import Source, gather
from fairfight.analysis.search.cache import Progress
from fairfight.analysis.search.study import Options
from fairfight.engine.base.errors import FairfightError, InputError
from fairfight.engine.base.files import safe_name
from fairfight.engine.base.version import VERSION
from fairfight.engine.parallel.cluster import ClusterError, WorkersDied
from fairfight.engine.parallel.workers import results_of
from fairfight.engine.play.run import Method, check_options
from fairfight.engine.scenario.loading import bundled, load
from fairfight.engine.scenario.scenario import Scenario
from fairfight.engine.scenario.scripted import scripts_of

FORMATS = ("html", "markdown", "discord", "bbcode", "csv", "parquet")
INDEX = "index"
WORKER_DIED = "Its worker process was killed, twice. It may need more memory than there is."
R = TypeVar("R")


class PageFiles(NamedTuple):
    """A page's files by name, and its summary."""

    files: dict[str, bytes]
    summary: Summary


def report(
    sources: Source | Iterable[Source] | None = None,
    out: str | os.PathLike[str] = "fairfight-report",
    *,
    formats: str | Iterable[str] = (),
    edits: Mapping[str, object] | None = None,
    hold: str | None = None,
    force: bool = False,
    trials: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    method: Method | None = None,
    progress: Progress | None = None,
) -> Report:
    """The report written to `out` on some scenarios, files and folders, or else the bundled ones.

    `formats` adds to the web pages any of markdown, discord, bbcode, csv and parquet. `edits` are
    made to every scenario. A page that is up to date is left alone, unless `force` is set.
    """
    check_options(method or "auto", 1 if trials is None else trials, seed, jobs)
    options, formats = Options(trials=trials, seed=seed), _other_formats(formats)
    if method:  # with none, the run is sampled and the studies choose for themselves
        options["method"] = method
    edits = edits if hold is None else {**(edits or {}), "hold": hold}
    given = _as_list(sources)
    found = gather(bundled() if sources is None else given, edits)
    if len(given) == 1 and isinstance(given[0], str) and given[0] in found.errors:
        raise found.errors[given[0]]

    errors = {file: str(error) for file, error in found.errors.items()}
    small_print = _provenance(given, edits or {}, found.scenarios, options)
    empty = Report(Path(out), [], errors, found.fragments, formats, small_print)
    return _PageWriter(empty, found.scenarios, options, force).run(jobs, progress)


class _PageWriter:
    """Makes the pages that are out of date, and writes them to a folder, with their index."""

    def __init__(
        self, empty: Report, scenarios: Sequence[Scenario], options: Options, force: bool
    ) -> None:
        self.empty, self.options = empty, options
        self.folder, self.formats = empty.folder, empty.formats
        if self.folder.exists() and not self.folder.is_dir():
            raise InputError(f"{self.folder} is a file. Choose a folder with --out.")
        self.ledger = Ledger(self.folder)
        indexes = ["index.html", *["index.md"] * ("markdown" in self.formats)]
        for path in self.ledger.foreign(INDEX, indexes):
            raise InputError(
                f"{path} was not written by fairfight, or has been edited since, so it is left "
                "alone. Move it, or choose another folder with --out."
            )
        self.ledger.records.setdefault(INDEX, PageRecord(source=INDEX))
        self.named = self._named(scenarios)
        self.keys = {stem: _key(s, options, self.formats) for stem, s in self.named.items()}
        self.stale = {s for s, key in self.keys.items() if force or not self.ledger.current(s, key)}
        self.waiting = set(self.stale)
        self.failed: dict[str, str] = {}

    def run(self, jobs: int | None, progress: Progress | None) -> Report:
        """The finished report. Until then, the index says how far it has come."""
        try:
            self._write_pages(jobs, progress)
        except BaseException:
            with suppress(OSError, InputError):  # what stopped the batch is the error to tell
                self._write_index()
            raise
        return self._write_index()

    def _write_pages(self, jobs: int | None, progress: Progress | None) -> None:
        stale = {stem: s for stem, s in self.named.items() if stem in self.stale}
        if not stale:
            return
        quickest_first = dict(sorted(stale.items(), key=lambda item: _likely_work(item[1])))
        self._show_progress(progress)
        with closing(self._made(quickest_first, jobs, progress)) as pages:
            for stem, made in pages:
                if isinstance(made, PageFiles):
                    source = self.ledger.records[stem].source
                    record = PageRecord(source=source, key=self.keys[stem], summary=made.summary)
                    self.ledger.write(stem, made.files, record)
                else:
                    self.failed[stem] = made or WORKER_DIED
                self.waiting.remove(stem)
                self._show_progress(progress)

    def _show_progress(self, progress: Progress | None) -> None:
        if self.waiting:
            with suppress(PermissionError):  # on Windows, while a browser is reading it
                self._write_index(running=True)
        if progress:
            progress(len(self.stale) - len(self.waiting), len(self.stale))

    def _write_index(self, running: bool = False) -> Report:
        """The report so far, in the order of its scenarios, whichever were finished first."""
        entries, errors, to_come = [], dict(self.empty.errors), []
        for stem, scenario in self.named.items():
            if stem in self.waiting:
                to_come.append(scenario.name)
            elif stem in self.failed:
                errors[scenario.source or stem] = self.failed[stem]
            else:
                entries.append(self._entry(stem, scenario, stem in self.stale))
        so_far = replace(self.empty, entries=entries, errors=errors)
        self.ledger.write(INDEX, so_far.index_files(to_come, running), PageRecord(source=INDEX))
        return so_far

    def _made(
        self, stale: Mapping[str, Scenario], jobs: int | None, progress: Progress | None
    ) -> Generator[tuple[str, PageFiles | str | None], None, None]:
        """The pages as they finish. One alone has every core; several have a core each."""
        if len(stale) == 1 or jobs == 1:
            options = self.options | {
                "jobs": jobs,
                "progress": None if len(stale) > 1 else progress,
            }
            for stem, scenario in stale.items():
                yield stem, _make(scenario, stem, options, self.formats)
        else:
            make = partial(_make, options=self.options | {"jobs": 1}, formats=self.formats)
            tasks = {stem: partial(make, scenario, stem) for stem, scenario in stale.items()}
            yield from finished(tasks, jobs)

    def _named(self, scenarios: Sequence[Scenario]) -> dict[str, Scenario]:
        """The scenarios by the stems of their pages."""
        named: dict[str, Scenario] = {}
        for scenario in scenarios:
            wish = safe_name(Path(scenario.source).stem if scenario.source else scenario.name)
            identity = self._identity(scenario)
            # Several edits of one file, from Python, each need a page.
            while (stem := self.ledger.claim(identity, wish)) in named:
                identity += "+"
            named[stem] = scenario
        return named

    def _identity(self, scenario: Scenario) -> str:
        """What tells a scenario from others, even if its folder and the report's move together."""
        if scenario.source is None or _is_example(scenario):
            return f"<{scenario.source or scenario.name}>"
        path = Path(scenario.source).resolve()
        with suppress(ValueError):  # on Windows, from one drive to another
            return os.path.relpath(path, self.folder.resolve())
        return str(path)

    def _entry(self, stem: str, scenario: Scenario, fresh: bool) -> IndexEntry:
        summary = self.ledger.records[stem].summary
        assert summary is not None
        return IndexEntry(scenario.source or stem, stem, summary, fresh, _is_example(scenario))


def _likely_work(scenario: Scenario) -> tuple[bool, int]:
    """A rough rank: scripts are slow to play, and all that a scenario says is more to audit."""
    return scripts_of(scenario) is not None, len(scenario.to_yaml())


def _make(
    scenario: Scenario, stem: str, options: Options, formats: Sequence[str]
) -> PageFiles | str:
    """A scenario's page, or what went wrong: one scenario must not stop hundreds."""
    try:
        page = Page(scenario, options)
        return PageFiles(page.files(stem, formats), page.summary())
    except ClusterError:
        raise
    except FairfightError as error:
        return str(error)
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def finished(
    tasks: Mapping[str, Callable[[], R]], jobs: int | None
) -> Generator[tuple[str, R | None], None, None]:
    """Each task's name and result, as it finishes; None for one that kills its worker."""
    workers = max(2, min(len(tasks), effective_n_jobs(jobs or -1)))
    waiting = dict(tasks)
    while waiting:
        yield from _until_a_worker_dies(waiting, workers)
        # Tasks start in order, so whichever was to blame is among these. Alone, it shows itself.
        for name in list(waiting)[:workers]:
            alone = {name: waiting.pop(name)}
            yield from _until_a_worker_dies(alone, workers)
            if alone:  # once may be bad luck, such as the system running short of memory
                yield from _until_a_worker_dies(alone, workers)
            if alone:
                yield name, None


def _until_a_worker_dies(
    waiting: dict[str, Callable[[], R]], workers: int
) -> Iterator[tuple[str, R]]:
    """Names and results, each taken off `waiting`."""
    calls = [delayed(_with_name)(name, task) for name, task in waiting.items()]
    results = results_of(calls, workers, "generator_unordered", batch_size=1)
    with suppress(BrokenExecutor, WorkersDied), closing(results):
        for name, result in results:
            del waiting[name]
            yield name, result


def _with_name(name: str, task: Callable[[], R]) -> tuple[str, R]:
    return name, task()


def _key(scenario: Scenario, options: Options, formats: Sequence[str]) -> str:
    """A hash of everything that a page depends on."""
    told = Provenance.of("report", scenario, flags(options)).command
    studied = [_fingerprint(path) for path in study_files(scenario)]
    parts = [VERSION, formats, told, scenario.fingerprint(), scenario.to_yaml(), studied]
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _fingerprint(path: Path) -> str:
    """A hash of a scenario with its includes, or else of the file; "" if there is none."""
    with suppress(FairfightError):
        return load(path).fingerprint()
    with suppress(OSError):
        return hashlib.sha256(path.read_bytes()).hexdigest()
    return ""


def _is_example(scenario: Scenario) -> bool:
    return scenario.source is not None and not Path(scenario.source).expanduser().is_file()


def _as_list(sources: Source | Iterable[Source] | None) -> list[Scenario | str]:
    if sources is None:
        return []
    if isinstance(sources, str) or not isinstance(sources, Iterable):
        sources = [sources]
    return [os.fspath(one) if isinstance(one, os.PathLike) else one for one in sources]


def _other_formats(formats: str | Iterable[str]) -> tuple[str, ...]:
    names = {formats} if isinstance(formats, str) else set(formats)
    for name in names - set(FORMATS):
        raise InputError(f"A report has no format {name!r}. Choose from: {', '.join(FORMATS)}.")
    return tuple(sorted(names - {"html"}))


def _provenance(
    given: Sequence[Scenario | str],
    edits: Mapping[str, object],
    scenarios: Sequence[Scenario],
    options: Options,
) -> Provenance:
    files = [one if isinstance(one, str) else one.source or "scenario.yaml" for one in given]
    sets = [word for path, value in edits.items() for word in ("--set", f"{path}={typed(value)}")]
    words = ["report", *map(file_word, files), *sets, *plugin_flags(scenarios), *flags(options)]
    return Provenance("", provenance.command(words))
