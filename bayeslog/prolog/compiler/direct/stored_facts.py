"""Direct functions for calls to facts in the store, which may change between calls.

Where the call and the fact hold only constants, they are matched in line. The code depends on
nothing but the form of the call, so it is written once for all predicates.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, Final

from bayeslog.prolog.compiler.direct.uses import NeedsChoice, Shortcut, Wanted, packed
from bayeslog.prolog.compiler.frame import as_tuple
from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.predicate import Predicate
from bayeslog.prolog.machine.facts import flat_matcher, unify_with_fact, unify_with_row
from bayeslog.prolog.machine.housekeeping import GiveUp
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.machine.resolution import unify_with_clause
from bayeslog.prolog.terms.types import Compound, Var, fresh

# To match in line, each argument is compared with every other.
_MOST_ARGUMENTS_IN_LINE: Final = 24

# Argument i is `ai`. Its type is `ki`, and `ti` is true if it is an atom or an integer.
_SOURCE: Final = """
def make(name, store, flat, unify_with_fact, use):
  def search(m, {parameters}):
    found, trail = store.chain, m.trail
    {prepare}
    found = iter(found) if type(found) is tuple else store.matching({pattern})
    is_flat, mark = {is_flat}, len(trail)
    for clause in found:
      if is_flat and clause.matcher is flat:
        {cells} = clause.head
        if {differs}: continue
        {bind}
      else:
        {new_variables}
        if clause.is_ground_fact:
          if not (clause.matcher or unify_with_fact)(clause, {goal}, trail):
            while len(trail) > mark: trail.pop().ref = None
            continue
        elif not unify_with_other(m, clause, {goal}):
          while len(trail) > mark: trail.pop().ref = None
          continue
        {take_values}
      {succeed}
  return search
"""
_SUCCEED: Final = {
    Wanted.ONLY: ["for _ in found: raise NeedsChoice(use)", "return {}"],
    Wanted.FIRST: ["return {}"],
    Wanted.ALL: ["yield {}", "next(m.laps)", "while len(trail) > mark: trail.pop().ref = None"],
}


def search_for(predicate: Predicate, shortcut: Shortcut) -> Callable[..., Any]:
    make = _maker(predicate.arity, shortcut.results, shortcut.wanted)
    unify = unify_with_row if predicate.holds_data else unify_with_fact
    flat = predicate.arity <= _MOST_ARGUMENTS_IN_LINE and flat_matcher(predicate.arity + 1)
    return make(predicate.name, predicate.clauses, flat, unify, shortcut.use)


@cache
def _maker(
    arity: int, results: tuple[int, ...], wanted: Wanted
) -> Callable[..., Callable[..., Any]]:
    given = [at for at in range(arity) if at not in results]

    def goal(result: str) -> str:
        args = (result.format(at) if at in results else f"a{at}" for at in range(arity))
        return as_tuple(["name", *args])

    def is_lone_variable(at: int) -> str:
        others = (f"a{at} is not a{other}" for other in given if other < at)
        return " and ".join([f"k{at} is Var", *others])

    def lines(depth: int, *templates: str, positions: Any = given) -> str:
        written = (each.format(i=at, place=at + 1) for at in positions for each in templates)
        return f"\n{' ' * depth}".join(written)

    source = _SOURCE.format(
        parameters=", ".join(f"a{at}" for at in given),
        prepare=lines(
            4,
            "while (k{i} := type(a{i})) is Var and a{i}.ref is not None: a{i} = a{i}.ref",
            "t{i} = k{i} is str or k{i} is int",
            "if t{i} and type(found) is not tuple and (index := found.indexes.get({place})):",
            " found = index.keyed.get(a{i}, index.unkeyed)",
        ),
        pattern=goal("UNBOUND"),
        is_flat=arity <= _MOST_ARGUMENTS_IN_LINE
        and (" and ".join(f"(t{at} or {is_lone_variable(at)})" for at in given) or True),
        cells=as_tuple(["_", *(f"c{at}" for at in range(arity))]),
        differs=" or ".join(f"t{i} and (c{i} != a{i} or type(c{i}) is not k{i})" for i in given)
        or False,
        bind=lines(8, "if not t{i}: a{i}.ref = c{i}; trail.append(a{i})"),
        new_variables=lines(8, "c{i} = Var(); c{i}.ref = None", positions=results),
        goal=goal("c{}"),
        take_values=lines(8, "if c{i}.ref is not None: c{i} = c{i}.ref", positions=results),
        succeed="\n      ".join(_SUCCEED[wanted]).format(packed([f"c{at}" for at in results])),
    )
    namespace: dict[str, Any] = {
        "NeedsChoice": NeedsChoice,
        "UNBOUND": fresh(),
        "Var": Var,
        "unify_with_other": _unify_with_other,
    }
    exec(source, namespace)
    return namespace["make"]  # type: ignore[no-any-return]


def _unify_with_other(m: Machine, clause: Clause, goal: Compound) -> bool:
    """For a clause that is no ground fact. The body of a rule could not be taken back."""
    if clause.body != "true":
        raise GiveUp
    return unify_with_clause(m, goal, "true", clause)
