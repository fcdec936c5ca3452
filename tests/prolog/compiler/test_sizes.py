"""Rules keep their meaning as they outgrow each limit of the compiler and of Python's parser."""

import pytest


def each(count, part, between=", "):
    """`part` for each number below the count, with that number for $ and the next for %."""
    return between.join(part.replace("$", str(n)).replace("%", str(n + 1)) for n in range(count))


def nested(count, before, inside, after):
    return each(count, before, "") + inside + after * count


# For a size: the clauses that a goal needs, and that goal. If X is 1, its one solution is R = size.
SHAPES = {
    "arguments": lambda n: (f"w({each(n, 'A$')}, R) :- R is {n} * A0.", f"w({each(n, 'X')}, R)"),
    "results": lambda n: (f"w({each(n, 'f(%)')}).", f"w({each(n, 'A$')}), A{n - 1} = f(R)"),
    "keys": lambda n: (each(n, "w(k%(A), R) :- R is A * %.", "\n"), f"w(k{n}(X), R)"),
    "guards": lambda n: (each(n, "w(A, %) :- A =< %, !.", "\n"), f"A is X * {n}, w(A, R)"),
    "callees": lambda n: (each(n, "w$(A) :- w%(A).", "\n") + f"\nw{n}({n}).", "w0(R)"),
    "goals": lambda n: ("", f"A0 = 0, {each(n, 'A% is A$ + X')}, R = A{n}"),
    "searches": lambda n: ("", f"{each(n, 'member(A$, [0, %]), A$ > 0')}, R = A{n - 1}"),
    "conditions": lambda n: ("", f"{each(n, '(one(A$) -> true)')}, R is A0 * {n}"),
    "cases": lambda n: ("", f"({each(n, f'X * {n} =:= % -> R = %', ' ; ')})"),
    "branches": lambda n: ("", f"({each(n, 'R = %', ' ; ')}), R >= {n}"),
    "negations": lambda n: ("", nested(n, "\\+ \\+ (one(A$), ", "X = 1", ")") + f", R = {n}"),
    "bags": lambda n: ("", nested(n, "findall(R, (one(_), ", f"R = {n}", "), [R])")),
    "list": lambda n: (f"w([{each(n, 'A$')}], A{n - 1}).", f"w(L, {n}), w(L, R)"),
    "depth": lambda n: (f"w({nested(n, 's(', 'A', ')')}, A).", f"w(T, {n}), w(T, R)"),
    "sum": lambda n: ("", f"R is {each(n, 'X', ' + ')}"),
    "constraint": lambda n: ("", f"R #= {each(n, 'X', ' + ')}"),
    "literal": lambda n: (f'w(A) --> "{"a" * n}", [A].', f"w({n}, L, []), w(R, L, [])"),
}
# Each defines p/2 by a goal, which then runs in its own way.
RULES = [
    "p(X, R) :- {}.",
    "p(X, R) :- one(_), {}, !.",
    "p(X, R) :- findall(R, (one(_), {}), [R]).",
    ":- dynamic p/2.\np(X, R) :- {}.",
    "p(X, R) :- Goal = (one(_), {}), call(Goal).",
    "p(X, R) :- freeze(R, true), q(X, R).\nq(X, R) :- {}.",
]


@pytest.fixture(autouse=True)
def soon_busy(monkeypatch):
    for name in ("resolution.USES", "interpreter.VISITS", "busy_goals.CALLS"):
        monkeypatch.setattr(f"bayeslog.prolog.machine.{name}_WORTH_COMPILING", 2)


@pytest.mark.parametrize("size", [25, 195])
@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_a_large_rule_has_its_one_solution(new_prolog, shape, size):
    clauses, goal = shape(size)
    for rule in RULES:
        prolog = new_prolog().consult(":- use_module(library(clpfd)).\none(1).")
        prolog.consult(f"{clauses}\n{rule.format(goal)}", "large")
        assert prolog.all("R", "between(1, 6, _), p(1, R)") == f"[{each(6, str(size), ',')}]", rule


def test_a_long_conjunction_of_constraints(prolog):
    prolog.consult(":- use_module(library(clpfd)).")
    assert prolog.all("Low", each(2000, "X #> $", " #/\\ ") + ", fd_inf(X, Low)") == "[2000]"
