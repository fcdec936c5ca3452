"""Naive Bayes: explaining predictions, and looking over the examples."""

from functools import partial
from pathlib import Path

from bayeslog.files import InputError
from bayeslog.lab.display import Display
from bayeslog.lab.hooks import EXAMPLE
from bayeslog.lab.naive_bayes.naive_bayes import Options, Pairs
from bayeslog.lab.questions import DEFAULT, ask, model_of
from bayeslog.lab.symbols import is_open, term_of
from bayeslog.lab.tally import facts_of
from bayeslog.prolog.database.declarations import builtin
from bayeslog.prolog.library import options
from bayeslog.prolog.library.stream_arguments import FileName
from bayeslog.prolog.machine.machine import Machine, Step
from bayeslog.prolog.machine.messages import show
from bayeslog.prolog.machine.wrappers import try_each
from bayeslog.prolog.terms.errors import instantiation_error
from bayeslog.prolog.terms.types import NIL, Term, make_list


@builtin("explain(+Pairs) is det")
@builtin("explain(+Pairs, +Options) is det")
def explain(m: Machine, pairs: Pairs, estimator: Options = DEFAULT) -> None:
    """Prints the worked product for each class in exact fractions, the normalised result, the pull
    of each attribute, and which pair zeroed which class. The options are those of probs/3.

    ?- [loandata], with_output_to(string(_Text), explain([emp=no])),
       sub_string(_Text, _, _, _, "approve is zeroed by emp = no").
    Yes
    """
    from bayeslog.models.explanation import explain
    from bayeslog.reports.explanation import explanation_html, explanation_text

    explanation = explain(*ask(m.engine, pairs, estimator))
    m.engine.part(Display).show(
        explanation_text(explanation), partial(explanation_html, explanation)
    )


@builtin("flip(+Pairs, -Changes, ?Class) is nondet")
@builtin("flip(+Pairs, -Changes, ?Class, +Options) is nondet")
def flip(
    m: Machine,
    pairs: Pairs,
    changes: Term,
    label: Term,
    estimator: Options = DEFAULT,
    *,
    then: Step,
) -> Step | None:
    """Changes are new values that turn the prediction into Class, and none of them can be spared.
    Backtracking gives up to 100 such lists, shortest first.

    ?- [loandata], flip([emp=yes, buy=comp, sex=f, married=no], Changes, Class).
    Changes = [emp=no]
    Class = reject
    """
    from bayeslog.models.flips import flips

    model, row = ask(m.engine, pairs, estimator)
    if any(map(is_open, row)):
        raise instantiation_error("flip needs a value for each attribute that it is given")
    # Found at once, as the goals that follow may change the examples.
    found = [
        (
            "",
            make_list(("=", term_of(each.attribute), term_of(each.new)) for each in edits),
            term_of(prediction.label),
        )
        for edits, prediction in flips(model, row)
    ]
    return try_each(m, iter(found), partial(m.unify, ("", changes, label)), then)


@builtin("rank_attributes(-Ranking) is det")
def rank_attributes(m: Machine, ranking: Term) -> bool:
    """Ranking has `Attribute/Gain` for each attribute, best first. Gain is the information, in
    bits, that the attribute gives about the class: how far it lowers the entropy.

    ?- [playtennis], rank_attributes([Best|_]).
    Best = outlook/0.24675
    """
    from bayeslog.lab.snapshot import Snapshot
    from bayeslog.models.ranking import rank_attributes

    rows = Snapshot(m.engine)
    ranks = rank_attributes(rows.dataset.table)
    return m.unify(
        ranking, make_list(("/", term_of(rows.keys[name]), gain) for name, gain in ranks)
    )


@builtin("check_examples is det")
def check_examples(m: Machine) -> None:
    """Prints duplicates, contradictions, ragged rows and likely typos among the examples.

    ?- [animals], check_examples.
    Checked 10 rows. Nothing looks wrong.
    """
    from bayeslog.lab.checks import Checker

    model_of(m.engine)
    for line in Checker(facts_of(m.engine, EXAMPLE[0]), partial(show, m.engine)).lines():
        m.engine.streams.write(f"{line}\n")


@builtin("save_examples(+File) is det")
@builtin("save_examples(+File, +Options) is det")
def save_examples(m: Machine, file: FileName, option_list: Term = NIL) -> None:
    """Writes the examples and test rows as facts, or as a table if the name ends in `.csv` or
    `.arff`. Without the option force(true), it replaces only rows that it saved itself.

    ?- [loandata], retract(example(1, _, _)), save_examples('mine.pl'), [mine], example(N, _, _).
    N = 2
    """
    from bayeslog.lab.saving import save

    force = options.Options(option_list, "save_examples_option", ["force"]).flag("force")
    try:
        save(m.engine, Path(file), force)
    except OSError as failure:
        raise InputError(f"cannot write {file}: {failure.strerror}") from failure
