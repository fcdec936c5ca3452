"""The same rows get the same answer at the prompt, from the commands and from the classifier."""

import json
import random
from itertools import product

import pandas as pd
import pytest

from bayeslog import NaiveBayesClassifier, Prolog
from bayeslog.data.tokens import sklearn_words_of, words_of
from bayeslog.frontends.cli import main
from bayeslog.models.estimators import ESTIMATORS, OPTIONS

pytestmark = pytest.mark.filterwarnings("ignore:.*likelihood 0 in every class")

SETTINGS = [*({"estimator": name} for name in ESTIMATORS), {"m": 3}, {"alpha": "auto"}]
MORE_SETTINGS = [
    {"model": "tan"},
    {"model": "aode"},
    {"model": "tan", "unknown": "value"},
    {"model": "tan", "estimator": "plain", "bins": 2},
    {"model": "aode", "alpha": 1, "bins": 3, "cost": {"a": 3, "b:c": 0.5}},
    {"estimator": "laplace", "bins": "auto"},
    {"estimator": "sklearn", "bins": 3},
    {"estimator": "plain", "bins": 4},
    {"estimator": "laplace", "unknown": "value"},
    {"estimator": "weka", "positive": "b", "threshold": 0.25},
    {"estimator": "plain", "variance": "population", "priors": "uniform"},
    {"estimator": "lab", "priors": {"a": 0.2, "b": 0.5, "c": 0.3}},
]
WORDS, CLASSES = ["u", "v", "w", "unused"], ["a", "b", "c"]


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capsys.readouterr()
        assert main([*map(str, arguments), "--json"]) == 0, capsys.readouterr().err
        return json.loads(capsys.readouterr().out)

    return run


def as_flags(settings):
    return [word for name, value in settings.items() for word in (f"--{name}", spelled(value))]


def as_options(settings):
    values = (f"[{spelled(v)}]" if isinstance(v, dict) else v for v in settings.values())
    return f"[{', '.join(map('{}({})'.format, settings, values))}]"


def spelled(value):
    return ",".join(f"{k}={v}" for k, v in value.items()) if isinstance(value, dict) else value


def each_setting(seeds, more):
    """`more` are the seeds for MORE_SETTINGS."""
    cases = [*product(SETTINGS, seeds), *product(MORE_SETTINGS, more)]
    names = [f"{as_options(settings)}-{seed}" for settings, seed in cases]
    return pytest.mark.parametrize(("settings", "seed"), cases, ids=names)


def left_out_at_the_prompt(path, options):
    """The predictions of loo/3, which the retract-and-assert loop must give too."""
    prolog = Prolog()
    prolog.consult(str(path))
    loop = (
        "findall(_P, (retract(example(_N, _A, _E)),"
        f" (bayes(_E, _P, {options}) -> true ; _P = none), assertz(example(_N, _A, _E))), Loop),"
        f" loo(_, _Rs, {options}), findall(_Q, member(_-_Q, _Rs), Loo)"
    )
    found = prolog.query_once(loop)
    assert found["Loop"] == found["Loo"]
    return prolog, found["Loo"]


def left_out_by_evaluate(command, path, settings, actual):
    missed = command("evaluate", path, *as_flags(settings))["missed"]
    wrong = {int(each["row"]): each["predicted"] or "none" for each in missed}
    return [wrong.get(number, label) for number, label in enumerate(actual, 1)]


@each_setting(range(4), more=[0, 1])
def test_a_table_with_gaps_and_declared_values(command, tmp_path, settings, seed):
    rng = random.Random(seed)

    def cell(*values):
        return None if rng.random() < 0.2 else rng.choice(values)

    rows = [(cell(*WORDS[:3]), cell(1, 1.0, 2.5, 4, 9.75), rng.choice(CLASSES)) for _ in range(12)]
    rows += [(word, 3, label) for word, label in zip(WORDS, CLASSES, strict=False)]
    lines = [",".join("?" if c is None else str(c) for c in row) for row in rows]
    path = tmp_path / "rows.arff"
    path.write_text(
        f"@relation r\n@attribute word {{{','.join(WORDS)}}}\n@attribute size real\n"
        "@attribute class {a,b,c}\n@data\n" + "\n".join(lines) + "\n"
    )
    words, sizes, actual = zip(*rows, strict=True)
    X = pd.DataFrame({"word": pd.Categorical(words, WORDS), "size": pd.Series(sizes, dtype=float)})
    classifier = NaiveBayesClassifier(**settings).fit(X, actual)
    options = as_options(settings)

    prolog, left_out = left_out_at_the_prompt(path, options)
    assert left_out == left_out_by_evaluate(command, path, settings, actual)
    by_classifier = classifier.leave_one_out(X, actual)
    assert all(
        ours in (theirs, "none") for ours, theirs in zip(left_out, by_classifier, strict=True)
    )

    at_the_prompt = posteriors(prolog, options)
    by_command = probabilities(command("predict", path, path, *as_flags(settings)))
    assert at_the_prompt == pytest.approx(by_command, abs=1e-9)
    assert at_the_prompt == pytest.approx(classifier.predict_proba(X).ravel().tolist(), abs=1e-9)


