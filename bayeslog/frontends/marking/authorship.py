"""Sees to it that an answer is the work of the program that is being marked."""

from collections.abc import Collection
from typing import Any, Final, NoReturn

from bayeslog.frontends.marking.goals import called, exercises_in, names_in
from bayeslog.lab.mistakes import ROW_NAMES
from bayeslog.prolog.database.database import Database
from bayeslog.prolog.database.declarations import Builtin, Indicator
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.errors import permission_error
from bayeslog.prolog.terms.types import Term, indicator

# These look after the examples, and compute nothing from them.
_HOUSEKEEPING: Final = ("check_examples", "restore_examples", "save_examples")


class WithoutNaiveBayes:
    """Takes the place of a session's library. Its Naive Bayes predicates only raise an error.

    So none can do a program's work: not through a helper, a meta-call, or while it loads.
    """

    def __init__(self, engine: Engine, given: Collection[str]) -> None:
        self._library = engine.database.source
        self._given = given
        self._names = names_in(("naive_bayes",)).difference(_HOUSEKEEPING)
        # The withheld predicates that have been called.
        self.called: list[str] = []
        engine.database.source = self

    def __getattr__(self, name: str) -> Any:
        return getattr(self._library, name)

    def builtin(self, key: Indicator) -> Builtin | None:
        is_withheld = key[0] in self._names and as_text(key) not in self._given
        if not (signature := self._library.signature(key) if is_withheld else None):
            return self._library.builtin(key)

        def refuse(m: Machine, *arguments: Term) -> NoReturn:
            self.called.append(as_text(key))
            advice = "a program that is being marked must define it for itself"
            raise permission_error("call", "built_in", indicator(*key), advice)

        return Builtin(signature, refuse, iso=False)


class Program:
    """What the user has defined so far."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._sources = {each: each.source for each in database.own_predicates()}
        self.keys = {each.key for each in self._sources}

    def stand_ins(self, query: Term, tools: Collection[Indicator]) -> list[Indicator]:
        """The predicates that a query called in the program's place.

        Asked once it has run, as it may load a file that replaces the program's clauses.
        """
        exempt = [*tools, *((name, 3) for name in ROW_NAMES)]
        found = [each for each in called(self._database, query) if each.key not in exempt]
        others = [each for each in found if not self._is_its_own(each)]
        exercises = exercises_in(self._database, query) if others == found else []
        return [each.key for each in others if each in self._sources or each.key in exercises]

    def _is_its_own(self, predicate: Predicate) -> bool:
        return predicate in self._sources and predicate.source == self._sources[predicate]


def as_text(key: Indicator) -> str:
    return f"{key[0]}/{key[1]}"
