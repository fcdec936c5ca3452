"""Attributes of facts that are no plain values: texts, and the one that weighs its row."""

from collections.abc import Hashable

from bayeslog.data.schema import Pair, Row
from bayeslog.files import InputError
from bayeslog.lab.facts.declarations import Declarations
from bayeslog.lab.symbols import is_open, number_of, value_of
from bayeslog.models.arithmetic import Weight
from bayeslog.models.estimators import ESTIMATORS, Estimator


def with_declared_roles(estimator: Estimator, declared: Declarations) -> Estimator:
    """The estimator with the texts and weights that the file declares."""
    if declared.texts:
        if estimator.is_default:  # Unsmoothed, nearly every text rules out every class.
            laplace = ESTIMATORS["laplace"]
            estimator = estimator._replace(
                name=laplace.name, model=laplace.model, alpha=laplace.alpha, values=laplace.values
            )
        estimator = estimator._replace(
            text=tuple(dict.fromkeys([*estimator.text, *declared.texts]))
        )
    if estimator.weight is None and declared.weight is not None:
        estimator = estimator._replace(weight=declared.weight)
    return estimator


def as_modelled(row: Row, estimator: Estimator) -> Row:
    """The row without its weight, and with its texts as plain text."""
    if not estimator.text and estimator.weight is None:
        return row

    def plain(pair: Pair) -> Pair:
        is_text = pair[0] in estimator.text and not is_open(pair)
        return (pair[0], str(value_of(pair[1]))) if is_text else pair

    return [plain(pair) for pair in row if pair[0] != estimator.weight]


def weight_of(row: Row, attribute: Hashable | None) -> Weight:
    if attribute is None:
        return 1
    given = dict(row).get(attribute)
    if given is None or (number := number_of(given)) is None or number < 0:
        found = "none" if given is None else given
        raise InputError(
            f"each example needs a number from 0 up for {attribute}, but one has {found}"
        )
    if number.is_integer():
        return int(number)
    from fractions import Fraction

    return Fraction(repr(number))
