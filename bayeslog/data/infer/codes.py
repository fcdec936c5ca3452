"""Whether a column's numbers are codes for categories. Imports no numpy, as the prompt asks too."""

from collections.abc import Collection

MAX_CODES = 12
MAX_CODE = 99


def could_be_codes(distinct: Collection[float]) -> bool:
    """Whether distinct numbers are few, small and whole."""
    few = len(distinct) <= MAX_CODES
    return few and all(n != n or (n.is_integer() and abs(n) <= MAX_CODE) for n in distinct)


def are_codes(distinct: Collection[float], rows: int) -> bool:
    """Whether so many rows share a few small whole numbers, or count up with them from 0 or 1."""
    if not could_be_codes(distinct):
        return False
    consecutive = max(distinct) - min(distinct) < len(distinct) and min(distinct) <= 1
    return rows >= 2 * len(distinct) or (consecutive and (rows > len(distinct) or rows <= 2))
