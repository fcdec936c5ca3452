"""Turns the arguments of a Naive Bayes predicate into a model and a row to ask it about."""

from typing import Any, NamedTuple

from bayeslog.data.schema import Pair, Row
from bayeslog.lab.examples import Examples, no_examples
from bayeslog.lab.roles import as_modelled
from bayeslog.lab.symbols import (
    is_open,
    number_of,
    paired,
    pairs_of,
    standard_order,
    symbol_of,
    term_of,
    written,
)
from bayeslog.models.estimators import ESTIMATORS, LAB, OPTIONS, Estimator, estimator_from
from bayeslog.models.model import Label, Model
from bayeslog.prolog.machine.engine import Engine
from bayeslog.prolog.terms.errors import (
    domain_error,
    existence_error,
    expected,
    instantiation_error,
    type_error,
)
from bayeslog.prolog.terms.pair_lists import split_pairs
from bayeslog.prolog.terms.types import (
    NIL,
    Term,
    Var,
    deref,
    is_compound,
    make_list,
    split_list,
)

_FORM = "the form is a list of Attribute=Value, such as [emp=yes, buy=comp]"
_OPTIONS = "the options are " + ", ".join(f"{name}({o.metavar})" for name, o in OPTIONS.items())
_OPTIONS += ", text(Attributes), weight(Attribute)"
_LISTS = {"priors": "priors([yes=0.3, no=0.7])", "cost": "cost([yes=5]) or cost([yes:no=5])"}
# With no options: the lab's rules, but a Gaussian for what its file marks as a measurement.
DEFAULT = LAB._replace(numbers="floored", is_default=True)


class Question(NamedTuple):
    model: Model
    row: Row


class PairList(NamedTuple):
    """A list of `Attribute=Value`, and its pairs."""

    term: Term
    pairs: list[Pair]


def to_pairs(term: Term) -> PairList:
    if split := split_pairs(term):
        return PairList(term, paired(*split))
    items, end = split_list(term)
    if end != NIL:
        raise instantiation_error(_FORM) if type(end) is Var else type_error("list", term, _FORM)
    for item in items:
        if type(item) is not Var and (type(item) is not tuple or item[0] != "=" or len(item) != 3):
            raise type_error("attribute_value_pair", item, _FORM)
    return PairList(term, pairs_of(items))


def to_estimator(options: Term) -> Estimator:
    """The estimator that a list of options chooses."""
    items, end = split_list(options)
    if end != NIL:
        raise expected("list", end if type(end) is Var else options, _OPTIONS)
    settings, roles = {}, dict[str, Any]()
    for option in items:
        name = option[0] if type(option) is tuple and len(option) == 2 else None
        value = deref(option[1]) if name else option
        if type(value) is Var:
            raise instantiation_error(_OPTIONS)
        if name == "text":
            listed, end = split_list(value)
            roles[name] = tuple(map(symbol_of, listed if end == NIL else [value]))
        elif name == "weight":
            roles[name] = symbol_of(value)
        elif name in _LISTS and type(value) is tuple:
            settings[name] = _to_shares(value, _LISTS[name])
        elif name in OPTIONS and type(value) in (str, int, float):
            settings[name] = value
        else:
            raise domain_error("bayes_option", option, _OPTIONS)
    try:
        default = ESTIMATORS["laplace"] if "text" in roles else DEFAULT
        return estimator_from(settings, default)._replace(**roles)
    except ValueError as error:
        raise domain_error("bayes_option", options, str(error)) from None


def _to_shares(term: Term, form: str) -> dict[Label, str]:
    """A list of `Class=P`, in which P may be a fraction."""
    items, end = split_list(term)
    if end != NIL or not all(is_compound(item, "=", 2) for item in items):
        raise domain_error("bayes_option", term, f"the form is {form}")
    shares = {_class_key(deref(item[1])): written(item[2]) for item in items}
    if len(shares) < len(items):
        raise domain_error("bayes_option", term, "the list names a class twice")
    return shares


def _class_key(term: Term) -> Label:
    """A class, or the two of `Actual:Predicted`."""
    if is_compound(term, ":", 2):
        return f"{symbol_of(term[1])}:{symbol_of(term[2])}"
    return symbol_of(term)


def model_of(engine: Engine, estimator: Estimator = LAB, row: Row | None = None) -> Model:
    model = engine.part(Examples).tally.model(estimator, row)
    if not any(model.sizes.values()):
        raise no_examples()
    if estimator.auto:
        if (key := ("tuned", model.estimator)) not in model.cache:
            from bayeslog.lab.tuning import tuned

            model.cache[key] = tuned(engine, model.estimator)
        model.estimator = model.cache[key]
    return model


def ask(engine: Engine, listed: PairList, estimator: Estimator, advise: bool = True) -> Question:
    """With `advise`, likely mistakes in the items are noted."""
    examples = engine.part(Examples)
    row: Row = examples.tally.spelt(listed.pairs)
    model = model_of(engine, estimator, row)
    if model.measurements:
        for pair in row:
            if pair[0] in model.measurements and number_of(pair[1]) is None and not is_open(pair):
                raise type_error("number", term_of(pair[1]), f"{pair[0]} is a measurement")
    row = as_modelled(row, model.estimator)
    if advise:
        examples.advice.on_row(model, listed.term, row)
    return Question(model, row)


def note_own_priors(engine: Engine) -> None:
    """A program may define class_prob/2 in the hope of changing the priors."""
    if (own := engine.database.user.owned.get(("class_prob", 2))) and own.defined:
        engine.part(Examples).advice.on_own_priors()


def known_class(engine: Engine, model: Model, term: Term) -> Label:
    label = symbol_of(term)
    if label not in model.priors():
        advice = engine.part(Examples).advice.no_such_class(model, label)
        raise existence_error("class", term, advice)
    return label


def scored(scores: dict[Label, Term]) -> Term:
    """A list of `Class/Score`, in standard order."""
    labels = sorted(scores, key=standard_order)
    return make_list([("/", term_of(label), scores[label]) for label in labels])
