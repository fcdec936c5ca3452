"""A row typed on the command line."""

import csv
import re
from collections.abc import Sequence

from bayeslog.data.align import one_row
from bayeslog.data.dataset import Dataset, Nominal
from bayeslog.data.text import Text, is_one_text
from bayeslog.files import InputError

# The = in a value such as <=50K assigns nothing.
_ASSIGNMENT = re.compile(r"([^=]*[^=<>!\s])\s*=(.*)", re.DOTALL)
_BEFORE_ASSIGNMENT = re.compile(r",(?=[^,=]*[^,=<>!\s]\s*=)")


def typed_row(table: Dataset, words: Sequence[str]) -> Dataset:
    """`attribute=value` items, or all the values in order; as separate words or with commas."""
    if is_one_text(table):
        name = re.escape(table.attributes[0].name)
        return one_row(table, [re.sub(rf"(?i)\A{name}\s*=", "", " ".join(words))])
    if len(words) == 1 and not _BEFORE_ASSIGNMENT.search(words[0]):
        if not _ASSIGNMENT.fullmatch(words[0]):
            words = next(csv.reader(words[0].splitlines(), skipinitialspace=True), [])
    else:
        # A text that is an argument of its own keeps its commas.
        texts = tuple(
            f"{c.name}=" for c in table.attributes if isinstance(c, Text) and len(words) > 1
        )
        split = ([w] if w.startswith(texts) else _BEFORE_ASSIGNMENT.split(w) for w in words)
        words = [item for items in split for item in items]
    attributes = table.attributes
    are_values = len(words) == len(attributes) and all(
        "=" not in word or (isinstance(column, Nominal) and word in column.values)
        for word, column in zip(words, attributes, strict=True)
    )
    matches = [_ASSIGNMENT.fullmatch(word) for word in words]
    if are_values or not any(matches):
        return one_row(table, words)
    assignments: dict[str, str] = {}
    for word, match in zip(words, matches, strict=True):
        if match is None:
            raise InputError(f"{word} is not of the form attribute=value")
        name, value = match[1].strip(), match[2].strip()
        if assignments.setdefault(name, value) != value:
            raise InputError(f"{name} is given two values")
    return one_row(table, assignments)
