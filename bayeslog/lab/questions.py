"""Turns the arguments of a Naive Bayes predicate into a model and a row to ask it about."""

from typing import NamedTuple

from bayeslog.lab.examples import Examples
from bayeslog.lab.hooks import EXAMPLE
from bayeslog.lab.models import Models
from bayeslog.lab.symbols import is_open, pairs_of, standard_order, symbol_of, term_of
from bayeslog.models.counts import Counts, Label, Row
from bayeslog.models.estimators import ESTIMATORS, LAB, Estimator, estimator_named
from bayeslog.models.model import Model
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.terms.errors import (
    domain_error,
    existence_error,
    expected,
    instantiation_error,
    type_error,
)
from bayeslog.prolog.terms.types import (
    NIL,
    Term,
    Var,
    deref,
    indicator,
    make_list,
    split_list,
)

_FORM = "the form is a list of Attribute=Value, such as [emp=yes, buy=comp]"
_OPTIONS = f"the options are estimator({' | '.join(ESTIMATORS)}), alpha(A), alpha(auto) and m(M)"


class Question(NamedTuple):
    model: Model
    row: Row


def to_pairs(term: Term) -> list[Term]:
    """The dereferenced items of a list of `Attribute=Value`."""
    items, end = split_list(term)
    if end != NIL:
        raise instantiation_error(_FORM) if type(end) is Var else type_error("list", term, _FORM)
    for item in items:
        if type(item) is not Var and (type(item) is not tuple or item[0] != "=" or len(item) != 3):
            raise type_error("attribute_value_pair", item, _FORM)
    return items


def to_estimator(options: Term) -> Estimator:
    """The lab's estimator, unless the options say otherwise. `alpha` and `m` imply laplace."""
    items, end = split_list(options)
    if end != NIL:
        raise expected("list", end if type(end) is Var else options, _OPTIONS)
    settings = {}
    for option in items:
        name = option[0] if type(option) is tuple and len(option) == 2 else None
        value = deref(option[1]) if name else option
        if type(value) is Var:
            raise instantiation_error(_OPTIONS)
        if name not in ("estimator", "alpha", "m") or type(value) not in (str, int, float):
            raise domain_error("bayes_option", option, _OPTIONS)
        settings[name] = value
    try:
        return estimator_named(settings.pop("estimator", "laplace" if items else "lab"), **settings)
    except (ValueError, OverflowError) as error:
        raise domain_error("bayes_option", options, str(error)) from None


def counts_of(engine: Engine) -> Counts:
    counts = engine.part(Examples).tally.counts()
    if not counts.rows:
        advice = "no examples are loaded, so load a data set first, for instance with [loandata]."
        raise existence_error("examples", indicator(*EXAMPLE), advice)
    return counts


def ask(engine: Engine, items: list[Term], estimator: Estimator = LAB) -> Question:
    counts, row, examples = counts_of(engine), pairs_of(items), engine.part(Examples)
    if not estimator.literal:
        model = engine.part(Models).model(counts, estimator)
        examples.advice.on_row(counts, items, row, numeric=model.bells)
        for attribute, value in row:
            if attribute in model.bells and type(term_of(value)) not in (int, float, Var):
                raise type_error("number", term_of(value), f"{attribute} is a measurement")
        return Question(model, [pair for pair in row if not is_open(pair)])
    examples.advice.on_row(counts, items, row)
    return Question(Model(examples.tally.matched(counts, row), LAB, standard_order), row)


def known_class(engine: Engine, counts: Counts, term: Term) -> Label:
    label = symbol_of(term)
    if label not in counts.rows:
        advice = engine.part(Examples).advice.no_such_class(counts, label)
        raise existence_error("class", term, advice)
    return label


def scored(scores: dict[Label, Term]) -> Term:
    """A list of `Class/Score`, in standard order."""
    labels = sorted(scores, key=standard_order)
    return make_list([("/", term_of(label), scores[label]) for label in labels])
