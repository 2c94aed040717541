"""A script as it was written: its statements and expressions, each with its place in the file."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from fairfight.engine.base.errors import InputError


class Span(NamedTuple):
    """Some characters on one line of a file. Lines and columns count from 1."""

    file: str
    line: int
    column: int
    length: int
    source: str  # the whole line

    @property
    def text(self) -> str:
        return self.source[self.column - 1 : self.column - 1 + self.length]

    def message(self, cause: str) -> str:
        """The cause after the file, line and column, then the line with carets under the span."""
        place = ", ".join(filter(None, [self.file, f"line {self.line}, column {self.column}"]))
        return f"{place}: {self.with_excerpt(cause)}"

    def with_excerpt(self, cause: str) -> str:
        start = max(len(self.source) - len(self.source.lstrip()), self.column - 61)
        excerpt = "".join(c if c.isprintable() else "?" for c in self.source[start : start + 120])
        carets = " " * (self.column - 1 - start) + "^" * max(1, min(self.length, 60))
        return f"{cause}\n    {excerpt}\n    {carets}"


class ScriptError(InputError):
    """A mistake in a rulebook. Its message already says where it is."""

    def __init__(self, span: Span, cause: str) -> None:
        super().__init__(span.message(cause))
        self.span, self.cause = span, cause

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.span, self.cause)


def mistake(at: Span, cause: str) -> ScriptError:
    """The error to raise for a mistake; the cause ends with the likely fix."""
    return ScriptError(at, cause)


@dataclass(frozen=True, eq=False)
class Node:
    """A part of a script. A statement's span is its first line."""

    at: Span


NOWHERE = Node(Span("", 1, 1, 0, ""))
"""Stands for the text behind instructions that no author wrote."""


@dataclass(frozen=True, eq=False)
class Number(Node):
    value: int


@dataclass(frozen=True, eq=False)
class Name(Node):
    """A bare word: a local, an option, `yes`, `units`, `battle`, one of a list's words."""

    name: str


@dataclass(frozen=True, eq=False)
class Attribute(Node):
    """`of.name`"""

    of: "Expression"
    name: str


@dataclass(frozen=True, eq=False)
class Unary(Node):
    operator: Literal["-", "not"]
    operand: "Expression"


@dataclass(frozen=True, eq=False)
class Binary(Node):
    operator: str  # + - * / mod < <= > >= == != and or
    left: "Expression"
    right: "Expression"


@dataclass(frozen=True, eq=False)
class Conditional(Node):
    """`then if test else otherwise`"""

    test: "Expression"
    then: "Expression"
    otherwise: "Expression"


@dataclass(frozen=True, eq=False)
class Call(Node):
    """An action, a table, or `min`, `max`, `abs`, `count` or `reroll`. Also a statement."""

    name: str
    arguments: tuple["Expression", ...]


@dataclass(frozen=True, eq=False)
class Selection(Node):
    """`name in group where test by highest key`, as `for`, `pick`, `count` and `sum` take it."""

    name: str
    group: "Expression"
    where: "Expression | None" = None
    order: Literal["listed", "highest", "lowest", "random"] = "listed"
    key: "Expression | None" = None


@dataclass(frozen=True, eq=False)
class Sum(Node):
    """`sum(value for x in ...)`, or with no value `count(x in ...)`."""

    value: "Expression | None"
    members: Selection


@dataclass(frozen=True, eq=False)
class Dice(Node):
    """`3d6`, `(e)d(e)`, `d{0,1,1}!`, `4d6kh3`. `faces` is how many there are, or lists them."""

    count: "Expression"
    faces: "Expression | tuple[int, ...]"
    explode: Literal["", "!", "!!"] = ""
    keep: Literal["", "kh", "kl", "dh", "dl"] = ""
    kept: "Expression | None" = None  # how many `keep` keeps or drops


@dataclass(frozen=True, eq=False)
class Nth(Node):
    """`pool[place]`"""

    pool: "Expression"
    place: "Expression"


Expression = Number | Name | Attribute | Unary | Binary | Conditional | Call | Sum | Dice | Nth


@dataclass(frozen=True, eq=False)
class Assign(Node):
    target: Name | Attribute
    operator: Literal["=", "+=", "-="]
    value: Expression


@dataclass(frozen=True, eq=False)
class IfElse(Node):
    """`else if` is an `otherwise` that holds one IfElse."""

    test: Expression
    body: "Body"
    otherwise: "Body" = ()


@dataclass(frozen=True, eq=False)
class ForEach(Node):
    members: Selection
    body: "Body"


@dataclass(frozen=True, eq=False)
class PickOne(Node):
    members: Selection
    body: "Body"
    otherwise: "Body" = ()


@dataclass(frozen=True, eq=False)
class ForRange(Node):
    """`for name in first to last`; `repeat last` has the name "" and starts at 1."""

    name: str
    first: Expression
    last: Expression
    body: "Body"


@dataclass(frozen=True, eq=False)
class Together(Node):
    body: "Body"


@dataclass(frozen=True, eq=False)
class Leaves(Node):
    unit: Expression


@dataclass(frozen=True, eq=False)
class Wins(Node):
    """`side wins`; `nobody wins` has no side."""

    side: Expression | None


@dataclass(frozen=True, eq=False)
class MakeNote(Node):
    text: str


@dataclass(frozen=True, eq=False)
class Return(Node):
    value: Expression | None


Statement = (
    Assign
    | IfElse
    | ForEach
    | PickOne
    | ForRange
    | Together
    | Leaves
    | Wins
    | MakeNote
    | Return
    | Call
)
Body = tuple[Statement, ...]


def walk(part: object) -> Iterator[Node]:
    """Every node in a script or an expression, each before those inside it."""
    if isinstance(part, Node):
        yield part
        for inner in vars(part).values():
            yield from walk(inner)
    elif type(part) is tuple:
        for inner in part:
            yield from walk(inner)
