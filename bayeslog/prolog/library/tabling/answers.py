"""Calls and answers in the form in which tables keep them.

An answer gives a value to each variable of its call. The key of a call or answer has an item
for each argument or value: an atom, an integer, an `Interned`, or in a call None for a variable.
Any other, such as `p(f(X))` or `p(X, X)`, has an `OpenKey`.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from bayeslog.prolog.library.tabling.interning import Interned, Interner, terms_of
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.terms.errors import Thrown, type_error
from bayeslog.prolog.terms.order import variant_key
from bayeslog.prolog.terms.traverse import copy
from bayeslog.prolog.terms.types import Compound, Term, Var, fresh, make_list


class OpenKey(NamedTuple):
    """The ground arguments, with None for each of the others, and the variant key of those."""

    ground: Compound
    others: Compound


Key: TypeAlias = Compound | OpenKey


class Structured(NamedTuple):
    """An answer with variables, of which each caller gets a copy."""

    values: Compound


Answer: TypeAlias = Compound | Structured


def call_variant(interner: Interner, args: Sequence[Term]) -> tuple[Key, list[Var]]:
    """The key that all variants of a call share, and the call's variables."""
    key: list[Term] = []
    others: list[Term] = []
    is_open = False
    for arg in args:
        while type(arg) is Var and arg.ref is not None:
            arg = arg.ref
        if type(arg) is int or type(arg) is str:
            key.append(arg)
        elif type(arg) is not Var and (interned := interner.intern(arg)):
            key.append(interned)
        else:
            is_open = is_open or type(arg) is not Var or arg in others
            key.append(None)
            others.append(arg)
    if not is_open:
        return tuple(key), others
    numbering: dict[Var, int] = {}
    return OpenKey(tuple(key), variant_key(("", *others), numbering)), list(numbering)


def renamed_call(
    args: Sequence[Term], key: Key, unbound: list[Var]
) -> tuple[list[Term], list[Var]]:
    """A copy of a call's arguments, and the variables that stand for its own."""
    if isinstance(key, OpenKey):
        renamed: dict[Var, Term] = {}
        pairs = zip(args, terms_of(key.ground), strict=True)
        copied = [copy(arg, renamed) if term is None else term for arg, term in pairs]
        return copied, [renamed[var] for var in unbound]
    copied, new = [], []
    for item in key:
        if item is None:
            new.append(item := fresh())
        copied.append(item.term if type(item) is Interned else item)
    return copied, new


def answer_key(interner: Interner, values: Sequence[Term]) -> Key:
    key: list[Term] = []
    for value in values:
        while type(value) is Var:
            value = value.ref
        if type(value) is int or type(value) is str:
            key.append(value)
        elif value is not None and (interned := interner.intern(value)):
            key.append(interned)
        else:
            variant, _ = call_variant(interner, values)
            return variant if type(variant) is OpenKey else OpenKey(variant, ())
    return tuple(key)


def stored_answer(m: Machine, key: Key, values: Sequence[Term]) -> Answer:
    if type(key) is tuple:
        for item in key:
            if type(item) is Interned:
                return terms_of(key)
        return key
    if m.attributes and m.attributes.reached_from(("", *values)):
        raise constraints_error(make_list(values))
    return Structured(copy(("", *values)))


def constraints_error(culprit: Term) -> Thrown:
    return type_error(
        "free_of_attvar", copy(culprit), "a table cannot keep constraints or waiting goals"
    )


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
        return _give_next((_give_next, len(m.trail), iter(answers), answers[-1], unbound, then), m)
    if not answers:
        return None
    bind(m, unbound, answers[0])
    return then


def _give_next(choice: Step, m: Machine) -> Step:
    _, _, answers, last, unbound, then = choice
    if (answer := next(answers)) is not last:
        m.choices.append(choice)
    if len(unbound) == 1 and type(answer) is tuple:
        m.trail += unbound
        unbound[0].ref = answer[0]
    else:
        bind(m, unbound, answer)
    return then  # type: ignore[no-any-return]
