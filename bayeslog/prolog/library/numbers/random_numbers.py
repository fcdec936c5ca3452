"""Random numbers and random choices. Each session has a generator of its own."""

from bayeslog.prolog.arithmetic.evaluation import evaluate
from bayeslog.prolog.arithmetic.random_source import random_source
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import (
    Integer,
    Items,
    Natural,
    Numeric,
    to_integer,
    to_items,
)
from bayeslog.prolog.machine.limits import BYTES_PER_CELL
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.errors import domain_error, expected
from bayeslog.prolog.terms.types import Term, Var, deref, is_compound, make_list, split_list


@builtin("set_random(+Option) is det")
def set_random(m: Machine, option: Term) -> None:
    """`seed(N)` makes the random choices that follow the same in every run, and the same as in
    SWI-Prolog. `seed(random)` makes them differ again.

    ?- set_random(seed(7)), random(_X), set_random(seed(7)), random(_X).
    Yes
    """
    if not is_compound(option, "seed", 1):
        raise expected("random_option", option)
    seed = deref(option[1])
    if type(seed) is float:
        seed = int.from_bytes(seed.hex().encode())
    random_source().seed(None if seed == "random" else to_integer(seed))


@builtin("random(-Float) is det")
@builtin("random_float(-Float) is det")
def random(m: Machine, number: Term) -> bool:
    """Float is a random number between 0 and 1.

    ?- random(_X), _X < 1.
    Yes
    """
    return m.unify(number, random_source().fraction())


@builtin("random(+Low, +High, -Number) is semidet")
def random_below(m: Machine, low: Numeric, high: Numeric, number: Term) -> bool:
    """Number is at least Low and less than High. It is an integer if they both are.

    ?- random(1, 2, X).
    X = 1
    """
    if type(low) is int and type(high) is int:
        return random_between(m, low, high - 1, number)
    return m.unify(number, evaluate(("+", low, ("*", "random_float", ("-", high, low)))))


@builtin("random_between(+Low, +High, -Integer) is semidet")
def random_between(m: Machine, low: Integer, high: Integer, number: Term) -> bool:
    """Integer is any from Low to High, both included.

    ?- random_between(1, 6, _Throw), between(1, 6, _Throw).
    Yes
    """
    return low <= high and m.unify(number, low + random_source().below(high - low + 1))


@builtin("maybe(+Probability) is semidet")
def maybe(m: Machine, probability: Numeric) -> bool:
    """Succeeds with this probability.

    ?- maybe(1.0).
    Yes
    """
    if not 0 <= probability <= 1:
        raise domain_error(("between", 0.0, 1.0), probability)
    return random_source().fraction() < probability


@builtin("maybe is semidet")
@builtin("maybe(+K, +N) is semidet")
def maybe_k_in_n(m: Machine, times: Natural = 1, out_of: Natural = 2) -> bool:
    """Succeeds K times in N, or half the time.

    ?- maybe(0, 10).
    No
    """
    if times > out_of:
        raise domain_error(("between", 0, out_of), times)
    return times > 0 and random_source().below(out_of) < times


@builtin("random_member(-Item, +List) is semidet")
def random_member(m: Machine, item: Term, items: Items) -> bool:
    """Item is a random item of List. It fails if List is empty.

    ?- random_member(X, [same, same]).
    X = same
    """
    return bool(items) and m.unify(item, items[random_source().below(len(items))])


@builtin("random_select(?Item, ?List, ?Rest) is semidet")
def random_select(m: Machine, item: Term, whole: Term, rest: Term) -> bool:
    """Takes a random Item out of List, leaving Rest. Given Rest, it puts Item in at random.

    ?- random_select(X, [only], Rest).
    X = only
    Rest = []
    """
    if type(split_list(whole)[1]) is Var:
        items = to_items(rest)
        items.insert(random_source().below(len(items) + 1), item)
        return m.unify(whole, make_list(items))
    if not (items := to_items(whole)):
        return False
    chosen = items.pop(random_source().below(len(items)))
    return m.unify(item, chosen) and m.unify(rest, make_list(items))


@builtin("random_permutation(?List, ?Shuffled) is det")
def random_permutation(m: Machine, ordered: Term, shuffled: Term) -> bool:
    """Shuffled has the items of List in a random order.

    ?- random_permutation([3, 1, 2], _Shuffled), msort(_Shuffled, Sorted).
    Sorted = [1, 2, 3]
    """
    if type(split_list(ordered)[1]) is Var:
        ordered, shuffled = shuffled, ordered
    return m.unify(shuffled, make_list(_shuffled(to_items(ordered))))


def _shuffled(items: list[Term]) -> list[Term]:
    fraction = random_source().fraction
    return sorted(items, key=lambda _: fraction())


@builtin("random_subseq(+List, -Chosen, -Rest) is det")
def random_subseq(m: Machine, items: Items, chosen: Term, rest: Term) -> bool:
    """Deals each item of List at random to Chosen or to Rest, keeping their order.

    ?- random_subseq([a], _Chosen, _Rest), append(_Chosen, _Rest, All).
    All = [a]
    """
    piles: tuple[list[Term], list[Term]] = [], []
    for item in items:
        piles[random_source().below(2)].append(item)
    return m.unify(chosen, make_list(piles[0])) and m.unify(rest, make_list(piles[1]))


@builtin("randseq(+K, +N, -List) is semidet")
def randseq(m: Machine, count: Natural, highest: Natural, result: Term) -> bool:
    """List has K different integers from 1 to N, in a random order.

    ?- randseq(3, 10, _Numbers), length(_Numbers, K).
    K = 3
    """
    return count <= highest and m.unify(result, make_list(_shuffled(_sample(m, count, highest))))


@builtin("randset(+K, +N, -Set) is semidet")
def randset(m: Machine, count: Natural, highest: Natural, result: Term) -> bool:
    """Set has K different random integers from 1 to N, in rising order.

    ?- randset(3, 3, Set).
    Set = [1, 2, 3]
    """
    return count <= highest and m.unify(result, make_list(_sample(m, count, highest)))


def _sample(m: Machine, count: int, highest: int) -> list[int]:
    """In rising order. A few are drawn directly, and many by a decision on each number."""
    m.engine.limits.reserve(count * BYTES_PER_CELL)
    below, chosen = random_source().below, set[int]()
    if count < highest // 7:
        while len(chosen) < count:
            chosen.add(1 + below(highest))
    else:
        for number in range(highest, 0, -1):
            if len(chosen) < count and below(number) < count - len(chosen):
                chosen.add(number)
    return sorted(chosen)


@builtin("random_numlist(+Probability, +Low, +High, -List) is det")
def random_numlist(
    m: Machine, probability: Numeric, low: Integer, high: Integer, result: Term
) -> bool:
    """List has each integer from Low to High with this Probability.

    ?- random_numlist(1.0, 1, 3, List).
    List = [1, 2, 3]
    """
    m.engine.limits.reserve((high - low) * BYTES_PER_CELL)
    return m.unify(result, make_list([n for n in range(low, high + 1) if maybe(m, probability)]))


@builtin("random_perm2(?A, ?B, ?X, ?Y) is semidet")
def random_perm2(m: Machine, one: Term, other: Term, first: Term, second: Term) -> bool:
    """X and Y are A and B in a random order.

    ?- random_perm2(1, 2, _X, _Y), Sum is _X + _Y.
    Sum = 3
    """
    if not maybe_k_in_n(m):
        one, other = other, one
    return m.unify(one, first) and m.unify(other, second)
