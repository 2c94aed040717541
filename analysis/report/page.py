"""One scenario's report: every answer about it, in the order in which a reader wants them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, Unpack, cast

from fairfight.analysis.answers.answer import Answer, Provenance
from fairfight.analysis.answers.exports import table_files
from fairfight.analysis.answers.run import fates
from fairfight.analysis.document.blocks import (
    Block,
    Bullets,
    Code,
    Fold,
    Footer,
    Heading,
    Link,
    Table,
    Text,
    Verdict,
)
from fairfight.analysis.document.charts import outcome_colours
from fairfight.analysis.questions.audit import audit
from fairfight.analysis.questions.check import Check, check
from fairfight.analysis.questions.compare import compare_as_asked
from fairfight.analysis.questions.explain import explain
from fairfight.analysis.questions.fair import fair
from fairfight.analysis.questions.replay import replay
from fairfight.analysis.questions.run import simulate
from fairfight.analysis.questions.sensitivity import sensitivity
from fairfight.analysis.questions.sweep import Sweep, sweep_along
from fairfight.analysis.questions.tune import tune
from fairfight.analysis.render import html, markdown
from fairfight.analysis.render.pastes import bbcode, discord
from fairfight.analysis.report.index import Share, Summary
from fairfight.analysis.search.axes import open_stats
from fairfight.analysis.search.study import Options, Study, as_scenarios, beside
from fairfight.engine.base.errors import InputError
from fairfight.engine.scenario.reading.workbooks import split_sheet
from fairfight.engine.scenario.scenario import Scenario

DEFAULT_SEED = 1  # so that a report on an unchanged scenario says the same tomorrow


def flags(options: Options) -> list[str]:
    """The options that bear on the figures, as they are typed."""
    given = [(key, options.get(key)) for key in ("trials", "seed", "method")]
    return [word for key, value in given if value is not None for word in (f"--{key}", str(value))]


class Page:
    """The answers about one scenario, and the files that tell them."""

    def __init__(self, scenario: Scenario, options: Options) -> None:
        self.scenario = scenario
        self.provenance = Provenance.of("report", scenario, flags(options))
        seed = next(s for s in (options.get("seed"), scenario.seed, DEFAULT_SEED) if s is not None)
        options = options | {"seed": seed}
        self.result = simulate(scenario, **Options(method="sample") | options)
        studies = run_studies(scenario, **options)
        self.sweeps = [study for study in studies if isinstance(study, Sweep)]
        self.studies = [study for study in studies if not isinstance(study, Sweep)]
        self.audit = audit(scenario, **options) if scenario.studies.audit else None
        self.replay = replay(scenario, seed=seed)
        self.explanation = explain(scenario)

    def summary(self) -> Summary:
        """What the index says of this page."""
        record = self.result.record
        colours = outcome_colours(self.scenario.side_names)
        outcomes = zip(record.outcome_names, record.outcomes, colours, strict=True)
        audited = [self.audit.verdict] if self.audit and not self._leads_with_a_cliff() else []
        findings = audited or self._breakpoint()
        return Summary(
            name=self.scenario.name,
            ruleset=self.scenario.ruleset,
            verdict=self.result.verdict,
            outcomes=[Share(name, p.value, str(p), colour) for name, p, colour in outcomes],
            finding=next(iter(findings), ""),
            targets=next((s.status for s in self.studies if isinstance(s, Check)), ""),
        )

    def files(self, stem: str, formats: Sequence[str]) -> dict[str, bytes]:
        """The page STEM.html, and in the folder STEM the other formats that were asked for."""
        sections, pastes = self._blocks, self._pastes
        others: dict[str, bytes] = {}
        for format in formats:
            if format in pastes:
                others[f"{format}.txt"] = pastes[format].encode()
            elif format == "markdown":
                text, pictures = markdown.illustrated(sections)
                others |= {"report.md": text.encode(), **pictures}
            else:
                others |= table_files(self._tables(), format)
        page = self.web_page([Bullets([Link("All the scenarios in this report", "index.html")])])
        return {f"{stem}/{name}": file for name, file in others.items()} | {f"{stem}.html": page}

    def web_page(self, links: Sequence[Block] = ()) -> bytes:
        """The page itself, which needs no other file."""
        sharing = [
            Fold("Paste into Discord", [Code(self._pastes["discord"])]),
            Fold("Paste into a forum (BBCode)", [Code(self._pastes["bbcode"])]),
        ]
        return html.report_page(self._blocks, [*sharing, *links]).encode()

    @cached_property
    def _blocks(self) -> list[Block]:
        return list(self._sections())

    @cached_property
    def _pastes(self) -> dict[str, str]:
        paste = self._paste()
        return {"discord": discord(paste), "bbcode": bbcode(paste)}

    def _sections(self) -> Iterator[Block]:
        yield Heading(self.scenario.name, 1)
        yield Verdict(self.result.verdict)
        yield from map(Text, self.provenance.footer().fight)
        yield self.result.main_chart()
        if headlines := self._headlines():
            yield Bullets(headlines)
        if self.scenario.description:
            yield Text(self.scenario.description.strip())
        yield from self._win_rates_and_casualties()
        if self.sweeps:
            yield Heading("Breakpoints")
        for sweep in self.sweeps:
            yield from _section(sweep)
        if self.audit:
            yield from (Heading("Audit"), *_section(self.audit, unfolded=2))
        for study in self.studies:
            yield from (Heading(study.title), *_section(study))
        yield from (Heading("A sample battle"), *_section(self.replay))
        yield from self._rulings()
        yield from self._repeating()

    def _headlines(self) -> list[str]:
        """The main findings besides who wins."""
        checks = [study for study in self.studies if isinstance(study, Check)]
        findings = [*self._breakpoint(), *self._flaw(), *(check.verdict for check in checks)]
        return [*fates.headlines(self.result.record), *findings]

    def _breakpoint(self) -> list[str]:
        """The cliff nearest the scenario's own numbers or else the first sweep's verdict."""
        cliffs = [cliff for sweep in self.sweeps for cliff in sweep.cliffs()]
        return [min(cliffs).text] if cliffs else [sweep.verdict for sweep in self.sweeps[:1]]

    def _flaw(self) -> list[str]:
        """The audit's verdict or, if that is a cliff and a sweep has told one, its next flaw."""
        if not self.audit:
            return []
        flaws = self.audit.with_status("flaw")
        if self._leads_with_a_cliff():
            rank = f"The audit found {len(flaws)} flaws in all."
            return [f"{flaw.finding.headline} {rank}" for flaw in flaws[1:2]]
        return [self.audit.verdict]

    def _leads_with_a_cliff(self) -> bool:
        """Whether the audit's largest flaw is a cliff, and a sweep has one to tell in its place."""
        flaws = self.audit.with_status("flaw") if self.audit else []
        has_cliff = any(sweep.has_cliff for sweep in self.sweeps)
        return has_cliff and any(flaw.check == "cliffs" for flaw in flaws[:1])

    def _win_rates_and_casualties(self) -> Iterator[Block]:
        body = [block for block in self.result.body() if block != self.result.main_chart()]
        split = next((i for i, block in enumerate(body) if isinstance(block, Heading)), len(body))
        yield from (Heading("Win rates"), *body[:split], _small_print(self.result.provenance))
        if self.result.record.bloodless:
            yield Heading("Casualties")
            yield Text("There are none: both sides end every battle as strong as they began it.")
        yield from body[split:]

    def _rulings(self) -> Iterator[Block]:
        body = self.explanation.body()
        start, *_, split = [i for i, block in enumerate(body) if isinstance(block, Heading)] * 2
        yield Heading("Rulings")
        yield Text("Where the rule can be read in more than one way, these figures rest on:")
        yield from body[split + 1 :]
        if start < split:
            yield Fold("The scenario, read back in the game's words", body[start:split])

    def _repeating(self) -> Iterator[Block]:
        yield Heading("Repeat this")
        yield Text("Save this scenario as a file of your own to edit it or to check these figures.")
        yield Code(self.scenario.to_yaml())
        yield _small_print(self.provenance)

    def _paste(self) -> list[Block]:
        outcomes = next(block for block in self.result.body() if isinstance(block, Table))
        title = Heading(self.scenario.name, 1)
        # The run's small print, with the command that also repeats the findings.
        footer = replace(self.result.provenance.footer(), command=self.provenance.command)
        return [title, Verdict(self.result.verdict), outcomes, Bullets(self._headlines()), footer]

    def _tables(self) -> dict[str, Any]:
        tables = dict(self.result.tables)
        answers: Sequence[Answer | None] = [*self.sweeps, self.audit, *self.studies]
        for answer in filter(None, answers):
            for name, table in answer.tables.items():
                wish = f"{type(answer).__name__.lower()}_{name}"
                number = sum(taken.startswith(wish) for taken in tables)
                tables[f"{wish}_{number + 1}" if number else wish] = table
        return tables


