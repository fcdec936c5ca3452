"""Linear constraints, such as 2*X + 3*Y #=< Z + 4."""

from collections.abc import Iterable, Sequence
from functools import reduce
from math import gcd
from typing import Literal, TypeAlias

from bayeslog.prolog.solver import domains
from bayeslog.prolog.solver.domains import EVERYTHING, INF, SUP
from bayeslog.prolog.solver.propagation import (
    Apart,
    Event,
    FdVariable,
    Inconsistent,
    Naming,
    Store,
    constant,
)
from bayeslog.prolog.solver.reification import Member, Reifiable
from bayeslog.prolog.terms.types import Term

Relation: TypeAlias = Literal["#=", "#\\=", "#=<"]
# Coefficients with their variables.
Terms: TypeAlias = Sequence[tuple[int, FdVariable]]


def linear(terms: Iterable[tuple[int, FdVariable]], relation: Relation, total: int) -> Reifiable:
    """The simplest propagator for `sum(terms) relation total`."""
    coefficients: dict[FdVariable, int] = {}
    for a, x in terms:
        if x.lo == x.hi:
            total -= a * x.lo
        elif x not in coefficients:
            coefficients[x] = a
        else:
            coefficients[x] += a
    divisor = gcd(*coefficients.values())
    if not divisor:
        return _decided(total >= 0 if relation == "#=<" else (total == 0) == (relation == "#="))
    if total % divisor and relation != "#=<":
        return _decided(relation != "#=")
    terms = tuple([(a // divisor, x) for x, a in coefficients.items() if a])
    total //= divisor
    if len(terms) == 1:
        a, x = terms[0]
        allowed = (INF, total + 1) if relation == "#=<" else (total, total + 1)
        member = Member(x, allowed if a > 0 else domains.negated(allowed))
        return member.negated() if relation == "#\\=" else member
    if relation == "#=":
        return Equal(terms, total)
    if (is_difference := len(terms) == 2 and terms[0][0] == -terms[1][0]) and terms[0][0] < 0:
        terms = terms[::-1]
    if relation == "#=<":
        return (DifferenceAtMost if is_difference else AtMost)(terms, total)
    return (DifferenceNotEqual if is_difference else NotEqual)(terms, total)


def equality(x: FdVariable, y: FdVariable) -> Reifiable:
    return linear(((1, x), (-1, y)), "#=", 0)


def _decided(truth: bool) -> Reifiable:
    return Member(constant(0), EVERYTHING if truth else ())


class Linear(Reifiable):
    relation: Relation

    def __init__(self, terms: Terms, total: int) -> None:
        self.terms = terms
        self.total = total
        self.variables = tuple([x for _, x in terms])

    def simplified(self) -> Reifiable:
        return linear(self.terms, self.relation, self.total)

    def goal(self, name: Naming) -> Term:
        terms, total = self._still_open()
        left = [name(x) if a == 1 else ("*", a, name(x)) for a, x in terms if a > 0]
        right = [name(x) if a == -1 else ("*", -a, name(x)) for a, x in terms if a < 0]
        return self._written(left, right, total)

    def _written(self, left: list[Term], right: list[Term], total: int) -> Term:
        """The goal, with the constant on the side where it is positive."""
        if not right or (total > 0 and left):
            right = [*right, total]
        elif total or not left:
            left = [*left, -total]
        return (self.relation, _sum(left), _sum(right))

    def _still_open(self) -> tuple[list[tuple[int, FdVariable]], int]:
        """The terms that have no value yet, and what is left of the total for them."""
        terms, total = [], self.total
        for term in self.terms:
            x = term[1]
            if x.lo == x.hi:
                total -= term[0] * x.lo
            else:
                terms.append(term)
        return terms, total

    def _equals(self) -> bool | None:
        total, low, high, count = self.total, 0, 0, 0
        for a, x in self.terms:
            lo, hi = x.lo, x.hi
            if lo == hi:
                total -= a * lo
            else:
                count, factor, last = count + 1, a, x
                low += a * (lo if a > 0 else hi)
                high += a * (hi if a > 0 else lo)
        if not low <= total <= high:
            return False
        if count == 1 and (total % factor or not domains.contains(last.domain, total // factor)):
            return False
        return None if count else True


def _sum(addends: list[Term]) -> Term:
    return reduce(lambda left, right: ("+", left, right), addends)


def _cap(store: Store, terms: Terms, total: int) -> None:
    """Narrow the bounds so that the sum of the terms can be at most the total."""
    slack, unbounded = total, None
    for a, x in terms:
        least = x.lo if a > 0 else x.hi
        if type(least) is int:
            slack -= a * least
        elif unbounded:
            return
        else:
            unbounded = a, x
    if unbounded:
        a, x = unbounded
        store.restrict(x, domains.divided((INF, slack + 1), a))
        return
    if slack < 0:
        raise Inconsistent
    for a, x in terms:
        if a > 0:
            if (high := x.lo + slack // a) < x.hi:
                store.at_most(x, high)
        elif (low := x.hi - slack // -a) > x.lo:
            store.at_least(x, low)


class Equal(Linear):
    relation = "#="
    truth_event = "on_domain"

    def __init__(self, terms: Terms, total: int) -> None:
        super().__init__(terms, total)
        # As in SWI-Prolog, a new hole in X passes at once to Y in Y #= 2*X, but not in Y #= X+2.
        if len(terms) == 2 and not (total and terms[0][1].var and terms[1][1].var):
            self.event = "on_domain"
            self.is_plain_equality = not total and terms[0][0] == -terms[1][0]

    def run(self, store: Store) -> None:
        # `_still_open` and the range of the sum in one pass, as most of a search is spent here.
        terms, total, low, high = [], self.total, 0, 0
        for term in self.terms:
            a, x = term
            lo, hi = x.lo, x.hi
            if lo == hi:
                total -= a * lo
            elif a > 0:
                terms.append(term)
                low += a * lo
                high += a * hi
            else:
                terms.append(term)
                low += a * hi
                high += a * lo
        # How far the sum may rise from its least value, and fall from its greatest.
        rise, fall = total - low, high - total
        if rise < 0 or fall < 0:
            raise Inconsistent
        if len(terms) == 1:
            a, x = terms[0]
            if total % a:
                raise Inconsistent
            store.fix(x, total // a)
            store.queue.pop(self, None)
            return
        if len(terms) == 2:
            (a, x), (b, y) = terms if abs(terms[0][0]) == 1 else terms[::-1]
            if abs(a) == 1 and (abs(b) == 1 or not total):
                self._map_domains(store, x, -a * b, y, a * total)
                return
            if total % gcd(a, b):
                raise Inconsistent
        if rise is SUP or fall is SUP:
            _cap(store, terms, total)
            _cap(store, [(-a, x) for a, x in terms], -total)
            return
        for a, x in terms:
            lo, hi = x.lo, x.hi
            if a > 0:
                if (span := a * (hi - lo)) > rise or span > fall:
                    store.bound(x, hi - fall // a, lo + rise // a)
                    rise -= a * (x.lo - lo)
                    fall -= a * (hi - x.hi)
            elif (span := a * (lo - hi)) > rise or span > fall:
                store.bound(x, hi - rise // -a, lo + fall // -a)
                rise += a * (hi - x.hi)
                fall += a * (x.lo - lo)
        if not (rise or fall):
            store.queue.pop(self, None)

    def _map_domains(
        self, store: Store, x: FdVariable, factor: int, y: FdVariable, offset: int
    ) -> None:
        """For X #= factor*Y + offset, where holes can pass from one domain to the other."""
        if not (x.domain is y.domain is EVERYTHING):
            image = domains.shifted(domains.multiplied(y.domain, factor), offset)
            store.restrict(x, image)
            if x.domain != image:
                store.restrict(y, domains.divided(domains.shifted(x.domain, -offset), factor))
        if abs(factor) == 1:
            store.queue.pop(self, None)
        if factor == 1 and not offset:
            store.aliases.append((x, y))

    def truth(self) -> bool | None:
        return self._equals()

    def negated(self) -> Reifiable:
        return linear(self.terms, "#\\=", self.total)

    def _written(self, left: list[Term], right: list[Term], total: int) -> Term:
        relation, one, other = super()._written(left, right, total)
        # SWI-Prolog shows `Y+2 #= X` and `2*Y #= X`, with the lone variable on the right.
        size = len(left) + len(right) + bool(total)
        is_plain = size == 2 or (size == 3 and tuple not in map(type, left + right))
        if is_plain and type(one) is not tuple and type(other) is tuple:
            return (relation, other, one)
        return (relation, one, other)


class NotEqual(Linear):
    relation = "#\\="
    event: Event = "on_value"
    truth_event = "on_domain"

    def run(self, store: Store) -> None:
        terms, total = self._still_open()
        if not terms and not total:
            raise Inconsistent
        if len(terms) == 1 and not total % terms[0][0]:
            store.remove(terms[0][1], total // terms[0][0])

    def truth(self) -> bool | None:
        truth = self._equals()
        return None if truth is None else not truth

    def negated(self) -> Reifiable:
        return linear(self.terms, "#=", self.total)


class AtMost(Linear):
    relation = "#=<"

    def run(self, store: Store) -> None:
        _cap(store, self.terms, self.total)
        store.queue.pop(self, None)

    def truth(self) -> bool | None:
        low = high = 0
        for a, x in self.terms:
            low += a * (x.lo if a > 0 else x.hi)
            high += a * (x.hi if a > 0 else x.lo)
        return True if high <= self.total else False if low > self.total else None

    def negated(self) -> Reifiable:
        return linear([(-a, x) for a, x in self.terms], "#=<", -self.total - 1)


class DifferenceAtMost(AtMost):
    """X - Y #=< total."""

    def run(self, store: Store) -> None:
        x, y = self.variables
        if x.hi > y.hi + self.total:
            store.at_most(x, y.hi + self.total)
        if y.lo < x.lo - self.total:
            store.at_least(y, x.lo - self.total)

    def truth(self) -> bool | None:
        x, y = self.variables
        return True if x.hi <= y.lo + self.total else False if x.lo > y.hi + self.total else None

    def _written(self, left: list[Term], right: list[Term], total: int) -> Term:
        if not (left and right):
            return super()._written(left, right, total)
        return ("#=<", *left, ("+", *right, total)) if total else ("#>=", *right, *left)


class DifferenceNotEqual(Apart, NotEqual):
    """X - Y #\\= total."""

    def __init__(self, terms: Terms, total: int) -> None:
        self.terms = (_, x), (_, y) = terms
        self.variables = x, y
        self.total, self.gaps = total, (total,)
