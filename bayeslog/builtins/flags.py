"""Reading and setting the Prolog flags."""

from bayeslog.builtins.arguments import Atom
from bayeslog.engine.declarations import builtin
from bayeslog.engine.machine import Machine
from bayeslog.terms.traverse import copy
from bayeslog.terms.types import Term


@builtin("set_prolog_flag(+Flag, +Value) is det", iso=True)
def set_prolog_flag(m: Machine, flag: Atom, value: Term) -> None:
    """Changes a setting.

    ?- set_prolog_flag(unknown, fail), nothing_defines_this.
    No
    """
    m.engine.flags[flag] = copy(value)
