"""Documents as HTML that needs no other file and runs no script."""

from collections.abc import Iterable
from html import escape
from importlib.resources import files
from pathlib import Path

from bayeslog.reports.document import (
    Bar,
    Block,
    Cell,
    Fold,
    Heading,
    Lines,
    Marked,
    Paragraph,
    Tabulation,
)
from bayeslog.reports.text import printable

_LONGEST_OPEN = 15
_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
</head>
<body style="max-width: 58rem; margin: 2rem auto; padding: 0 1rem; font-family: system-ui, sans-serif">
<h1>{title}</h1>
{fragment}</body>
</html>
"""  # noqa: E501


def as_html(blocks: Iterable[Block]) -> str:
    """A fragment with its own styles, for a notebook or a page."""
    style = files("bayeslog.reports").joinpath("style.css").read_text(encoding="utf-8")
    body = "\n".join(map(_block, blocks))
    # The other classes stop a notebook from reading two dollar signs as mathematics.
    classes = "bayeslog tex2jax_ignore mathjax_ignore"
    return f'<div class="{classes}">\n<style>\n{style}</style>\n{body}\n</div>\n'


def as_page(title: str, blocks: Iterable[Block]) -> str:
    return _PAGE.format(title=_text(title), fragment=as_html(blocks))


def is_own_page(path: Path) -> bool:
    """Whether a file starts as the pages of `as_page` do."""
    with path.open(encoding="utf-8", errors="replace") as file:
        start = file.read(4096)
    return start.startswith(_PAGE.partition("{")[0]) and '</h1>\n<div class="bayeslog ' in start


def _text(text: str) -> str:
    return escape(printable(text))


def _block(block: Block) -> str:
    match block:
        case Heading(text):
            return f"<h2>{_text(text)}</h2>"
        case Paragraph(text):
            return f"<p>{_text(text)}</p>"
        case Lines(lines):
            return "<pre>" + "\n".join(map(_text, lines)) + "</pre>" if lines else ""
        case Tabulation():
            return _grid(block)
        case Marked(parts):
            return f'<p class="text">{"".join(_mark(*part) for part in parts)}</p>'
        case Fold(summary, blocks):
            inner = "\n".join(map(_block, blocks))
            if block.length <= _LONGEST_OPEN:
                return inner
            return f"<details><summary>{_text(summary)}</summary>\n{inner}</details>"
    return f"<figure>{block.draw()}<figcaption>{_text(block.caption)}</figcaption></figure>"


def _mark(text: str, share: float, meaning: str) -> str:
    shown = "\n".join(map(_text, text.expandtabs(1).split("\n")))
    if abs(share) < 1e-9:
        return shown
    kind, strength = "against" if share < 0 else "towards", 0.1 + 0.5 * abs(share)
    style = f"--strength: {strength:.2f}"
    return f'<mark class="{kind}" style="{style}" title="{_text(meaning)}">{shown}</mark>'


def _grid(grid: Tabulation) -> str:
    def row(cells: Iterable[Cell], tag: str, marked: bool = False) -> str:
        shown = (
            f"<{tag}{' class=right' * grid.is_right(i)}>{_cell(cell)}</{tag}>"
            for i, cell in enumerate(cells)
        )
        return f"<tr{' class=marked' * marked}>{''.join(shown)}</tr>\n"

    head = f"<thead>{row(grid.header, 'th')}</thead>" if grid.header else ""
    body = "".join(row(cells, "td", i in grid.marked) for i, cells in enumerate(grid.rows))
    return f'<div class="grid"><table>{head}<tbody>\n{body}</tbody></table></div>'


def _cell(cell: Cell) -> str:
    if not isinstance(cell, Bar):
        return _text(cell)
    width = abs(cell.share) * (50 if cell.signed else 100)
    start = 0 if not cell.signed else 50 - width * (cell.share < 0)
    kind = "against" if cell.share < 0 else "towards"
    place = f"margin-left: {start:.1f}%; width: {width:.1f}%"
    return f'<div class="bar"><div class="{kind}" style="{place}"></div></div>'
