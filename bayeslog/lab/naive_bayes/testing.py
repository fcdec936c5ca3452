"""Naive Bayes: testing how well it predicts. None of these changes the examples."""

from functools import partial
from typing import TYPE_CHECKING

from bayeslog.lab.display import Display
from bayeslog.lab.naive_bayes.naive_bayes import Options
from bayeslog.lab.questions import DEFAULT, to_estimator
from bayeslog.models.estimators import Estimator
from bayeslog.models.factors import quotient
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library.arguments import to_integer
from bayeslog.prolog.machine.machine import Machine
from bayeslog.prolog.terms.errors import expected
from bayeslog.prolog.terms.types import CONS, Term, Var, deref, is_compound, make_list

if TYPE_CHECKING:
    from bayeslog.lab.snapshot import Snapshot
    from bayeslog.models.metrics import Evaluation

_FOLDS = 10


@builtin("loo is det")
@builtin("loo(-Error) is det")
@builtin("loo(-Error, -Results) is det")
@builtin("loo(-Error, -Results, +Options) is det")
def loo(m: Machine, error: Term = None, results: Term = None, estimator: Options = DEFAULT) -> bool:
    """Leave-one-out: classifies each example by all the others. Error is the share that is wrong,
    and Results has `N-Actual-Predicted` for each. loo/0 prints them, with a confusion matrix,
    the AUC, and each class's precision and recall.
    The options of probs/3 may come last at any arity, as in `loo([estimator(laplace)])`.

    ?- [animals], loo(Lab), loo(Smoothed, [estimator(laplace)]).
    Lab = 0.8
    Smoothed = 0.2
    """
    from bayeslog.models.validation import leave_one_out

    error, results, estimator = _with_early_options(error, results, estimator)
    rows = _snapshot(m, estimator)
    return _give(m, rows, leave_one_out(rows.dataset.table, rows.estimator), error, results)


@builtin("holdout is det")
@builtin("holdout(-Error) is det")
@builtin("holdout(-Error, -Results) is det")
@builtin("holdout(-Error, -Results, +Options) is det")
def holdout(
    m: Machine, error: Term = None, results: Term = None, estimator: Options = DEFAULT
) -> bool:
    """Like loo, but learns from all the examples and classifies the test/3 facts.

    ?- [loandat2], holdout(Error, [First|_]).
    Error = 0.25
    First = 5-reject-approve
    """
    from bayeslog.models.validation import on_test

    error, results, estimator = _with_early_options(error, results, estimator)
    rows = _snapshot(m, estimator, with_tests=True)
    assert rows.dataset.test is not None
    return _give(
        m, rows, on_test(rows.dataset.table, rows.dataset.test, rows.estimator), error, results
    )


@builtin("cross_validate is det")
@builtin("cross_validate(+Folds) is det")
@builtin("cross_validate(+Folds, -Error) is det")
@builtin("cross_validate(+Folds, -Error, -Results) is det")
@builtin("cross_validate(+Folds, -Error, -Results, +Options) is det")
def cross_validate(
    m: Machine,
    folds: Term = _FOLDS,
    error: Term = None,
    results: Term = None,
    estimator: Options = DEFAULT,
) -> bool:
    """Like loo, but deals each class evenly into Folds parts, 10 by default, and classifies each
    part by the others. The deal is the same every time.

    ?- [loandata], cross_validate(12, Error).
    Error = 0.166667
    """
    from bayeslog.models.validation import cross_validate

    if error is None and is_compound(folds, CONS, 2):
        folds, error = _FOLDS, folds
    error, results, estimator = _with_early_options(error, results, estimator)
    parts, rows = to_integer(folds), _snapshot(m, estimator)
    return _give(m, rows, cross_validate(rows.dataset.table, rows.estimator, parts), error, results)


@builtin("split_test(+Share) is det")
@builtin("split_test(+Share, -Error) is det")
@builtin("split_test(+Share, -Error, -Results) is det")
@builtin("split_test(+Share, -Error, -Results, +Options) is det")
def split_test(
    m: Machine, share: Term, error: Term = None, results: Term = None, estimator: Options = DEFAULT
) -> bool:
    """Like loo, but holds out this Share of each class, and classifies it by the other examples.

    ?- [loandata], split_test(0.25, _, _Results), length(_Results, Tested).
    Tested = 3
    """
    from bayeslog.models.validation import on_split

    if type(share) is not float or not 0 < share < 1:
        raise expected("float", share, "the share is between 0 and 1, such as 0.25")
    error, results, estimator = _with_early_options(error, results, estimator)
    rows = _snapshot(m, estimator)
    return _give(m, rows, on_split(rows.dataset.table, rows.estimator, share), error, results)


@builtin("loo_auc(-Area) is semidet")
@builtin("loo_auc(-Area, +Options) is semidet")
def loo_auc(m: Machine, area: Term, estimator: Options = DEFAULT) -> bool:
    """Area is the AUC, the area under the ROC curve, of the probabilities from leave-one-out. It
    fails if there is only one class. The option `positive(Class)` ranks one class against the rest.

    ?- [playtennis], loo_auc(Area, [estimator(laplace)]).
    Area = 0.533333
    """
    from bayeslog.models.validation import leave_one_out

    rows = _snapshot(m, estimator)
    found = leave_one_out(rows.dataset.table, rows.estimator).auc
    return found is not None and m.unify(area, found)


@builtin("report is det")
@builtin("report(+Options) is det")
def report(m: Machine, estimator: Options = DEFAULT) -> None:
    """Prints for the examples what `bayeslog report` prints for a table: the priors and
    conditionals, the most dependent pairs, and with `model(tan)`, the Chow-Liu tree.

    ?- [playtennis], with_output_to(string(_Text), report), sub_string(_Text, _, _, _, "13 of 14").
    Yes
    """
    from bayeslog.reports.findings import study
    from bayeslog.reports.report import report_html, report_text

    rows = _snapshot(m, estimator)
    findings = study(rows.dataset.table, rows.estimator, rows.dataset.row_labels)
    m.engine.part(Display).show(report_text(findings), partial(report_html, findings))


def _with_early_options(
    error: Term, results: Term, given: Estimator
) -> tuple[Term, Term, Estimator]:
    """Options may follow fewer results, as in `loo([m(3)])` and `loo(Error, [m(3)])`."""
    if results is None and is_compound(error, CONS, 2):
        return None, None, to_estimator(error)
    if is_compound(results, CONS, 2):
        first = deref(results[1])
        if type(first) is not Var and not is_compound(first, "-", 2):
            return error, None, to_estimator(results)
    return error, results, given


def _snapshot(m: Machine, estimator: Estimator, with_tests: bool = False) -> "Snapshot":
    from bayeslog.lab.snapshot import Snapshot

    return Snapshot(m.engine, estimator, with_tests)


def _give(m: Machine, rows: "Snapshot", result: "Evaluation", error: Term, results: Term) -> bool:
    if error is None:
        from bayeslog.reports.evaluation import evaluation_html, evaluation_text

        labels = rows.dataset.test_labels or rows.dataset.row_labels
        text = evaluation_text(result, labels)
        m.engine.part(Display).show(text, partial(evaluation_html, result, labels))
        return True
    return m.unify(error, quotient(result.errors, result.rows)) and (
        results is None or m.unify(results, make_list(rows.outcomes(result)))
    )
