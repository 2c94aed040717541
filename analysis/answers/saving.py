"""Opens the answers that this or any earlier release saved. It needs no ruleset and runs no code.

A run is kept as its tally, so the result that comes back is the result that was saved. Any other
answer is kept as it was shown: its words, tables and charts. Format 1 has a chart as a picture and
format 2 as data, so the names of the blocks' and charts' classes and fields are part of the format.
"""

import base64
import json
import os
from collections import defaultdict
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, Field, FiniteFloat, TypeAdapter

from fairfight.analysis.answers.answer import Answer, Provenance
from fairfight.analysis.answers.exports import Tables, columns
from fairfight.analysis.answers.run import Result
from fairfight.analysis.document.blocks import Block, Link, first_chart
from fairfight.analysis.document.charts import Chart, Mark, Scale
from fairfight.analysis.stats.record import SIDES, Record, Setting
from fairfight.engine.base.errors import InputError
from fairfight.engine.contract.pieces import Event
from fairfight.engine.play.tally import Count, Ending, Force, Tally, Way

FORMATS = (1, 2)
_KINDS = {kind.__name__: kind for kind in (*get_args(Block), *get_args(Mark), Link, Scale)}
_reader = cache(TypeAdapter)
_OPENING = b'{"fairfight": '

Side = Literal[0, 1]
Whole = Annotated[int, Field(ge=0)]
Weight = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class _RunFile(BaseModel):
    """A saved run; each row is a key of the tally, then its weight."""

    provenance: Provenance
    setting: Setting
    endings: list[tuple[Literal[0, 1, 2, 3], Whole, Side, str, Weight]]
    strengths: list[tuple[Side, str, list[tuple[Whole, Whole, bool, Weight]]]]
    figures: list[tuple[Side, str, str, Literal[1, 2], Weight]]
    events: list[tuple[Side | None, str, str, str, Weight]]
    covariances: list[tuple[Event, Event, FiniteFloat]] = []
    ways: list[tuple[Literal[0, 1, 2], Way, Weight]] = []
    counts: list[tuple[Side, str, Count, Whole, Weight]] = []
    standing: list[tuple[Side, str, Whole, Literal[0, 1], bool, Weight]] = []
    fates: list[tuple[Side, str, str, bool, Weight]] = []
    standing_in_wins: list[tuple[Side, str, bool, Weight]] = []
    befallen: list[tuple[Side, Literal[1, 2, 3], bool, Weight]] = []
    copies: list[tuple[Side, str]] = []


class _AnswerFile(BaseModel):
    """Any other saved answer. A table is its columns, and a column its name, type and values."""

    provenance: Provenance
    verdict: str
    document: list[Block]
    chart: Chart | None = None
    tables: dict[str, list[tuple[str, str, list[Any]]]]
    summary: dict[str, Any]


class SavedAnswer(Answer):
    """An answer other than a run, opened from a file."""

    def __init__(self, file: _AnswerFile) -> None:
        self.provenance, self._file = file.provenance, file

    @property
    def verdict(self) -> str:
        return self._file.verdict

    @cached_property
    def tables(self) -> Tables:
        from pandas import DataFrame, Series

        return {
            name: DataFrame({title: Series(cells, dtype=kind) for title, kind, cells in columns})
            for name, columns in self._file.tables.items()
        }

    def body(self) -> list[Block]:
        return self._file.document[1:-1]

    def main_chart(self) -> Chart | None:
        return self._file.chart or first_chart(self.body())

    def document(self) -> list[Block]:
        return list(self._file.document)

    def to_dict(self) -> dict[str, Any]:
        return dict(self._file.summary)


def as_saved(answer: Answer) -> SavedAnswer:
    """The answer as plain data, without the battles behind it, to send to another process."""
    tables = {name: columns(table) for name, table in answer.tables.items()}
    shown: dict[str, Any] = {"document": answer.document(), "chart": answer.main_chart()}
    shown |= {"provenance": answer.provenance, "verdict": answer.verdict}
    return SavedAnswer(
        _AnswerFile.model_construct(**shown, tables=tables, summary=answer.to_dict())
    )


def load_result(path: str | os.PathLike[str]) -> Answer:
    """The answer that was saved to this file; a run comes back as a Result."""
    answer = _opened(path)
    answer._read_from = Path(path).absolute()
    return answer


def is_saved_answer(path: Path) -> bool:
    """Whether a file begins as `save` begins one."""
    with suppress(OSError), path.open("rb") as file:
        return file.read(len(_OPENING)) == _OPENING
    return False


def _opened(path: str | os.PathLike[str]) -> Answer:
    try:
        saved = json.loads(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    except (ValueError, RecursionError):
        saved = None
    if not (isinstance(saved, dict) and "fairfight" in saved):
        raise InputError(f"{path} is not a saved result, or is cut short. Write one with --save.")
    if saved.get("format") not in FORMATS:
        raise InputError(
            f"{path} is in format {saved.get('format')!r} and this release reads formats "
            f"up to {FORMATS[-1]}. Upgrade fairfight to open it."
        )
    try:
        if saved["fairfight"] == "run":
            return _result(_RunFile.model_validate(saved))
        blocks = {key: _built(saved.get(key)) for key in ("document", "chart")}
        return SavedAnswer(_AnswerFile.model_validate(saved | blocks))
    except (ValueError, TypeError, KeyError, RecursionError):
        raise InputError(f"{path} is damaged. Save the result again.") from None


def _built(value: Any) -> Any:
    """The blocks, charts and parts that `exports.with_kinds` wrote as plain values."""
    if not isinstance(value, dict):
        return [*map(_built, value)] if isinstance(value, list) else value
    base64.b64decode(value.get("png", ""))  # so that a damaged picture is refused now
    fields = {key: _built(inner) for key, inner in value.items()}
    kind = _KINDS[value.get("kind", "Link")]  # format 1 left Link unsaid
    return _reader(kind).validate_python(fields)


def _result(file: _RunFile) -> Result:
    tally = Tally()
    for outcome, rounds, opener, cause, weight in file.endings:
        tally.endings[Ending(outcome, rounds, opener, cause)] = weight
    for side, unit, rows in file.strengths:
        tally.strengths[Force(side, unit)] = defaultdict(float, {r[:3]: r[3] for r in rows})
    for side, unit, name, power, total in file.figures:
        tally.figures[Force(side, unit), name, power] = total
    for owner, who, what, per, weight in file.events:
        tally.events[Event(owner, who, what, per)] = weight
    tally.covariances.update({(one, other): value for one, other, value in file.covariances})
    tally.ways.update({(outcome, way): weight for outcome, way, weight in file.ways})
    for side, unit, count, value, weight in file.counts:
        tally.counts[Force(side, unit), count, value] = weight
    for side, unit, number, stands, final, weight in file.standing:
        tally.standing[Force(side, unit)][number, stands, final] = weight
    tally.fates.update({(Force(s, unit), fate, won): w for s, unit, fate, won, w in file.fates})
    tally.standing_in_wins.update({(Force(s, u), up): w for s, u, up, w in file.standing_in_wins})
    tally.befallen.update({row[:3]: row[3] for row in file.befallen})
    tally.copies.update(Force(*row) for row in file.copies)
    record = Record(file.setting, tally, file.provenance.trials)
    whole = record.trials or 1
    totals = [record.total]
    for force in [*SIDES, *record.units(0), *record.units(1)]:
        totals += sum(tally.survivors(force).values()), sum(tally.start(force).values())
    if any(abs(total / whole - 1) > 1e-6 for total in totals):
        raise ValueError("the tally does not add up")
    return Result(record, file.provenance)
