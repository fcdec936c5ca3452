import gc
import random
import tracemalloc

import pytest

from bayeslog.prolog.database import packing
from bayeslog.prolog.database.clause import Clause
from bayeslog.prolog.database.clauses import Clauses
from bayeslog.prolog.terms.traverse import copy
from bayeslog.prolog.terms.types import PrologString, fresh
from bayeslog.prolog.terms.unify import can_unify


def term(rng, open_share):
    if rng.random() < open_share:
        return fresh()
    simple = rng.choice(["a", "b", 1, 1.0, 2, PrologString("a")])
    return ("f", term(rng, open_share), simple) if rng.random() < 0.5 else simple


def head(rng, open_share):
    return ("p", term(rng, open_share), term(rng, open_share))


def unifying(clauses, goal):
    return [clause for clause in clauses if can_unify(copy(clause.head), goal)]


@pytest.mark.parametrize("seed", range(20))
def test_readers_see_the_matching_clauses_as_they_were(seed):
    rng = random.Random(seed)
    store, plain, readers = Clauses(), [], []
    for _ in range(500):
        roll = rng.random()
        if roll < 0.45 or not plain:
            clause, at_front = Clause(head(rng, 0.1), "true", False), rng.random() < 0.3
            store.add(clause, at_front)
            plain.insert(0 if at_front else len(plain), clause)
        elif roll < 0.75:
            store.erase(plain.pop(rng.choice([0, -1, rng.randrange(len(plain))])))
        elif roll < 0.9:
            goal = head(rng, 0.4)
            readers.append((store.matching(goal), goal, unifying(plain, goal)))
        elif readers:
            reader, goal, expected = readers.pop(rng.randrange(len(readers)))
            assert unifying(reader, goal) == expected
    assert list(store) == plain


@pytest.mark.parametrize("goal", [("p", 500, None), ("p", None, ("f", ("g", 500)))])
def test_any_bound_argument_narrows_the_search(goal):
    store = Clauses()
    for number in range(1000):
        store.add(Clause(("p", number, ("f", ("g", number))), "true", True))
    goal = tuple(fresh() if arg is None else arg for arg in goal)
    assert [clause.head[1] for clause in store.matching(goal)] == [500]


@pytest.mark.parametrize("number", [1, 1.0, 0.0, -0.0, float("nan")])
def test_an_index_tells_apart_the_numbers_that_do_not_unify(number):
    store = Clauses()
    for each in (1, 1.0, 0.0, -0.0, float("nan")):
        store.add(Clause(("p", each), "true", True))
    assert [str(clause.head[1]) for clause in store.matching(("p", number))] == [str(number)]


def test_rows_of_a_large_predicate_read_back_as_they_were(prolog):
    rows = (
        "[a=N, b=x, c=f(N), d=1.0], [a=N, b, c=1, d=2, e=3], [1=N, b=x, c=1, d=2], [a=N|_],"
        " [a=0.1, b=2.5, c= -3.0, d=1.0e300], [a=0.1, b=2, c=3.0, d=4.0]"
    )
    prolog.consult(f"row(N, Row) :- between(1, 1500, N), member(Row, [{rows}]).")
    assert prolog.succeeds(
        "forall(row(N, Row), assertz(kept(N, Row))),"
        " findall(N-Row, row(N, Row), Made), findall(N-Row, kept(N, Row), Kept), Made =@= Kept,"
        " retract(kept(Last, [a=1500, b=x|_])), Last == 1500, \\+ kept(_, [a=1500, b=x, c=_|z])"
    )


@pytest.mark.parametrize("seed", range(6))
def test_a_fact_reads_back_as_it_was_however_it_is_kept(prolog, monkeypatch, seed):
    monkeypatch.setattr(packing, "_MANY_CLAUSES", 20)
    rng = random.Random(seed)
    values = ["a", "'é b'", "1", "1.0", " -0.0", "1.5NaN", str(10**30), '"s"', "f(1)", "[]", "_"]

    def fact():
        kinds = rng.sample(values, rng.randint(1, 4))
        signs = rng.choices("=-", [20, 1], k=rng.randrange(5))
        pairs = ",".join(f"{rng.choice('aabbc1')}{sign} {rng.choice(kinds)}" for sign in signs)
        return f"({rng.choice(values)}, [{pairs}])"

    facts = [fact() for _ in range(100)]
    listed = ", ".join(f"row{each}" for each in facts)
    prolog.consult("".join(f"loaded{each}.\n" for each in facts))
    assert prolog.succeeds(
        f"Rows = [{listed}], forall(member(row(K, L), Rows), assertz(asserted(K, L))),"
        " findall(row(K, L), loaded(K, L), Loaded), Loaded =@= Rows,"
        " findall(row(K, L), retract(asserted(K, L)), Asserted), Asserted =@= Rows"
    )


@pytest.mark.parametrize("declaration", ["", ":- dynamic(row/2)."])
@pytest.mark.parametrize("count", [5, 100])
def test_each_blank_in_a_packed_fact_is_a_new_variable(prolog, monkeypatch, declaration, count):
    monkeypatch.setattr(packing, "_MANY_CLAUSES", 2)
    rows = "".join(f"row({number}, [a=_, b={number}.5, c=_]).\n" for number in range(count))
    prolog.consult(f"%{' ' * 2000}\n{declaration}\n{rows}")
    assert prolog.succeeds(
        "forall(between(1, 3000, N),"
        " (row(4, [a=N, b=B, c=x]), B == 4.5, row(4, Row), Row =@= [a=_, b=4.5, c=_],"
        " clause(row(3, [a=y, _, c=N]), true)))"
    )


def test_a_reference_erases_a_fact_that_is_kept_packed(prolog):
    pairs = "[a=1, b=2, c=3, d=4]"
    prolog.succeeds(f"forall(between(1, 5000, N), assertz(row(N, {pairs})))")
    assert prolog.succeeds(f"assertz(row(last, {pairs}), R), erase(R), \\+ row(last, _)")
    assert prolog.all("N", "predicate_property(row(_, _), number_of_clauses(N))") == "[5000]"


def test_an_index_does_not_grow_with_the_square_of_the_clauses():
    def peak(count):
        clauses = Clauses()
        gc.collect()  # It empties Python's free lists, whose objects would not be counted.
        tracemalloc.start()
        try:
            for number in range(count):
                clauses.add(Clause(("p", number), "true", ground=True))
                clauses.add(Clause(("p", fresh()), "true", ground=False))
                clauses.matching(("p", 0))
            assert (
                sum(can_unify(each.head, ("p", 0)) for each in clauses.matching(("p", 0))) > count
            )
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(1200) < 6 * peak(300)
