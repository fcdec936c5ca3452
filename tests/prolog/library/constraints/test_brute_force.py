"""Random constraints have just the solutions that trying every assignment finds.

For a longer search, raise ROUNDS.
"""

import itertools
import math
import operator
import random
from fractions import Fraction

import pytest

from bayeslog.prolog.machine import housekeeping, machine

ROUNDS = 60
NAMES = "ABCD"

RELATIONS = {
    "#=": operator.eq,
    "#\\=": operator.ne,
    "#<": operator.lt,
    "#>": operator.gt,
    "#=<": operator.le,
    "#>=": operator.ge,
}
CONNECTIVES = {
    "#/\\": operator.and_,
    "#\\/": operator.or_,
    "#\\": operator.ne,
    "#==>": operator.le,
    "#<==": operator.ge,
    "#<==>": operator.eq,
}


def power(base, exponent):
    if exponent < 0 and abs(base) != 1:
        raise ZeroDivisionError
    return base ** abs(exponent)


FUNCTIONS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": lambda x, y: math.trunc(Fraction(x, y)),
    "div": operator.floordiv,
    "mod": operator.mod,
    "rem": lambda x, y: x - y * math.trunc(Fraction(x, y)),
    "min": min,
    "max": max,
    "^": power,
}


# Each of these gives Prolog text, and its meaning as a function of the variables' values.
def leaf(chance):
    if chance.random() < 0.75:
        position = chance.randrange(len(NAMES))
        return NAMES[position], lambda values: values[position]
    number = chance.randint(-3, 4)
    return f"({number})", lambda values: number


def leaves(chance, count):
    texts, meanings = zip(*(leaf(chance) for _ in range(count)), strict=True)
    return f"[{','.join(texts)}]", lambda values: [each(values) for each in meanings]


def expression(chance, depth):
    if not depth or chance.random() < 0.25:
        return leaf(chance)
    name = chance.choice([*FUNCTIONS, "+", "-", "-", "*", "abs", "abs"])
    left, x = expression(chance, depth - 1)
    if name == "abs":
        return f"abs({left})", lambda values: abs(x(values))
    right, y = leaf(chance) if name == "^" else expression(chance, depth - 1)
    return f"{name}({left}, {right})", lambda values: FUNCTIONS[name](x(values), y(values))


def comparison(chance):
    name = chance.choice([*RELATIONS, "#="])
    (left, x), (right, y) = expression(chance, 2), expression(chance, 1)

    def holds(values):
        try:
            return RELATIONS[name](x(values), y(values))
        except ZeroDivisionError:
            return False

    return f"{left} {name} {right}", holds


def formula(chance, depth=2):
    if not depth or chance.random() < 0.2:
        if chance.random() < 0.8:
            return comparison(chance)
        text, x = leaf(chance)
        return f"{text} in -1..1 \\/ 3", lambda values: x(values) in (-1, 0, 1, 3)
    left, p = formula(chance, depth - 1)
    if chance.random() < 0.2:
        return f"#\\ ({left})", lambda values: not p(values)
    name, (right, q) = chance.choice(list(CONNECTIVES)), formula(chance, depth - 1)
    return f"({left}) {name} ({right})", lambda values: CONNECTIVES[name](p(values), q(values))


def is_circuit(nodes):
    at, seen = 1, set()
    while 1 <= at <= len(nodes) and at not in seen:
        seen.add(at)
        at = nodes[at - 1]
    return at == 1 and len(seen) == len(nodes)


def load_fits(tasks, limit):
    return all(sum(n for s, d, n in tasks if s <= t < s + d) <= limit for t in range(-9, 20))


