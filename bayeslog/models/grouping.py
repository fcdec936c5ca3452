"""Grouping many rows by small whole numbers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from bayeslog.models.arithmetic import np

if TYPE_CHECKING:
    from bayeslog.data.dataset import Codes, Floats


def members(groups: Any, count: int) -> list[Codes]:
    """The places of each of so many groups, in order."""
    # numpy sorts small integers by radix.
    order = np.argsort(groups.astype(np.min_scalar_type(count), copy=False), kind="stable")
    return np.split(order, np.bincount(groups, minlength=count).cumsum()[:-1])


def tally(cells: Codes, weights: Floats | None, size: int) -> tuple[Codes, Any]:
    """The distinct cells, all below `size`, in order, and the weight of each."""
    if size <= 4 * len(cells) + 1000:
        totals = np.bincount(cells, weights)
        found = totals.nonzero()[0]
        return found, totals[found]
    found, inverse = np.unique(cells, return_inverse=True)
    return found, np.bincount(inverse, weights)
