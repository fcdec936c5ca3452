"""Turns a built-in's declaration into the functions that the machine and compiled code call."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeVar

from bayeslog.files import InputError
from bayeslog.prolog.database.declarations import Builtin
from bayeslog.prolog.machine.machine import Machine, Step, StepFunction
from bayeslog.prolog.terms.errors import Thrown, error
from bayeslog.prolog.terms.types import Compound, Var
from bayeslog.prolog.terms.unify import unify

Item = TypeVar("Item")

_WRAPPER = """
def wrapper({parameters}):
    {unpack}
    try:
        {dereference}
        return {result}
    except Thrown as error:
        error.name_culprit(name, arity)
        raise
    except InputError as error:
        raise unusable_data(error, name, arity) from error
"""


def try_each(
    m: Machine, items: Iterator[Item], attempt: Callable[[Item], bool], then: Step
) -> Step | None:
    """Succeed for each item that `attempt` accepts, leaving no choice point after the last item."""
    return _try_next((None, len(m.trail), next(items, None), items, attempt, then), m)


def _try_next(choice: Step, m: Machine) -> Step | None:
    _, mark, item, later, attempt, then = choice
    trail = m.trail
    while item is not None:
        following = next(later, None)
        if attempt(item):
            if following is not None:
                m.choices.append((_try_next, mark, following, later, attempt, then))
            return then  # type: ignore[no-any-return]
        while len(trail) > mark:
            trail.pop().ref = None
        item = following
    return None


def _enumerate(m: Machine, args: Compound, solutions: Any, then: Step) -> Step | None:
    goal, trail = ("", *args), m.trail
    return try_each(m, iter(solutions), lambda values: unify(goal, ("", *values), trail), then)


def _unusable_data(cause: InputError, name: str, arity: int) -> Thrown:
    """For what the layers that know no Prolog raise."""
    refusal = error("unusable_data", str(cause))
    refusal.name_culprit(name, arity)
    return refusal


@cache
def entry_of(builtin: Builtin) -> StepFunction:
    """The step function that calls this built-in."""
    args = _argument_names(builtin)
    if builtin.is_control:
        result = "function({converted}then=then)"
    elif builtin.is_simple:
        result = "None if function({converted}) is False else then"
    else:
        result = f"enumerate(m, ({args}), function({{converted}}), then)"
    return _wrap(builtin, "step, m", f"_, {args}then = step", result)


@cache
def inline_call_of(builtin: Builtin) -> Callable[..., bool | None]:
    """`f(machine, *args)` for a simple built-in. It gives False to fail."""
    return _wrap(builtin, f"m, {_argument_names(builtin)}", "", "function({converted})")


def _argument_names(builtin: Builtin) -> str:
    return "".join(f"a{position}, " for position in range(builtin.signature.arity))


def _wrap(builtin: Builtin, parameters: str, unpack: str, result: str) -> Callable[..., Any]:
    signature, function = builtin.signature, builtin.function
    namespace = {
        "function": function,
        "name": signature.name,
        "arity": signature.arity,
        "enumerate": _enumerate,
        "unusable_data": _unusable_data,
        "InputError": InputError,
        "Thrown": Thrown,
        "Var": Var,
    }
    declared = function.__code__.co_varnames[1 : function.__code__.co_argcount]
    dereference, converted = [], ["m"]
    for position in range(signature.arity):
        arg = f"a{position}"
        dereference.append(f"while type({arg}) is Var and {arg}.ref is not None: {arg} = {arg}.ref")
        kind = function.__annotations__[declared[position]] if position < len(declared) else None
        for convert in getattr(kind, "__metadata__", ()):
            namespace[f"convert{position}"] = convert
            arg = f"convert{position}({'m, ' * (convert.__code__.co_argcount == 2)}{arg})"
        converted.append(arg)
    source = _WRAPPER.format(
        parameters=parameters,
        unpack=unpack,
        dereference="\n        ".join(dereference),
        result=result.format(converted="".join(f"{arg}, " for arg in converted)),
    )
    exec(source, namespace)
    return namespace["wrapper"]  # type: ignore[return-value]
