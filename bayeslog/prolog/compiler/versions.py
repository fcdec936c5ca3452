"""A function is written for one mode: for which of the arguments that it tests are bound."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from bayeslog.prolog.compiler.source import Function
from bayeslog.prolog.terms.types import Term, Var, deref

# Whether each tested argument is bound, by its position from 0. Argument i is the local `ai`.
Mode: TypeAlias = dict[int, bool]


def mode_number(args: Mapping[int, Term] | Sequence[Term], tested: list[int]) -> int:
    """A bit for each of the tested arguments that is unbound."""
    return sum(1 << bit for bit, at in enumerate(tested) if type(deref(args[at])) is Var)


def numbered_mode(number: int, tested: list[int]) -> Mode:
    return {position: not number >> bit & 1 for bit, position in enumerate(tested)}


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
            code.line(f"while type({arg}) is Var and {arg}.ref is not None: {arg} = {arg}.ref")
            code.line(f"if type({arg}) is not Var: {otherwise}")


def write_switch(
    parameters: list[str], tested: list[int], result: str, **names: object
) -> Callable[..., Any]:
    """The function that gives `result`, an expression in which `mode` is a call's mode number."""
    lines = [f"def switch({', '.join(parameters)}):", "mode = 0"]
    for bit, position in enumerate(tested):
        lines += [
            f"while type(a{position}) is Var:",
            f" if a{position}.ref is None: mode += {1 << bit}; break",
            f" a{position} = a{position}.ref",
        ]
    namespace: dict[str, Any] = {"Var": Var, **names}
    exec("\n ".join([*lines, f"return {result}"]), namespace)
    return namespace["switch"]  # type: ignore[no-any-return]
