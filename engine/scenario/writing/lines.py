"""The lines that an edit left alone, given back exactly as they were typed."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import zip_longest

from fairfight.engine.scenario.reading.text import LINE_END, tidy_text
from fairfight.engine.scenario.reading.yaml_text import as_yaml

_END = re.compile(f"(\r\r\n|{LINE_END.pattern}|\n)")


class TypedText:
    """A file's text, and the plain YAML that the reader takes it for, line for line."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._typed = with_plain_ends(text).split("\n")
        tidy = tidy_text(text, "").split("\n")
        plain = as_yaml("\n".join(tidy)).split("\n")
        # What the reader passes over, such as a code fence or a // line, stands as a comment.
        self._plain = [
            was.replace(was.lstrip(), f"#{was.lstrip()}")
            if was.strip() and not now.strip()
            else now
            for was, now in zip_longest(tidy, plain, fillvalue="")
        ]
        self.as_yaml = "\n".join(self._plain)

    def edited(self, plain: str) -> str:
        """An edited `as_yaml` as the file's text."""
        lines = plain.split("\n")
        if self._plain != self._typed:
            kept = _kept_lines(self._plain, lines)
            moved = dict(zip(self._plain, self._typed, strict=False))
            lines = [
                self._typed[kept[n]] if n in kept else moved.get(line, line)
                for n, line in enumerate(lines)
            ]
        return with_ends_of(self.text, "\n".join(lines))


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
    kept: dict[int, str] = {}
    for _, old, old_stop, new, new_stop in SequenceMatcher(None, lines, edited).get_opcodes():
        kept.update(zip(range(new, new_stop), ends[old:old_stop], strict=False))
    return "".join(line + kept.get(n, usual) for n, line in enumerate(edited[:-1])) + edited[-1]


def _kept_lines(before: Sequence[str], after: Sequence[str]) -> dict[int, int]:
    """The old number of each line that is still there, by its new one."""
    blocks = SequenceMatcher(None, before, after).get_matching_blocks()
    return {new + n: old + n for old, new, size in blocks for n in range(size)}
