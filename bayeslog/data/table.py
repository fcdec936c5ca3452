"""A table as coded columns."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

MISSING = -1


@dataclass(frozen=True, eq=False)
class Nominal:
    """A column of categories: row i holds `values[codes[i]]`, or nothing if the code is MISSING.

    `values` keeps the order in which the file declares or first uses them, and may hold values
    that a header declares and no row has. `codes` has the smallest signed type that fits.
    """

    name: str
    values: tuple[str, ...]
    codes: NDArray[np.signedinteger]


@dataclass(frozen=True, eq=False)
class Numeric:
    """A column of measurements, with NaN where one is missing."""

    name: str
    numbers: NDArray[np.float64]


Column: TypeAlias = Nominal | Numeric


@dataclass(frozen=True, eq=False)
class Table:
    """Rows to learn from or to classify. A row of unknown class has MISSING in `target`."""

    attributes: tuple[Column, ...]
    target: Nominal

    def __len__(self) -> int:
        return len(self.target.codes)

    @property
    def columns(self) -> tuple[Column, ...]:
        """The attributes, then the class."""
        return (*self.attributes, self.target)
