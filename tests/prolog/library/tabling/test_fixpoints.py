"""Random tabled programs give the answers of a plain bottom-up fixpoint."""

import itertools
import random

import pytest

NODES = range(5)
VARIABLES = "XYZ"


def random_edges(chance):
    return {(chance.choice(NODES), chance.choice(NODES)) for _ in range(chance.randint(3, 8))}


def random_rule(chance, head, positive, negative):
    """The head, the goals, and perhaps a last goal that is negated."""
    body = [(chance.choice(positive), chance.choices(VARIABLES, k=2)) for _ in range(3)]
    body = body[: chance.randint(1, 3)]
    bound = [variable for _, args in body for variable in args]
    denied = [(chance.choice(negative), chance.choices(bound, k=2))] * (chance.random() < 0.3)
    return (head, chance.choices(bound, k=2)), body, denied


def fixpoint(rules, known):
    bindings = [
        dict(zip(VARIABLES, each, strict=True)) for each in itertools.product(NODES, repeat=3)
    ]

    def fact(goal, binding):
        return goal[0], binding[goal[1][0]], binding[goal[1][1]]

    while True:
        derived = {
            fact(head, binding)
            for head, body, denied in rules
            for binding in bindings
            if all(fact(goal, binding) in known for goal in body)
            and not any(fact(goal, binding) in known for goal in denied)
        }
        if derived <= known:
            return known
        known = known | derived


def text(goal):
    return f"{goal[0]}({', '.join(map(str, goal[1]))})"


@pytest.mark.parametrize("seed", range(60))
def test_stratified_programs(prolog, seed):
    chance = random.Random(seed)
    known = {("e", *edge) for edge in random_edges(chance)}
    clauses = [f"e({x}, {y})." for _, x, y in sorted(known)]
    below = ["e"]
    for stratum in (["p", "q"], ["r", "s", "t"]):
        rules = [random_rule(chance, head, below + stratum, below) for head in stratum * 3]
        rules += [random_rule(chance, head, below, below) for head in stratum]
        chance.shuffle(rules)
        known, below = fixpoint(rules, known), below + stratum
        for head, body, denied in sorted(rules, key=lambda rule: rule[0][0]):
            goals = [*map(text, body), *(f"\\+ {text(goal)}" for goal in denied)]
            clauses.append(f"{text(head)} :- {', '.join(goals)}.")
    # Dynamic clauses are interpreted, and static ones compiled.
    option = chance.choice(["variant", "dynamic"])
    prolog.consult(f":- table (p/2, q/2, r/2, s/2, t/2) as {option}.\n" + "\n".join(clauses))
    # Waiting goals and limits each make the machine run other code.
    setting = chance.choice(["{}", "dif(_, a), {}", "call_with_inference_limit({}, 10000000, _)"])
    for name in chance.choices(below[1:], k=8):
        args = [chance.choice([variable, chance.choice(NODES)]) for variable in "XY"]
        expected = sorted(
            f"{x}-{y}"
            for each, x, y in known
            if each == name and args[0] in ("X", x) and args[1] in ("Y", y)
        )
        found = prolog.all(f"{args[0]}-{args[1]}", setting.format(text((name, args))))
        assert sorted(filter(None, found[1:-1].split(","))) == expected


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize("first, second", [("d", "e"), ("e", "d"), ("d", "d")])
def test_shortest_distances(prolog, seed, first, second):
    chance = random.Random(seed)
    best = {edge: chance.randint(1, 9) for edge in sorted(random_edges(chance))}
    prolog.consult(
        "".join(f"e({x}, {y}, {cost}). " for (x, y), cost in best.items())
        + f":- table d(_, _, {chance.choice(['min', 'lattice(least/3)'])})."
        f" d(X, Y, D) :- {first}(X, Z, A), {second}(Z, Y, B), D is A + B."
        " d(X, Y, D) :- e(X, Y, D). least(A, B, C) :- C is min(A, B)."
    )
    for z, x, y in itertools.product(NODES, repeat=3):
        if (x, z) in best and (z, y) in best:
            best[x, y] = min(best.get((x, y), 1000), best[x, z] + best[z, y])
    expected = ",".join(f"{x}-{y}-{cost}" for (x, y), cost in sorted(best.items()))
    goal = chance.choice(["d(X, Y, D)", "between(0, 4, X), d(X, Y, D)"])
    assert prolog.all("S", f"findall(X-Y-D, ({goal}), L), msort(L, S)") == f"[[{expected}]]"


def random_term(chance, depth=2):
    if not depth or chance.random() < 0.5:
        return chance.choice(["a", "1", "1.0", '"a"', "[]", "X", "Y", "_"])
    left, right = random_term(chance, depth - 1), random_term(chance, depth - 1)
    return chance.choice([f"f({left})", f"[{left}|{right}]"])


@pytest.mark.parametrize("seed", range(5))
def test_any_terms_give_each_answer_of_the_plain_predicate_once(prolog, seed):
    chance = random.Random(seed)
    prolog.consult(
        "".join(f"plain({random_term(chance)}, {random_term(chance)}). " for _ in range(40))
        + ":- table tabled/2. tabled(X, Y) :- plain(X, Y)."
        " shown(P, A, B, Shown) :- findall(A-B, (call(P, A, B), numbervars(A-B, 0, _)), Shown)."
    )
    prolog.succeeds("set_prolog_flag(occurs_check, true)")
    for _ in range(40):
        args = f"{random_term(chance)}, {random_term(chance)}"
        both = f"shown(plain, {args}, P), shown(tabled, {args}, T), sort(P, S), msort(T, S)"
        assert prolog.succeeds(both), args


@pytest.mark.parametrize("seed", range(5))
def test_several_modes_each_keep_their_own_value(prolog, seed):
    chance = random.Random(seed)
    rows = [(chance.choice(["a", "k(1)"]), chance.randint(1, 9)) for _ in range(12)]
    prolog.consult(
        ":- table p(min, _, lattice(add/3), po((>)/2), last)."
        " add(Kept, [N], All) :- N > 2, ord_add_element(Kept, N, All)."
        + "".join(f" p({n}, {key}, [{n}], {n}, f({n}, _))." for key, n in rows)
    )
    for key in {key for key, _ in rows}:
        first, *rest = ns = [n for each, n in rows if each == key]
        kept = sorted({first, *(n for n in rest if n > 2)})
        expected = f"[[{min(ns)},{kept},{max(ns)},{ns[-1]}]]".replace(" ", "")
        for goal in (f"p(A, {key}, B, C, f(D, _))", f"p(A, K, B, C, F), K-F = {key}-f(D, _)"):
            assert prolog.all("[A,B,C,D]", goal) == expected
