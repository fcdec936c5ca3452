"""Domains as programs write them, and the predicates that set and inspect them."""

from typing import Annotated, TypeAlias

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Items, to_integer, to_items
from bayeslog.prolog.library.constraints.posting import Posting, has_bounds_library, solver_variable
from bayeslog.prolog.machine.limits import BYTES_PER_CELL
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.solver import domains
from bayeslog.prolog.solver.domains import INF, SUP, Domain, as_term, bound_term
from bayeslog.prolog.solver.propagation import FdVariable
from bayeslog.prolog.terms.errors import domain_error, instantiation_error
from bayeslog.prolog.terms.traverse import operands, variables
from bayeslog.prolog.terms.types import Term, Var, deref, make_list


def to_domain(term: Term) -> Domain:
    if (domain := _read(term)) is not None:
        return domain
    if variables(term):
        raise instantiation_error("a domain's bounds must be known; compare with #>= and #=<")
    raise domain_error("clpfd_domain", term, "write a domain as 1..9, 0..sup or 1..3 \\/ 7")


def _read(term: Term) -> Domain | None:
    runs: list[tuple[int, int]] = []
    for part in operands(term, "\\/"):
        match deref(part):
            case int(value):
                runs.append((value, value))
            case ("..", low, high):
                low, high = deref(low), deref(high)
                if (type(low) is not int and low != "inf") or (
                    type(high) is not int and high != "sup"
                ):
                    return None
                runs.append((INF if low == "inf" else low, SUP if high == "sup" else high))
            case ("\\", inner) if (excluded := _read(inner)) is not None:
                runs += domains.runs(domains.complement(excluded))
            case ("{}", listed) if all(type(deref(v)) is int for v in operands(listed, ",")):
                runs += [(deref(value), deref(value)) for value in operands(listed, ",")]
            case _:
                return None
    return domains.of_runs(runs)


def _to_variable(m: Machine, term: Term) -> FdVariable:
    return solver_variable(m, term) or FdVariable()


DomainTerm: TypeAlias = Annotated[Domain, to_domain]
Inspected: TypeAlias = Annotated[FdVariable, _to_variable]


@builtin("in(?X, +Domain) is semidet")
@builtin("in_set(?X, +Domain) is semidet")
def in_domain(m: Machine, x: Term, domain: DomainTerm, *, then: Step) -> Step | None:
    """X is an integer in Domain: `Low..High`, an integer, or a union of those with `\\/`.
    `inf` and `sup` stand for no bound.

    ?- use_module(library(clpfd)).
    Yes
    ?- X in 1..3 \\/ 7..sup, X #< 9.
    X in 1..3\\/7..8
    """
    if type(x) is int:
        return then if domains.contains(domain, x) else None
    xs = to_items(x) if type(x) is not Var and has_bounds_library(m) else [x]
    return all_in_domain(m, xs, domain, then=then)


@builtin("ins(+Xs, +Domain) is semidet")
def all_in_domain(m: Machine, xs: Items, domain: DomainTerm, *, then: Step) -> Step | None:
    """Each of Xs is in Domain.

    ?- use_module(library(clpfd)).
    Yes
    ?- [X, Y] ins 0..1, X #> Y.
    X = 1
    Y = 0
    """
    posting = Posting(m)
    for x in xs:
        posting.confine(posting.variable(x), domain)
    return posting.finish(then)


@builtin("fd_var(@X) is semidet")
def fd_var(m: Machine, x: Term) -> bool:
    """True if X is a variable with constraints over the integers.

    ?- use_module(library(clpfd)).
    Yes
    ?- fd_var(X).
    No
    """
    return type(x) is Var and solver_variable(m, x) is not None


@builtin("fd_dom(+X, -Domain) is det")
@builtin("fd_set(+X, -Domain) is det")
def fd_dom(m: Machine, x: Inspected, domain: Term) -> bool:
    """Domain holds the values that propagation has left for X.

    ?- use_module(library(clpfd)).
    Yes
    ?- X in 1..5, X #\\= 3, fd_dom(X, D), X = 1.
    X = 1
    D = 1..2\\/4..5
    """
    return m.unify(domain, as_term(x.domain))


@builtin("fd_inf(+X, -Least) is det")
def fd_inf(m: Machine, x: Inspected, least: Term) -> bool:
    """Least is the lowest value left for X, or `inf`.

    ?- use_module(library(clpfd)).
    Yes
    ?- fd_inf(_, Least).
    Least = inf
    """
    return m.unify(least, bound_term(x.lo))


@builtin("fd_sup(+X, -Greatest) is det")
def fd_sup(m: Machine, x: Inspected, greatest: Term) -> bool:
    """Greatest is the highest value left for X, or `sup`.

    ?- use_module(library(clpfd)).
    Yes
    ?- fd_sup(7, Greatest).
    Greatest = 7
    """
    return m.unify(greatest, bound_term(x.hi))


@builtin("fd_size(+X, -Size) is det")
def fd_size(m: Machine, x: Inspected, size: Term) -> bool:
    """Size is the number of values left for X, or `sup`.

    ?- use_module(library(clpfd)).
    Yes
    ?- fd_size(7, Size).
    Size = 1
    """
    is_finite = x.lo is not INF and x.hi is not SUP
    return m.unify(size, domains.size(x.domain) if is_finite else "sup")


@builtin("fd_degree(+X, -Degree) is det")
def fd_degree(m: Machine, x: Inspected, degree: Term) -> bool:
    """Degree is the number of constraints that wait on X.

    ?- use_module(library(clpfd)).
    Yes
    ?- fd_degree(_, Degree).
    Degree = 0
    """
    return m.unify(degree, x.degree())


@builtin("list_to_fdset(+Integers, -Domain) is det")
def list_to_fdset(m: Machine, integers: Items, domain: Term) -> bool:
    """Domain holds just these integers.

    ?- use_module(library(clpfd)).
    Yes
    ?- list_to_fdset([5, 1, 2], D).
    D = 1..2\\/5
    """
    return m.unify(domain, as_term(domains.of_values(map(to_integer, integers))))


@builtin("fdset_to_list(+Domain, -Integers) is det")
def fdset_to_list(m: Machine, domain: DomainTerm, integers: Term) -> bool:
    """Integers are the members of a finite Domain, in order.

    ?- use_module(library(clpfd)).
    Yes
    ?- fdset_to_list(1 \\/ 5, L).
    L = [1, 5]
    """
    if INF in domain or SUP in domain:
        raise domain_error("finite_fdset", as_term(domain))
    m.engine.limits.reserve(BYTES_PER_CELL * domains.size(domain))
    return m.unify(integers, make_list(domains.values(domain)))
