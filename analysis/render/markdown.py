"""Blocks as GitHub-flavoured Markdown."""

import re
from collections.abc import Callable, Iterable, Sequence
from urllib.parse import quote

from fairfight.analysis.document import blocks as doc
from fairfight.analysis.document.blocks import Block
from fairfight.analysis.document.charts import Chart
from fairfight.analysis.stats.wording import unpinged, visible
from fairfight.engine.base.files import safe_name

_MARKUP = re.compile(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])")
_LIST_START = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=](?:[-= ]|$)))")


def markdown(blocks: Iterable[Block], picture: Callable[[Chart], str] = lambda _: "") -> str:
    """The blocks as Markdown; without their charts, unless `picture` words them."""
    return "\n\n".join(filter(None, (_block(block, picture) for block in blocks))) + "\n"


def illustrated(
    blocks: Iterable[Block], prefix: str = "", name: Callable[[Chart], str] | None = None
) -> tuple[str, dict[str, bytes]]:
    """The Markdown and its PNG files, by relative paths that start with `prefix`.

    Each file is named by its number and title, unless `name` gives each chart a name of its own.
    """
    from fairfight.analysis.render.plots import png

    files: dict[str, bytes] = {}

    def picture(chart: Chart) -> str:
        stem = name(chart) if name else f"{len(files) + 1}-{safe_name(chart.title[:40], 'chart')}"
        if (path := f"{prefix}{stem}.png") in files:
            raise ValueError(f"two charts are both named {stem!r}")
        files[path] = png(chart)
        return f"![{escaped(chart.title)}]({quote(path)})"

    return markdown(blocks, picture), files


def escaped(text: str) -> str:
    """Text that Markdown shows as written."""
    return _LIST_START.sub(r"\1\\", _MARKUP.sub(r"\\\g<0>", unpinged(visible(text)).strip()))


def _block(block: Block, picture: Callable[[Chart], str]) -> str:
    match block:
        case doc.Heading():
            return f"{'#' * block.level} {escaped(block.text)}"
        case doc.Verdict():
            return f"**{escaped(block.text)}**"
        case doc.Text():
            return escaped(block.text)
        case doc.Bullets():
            return "\n".join(f"- {_cell(item)}" for item in block.items)
        case doc.Table():
            return _table(block)
        case Chart():
            return picture(block)
        case doc.Code():
            return _fenced(block.text)
        case doc.Fold():
            opened = [doc.Heading(block.title, 3), *block.blocks]
            return markdown(opened, picture).removesuffix("\n")
        case doc.Footer():
            notes = [f"*{escaped(line)}*" for line in block.notes()]
            return "\n\n".join([*notes, _fenced(block.command)] if block.command else notes)


def _cell(cell: doc.Item) -> str:
    text = escaped(str(cell))
    return f"[{text}]({quote(cell.to)})" if isinstance(cell, doc.Link) else text


def _row(cells: Sequence[doc.Item]) -> str:
    return f"| {' | '.join(map(_cell, cells))} |"


def _table(table: doc.Table) -> str:
    rule = "|" + "".join("--:|" if figures else "---|" for figures in table.figures())
    caption = [f"**{escaped(table.caption)}**", ""] if table.caption else []
    return "\n".join([*caption, _row(table.header), rule, *map(_row, table.rows)])


def _fenced(code: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return "\n".join([fence, visible(code.rstrip("\n"), keep="\n"), fence])
