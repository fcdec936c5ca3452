"""Taking terms apart, building them and copying them."""

from bayeslog.builtins.arguments import (
    Integer,
    to_atom,
    to_compound,
    to_integer,
    to_items,
)
from bayeslog.engine.declarations import builtin
from bayeslog.engine.limits import BYTES_PER_CELL
from bayeslog.engine.machine import Machine, Step
from bayeslog.engine.wrappers import try_each
from bayeslog.terms.errors import domain_error, instantiation_error, type_error
from bayeslog.terms.traverse import copy, variables
from bayeslog.terms.types import NIL, Term, Var, fresh, make_list, parts
from bayeslog.terms.unify import unify


@builtin("functor(?Term, ?Name, ?Arity) is semidet", iso=True)
def functor(m: Machine, term: Term, name: Term, arity: Term) -> bool:
    """True if Term has this name and this many arguments. It can make a term of new variables.

    ?- functor(point(1, 2), Name, Arity).
    Name = point
    Arity = 2
    """
    trail = m.trail
    if type(term) is tuple:
        return unify(name, term[0], trail) and unify(arity, len(term) - 1, trail)
    if type(term) is not Var:
        return unify(name, term, trail) and unify(arity, 0, trail)
    if type(name) is Var:
        raise instantiation_error()
    return unify(term, _assemble(name, _unknown_arguments(m, arity)), trail)


def _unknown_arguments(m: Machine, arity: Term) -> list[Term]:
    if to_integer(arity) < 0:
        raise domain_error("not_less_than_zero", arity)
    m.engine.limits.reserve(arity * BYTES_PER_CELL)
    return [fresh() for _ in range(arity)]


def _assemble(name: Term, arguments: list[Term]) -> Term:
    if type(name) is Var:
        raise instantiation_error()
    if arguments and type(name) is not tuple:
        return (to_atom(name), *arguments)
    if type(name) is tuple:
        raise type_error("atomic", name)
    return name


@builtin("arg(?N, +Term, ?Argument) is nondet", iso=True)
def arg(m: Machine, position: Term, term: Term, argument: Term, *, then: Step) -> Step | None:
    """True if Argument is the Nth argument of Term, counting from 1.

    ?- arg(2, point(4, 7), X).
    X = 7
    """
    if type(term) is not tuple:
        to_compound(term)
    if type(position) is int:
        is_found = 0 < position < len(term) and unify(argument, term[position], m.trail)
        return then if is_found else None
    if type(position) is not Var:
        raise type_error("integer", position)
    return try_each(
        m,
        iter(range(1, len(term))),
        lambda each: m.unify(position, each) and m.unify(argument, term[each]),
        then,
    )


@builtin("=..(?Term, ?List) is semidet", iso=True)
def univ(m: Machine, term: Term, listed: Term) -> bool:
    """True if List is the name of Term followed by its arguments.

    ?- point(1, 2) =.. List, Goal =.. [likes, ann, tea].
    List = [point, 1, 2]
    Goal = likes(ann, tea)
    """
    if type(term) is not Var:
        if type(listed) is not tuple and type(listed) is not Var and listed != NIL:
            raise type_error("list", listed)
        return unify(listed, make_list(parts(term)), m.trail)
    items = to_items(listed)
    if not items:
        raise domain_error("non_empty_list", NIL)
    return unify(term, _assemble(items[0], items[1:]), m.trail)


@builtin("compound_name_arguments(?Compound, ?Name, ?Arguments) is semidet")
def compound_name_arguments(m: Machine, term: Term, name: Term, arguments: Term) -> bool:
    """True if Compound has this name and this list of arguments.

    ?- compound_name_arguments(point(1, 2), Name, Arguments).
    Name = point
    Arguments = [1, 2]
    """
    if type(term) is Var:
        return m.unify(term, _assemble(to_atom(name), to_items(arguments)))
    return m.unify(name, to_compound(term)[0]) and m.unify(arguments, make_list(term[1:]))


@builtin("compound_name_arity(?Compound, ?Name, ?Arity) is semidet")
def compound_name_arity(m: Machine, term: Term, name: Term, arity: Term) -> bool:
    """As functor/3, for compounds only.

    ?- compound_name_arity(point(1, 2), Name, Arity).
    Name = point
    Arity = 2
    """
    return functor(m, term if type(term) is Var else to_compound(term), name, arity)


@builtin("copy_term(?Term, -Copy) is det", iso=True)
@builtin("copy_term_nat(?Term, -Copy) is det")
@builtin("duplicate_term(?Term, -Copy) is det")
def copy_term(m: Machine, term: Term, result: Term) -> bool:
    """Copy is Term with new variables in place of its own.

    ?- copy_term(f(_X, _Y, _X), Copy), Copy = f(1, 2, Z).
    Copy = f(1, 2, 1)
    Z = 1
    """
    return unify(result, copy(term), m.trail)


@builtin("term_variables(?Term, -Variables) is det", iso=True)
@builtin("term_variables(?Term, -Variables, ?Tail) is det")
def term_variables(m: Machine, term: Term, found: Term, tail: Term = NIL) -> bool:
    """Variables lists the unbound variables of Term, each once, from left to right.

    ?- term_variables(f(X, g(Y, X)), [1, 2]).
    X = 1
    Y = 2
    """
    return m.unify(found, make_list(variables(term), tail))


@builtin("numbervars(?Term) is det")
@builtin("numbervars(?Term, +Start, -End) is det", iso=True)
def numbervars(m: Machine, term: Term, start: Integer = 0, end: Term = None) -> bool:
    """Binds the variables of Term to `'$VAR'(Start)` and so on, which print as A, B and so on.

    ?- _T = f(_X, _Y, _X), numbervars(_T, 0, End), print(_T), nl.
    f(A,B,A)
    End = 2
    """
    unbound = variables(term)
    for number, var in enumerate(unbound, start):
        m.unify(var, ("$VAR", number))
    return end is None or m.unify(end, start + len(unbound))
