"""Built-ins whose work is written out in the calling code."""

from collections.abc import Callable
from functools import partial
from typing import Final

from bayeslog.prolog.arithmetic.folds import Accumulator
from bayeslog.prolog.compiler.arithmetic import OPERATORS, comparison, number
from bayeslog.prolog.compiler.frame import Frame, Kind
from bayeslog.prolog.compiler.unification import (
    atomic_test,
    expression,
    key_test,
    unify,
    unify_terms,
    value,
)
from bayeslog.prolog.database.declarations import Builtin, Indicator
from bayeslog.prolog.machine.wrappers import inline_call_of
from bayeslog.prolog.terms.sharing import is_worth_sharing
from bayeslog.prolog.terms.traverse import variables
from bayeslog.prolog.terms.types import PrologString, Term, Var

Expander = Callable[..., None]

# The types of the terms for which each holds.
TYPE_TESTS: Final[dict[str, tuple[type, ...]]] = {
    "var": (Var,),
    "nonvar": (tuple, str, int, float, PrologString),
    "atom": (str,),
    "integer": (int,),
    "float": (float,),
    "number": (int, float),
    "atomic": (str, int, float, PrologString),
    "compound": (tuple,),
    "callable": (tuple, str),
    "string": (PrologString,),
}
_TYPES: Final = (Var, *TYPE_TESTS["nonvar"])

_ORDER_TESTS: Final = {"@<": "<", "@>": ">", "@=<": "<=", "@>=": ">="}


def call_builtin(builtin: Builtin, frame: Frame, *args: Term) -> None:
    """Any simple built-in, as a Python call."""
    arguments = "".join(f", {expression(frame, arg)}" for arg in args)
    if frame.unit.is_direct:
        frame.code.line("next(m.calls)")
    frame.prepare_to_bind()
    frame.require(f"{frame.constant(inline_call_of(builtin))}(m{arguments}) is not False")
    frame.forget_unbound()


def _is(frame: Frame, result: Term, formula: Term) -> None:
    unify(frame, number(frame, formula), result)


def _compare_numbers(name: str, frame: Frame, left: Term, right: Term) -> None:
    frame.require(comparison(frame, name, left, right))


def _test_type(name: str, frame: Frame, term: Term) -> None:
    if frame.is_new(term):
        frame.require(str(name == "var"))
        return
    local = frame.deref(value(frame, term))
    kind, types = frame.type_of(local), TYPE_TESTS[name]
    if len(types) <= 2:
        frame.require(" or ".join(f"{kind} is {each.__name__}" for each in types))
    else:
        others = (each for each in _TYPES if each not in types)
        frame.require(" and ".join(f"{kind} is not {each.__name__}" for each in others))
    if name in ("integer", "float", "number"):
        frame.kinds[local] = Kind.NUMBER
    elif name != "var" and frame.kinds.get(local) is not Kind.NUMBER:
        frame.kinds[local] = Kind.NONVAR


def _test_order(operator: str, frame: Frame, left: Term, right: Term) -> None:
    one, other, is_simple = _to_order(frame, left, right)
    simple = f"{one} {operator} {other}"
    frame.require(f"({simple} if {is_simple} else compare({one}, {other}) {operator} 0)")


def take_order(frame: Frame, order: Term, left: Term, right: Term) -> None:
    """compare/3, for an order that is known to be unbound."""
    one, other, is_simple = _to_order(frame, left, right)
    sign = f"({one} > {other}) - ({one} < {other}) if {is_simple} else compare({one}, {other})"
    named = f"'=' if {one} is {other} else ('=', '>', '<')[{sign}]"
    unify(frame, frame.assign(named, Kind.NONVAR), order)


def _to_order(frame: Frame, left: Term, right: Term) -> tuple[str, str, str]:
    """Locals for two terms, and the condition that Python orders them as Prolog does."""
    one, other = frame.deref(value(frame, left)), frame.deref(value(frame, right))
    kind = frame.type_of(one)
    return one, other, f"{kind} is {frame.type_of(other)} and ({kind} is int or {kind} is str)"


def _test_identity(negation: str, frame: Frame, left: Term, right: Term) -> None:
    one = frame.deref(value(frame, left))
    if type(right) is not Var and type(right) is not tuple:
        test = key_test(frame, one, right)
    else:
        other = frame.deref(value(frame, right))
        kind = frame.type_of(one)
        atomic = atomic_test(frame, one, other)
        is_equal = f"not compare({one}, {other}) if {kind} is tuple else {atomic}"
        test = f"{kind} is {frame.type_of(other)} and ({is_equal})"
    frame.require(f"{negation}({test})")


TESTS: Final[dict[Indicator, Expander]] = {
    ("==", 2): partial(_test_identity, ""),
    ("\\==", 2): partial(_test_identity, "not "),
    **{(name, 2): partial(_compare_numbers, name) for name in OPERATORS},
    **{(name, 1): partial(_test_type, name) for name in TYPE_TESTS},
    **{(name, 2): partial(_test_order, operator) for name, operator in _ORDER_TESTS.items()},
}

EXPANDERS: Final[dict[Indicator, Expander]] = {("=", 2): unify_terms, ("is", 2): _is, **TESTS}


def fail(frame: Frame) -> None:
    frame.require("False")


def new_bag(frame: Frame, bag: Var, held: Var, *fold: Term) -> None:
    """Start a findall/3: a list for the copies, and a table for their attributes.

    For aggregate_all/3, a fold of the given name and arity takes the place of the list.
    """
    items = f"{frame.constant(Accumulator)}(*{frame.constant(fold)})" if fold else "[]"
    frame.values[bag], frame.values[held] = frame.assign(items), frame.assign("{}")


def add_to_bag(frame: Frame, bag: Var, held: Var, template: Term) -> None:
    names = [frame.deref(value(frame, var)) for var in variables(template)]
    kinds = [frame.type_of(name) for name in names if frame.kinds.get(name) is not Kind.NUMBER]
    item = value(frame, template)
    # A term that has just been built from constants needs no copying.
    tests = [f"{kind} is tuple or {kind} is Var" for kind in kinds]
    if type(template) is tuple and is_worth_sharing(template):
        tests = ["True"]
    if tests:
        copied = f"m.attributes.copy_term({item}, {frame.values[held]}) if m.attributes else"
        item = f"({copied} copy({item})) if {' or '.join(tests)} else {item}"
    frame.code.line(f"{frame.values[bag]}.append({item})")


def list_bag(frame: Frame, bag: Var, held: Var, result: Term, *fold: Term) -> None:
    frame.prepare_to_bind()
    items, table = frame.values[bag], frame.values[held]
    frame.code.line(f"if {table}: m.attributes.attach({table}, m.trail)")
    outcome = frame.assign(f"{items}.result" if fold else f"make_list({items})", Kind.NONVAR)
    if fold:
        frame.require(f"{outcome} is not None")
    unify(frame, outcome, result)
