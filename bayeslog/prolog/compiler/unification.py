"""Code that builds terms, and that unifies a value with a term of the clause."""

from collections.abc import Callable
from functools import cache, partial
from itertools import islice
from typing import Final

from bayeslog.prolog.compiler.branching import Branches, split
from bayeslog.prolog.compiler.frame import BOUND, FREE, Frame, Kind, as_tuple
from bayeslog.prolog.compiler.source import SourceUnit
from bayeslog.prolog.terms.sharing import is_worth_sharing, share
from bayeslog.prolog.terms.traverse import is_ground, subterms, variables
from bayeslog.prolog.terms.types import CONS, Compound, Term, Var, fresh

# Python refuses about 200 nested brackets, so what lies deeper is copied from the clause.
_DEEPEST_BUILD: Final = 60
# Each of the first levels of a pattern repeats the code that builds the levels below it. Further
# down, a variable is bound one level at a time, and in the end it is left to general unification.
_DEEPEST_BUILT_WHOLE: Final = 3
_DEEPEST_MATCH: Final = 20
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
        values = (f"{frame.constant(var)}: {expression(frame, var)}" for var in variables(term))
        return f"copy({frame.constant(term)}, {{{', '.join(values)}}})"
    return as_tuple([_build(frame, arg, depth + 1) for arg in term])


def value(frame: Frame, term: Term) -> str:
    """The term as a local or constant, for code that mentions it more than once."""
    built = expression(frame, term)
    return built if built.isidentifier() else frame.assign(built, Kind.NONVAR)


def unify_terms(frame: Frame, left: Term, right: Term) -> None:
    if type(right) is Var and (type(left) is not Var or left not in frame.values):
        left, right = right, left
    if frame.is_new(left):
        left, right = right, left
    unify(frame, value(frame, left), right)


def unify(frame: Frame, name: str, pattern: Term, depth: int = 0) -> None:
    """Unify the local or constant `name` with a term of the clause."""
    if frame.is_new(pattern):
        frame.values[pattern] = name
    elif type(pattern) is Var or depth > _DEEPEST_MATCH or is_large_constant(pattern):
        unify_values(frame, name, value(frame, pattern))
    elif frame.kinds.get(name) in FREE:
        frame.bind(name, expression(frame, pattern))
    elif type(pattern) is tuple:
        _unify_compound(frame, name, pattern, depth)
    elif frame.kinds.get(name) in BOUND:
        frame.require(key_test(frame, name, pattern))
    else:
        split(
            frame,
            name,
            lambda writing, var: writing.bind(var, writing.constant(pattern)),
            lambda reading, term: unify(reading, term, pattern),
        )


def _unify_compound(frame: Frame, name: str, pattern: Compound, depth: int) -> None:
    if depth > _DEEPEST_BUILT_WHOLE and frame.kinds.get(name) not in BOUND:
        name = _instantiate(frame, name, pattern)
    if frame.kinds.get(name) in BOUND:
        for target, arg in match(frame, name, pattern):
            unify(frame, target, arg, depth + 1)
        return
    branches, code = Branches(frame, variables(pattern)), frame.code
    name = name if name in frame.kinds else frame.changeable(name)
    with code.block("while True:"):
        with code.block(f"match {name}:"):
            targets, pending = targets_for(reading := frame.copy(), pattern)
            with branches.branch(
                f"case {case_for(frame.unit, pattern[0], targets)}:", reading
            ) as inner:
                inner.kinds[name] = Kind.NONVAR
                for target, arg in pending:
                    unify(inner, target, arg, depth + 1)
            with branches.branch(f"case _ if type({name}) is Var:", frame) as inner:
                code.line(f"if {name}.ref is not None: {name} = {name}.ref; continue")
                inner.kinds[name] = Kind.DEREFERENCED
                inner.bind(name, expression(inner, pattern))
            branches.fail_otherwise()
        code.line("break")
    branches.join()


def _instantiate(frame: Frame, name: str, pattern: Compound) -> str:
    """A local for the value, which is given the pattern's functor if it is unbound."""
    name = frame.changeable(name)
    frame.prepare_to_bind()
    made = f"{frame.constant(maker(len(pattern) - 1))}({frame.constant(pattern[0])})"
    with frame.code.block(f"while type({name}) is Var:"):
        frame.code.line(f"if {name}.ref is None: {name}.ref = {made}; m.trail.append({name})")
        frame.code.line(f"{name} = {name}.ref")
    frame.forget_unbound()
    frame.kinds[name] = Kind.NONVAR
    return name


