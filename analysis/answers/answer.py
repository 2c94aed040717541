"""What every question returns."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from fairfight.analysis.answers import exports
from fairfight.analysis.answers.suggestion import Suggestion
from fairfight.analysis.document.blocks import Block, Verdict, first_chart
from fairfight.analysis.document.charts import Chart
from fairfight.analysis.document.provenance import Provenance
from fairfight.engine.base.errors import InputError
from fairfight.engine.base.files import write_whole

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from fairfight.engine.scenario.scenario import Scenario

    ScenarioOrFile = Scenario | str | os.PathLike[str]
else:
    ScenarioOrFile = Any

__all__ = ["Answer", "Format", "Provenance", "ScenarioOrFile", "as_scenario"]

Format = Literal["text", "markdown", "html", "discord", "bbcode"]


def as_scenario(scenario: ScenarioOrFile) -> "Scenario":
    """The scenario itself, or the one in that file or with that bundled name."""
    from fairfight.engine.scenario.loading import load
    from fairfight.engine.scenario.scenario import Scenario

    if isinstance(scenario, Scenario):
        return scenario
    if not isinstance(scenario, str | os.PathLike):
        raise InputError(
            f"expected a scenario or a file's name, not a {type(scenario).__name__}; "
            "Scenario.from_dict makes a scenario from a mapping"
        )
    return load(os.fspath(scenario))


def render(blocks: Sequence[Block], format: str) -> str:
    """The blocks in the named format."""
    from fairfight.analysis.render import html, markdown, pastes, terminal

    formats: dict[str, Callable[[Sequence[Block]], str]] = {
        "text": terminal.text,
        "markdown": markdown.markdown,
        "html": html.page,
        "discord": pastes.discord,
        "bbcode": pastes.bbcode,
    }
    if format not in formats:
        names = "text, markdown, html, discord or bbcode"
        raise InputError(f"no format is called {format!r}: use {names}")
    return formats[format](blocks)


def draw(chart: Chart | None, ax: "Axes | None") -> "Axes":
    """The Axes given, or a new one, with the chart on it."""
    from fairfight.analysis.render import plots

    if chart is None:
        raise InputError("this answer has no chart")
    return plots.draw(chart, ax)


class Answer(ABC):
    """A verdict, the tables and charts behind it, and how to repeat it."""

    provenance: Provenance
    _read_from: Path | None = None  # the file of an answer that was saved and opened again

    @property
    @abstractmethod
    def verdict(self) -> str:
        """The line that answers the question."""

    @property
    @abstractmethod
    def tables(self) -> exports.Tables:
        """The figures as tidy DataFrames, by name."""

    @abstractmethod
    def body(self) -> list[Block]:
        """What comes between the verdict and the footer, most important first."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The object that --json prints."""

    def main_chart(self) -> Chart | None:
        """The chart that `plot` draws."""
        return first_chart(self.body())

    def suggestions(self) -> list[Suggestion]:
        """The edits that it offers to the scenario that it is about, best first."""
        return []

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The Axes, with the answer's main chart drawn on it."""
        return draw(self.main_chart(), ax)

    def document(self) -> list[Block]:
        """The whole answer: verdict, body and footer."""
        return [Verdict(self.verdict), *self.body(), self.provenance.footer()]

    def render(self, format: Format = "text") -> str:
        """The answer as plain text, Markdown, an HTML page, or a paste for Discord or a forum."""
        return render(self.document(), format)

    def to_json(self) -> str:
        """`to_dict()` as strict JSON, with null for any figure that is not finite."""
        return exports.json_text(self.to_dict())

    def export(
        self, folder: str | os.PathLike[str], format: Literal["csv", "parquet"] = "csv"
    ) -> list[Path]:
        """The files written to `folder`, one for each table."""
        return exports.export(self.tables, Path(folder), format, keep=self._read_from)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """The JSON file written, which `load_result` opens again."""
        return write_whole(path, exports.json_text(self._saved(), None) + "\n", self._read_from)

    def _saved(self) -> dict[str, Any]:
        """What `save` writes: the answer as it is shown, in the format that saving.py reads."""
        return {
            "fairfight": "answer",
            "format": 2,
            "provenance": asdict(self.provenance),
            "verdict": self.verdict,
            "document": exports.with_kinds(self.document()),
            "chart": exports.with_kinds(self.main_chart()),
            "tables": {name: exports.columns(table) for name, table in self.tables.items()},
            "summary": self.to_dict(),
        }

    def __str__(self) -> str:
        return self.render("text")

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.verdict}>"

    def _repr_html_(self) -> str:
        from fairfight.analysis.render.html import fragment

        return fragment(self.document())
