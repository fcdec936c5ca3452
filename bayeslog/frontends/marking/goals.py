"""What a handout's query calls, and which of the library's predicates are only its tools."""

from collections.abc import Collection, Iterable, Iterator
from functools import cache
from typing import Any, Final

from bayeslog.lab.boot import new_engine
from bayeslog.prolog.database.database import Database
from bayeslog.prolog.database.declarations import Indicator
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.terms.types import Term, is_callable, parts

# Names that mean the same to everyone. Others, such as flatten/2 or print/1, may be set for trees.
_USUAL_TOOLS: Final = {
    "aggregate_all": (3,),
    "append": (3,),
    "between": (3,),
    "call_with_time_limit": (2,),
    "foldl": (4,),
    "forall": (2,),
    "format": (1, 2, 3),
    "ignore": (1,),
    "is_list": (1,),
    "label": (1,),
    "labeling": (2,),
    "last": (2,),
    "limit": (2,),
    "maplist": (2, 3, 4),
    "member": (2,),
    "memberchk": (2,),
    "msort": (2,),
    "not": (1,),
    "nth0": (3,),
    "nth1": (3,),
    "numlist": (3,),
    "sort": (4,),
    "sum_list": (2,),
    "with_output_to": (2,),
    "writeln": (1,),
}
# Topics whose predicates a course may set as exercises.
_EXERCISE_TOPICS: Final = ("lists", "structures", "terms", "numbers", "text")
_CHANGES: Final = ("assert", "asserta", "assertz", "retract", "retractall")
_MOST_CLOSURE_ARGUMENTS: Final = 7


def called(database: Database, query: Term) -> list[Predicate]:
    """The query's goals, with those that it hands to findall/3, maplist/3 and their kin."""
    found: dict[Predicate, None] = {}
    pending = [(query, database.user, False)]
    while pending:
        goal, module, is_closure = pending.pop()
        module, goal = database.strip(goal, module)
        if is_callable(goal):
            meant = (each for each in map(module.find, _keys(goal, is_closure)) if each.defined)
            predicate = next(meant, None) or module.find(next(_keys(goal, is_closure)))
            found[predicate] = None
            places = _goal_places(database, predicate.key, goal)
            pending += [(goal[place], module, True) for place in places]
    return list(found)


def exercises_in(database: Database, query: Term) -> list[Indicator]:
    """The library's predicates that a query may be about, if it calls nothing of the program."""
    predicates = called(database, query)
    if any(each.name in _CHANGES for each in predicates):
        return []
    names = names_in(_EXERCISE_TOPICS)
    return [
        each.key
        for each in predicates
        if each.scope is database.library and each.name in names and not is_iso(each)
    ]


def is_iso(predicate: Predicate) -> bool:
    return bool(predicate.builtin and predicate.builtin.iso)


def usual_tools(database: Database, asked: Iterable[list[Indicator]]) -> set[Indicator]:
    """Those that the handout does not set as exercises. `asked` has each query's.

    Of several in one query, any may be the exercise, unless one is asked about alone elsewhere.
    """
    groups = list(asked)
    alone = {key for group in groups if len(group) == 1 for key in group}
    exercises = alone.union(*filter(alone.isdisjoint, groups))
    keys = {(name, arity) for name, arities in _USUAL_TOOLS.items() for arity in arities}
    return {key for key in keys - exercises if not database.library.missing_import(key)}


def with_library_tools(
    database: Database, tools: Collection[Indicator], goal: Term, is_closure: bool = False
) -> Term:
    """The goal with `system:` before each call of a tool, so that no program's answers it."""
    if not (tools and is_callable(goal)):
        return goal
    keys = list(_keys(goal, is_closure))
    key = next((each for each in keys if each in tools), None)
    key = key or next((each for each in keys if database.user.find(each).defined), keys[0])
    if key in tools or database.user.find(key).scope is database.library:
        name, *args = parts(goal)
        for place in _goal_places(database, key, goal):
            inner = with_library_tools(database, tools, args[place - 1], is_closure=True)
            args[place - 1] = (":", "user", inner) if key in tools else inner
        goal = (name, *args) if args else goal
    return (":", "system", goal) if key in tools else goal


@cache
def names_in(topics: tuple[str, ...]) -> frozenset[str]:
    """The names of the predicates under these topics of the help."""
    library: Any = new_engine().database.source
    files = {file for file in library.files if file.package.rpartition(".")[2] in topics}
    return frozenset(library.names_in(files))


def _keys(goal: Term, is_closure: bool) -> Iterator[Indicator]:
    """What a goal may call. A closure gets more arguments, and how many is not known."""
    name, *args = parts(goal)
    return ((name, len(args) + more) for more in range(1 + _MOST_CLOSURE_ARGUMENTS * is_closure))


def _goal_places(database: Database, key: Indicator, goal: Term) -> list[int]:
    signature = None if key == (":", 2) else database.source.signature(key)
    places = signature.goal_positions if signature else ()
    return [place for place in places if place < len(parts(goal))]
