"""YAML and JSON text into a tree, and back.

The tree is built from the parser's events, not by a YAML loader: a loader would turn the name `No`
into false and `1.50` into 1.5, keep the last of two equal keys, and expand any number of aliases.
"""

import io
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from fairfight.engine.base.errors import did_you_mean, shown
from fairfight.engine.base.limits import MAX_NESTING
from fairfight.engine.scenario.reading.scalars import Scalar
from fairfight.engine.scenario.reading.syntax import explain_syntax, straighten, uncomment
from fairfight.engine.scenario.reading.text import ODD_SPACE, UNSEEN, unfence
from fairfight.engine.scenario.reading.tree import (
    ItemList,
    KeyBlock,
    Place,
    Problem,
    SizeLimit,
    plain_value,
    refusal,
    size_of,
)

PARSER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
NULLS = ("null", "Null", "NULL", "~")
TAGS = {f"tag:yaml.org,2002:{tag}" for tag in ("str", "int", "float", "bool", "null", "map", "seq")}
SURROGATES = re.compile(r"\\\\|\\u(d[89ab][0-9a-f]{2})\\u(d[c-f][0-9a-f]{2})", re.IGNORECASE)
Event = Any


class Anchor(NamedTuple):
    """What an alias stands for: a value, its size, its top-level key and how it was typed."""

    value: Any
    size: int
    under: str
    typed: Scalar | None


def parse_yaml(text: str, file: str, limit: SizeLimit, problems: list[Problem]) -> Any:
    """The tree of a document, or None if it is empty. Lesser faults are added to `problems`."""
    text = as_yaml(text)
    reader = TreeReader(text, file, limit, problems)
    try:
        return reader.document()
    except yaml.MarkedYAMLError as error:
        line, message = explain_syntax(error, text)
        raise refusal(Place(file, line), message) from None


def as_yaml(text: str) -> str:
    """Text without what a forum, a word processor or JSON adds to YAML, on the same lines."""
    return SURROGATES.sub(join_surrogates, straighten(uncomment(unfence(text))))


def join_surrogates(found: re.Match[str]) -> str:
    """JSON's two escapes for one character, such as an emoji, as YAML's one."""
    if not found[1]:
        return found[0]
    return f"\\U{ord(bytes.fromhex(found[1] + found[2]).decode('utf-16-be')):08x}"


