"""The parts that a printout is made of. All their text is plain, and renderers escape it."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, TypeAlias


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    text: str


class Lines(NamedTuple):
    """Formulas and the like, one to a line."""

    lines: Sequence[str]


class Bar(NamedTuple):
    """A cell that shows a share from 0 to 1, or from -1 to 1 if `signed`."""

    share: float
    signed: bool = False


Cell: TypeAlias = str | Bar


class Tabulation(NamedTuple):
    """`align` has a `<` or `>` for each of the first columns; its last goes for the rest."""

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    align: str = "<"
    marked: Collection[int] = ()

    def is_right(self, column: int) -> bool:
        return self.align[min(column, len(self.align) - 1)] == ">"


class Chart(NamedTuple):
    """A picture of figures that the text also gives. `draw` returns SVG; text never calls it."""

    caption: str
    draw: Callable[[], str]


class Fold(NamedTuple):
    """A list that a page hides behind its `summary` if it is long. Text always shows it."""

    summary: str
    blocks: Sequence[Lines | Tabulation]

    @property
    def length(self) -> int:
        return sum(len(b.lines if isinstance(b, Lines) else b.rows) for b in self.blocks)


class Marked(NamedTuple):
    """A text in parts, each with a share from -1 to 1 and its meaning. Only a page shows it."""

    parts: Sequence[tuple[str, float, str]]


Block: TypeAlias = Heading | Paragraph | Lines | Tabulation | Chart | Fold | Marked
