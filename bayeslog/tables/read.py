"""Choosing the reader for a table's bytes."""

from bayeslog.tables.arff import looks_like_arff, read_arff
from bayeslog.tables.delimited import read_delimited
from bayeslog.tables.formats import format_of
from bayeslog.tables.grid import Grid
from bayeslog.tables.layout import HeaderHint
from bayeslog.tables.options import ReadOptions
from bayeslog.tables.source import is_workbook


def read_grid(data: bytes, source: str, options: ReadOptions, hint: HeaderHint | None) -> Grid:
    """The columns in what `source.contents` gave. What the data shows outweighs its name."""
    if is_workbook(data):
        from bayeslog.tables.spreadsheet import read_spreadsheet

        return read_spreadsheet(data, source, options, hint)
    if looks_like_arff(data) or format_of(source) == "arff":
        return read_arff(data, source, options)
    return read_delimited(data, source, options, hint)
