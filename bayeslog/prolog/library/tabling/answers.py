"""Calls and answers in the form in which tables keep them.

An answer gives a value to each variable of its call. Most calls and answers hold only atoms and
integers, and are then plain tuples that serve as their own keys.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.terms.errors import PrologError, type_error
from bayeslog.prolog.terms.order import variant_key
from bayeslog.prolog.terms.traverse import copy, variables
from bayeslog.prolog.terms.types import Compound, Term, Var, fresh, make_list

Key: TypeAlias = tuple[Any, ...]


class Structured(NamedTuple):
    """An answer with compounds or variables, of which each caller gets a copy."""

    values: Compound


Answer: TypeAlias = Compound | Structured


def call_variant(args: Compound) -> tuple[Key, list[Var]]:
    """The key that all variants of a call share, and the call's variables."""
    flat: list[Term] = []
    unbound: list[Var] = []
    for arg in args:
        while type(arg) is Var and arg.ref is not None:
            arg = arg.ref
        if type(arg) is int or type(arg) is str:
            flat.append(arg)
        elif type(arg) is Var and arg not in unbound:
            flat.append(None)
            unbound.append(arg)
        else:
            goal = ("", *args)
            return (variant_key(goal),), variables(goal)
    return tuple(flat), unbound


def renamed_call(args: Compound, key: Key, unbound: list[Var]) -> tuple[Sequence[Term], list[Var]]:
    """A copy of a call's arguments, and the variables that stand for its own."""
    if key and type(key[0]) is tuple:
        renamed: dict[Var, Term] = {}
        return copy(("", *args), renamed)[1:], [renamed[var] for var in unbound]
    copied, new = list(key), []
    for position, arg in enumerate(key):
        if arg is None:
            copied[position] = var = fresh()
            new.append(var)
    return copied, new


def answer_key(values: Sequence[Term]) -> Key:
    flat = []
    for value in values:
        while type(value) is Var:
            value = value.ref
        if type(value) is not int and type(value) is not str:
            return (variant_key(("", *values)),)
        flat.append(value)
    return tuple(flat)


def stored_answer(m: Machine, values: Sequence[Term]) -> Answer:
    if m.attributes and m.attributes.reached_from(("", *values)):
        raise constraints_error(make_list(values))
    copied = copy(("", *values))
    is_flat = tuple not in map(type, copied) and Var not in map(type, copied)
    return copied[1:] if is_flat else Structured(copied)


def constraints_error(culprit: Term) -> PrologError:
    return type_error("free_of_attvar", culprit, "a table cannot keep constraints or waiting goals")


def values_of(answer: Answer) -> Compound:
    return answer if type(answer) is tuple else copy(answer[0])[1:]


def bind(m: Machine, unbound: list[Var], answer: Answer) -> None:
    m.trail += unbound
    position = 0
    for value in answer if type(answer) is tuple else values_of(answer):
        unbound[position].ref = value
        position += 1  # noqa: SIM113 (enumerate and zip are slower for so few)


def give_answers(m: Machine, answers: list[Answer], unbound: list[Var], then: Step) -> Step | None:
    """Succeed for each answer of a complete table."""
    if len(answers) > 1:
        return _give_next((None, len(m.trail), answers, 0, unbound, then), m)
    if not answers:
        return None
    bind(m, unbound, answers[0])
    return then


def _give_next(choice: Step, m: Machine) -> Step:
    _, mark, answers, position, unbound, then = choice
    if position + 1 < len(answers):
        m.choices.append((_give_next, mark, answers, position + 1, unbound, then))
    bind(m, unbound, answers[position])
    return then  # type: ignore[no-any-return]
