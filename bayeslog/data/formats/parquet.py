"""Reading Parquet. Its columns are judged as those of the same table in CSV would be."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from bayeslog.data.columns import as_nominal, coded, respelled, selected
from bayeslog.data.dataset import MISSING, Column, Nominal, Numeric
from bayeslog.data.formats.bulk import as_floats
from bayeslog.data.formats.delimited import cleaned
from bayeslog.data.grid import Grid
from bayeslog.data.infer.codes import MAX_CODES
from bayeslog.data.limits import check_bytes, check_shape
from bayeslog.data.options import ReadOptions
from bayeslog.files import InputError

_PANDAS_INDEX = "__index_level_"
_LARGEST_EXACT = 2**53


def read_parquet(data: bytes, source: str, options: ReadOptions, is_new: bool) -> Grid:
    """The columns of a file. A message gives a row's number in place of a line's."""
    try:
        about = pyarrow.parquet.read_metadata(pa.BufferReader(data))
        check_shape(source, about.num_rows, about.num_columns)
        groups = (about.row_group(n) for n in range(about.num_row_groups))
        check_bytes(source, sum(group.total_byte_size for group in groups), len(data))
        if not (about.num_rows and about.num_columns):
            raise InputError(f"{source}: there are no rows in the file")
        file = pyarrow.parquet.ParquetFile(
            pa.BufferReader(data), read_dictionary=range(about.num_columns)
        )
        table = file.read(use_threads=False)
        named = zip(table.column_names, table.unify_dictionaries().columns, strict=True)
        columns = [replace(_column(each.combine_chunks()), name=name) for name, each in named]
        match table.schema.pandas_metadata:
            case {"index_columns": [*levels]}:  # They are stored last, where the class would be.
                columns.sort(key=lambda column: column.name not in levels)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(f"{source}: cannot read the Parquet file ({error})") from error
    index = [replace(c, name="") for c in columns if c.name.startswith(_PANDAS_INDEX)]
    others = [cleaned(c, options, is_new) for c in columns if not c.name.startswith(_PANDAS_INDEX)]
    aside = frozenset(range(len(index)))
    return Grid(source, index + others, lambda row: row + 1, ["Parquet"], set_aside=aside)


def _column(array: Any) -> Column:
    if isinstance(array, pa.ExtensionArray):
        array = array.storage
    kind = array.type
    if pa.types.is_nested(kind):
        return coded("", (None if cell is None else str(cell) for cell in array.to_pylist()))
    if pa.types.is_float32(kind):  # By way of its text, 0.1 stays 0.1.
        array = array.cast(pa.string())
    if pa.types.is_floating(kind) or pa.types.is_integer(kind) or pa.types.is_decimal(kind):
        numbers = as_floats(array.cast(pa.float64(), safe=False))
        is_inexact = pa.types.is_integer(kind) and (np.abs(numbers) > _LARGEST_EXACT).any()
        if not (is_inexact or np.isinf(numbers).any()):
            is_varied = len(np.unique(numbers[:1000])) > MAX_CODES + 1
            return Numeric("", numbers) if is_varied else as_nominal(Numeric("", numbers))
    words = array if pa.types.is_dictionary(kind) else pc.dictionary_encode(array)
    values = words.dictionary.cast(pa.string()).to_pylist()
    codes = np.nan_to_num(as_floats(words.indices.cast(pa.float64())), nan=MISSING)
    return selected(respelled(Nominal("", (), codes.astype(np.int32)), values), slice(None))
