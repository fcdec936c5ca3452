"""Choosing the reader for a table's bytes."""

import re

from bayeslog.data.formats.arff import looks_like_arff, read_arff
from bayeslog.data.formats.delimited import read_delimited
from bayeslog.data.formats.json_rows import looks_like_json, read_json
from bayeslog.data.formats.source import Contents, is_parquet
from bayeslog.data.formats.suffixes import format_of
from bayeslog.data.grid import Grid
from bayeslog.data.infer.layout import HeaderHint
from bayeslog.data.options import ReadOptions
from bayeslog.files import InputError

_OTHER_FORMAT = re.compile(
    rb"\s*(?:(?P<HTML><!doctype|<html|<table)|(?P<XML><\?xml)|(?P<RTF>\{\\rtf)|(?P<PDF>%PDF-))",
    re.IGNORECASE,
)


def read_grid(file: Contents, source: str, options: ReadOptions, hint: HeaderHint | None) -> Grid:
    """The columns in a file. What its contents show outweighs its name."""
    data = file.data
    if is_parquet(data):
        from bayeslog.data.formats.parquet import read_parquet

        return read_parquet(data, source, options, is_new=hint is not None)
    if not file.is_text:
        from bayeslog.data.formats.spreadsheet import read_spreadsheet

        return read_spreadsheet(data, source, options, hint)
    if looks_like_arff(data) or format_of(source) == "arff":
        return read_arff(data, source, options)
    if looks_like_json(data) or format_of(source) == "json":
        return read_json(data, source, options, hint)
    if other := _OTHER_FORMAT.match(data):
        raise InputError(f"{source}: this is {other.lastgroup}; save the table as CSV or .xlsx")
    return read_delimited(data, source, options, hint)
