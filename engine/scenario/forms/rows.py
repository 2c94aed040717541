"""A table as rows of text, and back."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from fairfight.engine.base.errors import InputError, shown
from fairfight.engine.language.amounts import RowRange, row_range
from fairfight.engine.scenario.forms.additions import (
    Changes,
    entry_noun,
    free_name,
    sample_values,
    taken_by,
)
from fairfight.engine.scenario.forms.fields import FormField
from fairfight.engine.scenario.forms.lines import from_line, to_line
from fairfight.engine.scenario.paths import PathNode
from fairfight.engine.schema.shapes import Shape


class TypedRow(NamedTuple):
    heading: str  # "" where the rows are only numbered
    text: str


def has_headings(table: FormField) -> bool:
    return table.shape.entries is not None and not isinstance(table.value, list)


def rows_of(table: FormField) -> list[TypedRow]:
    headed = has_headings(table)
    return [TypedRow(key * headed, to_line(cell.value)) for key, cell in table.children.items()]


def cell_of(table: FormField, place: int) -> FormField:
    """The field of a row's value. A row that is not there yet is like the last one."""
    if cells := list(table.children.values()):
        return cells[min(place, len(cells) - 1)]
    return table.field_for(PathNode(None, None, table.shape.under(0), "0", table.node))


def changes_for(table: FormField, rows: Sequence[TypedRow]) -> Changes:
    """What gives a table these rows: only its changed values, if it can. Raises InputError."""
    headed, before, values = has_headings(table), rows_of(table), dict[str, object]()
    for place, (heading, text) in enumerate(rows):
        key = heading.strip() if headed else str(place)
        if not (key and text.strip()):
            raise InputError(f"Row {place + 1} is not filled in. Fill it in, or remove it.")
        if headed and taken_by(key, values):
            raise InputError(f"Two rows are headed {shown(key)}. Change one.")
        values[key] = from_line(text, cell_of(table, place))
    if list(values) != list(table.children):
        return {table.keys: (values if headed else list(values.values())) or None}
    changed = zip(values, rows, before, strict=True)
    return {(*table.keys, key): values[key] for key, new, old in changed if new.text != old.text}


def with_another_row(table: FormField, rows: Sequence[TypedRow]) -> Iterator[list[TypedRow]]:
    """The rows and one more, in ways that may be valid as they are."""
    cell = cell_of(table, len(rows))
    names = cell.names_for(cell.shape.items or Shape())[:2]
    samples = [names] if names else sample_values(cell.shape)
    text = rows[-1].text if rows else to_line(next(iter(samples), None))
    if not has_headings(table):
        yield [*rows, TypedRow("", text)]
        return
    with suppress(ValueError, IndexError):
        low, high = row_range(rows[-1].heading)
        if high is not None:
            yield [*rows, TypedRow(RowRange(high + 1, high + 1).label, text)]
        elif low is not None:
            last, more = RowRange(low, low), RowRange(low + 1, None)
            yield [*rows[:-1], TypedRow(last.label, text), TypedRow(more.label, text)]
    name = free_name(f"new {entry_noun(table)}", [row.heading for row in rows])
    yield [*rows, TypedRow(name, text)]
