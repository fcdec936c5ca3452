"""Writing columns as CSV and as ARFF."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TextIO, TypeAlias

import numpy as np

from bayeslog.data.columns import cells, length, number_text
from bayeslog.data.dataset import Column, Nominal, Numeric
from bayeslog.data.formats.arff_words import arff_word
from bayeslog.data.infer.codes import could_be_codes
from bayeslog.data.options import Progress
from bayeslog.data.text import Text
from bayeslog.data.words import guarded

# Spells one of a nominal column's values, or one of a numeric column's numbers.
Spell: TypeAlias = Callable[[Any], str]

BLOCK_CELLS = 200_000
# Whatever a spreadsheet or our own reader may split a cell at, or take for a quote or a comment.
_NEEDS_QUOTES = re.compile(r"""[,;|"'\t\r\n]|\A[#%]""")


def csv_cell(cell: str | float | None) -> str:
    """A cell of a CSV file. Text never becomes a formula, and None is a missing value."""
    if not isinstance(cell, str):
        return "?" if cell is None else str(cell)
    text = guarded(cell)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def write_csv_rows(file: TextIO, rows: Iterable[Iterable[str | float | None]]) -> None:
    """Write rows, the header included, as CSV."""
    file.writelines(",".join(map(csv_cell, row)) + "\n" for row in rows)


def write_csv(file: TextIO, columns: Sequence[Column], progress: Progress | None = None) -> None:
    """Write columns as CSV under a header. Much faster than row by row."""

    def spell(column: Column) -> Spell:
        if isinstance(column, Nominal):
            return csv_cell
        # Decimals keep a few small whole numbers from being read back as categories.
        return (
            "{:.2f}".format if could_be_codes(np.unique(column.numbers).tolist()) else number_text
        )

    write_csv_rows(file, [[column.name for column in columns]])
    _write_body(file, columns, list(map(spell, columns)), progress)


def write_arff(
    file: TextIO,
    relation: str,
    labels: Sequence[Column],
    columns: Sequence[Column],
    weights: Sequence[Numeric] = (),
    progress: Progress | None = None,
) -> None:
    """Write columns as ARFF. The `labels` only name rows, so Weka gets them as comments."""
    for label in labels:
        names = ",".join("?" if cell is None else arff_word(cell) for cell in cells(label))
        file.write(f"% row names: {arff_word(label.name)} {names}\n")
    file.write(f"@relation {arff_word(relation)}\n\n")
    for column in columns:
        kind = "numeric"
        if isinstance(column, Text):
            kind = "string"
        elif isinstance(column, Nominal):
            kind = "{" + ",".join(map(arff_word, column.values)) + "}"
        file.write(f"@attribute {arff_word(column.name)} {kind}\n")
    file.write("\n@data\n")
    spells: list[Spell] = [arff_word if isinstance(c, Nominal) else number_text for c in columns]
    spells += [lambda weight: f"{{{number_text(weight)}}}"] * len(weights)
    _write_body(file, [*columns, *weights], spells, progress)


def _write_body(
    file: TextIO, columns: Sequence[Column], spells: Sequence[Spell], progress: Progress | None
) -> None:
    file.writelines(",".join(row) + "\n" for row in spelled_rows(columns, spells, "?", progress))


def spelled_rows(
    columns: Sequence[Column],
    spells: Sequence[Spell],
    missing: str,
    progress: Progress | None = None,
) -> Iterator[tuple[str, ...]]:
    """Each row's cells as text. A nominal value is spelled once, however many rows hold it."""

    def speller(column: Column, spell: Spell) -> Callable[[slice], list[str]]:
        if isinstance(column, Numeric):
            return lambda rows: [
                spell(number) if number == number else missing
                for number in column.numbers[rows].tolist()
            ]
        words = np.array([*map(spell, column.values), missing], object)
        return lambda rows: words[column.codes[rows]].tolist()

    spellers = list(map(speller, columns, spells))
    step = max(BLOCK_CELLS // len(columns), 100)
    for start in range(0, length(columns[0]), step):
        yield from zip(*(spell(slice(start, start + step)) for spell in spellers), strict=True)
        if progress:
            progress(min((start + step) / length(columns[0]), 1))
