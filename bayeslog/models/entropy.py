"""Entropy from counts, which may be weights."""

from typing import Any

import numpy as np


def n_log_n(counts: Any) -> Any:
    """As good as 0 for a count that is not above 0."""
    counts = np.maximum(counts, 1e-300)
    counts *= np.log2(counts)
    return counts


def total(counts: Any) -> Any:
    """The sum along the last axis, which `sum` is slow to find if that is short."""
    return np.einsum("...i->...", counts)


def disorder(counts: Any) -> Any:
    """The entropy in bits of the classes along the last axis, times the number of rows."""
    return n_log_n(total(counts)) - total(n_log_n(counts))
