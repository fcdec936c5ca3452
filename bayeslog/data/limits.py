"""The largest data that is read. Anything past these is refused before it fills the memory."""

from bayeslog.files import InputError

MAX_BYTES = 2 << 30
MAX_COLUMNS = 100_000
MAX_CELLS = 250_000_000
MAX_LINE_BYTES = 16 << 20
MAX_SHEET_CELLS = 50_000_000
# Real tables shrink 5 to 100 times; a file of one repeated byte shrinks 1,000 times.
MAX_EXPANSION = 500
ALWAYS_UNPACKED = 128 << 20


def check_bytes(name: str, size: int, packed_size: int) -> None:
    """Refuse a file that holds `size` bytes once it is unpacked, if that is too many."""
    if size > MAX_BYTES:
        raise InputError(f"{name}: holds more than {MAX_BYTES >> 30} GB, which is the limit")
    if size > max(ALWAYS_UNPACKED, MAX_EXPANSION * packed_size):
        raise InputError(
            f"{name}: unpacks to more than {MAX_EXPANSION} times its size, which is the limit; "
            "if it is a real table, save it as plain CSV"
        )


def long_line(name: str, line: int) -> InputError:
    return InputError(
        f"{name}:{line}: the line is longer than {MAX_LINE_BYTES >> 20} MB, which is the limit"
    )


def check_shape(name: str, rows: int, columns: int, max_cells: int = MAX_CELLS) -> None:
    """Refuse a table with too many columns or cells."""
    if columns > MAX_COLUMNS:
        raise InputError(f"{name}: has {columns:,} columns; the limit is {MAX_COLUMNS:,}")
    if rows * columns > max_cells:
        raise InputError(
            f"{name}: has {rows:,} rows of {columns:,} columns; the limit is {max_cells:,} cells"
        )
