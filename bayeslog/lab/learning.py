"""Builds a model from the example/3 rows, as a question first needs it."""

from collections.abc import Callable, Hashable, Iterator
from itertools import islice
from typing import TypeAlias

from bayeslog.data.schema import Attribute, Pair, Row, Schema
from bayeslog.files import InputError
from bayeslog.lab.facts.declarations import Declarations, Layout
from bayeslog.lab.roles import as_modelled, weight_of
from bayeslog.lab.symbols import standard_order
from bayeslog.models.arithmetic import Weight
from bayeslog.models.catalog import new_model
from bayeslog.models.estimators import Estimator
from bayeslog.models.model import Label, Model

Example: TypeAlias = tuple[Label, list[Pair]]
# Goes through them all, each time that it is called.
ExampleSource: TypeAlias = Callable[[], Iterator[Example]]
Keys: TypeAlias = frozenset[Hashable]

_ROWS_PER_BATCH = 2000


def learnt(
    examples: ExampleSource,
    estimator: Estimator,
    declared: Declarations,
    measurements: Keys = frozenset(),
    bags: Keys = frozenset(),
    order: Layout = (),
) -> Model:
    """A model of the examples. `bags` are the attributes that a row repeats, as words.

    A model that depends on the `order` of the attributes is given them all.
    """
    attributes = _attributes(examples, estimator, declared, measurements, bags)
    if order:
        known = {attribute.name: attribute for attribute in attributes}
        names = dict.fromkeys([*declared.attributes, *order])
        attributes = tuple(known.get(n, Attribute(n)) for n in names if n != estimator.weight)
    schema, rest = Schema(attributes, declared.target), examples()
    model = new_model(schema, estimator, standard_order)
    if estimator.text or estimator.weight is not None:
        for example in rest:
            model.add(*as_learnt(example, estimator))
    else:
        while batch := list(islice(rest, _ROWS_PER_BATCH)):
            model.add_all(batch)
    return model


def as_learnt(example: Example, estimator: Estimator) -> tuple[Label, Row, Weight]:
    label, row = example
    if not estimator.text and estimator.weight is None:
        return label, row, 1
    return label, as_modelled(row, estimator), weight_of(row, estimator.weight)


def _attributes(
    examples: ExampleSource,
    estimator: Estimator,
    declared: Declarations,
    measurements: Keys,
    bags: Keys,
) -> tuple[Attribute, ...]:
    """Those that the model must be told of. It takes any other that it meets as nominal."""
    attributes = {
        key: each._replace(name=key, kind="nominal") for key, each in declared.attributes.items()
    }
    for key in sorted(bags, key=standard_order):
        attributes[key] = attributes.get(key, Attribute(key))._replace(kind="bag")
    for key in estimator.text:
        if not any(name == key for _, row in examples() for name, _ in row):
            raise InputError(f"no example has the attribute {key}, which is to be text")
        attributes[key] = Attribute(key, "text")
    for key in sorted(measurements, key=standard_order):
        attributes[key] = Attribute(key, "numeric")
    attributes.pop(estimator.weight, None)
    return tuple(attributes.values())
