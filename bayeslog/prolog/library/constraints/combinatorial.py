"""Constraints on whole lists of variables."""

from itertools import pairwise

from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import Items, to_integer, to_items
from bayeslog.prolog.library.constraints.posting import Posting
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.solver import domains
from bayeslog.prolog.solver.linear import linear
from bayeslog.prolog.solver.matching import AllDifferent, AllDistinct, Cardinality, Circuit
from bayeslog.prolog.solver.propagation import FdVariable
from bayeslog.prolog.solver.sequences import Element, Extension, Lexicographic
from bayeslog.prolog.terms.errors import domain_error, instantiation_error, type_error
from bayeslog.prolog.terms.types import (
    NIL,
    Term,
    Var,
    deref,
    is_compound,
    make_list,
    split_list,
)


@builtin("all_different(+Xs) is semidet")
def all_different(m: Machine, xs: Term, *, then: Step) -> Step | None:
    """No two of Xs are equal. Once one has a value, the others lose it.

    ?- use_module(library(clpfd)).
    Yes
    ?- X in 1..3, all_different([1, X, 3]).
    X = 2
    """
    posting = Posting(m)
    posting.post(AllDifferent(posting.variables(xs)))
    return posting.finish(then)


@builtin("all_distinct(+Xs) is semidet")
def all_distinct(m: Machine, xs: Term, *, then: Step) -> Step | None:
    """As all_different/1, but it works harder: it removes every value that no solution uses.

    ?- use_module(library(clpfd)).
    Yes
    ?- [X, Y, Z] ins 1..2, all_distinct([X, Y, Z]).
    No
    """
    posting = Posting(m)
    posting.post(AllDistinct(posting.variables(xs)))
    return posting.finish(then)


@builtin("element(?Index, +Xs, ?X) is semidet")
def element(m: Machine, index: Term, xs: Term, x: Term, *, then: Step) -> Step | None:
    """X is the item of Xs at Index, counting from 1.

    ?- use_module(library(clpfd)).
    Yes
    ?- element(I, [10, 20, 30], 20).
    I = 2
    """
    posting = Posting(m)
    posting.post(Element(posting.variable(index), posting.variables(xs), posting.variable(x)))
    return posting.finish(then)


@builtin("tuples_in(+Tuples, +Rows) is semidet")
def tuples_in(m: Machine, tuples: Items, rows: Items, *, then: Step) -> Step | None:
    """Each list in Tuples is one of Rows, which are lists of integers.

    ?- use_module(library(clpfd)).
    Yes
    ?- tuples_in([[1, X], [X, Y]], [[1, 2], [2, 5], [3, 4]]).
    X = 2
    Y = 5
    """
    table = [list(map(to_integer, to_items(row))) for row in rows]
    posting = Posting(m)
    for variables in map(posting.variables, tuples):
        posting.post(Extension(variables, [row for row in table if len(row) == len(variables)]))
    return posting.finish(then)


@builtin("global_cardinality(+Xs, +Pairs) is semidet")
@builtin("global_cardinality(+Xs, +Pairs, +Options) is semidet")
def global_cardinality(
    m: Machine, xs: Term, pairs: Items, options: Term = NIL, *, then: Step
) -> Step | None:
    """Each of Xs is a key in Pairs, and each Key-Count says how many of them are that key.
    The option `cost(Cost, Matrix)` sums, for each of Xs, its row's entry for the key that it is.

    ?- use_module(library(clpfd)).
    Yes
    ?- global_cardinality([1, X, Y], [1-1, 3-N]).
    X = 3
    Y = 3
    N = 2
    """
    posting = Posting(m)
    items, counts = posting.variables(xs), {}
    for pair in pairs:
        if not is_compound(pair, "-", 2):
            raise instantiation_error() if type(pair) is Var else domain_error("gcc_pair", pair)
        counts[to_integer(deref(pair[1]))] = posting.variable(deref(pair[2]))
    if len(counts) < len(pairs):
        raise domain_error("gcc_unique_key_pairs", make_list(pairs))
    keys = domains.of_values(counts)
    posting.post(Cardinality([posting.confine(x, keys) for x in items], counts))
    posting.post(linear([(1, count) for count in counts.values()], "#=", len(items)))
    for option in to_items(options):
        if is_compound(option, "cost", 2):
            terms = [(-1, posting.variable(deref(option[1])))]
            for x, row in zip(items, to_items(option[2]), strict=False):
                prices = zip(counts, map(to_integer, to_items(row)), strict=False)
                posting.post(Extension((x, cost := FdVariable()), list(map(list, prices))))
                terms.append((1, cost))
            posting.post(linear(terms, "#=", 0))
    return posting.finish(then)


@builtin("circuit(+Successors) is semidet")
def circuit(m: Machine, successors: Term, *, then: Step) -> Step | None:
    """Going from each position to the one that its item names visits them all in one round.

    ?- use_module(library(clpfd)).
    Yes
    ?- circuit([2, X, Y]).
    X = 3
    Y = 1
    """
    posting = Posting(m)
    nodes = posting.variables(successors)
    for position, x in enumerate(nodes, 1):
        others = domains.of_runs([(1, position - 1), (position + 1, len(nodes))])
        posting.confine(x, others or domains.between(1, 1))
    if nodes:
        posting.post(Circuit(nodes))
    return posting.finish(then)


@builtin("lex_chain(+Lists) is semidet")
def lex_chain(m: Machine, lists: Items, *, then: Step) -> Step | None:
    """The lists are equally long, and in dictionary order. Neighbours may be equal.

    ?- use_module(library(clpfd)).
    Yes
    ?- lex_chain([[1, 2], [1, X], [1, 2]]).
    X = 2
    """
    posting = Posting(m)
    for first, second in pairwise([posting.variables(each) for each in lists]):
        if len(first) != len(second):
            return None
        posting.post(Lexicographic(first, second))
    return posting.finish(then)


@builtin("transpose(+Rows, ?Columns) is semidet", pure=True)
def transpose(m: Machine, rows: Term, columns: Term) -> bool:
    """Columns are the columns of Rows, which are equally long lists of any terms.

    ?- use_module(library(clpfd)).
    Yes
    ?- transpose([[1, 2, 3], [4, 5, 6]], Columns).
    Columns = [[1, 4], [2, 5], [3, 6]]
    """
    if type(end := split_list(rows)[1]) is not Var and end != NIL:
        raise type_error(("list", "list"), rows)  # type: ignore[arg-type]
    table = list(map(to_items, to_items(rows)))
    if len(set(map(len, table))) > 1:
        return False
    return m.unify(columns, make_list(map(make_list, zip(*table, strict=True))))
