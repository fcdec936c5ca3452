"""Entropy from counts, which may be weights."""

from typing import Any

import numpy as np


def n_log_n(counts: Any) -> Any:
    return counts * np.log2(np.where(counts > 0, counts, 1))


def disorder(counts: Any) -> Any:
    """The entropy in bits of the classes along the last axis, times the number of rows."""
    return n_log_n(counts.sum(axis=-1)) - n_log_n(counts).sum(axis=-1)
