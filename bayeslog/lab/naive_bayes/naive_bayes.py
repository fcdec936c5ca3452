"""Naive Bayes: probabilities and predictions from the example/3 facts."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated, TypeAlias

from bayeslog.lab.examples import Examples
from bayeslog.lab.questions import (
    DEFAULT,
    PairList,
    ask,
    known_class,
    model_of,
    note_own_priors,
    scored,
    to_estimator,
    to_pairs,
)
from bayeslog.lab.rollback import Rollback
from bayeslog.lab.symbols import symbol_of, term_of
from bayeslog.models.estimators import Estimator
from bayeslog.models.factors import Factor, Ratio, quotient
from bayeslog.models.lab import LabModel
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.machine.wrappers import try_each
from bayeslog.prolog.terms.errors import error
from bayeslog.prolog.terms.types import Compound, Term, Var, make_list, split_list

Pairs: TypeAlias = Annotated[PairList, to_pairs]
Options: TypeAlias = Annotated[Estimator, to_estimator]


@builtin("class_prob(?Class, -P) is nondet")
def class_prob(m: Machine, label: Term, prior: Term) -> Iterator[Compound]:
    """P is the share of the examples that have Class: its prior probability.

    ?- [loandata], class_prob(approve, P).
    P = 0.666667
    """
    model = model_of(m.engine)
    sizes, labels = model.sizes, list(model.priors())
    if type(label) is not Var:
        labels = [symbol_of(label)]
        if not sizes.get(labels[0]):
            m.engine.part(Examples).advice.on_unknown_class(model, labels[0])
    return iter([(term_of(c), quotient(sizes.get(c, 0), sum(sizes.values()))) for c in labels])


@builtin("cond_prob(+Pairs, ?Class, -Scored) is nondet")
@builtin("cond_prob(+Pairs, ?Class, -Scored, +Options) is nondet")
def cond_prob(
    m: Machine, pairs: Pairs, label: Term, result: Term, estimator: Options = DEFAULT, *, then: Step
) -> Step | None:
    """Scored has `Pair/P` for each pair, where P is the share of Class's examples that have it, or
    a density for a measurement. The options are those of probs/3; a pair that they skip gets 1.

    ?- [loandata], cond_prob([emp=yes, sex=f], reject, Scored).
    Scored = [ (emp=yes)/0.25, (sex=f)/0.75]
    """
    model, row = ask(m.engine, pairs, estimator)
    labels = model.priors() if type(label) is Var else [known_class(m.engine, model, label)]
    in_context = {} if model.is_naive else dict(model.terms(row))
    found = (in_context.get(pair) or model.factors(pair) for pair in row)
    weight = model.estimator.weight  # The row has no pair for it.
    factors = [None if name == weight else next(found) for name, _ in pairs.pairs]
    given = split_list(pairs.term)[0]
    solutions = []
    for each in labels:
        shares = [_as_number(own[each]) if own else 1 for own in factors]
        items = make_list([("/", *item) for item in zip(given, shares, strict=True)])
        solutions.append(("", term_of(each), items))
    return try_each(m, iter(solutions), partial(m.unify, ("", label, result)), then)


def _as_number(factor: Factor) -> float:
    is_count = isinstance(factor, Ratio) and not factor.extra
    return quotient(*factor[:2]) if is_count else float(factor.value)


@builtin("probs(+Pairs, -Likelihoods) is det")
@builtin("probs(+Pairs, -Likelihoods, +Options) is det")
def probs(m: Machine, pairs: Pairs, result: Term, estimator: Options = DEFAULT) -> bool:
    """Likelihoods has `Class/L` for each class, where L is the product of the pairs' conditional
    probabilities and the prior. There is no smoothing unless the options say so: `estimator(Name)`
    with `lab`, `plain`, `laplace`, `weka` or `sklearn`; `alpha(A)`; `alpha(auto)`; or `m(M)`.
    `priors([Class=P, ...])` or `priors(uniform)` sets the priors, and `weight(Attribute)` takes
    each row's count from that attribute. A measurement gets a Gaussian, which divides by n under
    `variance(population)`, or is cut by `bins(N)` or `bins(auto)`. `text(Attribute)` learns a text
    by its words, counted by `words(count)`, `words(binary)` or `words(bernoulli)`. `model(tan)` or
    `model(aode)` lets attributes depend on each other, and `unknown(value)` counts a missing value
    as a value of its own.

    ?- [loandata], probs([emp=no], Plain), probs([emp=no], Smooth, [estimator(laplace)]).
    Plain = [approve/0, reject/0.25]
    Smooth = [approve/0.0666667, reject/0.222222]
    """
    model, row = ask(m.engine, pairs, estimator)
    note_own_priors(m.engine)
    return m.unify(result, scored(model.likelihoods(row)))


@builtin("posterior(+Pairs, -Probabilities) is det")
@builtin("posterior(+Pairs, -Probabilities, +Options) is det")
def posterior(m: Machine, pairs: Pairs, result: Term, estimator: Options = DEFAULT) -> bool:
    """Like probs/2,3, scaled so that the classes add up to 1. It is an error if all are at 0.

    ?- [playtennis], posterior([outlook=rain, temperature=cool, humidity=high, wind=weak], P).
    P = [no/0.365482, yes/0.634518]
    """
    model, row = ask(m.engine, pairs, estimator)
    note_own_priors(m.engine)
    prediction = model.classify(row)
    if prediction.all_zero:
        raise error(
            ("evaluation_error", "undefined"),
            "every class has likelihood 0, so there is nothing to scale; explain/1 shows why, and"
            " the option [estimator(laplace)] avoids it",
        )
    return m.unify(result, scored({c: prediction.probabilities[c] for c in model.priors()}))


@builtin("bayes(+Pairs, ?Class) is semidet")
@builtin("bayes(+Pairs, ?Class, +Options) is semidet")
def bayes(m: Machine, pairs: Pairs, result: Term, estimator: Options = DEFAULT) -> bool:
    """Class is the one that probs/2,3 rates highest. As in the lab, the last class wins a tie.
    The options `positive(Class), threshold(P)` or `cost([Class=C, ...])` choose by a threshold, or
    by what it costs to miss each class.

    ?- [loandata], bayes([emp=yes, buy=comp], Class).
    Class = approve
    """
    model, row = ask(m.engine, pairs, estimator, advise=False)
    note_own_priors(m.engine)
    winner = model.predict(row)
    # If the winner has every pair, there is nothing to remark on.
    if not (isinstance(model, LabModel) and model.has_every_pair(winner, row)):
        advice = m.engine.part(Examples).advice
        advice.on_row(model, pairs.term, row)
        is_doubtful = winner is None or model.estimator.is_lab
        if is_doubtful and advice.minds_all_zero and model.classify(row).all_zero:
            advice.on_all_zero(winner)
    return winner is not None and m.unify(result, term_of(winner))


@builtin("restore_examples is semidet")
def restore_examples(m: Machine) -> bool:
    """Brings back the examples that a retract-and-assert query dropped, or undoes the putting back
    of those that a stopped query retracted. It fails if other data has been loaded since.

    ?- [loandata].
    Yes

    ?- retract(example(N, C, E)), C = reject, assert(example(N, C, E)), fail.
    No

    ?- restore_examples, aggregate_all(count, example(_, _, _), Rows).
    Rows = 12
    """
    return m.engine.part(Rollback).restore()
