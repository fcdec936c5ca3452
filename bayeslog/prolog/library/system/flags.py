"""Reading and setting the Prolog flags."""

from collections.abc import Iterable

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Atom, Items, to_atom
from bayeslog.prolog.machine.flags import FLAGS, HARMLESS_FLAGS
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.errors import domain_error, instantiation_error, permission_error
from bayeslog.prolog.terms.traverse import copy
from bayeslog.prolog.terms.types import Compound, Term, Var
from bayeslog.prolog.terms.unify import can_unify


@builtin("set_prolog_flag(+Flag, +Value) is det", iso=True)
def set_prolog_flag(m: Machine, name: Atom, value: Term) -> None:
    """Changes a setting: `double_quotes` (string, codes, chars or atom), `unknown` (error, fail or
    warning), `stack_limit` (the bytes that a query may use) or `answer_digits` (the significant
    digits of floats in answers, or 0 for all).

    ?- set_prolog_flag(answer_digits, 3), X is 2/3.
    X = 0.667
    """
    if type(value) is Var:
        raise instantiation_error()
    if flag := FLAGS.get(name):
        if flag.allows is None:
            raise permission_error("modify", "flag", name)
        if not flag.allows(value):
            raise domain_error("flag_value", ("+", name, value), f"it must be {flag.values}")
    elif name not in HARMLESS_FLAGS and name not in m.engine.flags:
        raise domain_error("prolog_flag", name, "create_prolog_flag/3 makes a flag of your own")
    m.engine.flags[name] = copy(value)


@builtin("create_prolog_flag(+Flag, +Value, +Options) is det")
def create_prolog_flag(m: Machine, name: Atom, value: Term, options: Items) -> None:
    """Makes a flag of your own. With the option `keep(true)`, one that exists keeps its value.

    ?- create_prolog_flag(folds, 10, []), current_prolog_flag(folds, N).
    N = 10
    """
    if name not in m.engine.flags:
        m.engine.flags[name] = copy(value)
    elif not any(can_unify(option, ("keep", "true")) for option in options):
        set_prolog_flag(m, name, value)


@builtin("current_prolog_flag(?Flag, ?Value) is nondet", iso=True)
def current_prolog_flag(m: Machine, name: Term, value: Term) -> Iterable[Compound]:
    """True if Flag has this value.

    ?- current_prolog_flag(double_quotes, Value).
    Value = string
    """
    flags = m.engine.flags
    if type(name) is Var:
        return list(flags.items())
    return [(name, flags[name])] if to_atom(name) in flags else []