@cache
def maker(arity: int) -> Callable[[str], Compound]:
    """The function that makes a compound of a given name with this many new variables."""
    unit = SourceUnit(("/", "", 0))
    frame = Frame(unit, unit.function(["name"]))
    args = [frame.new_variable(fresh()) for _ in range(arity)]
    frame.code.line(f"return {as_tuple(['name', *args])}")
    return unit.finish(frame.code)


def is_large_constant(term: Term) -> bool:
    beyond = islice(subterms(term), _LARGEST_MATCHED_CONSTANT, None)
    return next(beyond, None) is not None and is_ground(term)


def key_test(frame: Frame, name: str, pattern: Term) -> str:
    """The condition that a bound value is this atomic term, or has this compound's functor."""
    test = f"{frame.type_of(name)} is {type(pattern).__name__}"
    if type(pattern) is tuple:
        functor = f"{name}[0] == {frame.constant(pattern[0])} and len({name}) == {len(pattern)}"
        return f"{test} and {functor}"
    if type(pattern) in (str, int) and name not in frame.types:
        # Nothing else equals an atom, but a float may equal an integer.
        return f"{name} == {frame.constant(pattern)}" + f" and {test}" * (type(pattern) is int)
    if type(pattern) is float:
        return f"{test} and is_same_float({name}, {frame.constant(pattern)})"
    return f"{test} and {name} == {frame.constant(pattern)}"


def atomic_test(frame: Frame, one: str, other: str) -> str:
    """The condition that two values of one type, which is not `tuple`, are the same term."""
    return f"is_same_float({one}, {other}) if {frame.type_of(one)} is float else {one} == {other}"


def match(frame: Frame, name: str, pattern: Compound) -> list[tuple[str, Term]]:
    """Fail unless a bound value has the pattern's functor. Gives what has yet to be unified."""
    targets, pending = targets_for(frame, pattern)
    frame.require_case(name, case_for(frame.unit, pattern[0], targets))
    return pending


def targets_for(frame: Frame, pattern: Compound) -> tuple[list[str], list[tuple[str, Term]]]:
    """Locals for a compound's arguments, and those of them that must then be unified."""
    targets, pending = [], []
    for arg in pattern[1:]:
        if frame.is_new(arg):
            target = frame.values[arg] = frame.home(arg)
        else:
            target = frame.local()
            pending.append((target, arg))
        targets.append(target)
    return targets, pending


def case_for(unit: SourceUnit, name: str, targets: list[str]) -> str:
    """Python's pattern for a compound of this name, which puts its arguments in these locals."""
    if name == CONS:
        return as_tuple([repr(CONS), *targets])
    return f"{as_tuple(['functor', *targets])} if functor == {unit.constant(name)}"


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
        unbound, bound = partial(_bind_unless_same, other=other), partial(unify_values, other=other)
        split(frame, one, unbound, bound, keeps_type=frame.kinds.get(other) in BOUND)


def _bind_unless_same(frame: Frame, variable: str, other: str) -> None:
    other = frame.deref(other)
    frame.prepare_to_bind()
    if frame.kinds.get(other) in BOUND:
        frame.bind(variable, other)
    else:
        with frame.code.block(f"if {variable} is not {other}:"):
            frame.bind(variable, other)


def _unify_bound(frame: Frame, one: str, other: str) -> None:
    if other in frame.types:
        one, other = other, one
    kind = frame.type_of(one)
    same_type, atomic = f"{kind} is {frame.type_of(other)}", atomic_test(frame, one, other)
    if Kind.NUMBER in (frame.kinds.get(one), frame.kinds.get(other)):
        frame.require(f"{same_type} and ({atomic})")
        return
    compounds = f"{one} is {other} or unify_compounds({one}, {other}, m.trail)"
    others = f"{same_type} and ({compounds} if {kind} is tuple else {atomic})"
    frame.require_binding(f"{one} == {other} if {kind} is str else {others}")
