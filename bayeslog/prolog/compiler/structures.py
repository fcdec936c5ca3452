"""The usual cases of arg/3, functor/3, =../2 and compare/3, written out in the calling code."""

from typing import Final, TypeAlias

from bayeslog.prolog.compiler.frame import Frame, Kind, as_tuple
from bayeslog.prolog.compiler.inline import TESTS, Expander, take_order
from bayeslog.prolog.compiler.unification import expression, maker, unify, value
from bayeslog.prolog.terms.types import CONS, NIL, Compound, Term, Var, is_compound, split_list

_FEW_ARGUMENTS: Final = 20

Expansion: TypeAlias = tuple[Expander, Compound]


def usual_cases(goal: Compound) -> list[tuple[Expansion, Expansion]]:
    """For each usual case of a goal, a test for it and what the goal then does."""
    args = goal[1:]
    match goal:
        case ("arg", position, term, _):
            return [((_has_position, (position, term)), (_take_argument, args))]
        case ("functor", term, _, _):
            return [
                ((_has_arguments, (term,)), (_take_functor, args)),
                ((TESTS["atomic", 1], (term,)), (_take_constant, args)),
                ((_can_make, args), (_make_term, args)),
            ]
        case ("compare", Var() as order, _, _):
            return [((_require_unbound, (order,)), (take_order, args))]
        case ("=..", Var() as term, listed):
            items, end = split_list(listed)
            if end == NIL and len(items) > 1:
                return [((_fits_list, (term, items[0])), (_relate_to_list, (term, *items)))]
            return [((_can_take_apart, args), (_take_apart, args))]
    return []


def _require_unbound(frame: Frame, term: Term) -> None:
    if not frame.is_new(term):
        frame.require(f"{frame.type_of(_look_at(frame, term))} is Var")


def _can_make(frame: Frame, term: Term, name: Term, arity: Term) -> None:
    if frame.is_new(name):
        frame.require("False")
        return
    _require_unbound(frame, term)
    atom, number = _look_at(frame, name), _look_at(frame, arity)
    is_short = f"{frame.type_of(number)} is int and 0 < {number} < {_FEW_ARGUMENTS}"
    frame.require(f"{frame.type_of(atom)} is str and {is_short}")
    frame.kinds |= {atom: Kind.NONVAR, number: Kind.NUMBER}


def _make_term(frame: Frame, term: Term, name: Term, arity: Term) -> None:
    made = f"{frame.constant(maker)}({value(frame, arity)})({value(frame, name)})"
    unify(frame, frame.assign(made, Kind.NONVAR), term)


def _can_take_apart(frame: Frame, term: Term, listed: Term) -> None:
    _has_arguments(frame, term)
    if not is_compound(listed, CONS, 2):
        _require_unbound(frame, listed)


def _take_apart(frame: Frame, term: Term, listed: Term) -> None:
    unify(frame, frame.assign(f"make_list({value(frame, term)})", Kind.NONVAR), listed)


def _look_at(frame: Frame, term: Term) -> str:
    return frame.deref(value(frame, term))


def _require_compound(frame: Frame, term: Term) -> None:
    name = _look_at(frame, term)
    frame.require(f"{frame.type_of(name)} is tuple")
    frame.kinds[name] = Kind.NONVAR


def _has_arguments(frame: Frame, term: Term) -> None:
    if frame.is_new(term):
        frame.require("False")
        return
    _require_compound(frame, term)
    frame.require(f"len({_look_at(frame, term)}) > 1")


def _has_position(frame: Frame, position: Term, term: Term) -> None:
    _require_compound(frame, term)
    number = _look_at(frame, position)
    frame.require(f"{frame.type_of(number)} is int and 0 < {number} < len({value(frame, term)})")
    frame.kinds[number] = Kind.NUMBER


def _take_argument(frame: Frame, position: Term, term: Term, argument: Term) -> None:
    unify(frame, frame.assign(f"{value(frame, term)}[{value(frame, position)}]"), argument)


def _take_functor(frame: Frame, term: Term, name: Term, arity: Term) -> None:
    compound = value(frame, term)
    unify(frame, frame.assign(f"{compound}[0]", Kind.NONVAR), name)
    unify(frame, frame.assign(f"len({compound}) - 1", Kind.NUMBER), arity)


def _take_constant(frame: Frame, term: Term, name: Term, arity: Term) -> None:
    unify(frame, value(frame, term), name)
    unify(frame, frame.constant(0), arity)


def _fits_list(frame: Frame, term: Var, name: Term) -> None:
    """The term is bound, to take apart, or the name is an atom, to build it from."""
    if term in frame.values:
        given = _look_at(frame, term)
        frame.require(f"({frame.type_of(given)} is not tuple or len({given}) > 1)")  # f() raises.
    if frame.is_new(name):
        frame.require(f"type({_look_at(frame, term)}) is not Var")
    else:
        frame.require(f"type({_look_at(frame, name)}) is str")


def _relate_to_list(frame: Frame, term: Var, *items: Term) -> None:
    if frame.is_new(items[0]):
        compound = value(frame, term)
        frame.require(f"type({compound}) is tuple and len({compound}) == {len(items)}")
        for position, item in enumerate(items):
            kind = None if position else Kind.NONVAR
            unify(frame, frame.assign(f"{compound}[{position}]", kind), item)
    else:
        built = as_tuple([expression(frame, item) for item in items])
        unify(frame, frame.assign(built, Kind.NONVAR), term)
