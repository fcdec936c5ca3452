"""Writing columns as CSV and as ARFF."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TextIO

import numpy as np

from bayeslog.tables.arff import arff_word
from bayeslog.tables.columns import length
from bayeslog.tables.table import Column, Numeric
from bayeslog.tables.words import guarded

BLOCK_CELLS = 200_000
# Whatever any spreadsheet or our own reader may split a cell at, or take for a quote.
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


def write_csv(file: TextIO, columns: Sequence[Column]) -> None:
    """Write columns as CSV under a header. Much faster than row by row."""
    write_csv_rows(file, [[column.name for column in columns]])
    _write_body(file, columns, csv_cell)


def write_arff(
    file: TextIO, relation: str, labels: Sequence[Column], columns: Sequence[Column]
) -> None:
    """Write columns as ARFF. The `labels`, which only name rows, are declared as strings."""
    file.write(f"@relation {arff_word(relation)}\n\n")
    file.writelines(f"@attribute {arff_word(label.name)} string\n" for label in labels)
    for column in columns:
        numeric = isinstance(column, Numeric)
        values = () if isinstance(column, Numeric) else map(arff_word, column.values)
        kind = "numeric" if numeric else "{" + ",".join(values) + "}"
        file.write(f"@attribute {arff_word(column.name)} {kind}\n")
    file.write("\n@data\n")
    _write_body(file, [*labels, *columns], arff_word)


def _write_body(file: TextIO, columns: Sequence[Column], spell: Callable[[str], str]) -> None:
    file.writelines(",".join(row) + "\n" for row in spelled_rows(columns, spell, "?"))


def spelled_rows(
    columns: Sequence[Column],
    spell: Callable[[str], str],
    missing: str,
    spell_number: Callable[[float], str] = repr,
    prefixes: Sequence[str] | None = None,
) -> Iterator[tuple[str, ...]]:
    """Each row's cells as text. A column's prefix goes before each value that is not missing."""

    def speller(column: Column, prefix: str) -> Callable[[slice], list[str]]:
        if isinstance(column, Numeric):
            return lambda rows: [
                prefix + spell_number(number) if number == number else missing
                for number in column.numbers[rows].tolist()
            ]
        words = np.array([*(prefix + spell(value) for value in column.values), missing], object)
        return lambda rows: words[column.codes[rows]].tolist()

    spellers = list(map(speller, columns, prefixes or [""] * len(columns)))
    step = max(BLOCK_CELLS // len(columns), 100)
    for start in range(0, length(columns[0]), step):
        yield from zip(*(cells(slice(start, start + step)) for cells in spellers), strict=True)
