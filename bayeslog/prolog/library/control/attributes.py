"""Attributed variables, for writing constraints of your own."""

from bayeslog.prolog.database.bodies import conjunction_of
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Atom, to_atom
from bayeslog.prolog.machine.attributes import Copier, VariableAttribute
from bayeslog.prolog.machine.interpreter import call
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.machine.queries import once
from bayeslog.prolog.terms.errors import expected, uninstantiation_error
from bayeslog.prolog.terms.traverse import copy, variables
from bayeslog.prolog.terms.types import (
    NIL,
    Term,
    Var,
    deref,
    fresh,
    is_compound,
    make_list,
    split_list,
)


class TermAttribute(VariableAttribute):
    """What put_attr/3 stores: a term, whose hooks are predicates of its module."""

    __slots__ = ("module", "term")

    def __init__(self, module: str, term: Term) -> None:
        self.module = module
        self.term = term

    def unified(self, m: Machine, value: Term, then: Step) -> Step:
        hook = m.engine.database.module(self.module)["attr_unify_hook", 2]
        return (hook.entry, self.term, value, then)

    def goals(self, m: Machine, var: Var, shown: set[object]) -> list[Term]:
        goals = fresh()
        hook = m.engine.database.module(self.module)["attribute_goals", 3]
        if hook.defined and once(m, (":", self.module, ("attribute_goals", var, goals, NIL))):
            return split_list(goals)[0]
        return [("put_attr", var, self.module, self.term)]

    def copied(self, copier: Copier) -> VariableAttribute:
        return TermAttribute(self.module, copier.term(self.term))


@builtin("put_attr(-Var, +Module, ?Value) is det")
def put_attr(m: Machine, var: Term, module: Atom, value: Term, *, then: Step) -> Step:
    """Keeps Value on the variable under the name Module, until backtracking undoes that.
    When Var is unified with Other, `Module:attr_unify_hook(Value, Other)` is called and may fail.
    Answers show the attribute as `Module:attribute_goals//1` describes it, if that is defined.

    ?- put_attr(X, colour, [red, green]).
    put_attr(X, colour, [red, green])
    """
    if type(var) is not Var:
        raise uninstantiation_error(var)
    m.attributes.put(var, module, TermAttribute(module, value), m.trail)
    return then


@builtin("get_attr(?Var, +Module, -Value) is semidet", pure=True)
def get_attr(m: Machine, var: Term, module: Term, value: Term) -> bool:
    """True if Var is a variable on which Value is kept under the name Module.

    ?- put_attr(_X, colour, red), get_attr(_X, colour, Colour).
    Colour = red
    """
    attribute = m.attributes.value(var, to_atom(module)) if attvar(m, var) else None
    return attribute is not None and m.unify(value, _as_term(m, var, attribute))


@builtin("del_attr(?Var, +Module) is det")
def del_attr(m: Machine, var: Term, module: Atom) -> None:
    """Removes the attribute of this name from Var, if it has one.

    ?- put_attr(X, colour, red), del_attr(X, colour), X = 1.
    X = 1
    """
    if type(var) is Var:
        m.attributes.remove(var, module, m.trail)


@builtin("get_attrs(?Var, -Attributes) is semidet")
def get_attrs(m: Machine, var: Term, attributes: Term) -> bool:
    """Attributes has all those of Var, as `att(Module, Value, More)`, ending in `[]`.

    ?- put_attr(_X, colour, red), get_attrs(_X, Attributes).
    Attributes = att(colour, red, [])
    """
    if not attvar(m, var):
        return False
    chain: Term = NIL
    for module, attribute in reversed(m.attributes[var].items()):
        chain = ("att", module, _as_term(m, var, attribute), chain)
    return m.unify(attributes, chain)


@builtin("put_attrs(-Var, +Attributes) is det")
def put_attrs(m: Machine, var: Term, attributes: Term, *, then: Step) -> Step:
    """Replaces all the attributes of Var with those of `att(Module, Value, More)`.

    ?- put_attrs(X, att(colour, red, [])).
    put_attr(X, colour, red)
    """
    del_attrs(m, var)
    attributes = copy(attributes, stand_in=lambda same: same)  # which refuses a cyclic chain
    while is_compound(attributes, "att", 3):
        _, module, value, attributes = attributes
        put_attr(m, var, to_atom(module), deref(value), then=then)
    if attributes != NIL:
        raise expected("attributes", attributes)
    return then


@builtin("del_attrs(?Var) is det")
def del_attrs(m: Machine, var: Term) -> None:
    """Removes all the attributes of Var, and with them its constraints.

    ?- freeze(X, fail), del_attrs(X), X = 1.
    X = 1
    """
    if attvar(m, var):
        m.attributes.replace(var, None, m.trail)


@builtin("attvar(?Term) is semidet", pure=True)
def attvar(m: Machine, term: Term) -> bool:
    """True if Term is a variable with attributes, as dif/2, freeze/2 and constraints put on it.

    ?- dif(_X, a), attvar(_X).
    Yes
    """
    return type(term) is Var and term in m.attributes


@builtin("term_attvars(?Term, -Variables) is det")
def term_attvars(m: Machine, term: Term, found: Term) -> bool:
    """Variables lists the attributed variables in Term, and in their attributes.

    ?- dif(_X, a), term_attvars(f(_X, _Y), _Found), length(_Found, N).
    N = 1
    """
    return m.unify(found, make_list(m.attributes.reached_from(term)))


@builtin("frozen(?Term, -Goal) is det")
def frozen(m: Machine, term: Term, goal: Term) -> bool:
    """Goal is the conjunction of the goals that wait on the variables of Term, or `true`.

    ?- dif(_X, a), frozen(_X, Goal), _X = b.
    Goal = dif(b, a)
    """
    attributed = [var for var in variables(term) if var in m.attributes]
    return m.unify(goal, conjunction_of(m.attributes.goals(m, attributed)))


@builtin("call_residue_vars(:Goal, -Variables) is nondet")
def call_residue_vars(m: Machine, goal: Term, found: Term, *, then: Step) -> Step:
    """Runs Goal. Variables lists those that it left with new or changed attributes.

    ?- call_residue_vars(freeze(_, true), _Left), length(_Left, N).
    N = 1
    """
    return call(m, goal, (_list_residue, dict(m.attributes), found, then))


def _list_residue(step: Step, m: Machine) -> Step | None:
    _, before, found, then = step
    changed = [var for var, now in m.attributes.items() if before.get(var) is not now]
    return then if m.unify(found, make_list(changed)) else None


def _as_term(m: Machine, var: Var, attribute: VariableAttribute) -> Term:
    """An attribute that is kept in Python reads as its goals."""
    if isinstance(attribute, TermAttribute):
        return attribute.term
    return conjunction_of(attribute.goals(m, var, set()))
