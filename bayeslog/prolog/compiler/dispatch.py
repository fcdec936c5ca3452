"""Code that finds the clauses for the functor or constant that a bound argument has."""

from collections.abc import Callable, Hashable, Iterator
from typing import Any, Final, TypeAlias

from bayeslog.prolog.compiler.exclusion import key_of
from bayeslog.prolog.compiler.frame import Frame, as_tuple
from bayeslog.prolog.compiler.source import Function, SourceUnit
from bayeslog.prolog.compiler.unification import case_for, key_test
from bayeslog.prolog.terms.types import PrologString, Term, Var

# This many keys of one type share a test of the type, and this many are looked up in a table.
_FEW_KEYS: Final = 3
_MANY_KEYS: Final = 6

# Writes the clauses of these numbers, given the locals that hold the arguments of their key.
WriteClauses: TypeAlias = Callable[[Function, list[int], list[str]], None]


class Dispatch:
    """Clauses with different keys exclude each other, so they can be tested in any order."""

    def __init__(
        self,
        module: SourceUnit,
        code: Function,
        position: int,
        keys: dict[int, Term],
        write: WriteClauses,
    ) -> None:
        self._module, self._code, self._write = module, code, write
        self._arg, self._type = f"a{position}", f"k{position}"
        self._groups: dict[Hashable, tuple[Term, list[int]]] = {}
        for number, key in keys.items():
            if type(key) is not Var:
                self._groups.setdefault(key_of(key), (key, []))[1].append(number)

    def write_compounds(self) -> bool:
        """Gives whether there are any. This code passes over a variable, even a bound one."""
        code, compounds = self._code, self._keys(tuple)
        names = dict.fromkeys(key[0] for key in compounds)
        if len(names) >= _FEW_KEYS:
            with code.block(f"match {self._arg}:"), code.block("case [*_]:"):
                for name in self._each(f"{self._arg}[0]", list(names)):
                    self._write_cases([key for key in compounds if key[0] == name], is_named=True)
        elif compounds:
            self._write_cases(compounds, is_named=False)
        return bool(compounds)

    def write_constants(self) -> None:
        frame = Frame(self._module, self._code)
        frame.types[self._arg] = self._type
        for kind in (str, int, float, PrologString):
            if len(keys := self._keys(kind)) >= _FEW_KEYS and kind in (str, int):
                with self._code.block(f"if {self._type} is {kind.__name__}:"):
                    for key in self._each(self._arg, keys):
                        self._write_group(key, [])
            else:
                for key in keys:
                    with self._code.block(f"if {key_test(frame, self._arg, key)}:"):
                        self._write_group(key, [])

    def _write_cases(self, compounds: list[Term], is_named: bool) -> None:
        with self._code.block(f"match {self._arg}:"):
            for key in compounds:
                parts = [f"part{position}" for position in range(1, len(key))]
                case = (
                    as_tuple(["_", *parts]) if is_named else case_for(self._module, key[0], parts)
                )
                with self._code.block(f"case {case}:"):
                    self._write_group(key, parts)

    def _each(self, subject: str, values: list[Any]) -> Iterator[Any]:
        """Gives each value inside the block for when the subject equals it."""
        is_many = len(values) >= _MANY_KEYS
        # Python compares by identity much sooner than by value.
        found = f"{self._module.constants(values)}({subject})" if is_many else subject
        self._code.line(f"key = {found}")
        for value in values:
            with self._code.block(
                f"if key {'is' if is_many else '=='} {self._module.constant(value)}:"
            ):
                yield value

    def _keys(self, kind: type) -> list[Term]:
        return [key for key, _ in self._groups.values() if type(key) is kind]

    def _write_group(self, key: Term, parts: list[str]) -> None:
        _, numbers = self._groups[key_of(key)]
        self._write(self._code, numbers, parts)
