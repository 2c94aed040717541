"""Which words of a YAML file's scripts an editor should colour. It works on unfinished text."""

import re
from collections.abc import Iterator

from fairfight.engine.language.grammar import DIE, KEYWORDS, WORD

_BLOCK = re.compile(r"^( *)[^#\n]*: +\|[-+]? *(?:#.*)?\n((?:\1 +.*\n?| *\n)+)", re.MULTILINE)
_PART = re.compile(
    rf'(?P<comment>#.*)|(?P<text>"[^"\n]*")|(?P<dice>[0-9]*{DIE}\w*!*)|(?P<number>[0-9]+)'
    rf"|(?P<stat>(?<=\.){WORD})|(?P<name>{WORD})"
)


def script_words(yaml: str) -> Iterator[tuple[int, int, str]]:
    """The start, end and kind of each: keyword, dice, number, stat, text or comment."""
    for block in _BLOCK.finditer(yaml):
        if re.match(r"\s*description\b", block[0]):
            continue
        for part in _PART.finditer(yaml, *block.span(2)):
            kind = "keyword" if part.lastgroup == "name" and part[0] in KEYWORDS else part.lastgroup
            if kind and kind != "name":
                yield *part.span(), kind
