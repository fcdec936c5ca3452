"""Lists of options, such as `[quoted(true), max_depth(5)]`."""

from collections.abc import Collection

from bayeslog.prolog.library.arguments import to_items
from bayeslog.prolog.machine.flags import is_strict
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.errors import Thrown, domain_error, instantiation_error
from bayeslog.prolog.terms.types import NIL, Term, Var, deref, is_compound


class Options:
    """Each is `name(Value)` or `name = Value`. A bad one is an error in the given domain.

    If `known` is given, any other name is bad too.
    """

    def __init__(self, term: Term, domain: str, known: Collection[str] | None = None) -> None:
        self._domain = domain
        self.values: dict[str, Term] = {}
        items = [] if type(term) is str and term == NIL else to_items(term)
        if Var in map(type, items):
            raise instantiation_error()
        for item in items:
            option = (deref(item[1]), item[2]) if is_compound(item, "=", 2) else item
            if type(option) is not tuple or len(option) != 2 or type(option[0]) is not str:
                raise domain_error(domain, item)
            if known is not None and option[0] not in known:
                raise domain_error(domain, item)
            self.values[option[0]] = deref(option[1])

    def __contains__(self, name: str) -> bool:
        return name in self.values

    def get(self, name: str, default: Term = None) -> Term:
        return self.values.get(name, default)

    def atom(self, name: str, default: str, choices: Collection[str] | None = None) -> str:
        if name not in self.values:
            return default
        value = self.values[name]
        if type(value) is not str or (choices is not None and value not in choices):
            raise self.error(name, choices and f"use one of: {', '.join(choices)}")
        return value

    def flag(self, name: str, default: bool = False) -> bool:
        return self.atom(name, "true" if default else "false", ("true", "false")) == "true"

    def natural(self, name: str, default: int) -> int:
        value = self.get(name, default)
        if type(value) is not int or value < 0:
            raise self.error(name)
        return value

    def refuse(self, *names: str) -> None:
        """For options of SWI-Prolog's that a program could not do without."""
        for name in filter(self.__contains__, names):
            advice = "bayeslog does not have this option"
            raise domain_error(self._domain, (name, self.values[name]), advice)

    def error(self, name: str, advice: Term = None) -> Thrown:
        """The error for this option's value."""
        if type(self.values[name]) is Var:
            return instantiation_error()
        return domain_error(self._domain, (name, self.values[name]), advice)


def standard_options(m: Machine, term: Term, domain: str, known: Collection[str]) -> Options:
    """The options of an ISO built-in. Unless the flag `iso` is set, it ignores unknown ones."""
    return Options(term, domain, known if is_strict(m.engine.flags) else None)
