"""A function is written for one mode: for which of the arguments that it tests are bound."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from bayeslog.prolog.compiler.frame import as_tuple
from bayeslog.prolog.compiler.source import Function
from bayeslog.prolog.terms.types import Term, Var, deref

# Whether each tested argument is bound, by its position from 0. Argument i is the local `ai`.
Mode: TypeAlias = dict[int, bool]


def mode_of(args: Mapping[int, Term] | Sequence[Term], tested: list[int]) -> tuple[bool, ...]:
    return tuple(type(deref(args[position])) is not Var for position in tested)


def check_mode(
    code: Function, mode: Mode, position: int, otherwise: str, is_late: bool = False
) -> None:
    """Dereference an argument. If it is bound, its type is then in `ki`.

    A check that `is_late` follows the tests for compounds, and starts the loop around it again.
    """
    arg = f"a{position}"
    if mode[position]:
        with code.block(f"{'if' if is_late else 'while'} (k{position} := type({arg})) is Var:"):
            code.line(f"if {arg}.ref is None: {otherwise}")
            code.line(f"{arg} = {arg}.ref" + "; continue" * is_late)
    else:
        with code.block(f"if type({arg}) is not Var or {arg}.ref is not None:"):
            code.line(_dereference(arg))
            code.line(f"if type({arg}) is not Var: {otherwise}")


def write_switch(
    versions: Mapping[Any, Any],
    parameters: list[str],
    tested: list[int],
    result: str,
    more_keys: Sequence[str] = (),
    **names: object,
) -> Callable[..., Any]:
    """The function that gives `result`, with the version for a call's mode in place of its `{}`."""
    mode = as_tuple([*(f"type(a{position}) is not Var" for position in tested), *more_keys])
    lines = [
        f"def switch({', '.join(parameters)}):",
        *(_dereference(f"a{position}") for position in tested),
        f"return {result.format(f'versions[{mode}]')}",
    ]
    namespace: dict[str, Any] = {"Var": Var, "versions": versions, **names}
    exec("\n ".join(lines), namespace)
    return namespace["switch"]  # type: ignore[no-any-return]


def _dereference(name: str) -> str:
    return f"while type({name}) is Var and {name}.ref is not None: {name} = {name}.ref"