class TreeReader:
    """Reads one document's events."""

    def __init__(self, text: str, file: str, limit: SizeLimit, problems: list[Problem]) -> None:
        self.events: Iterator[Event] = yaml.parse(text, Loader=PARSER)
        self.lines = text.split("\n")
        self.file = file
        self.limit = limit
        self.problems = problems
        self.anchors: dict[str, Anchor | None] = {}
        self.last_place = Place(file, 1)
        self.top_key = ""
        self.anchored: set[str] = set()
        self.nulls: list[tuple[KeyBlock, str, str]] = []
        self.null_names: set[str] = set()

    def document(self) -> Any:
        """The one document that is not empty."""
        tree = None
        for event in self.events:
            if isinstance(event, yaml.NodeEvent):
                value = self.node(event, 0)
                if value is not None and tree is not None:
                    message = "A second document starts here. Keep one scenario to a file."
                    raise refusal(self.place(event), message)
                tree = tree if value is None else value
        # `null` is an empty value, unless the designer has given something that name.
        for block, key, word in self.nulls:
            if word in self.null_names:
                block[key] = word
        if isinstance(tree, KeyBlock):
            tree.anchored = self.anchored
        return tree

    def place(self, event: Event) -> Place:
        if self.last_place.line != event.start_mark.line + 1:
            self.last_place = Place(self.file, event.start_mark.line + 1)
        return self.last_place

    def key_place(self, key: Event, start: Event) -> Place:
        """The place of a key whose value starts with an event."""
        column = key.start_mark.column + 1 + bool(getattr(key, "style", None))
        return Place(self.file, key.start_mark.line + 1, column, self.as_typed(start))

    def as_typed(self, event: Event) -> Scalar | None:
        """How a single value was typed, here or at its anchor."""
        if isinstance(event, yaml.AliasEvent) and (anchor := self.anchors[event.anchor or ""]):
            return anchor.typed
        is_text = isinstance(event, yaml.ScalarEvent) and event.value
        return Scalar.of(event, self.lines) if is_text else None

    def node(self, event: Event, depth: int) -> Any:
        """The value that starts with an event."""
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event)
        if event.tag and event.tag not in TAGS:
            tag = event.tag.replace("tag:yaml.org,2002:", "!!")
            fix = "Write `include: FILE`." if "include" in tag else "Put text in quotes."
            raise refusal(self.place(event), f"Tags such as {shown(tag)} are not read. {fix}")
        if depth > MAX_NESTING:
            raise refusal(self.place(event), f"This is nested over {MAX_NESTING} deep, the limit.")
        before = self.limit.left
        self.limit.spend(size_of(getattr(event, "value", None)), self.place(event))
        if event.anchor:
            self.anchors[event.anchor] = None
        if isinstance(event, yaml.ScalarEvent):
            value = scalar(event)
        elif isinstance(event, yaml.MappingStartEvent):
            value = self.block(depth)
        else:
            value = self.items(depth)
        if event.anchor:
            size = before - self.limit.left
            self.anchors[event.anchor] = Anchor(value, size, self.top_key, self.as_typed(event))
        return value

    def alias(self, event: Event) -> Any:
        """What an alias stands for."""
        name = event.anchor
        if name not in self.anchors:
            fix = did_you_mean(name, self.anchors, listing="The anchors so far")
            message = f"The alias `*{name}` has no anchor `&{name}` above it. {fix}"
            raise refusal(self.place(event), message.strip())
        anchor = self.anchors[name]
        if anchor is None:
            raise refusal(self.place(event), f"The alias `*{name}` is inside its own anchor.")
        self.limit.spend(anchor.size, self.place(event))
        if anchor.under != self.top_key:
            self.anchored.add(anchor.under)
        return anchor.value

    def items(self, depth: int) -> ItemList:
        """A list, up to its end."""
        items, commas, last = ItemList(), [], None
        while not isinstance(event := next(self.events), yaml.SequenceEndEvent):
            items.put(self.node(event, depth + 1), self.place(event))
            if is_plain(event) and event.value in NULLS:
                items[-1] = event.value
            if last is not None:
                commas.append((last, event))
            last = event
        spaced = not all(touches(*comma) for comma in commas)
        for left, right in commas:
            thousands = splits_number(left, right) and re.fullmatch(r"[0-9]{3}", right.value)
            if thousands and (spaced or right.value.startswith("0")):
                message = (
                    f"`{left.value},{right.value}` could be one number or two. In a list, write "
                    f"{left.value}{right.value}, or put a space after the comma."
                )
                self.problems.append(Problem(self.place(left), message))
        return items

    def block(self, depth: int) -> KeyBlock:
        """A mapping, up to its end."""
        block, merges = KeyBlock(), []
        last_key, last_value = "", None
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            key = self.key(event, depth)
            if depth == 0:
                self.top_key = key
            value = self.node(start := next(self.events), depth + 1)
            place = self.key_place(event, start)
            if value is None and splits_number(last_value, event):
                # To YAML, {count: 1,000} is a count of 1 and a key 000.
                block[last_key], last_value = f"{block[last_key]},{key}", event
                continue
            if key == "<<" and is_plain(event):
                merges.append((len(block), value, place))
                continue
            if key in block:
                self.repeated(key, place, block)
                continue
            block.put(key, value, place)
            self.note_null(block, key, start)
            last_key, last_value = key, start
        return self.merged(block, merges) if merges else block

    def key(self, event: Event, depth: int) -> str:
        """A key, as it was typed."""
        key = self.node(event, depth + 1)
        if is_plain(event) and event.value in NULLS:
            self.null_names.add(event.value)
        if isinstance(event, yaml.ScalarEvent):
            return str(event.value)
        if isinstance(key, dict | list):
            message = "A name that starts with [ or { must be in quotes."
            raise refusal(self.place(event), message)
        return str(key).lower() if isinstance(key, bool) else str(key)

    def repeated(self, key: str, place: Place, block: KeyBlock) -> None:
        first = block.places[key]
        message = f"{shown(key)} is given twice: it is also on line {first and first.line}."
        self.problems.append(Problem(place, f"{message} Keep one, or rename one."))

    def note_null(self, block: KeyBlock, key: str, start: Event) -> None:
        if is_plain(start) and start.value in NULLS:
            self.nulls.append((block, key, start.value))
            if key.lower() == "name" and self.top_key != key:
                self.null_names.add(start.value)

    def merged(self, own: KeyBlock, merges: list[tuple[int, Any, Place]]) -> KeyBlock:
        """A block with the keys that `<<:` brings, where it stands: units act in listed order."""
        sources = []
        for _, value, place in merges:
            sources += value if isinstance(value, list) else [value]
            if not all(isinstance(source, KeyBlock) for source in sources):
                message = "`<<:` takes the alias of a block of keys, such as `<<: *trooper`."
                raise refusal(place, message)
        block = KeyBlock()
        for source in [own.only(set(list(own)[: merges[0][0]])), *sources, own]:
            for key in source:
                if key not in block or source is own:
                    block.put(key, source[key], source.places[key])
        inherited = block.keys() - own.keys()
        own.clear()  # the same block is kept, since `nulls` may refer to it
        own.update(block)
        own.places, own.inherited = block.places, inherited
        return own


