"""The text in cells: what is missing, which spellings are one value, and what is no formula."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from difflib import get_close_matches

from bayeslog.data.numbers import is_number
from bayeslog.data.options import ReadOptions

MISSING_WORDS = frozenset(
    {"", "?", "???", "NA", "na", "N/A", "n/a", "N/a", "<NA>", "NaN", "nan", "NAN", "NULL", "null"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
)
_INVISIBLE = "\0\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_WHOLE_WITH_POINT = re.compile(r"(-?[0-9]+)[.,]0+")
_GENOTYPE = re.compile(r"(?:(\w)\1)+")
_SHORT_ANSWERS = ({"y", "n"}, {"t", "f"}, {"m", "f"})
_SHORT_WORDS = frozenset(["no", "ok", "on", "go", "up", "hi", "lo", "in", "ja", "si", "sí"])


def missing_words(options: ReadOptions) -> frozenset[str]:
    """The cells that stand for no value."""
    return MISSING_WORDS if options.missing is None else frozenset(["", "?", *options.missing])


def trimmed(cell: str) -> str:
    """A cell without the blanks around it, and with its accents composed, as typed ones are."""
    word = cell.strip().strip(_INVISIBLE)
    return word if word.isascii() else unicodedata.normalize("NFC", word)


def are_plain(cells: tuple[str, ...]) -> bool:
    """A quick check of many cells. If it holds, `trimmed` and `unguarded` change none of them."""
    text = "\n".join(["", *cells])
    is_simple = text.isascii() and "\n'" not in text and "\0" not in text
    return is_simple and tuple(map(str.strip, cells)) == cells


def guarded(text: str) -> str:
    """Text as a CSV cell that is taken neither for a formula nor for a missing value.

    The guard is the apostrophe with which spreadsheets mark text.
    """
    return f"'{text}" if _needs_guard(text) else text


def unguarded(cell: str) -> str:
    """The text that `guarded` turns into `cell`."""
    return cell[1:] if cell[:1] == "'" and _needs_guard(cell[1:]) else cell


def _needs_guard(text: str) -> bool:
    bare = text.lstrip("'")
    if bare.startswith(_FORMULA_STARTS):
        return not (bare.isascii() and is_number(bare))
    return bare in MISSING_WORDS or bare[0].isspace()


def folded(word: str) -> str:
    """What all the spellings of one value share: `Very  High.` and `very high`, `1` and `1.0`."""
    if word.endswith("0") and (whole := _WHOLE_WITH_POINT.fullmatch(word)):
        return whole[1]
    key = " ".join(unicodedata.normalize("NFKC", word).casefold().split())
    return key[:-1] if len(key) > 2 and key[-1] == "." and key[-2].isalpha() else key


def may_differ_by_case(one: str, other: str, folded_values: Collection[str]) -> bool:
    """Whether two spellings that fold alike could be distinct codes, as `Aa` and `aa` are."""
    key = folded(one)
    if [c.isupper() for c in one if c.isalpha()] == [c.isupper() for c in other if c.isalpha()]:
        return False
    if key in _SHORT_WORDS:
        return False
    if len(folded_values) == 2 and set(folded_values) in _SHORT_ANSWERS:
        return False
    return sum(map(str.isalpha, key)) <= 2 or bool(_GENOTYPE.fullmatch(key))


def name_key(name: str) -> str:
    """What all the spellings of one column's name share: `Play Tennis` and `play_tennis`."""
    return re.sub(r"[\s_.-]+", "", folded(name)) or name


def suggestion(name: str, names: Collection[str]) -> str:
    """Help for someone who wrote `name` where one of `names` belongs."""
    by_key = {name_key(known): known for known in names}
    if nearest := get_close_matches(name_key(name), by_key, 1, 0.5):
        return f"did you mean {by_key[nearest[0]]}?"
    return f"there are {listed(names)}"


def listed(words: Iterable[str], most: int = 8) -> str:
    """The first few words, and how many more there are."""
    words = list(words)
    more = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + more


def shown(text: str) -> str:
    """A user's text, quoted and cut to fit in a one-line message."""
    return repr(text if len(text) <= 40 else text[:37] + "...")


def counted(number: int, noun: str) -> str:
    """`1 row` or `2 rows`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
