"""Names on a chart: shown as written, cut to fit, and in a font that has their letters."""

import textwrap
import unicodedata
from collections.abc import Iterable
from functools import cache

from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.text import Text

from fairfight.analysis.stats.wording import visible

USUAL = "DejaVu Sans"
LAST_RESORT = "Last Resort High-Efficiency"  # ships with matplotlib and draws a box for anything


def label(text: str, longest: int = 32, width: int | None = None) -> str:
    """Text that matplotlib shows as written, cut in the middle to `longest` and wrapped."""
    plain = visible(text)
    breadth = _breadth(plain)
    if len(plain) > (longest := int(longest / breadth)):
        tail = longest // 3 or 1
        plain = f"{plain[: longest - tail - 1]}…{plain[-tail:]}"
    if width:
        # One long word of wide letters can fill a line by itself.
        breadth = max([breadth, *(_breadth(word) for word in plain.split() if len(word) > 15)])
        plain = textwrap.fill(plain, max(2, int(width / breadth)))
    return plain.replace("$", r"\$")


def widest(texts: Iterable[str]) -> int:
    """The width of the texts' widest line, in ordinary characters."""
    lines = [line for text in texts for line in text.splitlines()]
    return max((int(len(line) * _breadth(line)) for line in lines), default=0)


def _breadth(text: str) -> float:
    """How much wider the text's characters are than ordinary ones; never less than 1."""
    wide = sum(c in "MWmw@" or unicodedata.east_asian_width(c) in "WF" for c in text)
    capitals = sum(map(str.isupper, text))
    return max(1.0, 0.9 + (0.8 * wide + 0.25 * capitals) / max(len(text), 1))


def is_usual(text: str) -> bool:
    """Whether the usual font has all of the text's characters."""
    return not _families_of(visible(text))


def fit_fonts(ax: Axes) -> None:
    """Give the Axes' text whichever installed fonts have the characters that the usual lacks."""
    needed = _families(ax)
    if not needed:
        return
    families = [USUAL, *sorted(needed - {"", LAST_RESORT}), *needed & {LAST_RESORT}]
    for text in _texts(ax):
        if _families_of(text.get_text()):
            text.set_fontfamily(families)
            text.set_fontweight("normal")  # a fallback font seldom has a bold, and would warn
    ax.tick_params(labelfontfamily=families)


def _texts(ax: Axes) -> list[Text]:
    """The Axes' text, and the figure's titles, which a narrow chart uses."""
    return [*ax.findobj(Text), *ax.figure.texts]


def legible(ax: Axes) -> bool:
    """Whether this computer has a font for every character on the Axes."""
    return not _families(ax) & {"", LAST_RESORT}


def _families(ax: Axes) -> set[str]:
    texts = [*ax.get_xticklabels(), *ax.get_yticklabels(), *_texts(ax)]
    return _families_of("".join(text.get_text() for text in texts))


def _families_of(text: str) -> set[str]:
    return {_family(character) for character in set(text) if not character.isascii()} - {USUAL}


@cache
def _family(character: str) -> str:
    fonts = [f for f in font_manager.fontManager.ttflist if f.style == "normal" and f.weight == 400]
    fonts.sort(key=lambda f: (f.name != USUAL, f.name == LAST_RESORT, "Sans" not in f.name, f.name))
    for font in fonts:
        try:
            if font_manager.get_font(font.fname).get_char_index(ord(character)):
                return font.name
        except (OSError, RuntimeError):  # matplotlib's list of fonts can outlive the files
            continue
    return ""
