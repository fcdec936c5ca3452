"""Arithmetic that serves one number and an array alike, so that each formula is written once."""

import math
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeAlias

# An int or a Fraction, so that removing a row leaves no rounding error behind.
Weight: TypeAlias = Any


class _LazyNumpy:
    """Imports numpy when it is first used, which a query about one row never does."""

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, found := getattr(import_module("numpy"), name))
        return found


if TYPE_CHECKING:
    import numpy as np
else:
    np = _LazyNumpy()

__all__ = ["Weight", "change", "erfc", "exact", "log", "maximum", "np", "rint", "where"]


def exact(weight: float) -> Weight:
    if weight == int(weight):
        return int(weight)
    from fractions import Fraction

    return Fraction(weight)


def change(weights: dict[Any, Weight], key: Any, amount: Weight) -> None:
    """Add to a weight in a dict that holds no zeros."""
    if total := weights.get(key, 0) + amount:
        weights[key] = total
    else:
        weights.pop(key, None)


def log(x: Any) -> Any:
    if hasattr(x, "shape"):
        return np.log(x)
    return math.log(x) if x else -math.inf


def erfc(x: Any) -> Any:
    if hasattr(x, "shape"):
        return np.fromiter(map(math.erfc, x.ravel().tolist()), float, x.size).reshape(x.shape)
    return math.erfc(x)


def rint(x: Any) -> Any:
    return np.rint(x) if hasattr(x, "shape") else round(x, 0)


def maximum(x: Any, y: Any) -> Any:
    return np.maximum(x, y) if hasattr(x, "shape") or hasattr(y, "shape") else max(x, y)


def where(test: Any, yes: Any, no: Any) -> Any:
    if hasattr(test, "shape"):
        return yes if test.all() else np.where(test, yes, no)
    return yes if test else no
