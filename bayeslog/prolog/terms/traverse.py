"""Walking and copying terms of any depth."""

from collections.abc import Callable, Container, Iterator
from typing import Any

from bayeslog.prolog.terms.errors import cyclic_term_error
from bayeslog.prolog.terms.types import Compound, Term, Var, deref, is_compound

# After this many compounds a walk starts to remember where it has been, so that it ends on cyclic
# terms and stays linear on shared ones. Small terms do not pay for that.
LONG_WALK = 2000
_SMALL = (None,) * 10_000


def subterms(term: Term) -> Iterator[Term]:
    """The dereferenced term and all below it, left to right. A shared part may come only once."""
    pending = [term]
    visits = 0
    met: set[int] = set()
    while pending:
        term = pending.pop()
        while type(term) is Var and term.ref is not None:
            term = term.ref
        if type(term) is tuple:
            visits += 1
            if visits > LONG_WALK:
                if id(term) in met:
                    continue
                met.add(id(term))
            pending += term[:0:-1]
        yield term


def operands(root: Term, operator: str) -> list[Term]:
    """The dereferenced leaves, left to right, of a nest of one binary operator such as `,`."""
    leaves, pending = [], [root]
    visits = 0
    while pending:
        term = deref(pending.pop())
        if is_compound(term, operator, 2):
            pending += term[2], term[1]
            visits += 1
            if visits == LONG_WALK and is_cyclic(root):
                raise cyclic_term_error()
        else:
            leaves.append(term)
    return leaves


def spine(root: Term, operators: Container[str]) -> list[Term]:
    """The dereferenced term, its right operand, and so on down a chain such as `a ; b ; c`."""
    links = [term := deref(root)]
    while type(term) is tuple and len(term) == 3 and term[0] in operators:
        links.append(term := deref(term[2]))
        if len(links) == LONG_WALK and is_cyclic(root):
            raise cyclic_term_error()
    return links


def variables(term: Term, first_only: bool = False) -> list[Var]:
    """The unbound variables of a term, in order of first appearance."""
    found: dict[Var, None] = {}
    pending, unvisited = [], len(_SMALL)
    met: set[int] | None = None
    while True:
        while type(term) is Var:
            if term.ref is None:
                if first_only:
                    return [term]
                found[term] = None
            term = term.ref
        if type(term) is tuple:
            if unvisited:
                unvisited -= 1
            elif id(term) in (met := met or set()):
                term = None
                continue
            else:
                met.add(id(term))
            if len(term) == 3:
                _, left, term = term
                if type(left) is tuple or type(left) is Var:
                    pending.append(term)
                    term = left
                continue
            pending += term[:0:-1]
        if not pending:
            return [*found]
        term = pending.pop()


def is_ground(term: Term) -> bool:
    return not variables(term, True)


def _new_variable(_: Var) -> Var:
    var = Var()
    var.ref = None
    return var


def _same_variable(var: Var) -> Var:
    return var


def copy(
    term: Term,
    renamed: dict[Var, Term] | None = None,
    stand_in: Callable[[Var], Term] = _new_variable,
) -> Term:
    """The term with its bindings filled in and new variables for the unbound ones.

    `renamed` maps old variables to their stand-ins, and is extended. The copy shares no compound
    with the original, so setarg/3 on one leaves the other alone. A cyclic term raises an error.
    """
    while type(term) is Var and term.ref is not None:
        term = term.ref
    if renamed is None:
        renamed = {}
    if type(term) is tuple:
        try:
            return copy_small(term, renamed, stand_in, iter(_SMALL))
        except (StopIteration, RecursionError):
            return _copy_any(term, renamed, stand_in)
    if type(term) is not Var:
        return term
    return renamed[term] if term in renamed else renamed.setdefault(term, stand_in(term))


def resolve(term: Term) -> Term:
    """The term with its bindings filled in, so that it outlives backtracking. Variables stay."""
    return copy(term, None, _same_variable)


def copy_small(
    term: Compound,
    renamed: dict[Var, Term],
    stand_in: Callable[[Var], Term],
    allowance: Iterator[None],
) -> Compound:
    """`copy` by recursion, which is twice as quick. Each compound takes an item of `allowance`,
    so a large term raises StopIteration."""
    if len(term) == 3:  # as list cells and pairs are
        # The cells before this one, so that a long list needs no deep recursion.
        earlier: Any = None
        for _ in allowance:
            name, left, right = term
            while type(left) is Var:
                if left.ref is None:
                    if left not in renamed:
                        renamed[left] = stand_in(left)
                    left = renamed[left]
                    break
                left = left.ref
            else:
                if type(left) is tuple:
                    left = copy_small(left, renamed, stand_in, allowance)
            while type(right) is Var:
                if right.ref is None:
                    if right not in renamed:
                        renamed[right] = stand_in(right)
                    right = renamed[right]
                    break
                right = right.ref
            else:
                if type(right) is tuple:
                    if len(right) == 3:
                        earlier, term = (name, left, earlier), right
                        continue
                    right = copy_small(right, renamed, stand_in, allowance)
            term = name, left, right
            while earlier:
                name, left, earlier = earlier
                term = name, left, term
            return term
    next(allowance)
    built = []
    for arg in term:
        while type(arg) is Var and arg.ref is not None:
            arg = arg.ref
        if type(arg) is tuple:
            arg = copy_small(arg, renamed, stand_in, allowance)
        elif type(arg) is Var:
            arg = renamed[arg] if arg in renamed else renamed.setdefault(arg, stand_in(arg))
        built.append(arg)
    return tuple(built)


def is_cyclic(term: Term) -> bool:
    """Whether a term contains itself."""
    finished: dict[int, bool] = {}
    pending = [(term, False)]
    while pending:
        term, leaving = pending.pop()
        while type(term) is Var and term.ref is not None:
            term = term.ref
        if leaving:
            finished[id(term)] = True
        elif type(term) is tuple and not finished.get(id(term)):
            if id(term) in finished:
                return True
            finished[id(term)] = False
            pending.append((term, True))
            pending += [(arg, False) for arg in term if type(arg) is tuple or type(arg) is Var]
    return False


def _copy_any(term: Term, renamed: dict[Var, Term], stand_in: Callable[[Var], Term]) -> Term:
    node: Any = (term,)
    remaining: Iterator[Term] = iter(node)
    built: list[Term] = []
    parents: Any = None
    visits = 0
    copies: dict[int, Term] = {}
    while True:
        for arg in remaining:
            if type(arg) is Var:
                while type(arg) is Var:
                    if arg.ref is None:
                        if arg not in renamed:
                            renamed[arg] = stand_in(arg)
                        built.append(renamed[arg])
                        break
                    arg = arg.ref
                if type(arg) is Var:
                    continue
            if type(arg) is not tuple:
                built.append(arg)
                continue
            visits += 1
            if visits > LONG_WALK:
                if id(arg) in copies:
                    if (known := copies[id(arg)]) is None:
                        raise cyclic_term_error()
                    built.append(known)
                    continue
                copies[id(arg)] = None
            parents = (node, remaining, built, parents)
            node, remaining, built = arg, iter(arg), []
            break
        else:
            if parents is None:
                return built[0]
            result = tuple(built)
            if visits > LONG_WALK:
                copies[id(node)] = result
            node, remaining, built, parents = parents
            built.append(result)