def _section(answer: Answer, unfolded: int | None = None) -> Iterator[Block]:
    """An answer as part of a section, with all but its first few headed parts folded away."""
    body = answer.body()
    starts = [index for index, block in enumerate(body) if isinstance(block, Heading)]
    yield Verdict(answer.verdict)
    yield from body[: next(iter(starts), None)]
    for number, (start, end) in enumerate(pairwise([*starts, len(body)])):
        heading, blocks = cast(Heading, body[start]), body[start + 1 : end]
        if unfolded is None or number < unfolded:
            yield from (Heading(heading.text, max(heading.level, 3)), *blocks)
        else:
            yield Fold(heading.text, blocks)
    yield _small_print(answer.provenance)


def _small_print(provenance: Provenance) -> Footer:
    """A footer without the forces, rules and rulings, which a page gives once."""
    return replace(provenance.footer(), rulings="", fight=())


def run_studies(scenario: Scenario, **options: Unpack[Options]) -> list[Study]:
    """The answers to the scenario's `studies:` and `targets:`, sweeps first; not the audit."""
    asked, answers = scenario.studies, list[Study]()
    with _under(scenario, "studies.sweep"):
        sweeps = [vary for vary in asked.sweep if vary or open_stats(scenario)]
        answers += [sweep_along(scenario, vary, options) for vary in sweeps]
    with _under(scenario, "studies.fair"):
        for one in asked.fair:
            answers += [fair(scenario, one.vary, target=str(one.target), side=one.side, **options)]
    with _under(scenario, "studies.sensitivity"):
        answers += [sensitivity(scenario, **options)] if asked.sensitivity else []
    with _under(scenario, "studies.compare"):
        answers += [compare_as_asked(scenario, study, options) for study in asked.compare]
    with _under(scenario, "targets"):
        answers += [check(scenario, **options)] if asked.check and scenario.targets else []
    with _under(scenario, "studies.tune"):
        for study in asked.tune:
            others = as_scenarios([scenario, *(beside(scenario, name) for name in study.scenarios)])
            answers += [tune(others, study.allow, **options)]
    return answers


def study_files(scenario: Scenario) -> list[Path]:
    """The other files that the scenario's studies name."""
    asked = scenario.studies
    names = [name for study in asked.compare for name in (*study.scenarios, study.roster) if name]
    names += [name for study in asked.tune for name in study.scenarios]
    paths = (Path(beside(scenario, split_sheet(name)[0])) for name in names)
    return [path for path in paths if path.is_file()]


@contextmanager
def _under(scenario: Scenario, key: str) -> Iterator[None]:
    """Say which file and key an error comes from."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{scenario.source or scenario.name}, under {key}: {error}") from None
