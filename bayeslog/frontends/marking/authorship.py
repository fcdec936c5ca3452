"""Sees to it that an answer is the work of the program that is being marked."""

from collections.abc import Collection, Iterator
from typing import Any, Final, NoReturn

from bayeslog.lab.mistakes import ROW_NAMES
from bayeslog.prolog.database.database import Database
from bayeslog.prolog.database.declarations import Builtin, Indicator
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.errors import permission_error
from bayeslog.prolog.terms.types import Term, indicator, is_callable, parts

# Topics whose predicates a course may set as exercises.
_EXERCISES: Final = ("lists", "structures", "terms", "numbers", "text")
# These look after the examples, and compute nothing from them.
_HOUSEKEEPING: Final = ("check_examples", "restore_examples", "save_examples")
_CHANGES: Final = ("assert", "asserta", "assertz", "retract", "retractall")
_MOST_CLOSURE_ARGUMENTS: Final = 7


class WithoutNaiveBayes:
    """Takes the place of a session's library. Its Naive Bayes predicates only raise an error.

    So none can do a program's work: not through a helper, a meta-call, or while it loads.
    """

    def __init__(self, engine: Engine, given: Collection[str]) -> None:
        self._library = engine.database.source
        self._given = given
        self._names = _names_in(self._library, ("naive_bayes",)).difference(_HOUSEKEEPING)
        # The withheld predicates that have been called.
        self.called: list[str] = []
        engine.database.source = self

    def __getattr__(self, name: str) -> Any:
        return getattr(self._library, name)

    def builtin(self, key: Indicator) -> Builtin | None:
        is_withheld = key[0] in self._names and _text(key) not in self._given
        if not (signature := self._library.signature(key) if is_withheld else None):
            return self._library.builtin(key)

        def refuse(m: Machine, *arguments: Term) -> NoReturn:
            self.called.append(_text(key))
            advice = "a program that is being marked must define it for itself"
            raise permission_error("call", "built_in", indicator(*key), advice)

        return Builtin(signature, refuse, iso=False)


class Program:
    """What the user has defined so far. `given` names predicates that it need not define."""

    def __init__(self, engine: Engine, given: Collection[str]) -> None:
        self._database = engine.database
        self._given = given
        self._sources = {each: each.source for each in engine.database.own_predicates()}
        self._keys = {each.key for each in self._sources}

    @property
    def defined(self) -> list[str]:
        return sorted(map(_text, self._keys))

    def stand_ins(self, query: Term) -> list[str]:
        """The predicates that a query called in the program's place.

        Asked once it has run, as it may load a file that replaces the program's clauses.
        Beside a call to the program or an assert, a built-in such as msort/2 is the handout's tool.
        """
        rows = [(name, 3) for name in ROW_NAMES]
        keys = [key for key in dict.fromkeys(_called(self._database, query)) if key not in rows]
        others = [key for key in keys if not self._is_its_own(key)]
        has_tools = len(others) < len(keys) or any(name in _CHANGES for name, _ in others)
        stand_ins = [
            _text(key)
            for key in others
            if key in self._keys or (not has_tools and self._is_exercise(key))
        ]
        return [each for each in stand_ins if each not in self._given]

    def _is_its_own(self, key: Indicator) -> bool:
        predicate = self._database.user.find(key)
        return predicate in self._sources and predicate.source == self._sources[predicate]

    def _is_exercise(self, key: Indicator) -> bool:
        predicate = self._database.user.find(key)
        return (
            predicate.scope is self._database.library
            and not (predicate.builtin and predicate.builtin.iso)
            and key[0] in _names_in(self._database.source, _EXERCISES)
        )


def called_rules(database: Database, query: Term) -> list[Predicate]:
    """Of the user's predicates that a query names, those that are more than facts."""
    called = (database.user.find(key) for key in _called(database, query))
    own = (each for each in called if each.scope is not database.library)
    return [each for each in own if any(clause.body != "true" for clause in each.clauses)]


def _called(database: Database, query: Term) -> Iterator[Indicator]:
    """The query's goals, with those that it hands to findall/3, maplist/3 and their kin."""
    pending = [(query, 0)]
    while pending:
        goal, most_missing = pending.pop()
        if not is_callable(goal):
            continue
        name, *args = parts(goal)
        keys = ((name, len(args) + missing) for missing in range(most_missing + 1))
        if key := next((key for key in keys if database.user.find(key).defined), None):
            yield key
            signature = database.source.signature(key)
            places = signature.goal_positions if signature else ()
            inner = (args[place - 1] for place in places if place <= len(args))
            pending += [(each, _MOST_CLOSURE_ARGUMENTS) for each in inner]


def _names_in(library: Any, topics: tuple[str, ...]) -> frozenset[str]:
    files = {file for file in library.files if file.package.rpartition(".")[2] in topics}
    return frozenset(library.names_in(files))


def _text(key: Indicator) -> str:
    return f"{key[0]}/{key[1]}"
