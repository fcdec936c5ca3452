"""Telling the kinds of term apart."""

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.traverse import is_cyclic, is_ground
from bayeslog.prolog.terms.types import NIL, PrologString, Term, Var, is_callable, split_list


@builtin("var(?Term) is semidet", iso=True, pure=True)
def is_var(m: Machine, term: Term) -> bool:
    """True if Term is an unbound variable.

    ?- var(_).
    Yes
    """
    return type(term) is Var


@builtin("nonvar(?Term) is semidet", iso=True, pure=True)
def is_nonvar(m: Machine, term: Term) -> bool:
    """True if Term is anything but an unbound variable.

    ?- nonvar(f(_)).
    Yes
    """
    return type(term) is not Var


@builtin("atom(?Term) is semidet", iso=True, pure=True)
def is_atom(m: Machine, term: Term) -> bool:
    """True if Term is an atom, such as `yes` or `'New York'`.

    ?- atom(yes).
    Yes
    """
    return type(term) is str


@builtin("number(?Term) is semidet", iso=True, pure=True)
def is_number(m: Machine, term: Term) -> bool:
    """True if Term is an integer or a float.

    ?- number(0.5).
    Yes
    """
    return type(term) is int or type(term) is float


@builtin("integer(?Term) is semidet", iso=True, pure=True)
@builtin("rational(?Term) is semidet", pure=True)
def is_integer(m: Machine, term: Term) -> bool:
    """True if Term is an integer.

    ?- integer(3).
    Yes
    """
    return type(term) is int


@builtin("float(?Term) is semidet", iso=True, pure=True)
def is_float(m: Machine, term: Term) -> bool:
    """True if Term is a floating-point number.

    ?- float(3.0).
    Yes
    """
    return type(term) is float


@builtin("string(?Term) is semidet", pure=True)
def is_string(m: Machine, term: Term) -> bool:
    """True if Term is a string, as text in double quotes is.

    ?- string("yes").
    Yes
    """
    return type(term) is PrologString


@builtin("atomic(?Term) is semidet", iso=True, pure=True)
def is_atomic(m: Machine, term: Term) -> bool:
    """True if Term is an atom, number or string.

    ?- atomic(3).
    Yes
    """
    return type(term) is not Var and type(term) is not tuple


@builtin("compound(?Term) is semidet", iso=True, pure=True)
def is_compound(m: Machine, term: Term) -> bool:
    """True if Term has a name and arguments, as `f(x)`, `1+2` and `[a]` do.

    ?- compound(emp = yes).
    Yes
    """
    return type(term) is tuple


@builtin("callable(?Term) is semidet", iso=True, pure=True)
def callable_term(m: Machine, term: Term) -> bool:
    """True if Term is an atom or a compound, and so has the form of a goal.

    ?- callable(write(x)).
    Yes
    """
    return is_callable(term)


@builtin("is_list(?Term) is semidet", pure=True)
def is_list(m: Machine, term: Term) -> bool:
    """True if Term is a list that ends in `[]`.

    ?- is_list([a, b]).
    Yes
    """
    return bool(split_list(term)[1] == NIL)


@builtin("ground(?Term) is semidet", iso=True, pure=True)
def ground_term(m: Machine, term: Term) -> bool:
    """True if Term holds no unbound variable.

    ?- ground(f(a, [1])).
    Yes
    """
    return is_ground(term)


@builtin("acyclic_term(?Term) is semidet", iso=True, pure=True)
def acyclic_term(m: Machine, term: Term) -> bool:
    """True if Term does not contain itself.

    ?- acyclic_term(f(_)).
    Yes
    """
    return not is_cyclic(term)


@builtin("cyclic_term(?Term) is semidet", pure=True)
def cyclic_term(m: Machine, term: Term) -> bool:
    """True if Term contains itself.

    ?- _X = f(_X), cyclic_term(_X).
    Yes
    """
    return is_cyclic(term)
