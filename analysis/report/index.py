"""What came of a batch: an answer of its own, and the index that leads to its pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from fairfight.analysis.answers.answer import Answer, Provenance
from fairfight.analysis.answers.exports import Tables, frame
from fairfight.analysis.document.blocks import (
    Block,
    Bullets,
    Code,
    Heading,
    Link,
    Table,
    Text,
    Verdict,
)
from fairfight.analysis.render.html import template
from fairfight.analysis.render.markdown import markdown
from fairfight.analysis.stats.wording import counted, listed

MOST_PRINTED = 40
TARGETS = {"pass": "targets met", "fail": "target missed", "unsure": "targets too close to call"}
OTHER_FILES = {"markdown": "report.md", "discord": "discord.txt", "bbcode": "bbcode.txt"}
# A command that is killed outright cannot say so, so the first must hold then too.
RUNNING = (
    "{} written so far. More appear here while the command runs; if it has ended, run it again."
)
STOPPED = "The report was stopped with {} written. Run the command again, and it carries on."


class Share(NamedTuple):
    """An outcome's part of the bar on an index card."""

    outcome: str
    p: float
    text: str
    colour: str


@dataclass(frozen=True)
class Summary:
    """What the index says of a page. `targets` is a key of TARGETS, or "" if it has none."""

    name: str
    ruleset: str
    verdict: str
    outcomes: list[Share]
    finding: str
    targets: str


@dataclass(frozen=True)
class IndexEntry:
    """A scenario's page, STEM.html. It is `fresh` unless an earlier run had written it."""

    source: str
    stem: str
    summary: Summary
    fresh: bool
    example: bool  # it is bundled, where a missed target is there to be looked at


@dataclass(frozen=True, repr=False)
class Report(Answer):
    """The pages written to `folder`, and the error of each scenario that has none."""

    folder: Path
    entries: Sequence[IndexEntry]
    errors: dict[str, str]
    fragments: Sequence[str]
    formats: Sequence[str]
    provenance: Provenance

    @property
    def index(self) -> Path:
        """The page to open."""
        return self.folder / "index.html"

    @property
    def passed(self) -> bool:
        """Whether every scenario has its page, and none misses a target."""
        return not (self.errors or self._missed())

    @property
    def verdict(self) -> str:
        unchanged = sum(not entry.fresh for entry in self.entries)
        counts = {"unchanged": unchanged, "failed": len(self.errors)}
        counts["missed a target"] = len(self._missed())
        parts = [f"{counted(len(self.entries) - unchanged, 'page')} written"]
        parts += [f"{count:,} {what}" for what, count in counts.items() if count]
        return f"{', '.join(parts)}. Open {self.index}"

    @property
    def tables(self) -> Tables:
        columns = ["file", "name", "ruleset", "page", "verdict", "finding", "targets", "written"]
        data = self.to_dict()
        outcomes = [
            {"file": e.source, **share._asdict()}
            for e in self.entries
            for share in e.summary.outcomes
        ]
        return {
            "pages": frame(data["pages"], columns),
            "outcomes": frame(outcomes, ["file", "outcome", "p"]),
            "errors": frame(data["errors"], ["file", "error"]),
        }

    def to_dict(self) -> dict[str, Any]:
        pages = [
            {
                "file": entry.source,
                "name": entry.summary.name,
                "ruleset": entry.summary.ruleset,
                "page": str(self.folder / f"{entry.stem}.html"),
                "verdict": entry.summary.verdict,
                "finding": entry.summary.finding,
                "targets": entry.summary.targets or None,
                "written": entry.fresh,
            }
            for entry in self.entries
        ]
        return {
            "verdict": self.verdict,
            "index": str(self.index),
            "passed": self.passed,
            "pages": pages,
            "errors": [{"file": file, "error": error} for file, error in self.errors.items()],
            "fragments": list(self.fragments),
            **self.provenance.to_dict(),
        }

    def body(self) -> list[Block]:
        return [*self.overview(), *self._failures()]

    def overview(self) -> list[Block]:
        """The body without its errors, which the command line prints apart."""
        rows = [[entry.summary.name, _wins(entry.summary)] for entry in self.entries]
        blocks: list[Block] = []
        if 0 < len(rows) <= MOST_PRINTED:
            blocks.append(Table(["Scenario", "Outcomes"], rows))
        if missed := self._missed():
            blocks.append(Text(f"Missed a target: {listed(entry.source for entry in missed)}."))
        return [*blocks, *self._left_out()]

    def index_files(self, to_come: Sequence[str] = (), running: bool = False) -> dict[str, bytes]:
        """The index as a web page, and as Markdown if the pages are that too.

        `to_come` names the scenarios that have no page yet, in a batch that is `running` or was
        stopped.
        """
        indexes = {"index.html": self._html(to_come, running).encode()}
        if "markdown" in self.formats:
            indexes["index.md"] = self._markdown(to_come, running).encode()
        return indexes

    def _missed(self) -> list[IndexEntry]:
        return [e for e in self.entries if e.summary.targets == "fail" and not e.example]

    def _by_ruleset(self) -> dict[str, list[IndexEntry]]:
        groups: dict[str, list[IndexEntry]] = {}
        for entry in self.entries:
            groups.setdefault(entry.summary.ruleset, []).append(entry)
        return groups

    def _headline(self, to_come: Sequence[str], running: bool) -> str:
        if to_come:
            pages = counted(len(self.entries) + len(to_come), "page")
            return (RUNNING if running else STOPPED).format(f"{len(self.entries):,} of {pages}")
        failed = f"; {len(self.errors):,} more could not be played" if self.errors else ""
        rulesets = f" under {listed(self._by_ruleset())}" if self.entries else ""
        return f"{counted(len(self.entries), 'scenario')}{rulesets}{failed}."

    def _failures(self) -> Iterator[Block]:
        for file, error in self.errors.items():
            yield from (Heading(f"Failed: {file}", 3), Code(error))

    def _left_out(self) -> Iterator[Block]:
        if self.fragments:
            yield Text(f"Not scenarios, so left out: {listed(self.fragments)}.")

    def _html(self, to_come: Sequence[str], running: bool) -> str:
        return template("report/index.j2").render(
            report=self,
            headline=self._headline(to_come, running),
            to_come=to_come,
            running=running,
            rulesets=self._by_ruleset(),
            other_files={f: name for f, name in OTHER_FILES.items() if f in self.formats},
            targets=TARGETS,
        )

    def _markdown(self, to_come: Sequence[str], running: bool) -> str:
        headline = self._headline(to_come, running)
        blocks: list[Block] = [Heading("Balance report", 1), Verdict(headline)]
        for ruleset, entries in self._by_ruleset().items():
            rows: list[list[str | Link]] = [
                [Link(e.summary.name, f"{e.stem}/report.md"), _wins(e.summary), e.summary.finding]
                for e in entries
            ]
            blocks += [Heading(ruleset), Table(["Scenario", "Outcomes", "Main finding"], rows)]
        if to_come:
            blocks += [Heading("Not written yet"), Bullets(to_come)]
        blocks += [*self._failures(), *self._left_out()]
        return markdown([*blocks, self.provenance.footer()])


def _wins(summary: Summary) -> str:
    shares = [*summary.outcomes[:2], *(share for share in summary.outcomes[2:] if share.p >= 0.005)]
    return ", ".join(f"{share.outcome} {share.text}" for share in shares)