@each_setting(range(6), more=[1])
def test_facts_of_mixed_types(command, tmp_path, settings, seed):
    rng = random.Random(seed)
    pools = {
        "p": ["u", "v", "1", "1.0", "'1'", "f(x)", '"u"'],
        "q": ["1", "2.5", "7", "0.25", *["1.0"] * (seed % 2)],
        "r": ["1", "2", "3", *["_"] * (seed % 3 == 1)],
    }
    actual = [rng.choice(CLASSES) for _ in range(14)]
    path = tmp_path / "rows.pl"
    with path.open("w") as file:
        for number, label in enumerate(actual, 1):
            names = (
                rng.choices("pqr", k=3) if seed > 3 else [n for n in "pqr" if rng.random() < 0.8]
            )
            pairs = ", ".join(f"{name}={rng.choice(pools[name])}" for name in names)
            print(f"example({number}, {label}, [{pairs}]).", file=file)
    _, left_out = left_out_at_the_prompt(path, as_options(settings))
    assert left_out == left_out_by_evaluate(command, path, settings, actual)


def some_texts(seed):
    """Rows of a text, a category, a count and a class."""
    rng = random.Random(seed)
    words = [*["win", "Win!", "a", "café", "7"] * 4, *(f"rare{n}" for n in range(12))]
    texts = (" ".join(rng.choices(words, k=rng.randint(2, 6))) for _ in range(15))
    return [
        (text, rng.choice("uv"), rng.randint(1, 3), CLASSES[n % 3]) for n, text in enumerate(texts)
    ]


def posteriors(prolog, options):
    goal = f"example(_, _, _E), posterior(_E, _P, {options}), findall(_S, member(_/_S, _P), L)"
    return [share for answer in prolog.query(goal) for share in answer["L"]]


def probabilities(predicted):
    return [share for row in predicted for share in row["probabilities"].values()]


@pytest.mark.parametrize("words", ["count", "binary", "bernoulli"])
@pytest.mark.parametrize("more", [{}, {"estimator": "sklearn"}, {"m": 2, "priors": "uniform"}])
def test_texts_and_bags_of_words(command, tmp_path, words, more):
    settings, rows = {"words": words, **more}, some_texts(len(words))
    frame = pd.DataFrame(rows, columns=["body", "sky", "n", "class"]).drop(columns="n")
    frame.to_csv(table := tmp_path / "rows.csv", index=False)
    X, actual = frame[["body", "sky"]], list(frame["class"])
    classifier = NaiveBayesClassifier(text=["body"], **settings).fit(X, actual)
    expected = classifier.predict_proba(X).ravel().tolist()
    as_text = settings | {"text": "body"}
    assert probabilities(command("predict", table, table, *as_flags(as_text))) == pytest.approx(
        expected
    )

    split = sklearn_words_of if "estimator" in more else words_of
    for own, spell in [
        (as_text, lambda text: f'body="\\n{text}"'),
        (settings, lambda text: ", ".join(f"body='{word}'" for word in split(text)) or "body=_"),
    ]:
        facts = (
            f"example({n}, {r[3]}, [{spell(r[0])}, sky={r[1]}])." for n, r in enumerate(rows, 1)
        )
        (path := tmp_path / "rows.pl").write_text("\n".join(facts), "utf-8")
        prolog, left_out = left_out_at_the_prompt(path, as_options(own))
        assert left_out == left_out_by_evaluate(command, path, own, actual)
        assert left_out == classifier.leave_one_out(X, actual).tolist()
        assert posteriors(prolog, as_options(own)) == pytest.approx(expected)


@pytest.mark.parametrize("scale", [1, 0.1])
@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_weights(command, tmp_path, scale, estimator):
    rows = [(len(text), sky, round(n * scale, 1), label) for text, sky, n, label in some_texts(0)]
    frame = pd.DataFrame(rows, columns=["size", "sky", "n", "class"])
    frame.to_csv(table := tmp_path / "rows.csv", index=False)
    X, settings = frame[["size", "sky"]], {"estimator": estimator, "weight": "n"}
    classifier = NaiveBayesClassifier(estimator).fit(X, frame["class"], frame["n"])
    expected = pytest.approx(classifier.predict_proba(X).ravel().tolist())
    assert probabilities(command("predict", table, table, *as_flags(settings))) == expected

    facts = (
        f"example({i}, {c}, [size={x}, sky={s}, n={n}])." for i, (x, s, n, c) in enumerate(rows)
    )
    (path := tmp_path / "rows.pl").write_text("\n".join(facts))
    prolog, options = Prolog(), as_options(settings)
    prolog.consult(str(path))
    assert posteriors(prolog, options) == expected
    error = pytest.approx(1 - command("evaluate", table, *as_flags(settings))["accuracy"])
    assert prolog.query_once(f"loo(E, {options})")["E"] == error
    loaded = f"load_files('{table.name}', [weight(n)]), loo(E, [estimator({estimator})])"
    assert Prolog().query_once(loaded)["E"] == error


def test_the_classifier_takes_every_option():
    assert OPTIONS.keys() <= NaiveBayesClassifier().get_params().keys()
