"""The tables that belong to reading: operators and character conversions."""

from collections.abc import Iterator

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Atom, Integer, to_atom, to_character
from bayeslog.prolog.loader.source_module import SourceModule, operator_definitions
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.syntax.operators import KINDS, MAX_PRIORITY
from bayeslog.prolog.terms.errors import domain_error
from bayeslog.prolog.terms.types import Compound, Term, Var
from bayeslog.prolog.terms.unify import can_unify


@builtin("op(+Priority, +Kind, +Names) is det", iso=True)
def op(m: Machine, priority: Integer, kind: Atom, names: Term) -> None:
    """Makes an atom, or each in a list, an operator: infix (`xfx`, `xfy`, `yfx`), prefix (`fx`,
    `fy`) or postfix (`xf`, `yf`). Priority 1 binds tightest, 1200 loosest, and 0 removes it.

    ?- op(700, xfx, likes), X = likes(ann, tea).
    X = (ann likes tea)
    """
    current = m.engine.part(SourceModule)
    module, names = m.engine.database.strip(names, current.module)
    for definition in operator_definitions(priority, kind, names):
        current.define_operator(module, definition)


@builtin("current_op(?Priority, ?Kind, ?Name) is nondet", iso=True)
def current_op(m: Machine, priority: Term, kind: Term, name: Term) -> Iterator[Compound]:
    """True if Name is an operator of this priority and kind.

    ?- current_op(Priority, Kind, mod).
    Priority = 400
    Kind = yfx
    """
    if type(priority) is not Var and not (type(priority) is int and 0 <= priority <= MAX_PRIORITY):
        raise domain_error("operator_priority", priority)
    if type(kind) is not Var and kind not in KINDS:
        raise domain_error("operator_specifier", kind)
    if type(name) is not Var:
        to_atom(name)
    wanted, entries = ("op", priority, kind, name), m.engine.reader.operators.entries()
    return iter([each for each in entries if can_unify(wanted, ("op", *each))])


def _conversions(engine: Engine) -> dict[str, str]:
    return {}


@builtin("char_conversion(+From, +To) is det", iso=True)
def char_conversion(m: Machine, source: Term, target: Term) -> None:
    """Notes that the character From converts to To. Reading is not affected, as the flag
    `char_conversion` is always off.

    ?- char_conversion(a, b), current_char_conversion(a, To).
    To = b
    """
    m.engine.part(_conversions)[to_character(source)] = to_character(target)


@builtin("current_char_conversion(?From, ?To) is nondet", iso=True)
def current_char_conversion(m: Machine, source: Term, target: Term) -> Iterator[Compound]:
    """True if char_conversion/2 has From convert to To. At first each converts to itself.

    ?- current_char_conversion(a, To).
    To = a
    """
    table = m.engine.part(_conversions)
    given = [to_character(each) for each in (source, target) if type(each) is not Var]
    sources = given[:1] if type(source) is not Var else {*map(chr, range(256)), *table, *given}
    return ((char, table.get(char, char)) for char in sorted(sources))
