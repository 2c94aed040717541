"""Where each key, value and comment of a YAML text stands, from the parser's marks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any, Literal, NamedTuple

import yaml

from fairfight.engine.scenario.reading.yaml_text import PARSER, Event, scalar, splits_number

MERGE = "<<"
_COMMENT = re.compile(r"(?<![^\s,\[\]{}\"'])#.*")


@dataclass(eq=False)
class TextNode:
    """A value as it is written, from its anchor, if it has one, to its last character."""

    kind: Literal["single", "block", "list", "alias"]
    start: int
    end: int
    anchor: str | None = None  # for an alias, the one that it names
    value: Any = None  # of a single value; for an alias, the node of its anchor
    typed: str = ""  # a single value as text
    flow: bool = False  # in brackets
    entries: list["TextEntry"] = field(default_factory=list)

    @property
    def target(self) -> "TextNode":
        """What this stands for: itself, unless it is an alias."""
        return self.value if self.kind == "alias" else self

    def plain(self) -> Any:
        """The value with its aliases written out. `<<` stays a key."""
        node = self.target
        if node.kind == "block":
            return {entry.name: entry.value.plain() for entry in node.entries}
        return (
            [entry.value.plain() for entry in node.entries] if node.kind == "list" else node.value
        )

    def inherited(self) -> dict[str, "TextNode"]:
        """The values that `<<:` offers a block."""
        found: dict[str, TextNode] = {}
        for merged in (entry.value.target for entry in self.entries if entry.name == MERGE):
            listed = [entry.value.target for entry in merged.entries]
            for source in listed if merged.kind == "list" else [merged]:
                own = {entry.name: entry.value for entry in source.entries if entry.name != MERGE}
                for name, value in (source.inherited() | own).items():
                    found.setdefault(name, value)
        return found


class TextEntry(NamedTuple):
    """A key with its value, or an item of a list. It starts at its key or its dash."""

    start: int
    key: TextNode | None
    value: TextNode

    @property
    def name(self) -> str:
        return self.key.target.typed if self.key else ""


class Layout:
    """The nodes of a text that is known to be sound. Its aliases may lack their anchors."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.aliases: list[TextNode] = []
        self._singles: list[tuple[int, int]] = []
        self._anchors: dict[str, TextNode] = {}
        self._lines = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self._events: Iterator[Event] = yaml.parse(text, Loader=PARSER)
        documents = [self._node(each) for each in self._events if isinstance(each, yaml.NodeEvent)]
        self.root = next(node for node in documents if node.kind == "block")

    def comments(self, start: int, end: int) -> list[re.Match[str]]:
        """The comments that start in a part of the text."""
        found: list[re.Match[str]] = []
        for first, last in [*self._singles, (end, end)]:
            if last > start:
                found += _COMMENT.finditer(self.text, start, max(start, min(first, end)))
                start = last
            if start >= end:
                break
        return found

    def find(self, character: str, start: int) -> int:
        """Where a comma, colon or dash next stands, outside comments."""
        found = re.compile(rf"(?:#.*|[^{character}])*+").match(self.text, start)
        return found.end() if found else start

    def _offset(self, mark: Any) -> int:
        return min(self._lines[mark.line] + int(mark.column), len(self.text))

    def _node(self, event: Event) -> TextNode:
        start, end = self._offset(event.start_mark), self._offset(event.end_mark)
        if isinstance(event, yaml.AliasEvent):
            anchored = self._anchors.get(event.anchor or "")
            self.aliases.append(TextNode("alias", start, end, event.anchor, anchored))
            return self.aliases[-1]
        if isinstance(event, yaml.ScalarEvent):
            node = TextNode("single", start, end, event.anchor, scalar(event), event.value)
            if event.style in ("|", ">"):  # a comment may follow the bar, and blank lines the text
                node.end = start + len(self.text[start:end].rstrip())
                start = min(self.text.find("\n", start) % (len(self.text) + 1), node.end)
            self._singles.append((start, node.end))
        else:
            is_block = isinstance(event, yaml.MappingStartEvent)
            node = TextNode("block" if is_block else "list", start, end, event.anchor)
            node.flow = bool(event.flow_style)
            self._fill(node, self._after_labels(start))
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _after_labels(self, start: int) -> int:
        found = re.compile(r"(?:[&!]\S*\s+)*").match(self.text, start)
        return found.end() if found else start

    def _fill(self, node: TextNode, after: int) -> None:
        last = None
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            first = self._node(event)
            if node.kind == "list":
                entry = TextEntry(first.start if node.flow else self.find("-", after), None, first)
            else:
                entry = TextEntry(first.start, first, self._node(value := next(self._events)))
                if entry.value.start == entry.value.end:  # its mark may be at whatever comes next
                    colon = re.compile(r"(?:\s*:)?").match(self.text, first.end)
                    entry.value.start = entry.value.end = colon.end() if colon else first.end
                    if splits_number(last, event):  # {count: 1,000}
                        whole = node.entries[-1].value
                        whole.value = whole.typed = f"{whole.typed},{first.typed}"
                        whole.end, last = first.end, event
                        continue
                last = value
            node.entries.append(entry)
            after = entry.value.end
        node.end = self._offset(event.end_mark) if node.flow else after
