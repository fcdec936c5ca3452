"""Naive Bayes: probabilities and predictions from the example/3 facts."""

from collections.abc import Iterator
from typing import Annotated, TypeAlias

from bayeslog.lab.examples import Examples
from bayeslog.lab.questions import ask, counts_of, known_class, scored, to_estimator, to_pairs
from bayeslog.lab.symbols import standard_order, symbol_of, term_of
from bayeslog.models.estimators import LAB, Estimator
from bayeslog.models.model import quotient
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.errors import error
from bayeslog.prolog.terms.types import Compound, Term, Var, make_list

Pairs: TypeAlias = Annotated[list[Term], to_pairs]
Options: TypeAlias = Annotated[Estimator, to_estimator]


@builtin("class_prob(?Class, -P) is nondet")
def class_prob(m: Machine, label: Term, prior: Term) -> Iterator[Compound]:
    """P is the share of the examples that have Class: its prior probability.

    ?- [loandata], class_prob(approve, P).
    P = 0.666667
    """
    counts = counts_of(m.engine)
    if type(label) is Var:
        labels = sorted(counts.rows, key=standard_order)
    else:
        labels = [symbol_of(label)]
        if labels[0] not in counts.rows:
            m.engine.part(Examples).advice.on_unknown_class(counts, labels[0])
    return iter([(term_of(c), quotient(counts.rows.get(c, 0), counts.total)) for c in labels])


@builtin("cond_prob(+Pairs, ?Class, -Scored) is nondet")
def cond_prob(m: Machine, pairs: Pairs, label: Term, result: Term) -> Iterator[Compound]:
    """Scored has `Pair/P` for each pair, where P is the share of Class's examples that have it.

    ?- [loandata], cond_prob([emp=yes, sex=f], reject, Scored).
    Scored = [ (emp=yes)/0.25, (sex=f)/0.75]
    """
    model, row = ask(m.engine, pairs)
    labels = model.classes if type(label) is Var else [known_class(m.engine, model.counts, label)]
    solutions = []
    for each in labels:
        counts, size = model.counts.pairs[each], model.counts.rows[each]
        shares = [quotient(counts.get(pair, 0), size) for pair in row]
        items = make_list([("/", *item) for item in zip(pairs, shares, strict=True)])
        solutions.append((make_list(pairs), term_of(each), items))
    return iter(solutions)


@builtin("probs(+Pairs, -Likelihoods) is det")
@builtin("probs(+Pairs, -Likelihoods, +Options) is det")
def probs(m: Machine, pairs: Pairs, result: Term, estimator: Options = LAB) -> bool:
    """Likelihoods has `Class/L` for each class, where L is the product of the pairs' conditional
    probabilities and the prior. Nothing is smoothed unless the options say so: `estimator(Name)`
    with `lab`, `plain`, `laplace`, `weka` or `sklearn`; `alpha(A)`; `alpha(auto)`; or `m(M)`.

    ?- [loandata], probs([emp=no], Plain), probs([emp=no], Smooth, [estimator(laplace)]).
    Plain = [approve/0, reject/0.25]
    Smooth = [approve/0.0666667, reject/0.222222]
    """
    model, row = ask(m.engine, pairs, estimator)
    return m.unify(result, scored(model.likelihoods(row)))


@builtin("posterior(+Pairs, -Probabilities) is det")
@builtin("posterior(+Pairs, -Probabilities, +Options) is det")
def posterior(m: Machine, pairs: Pairs, result: Term, estimator: Options = LAB) -> bool:
    """Like probs/2,3, scaled so that the classes add up to 1. It is an error if all are at 0.

    ?- [playtennis], posterior([outlook=rain, temperature=cool, humidity=high, wind=weak], P).
    P = [no/0.365482, yes/0.634518]
    """
    model, row = ask(m.engine, pairs, estimator)
    prediction = model.classify(row)
    if prediction.all_zero:
        raise error(
            ("evaluation_error", "undefined"),
            "every class has likelihood 0, so there is nothing to scale; explain/1 shows why, and"
            " the option [estimator(laplace)] avoids it",
        )
    return m.unify(result, scored(prediction.probabilities))


@builtin("bayes(+Pairs, ?Class) is semidet")
@builtin("bayes(+Pairs, ?Class, +Options) is semidet")
def bayes(m: Machine, pairs: Pairs, result: Term, estimator: Options = LAB) -> bool:
    """Class is the one that probs/2,3 rates highest. As in the lab, the last class wins a tie.

    ?- [loandata], bayes([emp=yes, buy=comp], Class).
    Class = approve
    """
    model, row = ask(m.engine, pairs, estimator)
    winner, advice = model.predict(row), m.engine.part(Examples).advice
    if winner is None or (estimator.literal and not model.counts.pairs[winner].keys() >= {*row}):
        advice.on_all_zero(winner)
    return winner is not None and m.unify(result, term_of(winner))


@builtin("restore_examples is semidet")
def restore_examples(m: Machine) -> bool:
    """Brings back the examples from before the last retract-and-assert query that dropped some.

    ?- [loandata].
    Yes

    ?- retract(example(N, C, E)), C = reject, assert(example(N, C, E)), fail.
    No

    ?- restore_examples, aggregate_all(count, example(_, _, _), Rows).
    Rows = 12
    """
    return m.engine.part(Examples).restore()
