"""The operator table, which op/3 changes."""

from collections.abc import Iterator
from typing import NamedTuple

from bayeslog.prolog.terms.errors import domain_error, permission_error

KINDS = ("xfx", "xfy", "yfx", "fy", "fx", "xf", "yf")
MAX_PRIORITY = 1200
ARGUMENT_PRIORITY = 999

_DEFAULTS = (
    (1200, "xfx", ":- --> =>"),
    (1200, "fx", ":- ?-"),
    (1150, "fx", "discontiguous dynamic initialization meta_predicate module_transparent"),
    (1150, "fx", "multifile public table thread_initialization thread_local volatile"),
    (1105, "xfy", "|"),
    (1100, "xfy", ";"),
    (1050, "xfy", "-> *->"),
    (1000, "xfy", ","),
    (900, "fy", r"\+"),
    (800, "xfx", ":="),
    (700, "xfx", r"= \= == \== =@= \=@= @< @=< @> @>= =.. is =:= =\= < =< > >= as >:< :<"),
    (600, "xfy", ":"),
    (500, "yfx", r"+ - /\ \/"),
    (400, "yfx", "* / // << >> div mod rdiv rem xor"),
    (200, "xfx", "**"),
    (200, "xfy", "^"),
    (200, "fy", "+ - \\"),
    (1, "fx", "$"),
)


class Operator(NamedTuple):
    """One definition. `left` and `right` are the highest priorities that its operands may have."""

    priority: int
    kind: str
    name: str
    left: int
    right: int


class Operators:
    """The prefix, infix and postfix operators of one session, each by name."""

    def __init__(self) -> None:
        self.prefix: dict[str, Operator] = {}
        self.infix: dict[str, Operator] = {}
        self.postfix: dict[str, Operator] = {}
        self.names: set[str] = set()
        # Goes up with each change, so that what was read under another table can be dropped.
        self.version = 0
        for priority, kind, names in _DEFAULTS:
            for name in names.split():
                self._store(priority, kind, name)
        self._defaults = {name: self._definitions(name) for name in self.names}

    def define(self, priority: int, kind: str, name: str) -> None:
        """Add or change an operator, or with priority 0 remove it."""
        if not 0 <= priority <= MAX_PRIORITY:
            raise domain_error("operator_priority", priority)
        if kind not in KINDS:
            raise domain_error("operator_specifier", kind)
        if name == ",":
            raise permission_error("modify", "operator", name)
        table = self._table(kind)
        bad_bar = name == "|" and (table is not self.infix or 0 < priority <= 1000)
        rival = self.postfix if table is self.infix else self.infix if table is self.postfix else ()
        if bad_bar or name in ("[]", "{}") or (priority and name in rival):
            raise permission_error("create", "operator", name)
        self._store(priority, kind, name)

    def copy(self) -> "Operators":
        table = Operators.__new__(Operators)
        table.version, table._defaults = self.version, self._defaults
        table.prefix, table.infix = dict(self.prefix), dict(self.infix)
        table.postfix, table.names = dict(self.postfix), set(self.names)
        return table

    def entries(self) -> Iterator[tuple[int, str, str]]:
        """The priority, kind and name of each operator, as they are now."""
        tables = self.prefix, self.infix, self.postfix
        return iter([operator[:3] for table in tables for operator in table.values()])

    def has_defaults(self, *names: str) -> bool:
        """Whether these built-in operators are still defined as they were at the start."""
        return all(self._definitions(name) == self._defaults[name] for name in names)

    def _definitions(self, name: str) -> tuple[Operator | None, ...]:
        return self.prefix.get(name), self.infix.get(name), self.postfix.get(name)

    def _table(self, kind: str) -> dict[str, Operator]:
        return self.infix if len(kind) == 3 else self.prefix if kind[0] == "f" else self.postfix

    def _store(self, priority: int, kind: str, name: str) -> None:
        if priority:
            left, right = priority - (kind[0] != "y"), priority - (kind[-1] != "y")
            self._table(kind)[name] = Operator(priority, kind, name, left, right)
            self.names.add(name)
        else:
            self._table(kind).pop(name, None)
            if not (name in self.prefix or name in self.infix or name in self.postfix):
                self.names.discard(name)
        self.version += 1