def global_constraint(chance):
    (xs, items), (ys, others), (x, item), (y, other) = (
        *(leaves(chance, 3) for _ in range(2)),
        *(leaf(chance) for _ in range(2)),
    )
    rows = [[chance.randint(-1, 3) for _ in range(3)] for _ in range(30)]
    weights = [chance.randint(-3, 3) for _ in range(3)]
    name = chance.choice(list(RELATIONS))
    tasks = f"[task(A,2,_,1,_), task({x},3,_,2,_), task(B,C,_,D,_)]"
    choices = {
        f"all_different({xs})": lambda v: len(set(items(v))) == 3,
        f"all_distinct({xs})": lambda v: len(set(items(v))) == 3,
        "all_distinct([A,B,C,D])": lambda v: len(set(v)) == 4,
        "circuit([A,B,C,D])": is_circuit,
        f"{x} = {y}": lambda v: item(v) == other(v),
        f"abs({x} - {y}) #\\= 2": lambda v: abs(item(v) - other(v)) != 2,
        f"element({x}, {xs}, {y})": lambda v: (item(v), other(v)) in enumerate(items(v), 1),
        f"tuples_in([{xs}], {rows})": lambda v: items(v) in rows,
        f"lex_chain([{xs}, {ys}])": lambda v: items(v) <= others(v),
        f"scalar_product({weights}, {xs}, {name}, {x})": lambda v: RELATIONS[name](
            sum(map(operator.mul, weights, items(v))), item(v)
        ),
        f"global_cardinality({xs}, [0-{x}, 1-{y}, 2-_])": lambda v: (
            set(items(v)) <= {0, 1, 2}
            and (items(v).count(0), items(v).count(1)) == (item(v), other(v))
        ),
        f"serialized({xs}, [1, 2, 1])": lambda v: load_fits(
            list(zip(items(v), (1, 2, 1), (1, 1, 1), strict=True)), 1
        ),
        f"cumulative({tasks}, [limit(3)])": lambda v: (
            v[2] > 0 and v[3] >= 0 and load_fits([(v[0], 2, 1), (item(v), 3, 2), v[1:]], 3)
        ),
    }
    return chance.choice(list(choices.items()))


def disequalities(chance):
    """Several at once, and perhaps two variables that become one, even during the search."""
    (x, y, z), parts = chance.sample(range(len(NAMES)), 3), []
    for _ in range(5):
        (left, p), (right, q), gap = leaf(chance), leaf(chance), chance.randint(0, 3)
        measure = chance.choice([abs, int])
        text = f"abs({left} - {right})" if measure is abs else f"{left} - {right}"
        goal = f"{text} #\\= {gap}" if gap else f"all_different([{left}, {right}, 9])"
        parts.append((goal, p, q, measure, gap))
    joining = chance.choice(["true", "{} = {}", "{} #= {}", "freeze({2}, {0} = {1})"])

    def holds(values):
        are_apart = all(measure(p(values) - q(values)) != gap for _, p, q, measure, gap in parts)
        return are_apart and (joining == "true" or values[x] == values[y])

    goals = [*(text for text, *_ in parts), joining.format(NAMES[x], NAMES[y], NAMES[z])]
    return ", ".join(goals), holds


@pytest.mark.parametrize("kind", [comparison, formula, global_constraint, disequalities])
def test_solutions_are_those_of_brute_force(prolog, monkeypatch, kind):
    # So that the trail is swept in the middle of posting and of labeling.
    monkeypatch.setattr(housekeeping, "_LONG_TRAIL", 1)
    monkeypatch.setattr(machine, "_STEPS_BETWEEN_CHECKS", (None,) * 3)
    prolog.consult(":- use_module(library(clpfd)).")
    chance, solvable = random.Random(kind.__name__), 0
    for _ in range(ROUNDS):
        domains = [sorted(chance.sample(range(chance.choice([-4, 0]), 6), 4)) for _ in NAMES]
        constraints = [kind(chance), chance.choice([comparison, global_constraint])(chance)]
        del constraints[chance.randint(1, 2) :]
        goals = [text for text, _ in constraints]
        for name, values in zip(NAMES, domains, strict=True):
            goals.append(f"{name} in " + " \\/ ".join(map(str, values)))
        chance.shuffle(goals)
        options = [
            chance.choice(each.split())
            for each in ("leftmost ff ffc min max", "up down", "step enum bisect")
        ] + chance.choice([[], [], ["max(P-Q)"]])
        copying = chance.choice(["=", "copy_term"])
        goals += [f"{copying}([A,B,C,D], L)", "L = [P,Q|_]", f"labeling([{','.join(options)}], L)"]
        goal = ", ".join(goals)
        expected = [
            list(values)
            for values in itertools.product(*domains)
            if all(holds(values) for _, holds in constraints)
        ]
        found = prolog.output(f"findall(L, ({goal}), All), msort(All, Sorted), write(Sorted)")
        assert found == str(expected).replace(" ", ""), goal
        solvable += bool(expected)
    assert solvable > ROUNDS / 4
