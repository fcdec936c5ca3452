"""What a term that was read stands for, after term_expansion/2, `-->` and goal_expansion/2."""

from typing import Final

from bayeslog.prolog.database.bodies import CONNECTIVES
from bayeslog.prolog.database.declarations import Indicator
from bayeslog.prolog.database.modules import Module
from bayeslog.prolog.loader.grammar_rules import translate_rule
from bayeslog.prolog.loader.own_functions import functions_of, with_calls
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.queries import solutions
from bayeslog.prolog.terms.errors import resource_error
from bayeslog.prolog.terms.order import variant_key
from bayeslog.prolog.terms.traverse import copy, spine
from bayeslog.prolog.terms.types import (
    NIL,
    Term,
    deref,
    fresh,
    is_callable,
    is_compound,
    make_list,
    parts,
    split_list,
)
from bayeslog.prolog.terms.unify import unify

TERM_EXPANSION: Final = ("term_expansion", 2)
_GOAL_EXPANSION: Final = ("goal_expansion", 2)
_MOST_REWRITES: Final = 100

# Which arguments of the built-ins are whole goals, as opposed to closures that lack arguments.
_GOAL_ARGUMENTS: Final[dict[Indicator, tuple[int, ...]]] = {
    **{(name, 2): (1, 2) for name in ("forall", "call_cleanup")},
    **{(name, 1): (1,) for name in ("\\+", "not", "call", "once", "ignore", "time")},
    **{(name, 3): (2,) for name in ("findall", "bagof", "setof", "aggregate_all")},
    **{(name, 2): (2,) for name in (":", "^", "freeze", "when", "limit")},
    ("findall", 4): (2,),
    ("catch", 3): (1, 3),
    ("setup_call_cleanup", 3): (1, 2, 3),
    ("initialization", 1): (1,),
}


def expand(engine: Engine, module: Module, term: Term, is_stored: bool = True) -> Term:
    """A clause or directive of this module, or a list of them."""
    for owner in _defining(module, TERM_EXPANSION):
        results = [_rewritten(engine, owner, TERM_EXPANSION, each) for each in terms_in(term)]
        flat = [each for result in results for each in terms_in(result)]
        term = make_list(flat) if _is_list(term) or any(map(_is_list, results)) else results[0]
    if _is_list(term):
        return make_list([_translated(engine, module, each, is_stored) for each in terms_in(term)])
    return _translated(engine, module, term, is_stored)


def expands_terms(module: Module) -> bool:
    return bool(_defining(module, TERM_EXPANSION))


def terms_in(expansion: Term) -> list[Term]:
    return split_list(expansion)[0] if _is_list(expansion) else [deref(expansion)]


def expand_goal(
    engine: Engine, module: Module, goal: Term, earlier: tuple[object, ...] = ()
) -> Term:
    """`earlier` holds the goals that this one came from, which are not expanded again."""
    goal = deref(goal)
    owners, functions = _defining(module, _GOAL_EXPANSION), functions_of(module)
    if not (owners or functions) or not is_callable(goal):
        return goal
    *links, last = spine(goal := with_calls(goal, functions), CONNECTIVES)
    if links:
        lefts = [expand_goal(engine, module, link[1], earlier) for link in links]
        goal = expand_goal(engine, module, last, earlier)
        while links:
            goal = (links.pop()[0], lefts.pop(), goal)
        return goal
    name, *args = parts(goal)
    if (shape := variant_key(goal)) not in earlier:
        if len(earlier) == _MOST_REWRITES:
            raise resource_error("depth", "goal_expansion/2 goes on rewriting its own results")
        for owner in owners:
            if (result := _rewritten(engine, owner, _GOAL_EXPANSION, goal)) is not goal:
                return expand_goal(engine, module, result, (*earlier, shape))
    for position in _goal_arguments(module, (name, len(args))):
        args[position - 1] = expand_goal(engine, module, args[position - 1], earlier)
    return (name, *args) if type(goal) is tuple else goal


def _goal_arguments(module: Module, key: Indicator) -> tuple[int, ...]:
    if (predicate := module.visible(key)) and predicate.meta_declaration:
        return tuple(at for at, mark in enumerate(predicate.meta_declaration) if mark in (0, "^"))
    return _GOAL_ARGUMENTS.get(key, ())


def _is_list(term: Term) -> bool:
    return bool(split_list(term)[1] == NIL)


def _defining(module: Module, hook: Indicator) -> list[Module]:
    """The module and those that it inherits from, if they have clauses for the hook."""
    if module.parent is None:
        return []
    own = module.owned.get(hook)
    return [module] * bool(own and own.clauses) + _defining(module.parent, hook)


def _rewritten(engine: Engine, owner: Module, hook: Indicator, term: Term) -> Term:
    """The hook's first result, which shares the term's variables, or else the term itself."""
    result = fresh()
    answers = solutions(engine, (":", owner.name, (hook[0], term, result)), is_brief=True)
    for _ in answers:
        _, bound, expansion = copy(("", term, result))
        answers.close()
        unify(bound, term, [])
        return deref(expansion)
    return term


def _translated(engine: Engine, module: Module, term: Term, is_stored: bool) -> Term:
    if is_compound(term, "-->", 2):
        term = translate_rule(term, is_stored)
    if type(term) is tuple and term[0] in (":-", "?-", "=>") and len(term) <= 3:
        return (*term[:-1], expand_goal(engine, module, term[-1]))
    return term
