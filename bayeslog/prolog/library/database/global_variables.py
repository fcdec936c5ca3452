"""Values that are kept under a name: global variables, counters and generated atoms."""

from collections.abc import Iterable
from typing import Annotated

from bayeslog.prolog.arithmetic.evaluation import evaluate
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Atom, AtomicText, to_atom, to_atomic_text
from bayeslog.prolog.library.database.records import RecordKey
from bayeslog.prolog.machine.attributes import Table
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.errors import existence_error
from bayeslog.prolog.terms.types import Compound, Term, Var, deref, fresh
from bayeslog.prolog.terms.unify import Undo


class Globals:
    def __init__(self, engine: Engine) -> None:
        self.variables: dict[str, Term] = {}
        # What b_setval/2 has set, which hides those. Each open query of a session has its own.
        self.backtrackable: dict[str, Term] = {}
        # The attributes in what nb_setval/2 keeps. Each query that reads the value attaches them.
        self.attributes: dict[str, tuple[Var, Table]] = {}
        self.counters: dict[Term, Term] = {}
        self.generated: dict[str, int] = {}


@builtin("nb_setval(+Name, ?Value) is det")
@builtin("nb_linkval(+Name, ?Value) is det")
def nb_setval(m: Machine, name: Atom, value: Term) -> None:
    """Keeps a copy of Value under Name. Backtracking does not undo that.

    ?- ( nb_setval(best, 7), fail ; nb_getval(best, X) ).
    X = 7
    """
    kept = m.engine.part(Globals)
    held: Table = {}
    if type(value) is tuple or type(value) is Var:
        value = m.attributes.copy_term(value, held)
    kept.variables[name] = value
    kept.backtrackable.pop(name, None)
    if name in kept.attributes:
        _drop_attributes(m, name)
    if held:
        # nb_getval/2 does not end its step, so the machine must be watching before it is called.
        m.attributes.set_for_good(placeholder := fresh(), {})
        kept.attributes[name] = placeholder, held


def _drop_attributes(m: Machine, name: str) -> None:
    if entry := m.engine.part(Globals).attributes.pop(name, None):
        placeholder, _ = entry
        m.attributes.set_for_good(placeholder, None)


@builtin("b_setval(+Name, ?Value) is det")
def b_setval(m: Machine, name: Atom, value: Term) -> None:
    """Keeps Value under Name, until backtracking undoes that.

    ?- b_setval(depth, 1), ( b_setval(depth, 2), fail ; b_getval(depth, X) ).
    X = 1
    """
    variables = m.engine.part(Globals).backtrackable
    m.trail.append(_SetBack(variables, name))
    variables[name] = value


class _SetBack(Undo):
    __slots__ = ("_before", "_name", "_variables")

    def __init__(self, variables: dict[str, Term], name: str) -> None:
        self._variables, self._name, self._before = variables, name, variables.get(name)

    def run(self) -> None:
        if self._before is None:
            self._variables.pop(self._name, None)
        else:
            self._variables[self._name] = self._before

    def place(self) -> tuple[int, str]:
        return id(self._variables), self._name


@builtin("nb_getval(+Name, -Value) is det")
@builtin("b_getval(+Name, -Value) is det")
def getval(m: Machine, name: Atom, value: Term) -> bool:
    """Value is what nb_setval/2 or b_setval/2 keeps under Name.

    ?- nb_setval(seen, [a]), nb_getval(seen, X).
    X = [a]
    """
    return m.unify(value, _value_of(m, name))


def _value_of(m: Machine, name: str) -> Term:
    kept = m.engine.part(Globals)
    if name in kept.backtrackable:
        return kept.backtrackable[name]
    if name not in kept.variables:
        raise existence_error("variable", name, "give it a value first, with nb_setval/2")
    if name in kept.attributes:
        _, held = kept.attributes[name]
        new = {var: held[var] for var in held if var.ref is None and var not in m.attributes}
        m.attributes.attach(new, m.trail)
    return kept.variables[name]


@builtin("nb_current(?Name, ?Value) is nondet")
def nb_current(m: Machine, name: Term, value: Term) -> Iterable[Compound]:
    """True if there is a global variable with this name and value.

    ?- nb_setval(folds, 10), nb_current(Name, 10).
    Name = folds
    """
    kept = m.engine.part(Globals)
    variables = kept.variables | kept.backtrackable
    names = variables if type(name) is Var else [to_atom(name)]
    return [(each, _value_of(m, each)) for each in names if each in variables]


@builtin("nb_delete(+Name) is det")
def nb_delete(m: Machine, name: Atom) -> None:
    """Removes a global variable.

    ?- nb_setval(folds, 10), nb_delete(folds), nb_current(folds, _).
    No
    """
    kept = m.engine.part(Globals)
    kept.variables.pop(name, None)
    kept.backtrackable.pop(name, None)
    _drop_attributes(m, name)


@builtin("flag(+Key, ?Old, +New) is semidet")
def flag(m: Machine, key: RecordKey, old: Term, new: Term) -> bool:
    """Reads a counter, which starts at 0, and sets it to an atom or the value of an expression.

    ?- flag(hits, _N, _N + 1), flag(hits, Now, Now).
    Now = 1
    """
    if not get_flag(m, key, old):
        return False
    set_flag(m, key, deref(new))
    return True


@builtin("get_flag(+Key, -Value) is det")
def get_flag(m: Machine, key: RecordKey, value: Term) -> bool:
    """Value is that of a counter of flag/3.

    ?- get_flag(hits, N).
    N = 0
    """
    return m.unify(value, m.engine.part(Globals).counters.get(key, 0))


@builtin("set_flag(+Key, +Value) is det")
def set_flag(m: Machine, key: RecordKey, value: Term) -> None:
    """Sets a counter of flag/3.

    ?- set_flag(hits, 2 * 3), get_flag(hits, N).
    N = 6
    """
    m.engine.part(Globals).counters[key] = value if type(value) is str else evaluate(value)


@builtin("gensym(+Base, -Unique) is det")
def gensym(m: Machine, base: AtomicText, unique: Term) -> bool:
    """Unique is Base followed by 1, then by 2 on the next call, and so on.

    ?- gensym(node, A), gensym(node, B).
    A = node1
    B = node2
    """
    generated = m.engine.part(Globals).generated
    generated[base] = generated.get(base, 0) + 1
    return m.unify(unique, f"{base}{generated[base]}")


@builtin("reset_gensym is det")
@builtin("reset_gensym(+Base) is det")
def reset_gensym(m: Machine, base: Annotated[str | None, to_atomic_text] = None) -> None:
    """Makes gensym/2 start again from 1, for one Base or for all.

    ?- gensym(node, _), reset_gensym(node), gensym(node, A).
    A = node1
    """
    generated = m.engine.part(Globals).generated
    if base is None:
        generated.clear()
    else:
        generated.pop(base, None)
