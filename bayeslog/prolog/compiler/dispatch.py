"""Code that finds the clauses for the functor or constant that a bound argument has."""

from collections.abc import Hashable, Iterator
from typing import Any, Final

from bayeslog.prolog.compiler.exclusion import key_of
from bayeslog.prolog.compiler.frame import Frame, as_tuple
from bayeslog.prolog.compiler.source import Function, SourceUnit
from bayeslog.prolog.compiler.unification import case_for, key_test
from bayeslog.prolog.terms.types import PrologString, Term

# This many keys of one type share a test of the type, and this many are looked up in a table.
_FEW_KEYS: Final = 3
_MANY_KEYS: Final = 6


class Dispatch:
    """Clauses with different keys exclude each other, so they can be tested in any order.

    Each group of clauses with one key is given inside the block of code that has tested for it.
    """

    def __init__(
        self, unit: SourceUnit, code: Function, position: int, keys: dict[int, Term]
    ) -> None:
        self._unit, self._code = unit, code
        self._arg, self._type = f"a{position}", f"k{position}"
        self._keys = {key_of(key): key for key in keys.values()}
        self._groups: dict[Hashable, list[int]] = {}
        for number, key in keys.items():
            self._groups.setdefault(key_of(key), []).append(number)

    def compounds(self) -> Iterator[tuple[list[int], list[str]]]:
        """With the locals for their arguments. This code passes over a variable, even if bound."""
        keys = self._keys_of_type(tuple)
        if len(names := list(dict.fromkeys(key[0] for key in keys))) >= _FEW_KEYS:
            with self._code.block(f"match {self._arg}:"), self._code.block("case [*_]:"):
                for name in self._each(f"{self._arg}[0]", names):
                    yield from self._cases([key for key in keys if key[0] == name], is_named=True)
        elif keys:
            yield from self._cases(keys, is_named=False)

    def constants(self) -> Iterator[list[int]]:
        frame = Frame(self._unit, self._code)
        frame.types[self._arg] = self._type
        for kind in (str, int, float, PrologString):
            if len(keys := self._keys_of_type(kind)) >= _FEW_KEYS and kind in (str, int):
                with self._code.block(f"if {self._type} is {kind.__name__}:"):
                    yield from (self._groups[key_of(key)] for key in self._each(self._arg, keys))
            else:
                for key in keys:
                    with self._code.block(f"if {key_test(frame, self._arg, key)}:"):
                        yield self._groups[key_of(key)]

    def _cases(self, keys: list[Term], is_named: bool) -> Iterator[tuple[list[int], list[str]]]:
        with self._code.block(f"match {self._arg}:"):
            for key in keys:
                parts = [f"part{position}" for position in range(1, len(key))]
                whole = case_for(self._unit, key[0], parts)
                with self._code.block(f"case {as_tuple(['_', *parts]) if is_named else whole}:"):
                    yield self._groups[key_of(key)], parts

    def _each(self, subject: str, values: list[Any]) -> Iterator[Any]:
        """Gives each value inside the block for when the subject equals it."""
        relation = "=="
        if len(values) >= _MANY_KEYS:
            # Python compares by identity much sooner than by value.
            subject, relation = f"{self._unit.constants(values)}({subject})", "is"
        self._code.line(f"key = {subject}")
        for value in values:
            with self._code.block(f"if key {relation} {self._unit.constant(value)}:"):
                yield value

    def _keys_of_type(self, kind: type) -> list[Term]:
        return [key for key in self._keys.values() if type(key) is kind]
