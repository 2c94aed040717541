"""Small edits to a YAML text, each of which touches as few characters as it can."""

import re
from collections.abc import Sequence
from typing import Any

from fairfight.engine.scenario.writing.nodes import Layout, TextEntry, TextNode
from fairfight.engine.scenario.writing.styles import as_key, entry_lines, one_line, value_lines

Address = tuple[int, ...]  # the number of the entry at each level, which outlasts an edit below it


class YamlText:
    """A text that is being edited. An anchor that an edit takes away moves to its first alias."""

    def __init__(self, text: str) -> None:
        self.layout = Layout(text)
        root = self.layout.root
        self.is_json = root.flow and all(text[entry.start] == '"' for entry in root.entries)

    @property
    def text(self) -> str:
        return self.layout.text

    def node(self, at: Address) -> TextNode:
        node = self.layout.root
        for number in at:
            node = node.entries[number].value
        return node

    def entry(self, at: Address) -> TextEntry:
        return self.node(at[:-1]).entries[at[-1]]

    def replace(self, at: Address, value: Any, *, spread: bool = False) -> None:
        """Give an entry another value, over several lines if `spread`.

        The comment on its first line stays. So do those inside it, unless nothing is left there.
        """
        self._hand_over_anchors(at)
        entry, old = self.entry(at), self.node(at)
        if self.node(at[:-1]).flow:
            return self._put_inline(entry, one_line(value, as_json=self.is_json))
        if old.flow and old.entries and not isinstance(value, str):
            first, rest = one_line(value), list[str]()
        else:
            spread = spread or len(at) == 1 or (old.kind in ("block", "list") and not old.flow)
            first, *rest = value_lines(value, spread=spread)
        if not rest and "\n" not in self.text[entry.start : old.end]:
            return self._put_inline(entry, first)
        start = self.layout.find(":", entry.key.end) + 1 if entry.key else entry.start + 1
        end, lines = self._line_end(old.end), [f" {first}".rstrip(), *rest]
        for comment in self.layout.comments(start, end):
            if comment.start() < self._line_end(start):
                lines[0] = f"{lines[0]} ".ljust(comment.start() - start) + comment[0]
            elif value and isinstance(value, dict | list):
                lines.append(comment[0])
        return self._splice(start, end, self._joined(lines, entry))

    def open_alias(self, at: Address) -> None:
        """Make an alias a block or list of its own, which can then differ from its anchor's."""
        alias = self.node(at)
        if alias.target.kind == "block":
            self._splice(alias.start, alias.end, f"{{<<: *{alias.anchor}}}")
        else:
            self.replace(at, alias.plain())

    def insert(self, at: Address, number: int, pairs: Sequence[tuple[str | None, Any]]) -> None:
        """Put keys with their values, or items with None for a key, before an entry or last."""
        node = self.node(at)
        if not node.entries:
            whole = dict(pairs) if node.kind == "block" else [value for _, value in pairs]
            return self.replace(at, whole)
        beside = node.entries[max(number - 1, 0)]
        if node.flow:
            return self._insert_in_brackets(beside, pairs, before=number == 0)
        lines = [line for pair in pairs for line in entry_lines(*pair, spread=not at)]
        _, end = self._with_own_comments(beside)
        if number == 0:
            margin = "\n" + " " * self._column(beside.start)
            return self._splice(beside.start, beside.start, self._joined(lines, beside) + margin)
        gap = [""] * (not at and len(lines) > 1 and "\n\n" in self.text)
        return self._splice(end, end, self._joined(["", *gap, *lines], beside))

    def remove(self, at: Address, *, keep_comments: bool) -> None:
        """Take out an entry. The comment on its first line may stay, on a line of its own."""
        node = self.node(at[:-1])
        if len(node.entries) == 1 and (keep_comments or node.flow):
            return self.replace(at[:-1], {} if node.kind == "block" else [])
        self._hand_over_anchors(at)
        entry = self.entry(at)
        if node.flow:
            return self._remove_in_brackets(at)
        end = self._line_end(entry.value.end)
        if len(node.entries) == 1:
            self._splice(entry.start, end, "a:" if node.kind == "block" else "-")
            return self.replace(at[:-1], {} if node.kind == "block" else [])
        own = self.layout.comments(entry.start, self._line_end(entry.start))
        if keep_comments and own:
            return self._splice(entry.start, end, own[0][0])
        start = entry.start - self._column(entry.start)
        if self.text[start : entry.start].strip():  # it follows a dash
            return self._splice(entry.start, len(self.text) - len(self.text[end:].lstrip()), "")
        if self.text.endswith("\n\n", 0, start) and self.text[end : end + 2] in ("\n\n", "\n"):
            start -= 1
        return self._splice(max(start - 1, 0), end + (start == 0), "")

    def rename(self, at: Address, name: str) -> None:
        """Give an entry another key."""
        key, bracketed = self.entry(at).key, self.node(at[:-1]).flow
        assert key is not None
        self._put_keeping_comment(key, as_key(name, as_json=self.is_json, bracketed=bracketed))

    def reorder(self, at: Address, order: Sequence[int]) -> None:
        """Put the entries in the order of these numbers, each with its comments."""
        self._write_out_overtaking_aliases(at, order)
        node = self.node(at)
        spans = [
            (entry.start, entry.value.end) if node.flow else self._with_own_comments(entry)
            for entry in node.entries
        ]
        text = self.text
        for (start, end), number in reversed(list(zip(spans, order, strict=True))):
            moved = self.text[slice(*spans[number])]
            text = text[:start] + moved + " " * (node.flow and moved.endswith(":")) + text[end:]
        self.layout = Layout(text)

    def _splice(self, start: int, end: int, text: str) -> None:
        self.layout = Layout(self.text[:start] + text + self.text[end:])

    def _column(self, offset: int) -> int:
        return offset - self.text.rfind("\n", 0, offset) - 1

    def _line_end(self, offset: int) -> int:
        return self.text.find("\n", offset) % (len(self.text) + 1)

    def _joined(self, lines: Sequence[str], beside: TextEntry) -> str:
        """Lines as text, with all but the first indented like an entry."""
        margin = " " * self._column(beside.start)
        return "\n".join([lines[0], *(line and margin + line for line in lines[1:])])

    def _put_inline(self, entry: TextEntry, text: str) -> None:
        old = entry.value
        if old.start == old.end:
            text = f" {text}" if self.text[old.start - 1] in ":-" else f": {text}"
        self._put_keeping_comment(old, text)

    def _put_keeping_comment(self, old: TextNode, text: str) -> None:
        """Replace a node's text. A comment that was lined up with others stays in its column."""
        end, after = old.end, self.text[old.end : self._line_end(old.end)]
        if found := re.match(r"(:?)( {2,})#", after):
            room = len(found[2]) + old.end - old.start - len(text)
            text, end = text + found[1] + " " * max(room, 2), end + found.end(2)
        self._splice(old.start, end, text)

    def _with_own_comments(self, entry: TextEntry) -> tuple[int, int]:
        """An entry's span, with the comments just above it and those indented under it."""
        start, column = entry.start, self._column(entry.start)
        while start > column and not self.text[start - column : start].strip():
            above = start - column - 1 - self._column(start - column - 1)
            if not self.text.startswith(" " * column + "#", above):
                break
            start = above + column
        end = self._line_end(entry.value.end)
        under = re.compile(rf"(?:\n {{{column + 1},}}#.*)*").match(self.text, end)
        return start, under.end() if under else end

    def _insert_in_brackets(
        self, beside: TextEntry, pairs: Sequence[tuple[str | None, Any]], *, before: bool
    ) -> None:
        column, as_json = self._column(beside.start), self.is_json
        own_line = not self.text[beside.start - column : beside.start].strip()
        gap = "\n" + " " * column if own_line else " "
        added = f",{gap}".join(
            ("" if key is None else as_key(key, as_json=as_json, bracketed=True) + ": ")
            + one_line(value, as_json=as_json)
            for key, value in pairs
        )
        end = beside.value.end
        rest = self.text[end : self._line_end(end)]
        if before:
            self._splice(beside.start, beside.start, f"{added},{gap}")
        elif own_line and (found := re.fullmatch(r" *(,?)( +#.*)?", rest)):
            comma = "" if found[1] else ","
            self._splice(end, end + len(rest), f"{comma}{rest}{gap}{added}{found[1]}")
        else:
            space = " " * self.text.endswith(":", 0, end)
            self._splice(end, end, f"{space},{gap}{added}")

    def _remove_in_brackets(self, at: Address) -> None:
        entries, number, text = self.node(at[:-1]).entries, at[-1], self.text
        start, end = entries[number].start, entries[number].value.end
        margin, rest = start - self._column(start), text[end : self._line_end(end)]
        is_last = number + 1 == len(entries)
        if not text[margin:start].strip() and re.fullmatch(r" *,( +#.*)? *", rest):
            text = text[: margin - 1] + text[end + len(rest) :]
        elif not is_last:
            after = text[self.layout.find(",", end) + 1 :]
            text = text[:start] + after.lstrip()
        else:
            comma = self.layout.find(",", entries[number - 1].value.end)
            between = text[comma + 1 : start]
            if "\n" in between and re.fullmatch(r"( +#.*)? *", rest):
                end += len(rest)
            kept = between.rstrip() + "\n" * (bool(between.strip()) and text[end] != "\n")
            text = text[:comma] + kept + text[end:]
        self.layout = Layout(text)

    def _hand_over_anchors(self, at: Address) -> None:
        """Before an entry's value goes, write each of its anchors where it is next used."""
        while True:
            gone = self.node(at)
            for alias in self.layout.aliases:
                if gone.start <= alias.target.start < gone.end <= alias.start:
                    written = f"&{alias.anchor} {one_line(alias.plain())}"
                    self._splice(alias.start, alias.end, written)
                    break
            else:
                return

    def _write_out_overtaking_aliases(self, at: Address, order: Sequence[int]) -> None:
        """An alias cannot come before its anchor, so one that would is replaced by its value."""
        entries = self.node(at).entries

        def rank(node: TextNode) -> int | None:
            holding = (n for n, e in enumerate(entries) if e.start <= node.start < e.value.end)
            return next(map(order.index, holding), None)

        text = self.text
        for alias in reversed(self.layout.aliases):
            own, anchors = rank(alias), rank(alias.target)
            if own is not None and anchors is not None and own < anchors:
                text = text[: alias.start] + one_line(alias.plain()) + text[alias.end :]
        if text != self.text:
            self.layout = Layout(text)
