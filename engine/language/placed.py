"""Parses a text whose characters lie in its file wherever YAML's quotes and folds left them."""

import pickle
import re
from bisect import bisect_right
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from fairfight.engine.language.grammar import MAX_CHARACTERS
from fairfight.engine.language.parse import parse_script
from fairfight.engine.language.parse_nodes import build_nodes
from fairfight.engine.language.parse_tokens import read_tree
from fairfight.engine.language.source import Source, SourceText
from fairfight.engine.language.syntax import Span


class PlacedText(NamedTuple):
    """A source, and the line and column of each of its characters that is not a space.

    Without those, the text lies in its file just as it reads.
    """

    source: Source
    marks: tuple[tuple[int, int], ...] = ()


class _PlacedScript(SourceText):
    def __init__(self, text: PlacedText) -> None:
        super().__init__(text.source)
        self.marks = text.marks
        self.offsets = [found.start() for found in re.finditer(r"\S", self.written)]
        self.moved: dict[tuple[str, int], str] = {}  # so that the spans of a line share it

    def span(self, start: int, end: int) -> Span:
        span = super().span(start, end)
        if not self.marks:
            return span
        nth = bisect_right(self.offsets, start) - 1
        if nth < 0 or "\n" in self.written[self.offsets[nth] : start]:
            nth = min(nth + 1, len(self.offsets) - 1)
        line, column = self.marks[nth]
        column = max(1, column + start - self.offsets[nth])
        shift = column - span.column
        if (span.source, shift) not in self.moved:
            self.moved[span.source, shift] = " " * shift + span.source[max(0, -shift) :]
        return span._replace(line=line, column=column, source=self.moved[span.source, shift])


def parse_placed(text: PlacedText, rule: Literal["script", "formula"]) -> Any:
    """A script's statements, or an expression."""
    if len(text.source.text) > MAX_CHARACTERS:
        return parse_script(text.source)  # which refuses it
    # Always a copy: a rulebook is known by its pickle, which tells what objects its parts share.
    return pickle.loads(_parsed(text, rule))


@lru_cache(maxsize=256)  # an editor loads the same scripts again at each change
def _parsed(text: PlacedText, rule: str) -> bytes:
    script = _PlacedScript(text)
    return pickle.dumps(build_nodes(script, read_tree(script, rule)))
