"""The models at the prompt follow the rows, and keep nothing of how the rows came to be."""

import gc
import random

import pytest

from bayeslog.prolog.machine.limits import collector_paused

OPTIONS = [
    *("model(tan)", "model(aode)", "model(tan), unknown(value)", "model(tan), bins(3)"),
    *("estimator(laplace)", "estimator(weka)", "bins(auto)", "alpha(auto)", "estimator(lab)"),
]


def random_pairs(rng):
    values = {name: rng.choice("xxyz") for name in "dbca"} | {"n": rng.randrange(1000) / 8}
    shares = {"d": 0.3, "n": 0.9}
    pairs = (f"{name}={v}" for name, v in values.items() if rng.random() < shares.get(name, 0.7))
    return f"[{','.join(pairs)}]"


def random_fact(rng, number):
    return f"example({number}, {rng.choice('ppqr')}, {random_pairs(rng)})"


def posterior(prolog, pairs, options):
    found = prolog.all("P", f"posterior({pairs}, Ps, [{options}]), member(_/P, Ps)")
    return [round(float(p), 9) for p in found[1:-1].split(",")] if found[0] == "[" else found


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("seed", [0, 2])
def test_answers_are_those_of_a_fresh_session(new_prolog, seed, options):
    rng = random.Random(seed)
    facts = [random_fact(rng, number) for number in range(9)]
    prolog = new_prolog().consult("".join(f"{fact}.\n" for fact in facts))
    for number in range(9, 17):
        fact = facts.pop(rng.choice([0, rng.randrange(len(facts))]))
        assert prolog.succeeds(f"retract({fact})")
        if len(facts) < 6 or rng.random() < 0.6:
            facts.append(rng.choice([fact, random_fact(rng, number)]))
            assert prolog.succeeds(f"assertz({facts[-1]})")
        fresh = new_prolog().consult("".join(f"{fact}.\n" for fact in facts))
        pairs = f"[a=x, b={rng.choice('xyz')}, c=y, d=x, n=60.01]"
        assert posterior(prolog, pairs, options) == posterior(fresh, pairs, options)


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("seed", [0, 2])
def test_the_loop_equals_loo_on_rows_that_omit_attributes(prolog, seed, options):
    rng = random.Random(seed)
    prolog.consult("".join(f"{random_fact(rng, number)}.\n" for number in range(25)))
    assert prolog.succeeds(
        "aggregate_all(count, (retract(example(N, C, E)),"
        f" (bayes(E, P, [{options}]) -> true ; P = none),"
        " assertz(example(N, C, E)), P \\== C), Wrong),"
        f" loo(Error, [{options}]), Wrong =:= round(Error * 25)"
    )


def test_each_question_with_alpha_auto_has_its_own_options(new_prolog):
    used, fresh = new_prolog(), new_prolog()
    assert used.succeeds("[loandata], bayes([emp=yes], _, [alpha(auto)])")
    assert fresh.succeeds("[loandata]")
    asked = "[emp=yes]", "alpha(auto), priors(uniform)"
    assert posterior(used, *asked) == posterior(fresh, *asked)
    assert posterior(used, *asked) != posterior(used, "[emp=yes]", "alpha(auto)")


@pytest.mark.parametrize("options", OPTIONS)
def test_the_loop_leaves_nothing_for_the_collector(prolog, monkeypatch, options):
    """The collector is paused during a query, so a cycle for each row would fill the memory."""
    monkeypatch.setattr("bayeslog.models.bins.rows.MOST_SPLITS", 5)
    rng = random.Random(0)
    prolog.consult("".join(f"{random_fact(rng, number)}.\n" for number in range(20)))

    def garbage(rows):
        gc.collect()
        with collector_paused():
            assert prolog.succeeds(
                f"limit({rows}, retract(example(N, C, E))), ignore(bayes(E, _, [{options}])),"
                " assertz(example(N, C, E)), fail ; true"
            )
            return gc.collect()

    garbage(2)
    assert garbage(14) < garbage(2) + 12
