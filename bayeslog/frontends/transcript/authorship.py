"""Tells whether an answer is the work of the program that is being marked."""

from collections.abc import Collection, Iterator
from typing import Final, NamedTuple

from bayeslog.lab.mistakes import ROW_NAMES
from bayeslog.prolog.database.declarations import Indicator
from bayeslog.prolog.library.manual import manual_of
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.terms.errors import PrologError
from bayeslog.prolog.terms.types import Term, is_callable, parts
from bayeslog.session.toplevel import without_prompt

# Topics whose predicates a course may set as exercises.
_EXERCISES: Final = ("naive_bayes", "lists", "structures", "terms", "numbers", "text")


class Authorship(NamedTuple):
    """`stand_ins` are the predicates that answered in the program's place."""

    calls_program: bool
    stand_ins: list[str]


class Program:
    """What the user has defined so far. `given` names predicates that it need not define."""

    def __init__(self, engine: Engine, given: Collection[str] = ()) -> None:
        self._engine = engine
        self._given = given
        self.sources = {
            (each.name, each.arity): each.source for each in engine.database.own_predicates()
        }

    def authorship(self, query: str) -> Authorship:
        """Asked once the query has run, as it may load a file that replaces the program's clauses.

        Beside a call to the program, a built-in such as msort/2 is taken to be the script's tool.
        A Naive Bayes predicate never is.
        """
        try:
            called = dict.fromkeys(
                self._called(self._engine.reader.parse(without_prompt(query)).term)
            )
        except PrologError:
            return Authorship(False, [])
        keys = [key for key in called if key not in [(name, 3) for name in ROW_NAMES]]
        others = [key for key in keys if not self._is_its_own(key)]
        calls_program = len(others) < len(keys)
        exercises = _exercises(self._engine, _EXERCISES[:1] if calls_program else _EXERCISES)
        stand_ins = [
            f"{name}/{arity}"
            for name, arity in others
            if (name, arity) in self.sources
            or ((name, arity) in exercises and self._may_be_redefined((name, arity)))
        ]
        return Authorship(calls_program, [each for each in stand_ins if each not in self._given])

    def _is_its_own(self, key: Indicator) -> bool:
        return key in self.sources and self._engine.database.user[key].source == self.sources[key]

    def _may_be_redefined(self, key: Indicator) -> bool:
        builtin = self._engine.database.library[key].builtin
        return not (builtin and builtin.iso)

    def _called(self, query: Term) -> Iterator[Indicator]:
        """The query's goals, with those that it hands to findall/3, maplist/3 and their kin."""
        visible = self._engine.database.visible()
        pending = [query]
        while pending:
            if not is_callable(goal := pending.pop()):
                continue
            name, *args = parts(goal)
            # A closure lacks its last arguments.
            arities = range(len(args), len(args) + 8)
            key = next((key for arity in arities if (key := (name, arity)) in visible), None)
            if key:
                yield key
                signature = self._engine.database.source.signature(key)
                places = signature.goal_positions if signature else ()
                pending += [args[place - 1] for place in places if place <= len(args)]


def _exercises(engine: Engine, names: Collection[str]) -> set[Indicator]:
    entries = (entry for name in names for entry in manual_of(engine).topics[name].entries)
    return {(each.name, each.arity) for entry in entries for each in entry.signatures}
