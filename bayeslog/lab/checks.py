"""Looks through the examples for signs of mistakes."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from bayeslog.data.schema import Pair
from bayeslog.lab.advice import nearest
from bayeslog.lab.symbols import WHOLE_ITEM, row_of, symbol_of, term_of
from bayeslog.prolog.terms.types import NIL, Compound, Term, split_list

_MOST_SHOWN = 10
_MOST_WORDS_COMPARED = 100


class _Example(NamedTuple):
    number: Hashable
    label: Hashable
    pairs: list[Pair]
    is_list: bool


class Checker:
    def __init__(self, facts: Iterable[Compound], show: Callable[[Term], str]) -> None:
        self._show: Callable[[Hashable], str] = lambda symbol: show(term_of(symbol))
        self._examples = [
            _Example(
                symbol_of(number), symbol_of(label), row_of(items), split_list(items)[1] == NIL
            )
            for _, number, label, items in facts
        ]
        self._alike: dict[frozenset[Pair], list[_Example]] = {}
        for example in self._examples:
            self._alike.setdefault(frozenset(example.pairs), []).append(example)

    def lines(self) -> Iterator[str]:
        found = {
            "Numbers that several rows share": list(self._shared_numbers()),
            "Duplicates (fine if the cases really recur)": list(self._duplicates()),
            "Contradictions (same values, different classes)": list(self._contradictions()),
            "Ragged rows": list(self._ragged()),
            "Likely typos": list(self._typos()),
        }
        for heading, problems in found.items():
            if problems:
                yield f"{heading}:"
                yield from (f"  {problem}" for problem in problems[:_MOST_SHOWN])
                if len(problems) > _MOST_SHOWN:
                    yield f"  and {len(problems) - _MOST_SHOWN} more"
        verdict = "" if any(found.values()) else " Nothing looks wrong."
        yield f"Checked {len(self._examples)} rows.{verdict}"

    def _shared_numbers(self) -> Iterator[str]:
        for number, count in Counter(example.number for example in self._examples).items():
            if count > 1 and type(number) in (int, str):
                yield f"{self._show(number)} is the number of {count} rows"

    def _duplicates(self) -> Iterator[str]:
        for group in self._alike.values():
            for label, same in _by_class(group).items():
                if len(same) > 1:
                    yield f"{self._name(same)} ({self._show(label)})"

    def _contradictions(self) -> Iterator[str]:
        for group in self._alike.values():
            if len(classes := _by_class(group)) > 1:
                sides = (f"{self._name(rows)} ({self._show(c)})" for c, rows in classes.items())
                yield " against ".join(islice(sides, _MOST_SHOWN))

    def _ragged(self) -> Iterator[str]:
        attributes = self._attributes()
        usual = [name for name, count in attributes.items() if 2 * count > len(self._examples)]
        unusual = attributes.keys() - usual
        for example in self._examples:
            own = Counter(attribute for attribute, _ in example.pairs)
            if example.is_list and len(own) == len(example.pairs) and list(own) == usual:
                continue
            faults = {
                "lacks {}": [name for name in usual if name not in own],
                "has {}, which most rows lack": [name for name in own if name in unusual],
                "repeats {}": [name for name in own if own[name] > 1 and name is not WHOLE_ITEM],
                "has {}, which is not Attribute=Value": [
                    value for name, value in example.pairs if name is WHOLE_ITEM
                ],
            }
            told = [text.format(self._list(words)) for text, words in faults.items() if words]
            if not example.is_list:
                yield f"{self._name([example])} has no list of pairs"
            elif told:
                yield f"{self._name([example])} {'; '.join(told)}"

    def _typos(self) -> Iterator[str]:
        values: dict[Hashable, Counter[Hashable]] = {}
        for (name, value), count in Counter(p for e in self._examples for p in e.pairs).items():
            values.setdefault(name, Counter())[value] = count
        for rare, usual in _slips(Counter(example.label for example in self._examples)):
            rows = [example for example in self._examples if example.label == rare]
            yield f"{self._name(rows)}: the class {self._show(rare)}, for {self._show(usual)}?"
        for rare, usual in _slips(self._attributes()):
            rows = [example for example in self._examples if rare in dict(example.pairs)]
            yield f"{self._name(rows)}: the attribute {self._show(rare)}, for {self._show(usual)}?"
        for name, counts in values.items():
            for rare, usual in _slips(counts):
                rows = [example for example in self._examples if (name, rare) in example.pairs]
                pair = f"{self._show(name)}={self._show(rare)}"
                yield f"{self._name(rows)}: {pair}, for {self._show(usual)}?"

    def _attributes(self) -> Counter[Hashable]:
        names = (name for example in self._examples for name in dict(example.pairs))
        return Counter(name for name in names if name is not WHOLE_ITEM)

    def _name(self, examples: list[_Example]) -> str:
        return f"row{'s' * (len(examples) > 1)} {self._list([each.number for each in examples])}"

    def _list(self, symbols: list[Hashable]) -> str:
        more = f" and {len(symbols) - _MOST_SHOWN} more" * (len(symbols) > _MOST_SHOWN)
        return ", ".join(map(self._show, symbols[:_MOST_SHOWN])) + more


def _by_class(examples: list[_Example]) -> dict[Hashable, list[_Example]]:
    classes: dict[Hashable, list[_Example]] = {}
    for example in examples:
        classes.setdefault(example.label, []).append(example)
    return classes


def _slips(counts: Counter[Hashable]) -> Iterator[tuple[str, str]]:
    """Rare words that are a letter, and not just a digit, away from a commoner one."""
    words = [(word, count) for word, count in counts.most_common() if type(word) is str]
    for word, count in words[-_MOST_WORDS_COMPARED:]:
        candidates = [
            other
            for other, others in words[:_MOST_WORDS_COMPARED]
            if (others >= 20 * count or (count == 1 and others > 1))
            and abs(len(other) - len(word)) <= 1
            and _letters(other) != _letters(word)
        ]
        if usual := nearest(word, candidates, cutoff=1 - 1.01 / max(len(word), 3)):
            yield word, usual


def _letters(word: str) -> str:
    return "".join(character for character in word if not character.isdigit())
