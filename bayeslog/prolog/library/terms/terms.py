"""Taking terms apart, building them and copying them."""

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import (
    Integer,
    to_atom,
    to_compound,
    to_items,
    to_natural,
)
from bayeslog.prolog.machine.flags import MAX_ARITY
from bayeslog.prolog.machine.limits import BYTES_PER_CELL
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.machine.wrappers import try_each
from bayeslog.prolog.terms.errors import (
    Thrown,
    domain_error,
    expected,
    representation_error,
    type_error,
)
from bayeslog.prolog.terms.traverse import variables
from bayeslog.prolog.terms.types import NIL, Term, Var, fresh, make_list, parts
from bayeslog.prolog.terms.unify import unify


@builtin("functor(?Term, ?Name, ?Arity) is semidet", iso=True, pure=True)
def functor(m: Machine, term: Term, name: Term, arity: Term) -> bool:
    """True if Term has this name and this many arguments. It can make a term of new variables.

    ?- functor(point(1, 2), Name, Arity).
    Name = point
    Arity = 2
    """
    trail = m.trail
    if type(term) is tuple:
        if len(term) == 1:
            raise _no_arguments(term)
        return unify(name, term[0], trail) and unify(arity, len(term) - 1, trail)
    if type(term) is not Var:
        return unify(name, term, trail) and unify(arity, 0, trail)
    return unify(term, _assemble(_atomic(name), _new_arguments(m, arity)), trail)


def _new_arguments(m: Machine, arity: Term) -> list[Term]:
    if to_natural(arity) > MAX_ARITY:
        raise representation_error("max_arity")
    m.engine.limits.reserve(arity * BYTES_PER_CELL)
    return [fresh() for _ in range(arity)]


def _no_arguments(term: Term) -> Thrown:
    advice = "compound_name_arity/3 and compound_name_arguments/3 take such a term apart"
    return domain_error("compound_non_zero_arity", term, advice)


def _assemble(name: Term, arguments: list[Term]) -> Term:
    return (to_atom(name), *arguments) if arguments else _atomic(name)


def _atomic(name: Term) -> Term:
    if type(name) is tuple or type(name) is Var:
        raise expected("atomic", name)
    return name


@builtin("arg(?N, +Term, ?Argument) is nondet", iso=True, pure=True)
def arg(m: Machine, position: Term, term: Term, argument: Term, *, then: Step) -> Step | None:
    """True if Argument is the Nth argument of Term, counting from 1.

    ?- arg(2, point(4, 7), X).
    X = 7
    """
    if type(term) is not tuple:
        to_compound(term)
    if type(position) is int and 0 < position < len(term):
        return then if unify(argument, term[position], m.trail) else None
    if type(position) is not Var:
        to_natural(position)
        return None
    return try_each(
        m,
        iter(range(1, len(term))),
        lambda each: m.unify(position, each) and m.unify(argument, term[each]),
        then,
    )


@builtin("=..(?Term, ?List) is semidet", iso=True, pure=True)
def univ(m: Machine, term: Term, listed: Term) -> bool:
    """True if List is the name of Term followed by its arguments.

    ?- point(1, 2) =.. List, Goal =.. [likes, ann, tea].
    List = [point, 1, 2]
    Goal = likes(ann, tea)
    """
    if type(term) is not Var:
        if type(listed) is not tuple and type(listed) is not Var and listed != NIL:
            raise type_error("list", listed)
        if type(term) is tuple and len(term) == 1:
            raise _no_arguments(term)
        return unify(listed, make_list(parts(term)), m.trail)
    items = to_items(listed)
    if not items:
        raise domain_error("non_empty_list", NIL)
    return unify(term, _assemble(items[0], items[1:]), m.trail)


@builtin("compound_name_arguments(?Compound, ?Name, ?Arguments) is semidet", pure=True)
def compound_name_arguments(m: Machine, term: Term, name: Term, arguments: Term) -> bool:
    """True if Compound has this name and this list of arguments.

    ?- compound_name_arguments(point(1, 2), Name, Arguments).
    Name = point
    Arguments = [1, 2]
    """
    if type(term) is Var:
        return m.unify(term, (to_atom(name), *to_items(arguments)))
    return m.unify(name, to_compound(term)[0]) and m.unify(arguments, make_list(term[1:]))


@builtin("compound_name_arity(?Compound, ?Name, ?Arity) is semidet", pure=True)
def compound_name_arity(m: Machine, term: Term, name: Term, arity: Term) -> bool:
    """As functor/3, for compounds only. They may have no arguments, as in `f()`.

    ?- compound_name_arity(point(1, 2), Name, Arity).
    Name = point
    Arity = 2
    """
    if type(term) is Var:
        return m.unify(term, (to_atom(name), *_new_arguments(m, arity)))
    return m.unify(name, to_compound(term)[0]) and m.unify(arity, len(term) - 1)


@builtin("term_variables(?Term, -Variables) is det", iso=True, pure=True)
@builtin("term_variables(?Term, -Variables, ?Tail) is det", pure=True)
def term_variables(m: Machine, term: Term, found: Term, tail: Term = NIL) -> bool:
    """Variables lists the unbound variables of Term, each once, from left to right.

    ?- term_variables(f(X, g(Y, X)), [1, 2]).
    X = 1
    Y = 2
    """
    return m.unify(found, make_list(variables(term), tail))


@builtin("numbervars(?Term) is det", pure=True)
@builtin("numbervars(?Term, +Start, -End) is det", iso=True, pure=True)
def numbervars(m: Machine, term: Term, start: Integer = 0, end: Term = None) -> bool:
    """Binds the variables of Term to `'$VAR'(Start)` and so on, which print as A, B and so on.

    ?- _T = f(_X, _Y, _X), numbervars(_T, 0, End), print(_T), nl.
    f(A,B,A)
    End = 2
    """
    unbound = variables(term)
    if m.attributes and not m.attributes.keys().isdisjoint(unbound):
        raise type_error("free_of_attvar", term, "take a copy first, with copy_term/3")
    for number, var in enumerate(unbound, start):
        m.unify(var, ("$VAR", number))
    return end is None or m.unify(end, start + len(unbound))