def scalar(event: Event) -> Any:
    """A single value: text if it is in quotes."""
    if not is_plain(event) or event.tag == "tag:yaml.org,2002:str":
        return event.value
    return None if event.value in ("", *NULLS) else plain_value(event.value)


def is_plain(event: Event) -> bool:
    """Whether an event is a single value without quotes."""
    return isinstance(event, yaml.ScalarEvent) and not event.style


def touches(left: Event, right: Event) -> bool:
    """Whether nothing but a comma stands between two values."""
    return bool(
        left.end_mark.line == right.start_mark.line
        and left.end_mark.column + 1 == right.start_mark.column
    )


def splits_number(left: Event, right: Event) -> bool:
    """Whether two values are digits with only a comma between them."""
    return (
        is_plain(left)
        and is_plain(right)
        and touches(left, right)
        and left.value[-1:].isdigit()
        and right.value[:1].isdigit()
    )


class YamlWriter(yaml.SafeDumper):
    """Writes every block in full, short ones on one line, and a script as a `|` block."""

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        escaped = ODD_SPACE.search(text) or UNSEEN.search(text)
        if "\n" in text and not escaped and text.replace("\n", "").isprintable():
            return self.represent_scalar("tag:yaml.org,2002:str", text, "|")
        quoted = escaped or not text.isprintable() or re.search("[\u2018-\u201f]", text)
        quoted = quoted or plain_value(text) is not text or re.fullmatch(r"[-+.0-9eEo_]+", text)
        return self.represent_scalar("tag:yaml.org,2002:str", text, '"' if quoted else None)

    def write_double_quoted(self, text: str, split: bool = True) -> None:
        """With escapes for the characters that the reader would smooth away."""
        stream, self.stream = self.stream, (quoted := io.StringIO())
        super().write_double_quoted(text, split)
        self.stream = stream
        smoothed = f"{ODD_SPACE.pattern}|{UNSEEN.pattern}|[\u2018-\u201f]"
        stream.write(re.sub(smoothed, lambda found: f"\\u{ord(found[0]):04x}", quoted.getvalue()))


YamlWriter.add_representer(str, YamlWriter.represent_text)


def dump_yaml(data: object) -> str:
    """Plain dicts, lists and values as YAML that reads back the same."""
    flat = isinstance(data, dict) and not any(isinstance(v, dict | list) for v in data.values())
    style = False if flat else None
    text = yaml.dump(
        data,
        Dumper=YamlWriter,
        sort_keys=False,
        allow_unicode=True,
        default_flow_style=style,
        width=99,
    )
    return re.sub(r"(?m)^\.\.\.\n\Z", "", text)
