"""What a user can say to override the guesses about a data file."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from bayeslog.data.doubt import Ask

Progress: TypeAlias = Callable[[float], None]

SEPARATOR_NAMES = {
    "comma": ",",
    "semicolon": ";",
    "tab": "\t",
    "\\t": "\t",
    "bar": "|",
    "space": " ",
    "aligned": "  ",
}
DECIMAL_NAMES = {"point": ".", "comma": ",", ".": ".", ",": ","}


def is_separator(text: str) -> bool:
    return len(text) == 1 and text not in "\"'\r\n"


@dataclass(frozen=True)
class ReadOptions:
    """None, or nothing listed, leaves a matter to be guessed.

    A column is given by its name or by its place in the file, from 1. `progress` is called
    during a long read with the share of the file that is done, and `ask` with each doubt.
    """

    class_column: str | None = None
    ignore: tuple[str, ...] = ()
    nominal: tuple[str, ...] = ()
    numeric: tuple[str, ...] = ()
    text: tuple[str, ...] = ()
    weight: str | None = None
    names: tuple[str, ...] = ()
    header: bool | None = None
    separator: str | None = None
    decimal: str | None = None
    case: Literal["keep", "fold"] | None = None
    missing: tuple[str, ...] | None = None
    sheet: str | None = None
    encoding: str | None = None
    transpose: bool | None = None
    progress: Progress | None = field(default=None, compare=False)
    ask: Ask | None = field(default=None, compare=False)
