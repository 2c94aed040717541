"""The lines that an edit left alone, given back exactly as they were typed."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from fairfight.engine.scenario.reading.text import LINE_END

_END = re.compile(f"(\r\r\n|{LINE_END.pattern})")


def with_plain_ends(text: str) -> str:
    return _END.sub("\n", text)


def with_ends_of(original: str, text: str) -> str:
    """Text with the line ends of the text that it was made from."""
    parts = _END.split(original)
    lines, ends = parts[::2], parts[1::2]
    usual = max(dict.fromkeys(ends), key=ends.count, default="\n")
    edited = text.split("\n")
    if len(set(ends)) < 2:
        return usual.join(edited)
    kept = {new: ends[old] for new, old in kept_lines(lines[:-1], edited).items()}
    return "".join(line + kept.get(n, usual) for n, line in enumerate(edited[:-1])) + edited[-1]


def kept_lines(before: Sequence[str], after: Sequence[str]) -> dict[int, int]:
    """The old number of each line that is still there, by its new one."""
    blocks = SequenceMatcher(None, before, after).get_matching_blocks()
    return {new + n: old + n for old, new, size in blocks for n in range(size)}
