"""The usual cases of arg/3, functor/3 and =../2, written out in the calling code."""

from typing import TypeAlias

from bayeslog.prolog.compiler.frame import Frame, Kind, as_tuple
from bayeslog.prolog.compiler.inline import Expander
from bayeslog.prolog.compiler.unification import expression, unify, value
from bayeslog.prolog.terms.types import NIL, Compound, Term, Var, split_list

Expansion: TypeAlias = tuple[Expander, Compound]


def short_cut(goal: Compound) -> tuple[Expansion, Expansion] | None:
    """A test for the goal's usual case, and what the goal does in that case."""
    match goal:
        case ("arg", position, term, argument):
            return (_has_position, (position, term)), (_take_argument, (position, term, argument))
        case ("functor", term, name, arity):
            return (_has_arguments, (term,)), (_take_functor, (term, name, arity))
        case ("=..", Var() as term, listed):
            items, end = split_list(listed)
            if end == NIL and len(items) > 1:
                return (_fits_list, (term, items[0])), (_relate_to_list, (term, *items))
    return None


def _look_at(frame: Frame, term: Term) -> str:
    return frame.deref(value(frame, term))


def _is_compound(frame: Frame, term: Term) -> None:
    frame.require(f"type({(name := _look_at(frame, term))}) is tuple")
    frame.kinds[name] = Kind.NONVAR


def _has_arguments(frame: Frame, term: Term) -> None:
    _is_compound(frame, term)
    frame.require(f"len({_look_at(frame, term)}) > 1")


def _has_position(frame: Frame, position: Term, term: Term) -> None:
    _is_compound(frame, term)
    number = _look_at(frame, position)
    frame.require(f"type({number}) is int and 0 < {number} < len({_look_at(frame, term)})")
    frame.kinds[number] = Kind.NUMBER


def _take_argument(frame: Frame, position: Term, term: Term, argument: Term) -> None:
    unify(frame, frame.assign(f"{value(frame, term)}[{value(frame, position)}]"), argument)


def _take_functor(frame: Frame, term: Term, name: Term, arity: Term) -> None:
    compound = value(frame, term)
    unify(frame, frame.assign(f"{compound}[0]", Kind.NONVAR), name)
    unify(frame, frame.assign(f"len({compound}) - 1", Kind.NUMBER), arity)


def _fits_list(frame: Frame, term: Var, name: Term) -> None:
    """The term is bound, to take apart, or the name is an atom, to build it from."""
    if type(name) is Var and name not in frame.values:
        frame.require(f"type({_look_at(frame, term)}) is not Var")
    else:
        frame.require(f"type({_look_at(frame, name)}) is str")


def _relate_to_list(frame: Frame, term: Var, *items: Term) -> None:
    if type(items[0]) is Var and items[0] not in frame.values:
        compound = value(frame, term)
        frame.require(f"type({compound}) is tuple and len({compound}) == {len(items)}")
        for position, item in enumerate(items):
            kind = None if position else Kind.NONVAR
            unify(frame, frame.assign(f"{compound}[{position}]", kind), item)
    else:
        built = as_tuple([expression(frame, item) for item in items])
        unify(frame, frame.assign(built, Kind.NONVAR), term)
