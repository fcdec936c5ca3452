"""Turns a built-in's declaration into the functions that the machine and compiled code call."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeVar

from bayeslog.files import InputError
from bayeslog.prolog.database.declarations import Builtin
from bayeslog.prolog.machine.machine import SOLVED, Machine, Step, StepFunction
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
    {more}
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
    return _wrap(builtin, "step, m", f"_, {_argument_names(builtin)}then = step", _step(builtin))


def single_call_of(builtin: Builtin, settle: Callable[..., Any]) -> Callable[..., Any]:
    """`f(machine, *args)` for any built-in, which gives `()` if it simply succeeds, or None.

    Otherwise it gives `settle(machine, next_step, height)`, with the choice points left in place.
    """
    is_simple = f"((step := {_step(builtin)}) is then or step is None) and len(m.choices) == height"
    return _wrap(
        builtin,
        f"m, {_argument_names(builtin)}",
        "height = len(m.choices)",
        f"step and () if {is_simple} else settle(m, step, height)",
        "except RecursionError:\n        del m.choices[height:]; raise",
        settle=settle,
        then=SOLVED,
    )


@cache
def inline_call_of(builtin: Builtin) -> Callable[..., bool | None]:
    """`f(machine, *args)` for a simple built-in. It gives False to fail."""
    return _wrap(builtin, f"m, {_argument_names(builtin)}", "", "function({converted})")


def _step(builtin: Builtin) -> str:
    """An expression for the step that follows a call."""
    if builtin.is_control:
        return "function({converted}then=then)"
    if builtin.is_simple:
        return "None if function({converted}) is False else then"
    return f"enumerate(m, ({_argument_names(builtin)}), function({{converted}}), then)"


def _argument_names(builtin: Builtin) -> str:
    return "".join(f"a{position}, " for position in range(builtin.signature.arity))


def _wrap(
    builtin: Builtin, parameters: str, unpack: str, result: str, more: str = "", **names: object
) -> Callable[..., Any]:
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
        **names,
    }
    declared = function.__code__.co_varnames[1 : function.__code__.co_argcount]
    dereference, converted = [], ["m"]
    for position in range(signature.arity):
        arg = f"a{position}"
        dereference.append(f"while type({arg}) is Var and {arg}.ref is not None: {arg} = {arg}.ref")
        kind = function.__annotations__[declared[position]] if position < len(declared) else None
        if metadata := getattr(kind, "__metadata__", None):
            namespace[f"convert{position}"], *unchanged = metadata
            call = f"convert{position}({'m, ' * (metadata[0].__code__.co_argcount == 2)}{arg})"
            arg = (
                f"{arg} if type({arg}) is {unchanged[0].__name__} else {call}"
                if unchanged
                else call
            )
        converted.append(arg)
    source = _WRAPPER.format(
        parameters=parameters,
        unpack=unpack,
        more=more,
        dereference="\n        ".join(dereference),
        result=result.format(converted="".join(f"{arg}, " for arg in converted)),
    )
    exec(source, namespace)
    return namespace["wrapper"]  # type: ignore[return-value]
