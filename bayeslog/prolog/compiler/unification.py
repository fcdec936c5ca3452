"""Code that builds terms, and that unifies a value with a term of the clause."""

from functools import partial
from itertools import islice
from typing import Final

from bayeslog.prolog.compiler.branching import split
from bayeslog.prolog.compiler.frame import BOUND, FREE, Frame, Kind, as_tuple
from bayeslog.prolog.compiler.source import TooComplex
from bayeslog.prolog.terms.sharing import is_worth_sharing, share
from bayeslog.prolog.terms.traverse import is_ground, subterms, variables
from bayeslog.prolog.terms.types import CONS, Compound, Term, Var, is_compound

# Python refuses about 200 nested brackets.
_DEEPEST_BUILD: Final = 60
# Each level of a pattern repeats the code that builds the levels below it.
_DEEPEST_MATCH: Final = 4
_LARGEST_MATCHED_CONSTANT: Final = 8


def expression(frame: Frame, term: Term) -> str:
    """A Python expression for the term. Variables met for the first time are made beforehand."""
    return _build(frame, term, 0)


def _build(frame: Frame, term: Term, depth: int) -> str:
    if type(term) is Var:
        return frame.values.get(term) or frame.new_variable(term)
    if type(term) is not tuple:
        return frame.constant(term)
    if is_worth_sharing(term) and is_ground(term):
        return f"(*{frame.constant(share(term))},)"
    if depth > _DEEPEST_BUILD:
        raise TooComplex
    return as_tuple([_build(frame, arg, depth + 1) for arg in term])


def value(frame: Frame, term: Term) -> str:
    """The term as a local or constant, for code that mentions it more than once."""
    built = expression(frame, term)
    return built if built.isidentifier() else frame.assign(built, Kind.NONVAR)


def unify_terms(frame: Frame, left: Term, right: Term) -> None:
    if type(right) is Var and (type(left) is not Var or left not in frame.values):
        left, right = right, left
    if type(left) is Var and left not in frame.values:
        left, right = right, left
    unify(frame, value(frame, left), right)


def unify(frame: Frame, name: str, pattern: Term, depth: int = 0) -> None:
    """Unify the local or constant `name` with a term of the clause."""
    if type(pattern) is Var and pattern not in frame.values:
        frame.values[pattern] = name
    elif type(pattern) is Var or depth > _DEEPEST_MATCH or is_large_constant(pattern):
        unify_values(frame, name, value(frame, pattern))
    elif frame.kinds.get(name) in FREE:
        frame.bind(name, expression(frame, pattern))
    elif frame.kinds.get(name) in BOUND:
        frame.require(key_test(frame, name, pattern))
        _unify_arguments(frame, name, pattern, depth)
    else:
        split(
            frame,
            name,
            variables(pattern),
            lambda writing, var: writing.bind(var, expression(writing, pattern)),
            lambda reading, term: unify(reading, term, pattern, depth),
        )


def is_large_constant(term: Term) -> bool:
    beyond = islice(subterms(term), _LARGEST_MATCHED_CONSTANT, None)
    return next(beyond, None) is not None and is_ground(term)


def key_test(frame: Frame, name: str, pattern: Term) -> str:
    """The condition that a bound value is this atomic term, or has this compound's functor."""
    test = f"{frame.type_of(name)} is {type(pattern).__name__}"
    if type(pattern) is tuple:
        return f"{test} and {functor_test(frame, name, pattern, f'{name}[0]')}"
    if type(pattern) in (str, int) and name not in frame.types:
        # Nothing else equals an atom, but a float may equal an integer.
        return f"{name} == {frame.constant(pattern)}" + f" and {test}" * (type(pattern) is int)
    if type(pattern) is float:
        return f"{test} and is_same_float({name}, {frame.constant(pattern)})"
    return f"{test} and {name} == {frame.constant(pattern)}"


def functor_test(frame: Frame, compound: str, pattern: Compound, its_name: str) -> str:
    """The condition that a compound has the pattern's functor. The caller must then unpack it."""
    test = f"{its_name} == {frame.constant(pattern[0])}"
    if frame.module.is_direct and is_compound(pattern, CONS, 2):
        return test  # To unpack another arity raises ValueError, which is one way to give up.
    return f"{test} and len({compound}) == {len(pattern)}"


def atomic_test(frame: Frame, one: str, other: str) -> str:
    """The condition that two values of one type, which is not `tuple`, are the same term."""
    return f"is_same_float({one}, {other}) if {frame.type_of(one)} is float else {one} == {other}"


def unpack(frame: Frame, name: str, pattern: Compound) -> list[tuple[str, Term]]:
    """Take a matching compound apart. Gives the arguments that have yet to be unified."""
    targets, pending = ["_"], []
    for arg in pattern[1:]:
        if type(arg) is Var and arg not in frame.values:
            target = frame.values[arg] = frame.home(arg)
        else:
            target = frame.local()
            pending.append((target, arg))
        targets.append(target)
    frame.code.line(f"{as_tuple(targets)} = {name}")
    return pending


def _unify_arguments(frame: Frame, name: str, pattern: Term, depth: int) -> None:
    if type(pattern) is tuple:
        for target, arg in unpack(frame, name, pattern):
            unify(frame, target, arg, depth + 1)


def unify_values(frame: Frame, one: str, other: str) -> None:
    """Unify two locals or constants."""
    if one == other:
        return
    if frame.kinds.get(other) in FREE or frame.kinds.get(one) in BOUND:
        one, other = other, one
    if frame.kinds.get(one) in FREE:
        _bind_unless_same(frame, one, other)
    elif frame.kinds.get(one) in BOUND:
        _unify_bound(frame, one, other)
    else:
        split(
            frame,
            one,
            (),
            partial(_bind_unless_same, other=other),
            partial(unify_values, other=other),
        )


def _bind_unless_same(frame: Frame, variable: str, other: str) -> None:
    other = frame.deref(other)
    frame.prepare_to_bind()
    if frame.kinds.get(other) in BOUND:
        frame.bind(variable, other)
    else:
        with frame.code.block(f"if {variable} is not {other}:"):
            frame.bind(variable, other)


def _unify_bound(frame: Frame, one: str, other: str) -> None:
    same_type = f"{frame.type_of(one)} is {frame.type_of(other)}"
    if Kind.NUMBER in (frame.kinds.get(one), frame.kinds.get(other)):
        frame.require(f"{same_type} and ({atomic_test(frame, one, other)})")
        return
    frame.prepare_to_bind()
    compounds = f"unify_compounds({one}, {other}, m.trail)"
    is_tuple = f"{frame.type_of(one)} is tuple"
    atomic = atomic_test(frame, one, other)
    frame.require(f"{one} is {other} or {same_type} and ({compounds} if {is_tuple} else {atomic})")
    frame.forget_unbound()
