"""Grouping many rows by small whole numbers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from bayeslog.models.arithmetic import np

if TYPE_CHECKING:
    from bayeslog.data.dataset import Codes, Floats


class Groups:
    """The `rows` of each of so many groups in turn, and the `lengths` of those runs."""

    def __init__(self, codes: Any, count: int) -> None:
        # numpy sorts small integers by radix.
        self.rows = np.argsort(codes.astype(np.min_scalar_type(count), copy=False), kind="stable")
        self.lengths = np.bincount(codes, minlength=count)

    def members(self) -> list[Codes]:
        return np.split(self.rows, self.lengths.cumsum()[:-1])


def tally(cells: Codes, weights: Floats | None, size: int) -> tuple[Codes, Any]:
    """The distinct cells, all below `size`, in order, and the weight of each."""
    if size <= 4 * len(cells) + 1000:
        totals = np.bincount(cells, weights)
        found = totals.nonzero()[0]
        return found, totals[found]
    found, inverse = np.unique(cells, return_inverse=True)
    return found, np.bincount(inverse, weights)
